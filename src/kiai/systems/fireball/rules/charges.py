"""Building a special attack up, stage by stage."""

from bisect import bisect_right

from kiai.kernel.offers import OneOf, Option
from kiai.kernel.powers.telling import announce
from kiai.systems.fireball.sheets import Special
from kiai.systems.fireball.state import Charge, Fight, Fighter


def built(me: Fighter, special: Special) -> int:
    """The stage to which `me` has charged this special. 0 if not at all."""
    return me.charge.stage if me.charge and me.charge.special.name == special.name else 0


def cost_to_reach(me: Fighter, special: Special, stage: int) -> int:
    costs = special.costs
    return costs[stage] - costs[built(me, special) if me.charge else 0]


def highest_affordable(me: Fighter, special: Special) -> int:
    """The last stage that `me` has the ki to reach. 0 if not even the first."""
    paid = special.costs[built(me, special)] if me.charge else 0
    return bisect_right(special.costs, me.ki + paid) - 1


def why_unaffordable(me: Fighter, special: Special, stage: int) -> str:
    cost = cost_to_reach(me, special, stage)
    return me.cannot_pay(str(Charge(special, stage)), cost) if cost > me.ki else ""


def why_cannot_fire(me: Fighter, special: Special) -> str:
    return why_unaffordable(me, special, built(me, special) or 1)


def has_a_special_ready(me: Fighter) -> bool:
    """Whether any special could be fired now. What is built has been paid for."""
    return me.charge is not None or me.ki >= me.sheet.cheapest_special


def why_no_special(me: Fighter) -> str:
    return "" if me.sheet.specials else f"{me.name} has no special attack"


def special_field(me: Fighter, reasons: list[str]) -> OneOf:
    """`reasons` has one for each special. The one being charged is assumed."""
    names = (special.name for special in me.sheet.specials)
    options = tuple(Option(name, name, why) for name, why in zip(names, reasons, strict=True))
    return OneOf("special", "special", options, me.charge.special.name if me.charge else None)


def build(fight: Fight, me: Fighter, special: Special, stage: int) -> int:
    """Charge up to the stage, and return the ki that this took."""
    cost = cost_to_reach(me, special, stage)
    if me.charge and not built(me, special):
        lose_charge(fight, me)
    me.ki -= cost
    me.charge = Charge(special, stage, me.charge.lent if me.charge else 0)
    return cost


def release(fight: Fight, me: Fighter) -> Charge:
    charge = me.charge
    me.charge = None
    assert charge
    announce(fight, me, charge.special)
    return charge


def lose_charge(fight: Fight, me: Fighter) -> None:
    if me.charge:
        fight.tell("{} lets {} fade.", me, me.charge.special.name, ruling="keeping-a-charge")
        me.charge = None
