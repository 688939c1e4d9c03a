"""What the tactician expects of an attack. These are estimates, made from the two sheets alone."""

from functools import lru_cache
from math import erfc, sqrt
from typing import NamedTuple

from kiai.kernel.arithmetic import divide_up
from kiai.systems.combo.abilities import UPPERCUT, Ability
from kiai.systems.combo.energy import (
    MARGIN_PER_DEGREE,
    MAX_DEGREES,
    energy_damage,
    energy_pool,
    power_up_ep,
    reach,
)
from kiai.systems.combo.engaging import number_of_tests
from kiai.systems.combo.exchange import (
    combo_damage,
    fight_dice,
    hard_knocks,
    uppercut_bonus,
    wins_ties,
)
from kiai.systems.combo.greater import known
from kiai.systems.combo.pools import Pool, pool_for, with_ability
from kiai.systems.combo.state import Body, Fighter, State
from kiai.systems.combo.turns import LESSER_ACTIONS

WORTH_A_TRY = 0.3  # the chance of escape below which the extra test die is not worth risking

_MOST_COUNTED = 60  # a larger pool is judged by a smaller one of the same shape
_NEGLIGIBLE = 0.05  # damage; an attack that promises less is no attack
_MOST_REMEMBERED = 4096
_ANYWHERE = 10**10


@lru_cache(maxsize=1024)
def _spread(dice: int, bonus: int) -> tuple[float, float]:
    """The mean and the variance of a test."""
    scale = divide_up(dice + bonus, _MOST_COUNTED)
    small = Pool(divide_up(dice, scale), bonus // scale)
    ways = small.ways()
    mean = sum(total * number for total, number in ways.items()) / ways.total()
    variance = sum((total - mean) ** 2 * number for total, number in ways.items()) / ways.total()
    return mean * dice / small.dice, variance * dice / small.dice


def chance(mine: Pool, margin: int, theirs: Pool | None = None) -> float:
    """Roughly, that a test is at least `margin` ahead of another, or of nothing."""
    mean, variance = _spread(mine.dice, mine.bonus)
    if theirs:
        their_mean, their_variance = _spread(theirs.dice, theirs.bonus)
        mean, variance = mean - their_mean, variance + their_variance
    elif margin > 6 * mine.dice:
        return 0.0
    return erfc((margin - 0.5 - mean) / sqrt(2 * variance)) / 2


def blows(
    state: State, me: Fighter, foe: Fighter, pools: tuple[Pool, Pool], guard: int, tests: int
) -> float:
    """What `me` deals in that many tests, with the first pool against the second."""
    mine, theirs = pools
    first = chance(mine, 0 if wins_ties(me, foe) else 1, theirs)
    any_point = 1 - (1 - first) ** tests
    if any_point < 1e-6:
        return 0.0
    points = tests * (first + chance(mine, guard + 1, theirs)) / any_point
    fewer = max(1, int(points))
    low, high = (
        combo_damage(state, me, foe, n, ((hard_knocks(me, n), ""),)).total
        for n in (fewer, fewer + 1)
    )
    uppercut = first * (3.5 + uppercut_bonus(me)) if UPPERCUT in me.abilities else 0
    return any_point * (low + (high - low) * (points - fewer)) + uppercut


def trade(
    state: State, me: Fighter, foe: Fighter, tests: int, ability: Ability | None = None
) -> tuple[float, float]:
    """What `me` deals in an exchange, and what comes back."""
    mine = with_ability(fight_dice(me, me.best_style), me, ability)
    theirs = fight_dice(foe, foe.best_style)
    return (
        blows(state, me, foe, (mine, theirs), foe.physical_defense, tests),
        blows(state, foe, me, (theirs, mine), me.physical_defense, tests),
    )


class Attack(NamedTuple):
    """One way to go at one opponent."""

    melee: bool
    ability: Ability | None
    ep: int
    charges: int
    reach: int
    actions: int
    dealt: float
    taken: float


class Prospects(NamedTuple):
    attacks: tuple[Attack, ...]
    """The plain Physical Combat comes first."""
    ep_per_action: float
    """How fast spent EP can be won back."""


def _melee(state: State, me: Fighter, foe: Fighter, ability: Ability | None) -> Attack:
    dealt, taken = trade(state, me, foe, number_of_tests(me, me.best_style), ability)
    mine = with_ability(fight_dice(me, me.best_style), me, ability)
    escape = chance(pool_for(foe, "acrobatics"), 1, mine)
    if dealt > taken and escape >= WORTH_A_TRY and not (ability and ability.no_escape):
        dealt, taken = dealt * (1 - escape), taken * (1 - escape)
    if not ability:
        return Attack(True, None, 0, 0, 1, 1, dealt, taken)
    spaces = {"stay": 1, "move": 1 + me.speed, "teleport": _ANYWHERE}[ability.approach]
    return Attack(True, ability, ability.ep, ability.charges, spaces, LESSER_ACTIONS, dealt, taken)


def _blast(me: Fighter, foe: Fighter, ep: int, ability: Ability | None) -> Attack:
    pool, dealt, before = energy_pool(me, ability), 0.0, 0
    for degrees in range(1, MAX_DEGREES + 1):
        damage = energy_damage(me, foe, ep, degrees, ability).total
        needed = foe.energy_defense + MARGIN_PER_DEGREE * (degrees - 1)
        dealt, before = dealt + chance(pool, needed) * (damage - before), damage
    if not ability:
        return Attack(False, None, ep, 0, reach(me), 1, dealt, 0)
    return Attack(False, ability, ability.ep, ability.charges, reach(me), LESSER_ACTIONS, dealt, 0)


def _work_out(state: State, me: Fighter, foe: Fighter) -> Prospects:
    chi = me.chi
    amounts = {1, divide_up(chi, 2), chi} if me.sheet.energy_attack else set()
    others = (
        *(_melee(state, me, foe, ability) for ability in known(state, me, "combat")),
        *(_blast(me, foe, ep, None) for ep in sorted(amounts)),
        *(_blast(me, foe, chi, ability) for ability in known(state, me, "energy")),
    )
    meditation, _ = _spread(me.sheet.inner_fire, me.sheet.meditation)
    return Prospects(
        (_melee(state, me, foe, None), *(each for each in others if each.dealt > _NEGLIGIBLE)),
        max(power_up_ep(me), meditation / LESSER_ACTIONS),
    )


def _as_on_the_sheet(me: Fighter, weaker_by: int) -> Fighter:
    body = Body(weaker_by, 0, 0)
    return Fighter(id=me.id, name=me.name, sheet=me.sheet, abilities=me.abilities, body=body)


_remembered: dict[tuple[object, ...], tuple[Prospects, object]] = {}


def prospects(state: State, me: Fighter, foe: Fighter, weaker_by: int) -> Prospects:
    """For `me` with Fighting and Chi that much lower. It is worked out once for two sheets."""
    # A sheet cannot be hashed, so it is known by identity. Its entry keeps it alive.
    sheets, table = (id(me.sheet), id(foe.sheet)), (id(state.abilities), state.rules.tough)
    key = (sheets, table, weaker_by, foe.weaker_by)
    entry = _remembered.get(key)
    if entry is None:
        if len(_remembered) >= _MOST_REMEMBERED:
            _remembered.clear()
        plain = _as_on_the_sheet(me, weaker_by), _as_on_the_sheet(foe, foe.weaker_by)
        entry = _remembered[key] = _work_out(state, *plain), (me.sheet, foe.sheet, state.abilities)
    return entry[0]


def can_hurt(state: State, me: Fighter, foe: Fighter) -> bool:
    attacks = prospects(state, me, foe, me.weaker_by).attacks
    return any(attack.dealt > _NEGLIGIBLE and attack.ep <= me.max_ep for attack in attacks)
