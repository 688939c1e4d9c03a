"""Which bot plays which side."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from kiai.bots.random_bot import RandomBot
from kiai.bots.search import SearchBot
from kiai.bots.unattended import Bot
from kiai.contract.system import AnySystem
from kiai.kernel.state import BaseState
from kiai.kernel.steps import AnyQuestion, AnyVerb
from kiai.names import Lookup, pick

TACTICIAN, SEARCH = "tactician", "search"
BOTS: Lookup[Callable[[AnySystem, str], Bot]] = Lookup(
    "bot",
    {
        "random": lambda system, seed: RandomBot(seed),
        TACTICIAN: lambda system, seed: system.tactician,
        SEARCH: SearchBot,
    },
)


def line_up(sides: Iterable[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """Each side's bot by name: the tactician, unless another is chosen for it."""
    bots = dict.fromkeys(sides, TACTICIAN)
    for side, bot in chosen.items():
        bots[pick(side, [(name, name) for name in bots], "side")] = BOTS.spelling(bot)
    return bots


def team(system: AnySystem, bots: Mapping[str, str]) -> Callable[[int], Bot]:
    """From a fight's seed, one bot that hands each question to that of the side that is asked."""
    tactician = system.tactician
    if all(name == TACTICIAN for name in bots.values()):
        return lambda seed: tactician

    def for_one_fight(seed: int) -> Bot:
        players = {side: BOTS[name](system, f"{seed} {side}") for side, name in bots.items()}

        def answer(state: BaseState[Any], question: AnyQuestion) -> AnyVerb:
            return players.get(state.fighters[question.who].side, tactician)(state, question)

        return answer

    return for_one_fight
