"""A draft looked over: each error by its field, and each fighter's derived figures."""

import contextlib
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct

from kiai.encounter.checking import check, figures_of, script_in_words
from kiai.encounter.loading import Encounter
from kiai.encounter.own_tables import with_tables
from kiai.encounter.sides import FOES
from kiai.encounter.walk import Walk, key_of, read_as
from kiai.errors import EncounterError, KiaiError, Problem
from kiai.kernel.powers.library import TABLES, Powers
from kiai.kernel.powers.sentences import describe
from kiai.kernel.schema import type_info
from kiai.kernel.sheets import BaseSheet
from kiai.kernel.state import BaseState, Piece
from kiai.library.drafts import Draft
from kiai.library.dropdowns import Offered
from kiai.library.fields import STRAY, PowersAt, Widget, WidgetMaker, as_text, key_path
from kiai.library.staging import is_of_use, offer_names, offered_by
from kiai.library.typed import value_at


class Review(Struct):
    encounter: Encounter | None
    errors: dict[str, str]
    """By a field's path. Those of no one field are under the empty path."""
    warnings: list[str]
    figures: dict[str, dict[str, Any]]
    sentences: dict[str, str] = {}
    """What each goal, cue, zone and arrival will do, by its path."""


def _read_powers(kind: type[Powers], tables: dict[str, Any]) -> Powers:
    with contextlib.suppress(KiaiError):
        own = {key: tables[key] for key in kind.kinds() if key in tables}
        if isinstance(read := Walk().read(own, type_info(kind)), Powers):
            return read
    return kind()


def _powers(draft: Draft, tables: dict[str, Any]) -> PowersAt:
    """The draft's own tables, any saga's and, on a fighter's sheet, that fighter's."""
    kind, party = draft.system.powers, draft.joined_by()
    sheets = {
        str(place): BaseSheet(name="", own=_read_powers(kind, fighter["own"]))
        for place, fighter in enumerate(tables.get("fighter", ()))
        if isinstance(fighter.get("own"), dict)
    }
    shared = _read_powers(kind, with_tables(tables, party.tables if party else {}))
    shared = shared.borrowing_from(sheets.values())

    def at(path: str) -> Powers:
        sheet = sheets.get(path.removeprefix("fighter.").partition(".")[0])
        return shared.for_sheet(sheet) if sheet else shared

    return at


def names_offered(draft: Draft) -> Offered:
    return offered_by(draft, _powers(draft, draft.tables())(""))


def widgets_of(draft: Draft) -> list[Widget]:
    """Wherever an entry can be named, those that there are by now are offered."""
    powers_at, built_in = _powers(draft, draft.tables()), draft.system.sheet.BUILT_IN
    made = WidgetMaker(draft.system, powers_at).widgets(type_info(draft.system.setup), draft.typed)
    sides = draft.sides
    offered = offered_by(draft, powers_at(""))
    for top in made:
        for place, item in enumerate(top.children if top.key in ("fighter", "zone") else ()):
            holder = draft.typed[top.key][place]
            item.children = [each for each in item.children if is_of_use(each, holder, draft)]
        if top.key == "rules" and draft.joined_by():
            _leave_open(top, draft.typed.get("rules", {}))
        for each in top.walk():
            if each.table and each.kind == "records":
                powers = draft.system.powers() if each.key in TABLES else powers_at(each.path)
                names = list(filter(None, powers.names(each.table)))
                each.fixed = built_in if each.key == "techniques" else []
                each.choices = [*each.fixed, *names]
                for item in each.children:
                    for field in (f for f in item.children if f.key in ("name", "like")):
                        field.choices = each.choices
            elif each.key in ("gives", "lifts") and each.kind == "words":
                names = powers_at(each.path).names("condition")
                each.choices = [*each.choices, *(n for n in names if n and n not in each.choices)]
            elif each.key == "side" and top.key == "fighter":
                each.choices = sides
            else:
                offer_names(each, offered, sides, powers_at(""))
    return made


def _leave_open(switches: Widget, typed: dict[str, Any]) -> None:
    for switch in switches.children:
        switch.hint = "as the saga has it"
        if switch.kind == "flag":
            switch.kind, switch.choices = "choice", ("true", "false")
            switch.value = as_text(typed.get(switch.key, ""))


def sentences(draft: Draft, widgets: Iterable[Widget]) -> dict[str, str]:
    """What each form, technique, item and condition will do, by its path."""
    powers_at, said = _powers(draft, tables := draft.tables()), {}
    for widget in (each for each in widgets if each.table and each.kind == "record"):
        walk, powers = Walk(), powers_at(widget.path)
        given = walk.read(value_at(tables, key_path(widget.path)), widget.type)
        if walk.problems:
            continue
        if widget.key == widget.table:
            entry = powers.find(widget.table, given.name)
        elif widget.table == "item":
            entry = powers.carried(given)
        else:
            entry = powers.on_a_sheet(widget.table, given)
        if entry and getattr(entry, "is_usable", True):
            said[widget.path] = describe(entry, draft.system.fighter)
    return said


def every_widget(draft: Draft) -> list[Widget]:
    return [each for top in widgets_of(draft) for each in top.walk()]


def encounter_of(draft: Draft) -> Encounter | None:
    """None while it has errors."""
    try:
        return draft.encounter()
    except EncounterError:
        return None


def review(draft: Draft) -> Review:
    try:
        encounter = draft.encounter()
    except EncounterError as error:
        fighters = draft.tables().get("fighter", ()) if "fighter" in draft.typed else ()
        figures = {f"fighter.{n}": _figures_alone(draft, each) for n, each in enumerate(fighters)}
        return Review(None, _by_field(draft, error.problems), [], figures)
    state = encounter.start()
    pieces: dict[str, Piece] = {each.sheet.name: each for each in reversed(state.fighters)}
    pieces |= {each.name: each for each in state.things}
    names = {f"fighter.{n}": sheet.name for n, sheet in enumerate(encounter.setup.fighter)}
    names |= {".".join(map(str, at)): name for at, name in encounter.setup.other_names().items()}
    figures = {path: _figures(draft, state, pieces[name]) for path, name in names.items()}
    told = {".".join(map(str, at)): each for at, each in script_in_words(encounter).items()}
    return Review(encounter, {}, check(encounter, draft.joined_by()).warnings, figures, told)


def _by_field(draft: Draft, problems: Sequence[Problem]) -> dict[str, str]:
    """The reader's own errors, so that the form and a file can never disagree."""
    fields = {"": ""}
    for widget in every_widget(draft):
        owner, _, stray = widget.path.partition(STRAY)
        fields[owner + key_of(stray)] = widget.path
    errors: dict[str, str] = {}
    for problem in problems:
        steps = list(map(str, problem.path))
        nearest = (".".join(steps[:length]) for length in range(len(steps), -1, -1))
        path = next(fields[each] for each in nearest if each in fields)
        errors[path] = f"{errors.get(path, '')} {problem.message if path else problem}".strip()
    return errors


def _figures(draft: Draft, state: BaseState[Any], piece: Piece) -> dict[str, Any]:
    """What a character cost to make means nothing for a monster. Heroes are listed first."""
    is_a_hero = piece.side == state.fighters[0].side != FOES and not draft.joined_by()
    figures, left_out = figures_of(draft.system, state, piece), draft.system.growth.unshown
    return {key: each for key, each in figures.items() if is_a_hero or key not in left_out}


def _figures_alone(draft: Draft, table: dict[str, Any]) -> dict[str, Any]:
    """For one fighter whose own fields are right, while the rest is still being typed."""
    system = draft.system
    with contextlib.suppress(KiaiError):
        sheet = read_as({"name": "?"} | table | {"count": 1}, system.sheet)
        state = system.start(system.setup(fighter=(sheet,)))
        return _figures(draft, state, state.fighters[0])
    return {}
