"""Exact odds for the dice notation."""

import re
from typing import NamedTuple

import numpy as np

from kiai.dice import pools
from kiai.dice.chances import Budget, Spread, check_size
from kiai.dice.expression import Brackets, Chain, Constant, Labelled, Negative, Node, Pool, pools_in
from kiai.dice.notation import parse
from kiai.errors import DiceError


class Odds:
    """The distribution of an expression. A chance below 1e-300 counts as none."""

    def __init__(self, read_as: str, spread: Spread) -> None:
        self.read_as = read_as
        self._values, self._chances = spread.values, spread.chances / spread.chances.sum()

    @property
    def mean(self) -> float:
        low = self._values[0]
        return float(low + (self._values - low) @ self._chances)

    @property
    def deviation(self) -> float:
        return float(np.sqrt((self._values - self.mean) ** 2 @ self._chances))

    def __str__(self) -> str:
        low, high = self._values[np.searchsorted(np.cumsum(self._chances), (0.05, 0.95))].tolist()
        return (
            f"{self.read_as}: mean {self.mean:,.2f}, deviation {self.deviation:,.2f}. "
            f"At least nine rolls in ten make {low:,} to {high:,}."
        )

    def chances(self) -> dict[int, float]:
        """The chance of each total, in rising order."""
        return dict(zip(self._values.tolist(), self._chances.tolist(), strict=True))

    def at_least(self, total: int) -> float:
        if total <= int(self._values[0]):
            return 1.0
        total = min(total, int(self._values[-1]) + 1)
        return min(1.0, float(self._chances[self._values >= total].sum()))

    def beats(self, other: "Odds") -> float:
        """The chance of a strictly higher total than the other's."""
        below = np.concatenate(([0.0], np.cumsum(other._chances)))
        return min(1.0, float(self._chances @ below[np.searchsorted(other._values, self._values)]))


def odds(expression: str) -> Odds:
    """The exact distribution of dice notation such as "4d6kh3 + 2"."""
    root, comment = parse(expression)
    budget = Budget()
    if "#" not in expression and re.search(r"\d", comment):
        raise DiceError(
            f'Kiai cannot work out "{comment}". Ask with "at least 12", "at most 5" or '
            '"beats 2d6", or put # before a comment.'
        )
    for pool in pools_in(root):
        pools.charge(pool, budget)
    return Odds(str(root), _spread(root, budget))


class Answered(NamedTuple):
    """The answer to a question about a roll."""

    of: Odds
    asked: str = ""
    probability: float | None = None


def chance(question: str) -> Answered:
    """Answer "3d6", "4D+2B beats 5D", "3d6 at least 12" or "3d6 at most 5"."""
    mine, *asked = re.split(
        r"(?i)(?:--)?(\bbeats\b|\bvs\b\.?|\bat[- ](?:least|most)\b)", question, maxsplit=1
    )
    ours = odds(mine)
    if not asked:
        return Answered(ours)
    theirs = odds(asked[1])
    how = asked[0].lower()
    if how.endswith("least"):
        return Answered(ours, f"is at least {theirs.read_as}", max(0, 1 - theirs.beats(ours)))
    if how.endswith("most"):
        return Answered(ours, f"is at most {theirs.read_as}", max(0, 1 - ours.beats(theirs)))
    return Answered(ours, f"beats {theirs.read_as}", ours.beats(theirs))


def in_words(question: str) -> str:
    of, asked, probability = chance(question)
    return f"{of.read_as} {asked}: {probability:.1%}." if asked else str(of)


def _spread(node: Node, budget: Budget) -> Spread:
    match node:
        case Pool():
            return pools.distribution(node).spread()
        case Constant(value):
            check_size(value)
            return Spread(np.array([value]), np.ones(1))
        case Negative(inner):
            return _spread(inner, budget).negated()
        case Brackets(inner) | Labelled(inner):
            return _spread(inner, budget)
        case Chain(first, rest):
            total = _spread(first, budget)
            for sign, operand in rest:
                other = _spread(operand, budget)
                if sign == "*":
                    check_size(total.reach * other.reach)
                    total = total.combined(other, np.multiply, budget)
                elif sign == "/":
                    if 0 in other.values:
                        raise DiceError(f"{node} can divide by zero.")
                    total = total.combined(other, np.floor_divide, budget)
                else:
                    total = total.plus(other if sign == "+" else other.negated(), budget)
            return total
