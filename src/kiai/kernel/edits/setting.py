"""Setting any figure of a fighter, a thing, the scene or the switches."""

from collections.abc import Iterable
from copy import copy
from functools import partial
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from kiai.errors import Refused
from kiai.kernel.arithmetic import clamp
from kiai.kernel.board import relocate_everyone
from kiai.kernel.edits.edit import Edit, present, roll_for_gm, side_called
from kiai.kernel.edits.gifts import as_a_gift
from kiai.kernel.edits.slots import (
    Slot,
    in_words,
    setting_in_words,
    slots,
    table_slots,
    with_value,
    within_bounds,
)
from kiai.kernel.events import Part
from kiai.kernel.fight import AnyFight
from kiai.kernel.powers.figures import numbers_of, refigure
from kiai.kernel.powers.forms import drop, forms_of
from kiai.kernel.powers.library import SHEET_KEYS
from kiai.kernel.scenery import Scenery
from kiai.kernel.schema import whole_number_type
from kiai.kernel.state import BaseFighter, BaseState, Piece
from kiai.names import fold, listed


class NewValue(Struct, frozen=True, omit_defaults=True):
    value: Any = None
    """The value, in plain JSON types."""
    dice: str = ""
    """What is rolled in its place."""
    sign: Literal[-1, 0, 1] = 0
    """Unless it is 0, the number is taken from or added to the present one."""

    def after(self, fight: AnyFight, now: Any, slot: Slot) -> Any:
        if not (self.sign or self.dice):
            return msgspec.convert(self.value, slot.declared)
        number = roll_for_gm(fight, self.dice) if self.dice else self.value
        return (now or 0) + self.sign * number if self.sign else number


def _meters_changed(piece: Piece, before: Piece) -> list[str]:
    return [key for key in piece.METERS if getattr(piece, key) != getattr(before, key)]


def _showing(keys: Iterable[str]) -> str:
    """The end of a template, with those meters of the first piece that it names."""
    return "".join(f"{{0:{key}}}" for key in dict.fromkeys(keys))


def _follow_a_renamed_side(state: BaseState[Any], before: list[str]) -> None:
    """A side all of whom go over to a new one has only changed its name."""
    gone, new = set(before) - set(state.sides), set(state.sides) - set(before)
    if len(gone) == len(new) == 1 and state.script.sides:
        sides = (min(new) if side in gone else side for side in state.script.sides)
        state.script = replace(state.script, sides=tuple(sides))


class Set(Edit, frozen=True, tag="set"):
    ids: tuple[int, ...]
    key: str
    to: NewValue
    exact: bool = False
    """Whether a value that the rules would not leave as it is set is refused, or only cut down."""

    def apply(self, fight: AnyFight) -> None:
        sides = fight.state.sides
        for piece in present(fight.state, self.ids, offstage_too=self.key == "side"):
            slot, before = slots(fight.system, piece)[self.key], copy(piece)
            if slot.home == "meter":
                self._set_meter(fight, piece, before, slot)
                continue
            if slot.home == "sheet":
                assert isinstance(piece, BaseFighter)
                value = self._set_on_sheet(fight, piece, slot)
            else:
                value = self._set_on_piece(fight, piece, slot)
            fight.system.refit(fight, piece, before)
            if slot.home == "piece" and getattr(piece, slot.attribute) != value:
                self._refuse(fight, f"{piece.name}'s {self.key} cannot be {in_words(value)} now")
            self._tell(fight, piece, before, value)
            if isinstance(piece, BaseFighter) and isinstance(before, BaseFighter):
                if piece.form in forms_of(fight.state, before).keys() - forms_of(
                    fight.state, piece
                ):
                    drop(fight, piece)
        if self.key == "side":
            _follow_a_renamed_side(fight.state, sides)

    def _refuse(self, fight: AnyFight, what: str) -> None:
        if self.exact:
            rule = fight.system.limits.get(self.key)
            raise Refused(f"{what}: {rule}." if rule else f"{what}.")

    def _tell(self, fight: AnyFight, piece: Piece, before: Piece, value: object) -> None:
        label = self.key.replace("_", " ")
        if piece == before:
            fight.note_for_gm(
                "{}'s {} is that already{}.", piece, label, self._in_force(piece, value)
            )
            return
        if self.key == "note":
            fight.note_for_gm("The GM changes {}'s note to {}.", piece, in_words(value))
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
        value = self.to.after(fight, now, slot)
        if self.key in ("forms", "techniques"):
            granted = partial(as_a_gift, fight.state, fighter, SHEET_KEYS[self.key])
            value = tuple(each if each in now else granted(each) for each in value)
        sheet = with_value(written, self.key, slot, value)
        if problem := fight.system.sheet_problem(fight.state, sheet):
            raise Refused(problem)
        refigure(fight.state, fighter, sheet)
        if sheet.items != written.items:
            fighter.restock(
                tuple(map(fight.state.powers_of(fighter).stocked, sheet.items)), written.items
            )
        return value

    def _set_on_piece(self, fight: AnyFight, piece: Piece, slot: Slot) -> object:
        state = fight.state
        value = self.to.after(fight, getattr(piece, slot.attribute), slot)
        within_bounds(self.key, slot, value)
        if self.key == "name":
            others = (other for other in (*state.fighters, *state.things) if other is not piece)
            if any(fold(other.name) == fold(value) for other in others):
                raise Refused(f'The name "{value}" is taken.')
        if self.key == "side" and isinstance(piece, BaseFighter):
            fight.change_side(piece, value := side_called(state, value))
        else:
            setattr(piece, slot.attribute, value)
        return value

    def _set_meter(self, fight: AnyFight, piece: Piece, before: Piece, slot: Slot) -> None:
        key = self.key
        meter = piece.meter(self.key)
        label = piece.METERS[self.key]
        value = self.to.after(fight, meter.now, slot)
        if self.to.sign or self.to.dice:
            value = clamp(value, 0, meter.max)
        elif value > meter.max:
            raise Refused(f"{piece.name}'s {label} can be at most {meter.max:,}.")
        is_health = key == piece.health_key
        if is_health and not value and piece.offstage:
            raise Refused(f'{piece.name} has yet to enter. "remove" calls that off.')
        setattr(piece, key, value)
        if is_health and value and not meter.now and piece.out:
            fight.bring_back(piece)
        fight.system.refit(fight, piece, before)
        now = piece.meter(key).now
        if not self.to.sign and now != value:
            self._refuse(fight, f"{piece.name}'s {label} can be at most {now:,} now")
        if now == meter.now:
            fight.note_for_gm("{0}'s {1} stays as it is." + _showing([key]), piece, label)
        else:
            meters = _showing([key, *_meters_changed(piece, before)])
            change = Part(
                f" from {meter.now:,} to {now:,}", side=piece.side or None, health=is_health
            )
            fight.note("The GM changes {0}'s {1}{2}." + meters, piece, label, change)
            if before.out and not piece.out:
                fight.note("{} is back in the fight.", piece)
        if is_health and not value and not piece.out and isinstance(piece, BaseFighter):
            fight.tell("{} is out.", piece)
            fight.take_out(piece, "out")


class SetTable(Edit, frozen=True, tag="set table"):
    """A switch, or a key of the scene, from now on."""

    table: Literal["rules", "scene"]
    key: str
    to: NewValue

    def apply(self, fight: AnyFight) -> None:
        state = fight.state
        slot, record = table_slots(state, self.table)[self.key], getattr(state, self.table)
        value = self.to.after(fight, getattr(record, slot.attribute), slot)
        setattr(state, self.table, with_value(record, self.key, slot, value))
        fight.system.lay_out(state)
        relocate_everyone(state)
        for piece in state.pieces():
            fight.system.refit(fight, piece, copy(piece))
        note = fight.note_for_gm if self.key in Scenery.__struct_fields__ else fight.note
        note("From now on: {}.", setting_in_words(self.key, value))
