"""A file as its writer meant it, where each slip has only one likely cure."""

import difflib
from typing import Any

from msgspec import inspect

from kiai.contract.system import AnySystem
from kiai.encounter import files
from kiai.encounter.sheet_files import system_called
from kiai.encounter.sheets import is_a_sheet
from kiai.encounter.walk import TOP, Walk, Where, key_of
from kiai.errors import Mendable, Problem, Refused
from kiai.kernel.records import Record
from kiai.kernel.schema import bare, fields_of
from kiai.kernel.sheets import BaseSheet
from kiai.names import quoted

_CLOSE_ENOUGH = 0.75


def as_meant(text: str, label: str, system: AnySystem | None = None) -> dict[str, Any]:
    """The tables of a file that needs no mending. Any other is refused, with them mended."""
    try:
        tables, said = files.parse(text, label), []
    except Mendable as error:
        tables, said = error.mended, [str(error)]
    changes: list[Problem] = []
    mended = _with_its_keys_mended(tables, system, changes)
    if said or changes:
        lines = [*said, *(f"{label}: {each}" for each in changes)]
        raise Mendable("\n".join(lines), mended, opens=not said)
    return tables


def _with_its_keys_mended(
    tables: dict[str, Any], system: AnySystem | None, changes: list[Problem]
) -> dict[str, Any]:
    tables = _respelt(tables, ["system", "fighter"], Record, TOP, changes, least_alike=0.8)
    try:
        system = system or system_called(Walk().keyed(tables).get("system"))
    except Refused:
        return tables
    fields = dict(fields_of(system.setup))
    record: type[Record] = system.setup
    if is_a_sheet(tables):
        record, fields = system.sheet, fields | fields_of(system.sheet)
    return _table(tables, record, fields, TOP, changes)


def _table(
    table: dict[str, Any],
    record: type[Record],
    fields: dict[str, inspect.Field],
    where: Where,
    changes: list[Problem],
) -> dict[str, Any]:
    also = ["system"] if where is TOP else ["sheet"] if issubclass(record, BaseSheet) else []
    table = _respelt(table, [*fields, *also], record, where, changes)
    return {
        key: _value(each, field.type, where.key(key), changes)
        if (field := fields.get(key_of(key, record)))
        else each
        for key, each in table.items()
    }


def _value(value: Any, kind: inspect.Type, where: Where, changes: list[Problem]) -> Any:
    match bare(kind), value:
        case inspect.VarTupleType(item), list():
            return [
                _value(each, item, where.item(n, None), changes) for n, each in enumerate(value)
            ]
        case inspect.VarTupleType(item), dict():
            return _value(value, item, where, changes)
        case inspect.StructType(cls), dict() if issubclass(cls, Record):
            return _table(value, cls, fields_of(cls), where, changes)
    return value


def _respelt(
    table: dict[str, Any],
    known: list[str],
    record: type[Record],
    where: Where,
    changes: list[Problem],
    least_alike: float = _CLOSE_ENOUGH,
) -> dict[str, Any]:
    """A key that is given already is not the one meant, unless both are lists of tables."""
    mended = dict(table)
    for key in (each for each in table if key_of(each, record) not in known):
        if not (close := difflib.get_close_matches(key_of(key)[:100], known, 1, least_alike)):
            continue
        given = next((each for each in mended if key_of(each, record) == close[0]), None)
        if given is None:
            mended[close[0]] = mended.pop(key)
        elif isinstance(mended[given], list) and isinstance(table[key], list):
            mended[given] = mended[given] + mended.pop(key)
        else:
            continue
        changes.append(where.problem(f'{quoted(key)} is not known. Write it as "{close[0]}".'))
    return mended
