"""Unarmed, armed and ranged attacks, feints, and looking for someone hidden."""

from collections.abc import Iterable
from typing import ClassVar

from kiai.kernel.offers import AnyField, Target
from kiai.systems.zt.entries import Gear
from kiai.systems.zt.rules.attacks import Attack
from kiai.systems.zt.rules.cover import smoke_and_light
from kiai.systems.zt.rules.damage import Blow
from kiai.systems.zt.rules.rolls import contest, roll_at
from kiai.systems.zt.rules.space import METRES_IN_A_MOVE, arm_reach, why_too_far, why_untouchable
from kiai.systems.zt.rules.targets import Aimed, target_options
from kiai.systems.zt.state import Fight, Fighter, State, Thing, Verb


def unarmed_dice(me: Fighter) -> int:
    return me.physical + me.sheet.fighting


def weapon_dice(me: Fighter, weapon: Gear) -> int:
    return (weapon.dice or 0) + (0 if weapon.range else me.physical + me.sheet.weapon)


def weapon_reach(me: Fighter, weapon: Gear) -> int:
    return max(arm_reach(me), (weapon.range or weapon.reach or 0) * METRES_IN_A_MOVE)


def close_in(fight: Fight, me: Fighter, target: Fighter | Thing) -> None:
    """Attacking in melee whatever is on the ground brings a flyer down to it.

    The flight stays paid for, so that its Mach still counts for this phase.
    """
    if me.airborne and not (isinstance(target, Fighter) and target.airborne):
        me.airborne = False
        fight.tell("{} comes down to the ground to attack.", me, ruling="landing")


class Punch(Aimed, frozen=True, tag="punch"):
    """An unarmed attack: Fighting to hit, for Physical + Fighting skill dice."""

    aliases = ("kick", "unarmed", "attack")

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        return cls.aiming_fields(
            state, me, lambda target: why_untouchable(state, me, target, arm_reach(me), "a punch")
        )

    def perform(self, fight: Fight, me: Fighter) -> None:
        close_in(fight, me, fight.state.target(self.target))
        Attack(
            self.target,
            attacker=me.id,
            name="punch",
            deed="punches",
            skill="fighting",
            blow=Blow(unarmed_dice(me), me.id),
            unexpected=self.unexpected,
        ).launch(fight, through=self.through)


class Strike(Aimed, frozen=True, tag="strike"):
    """An armed attack: Weapon to hit, for Physical + Weapon skill + the weapon's dice."""

    aliases: ClassVar[tuple[str, ...]] = ("slash", "swing", "armed")
    ranged: ClassVar[bool] = False

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        if me.wielding and bool(me.wielding.range) == cls.ranged:
            return ""
        return f"{me.name} has no {'ranged' if cls.ranged else 'melee'} weapon in hand"

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        if not me.wielding:
            return cls.aiming_fields(state, me, None)
        reach, name = weapon_reach(me, me.wielding), me.wielding.name
        why_not = why_too_far if cls.ranged else why_untouchable
        return cls.aiming_fields(state, me, lambda target: why_not(state, me, target, reach, name))

    def perform(self, fight: Fight, me: Fighter) -> None:
        weapon = me.wielding
        assert weapon
        me.mark_used(weapon.name)
        if not self.ranged:
            close_in(fight, me, fight.state.target(self.target))
        Attack(
            self.target,
            attacker=me.id,
            name=weapon.name,
            deed=f"{'shoots' if self.ranged else 'strikes'} with {weapon.name}",
            skill="weapon",
            blow=Blow(weapon_dice(me, weapon), me.id, knockback=not weapon.sharp),
            ranged=self.ranged,
            unexpected=self.unexpected,
        ).launch(fight, through=self.through)


class Shoot(Strike, frozen=True, tag="shoot"):
    """A ranged attack: Weapon to hit, for the weapon's dice."""

    aliases = ("ranged",)
    ranged: ClassVar[bool] = True


class Feint(Verb, frozen=True, tag="feint"):
    """Mind against Mind, to halve their next reaction to you."""

    target: int

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        options = tuple(option for option in target_options(state, me) if option.value >= 0)
        yield Target("target", "target", options)

    def perform(self, fight: Fight, me: Fighter) -> None:
        target = fight.state.fighters[self.target]
        fight.reveal(me)
        if contest(fight, me, target, "mind", "{0} feints at {1}") and (
            me.id not in target.feinted_by
        ):
            target.feinted_by += (me.id,)


class Search(Verb, frozen=True, tag="search"):
    """Look for hidden opponents: Mind against theirs, plus smoke and light."""

    aliases = ("spot",)

    def perform(self, fight: Fight, me: Fighter) -> None:
        state = fight.state
        mine = roll_at(fight, me, "contest", "mind")
        fight.tell("{} searches: Mind {}.", me, mine, ruling="search")
        found = False
        for foe in state.standing():
            if not foe.hidden or foe.side == me.side:
                continue
            if mine.automatic:
                spotted = mine.automatic > 0
            else:
                theirs = roll_at(fight, foe, "contest", "mind", cover=smoke_and_light(state, foe))
                fight.detail("{} tries to stay hidden: Mind {}.", foe, theirs)
                spotted = mine.prevails_over(theirs)
            if spotted:
                found = True
                fight.uncover(foe)
                fight.detail("{} spots {}!", me, foe)
        if not found:
            fight.detail("{} finds nobody.", me)
