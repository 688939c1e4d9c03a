"""An encounter, read whole and checked."""

import os
from collections.abc import Iterator, Mapping
from copy import copy
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from kiai.contract.system import AnySystem
from kiai.encounter import backdrops, entry_checks, files, scripting
from kiai.encounter.own_tables import as_tables, with_tables
from kiai.encounter.party import Party
from kiai.encounter.sheet_files import SheetFolder, system_called
from kiai.encounter.sheets import as_written
from kiai.encounter.sides import PARTY
from kiai.encounter.starting import StartingPoint, with_the_opening_played
from kiai.encounter.walk import TOP, Walk, Where
from kiai.errors import EncounterError, KeyPath, Problem, Refused
from kiai.kernel.dice import SeededDice
from kiai.kernel.edits.presence import TOO_MANY, not_a_meter, start_meters
from kiai.kernel.fight import Fight
from kiai.kernel.records import MAX_PIECES
from kiai.kernel.schema import type_info
from kiai.kernel.sheets import BaseSetup
from kiai.kernel.state import BaseState
from kiai.names import fold, keyword, suggestion
from kiai.pictures import BACKDROP, backdrop_from, picture_in


class Encounter(StartingPoint):
    """It has been checked."""

    def __init__(
        self, system: AnySystem, setup: BaseSetup[Any], state: BaseState[Any], folder: Path | None
    ) -> None:
        super().__init__(system, state)
        self.setup, self._folder = setup, folder
        self._picture: bytes | None = None

    def past_the_opening(self) -> StartingPoint:
        return StartingPoint(self.system, with_the_opening_played(self.system, self.start()))

    def pictured(self, backdrop: bytes | None) -> "Encounter":
        """With the backdrop that it had when it was read from its folder."""
        (twin := copy(self))._picture = backdrop
        return twin

    def backdrop(self) -> bytes | None:
        """The GM's own picture, encoded again, if it names one."""
        if self._picture or not (name := self.setup.scene.picture):
            return self._picture
        if not self._folder:
            raise Refused(f'The backdrop "{name}" is a file, and this encounter has no folder.')
        return backdrop_from(
            picture_in(backdrops.file_of(self.setup.scene, self._folder), BACKDROP)
        )


def load(source: str | os.PathLike[str], rules: Mapping[str, object] | None = None) -> Encounter:
    """Read an encounter file, or a bundled example by name. `rules` overrides its switches."""
    label = os.fspath(source)
    parsed, folder = find(label)
    return from_tables(parsed, label, rules, folder)


@lru_cache(maxsize=32)
def bundled(name: str) -> Encounter:
    """An example, and never a file of that name."""
    return from_tables(files.example(name), name)


def find(label: str) -> tuple[dict[str, Any], Path | None]:
    """The tables of a file or a bundled example, and the folder that its sheets are in."""
    bundled = {keyword(name): file for name, file in files.examples().items()}
    if os.path.isfile(path := Path(label)):  # noqa: PTH113 - `is_file` raises on an overlong name
        return files.parse(files.read_text(path, label), label), path.parent
    if example := bundled.get(keyword(label)):
        return files.parse(files.read_text(example, label), label), None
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
    *,
    party: Party | None = None,
    least_sides: int = 2,
) -> Encounter:
    try:
        return _read(raw, rules or {}, folder, party, least_sides)
    except Refused as error:
        problems = error.problems or [TOP.problem(str(error))]
        refusal = EncounterError("\n".join(f"{label}: {problem}" for problem in problems))
        refusal.problems = problems
        raise refusal from None


def from_what_applies(tables: dict[str, Any], label: str, party: Party | None = None) -> Encounter:
    """For an encounter that has lost fighters: a goal or a cue that names one is left out."""
    while True:
        try:
            return from_tables(tables, label, party=party)
        except EncounterError as error:
            paths = {each.path[:2] for each in error.problems}
            if not (kinds := {path[0] for path in paths if path[1:]} & {"goal", "cue"}):
                raise
            tables = tables | {
                kind: [each for n, each in enumerate(tables[kind]) if (kind, n) not in paths]
                for kind in map(str, kinds)
            }


def _read(
    raw: dict[str, Any],
    rules: Mapping[str, object],
    folder: Path | None,
    party: Party | None,
    least_sides: int,
) -> Encounter:
    walk = Walk()
    raw = walk.keyed(raw)
    system = system_called(raw.pop("system", None))
    if (rules or party) and isinstance(given := raw.get("rules", {}), dict):
        own = walk.keyed(given, TOP.key("rules"))
        raw["rules"] = (party.rules if party else {}) | own | _overrides(walk, system, rules)
    tables = as_tables(raw.get("fighter", []))
    if party:
        if party.system != system.id:
            raise Refused(f"It is for {system.id}, and the saga is {party.system}.")
        raw, tables = with_tables(raw, party.tables), party.beside(tables)
    if len(tables) > MAX_PIECES:
        raise Refused(TOO_MANY)
    sheets = SheetFolder(folder, system, walk)
    raw["fighter"] = [sheets.with_sheet(table, index) for index, table in enumerate(tables)]

    setup: BaseSetup[Any] = walk.read(raw, type_info(system.setup))
    if sum(sheet.count or 1 for sheet in setup.fighter) + len(setup.other_names()) > MAX_PIECES:
        raise Refused.of([*walk.problems, TOP.problem(TOO_MANY)])
    in_entries = entry_checks.problems(system, system.powers.of(setup), setup)
    for problem in chain(
        _name_clashes(setup),
        _unknown_meters(system, setup),
        setup.conflicts(),
        in_entries,
        scripting.problems(setup),
    ):
        walk.report(Where.within(setup, problem.path), problem.message)
    setup = _with_sides_settled(setup, {fold(PARTY): PARTY} if party else {})
    sides = {sheet.side for sheet in setup.fighter if not sheet.bystander}
    if not walk.problems and len(sides) < least_sides:
        walk.report(TOP.key("fighter"), _too_few_sides(party))
    walk.refuse_if_flawed()

    state = system.start(setup)
    state.title = " ".join(setup.title.split())
    if setup.scene.picture and folder:
        state.scene = backdrops.with_its_grid(setup.scene, folder, has_a_board=bool(state.ground))
        setup = replace(setup, scene=state.scene)
    system.lay_out(state)
    if len(state.pieces()) > MAX_PIECES:
        raise Refused(TOO_MANY)
    fight = Fight(system, state, SeededDice(0))
    places = {sheet.name: index for index, sheet in enumerate(setup.fighter)}
    for fighter in state.fighters:
        where = TOP.key("fighter").item(places[fighter.sheet.name], fighter.sheet.name).key("now")
        for key, message in start_meters(fight, fighter):
            walk.report(where.key(key), message)

    def travels(path: KeyPath) -> bool:
        """Whether the table is a character's or a saga's, and so goes to other fights too."""
        if least_sides < 2 or not party:
            return least_sides < 2
        if path[0] == "fighter":
            return setup.fighter[int(path[1])].name in party.names
        return as_written(setup.form[int(path[1])]) in party.tables.get("form", ())

    script = scripting.Scripting(system, setup, state)
    script.write(entry_checks.forms_in(system.powers.of(setup), setup), may_name_strangers=travels)
    for problem in script.problems:
        walk.report(Where.within(setup, problem.path), problem.message)
    walk.refuse_if_flawed()
    return Encounter(system, setup, state, folder)


def _too_few_sides(party: Party | None) -> str:
    if not party:
        return "A fight needs a fighter on each of at least two sides."
    if party.fighters:
        return f'The party needs someone to fight, on a side other than "{PARTY}".'
    return "Nobody in the party can fight: they are out, away or yet to be added."


def _overrides(walk: Walk, system: AnySystem, rules: Mapping[str, object]) -> dict[str, Any]:
    """Checked by themselves, so that a slip among them is not laid at the file's door."""
    problems_before = len(walk.problems)
    overrides = walk.keyed(dict(rules), TOP.key("--rule"))
    walk.read(overrides, type_info(system.switches), TOP.key("--rule"))
    return overrides if len(walk.problems) == problems_before else {}


def _name_clashes(setup: BaseSetup[Any]) -> Iterator[Problem]:
    fighters = enumerate(setup.fighter)
    names = [
        (("fighter", n), name) for n, sheet in fighters if sheet.name for name in sheet.names()
    ]
    first: dict[str, KeyPath] = {}
    for path, name in (*names, *setup.other_names().items()):
        if name and first.setdefault(fold(name), path) != path:
            yield Problem((*path, "name"), f'Two are called "{name}". Rename one, or use count.')


def _unknown_meters(system: AnySystem, setup: BaseSetup[Any]) -> Iterator[Problem]:
    """Found before any fighter is made, so as to come with the file's other errors."""
    for index, sheet in enumerate(setup.fighter):
        for key in sheet.now:
            if key not in system.meters:
                yield Problem(("fighter", index, "now"), not_a_meter(key, system.meters))


def _with_sides_settled(setup: BaseSetup[Any], spellings: dict[str, str]) -> BaseSetup[Any]:
    """Give everyone a side, spelt as it first was: "heroes" and "Heroes" fight together."""
    for sheet in sorted(setup.fighter, key=lambda sheet: (bool(sheet.enters), sheet.hidden)):
        spellings.setdefault(fold(sheet.starting_side), sheet.starting_side)
    sheets = (replace(f, side=spellings[fold(f.starting_side)] or None) for f in setup.fighter)
    return replace(setup, fighter=tuple(sheets))
