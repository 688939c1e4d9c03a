"""What `kiai check` needs: each attack's usual and greatest damage, and Combo's own warnings."""

from collections.abc import Iterator

from kiai.contract.system import Threat
from kiai.systems.combo.abilities import MARTIAL_ARTS_MASTER, STRENGTH_DICE, Ability
from kiai.systems.combo.analysis.estimates import (
    Strike,
    damage_of_points,
    energy_strike,
    melee_strike,
)
from kiai.systems.combo.rules.energy import degrees, energy_damage, energy_pool, power_up_ep
from kiai.systems.combo.rules.engaging import number_of_tests
from kiai.systems.combo.rules.exchange import (
    combo_points,
    fight_dice,
    mastery_cost,
    uppercut_bonus,
    wins_ties,
    with_mastery,
)
from kiai.systems.combo.rules.grid import shown
from kiai.systems.combo.rules.pools import with_ability
from kiai.systems.combo.state import Fighter, State

_REAL_CHANCE = 0.01  # of landing
_FELT = 0.01  # the least mean damage that counts as any


def threats(state: State, me: Fighter, foe: Fighter) -> Iterator[Threat]:
    yield _physical(state, me, foe, None)
    if me.sheet.energy_attack and me.max_ep:
        yield _energy(me, foe, None)
    for ability in state.greater_actions(me):
        if ability.ep <= me.max_ep:
            if ability.kind == "combat":
                yield _physical(state, me, foe, ability)
            elif ability.kind == "energy":
                yield _energy(me, foe, ability)


def _blow(name: str, ability: Ability | None, strike: Strike, most: int) -> Threat:
    usual = min(strike.damage, most) if strike.lands >= _REAL_CHANCE else 0
    if ability:
        return Threat(ability.name, usual, most, ordinary=not (ability.ep or ability.charges))
    return Threat(name, usual, most)


def _physical(state: State, me: Fighter, foe: Fighter, ability: Ability | None) -> Threat:
    mine = with_ability(fight_dice(me, me.best_style), me, ability)
    theirs, guard = fight_dice(foe, foe.best_style), foe.physical_defense
    tests = number_of_tests(me, me.best_style)
    strike = melee_strike(state.rules, me, foe, mine, theirs, guard, tests)

    spare_ep = me.max_ep - (ability.ep if ability else 0)
    mastered = min(tests, spare_ep // mastery_cost(me)) * (MARTIAL_ARTS_MASTER in me.abilities)
    points = sum(
        times * combo_points(6 * pool.dice - theirs.dice, guard, wins_ties=wins_ties(me, foe))
        for pool, times in ((with_mastery(mine), mastered), (mine, tests - mastered))
    )
    most = damage_of_points(state.rules, me, foe, points, 6 + uppercut_bonus(me)) if points else 0
    return _blow("Physical Combat", ability, strike, most)


def _energy(me: Fighter, foe: Fighter, ability: Ability | None) -> Threat:
    """An ordinary Energy Attack spends no more than one Power Up wins back."""
    most_ep = me.chi if ability else min(me.chi, me.max_ep)
    strike = energy_strike(me, foe, most_ep if ability else min(most_ep, power_up_ep(me)), ability)
    margin = 6 * energy_pool(me, ability).dice - foe.energy_defense
    most = energy_damage(me, foe, most_ep, degrees(margin), ability).total if margin >= 0 else 0
    return _blow("Energy Attack", ability, strike, most)


def warnings(state: State) -> Iterator[str]:
    for me in state.fighters:
        costs = {each.name: each.ep for each in state.greater_actions(me)}
        costs[MARTIAL_ARTS_MASTER] = mastery_cost(me)
        for name in me.abilities:
            if costs.get(name, 0) > me.max_ep:
                yield f"{me.name} can never pay the {costs[name]:,} EP of {name}."
        if STRENGTH_DICE in me.abilities and not me.sheet.strength:
            yield f"{me.name} has no Strength, so {STRENGTH_DICE} adds no dice."
        if me.hidden and me.sheet.at not in (None, me.at) and (me.sheet.count or 1) == 1:
            yield f"{me.name} starts at {shown(me.at)}, since someone in sight has their space."
    yield from _untouchable(state)


def _untouchable(state: State) -> Iterator[str]:
    """Opponents who can hurt nobody at all are warned of already, in every system."""
    kinds = list({me.sheet.name: me for me in state.fighters}.values())
    armed = [
        me
        for me in kinds
        if any(
            blow.most for foe in kinds if foe.side != me.side for blow in threats(state, me, foe)
        )
    ]
    for me in kinds:
        foes = [foe for foe in armed if foe.side != me.side]
        if foes and not any(
            blow.usual >= _FELT for foe in foes for blow in threats(state, foe, me)
        ):
            yield f"No opponent has a real chance of hurting {me.sheet.name}."
