"""What the telling of every form, technique and signature attack has in common."""

from typing import Any

from kiai.kernel.fight import AnyFight
from kiai.kernel.powers.entries import Power
from kiai.kernel.rulings import OWN
from kiai.kernel.state import BaseFighter


def origin_of(fight: AnyFight, entry: Power) -> str:
    """The ruling to cite."""
    if fight.events is None:
        return ""
    powers = fight.state.powers
    return powers.ruling_for(original) if (original := powers.original(entry)) else OWN


def shout(fight: AnyFight, me: BaseFighter, entry: Any) -> None:
    """The first time in a fight. After that it would wear thin."""
    if entry.shout and entry.name not in me.spent:
        fight.say(me, entry.shout)


def price(me: BaseFighter, cost: int | None, more: str = "") -> str:
    """The end of a sentence about fighter {0}."""
    paid = [f"{cost:,} {me.ENERGY}"] if cost else []
    words = ", ".join([*paid, *filter(None, [more])])
    return (f" ({words})." if words else ".") + (f"{{0:{me.energy_key}}}" if cost else "")


def why_too_dear(me: BaseFighter, name: str, cost: int | None) -> str:
    if cost and cost > me.energy:
        return f"{name} costs {cost:,} {me.ENERGY}, and {me.name} has {me.energy:,} to spend"
    return ""


def announce(fight: AnyFight, me: BaseFighter, attack: Any) -> None:
    """One of the sheet's own attacks is being made."""
    if attack.name not in me.spent:
        shout(fight, me, attack)
        me.mark_used(attack.name)
