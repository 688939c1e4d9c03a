"""Every way in which one fighter can go at another, worked out once for their two sheets."""

from collections.abc import Iterator

from msgspec import Struct

from kiai.kernel.arithmetic import divide_up
from kiai.systems.combo.abilities import MARTIAL_ARTS_MASTER, Ability
from kiai.systems.combo.analysis.estimates import (
    Strike,
    chance,
    energy_strike,
    melee_strike,
    spread,
)
from kiai.systems.combo.rules.energy import power_up_ep, reach
from kiai.systems.combo.rules.engaging import number_of_tests
from kiai.systems.combo.rules.exchange import (
    after_failed_escape,
    defense,
    fight_dice,
    mastery_cost,
    with_mastery,
)
from kiai.systems.combo.rules.greater import known
from kiai.systems.combo.rules.pools import DicePool, pool_for, with_ability
from kiai.systems.combo.rules.turns import LESSER_ACTIONS
from kiai.systems.combo.sheets import Switches
from kiai.systems.combo.state import Body, Fighter, State

_NEGLIGIBLE = 0.05  # damage; an attack that promises less is no attack
_MOST_REMEMBERED = 4096
_ANYWHERE = 10**10


class Attack(Struct, frozen=True):
    melee: bool
    ability: Ability | None
    ep: int
    charges: int
    reach: int
    actions: int
    dealt: Strike
    taken: Strike = Strike()


class Matchup(Struct, frozen=True, eq=False):
    """`me` against `foe`, as on their sheets. It is known by identity, so it is a cheap key."""

    rules: Switches
    me: Fighter
    foe: Fighter
    attacks: tuple[Attack, ...]
    ep_per_action: float
    """How fast spent EP can be won back."""
    might: float
    """The most damage that `me` can expect from a Lesser Action."""
    threat: float
    """The same for the opponent."""
    worst_blow: float
    """The most that the opponent can expect from one attack."""
    has_abilities: bool
    splits: list[Ability]
    """Their ways of becoming several."""


def trade(
    rules: Switches,
    me: Fighter,
    foe: Fighter,
    mine: DicePool,
    theirs: DicePool,
    tests: int,
    master: bool,
) -> tuple[Strike, Strike]:
    """What `me` deals in an exchange, as a Martial Arts Master or not, and what comes back."""
    mine = with_mastery(mine) if master else mine
    return (
        melee_strike(rules, me, foe, mine, theirs, foe.physical_defense, tests),
        melee_strike(rules, foe, me, theirs, mine, defense(me, master=master), tests),
    )


def _melee(
    rules: Switches, me: Fighter, foe: Fighter, ability: Ability | None, *, master: bool
) -> Attack:
    mine = with_ability(fight_dice(me, me.best_style), me, ability)
    theirs, tests = fight_dice(foe, foe.best_style), number_of_tests(me, me.best_style)
    dealt, taken = trade(rules, me, foe, mine, theirs, tests, master)
    if not (ability and ability.no_escape):
        caught = 1 - chance(pool_for(foe, "acrobatics"), 1, mine)
        won, lost = trade(rules, me, foe, after_failed_escape(mine), theirs, tests, master)
        if caught * (won.mean - lost.mean) < dealt.mean - taken.mean:
            dealt = Strike(caught * won.lands, won.damage)
            taken = Strike(caught * lost.lands, lost.damage)
    ep = master * tests * mastery_cost(me)
    if not ability:
        return Attack(True, None, ep, 0, 1, 1, dealt, taken)
    spaces = {"stay": 1, "move": 1 + me.speed, "teleport": _ANYWHERE}[ability.approach]
    return Attack(
        True, ability, ability.ep + ep, ability.charges, spaces, LESSER_ACTIONS, dealt, taken
    )


def _every_attack(state: State, me: Fighter, foe: Fighter) -> Iterator[Attack]:
    for ability in (None, *known(state, me, "combat")):
        yield _melee(state.rules, me, foe, ability, master=False)
        if MARTIAL_ARTS_MASTER in me.abilities:
            yield _melee(state.rules, me, foe, ability, master=True)
    for ep in sorted({1, divide_up(me.chi, 2), me.chi}) if me.sheet.energy_attack else ():
        yield Attack(False, None, ep, 0, reach(me), 1, energy_strike(me, foe, ep, None))
    for each in known(state, me, "energy"):
        strike = energy_strike(me, foe, me.chi, each)
        yield Attack(False, each, each.ep, each.charges, reach(me), LESSER_ACTIONS, strike)


def _attacks(state: State, me: Fighter, foe: Fighter) -> tuple[Attack, ...]:
    """The plain Physical Combat is always among them, so that there is something to do."""
    plain, *others = _every_attack(state, me, foe)
    return plain, *(a for a in others if a.dealt.mean > _NEGLIGIBLE and a.ep <= me.sheet.max_ep)


def _per_action(attacks: tuple[Attack, ...]) -> float:
    return max(_NEGLIGIBLE, *(each.dealt.mean / (each.actions + each.charges) for each in attacks))


def _work_out(state: State, me: Fighter, foe: Fighter) -> Matchup:
    attacks, answers = _attacks(state, me, foe), _attacks(state, foe, me)
    meditation, _ = spread(me.sheet.inner_fire, me.sheet.meditation)
    regained = max(power_up_ep(me), meditation / LESSER_ACTIONS)
    might, threat = _per_action(attacks), _per_action(answers)
    worst_blow = max(each.dealt.mean for each in answers)
    return Matchup(
        state.rules,
        me,
        foe,
        attacks,
        regained,
        might,
        threat,
        worst_blow,
        any(each.ability for each in attacks),
        known(state, me, "split"),
    )


def _as_on_the_sheet(me: Fighter) -> Fighter:
    """With no meters and none of the GM's modifiers, since it will stand for others too."""
    body = Body(me.weaker_by, 0, 0)
    return Fighter(id=0, name="", sheet=me.sheet, abilities=me.abilities, body=body)


_remembered: dict[tuple[object, ...], tuple[Matchup, object]] = {}


def matchup(state: State, me: Fighter, foe: Fighter) -> Matchup:
    # A sheet cannot be hashed, so it is known by identity. Its entry keeps it alive.
    table, tough = state.powers, state.rules.tough
    key = id(me.sheet), id(foe.sheet), id(table), tough, me.weaker_by, foe.weaker_by
    entry = _remembered.get(key)
    if entry is None:
        if len(_remembered) >= _MOST_REMEMBERED:
            _remembered.clear()
        pair = _work_out(state, _as_on_the_sheet(me), _as_on_the_sheet(foe))
        entry = _remembered[key] = pair, table
    return entry[0]
