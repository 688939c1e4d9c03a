"""A technique's windup and recoil, and attacks that pierce."""

from typing import Any

from msgspec.structs import replace

from kiai.kernel import facts
from kiai.kernel.arithmetic import DAMAGE
from kiai.kernel.fight import AnyFight
from kiai.kernel.powers.conditions import set_effects, spoil_gathering
from kiai.kernel.powers.entries import Technique, color_of, quantity_of
from kiai.kernel.powers.quantities import Quantity
from kiai.kernel.records import MAX_NUMBER
from kiai.kernel.scenes.comings import kill
from kiai.kernel.state import BaseFighter, BaseState, Effect, FighterT, Gathering
from kiai.kernel.steps import Step
from kiai.names import counted

_LENT = "lent energy"


def left_to_gather(me: BaseFighter, technique: Technique) -> int:
    """The actions that it needs before it can be let go."""
    so_far = me.gathering.actions if me.gathering and me.gathering.name == technique.name else 0
    return max(0, (technique.windup or 0) - so_far)


def gather(fight: AnyFight, me: BaseFighter, technique: Technique) -> None:
    fight.reveal(me)
    if me.gathering and me.gathering.name != technique.name:
        spoil_gathering(fight, me)
    so_far = me.gathering or Gathering(technique.name, 0)
    me.gathering = replace(so_far, actions=so_far.actions + 1)
    fight.state.settled.clear()  # an ally may now do better to lend
    left = left_to_gather(me, technique)
    fight.tell(
        "{} gathers {}: {}.",
        *(me, technique.name, f"{counted(left, 'action')} to go" if left else "it is ready"),
        ruling="windup",
        deed=facts.Charges(me, name=technique.name, color=color_of(technique.color)),
    )


def let_loose(fight: AnyFight, me: BaseFighter, technique: Technique) -> None:
    """Call it before the technique is resolved, so that its aftermath comes after."""
    lent = 0
    if technique.windup and me.gathering:
        lent = fight.state.power_rules.damage_for_energy(fight.state, me.gathering.lent)
        me.gathering = None
    if lent:
        set_effects(fight, me, (*me.effects, Effect(_LENT, min(lent, MAX_NUMBER), DAMAGE)))
    if lent or technique.recoil:
        fight.push(Backlash(me.id, technique.name, quantity_of(technique.recoil)))


class Backlash(Step[Any], frozen=True, tag="backlash"):
    who: int
    name: str
    recoil: Quantity | None = None

    def run(self, fight: AnyFight) -> None:
        me = fight.state.fighters[self.who]
        set_effects(fight, me, tuple(each for each in me.effects if each.label != _LENT))
        if self.recoil == "all":
            if not me.out or me.can_be_raised:
                kill(fight, me, "{} does not survive it.", "recoil")
        elif self.recoil and not me.out:
            roll = fight.roll_formula(me, "recoil", self.recoil)
            fight.detail("{} recoils on {}: {}.", self.name, me, roll, ruling="recoil")
            fight.state.power_rules.suffer(fight, me, roll.total, me)


def pierced(state: BaseState[FighterT], me: BaseFighter, target: FighterT) -> list[FighterT]:
    """Find them before the blow lands, since a fall ends a hold."""
    ids = dict.fromkeys(state.power_rules.entangled(state, target))
    return [f for id in ids if not (f := state.fighters[id]).out and id not in (me.id, target.id)]


def tell_piercing(fight: AnyFight, me: BaseFighter, name: str, other: BaseFighter) -> None:
    deed = facts.Attacks(me, other, name, hit=True, ranged=True)
    fight.detail("{} goes through, and strikes {}.", name, other, ruling="piercing", deed=deed)
