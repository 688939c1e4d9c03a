"""How one side's chance rose and fell over a fight, and the moment that turned it."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import NamedTuple

from kiai.encounter.starting import StartingPoint
from kiai.sim.running import Simulator, Stopped, Trial

_SAMPLES = 12
_FIGHTS_FOR_A_SAMPLE, _FIGHTS_TO_NARROW, _FIGHTS_TO_CONFIRM = 30, 50, 150
_CANDIDATES = 2
_LEAST_SWING = 0.1
_NUMBERS_FOR_A_TRIAL = 1_000


class Turnabout(NamedTuple):
    moment: int
    before: float
    after: float


class Fortunes:
    """Moments are numbered from 0. Its figures can be read while it is being worked out."""

    def __init__(self, side: str, moments: int, at: Callable[[int], StartingPoint]) -> None:
        self.side, self.last, self._at = side, moments - 1, at
        self.chances: dict[int, float] = {}
        self.turn: Turnabout | None = None
        """The greatest rise that was found from one moment to the next, if it is a large one."""
        self._trials = 0

    def work_out(self, simulator: Simulator, eventful: Iterable[int]) -> None:
        """`eventful` moments are tried too, since a swing may be undone before the next sample."""
        samples = sorted({step * self.last // _SAMPLES for step in range(_SAMPLES + 1)})
        for moment in samples:
            self._measure(simulator, moment, _FIGHTS_FOR_A_SAMPLE)
        stretches = sorted(pairwise(samples), key=lambda ends: -self._rise(*ends))[:_CANDIDATES]
        swings = [swing for ends in stretches for swing in self._swing_between(simulator, *ends)]
        to_beat = max([_LEAST_SWING, *(each.after - each.before for each in swings)])
        steps = [(n - 1, n) for n in eventful if n not in (each.moment for each in swings)]
        for moment in sorted({n for step in steps for n in step} - self.chances.keys()):
            self._measure(simulator, moment, _FIGHTS_FOR_A_SAMPLE)
        steepest = max(steps, key=lambda ends: self._rise(*ends), default=None)
        if steepest and self._rise(*steepest) > to_beat:
            swings += self._swing_between(simulator, *steepest)
        large = (each for each in swings if each.after - each.before >= _LEAST_SWING)
        self.turn = max(large, key=lambda each: each.after - each.before, default=None)

    def _rise(self, start: int, end: int) -> float:
        return self.chances[end] - self.chances[start]

    def _swing_between(self, simulator: Simulator, start: int, end: int) -> list[Turnabout]:
        """None, once the rise is too small to hold a large swing, and is not worth narrowing."""
        while end - start > 1 and self._rise(start, end) >= _LEAST_SWING:
            self._measure(simulator, middle := (start + end) // 2, _FIGHTS_TO_NARROW)
            is_early = self._rise(start, middle) > self._rise(middle, end)
            start, end = (start, middle) if is_early else (middle, end)
        if self._rise(start, end) < _LEAST_SWING:
            return []
        # It was picked for looking large, so it is measured again on other dice.
        before, after = (self._measure(simulator, n, _FIGHTS_TO_CONFIRM) for n in (start, end))
        return [Turnabout(end, before, after)]

    def _measure(self, simulator: Simulator, moment: int, fights: int) -> float:
        self._trials += 1
        first = self._trials * _NUMBERS_FOR_A_TRIAL
        (trial := Trial(simulator, "The turning point", self._at(moment), first)).play(fights // 2)
        if 0 < trial.wins.get(self.side, 0) < trial.fights:  # or else it is as good as decided
            trial.play(fights // 2)
        if trial.is_interrupted:
            raise Stopped
        self.chances = self.chances | {moment: trial.wins.get(self.side, 0) / trial.fights}
        return self.chances[moment]
