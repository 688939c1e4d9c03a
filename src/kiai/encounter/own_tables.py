"""The tables that go wherever a character does."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from kiai.contract.system import AnySystem
from kiai.encounter.walk import Walk
from kiai.names import keyword

Tables: TypeAlias = dict[str, list[Any]]


def name_of(table: object) -> str:
    """A table's name, as a keyword."""
    return keyword(str(Walk().keyed(table).get("name", ""))) if isinstance(table, dict) else ""


def as_tables(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def with_tables(own: Mapping[str, Any], brought: Mapping[str, Any]) -> dict[str, Any]:
    """Join two sets of tables. Of two that are alike in name, the one in `own` stands."""
    joined = dict(own)
    for key, tables in brought.items():
        ours = as_tables(own.get(key, []))
        taken = set(map(name_of, ours))
        joined[key] = ours + [table for table in tables if name_of(table) not in taken]
    return joined


def with_own(sheet: Mapping[str, Any], tables: Tables) -> dict[str, Any]:
    """The sheet, with those of the tables that it has none of its own for."""
    own = sheet.get("own", {})
    if not (tables and isinstance(own, dict)):
        return dict(sheet)
    return {**sheet, "own": with_tables(own, tables)}


def named_by(system: AnySystem, sheet: Mapping[str, Any], among: Mapping[str, Any]) -> Tables:
    """Those that the sheet names, and those that they name in turn."""
    tables, own = {key: among.get(key, ()) for key in system.powers.kinds()}, Tables()
    while True:
        named = set(_words_in([{**sheet, "name": ""}, own]))
        found = {key: [t for t in each if name_of(t) in named] for key, each in tables.items()}
        if (found := {key: each for key, each in found.items() if each}) == own:
            return own
        own = found


def _words_in(value: object) -> Iterator[str]:
    if isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _words_in(each)
    else:
        yield keyword(str(value))


def sheet_file(system: AnySystem, sheet: dict[str, Any], tables: Tables) -> dict[str, Any]:
    """What a file of that one character holds. Their own tables stand beside those given."""
    tables = with_tables(tables, sheet.get("own", {}))
    sheet = {key: each for key, each in sheet.items() if key != "own"}
    is_clash = sheet.keys() & tables.keys()  # as when a fighter's race has a table
    return {"system": system.id, **({"fighter": sheet} if is_clash else sheet), **tables}
