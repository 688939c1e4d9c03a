"""Goals, cues and zones, as a GM writes them."""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, ClassVar

from msgspec import Meta

from kiai.kernel.phrases import Whom, when_for
from kiai.kernel.powers.entries import Conditions, Damaging, Healing, Lasts
from kiai.kernel.records import (
    MAX_TITLE,
    AtLeastOnce,
    Flaw,
    Name,
    Note,
    Position,
    Record,
    naming,
    refers_to,
)

MAX_OF_A_KIND = 100
"""Of goals, of cues and of zones."""
_Extent = Annotated[int, Meta(ge=1, le=1_000_000)]
_Side = Annotated[Name, refers_to("side")]


class GoalTable(Record, frozen=True, kw_only=True):
    side: _Side
    when: Annotated[str, when_for()]
    name: Annotated[str, Meta(max_length=MAX_TITLE)] = ""
    secret: bool = False


class CueTable(Record, frozen=True, kw_only=True):
    OTHER_KEYS: ClassVar[dict[str, str]] = {
        "says": "say",
        "heal": "heals",
        "transforms": "transform",
    }
    EFFECTS: ClassVar[tuple[str, ...]] = (
        "heals", "revert", "transform", "damage", "lifts", "gives", "joins", "leaves", "dies",
    )  # fmt: skip

    name: Name
    when: Annotated[str, when_for("every")]
    countdown: bool = False
    say: Note = ""
    speaker: Annotated[Name, refers_to("fighter")] | None = None
    who: Whom | None = None
    damage: Damaging | None = None
    heals: Healing | None = None
    gives: Conditions = ()
    lifts: Conditions = ()
    lasts: Lasts | None = None
    transform: Annotated[Name, naming("forms")] | None = None
    revert: bool = False
    joins: _Side | None = None
    leaves: bool = False
    dies: bool = False
    ends: bool = False

    @property
    def effects(self) -> list[str]:
        return [key for key in self.EFFECTS if getattr(self, key)]

    def flaws(self) -> Iterator[Flaw]:
        if self.effects and not self.who:
            yield "who", f'It is missing. Say whom "{self.effects[0]}" is for.'
        if self.speaker and not self.say:
            yield "say", f"It is missing. Give {self.speaker} something to say."
        if self.lasts and not (self.gives or self.transform):
            yield "lasts", 'It is for what the cue "gives", or for its "transform".'
        if self.leaves and self.dies:
            yield "dies", "Nobody both leaves and dies. Choose one."


class Zone(Record, frozen=True, kw_only=True, dict=True, cache_hash=True):
    name: Name
    at: Position | None = None
    radius: Annotated[int, Meta(ge=0, le=1_000_000)] | None = None
    size: Annotated[tuple[_Extent, _Extent], Meta(description="width, height")] | None = None
    steps: AtLeastOnce = 1
    gives: Conditions = ()
    cover: Annotated[Name, naming("covers")] | None = None
    ring: bool = False

    @cached_property
    def is_drawn(self) -> bool:
        """Whether it has a place and a shape, for a game with a board."""
        return self.at is not None and (self.radius, self.size) != (None, None)

    def flaws(self) -> Iterator[Flaw]:
        if self.radius is not None and self.size:
            yield "size", 'A zone is a circle or a rectangle: give "radius" or "size", not both.'
