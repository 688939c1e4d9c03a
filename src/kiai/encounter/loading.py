"""An encounter, read whole and checked."""

import os
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from itertools import chain
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from kiai.encounter import files, values
from kiai.encounter.walk import MAX_PROBLEMS, Merged, Walk, type_info
from kiai.errors import EncounterError, KiaiError, Refused
from kiai.kernel.dice import SeededDice
from kiai.kernel.fight import AnyFight, Fight
from kiai.kernel.sheets import MAX_NAME, MAX_PIECES, BaseSetup, Problem
from kiai.kernel.state import BaseFighter, BaseState
from kiai.kernel.system import AnySystem
from kiai.names import fold, keyword, listed, quoted, suggestion
from kiai.systems import SYSTEMS

TOO_MANY = f"A fight may have at most {MAX_PIECES} fighters, vehicles and objects."


class Encounter:
    """A checked encounter, from which any number of fights can start."""

    def __init__(self, system: AnySystem, setup: BaseSetup[Any], state: BaseState[Any]) -> None:
        self.system = system
        self.setup = setup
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
    if example := bundled.get(keyword(label)):
        return from_text(files.read_text(example, label), label, rules)
    hint = suggestion(label, files.examples())
    raise EncounterError(f"{label}: There is no such file or bundled example. {hint}")


def from_text(
    text: str, label: str, rules: Mapping[str, object] | None = None, folder: Path | None = None
) -> Encounter:
    """Sheets are looked for in `folder`. With none, the encounter can name no file."""
    return from_tables(files.parse(text, label), label, rules, folder)


def from_tables(
    raw: dict[str, Any],
    label: str,
    rules: Mapping[str, object] | None = None,
    folder: Path | None = None,
) -> Encounter:
    try:
        return _read(raw, rules or {}, folder)
    except Refused as error:
        lines = str(error).split("\n")
        labelled = (line if line.startswith(" ") else f"{label}: {line}" for line in lines)
        raise EncounterError("\n".join(labelled)) from None


def _read(raw: dict[str, Any], rules: Mapping[str, object], folder: Path | None) -> Encounter:
    walk = Walk()
    raw = walk.keyed(raw, ())
    system = _system_called(raw.pop("system", None))
    if rules and isinstance(given := raw.get("rules", {}), dict):
        raw["rules"] = walk.keyed(given, ("rules",)) | _overrides(walk, system, rules)
    tables = raw.get("fighter", [])
    tables = tables if isinstance(tables, list) else [tables]
    if len(tables) > MAX_PIECES:
        raise Refused(TOO_MANY)
    shelf = _Shelf(folder, system.id)
    raw["fighter"] = [shelf.with_sheet(walk, table) for table in tables]

    setup: BaseSetup[Any] = walk.read(raw, type_info(system.setup), ())
    if sum(sheet.count or 1 for sheet in setup.fighter) + len(setup.other_names()) > MAX_PIECES:
        raise Refused("\n".join([*walk.problems, TOO_MANY]))
    for where, message in chain(
        _name_clashes(setup), _unknown_meters(system, setup), setup.conflicts()
    ):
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
    return Encounter(system, setup, state)


def _system_called(name: object) -> AnySystem:
    if name is None:
        names = listed((f'"{id}"' for id in SYSTEMS.entries), "or")
        raise Refused(f"system: It is missing. Start the file with system = {names}.")
    try:
        return SYSTEMS.find(values.text(name, MAX_NAME, required=True))
    except Refused as error:
        raise Refused(f"system: {error}") from None


def _overrides(walk: Walk, system: AnySystem, rules: Mapping[str, object]) -> dict[str, Any]:
    """Checked by themselves, so that a slip among them is not laid at the file's door."""
    problems_before = len(walk.problems)
    overrides = walk.keyed(dict(rules), ("--rule",))
    walk.read(overrides, type_info(system.switches), ("--rule",))
    return overrides if len(walk.problems) == problems_before else {}


def with_sheet(walk: Walk, table: object, folder: Path | None) -> object:
    """A fighter's table over the sheet file that it names, if it names one."""
    return _Shelf(folder).with_sheet(walk, table)


class _Shelf:
    """The sheet files in one folder. Each is parsed once, however many fighters name it."""

    def __init__(self, folder: Path | None, system: str | None = None) -> None:
        self._folder = folder
        self._system = system
        self._parsed: dict[str, dict[str, Any]] = {}

    def with_sheet(self, walk: Walk, table: object) -> object:
        if not isinstance(table, dict) or "sheet" not in (own := Walk().keyed(table, ())):
            return table
        where = (f"fighter {values.shown(own.get('name', own['sheet']))}", "sheet")
        merged = Merged(walk.keyed(table, where[:1]))
        merged.source, merged.is_whole = "its sheet", False
        try:
            merged.source = values.text(merged.pop("sheet"), 255, required=True)
            parsed = self._parse(merged.source)
            sheet = self._character(walk, parsed, merged.source, where)
        except KiaiError as error:
            if len(walk.problems) >= MAX_PROBLEMS:
                raise
            walk.report(where, str(error))
        else:
            merged.update(sheet | merged)
            merged.is_whole = True
        return merged

    def _parse(self, name: str) -> dict[str, Any]:
        if "/" in name or "\\" in name:
            raise Refused("A sheet must be beside the encounter. Give its name with no folder.")
        if self._folder is None or not os.path.isfile(self._folder / name):  # noqa: PTH113
            hint = "" if "." in name else f' Give its whole name, as in "{name}.toml".'
            raise Refused(f'There is no file "{name}" beside the encounter.{hint}')
        if name not in self._parsed:
            self._parsed[name] = files.parse(files.read_text(self._folder / name, name), name)
        return self._parsed[name]

    def _character(
        self, walk: Walk, parsed: dict[str, Any], name: str, where: tuple[str, ...]
    ) -> dict[str, Any]:
        sheet = walk.keyed(parsed, where)
        system = sheet.pop("system", self._system)
        if self._system and (written_for := _system_called(system).id) != self._system:
            raise Refused(f"{name} is for {written_for}, and this fight is {self._system}.")
        match sheet:
            case {"fighter": [dict(only)] | dict(only)} if len(sheet) == 1:
                sheet = walk.keyed(only, where)
        if "fighter" in sheet or "sheet" in sheet:
            raise Refused(f"{name} must hold one fighter's keys, and name no other sheet.")
        return sheet


def _name_clashes(setup: BaseSetup[Any]) -> Iterator[Problem]:
    seen = set()
    names = [name for sheet in setup.fighter if sheet.name for name in sheet.names()]
    for name in filter(None, (*names, *setup.other_names())):
        if fold(name) in seen:
            yield f'"{name}", name', "Two have this name. Rename one, or use count."
        seen.add(fold(name))


def _unknown_meters(system: AnySystem, setup: BaseSetup[Any]) -> Iterator[Problem]:
    """Found before any fighter is made, so as to come with the file's other errors."""
    for sheet in setup.fighter:
        for key in sheet.now:
            if key not in system.meters:
                yield f'fighter "{sheet.name}", now', _not_a_meter(key, system.meters)


def _not_a_meter(key: str, meters: Iterable[str]) -> str:
    return f"{quoted(key)} is not a meter. {suggestion(key, meters)}"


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
            walk.report(where, _not_a_meter(key, fighter.METERS))
        elif value > (most := fighter.meter(key).max):
            walk.report((*where, key), f"{value:,} is more than the maximum, {most:,}.")
        elif not value and key == fighter.health_key:
            walk.report((*where, key), "A fighter cannot start with none.")
        else:
            setattr(fighter, key, value)
    fight.system.refit(fight, fighter, before)
