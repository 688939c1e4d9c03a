"""Sizing up a foe: the odds of a roll, and the worth of a hit."""

from functools import lru_cache
from itertools import product

from kiai.kernel.common_verbs import Pass
from kiai.kernel.steps import AnyVerb
from kiai.systems.zt import tables
from kiai.systems.zt.analysis.estimates import (
    Guard,
    bell_curve,
    guard_of,
    most_damage,
    usual_damage,
)
from kiai.systems.zt.rules.damage import dice_past_armor
from kiai.systems.zt.rules.ki import PowerUp
from kiai.systems.zt.rules.throws import fall_dice, throw_row
from kiai.systems.zt.sheets import Sheet
from kiai.systems.zt.state import Fighter, State, Thing

HITS_FOR_A_POINT = 10
"""What a Point of a vehicle is worth."""

_AT_DICE_MEAN, _AT_DICE_SPREAD = 10.4, 4.2
_TRIPLE = 1 / 216

POWER_UP, PASS = PowerUp(), Pass()


@lru_cache(maxsize=4096)
def odds(bonus: int, against: int | None, cover: int = 0, *, halved: bool = False) -> float:
    """Roughly, the chance that an AT beats a rival's, or the cover alone if there is none."""
    share = 0 if against is None else 0.5 if halved else 1
    lead = bonus + _AT_DICE_MEAN + 0.5 - share * ((against or 0) + _AT_DICE_MEAN) - cover
    chance = bell_curve(lead / (_AT_DICE_SPREAD * (1 + share * share) ** 0.5))
    return min(max(chance, _TRIPLE), 1 - _TRIPLE)


@lru_cache(maxsize=4096)
def worth(dice: int, guard: Guard, deadly: int = 0) -> float:
    """Of a hit, in Hits. It is 0 only if the hit can do nothing."""
    if guard.vehicle_armor is not None:
        return HITS_FOR_A_POINT * dice_past_armor(dice, guard.vehicle_armor)
    return max(usual_damage(dice, guard, deadly), most_damage(dice, guard, deadly) / 1000)


def worth_against(state: State, dice: int, target: Fighter) -> float:
    return worth(dice, guard_of(state, target))


def toughness(me: Fighter, foe: Fighter) -> int:
    """A guess at the foe's Hits, which are secret: one's own, scaled by their build."""
    own: Sheet = me.written
    return max(own.base_hits * foe.physical // own.physical, 10 * foe.physical)


@lru_cache(maxsize=1024)
def throw_worth(bonus: int, cap: int | None, guard: Guard, enough: int) -> float:
    """The mean worth over every roll of the distance. No damage counts beyond `enough`."""
    total = 0.0
    for faces in product(range(1, 7), repeat=3):
        if (row := throw_row(sum(faces) + bonus, capped=cap is not None)) is not None:
            total += min(enough, worth(fall_dice(tables.THROWS[row].move, cap), guard))
    return total / 6**3


def mark(state: State, foe: Fighter) -> Fighter | Thing:
    """What to aim at: a rider's vehicle, if it can be seen."""
    if foe.vehicle is None or (vehicle := state.vehicle(foe.vehicle)).hidden:
        return foe
    return vehicle


def bide(me: Fighter) -> AnyVerb:
    return POWER_UP if me.well else PASS
