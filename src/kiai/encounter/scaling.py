"""Making every side but one stronger or weaker, and saying what that changes on each sheet."""

from collections.abc import Iterable, Iterator
from typing import Any

import tomli_w
from msgspec import Struct
from msgspec.structs import asdict

from kiai.contract.purposes import purpose_of
from kiai.encounter.loading import Encounter, from_tables
from kiai.encounter.party import Party
from kiai.encounter.sheets import as_written
from kiai.encounter.varying import tables_of
from kiai.encounter.walk import read_as
from kiai.kernel.might import scaled_figures
from kiai.kernel.sheets import BaseSheet


class Adjustment(Struct, frozen=True):
    fighter: str
    """The name on the sheet."""
    key: str
    """One such as "now.hp" is a meter that starts below its maximum."""
    before: int
    after: int
    was_written: bool = True

    def make(self, sheet: dict[str, Any], value: object) -> None:
        """An empty text takes the key away."""
        table, _, key = self.key.rpartition(".")
        (holder := sheet.setdefault(table, {}) if table else sheet)[key] = value
        if value == "":
            del holder[key]


def foes_of(encounter: Encounter, side: str) -> list[BaseSheet]:
    """A bystander is one only if a goal of that side is to break them."""
    state = encounter.start()
    purpose = purpose_of(state, side)
    targets = {each.sheet.name for each in state.fighters if purpose.is_after(state, each)}
    others = (sheet for sheet in encounter.setup.fighter if sheet.side != side)
    return [sheet for sheet in others if not sheet.bystander or sheet.name in targets]


def scaling(encounter: Encounter, spared: str, might: float, health: float) -> list[Adjustment]:
    """Health has a factor of its own, and is all that changes in a bystander."""
    system, foes = encounter.system, foes_of(encounter, spared)
    changes = [
        Adjustment(sheet.name, each.key, each.before, each.after, each.is_written)
        for sheet in foes
        for each in scaled_figures(sheet, system.fighter, 1 if sheet.bystander else might, health)
    ]
    if wounded := [sheet for sheet in foes if sheet.now]:
        changes = [*changes, *_starting_meters(encounter, wounded, changes)]
    return [each for each in changes if each.before != each.after]


def _starting_meters(
    encounter: Encounter, sheets: list[BaseSheet], changes: list[Adjustment]
) -> Iterator[Adjustment]:
    """Each keeps its share of a maximum that only the rules can work out."""
    tables = _with(tables_of(encounter), changes)
    for each in tables["fighter"]:
        each.pop("now", None)
    before, after = (
        {fighter.sheet.name: fighter for fighter in each.cast}
        for each in (encounter, from_tables(tables, "Scaled"))
    )
    for sheet in sheets:
        for key, now in sheet.now.items():
            was, most = (each[sheet.name].meter(key).max for each in (before, after))
            share = now * most // max(1, was)
            yield Adjustment(sheet.name, f"now.{key}", now, max(share, min(1, now, most)))


def _with(tables: dict[str, Any], changes: Iterable[Adjustment]) -> dict[str, Any]:
    sheets = {each["name"]: each for each in tables["fighter"]}
    for change in changes:
        change.make(sheets[change.fighter], change.after)
    return tables


def changed(encounter: Encounter, changes: Iterable[Adjustment]) -> Encounter:
    return from_tables(_with(tables_of(encounter), changes), "Scaled")


def as_a_file(encounter: Encounter, party: Party | None = None) -> str:
    return tomli_w.dumps(standing_alone(encounter, party))


def standing_alone(encounter: Encounter, party: Party | None = None) -> dict[str, Any]:
    """Its tables, which name no sheet. Whatever a party has brought is left out."""
    tables = as_written(encounter.setup)
    if party:
        tables["fighter"] = party.taken_from(tables["fighter"])
        ours = asdict(encounter.start().rules)
        sagas = asdict(read_as(party.rules, encounter.system.switches))
        tables["rules"] = {key: each for key, each in ours.items() if sagas[key] != each}
        for kind, theirs in party.tables.items():
            tables[kind] = [each for each in tables.get(kind, ()) if each not in theirs]
    return {"system": encounter.system.id} | {key: each for key, each in tables.items() if each}
