"""ZT's tactician. It reads an opponent's sheet and stance, and never their ki or Hits."""

from kiai.contract.reactions import (
    otherwise,
    when_called,
    within_the_bars,
)
from kiai.kernel.powers.teamwork import Called
from kiai.kernel.steps import AnyVerb, Question
from kiai.systems.zt.rules.actions import Action
from kiai.systems.zt.rules.attacks import Attack
from kiai.systems.zt.rules.fusion import Agree, AskedToFuse
from kiai.systems.zt.rules.vehicles import DriveBy, FireOnTheMove, HoldFire
from kiai.systems.zt.state import Fighter, State
from kiai.systems.zt.tactics.acting import act, choose_foe, wanted_for_the_beam
from kiai.systems.zt.tactics.crew import best_gun
from kiai.systems.zt.tactics.reacting import react


def answer(state: State, question: Question[State]) -> AnyVerb:
    me = state.fighters[question.who]
    if type(question) is Action:
        verb = act(state, me, question)
    elif isinstance(question, Attack):
        verb = react(state, me, question)
    else:
        verb = _otherwise(state, me, question)
    return within_the_bars(state, question, verb) if me.barred or me.idle else verb


def _otherwise(state: State, me: Fighter, question: Question[State]) -> AnyVerb:
    if isinstance(question, DriveBy):
        foe = choose_foe(state, me)
        return (foe and best_gun(state, me, foe, FireOnTheMove)) or HoldFire()
    if isinstance(question, Called):
        wanted = wanted_for_the_beam(state, state.fighters[question.caller])
        return when_called(state, question, wanted)
    return Agree() if isinstance(question, AskedToFuse) else otherwise(state, question)
