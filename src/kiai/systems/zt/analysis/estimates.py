"""What an attack can be expected to do, for the warnings and the tactician."""

from math import erf, exp, pi, sqrt

from msgspec import Struct
from msgspec.structs import replace

from kiai.kernel.powers.quantities import Formula
from kiai.systems.zt import tables
from kiai.systems.zt.rules.damage import (
    FLAT_DAMAGE,
    IGNORED_PER_DEADLY,
    dice_past_armor,
    left_by_deadly,
    past_defense,
    through_armor,
)
from kiai.systems.zt.state import Fighter, State

_DIE_MEAN, _DIE_VARIANCE = 3.5, 35 / 12


class Guard(Struct, frozen=True):
    """All that stands between a hit and a fighter's Hits, when they spend no ki."""

    defense: int
    armor: str | None
    vehicle_armor: int | None
    flat_damage: bool


def guard_of(state: State, me: Fighter) -> Guard:
    sheet = me.sheet
    return Guard(
        sheet.base_defense,
        None if me.armor_ruined else sheet.armor,
        None if me.vehicle is None else state.vehicle(me.vehicle).armor,
        state.rules.flat_damage,
    )


def bell_curve(deviations: float) -> float:
    """The share of it that lies below that point."""
    return (1 + erf(deviations / sqrt(2))) / 2


def highest_roll(dice: int, guard: Guard) -> int:
    return dice * (FLAT_DAMAGE if guard.flat_damage else 6)


def _average(dice: int, defense: int, guard: Guard) -> float:
    """A blow that does nothing with an average roll may still roll high."""
    most = past_defense(highest_roll(dice, guard), defense)
    if guard.flat_damage or not most:
        return most
    lead, spread = _DIE_MEAN * dice - defense, sqrt(_DIE_VARIANCE * dice)
    edge = lead / spread
    return lead * bell_curve(edge) + spread * exp(-edge * edge / 2) / sqrt(2 * pi)


def _reaching(dice: int, guard: Guard, deadly: int, armor: tables.Armor | None) -> tuple[int, int]:
    """The dice that reach the fighter, and the Defense that they meet."""
    dice = dice_past_armor(dice, guard.vehicle_armor or 0)
    dice, defense = through_armor(dice, guard.defense, armor)
    return dice, left_by_deadly(defense, deadly * IGNORED_PER_DEADLY)


def usual_damage(dice: int, guard: Guard, deadly: int = 0) -> float:
    """The Hits that a hit takes, on average. Half of those on a rider go to the vehicle."""
    share = 1.0 if guard.vehicle_armor is None else 0.5
    bare = _average(*_reaching(dice, guard, deadly, None), guard)
    if not guard.armor:
        return share * bare
    armor = tables.ARMOR[guard.armor]
    armored = _average(*_reaching(dice, guard, deadly, armor), guard)
    return share * (armor.bypassed * bare + (6 - armor.bypassed) * armored) / 6


def most_damage(dice: int, guard: Guard, deadly: int = 0) -> int:
    """In Hits, or in a vehicle's Points. Worn armor does not count: any hit may destroy it."""
    dice, defense = _reaching(dice, guard, deadly, None)
    points = 0 if guard.vehicle_armor is None else dice
    return max(points, past_defense(highest_roll(dice, guard), defense))


def harm_of(formula: Formula, guard: Guard) -> tuple[float, int]:
    """The usual and the most that a technique's dice do."""
    armor = tables.ARMOR[guard.armor] if guard.armor else None
    dice, defense = _reaching(formula.dice, guard, 0, armor)
    usual = max(0, replace(formula, dice=dice).twice_the_mean / 2 - defense)
    return usual, past_defense(formula.most, guard.defense)
