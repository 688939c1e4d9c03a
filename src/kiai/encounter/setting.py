"""A value as it is typed after `set`, read as a file's would be, and made into an edit."""

import re
from collections.abc import Collection, Iterable
from typing import Any

import msgspec
from msgspec import inspect
from msgspec.structs import replace

from kiai.commands.amounts import is_dice, is_max
from kiai.commands.reading import HEALTH, Words
from kiai.commands.words import is_number, leading_phrase, unquoted
from kiai.contract.system import AnySystem
from kiai.encounter import entry_checks, files, scripting
from kiai.encounter.walk import TOP, Walk, Where, as_list, key_of, read_as, with_their_keys
from kiai.errors import Refused
from kiai.kernel.edits.edit import signed
from kiai.kernel.edits.setting import NewValue, Set
from kiai.kernel.edits.slots import Slot, slots
from kiai.kernel.powers.library import SHEET_KEYS
from kiai.kernel.records import MAX_NUMBER, MAX_READING
from kiai.kernel.scenes.tables import Zone
from kiai.kernel.schema import bare, fields_of, whole_number_type
from kiai.kernel.sheets import BaseSheet
from kiai.kernel.state import BaseFighter, BaseState
from kiai.names import STRAIGHT_QUOTES, keyword, quoted, suggestion
from kiai.values import whole_number


def setting_edits(
    system: AnySystem, state: BaseState[Any], ids: Iterable[int], key: str, text: str
) -> list[Set]:
    """An edit for each kind of piece among them, since one key can mean two things."""
    by_slot: dict[tuple[str, str], list[int]] = {}
    values: dict[tuple[str, str], NewValue] = {}
    for piece in map(state.piece, ids):
        own = piece.health_key if key == "health" else key
        if own not in (known := slots(system, piece)):
            raise Refused(f'{piece.name} has no "{own}". {suggestion(own, known)}', field="figure")
        by_slot.setdefault(where := (own, known[own].home), []).append(piece.id)
        values[where] = new_value(text, known[own], own)
        if own in SHEET_KEYS and isinstance(piece, BaseFighter):
            entries = read_value(text, known[own].kind, own)
            check_sheet(system, state, replace(piece.written, **{own: entries}))
    return [
        Set(tuple(each), where[0], values[where], exact=True) for where, each in by_slot.items()
    ]


def new_value(text: str, slot: Slot, key: str) -> NewValue:
    """A sign makes it a change, as in "-30" or "+2d6". A negative value is "=-3"."""
    if bounds := whole_number_type(slot.kind):
        sign, amount = signed(text)
        plain = text.removeprefix("=").strip()
        if sign:
            is_rolled = is_dice(amount)
            return (
                NewValue(None, amount, sign)
                if is_rolled
                else NewValue(whole_number(amount), "", sign)
            )
        if is_max(plain) and slot.home == "meter":
            return NewValue(MAX_READING, sign=1)
        if is_max(plain):
            if bounds.le is None or bounds.le >= MAX_NUMBER:
                raise Refused(f'{key} has no maximum to go to. "max" is for a meter.')
            return NewValue(bounds.le)
        if is_dice(plain):
            return NewValue(dice=plain)
    if isinstance(slot.kind, inspect.VarTupleType) and "{" not in text:
        _check_names(text, slot.kind.item_type)
    return NewValue(msgspec.to_builtins(read_value(_without_equals(text), slot.kind, key)))


def _check_names(text: str, kind: inspect.Type) -> None:
    """A count or a key that is typed beside a name must not become part of it, or another name."""
    if not (record := getattr(bare(kind), "cls", None)):
        return
    keys = {key.replace("_", " "): field for key, field in fields_of(record).items()}
    keys.pop("name", None)
    for item in with_their_keys(as_list(raw_value(text, is_list=True), kind), kind):
        name = keyword(str(item["name"] if isinstance(item, dict) else item))
        ending = re.search(r"(\w+) \d\S*$", name)
        if name in keys or re.match(r"[\dd]*\d(?: |$)", name) or (ending and ending[1] in keys):
            raise Refused(
                f"{quoted(name)} would be taken for a name. Give each key after a comma, as in "
                '"Senzu Bean, count 2". For such a name, write [{ name = "..." }].'
            )


def read_value(text: str, kind: inspect.Type, key: str) -> Any:
    """A value as it is typed on a line, which may be as in a file or plainer."""
    walk = Walk()
    raw = raw_value(text, is_list=isinstance(kind, inspect.VarTupleType))
    value = walk.read(raw, kind, TOP.key(key))
    walk.refuse_if_flawed()
    return value


def raw_value(text: str, *, is_list: bool) -> object:
    if text.startswith(("[", "{")):
        try:
            return files.loads(f"value = {text.translate(STRAIGHT_QUOTES)}")["value"]
        except (ValueError, RecursionError):
            text = text.strip("[]") if is_list else text
    if not is_list:
        return unquoted(text)
    is_one_quote = text.translate(STRAIGHT_QUOTES).count('"') == 2
    items = (
        unquoted(item.strip()) for item in (unquoted(text) if is_one_quote else text).split(",")
    )
    return [item for item in items if keyword(item) not in ("", "none")]


def typed_value(record: Any, key: str, text: str) -> object:
    """As a file would have it. A place needs no brackets."""
    kind = bare(field.type) if (field := fields_of(record).get(key)) else None
    if isinstance(kind, inspect.TupleType):
        return re.findall(r"[^\s,x()\[\]]+", text)
    return raw_value(text, is_list=isinstance(kind, inspect.VarTupleType))


def checked_zone(system: AnySystem, state: BaseState[Any], table: object, id: int) -> Zone:
    """A zone that is to have that id in a fight under way."""
    zone: Zone = read_as(table, Zone)
    zones = state.script.zones
    setup = system.setup(zone=(*zones[:id], zone, *zones[id + 1 :]))
    problems = (*scripting.problems(setup), *entry_checks.problems(system, state.powers, zone))
    flaws = [(str(each.path[-1]), each.message) for each in problems]
    if flaws := flaws or list(scripting.zone_flaws(state, zone)):
        raise Refused.of([TOP.key(key).problem(message) for key, message in flaws])
    return zone


def _without_equals(text: str) -> str:
    number = text.removeprefix("=").strip()
    return number if is_number(number.replace(" ", "")) else text


def check_sheet(system: AnySystem, state: BaseState[Any], sheet: BaseSheet) -> None:
    if problem := system.sheet_problem(state, sheet):
        raise Refused(problem)
    if problems := list(entry_checks.problems(system, state.powers, sheet)):
        raise Refused.of(
            [Where.within(sheet, each.path).problem(each.message) for each in problems]
        )


def take_figure(
    line: Words, system: AnySystem, known: Collection[str], health: str, owner: str
) -> str:
    """A key of a fighter or thing, by any game's word for it."""
    words = line.left
    place = int(len(words) > 2 and keyword(words[0]) in ("max", "maximum"))
    if words and keyword(words[place]) in HEALTH.difference(known):
        words[place] = health
    is_longer = any(leading_phrase(words, key) for key in known)  # as "energy attack" is
    energy = system.fighter.energy_key
    if energy in known and not is_longer and leading_phrase(words[place:], "energy") == 1:
        words[place] = energy
    if place:
        words[0] = "max"
    elif words and (key := key_of(words[0], system.sheet)) in known:
        words[0] = key
    return line.key(known, owner)
