"""Modifiers and named rounding. Rules never use `round`, which takes 6.5 to 6."""

from collections.abc import Iterable
from typing import TypeAlias


def divide_up(amount: int, by: int) -> int:
    return -(-amount // by)


def divide_nearest(amount: int, by: int) -> int:
    """Halves go up."""
    return (2 * amount + by) // (2 * by)


def clamp(value: int, low: int, high: int) -> int:
    return max(low, min(value, high))


Modifier: TypeAlias = tuple[int, str]
"""An amount added to a roll, and its label."""


EVERY_ROLL = "all"
"""All but damage, which a modifier touches only if it says so."""


DAMAGE = "damage"


def total_of(modifiers: Iterable[Modifier]) -> int:
    total = 0
    for amount, _ in modifiers:  # for so few, a loop is twice as quick as `sum`
        total += amount
    return total
