"""The figures that can be set, and where each is kept."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import inspect
from msgspec.structs import replace

from kiai.errors import Problem, Refused
from kiai.kernel.hooks import AnyHooks
from kiai.kernel.powers.library import SHEET_KEYS
from kiai.kernel.records import Name, Note, Reading, Record
from kiai.kernel.schema import fields_of, type_info, whole_number_type
from kiai.kernel.sheets import BaseSheet
from kiai.kernel.state import BaseFighter, BaseState, Piece
from kiai.names import listed
from kiai.values import whole_number


class Slot(NamedTuple):
    home: Literal["meter", "piece", "sheet"]
    attribute: str
    declared: Any
    """The type of what it may hold."""

    @property
    def kind(self) -> inspect.Type:
        return type_info(self.declared)


@cache
def record_slots(record: Any) -> Mapping[str, Slot]:
    declared = {each.name: each.type for each in msgspec.structs.fields(record)}
    return {key: Slot("sheet", f.name, declared[f.name]) for key, f in fields_of(record).items()}


def slots(system: AnyHooks, piece: Piece) -> Mapping[str, Slot]:
    """Each figure, by the word that the GM types. A meter's word means its current value."""
    kind: Any = type(piece)
    return slots_of(system, kind)


@cache
def slots_of(system: AnyHooks, kind: type[Piece]) -> Mapping[str, Slot]:
    found = {key: Slot("meter", key, Reading) for key in kind.METERS}
    own: dict[str, Any] = {"name": Name, **system.settable}
    if issubclass(kind, BaseFighter):
        own |= {"side": Name, "surprised": bool}
    for key, declared in own.items():
        if key in kind.__struct_fields__:
            found[key] = Slot("piece", key, declared)
    if issubclass(kind, BaseFighter):
        for key, slot in record_slots(system.sheet).items():
            if key not in BaseSheet.__struct_fields__ or key in (*SHEET_KEYS, "size", "look"):
                found.setdefault(f"max_{key}" if key in kind.METERS else key, slot)
        found |= {key: Slot("sheet", key, Note) for key in ("note", "background")}
    return found


def table_slots(state: BaseState[Any], table: str) -> Mapping[str, Slot]:
    return record_slots(getattr(state, table).__class__)


def in_words(value: object) -> str:
    """A value as the story tells it. An item or a technique goes by its name."""
    match value:
        case None | ():
            return "none"
        case bool():
            return str(value).lower()
        case int():
            return f"{value:,}"
        case tuple():
            return listed(map(in_words, value))
        case Record() if name := getattr(value, "name", ""):
            count = getattr(value, "count", None) or 1
            return f"{name} x{count:,}" if count > 1 else name
    return str(value)


def with_value(record: Any, key: str, slot: Slot, value: object) -> Any:
    """A copy of the record, if the value suits that key and the others."""
    changed = replace(record, **{slot.attribute: within_bounds(key, slot, value)})
    if flaws := [Problem((key,), message, key) for key, message in changed.flaws()]:
        raise Refused.of(flaws)
    return changed


def within_bounds(key: str, slot: Slot, value: Any) -> Any:
    if type(value) is int and (bounds := whole_number_type(slot.kind)):
        try:
            whole_number(value, bounds.ge, bounds.le)
        except Refused as refusal:
            raise Refused.of([Problem((key,), str(refusal), key)]) from None
    return value


def setting_in_words(key: str, value: object) -> str:
    """As in "self stop on", or "move thru set to add"."""
    name = key.replace("_", " ")
    if isinstance(value, bool):
        return f"{name} {'on' if value else 'off'}"
    return f"{name} set to {in_words(value)}"
