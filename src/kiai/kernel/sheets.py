"""What an encounter declares, in the parts that every system shares.

These types are the encounter file's schema: the reader walks them, bounds and all.
"""

import itertools
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Generic, TypeAlias, TypeVar

from msgspec import Meta, Struct

from kiai.names import Lookup, fold

MAX_PIECES = 200
MAX_NAME = 80
MAX_NOTE = 2_000
MAX_NUMBER = 10**9

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
Note = Annotated[str, Meta(max_length=MAX_NOTE, extra={"lines": True})]
Amount = Annotated[int, Meta(ge=0, le=MAX_NUMBER)]
Positive = Annotated[int, Meta(ge=1, le=MAX_NUMBER)]
Signed = Annotated[int, Meta(ge=-MAX_NUMBER, le=MAX_NUMBER)]
Reading = Annotated[int, Meta(ge=0, le=10**18)]
"""What a meter shows. Its maximum is derived, and so may be past the limit on a sheet's number."""
Repeats = Annotated[int, Meta(ge=0, le=100)]
AtLeastOnce = Annotated[int, Meta(ge=1, le=100)]
Point: TypeAlias = tuple[int, int]
Position: TypeAlias = tuple[Signed, Signed]

Problem: TypeAlias = tuple[str, str]
"""Where something is wrong (a key, or a path to one), and what."""


def entry_of(table: Lookup[Any]) -> Meta:
    """Marks a text as the name of one of the table's entries."""
    return Meta(extra={"table": table})


class Record(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A table in an encounter file.

    A record that people may also write as a single text has a class method `from_text`,
    which returns the table that the text stands for.
    """

    def problems(self) -> Iterator[Problem]:
        """What is wrong between keys that are each right by themselves."""
        return iter(())


class BaseSheet(Record, frozen=True, kw_only=True):
    name: Name
    side: Name | None = None
    count: Annotated[int, Meta(ge=1, le=MAX_PIECES)] | None = None
    at: Position | None = None
    hidden: bool = False
    surprised: bool = False
    note: Note = ""
    now: dict[str, Reading] = {}
    """Meters that start below their maximum."""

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

    def other_names(self) -> list[str]:
        """The names of whatever else can be targeted, which no fighter may share."""
        return []

    def conflicts(self) -> Iterator[Problem]:
        """What is wrong between tables. It must bear with tables that have other problems."""
        return iter(())


def around(centre: Point, spacing: int = 1) -> Iterator[Point]:
    """The centre, then ever wider rings of places around it."""
    for ring in itertools.count():
        edge = [
            (dx, dy)
            for dx in range(-ring, ring + 1)
            for dy in range(-ring, ring + 1)
            if ring in (abs(dx), abs(dy))
        ]
        for dx, dy in sorted(edge, key=lambda step: (abs(step[0]) + abs(step[1]), abs(step[0]))):
            yield centre[0] + dx * spacing, centre[1] + dy * spacing


def repeated_names(key: str, records: Iterable[Any]) -> Iterator[Problem]:
    seen = set()
    for record in records:
        if fold(record.name) in seen:
            yield key, f'"{record.name}" is there twice.'
        seen.add(fold(record.name))
