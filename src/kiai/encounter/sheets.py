"""One character by themselves, read from a sheet file or written as one."""

from collections.abc import Iterable
from typing import Any

import tomli_w
from msgspec import inspect
from msgspec.structs import replace

from kiai.contract.system import AnySystem
from kiai.encounter.own_tables import Tables, named_by, sheet_file, with_own
from kiai.encounter.sheet_files import SheetFolder, system_called
from kiai.encounter.walk import Walk, read_as
from kiai.errors import EncounterError, Refused
from kiai.kernel.powers.library import Powers
from kiai.kernel.powers.quantities import Formula
from kiai.kernel.records import Record
from kiai.kernel.schema import fields_of
from kiai.kernel.sheets import BaseSheet, SheetT
from kiai.names import listed
from kiai.systems import SYSTEMS


def is_a_sheet(parsed: dict[str, Any]) -> bool:
    keys = Walk().keyed(parsed)
    if "fighter" in keys:
        return isinstance(keys["fighter"], dict)
    systems = SYSTEMS.entries.values()
    of_an_encounter = {key for each in systems for key in fields_of(each.setup)}
    return any(
        key in fields_of(each.sheet) for each in systems for key in keys.keys() - of_an_encounter
    )


def as_encounter(
    parsed: dict[str, Any],
    label: str,
    system: AnySystem | None = None,
    tables: Tables | None = None,
) -> dict[str, Any]:
    """A sheet file, as the tables of an encounter of one.

    With no `system`, it must name its own. It may name any of `tables`, which stand over its own.
    """
    walk = Walk()
    try:
        system = system or system_called(walk.keyed(parsed).get("system"))
        fighter = SheetFolder(None, system, walk).character(parsed, "It")
        walk.refuse_if_flawed()
    except Refused as error:
        raise EncounterError(f"{label}: {error}") from None
    return {"system": system.id, "fighter": [fighter], **(tables or {})}


def as_written(value: object) -> Any:
    """As a file would have it. A sheet lists every figure that it has, even one at its default."""
    if isinstance(value, Formula):
        return str(value)
    if isinstance(value, tuple):
        return list(map(as_written, value))
    if not isinstance(value, Record):
        return value
    return {
        key: as_written(each)
        for key, field in fields_of(type(value)).items()
        if (each := getattr(value, field.name)) is not None
        and (each != _default(field) or (isinstance(value, BaseSheet) and _is_plain(key, each)))
    }


def tables_from(entries: Iterable[tuple[str, Record]]) -> Tables:
    """Tables, each after its kind, as a file would have them."""
    tables: Tables = {}
    for kind, entry in entries:
        tables.setdefault(kind, []).append(as_written(entry))
    return tables


def borrowed_tables(powers: Powers) -> Tables:
    return tables_from((kind, powers.own(kind, name)) for kind, name in powers.borrowed)


def self_contained(system: AnySystem, sheet: SheetT, among: Tables) -> SheetT:
    """With its own copy of each of those tables that it names, so that it needs no other sheet."""
    written = as_written(sheet) if among else {}
    if not (named := named_by(system, written, among)):
        return sheet
    return replace(sheet, own=read_as(with_own(written, named)["own"], system.powers))


def lists_of(sheet: BaseSheet) -> dict[str, str]:
    """Each list and text that says something of the character, in words."""
    unsaid, found = ("name", *sheet.OF_ONE_FIGHT), {}
    for key, field in fields_of(type(sheet)).items():
        if (value := getattr(sheet, field.name)) and key not in unsaid:
            if isinstance(value, tuple):
                found[key] = listed(map(_counted, value))
            elif isinstance(value, str):
                found[key] = value
    return found


def _counted(entry: Any) -> str:
    name, count = getattr(entry, "name", entry), getattr(entry, "count", None)
    return f"{name} x{count:,}" if isinstance(count, int) and count != 1 else str(name)


def _default(field: inspect.Field) -> object:
    return field.default_factory() if callable(field.default_factory) else field.default


def _is_plain(key: str, value: object) -> bool:
    return type(value) in (int, str) and key not in BaseSheet.__struct_fields__


def as_text(system: AnySystem, sheet: BaseSheet, tables: Tables) -> str:
    return tomli_w.dumps(sheet_file(system, as_written(sheet), tables))
