"""The tactician: the most damage for each action, less the worth of the ki that it takes.

Of an opponent it uses only what the table has seen: their bonuses, their charge, whether they
are in the air, and the word for their health.
"""

from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import TypeAlias

from kiai.kernel.steps import AnyVerb, Question
from kiai.kernel.stories import Pass
from kiai.systems.fireball.attacks import (
    SPECIAL_DODGE,
    STOPPED_PER_KI,
    TELEPORT_BONUS,
    TELEPORT_COST,
    Aura,
    CheapShot,
    Defense,
    Dodge,
    FireBack,
    Punish,
    TakeIt,
    reply_stages,
)
from kiai.systems.fireball.battles import (
    DAMAGE_PER_KI,
    Bid,
    Hold,
    KiBattle,
    SetLimit,
    ki_to_lead,
    ki_to_level,
    losers_damage,
)
from kiai.systems.fireball.charges import built, cost_to_reach
from kiai.systems.fireball.moves import MOVES, Discharge, Move, MultiPunch, Punch
from kiai.systems.fireball.odds import MEAN_D6, added, mean, share_past_dodge, share_that_lands
from kiai.systems.fireball.sheets import FLIGHT, TELEPORT
from kiai.systems.fireball.specials import ChargeSpecial, FireSpecial
from kiai.systems.fireball.state import Fighter, State
from kiai.systems.fireball.turns import KI_GATHERED, Action, GatherKi, TakeOff

Plan: TypeAlias = tuple[float, AnyVerb]
"""An answer, and its worth in points of damage."""

_WORTH_TRYING = [kind for kind in MOVES if kind not in (Punch, MultiPunch)]  # kicks do more
_HEALTH = {"barely standing": 0, "badly hurt": 1, "hurt": 2, "unhurt": 3}

_LAST_ACTION = 0.5  # the worth of an action at the end of the round, which may never come
_KI_FOR_SPECIALS = 1.8  # the worth of a ki to someone with a special to spend it on
_KI_FOR_POWERS = 0.2
_PROVOKED = 0.3  # a charge is coming anyway, so provoking it adds only this share of its damage


def answer(state: State, question: Question[State]) -> AnyVerb:
    me = state.fighters[question.who]
    match question:
        case Action():
            return _act(state, me, question)
        case Defense():
            return _best(_defenses(state, me, question))
        case KiBattle():
            return _bid(state, me, question)
    assert isinstance(question, CheapShot)
    return Punish()


def _best(plans: Iterable[Plan]) -> AnyVerb:
    return max(plans, key=itemgetter(0))[1]


def _can_fund_a_special(me: Fighter) -> bool:
    specials = me.sheet.specials
    return bool(specials) and any(special.costs[1] <= me.ki for special in specials)


def _ki_worth(me: Fighter) -> float:
    return _KI_FOR_SPECIALS if _can_fund_a_special(me) else _KI_FOR_POWERS


def _difficulty(me: Fighter, foe: Fighter) -> tuple[bool, bool, int]:
    out_of_reach = foe.airborne and not me.airborne
    return out_of_reach, foe.charge is not None, _HEALTH.get(foe.health_word(), 0)


def _act(state: State, me: Fighter, action: Action) -> AnyVerb:
    foes = state.foes(me)
    if not foes:
        return Pass()
    if FLIGHT in me.sheet.powers and not me.airborne and not action.flown:
        return TakeOff()
    foe = min(foes, key=lambda foe: _difficulty(me, foe)) if len(foes) > 1 else foes[0]
    plans: list[Plan] = [(0, Pass())]
    if me.charge or _can_fund_a_special(me):
        plans += _special_plans(state, me, foe)
    if me.charge:
        return _best(plans)
    if me.sheet.specials and me.ki + KI_GATHERED <= me.max_ki and not GatherKi.barred(state, me):
        plans.append((KI_GATHERED * _KI_FOR_SPECIALS, GatherKi()))
    return _best((*plans, *_plain_plans(state, me, foe)))


def _special_plans(state: State, me: Fighter, foe: Fighter) -> Iterator[Plan]:
    """Each stage that can be paid for, by its damage for each action still needed."""
    dodge = None if foe.surprised else foe.sheet.dodge_bonus + SPECIAL_DODGE[0]
    share = share_that_lands(me.sheet.strike_bonus, dodge, state.rules.criticals)
    in_a_hurry = _HEALTH.get(me.health_word(), 0) == 0
    waiting = _PROVOKED * mean(foe.charge.damage) if foe.charge else 0
    for special in me.sheet.specials:
        so_far = built(me, special)
        for stage in range(max(1, so_far), len(special.stages) + 1):
            charging = stage - so_far if stage > 1 else 0
            if cost_to_reach(me, special, stage) > me.ki or (charging and in_a_hurry):
                break
            worth = share * mean(special.stages[stage - 1]) / (1 + charging)
            worth = max(0.1, worth if charging else worth - waiting)
            verb = ChargeSpecial(special.name) if charging else FireSpecial(special.name, foe.id)
            yield worth, verb


def _plain_plans(state: State, me: Fighter, foe: Fighter) -> Iterator[Plan]:
    blast = mean(foe.charge.damage) if foe.charge else 0
    if blast >= me.hp:
        return
    strike, dodge = me.sheet.strike_bonus, None if foe.surprised else foe.sheet.dodge_bonus
    ki_worth = _ki_worth(me)
    for kind in _WORTH_TRYING:
        if kind.barred(state, me) or kind.why_not_target(me, foe):
            continue
        move: Move = Discharge(foe.id, ki=Discharge.most(me)) if kind is Discharge else kind(foe.id)
        damage = mean(move.damage(me.sheet), move.blows(me.sheet)) + added(move.bonuses(me.sheet))
        share = share_that_lands(strike + added(kind.to_strike), dodge, state.rules.criticals)
        worth = (share * damage - ki_worth * move.cost()) / (1 + _LAST_ACTION * (kind.actions - 1))
        # A blast that can be survived is better than standing idle.
        yield max(worth - _PROVOKED * blast, damage / 10_000), move


def _defenses(state: State, me: Fighter, defense: Defense) -> Iterator[Plan]:
    attack, attacker = defense.attack, state.fighters[defense.attack.attacker]
    coming = mean(attack.damage, attack.blows) + added(attack.bonuses)
    bonus = attacker.sheet.strike_bonus + added(attack.to_strike)
    # Ki is no use to the fallen.
    ki_worth = 0 if coming >= me.hp else _ki_worth(me)

    def harm(dodge: int | None) -> float:
        if defense.strike:
            return coming * share_past_dodge(defense.strike, dodge)
        return coming * share_that_lands(bonus, dodge, state.rules.criticals)

    if not Dodge.barred(state, me):
        dodge = me.sheet.dodge_bonus + (SPECIAL_DODGE[0] if attack.special else 0)
        action = (MEAN_D6 + me.sheet.hth) / 2 if state.rules.dodge_costs_action else 0
        yield -harm(dodge) - action, Dodge()
        if TELEPORT in me.sheet.powers and me.ki >= TELEPORT_COST:
            cost = action + ki_worth * TELEPORT_COST
            yield -harm(dodge + TELEPORT_BONUS[0]) - cost, Dodge(teleport=True)
    full = harm(None)
    yield -full, TakeIt()
    if not Aura.barred(state, me):
        ki = min(me.ki_limit, int(full) // STOPPED_PER_KI + 1)
        # An aura is paid for even when a dodge would have done, so its ki counts for more.
        yield min(0, ki * STOPPED_PER_KI - full) - (ki_worth + 2) * ki, Aura(ki)
    if attack.special:
        for special in me.sheet.specials:
            for stage in reply_stages(me, special, attack.special)[-1:]:
                swing = mean(special.stages[stage - 1]) - coming
                yield swing - ki_worth * special.costs[stage], FireBack(special.name, stage)


def _bid(state: State, me: Fighter, battle: KiBattle) -> AnyVerb:
    """Ki does more in a fresh special than in a bid, unless there is much at stake."""
    mine, theirs = battle.mine.damage, battle.theirs.damage
    spare = not _can_fund_a_special(me)
    if battle.last:
        return Bid(me.ki) if spare else Hold()
    deadly = theirs > mine and losers_damage(state, theirs, mine) >= me.hp
    if state.rules.loser_takes == "whole":
        # The least lead wins everything, which is what a limit is for.
        fair = me.ki if spare or deadly else min(me.ki, max(mine, theirs) // DAMAGE_PER_KI)
        return SetLimit(fair) if fair >= ki_to_lead(mine, theirs) else Hold()
    if spare:
        return Bid(me.ki)
    return Bid(min(me.ki, ki_to_level(mine, theirs))) if deadly else Hold()
