"""Going on with what a player has said in one line, for as long as it still makes sense."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from kiai.contract.system import AnySystem
from kiai.kernel.events import Event, wording
from kiai.kernel.state import BaseFighter, BaseState
from kiai.kernel.steps import AnyVerb
from kiai.table.orders import Intention
from kiai.table.rehearsal import Rehearsal
from kiai.table.snapshot import Snapshot


def while_waiting(rehearsal: Rehearsal) -> AnyVerb | None:
    """What passes the time in a lull. None once it is over, or there is something to decide."""
    system, state = rehearsal.system, rehearsal.state
    if not (state.question.is_turn and system.coach.lull(state, rehearsal.me)):
        return None
    verb = rehearsal.advice()
    is_travel = system.playbook.group_of(type(verb)) == "move" and not verb.free
    return verb if is_travel or verb.passive or verb == system.coach.gathering else None


def _due(snapshot: Snapshot) -> Intention | None:
    if not snapshot.is_waiting or snapshot.wanted or snapshot.for_gm:
        return None
    intention = snapshot.controls.intentions.get(snapshot.asked.id)
    return intention if intention and intention.is_turn == snapshot.state.question.is_turn else None


def _step(system: AnySystem, state: BaseState[Any], intention: Intention) -> AnyVerb | None:
    question = state.question
    if intention.steps:
        verb = question.restored(intention.steps[0])
    else:
        verb = while_waiting(Rehearsal(system, state, gm=False))
    return verb if verb and not question.why_not(state, verb) else None


def next_step(system: AnySystem, snapshot: Snapshot) -> tuple[AnyVerb, Intention | None] | None:
    """The answer that an intention has for the open question, and what is then left of it."""
    if not ((intention := _due(snapshot)) and (verb := _step(system, snapshot.state, intention))):
        return None
    is_done = len(intention.steps) == 1
    return verb, None if is_done else replace(intention, steps=intention.steps[1:])


def drop_the_outdated(system: AnySystem, snapshot: Snapshot) -> Iterator[Event]:
    """Each whose fighter has been hit, or whose next step is due and is no longer possible."""
    state = snapshot.state
    for id, intention in snapshot.controls.intentions.items():
        me: BaseFighter = state.fighters[id]
        is_stuck = intention is _due(snapshot) and not _step(system, state, intention)
        if is_stuck or me.out or me.taken > intention.taken or state.over:
            snapshot.controls = snapshot.controls.intending(id, None)
            if intention.steps and not (me.out or state.over):
                why = "it is no longer possible" if is_stuck else "they are hurt"
                note = wording('{} stops short of "{}": {}.', me, intention.steps[0]["verb"], why)
                yield replace(note, sides=(me.side,), source="upkeep")
