"""Playing a fight with nobody at the table."""

from collections.abc import Callable
from typing import Any

from kiai.kernel.fight import AnyFight
from kiai.kernel.state import BaseState
from kiai.kernel.steps import AnyQuestion, AnyVerb

Bot = Callable[[BaseState[Any], AnyQuestion], AnyVerb]

DECISIONS_PER_FIGHTER = 1_000
_FEW = 10  # past this many fighters, each one more adds a tenth as much


def decision_cap(state: BaseState[Any]) -> int:
    """Regeneration and holds can last for ever. A fight that reaches this is unfinished."""
    count = len(state.fighters)
    return DECISIONS_PER_FIGHTER * (min(count, _FEW) * 9 + count) // 10


def play_out(fight: AnyFight, bot: Bot) -> list[tuple[int, type[AnyVerb]]]:
    """Play to the end or to the cap. Returns the character and the verb of each decision."""
    state, play = fight.state, fight.play
    question = fight.advance()
    answers = []
    count = len(state.fighters)
    for _ in range(decision_cap(state)):
        if question is None:
            break
        verb = bot(state, question)
        answers.append((question.who, type(verb)))
        question = play(verb)
    if len(state.fighters) == count:  # each is then a character of their own
        return answers
    return [(state.fighters[who].character, verb) for who, verb in answers]
