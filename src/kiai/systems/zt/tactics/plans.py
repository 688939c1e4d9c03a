"""Choosing an attack and the way to set it up, for the most damage in the fewest actions."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from kiai.contract.valuer import FLAIR
from kiai.kernel.arithmetic import divide_up
from kiai.systems.zt.rules.boosts import KI_PER_MACH
from kiai.systems.zt.rules.damage import past_defense
from kiai.systems.zt.rules.grabs import GRAB_PENALTY
from kiai.systems.zt.rules.rolls import chance
from kiai.systems.zt.rules.tackles import move_thru_dice, move_thru_penalty, tacklers_share
from kiai.systems.zt.tactics.matchup import Matchup, Situation
from kiai.systems.zt.tactics.worth import odds, throw_worth, worth

PlanKind = Literal["none", "punch", "strike", "shot", "blast", "charge", "tackle", "throw"]

RUN_UPS = (6, 16, 26, 36, 46)
"""The run-ups in metres. A Move Thru gains dice at each 5, and loses 1 to hit at each 10."""
FIRST_CHARGE = 2
"""A charge costs half of its first step in each phase, so that step is a small one."""
CHARGING_STEPS = 4

_OWN_HITS = 0.7  # what losing one counts for, against taking one from the foe
_MOST_FEINTS = 2.5  # that it should take, on average, for one to work
_HIGH_ROLL = 1.2  # times the average


class Plan(Struct, frozen=True):
    kind: PlanKind
    ki: int = 0
    metres: int = 0
    mach: int = 0
    fare: int = 0
    """The ki that it takes to reach that Mach."""
    feint: bool = False
    rate: float = 0
    """The damage for each action."""


class _Attack(Struct, frozen=True):
    kind: PlanKind
    bonus: int
    gain: float
    actions: float = 1
    ki: int = 0
    metres: int = 0


@lru_cache(maxsize=8192)
def best_plan(pair: Matchup, now: Situation) -> Plan:
    """Ki counts as the Power Ups that will make it good.

    No feint is spent on one who would lock beams: that ties them up, which is worth more.
    """
    best, best_rate = Plan("none"), 0.0
    feinting = 1 / odds(pair.mind_edge, 0)
    is_needless = now.helpless or pair.would_lock
    never_feints = feinting > _MOST_FEINTS or "feint" in now.barred or is_needless
    for mach in _speeds(now):
        if (fare := KI_PER_MACH * (mach - now.mach)) > now.ki:
            break
        halved = now.off_guard or mach > now.their_mach
        for attack in _attacks(pair, now, mach, now.ki - fare):
            if attack.gain <= best_rate or attack.kind in now.barred:
                continue
            delay = _delay(now, attack, mach)
            actions = attack.actions + delay + (attack.ki + fare) / (pair.power_up or 1)
            for feint in (False,) if halved or never_feints or delay else (False, True):
                gain = attack.gain * _lands(pair, now, attack, halved=halved or feint)
                # A feint that is already made still counts, or it would be spent on a mere punch.
                rate = gain / (actions + feinting * (feint or now.off_guard))
                if rate > best_rate:
                    best = Plan(attack.kind, attack.ki, attack.metres, mach, fare, feint, rate)
                    best_rate = rate
    return best


def _speeds(now: Situation) -> list[int]:
    """The present Mach, the least that crosses the field, and the least that outpaces the foe."""
    if not (now.can_fly and now.can_move):
        return [now.mach]
    return sorted({now.mach, max(now.mach, 1), max(now.mach, now.their_mach + 1)})


def _delay(now: Situation, attack: _Attack, mach: int) -> int:
    if attack.kind in ("blast", "charge", "tackle") or (mach and now.can_move):
        return 0
    return 0 if attack.kind == "shot" and now.in_range else now.walk


def _lands(pair: Matchup, now: Situation, attack: _Attack, *, halved: bool) -> float:
    against = pair.resistance if attack.kind == "throw" else pair.evasion
    return odds(attack.bonus, None if now.helpless else against, now.cover, halved=halved)


def _attacks(pair: Matchup, now: Situation, mach: int, ki: int) -> Iterator[_Attack]:
    if now.can_be_seized:
        for metres in _run_ups(pair, now, mach):
            if tackle := _tackle(pair, metres, now.hits):
                yield tackle
        yield _throw(pair)
    if pair.max_ki:
        yield from _blasts(pair, min(ki, pair.safe_ki))
        if not mach:
            yield _charge(pair)
    kind: PlanKind = "shot" if pair.weapon_range else "strike"
    yield _Attack(kind, pair.weapon, _gain(pair, pair.weapon_dice))
    yield _Attack("punch", pair.fighting, _gain(pair, pair.unarmed_dice))


def _gain(pair: Matchup, dice: int, deadly: int = 0) -> float:
    return min(pair.toughness, worth(dice, pair.guard, deadly))


def _blast_gain(pair: Matchup, ki: int) -> float:
    gain = _gain(pair, ki * pair.rules.dice_per_ki, pair.blast.deadly)
    return (gain + pair.extra * (gain >= 1)) * (FLAIR if pair.is_new else 1)


def _activates(pair: Matchup, dv: int) -> float:
    needed = max(0, dv - pair.power)
    return float(chance(needed, wild_die=pair.rules.wild_die, can_backfire=True))


@lru_cache(maxsize=1024)
def _blasts(pair: Matchup, most: int) -> tuple[_Attack, ...]:
    bonus, surcharge = pair.power + pair.blast.homing, pair.blast.surcharge
    return tuple(
        _Attack("blast", bonus, _blast_gain(pair, ki) * _activates(pair, ki + surcharge), ki=ki)
        for ki in (most, most - 1, most - 2, most // 2)
        if ki > 0
    )


def charging_step(pair: Matchup) -> int:
    """One failed step loses the whole charge, so each is smaller than a blast would be."""
    return max(1, pair.safe_ki - 2)


@lru_cache(maxsize=1024)
def _charge(pair: Matchup) -> _Attack:
    step = charging_step(pair)
    ki = min(pair.max_ki, CHARGING_STEPS * step)
    steps = divide_up(ki, step)
    upkeep = (steps + 1) * FIRST_CHARGE // 2
    gain = _blast_gain(pair, max(0, ki - upkeep)) * _activates(pair, step) ** steps
    return _Attack("charge", pair.power + pair.blast.homing, gain, actions=steps + 2, ki=ki)


@lru_cache(maxsize=1024)
def _throw(pair: Matchup) -> _Attack:
    """The foe may break free at once, and again on their action."""
    holds = 1 - odds(-pair.body_edge, 0)
    gain = throw_worth(pair.physical + pair.weight, pair.rules.fall_cap, pair.guard, pair.toughness)
    return _Attack("throw", pair.fighting + GRAB_PENALTY[0][0], gain * holds**2, 1 + holds / 2)


def _run_ups(pair: Matchup, now: Situation, mach: int) -> tuple[int, ...]:
    if mach and now.can_move:
        return RUN_UPS
    if pair.rules.positions:
        return (now.run_up,)
    return tuple(metres for metres in (*RUN_UPS, now.run_up) if metres <= now.run_up)


@lru_cache(maxsize=4096)
def _tackle(pair: Matchup, metres: int, hits: int) -> _Attack | None:
    """None if the tackler's own share might put them out."""
    dice = move_thru_dice(pair.physical, metres, pair.rules.move_thru)
    share = tacklers_share("Move Thru", 7 * dice // 2)
    if not dice or past_defense(int(_HIGH_ROLL * share), pair.defense) >= max(1, hits):
        return None
    gain = _gain(pair, dice) - _OWN_HITS * past_defense(share, pair.defense)
    return _Attack("tackle", pair.fighting + move_thru_penalty(metres), gain, metres=metres)
