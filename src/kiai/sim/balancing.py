"""Scaling the foes until a side wins as often as is wanted.

A quarter of the fights scout, with strength and health scaled alike. One point more of a skill can
swing a fight, so health alone then makes the last adjustment.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from kiai.encounter.loading import Encounter
from kiai.encounter.scaling import changed, foes_of, scaling
from kiai.sim import fitting
from kiai.sim.running import Simulator
from kiai.sim.seeking import STOPPED, RateSearch, WantedRate, chance_in_words
from kiai.sim.whatif import Study

USUAL_MARGIN = 0.0229
"""It comes to just under 2,400 fights."""
WEAKEST, STRONGEST = 5, 2_000
"""The bounds, in percent of the foes as they are."""
_LOT, _MOST_ACROSS = 25, 3
_USABLE_MISS = 0.1
_NEAR, _WIDE = (0.6, 1.6), (0, 4)
"""The ranges of health that are tried, in times the scouted."""


class _Scaling(NamedTuple):
    might: float
    health: float
    fit: fitting.Fitted
    study: Study
    """The search that found it."""


class _Balancing:
    def __init__(
        self, encounter: Encounter, goal: WantedRate, simulator: Simulator, budget: int
    ) -> None:
        self._encounter, self._goal, self._simulator = encounter, goal, simulator
        self._budget = budget
        key = encounter.system.fighter.health_key
        # Health goes by the foe who has most, and the others keep their proportion to them.
        self._points, name = max(
            (f.figure(key) or 1, f.name) for f in foes_of(encounter, goal.side)
        )
        self._health_label = f"{name} {key}"
        self._scouting = RateSearch(
            simulator, goal, "Foes' strength (%)", lambda n: self._scaled(n / 100, n / 100)
        )
        self._searches = [self._scouting]
        self._answers: list[_Scaling] = []

    def _scaled(self, might: float, health: float) -> Encounter:
        return changed(self._encounter, scaling(self._encounter, self._goal.side, might, health))

    @property
    def _played(self) -> int:
        return sum(trial.fights for trial in {t for each in self._searches for t in each.trials})

    def _left_of(self, budget: int) -> int:
        """The fights still to be had, or 0 if they are too few for a search."""
        left = budget - self._played
        return left if left >= 2 * _LOT else 0

    @property
    def _left(self) -> int:
        return self._left_of(self._budget)

    def run(self) -> Study:
        rough, bounds = self._scout()
        if rough.is_interrupted:
            return replace(rough, finding=STOPPED, found=None)
        if not (rough.found and (fit := self._scouting.fitted())):
            cannot = f"No scaling of the foes from {WEAKEST}% to {STRONGEST:,}% gets there."
            return replace(rough, finding=f"{cannot} {rough.finding}")
        self._answers.append(_Scaling(fit.value / 100, fit.value / 100, fit, rough))
        study = rough
        if not self._has_a_usable_answer:  # the odds have a step there, so look briefly at health
            study = self._trim(fit.value, until=self._budget // 3)
            if study.is_interrupted:
                return self._with_the_best(study)
        for percent in self._strengths_to_try(rough, fit.value):
            self._offer(study)
            if self._left or self._simulator.fights:
                study = self._trim(percent, until=self._budget)
            if study.is_interrupted:
                return self._with_the_best(study)
            if percent == fit.value and len(self._answers) > 1:
                del self._answers[0]  # more is known now
            if study.found and self._answers[-1].fit.doubt(self._goal.rate) < fit.rate.margin:
                return self._with_the_best(study)
        self._offer(study)
        return self._with_the_best(self._scout_again(*bounds) if self._left else study)

    def _strengths_to_try(self, rough: Study, found: int) -> Iterator[int]:
        """What was found, and then the nearest across the goal from how that has turned out.

        No health helps a harmless foe.
        """
        yield found
        side, wanted = self._goal
        was_above = self._answers[-1].fit.rate.rate > wanted
        rates = {int(case.value): case.results.win_rates[side].rate for case in rough.cases}
        across = (value for value, rate in rates.items() if (rate > wanted) != was_above)
        yield from sorted(across, key=lambda value: abs(value - found))[:_MOST_ACROSS]

    @property
    def _best(self) -> _Scaling:
        return min(self._answers, key=lambda each: each.fit.doubt(self._goal.rate))

    @property
    def _has_a_usable_answer(self) -> bool:
        return abs(self._best.fit.rate.rate - self._goal.rate) <= _USABLE_MISS

    def _offer(self, study: Study) -> None:
        """Tell the best so far, which may be taken as the answer."""
        if self._has_a_usable_answer:
            self._simulator.so_far(self._with_the_best(study).finding)

    def _scout(self) -> tuple[Study, tuple[int, int]]:
        """A scene's odds need not fall steadily, so each way is sought from 100%."""

        def between(low: int, high: int) -> tuple[Study, tuple[int, int]]:
            fights = max(2 * _LOT, self._budget // 4 - self._played)
            return self._scouting.between(low, high, fights, _LOT), (low, high)

        rough, bounds = between(100, STRONGEST)
        return (rough, bounds) if rough.found or rough.is_interrupted else between(WEAKEST, 100)

    def _scout_again(self, low: int, high: int) -> Study:
        """For when health alone is no help."""
        study = self._scouting.between(low, high, self._left, _LOT)
        if not study.is_interrupted and (fit := self._scouting.fitted()):
            self._answers.append(_Scaling(fit.value / 100, fit.value / 100, fit, study))
        return study

    def _trim(self, percent: int, until: int) -> Study:
        """Adjust health alone, until that many fights have been played in all."""
        points, might = self._points, percent / 100
        search = RateSearch(
            self._simulator,
            self._goal,
            self._health_label,
            lambda n: self._scaled(might, n / points),
        )
        search.follow(self._scouting, percent, max(1, round(points * might)))
        self._searches.append(search)
        for least, most in (_NEAR, _WIDE):
            low, high = max(1, int(least * points * might)), math.ceil(most * points * might) + 1
            study = search.between(low, high, self._left_of(until), _LOT)
            if study.found or study.is_interrupted or not self._left_of(until):
                break
        if not study.is_interrupted and (fit := search.fitted()):
            self._answers.append(_Scaling(might, fit.value / points, fit, study))
        return study

    def _with_the_best(self, latest: Study) -> Study:
        """The cases are those of the best search, since a later one was at another strength."""
        goal = self._goal
        might, health, fit, study = self._best
        foes = f"With the foes at {might:.0%} of their strength and {health:.0%} of their health"
        return replace(
            study.as_stopped() if latest.is_interrupted else study,
            finding=f"{foes}, {chance_in_words(goal, fit.rate)}",
            found=max(1, round(health * self._points)),
            changes=scaling(self._encounter, goal.side, might, health),
            scouted=self._played - sum(case.results.fights for case in study.cases),
        )


def balance(encounter: Encounter, goal: WantedRate, simulator: Simulator) -> Study:
    """Once it has scouted, it has an answer. If it is stopped, it gives the best so far."""
    return _Balancing(encounter, goal, simulator, fitting.budget(simulator.within)).run()
