"""Fighters whose keys come from a sheet file, with any tables that travel with them."""

import os
from pathlib import Path, PurePath
from typing import Any

from kiai import values
from kiai.contract.system import AnySystem
from kiai.encounter import files
from kiai.encounter.foes import foe_called
from kiai.encounter.own_tables import as_tables, with_own
from kiai.encounter.walk import MAX_PROBLEMS, TOP, Merged, Walk, Where
from kiai.errors import KiaiError, Refused
from kiai.kernel.records import MAX_NAME
from kiai.names import listed
from kiai.systems import SYSTEMS


def system_called(name: object) -> AnySystem:
    if name is None:
        names = listed((f'"{id}"' for id in SYSTEMS.entries), "or")
        raise Refused(f"system: It is missing. Start the file with system = {names}.")
    try:
        return SYSTEMS.find(values.text(name, MAX_NAME, required=True))
    except Refused as error:
        raise Refused(f"system: {error}") from None


def _is_tables(value: object) -> bool:
    """Since `race` is both a key of a sheet and a kind of table."""
    return value is not None and all(isinstance(each, dict) for each in as_tables(value))


class SheetFolder:
    """The sheet files in one folder, and behind them the ready-made foes. Each is parsed once."""

    def __init__(self, folder: Path | None, system: AnySystem, walk: Walk) -> None:
        self._folder, self._system, self._walk = folder, system, walk
        self._parsed: dict[str, dict[str, Any]] = {}

    def with_sheet(self, table: object, index: int = 0) -> object:
        """A fighter's table over the sheet file that it names, if it names one."""
        if not isinstance(table, dict) or "sheet" not in (own := Walk().keyed(table)):
            return table
        fighter = TOP.key("fighter").item(index, own.get("name", own["sheet"]))
        merged = Merged(self._walk.keyed(table, fighter, self._system.sheet))
        merged.source, merged.is_whole = "its sheet", False
        try:
            merged.source = values.text(merged.pop("sheet"), 255, required=True)
            sheet = self.character(self._parse(merged.source), merged.source, fighter.key("sheet"))
        except KiaiError as error:
            if len(self._walk.problems) >= MAX_PROBLEMS:
                raise
            self._walk.report(fighter.key("sheet"), str(error))
        else:
            merged.update(sheet | merged)
            merged.is_whole = True
        return merged

    def _parse(self, name: str) -> dict[str, Any]:
        if "/" in name or "\\" in name:
            raise Refused("A sheet must be beside the encounter. Give its name with no folder.")
        if kind := files.OTHER_KINDS_OF_FILE.get(PurePath(name).suffix.lower()):
            raise Refused(files.not_toml(name, kind))
        if self._folder is None or not os.path.isfile(self._folder / name):  # noqa: PTH113
            if foe := foe_called(self._system, name):
                return foe.parsed
            hint = "" if "." in name else f' Give its whole name, as in "{name}.toml".'
            raise Refused(f'There is no file "{name}" beside the encounter.{hint}')
        if name not in self._parsed:
            self._parsed[name] = files.parse(files.read_text(self._folder / name, name), name)
        return self._parsed[name]

    def character(self, parsed: dict[str, Any], name: str, where: Where = TOP) -> dict[str, Any]:
        """A sheet file as one fighter's table. Its tables become that fighter's own."""
        system = self._system
        sheet = self._walk.keyed(parsed, where, system.sheet)
        if (written_for := system_called(sheet.pop("system", system.id)).id) != system.id:
            raise Refused(f"{name} is for {written_for}, and not for {system.id}.")
        kinds = [kind for kind in system.powers.kinds() if _is_tables(sheet.get(kind))]
        tables = {kind: as_tables(sheet.pop(kind)) for kind in kinds}
        match sheet:
            case {"fighter": [dict(only)] | dict(only)} if len(sheet) == 1:
                sheet = self._walk.keyed(only, where, system.sheet)
        if "fighter" in sheet or "sheet" in sheet:
            raise Refused(f"{name} must hold one fighter's keys, and name no other sheet.")
        return with_own(sheet, tables)
