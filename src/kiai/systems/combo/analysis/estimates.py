"""What to expect of a test or an attack. These are estimates, made from the sheets alone."""

from functools import lru_cache
from math import erfc, sqrt

from msgspec import Struct

from kiai.kernel.arithmetic import divide_up
from kiai.systems.combo.abilities import UPPERCUT, Ability
from kiai.systems.combo.rules.energy import (
    MARGIN_PER_DEGREE,
    MAX_DEGREES,
    energy_damage,
    energy_pool,
)
from kiai.systems.combo.rules.exchange import combo_damage, hard_knocks, uppercut_bonus, wins_ties
from kiai.systems.combo.rules.pools import DicePool
from kiai.systems.combo.sheets import Switches
from kiai.systems.combo.state import Fighter

_MOST_COUNTED = 12  # a larger pool varies much as a smaller one of the same shape does
_NEVER = 1e-6


def _mean(dice: int, bonus: int) -> float:
    """A kept die counts once for each face that it reaches."""
    count, ways = dice + bonus, 0
    for low in range(1, 6):
        # With just `high` dice above `low`, the other kept dice fall short of the next face.
        each = low**count
        for high in range(dice):
            ways += each * (dice - high)
            each = each * (count - high) * (6 - low) // ((high + 1) * low)
    return float(6 * dice - ways / 6**count)


@lru_cache(maxsize=4096)
def spread(dice: int, bonus: int) -> tuple[float, float]:
    """The mean and the variance of a test."""
    scale = divide_up(dice + bonus, _MOST_COUNTED)
    small = DicePool(divide_up(dice, scale), bonus // scale)
    ways, mean = small.ways(), _mean(small.dice, small.bonus)
    variance = sum((total - mean) ** 2 * number for total, number in ways.items()) / ways.total()
    return _mean(dice, bonus), variance * dice / small.dice


def chance(mine: DicePool, margin: int, theirs: DicePool | None = None) -> float:
    """Roughly, that a test is at least `margin` ahead of another, or of nothing."""
    if margin > 6 * mine.dice - (theirs.dice if theirs else 0):
        return 0.0
    mean, variance = spread(mine.dice, mine.bonus)
    if theirs:
        their_mean, their_variance = spread(theirs.dice, theirs.bonus)
        mean, variance = mean - their_mean, variance + their_variance
    return erfc((margin - 0.5 - mean) / sqrt(2 * variance)) / 2


class Strike(Struct, frozen=True):
    """The chance that an attack lands, and its mean damage if it does."""

    lands: float = 0
    damage: float = 0

    @property
    def mean(self) -> float:
        return self.lands * self.damage

    def off(self, hp: float) -> float:
        """What it takes, on average, from someone who has only that much to lose."""
        return self.lands * (self.damage if self.damage < hp else hp)


def damage_of_points(
    rules: Switches, me: Fighter, foe: Fighter, points: int, uppercut: int = 0
) -> int:
    finishers = ((hard_knocks(me, points), ""), (uppercut if UPPERCUT in me.abilities else 0, ""))
    return combo_damage(rules, me, foe, points, finishers).total


def melee_strike(
    rules: Switches,
    me: Fighter,
    foe: Fighter,
    mine: DicePool,
    theirs: DicePool,
    guard: int,
    tests: int,
) -> Strike:
    """What `me` does in that many tests, against the Defense `guard`."""
    first = chance(mine, 0 if wins_ties(me, foe) else 1, theirs)
    any_point = 1 - (1 - first) ** tests
    if any_point < _NEVER:
        return Strike()
    points = tests * (first + chance(mine, guard + 1, theirs)) / any_point
    fewer, uppercut = max(1, int(points)), int(first / any_point * (4 + uppercut_bonus(me)))
    low = damage_of_points(rules, me, foe, fewer, uppercut)
    high = damage_of_points(rules, me, foe, fewer + 1, uppercut)
    return Strike(any_point, low + (high - low) * max(0, points - fewer))


def energy_strike(me: Fighter, foe: Fighter, ep: int, ability: Ability | None) -> Strike:
    pool = energy_pool(me, ability)
    mean = 0.0
    before = 0
    if (hits := chance(pool, foe.energy_defense)) < _NEVER:
        return Strike()
    for degrees in range(1, MAX_DEGREES + 1):
        damage = energy_damage(me, foe, ep, degrees, ability).total
        needed = foe.energy_defense + MARGIN_PER_DEGREE * (degrees - 1)
        mean, before = mean + chance(pool, needed) * (damage - before), damage
    return Strike(hits, mean / hits)
