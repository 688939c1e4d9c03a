"""A fight that bots play with nothing told, on a table's dice, so that it can be told later."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec

from kiai.bots.unattended import Bot, play_out
from kiai.contract.system import AnySystem
from kiai.encounter.loading import Encounter
from kiai.kernel.fight import Fight
from kiai.kernel.state import BaseState
from kiai.kernel.steps import AnyQuestion, AnyVerb
from kiai.table.dice import TableDice
from kiai.table.snapshot import Snapshot


class Unwatched(NamedTuple):
    end: BaseState[Any]
    answers: list[dict[str, Any]]


def play_unwatched(encounter: Encounter, seed: int) -> Unwatched:
    system, snapshot, verbs = encounter.system, Snapshot(encounter.start()), list[AnyVerb]()

    def noted(state: BaseState[Any], question: AnyQuestion) -> AnyVerb:
        verbs.append(system.tactician(state, question))
        return verbs[-1]

    play_out(Fight(system, snapshot.state, TableDice(seed, snapshot)), noted)
    return Unwatched(snapshot.state, msgspec.json.decode(msgspec.json.encode(verbs)))


def repeating(system: AnySystem, answers: Iterable[dict[str, Any]]) -> Bot:
    """The answers are kept, since a later tactician might choose others."""
    left = iter(answers)

    def repeat(state: BaseState[Any], question: AnyQuestion) -> AnyVerb:
        stored = next(left, None)
        return (stored and question.restored(stored)) or system.tactician(state, question)

    return repeat
