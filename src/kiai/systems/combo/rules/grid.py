"""Spaces: square, hexagonal in axial coordinates, or none. A space holds one standing fighter."""

from collections.abc import Sequence

from kiai.kernel.board import around, box_around, move, spaces_between
from kiai.kernel.records import Point
from kiai.systems.combo.state import Fighter, State

MARGIN = 10
"""The board ends this many spaces beyond where the fighters start."""

_HEX = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1))
DIRECTIONS: dict[str, tuple[Point, ...]] = {"hex": _HEX, "square": (*_HEX, (1, 1), (-1, -1))}


def has_grid(state: State) -> bool:
    return state.rules.grid != "none"


def distance(state: State, a: Point, b: Point) -> int:
    return spaces_between(state.rules.grid, a, b)


def board_around(fighters: Sequence[Fighter]) -> tuple[Point, Point]:
    """The hidden count for nothing, or the board's edges would point to them."""
    (left, top), (right, bottom) = box_around(
        *[me.at for me in fighters if not (me.hidden or me.offstage)] or [(0, 0)]
    )
    return (left - MARGIN, top - MARGIN), (right + MARGIN, bottom + MARGIN)


def board_for(state: State, me: Fighter) -> tuple[Point, Point] | None:
    """Someone hidden may stand beyond the edge, and then their own board reaches to them."""
    is_unseen = me.hidden or me.offstage
    return box_around(*state.corners, me.at) if is_unseen and state.corners else state.corners


def stretch_to(state: State, at: Point) -> None:
    """For someone in sight who now stands where only the hidden could."""
    state.corners = state.corners and box_around(*state.corners, at)


def within(corners: tuple[Point, Point] | None, at: Point) -> bool:
    if corners is None:
        return True
    (left, top), (right, bottom) = corners
    return left <= at[0] <= right and top <= at[1] <= bottom


def on_board(state: State, at: Point) -> bool:
    return within(state.corners, at)


def occupants(state: State, me: Fighter, *, known_only: bool = False) -> dict[Point, Fighter]:
    """Who else stands where. One who is with another shares their space."""
    return {
        other.at: other
        for other in state.fighters
        if not other.out and other is not me and other.carrier is None
        if not known_only or me.sees(other)
    }


def settle(state: State, me: Fighter, near: Point) -> None:
    """Put `me` in the nearest free space. The board always has one.

    Nobody in sight gives way to someone hidden, which would betray them.
    """
    if me.carrier is not None:
        return
    move(state, me, near)
    taken, board = occupants(state, me), board_for(state, me)
    barred = {at for at, other in taken.items() if me.hidden or me.offstage or not other.hidden}
    move(state, me, next(at for at in around(near) if at not in barred and within(board, at)))
    if lurker := taken.get(me.at):
        settle(state, lurker, lurker.at)


def beside(state: State, at: Point) -> list[Point]:
    spaces = ((at[0] + dx, at[1] + dy) for dx, dy in DIRECTIONS[state.rules.grid])
    return [space for space in spaces if on_board(state, space)]


def shown(at: Point) -> str:
    return f"({at[0]}, {at[1]})"
