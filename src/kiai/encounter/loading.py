"""An encounter, read whole and checked."""

import os
from collections.abc import Iterator, Mapping
from copy import copy
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from kiai.encounter import files, values
from kiai.encounter.walk import Merged, Walk, type_info
from kiai.errors import EncounterError, KiaiError, Refused
from kiai.kernel.dice import SeededDice
from kiai.kernel.fight import AnyFight, Fight
from kiai.kernel.sheets import MAX_NAME, MAX_PIECES, BaseSetup, Problem
from kiai.kernel.state import BaseFighter, BaseState
from kiai.kernel.system import AnySystem
from kiai.names import fold, keyword, listed, suggestion
from kiai.systems import SYSTEMS

TOO_MANY = f"A fight may have at most {MAX_PIECES} fighters, vehicles and objects."


class Encounter:
    """A checked encounter, from which any number of fights can start."""

    def __init__(self, system: AnySystem, state: BaseState[Any]) -> None:
        self.system = system
        self._state = state

    @property
    def title(self) -> str:
        return self._state.title

    def start(self) -> BaseState[Any]:
        return self._state.copy()


def load(source: str | os.PathLike[str], rules: Mapping[str, object] | None = None) -> Encounter:
    """Read an encounter file, or a bundled example by name. `rules` overrides its switches."""
    label, path = os.fspath(source), Path(source)
    bundled = {keyword(name): file for name, file in files.examples().items()}
    if os.path.isfile(path):  # noqa: PTH113 - `Path.is_file` raises on an overlong name
        return from_text(files.read_text(path, label), label, rules, folder=path.parent)
    if example := bundled.get(keyword(label.removesuffix(".toml"))):
        return from_text(files.read_text(example, label), label, rules)
    hint = suggestion(label, files.examples())
    raise EncounterError(f"{label}: There is no such file or bundled example. {hint}")


def from_text(
    text: str, label: str, rules: Mapping[str, object] | None = None, folder: Path | None = None
) -> Encounter:
    """Sheets are looked for in `folder`. With none, the encounter can name no file."""
    raw = files.parse(text, label)
    try:
        return _read(raw, rules or {}, folder)
    except Refused as error:
        lines = str(error).split("\n")
        raise EncounterError("\n".join(f"{label}: {line}" for line in lines)) from None


def _read(raw: dict[str, Any], rules: Mapping[str, object], folder: Path | None) -> Encounter:
    walk = Walk()
    raw = walk.keyed(raw, ())
    if "system" not in raw:
        names = listed((f'"{id}"' for id in SYSTEMS.entries), "or")
        raise Refused(f"system: It is missing. Start the file with system = {names}.")
    system = SYSTEMS.find(values.text(raw.pop("system"), MAX_NAME, required=True))
    if rules and isinstance(given := raw.get("rules", {}), dict):
        raw["rules"] = walk.keyed(given, ("rules",)) | walk.keyed(dict(rules), ("rules",))
    tables = raw.get("fighter", [])
    tables = tables if isinstance(tables, list) else [tables]
    if len(tables) > MAX_PIECES:
        raise Refused(TOO_MANY)
    raw["fighter"] = [t for table in tables if (t := with_sheet(walk, table, folder)) is not None]

    setup: BaseSetup[Any] = walk.read(raw, type_info(system.setup), ())
    if sum(sheet.count or 1 for sheet in setup.fighter) + len(setup.other_names()) > MAX_PIECES:
        raise Refused("\n".join([*walk.problems, TOO_MANY]))
    for where, message in (*_name_clashes(setup), *setup.conflicts()):
        walk.report((where,), message)
    setup = _with_sides_settled(setup)
    if not walk.problems and len({sheet.side for sheet in setup.fighter}) < 2:
        walk.report(("fighter",), "A fight needs a [[fighter]] on each of at least two sides.")
    if walk.problems:
        raise Refused("\n".join(walk.problems))

    state = system.start(setup)
    state.title = " ".join(setup.title.split())
    if len(state.pieces()) > MAX_PIECES:
        raise Refused(TOO_MANY)
    fight = Fight(system, state, SeededDice(0))
    for fighter in state.fighters:
        start_meters(walk, fight, fighter)
    if walk.problems:
        raise Refused("\n".join(dict.fromkeys(walk.problems)))
    return Encounter(system, state)


def with_sheet(walk: Walk, table: object, folder: Path | None) -> object:
    """A fighter's table over the sheet file that it names. None if that cannot be read."""
    if not isinstance(table, dict) or "sheet" not in (own := Walk().keyed(table, ())):
        return table
    name = own["sheet"]
    where = (f"fighter {values.shown(own.get('name', name))}", "sheet")
    own = walk.keyed(table, where[:1])
    del own["sheet"]
    try:
        name = values.text(name, 255, required=True)
        if folder is None or "/" in name or "\\" in name or not os.path.isfile(folder / name):  # noqa: PTH113
            raise Refused(f'There is no file "{name}" beside the encounter.')
        sheet = walk.keyed(files.parse(files.read_text(folder / name, name), name), where)
    except KiaiError as error:
        walk.report(where, str(error))
        return None
    sheet.pop("system", None)
    merged = Merged(sheet | own)
    merged.source = name
    return merged


def _name_clashes(setup: BaseSetup[Any]) -> Iterator[Problem]:
    seen = set()
    names = [name for sheet in setup.fighter if sheet.name for name in sheet.names()]
    for name in filter(None, (*names, *setup.other_names())):
        if fold(name) in seen:
            yield f'"{name}", name', "Two have this name. Rename one, or use count."
        seen.add(fold(name))


def _with_sides_settled(setup: BaseSetup[Any]) -> BaseSetup[Any]:
    """Give everyone a side, spelt as it first was: "heroes" and "Heroes" fight together."""
    spellings: dict[str, str] = {}
    sheets = []
    for sheet in setup.fighter:
        side = sheet.side or sheet.name
        sheets.append(replace(sheet, side=spellings.setdefault(fold(side), side)))
    return replace(setup, fighter=tuple(sheets))


def start_meters(walk: Walk, fight: AnyFight, fighter: BaseFighter) -> None:
    """Apply a sheet's `now`: the wounds that a fighter brings into the fight."""
    before = copy(fighter)
    for key, value in fighter.sheet.now.items():
        where = (f'fighter "{fighter.sheet.name}"', "now")
        if key not in fighter.METERS:
            walk.report(where, f'"{key}" is not a meter. {suggestion(key, fighter.METERS)}')
        elif value > (most := fighter.meter(key).max):
            walk.report((*where, key), f"{value:,} is more than the maximum, {most:,}.")
        elif not value and key == fighter.health_key:
            walk.report((*where, key), "A fighter cannot start with none.")
        else:
            setattr(fighter, key, value)
    fight.system.refit(fight, fighter, before)
