"""Sizing a fight to whoever has come, in the time that they will wait.

Nothing is known of the party, and a small party's odds are full of steps, so no line is fitted.
Strength and then health are halved down to a guess, a few fights at a time. That is played on for
as long as it holds up, and is corrected when it does not.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from random import Random
from statistics import NormalDist
from typing import NamedTuple, TypeAlias

import msgspec

from kiai.encounter.loading import Encounter
from kiai.encounter.scaling import Adjustment, changed, scaling
from kiai.errors import Refused
from kiai.sim.balancing import STRONGEST, WEAKEST
from kiai.sim.running import Simulator, Trial
from kiai.sim.seeking import WantedRate

_FIGHTS, _ENOUGH_FOR_ONE, _FIRST_LOT, _LOT = 520, 260, 8, 16
_FOR_A_NEW_CASE = 4
"""Setting one up takes about as long as that many fights."""
_A_FAIR_HEARING, _LEAPS = 40, 5
_NEAR = 0.015
"""A case holds up while it is within that and one standard error of what is wanted."""
_MOST_HEALTH = 4
"""In times the strength, and likewise the least."""
_FINEST = 0.03
"""Between two healths that are nearer than that, the odds have a step."""
_CORRECTION = 0.5, 1.5
"""How far strength and health usually move for a whole miss, as logarithms."""

Sizer: TypeAlias = Callable[[Encounter, WantedRate], Encounter]
Case: TypeAlias = tuple[bytes, WantedRate]


def case_of(encounter: Encounter, wanted: WantedRate) -> Case:
    """All that a sizing depends on, as a key."""
    return msgspec.json.encode(encounter.setup), wanted


class _Scale(NamedTuple):
    might: float
    health: float

    def is_below(self, other: "_Scale") -> bool:
        return self != other and self.might <= other.might and self.health <= other.health


class _Sizing:
    def __init__(self, encounter: Encounter, wanted: WantedRate, simulator: Simulator) -> None:
        self._encounter, self._wanted, self._simulator = encounter, wanted, simulator
        self._trials: dict[_Scale, Trial] = {}
        self._alike: dict[tuple[Adjustment, ...], _Scale] = {}
        self._left, self._dice = _FIGHTS, Random(0)

    def run(self) -> Encounter:
        easy, hard = self._halved(lambda n: _Scale(n, n), WEAKEST / 100, STRONGEST / 100, 7)
        if self._is_too_hard(_Scale(easy, easy * _MOST_HEALTH)):
            self._halved(lambda n: _Scale(easy, easy * n), 1, _MOST_HEALTH, 4)
        else:
            self._halved(lambda n: _Scale(hard, hard * n), 1 / _MOST_HEALTH, 1, 4)
        while self._left > 0:
            best = next(filter(self._holds_up, self._ranked()), None)
            if best and self._trials[best].fights >= _ENOUGH_FOR_ONE:
                break
            self._play(best or self._first_like(self._corrected()))
        return self._scaled(self._ranked()[0])

    def _scaled(self, scale: _Scale) -> Encounter:
        return changed(self._encounter, scaling(self._encounter, self._wanted.side, *scale))

    def _first_like(self, scale: _Scale) -> _Scale:
        """Small figures round to the same sheets over a range of scales."""
        changes = tuple(scaling(self._encounter, self._wanted.side, *scale))
        return self._alike.setdefault(changes, scale)

    def _play(self, scale: _Scale) -> None:
        if is_new := scale not in self._trials:
            first = len(self._trials) * _FIGHTS
            self._trials[scale] = Trial(self._simulator, "Sizing", self._scaled(scale), first)
        (trial := self._trials[scale]).play(_FIRST_LOT if is_new else _LOT)
        self._left -= _FIRST_LOT + _FOR_A_NEW_CASE if is_new else _LOT
        if trial.is_interrupted:
            raise Refused("Sizing the fight was stopped. Nothing has changed.")

    def _lead(self, scale: _Scale) -> NormalDist:
        """How much easier than is wanted it is, as far as is known."""
        trial = self._trials[scale]
        rate = (trial.wins[self._wanted.side] + 0.5) / (trial.fights + 1)
        return NormalDist(
            rate - self._wanted.rate, math.sqrt(rate * (1 - rate) / (trial.fights + 2))
        )

    def _holds_up(self, scale: _Scale, errors: float = 1) -> bool:
        return abs((lead := self._lead(scale)).mean) <= _NEAR + errors * lead.stdev

    def _ranked(self) -> list[_Scale]:
        """Without any that has never been lost, if a harder one is too easy as well."""
        easy = [each for each in self._trials if self._lead(each).mean > 0]
        safe = (each for each, t in self._trials.items() if t.wins[self._wanted.side] == t.fights)
        outdone = {each for each in safe if any(map(each.is_below, easy))}
        return sorted((each for each in self._trials if each not in outdone), key=self._likely_miss)

    def _likely_miss(self, scale: _Scale) -> float:
        return math.hypot((lead := self._lead(scale)).mean, 1.5 * lead.stdev)

    def _is_too_hard(self, scale: _Scale) -> bool:
        if (scale := self._first_like(scale)) not in self._trials:
            self._play(scale)
        return self._lead(scale).mean < 0

    def _halved(
        self, at: Callable[[float], _Scale], low: float, high: float, times: int
    ) -> tuple[float, float]:
        for _ in range(times):
            middle = math.sqrt(low * high)
            low, high = (low, middle) if self._is_too_hard(at(middle)) else (middle, high)
        return low, high

    def _corrected(self) -> _Scale:
        """From one of the two nearest, toward a case of its strength that misses the other way."""
        base = self._dice.choice(self._ranked()[:2])
        lead = self._lead(base).mean
        beyond = [
            each
            for each in self._trials
            if each.might == base.might and (each.health - base.health) * lead > 0
            if self._lead(each).mean * lead < 0
        ]
        if other := min(beyond, key=lambda each: abs(each.health - base.health), default=None):
            if self._holds_up(other, errors=2) and self._trials[other].fights < _A_FAIR_HEARING:
                return other
            if abs(other.health / base.health - 1) > _FINEST:
                return base._replace(health=(base.health + other.health) / 2)
        leaps = [self._leap(base, lead) for _ in range(_LEAPS)]
        return next((e for e in leaps if self._first_like(e) not in self._trials), base)

    def _leap(self, base: _Scale, lead: float) -> _Scale:
        """Of any length, since the slope is not known."""
        steps = (each * self._dice.lognormvariate(0, 1) for each in _CORRECTION)
        might, health = (math.exp(each * lead) for each in steps)
        return _Scale(
            base.might * (might if self._dice.random() < 0.6 else 1), base.health * health
        )


def sized(
    encounter: Encounter, wanted: WantedRate, simulator: Simulator | None = None
) -> Encounter:
    """Or as near as any scaling comes. The same party always gets the same foes."""
    return _Sizing(encounter, wanted, replace(simulator or Simulator(), seed=0, fights=None)).run()
