"""The tactician: it makes the attack that does most for each Lesser Action that it really costs.

That counts the walk to the target, the charges to store and the time to win back the EP.
"""

from typing import NamedTuple

from kiai.kernel.arithmetic import divide_up
from kiai.kernel.steps import AnyVerb, Question
from kiai.kernel.stories import Pass
from kiai.systems.combo.abilities import MAX_CHARGES
from kiai.systems.combo.energy import EnergyAttack, Meditate, PowerUp, Unleash
from kiai.systems.combo.engaging import (
    Bystander,
    Engage,
    Engaged,
    Escape,
    Escaped,
    Join,
    Rush,
    Stand,
    approaches,
    joinable,
)
from kiai.systems.combo.exchange import (
    Decline,
    Mastery,
    UseMastery,
    combo_damage,
    defense,
    mastery_cost,
    pool_in,
    standing_pairs,
    under_way,
    with_mastery,
)
from kiai.systems.combo.forecast import WORTH_A_TRY, Attack, blows, chance, prospects, trade
from kiai.systems.combo.greater import known, why_unaffordable
from kiai.systems.combo.grid import distance, has_grid
from kiai.systems.combo.movement import Move, closest, destinations
from kiai.systems.combo.multiform import Rejoin, Split, bodies_of
from kiai.systems.combo.pools import pool_for
from kiai.systems.combo.state import Fighter, State
from kiai.systems.combo.turns import LESSER_ACTIONS, Turn

_MOST_WEIGHED = 5  # opponents or allies; a crowd must not slow every decision
_LEAST_DAMAGE_PER_EP = 0.4  # below which EP is better kept
_LAST_RESORT = 0.02  # what a losing trade still counts for, since somebody must end the fight
_SHARE_LEFT = {"unhurt": 1.0, "hurt": 0.8, "badly hurt": 0.4, "barely standing": 0.15, "down": 0.1}


def answer(state: State, question: Question[State]) -> AnyVerb:
    me = state.fighters[question.who]
    match question:
        case Turn(left=left):
            return _act(state, me, left)
        case Engaged():
            return _stand_or_escape(state, me)
        case Mastery(number=number):
            return UseMastery() if _mastery_pays(state, me, number) else Decline()
        case Escaped():
            return _retreat(state, me) or Decline()
        case Bystander():
            return _join(state, me)
    return question.default(state)


def _likely_hp(foe: Fighter) -> float:
    """A guess from how they look. The figure itself is a secret."""
    return foe.max_hp * _SHARE_LEFT[foe.health_word()]


class Plan(NamedTuple):
    worth: float
    foe: Fighter
    attack: Attack
    far: bool


def _best_plan(
    state: State, me: Fighter, foes: list[Fighter], weaker_by: int, *, walk: bool = True
) -> Plan | None:
    """A blow is worth the share that it takes of what a fighter has left, by their size."""
    best = None
    my_size, my_ep, stride = me.max_hp / max(1, me.hp), me.max_ep, me.speed
    for foe in foes:
        away, hp = distance(state, me.at, foe.at), _likely_hp(foe)
        size = foe.max_hp / hp
        attacks, ep_per_action = prospects(state, me, foe, weaker_by)
        for attack in attacks:
            melee, ability, ep, charges, reach, actions, dealt, taken = attack
            gain = size * (dealt if dealt < hp else hp)
            net = max(gain - my_size * taken, gain * _LAST_RESORT) if taken else gain
            time = actions + ep / ep_per_action
            if ep > my_ep or (best and net / time <= best.worth):
                continue
            far = away > reach
            if melee and ability and not far and ep <= me.ep:
                far = not approaches(state, me, foe, ability)
            if far:
                time += max(1, divide_up(away - reach, stride))
            if ep > me.ep or charges > me.charges:
                time += max(charges - me.charges, (ep - me.ep) / ep_per_action)
            if (walk or not far) and (best is None or net / time > best.worth):
                best = Plan(net / time, foe, attack, far)
    return best


def _nearest_foes(state: State, me: Fighter) -> list[Fighter]:
    foes = state.foes(me)
    if len(foes) > _MOST_WEIGHED:
        foes = sorted(foes, key=lambda foe: distance(state, me.at, foe.at))[:_MOST_WEIGHED]
    return foes


def _act(state: State, me: Fighter, left: int) -> AnyVerb:
    foes = _nearest_foes(state, me)
    plan = _best_plan(state, me, foes, me.weaker_by)
    if plan is None:
        # Powering up also ends hiding, so two hidden sides do not wait for ever.
        return PowerUp() if me.hidden or me.charges < MAX_CHARGES else Pass()
    whole_turn = left == LESSER_ACTIONS
    if whole_turn and (change := _change_form(state, me, foes, plan)):
        return change
    if _is_futile(plan) and _can_leave_it_to_allies(state, me, foes):
        return (_in_danger(state, me, foes, plan) and _retreat(state, me)) or Pass()
    if plan.far:
        spaces = destinations(state, me)
        to = closest(state.rules.grid, me.at, spaces, plan.foe.at) if spaces else None
        if to and distance(state, to, plan.foe.at) < distance(state, me.at, plan.foe.at):
            return Move(to)
        plan = _best_plan(state, me, foes, me.weaker_by, walk=False)
        if plan is None:
            return Move(to) if to else PowerUp()
    if not (whole_turn or plan.attack.melee) and _in_danger(state, me, foes, plan):
        if retreat := _retreat(state, me):
            return retreat
    return _carry_out(state, me, plan, whole_turn=whole_turn)


def _is_futile(plan: Plan) -> bool:
    return plan.attack.taken > 3 * plan.attack.dealt


def _can_leave_it_to_allies(state: State, me: Fighter, foes: list[Fighter]) -> bool:
    for ally in _allies(state, me)[:_MOST_WEIGHED]:
        plan = _best_plan(state, ally, foes, ally.weaker_by)
        if plan and plan.attack.dealt >= 1 and not _is_futile(plan):
            return True
    return False


def _carry_out(state: State, me: Fighter, plan: Plan, *, whole_turn: bool) -> AnyVerb:
    attack, foe = plan.attack, plan.foe
    if attack.charges > me.charges:
        return PowerUp()
    if attack.ep > me.ep:
        return Meditate() if whole_turn else PowerUp()
    if not attack.ability:
        return Engage(foe.id, me.best_style) if attack.melee else EnergyAttack(foe.id, attack.ep)
    if not whole_turn:
        return _fill_in(state, me, foe, attack.ep)
    name = attack.ability.name
    return Rush(name, foe.id, me.best_style) if attack.melee else Unleash(name, foe.id)


def _fill_in(state: State, me: Fighter, foe: Fighter, reserved_ep: int) -> AnyVerb:
    """The best use of one Lesser Action while a Greater Action waits for the next turn."""
    away = distance(state, me.at, foe.at)
    best: AnyVerb = PowerUp()
    most = 0.0
    for attack in prospects(state, me, foe, me.weaker_by).attacks:
        ready = not attack.ability and away <= attack.reach and attack.ep <= me.ep - reserved_ep
        gain = attack.dealt - attack.taken - _LEAST_DAMAGE_PER_EP * attack.ep
        if ready and gain > most:
            most = gain
            best = (
                Engage(foe.id, me.best_style) if attack.melee else EnergyAttack(foe.id, attack.ep)
            )
    return best


def _in_danger(state: State, me: Fighter, foes: list[Fighter], plan: Plan) -> bool:
    """Whether a neighbour's Physical Combat would cost more than one action can gain."""
    for foe in foes if has_grid(state) else ():
        if distance(state, me.at, foe.at) == 1:
            theirs = prospects(state, foe, me, foe.weaker_by).attacks[0]
            if theirs.dealt - theirs.taken > plan.attack.dealt:
                return True
    return False


def _retreat(state: State, me: Fighter) -> Move | None:
    foes, spaces = _nearest_foes(state, me), destinations(state, me)
    if not foes or not spaces:
        return None
    return Move(max(spaces, key=lambda at: min(distance(state, at, foe.at) for foe in foes)))


def _change_form(state: State, me: Fighter, foes: list[Fighter], plan: Plan) -> AnyVerb | None:
    """Split if the bodies would do far more together, or to draw heavy blows from one's allies."""
    if me.body:
        alone = len(bodies_of(state, me)) == 1
        hopeless = plan.attack.dealt < 1 and not _allies(state, me)
        return Rejoin() if (alone or hopeless) and not Rejoin.barred(state, me) else None
    for ability in known(state, me, "split"):
        split = Split(ability.name, min(ability.bodies, me.hp))
        if split.bodies < 2 or why_unaffordable(me, ability) or split.why_not(state, me):
            continue
        each = _best_plan(state, me, foes, ability.weaker_by)
        assert each
        stronger = each.attack.dealt >= 1 and each.worth * split.bodies > 2 * plan.worth
        blow = max(
            attack.dealt
            for foe in foes
            for attack in prospects(state, foe, me, foe.weaker_by).attacks
        )
        outclassed = blow > 4 * plan.attack.dealt and blow * split.bodies > 2 * me.hp
        if stronger or (outclassed and _allies(state, me)):
            return split
    return None


def _allies(state: State, me: Fighter) -> list[Fighter]:
    return [f for f in state.standing() if f.side == me.side and f.character != me.character]


def _stand_or_escape(state: State, me: Fighter) -> AnyVerb:
    exchange = under_way(state)
    attacker = state.fighters[exchange.attacker]
    if chance(pool_for(me, "acrobatics"), 1, pool_in(exchange, attacker)) < WORTH_A_TRY:
        return Stand()
    taken, dealt = trade(state, attacker, me, exchange.tests, exchange.ability)
    return Escape() if taken > dealt else Stand()


def _join(state: State, me: Fighter) -> AnyVerb:
    def edge(foe: Fighter) -> float:
        dealt, taken = trade(state, me, foe, under_way(state).tests)
        return dealt - taken

    foe = max(joinable(state, me), key=edge)
    return Join(foe.id) if edge(foe) > 1 else Decline()


def _mastery_pays(state: State, me: Fighter, number: int) -> bool:
    exchange = under_way(state)
    plain, gain = pool_in(exchange, me), 0.0
    master = with_mastery(plain)
    for pair, _, _ in standing_pairs(state):
        if me.id not in pair.fighters:
            continue
        mine = pair.fighters.index(me.id)
        foe, points = state.fighters[pair.fighters[1 - mine]], pair.points[mine]
        if foe.hidden:
            continue
        theirs, guard = pool_in(exchange, foe), defense(foe, master=foe.id in exchange.masters)
        gain += blows(state, foe, me, (theirs, plain), defense(me, master=False), 1)
        gain -= blows(state, foe, me, (theirs, master), defense(me, master=True), 1)
        to_come = blows(state, me, foe, (plain, theirs), guard, exchange.tests - number + 1)
        # More points gain nothing against someone who is going down anyway.
        if combo_damage(state, me, foe, points).total + to_come < _likely_hp(foe):
            gain += blows(state, me, foe, (master, theirs), guard, 1)
            gain -= blows(state, me, foe, (plain, theirs), guard, 1)
    return gain >= _LEAST_DAMAGE_PER_EP * mastery_cost(me)
