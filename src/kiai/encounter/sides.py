"""The sides that Kiai names, and asking which side a newcomer is on."""

from collections.abc import Collection, Iterable

from kiai.names import fold, listed

PARTY = "Party"
"""The side of a saga's party."""
FOES = "Foes"
"""The side of a ready-made foe who is given no other."""


def foes_first(sides: Iterable[str]) -> list[str]:
    """Each side once. An encounter lists its heroes first, so the foes' is likely the last."""
    distinct = {fold(side): side for side in reversed(list(sides)) if side}
    return sorted(distinct.values(), key=lambda side: (side != FOES, side == PARTY))


def makes_a_third_side(side: str, sides: Collection[str]) -> bool:
    return len(sides) > 1 and fold(side) not in map(fold, sides)


def which_side(sides: Iterable[str]) -> str:
    return f"Which side are they on: {listed([*sides, 'a new one'], 'or')}?"
