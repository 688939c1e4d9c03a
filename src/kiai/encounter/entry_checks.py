"""What is wrong with an entry, given its system and its encounter, and what is only unwise."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import asdict

from kiai.contract.system import AnySystem
from kiai.errors import KeyPath, Problem
from kiai.kernel.arithmetic import EVERY_ROLL
from kiai.kernel.powers.entries import (
    METER_WORDS,
    NOTHING,
    Condition,
    Form,
    Power,
    Signature,
    Technique,
    Trait,
    skill_of,
    span_of,
)
from kiai.kernel.powers.figures import numbers_of
from kiai.kernel.powers.library import SHEET_KEYS, TABLES, Powers
from kiai.kernel.records import Flaw, Record
from kiai.kernel.scenes.tables import CueTable, Zone
from kiai.kernel.sheets import BaseSetup, BaseSheet
from kiai.kernel.state import BaseFighter, BaseState
from kiai.kernel.when import AllyFalls
from kiai.names import keyword, listed, quoted, suggestion

_NAMING = {
    "add": "figures", "percent": "figures", "rolls": "rolls", "each_round": "meters",
    "bars": "verbs", "escape": "skills", "roll": "skills", "resist": "skills",
    "gives": "conditions", "after": "forms", "transform": "forms", "cover": "covers",
}  # fmt: skip


def vocabulary(system: AnySystem, powers: Powers, what: str) -> list[str]:
    """The names that a key marked with `naming` may have."""
    power_rules, fighter = system.state.power_rules, system.fighter
    meters = ["health", *(["energy"] if fighter.energy_key else [])]
    match what:
        case "figures":
            return [*meters, *numbers_of(system.sheet), *power_rules.more_figures]
        case "meters":
            return meters
        case "rolls":
            return [EVERY_ROLL, *system.rolls]
        case "skills":
            return list(system.skills)
        case "covers":
            return list(power_rules.covers)
        case "verbs":
            return sorted({verb.word() for verb in system.verbs if not verb.passive})
    return powers.names(what.removesuffix("s"))


def problems(system: AnySystem, powers: Powers, record: Record) -> Iterator[Problem]:
    inside = list(_records_in(record, (), powers))
    forms = [each.name for _, each, _ in inside if isinstance(each, Form)]
    for path, each, known in inside:
        if isinstance(each, BaseSheet):
            yield from _in_a_sheet(known, each, path)
        elif isinstance(each, Power | Signature | CueTable | Zone):
            flaws = (*_unknown_names(system, known, each, forms), *_bad_times(system, each))
            flaws += tuple(_in_an_entry(known, each, path)) if isinstance(each, Power) else ()
            yield from (Problem((*path, key), message) for key, message in flaws)
        elif isinstance(each, BaseSetup | Powers):
            for kind in powers.kinds():
                yield from _twice(getattr(each, kind), (*path, kind))


def forms_in(powers: Powers, setup: BaseSetup[Any]) -> dict[KeyPath, Form]:
    return {at: each for at, each, _ in _records_in(setup, (), powers) if isinstance(each, Form)}


def _records_in(
    value: object, path: KeyPath, powers: Powers
) -> Iterator[tuple[KeyPath, Record, Powers]]:
    """Each with what names mean where it stands."""
    if isinstance(value, Record):
        powers = powers.for_sheet(value) if isinstance(value, BaseSheet) else powers
        yield path, value, powers
        for key, each in asdict(value).items():
            yield from _records_in(each, (*path, key), powers)
    elif isinstance(value, tuple):
        for place, each in enumerate(value):
            yield from _records_in(each, (*path, place), powers)


def _twice(entries: tuple[Any, ...], path: KeyPath) -> Iterator[Problem]:
    first: dict[str, Any] = {}
    for entry in entries:
        name = getattr(entry, "name", entry)
        if keyword(name) in first and not (
            isinstance(entry, str) and first[keyword(name)] == entry
        ):
            yield Problem(path, f"{quoted(name)} is there twice.")
        first[keyword(name)] = entry


def _no_such(table: str, name: str, known: list[str]) -> str:
    return f"There is no {table} {quoted(name)}. {suggestion(name, known)}"


def _in_a_sheet(powers: Powers, sheet: BaseSheet, path: KeyPath) -> Iterator[Problem]:
    for key, table in SHEET_KEYS.items():
        built_in = sheet.BUILT_IN if table == "technique" else ()
        yield from _twice(getattr(sheet, key), (*path, key)) if table != "item" else ()
        for place, each in enumerate(getattr(sheet, key)):
            if isinstance(each, str) and each not in built_in and not powers.find(table, each):
                unknown = _no_such(table, each, [*built_in, *powers.names(table)])
                yield Problem((*path, key, place), _belongs_elsewhere(powers, each) or unknown)


def _belongs_elsewhere(powers: Powers, name: str) -> str:
    for key, table in SHEET_KEYS.items():
        if entry := powers.find(table, name):
            return f'{entry.name} belongs under "{key}".'
    return ""


def _unknown_names(
    system: AnySystem, powers: Powers, entry: Record, forms: list[str]
) -> Iterator[Flaw]:
    fighter = system.fighter
    also = {
        "figures": [fighter.health_key, fighter.energy_key],
        "meters": list(METER_WORDS),
        "verbs": [word for verb in system.verbs if not verb.passive for word in verb.aliases],
        "skills": [NOTHING],
        "forms": [NOTHING, *forms],
    }
    for key, what in _NAMING.items():
        given = getattr(entry, key, None) or ()
        for name in [given] if isinstance(given, str) else given:
            known = vocabulary(system, powers, what)
            is_known = keyword(name) in map(keyword, (*known, *also.get(what, ())))
            if what == "covers" and not known:
                yield key, "This game has no smoke or darkness. Give the zone a condition instead."
            elif not (is_known or (what == "forms" and powers.find("form", name))):
                yield key, _no_such(what.removesuffix("s"), name, known)


def _bad_times(system: AnySystem, entry: Record) -> Iterator[Flaw]:
    spans = {"lasts": span_of(getattr(entry, "lasts", None)), "takes": getattr(entry, "time", None)}
    for key, span in spans.items():
        if span and span.unit not in system.moments:
            units = listed((f"{moment}s" for moment in system.moments), "or")
            yield key, f"This game counts time in {units}."
    if getattr(entry, "pace", "action") not in system.state.power_rules.paces:
        yield "takes", 'This game has no Greater Action. Choose from "action" or "free".'


def _in_an_entry(powers: Powers, entry: Power, path: KeyPath) -> Iterator[Flaw]:
    table = "item" if path[-2] in ("item", "items") else entry.KIND
    if entry.like and keyword(entry.like) != NOTHING and not powers.find(table, entry.like):
        yield "like", _no_such(table, entry.like, powers.names(table))
    whole = powers.find(table, entry.name) if path[-2] == table else None
    if isinstance(whole := whole or powers.on_a_sheet(table, entry), Technique):
        yield from whole.conflicts()


def warnings(system: AnySystem, state: BaseState[Any]) -> Iterator[str]:
    yield from _pointless(state.powers, _tables_of(state.powers, state.powers))
    for me in {each.sheet.name: each for each in state.fighters}.values():
        kit, powers = state.powers.kit(me.sheet), state.powers_of(me)
        items = [each for each in map(powers.carried, me.gear) if each.is_usable]
        own = _tables_of(me.sheet.own, powers) if me.sheet.own else []
        yield from _pointless(powers, [*own, *kit.forms.values(), *kit.techniques.values(), *items])
        yield from _out_of_reach(state, me, kit.forms, [*kit.techniques.values(), *items])
        yield from _near_misses(powers, me)
        yield from _lasting_for_nothing(system.attacks_on(state, me))


def _tables_of(owner: Powers, powers: Powers) -> list[Power]:
    return [powers.find(kind, each.name) for kind, each in owner.entries() if kind in TABLES]


def _pointless(powers: Powers, entries: Iterable[Power]) -> Iterator[str]:
    for entry in entries:
        if not _does_something(entry):
            yield f"The {entry.KIND} {entry.name} does nothing."
        elif isinstance(entry, Technique):
            for name in (each for each in entry.lifts or () if not powers.find("condition", each)):
                yield f"{entry.name} lifts {quoted(name)}, which is no known condition."
            yield from _lasting_for_nothing([entry])
            given = (powers.find("condition", name) for name in entry.gives or ())
            if not (entry.targets or entry.is_hostile) and any(each.helpless for each in given):
                yield f'{entry.name} makes its own user helpless. Give it targets = "foe".'


def _lasting_for_nothing(sources: Iterable[Any]) -> Iterator[str]:
    for each in (each for each in sources if each.lasts and not each.gives):
        yield f'"lasts" does nothing in {each.name}, which gives no condition.'


def _near_misses(powers: Powers, me: BaseFighter) -> Iterator[str]:
    for item in (each for each in me.gear if not powers.carried(each).is_usable):
        for name in powers.names("item"):
            if keyword(name).split()[0] in keyword(item.name).split():
                yield f'{me.sheet.name}\'s {quoted(item.name)} does nothing. Did you mean "{name}"?'


def _does_something(entry: Power) -> bool:
    if isinstance(entry, Technique):
        return entry.does_something
    assert isinstance(entry, Condition)
    changes = entry.trait != Trait(escape=skill_of(entry.escape))
    return changes or bool(entry.each_round or getattr(entry, "heals", None))


def _out_of_reach(
    state: BaseState[Any], me: BaseFighter, forms: dict[str, Form], techniques: list[Technique]
) -> Iterator[str]:
    name, most = me.sheet.name, me.energy + me.room_for_energy
    reached = {""}
    for _ in forms:
        reached |= {keyword(form.name) for form in forms.values() if form.comes_after in reached}
    for form in forms.values():
        if keyword(form.name) not in reached:
            yield f"{name} can never reach {form.name}: it comes after {form.after}."
        elif form.lock == AllyFalls() and not state.allies(me):
            yield f"{form.name} waits for an ally to fall, and {name} has none."
    grows = any(form.add or form.percent for form in forms.values())
    priced: list[Form | Technique] = [*forms.values(), *techniques]
    for entry in priced:
        if reason := state.power_rules.why_not_now(state, me, entry):
            yield f"{name} cannot use {entry.name}. {reason}."
        is_first = isinstance(entry, Form) and len(forms) == 1
        if (entry.cost or 0) > most and (is_first or not grows):
            yield f"{name} can never pay the {entry.cost:,} {me.ENERGY} for {entry.name}."
