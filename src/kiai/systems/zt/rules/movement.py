"""Getting up, moving, running, sprinting and taking cover."""

from collections.abc import Iterable
from typing import ClassVar

from kiai.kernel import facts
from kiai.kernel.offers import AnyField, Number, Option, Place, Target
from kiai.kernel.records import Point
from kiai.systems.zt.rules.damage import land
from kiai.systems.zt.rules.space import (
    METRES_IN_A_MOVE,
    distance,
    in_move,
    phase_move_left,
    relocate,
    stride,
    toward,
    ways_toward,
    why_too_far,
)
from kiai.systems.zt.state import Fight, Fighter, State, Thing, Vehicle, Verb


def travel_range(me: Fighter, times: int = 1) -> int:
    """The range in metres. Running and sprinting do not multiply Mach."""
    return phase_move_left(me) if me.mach else stride(me) * times


def travel(state: State, me: Fighter, to: Point, metres: int) -> None:
    me.travelled += metres
    relocate(state, me, to)
    if me.mach:
        me.airborne = True


class Journey(Verb, frozen=True):
    """Going somewhere. With the `positions` switch off, one says how far instead of where."""

    to: Point | None = None
    move: int = 0

    @staticmethod
    def journey_field(state: State, me: Fighter, metres: int) -> AnyField:
        if not state.rules.positions:
            most = metres // METRES_IN_A_MOVE
            return Number("move", "the distance in Move", 0, most, most)
        x, y = me.at
        rule = f"From ({x}, {y}) that goes at most {in_move(metres)}, which is {metres:,} m"
        return Place("to", "place", ways_toward(state, me, metres), me.at, rule, metres)

    def route(self, me: Fighter) -> tuple[Point, int]:
        """Where it ends, and its length in metres."""
        if self.to is None:
            return me.at, self.move * METRES_IN_A_MOVE
        return self.to, distance(me.at, self.to)

    def in_words(self, metres: int) -> tuple[str, str]:
        """How far, and where to."""
        return in_move(metres), "" if self.to is None else f" to ({self.to[0]}, {self.to[1]})"


class Move(Journey, frozen=True, tag="move"):
    """Go as far as your Move allows, and still have an action."""

    aliases: ClassVar[tuple[str, ...]] = ("go",)
    times: ClassVar[int] = 1
    deed: ClassVar[str] = "moves"

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        yield cls.journey_field(state, me, travel_range(me, cls.times))

    def perform(self, fight: Fight, me: Fighter) -> None:
        to, metres = self.route(me)
        if metres:
            travel(fight.state, me, to, metres)
        if fight.events is not None:
            how = "flies" if me.airborne else self.deed
            fight.tell("{} {} {}{:minor}.", me, how, *self.in_words(metres), deed=facts.Moves(me))


class Run(Move, frozen=True, tag="run"):
    """Spend the action going as far as 2 x Move."""

    aliases = ()
    times: ClassVar[int] = 2
    deed: ClassVar[str] = "runs"


class Sprint(Move, frozen=True, tag="sprint"):
    """Go as far as 3 x Move, and fight at half your Combat skill totals for a phase."""

    aliases = ()
    times: ClassVar[int] = 3
    deed: ClassVar[str] = "sprints"

    def perform(self, fight: Fight, me: Fighter) -> None:
        Move.perform(self, fight, me)
        me.sprinted = True
        fight.detail("{} fights at half skill until their turn in the next phase.", me)


class TakeCover(Verb, frozen=True, tag="duck"):
    """Move behind an object or a parked vehicle, then take one other action."""

    aliases = ("take cover", "cover")

    thing: int

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        things = (thing for thing in state.things if not thing.out and me.sees(thing))
        options = (Option(t.id, t.name, cls.why_no_cover(state, me, t)) for t in things)
        yield Target("thing", "object", tuple(options))

    @staticmethod
    def why_no_cover(state: State, me: Fighter, thing: Thing) -> str:
        if thing.aloft or thing.held_by is not None or (isinstance(thing, Vehicle) and thing.speed):
            return f"{thing.name} is on the move"
        if me.behind == thing.id:
            return f"{me.name} is already behind {thing.name}"
        return why_too_far(state, me, thing, travel_range(me) + 1, "a move")

    def perform(self, fight: Fight, me: Fighter) -> None:
        state = fight.state
        thing = state.thing(self.thing)
        to = toward(me.at, thing.at, travel_range(me)) if state.rules.positions else me.at
        travel(state, me, to, distance(me.at, to))
        land(me)
        me.behind = thing.id
        fight.tell("{} ducks behind {} ({} covered).", me, thing, thing.covered)


class GetUp(Verb, frozen=True, tag="get up"):
    """Get back on your feet, and still have an action."""

    aliases = ("stand",)

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return "" if me.down else f"{me.name} is not down"

    def perform(self, fight: Fight, me: Fighter) -> None:
        me.down = False
        fight.tell("{} gets up.", me)
