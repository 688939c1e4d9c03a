"""The tactician: its choice of target, its defenses and its bids.

Of an opponent it uses only what the table has seen: their bonuses, their charge, their actions
left, whether they are in the air, and the word for their health.
"""

from kiai.contract.duties import duty_of
from kiai.contract.loyalties import would_pierce_a_friend
from kiai.contract.reactions import (
    call_for_a_shield,
    call_to_a_struggle,
    otherwise,
    when_called,
    within_the_bars,
)
from kiai.contract.strategist import Strategist
from kiai.kernel.arithmetic import total_of
from kiai.kernel.common_verbs import Pass
from kiai.kernel.powers.teamwork import Called
from kiai.kernel.steps import AnyVerb, Question
from kiai.systems.fireball.analysis.estimates import mean, share_past_dodge, share_that_lands
from kiai.systems.fireball.rules.attacks import (
    SPECIAL_DODGE,
    STOPPED_PER_KI,
    TELEPORT_BONUS,
    TELEPORT_COST,
    Aura,
    Defense,
    Dodge,
    FireBack,
    TakeIt,
    reply_stages,
)
from kiai.systems.fireball.rules.battles import (
    Bid,
    Hold,
    KiBattle,
    SetLimit,
    ki_to_lead,
    losers_damage,
)
from kiai.systems.fireball.rules.charges import has_a_special_ready
from kiai.systems.fireball.rules.specials import FireSpecial
from kiai.systems.fireball.rules.turns import Action, TakeOff
from kiai.systems.fireball.sheets import AURA, FLIGHT, TELEPORT
from kiai.systems.fireball.state import Fighter, State
from kiai.systems.fireball.tactics.appraising import APPRAISER
from kiai.systems.fireball.tactics.plans import (
    Plan,
    best_action,
    ki_burned_in_a_round,
    ki_worth,
    worth_of,
)

_HEALTH = {"down": 0, "barely standing": 0, "badly hurt": 1, "hurt": 2, "unhurt": 3}
_FOES_WEIGHED = 6  # so that a crowd is as quick as a few, and allies still pick the same target

_KI_IN_A_REPLY = 2.2  # the worth of a ki that could have gone into a special of one's own
_KI_IN_AN_AURA = 2.5  # it is paid even when a dodge would have done, so only big blows get one
_ROUNDS_IN_RESERVE = 0.75
_WHEN_CAREFUL = 0.3  # what ki and actions are worth against health, to one who need only last

STRATEGIST = Strategist[State, Fighter](APPRAISER)


def answer(state: State, question: Question[State]) -> AnyVerb:
    me = state.fighters[question.who]
    if type(question) is Action:
        verb = _act(state, me, question)
    elif type(question) is Defense:
        verb = _defend(state, me, question)
    elif isinstance(question, KiBattle):
        verb = _bid(state, me, question)
    elif isinstance(question, Called):
        battle = question.threat(state)
        is_behind = isinstance(battle, KiBattle) and battle.mine.damage <= battle.theirs.damage
        wanted = _stake(me, battle) if is_behind else 0
        verb = when_called(state, question, wanted)
    else:
        verb = otherwise(state, question)
    return within_the_bars(state, question, verb) if me.barred or me.idle else verb


def _defend(state: State, me: Fighter, defense: Defense) -> AnyVerb:
    plans = _defenses(state, me, defense)
    if me.barred:
        plans = [plan for plan in plans if not me.why_barred(type(plan[1]))]
    worth, verb = max(plans, key=worth_of)
    return (state.rules.teamwork and call_for_a_shield(state, defense, -worth)) or verb


def _act(state: State, me: Fighter, action: Action) -> AnyVerb:
    if state.script.cast:
        verb, foes = STRATEGIST.consider(state, me, duty_of(state, me))
        if verb and not me.charge:
            return verb
    else:
        foes = state.foes(me)
    if not foes:
        return Pass()
    if not (me.airborne or action.flown) and FLIGHT in me.sheet.all_powers:
        if not (me.barred and me.why_barred(TakeOff)):
            return TakeOff()
    foe = _target(me, foes) if len(foes) > 1 else foes[0]
    if not me.charge and (verb := APPRAISER.advise(state, me, foe)):
        return verb
    verb = best_action(state, me, foe)[1]
    if foe.burdens or foe.effects:
        pierces = type(verb) is FireSpecial and me.special(verb.special).pierces
        return Pass() if pierces and would_pierce_a_friend(state, me, foe) else verb
    return verb


def _target(me: Fighter, foes: list[Fighter]) -> Fighter:
    """The weakest. Without a special to fire, it matters first who can safely be hit."""
    if not has_a_special_ready(me):
        if not me.airborne:
            foes = [foe for foe in foes if not foe.airborne] or foes
        foes = [foe for foe in foes if not foe.charge] or foes
    return min(foes[:_FOES_WEIGHED], key=_toughness)


def _toughness(foe: Fighter) -> tuple[int, int]:
    return _HEALTH[foe.health_word()], foe.sheet.dodge_bonus


def _share(state: State, defense: Defense, dodge: int | None) -> float:
    if defense.strike:
        return share_past_dodge(defense.strike, dodge)
    attack = defense.attack
    strike = state.fighters[attack.attacker].sheet.strike_bonus + total_of(attack.to_strike)
    return share_that_lands(strike, dodge, state.rules.criticals)


def _defenses(state: State, me: Fighter, defense: Defense) -> list[Plan]:
    attack, sheet = defense.attack, me.sheet
    coming = mean(attack.damage, attack.blows) + total_of(attack.bonuses)
    thrift = 0.0 if coming >= me.hp else 1.0  # ki and actions are no use to the fallen
    if state.script.goals and duty_of(state, me).is_careful(me):
        thrift *= _WHEN_CAREFUL
    plans: list[Plan] = []
    if not Dodge.barred(state, me):
        dodge, cost = sheet.dodge_bonus + (SPECIAL_DODGE[0] if attack.special else 0), 0.0
        if me.effects:
            dodge += total_of(me.modifiers("dodge"))
        if state.rules.dodge_costs_action:
            cost = thrift * best_action(state, me, state.fighters[attack.attacker])[0]
        plans.append((-coming * _share(state, defense, dodge) - cost, Dodge()))
        if TELEPORT in sheet.all_powers and me.ki >= TELEPORT_COST:
            cost += thrift * ki_worth(me) * TELEPORT_COST
            harm = coming * _share(state, defense, dodge + TELEPORT_BONUS[0])
            plans.append((-harm - cost, Dodge(teleport=True)))
    full = coming * _share(state, defense, None)
    plans.append((-full, TakeIt()))
    if AURA in sheet.all_powers and not Aura.barred(state, me):
        ki = min(me.ki_limit, int(max(0, full)) // STOPPED_PER_KI + 1)
        cost = thrift * (_KI_IN_AN_AURA + ki_worth(me) * bool(sheet.specials)) * ki
        plans.append((min(0, ki * STOPPED_PER_KI - full) - cost, Aura(ki)))
    if attack.special:
        for special in sheet.specials:
            if stages := reply_stages(me, special, attack.special):
                stage = stages[-1]
                swing = mean(special.stages[stage - 1]) - coming
                cost = thrift * _KI_IN_A_REPLY * special.costs[stage]
                plans.append((swing - cost, FireBack(special.name, stage)))
    return plans


def _spare_ki(me: Fighter) -> int:
    """A ki does more in a fresh special than in a bid, but only if there is time to fire it."""
    if me.ki < me.sheet.cheapest_special:
        return me.ki
    return max(0, me.ki - int(_ROUNDS_IN_RESERVE * ki_burned_in_a_round(me.sheet)))


def _stake(me: Fighter, battle: KiBattle) -> int:
    """Where allies can outbid anyone, nobody puts in more than a share of their ki."""
    lead = ki_to_lead(battle.mine.damage, battle.theirs.damage)
    return lead + me.ki // 12 if 6 * lead < me.ki else 0


def _bid(state: State, me: Fighter, battle: KiBattle) -> AnyVerb:
    mine, theirs = battle.mine.damage, battle.theirs.damage
    if theirs > mine and state.rules.teamwork:
        if call := call_to_a_struggle(state, battle):
            return call
    deadly = theirs > mine and losers_damage(state, theirs, mine) >= me.hp
    ki = me.ki if deadly else _stake(me, battle) if state.rules.teamwork else _spare_ki(me)
    if state.rules.teamwork and not battle.last:
        # One who has no ki passes, which would give them away if nobody else ever did.
        return SetLimit(ki) if ki else Hold()
    if state.rules.loser_takes == "whole" and not battle.last:
        # The least lead wins everything, which is what a limit is for.
        limit = min(me.ki, max(ki, mine, theirs))
        return SetLimit(limit) if limit >= ki_to_lead(mine, theirs) else Hold()
    return Bid(ki) if ki else Hold()
