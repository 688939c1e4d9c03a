"""Combo's fighters in the measures by which the shared powers are valued."""

from collections.abc import Hashable
from typing import Any, ClassVar

from kiai.contract.appraiser import Appraiser
from kiai.kernel.arithmetic import total_of
from kiai.kernel.powers.entries import skill_of
from kiai.kernel.steps import AnyVerb
from kiai.systems.combo.analysis.estimates import chance
from kiai.systems.combo.rules.energy import PowerUp, power_up_ep
from kiai.systems.combo.rules.grid import has_grid
from kiai.systems.combo.rules.movement import ground_around, toward
from kiai.systems.combo.rules.pools import pool_for
from kiai.systems.combo.rules.turns import LESSER_ACTIONS
from kiai.systems.combo.state import Fighter, State
from kiai.systems.combo.tactics.matchups import matchup

_FOR_A_POINT = 0.12  # what 1 on a test adds to the damage that follows
_AGAINST_THE_HELPLESS = 2.5


class ComboAppraiser(Appraiser[State, Fighter]):
    in_a_round: ClassVar[dict[str, float]] = {"turn": 1}

    def blow(self, state: State, me: Fighter, foe: Fighter) -> float:
        mine = total_of((*me.modifiers("fighting"), *me.modifiers("energy"))) / 2
        edge = mine - total_of(foe.modifiers("fighting")) / 2
        times = _AGAINST_THE_HELPLESS if foe.helpless else max(0.1, 1 + _FOR_A_POINT * edge)
        return times * max(0, matchup(state, me, foe).might + total_of(me.modifiers("damage")) / 2)

    def bearing(self, state: State, me: Fighter) -> Hashable:
        return me.body

    def actions(self, me: Fighter) -> float:
        return LESSER_ACTIONS

    def odds(self, state: State, me: Fighter, technique: Any, target: Fighter) -> float:
        roll = skill_of(technique.roll)
        resist = skill_of(technique.resist)
        dv = technique.dv or 0
        theirs = pool_for(target, resist) if resist and not target.helpless else None
        if roll:
            return chance(pool_for(me, roll), dv, theirs)
        return 1 - chance(theirs, dv) if theirs else 1

    def energy_worth(self, me: Fighter, blow: float) -> float:
        return blow / (3 * power_up_ep(me))

    def gather(self, state: State, me: Fighter, cost: int) -> tuple[AnyVerb, float] | None:
        return (PowerUp(), (cost - me.ep) / power_up_ep(me)) if cost <= me.max_ep else None

    def approach(self, state: State, me: Fighter, other: Fighter) -> AnyVerb | None:
        move, is_nearer = (
            toward(ground_around(state, me), other.at) if has_grid(state) else (None, False)
        )
        return move if is_nearer else None


APPRAISER = ComboAppraiser()
