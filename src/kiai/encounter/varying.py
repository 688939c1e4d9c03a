"""An encounter with one switch or one figure changed, and checked as its file would be."""

import re
from typing import Any, NamedTuple

import msgspec

from kiai.contract.system import AnySystem
from kiai.encounter.loading import Encounter, from_tables
from kiai.errors import Refused
from kiai.kernel.schema import fields_of, whole_number_type
from kiai.names import keyword, matches, pick, suggestion


class Figure(NamedTuple):
    owner: str
    sheets: tuple[int, ...]
    key: str

    def __str__(self) -> str:
        return f"{self.owner} {self.key}"


def numeric_keys(system: AnySystem) -> list[str]:
    return [key for key, field in fields_of(system.sheet).items() if whole_number_type(field.type)]


def find_figure(encounter: Encounter, typed: str) -> Figure:
    """`typed` is a [[fighter]] or a side, then a key: "Warlord hits", or "the Warlord's Hits"."""
    keys, words = {keyword(key): key for key in numeric_keys(encounter.system)}, typed.split()
    for count in range(len(words) - 1, 0, -1):
        if key := keys.get(keyword(" ".join(words[-count:]))):
            break
    else:
        hint = suggestion(words[-1], keys.values())
        raise Refused(f'"{typed}" is not a fighter and then one of their figures. {hint}')
    sheets = encounter.setup.fighter
    owners: dict[str, tuple[str, tuple[int, ...]]]
    owners = {sheet.name: (sheet.name, (place,)) for place, sheet in enumerate(sheets)}
    for side in (str(sheet.side) for sheet in sheets):
        places = tuple(place for place, sheet in enumerate(sheets) if sheet.side == side)
        owners.setdefault(side, (side, places))
    named, name = list(owners.items()), " ".join(words[:-count])
    if not matches(name, named):
        name = re.sub(r"(?i)^the |['’]s?$", "", name)
    return Figure(*pick(name, named, "fighter or side"), key)


def tables_of(encounter: Encounter) -> dict[str, Any]:
    tables: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(encounter.setup))
    return tables | {"system": encounter.system.id}


def with_figure(encounter: Encounter, figure: Figure, value: int) -> Encounter:
    tables = tables_of(encounter)
    for place in figure.sheets:
        tables["fighter"][place][figure.key] = value
    return from_tables(tables, f"With {figure} = {value}")


def with_switch(encounter: Encounter, switch: str, value: str) -> Encounter:
    tables = tables_of(encounter)
    tables["rules"] = tables.get("rules", {}) | {switch: value}
    return from_tables(tables, f"With {switch} = {value}")
