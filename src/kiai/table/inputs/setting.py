"""The GM's `set`: any figure of a fighter, a thing, the scene or the switches."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from functools import cache, partial
from typing import Any, Literal, NamedTuple

from msgspec import inspect
from msgspec.structs import replace

from kiai.commands.words import is_number, unquoted
from kiai.contract.system import AnySystem
from kiai.encounter import files
from kiai.encounter.walk import TOP, Walk, fields_of, type_info, whole_number_type
from kiai.errors import Refused
from kiai.kernel.arithmetic import clamp
from kiai.kernel.fight import AnyFight
from kiai.kernel.powers.figures import numbers_of, refigure
from kiai.kernel.powers.forms import drop, forms_of, open_locks
from kiai.kernel.powers.library import SHEET_KEYS
from kiai.kernel.records import MAX_NUMBER, Name, Note, Reading, Record
from kiai.kernel.sheets import BaseSheet
from kiai.kernel.state import BaseFighter, BaseState, Piece
from kiai.names import STRAIGHT_QUOTES, fold, keyword, listed
from kiai.table.apply import Input
from kiai.table.inputs import amounts
from kiai.table.inputs.edits import after_leaving, bring_back, check_sheet, present, side_called
from kiai.table.inputs.powers import as_a_gift
from kiai.table.snapshot import Snapshot
from kiai.values import whole_number


class Slot(NamedTuple):
    """Where a figure is kept, and what it may hold."""

    home: Literal["meter", "piece", "sheet"]
    attribute: str
    kind: inspect.Type


def record_slots(record: type[Record]) -> Iterator[tuple[str, Slot]]:
    for key, field in fields_of(record).items():
        yield key, Slot("sheet", field.name, field.type)


def slots(system: AnySystem, piece: Piece) -> Mapping[str, Slot]:
    """By the word that the GM types. A meter's own word means its current value."""
    kind: Any = type(piece)
    return slots_of(system, kind)


@cache
def slots_of(system: AnySystem, kind: type[Piece]) -> Mapping[str, Slot]:
    found = {key: Slot("meter", key, type_info(Reading)) for key in kind.METERS}
    own: dict[str, Any] = {"name": Name, **system.settable}
    if issubclass(kind, BaseFighter):
        own |= {"side": Name, "surprised": bool}
    for key, declared in own.items():
        if key in kind.__struct_fields__:
            found[key] = Slot("piece", key, type_info(declared))
    if issubclass(kind, BaseFighter):
        for key, slot in record_slots(system.sheet):
            if key not in BaseSheet.__struct_fields__ or key in SHEET_KEYS:
                found.setdefault(f"max_{key}" if key in kind.METERS else key, slot)
        found["note"] = Slot("sheet", "note", type_info(Note))
    return found


def table_slots(state: BaseState[Any], table: str) -> dict[str, Slot]:
    record = getattr(state, table)
    return dict(record_slots(type(record))) if record else {}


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


def _number(fight: AnyFight, text: str) -> int:
    return amounts.roll(fight, text) if amounts.is_dice(text) else whole_number(text)


def _change(fight: AnyFight, text: str) -> int | None:
    """A sign makes it a change, as in "-30" or "+2d6". A negative value is "=-3"."""
    sign, amount = amounts.signed(text)
    return sign * _number(fight, amount) if sign else None


def _new_value(fight: AnyFight, text: str, now: object, slot: Slot, key: str) -> Any:
    if whole := whole_number_type(slot.kind):
        if type(now) is int and (change := _change(fight, text)) is not None:
            text = str(now + change)
        elif amounts.is_max(text):
            if whole.le is None or whole.le >= MAX_NUMBER:
                raise Refused(f'{key} has no maximum to go to. "max" is for a meter.')
            text = str(whole.le)
        elif amounts.is_dice(text := text.removeprefix("=").strip()):
            text = str(amounts.roll(fight, text))
    return read_value(_without_equals(text), slot.kind, key)


def _without_equals(text: str) -> str:
    number = text.removeprefix("=").strip()
    return number if is_number(number.replace(" ", "")) else text


def _with(record: Any, slot: Slot, value: object) -> Any:
    changed = replace(record, **{slot.attribute: value})
    if flaws := [TOP.key(key).problem(message) for key, message in changed.flaws()]:
        raise Refused.of(flaws)
    return changed


def _meters_changed(piece: Piece, before: Piece) -> list[str]:
    return [key for key in piece.METERS if getattr(piece, key) != getattr(before, key)]


def _showing(keys: Iterable[str]) -> str:
    """The end of a template, with those meters of the first piece that it names."""
    return "".join(f"{{0:{key}}}" for key in dict.fromkeys(keys))


class Set(Input, frozen=True, tag="set"):
    ids: tuple[int, ...]
    key: str
    text: str
    exact: bool = False
    """Whether a value that the rules would not leave as it is set is refused, or only cut down."""

    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        for piece in present(fight.state, self.ids):
            slot, before = slots(fight.system, piece)[self.key], copy(piece)
            if slot.home == "meter":
                self._set_meter(fight, piece, before)
                continue
            if slot.home == "sheet":
                assert isinstance(piece, BaseFighter)
                value = self._set_on_sheet(fight, piece, slot)
            else:
                value = self._set_on_piece(fight, piece, slot)
            fight.system.refit(fight, piece, before)
            if slot.home == "piece" and getattr(piece, slot.attribute) != value:
                self._refuse(fight, f"{piece.name}'s {self.key} cannot be {self.text} now")
            self._tell(fight, piece, before, value)
            if isinstance(piece, BaseFighter) and piece.form not in (
                "",
                *forms_of(fight.state, piece),
            ):
                drop(fight, piece)
        after_leaving(fight)

    def _refuse(self, fight: AnyFight, what: str) -> None:
        if self.exact:
            rule = fight.system.limits.get(self.key)
            raise Refused(f"{what}: {rule}." if rule else f"{what}.")

    def _tell(self, fight: AnyFight, piece: Piece, before: Piece, value: object) -> None:
        label = self.key.replace("_", " ")
        if piece == before:
            fight.note_for_gm("{}'s {} is that already.", piece, label)
            return
        told = "The GM changes {1}'s {2}{3:secret}." + _showing(_meters_changed(piece, before))
        fight.note(
            told, piece, before, label, f" to {in_words(value)}{self._in_force(piece, value)}"
        )

    def _in_force(self, piece: Piece, value: object) -> str:
        """What a form or a condition makes of a figure of the sheet."""
        key = self.key.removeprefix("max_")
        if not (isinstance(piece, BaseFighter) and piece.traits and type(value) is int):
            return ""
        if key not in numbers_of(piece.sheet.__class__) or (now := piece.sheet.figure(key)) in (
            value,
            None,
        ):
            return ""
        return f", which {listed(each.label for each in piece.effects if each.trait)} makes {now:,}"

    def _set_on_sheet(self, fight: AnyFight, fighter: BaseFighter, slot: Slot) -> object:
        written = fighter.written
        now = getattr(written, slot.attribute)
        if now is None and whole_number_type(slot.kind):
            now = fight.state.power_rules.outfitted(fight.state, written).figure(
                self.key.removeprefix("max_")
            )
        value = _new_value(fight, self.text, now, slot, self.key)
        if self.key in ("forms", "techniques"):
            granted = partial(as_a_gift, fight.state, fighter, SHEET_KEYS[self.key])
            value = tuple(each if each in now else granted(each) for each in value)
        check_sheet(fight, sheet := _with(written, slot, value))
        refigure(fight.state, fighter, sheet)
        if sheet.items != written.items:
            fighter.restock(
                tuple(map(fight.state.powers_of(fighter).stocked, sheet.items)), written.items
            )
        return value

    def _set_on_piece(self, fight: AnyFight, piece: Piece, slot: Slot) -> object:
        state = fight.state
        value = _new_value(fight, self.text, getattr(piece, slot.attribute), slot, self.key)
        if self.key == "name":
            others = (other for other in (*state.fighters, *state.things) if other is not piece)
            if any(fold(other.name) == fold(value) for other in others):
                raise Refused(f'The name "{value}" is taken.')
        if self.key == "side" and isinstance(piece, BaseFighter):
            fight.change_side(piece, value := side_called(state, value))
        else:
            setattr(piece, slot.attribute, value)
        return value

    def _set_meter(self, fight: AnyFight, piece: Piece, before: Piece) -> None:
        key, meter, label = self.key, piece.meter(self.key), piece.METERS[self.key]
        text = self.text.removeprefix("=").strip()
        change = meter.max if amounts.is_max(text) else _change(fight, self.text)
        if change is not None:
            value = clamp(meter.now + change, 0, meter.max)
        elif amounts.is_dice(text):
            value = clamp(amounts.roll(fight, text), 0, meter.max)
        elif (value := read_value(text, type_info(Reading), key)) > meter.max:
            raise Refused(f"{piece.name}'s {label} can be at most {meter.max:,}.")
        setattr(piece, key, value)
        is_health = key == piece.health_key
        if is_health and value and not meter.now and piece.out:
            bring_back(fight, piece)
        fight.system.refit(fight, piece, before)
        now = piece.meter(key).now
        if change is None and now != value:
            self._refuse(fight, f"{piece.name}'s {label} can be at most {now:,} now")
        if now == meter.now:
            fight.note_for_gm("{0}'s {1} stays as it is." + _showing([key]), piece, label)
        else:
            meters = _showing([key, *_meters_changed(piece, before)])
            fight.note("The GM changes {0}'s {1}." + meters, piece, label)
        if is_health and not value and not piece.out and isinstance(piece, BaseFighter):
            fight.tell("{} is out.", piece)
            fight.take_out(piece, "out")
        elif isinstance(piece, BaseFighter):
            open_locks(fight, piece)


class SetTable(Input, frozen=True, tag="set table"):
    """A switch, or a key of the scene, from now on."""

    table: Literal["rules", "scene"]
    key: str
    text: str

    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        state = fight.state
        slot, record = table_slots(state, self.table)[self.key], getattr(state, self.table)
        value = _new_value(fight, self.text, getattr(record, slot.attribute), slot, self.key)
        setattr(state, self.table, _with(record, slot, value))
        for piece in state.pieces():
            fight.system.refit(fight, piece, copy(piece))
        fight.note("From now on: {} = {}.", self.key, in_words(value))
