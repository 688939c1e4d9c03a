"""A saga's party, as it joins an encounter."""

from collections.abc import Collection, Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from kiai.encounter.own_tables import Tables
from kiai.encounter.sheets import as_written
from kiai.encounter.sides import PARTY
from kiai.encounter.walk import Walk, read_as
from kiai.kernel.sheets import BaseSetup
from kiai.kernel.state import BaseState
from kiai.names import fold, listed

PLACING = {"at", "enters", "hidden", "surprised"}


class Party(Struct, frozen=True):
    system: str
    fighters: list[dict[str, Any]]
    tables: Tables
    rules: dict[str, Any]
    """An encounter's own switches and tables stand over the saga's."""
    fallen: tuple[str, ...] = ()
    away: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        return [each["name"] for each in self.fighters]

    def is_placed_by(self, name: str, keys: Collection[str]) -> bool:
        """A table with a member's name and no figures says only where and when they start."""
        known = map(fold, (*self.names, *self.fallen, *self.away))
        return bool(keys) and PLACING.issuperset(keys) and fold(name) in known

    def beside(self, tables: list[Any]) -> list[Any]:
        """The party after an encounter's fighters."""
        members, others = {fold(each["name"]): each for each in self.fighters}, []
        for table in tables:
            keys = Walk().keyed(table) if isinstance(table, dict) else {}
            name = str(keys.pop("name", ""))
            if not self.is_placed_by(name, keys):
                others.append(table)
            elif fold(name) in members:
                others.append(members.pop(fold(name)) | keys)
        return [*others, *members.values()]

    def taken_from(self, tables: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """The tables that `beside` would make those of."""
        kept = []
        for table in tables:
            if table["name"] not in self.names:
                kept.append(table)
            elif placing := {key: table[key] for key in table if key in PLACING}:
                kept.append({"name": table["name"], **placing})
        return kept


def surprises(party: Party, setup: BaseSetup[Any], state: BaseState[Any]) -> Iterator[str]:
    """Warnings about an encounter that the party has joined."""
    if party.fallen:
        yield f"{listed(party.fallen)} cannot fight until rested or revived."
    if weary := [each["name"] for each in party.fighters if each.get("now")]:
        yield f"{listed(weary)} will start without having rested."
    if len(others := [side for side in state.sides if side != PARTY]) > 1:
        yield (
            f"{listed(others)} are different sides, and will fight each other and the party. "
            f"To make someone an ally, give them the side {PARTY}."
        )
    sagas = asdict(read_as(party.rules, type(state.rules)))
    for key, value in asdict(state.rules).items():
        if value != sagas[key]:
            yield f"This encounter has {key} = {str(value).lower()}, unlike the saga."
    for kind, tables in party.tables.items():
        for table in (each for each in tables if each not in as_written(getattr(setup, kind))):
            yield f"This encounter has its own {table['name']}, which stands over the saga's."
