"""Playing a fight with nobody at the table."""

from collections.abc import Callable
from typing import Any

from kiai.kernel.fight import AnyFight
from kiai.kernel.state import BaseState
from kiai.kernel.steps import AnyQuestion, AnyVerb

Bot = Callable[[BaseState[Any], AnyQuestion], AnyVerb]

DECISIONS_PER_FIGHTER = 1_000


def decision_cap(state: BaseState[Any]) -> int:
    """Regeneration and holds can last for ever. A fight that reaches this is unfinished."""
    return DECISIONS_PER_FIGHTER * len(state.fighters)


def play_out(fight: AnyFight, bot: Bot) -> int:
    """Play to the end or to the cap. Returns the number of decisions made."""
    state, cap = fight.state, decision_cap(fight.state)
    question, decisions = fight.advance(), 0
    while question and decisions < cap:
        question = fight.play(bot(state, question))
        decisions += 1
    return decisions
