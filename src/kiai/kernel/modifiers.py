"""What is added to a roll, and to which kind of roll."""

from collections.abc import Iterable
from typing import TypeAlias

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
