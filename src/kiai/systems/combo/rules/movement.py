"""Moving in a straight line, and appearing beside someone."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import dist, hypot

from msgspec import Struct

from kiai.kernel.board import depth_in, move, spaces_between
from kiai.kernel.offers import AnyField, Option, Place
from kiai.kernel.records import Point
from kiai.kernel.scenes.tables import Zone
from kiai.names import counted
from kiai.systems.combo.rules.grid import (
    DIRECTIONS,
    beside,
    board_for,
    distance,
    has_grid,
    occupants,
    shown,
    within,
)
from kiai.systems.combo.sheets import Grid
from kiai.systems.combo.state import Fight, Fighter, State, Verb


def _blocks(other: Fighter, me: Fighter) -> bool:
    return other.side != me.side and not me.sheet.flight


class Ground(Struct, frozen=True):
    """All that decides where a move can end, as far as the mover knows."""

    grid: Grid
    corners: tuple[Point, Point] | None
    start: Point
    speed: int
    taken: tuple[tuple[Point, bool], ...]
    """Where others stand in line and within a move, and whether each blocks the way."""


def ground_around(state: State, me: Fighter) -> Ground:
    (x, y) = me.at
    speed = me.speed
    taken = []
    for other in state.fighters:
        dx, dy = other.at[0] - x, other.at[1] - y
        in_line = not dx or not dy or dx == dy or dx == -dy
        if (
            in_line
            and not other.out
            and other is not me
            and other.carrier is None
            and me.sees(other)
        ):
            if -speed <= dx <= speed and -speed <= dy <= speed:
                taken.append((other.at, _blocks(other, me)))
    return Ground(state.rules.grid, board_for(state, me), me.at, speed, tuple(taken))


@lru_cache(maxsize=256)
def ends_of_moves(ground: Ground) -> tuple[Point, ...]:
    (x, y), blocks, spaces = ground.start, dict(ground.taken), []
    for dx, dy in DIRECTIONS[ground.grid]:
        for steps in range(1, ground.speed + 1):
            at = x + dx * steps, y + dy * steps
            if blocks.get(at) or not within(ground.corners, at):
                break
            if at not in blocks:
                spaces.append(at)
    return tuple(spaces)


def destinations(state: State, me: Fighter) -> tuple[Point, ...]:
    """Where one move can end, as far as `me` knows."""
    return ends_of_moves(ground_around(state, me))


def landings(state: State, me: Fighter, target: Fighter) -> list[Point]:
    """The spaces beside the target that are free, as far as `me` knows."""
    taken = occupants(state, me, known_only=True)
    return [at for at in beside(state, target.at) if at not in taken]


def closest(grid: Grid, start: Point, spaces: Sequence[Point], goal: Point) -> Point:
    """The space nearest to the goal, and of those the one most directly on the way."""
    return min(
        spaces,
        key=lambda at: (
            spaces_between(grid, at, goal),
            spaces_between(grid, at, start),
            abs(at[0] - goal[0]) + abs(at[1] - goal[1]),
        ),
    )


def move_to(fight: Fight, me: Fighter, to: Point) -> None:
    """Someone hidden may be in the way. The move then stops short, and finds them."""
    state = fight.state
    taken, length = occupants(state, me), distance(state, me.at, to)
    dx, dy = (to[0] - me.at[0]) // length, (to[1] - me.at[1]) // length
    end, found = me.at, None
    for steps in range(1, length + 1):
        at = me.at[0] + dx * steps, me.at[1] + dy * steps
        if at not in taken:
            end = at
        elif at == to or _blocks(taken[at], me):
            found = taken[at]
            break
    spaces = distance(state, me.at, end)
    move(state, me, end)
    if fight.events is not None:
        fight.tell("{} moves {}{:minor}.", me, counted(spaces, "space"), f", to {shown(end)}")
    if found:
        _bump(fight, me, found)


def teleport_to(fight: Fight, me: Fighter, to: Point) -> None:
    if found := occupants(fight.state, me).get(to):
        _bump(fight, me, found)
    else:
        move(fight.state, me, to)
        fight.tell("{} vanishes, and appears at {}.", me, shown(to))


def push(fight: Fight, me: Fighter, by: Fighter, spaces: int) -> None:
    """Straight away from the blow, until someone or the board's edge is in the way."""
    state = fight.state
    away, taken, end = (me.at[0] - by.at[0], me.at[1] - by.at[1]), occupants(state, me), me.at
    dx, dy = max(
        DIRECTIONS[state.rules.grid], key=lambda way: _alignment(state.rules.grid, way, away)
    )
    for _ in range(spaces):
        if (at := (end[0] + dx, end[1] + dy)) in taken or not within(board_for(state, me), at):
            break
        end = at
    if pushed := distance(state, me.at, end):
        move(state, me, end)
        told = "{} is pushed back {}, to {}."
        fight.detail(told, me, counted(pushed, "space"), shown(end), ruling="pushing")


def _alignment(grid: Grid, way: Point, goal: Point) -> float:
    """The dot product as they are drawn, over the first one's length."""
    (a, b), (x, y) = way, goal
    return a * x + b * y + (a * y + b * x) / 2 if grid == "hex" else (a * x + b * y) / hypot(a, b)


@lru_cache(maxsize=1024)
def ways_into(ground: Ground, zone: Zone) -> list[Point]:
    """The ends of moves that get deeper into a zone, or nearer to it, the best first."""
    assert zone.at
    assert ground.grid != "none"
    grid, middle = ground.grid, zone.at

    def progress(at: Point) -> tuple[float, float]:
        return depth_in(zone, grid, at), -dist(at, middle)

    nearer = (at for at in ends_of_moves(ground) if progress(at) > progress(ground.start))
    return sorted(nearer, key=progress, reverse=True)


def _bump(fight: Fight, me: Fighter, found: Fighter) -> None:
    fight.reveal(found)
    fight.detail("{} finds {} in the way.", me, found, ruling="hidden")


class Move(Verb, frozen=True, tag="move"):
    """Go up to Agility + Flight spaces in a straight line: to a space, or toward someone."""

    aliases = ("go", "fly")

    to: Point

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return "" if has_grid(state) else "There is no grid: everyone is within reach"

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        spaces = destinations(state, me) if has_grid(state) else ()
        ways = [_toward(state, me, spaces, other) for other in state.others(me) if spaces]
        for zone in (each for each in state.script.zones if each.is_drawn and spaces):
            ends = ways_into(ground_around(state, me), zone)
            ways += [Option(ends[0], zone.name)] if ends else []
        rule = (
            f"From {shown(me.at)}, {me.name} can move up to {counted(me.speed, 'space')} in a "
            f"straight line, to a free space on the board"
            f"{'' if me.sheet.flight else ', and not through an opponent'}"
        )
        yield Place("to", "space", tuple(ways), me.at, rule, spaces=tuple(spaces))

    def perform(self, fight: Fight, me: Fighter) -> None:
        move_to(fight, me, self.to)


def _toward(state: State, me: Fighter, spaces: Sequence[Point], other: Fighter) -> Option:
    there = distance(state, me.at, other.at) == 1
    reason = f"{me.name} is already next to {other.name}" if there else ""
    return Option(closest(state.rules.grid, me.at, spaces, other.at), other.name, reason)


@lru_cache(maxsize=1024)
def toward(ground: Ground, goal: Point) -> tuple[Move | None, bool]:
    """The move that ends nearest to the goal, and whether it is nearer than the start."""
    grid = ground.grid
    start = ground.start
    spaces = ends_of_moves(ground)
    if not spaces:
        return None, False
    to = closest(grid, start, spaces, goal)
    return Move(to), spaces_between(grid, to, goal) < spaces_between(grid, start, goal)
