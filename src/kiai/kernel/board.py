"""Where pieces stand, and the one way in which they move."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from kiai.kernel.records import Point
from kiai.kernel.state import BaseState, Piece


class Board(Struct, frozen=True):
    """The kind of map. Hexes use axial coordinates."""

    kind: Literal["square", "hex", "plane"]
    unit: str
    corners: tuple[Point, Point] | None = None

    def including(self, points: Iterable[Point]) -> "Board":
        """Someone hidden may be beyond its edge, for those who know of them."""
        return replace(self, corners=self.corners and box_around(*self.corners, *points))


class Duel(Struct, frozen=True):
    """Two beams pushing at each other."""

    fighters: tuple[int, int]
    strengths: tuple[int, int]
    unit: str
    colors: tuple[str | None, str | None] = (None, None)


class Posture(Struct, frozen=True):
    """How a fighter looks from across the field."""

    aloft: bool = False
    charge: int = 0
    """How far an attack has been built up."""
    aboard: str = ""
    """The name of the thing that carries them."""


def move(state: BaseState[Any], piece: Piece, to: Point) -> None:
    """A game decides who may go where. Every move ends here."""
    piece.at = to


def around(centre: Point, spacing: int = 1) -> Iterator[Point]:
    """The centre, then ever wider rings of places around it."""
    for ring in itertools.count():
        edge = [
            (dx, dy)
            for dx in range(-ring, ring + 1)
            for dy in range(-ring, ring + 1)
            if ring in (abs(dx), abs(dy))
        ]
        for dx, dy in sorted(edge, key=lambda step: (abs(step[0]) + abs(step[1]), abs(step[0]))):
            yield centre[0] + dx * spacing, centre[1] + dy * spacing


def box_around(*points: Point) -> tuple[Point, Point]:
    xs, ys = zip(*points, strict=True)
    return (min(xs), min(ys)), (max(xs), max(ys))
