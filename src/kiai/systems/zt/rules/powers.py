"""How the shared powers reach, cost and hurt in ZT."""

from typing import Any

from kiai.kernel.powers.quantities import Formula
from kiai.kernel.powers.rules import PowerRules
from kiai.kernel.scenes.tables import Zone
from kiai.kernel.steps import AnyVerb
from kiai.systems.zt import tables
from kiai.systems.zt.analysis.estimates import guard_of, harm_of
from kiai.systems.zt.entries import Gear
from kiai.systems.zt.rules import damage
from kiai.systems.zt.rules.attacks import strike
from kiai.systems.zt.rules.boosts import bear_strain
from kiai.systems.zt.rules.cover import fully_covered
from kiai.systems.zt.rules.movement import Move, travel_range
from kiai.systems.zt.rules.space import (
    METRES_IN_A_MOVE,
    into,
    phase_move_left,
    relocate,
    stride,
    why_too_far,
    why_untouchable,
)
from kiai.systems.zt.rules.vehicles import Drive, drive_range
from kiai.systems.zt.state import Fight, Fighter, State


class ZTRules(PowerRules[State, Fighter]):
    usual_dv = 14
    more_figures = ("ki",)
    covers = tuple(tables.SCENE_COVER.entries)

    def why_out_of_range(self, state: State, me: Fighter, other: Fighter, range: int | None) -> str:
        if other.aloft:
            return f"{other.name} has been thrown, and is out of reach"
        if other.side != me.side and fully_covered(state, other):
            return f"{other.name} is fully covered"
        return why_too_far(state, me, other, range, "it") if range else ""

    def why_out_of_reach(self, state: State, me: Fighter, other: Fighter) -> str:
        return self.why_out_of_range(state, me, other, None) or why_untouchable(
            state, me, other, METRES_IN_A_MOVE, "an item"
        )

    def why_cannot_come(self, state: State, ally: Fighter, me: Fighter) -> str:
        in_a_hold = ally.held_by is not None or ally.holding is not None
        if in_a_hold or ally.down or ally.beam or ally.aloft or ally.vehicle is not None:
            return f"{ally.name} cannot come just now"
        a_move = max(stride(ally), phase_move_left(ally))
        return ally.why_barred(Move) or why_untouchable(state, ally, me, a_move, "a move")

    def step_in(self, state: State, ally: Fighter, me: Fighter) -> None:
        relocate(state, ally, me.at)

    def entangled(self, state: State, me: Fighter) -> list[int]:
        holds = (id for id in (me.held_by, me.holding) if id is not None and id >= 0)
        return [*holds, *super().entangled(state, me)]

    def way_to(self, state: State, me: Fighter, zone: Zone) -> AnyVerb | None:
        if me.vehicle is None:
            return None if (to := into(me.at, zone, travel_range(me))) == me.at else Move(to)
        to = into(me.at, zone, drive_range(state.vehicle(me.vehicle)))
        return None if to == me.at or Drive.barred(state, me) else Drive(to)

    def damage_for_energy(self, state: State, lent: int) -> int:
        return lent * state.rules.dice_per_ki * damage.FLAT_DAMAGE

    def strike(self, fight: Fight, me: Fighter, target: Fighter, technique: Any) -> None:
        harm: Formula = technique.harm
        is_plain = harm == Formula(dice=harm.dice)
        strike(fight, target, damage.Blow(harm.dice, me.id, shape=None if is_plain else harm))

    def suffer(self, fight: Fight, me: Fighter, amount: int, by: Fighter) -> None:
        me.below_zero += amount - fight.wound(me, amount, by)
        fight.detail("{0} takes {1:damage} damage.{0:hits}", me, amount)
        if not me.hits:
            damage.fall(fight, me)

    def also_lands(self, fight: Fight, technique: Any, target: Fighter) -> None:
        if isinstance(technique, Gear) and technique.ki:
            target.well += min(technique.ki, target.room_for_ki)
            told = "{0} regains up to {1} ki.{0:well}"
            fight.detail(told, target, technique.ki, ruling="items")

    def entered_form(self, fight: Fight, me: Fighter) -> None:
        me.strained = 0
        bear_strain(fight, me)

    def overcome(self, fight: Fight, me: Fighter) -> None:
        damage.let_go(fight, me)
        damage.lose_charge(fight, me)
        damage.lose_beam(fight, me)
        me.kept = None

    def harm_to(
        self, state: State, me: Fighter, technique: Any, target: Fighter
    ) -> tuple[float, int]:
        return harm_of(technique.harm, guard_of(state, target)) if technique.harm else (0, 0)
