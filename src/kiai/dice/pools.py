"""The distribution of one pool of dice: rerolled, exploding, kept or dropped."""

import math
from collections.abc import Iterator

import numpy as np

from kiai.dice.chances import CERTAIN, SMALLEST, Budget, Chances, Stretch
from kiai.dice.expression import Pool
from kiai.errors import DiceError

_WORK_OF_A_CALL = 100_000  # of NumPy, however little it is given
_WORK_OF_A_TERM = 100  # of a binomial sum


def charge(pool: Pool, budget: Budget) -> None:
    """Spend what the pool will take, before any of it is done."""
    if pool.select and pool.explode and pool.reroll:
        raise DiceError(f"Kiai has no exact odds for {pool}, which rerolls, explodes and selects.")
    if not pool.select:
        width = _die(pool).width_of(pool.count)
        budget.spend(width**2 * (0.7 if pool.count > 1 else 0), width)
        return
    cases = pool.selected + 1 if pool.explode else 1
    kept = min(pool.selected, pool.count) if pool.select[0] == "k" else pool.count
    each = _WORK_OF_A_CALL + _WORK_OF_A_TERM * pool.count + kept * pool.sides * (pool.sides + 20)
    budget.spend(cases * pool.sides * kept * each)


def distribution(pool: Pool) -> Stretch:
    if not pool.count:
        return CERTAIN
    return _selected(pool) if pool.select else _die(pool).times(pool.count)


def _first_throw(pool: Pool) -> Chances:
    """Each face's chance, after any rerolls."""
    faces = np.full(pool.sides, 1 / pool.sides)
    if pool.reroll:
        faces[pool.reroll - 1] = 0
        faces = faces / faces.sum() if pool.reroll_until_gone else faces + 1 / pool.sides**2
    return faces


def _die(pool: Pool) -> Stretch:
    """One die, with all the dice that its explosions add."""
    faces = _first_throw(pool)
    if not pool.explode:
        return Stretch(1, faces)
    throws = math.ceil(math.log(SMALLEST, 1 / pool.sides))
    totals, going_on = np.zeros(throws * pool.explode + pool.sides), 1.0
    for sofar in range(0, throws * pool.explode, pool.explode):
        stops = faces * going_on
        going_on = stops[pool.explode - 1]
        stops[pool.explode - 1] = 0
        totals[sofar : sofar + pool.sides] += stops
        faces = np.full(pool.sides, 1 / pool.sides)
    return Stretch(1, totals).trimmed()


def _selected(pool: Pool) -> Stretch:
    """Explosions leave `count` dice that show any other face, and some number that show theirs."""
    faces, drops = _first_throw(pool), pool.select[0] == "d"
    if pool.explode:
        faces[pool.explode - 1] = 0
        faces /= faces.sum()
    # The lowest dice are the highest of those that are numbered backward.
    backward = pool.select in ("kl", "dh")
    exploding = pool.sides + 1 - pool.explode if backward else pool.explode
    total = Stretch(0, np.zeros(1))
    for extra, further in _explosions(pool):
        kept = max(0, pool.count + extra - pool.selected) if drops else pool.selected
        kept = min(kept, pool.count + extra)
        case = _highest(faces[::-1] if backward else faces, pool.count, kept, extra, exploding)
        if backward:
            high = case.low + case.chances.size - 1
            case = Stretch(kept * (pool.sides + 1) - high, case.chances[::-1])
        weights = np.zeros((further.size - 1) * pool.explode * drops + 1)
        np.add.at(weights, np.arange(further.size) * pool.explode * drops, further)
        total = total.either(case.plus(Stretch(0, weights)))
    return total.trimmed()


def _explosions(pool: Pool) -> Iterator[tuple[int, Chances]]:
    """Each number of explosions, with its chance.

    Past `selected` of them, each further one is surely kept or surely not, so that the last
    comes with the chances of 0, 1, 2... more.
    """
    if not pool.explode:
        yield 0, np.ones(1)
        return
    again = 1 / pool.sides
    one_die = Stretch(0, (1 - again) * again ** np.arange(math.log(SMALLEST, again)))
    in_all = Stretch(0, np.zeros(pool.selected + 1)).either(one_die.times(pool.count)).chances
    for extra in range(pool.selected):
        yield extra, in_all[extra : extra + 1]
    yield pool.selected, in_all[pool.selected :]


def _highest(faces: Chances, count: int, kept: int, extra: int, extra_face: int) -> Stretch:
    """The highest `kept` of `count` dice and of `extra` more that all show one face.

    Each roll is counted once, by its lowest kept face and by how many dice are above that.
    """
    if not kept:
        return CERTAIN
    total = Stretch(0, np.zeros(1))
    log_factorial = np.array([math.lgamma(n + 1) for n in range(count + 1)])
    for lowest in range(1, faces.size + 1):
        below = faces[: lowest - 1].sum()
        level = faces[lowest - 1]
        above = faces[lowest:].sum()
        extra_above, extra_level = extra * (extra_face > lowest), extra * (extra_face == lowest)
        die_above = Stretch(lowest + 1, faces[lowest:] / above) if above else CERTAIN
        sum_above = Stretch(extra_above * extra_face, np.ones(1))
        for higher in range(min(kept - extra_above, count + 1 if above else 1)):
            at_lowest = kept - extra_above - higher
            same = np.arange(max(0, at_lowest - extra_level), count - higher + 1)
            lower = count - higher - same
            logs = log_factorial[count] - log_factorial[higher] - log_factorial[same]
            logs += _log_power(above, higher) + _log_power(level, same) + _log_power(below, lower)
            chance = np.exp(logs - log_factorial[lower]).sum()
            low = sum_above.low + at_lowest * lowest
            total = total.either(Stretch(low, sum_above.chances * chance))
            sum_above = sum_above.plus(die_above)
    return total.trimmed()


def _log_power(chance: float, times: "int | np.ndarray") -> "float | np.ndarray":
    return times * math.log(chance) if chance else np.where(times, -np.inf, 0.0)
