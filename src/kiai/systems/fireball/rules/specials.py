"""Charging and firing a special attack."""

from collections.abc import Iterable

from kiai.kernel import facts
from kiai.kernel.common_verbs import target_option
from kiai.kernel.offers import AnyField, Target
from kiai.kernel.powers.entries import color_of
from kiai.systems.fireball.rules.attacks import TELEPORT_COST, launch, teleport, teleport_field
from kiai.systems.fireball.rules.charges import (
    build,
    built,
    cost_to_reach,
    release,
    special_field,
    why_cannot_fire,
    why_no_special,
    why_unaffordable,
)
from kiai.systems.fireball.rules.rolls import price
from kiai.systems.fireball.rules.strikes import Attack
from kiai.systems.fireball.sheets import TELEPORT, Special
from kiai.systems.fireball.state import Fight, Fighter, State, Verb


def why_cannot_charge(me: Fighter, special: Special) -> str:
    if (stage := built(me, special)) == len(special.stages):
        return f"{special.name} is fully charged"
    return why_unaffordable(me, special, stage + 1)


class ChargeSpecial(Verb, frozen=True, tag="charge"):
    """Build a special attack up by one stage. Whoever attacks you meanwhile may be blasted."""

    special: str

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return why_no_special(me)

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        yield special_field(me, [why_cannot_charge(me, special) for special in me.sheet.specials])

    def perform(self, fight: Fight, me: Fighter) -> None:
        special = me.special(self.special)
        stage = built(me, special) + 1
        cost = build(fight, me, special, stage)
        fight.tell(
            "{0} charges {1} to stage {2}, {3}" + price(cost),
            *(me, special.name, stage, special.stages[stage - 1]),
            deed=facts.Charges(me, name=special.name, color=color_of(special.color)),
        )


class FireSpecial(Verb, frozen=True, tag="fire"):
    """Fire a special attack, at the stage that you have built or else the first."""

    aliases = ("special",)

    special: str
    target: int
    teleport: bool = False

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return why_no_special(me)

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        yield special_field(me, [why_cannot_fire(me, special) for special in me.sheet.specials])
        yield Target("target", "target", tuple(target_option(me, o) for o in state.others(me)))
        yield from teleport_field(me)

    def why_not(self, state: State, me: Fighter) -> str:
        special = me.special(self.special)
        cost = cost_to_reach(me, special, built(me, special) or 1) + TELEPORT_COST
        return me.cannot_pay(f"With {TELEPORT} that", cost) if self.teleport else ""

    def perform(self, fight: Fight, me: Fighter) -> None:
        special, target = me.special(self.special), fight.state.fighters[self.target]
        fight.reveal(me)
        cost = build(fight, me, special, built(me, special) or 1)
        charge = release(fight, me)
        if fight.events is not None:
            told, color = "{0} fires {1}, {2}, at {3}" + price(cost), color_of(special.color)
            fight.tell(told, me, charge, charge.damage, target)
            fight.also(facts.Aims(me, target, special.name, None, color, ranged=True))
        to_strike = (teleport(fight, me),) if self.teleport else ()
        launch(
            fight, Attack(me.id, target.id, special.name, charge.damage, (), to_strike, 0, charge)
        )
