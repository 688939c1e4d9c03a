"""The tables of an encounter file, and the kinds of value in them.

These types are the file's schema: the reader walks them, bounds and all.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Annotated, Any, ClassVar, Literal, TypeAlias

from msgspec import Meta, Struct

from kiai.names import Lookup, fold

MAX_PIECES = 200
MAX_TITLE = 200
MAX_NAME = 80
MAX_NOTE = 2_000
MAX_NUMBER = 10**9
MAX_READING = 10**18

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
Note = Annotated[str, Meta(max_length=MAX_NOTE, extra={"lines": True})]
Amount = Annotated[int, Meta(ge=0, le=MAX_NUMBER)]
Positive = Annotated[int, Meta(ge=1, le=MAX_NUMBER)]
Signed = Annotated[int, Meta(ge=-MAX_NUMBER, le=MAX_NUMBER)]
Reading = Annotated[int, Meta(ge=0, le=MAX_READING)]
"""What a meter shows. Its maximum is derived, and so may be past the limit on a sheet's number."""
Repeats = Annotated[int, Meta(ge=0, le=100)]
AtLeastOnce = Annotated[int, Meta(ge=1, le=100)]
BoardKind: TypeAlias = Literal["square", "hex", "plane"]
"""Hexes use axial coordinates."""
Point: TypeAlias = tuple[int, int]
Position: TypeAlias = tuple[Signed, Signed]

Flaw: TypeAlias = tuple[str, str]
"""A key of a table, and what is wrong with it."""


NOT_IN_A_FILE = Meta(extra={"internal": True})


NOT_OFFERED = Meta(extra={"not offered": True})
"""Marks a key that a file may have, but that the builder leaves out."""


def entry_of(table: Lookup[Any]) -> Meta:
    """Marks a text as the name of one of the table's entries."""
    return Meta(extra={"table": table})


def read_by(read: Callable[[str], object], example: str) -> Meta:
    """Marks a text that this function must be able to read."""
    return Meta(description=example, extra={"read": read})


def naming(what: str) -> Meta:
    """Marks a text, or a table's keys, as names that the system or the encounter must know."""
    return Meta(extra={"naming": what})


def refers_to(kind: str) -> Meta:
    """Marks a text as the name of a fighter, or of one of the encounter's tables of that kind."""
    return Meta(extra={"refers": kind})


def written_with(keys: Iterable[str], **other_keys: str) -> Meta:
    """Marks a table of which a form offers only those keys, and gives other words for some."""
    return Meta(extra={"keys": tuple(keys), "other keys": other_keys})


def also_called(words: Mapping[str, str]) -> Meta:
    """Other words that people use for some of the allowed values."""
    return Meta(extra={"synonyms": dict(words)})


class Record(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A table in an encounter file.

    A record that people may also write as a single text has a class method `from_text`,
    which returns the table that the text stands for.
    """

    OTHER_KEYS: ClassVar[Mapping[str, str]] = {}
    """Another game's word for one of its keys, and that key."""

    @classmethod
    def implied_by(cls, read: Mapping[str, Any]) -> Mapping[str, Any]:
        """Values for keys that are left out, given the keys that have been read."""
        return {}

    def flaws(self) -> Iterator[Flaw]:
        """What is wrong between keys that are each right by themselves."""
        return iter(())


class Handle(Struct, frozen=True, eq=False):
    """A record, known by identity, which is far quicker to look up."""

    record: Any


def repeated_names(key: str, records: Iterable[Any]) -> Iterator[Flaw]:
    seen = set()
    for record in records:
        if fold(record.name) in seen:
            yield key, f'"{record.name}" is there twice.'
        seen.add(fold(record.name))
