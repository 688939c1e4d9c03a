"""A fighter's sheet and a whole encounter, in the parts that every system shares."""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Any, ClassVar, Generic, TypeVar

from msgspec import Meta, Struct

from kiai.errors import KeyPath, Problem
from kiai.kernel.powers.entries import Condition, Form, Technique
from kiai.kernel.powers.library import Powers
from kiai.kernel.records import MAX_PIECES, NOT_IN_A_FILE, Name, Note, Position, Reading, Record


class Meter(Struct, frozen=True):
    now: int
    max: int


class Handle(Struct, frozen=True, eq=False):
    """A sheet, known by identity, which is far quicker to look up."""

    sheet: Any


class BaseSheet(Record, frozen=True, kw_only=True, dict=True):
    OF_ONE_FIGHT: ClassVar[tuple[str, ...]] = ("side", "count", "at", "hidden", "surprised", "now")
    """The keys that say where a character stands in one fight, and do not travel with them."""
    BUILT_IN: ClassVar[tuple[str, ...]] = ()
    """Techniques that are rules of the system, and have no table."""
    CARRIED: ClassVar[tuple[str, ...]] = ("items",)
    """The lists whose entries are counted, and can change hands."""
    STEADY: ClassVar[tuple[str, ...]] = ()
    """Derived figures that a condition or a form changes only by naming them."""
    MIGHT: ClassVar[tuple[str, ...]] = ()
    """The keys that are scaled to make a foe stronger or weaker, beside the meters' own."""

    name: Name
    side: Name | None = None
    count: Annotated[int, Meta(ge=1, le=MAX_PIECES)] | None = None
    at: Position | None = None
    hidden: bool = False
    surprised: bool = False
    note: Note = ""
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
    """A whole encounter. A system adds its `rules`, its `scene` and any tables of its own."""

    title: Note = ""
    note: Note = ""
    fighter: tuple[SheetT, ...] = ()
    form: tuple[Form, ...] = ()
    technique: tuple[Technique, ...] = ()
    item: tuple[Technique, ...] = ()
    condition: tuple[Condition, ...] = ()
    offstage: Annotated[tuple[SheetT, ...], NOT_IN_A_FILE] = ()
    """Characters who are not in it, and whose own tables may be borrowed, as a saga's members'."""

    def other_names(self) -> dict[KeyPath, str]:
        """Whatever else can be targeted, and its name, which no fighter may share."""
        return {}

    def conflicts(self) -> Iterator[Problem]:
        """What is wrong between tables. It must bear with tables that have other problems."""
        return iter(())
