"""A fighter's sheet and a whole encounter, in the parts that every system shares."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from operator import attrgetter
from typing import Annotated, Any, ClassVar, Generic, Self, TypeVar

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from kiai.errors import KeyPath, Problem
from kiai.kernel.looks import Look, Size, completed_look
from kiai.kernel.phrases import when_for
from kiai.kernel.powers.entries import Condition, Form, Technique
from kiai.kernel.powers.library import Powers
from kiai.kernel.records import (
    MAX_PIECES,
    NOT_IN_A_FILE,
    Flaw,
    Handle,
    Name,
    Note,
    Position,
    Reading,
    Record,
    refers_to,
)
from kiai.kernel.scenery import Scenery
from kiai.kernel.scenes.tables import CueTable, GoalTable, Zone
from kiai.names import fold


class Meter(Struct, frozen=True):
    now: int
    max: int


class BaseSheet(Record, frozen=True, kw_only=True, dict=True):
    OF_ONE_FIGHT: ClassVar[tuple[str, ...]] = (
        "side", "count", "at", "hidden", "surprised", "enters", "with", "now",
    )  # fmt: skip
    """The keys that say where a character stands in one fight, and do not travel with them."""
    BUILT_IN: ClassVar[tuple[str, ...]] = ()
    """Techniques that are rules of the system, and have no table."""
    CARRIED: ClassVar[tuple[str, ...]] = ("items",)
    """The lists whose entries are counted, and can change hands."""
    STEADY: ClassVar[tuple[str, ...]] = ()
    """Derived figures that a condition or a form changes only by naming them."""
    MIGHT: ClassVar[tuple[str, ...]] = ()
    """The keys that are scaled to make a foe stronger or weaker, beside the meters' own."""
    OF_A_BYSTANDER: ClassVar[Mapping[str, int]] = {}
    """What one has, where their table does not say."""

    name: Name
    side: Name | None = None
    count: Annotated[int, Meta(ge=1, le=MAX_PIECES)] | None = None
    at: Position | None = None
    hidden: bool = False
    surprised: bool = False
    enters: Annotated[str, when_for("ally")] | None = None
    bystander: bool = False
    carrier: Annotated[Name, refers_to("fighter")] | None = field(default=None, name="with")
    note: Note = ""
    background: Note = ""
    """Unlike the note, it is for the whole party to read."""
    size: Size | None = None
    look: Look | None = None
    now: dict[str, Reading] = {}
    """Meters that start below their maximum."""
    techniques: tuple[Name | Technique, ...] = ()
    forms: tuple[Name | Form, ...] = ()
    items: tuple[Technique, ...] = ()
    own: Powers | None = None
    """The tables that are this character's alone."""

    def __hash__(self) -> int:
        """So that a sheet can key a cache, which its tables would prevent."""
        return hash(self.name)

    @classmethod
    def implied_by(cls, read: Mapping[str, Any]) -> Mapping[str, Any]:
        return cls.OF_A_BYSTANDER if read.get("bystander") is True else {}

    def flaws(self) -> Iterator[Flaw]:
        if self.carrier and not self.bystander:
            yield "with", "Only a bystander goes with someone. Give bystander = true too."

    @property
    def starting_side(self) -> str:
        """A fighter with none is a side alone, and a bystander with none is on none."""
        return self.side or ("" if self.bystander else self.name)

    @property
    def people(self) -> str:
        """Their race, in a game that has races."""
        return ""

    @cached_property
    def whole_look(self) -> Look:
        return completed_look(self.look, self.name, self.people, is_alive=not self.bystander)

    def renamed(self, name: str) -> Self:
        """They go on looking as they did."""
        twin = replace(self, name=name)
        return twin if twin.whole_look == self.whole_look else replace(twin, look=self.whole_look)

    @cached_property
    def handle(self) -> Handle:
        return Handle(self)

    @cached_property
    def repertoire(self) -> int:
        """How many forms, techniques and items it lists."""
        return len(self.forms) + len(self.items) + len(set(self.techniques) - set(self.BUILT_IN))

    def figure(self, key: str) -> int | None:
        """One of its numbers, by its key in a file. A system works out any that is empty."""
        figure: int | None = getattr(self, key)
        return figure

    def names(self) -> list[str]:
        """The fighters that this sheet makes."""
        if self.count is None or self.count == 1:
            return [self.name]
        return [f"{self.name} {number}" for number in range(1, self.count + 1)]


SheetT = TypeVar("SheetT", bound=BaseSheet)


class BaseSetup(Record, Generic[SheetT], frozen=True, kw_only=True):
    """A whole encounter. A system adds its `rules`, and any tables of its own."""

    THINGS: ClassVar[tuple[tuple[str, ...], ...]] = ()
    """The lists of whatever can be targeted, besides fighters."""

    title: Note = ""
    note: Note = ""
    scene: Scenery = Scenery()
    fighter: tuple[SheetT, ...] = ()
    form: tuple[Form, ...] = ()
    technique: tuple[Technique, ...] = ()
    item: tuple[Technique, ...] = ()
    condition: tuple[Condition, ...] = ()
    goal: tuple[GoalTable, ...] = ()
    cue: tuple[CueTable, ...] = ()
    zone: tuple[Zone, ...] = ()
    offstage: Annotated[tuple[SheetT, ...], NOT_IN_A_FILE] = ()
    """Characters who are not in it, and whose own tables may be borrowed, as a saga's members'."""

    def latecomers(self) -> set[int]:
        """The places of the sheets that enter later, or that go with someone who does."""
        names = {fold(name) for sheet in self.fighter if sheet.enters for name in sheet.names()}
        sheets = enumerate(self.fighter)
        return {n for n, sheet in sheets if sheet.enters or fold(sheet.carrier or "") in names}

    def other_names(self) -> dict[KeyPath, str]:
        """Whatever else can be targeted, and its name, which no fighter may share."""
        return {
            (*path, place): each.name
            for path in self.THINGS
            for place, each in enumerate(attrgetter(".".join(path))(self))
        }

    def conflicts(self) -> Iterator[Problem]:
        """What is wrong between tables. It must bear with tables that have other problems."""
        return iter(())
