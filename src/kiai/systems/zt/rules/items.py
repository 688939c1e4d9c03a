"""Using and equipping what a fighter carries."""

from collections.abc import Iterable

from msgspec.structs import replace

from kiai.kernel.offers import AnyField, OneOf, Option
from kiai.kernel.powers.techniques import Usable, Use, use, why_not_usable
from kiai.kernel.records import MAX_NAME
from kiai.systems.zt.entries import Gear
from kiai.systems.zt.sheets import Sheet
from kiai.systems.zt.state import Fight, Fighter, State, Verb


def carried(me: Fighter, name: str) -> Gear | None:
    return next((gear for gear in me.gear if gear.name == name), None)


def pocket(me: Fighter, gear: Gear) -> None:
    """Give a fighter one more item. If they have a different one of that name, it is numbered."""
    name, number = gear.name, 1
    while (same := carried(me, gear.name)) and replace(same, count=gear.count) != gear:
        number += 1
        gear = replace(gear, name=f"{name[: MAX_NAME - 4]} {number}")
    if same:
        me.gear = tuple(replace(g, count=g.held + 1) if g is same else g for g in me.gear)
    else:
        me.gear += (gear,)


def rearm(me: Fighter, old: Sheet) -> None:
    """The GM has changed the sheet. A weapon that it has replaced leaves their hand."""
    sheet = me.sheet
    if sheet.weapons != old.weapons:
        me.restock(sheet.weapons, old.weapons)
    if me.wielding and not any(replace(me.wielding, count=g.count) == g for g in me.gear):
        me.wielding = None
    if not me.wielding and sheet.weapons and sheet.weapons != old.weapons:
        me.wielding = sheet.weapons[0]


def _usable(state: State, me: Fighter, gear: Gear) -> Usable | None:
    return (
        Usable(technique, gear)
        if (technique := state.powers_of(me).carried(gear)).is_usable
        else None
    )


def _why_not_on_oneself(state: State, me: Fighter, gear: Gear) -> str:
    if not (usable := _usable(state, me, gear)):
        return ""
    if usable.technique.aimed_at not in ("self", "ally") or usable.technique.pace == "free":
        return f'{gear.name} is used with "use"'
    return why_not_usable(state, me, usable) or me.why_barred(Use)


class UseItem(Verb, frozen=True, tag="item"):
    """Take a weapon in hand, work a device, or use an item on yourself."""

    aliases = ("use", "equip")

    item: str

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return "" if me.gear else f"{me.name} carries nothing"

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        in_hand = me.wielding.name if me.wielding else None
        options = (
            Option(g.name, g.name, f"{g.name} is already in hand")
            if g.name == in_hand
            else Option(g.name, g.name, _why_not_on_oneself(state, me, g))
            for g in me.gear
        )
        yield OneOf("item", "item", tuple(options))

    def perform(self, fight: Fight, me: Fighter) -> None:
        gear = carried(me, self.item)
        assert gear
        if gear.dice is not None:
            me.wielding = gear
            fight.tell("{} takes {} in hand.", me, gear.name)
        elif usable := _usable(fight.state, me, gear):
            use(fight, me, usable, [me])
        else:
            fight.tell("{} uses {}.", me, gear.name)
