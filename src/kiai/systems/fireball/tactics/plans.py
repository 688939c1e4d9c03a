"""The tactician's own action: the most damage for each action, less the worth of its ki."""

from functools import lru_cache
from operator import itemgetter
from typing import TypeAlias

from kiai.contract.memo import Memo
from kiai.contract.valuer import FLAIR
from kiai.kernel.arithmetic import total_of
from kiai.kernel.common_verbs import Pass
from kiai.kernel.steps import AnyVerb
from kiai.systems.fireball.analysis.estimates import mean, share_that_lands
from kiai.systems.fireball.rules.attacks import SPECIAL_DODGE, Dodge
from kiai.systems.fireball.rules.charges import built, has_a_special_ready, highest_affordable
from kiai.systems.fireball.rules.moves import MOVES, Discharge, Move, MultiPunch, Punch
from kiai.systems.fireball.rules.specials import ChargeSpecial, FireSpecial
from kiai.systems.fireball.rules.turns import KI_GATHERED, GatherKi
from kiai.systems.fireball.sheets import AURA, DISCHARGE, GATHER_KI, Sheet, Special
from kiai.systems.fireball.state import Fighter, State
from kiai.systems.fireball.tactics.appraising import APPRAISER

Plan: TypeAlias = tuple[float, AnyVerb]
"""An answer, and its worth in points of damage."""

worth_of = itemgetter(0)

_ACTIONS = Memo[Plan](32_768)
_IDLE: Plan = (0, Pass())
_WORTH_TRYING = [kind for kind in MOVES if kind not in (Punch, MultiPunch)]  # kicks do more

# The worth of a ki, by the best thing that its owner can spend it on.
_KI_FOR_SPECIALS = 1.8
_KI_FOR_AURAS = 1.0
_KI_FOR_POWERS = 0.2

_LAST_ACTION = 0.5  # the worth of an action at the end of the round, which may never come
_PROVOKED = 0.3  # a charge is coming anyway, so provoking it adds only this share of its damage
_BETTER_THAN_IDLE = 0.01


def ki_worth(me: Fighter) -> float:
    if me.ki >= me.sheet.cheapest_special:
        return _KI_FOR_SPECIALS
    return _KI_FOR_AURAS if AURA in me.sheet.all_powers else _KI_FOR_POWERS


def best_action(state: State, me: Fighter, foe: Fighter) -> Plan:
    """In the plain case, which is most, it depends on few enough things to be remembered."""
    if me.effects or foe.effects or foe.charge or not me.sheet.only_harms:
        return _best_action(state, me, foe)
    key = (
        state.rules, me.sheet.handle, me.ki, me.stm, me.charge, me.used, me.spent, me.gathered,
        me.actions_left > 1, me.airborne, me.hp == me.sheet.max_hp and _is_duel(state),
        foe.sheet.handle, foe.id, foe.airborne, foe.surprised, foe.actions_left > 0,
    )  # fmt: skip
    return _ACTIONS.get(key) or _ACTIONS.keep(key, _best_action(state, me, foe))


def _best_action(state: State, me: Fighter, foe: Fighter) -> Plan:
    dodge = None if foe.surprised or Dodge.barred(state, foe) else foe.sheet.dodge_bonus
    if foe.effects and dodge is not None:
        dodge = None if foe.why_barred(Dodge) else dodge + total_of(foe.modifiers("dodge"))
    plan = _best_special(state, me, foe, dodge) if has_a_special_ready(me) else _IDLE
    if me.barred and me.why_barred(type(plan[1])):
        plan = _IDLE
    if me.charge and plan is not _IDLE:
        return plan
    if GATHER_KI in me.sheet.all_powers and _could_use_ki(state, me):
        worth = KI_GATHERED * _KI_FOR_SPECIALS
        # Between two who fire back, the one with more ki left wins the battle that matters.
        if worth > plan[0] or (me.hp == me.max_hp and _is_duel(state)):
            plan = worth, GatherKi()
    # A cheap shot is only for someone with nothing else to do, who should survive the blast.
    if foe.charge and (plan is not _IDLE or mean(foe.charge.damage) >= me.hp):
        return plan
    discharge = Discharge.most(me) if DISCHARGE in me.sheet.all_powers else 0
    moves = _ranked_moves(me.sheet, foe.id, dodge, state.rules.criticals, ki_worth(me), discharge)
    for worth, move in moves:
        if worth <= plan[0]:
            break
        if me.barred and me.why_barred(type(move)):
            continue
        if not (move.barred(state, me) or move.why_not_target(me, foe)):
            return worth, move
    return plan


def _is_duel(state: State) -> bool:
    count = 0
    for each in state.fighters:
        if not (each.out or each.bystander) and (count := count + 1) > 2:
            break
    return count == 2


def _could_use_ki(state: State, me: Fighter) -> bool:
    has_room = me.ki + KI_GATHERED <= me.sheet.max_ki
    return has_room and bool(me.sheet.specials) and not GatherKi.barred(state, me)


@lru_cache(maxsize=4096)
def _ranked_moves(
    sheet: Sheet, target: int, dodge: int | None, criticals: bool, ki_worth: float, discharge: int
) -> tuple[tuple[float, Move], ...]:
    """The ordinary attacks, best first. `discharge` is the ki for that one."""
    plans = []
    for kind in _WORTH_TRYING:
        if kind.power and kind.power not in sheet.all_powers:
            continue
        move = Discharge(target, ki=discharge) if kind is Discharge else kind(target)
        damage = mean(move.damage(sheet), move.blows(sheet)) + total_of(move.bonuses(sheet))
        share = share_that_lands(sheet.strike_bonus + total_of(kind.to_strike), dodge, criticals)
        worth = (share * damage - ki_worth * move.cost()) / (1 + _LAST_ACTION * (kind.actions - 1))
        plans.append((max(worth, _BETTER_THAN_IDLE * damage / (1 + damage)), move))
    return tuple(sorted(plans, key=worth_of, reverse=True))


def _best_special(state: State, me: Fighter, foe: Fighter, dodge: int | None) -> Plan:
    dodge = None if dodge is None else dodge + SPECIAL_DODGE[0]
    share = share_that_lands(me.sheet.strike_bonus, dodge, state.rules.criticals)
    # With allies it pays to draw a charge out at once, before it grows.
    provoked = _PROVOKED * mean(foe.charge.damage) if foe.charge and _is_duel(state) else 0
    best = _IDLE
    for special in (me.charge.special,) if me.charge else me.sheet.specials:
        if not (highest := highest_affordable(me, special)):
            continue
        now, later = _damage_per_action(special, built(me, special), highest)
        firing, charging = max(share * now - provoked, _BETTER_THAN_IDLE), share * later
        if special.gives:
            firing += share * APPRAISER.worth_of_giving(state, me, special, foe)
        if special.name not in me.spent:
            firing, charging = firing * FLAIR, charging * FLAIR
        # A tie goes to the bigger blast, which a reply is less likely to match.
        if charging >= firing and charging > best[0]:
            best = charging, ChargeSpecial(special.name)
        elif firing > best[0]:
            best = firing, FireSpecial(special.name, foe.id)
    return best


@lru_cache(maxsize=4096)
def _damage_per_action(special: Special, so_far: int, highest: int) -> tuple[float, float]:
    now = so_far or 1
    later = range(now + 1, highest + 1)
    rates = (mean(special.stages[stage - 1]) / (stage - so_far + 1) for stage in later)
    return mean(special.stages[now - 1]), max(rates, default=0)


@lru_cache(maxsize=512)
def ki_burned_in_a_round(sheet: Sheet) -> float:
    """The most that firing specials, and charging them, can spend."""
    return sheet.actions * max(
        cost / (stage + 1 if stage > 1 else 1)
        for special in sheet.specials
        for stage, cost in enumerate(special.costs)
    )
