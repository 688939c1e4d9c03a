"""What is due in a scene: zones, then arrivals, then cues, then the ending.

One thing is played at a time, so that a roll of real dice holds up only what needs it. Each gives
notice of what it changes, and the notices stand until a look finds nothing to play.
"""

from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any, TypeAlias

from msgspec.structs import replace

from kiai.kernel.ending import Ending, by_standing
from kiai.kernel.events import Seat
from kiai.kernel.fight import AnyFight
from kiai.kernel.scenes import cues
from kiai.kernel.scenes.comings import bring_in
from kiai.kernel.scenes.script import Arrival
from kiai.kernel.scenes.showing import name_of_goal
from kiai.kernel.scenes.zones import note_zones, ring_out
from kiai.kernel.state import WAITING, BaseFighter, BaseState
from kiai.kernel.when import ANYTHING, PLACE, PRESENCE
from kiai.names import sentence

Happening: TypeAlias = Callable[[AnyFight], None]


def play_the_scene(fight: AnyFight) -> bool:
    state = fight.state
    if happening := _next_happening(fight, state):
        if fight.events is None:
            happening(fight)
        else:
            with fight.by_the_script():
                happening(fight)
        return True
    if state.played.round != state.round:
        state.played = replace(state.played, round=state.round)
    if state.script.is_restless:
        state.changes = ANYTHING
    else:
        state.changes = PLACE if state.changes & PLACE and _is_anyone_outside(state) else 0
    return False


def _is_anyone_outside(state: BaseState[Any]) -> bool:
    """They are in the air, and will be out as soon as they land."""
    ring = state.script.ring
    for each in () if ring is None else state.fighters:
        if ring not in each.zones and not (each.out or each.bystander):
            return True
    return False


def _next_happening(fight: AnyFight, state: BaseState[Any]) -> Happening | None:
    script, played, changes = state.script, state.played, state.changes
    if played.unordered:
        return _take_a_place
    if changes & PLACE and script.zones and (happening := _in_the_zones(fight, state)):
        return happening
    watch = script.watch(changes)
    for arrival in watch.arrivals:
        if not arrival.when.holds(state, state.fighters[arrival.ids[0]]):
            continue
        if waiting := _ready(state, arrival):
            return partial(bring_in, fighters=waiting)
    for id, cue in watch.cues:
        fired = played.fired.get(id)
        if fired and not (cue.repeats and fired[1] < state.round):
            continue
        if cue.when.holds(state) and id not in played.cancelled:
            return partial(cues.fire, id=id)
    if script.locks and state.interval != "begun":
        fight.system.open_locks(fight)
    for id, goal in watch.goals:
        if goal.when.holds(state) and id not in played.met:
            return partial(_win, id=id)
    return _by_who_stands(state) if changes & PRESENCE else None


def _take_a_place(fight: AnyFight) -> None:
    state = fight.state
    first, *rest = state.played.unordered
    state.played = replace(state.played, unordered=tuple(rest))
    if not (me := state.fighters[first]).out:
        fight.admit(me)


def _in_the_zones(fight: AnyFight, state: BaseState[Any]) -> Happening | None:
    ring = state.script.ring
    for me in state.fighters:
        if me.zones != me.noted_zones and not me.out:
            return note_zones
        if ring is not None and ring not in me.zones and not (me.out or me.bystander):
            if not fight.system.posture(state, me).aloft:
                return partial(ring_out, me=me)
    return None


def _ready(state: BaseState[Any], arrival: Arrival) -> list[BaseFighter]:
    """Those of it who still wait. One who is with someone waits for them too."""
    fighters = state.fighters
    return [
        me
        for id in arrival.ids
        if (me := fighters[id]).out == WAITING
        and (me.carrier is None or not fighters[me.carrier].offstage)
    ]


def _win(fight: AnyFight, id: int) -> None:
    state = fight.state
    goal = state.script.goals[id]
    state.played = replace(state.played, met=(*state.played.met, id))
    if fight.events is not None:
        name = name_of_goal(state, goal, Seat())
        fight.tell("The goal is met: {}", sentence(name), ruling="goals")
    fight.end(Ending(state.script.sides[goal.side], "goal"))


def _by_who_stands(state: BaseState[Any]) -> Happening | None:
    """A side that has yet to be seen at all keeps to its round, while there is a fight to join."""
    standing = state.sides_standing
    ending = by_standing(standing)
    if not state.script.arrivals or (not ending and standing.issuperset(state.script.sides)):
        return _end_with(ending)
    begun = {each.side for each in state.fighters if not (each.offstage or each.bystander)}
    soonest: dict[int, list[BaseFighter]] = {}
    for arrival in state.script.arrivals:
        for me in _ready(state, arrival):
            if me.side not in standing and not me.bystander and (ending or me.side in begun):
                if (round := _round_for(state, arrival, me)) is not None:
                    soonest.setdefault(round, []).append(me)
    if soonest:
        return partial(bring_in, fighters=soonest[min(soonest)])
    return _end_with(ending)


def _end_with(ending: Ending | None) -> Happening | None:
    return (lambda fight: fight.end(ending)) if ending else None


def _round_for(state: BaseState[Any], arrival: Arrival, me: BaseFighter) -> int | None:
    """The round in which they would come, if nothing else changed."""
    if (round := arrival.when.due(state)) is None:
        return None
    (then := copy(state)).round = round
    return round if arrival.when.holds(then, me) else None
