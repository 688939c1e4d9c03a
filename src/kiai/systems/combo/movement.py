"""Moving in a straight line, and appearing beside someone."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from kiai.kernel.forms import AnyField, Option, Place
from kiai.kernel.sheets import Point
from kiai.names import counted
from kiai.systems.combo.grid import (
    DIRECTIONS,
    beside,
    distance,
    has_grid,
    occupants,
    on_board,
    shown,
)
from kiai.systems.combo.state import Fight, Fighter, State, Verb


def speed(me: Fighter) -> int:
    return me.sheet.agility + me.sheet.flight


def _blocks(other: Fighter, me: Fighter) -> bool:
    return other.side != me.side and not me.sheet.flight


def destinations(state: State, me: Fighter) -> list[Point]:
    """Where one move can end, as far as `me` knows."""
    taken, spaces = occupants(state, me, known_only=True), []
    (x, y), lengths = me.at, range(1, speed(me) + 1)
    for dx, dy in DIRECTIONS[state.rules.grid]:
        for steps in lengths:
            at = x + dx * steps, y + dy * steps
            if not on_board(state, at) or (at in taken and _blocks(taken[at], me)):
                break
            if at not in taken:
                spaces.append(at)
    return spaces


def landings(state: State, me: Fighter, target: Fighter) -> list[Point]:
    """The spaces beside the target that are free, as far as `me` knows."""
    taken = occupants(state, me, known_only=True)
    return [at for at in beside(state, target.at) if at not in taken]


def closest(state: State, me: Fighter, spaces: Sequence[Point], goal: Point) -> Point:
    """The space nearest to the goal, and of those the one most directly on the way."""
    return min(
        spaces,
        key=lambda at: (
            distance(state, at, goal),
            distance(state, at, me.at),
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
    spaces, me.at = distance(state, me.at, end), end
    fight.tell("{} moves {}, to {}.", me, counted(spaces, "space"), shown(end))
    if found:
        _bump(fight, me, found)


def teleport_to(fight: Fight, me: Fighter, to: Point) -> None:
    if found := occupants(fight.state, me).get(to):
        _bump(fight, me, found)
    else:
        me.at = to
        fight.tell("{} vanishes, and appears at {}.", me, shown(to))


def _bump(fight: Fight, me: Fighter, found: Fighter) -> None:
    fight.reveal(found)
    fight.detail("{} finds {} in the way.", me, found, ruling="hidden")


class Move(Verb, frozen=True, tag="move"):
    """Go up to Agility + Flight spaces in a straight line: to a space, or toward someone."""

    aliases: ClassVar[tuple[str, ...]] = ("go", "fly")

    to: Point

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return "" if has_grid(state) else "There is no grid: everyone is within reach"

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        spaces = destinations(state, me)
        ways = [_toward(state, me, spaces, other) for other in state.others(me) if spaces]
        rule = (
            f"From {shown(me.at)}, {me.name} can move up to {counted(speed(me), 'space')} in a "
            f"straight line, to a free space on the board"
            f"{'' if me.sheet.flight else ', and not through an opponent'}"
        )
        yield Place("to", "space", tuple(ways), me.at, rule, spaces=tuple(spaces))

    def perform(self, fight: Fight, me: Fighter) -> None:
        move_to(fight, me, self.to)


def _toward(state: State, me: Fighter, spaces: Sequence[Point], other: Fighter) -> Option:
    there = distance(state, me.at, other.at) == 1
    reason = f"{me.name} is already next to {other.name}" if there else ""
    return Option(closest(state, me, spaces, other.at), other.name, reason)
