"""Distributions as arrays, and the arithmetic on them.

Everything is a sum of positive terms, so that a far tail keeps its relative precision. An FFT
would be quicker, and wrong there. Only chances too small for a float are left out.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from kiai.errors import DiceError

Chances: TypeAlias = NDArray[np.float64]
Values: TypeAlias = NDArray[np.int64]

SMALLEST = 1e-300
MAX_WORK = 6 * 10**9
"""The most multiplications allowed, which take about two seconds."""
MAX_TOTALS = 2_000_000
MAX_VALUE = 10**18

_WORK_OF_A_PAIR = 400  # sorting a pair of totals, against one multiplication
_LIFT = 2.0**500  # keeps products clear of the subnormal floats, which are very slow


class Budget:
    def __init__(self) -> None:
        self._left = MAX_WORK

    def spend(self, work: float, totals: float = 0) -> None:
        self._left -= int(work)
        if self._left < 0 or totals > MAX_TOTALS:
            raise DiceError(
                "Those odds are past the limit of about two seconds' work, or of two million "
                "different totals. That allows 300,000d6, or the best half of 500d6."
            )


class Stretch(NamedTuple):
    """The chances of consecutive totals."""

    low: int
    chances: Chances

    def trimmed(self) -> "Stretch":
        kept = np.flatnonzero(self.chances >= SMALLEST)
        if not kept.size:
            return Stretch(self.low, np.zeros(1))
        return Stretch(self.low + int(kept[0]), self.chances[kept[0] : kept[-1] + 1])

    def plus(self, other: "Stretch") -> "Stretch":
        """The sum of two rolls."""
        lifted = np.convolve(self.chances * _LIFT, other.chances * _LIFT)
        lifted[lifted < SMALLEST * _LIFT**2] = 0
        return Stretch(self.low + other.low, lifted / _LIFT**2).trimmed()

    def either(self, other: "Stretch") -> "Stretch":
        """Two cases that exclude each other, taken together."""
        low = min(self.low, other.low)
        both = np.zeros(max(run.low + run.chances.size for run in (self, other)) - low)
        for run in (self, other):
            both[run.low - low : run.low - low + run.chances.size] += run.chances
        return Stretch(low, both)

    def times(self, count: int) -> "Stretch":
        """The sum of so many such rolls, by repeated squaring."""
        total = CERTAIN
        for bit in f"{count:b}":
            total = total.plus(total)
            if bit == "1":
                total = total.plus(self)
        return total

    def width_of(self, count: int) -> float:
        """About how many totals of `times(count)` are likely enough to keep."""
        faces = np.arange(self.chances.size)
        variance = float(self.chances @ (faces - self.chances @ faces) ** 2)
        return min(count * (faces.size - 1) + 1, 75 * math.sqrt(count * variance) + faces.size)

    def spread(self) -> "Spread":
        possible = np.flatnonzero(self.chances >= SMALLEST)
        return Spread(self.low + possible, self.chances[possible])


CERTAIN = Stretch(0, np.ones(1))


class Spread(NamedTuple):
    """The chances of any totals, in rising order."""

    values: Values
    chances: Chances

    @property
    def span(self) -> int:
        return int(self.values[-1] - self.values[0]) + 1

    @property
    def reach(self) -> int:
        return max(abs(int(self.values[0])), abs(int(self.values[-1])))

    def negated(self) -> "Spread":
        return Spread(-self.values[::-1], self.chances[::-1])

    def _run(self) -> Stretch:
        chances = np.zeros(self.span)
        chances[self.values - self.values[0]] = self.chances
        return Stretch(int(self.values[0]), chances)

    def plus(self, other: "Spread", budget: Budget) -> "Spread":
        check_size(self.reach + other.reach)
        work = self.span * other.span
        if work > _WORK_OF_A_PAIR * self.values.size * other.values.size:
            return self.combined(other, np.add, budget)
        budget.spend(work, self.span + other.span)
        return self._run().plus(other._run()).spread()

    def combined(self, other: "Spread", operation: Callable[..., Any], budget: Budget) -> "Spread":
        pairs = self.values.size * other.values.size
        budget.spend(_WORK_OF_A_PAIR * pairs)
        outcomes = operation(self.values[:, None], other.values).ravel()
        values, places = np.unique(outcomes, return_inverse=True)
        budget.spend(0, values.size)
        chances = np.bincount(places, np.outer(self.chances, other.chances).ravel())
        return Spread(values, chances.astype(np.float64))


def check_size(value: int) -> None:
    if value > MAX_VALUE:
        raise DiceError("Exact odds are worked out for totals of up to 10^18.")
