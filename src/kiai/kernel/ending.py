"""How a fight ends, and the one rule of victory."""

from collections.abc import Collection
from typing import Literal

from msgspec import Struct


class Ending(Struct, frozen=True):
    winner: str | None
    reason: Literal["goal", "standing", "gm"] = "standing"
    goal: str | None = None
    """Its name, as it was told."""


def verdict(winner: str | None) -> str:
    return "Nobody wins" if winner is None else f"Victory for {winner}"


def by_standing(sides: Collection[str]) -> Ending | None:
    """The last of the sides that have someone standing wins."""
    return Ending(next(iter(sides), None)) if len(sides) < 2 else None
