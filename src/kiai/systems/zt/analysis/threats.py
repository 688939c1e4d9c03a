"""A fighter's attacks and recovery in figures, for warning of a lopsided fight."""

from collections.abc import Iterator
from math import inf

from msgspec.structs import replace

from kiai.contract.system import Pace, Threat
from kiai.systems.zt import tables
from kiai.systems.zt.analysis.estimates import Guard, guard_of, most_damage, usual_damage
from kiai.systems.zt.rules.boosts import most_boost
from kiai.systems.zt.rules.ki import power_up_ki, safe_ki
from kiai.systems.zt.rules.movement import Sprint
from kiai.systems.zt.rules.space import stride
from kiai.systems.zt.rules.strikes import unarmed_dice, weapon_dice
from kiai.systems.zt.rules.throws import fall_dice, throw_row, weight_of
from kiai.systems.zt.rules.turns import hits_each_phase, hits_each_round
from kiai.systems.zt.rules.vehicles import why_not_gunner
from kiai.systems.zt.sheets import PLAIN_BLAST
from kiai.systems.zt.state import PHASES_IN_A_ROUND, Fighter, State


def threats(state: State, me: Fighter, target: Fighter) -> Iterator[Threat]:
    """`usual` is of the fighter as they start, and `most` of them with their boosts."""
    guard, strongest = guard_of(state, target), _at_strongest(me)
    arms = [*_guns(state, me, guard), *_blasts(state, me, strongest, guard)]
    for gear in me.gear:
        if gear.dice is not None:
            most = most_damage(weapon_dice(strongest, gear), guard)
            arms.append(Threat(gear.name, usual_damage(weapon_dice(me, gear), guard), most))
    yield from arms

    # Everyone can punch and throw. That these are useless is news only of one who relies on them.
    most = most_damage(unarmed_dice(strongest), guard)
    if most or not arms or (me.sheet.fighting and not me.max_pool and not me.wielding):
        yield Threat("punch", usual_damage(unarmed_dice(me), guard), most, me.vehicle is None)
    if target.vehicle is None and (most := _worst_fall(state, strongest, target, guard)):
        yield Threat("throw", 0, most, ordinary=False)


def _at_strongest(me: Fighter) -> Fighter:
    strongest = replace(me)
    if "super strength" in me.sheet.techniques:
        strongest.physical += most_boost(me)
    return strongest


def _guns(state: State, me: Fighter, guard: Guard) -> Iterator[Threat]:
    """Those of their own seat, and any other that it would pay to change places for."""
    if me.vehicle is None:
        return
    vehicle = state.vehicle(me.vehicle)
    for gun in vehicle.guns:
        is_own, most = not why_not_gunner(me, vehicle, gun), most_damage(gun.damage, guard)
        if is_own or most:
            yield Threat(gun.title, usual_damage(gun.damage, guard), most, ordinary=is_own)


def _blasts(state: State, me: Fighter, strongest: Fighter, guard: Guard) -> Iterator[Threat]:
    """An ordinary blast is of one Power Up's ki, and the greatest is charged with all of it."""
    if not me.max_pool:
        return
    per_ki = state.rules.dice_per_ki
    for blast in me.sheet.blasts or (PLAIN_BLAST,):
        ki = min(power_up_ki(me), safe_ki(me, blast))
        most = most_damage(strongest.max_pool * per_ki, guard, blast.deadly)
        yield Threat(blast.name, usual_damage(ki * per_ki, guard, blast.deadly), most)


def _worst_fall(state: State, me: Fighter, target: Fighter, guard: Guard) -> int:
    cap = state.rules.fall_cap
    row = throw_row(18 + me.physical + weight_of(target)[0], capped=cap is not None)
    return 0 if row is None else most_damage(fall_dice(tables.THROWS[row].move, cap), guard)


def pace(me: Fighter) -> Pace:
    healing = PHASES_IN_A_ROUND * hits_each_phase(me) + hits_each_round(me)
    # A rider's healing outruns nothing: the vehicle is worn down meanwhile, and is never mended.
    healing = healing if me.vehicle is None else 0
    actions = PHASES_IN_A_ROUND * me.sheet.actions
    can_speed = me.vehicle is not None or "flight" in me.sheet.techniques
    return Pace(
        actions, healing, actions, inf if can_speed else actions * Sprint.times * stride(me)
    )
