"""Fireball's fighters in the measures by which the shared powers are valued."""

from typing import Any

from kiai.contract.appraiser import Appraiser
from kiai.kernel.arithmetic import clamp, total_of
from kiai.kernel.powers.entries import skill_of
from kiai.kernel.steps import AnyVerb
from kiai.systems.fireball.analysis.estimates import mean, share_that_lands
from kiai.systems.fireball.rules.attacks import SPECIAL_DODGE, Dodge
from kiai.systems.fireball.rules.moves import Kick
from kiai.systems.fireball.rules.powers import is_struck, skill_bonus
from kiai.systems.fireball.rules.turns import KI_GATHERED, GatherKi
from kiai.systems.fireball.state import Fighter, State

_SPECIALS = 0.3  # the share of a fighter's actions for which the ki runs to a special
_KI_WORTH = 1.0


def _share(state: State, me: Fighter, foe: Fighter, to_strike: int, to_dodge: int) -> float:
    strike = me.sheet.strike_bonus + total_of(me.modifiers("strike")) + to_strike
    dodge = foe.sheet.dodge_bonus + total_of(foe.modifiers("dodge")) + to_dodge
    return share_that_lands(strike, None if foe.why_barred(Dodge) else dodge, state.rules.criticals)


class FireballAppraiser(Appraiser[State, Fighter]):
    def blow(self, state: State, me: Fighter, foe: Fighter) -> float:
        extra = total_of(me.modifiers("damage"))
        kick = _share(state, me, foe, 0, 0) * max(0, mean(Kick.dice) + me.sheet.hth + extra)
        first = max((mean(special.stages[0]) for special in me.sheet.specials), default=0)
        special = _share(state, me, foe, 0, SPECIAL_DODGE[0]) * (first and first + extra)
        return kick + _SPECIALS * max(0, special - kick)

    def actions(self, me: Fighter) -> float:
        return me.sheet.actions

    def odds(self, state: State, me: Fighter, technique: Any, target: Fighter) -> float:
        if is_struck(technique):
            to_dodge = 0 if technique.blow else SPECIAL_DODGE[0]
            return _share(state, me, target, technique.strike or 0, to_dodge)
        roll, resist = skill_of(technique.roll), skill_of(technique.resist)
        mine = 11 + skill_bonus(me, roll) if roll else technique.dv or 0
        theirs = 11 + skill_bonus(target, resist) if resist else technique.dv or 0
        is_rolled = not target.helpless if resist else bool(roll)
        return clamp(10 + mine - theirs, 0, 20) / 20 if is_rolled else 1

    def energy_worth(self, me: Fighter, blow: float) -> float:
        return _KI_WORTH if me.sheet.specials else _KI_WORTH / 4

    def gather(self, state: State, me: Fighter, cost: int) -> tuple[AnyVerb, float] | None:
        if cost > me.max_ki or GatherKi.barred(state, me):
            return None
        return GatherKi(), (cost - me.ki) / KI_GATHERED


APPRAISER = FireballAppraiser()
