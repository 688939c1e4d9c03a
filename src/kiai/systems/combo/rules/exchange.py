"""The heart of Physical Combat: the Fighting tests, the Combo Points and the damage."""

from msgspec.structs import replace

from kiai.kernel import facts
from kiai.kernel.arithmetic import Modifier
from kiai.kernel.events import Event, Part, wording
from kiai.kernel.powers.conditions import afflict
from kiai.kernel.scenes.zones import shove
from kiai.kernel.steps import AnyVerb, Question, Step
from kiai.systems.combo.abilities import (
    HARD_KNOCKS,
    MARTIAL_ARTS_MASTER,
    STRENGTH_DICE,
    UPPERCUT,
    WINS_TIES,
)
from kiai.systems.combo.rules.damage import Damage, fall_if_beaten, wound
from kiai.systems.combo.rules.pools import DicePool, roll_pool, with_ability
from kiai.systems.combo.sheets import Switches
from kiai.systems.combo.state import Exchange, Fight, Fighter, FightingStyle, Pair, State, Verb

PHYSICAL_COMBAT = "Physical Combat"
_EARNED = (Part("a Combo Point", "success"), Part("two Combo Points", "success"))


def under_way(state: State) -> Exchange:
    assert state.exchange
    return state.exchange


def name_of(exchange: Exchange, me: Fighter) -> str:
    """What this fighter's blows in it are called."""
    ability = exchange.ability if me.id == exchange.attacker else None
    return ability.name if ability else PHYSICAL_COMBAT


def standing_pairs(state: State) -> list[tuple[Pair, Fighter, Fighter]]:
    """Each pair that is still fighting, with its two fighters."""
    fighters, standing = state.fighters, []
    for pair in under_way(state).pairs:
        first, second = fighters[pair.fighters[0]], fighters[pair.fighters[1]]
        if not (first.out or second.out):
            standing.append((pair, first, second))
    return standing


def participants(state: State) -> dict[int, Fighter]:
    everyone = {}
    for _, first, second in standing_pairs(state):
        everyone[first.id] = first
        everyone[second.id] = second
    return everyone


def fight_dice(me: Fighter, style: FightingStyle) -> DicePool:
    pool = DicePool(me.fighting, me.level(style))
    return pool.plus(0, me.sheet.strength, STRENGTH_DICE) if STRENGTH_DICE in me.abilities else pool


def with_mastery(pool: DicePool) -> DicePool:
    return pool.plus(1, -1, MARTIAL_ARTS_MASTER) if pool.bonus else pool


def after_failed_escape(pool: DicePool) -> DicePool:
    return pool.plus(1, 0, "failed escape")


def mastery_cost(me: Fighter) -> int:
    return 2 * me.fighting


def defense(me: Fighter, *, master: bool) -> int:
    return me.physical_defense + (me.sheet.block if master else 0)


def pool_in(exchange: Exchange, me: Fighter) -> DicePool:
    if me.id == exchange.attacker:
        pool = with_ability(fight_dice(me, exchange.style), me, exchange.ability)
        pool = after_failed_escape(pool) if exchange.failed_escape else pool
    else:
        pool = fight_dice(me, me.best_style)
    return with_mastery(pool) if me.id in exchange.masters else pool


def wins_ties(me: Fighter, rival: Fighter) -> bool:
    return WINS_TIES in me.abilities and WINS_TIES not in rival.abilities


def combo_points(margin: int, rivals_defense: int, *, wins_ties: bool) -> int:
    if margin > rivals_defense:
        return 2
    return 1 if margin > 0 or (margin == 0 and wins_ties) else 0


class FightingTest(Step[State], frozen=True, tag="fighting test"):
    """Before the dice, each Martial Arts Master says whether to pay for this test."""

    number: int

    def run(self, fight: Fight) -> None:
        everyone, tests = participants(fight.state), under_way(fight.state).tests
        if fight.events is not None and everyone and tests > 1:
            first = next(iter(everyone.values()))
            fight.tell("Test {} of {}.", self.number, tests, deed=facts.Rolls(first))
        fight.push(Clash(self.number))
        for me in reversed(everyone.values()):
            if MARTIAL_ARTS_MASTER in me.abilities:
                fight.push(Mastery(me.id, self.number))


class UseMastery(Verb, frozen=True, tag="master"):
    """Pay 2 x Fighting EP: a bonus die becomes a test die, and Block adds to your Defense."""

    aliases = ("martial arts master", "mam", "yes")

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        cost = mastery_cost(me)
        return f"It costs {cost} EP, and {me.name} has {me.ep}" if me.ep < cost else ""

    def perform(self, fight: Fight, me: Fighter) -> None:
        exchange, cost = under_way(fight.state), mastery_cost(me)
        me.ep -= cost
        fight.state.exchange = replace(exchange, masters=(*exchange.masters, me.id))
        fight.detail("{0} spends {1} EP on {2}.{0:ep}", me, cost, MARTIAL_ARTS_MASTER)


class Decline(Verb, frozen=True, tag="decline"):
    """Let the chance go."""

    passive = True
    aliases = ("no", "pass", "stay")


class Mastery(Question[State], frozen=True, tag="mastery"):
    verbs = (UseMastery, Decline)

    number: int = 1

    def asks(self, state: State) -> bool:
        me = state.fighters[self.who]
        return me.ep >= mastery_cost(me) and self.might_ask(state)

    def might_ask(self, state: State) -> bool:
        me = state.fighters[self.who]
        able = MARTIAL_ARTS_MASTER in me.abilities and not me.helpless
        return able and me.id in participants(state)

    def prompt(self, state: State) -> Event:
        me = state.fighters[self.who]
        return wording(
            "Does {} spend {} EP on {} for test {} of {}?",
            *(me, mastery_cost(me), MARTIAL_ARTS_MASTER, self.number, under_way(state).tests),
        )

    def default(self, state: State) -> AnyVerb:
        return Decline()


class Clash(Step[State], frozen=True, tag="clash"):
    """Everyone rolls once, and each pair compares those rolls."""

    number: int

    def run(self, fight: Fight) -> None:
        state = fight.state
        exchange = under_way(state)
        everyone = participants(state).values()
        totals = {}
        for me in everyone:
            if me.helpless:
                totals[me.id] = 0
                fight.detail("{} makes no defense.", me, ruling="helpless")
                continue
            test = roll_pool(fight, me, "fighting", pool_in(exchange, me))
            totals[me.id] = test.total
            fight.detail("{} rolls {}.", me, test)
        pairs = tuple([_score(fight, totals, *each) for each in standing_pairs(state)])
        state.exchange = replace(exchange, pairs=pairs, masters=())
        if pairs and self.number < exchange.tests:
            fight.push(FightingTest(self.number + 1))
        else:
            _trade_blows(fight, totals)
            for me in everyone:
                fall_if_beaten(fight, me)


def _score(
    fight: Fight, totals: dict[int, int], pair: Pair, first: Fighter, second: Fighter
) -> Pair:
    masters = under_way(fight.state).masters
    for me, rival in ((first, second), (second, first)):
        margin = totals[me.id] - totals[rival.id]
        guard = defense(rival, master=rival.id in masters)
        if points := combo_points(margin, guard, wins_ties=wins_ties(me, rival)):
            if fight.events is not None:
                _tell_points(fight, me, rival, points, margin, guard)
            a, b = pair.points
            return Pair(pair.fighters, (a + points, b) if me is first else (a, b + points))
    fight.detail("{} and {} tie: no Combo Point.", first, second, ruling="ties")
    fight.also(facts.Clashes(first, second, PHYSICAL_COMBAT))
    return pair


def _tell_points(
    fight: Fight, me: Fighter, rival: Fighter, points: int, margin: int, guard: int
) -> None:
    if points == 2:
        template = "{0} beats {1} by {2}, more than Defense {3}: {4}."
    elif margin:
        template = "{0} beats {1} by {2}, within Defense {3}: {4}."
    else:
        template = "{0} ties with {1}, and wins it by {5}: {4}."
    fight.detail(template, me, rival, margin, guard, _EARNED[points - 1], WINS_TIES)
    fight.also(facts.Clashes(me, rival, PHYSICAL_COMBAT))


def _trade_blows(fight: Fight, totals: dict[int, int]) -> None:
    state = fight.state
    for pair, first, second in standing_pairs(state):
        for me, rival, (mine, theirs) in (
            (first, second, pair.points),
            (second, first, pair.points[::-1]),
        ):
            dealt = 0
            if mine:
                finishers = _finishers(fight, me, rival, mine, theirs)
                # The switch makes a difference only from the second point on.
                ruling = "tough" if mine > 1 and rival.tough else "combo-damage"
                damage = combo_damage(state.rules, me, rival, mine, finishers)
                dealt = wound(fight, rival, damage, me, ruling)
            if fight.events is not None and (mine or me is first):
                fight.also(facts.Attacks(me, rival, name_of(under_way(state), me), hit=bool(mine)))
            if dealt and rival.hp:
                shove(fight, rival, me, dealt)
                exchange = under_way(state)
                if exchange.ability and exchange.ability.gives and me.id == exchange.attacker:
                    afflict(fight, rival, exchange.ability, me, totals[me.id])
    state.exchange = None


def combo_damage(
    rules: Switches, me: Fighter, rival: Fighter, points: int, finishers: tuple[Modifier, ...] = ()
) -> Damage:
    tough = (-rival.tough, "Tough")
    if rules.tough == "per-point" and points > 1:
        tough = (-rival.tough * points, f"({points} x Tough)")
    return Damage(
        ((points, "point" if points == 1 else "points"), (me.physical_damage, "Physical Damage")),
        (*finishers, *me.modifiers("damage"), tough),
    )


def uppercut_bonus(me: Fighter) -> int:
    return 2 * me.sheet.strength


def hard_knocks(me: Fighter, points: int) -> int:
    earned = HARD_KNOCKS in me.abilities and points >= me.sheet.h2h
    return points * (me.sheet.agility - 1) if earned else 0


def _finishers(
    fight: Fight, me: Fighter, rival: Fighter, mine: int, theirs: int
) -> tuple[Modifier, ...]:
    finishers = []
    if UPPERCUT in me.abilities and mine > theirs:
        roll = fight.roll(me, "finisher", 1, modifiers=((uppercut_bonus(me), "(2 x Strength)"),))
        fight.detail("{} launches {} with an uppercut: {}.", me, rival, roll)
        finishers.append((roll.total, UPPERCUT))
    if extra := hard_knocks(me, mine):
        finishers.append((extra, HARD_KNOCKS))
    return tuple(finishers)
