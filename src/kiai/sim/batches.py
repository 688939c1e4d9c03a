"""A batch of fights, which is what a worker is given, and the tally that it sends back."""

import pickle
from abc import abstractmethod
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec import Struct, field

from kiai.bots.teams import team
from kiai.bots.unattended import play_out
from kiai.contract.system import AnySystem
from kiai.encounter.starting import StartingPoint
from kiai.kernel.dice import SeededDice
from kiai.kernel.events import Event
from kiai.kernel.fight import Fight
from kiai.kernel.state import WAITING, BaseState
from kiai.kernel.steps import AnyVerb


class Finish(NamedTuple):
    is_over: bool
    winner: str | None
    round: int
    goal: int = -1
    """Its place in the script, if one ended the fight."""


class Tally(Struct):
    """Sums over fights. It grows with the kinds of ending, not with the number of fights."""

    fights: int = 0
    decisions: int = 0
    endings: Counter[Finish] = field(default_factory=Counter)
    first: dict[Finish, int] = {}
    """The number of the first fight to end in each way."""
    dealt: Counter[int] = field(default_factory=Counter)
    taken: Counter[int] = field(default_factory=Counter)
    falls: Counter[int] = field(default_factory=Counter)
    verbs: Counter[tuple[int, str]] = field(default_factory=Counter)
    used: Counter[tuple[int, str]] = field(default_factory=Counter)
    cues: Counter[int] = field(default_factory=Counter)
    clashes: int = 0

    def count(self, state: BaseState[Any], number: int) -> None:
        goal = state.played.met[-1] if state.is_won_by_a_goal else -1
        ending = Finish(state.over, state.winner, state.round, goal)
        for cue in state.played.fired:
            self.cues[cue] += 1
        self.endings[ending] += 1
        self.first.setdefault(ending, number)
        standing = {fighter.character for fighter in state.fighters if fighter.out in ("", WAITING)}
        self.clashes += state.clashed
        for use in {(f.character, name) for f in state.fighters for name in f.spent}:
            self.used[use] += 1
        for fighter in state.fighters:
            who = fighter.character
            self.dealt[who] += fighter.dealt
            self.taken[who] += fighter.taken
            if who == fighter.id and who not in standing:
                self.falls[who] += 1

    def add(self, later: "Tally") -> None:
        self.fights += later.fights
        self.decisions += later.decisions
        self.clashes += later.clashes
        self.first = later.first | self.first
        for name in ("endings", "dealt", "taken", "falls", "verbs", "used", "cues"):
            getattr(self, name).update(getattr(later, name))


class SeriesEnd(NamedTuple):
    name: str
    rounds: int
    decisions: int


class Series(StartingPoint):
    """Several fights that come to one end, which is counted as a winning side would be."""

    def __init__(self, system: AnySystem, title: str, ends: list[str]) -> None:
        super().__init__(system, system.start(system.setup()))
        self._state.title, self._ends = title, ends

    @property
    def sides(self) -> list[str]:
        return self._ends

    @abstractmethod
    def play(self, seed: int) -> SeriesEnd: ...

    def tally(self, seed: int, numbers: range) -> Tally:
        tally = Tally(fights=len(numbers))
        for number in numbers:
            end = self.play(_own_seed(seed, number))
            tally.endings[finish := Finish(True, end.name, end.rounds)] += 1
            tally.first.setdefault(finish, number)
            tally.decisions += end.decisions
        return tally


def _own_seed(seed: int, number: int) -> int:
    """Each fight has dice of its own, so that it is the same whichever worker plays it."""
    return abs(seed) << 32 | number


def play_batch(
    encounter: StartingPoint, bots: Mapping[str, str], seed: int, numbers: range
) -> Tally:
    if isinstance(encounter, Series):
        return encounter.tally(seed, numbers)
    tally, system = Tally(fights=len(numbers)), encounter.system
    answers: Counter[tuple[int, type[AnyVerb]]] = Counter()
    bot_for = team(system, bots)
    for number in numbers:
        state = encounter.start(own_seed := _own_seed(seed, number))
        answers.update(play_out(Fight(system, state, SeededDice(own_seed)), bot_for(own_seed)))
        tally.count(state, number)
    tally.decisions = answers.total()
    for (who, verb), count in answers.items():
        tally.verbs[who, verb.word()] += count
    return tally


@lru_cache(maxsize=8)
def _unpacked(packed: bytes) -> StartingPoint:
    encounter: StartingPoint = pickle.loads(packed)
    return encounter.past_the_opening()


def play_packed_batch(packed: bytes, bots: Mapping[str, str], seed: int, numbers: range) -> Tally:
    """For a worker, which unpacks the encounter once.

    Tacticians know a sheet by identity, so for each new copy they would work out, and keep, all
    their plans again.
    """
    return play_batch(_unpacked(packed), bots, seed, numbers)


def retell(
    encounter: StartingPoint, bots: Mapping[str, str], seed: int, number: int
) -> list[Event]:
    own_seed = _own_seed(seed, number)
    system = encounter.system
    events = list[Event]()
    fight = Fight(system, encounter.start(own_seed), SeededDice(own_seed), events)
    play_out(fight, team(system, bots)(own_seed))
    return events
