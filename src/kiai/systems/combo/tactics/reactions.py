"""The tactician inside a Physical Combat: escaping, joining and paying for mastery."""

from functools import lru_cache

from kiai.contract.duties import deadline_of
from kiai.contract.valuer import likely_health
from kiai.kernel.steps import AnyVerb
from kiai.systems.combo.analysis.estimates import Strike, chance, damage_of_points
from kiai.systems.combo.rules.engaging import Escape, Join, Stand, joinable
from kiai.systems.combo.rules.exchange import (
    Decline,
    UseMastery,
    after_failed_escape,
    mastery_cost,
    pool_in,
    standing_pairs,
    under_way,
)
from kiai.systems.combo.rules.grid import has_grid
from kiai.systems.combo.rules.pools import DicePool, pool_for
from kiai.systems.combo.state import Fighter, State
from kiai.systems.combo.tactics.matchups import Matchup, matchup, trade
from kiai.systems.combo.tactics.plans import best_plan, nearest_foes, stakes

_WORTH_A_TRY = 0.1  # the least chance of escape
_LEAST_DAMAGE_PER_EP = 0.15  # below which mastery is not worth its cost
_AS_GOOD = 0.99  # a blow now is better than the same blow next turn


@lru_cache(maxsize=4096)
def _trade(pair: Matchup, mine: DicePool, theirs: DicePool, tests: int) -> tuple[Strike, Strike]:
    return trade(pair.rules, pair.me, pair.foe, mine, theirs, tests, master=False)


def _worth(
    state: State, me: Fighter, foe: Fighter, theirs: DicePool, lost_anyway: float = 0
) -> float:
    exchange = under_way(state)
    pair = matchup(state, me, foe)
    foe_hp = likely_health(foe)
    dealt, taken = _trade(pair, pool_in(exchange, me), theirs, exchange.tests)
    per_dealt, per_taken = stakes(pair, me.hp, foe_hp)
    return per_dealt * dealt.off(max(0, foe_hp - lost_anyway)) - per_taken * taken.off(me.hp)


def stand_or_escape(state: State, me: Fighter) -> AnyVerb:
    exchange = under_way(state)
    foe = state.fighters[exchange.attacker]
    theirs = pool_in(exchange, foe)
    away = chance(pool_for(me, "acrobatics"), 1, theirs)
    if away < _WORTH_A_TRY:
        return Stand()
    if_standing = _worth(state, me, foe, theirs)
    if_caught = _worth(state, me, foe, after_failed_escape(theirs))
    # The free move costs the attacker another action, which would have been another exchange.
    if_away = -if_standing if has_grid(state) else 0
    return Escape() if away * if_away + (1 - away) * if_caught > if_standing else Stand()


def _rivals(state: State, me: Fighter) -> list[tuple[Fighter, int]]:
    """Whom `me` is paired with, and the Combo Points earned against each."""
    rivals = []
    for pair, first, second in standing_pairs(state):
        if me is first:
            rivals.append((second, pair.points[0]))
        elif me is second:
            rivals.append((first, pair.points[1]))
    return rivals


def join_or_decline(state: State, me: Fighter) -> AnyVerb:
    """Joining costs an action, so it must do as much as that action would."""
    exchange = under_way(state)

    def worth(foe: Fighter) -> float:
        theirs, coming = pool_in(exchange, foe), 0.0
        for other, _ in _rivals(state, foe):
            if me.sees(other):
                pair = matchup(state, other, foe)
                coming += _trade(pair, pool_in(exchange, other), theirs, exchange.tests)[0].mean
        return _worth(state, me, foe, theirs, coming)

    foe = max(joinable(state, me), key=worth)
    instead = best_plan(state, me, nearest_foes(state, me), deadline_of(state, me))
    return (
        Join(foe.id) if worth(foe) > _AS_GOOD * (instead[0].worth if instead else 0) else Decline()
    )


@lru_cache(maxsize=4096)
def _gain_of_mastery(
    pair: Matchup, mine: DicePool, theirs: DicePool, tests_left: int, points: int, foe_hp: float
) -> float:
    """The damage saved and added in one test."""
    rules, me, foe = pair.rules, pair.me, pair.foe
    dealt, taken = _trade(pair, mine, theirs, 1)
    more, less = trade(rules, me, foe, mine, theirs, 1, master=True)
    to_come, _ = _trade(pair, mine, theirs, tests_left)
    falls_anyway = damage_of_points(rules, me, foe, points) + to_come.mean >= foe_hp
    return taken.mean - less.mean + (0 if falls_anyway else more.mean - dealt.mean)


def master_or_decline(state: State, me: Fighter, number: int) -> AnyVerb:
    exchange = under_way(state)
    mine = pool_in(exchange, me)
    left = exchange.tests - number + 1
    gain = 0.0
    for foe, points in _rivals(state, me):
        if not foe.hidden:
            pair, theirs = matchup(state, me, foe), pool_in(exchange, foe)
            gain += _gain_of_mastery(pair, mine, theirs, left, points, likely_health(foe))
    return UseMastery() if gain >= _LEAST_DAMAGE_PER_EP * mastery_cost(me) else Decline()
