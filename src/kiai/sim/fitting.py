"""Finding where a noisy curve crosses a wanted rate, with the fights spent where they tell.

A straight line is fitted to the log-odds, by weighted least squares, but only over the values
that could still be the answer and the nearest on each side that plainly are not. So the curve may
bend or step, as long as it goes one way. Each new lot of fights is played where the line crosses.
"""

import math
from bisect import bisect
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from kiai.sim.results import Rate, Z

LEAST_BUDGET = 1_000
USUAL_LOT = 100
_GROWTH = 0.2
"""Each lot is this share of the fights that are near, so few are spent before the aim is good."""
_BEND = 0.2
"""A value's log-odds may be off the line by this share of their distance from the wanted ones."""
_FLAT = 2.5
"""The distance from the wanted log-odds at which a share tells little of a slope."""
_PLAINLY = 3
"""In standard errors. Many values are judged, and none should be ruled out by luck."""
_A_STEP = 2.3
"""In standard errors, between neighbouring values."""
_ALLOWANCE = 1.3
"""The fights allowed for homing in, beside those that one even value would need."""
_MOST_VALUES, _WELL_TRIED = 50, 300


class Showing(NamedTuple):
    wins: int
    fights: int

    @property
    def share(self) -> float:
        """Never quite 0 or 1."""
        return (self.wins + 0.5) / (self.fights + 1)

    def lead(self, wanted: float) -> float:
        """The lead, in standard errors."""
        spread = math.sqrt(self.fights * wanted * (1 - wanted)) or 1
        return (self.wins - wanted * self.fights) / spread


class Crossing(NamedTuple):
    value: int
    """The nearest that was tried."""
    is_found: bool
    """It is not if the whole range is on one side."""


class Fitted(NamedTuple):
    value: int
    rate: Rate

    def doubt(self, wanted: float) -> float:
        """How far from the wanted rate it may well be."""
        return abs(self.rate.rate - wanted) + self.rate.margin


Play = Callable[[int, int], Showing | None]
"""Plays more fights at a value, and returns all that it has. None ends the search."""


def _log_odds(share: float) -> float:
    return math.log(share / (1 - share))


def _share(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


class _Line:
    """It goes by ratios of values, as strength does, unless they reach down to zero."""

    def __init__(
        self, scores: Mapping[int, Showing], wanted: float, within: Collection[int] = ()
    ) -> None:
        self._low, self._high = min(within or scores), max(within or scores)
        self._goal = _log_odds(wanted)
        points = [(self._x(v), _log_odds(s.share), self._trust(s)) for v, s in scores.items()]
        self._weight = sum(weight for _, _, weight in points)
        self._mean_x = sum(x * weight for x, _, weight in points) / self._weight
        self._mean_y = sum(y * weight for _, y, weight in points) / self._weight
        self._spread = sum(weight * (x - self._mean_x) ** 2 for x, _, weight in points) or math.inf
        self.slope = sum(weight * (x - self._mean_x) * y for x, y, weight in points) / self._spread
        self.slope_error = math.sqrt(1 / self._spread)

    def _x(self, value: int) -> float:
        return math.log(value) if self._low > 0 else value

    def _value(self, x: float) -> int:
        x = min(max(x, self._x(self._low)), self._x(self._high))
        return round(math.exp(x) if self._low > 0 else x)

    def _trust(self, score: Showing) -> float:
        noise = 1 / (score.fights * score.share * (1 - score.share))
        return 1 / (noise + (_BEND * (_log_odds(score.share) - self._goal)) ** 2)

    @property
    def middle(self) -> int:
        return self._value((self._x(self._low) + self._x(self._high)) / 2)

    @property
    def crossing(self) -> int:
        return self._value(self._mean_x + (self._goal - self._mean_y) / self.slope)

    def rate_at(self, value: int) -> Rate:
        away = self._x(value) - self._mean_x
        middle = self._mean_y + self.slope * away
        half = Z * math.sqrt(1 / self._weight + away**2 / self._spread)
        return Rate(_share(middle), _share(middle - half), _share(middle + half))


class _Curve:
    def __init__(self, scores: Mapping[int, Showing], wanted: float) -> None:
        self._scores, self._wanted, values = scores, wanted, sorted(scores)
        self._way = math.copysign(1, _Line(scores, wanted).slope)
        leads = {value: self._way * scores[value].lead(wanted) for value in values}
        high = next((v for v in values if leads[v] > _PLAINLY), values[-1])
        low = next((v for v in values[::-1] if v <= high and leads[v] < -_PLAINLY), values[0])
        self.is_out_of_reach = low == high
        self._near = {v: scores[v] for v in values if low <= v <= high or self.is_out_of_reach}
        self._on_line, self._line = self._near, _Line(self._near, wanted)
        self._leave_out_the_flat_ends()

    def _leave_out_the_flat_ends(self) -> None:
        """A value that is nearly always won, or lost, can hide how steep the curve is."""
        goal = _log_odds(self._wanted)
        middle = {v: s for v, s in self._near.items() if abs(_log_odds(s.share) - goal) < _FLAT}
        if 1 < len(middle) < len(self._near):
            line = _Line(middle, self._wanted, within=self._near)
            if self._way * (line.slope - self._line.slope) > line.slope_error:
                self._on_line, self._line = middle, line

    @property
    def fights_near(self) -> int:
        return sum(each.fights for each in self._near.values())

    def _miss(self, value: int) -> float:
        """Going by its neighbours' fights as well as its own, as far as they agree."""
        own, fitted = Rate.of(*self._scores[value]), self._line.rate_at(value).rate
        return abs(min(max(fitted, own.low), own.high) - self._wanted)

    @property
    def best(self) -> int:
        """Of two that are about as near, the one that more is known of."""
        return min(self._near, key=lambda v: self._miss(v) + Rate.of(*self._scores[v]).margin / 4)

    @property
    def next_value(self) -> int:
        """It stays with the best for as long as that holds up."""
        if self._miss(best := self.best) < self._line.rate_at(best).margin / 2:
            return best
        value = self._line.crossing if self._line.slope * self._way > 0 else self._line.middle
        return self._short_of_a_cliff(value)

    def _short_of_a_cliff(self, value: int) -> int:
        """If the line points at what is plainly no answer, the gap beside that is halved."""
        leads = {v: each.lead(self._wanted) for v, each in self._near.items()}
        if abs(leads.get(value, 0)) <= _PLAINLY:
            return value
        across = [v for v, lead in leads.items() if lead * leads[value] < 0] or [self.best]
        other = min(across, key=lambda v: abs(v - value))
        return (value + other) // 2 if abs(value - other) > 1 else self.best

    def is_known(self, within: float) -> bool:
        margins = (self._line.rate_at(self.best).margin, Rate.of(*self._scores[self.best]).margin)
        return min(margins) <= within and self.next_value in self._scores

    def _may_be_at_a_step(self, value: int) -> bool:
        """Whether the well-tried values on either side of it plainly differ."""
        tried = [v for v, each in self._near.items() if each.fights >= USUAL_LOT]
        if not 0 < (place := bisect(tried, value)) < len(tried):
            return False
        one, other = (Rate.of(*self._scores[v]) for v in tried[place - 1 : place + 1])
        return abs(one.rate - other.rate) > _A_STEP * math.hypot(one.margin, other.margin) / Z

    @property
    def fitted(self) -> Fitted:
        """Where the line crosses or, if the fights near there make no line, the best value."""
        best, line = self.best, self._line
        own = Rate.of(*self._scores[best])
        misfits = (abs(each.lead(line.rate_at(v).rate)) for v, each in self._on_line.items())
        if line.slope * self._way > 0 and max(misfits) < _PLAINLY:
            rate = line.rate_at(line.crossing)
            if rate.margin <= own.margin and not self._may_be_at_a_step(line.crossing):
                return Fitted(line.crossing, self._allowing_for_a_step(line.crossing, rate))
        return Fitted(best, own)

    def _allowing_for_a_step(self, value: int, rate: Rate) -> Rate:
        """A small one cannot be seen, and the value may be level with its nearest neighbour."""
        tried = [v for v, each in self._near.items() if each.fights >= _WELL_TRIED]
        if not tried:
            return rate
        theirs = Rate.of(*self._scores[min(tried, key=lambda each: abs(each - value))])
        return Rate(rate.rate, min(rate.low, theirs.low), max(rate.high, theirs.high))

    @property
    def crossing(self) -> Crossing:
        leads = [each.lead(self._wanted) for each in self._scores.values()]
        return Crossing(self.best, min(leads) < Z and max(leads) > -Z)


def on_the_line(scores: Mapping[int, Showing], wanted: float) -> Fitted:
    return _Curve(scores, wanted).fitted


def budget(within: float) -> int:
    return max(LEAST_BUDGET, int(_ALLOWANCE * (Z / 2 / within) ** 2))


def find(
    play: Play,
    low: int,
    high: int,
    wanted: float,
    within: float,
    fights: int,
    each: int | None = None,
    least_lot: int = USUAL_LOT,
    known: Mapping[int, Showing] | None = None,
) -> Crossing | None:
    """It plays at most `fights`, or else `each` for every value. None if it is ended at once.

    `known` has fights that were played before, strictly between the ends.
    """
    scores = dict(known or {})
    value = low
    lot = least_lot
    left = fights
    while not (each and value in scores) and (score := play(value, each or lot)):
        scores[value] = score
        value = high
        left = left - lot * (not each)
        if high in scores:
            curve = _Curve(scores, wanted)
            is_over = left <= 0 or len(scores) >= _MOST_VALUES
            if is_over or curve.is_out_of_reach or curve.is_known(within):
                break
            value = curve.next_value
            lot = min(left, max(least_lot, int(_GROWTH * curve.fights_near)))
    return _Curve(scores, wanted).crossing if scores else None
