"""A live fight as the start of simulated ones. They have dice of their own, and change nothing."""

from typing import Any

from kiai.contract.system import AnySystem
from kiai.encounter.starting import StartingPoint
from kiai.kernel.common_verbs import Defecting
from kiai.kernel.state import BaseState
from kiai.table.answering import by_bot
from kiai.table.apply import play
from kiai.table.snapshot import Snapshot


class FromHere(StartingPoint):
    def __init__(self, system: AnySystem, snapshot: Snapshot) -> None:
        super().__init__(system, snapshot.state)
        waits = snapshot.wanted or snapshot.state.next_step(Defecting)
        self._waiting = snapshot if waits and not snapshot.state.over else None

    def start(self, seed: int = 0) -> BaseState[Any]:
        """A move that waits for real dice keeps the faces that are in, and rolls the rest."""
        if not (snapshot := self._waiting):
            return super().start()
        going_on = by_bot(self.system, snapshot, self.system.tactician)
        return play(self.system, seed, snapshot, going_on, by_hand=False).snapshot.state
