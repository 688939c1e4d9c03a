"""Answers that every tactician shares: calling for help, giving it, and making do."""

from typing import Any

from kiai.contract.loyalties import FOR_A_WARD, is_a_ward, must_protect
from kiai.kernel.powers.conditions import ThrowOff, escapable
from kiai.kernel.powers.teamwork import Call, Called, HoldBack, JoinIn, Shield
from kiai.kernel.powers.techniques import (
    Incoming,
)
from kiai.kernel.state import BaseState
from kiai.kernel.steps import AnyVerb


def call_for_a_shield(state: BaseState[Any], question: Any, damage: float) -> Call | None:
    me = state.fighters[question.who]
    is_vital = is_a_ward(state, me)
    if (FOR_A_WARD if is_vital else 2) * damage < me.health:
        return None
    if not (allies := question.may_call(state)):
        return None
    ally = max(allies, key=lambda each: each.health)
    is_worth_it = is_vital or ally.health > max(2 * me.health, 1.5 * damage)
    return Call(ally.id) if is_worth_it else None


def otherwise(state: BaseState[Any], question: Any) -> AnyVerb:
    """For a question that the system's tactician has no view on."""
    if isinstance(question, Incoming) and (technique := question.technique(state)):
        by, me = state.fighters[question.attacker], state.fighters[question.who]
        harm = state.power_rules.harm_to(state, by, technique, me)[0]
        return call_for_a_shield(state, question, harm) or question.default(state)
    default: AnyVerb = question.default(state)
    return default


def call_to_a_struggle(state: BaseState[Any], question: Any) -> AnyVerb | None:
    if not (allies := question.may_call(state)):
        return None
    ally = max(allies, key=lambda each: each.energy)
    return Call(ally.id) if ally.energy else None


def when_called(state: BaseState[Any], called: Called, wanted: int) -> AnyVerb:
    """`wanted` is the energy that would win the struggle, if it is one."""
    me, caller = state.fighters[called.who], state.fighters[called.caller]
    if called.threat(state).is_a_struggle(state):
        return JoinIn(min(wanted, me.energy)) if wanted > 0 and me.energy else HoldBack()
    if is_a_ward(state, me) or (caller.bystander and not caller.side):
        return Shield() if must_protect(state, me, caller) else HoldBack()
    return Shield() if me.health > caller.health or is_a_ward(state, caller) else HoldBack()


def within_the_bars(state: Any, question: Any, verb: AnyVerb) -> AnyVerb:
    """The tactician's answer or, if a condition bars it, the best that is left."""
    me = state.fighters[question.who]
    if question.for_gm or not me.why_barred(type(verb)):
        return verb
    if (
        ThrowOff in question.verbs
        and not me.why_barred(ThrowOff)
        and (names := list(escapable(me)))
    ):
        return ThrowOff(names[0])
    fallback: AnyVerb = question.fallback(state)
    return fallback
