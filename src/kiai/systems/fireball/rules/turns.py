"""Rounds, initiative and passes: nobody acts twice before everyone has acted once."""

from itertools import pairwise

from kiai.kernel import facts
from kiai.kernel.common_verbs import STORY_VERBS, Pass
from kiai.kernel.dice import Sum
from kiai.kernel.effects import moment_comes, turn_begins, turn_ends
from kiai.kernel.events import Event, wording
from kiai.kernel.order import TurnOrder
from kiai.kernel.powers.conditions import ThrowOff, sit_out
from kiai.kernel.powers.forms import Revert, Transform
from kiai.kernel.powers.teamwork import Lend
from kiai.kernel.powers.techniques import Use
from kiai.kernel.scenes.zones import HeadFor
from kiai.kernel.steps import AnyVerb, Question, Step
from kiai.names import counted
from kiai.systems.fireball.rules.charges import lose_charge
from kiai.systems.fireball.rules.moves import MOVES
from kiai.systems.fireball.rules.specials import ChargeSpecial, FireSpecial
from kiai.systems.fireball.sheets import FLIGHT, GATHER_KI
from kiai.systems.fireball.state import Fight, Fighter, State, Verb

KI_GATHERED = 25


class GatherKi(Verb, frozen=True, tag="gather ki"):
    """Regain 25 ki. Three times a fight for each level."""

    aliases = ("gather", "power up")

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        if lack := me.lacks(GATHER_KI):
            return lack
        if me.gathered >= (most := 3 * me.sheet.level):
            return f"{me.name} can gather ki only {most} times in a fight"
        return ""

    def perform(self, fight: Fight, me: Fighter) -> None:
        me.gathered += 1
        me.ki = min(me.max_ki, me.ki + KI_GATHERED)
        fight.tell("{0} gathers {1} ki.{0:ki}", me, KI_GATHERED, deed=facts.Charges(me))


class TakeOff(Verb, frozen=True, tag="take off"):
    """Rise into the air, out of reach of anyone on the ground. Free with your action."""

    aliases = ("fly",)
    free = True

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return f"{me.name} is already in the air" if me.airborne else me.lacks(FLIGHT)

    def perform(self, fight: Fight, me: Fighter) -> None:
        me.airborne = True
        fight.tell("{} takes to the air.", me)


class Land(Verb, frozen=True, tag="land"):
    """Come down to the ground. Free with your action."""

    free = True

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return "" if me.airborne else f"{me.name} is already on the ground"

    def perform(self, fight: Fight, me: Fighter) -> None:
        me.airborne = False
        fight.tell("{} lands.", me)


class Action(Question[State], frozen=True, tag="action"):
    verbs = (
        *MOVES, FireSpecial, ChargeSpecial, GatherKi, Use, Transform, ThrowOff, Lend, Pass, TakeOff,
        Land, HeadFor, Revert, *STORY_VERBS,
    )  # fmt: skip

    flown: bool = False

    def asks(self, state: State) -> bool:
        me = state.fighters[self.who]
        return not me.out and me.actions_left > 0 and not ((me.idle or me.owes) and me.sits_out)

    def run(self, fight: Fight) -> None:
        me = fight.state.fighters[self.who]
        if not me.out and me.actions_left > 0:
            me.actions_left -= 1
            sit_out(fight, me)

    def prompt(self, state: State) -> Event:
        me = state.fighters[self.who]
        return wording("What does {} do ({} left)?", me, counted(me.actions_left, "action"))

    def default(self, state: State) -> AnyVerb:
        return Pass()

    def bars(self, state: State, verb: type[AnyVerb]) -> str:
        is_again = self.flown and verb in (TakeOff, Land)
        return "A fighter takes off or lands once with an action" if is_again else ""

    def answer(self, fight: Fight, verb: AnyVerb) -> None:
        me = fight.state.fighters[self.who]
        if verb.free or (verb.varies and verb.pace(fight.state, me) == "free"):
            fight.push(Action(self.who, self.flown or isinstance(verb, (TakeOff, Land))))
        else:
            me.actions_left -= 1
            if me.charge and not isinstance(verb, (ChargeSpecial, FireSpecial, Pass)):
                lose_charge(fight, me)
        verb.perform(fight, me)


def initiative_score(me: Fighter) -> tuple[bool, int, int]:
    return not me.surprised, me.initiative, me.sheet.dex


def _roll_initiative(fight: Fight, me: Fighter) -> Sum:
    roll = fight.roll(me, "initiative", 1, 20, modifiers=me.modifiers("initiative"))
    me.initiative, me.actions_left, me.used = roll.total, me.sheet.actions, ()
    return roll


def join_late(fight: Fight, me: Fighter) -> None:
    state, roll = fight.state, _roll_initiative(fight, me)
    score = initiative_score(me)
    ahead = {f.id for f in state.fighters if initiative_score(f) >= score}
    state.order = order = state.order.with_latecomer(me.id, ahead)
    missed = state.pass_number - (order.ids.index(me.id) >= order.reached)
    me.actions_left = max(0, me.sheet.actions - missed)
    if fight.events is not None:
        left = counted(me.actions_left, "action")
        fight.detail("{} rolls initiative: {}, with {} left.", me, roll, left, ruling="latecomers")


class Passes(Step[State], frozen=True, tag="passes"):
    """The root: hands out the next action, and opens a new round when none is left."""

    def run(self, fight: Fight) -> None:
        state = fight.state
        fight.push(self)
        if reached := state.order.reached:
            turn_ends(fight, state.fighters[state.order.ids[reached - 1]])
        me = None if state.interval else _next_to_act(state)
        while me is None:
            if not _new_pass(fight):
                return
            me = _next_to_act(state)
        me.surprised, me.acted_in = False, state.pass_number
        turn_begins(fight, me)
        fight.push(Action(me.id))


def _next_to_act(state: State) -> Fighter | None:
    """Move the order on to whoever has an action in the rest of this pass."""
    ids, reached = state.order.ids, state.order.reached
    for id in ids[reached:]:
        me, reached = state.fighters[id], reached + 1
        if me.actions_left and not me.out:
            state.order = TurnOrder(ids, reached, state.order.changed)
            return me
    return None


def _new_pass(fight: Fight) -> bool:
    """False if the fight must first be judged."""
    state = fight.state
    for id in () if state.interval else state.order.listed:
        if (me := state.fighters[id]).actions_left and not me.out:
            state.order, state.pass_number = TurnOrder(state.order.listed), state.pass_number + 1
            return True
    has_turned = fight.turn_the_round(_end_round)
    if state.interval != "ended":
        state.pass_number = 1
        for me in state.fighters:
            me.acted_in = 0
    if has_turned:
        _set_order(fight)
    return has_turned


def _end_round(fight: Fight) -> None:
    standing = fight.state.standing()
    for me in standing:
        _heal(fight, me)
    moment_comes(fight, "round", standing)


def _set_order(fight: Fight) -> None:
    state = fight.state
    standing = state.taking_turns()
    for me in standing:
        roll = _roll_initiative(fight, me)
        if fight.events is not None:
            _tell_initiative(fight, me, roll)
    ranked = fight.ranked(standing, initiative_score, 20)
    state.order = TurnOrder(tuple([me.id for me in ranked]))
    if fight.events is not None:
        _tell_ties(fight, ranked)


def _tell_initiative(fight: Fight, me: Fighter, roll: Sum) -> None:
    fight.detail(
        "{} rolls initiative: {}, with {}" + (", but is surprised." if me.surprised else "."),
        *(me, roll, counted(me.sheet.actions, "action")),
        ruling="surprise" if me.surprised else "",
    )


def _tell_ties(fight: Fight, ranked: list[Fighter]) -> None:
    for first, second in pairwise(me for me in ranked if not me.hidden):
        tied = (first.surprised, first.initiative) == (second.surprised, second.initiative)
        if tied and first.sheet.dex > second.sheet.dex:
            fight.detail("{} goes before {}, on DEX.", first, second, ruling="initiative")


def _heal(fight: Fight, me: Fighter) -> None:
    race = me.sheet.kind
    if race.heals and not fight.state.round % (race.heals_every or 1) and me.hp < me.max_hp:
        roll = fight.roll(me, "healing", race.heals)
        me.hp = min(me.max_hp, me.hp + roll.total)
        fight.tell("{0} regenerates: {1}.{0:hp}", me, roll)
