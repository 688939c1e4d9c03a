"""How the shared powers reach, cost and hurt in Fireball."""

from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from kiai.kernel.arithmetic import Modifier, total_of
from kiai.kernel.powers.quantities import Formula
from kiai.kernel.powers.rules import PowerRules
from kiai.names import keyword
from kiai.systems.fireball.rules.attacks import launch
from kiai.systems.fireball.rules.charges import lose_charge
from kiai.systems.fireball.rules.moves import Punch
from kiai.systems.fireball.rules.rolls import hurt, land_blow, roll_damage
from kiai.systems.fireball.rules.strikes import Attack
from kiai.systems.fireball.sheets import (
    ANY_RACE,
    FireballTechnique,
    Race,
    Sheet,
    Special,
    roll_bonus,
)
from kiai.systems.fireball.state import DAMAGE_PER_KI, Charge, Fight, Fighter, State

LUCK = "luck"
"""The skill of a plain d20."""


def skill_bonus(me: Fighter, skill: str) -> int:
    return 0 if skill == LUCK else roll_bonus(me.sheet.figure(skill))


def _damage(me: Fighter, technique: FireballTechnique) -> tuple[Formula, tuple[Modifier, ...]]:
    harm = technique.harm or Punch.dice
    if technique.per_level:
        harm = replace(harm, dice=harm.dice + technique.per_level * (me.sheet.level - 1))
    return harm, ((me.sheet.hth, "HTH bonus"),) if technique.blow else ()


def is_struck(technique: FireballTechnique) -> bool:
    """Whether it goes by a strike and a dodge."""
    return technique.is_an_attack and (technique.strike is not None or bool(technique.blow))


@lru_cache(maxsize=256)
def _with_race(sheet: Sheet, race: Race) -> Sheet:
    return replace(sheet, own_race=race.over_the_bundled())


class FireballRules(PowerRules[State, Fighter]):
    usual_dv = 12
    more_skills = (LUCK,)

    def outfitted(self, state: State, written: Sheet) -> Sheet:
        own = written.race and state.powers.for_sheet(written).own("race", written.race)
        return _with_race(written, own) if own else written

    def why_out_of_reach(self, state: State, me: Fighter, other: Fighter) -> str:
        return Punch.why_not_target(me, other)

    def for_anyone(self, entry: Any) -> Any:
        entry = replace(entry, race=ANY_RACE)
        return replace(entry, level=1) if isinstance(entry, FireballTechnique) else entry

    def why_unsuited(self, me: Fighter, entry: Any) -> str:
        if entry.race and keyword(entry.race) not in (ANY_RACE, keyword(me.sheet.race or "")):
            return f"{entry.name} is only for a {entry.race}"
        is_too_soon = isinstance(entry, FireballTechnique) and me.sheet.level < (entry.level or 1)
        return f"{entry.name} needs level {entry.level}" if is_too_soon else ""

    def why_not_now(self, state: State, me: Fighter, entry: Any) -> str:
        if (reason := self.why_unsuited(me, entry)) or not isinstance(entry, FireballTechnique):
            return reason
        if entry.name in me.used:
            return f"{me.name} has used this round's {entry.name}"
        return me.cannot_pay(entry.name, 0, me.stm_for(entry.stm or 0))

    def pay(self, state: State, me: Fighter, technique: Any) -> str:
        me.used += (technique.name,) if technique.once_a_round else ()
        me.pay(0, stm := me.stm_for(technique.stm or 0))
        return f"{stm:,} STM" if stm else ""

    def launch(self, fight: Fight, me: Fighter, technique: Any, target: Fighter) -> bool:
        if not is_struck(technique):
            return False
        (damage, bonuses) = _damage(me, technique)
        name = technique.name
        gives, lasts = technique.gives or (), technique.lasts
        special = Special(
            name=name,
            stages=(damage,),
            gives=gives,
            lasts=lasts,
            color=technique.color,
            pierces=bool(technique.pierces),
        )
        attack = Attack(me.id, target.id, name, damage, bonuses, ((technique.strike or 0, name),))
        if technique.blow:
            launch(fight, replace(attack, source=special))
        else:
            launch(fight, replace(attack, special=Charge(special, 1)))
        return True

    def strike(self, fight: Fight, me: Fighter, target: Fighter, technique: Any) -> None:
        roll = roll_damage(fight, me, *_damage(me, technique))
        fight.detail("Damage: {}.", roll)
        land_blow(fight, target, roll.total, me)

    def suffer(self, fight: Fight, me: Fighter, amount: int, by: Fighter) -> None:
        hurt(fight, me, amount, by)

    def damage_for_energy(self, state: State, lent: int) -> int:
        return DAMAGE_PER_KI * lent

    def overcome(self, fight: Fight, me: Fighter) -> None:
        lose_charge(fight, me)

    def harm_to(
        self, state: State, me: Fighter, technique: Any, target: Fighter
    ) -> tuple[float, int]:
        if not technique.is_an_attack:
            return 0, 0
        damage, bonuses = _damage(me, technique)
        return damage.twice_the_mean / 2 + total_of(bonuses), damage.most + total_of(bonuses)
