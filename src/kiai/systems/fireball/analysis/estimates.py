"""What an attack is likely to do, for the tactician and the warnings."""

from functools import lru_cache

from kiai.kernel.powers.quantities import Formula
from kiai.systems.fireball.rules.strikes import Strike, judge_strike

MEAN_D6 = 3.5

_D20 = range(1, 21)


@lru_cache(maxsize=4096)
def share_past_dodge(strike: Strike, dodge: int | None) -> float:
    lands = sum(dodge is None or not strike.is_dodged(face, face + dodge) for face in _D20)
    return lands * strike.multiplier / len(_D20)


@lru_cache(maxsize=4096)
def share_that_lands(strike: int, dodge: int | None, criticals: bool) -> float:
    """The mean share of an attack's damage that is dealt, given the bonuses. None is no dodge."""
    strikes = (judge_strike(face, face + strike, criticals=criticals) for face in _D20)
    return sum(share_past_dodge(each, dodge) for each in strikes if each) / len(_D20)


def mean(damage: Formula, blows: int = 0) -> float:
    return damage.twice_the_mean / 2 * (blows * MEAN_D6 or 1)


def most(damage: Formula, blows: int = 0) -> int:
    return damage.dice * (blows * 6 or 1) * damage.sides * damage.times + damage.plus
