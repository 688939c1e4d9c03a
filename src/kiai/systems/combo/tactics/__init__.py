"""The tactician: it follows its best plan, unless there is a reason to wait or to split."""

from collections.abc import Sequence
from math import inf

from kiai.contract.duties import deadline_of, duty_of
from kiai.contract.loyalties import is_a_ward
from kiai.contract.reactions import (
    call_for_a_shield,
    otherwise,
    when_called,
    within_the_bars,
)
from kiai.kernel.common_verbs import Pass
from kiai.kernel.powers.teamwork import Called
from kiai.kernel.records import Point
from kiai.kernel.steps import AnyVerb, Question
from kiai.systems.combo.abilities import MAX_CHARGES
from kiai.systems.combo.rules.energy import (
    EnergyAttack,
    Meditate,
    PowerUp,
    Targeted,
    Unleash,
    power_up_ep,
    why_out_of_range,
)
from kiai.systems.combo.rules.engaging import (
    Engage,
    Engaged,
    Escape,
    Escaped,
    Onlooker,
    Rush,
    Stand,
)
from kiai.systems.combo.rules.exchange import Decline, Mastery, under_way
from kiai.systems.combo.rules.greater import why_unaffordable
from kiai.systems.combo.rules.grid import distance, has_grid
from kiai.systems.combo.rules.movement import Move, ends_of_moves, ground_around, toward
from kiai.systems.combo.rules.multiform import Rejoin, Split, bodies_of
from kiai.systems.combo.rules.turns import LESSER_ACTIONS, Turn
from kiai.systems.combo.state import Fighter, State
from kiai.systems.combo.tactics.appraising import APPRAISER
from kiai.systems.combo.tactics.matchups import Attack, matchup
from kiai.systems.combo.tactics.plans import MOST_WEIGHED, Plan, best_plan, nearest_foes
from kiai.systems.combo.tactics.reactions import join_or_decline, master_or_decline, stand_or_escape
from kiai.systems.combo.tactics.staging import STRATEGIST

PATIENCE = 12
"""The last round in which it escapes or waits. After that, it sees the fight out."""

_LAST_ROUNDS = 2  # before a deadline, in which nobody sits the fight out
_LEAST_DAMAGE_PER_EP = 0.4  # below which a spare action is better spent on Power Up


def answer(state: State, question: Question[State]) -> AnyVerb:
    me = state.fighters[question.who]
    if type(question) is Turn:
        act = _act_in_a_scene if state.script.cast else _act
        verb = act(state, me, question)
    else:
        verb = (state.rules.teamwork and _as_a_team(state, me, question)) or _react(
            state, me, question
        )
    return within_the_bars(state, question, verb) if me.barred or me.idle else verb


def _as_a_team(state: State, me: Fighter, question: Question[State]) -> AnyVerb | None:
    if isinstance(question, Called):
        return when_called(state, question, 0)
    if not isinstance(question, (Engaged, Targeted)):
        return None
    by = question.attacker if isinstance(question, Targeted) else under_way(state).attacker
    foe = state.fighters[by]
    call = call_for_a_shield(state, question, matchup(state, me, foe).worst_blow)
    if not call or is_a_ward(state, me):
        return call
    # The action that a shield loses would cost them a whole Greater Action.
    return None if matchup(state, state.fighters[call.ally], foe).has_abilities else call


def _react(state: State, me: Fighter, question: Question[State]) -> AnyVerb:
    if type(question) is Engaged:
        if state.script.goals and STRATEGIST.would_rather_not_fight(state, me):
            return Escape()
        return stand_or_escape(state, me) if state.round <= PATIENCE else Stand()
    if type(question) is Mastery:
        return master_or_decline(state, me, question.number)
    if type(question) is Onlooker:
        return join_or_decline(state, me)
    if type(question) is Escaped:
        return (
            (state.script.zones and STRATEGIST.free_move(state, me))
            or _retreat(state, me)
            or Decline()
        )
    return otherwise(state, question)


def _act_in_a_scene(state: State, me: Fighter, turn: Turn) -> AnyVerb:
    duty = duty_of(state, me)
    verb, foes = STRATEGIST.consider(state, me, duty)
    if verb:
        return verb
    verb = _act(state, me, turn, foes, duty.purpose.deadline)
    return STRATEGIST.steered(state, me, duty, verb) if type(verb) is Move else verb


def _act(
    state: State, me: Fighter, turn: Turn, among: list[Fighter] | None = None, deadline: float = inf
) -> AnyVerb:
    foes = nearest_foes(state, me, among)
    whole_turn = turn.left == LESSER_ACTIONS
    if len(foes) == 1 and (verb := APPRAISER.advise(state, me, foes[0])):
        return verb
    best = best_plan(state, me, foes, deadline)
    if best is None:
        # Powering up also ends hiding, so two hidden sides do not wait for ever.
        return PowerUp() if me.hidden or me.charges < MAX_CHARGES else Pass()
    plan, foe = best
    if len(foes) > 1 and (verb := APPRAISER.advise(state, me, foe)):
        return verb
    if whole_turn and (change := _change_form(state, me, foes, plan)):
        return change
    if _is_futile(plan) and state.round <= min(PATIENCE, deadline - _LAST_ROUNDS - 1):
        if _can_leave_it_to_allies(state, me, foes):
            return _keep_busy(state, me, foe)
    if plan.far:
        move, is_nearer = toward(ground_around(state, me), foe.at)
        if move and is_nearer and not me.why_barred(Move):
            return move
        best = best_plan(state, me, foes, deadline, walk=False)
        if best is None:
            return move or PowerUp()
        plan, foe = best
    return _carry_out(state, me, foe, plan, whole_turn=whole_turn)


def _keep_busy(state: State, me: Fighter, foe: Fighter) -> AnyVerb:
    """Rather than start an exchange that they would lose: a shot from afar, or more energy."""
    if me.sheet.energy_attack and me.ep and not why_out_of_range(state, me, foe):
        return EnergyAttack(foe.id, min(me.chi, me.ep))
    return (
        PowerUp()
        if me.ep < me.max_ep or me.charges < MAX_CHARGES
        else _retreat(state, me) or Pass()
    )


def _is_futile(plan: Plan) -> bool:
    return plan.attack.melee and plan.attack.taken.mean > 3 * plan.attack.dealt.mean


def _can_leave_it_to_allies(state: State, me: Fighter, foes: list[Fighter]) -> bool:
    for ally in _allies(state, me)[:MOST_WEIGHED]:
        best = best_plan(state, ally, foes, deadline_of(state, ally))
        if best and best[0].attack.dealt.mean >= 1 and not _is_futile(best[0]):
            return True
    return False


def _carry_out(state: State, me: Fighter, foe: Fighter, plan: Plan, *, whole_turn: bool) -> AnyVerb:
    attack = plan.attack
    if attack.charges > me.charges:
        return PowerUp()
    if attack.ep > me.ep:
        is_quicker = plan.matchup.ep_per_action > power_up_ep(me)
        return Meditate() if whole_turn and is_quicker and plan.uses >= 2 else PowerUp()
    if not attack.ability:
        return _lesser(me, foe, attack)
    if not whole_turn:
        return _fill_in(state, me, foe, plan)
    name = attack.ability.name
    return Rush(name, foe.id, me.best_style) if attack.melee else Unleash(name, foe.id)


def _lesser(me: Fighter, foe: Fighter, attack: Attack) -> AnyVerb:
    return Engage(foe.id, me.best_style) if attack.melee else EnergyAttack(foe.id, attack.ep)


def _fill_in(state: State, me: Fighter, foe: Fighter, plan: Plan) -> AnyVerb:
    """The best use of one Lesser Action while a Greater Action waits for the next turn."""
    away, spare_ep = distance(state, me.at, foe.at), me.ep - plan.attack.ep
    best, most = None, 0.0
    for attack in plan.matchup.attacks:
        if not attack.ability and away <= attack.reach and attack.ep <= spare_ep:
            gain = attack.dealt.mean - attack.taken.mean - _LEAST_DAMAGE_PER_EP * attack.ep
            if gain > most:
                best, most = attack, gain
    return _lesser(me, foe, best) if best else PowerUp()


def _retreat(state: State, me: Fighter) -> Move | None:
    if not has_grid(state):
        return None
    foes = nearest_foes(state, me)
    spaces: Sequence[Point] = ends_of_moves(ground_around(state, me))
    if state.script.zones:
        spaces = STRATEGIST.safe_among(state, me, duty_of(state, me), spaces)
    if not foes or not spaces:
        return None
    return Move(max(spaces, key=lambda at: min(distance(state, at, foe.at) for foe in foes)))


def _change_form(state: State, me: Fighter, foes: list[Fighter], plan: Plan) -> AnyVerb | None:
    """Split only when outclassed, to draw heavy blows away from one's allies."""
    dealt = plan.attack.dealt.mean
    if me.body:
        alone = len(bodies_of(state, me)) == 1
        hopeless = dealt < 1 and not _allies(state, me)
        return Rejoin() if (alone or hopeless) and not Rejoin.barred(state, me) else None
    for ability in plan.matchup.splits:
        split = Split(ability.name, min(ability.bodies, me.hp))
        if split.bodies < 2 or why_unaffordable(me, ability):
            continue
        blow = max(matchup(state, me, foe).worst_blow for foe in foes)
        outclassed = blow > 4 * dealt and blow * split.bodies > 2 * me.hp
        if outclassed and _allies(state, me) and not split.why_not(state, me):
            return split
    return None


def _allies(state: State, me: Fighter) -> list[Fighter]:
    return [f for f in state.taking_turns() if f.side == me.side and f.character != me.character]
