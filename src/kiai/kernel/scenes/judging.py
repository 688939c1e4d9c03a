"""What is due in a scene: zones, then arrivals, then cues, then the ending.

One thing is played at a time, so that a roll of real dice holds up only what needs it. Each gives
notice of what it changes, and the notices stand until a look finds nothing to play.
"""

from collections.abc import Callable
from copy import copy
from typing import Any, TypeVar

from msgspec.structs import replace

from kiai.kernel.ending import Ending, by_standing
from kiai.kernel.events import Seat
from kiai.kernel.fight import AnyFight, Fight
from kiai.kernel.scenes import cues
from kiai.kernel.scenes.comings import bring_in
from kiai.kernel.scenes.script import Arrival
from kiai.kernel.scenes.showing import name_of_goal
from kiai.kernel.scenes.zones import note_zones, ring_out
from kiai.kernel.state import WAITING, BaseFighter, BaseState
from kiai.kernel.when import ANYTHING, PLACE, PRESENCE
from kiai.names import sentence

T = TypeVar("T")


def play_the_scene(fight: AnyFight) -> bool:
    """Play the next thing that is due, if there is one."""
    state = fight.state
    if _play_what_is_due(fight, state):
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


def _play(fight: AnyFight, happening: Callable[[AnyFight, T], None], subject: T) -> bool:
    """Returns True, which each caller passes on: something has been played."""
    if fight.events is None:
        happening(fight, subject)
    else:
        with fight.by_the_script():
            happening(fight, subject)
    return True


def _play_what_is_due(fight: AnyFight, state: BaseState[Any]) -> bool:
    script, played, changes = state.script, state.played, state.changes
    if played.unordered:
        return _play(fight, _take_a_place, state.fighters[played.unordered[0]])
    if changes & PLACE and script.zones and _play_the_zones(fight, state):
        return True
    watch = script.watch(changes)
    for arrival in watch.arrivals:
        if arrival.when.holds(state, state.fighters[arrival.ids[0]]):
            if waiting := _ready(state, arrival):
                return _play(fight, bring_in, waiting)
    for id, cue in watch.cues:
        fired = played.fired.get(id)
        if fired and not (cue.repeats and fired[1] < state.round):
            continue
        if cue.when.holds(state) and id not in played.cancelled:
            return _play(fight, cues.fire, id)
    if script.locks and state.interval != "begun":
        fight.system.open_locks(fight)
    for id, goal in watch.goals:
        if goal.when.holds(state) and id not in played.met:
            return _play(fight, _win, id)
    return _play_who_stands(fight, state) if changes & PRESENCE else False


def _take_a_place(fight: AnyFight, me: BaseFighter) -> None:
    state = fight.state
    state.played = replace(state.played, unordered=state.played.unordered[1:])
    if not me.out:
        fight.admit(me)


def _play_the_zones(fight: AnyFight, state: BaseState[Any]) -> bool:
    ring = state.script.ring
    for me in state.fighters:
        if me.zones != me.noted_zones and not me.out:
            return _play(fight, note_zones, state.fighters)
        if ring is not None and ring not in me.zones and not (me.out or me.bystander):
            if not fight.system.posture(state, me).aloft:
                return _play(fight, ring_out, me)
    return False


def _ready(state: BaseState[Any], arrival: Arrival) -> list[BaseFighter]:
    """Those of it who still wait. One who is with someone waits for them too."""
    fighters = state.fighters
    ready = []
    for id in arrival.ids:
        me = fighters[id]
        if me.out == WAITING and (me.carrier is None or not fighters[me.carrier].offstage):
            ready.append(me)
    return ready


def _win(fight: AnyFight, id: int) -> None:
    state = fight.state
    goal = state.script.goals[id]
    name = name_of_goal(state, goal, Seat())
    state.played = replace(state.played, met=(*state.played.met, id))
    if fight.events is not None:
        fight.tell("The goal is met: {}", sentence(name), ruling="goals")
    fight.end(Ending(state.script.sides[goal.side], "goal", name))


def _play_who_stands(fight: AnyFight, state: BaseState[Any]) -> bool:
    standing = state.sides_standing
    ending = by_standing(standing)
    if state.script.arrivals and (ending or not standing.issuperset(state.script.sides)):
        if rescuers := _rescuers(state, standing, is_decided=bool(ending)):
            return _play(fight, bring_in, rescuers)
    return _play(fight, Fight.end, ending) if ending else False


def _rescuers(state: BaseState[Any], standing: set[str], *, is_decided: bool) -> list[BaseFighter]:
    """The next who are due, of the sides with nobody standing.

    A side that has yet to be seen at all keeps to its round, while there is a fight to join.
    """
    begun = {each.side for each in state.fighters if not (each.offstage or each.bystander)}
    soonest: dict[int, list[BaseFighter]] = {}
    for arrival in state.script.arrivals:
        for me in _ready(state, arrival):
            if me.side not in standing and not me.bystander and (is_decided or me.side in begun):
                if (round := _round_for(state, arrival, me)) is not None:
                    soonest.setdefault(round, []).append(me)
    return soonest[min(soonest)] if soonest else []


def _round_for(state: BaseState[Any], arrival: Arrival, me: BaseFighter) -> int | None:
    """The round in which they would come, if nothing else changed."""
    if (round := arrival.when.due(state)) is None:
        return None
    (then := copy(state)).round = round
    return round if arrival.when.holds(then, me) else None
