"""Characters that the GM keeps from one encounter to the next, as sheet files."""

import hashlib
import os
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w

from kiai import storing, values
from kiai.contract.system import AnySystem
from kiai.encounter import files
from kiai.encounter.foes import foe_called
from kiai.encounter.loading import from_tables
from kiai.encounter.own_tables import Tables, name_of, named_by, sheet_file, with_tables
from kiai.encounter.sheets import as_encounter
from kiai.encounter.walk import Walk
from kiai.errors import EncounterError, KiaiError, Refused, SaveError
from kiai.kernel.records import MAX_NAME
from kiai.library.folders import subfolder
from kiai.names import fold, quoted, slug


class Character(NamedTuple):
    name: str
    file: str
    text: bytes

    @classmethod
    def out_of(cls, system: AnySystem, tables: dict[str, Any], place: int) -> "Character":
        """One of an encounter's fighters, with their own tables and nothing of its scene."""
        fighter = tables["fighter"][place]
        sheet = {key: each for key, each in fighter.items() if key not in system.sheet.OF_ONE_FIGHT}
        own = named_by(system, sheet, _in_force(system, tables, fighter))
        alone = {"system": system.id, "fighter": [sheet], **own}
        try:
            name = from_tables(alone, "", least_sides=1).setup.fighter[0].name
        except EncounterError as error:
            raise Refused(f"Mend this before keeping them. {error.problems[0]}") from None
        file = f"{slug(name)}-{hashlib.sha256(fold(name).encode()).hexdigest()[:6]}.toml"
        text = tomli_w.dumps(sheet_file(system, sheet, own))
        return cls(name, file.lstrip("-"), text.encode())

    def would_replace_another(self, folder: Path) -> bool:
        try:
            return files.read_text(folder / self.file, self.file).encode() != self.text
        except KiaiError:
            return os.path.lexists(folder / self.file)

    def keep(self, folder: Path) -> None:
        storing.write(subfolder(folder.parent, folder.name) / self.file, self.text)


def _in_force(system: AnySystem, tables: dict[str, Any], fighter: dict[str, Any]) -> Tables:
    """The encounter's tables, then the fighter's own, then any that they borrow from others."""
    in_force = with_tables(tables, fighter.get("own", {}))
    for other in tables["fighter"]:
        for kind, own in other.get("own", {}).items():
            lent = [each for each in own if not system.powers.bundled(kind, name_of(each))]
            in_force = with_tables(in_force, {kind: lent})
    return in_force


def tables_in(file: Path) -> dict[str, Any]:
    if not os.path.isfile(file):  # noqa: PTH113 - `is_file` may raise
        raise SaveError(file, "It is not a file.")
    return files.parse(files.read_text(file, file.name), file.name)


def own_keys(parsed: dict[str, Any]) -> dict[str, Any]:
    match keys := Walk().keyed(parsed):
        case {"fighter": [dict(only)] | dict(only)}:
            return Walk().keyed(only)
    return keys


def with_name(parsed: dict[str, Any], name: str) -> dict[str, Any]:
    match keys := Walk().keyed(parsed):
        case {"fighter": [dict(only)] | dict(only)}:
            return keys | {"fighter": only | {"name": name}}
    return keys | {"name": name}


def sheet_called(folder: Path, system: AnySystem, name: str) -> dict[str, Any]:
    """The sheet file of a kept character or a ready-made foe."""
    if foe := foe_called(system, name):
        return foe.parsed
    if name not in (file.name for file in folder.glob("*.toml")):
        raise Refused(f"No kept character has the file {quoted(name)}.")
    return tables_in(folder / name)


def copy_as(file: Path, system: AnySystem, name: str) -> Path:
    """Keep them again under another name."""
    tables = as_encounter(tables_in(file), file.name, system)
    tables["fighter"][0]["name"] = values.text(name, MAX_NAME, required=True)
    character = Character.out_of(system, tables, 0)
    if character.file != file.name and os.path.lexists(file.parent / character.file):
        raise Refused(f"A {name} is already kept.")
    character.keep(file.parent)
    return file.parent / character.file
