"""Encounters being built and characters being kept, in the data folder."""

import contextlib
import hashlib
import secrets
from pathlib import Path
from typing import Any

import msgspec
import tomli_w
from litestar.exceptions import NotFoundException
from msgspec import Struct

from kiai.encounter import files
from kiai.encounter.loading import Encounter, from_tables
from kiai.encounter.walk import read_as, type_info
from kiai.errors import KiaiError, Refused
from kiai.kernel.system import AnySystem
from kiai.names import fold
from kiai.systems import SYSTEMS
from kiai.table.folders import slug, subfolder
from kiai.web import storing
from kiai.web.widgets import Schema

LABEL = "This encounter"
_OF_ONE_FIGHT = ("side", "count", "at", "hidden", "surprised", "now")


class Draft(Struct):
    """An encounter as it has been typed so far, mistakes and all."""

    system_id: str
    typed: dict[str, Any]

    @property
    def system(self) -> AnySystem:
        return SYSTEMS.find(self.system_id)

    def tables(self) -> dict[str, Any]:
        tables = Schema(self.system).as_in_a_file(type_info(self.system.setup), self.typed)
        return {"system": self.system_id, **tables}

    def encounter(self) -> Encounter:
        return from_tables(self.tables(), LABEL)


def every(data: Path) -> dict[str, Path]:
    found = subfolder(data, "encounters").glob("*.json")
    return {path.stem: path for path in sorted(found, key=lambda path: -path.stat().st_mtime)}


def path_of(data: Path, name: str) -> Path:
    if not (path := every(data).get(name)):
        raise NotFoundException
    return path


def read(path: Path) -> Draft:
    return storing.read_json(path, Draft)


def write(path: Path, draft: Draft) -> None:
    storing.write(path, msgspec.json.encode(draft))


def create(data: Path, draft: Draft) -> str:
    name = secrets.token_hex(6)
    write(subfolder(data, "encounters") / f"{name}.json", draft)
    return name


def _from_setup(data: Path, system: AnySystem, setup: object) -> str:
    return create(data, Draft(system.id, Schema(system).as_typed(type_info(system.setup), setup)))


def from_encounter(data: Path, encounter: Encounter) -> str:
    return _from_setup(data, encounter.system, encounter.setup)


def from_survivors(data: Path, text: str) -> str:
    """They may all be of one side, which is no whole encounter yet."""
    tables = files.loads(text)
    system = SYSTEMS[tables.pop("system")]
    return _from_setup(data, system, read_as(tables, system.setup))


def keep(folder: Path, system: AnySystem, typed: dict[str, Any]) -> str:
    """Keep a fighter as a sheet file, in place of any of the same name."""
    own = {key: value for key, value in typed.items() if key not in _OF_ONE_FIGHT}
    table = Schema(system).as_in_a_file(type_info(system.sheet), own)
    try:
        name: str = read_as(table, system.sheet).name
    except Refused:
        raise Refused("Mend this fighter's errors before keeping them.") from None
    file = f"{slug(name)}-{hashlib.sha256(fold(name).encode()).hexdigest()[:6]}.toml".lstrip("-")
    storing.write(folder / file, tomli_w.dumps({"system": system.id, **table}).encode())
    return name


def _sheet_in(file: Path) -> dict[str, Any]:
    table = files.parse(files.read_text(file, file.name), file.name)
    table.pop("system", None)
    return table


def kept(folder: Path) -> dict[str, str]:
    """Each kept character's file, and their name."""
    names = {}
    for file in sorted(folder.glob("*.toml")):
        with contextlib.suppress(KiaiError):
            names[file.name] = str(_sheet_in(file).get("name", file.stem))
    return names


def kept_as_typed(folder: Path, system: AnySystem, file: str) -> dict[str, Any]:
    if file not in kept(folder):
        raise Refused("That character is no longer kept.")
    sheet = read_as(_sheet_in(folder / file), system.sheet)
    typed: dict[str, Any] = Schema(system).as_typed(type_info(system.sheet), sheet)
    return typed
