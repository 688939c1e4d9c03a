"""The tactician: it weighs a Physical Combat against an Energy Attack by their exact odds."""

from functools import lru_cache

from kiai.dice.odds import chance_of_margin
from kiai.kernel.steps import AnyVerb, Question
from kiai.kernel.stories import Pass
from kiai.systems.combo.abilities import HARD_KNOCKS, UPPERCUT, Ability
from kiai.systems.combo.energy import (
    EnergyAttack,
    Meditate,
    PowerUp,
    Unleash,
    degrees,
    energy_damage,
    energy_pool,
    why_out_of_range,
)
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
    number_of_tests,
)
from kiai.systems.combo.exchange import (
    Decline,
    UseMastery,
    combo_damage,
    fight_dice,
    pool_in,
    under_way,
    wins_ties,
)
from kiai.systems.combo.greater import known, why_unaffordable
from kiai.systems.combo.grid import distance
from kiai.systems.combo.movement import Move, closest, destinations
from kiai.systems.combo.pools import Pool, pool_for, with_ability
from kiai.systems.combo.state import Fighter, State
from kiai.systems.combo.turns import LESSER_ACTIONS, Turn

_WORTH_A_TRY = 0.3  # the chance of escape below which the extra test die is not worth risking


def answer(state: State, question: Question[State]) -> AnyVerb:
    me = state.fighters[question.who]
    match question:
        case Turn(left=left):
            return _act(state, me, left)
        case Engaged():
            return _stand_or_escape(state, me)
        case Escaped():
            return _retreat(state, me) or Decline()
        case Bystander():
            tests = under_way(state).tests
            foe = max(joinable(state, me), key=lambda foe: _edge(state, me, foe, tests))
            return Join(foe.id) if _edge(state, me, foe, tests) > 0 else Decline()
    return UseMastery()


@lru_cache(maxsize=4096)
def _chance(mine: tuple[int, int], theirs: tuple[int, int], margin: int) -> float:
    return float(chance_of_margin(Pool(*mine).ways(), Pool(*theirs).ways(), margin))


@lru_cache(maxsize=4096)
def _chances_of_degrees(pool: tuple[int, int], defense: int) -> dict[int, float]:
    ways = Pool(*pool).ways()
    chances: dict[int, float] = {}
    for total, number in ways.items():
        if total >= defense:
            degree = degrees(total - defense)
            chances[degree] = chances.get(degree, 0.0) + number / ways.total()
    return chances


def _blast_value(me: Fighter, foe: Fighter, ep: int, ability: Ability | None = None) -> float:
    chances = _chances_of_degrees(energy_pool(me, ability)[:2], foe.energy_defense)
    return sum(p * energy_damage(me, foe, ep, d, ability).total for d, p in chances.items())


def _blows(state: State, me: Fighter, foe: Fighter, mine: Pool, theirs: Pool, tests: int) -> float:
    """Roughly what `me` deals in an exchange."""
    first = _chance(mine[:2], theirs[:2], 0 if wins_ties(me, foe) else 1)
    second = _chance(mine[:2], theirs[:2], foe.physical_defense + 1)
    any_point, points = 1 - (1 - first) ** tests, tests * (first + second)
    one_point = combo_damage(state, me, foe, 1).total
    further = combo_damage(state, me, foe, 2).total - one_point
    finishers = first * (3.5 + 2 * me.sheet.strength) if UPPERCUT in me.abilities else 0
    finishers += points * (me.sheet.agility - 1) / 2 if HARD_KNOCKS in me.abilities else 0
    return any_point * one_point + (points - any_point) * further + finishers


def _edge(
    state: State, me: Fighter, foe: Fighter, tests: int, ability: Ability | None = None
) -> float:
    """What `me` deals in an exchange, less what comes back."""
    mine = with_ability(fight_dice(me, me.best_style), me, ability)
    theirs = fight_dice(foe, foe.best_style)
    return _blows(state, me, foe, mine, theirs, tests) - _blows(state, foe, me, theirs, mine, tests)


def _stand_or_escape(state: State, me: Fighter) -> AnyVerb:
    exchange = under_way(state)
    attacker = state.fighters[exchange.attacker]
    chance = _chance(pool_for(me, "acrobatics")[:2], pool_in(exchange, attacker)[:2], 1)
    losing = _edge(state, me, attacker, exchange.tests) < 0
    return Escape() if losing and chance >= _WORTH_A_TRY else Stand()


def _retreat(state: State, me: Fighter) -> Move | None:
    foes, spaces = state.foes(me), destinations(state, me)
    if not foes or not spaces:
        return None
    return Move(max(spaces, key=lambda at: min(distance(state, at, foe.at) for foe in foes)))


def _act(state: State, me: Fighter, left: int) -> AnyVerb:
    foes = state.foes(me)
    if not foes:
        return Pass()
    foe = min(foes, key=lambda foe: (distance(state, me.at, foe.at), foe.hp * 2 > foe.max_hp))
    away, tests = distance(state, me.at, foe.at), number_of_tests(me, me.best_style)
    in_range = not why_out_of_range(state, me, foe)
    melee = _edge(state, me, foe, tests)
    ep = min(me.rank("chi"), max(1, me.ep))
    blast = _blast_value(me, foe, ep) if me.sheet.energy_attack and me.max_ep else 0.0
    # A Physical Combat that must first be walked to is worth half as much an action.
    plain = max(blast, melee if away == 1 else melee / 2)

    if greater := _use_an_ability(state, me, foe, left, plain):
        return greater
    if blast > 0 and blast >= plain and in_range:
        if me.ep < me.rank("chi") <= me.max_ep or not me.ep:
            return Meditate() if left == LESSER_ACTIONS else PowerUp()
        if away == 1 and melee < -blast and left == 1 and state.rules.grid != "none":
            return _retreat(state, me) or EnergyAttack(foe.id, ep)
        return EnergyAttack(foe.id, ep)
    if away == 1:
        return Engage(foe.id, me.best_style)
    if spaces := destinations(state, me):
        to = closest(state, me, spaces, foe.at)
        if distance(state, to, foe.at) < away or not (blast and me.ep and in_range):
            return Move(to)
    return EnergyAttack(foe.id, ep) if blast and me.ep and in_range else PowerUp()


def _use_an_ability(
    state: State, me: Fighter, foe: Fighter, left: int, plain: float
) -> AnyVerb | None:
    """A Greater Action, or a step toward one, that does more for each Lesser Action it takes."""
    best: AnyVerb | None = None
    whole_turn = left == LESSER_ACTIONS
    for ability in known(state, me, "energy"):
        if why_out_of_range(state, me, foe) or ability.ep > me.max_ep:
            continue
        to_store = max(0, ability.charges - me.charges)
        value = _blast_value(me, foe, me.rank("chi"), ability) / (LESSER_ACTIONS + to_store)
        if value > max(plain, 0):
            if why_unaffordable(me, ability):
                best, plain = PowerUp(), value
            elif whole_turn:
                best, plain = Unleash(ability.name, foe.id), value
    for ability in known(state, me, "combat") if whole_turn else ():
        tests = number_of_tests(me, me.best_style)
        value = _edge(state, me, foe, tests, ability) / LESSER_ACTIONS
        ready = not why_unaffordable(me, ability) and approaches(state, me, foe, ability)
        if ready and value >= plain and value > 0:
            best, plain = Rush(ability.name, foe.id, me.best_style), value
    return best
