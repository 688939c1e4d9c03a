"""One normalising, error-collecting walk over a declared type.

msgspec itself stops at the first error and minds case, which suits a save but not a person.
"""

import re
from typing import Any, NamedTuple

from msgspec import inspect

from kiai import values
from kiai.errors import KeyPath, KiaiError, Problem, Refused
from kiai.kernel.records import MAX_NOTE, MAX_PIECES, Record
from kiai.kernel.schema import (
    attribute_of,
    bare,
    choices_of,
    extra_of,
    fields_of,
    type_info,
    widest,
)
from kiai.kernel.sheets import BaseSheet
from kiai.names import Lookup, keyword, suggestion

MAX_PROBLEMS = 100
MAX_ENTRIES = MAX_PIECES
_BAD: Any = object()


class Where(NamedTuple):
    """Where a value stands: as a path for a program, and in words for a person."""

    path: KeyPath = ()
    words: tuple[str, ...] = ()

    def key(self, key: str) -> "Where":
        return Where((*self.path, key), (*self.words, key))

    def item(self, index: int, name: object, more: str = "") -> "Where":
        label = values.shown(name) if isinstance(name, str) and name else str(index + 1)
        *before, last = self.words or [""]
        return Where((*self.path, index), (*before, f"{last} {label}{more}".strip()))

    @classmethod
    def within(cls, record: Any, path: KeyPath) -> "Where":
        place = cls()
        for step in path:
            if isinstance(step, int):
                record = record[step]
            else:
                record = getattr(record, attribute_of(type(record), step))
            place = (
                place.item(step, getattr(record, "name", record))
                if isinstance(step, int)
                else place.key(step)
            )
        return place

    def problem(self, message: str) -> Problem:
        return Problem(self.path, message, ", ".join(self.words))


TOP = Where()


class Walk:
    """Reads raw values as a type. A value with a problem is left out, and the walk goes on."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []

    def report(self, where: Where, message: str) -> None:
        self.problems.append(where.problem(message))
        if len(self.problems) == MAX_PROBLEMS:
            raise Refused.of([*self.problems, TOP.problem("There may be more. Mend these first.")])

    def refuse_if_flawed(self) -> None:
        if self.problems:
            raise Refused.of(list(dict.fromkeys(self.problems)))

    def keyed(
        self, table: dict[str, Any], where: Where = TOP, record: type[Record] = Record
    ) -> dict[str, Any]:
        """The table with its keys in their clean spelling."""
        clean: dict[str, Any] = {}
        for key, value in table.items():
            name = key_of(key, record)
            if where is TOP and _are_tables(clean.get(name)) and _are_tables(value):
                value = clean[name] + value  # to TOML, [[Fighter]] and [[fighter]] are two lists
            elif name in clean:
                self.report(where.key(name), "It is given twice.")
            clean[name] = value
        return clean

    def read(self, value: object, kind: inspect.Type, where: Where = TOP) -> Any:
        try:
            return self._read(value, kind, where, {})
        except KiaiError as error:
            if len(self.problems) >= MAX_PROBLEMS:
                raise
            self.report(where, str(error))
            return _BAD

    def _read(self, value: object, kind: inspect.Type, where: Where, extra: dict[str, Any]) -> Any:
        if isinstance(value, str) and extra:
            value = extra.get("synonyms", {}).get(keyword(value), value)
            if (unit := extra.get("unit")) and value.rstrip().lower().endswith(unit):
                value = value.rstrip()[: -len(unit)]
        match kind:
            case inspect.Metadata():
                return self._read(value, kind.type, where, extra | (kind.extra or {}))
            case inspect.UnionType():
                given = _member_for(value, kind)
                if isinstance(value, str) and keyword(value) == "none" and _means_nothing(kind):
                    return None
                return self._read(value, given, where, extra)
            case inspect.IntType():
                return values.whole_number(value, kind.ge, kind.le)
            case inspect.BoolType():
                return values.yes_or_no(value)
            case inspect.LiteralType():
                return values.one_of(value, kind.values)
            case inspect.StrType():
                value = str(value) if isinstance(value, float) and "read" in extra else value
                typed = values.text(
                    value, kind.max_length, required=bool(kind.min_length), lines="lines" in extra
                )
                if "read" in extra:
                    extra["read"](typed)
                table: Lookup[Any] | None = extra.get("table")
                return table.spelling(typed) if table else typed
            case inspect.TupleType():
                if not isinstance(value, list) or len(value) != len(kind.item_types):
                    raise Refused("It must be two numbers in brackets, as in [3, 0].")
                return tuple(self._read(item, kind.item_types[0], where, {}) for item in value)
            case inspect.VarTupleType():
                return self._items(value, kind.item_type, where)
            case inspect.DictType():
                pairs = self.keyed(_table(value), where).items()
                read = {
                    key: self.read(item, kind.value_type, where.key(key)) for key, item in pairs
                }
                return {key: item for key, item in read.items() if item is not _BAD}
        assert isinstance(kind, inspect.StructType), kind
        if isinstance(value, dict) and (other_keys := extra.get("other keys")):
            value = {other_keys.get(key_of(key), key): each for key, each in value.items()}
        return self._record(value, kind, where)

    def _items(self, value: object, kind: inspect.Type, where: Where) -> tuple[Any, ...]:
        given = with_their_keys(as_list(value, kind), kind)
        if len(given) > MAX_ENTRIES:
            raise Refused(f"The limit is {MAX_ENTRIES} entries, and it has {len(given):,}.")
        items = []
        for index, item in enumerate(given):
            place = where._replace(path=(*where.path, index))
            if isinstance(item, dict) and where.words:
                source = f" (with {item.source})" if isinstance(item, Merged) else ""
                place = where.item(index, Walk().keyed(item).get("name"), source)
            items.append(self.read(item, kind, place))
        is_naming = "naming" in extra_of(kind)  # where "none" is the way to write an empty list
        return tuple(
            each
            for each in items
            if each is not _BAD and not (is_naming and keyword(each) == "none")
        )

    def _record(self, value: object, kind: inspect.StructType, where: Where) -> Any:
        record: Any = kind.cls
        if not isinstance(value, dict) and hasattr(record, "from_text"):
            value = record.from_text(values.text(value, MAX_NOTE, required=True))
        is_whole = not isinstance(value, Merged) or value.is_whole
        fields = fields_of(record)
        problems_before = len(self.problems)
        read: dict[str, Any] = {}
        for key, item in self.keyed(_table(value), where, record).items():
            if key in fields:
                read[key] = self.read(item, fields[key].type, where.key(key))
            else:
                known = [*fields, "sheet"] if issubclass(record, BaseSheet) else fields
                message = f"{values.shown(key)} is not known. {suggestion(key, known)}"
                self.report(where._replace(path=(*where.path, key)), message)
        read = {**record.implied_by(read), **read}
        for key, field in fields.items():
            if field.required and key not in read and is_whole:
                self.report(where.key(key), "It is missing.")
            if read.get(key, _BAD) is _BAD:
                read.pop(key, None)
                if field.required:  # a stand-in, so that checks between records can still run
                    read[key] = 1 if isinstance(field.type, inspect.IntType) else ""
        result = record(**{fields[key].name: item for key, item in read.items()})
        if is_whole and len(self.problems) == problems_before:
            for key, message in result.flaws():
                self.report(where.key(key), message)
        return result


def key_of(typed: str, record: type[Record] = Record) -> str:
    key = keyword(typed).replace(" ", "_")
    return record.OTHER_KEYS.get(key, key)


def as_list(value: object, item: inspect.Type) -> list[Any]:
    """One item needs no brackets, and nor do words with commas between them."""
    if isinstance(value, list):
        return value
    return value.split(",") if isinstance(value, str) and _is_text(item) else [value]


def with_their_keys(items: list[Any], kind: inspect.Type) -> list[Any]:
    """In "Drill Beam, deadly 1", what follows the comma is a key of the entry, and no name."""
    record: Any = getattr(bare(kind), "cls", None)
    if not (hasattr(record, "from_text") and "name" in fields_of(record)):
        return items
    entries: list[Any] = []
    for item in items:
        parts = item.split(",") if isinstance(item, str) else [item]
        keys = {}
        while parts and (pair := _key_and_value(parts[-1], record)) and (parts[1:] or entries):
            keys[pair[0]] = pair[1]
            parts.pop()
        if parts:
            entries.append(",".join(parts) if keys else item)
        if keys:
            entries[-1] = (
                entries[-1] if isinstance(entries[-1], dict) else {"name": entries[-1]}
            ) | keys
    return entries


def _key_and_value(text: object, record: type[Record]) -> tuple[str, object] | None:
    """As in "deadly 1", "cost = 5" or "stream". A name such as "Area Bomb" is none."""
    if not isinstance(text, str) or not (
        found := re.fullmatch(r"\s*(\D+?)[\s=:]*(\d\S*)?\s*", text)
    ):
        return None
    field = fields_of(record).get(key := key_of(found[1], record))
    if not field or key == "name":
        return None
    is_a_flag = isinstance(bare(field.type), inspect.BoolType)
    return (key, found[2] or True) if is_a_flag != bool(found[2]) else None


class Merged(dict[str, Any]):
    """A table whose keys come partly from the file `source`."""

    source: str
    is_whole: bool
    """False if that file could not be read, so that nothing can be said to be missing."""


def _means_nothing(kind: inspect.UnionType) -> bool:
    """Whether the word "none" leaves it empty, rather than being one of its values."""
    given = kind.types[0]
    takes_it = isinstance(given, inspect.StrType) or "none" in choices_of(given)
    return inspect.NoneType() in kind.types and not (takes_it or "naming" in extra_of(given))


def _member_for(value: object, kind: inspect.UnionType) -> inspect.Type:
    first = kind.types[0]
    if isinstance(bare(first), inspect.IntType) and isinstance(value, str):
        return first if re.fullmatch(r"[0-9][0-9, ]*", value) else widest(kind)
    return widest(kind) if isinstance(value, dict) else first


def _is_text(kind: inspect.Type) -> bool:
    first = kind.types[0] if isinstance(kind, inspect.UnionType) else kind
    return isinstance(bare(first), inspect.StrType | inspect.LiteralType)


def _are_tables(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _table(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Refused(f"It must be a table of keys and values, not {values.shown(value)}.")
    return value


def read_as(value: object, declared: Any, where: Where = TOP) -> Any:
    """One value as a type, or a refusal that lists all of its problems."""
    walk = Walk()
    result = walk.read(value, type_info(declared), where)
    walk.refuse_if_flawed()
    return result
