"""One normalising, error-collecting walk over a declared type.

msgspec itself stops at the first error and minds case, which suits a save but not a person.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from msgspec import inspect

from kiai.encounter import values
from kiai.errors import KiaiError, Refused
from kiai.kernel.sheets import MAX_NOTE, MAX_PIECES, BaseSheet
from kiai.names import Lookup, keyword, suggestion

MAX_PROBLEMS = 100
MAX_ENTRIES = MAX_PIECES
_BAD: Any = object()

type_info: Callable[[Any], inspect.Type] = cache(inspect.type_info)


class Walk:
    """Reads raw values as a type. A value with a problem is left out, and the walk goes on."""

    def __init__(self) -> None:
        self.problems: list[str] = []

    def report(self, where: tuple[str, ...], message: str) -> None:
        self.problems.append(f"{', '.join(where)}: {message}" if where else message)
        if len(self.problems) == MAX_PROBLEMS:
            raise Refused("\n".join([*self.problems, "There may be more. Mend these first."]))

    def keyed(self, table: dict[str, Any], where: tuple[str, ...]) -> dict[str, Any]:
        """The table with its keys in their clean spelling."""
        clean: dict[str, Any] = {}
        for key, value in table.items():
            name = keyword(key).replace(" ", "_")
            if not where and _are_tables(clean.get(name)) and _are_tables(value):
                value = clean[name] + value  # to TOML, [[Fighter]] and [[fighter]] are two lists
            elif name in clean:
                self.report((*where, name), "It is given twice.")
            clean[name] = value
        return clean

    def read(self, value: object, kind: inspect.Type, where: tuple[str, ...]) -> Any:
        try:
            return self._read(value, kind, where, {})
        except KiaiError as error:
            if len(self.problems) >= MAX_PROBLEMS:
                raise
            self.report(where, str(error))
            return _BAD

    def _read(
        self, value: object, kind: inspect.Type, where: tuple[str, ...], extra: dict[str, Any]
    ) -> Any:
        match kind:
            case inspect.Metadata():
                return self._read(value, kind.type, where, kind.extra or {})
            case inspect.UnionType():
                [given] = [t for t in kind.types if not isinstance(t, inspect.NoneType)]
                is_name = isinstance(given, inspect.StrType)
                if isinstance(value, str) and keyword(value) == "none" and not is_name:
                    return None
                return self._read(value, given, where, extra)
            case inspect.IntType():
                return values.whole_number(value, kind.ge, kind.le)
            case inspect.BoolType():
                return values.yes_or_no(value)
            case inspect.LiteralType():
                return values.one_of(value, kind.values)
            case inspect.StrType():
                typed = values.text(
                    value, kind.max_length, required=bool(kind.min_length), lines="lines" in extra
                )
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
                read = {key: self.read(item, kind.value_type, (*where, key)) for key, item in pairs}
                return {key: item for key, item in read.items() if item is not _BAD}
        assert isinstance(kind, inspect.StructType), kind
        return self._record(value, kind, where)

    def _items(self, value: object, kind: inspect.Type, where: tuple[str, ...]) -> tuple[Any, ...]:
        if not isinstance(value, list):
            is_words = isinstance(value, str) and _is_text(kind)
            value = [*str(value).split(",")] if is_words else [value]
        if len(value) > MAX_ENTRIES:
            raise Refused(f"The limit is {MAX_ENTRIES} entries, and it has {len(value):,}.")
        items = []
        for number, item in enumerate(value, start=1):
            place = where
            if isinstance(item, dict) and where:
                name = Walk().keyed(item, ()).get("name")
                label = values.shown(name) if isinstance(name, str) and name else str(number)
                source = f" (with {item.source})" if isinstance(item, Merged) else ""
                place = (*where[:-1], f"{where[-1]} {label}{source}")
            items.append(self.read(item, kind, place))
        return tuple(item for item in items if item is not _BAD)

    def _record(self, value: object, kind: inspect.StructType, where: tuple[str, ...]) -> Any:
        record: Any = kind.cls
        if not isinstance(value, dict) and hasattr(record, "from_text"):
            value = record.from_text(values.text(value, MAX_NOTE, required=True))
        is_whole = not isinstance(value, Merged) or value.is_whole
        fields = {field.encode_name: field for field in kind.fields}
        problems_before = len(self.problems)
        read: dict[str, Any] = {}
        for key, item in self.keyed(_table(value), where).items():
            if key in fields:
                read[key] = self.read(item, fields[key].type, (*where, key))
            else:
                known = [*fields, "sheet"] if issubclass(record, BaseSheet) else fields
                self.report(where, f"{values.shown(key)} is not known. {suggestion(key, known)}")
        for key, field in fields.items():
            if field.required and key not in read and is_whole:
                self.report((*where, key), "It is missing.")
            if read.get(key, _BAD) is _BAD:
                read.pop(key, None)
                if field.required:  # a stand-in, so that checks between records can still run
                    read[key] = 1 if isinstance(field.type, inspect.IntType) else ""
        result = record(**{fields[key].name: item for key, item in read.items()})
        if is_whole and len(self.problems) == problems_before:
            for key, message in result.problems():
                self.report((*where, key), message)
        return result


class Merged(dict[str, Any]):
    """A table whose keys come partly from the file `source`."""

    source: str
    is_whole: bool
    """False if that file could not be read, so that nothing can be said to be missing."""


def _is_text(kind: inspect.Type) -> bool:
    bare = kind.type if isinstance(kind, inspect.Metadata) else kind
    return isinstance(bare, inspect.StrType | inspect.LiteralType)


def _are_tables(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _table(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Refused(f"It must be a table of keys and values, not {values.shown(value)}.")
    return value


def read_as(value: object, declared: Any, *where: str) -> Any:
    """One value as a type, or a refusal that lists all of its problems."""
    walk = Walk()
    result = walk.read(value, type_info(declared), where)
    if walk.problems:
        raise Refused("\n".join(walk.problems))
    return result


def fields_of(record: Any) -> dict[str, inspect.Field]:
    """A record's fields, by their keys in a file."""
    declared = type_info(record)
    assert isinstance(declared, inspect.StructType)
    return {field.encode_name: field for field in declared.fields}
