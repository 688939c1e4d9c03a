"""Distance, reach and direction on the plane."""

from functools import lru_cache
from math import dist, isqrt

from kiai.kernel.arithmetic import clamp, divide_nearest
from kiai.kernel.board import depth_in, move
from kiai.kernel.offers import Option
from kiai.kernel.records import Point
from kiai.kernel.scenes.tables import Zone
from kiai.systems.zt.state import Fighter, State, Thing

METRES_IN_A_MOVE = 2
MOVE_PER_MACH = 500
_ROUNDED_RIGHTLY = 1e6  # below this, no distance is so near a half that a float could blur it


def distance(a: Point, b: Point) -> int:
    """The distance, to the nearest metre."""
    if (metres := dist(a, b)) < _ROUNDED_RIGHTLY:
        return round(metres)
    dx, dy = a[0] - b[0], a[1] - b[1]
    return (isqrt(4 * (dx * dx + dy * dy)) + 1) // 2


@lru_cache(maxsize=1024)
def in_move(metres: int) -> str:
    whole, half = divmod(metres, METRES_IN_A_MOVE)
    return "half a Move" if metres == 1 else f"{whole:,}{'.5' if half else ''} Move"


def onward(start: Point, direction: Point, metres: int) -> Point:
    """The point that far from `start`. A direction of (0, 0) counts as east."""
    dx, dy = _scaled(direction, metres)
    return start[0] + dx, start[1] + dy


@lru_cache(maxsize=4096)
def _scaled(direction: Point, metres: int) -> Point:
    dx, dy = direction if direction != (0, 0) else (1, 0)
    scale = 1 << 64  # so that the square root loses nothing, even across a solar system
    length = isqrt((dx * dx + dy * dy) * scale * scale)
    return divide_nearest(dx * metres * scale, length), divide_nearest(dy * metres * scale, length)


def heading(start: Point, goal: Point) -> Point:
    return goal[0] - start[0], goal[1] - start[1]


def toward(start: Point, goal: Point, most: int) -> Point:
    """As near to `goal` as `most` metres allow, stopping beside it."""
    gap = distance(start, goal)
    if gap <= 1:
        return start
    direction = heading(start, goal)
    metres = min(most, gap - 1)
    while distance(start, place := onward(start, direction, metres)) > most:
        metres -= 1
    return place


def ways_toward(state: State, me: Fighter, most: int) -> tuple[Option, ...]:
    """Short cuts for a place: the way to each fighter and thing."""
    pieces = [*state.others(me), *(t for t in state.things if not t.out and me.sees(t))]
    ways = [
        Option(toward(me.at, piece.at, most), piece.name)
        if distance(me.at, piece.at) > 1
        else Option(me.at, piece.name, f"{me.name} is already next to {piece.name}")
        for piece in pieces
    ]
    for zone in (each for each in state.script.zones if each.is_drawn):
        to = into(me.at, zone, most)
        ways.append(Option(to, zone.name, "" if to != me.at else f"{me.name} is already there"))
    return tuple(ways)


def up_to(start: Point, goal: Point, most: int) -> Point:
    """The goal itself, or as near to it as `most` metres allow."""
    return goal if distance(start, goal) <= most else toward(start, goal, most)


def into(start: Point, zone: Zone, most: int) -> Point:
    """On the shortest way into a zone or, in a ring, to its middle."""
    assert zone.at
    if zone.ring:
        return up_to(start, zone.at, most)
    if depth_in(zone, "plane", start) >= 0:
        return start
    if zone.size:
        (x, y), (across, down) = zone.at, (side // 2 for side in zone.size)
        goal = clamp(start[0], x - across, x + across), clamp(start[1], y - down, y + down)
    else:
        goal = onward(zone.at, heading(zone.at, start), max(0, (zone.radius or 0) - 1))
    return up_to(start, goal, most)


def stride(me: Fighter) -> int:
    return me.sheet.move * METRES_IN_A_MOVE


def phase_move_left(me: Fighter) -> int:
    """What is left of this phase's Move, in metres."""
    move = (me.flight and me.flight.level * MOVE_PER_MACH) or me.sheet.move
    left = move * METRES_IN_A_MOVE - me.travelled
    return left if left > 0 else 0


def arm_reach(me: Fighter) -> int:
    return METRES_IN_A_MOVE if me.sheet.species == "namekian" else 1


def overhead(state: State, me: Fighter, target: Fighter | Thing) -> bool:
    """Whether the target is in the air, and `me` is not."""
    return target.airborne and not me.airborne and state.rules.positions


def within(state: State, me: Fighter, target: Fighter | Thing, metres: int) -> bool:
    return not state.rules.positions or distance(me.at, target.at) <= metres


def why_too_far(state: State, me: Fighter, target: Fighter | Thing, metres: int, what: str) -> str:
    if within(state, me, target, metres):
        return ""
    gap = in_move(distance(me.at, target.at))
    return f"{target.name} is {gap} away; {what} reaches {in_move(metres)}"


def why_untouchable(
    state: State, me: Fighter, target: Fighter | Thing, metres: int, what: str
) -> str:
    if overhead(state, me, target):
        return f"{target.name} is airborne, and {me.name} is on the ground"
    return why_too_far(state, me, target, metres, what)


def relocate(state: State, me: Fighter, to: Point) -> None:
    """Put a fighter elsewhere, out of any cover, with whatever they carry."""
    move(state, me, to)
    me.behind = None
    if me.holding is not None and me.holding < 0:
        move(state, state.thing(me.holding), to)
