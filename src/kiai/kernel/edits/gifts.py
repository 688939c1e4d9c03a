"""Handing out a form, a technique or an item, and opening a locked form."""

from copy import copy
from typing import Any

from msgspec.structs import replace

from kiai.errors import Refused
from kiai.kernel.arithmetic import clamp
from kiai.kernel.edits.edit import Edit, fighters_among, roll_for_gm
from kiai.kernel.fight import AnyFight
from kiai.kernel.hooks import AnyHooks
from kiai.kernel.powers.figures import refigure
from kiai.kernel.powers.forms import forms_of
from kiai.kernel.powers.library import SHEET_KEYS, Powers
from kiai.kernel.records import MAX_NUMBER, MAX_PIECES
from kiai.kernel.state import BaseFighter, BaseState
from kiai.names import keyword


def as_a_gift(state: BaseState[Any], me: BaseFighter, table: str, given: Any) -> Any:
    """The GM's word overrules whatever makes an entry only for others, such as their race."""
    entry = state.powers_of(me).find(table, given) if isinstance(given, str) else None
    if not (entry and state.power_rules.why_unsuited(me, entry)):
        return given
    return state.power_rules.for_anyone(type(entry)(name=entry.name))


class Give(Edit, frozen=True, tag="give"):
    ids: tuple[int, ...]
    key: str
    name: str
    count: int = 1
    dice: str = ""
    """What is rolled in place of the count. One roll serves for all."""

    def apply(self, fight: AnyFight) -> None:
        is_built_in = self.key == "techniques" and self.name in fight.system.sheet.BUILT_IN
        if not (is_built_in or fight.state.powers.find(SHEET_KEYS[self.key], self.name)):
            raise Refused(f"There is no {SHEET_KEYS[self.key]} {self.name} by then.")
        count = clamp(roll_for_gm(fight, self.dice), 1, MAX_NUMBER) if self.dice else self.count
        for fighter in fighters_among(fight.state, self.ids):
            before = copy(fighter)
            if len(getattr(fighter.written, self.key)) >= MAX_PIECES:
                raise Refused(f"A sheet may have at most {MAX_PIECES} {self.key}.")
            if self.key == "items":
                self._hand_over(fight, fighter, count)
            else:
                self._teach(fight, fighter)
            fight.system.refit(fight, fighter, before)
            what = f"{self.name} x{count:,}" if count > 1 else self.name
            fight.confide("The GM gives {0} {1}.", fighter, what, kind="note")

    def _is_it(self, entry: object) -> bool:
        return keyword(getattr(entry, "name", str(entry))) == keyword(self.name)

    def _teach(self, fight: AnyFight, me: BaseFighter) -> None:
        if any(map(self._is_it, known := getattr(me.written, self.key))):
            raise Refused(f"{me.name} has {self.name} already.")
        gift = as_a_gift(fight.state, me, SHEET_KEYS[self.key], self.name)
        refigure(fight.state, me, replace(me.written, **{self.key: (*known, gift)}))

    def _hand_over(self, fight: AnyFight, me: BaseFighter, more: int) -> None:
        item = next(filter(self._is_it, me.gear), None)
        count = min(MAX_NUMBER, more + (item.held if item else 0))
        gift = as_a_gift(fight.state, me, "item", self.name)
        item = item or (fight.system.item(name=gift) if isinstance(gift, str) else gift)
        me.restock((replace(item, count=count),), ())
        if not any(map(self._is_it, me.written.items)):
            refigure(fight.state, me, replace(me.written, items=(*me.written.items, item)))


class Unlock(Edit, frozen=True, tag="unlock"):
    ids: tuple[int, ...]
    form: str

    def apply(self, fight: AnyFight) -> None:
        fighters = fighters_among(fight.state, self.ids)
        if not (knowing := [f for f in fighters if self.form in forms_of(fight.state, f)]):
            raise Refused(f"{fighters[0].name} has no form {self.form}.")
        for fighter in knowing:
            fighter.unlocked += (self.form,) if self.form not in fighter.unlocked else ()
            fight.confide("The GM unlocks {1} for {0}.", fighter, self.form, kind="note")


def on_offer(system: AnyHooks, known: Powers) -> dict[str, str]:
    """Each name, and the key of the sheet that it goes under."""
    found = dict.fromkeys(system.sheet.BUILT_IN, "techniques")
    for key, table in SHEET_KEYS.items():
        found |= dict.fromkeys(known.names(table), key)
    return found


def giving(key: str, ids: tuple[int, ...], what: str, count: int | str) -> Give:
    if count != 1 and key != "items":
        raise Refused(f"Only an item is counted, and {what} is not one.", field="count")
    if isinstance(count, str):
        return Give(ids, key, what, dice=count)
    return Give(ids, key, what, count)
