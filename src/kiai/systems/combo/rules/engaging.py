"""How a Physical Combat begins: the attack, the escape, and others joining in."""

from collections.abc import Iterable
from typing import Self

from msgspec.structs import replace

from kiai.kernel import facts
from kiai.kernel.board import spaces_between
from kiai.kernel.common_verbs import target_option
from kiai.kernel.events import Event, outcome, wording
from kiai.kernel.offers import AnyField, OneOf, Option, Place, Target
from kiai.kernel.powers.teamwork import Call, Threatened
from kiai.kernel.records import Point
from kiai.kernel.steps import AnyVerb, Question, Step
from kiai.names import counted
from kiai.systems.combo.abilities import Ability
from kiai.systems.combo.rules.exchange import (
    PHYSICAL_COMBAT,
    Decline,
    FightingTest,
    name_of,
    participants,
    pool_in,
    standing_pairs,
    under_way,
)
from kiai.systems.combo.rules.greater import ability_field, known, pay_for
from kiai.systems.combo.rules.grid import DIRECTIONS, distance, has_grid, shown
from kiai.systems.combo.rules.movement import (
    Move,
    closest,
    destinations,
    landings,
    move_to,
    teleport_to,
)
from kiai.systems.combo.rules.pools import pool_for, roll_pool
from kiai.systems.combo.state import Exchange, Fight, Fighter, FightingStyle, Pair, State, Verb

STYLES: dict[FightingStyle, str] = {"h2h": "H2H", "weapon": "Weapon"}


def why_out_of_reach(state: State, me: Fighter, target: Fighter) -> str:
    if (away := distance(state, me.at, target.at)) > 1:
        return f"{target.name} is {away:,} spaces away; Physical Combat needs the next space"
    return ""


def _style_field(me: Fighter) -> OneOf:
    options = tuple(Option(style, label) for style, label in STYLES.items())
    return OneOf("style", "Specialty", options, me.best_style)


def number_of_tests(me: Fighter, style: FightingStyle) -> int:
    return max(1, me.level(style))


def _begin(
    fight: Fight, me: Fighter, target: Fighter, style: FightingStyle, ability: Ability | None = None
) -> None:
    fight.reveal(me)
    tests = number_of_tests(me, style)
    fight.state.exchange = Exchange(me.id, style, tests, (Pair((me.id, target.id)),), ability)
    if fight.events is not None:
        fight.tell(
            "{} engages {} in Physical Combat, with {}: {}.",
            *(me, target, STYLES[style], counted(tests, "test")),
            deed=facts.Aims(me, target, ability.name if ability else PHYSICAL_COMBAT),
        )
    if target.bystander:
        fight.push(Engaged(target.id))
    elif target.helpless:
        fight.push(Invite())
    elif ability and ability.no_escape:
        fight.detail("{} leaves {} no escape.", ability.name, target)
        fight.push(Invite())
    elif target.surprised:
        fight.detail("{} is surprised, and cannot escape.", target, ruling="surprise")
        fight.push(Invite())
    else:
        fight.push(Engaged(target.id))


class Engage(Verb, frozen=True, tag="engage"):
    """Start a Physical Combat with someone in the next space, with H2H or Weapon."""

    aliases = ("attack", "fight", "punch", "physical combat", "melee")

    target: int
    style: FightingStyle = "h2h"

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        options = (target_option(me, o, why_out_of_reach(state, me, o)) for o in state.others(me))
        yield Target("target", "target", tuple(options))
        yield _style_field(me)

    def perform(self, fight: Fight, me: Fighter) -> None:
        _begin(fight, me, fight.state.fighters[self.target], self.style)


def approaches(state: State, me: Fighter, target: Fighter, ability: Ability) -> list[Point]:
    """The spaces from which the ability can start a Physical Combat with the target."""
    if not has_grid(state):
        return [me.at]
    if ability.approach == "teleport":
        return landings(state, me, target)
    spaces = me.at, *(destinations(state, me) if ability.approach == "move" else ())
    x, y = target.at
    next_to_them = {(x + dx, y + dy) for dx, dy in DIRECTIONS[state.rules.grid]}
    return [at for at in spaces if at in next_to_them]


class Rush(Verb, frozen=True, tag="rush"):
    """A Greater Action: close in and fight with an ability, such as Teleport Attack."""

    ability: str
    target: int
    style: FightingStyle = "h2h"
    at: Point | None = None

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return "" if known(state, me, "combat") else f"{me.name} has no Physical Combat ability"

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        def aimed_at(other: Fighter) -> Option:
            reasons = [cls(each.name, other.id).why_not(state, me) for each in abilities]
            return target_option(me, other, min(reasons, key=bool, default=""))

        others, abilities = state.others(me), known(state, me, "combat")
        yield ability_field(state, me, "combat")
        yield Target("target", "target", tuple(map(aimed_at, others)))
        yield _style_field(me)
        if has_grid(state):
            spaces = dict.fromkeys(at for other in others for at in landings(state, me, other))
            rule = "The attack is made from a free space next to the target"
            yield Place("at", "space", (), me.at, rule, spaces=tuple(spaces), optional=True)

    def why_not(self, state: State, me: Fighter) -> str:
        target = state.fighters[self.target]
        spaces = approaches(state, me, target, state.ability(me, self.ability))
        if not spaces:
            return f"{self.ability} cannot bring {me.name} to a free space next to {target.name}"
        if self.at and self.at not in spaces:
            return f"{self.ability} cannot reach {target.name} by way of {shown(self.at)}"
        return ""

    def perform(self, fight: Fight, me: Fighter) -> None:
        state = fight.state
        ability, target = state.ability(me, self.ability), state.fighters[self.target]
        spaces = [self.at] if self.at else approaches(state, me, target, ability)
        to = closest(state.rules.grid, me.at, spaces, target.at)
        pay_for(fight, me, ability)
        fight.reveal(me)
        fight.tell(
            "{0} uses {1} for {2} EP.{0:ep}", me, ability.name, ability.ep, ruling="greater-actions"
        )
        if to != me.at:
            (teleport_to if ability.approach == "teleport" else move_to)(fight, me, to)
        if not why_out_of_reach(state, me, target):
            _begin(fight, me, target, self.style, ability)


class Stand(Verb, frozen=True, tag="stand"):
    """Stand and fight."""

    passive = True
    aliases = ("fight", "stay", "no", "decline", "pass")

    def perform(self, fight: Fight, me: Fighter) -> None:
        fight.detail("{} stands and fights.", me)
        fight.push(Invite())


class Escape(Verb, frozen=True, tag="escape"):
    """Agility (Acrobatics) against their Fighting. If you fail, they gain a test die."""

    aliases = ("flee", "evade", "dodge", "yes")

    def perform(self, fight: Fight, me: Fighter) -> None:
        state = fight.state
        exchange = under_way(state)
        attacker = state.fighters[exchange.attacker]
        mine = roll_pool(fight, me, "escape", pool_for(me, "acrobatics"))
        theirs = roll_pool(fight, attacker, "fighting", pool_in(exchange, attacker))
        away = mine.total > theirs.total
        fight.detail(
            "{} tries to escape: {} against {}'s {}. {}",
            *(me, mine, attacker, theirs, outcome(away)),
            ruling="escape-tie" if mine.total == theirs.total else "",
        )
        if away:
            fight.also(facts.Attacks(attacker, me, name_of(exchange, attacker), hit=False))
        state.exchange = None if away else replace(exchange, failed_escape=True)
        fight.push(Escaped(me.id) if away else Invite())


class Engaged(Threatened[State], frozen=True, tag="engaged"):
    verbs = (Stand, Escape, Call)

    called: bool = False

    def is_live(self, state: State) -> bool:
        return bool(standing_pairs(state))

    def attacker_id(self, state: State) -> int:
        return under_way(state).attacker

    def helped(self, fight: Fight, ally: Fighter, energy: int) -> Self:
        state, exchange = fight.state, under_way(fight.state)
        state.exchange = replace(exchange, pairs=(Pair((exchange.attacker, ally.id)),))
        return super().helped(fight, ally, energy)

    def asks(self, state: State) -> bool:
        return bool(standing_pairs(state)) and not state.fighters[self.who].bystander

    def run(self, fight: Fight) -> None:
        if not self.is_live(fight.state):
            fight.state.exchange = None
        elif not self.seeks_a_shield(fight):
            fight.push(Invite())

    def prompt(self, state: State) -> Event:
        me, attacker = state.fighters[self.who], state.fighters[under_way(state).attacker]
        return wording("Does {} stand and fight {}, or try to escape?", me, attacker)


class Escaped(Question[State], frozen=True, tag="escaped"):
    verbs = (Move, Decline)

    def asks(self, state: State) -> bool:
        me = state.fighters[self.who]
        return not me.out and has_grid(state) and bool(destinations(state, me))

    def prompt(self, state: State) -> Event:
        return wording("{} has escaped, and has a free move. Where to?", state.fighters[self.who])

    def default(self, state: State) -> AnyVerb:
        return Decline()


def joinable(state: State, me: Fighter) -> list[Fighter]:
    """The opponents in the Physical Combat against whom `me` may join."""
    return _joinable(state, me, participants(state))


def _joinable(state: State, me: Fighter, everyone: dict[int, Fighter]) -> list[Fighter]:
    if me.out or me.joined or me.surprised or me.idle or me.owes or me.id in everyone:
        return []
    grid, foes = state.rules.grid, []
    for each in everyone.values():
        is_a_foe = each.side != me.side and not (each.hidden or each.bystander)
        if is_a_foe and spaces_between(grid, me.at, each.at) == 1:
            foes.append(each)
    return foes


class Invite(Step[State], frozen=True, tag="invite"):
    """Ask each onlooker once. One who joins may bring others within reach of the fight."""

    def run(self, fight: Fight) -> None:
        state = fight.state
        exchange, everyone = under_way(state), participants(state)
        for id in state.ranking:
            is_new = id not in everyone and id not in exchange.invited
            if is_new and _joinable(state, state.fighters[id], everyone):
                state.exchange = replace(exchange, invited=(*exchange.invited, id))
                fight.push_in_order(Onlooker(id), self)
                return
        fight.push(FightingTest(1))


class Join(Verb, frozen=True, tag="join"):
    """Join the Physical Combat. It costs one Lesser Action of your next turn."""

    aliases = ("yes", "engage", "attack", "fight")

    target: int

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        foes = joinable(state, me) if state.exchange else ()
        yield Target("target", "opponent", tuple(target_option(me, foe) for foe in foes))

    def perform(self, fight: Fight, me: Fighter) -> None:
        exchange = under_way(fight.state)
        fight.reveal(me)
        me.joined = True
        fight.state.exchange = replace(
            exchange, pairs=(*exchange.pairs, Pair((me.id, self.target)))
        )
        rival = fight.state.fighters[self.target]
        deed = facts.Aims(me, rival, PHYSICAL_COMBAT)
        fight.tell("{} joins in against {}.", me, rival, ruling="join", deed=deed)


class Onlooker(Question[State], frozen=True, tag="bystander"):
    verbs = (Join, Decline)

    def asks(self, state: State) -> bool:
        return bool(joinable(state, state.fighters[self.who]))

    def prompt(self, state: State) -> Event:
        return wording("Does {} join the Physical Combat?", state.fighters[self.who])

    def default(self, state: State) -> AnyVerb:
        return Decline()
