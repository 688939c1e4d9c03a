"""Sumo: a wrestler's footing is their steps from the edge, and wind buys force in a shove."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from kiai.contract.system import Calculation, Calculator, System
from kiai.kernel import facts
from kiai.kernel.common_verbs import STORY_VERBS, Pass, target_option
from kiai.kernel.dice import Sum, Test
from kiai.kernel.effects import moment_comes
from kiai.kernel.events import wording
from kiai.kernel.offers import Number, Target
from kiai.kernel.order import TurnOrder
from kiai.kernel.records import AtLeastOnce, Record, Repeats
from kiai.kernel.sheets import BaseSetup, BaseSheet
from kiai.kernel.state import BaseFighter, BaseState
from kiai.kernel.steps import Question, Step, Verb


class Switches(Record, frozen=True, kw_only=True):
    ties: Literal["hold", "give"] = "hold"


class Sheet(BaseSheet, frozen=True, kw_only=True):
    bulk: Repeats
    footing: AtLeastOnce = 5


class Setup(BaseSetup[Sheet], frozen=True, kw_only=True):
    rules: Switches = Switches()


class Wrestler(BaseFighter, kw_only=True):
    METERS: ClassVar = {"footing": "Footing", "wind": "Wind"}
    SKILLS: ClassVar = ("bulk",)
    max_wind: ClassVar = 4

    sheet: Sheet
    footing: int = 0
    wind: int = max_wind

    @property
    def max_footing(self):
        return self.sheet.footing


class Bout(BaseState[Wrestler], kw_only=True):
    rules: Switches
    order: TurnOrder = TurnOrder()


class Heave(Test):
    roll: Sum

    def parts(self):
        return self.roll.parts()


def heave(fight, me, purpose, wind=0):
    modifiers = ((me.sheet.bulk, "bulk"), (wind, "wind"), *me.modifiers("heave"))
    roll = fight.roll(me, purpose, 1, modifiers=modifiers)
    return Heave(total=roll.total, automatic=0, roll=roll)


class Stand(Verb, frozen=True, tag="stand"):
    """Meet the shove with bulk alone."""


class Brace(Verb, frozen=True, tag="brace"):
    """Spend 2 wind to add 2."""

    @classmethod
    def barred(cls, state, me):
        return "" if me.wind >= 2 else "Bracing takes 2 wind"


class Shoved(Question, frozen=True, tag="shoved"):
    verbs: ClassVar = (Stand, Brace)

    by: int
    force: int

    def asks(self, state):
        return super().asks(state) and not Brace.barred(state, state.fighters[self.who])

    def prompt(self, state):
        return wording("{} is shoved by {}.", state.fighters[self.who], state.fighters[self.by])

    def run(self, fight):
        if not fight.state.fighters[self.who].out:
            self.answer(fight, Stand())

    def answer(self, fight, verb):
        me, wind = fight.state.fighters[self.who], 2 if verb == Brace() else 0
        me.wind -= wind
        held = heave(fight, me, "hold", wind)
        tied = held.total == self.force
        steps = int(fight.state.rules.ties == "give") if tied else max(0, self.force - held.total)
        by = fight.state.fighters[self.by]
        fight.wound(me, steps, by)
        told = "{0} holds with {1}, and is driven back {2:damage}.{0:footing}"
        fight.detail(told, me, held, steps, ruling="ties" if tied else "")
        fight.also(facts.Attacks(by, me, "shove", hit=steps > 0))
        if not me.footing:
            fight.detail("{} steps out of the ring.", me)
            fight.take_out(me, "ring out")


class Shove(Verb, frozen=True, tag="shove"):
    """Drive someone toward the edge. Each point of wind spent adds 1."""

    target: int
    wind: int = 0

    @classmethod
    def fields(cls, state, me):
        yield Target("target", "target", tuple(target_option(me, o) for o in state.others(me)))
        yield Number("wind", "wind to spend", 0, me.wind, default=0)

    def perform(self, fight, me):
        fight.reveal(me)
        me.wind -= self.wind
        force = heave(fight, me, "shove", self.wind)
        fight.tell("{} shoves {}: {}.", me, fight.state.fighters[self.target], force)
        fight.push(Shoved(self.target, me.id, force.total))


class Turn(Question, frozen=True, tag="turn"):
    verbs: ClassVar = (Pass, Shove, *STORY_VERBS)

    def prompt(self, state):
        return wording("{}'s turn.", state.fighters[self.who])


class NextTurn(Step, frozen=True, tag="next turn"):
    def run(self, fight):
        state = fight.state
        if state.order.finished:
            state.round += 1
            fight.heading("Round {}", state.round)
            moment_comes(fight, "round", state.standing())
            lightest_first = fight.ranked(state.standing(), lambda f: (-f.sheet.bulk,), 6)
            state.order = TurnOrder(tuple(each.id for each in lightest_first))
        state.order = state.order.next_turn()
        me = state.fighters[state.order.acting]
        me.wind = min(me.wind + 1, me.max_wind)
        fight.push(self)
        if me.surprised:
            me.surprised = False
            fight.tell("{} is surprised, and loses the turn.", me)
        else:
            fight.push(Turn(me.id))


class Chance(Calculator, frozen=True, kw_only=True):
    """The chance that a shove beats a hold, from its lead in bulk and wind."""

    example: ClassVar = "--lead 1"

    lead: Annotated[int, Meta(ge=-100, le=100)]

    def work(self):
        ways = sum(mine + self.lead > theirs for mine in range(6) for theirs in range(6))
        return Calculation([f"The shove wins {ways} rolls in 36."], {"chance": ways / 36})


class Sumo(System[Bout, Wrestler]):
    id, title, address = "sumo", "Pocket Sumo", "https://sumo.example"
    setup, sheet, switches, state = Setup, Sheet, Switches, Bout
    steps = (NextTurn, Turn, Shoved)
    calculators: ClassVar = {"chance": Chance}
    settable: ClassVar = {}
    rolls, moments = ("heave",), ("round",)

    def start(self, setup):
        state = Bout(rules=setup.rules, stack=[NextTurn()])
        self.add_all(state, setup)
        return state

    def enlist(self, state, sheet, name, side):
        new = Wrestler(id=len(state.fighters), name=name, side=side, sheet=sheet)
        new.footing = new.max_footing
        state.fighters.append(new)
        return new

    def admit(self, fight, fighter):
        fight.state.order = fight.state.order.with_latecomer(fighter.id, fight.state.order.ids)

    def let_go(self, fight, fighter):
        """Nothing ties one wrestler to another."""

    def refit(self, fight, piece, before):
        piece.footing = min(piece.footing, piece.max_footing)

    def reorder(self, state, shift):
        state.order = state.order.shifted(shift)

    def skill_test(self, fight, fighter, skill):
        return heave(fight, fighter, skill)

    def tactician(self, state, question):
        me = state.fighters[question.who]
        if isinstance(question, Shoved):
            return Brace() if question.force > me.sheet.bulk + 3 else Stand()
        foes = state.foes(me)
        return Shove(foes[0].id, me.wind // 2) if foes else Pass()

    def clock(self, state, seat):
        return f"Round {state.round}"

    def order(self, state):
        return state.order.listed

    def conditions(self, state, piece):
        return ["on the straw"] if piece.footing == 1 else []

    def figures(self, state, piece):
        return {"best_shove": 6 + piece.sheet.bulk + piece.max_wind}

    def warnings(self, state):
        return [f"{f.name} starts on the straw." for f in state.fighters if f.footing == 1]
