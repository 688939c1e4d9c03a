"""A scene as a fight holds it: what is to happen, and how far that has got.

A zone, a cue and a goal are each known by their place in the script, which never changes.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from msgspec import Struct
from msgspec.structs import replace

from kiai.kernel.records import Handle, Point
from kiai.kernel.scenes.tables import CueTable, Zone
from kiai.kernel.when import (
    AfterCue,
    AnyWhen,
    Bears,
    DownTo,
    EveryRound,
    Joined,
    When,
    Who,
    ids_outside,
)

if TYPE_CHECKING:
    from kiai.kernel.state import BaseState


class Goal(Struct, frozen=True, omit_defaults=True):
    side: int
    when: AnyWhen
    name: str = ""
    secret: bool = False


class Cue(Struct, frozen=True, omit_defaults=True, dict=True):
    table: CueTable
    """Its words and effects. Whatever it names is beside it, by id."""
    when: AnyWhen
    who: Who = Who()
    zone: int | None = None
    speaker: int | None = None
    joins: int | None = None

    @cached_property
    def repeats(self) -> bool:
        return any(isinstance(part, EveryRound) for part in self.when.parts())


class Arrival(Struct, frozen=True):
    ids: tuple[int, ...]
    when: AnyWhen


class Watch(Struct, frozen=True):
    """The parts of a script that some change could bring on."""

    arrivals: list[Arrival]
    cues: list[tuple[int, Cue]]
    goals: list[tuple[int, Goal]]


class Script(Struct, frozen=True, omit_defaults=True, dict=True):
    """One with no `cast` is none at all: the fight is then judged by who is standing."""

    cast: int = 0
    """How many fighters there were when it was read."""
    sides: tuple[str, ...] = ()
    zones: tuple[Zone, ...] = ()
    arrivals: tuple[Arrival, ...] = ()
    cues: tuple[Cue, ...] = ()
    goals: tuple[Goal, ...] = ()
    locks: dict[str, AnyWhen] = {}
    """What each form's `when` means here, if it names anything."""

    # Each script works these out from the rest. `ClassVar` only keeps them from being stored.
    # Fights read them at every turn, and a `cached_property` is slower.
    handle: ClassVar[Handle]
    ring: ClassVar[int | None]
    drawn: ClassVar[set[int]]
    """The zones that have a place and a shape."""
    is_all_drawn: ClassVar[bool]
    goals_wait_for_cues: ClassVar[bool]
    is_restless: ClassVar[bool]
    """Whether it waits for something of which no rule gives notice."""
    marks: ClassVar[set[int]]
    """The percentages of health that it waits for."""
    unwatched: ClassVar[frozenset[int]]
    """Fighters whose wounds never matter to it, short of a fall."""
    zones_by_place: ClassVar[dict[Point, tuple[int, ...]]]
    """What `board.zones_at` has found so far."""
    duties: ClassVar[dict[int, Any]]
    """By fighter, the usual duty that the bots have found for them."""
    timed_parts: ClassVar[list[When]]
    _watches: ClassVar[dict[int, Watch]]

    def __post_init__(self) -> None:
        parts = set(self._parts())
        wounds = [part for part in parts if isinstance(part, DownTo)]
        goals = (part for goal in self.goals for part in goal.when.parts())
        timed = [part for part in parts if part.is_timed]
        if any(cue.repeats and isinstance(cue.when, Joined) for cue in self.cues):
            timed = [EveryRound(1)]  # since what follows an "or" may hold in any round
        vars(self).update(
            handle=Handle(self),
            ring=next((id for id, zone in enumerate(self.zones) if zone.ring), None),
            drawn={id for id, zone in enumerate(self.zones) if zone.is_drawn},
            is_all_drawn=all(zone.is_drawn for zone in self.zones),
            goals_wait_for_cues=any(isinstance(part, AfterCue) for part in goals),
            is_restless=any(isinstance(part, Bears) for part in parts),
            marks={part.percent for part in wounds},
            unwatched=ids_outside((part.who for part in wounds), self.cast),
            zones_by_place={},
            duties={},
            timed_parts=timed,
            _watches={},
        )

    def renewed(self) -> "Script":
        """An equal one, of which nothing has been remembered."""
        return replace(self)

    def awaits_the_next_round(self, state: "BaseState[Any]") -> bool:
        for part in self.timed_parts:
            if part.due(state) == state.round + 1:
                return True
        return False

    def _parts(self) -> Iterator[When]:
        waiting: list[Arrival | Cue | Goal] = [*self.arrivals, *self.cues, *self.goals]
        for when in (*(each.when for each in waiting), *self.locks.values()):
            yield from when.parts()

    def watch(self, changes: int) -> Watch:
        if (watch := self._watches.get(changes)) is None:
            watch = self._watches[changes] = Watch(
                [each for each in self.arrivals if each.when.minds(changes)],
                [(id, cue) for id, cue in enumerate(self.cues) if cue.when.minds(changes)],
                [(id, goal) for id, goal in enumerate(self.goals) if goal.when.minds(changes)],
            )
        return watch


class SoFar(Struct, frozen=True, omit_defaults=True):
    fired: dict[int, tuple[int, int]] = {}
    """The rounds in which each cue first fired, and last."""
    cancelled: tuple[int, ...] = ()
    met: tuple[int, ...] = ()
    """Goals that have ended the fight. If it is reopened, they are spent."""
    round: int = 0
    """The last in which the script was looked at."""
    unordered: tuple[int, ...] = ()
    """Those who have just come in, and have yet to take their place in the order."""

    def awaits(self, id: int, cue: Cue) -> bool:
        return (id not in self.fired or cue.repeats) and id not in self.cancelled


class Whereabouts(Struct, frozen=True, omit_defaults=True):
    """Where someone is among zones that are on no board."""

    zone: int | None = None
    steps: int = 0
    """How far they have gone toward it."""
    pushed: int = 0
    """At 1 they are at the ring's edge, and at 2 outside it."""


AT_THE_EDGE, OUTSIDE = 1, 2
