"""Where pieces stand, and the one way in which they move."""

import itertools
from collections.abc import Iterable, Iterator
from math import ceil, dist, floor, sqrt
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from kiai.kernel.records import BoardKind, Point
from kiai.kernel.scenes.script import OUTSIDE, Script
from kiai.kernel.scenes.tables import Zone
from kiai.kernel.state import BaseState, Piece
from kiai.kernel.when import PLACE


class Board(Struct, frozen=True):
    kind: BoardKind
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


class Thrown(Struct, frozen=True):
    to: Point
    far: str
    lasts: str


class Posture(Struct, frozen=True, omit_defaults=True):
    """How a piece stands, as seen from across the field. Others go by name."""

    aloft: bool = False
    charge: int = 0
    """How far an attack has been built up."""
    aboard: str = ""
    held_by: str = ""
    prone: bool = False
    thrown: Thrown | None = None
    beside: str = ""
    """The fighter with whom a bystander goes. A game leaves this and the rest to the kernel."""
    toward: int | None = None
    """With no board, the zone that they are heading for or are in."""
    progress: float = 0
    pushed: int = 0


def move(state: BaseState[Any], piece: Piece, to: Point) -> None:
    """A game decides who may go where. Every move ends here.

    A bystander who is moved alone is no longer with anyone.
    """
    if piece.carrier is not None and to != piece.at:
        tie(state, piece, None)
    piece.at = to
    if state.script.zones and (zones := zones_around(state, piece)) != piece.zones:
        piece.zones = zones
        state.changes |= PLACE
    for id in piece.burdens:
        burden = state.fighters[id]
        if burden.zones != piece.zones:
            state.changes |= PLACE
        burden.at, burden.way, burden.zones = to, piece.way, piece.zones


def move_to_where(state: BaseState[Any], piece: Piece, other: Piece) -> None:
    piece.way = other.way
    move(state, piece, other.at)


def relocate_everyone(state: BaseState[Any]) -> None:
    """After a change to the zones, or to the kind of board."""
    for piece in (*state.fighters, *state.things):
        piece.zones = zones_around(state, piece)


def tie(state: BaseState[Any], burden: Piece, carrier: Piece | None) -> None:
    """From now on, a bystander goes with that fighter, or with nobody."""
    for each in state.fighters:
        if burden.id in each.burdens:
            each.burdens = tuple(id for id in each.burdens if id != burden.id)
    burden.carrier = None
    if carrier:
        move_to_where(state, burden, carrier)
        burden.carrier, carrier.burdens = carrier.id, (*carrier.burdens, burden.id)


def zones_around(state: BaseState[Any], piece: Piece) -> tuple[int, ...]:
    script, way, ground = state.script, piece.way, state.ground
    if ground and script.is_all_drawn:
        return zones_at(script, ground, piece.at)
    found: tuple[int, ...] = ()
    for id, zone in enumerate(script.zones):
        if ground and zone.is_drawn:
            is_inside = depth_in(zone, ground, piece.at) >= 0
        elif zone.ring:
            is_inside = way.pushed < OUTSIDE
        else:
            is_inside = way.zone == id and way.steps >= zone.steps
        if is_inside:
            found += (id,)
    return found


def zones_at(script: Script, ground: BoardKind | None, at: Point) -> tuple[int, ...]:
    """Those that are on the board. A grid has few enough places to remember."""
    if ground == "plane" or (found := script.zones_by_place.get(at)) is None:
        found = ()
        for id, zone in enumerate(script.zones):
            if ground and zone.is_drawn and depth_in(zone, ground, at) >= 0:
                found += (id,)
        if ground != "plane":
            script.zones_by_place[at] = found
    return found


def depth_in(zone: Zone, ground: BoardKind, at: Point) -> float:
    """How far a point is from the zone's edge, which is inside. Outside, it is negative."""
    assert zone.at
    if zone.radius is not None:
        away = dist(zone.at, at) if ground == "plane" else spaces_between(ground, zone.at, at)
        return zone.radius - away
    assert zone.size
    dx, dy = at[0] - zone.at[0], at[1] - zone.at[1]
    across = dx + dy / 2 if ground == "hex" else dx
    return min(zone.size[0] / 2 - abs(across), zone.size[1] / 2 - abs(dy))


def spaces_between(grid: str, a: Point, b: Point) -> int:
    """With no grid, everyone is next to everyone."""
    dx, dy = a[0] - b[0], a[1] - b[1]
    if grid == "hex":
        return (abs(dx) + abs(dy) + abs(dx + dy)) // 2
    if grid == "square":
        return abs(dx if dx * dx > dy * dy else dy)
    return 1


def corners_of(zone: Zone) -> tuple[Point, Point]:
    """Of a box that holds it, on any kind of board."""
    assert zone.at
    (x, y), reach = zone.at, sum(zone.size) // 2 if zone.size else zone.radius or 0
    return (x - reach, y - reach), (x + reach, y + reach)


def spaces_over(extent: tuple[float, float, int, int], grid: str | None) -> tuple[Point, Point]:
    """The corners of a grid that covers the rectangle. Rows of hexes lean, and lie closer."""
    left, top, width, height = extent
    first, last = (each / (sqrt(3) / 2 if grid == "hex" else 1) for each in (top, top + height))
    lean = 0.5 if grid == "hex" else 0
    return (
        (ceil(left - lean * last), ceil(first)),
        (floor(left + width - lean * first), floor(last)),
    )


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
