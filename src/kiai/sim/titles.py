"""Each entrant's chance of winning a tournament."""

from collections.abc import Mapping
from random import Random
from typing import Any

from kiai.bots.unattended import play_out
from kiai.contract.system import AnySystem
from kiai.encounter.bracket import due, rounds_of
from kiai.encounter.knockout import Knockout, judgement, wounds_from
from kiai.encounter.loading import Encounter
from kiai.kernel.dice import SeededDice
from kiai.kernel.fight import Fight
from kiai.sim.batches import Series, SeriesEnd


class Titles(Series):
    """It goes on from the bouts that have `winners`. With None, each is a fresh draw by lot."""

    def __init__(
        self, system: AnySystem, knockout: Knockout, winners: Mapping[int, int] | None = None
    ) -> None:
        super().__init__(system, knockout.title, [each["name"] for each in knockout.entrants])
        self._knockout, self._winners = knockout, winners
        self._rested: dict[tuple[int, int], Encounter] = {}

    def play(self, seed: int) -> SeriesEnd:
        dice, system, winners = Random(seed), self.system, dict(self._winners or {})
        order = list(range(len(self.sides)))
        if self._winners is None:
            dice.shuffle(order)
        wounds, rounds, decisions = dict[int, dict[str, int]](), 0, 0
        while pairings := due(bracket := rounds_of(len(order), winners)):
            for pairing in pairings:
                first, second = (order[each] for each in pairing.both)
                state = (bout := self._bout(first, second, wounds)).start()
                fight = Fight(system, state, SeededDice(dice.getrandbits(63)))
                decisions += len(play_out(fight, system.tactician))
                rounds, corner = rounds + state.round, judgement(state, dice).corner
                winners[pairing.number] = pairing.both[corner]
                if self._knockout.wounds_carry:
                    wounds[order[winners[pairing.number]]] = wounds_from(bout, state, corner)
        return SeriesEnd(self.sides[order[bracket[-1][0].winner or 0]], rounds, decisions)

    def _bout(self, first: int, second: int, wounds: Mapping[int, dict[str, int]]) -> Encounter:
        def table(entrant: int) -> dict[str, Any]:
            now = {"now": wounds[entrant]} if entrant in wounds else {}
            return self._knockout.entrants[entrant] | now

        if first in wounds or second in wounds:
            return self._knockout.bout([table(first), table(second)])
        if (first, second) not in self._rested:
            self._rested[first, second] = self._knockout.bout([table(first), table(second)])
        return self._rested[first, second]
