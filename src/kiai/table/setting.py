"""The GM's `set`: any figure of a fighter, a thing, the scene or the switches."""

import re
from collections.abc import Iterator
from copy import copy
from typing import Any, Literal, NamedTuple

from msgspec import inspect
from msgspec.structs import replace

from kiai.encounter import files
from kiai.encounter.values import whole_number
from kiai.encounter.walk import Walk, fields_of, type_info
from kiai.errors import Refused
from kiai.kernel.arithmetic import clamp
from kiai.kernel.fight import AnyFight
from kiai.kernel.sheets import BaseSheet, Name, Note, Reading, Record
from kiai.kernel.state import BaseFighter, BaseState, Piece
from kiai.kernel.system import AnySystem
from kiai.names import STRAIGHT_QUOTES, fold, keyword
from kiai.table.edits import after_leaving, bring_back, present, side_called
from kiai.table.moment import Moment
from kiai.table.playing import Input
from kiai.table.words import is_number, unquoted

_CHANGE = re.compile(r"[-+−] ?\d[\d,_]*")


class Slot(NamedTuple):
    """Where a figure is kept, and what it may hold."""

    home: Literal["meter", "piece", "sheet"]
    attribute: str
    kind: inspect.Type


def _record_slots(record: type[Record]) -> Iterator[tuple[str, Slot]]:
    for key, field in fields_of(record).items():
        yield key, Slot("sheet", field.name, field.type)


def slots(system: AnySystem, piece: Piece) -> dict[str, Slot]:
    """By the word that the GM types. A meter's own word means its current value."""
    found = {key: Slot("meter", key, type_info(Reading)) for key in piece.METERS}
    own: dict[str, Any] = {"name": Name, **system.settable}
    if isinstance(piece, BaseFighter):
        own |= {"side": Name, "surprised": bool}
    for key, declared in own.items():
        if hasattr(piece, key):
            found[key] = Slot("piece", key, type_info(declared))
    if isinstance(piece, BaseFighter):
        for key, slot in _record_slots(system.sheet):
            if key not in BaseSheet.__struct_fields__:
                found.setdefault(f"max_{key}" if key in piece.METERS else key, slot)
        found["note"] = Slot("sheet", "note", type_info(Note))
    return found


def table_slots(state: BaseState[Any], table: str) -> dict[str, Slot]:
    record = getattr(state, table)
    return dict(_record_slots(type(record))) if record else {}


def read_value(text: str, kind: inspect.Type, key: str) -> Any:
    """A value as it is typed on a line, which may be as in a file or plainer."""
    walk = Walk()
    value = walk.read(raw_value(text, is_list=isinstance(kind, inspect.VarTupleType)), kind, (key,))
    if walk.problems:
        raise Refused("\n".join(walk.problems))
    return value


def raw_value(text: str, *, is_list: bool) -> object:
    if text.startswith(("[", "{")):
        try:
            return files.loads(f"value = {text.translate(STRAIGHT_QUOTES)}")["value"]
        except (ValueError, RecursionError):
            text = text.strip("[]") if is_list else text
    if not is_list:
        return unquoted(text)
    items = (unquoted(item.strip()) for item in text.split(","))
    return [item for item in items if keyword(item) not in ("", "none")]


def _new_value(text: str, now: object, slot: Slot, key: str) -> Any:
    """A sign makes it a change, as in "-30". A negative value is "=-3"."""
    if type(now) is int and _CHANGE.fullmatch(text):
        text = str(now + whole_number(text.replace(" ", "")))
    return read_value(_without_equals(text), slot.kind, key)


def _without_equals(text: str) -> str:
    number = text.removeprefix("=").strip()
    return number if is_number(number.replace(" ", "")) else text


def _with(record: Any, slot: Slot, value: object) -> Any:
    changed = replace(record, **{slot.attribute: value})
    if problems := [f"{key}: {message}" for key, message in changed.problems()]:
        raise Refused("\n".join(problems))
    return changed


class Set(Input, frozen=True, tag="set"):
    ids: tuple[int, ...]
    key: str
    text: str

    def apply(self, fight: AnyFight, moment: Moment) -> None:
        for piece in present(fight.state, self.ids):
            slot, before = slots(fight.system, piece)[self.key], copy(piece)
            if slot.home == "meter":
                self._set_meter(fight, piece, before)
                continue
            if slot.home == "sheet":
                assert isinstance(piece, BaseFighter)
                shown = self._set_on_sheet(fight, piece, slot)
            else:
                shown = self._set_on_piece(fight, piece, slot)
            fight.system.refit(fight, piece, before)
            label = self.key.replace("_", " ")
            fight.note("The GM changes {1}'s {2}{3:secret}.", piece, before, label, f" to {shown}")
        after_leaving(fight)

    def _shown(self, value: object) -> str:
        return f"{value:,}" if type(value) is int else unquoted(self.text)

    def _set_on_sheet(self, fight: AnyFight, fighter: BaseFighter, slot: Slot) -> str:
        now = getattr(fighter.sheet, slot.attribute)
        if now is None:
            now = fight.system.figures(fight.state, fighter).get(self.key.removeprefix("max_"))
        value = _new_value(self.text, now, slot, self.key)
        fighter.sheet = _with(fighter.sheet, slot, value)
        if problem := fight.system.sheet_problem(fight.state, fighter.sheet):
            raise Refused(problem)
        return self._shown(value)

    def _set_on_piece(self, fight: AnyFight, piece: Piece, slot: Slot) -> str:
        state = fight.state
        value = _new_value(self.text, getattr(piece, slot.attribute), slot, self.key)
        if self.key == "name":
            others = (other for other in (*state.fighters, *state.things) if other is not piece)
            if any(fold(other.name) == fold(value) for other in others):
                raise Refused(f'The name "{value}" is taken.')
        if self.key == "side" and isinstance(piece, BaseFighter):
            fight.change_side(piece, side_called(state, value))
        else:
            setattr(piece, slot.attribute, value)
        return self._shown(value)

    def _set_meter(self, fight: AnyFight, piece: Piece, before: Piece) -> None:
        key, meter = self.key, piece.meter(self.key)
        if _CHANGE.fullmatch(self.text):
            value = clamp(meter.now + whole_number(self.text.replace(" ", "")), 0, meter.max)
        else:
            value = read_value(_without_equals(self.text), type_info(Reading), key)
        if value > meter.max:
            raise Refused(f"{piece.name}'s {piece.METERS[key]} can be at most {meter.max:,}.")
        setattr(piece, key, value)
        is_health = key == piece.health_key
        if is_health and value and not meter.now and piece.out:
            bring_back(fight, piece)
        fight.system.refit(fight, piece, before)
        fight.note(f"The GM changes {{0}}'s {{1}}.{{0:{key}}}", piece, piece.METERS[key])
        if is_health and not value and not piece.out and isinstance(piece, BaseFighter):
            fight.tell("{} is out.", piece)
            fight.take_out(piece, "out")


class SetTable(Input, frozen=True, tag="set table"):
    """A switch, or a key of the scene, from now on."""

    table: Literal["rules", "scene"]
    key: str
    text: str

    def apply(self, fight: AnyFight, moment: Moment) -> None:
        state = fight.state
        slot, record = table_slots(state, self.table)[self.key], getattr(state, self.table)
        value = _new_value(self.text, getattr(record, slot.attribute), slot, self.key)
        setattr(state, self.table, _with(record, slot, value))
        for piece in state.pieces():
            fight.system.refit(fight, piece, copy(piece))
        fight.note("From now on: {} = {}.", self.key, unquoted(self.text))
