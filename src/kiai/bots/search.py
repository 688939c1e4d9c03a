"""A bot that looks ahead: it tries a few answers, and lets tacticians play each out many times.

It rolls dice of its own, so it never learns the real ones. It knows no more of a script than a
player does. It sees all else of the state, which is why it plays only where nobody is at the table.
"""

import math
from collections import defaultdict
from collections.abc import Callable
from statistics import fmean
from typing import Any

from msgspec.structs import replace

from kiai.bots.random_bot import RandomBot
from kiai.contract.system import AnySystem
from kiai.kernel.dice import Dice, SeededDice
from kiai.kernel.events import Seat
from kiai.kernel.fight import Fight
from kiai.kernel.scenes.showing import goals_known
from kiai.kernel.state import BaseState
from kiai.kernel.steps import AnyQuestion, AnyVerb

ROLLOUTS = 500
HORIZON = 60
"""The decisions in a rollout, after which it is judged by everyone's health."""

_CANDIDATES = 8
_TRIALS_IN_A_LAP = 8
_BEHIND, _AHEAD, _PLAINLY_AHEAD = -0.5, 1.3, 3.0  # in standard errors
_WIN = 0.2  # against 1 for all of a side's health: the margin says more, with less noise
_GOAL = 2.0  # a goal is won or lost whatever anyone's health


class _Luck:
    """One trial's dice. Each fighter's n-th roll of a kind is the same in all of its rollouts,
    so that what differs between two answers is mostly the answers."""

    def __init__(self, source: Dice) -> None:
        self._source = source
        self._rolled: defaultdict[tuple[object, ...], list[Any]] = defaultdict(list)
        self._used: dict[tuple[object, ...], int] = {}

    def rewound(self) -> "_Luck":
        self._used = {}
        return self

    def _next(self, roll: Callable[..., Any], *key: object) -> Any:
        rolled, number = self._rolled[key], self._used.get(key, 0)
        self._used[key] = number + 1
        if number == len(rolled):
            rolled.append(roll(*key))
        return rolled[number]

    def faces(self, who: int, purpose: str, count: int, sides: int, marked: str = "") -> Any:
        return self._next(self._source.faces, who, purpose, count, sides, marked)

    def total(self, who: int, purpose: str, count: int, sides: int) -> Any:
        return self._next(self._source.total, who, purpose, count, sides)


class SearchBot:
    """Its budget is in rollouts, not seconds, so that a seed repeats on any machine."""

    def __init__(self, system: AnySystem, seed: int | str | None, rollouts: int = ROLLOUTS) -> None:
        self._system = system
        self._rollouts = rollouts
        self._dice = SeededDice(f"{seed} rollouts")
        self._proposer = RandomBot(seed)

    def __call__(self, state: BaseState[Any], question: AnyQuestion) -> AnyVerb:
        usual = self._system.tactician(state, question)
        gains: dict[AnyVerb, list[float]] = {v: [] for v in self._rivals(state, question, usual)}
        side, left = state.fighters[question.who].side, self._rollouts
        state = _as_known_to(state, side)
        # A race: an answer that falls behind the usual one drops out, and leaves its budget to
        # the rest. It ends early once a lone rival is plainly better.
        while gains and left > 0:
            for _ in range(_TRIALS_IN_A_LAP):
                luck = _Luck(self._dice)
                base = self._rollout(state, usual, side, luck)
                for verb, so_far in gains.items():
                    so_far.append(self._rollout(state, verb, side, luck) - base)
                left -= len(gains) + 1
            gains = {verb: each for verb, each in gains.items() if _lead(each) > _BEHIND}
            if len(gains) == 1 and _lead(*gains.values()) > _PLAINLY_AHEAD:
                break
        ahead = (verb for verb in gains if _lead(gains[verb]) > _AHEAD)
        return max(ahead, key=lambda verb: sum(gains[verb]), default=usual)

    def _rivals(
        self, state: BaseState[Any], question: AnyQuestion, usual: AnyVerb
    ) -> list[AnyVerb]:
        """Other answers: one of each verb before a second of any."""
        drawn = dict.fromkeys(self._proposer(state, question) for _ in range(4 * _CANDIDATES))
        drawn.pop(usual, None)
        kinds = [type(verb) for verb in drawn]
        repeats = {verb: kinds[:place].count(type(verb)) for place, verb in enumerate(drawn)}
        return sorted(drawn, key=repeats.__getitem__)[: _CANDIDATES - 1]

    def _rollout(self, start: BaseState[Any], verb: AnyVerb, side: str, luck: _Luck) -> float:
        state, tactician = start.copy(), self._system.tactician
        fight = Fight(self._system, state, luck.rewound())
        question = fight.play(verb)
        for _ in range(HORIZON):
            if question is None:
                break
            question = fight.play(tactician(state, question))
        return _standing(state, side)


def _as_known_to(state: BaseState[Any], side: str) -> BaseState[Any]:
    """Nobody else will come, no cue will fire, and nobody else has a secret goal."""
    if not (script := state.script).cast:
        return state
    known = state.copy()
    goals = tuple(goals_known(state, Seat(side=side)))
    known.script = replace(script, arrivals=(), goals=goals)
    known.played = replace(state.played, cancelled=tuple(range(len(script.cues))), met=())
    return known


def _standing(state: BaseState[Any], side: str) -> float:
    """The lead in shares of health, and something for a win."""
    now, most = [0, 0], [0, 0]
    for fighter in (each for each in state.fighters if not (each.offstage or each.bystander)):
        health, is_ours = fighter.meter(fighter.health_key), fighter.side == side
        now[is_ours] += 0 if fighter.out else health.now
        most[is_ours] += health.max
    lead = now[True] / max(1, most[True]) - now[False] / max(1, most[False])
    win = _GOAL if state.is_won_by_a_goal else _WIN
    return lead + (0 if state.winner is None else win if state.winner == side else -win)


def _lead(gains: list[float]) -> float:
    """The mean gain, in standard errors. An answer that never makes a difference is far behind."""
    mean = fmean(gains)
    error = math.sqrt(fmean((gain - mean) ** 2 for gain in gains) / (len(gains) - 1))
    return mean / error if error else math.inf if mean > 0 else -math.inf
