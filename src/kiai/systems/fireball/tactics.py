"""The tactician: the most damage for each action, with an eye on the cheap shot."""

from collections.abc import Iterator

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
from kiai.systems.fireball.battles import DAMAGE_PER_KI, Bid, Hold, KiBattle, SetLimit
from kiai.systems.fireball.charges import built, cost_to_reach
from kiai.systems.fireball.moves import MOVES, Discharge, Move, Ram
from kiai.systems.fireball.sheets import FLIGHT, TELEPORT, Damage
from kiai.systems.fireball.specials import ChargeSpecial, FireSpecial
from kiai.systems.fireball.state import Fighter, State
from kiai.systems.fireball.turns import Action, GatherKi, TakeOff

_MEAN_D6 = 3.5
_LAST_ACTION = 0.5  # the worth of an action at the end of the round, which may never come


def answer(state: State, question: Question[State]) -> AnyVerb:
    me = state.fighters[question.who]
    match question:
        case Action():
            return _act(state, me, question)
        case Defense():
            return _defend(state, me, question)
        case KiBattle():
            return _bid(me, question)
    assert isinstance(question, CheapShot)
    return Punish()


def _mean(damage: Damage) -> float:
    return damage.twice_the_mean / 2


def _chance_to_hit(lead: int) -> float:
    """That one d20, `lead` ahead in bonuses, beats another."""
    ahead = min(20, max(0, 19 - abs(lead) + (lead > 0)))
    short = ahead * (ahead + 1) / 800
    return 1 - short if lead > 0 else short


def _act(state: State, me: Fighter, action: Action) -> AnyVerb:
    foes = state.foes(me)
    if not foes:
        return Pass()
    if FLIGHT in me.sheet.powers and not me.airborne and not action.flown:
        return TakeOff()
    # Health words are all that it may know: the badly hurt first, and anyone charging last.
    foe = min(foes, key=lambda foe: (foe.charge is not None, foe.hp * 2 > foe.max_hp))
    plans = [*_special_plans(me, foe), *_plain_plans(state, me, foe)]
    worth, best = max(plans, key=lambda plan: plan[0], default=(0.0, Pass()))
    if not me.charge and not GatherKi.barred(state, me) and me.ki < me.max_ki // 4:
        return GatherKi() if worth < _MEAN_D6 * 5 else best
    return best if worth > 0 else Pass()


def _special_plans(me: Fighter, foe: Fighter) -> Iterator[tuple[float, AnyVerb]]:
    """Each stage that can be paid for, by its damage for each action still needed."""
    hits = _chance_to_hit(me.strike_bonus - foe.dodge_bonus - SPECIAL_DODGE[0])
    for special in me.sheet.specials:
        so_far = built(me, special)
        for stage in range(max(1, so_far), len(special.stages) + 1):
            if cost_to_reach(me, special, stage) > me.ki:
                break
            charging = stage - so_far if stage > 1 else 0
            worth = hits * _mean(special.stages[stage - 1]) / (1 + charging)
            verb = ChargeSpecial(special.name) if charging else FireSpecial(special.name, foe.id)
            yield worth, verb


def _plain_plans(state: State, me: Fighter, foe: Fighter) -> Iterator[tuple[float, AnyVerb]]:
    lead = me.strike_bonus - foe.dodge_bonus
    risk = _mean(foe.charge.damage) if foe.charge else 0
    wasted = _mean(me.charge.damage) if me.charge else 0
    for kind in MOVES:
        if kind.barred(state, me) or kind.why_not_target(me, foe):
            continue
        move: Move = Discharge(foe.id, ki=Discharge.most(me)) if kind is Discharge else kind(foe.id)
        damage = _mean(move.damage(me)) * (move.blows(me) * _MEAN_D6 or 1)
        damage += sum(amount for amount, _ in move.bonuses(me))
        hits = _chance_to_hit(lead + (Ram.to_strike[0][0] if kind is Ram else 0))
        worth = hits * damage / (1 + _LAST_ACTION * (kind.actions - 1))
        # Against a charge that is never let go, somebody has to draw it in the end.
        yield max(worth - risk - wasted, worth / 1000 if me.hp > risk else 0), move


def _defend(state: State, me: Fighter, defense: Defense) -> AnyVerb:
    attack, attacker = defense.attack, state.fighters[defense.attack.attacker]
    coming = _mean(attack.damage) * (attack.blows * _MEAN_D6 or 1)
    coming += sum(amount for amount, _ in attack.bonuses)
    if strike := defense.strike:
        needed = 20 if strike.critical else strike.total - me.dodge_bonus
        hits = min(20, max(0, needed - 1)) / 20
    else:
        hits = _chance_to_hit(attacker.strike_bonus - me.dodge_bonus - SPECIAL_DODGE[0])
    can_dodge = not Dodge.barred(state, me)
    expected = coming * (hits if can_dodge else 1)
    for special in me.sheet.specials if attack.special else ():
        if attack.special and (stages := reply_stages(me, special, attack.special)):
            if coming - _mean(special.stages[stages[-1] - 1]) < expected:
                return FireBack(special.name, stages[-1])
    if not Aura.barred(state, me) and expected > coming * 0.6:
        return Aura(max(1, min(me.ki, me.ki_limit, int(coming) // STOPPED_PER_KI + 1)))
    if not can_dodge or (state.rules.dodge_costs_action and hits > 0.8):
        return TakeIt()
    saved = coming * TELEPORT_BONUS[0] / 20
    can_teleport = TELEPORT in me.sheet.powers and me.ki >= TELEPORT_COST
    return Dodge(teleport=can_teleport and 0 < hits < 1 and saved > TELEPORT_COST)


def _bid(me: Fighter, battle: KiBattle) -> AnyVerb:
    """Ki does more in a fresh special than in a bid, unless the loss would be heavy."""
    if battle.last:
        spare = all(special.cost(1) > me.ki for special in me.sheet.specials)
        return Bid(me.ki) if spare else Hold()
    behind = battle.theirs.damage - battle.mine.damage
    heavy = behind * 2 >= me.hp and behind - DAMAGE_PER_KI * me.ki < me.hp
    return SetLimit(me.ki if heavy else me.ki // 4)
