"""A scene as one seat may know it: its goals, countdowns and zones. The rest is the GM's."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from kiai.kernel.events import Seat
from kiai.kernel.records import Point
from kiai.kernel.scenes.script import Goal
from kiai.kernel.state import BaseState
from kiai.names import counted


class GoalView(Struct, frozen=True):
    side: str
    name: str
    secret: bool = False


class Countdown(Struct, frozen=True):
    name: str
    rounds: int
    """It comes as that many more rounds have begun."""

    @property
    def left(self) -> str:
        return "next round" if self.rounds == 1 else f"{self.rounds:,} rounds to go"

    def __str__(self) -> str:
        return f"{self.name}: {self.left}"


class ZoneView(Struct, frozen=True):
    name: str
    ring: bool
    gives: tuple[str, ...]
    cover: str | None
    at: Point | None = None
    radius: int | None = None
    size: tuple[int, int] | None = None
    steps: int | None = None
    """Only if it is on no board."""

    def __str__(self) -> str:
        notes = ["the ring"] if self.ring else []
        if self.at:
            extent = "{} by {}".format(*self.size) if self.size else f"radius {self.radius}"
            notes.append("at {}, {}, {}".format(*self.at, extent))
        elif self.steps and not self.ring:
            notes.append(f"{counted(self.steps, 'action')} away")
        return f"{self.name} ({', '.join([*notes, *self.gives, *filter(None, [self.cover])])})"


def name_of_goal(state: BaseState[Any], goal: Goal, seat: Seat) -> str:
    words = goal.name or goal.when.words(state, None if seat.gm else seat.sees)
    return goal.name or words[0].upper() + words[1:]


def goals_known(state: BaseState[Any], seat: Seat) -> list[Goal]:
    script = state.script
    return [
        goal
        for id, goal in enumerate(script.goals)
        if (not goal.secret or seat.knows(script.sides[goal.side]))
        and (state.over or id not in state.played.met)
        and not goal.when.is_called_off(state)
    ]


def goal_views(state: BaseState[Any], seat: Seat) -> Iterator[GoalView]:
    """To read of a side's goal would be to learn of that side."""
    in_sight = {each.side for each in state.fighters if seat.sees(each)}
    for goal in goals_known(state, seat):
        if (side := state.script.sides[goal.side]) in in_sight or seat.knows(side):
            yield GoalView(side, name_of_goal(state, goal, seat), goal.secret)


def countdowns(state: BaseState[Any], seat: Seat) -> list[Countdown]:
    """The soonest first."""
    dues = [(name_of_goal(state, g, seat), g.when.due(state)) for g in goals_known(state, seat)]
    dues += [
        (cue.table.name, cue.when.due(state))
        for id, cue in enumerate(state.script.cues)
        if cue.table.countdown and state.played.awaits(id, cue)
    ]
    found = [Countdown(name, due - state.round) for name, due in dues if due and due > state.round]
    return [] if state.over else sorted(found, key=lambda each: each.rounds)


def zone_views(state: BaseState[Any]) -> Iterator[ZoneView]:
    for zone in state.script.zones:
        view = ZoneView(zone.name, zone.ring, zone.gives, zone.cover)
        if state.ground and zone.is_drawn:
            yield replace(view, at=zone.at, radius=zone.radius, size=zone.size)
        else:
            yield replace(view, steps=zone.steps)
