"""Seeking a wanted win rate by one figure."""

from collections.abc import Callable, Iterable
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from kiai.encounter.loading import Encounter
from kiai.encounter.varying import with_figure
from kiai.errors import Refused
from kiai.names import pick
from kiai.sim import fitting, reports
from kiai.sim.results import Rate
from kiai.sim.running import Simulator, Trial
from kiai.sim.whatif import Case, Study, Sweep
from kiai.values import whole_number

_WORTH_OFFERING = 0.05
"""The margin at which a search that is stopped still gives its best so far."""
STOPPED = "It was stopped before it had an answer."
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


class RateSearch:
    """Each value has dice of its own, or else their luck would not even out."""

    def __init__(
        self, simulator: Simulator, goal: WantedRate, varied: str, at: Callable[[int], Encounter]
    ) -> None:
        self._simulator, self._goal, self._varied, self._at = simulator, goal, varied, at
        self._trials: dict[int, Trial] = {}
        self._numbers = count(0, _NUMBERS_FOR_A_VALUE)

    def follow(self, earlier: "RateSearch", theirs: int, ours: int) -> None:
        """Go on with an earlier search's fights, if its value comes to the same encounter."""
        if theirs in earlier._trials and earlier._at(theirs).setup == self._at(ours).setup:
            self._trials[ours], self._numbers = earlier._trials[theirs], earlier._numbers

    def _label(self, value: int) -> str:
        return f"{self._varied} = {value:,}"

    def _trial(self, value: int) -> Trial:
        if value not in self._trials:
            label, first = self._label(value), next(self._numbers)
            self._trials[value] = Trial(self._simulator, label, self._at(value), first)
        return self._trials[value]

    def _play(self, value: int, fights: int) -> fitting.Showing | None:
        (trial := self._trial(value)).play(fights)
        return (
            None
            if trial.is_interrupted
            else fitting.Showing(trial.wins[self._goal.side], trial.fights)
        )

    @property
    def trials(self) -> Iterable[Trial]:
        return self._trials.values()

    @property
    def _scores(self) -> dict[int, fitting.Showing]:
        played = ((value, each) for value, each in self._trials.items() if each.fights)
        return {value: fitting.Showing(t.wins[self._goal.side], t.fights) for value, t in played}

    def fitted(self) -> fitting.Fitted | None:
        """By all the fights so far, if there have been some at two values."""
        scores = self._scores
        return fitting.on_the_line(scores, self._goal.rate) if len(scores) > 1 else None

    def between(self, low: int, high: int, budget: int, lot: int = fitting.USUAL_LOT) -> Study:
        """`found` is left empty if it is stopped too soon, or the wanted rate is out of reach."""
        each, within = self._trial(low).usual_fights, self._simulator.within
        known = {value: score for value, score in self._scores.items() if low < value < high}
        crossing = fitting.find(
            self._play, low, high, self._goal.rate, within, budget, each, lot, known
        )
        cases = [Case(value, self._trials[value].results()) for value in sorted(self._trials)]
        study = Study(self._varied, cases)
        if not crossing or (study.is_interrupted and not self._is_near(crossing)):
            return replace(study, finding=STOPPED)
        wanted, label = self._goal.rate, self._label(crossing.value)
        rate = self._trials[crossing.value].rates[self._goal.side]
        nearest = f"{label}, at which {chance_in_words(self._goal, rate)}"
        if not crossing.is_found:
            finding = f"Both ends miss {wanted:.0%} on the same side. Nearer is {nearest}"
            return replace(study, finding=finding)
        finding = f"The nearest to {wanted:.0%} is {nearest}"
        return replace(study, finding=finding, found=crossing.value)

    def _is_near(self, crossing: fitting.Crossing) -> bool:
        rate = self._trials[crossing.value].rates[self._goal.side]
        return abs(rate.rate - self._goal.rate) <= rate.margin <= _WORTH_OFFERING


def chance_in_words(goal: WantedRate, rate: Rate) -> str:
    is_a_jump = abs(rate.rate - goal.rate) > 2 * rate.margin
    jumps = " The rate jumps past the one wanted." if is_a_jump else ""
    return f"the chance for {goal.side} is {rate.rate:.1%} ({reports.interval(rate)}).{jumps}"


def seek(encounter: Encounter, swept: Sweep, goal: WantedRate, simulator: Simulator) -> Study:
    def at(value: int) -> Encounter:
        return with_figure(encounter, swept.figure, value)

    search = RateSearch(simulator, goal, str(swept.figure), at)
    return search.between(swept.low, swept.high, fitting.budget(simulator.within))
