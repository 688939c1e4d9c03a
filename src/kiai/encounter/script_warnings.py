"""What spoils a scene: a goal that is won already or never can be, and a zone out of reach."""

from collections.abc import Iterator
from math import ceil, inf
from typing import Any

from kiai.contract.system import AnySystem
from kiai.kernel.board import depth_in
from kiai.kernel.events import GM, Seat
from kiai.kernel.powers.forms import forms_of
from kiai.kernel.scenes.script import Goal
from kiai.kernel.scenes.showing import name_of_goal
from kiai.kernel.state import BaseFighter, BaseState
from kiai.kernel.when import (
    About,
    AfterCue,
    FromRound,
    GMSays,
    InTheScript,
    Joined,
    Reaches,
    When,
)


def script_warnings(system: AnySystem, state: BaseState[Any]) -> Iterator[str]:
    script, clock = state.script, _Clock(system, state)
    for goal in script.goals:
        name = f'The goal "{name_of_goal(state, goal, GM)}"'
        if goal.when.holds(state) or clock.deadline_of(goal.when) <= 1:
            yield f"{name} holds at the start, so the fight ends at once."
        elif reason := clock.why_never(goal):
            yield f"{name} can never be met: {reason}."
        elif not (goal.name or goal.secret) and _is_unclear(state, goal):
            yield f'{name} has no name, and players would read "{_as_read(state, goal)}".'
    for me in state.fighters if script.locks else ():
        for form in forms_of(state, me).values():
            if isinstance(form.lock, InTheScript) and script.locks[form.lock.text] == GMSays():
                yield (
                    f'{me.sheet.name}\'s {form.name} waits for "{form.when}", which is not in '
                    "this fight. Only the GM can unlock it."
                )


def _as_read(state: BaseState[Any], goal: Goal) -> str:
    return name_of_goal(state, goal, Seat(side=state.script.sides[goal.side]))


def _is_unclear(state: BaseState[Any], goal: Goal) -> bool:
    return _as_read(state, goal) != name_of_goal(state, goal, GM)


class _Clock:
    """The earliest round in which something could come about, with no word from the GM."""

    def __init__(self, system: AnySystem, state: BaseState[Any]) -> None:
        self._system, self._state = system, state
        script = state.script
        self._cues = [inf] * len(script.cues)
        self._entries = {id: inf for arrival in script.arrivals for id in arrival.ids}
        while self._has_moved():
            pass

    def _has_moved(self) -> bool:
        script, before = self._state.script, (self._cues, self._entries)
        self._cues = [self.earliest(cue.when) for cue in script.cues]
        arrivals = ((each.ids, self.earliest(each.when)) for each in script.arrivals)
        self._entries = {id: round for ids, round in arrivals for id in ids}
        return before != (self._cues, self._entries)

    def earliest(self, when: When) -> float:
        match when:
            case Joined():
                return (min if when.any_will_do else max)(map(self.earliest, when.whens))
            case FromRound(number):
                return number
            case AfterCue(cue, rounds):
                return self._cues[cue] + rounds
            case About():
                return self._for_enough_of_them(when)
        return 1

    def _for_enough_of_them(self, when: About) -> float:
        """Those who enter later are counted only once they have."""
        rounds = {}
        for each in when.subjects(self._state):
            rounds[each.id] = self._entries.get(each.id, 0)
            if isinstance(when, Reaches) and isinstance(each, BaseFighter):
                rounds[each.id] += max(0, self._rounds_to(each, when.zone) - bool(rounds[each.id]))
        if when.some > len(rounds):
            return inf
        return sorted(rounds.values())[when.some - 1 if when.some else 0] if rounds else inf

    def _rounds_to(self, me: BaseFighter, id: int) -> float:
        """A bystander may be carried, by anyone."""
        state, zone = self._state, self._state.script.zones[id]
        if id in me.zones:
            return 0
        if me.bystander:
            walkers = (each for each in state.fighters if not each.bystander)
            return min(self._rounds_to(each, id) for each in walkers)
        pace = self._system.pace(state, me)
        if not (state.ground and zone.is_drawn):
            return ceil(zone.steps / pace.moves)
        far = -depth_in(zone, state.ground, me.at)
        return max(1, ceil(far / pace.travel)) if pace.travel else inf

    def deadline_of(self, when: When) -> float:
        """The round by which it is sure to hold."""
        match when:
            case Joined():
                return (min if when.any_will_do else max)(map(self.deadline_of, when.whens))
            case FromRound(number):
                return number
            case AfterCue(cue, rounds) if self._cues[cue] < inf:
                parts = self._state.script.cues[cue].when.parts()
                is_timed = all(isinstance(each, FromRound) for each in parts)
                return self._cues[cue] + rounds if is_timed else inf
        return inf

    def why_never(self, goal: Goal) -> str:
        goals, earliest = self._state.script.goals, self.earliest(goal.when)
        if earliest == inf:
            return "it waits for something that cannot happen"
        for place, other in enumerate(goals):
            ends = self.deadline_of(other.when)
            is_first = goals.index(goal) <= place and earliest == self.deadline_of(goal.when)
            if other is not goal and (ends < earliest or (ends == earliest and not is_first)):
                zones = [each.zone for each in goal.when.parts() if isinstance(each, Reaches)]
                if zones:
                    name = self._state.script.zones[zones[0]].name
                    return f"nobody can reach {name} before the fight ends in round {ends:,}"
                return f"the fight ends as round {ends:,} begins"
        return ""
