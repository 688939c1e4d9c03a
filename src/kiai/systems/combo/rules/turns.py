"""Rounds and turns: two Lesser Actions, or one Greater."""

from kiai.kernel.common_verbs import STORY_VERBS, Pass
from kiai.kernel.effects import moment_comes, turn_begins, turn_ends
from kiai.kernel.events import Event, wording
from kiai.kernel.order import TurnOrder
from kiai.kernel.powers.conditions import ThrowOff, sit_out
from kiai.kernel.powers.forms import Revert, Transform
from kiai.kernel.powers.teamwork import Lend
from kiai.kernel.powers.techniques import Use
from kiai.kernel.scenes.zones import HeadFor
from kiai.kernel.steps import AnyVerb, Question, Step
from kiai.systems.combo.rules.energy import EnergyAttack, Meditate, PowerUp, Unleash
from kiai.systems.combo.rules.engaging import Engage, Rush
from kiai.systems.combo.rules.movement import Move
from kiai.systems.combo.rules.multiform import Rejoin, Split
from kiai.systems.combo.state import Fight, Fighter, State

LESSER_ACTIONS = 2
NOT_THE_WHOLE_TURN = "A Greater Action takes the whole turn, and only one Lesser Action is left"
_GREATER = (Unleash, Rush, Split, Rejoin, Meditate)
_END_THE_TURN = frozenset((*_GREATER, Pass))


def quickness(me: Fighter) -> tuple[int, int]:
    return me.sheet.agility, me.sheet.fighting


class Turns(Step[State], frozen=True, tag="turns"):
    """The root: hands out the next turn, and opens a round when everyone has had one."""

    def run(self, fight: Fight) -> None:
        state = fight.state
        fight.push(self)
        if state.order.reached:
            turn_ends(fight, state.fighters[state.order.acting])
        if state.order.finished or state.interval:
            if not fight.turn_the_round(_end_round):
                return
            _set_order(fight)
        state.order = state.order.next_turn()
        me = state.fighters[state.order.acting]
        if not me.out:
            turn_begins(fight, me)
            if me.joined:
                fight.tell("{} has one Lesser Action, after joining in.", me, ruling="join")
            fight.push(Turn(me.id, LESSER_ACTIONS - me.joined))
            me.joined = me.surprised = False


def _end_round(fight: Fight) -> None:
    moment_comes(fight, "round", fight.state.standing())


def _set_order(fight: Fight) -> None:
    state = fight.state
    standing = state.taking_turns()
    if not state.ranking:
        state.ranking = tuple(me.id for me in fight.ranked(standing, quickness, 6))
    order = state.ranking
    if surprised := [me for me in standing if me.surprised]:
        order = tuple(sorted(order, key=lambda id: state.fighters[id].surprised))
    state.order = TurnOrder(order)
    for me in surprised:
        fight.tell("{} is surprised, and acts last.", me, ruling="surprise")


class Turn(Question[State], frozen=True, tag="turn"):
    verbs = (
        Engage, EnergyAttack, Move, HeadFor, PowerUp, *_GREATER, Use, Transform, ThrowOff, Lend,
        Pass, Revert, *STORY_VERBS,
    )  # fmt: skip

    left: int

    def asks(self, state: State) -> bool:
        me = state.fighters[self.who]
        return not (me.out or ((me.idle or me.owes) and me.sits_out))

    def run(self, fight: Fight) -> None:
        if not (me := fight.state.fighters[self.who]).out:
            if me.owes and self.left > 1:
                fight.push(Turn(self.who, self.left - 1))
            sit_out(fight, me)

    def prompt(self, state: State) -> Event:
        whole = self.left == LESSER_ACTIONS
        actions = "two Lesser Actions, or one Greater" if whole else "one Lesser Action left"
        return wording("What does {} do ({})?", state.fighters[self.who], actions)

    def default(self, state: State) -> AnyVerb:
        return Pass()

    def bars(self, state: State, verb: type[AnyVerb]) -> str:
        if verb in _GREATER and self.left < LESSER_ACTIONS:
            return NOT_THE_WHOLE_TURN
        return ""

    def answer(self, fight: Fight, verb: AnyVerb) -> None:
        me = fight.state.fighters[self.who]
        pace = verb.pace(fight.state, me) if verb.varies or verb.free else "action"
        if pace == "free":
            fight.push(self)
        elif self.left > 1 and pace == "action" and type(verb) not in _END_THE_TURN:
            fight.push(Turn(self.who, self.left - 1))
        verb.perform(fight, me)
