"""A bot that looks ahead: it tries a few answers, and lets tacticians play each out many times.

It rolls dice of its own, so it never learns the real ones. It does see the whole state, which
is why it plays only where nobody is at the table.
"""

from random import Random
from typing import Any

from kiai.bots.random_bot import RandomBot
from kiai.kernel.dice import SeededDice
from kiai.kernel.fight import Fight
from kiai.kernel.state import BaseState
from kiai.kernel.steps import AnyQuestion, AnyVerb
from kiai.kernel.system import AnySystem

ROLLOUTS = 240
HORIZON = 60
"""The decisions in a rollout, after which it is judged by everyone's health."""

_CANDIDATES = 8
_BENEFIT_OF_THE_DOUBT = 1.0  # in standard errors, by which an answer must beat the tactician's


class SearchBot:
    """Its budget is in rollouts, not seconds, so that a seed repeats on any machine."""

    def __init__(self, system: AnySystem, seed: int | str | None, rollouts: int = ROLLOUTS) -> None:
        self._system = system
        self._rollouts = rollouts
        self._random = Random(seed)
        self._proposer = RandomBot(self._random.getrandbits(64))

    def __call__(self, state: BaseState[Any], question: AnyQuestion) -> AnyVerb:
        usual = self._system.tactician(state, question)
        gains: dict[AnyVerb, list[float]] = {v: [] for v in self._rivals(state, question, usual)}
        side, rounds = state.fighters[question.who].side, len(gains).bit_length()
        # Each round drops the worse half. All of a trial's answers meet the same dice.
        for _ in range(rounds):
            for _ in range(max(2, self._rollouts // rounds // (len(gains) + 1))):
                seed = self._random.getrandbits(64)
                base = self._rollout(state, usual, side, seed)
                for verb, so_far in gains.items():
                    so_far.append(self._rollout(state, verb, side, seed) - base)
            ranked = sorted(gains, key=lambda verb: -sum(gains[verb]))[: max(1, len(gains) // 2)]
            gains = {verb: gains[verb] for verb in ranked if sum(gains[verb]) > 0}
            if not gains:
                break
        return next((verb for verb in gains if _is_convincing(gains[verb])), usual)

    def _rivals(
        self, state: BaseState[Any], question: AnyQuestion, usual: AnyVerb
    ) -> list[AnyVerb]:
        """Other answers: one of each verb before a second of any."""
        drawn = dict.fromkeys(self._proposer(state, question) for _ in range(4 * _CANDIDATES))
        drawn.pop(usual, None)
        kinds = [type(verb) for verb in drawn]
        repeats = {verb: kinds[:place].count(type(verb)) for place, verb in enumerate(drawn)}
        return sorted(drawn, key=repeats.__getitem__)[: _CANDIDATES - 1]

    def _rollout(self, start: BaseState[Any], verb: AnyVerb, side: str, seed: int) -> float:
        state, tactician = start.copy(), self._system.tactician
        fight = Fight(self._system, state, SeededDice(seed))
        question = fight.play(verb)
        for _ in range(HORIZON):
            if question is None:
                break
            question = fight.play(tactician(state, question))
        return _standing(state, side)


def _standing(state: BaseState[Any], side: str) -> float:
    """From -2 to 2: the lead in shares of health, and 1 more for a win."""
    now, most = [0, 0], [0, 0]
    for fighter in state.fighters:
        health, is_ours = fighter.meter(fighter.health_key), fighter.side == side
        now[is_ours] += 0 if fighter.out else health.now
        most[is_ours] += health.max
    lead = now[True] / max(1, most[True]) - now[False] / max(1, most[False])
    return lead + (0 if state.winner is None else 1 if state.winner == side else -1)


def _is_convincing(gains: list[float]) -> bool:
    mean = sum(gains) / len(gains)
    variance = sum((gain - mean) ** 2 for gain in gains) / (len(gains) - 1)
    return bool(mean > _BENEFIT_OF_THE_DOUBT * (variance / len(gains)) ** 0.5)
