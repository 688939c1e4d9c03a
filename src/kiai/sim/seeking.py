"""Seeking a wanted win rate: by one figure, or by scaling the foes."""

import math
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from kiai.encounter.loading import Encounter
from kiai.encounter.scaling import changed, foes_of, scaling
from kiai.encounter.varying import with_figure
from kiai.errors import Refused
from kiai.names import pick
from kiai.sim import fitting, reports
from kiai.sim.running import Simulator, Trial
from kiai.sim.whatif import Case, Study, Sweep
from kiai.values import whole_number

WEAKEST, STRONGEST = 5, 2_000
"""The bounds, in percent of the foes as they are."""
_MOST_TRIM = 4
_WORTH_OFFERING = 0.05
"""The margin at which a search that is stopped still gives its best so far."""
_STOPPED = "It was stopped before it had an answer."
_SHARE_FOR_SCOUTING = 0.15
_NUMBERS_FOR_A_VALUE = 20_000_000


class WantedRate(NamedTuple):
    side: str
    rate: float


def read_goal(encounter: Encounter, typed: str) -> WantedRate:
    """`typed` is "Heroes=60" or "Heroes=60%"."""
    side, _, percent = typed.rpartition("=")
    if not side:
        raise Refused('A wanted win rate names a side and a percentage: "Heroes=60".')
    side = pick(side, [(name, name) for name in encounter.sides], "side")
    return WantedRate(side, whole_number(percent.strip(" %"), 1, 99) / 100)


class _Search:
    """Each value has dice of its own, or else their luck would not even out."""

    def __init__(
        self, simulator: Simulator, goal: WantedRate, varied: str, at: Callable[[int], Encounter]
    ) -> None:
        self._simulator, self._goal, self._varied, self._at = simulator, goal, varied, at
        self._trials: dict[int, Trial] = {}

    def _trial(self, value: int) -> Trial:
        if value not in self._trials:
            label, first = f"{self._varied} = {value:,}", len(self._trials) * _NUMBERS_FOR_A_VALUE
            self._trials[value] = Trial(self._simulator, label, self._at(value), first)
        return self._trials[value]

    def _play(self, value: int, fights: int) -> fitting.Showing | None:
        (trial := self._trial(value)).play(fights)
        return (
            None
            if trial.is_interrupted
            else fitting.Showing(trial.wins[self._goal.side], trial.fights)
        )

    def between(self, low: int, high: int, budget: int) -> Study:
        """`found` is left empty if it is stopped too soon, or the wanted rate is out of reach."""
        each, within = self._trial(low).usual_fights, self._simulator.within
        crossing = fitting.find(self._play, low, high, self._goal.rate, within, budget, each)
        cases = [Case(value, self._trials[value].results()) for value in sorted(self._trials)]
        study = Study(self._varied, cases)
        if not crossing or (study.is_interrupted and not self._is_near(crossing)):
            return replace(study, finding=_STOPPED)
        wanted, label = self._goal.rate, self._trials[crossing.value].label
        nearest = f"{label}, at which {self.chance_at(crossing.value)}"
        if not crossing.is_found:
            finding = f"Both ends miss {wanted:.0%} on the same side. Nearer is {nearest}"
            return replace(study, finding=finding)
        finding = f"The nearest to {wanted:.0%} is {nearest}"
        return replace(study, finding=finding, found=crossing.value)

    def _is_near(self, crossing: fitting.Crossing) -> bool:
        rate = self._trials[crossing.value].rates[self._goal.side]
        return abs(rate.rate - self._goal.rate) <= rate.margin <= _WORTH_OFFERING

    def chance_at(self, value: int) -> str:
        (side, wanted) = self._goal
        rate = self._trials[value].rates[self._goal.side]
        jumps = (
            " The rate jumps past the one wanted."
            if abs(rate.rate - wanted) > 2 * rate.margin
            else ""
        )
        return f"the chance for {side} is {rate.rate:.1%} ({reports.interval(rate)}).{jumps}"


def seek(encounter: Encounter, swept: Sweep, goal: WantedRate, simulator: Simulator) -> Study:
    def at(value: int) -> Encounter:
        return with_figure(encounter, swept.figure, value)

    search = _Search(simulator, goal, str(swept.figure), at)
    return search.between(swept.low, swept.high, fitting.budget(simulator.within))


def balance(encounter: Encounter, goal: WantedRate, simulator: Simulator) -> Study:
    """One point more of a skill can swing a fight, so health alone makes the last adjustment.

    That goes by the points of the foe who has most, and the others keep their proportion to them.
    """
    key = encounter.system.fighter.health_key
    points, name = max((each.figure(key) or 1, each.name) for each in foes_of(encounter, goal.side))
    budget = fitting.budget(simulator.within)
    for_scouting = max(fitting.LEAST_BUDGET, int(_SHARE_FOR_SCOUTING * budget))

    def scaled(might: float, health: float) -> Encounter:
        return changed(encounter, scaling(encounter, goal.side, might, health))

    def trimmed(might: float, scouted: int) -> Study:
        search = _Search(simulator, goal, f"{name} {key}", lambda n: scaled(might, n / points))
        most = math.ceil(points * might * _MOST_TRIM)
        study = search.between(1, most, max(for_scouting, budget - scouted))
        if not study.found:
            return replace(study, scouted=scouted)
        health = study.found / points
        finding = f"With the foes at {might:.0%} of their strength and {health:.0%} of their health"
        return replace(
            study,
            finding=f"{finding}, {search.chance_at(study.found)}",
            changes=scaling(encounter, goal.side, might, health),
            scouted=scouted,
        )

    scouting = _Search(simulator, goal, "Foes' strength (%)", lambda n: scaled(n / 100, n / 100))
    study = scouting.between(WEAKEST, STRONGEST, for_scouting)
    if study.is_interrupted:
        return replace(study, finding=_STOPPED, found=None)
    for percent in _on_either_side(study, goal):
        study = trimmed(percent / 100, study.fights)
        if study.found or study.is_interrupted:
            break
    if study.found or study.is_interrupted:
        return study
    cannot = f"No scaling of the foes from {WEAKEST}% to {STRONGEST:,}% gets there."
    return replace(study, finding=f"{cannot} {study.finding}")


def _on_either_side(rough: Study, goal: WantedRate) -> list[int]:
    """What was found, and then the nearest across the goal: no health helps a harmless foe."""
    if (found := rough.found) is None:
        return []
    is_above = {c.value: c.results.win_rates[goal.side].rate > goal.rate for c in rough.cases}
    across = [int(value) for value in is_above if is_above[value] != is_above[found]]
    return [found, *sorted(across, key=lambda value: abs(value - found))[:1]]
