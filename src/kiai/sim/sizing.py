"""Sizing a fight to whoever has come, in the time that they will wait.

Nothing is known of the party, so the range is wide and is first halved a few fights at a time.
Strength moves in steps. It is set a little too high, and health then makes up the difference.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from kiai.encounter.loading import Encounter
from kiai.encounter.scaling import changed, scaling
from kiai.errors import Refused
from kiai.sim.balancing import STRONGEST, WEAKEST
from kiai.sim.running import Simulator, Trial
from kiai.sim.seeking import RateSearch, WantedRate

_HALVINGS, _FIGHTS_FOR_EACH = 7, 8
_FIGHTS_TO_TRIM, _LOT = 280, 20
_TOO_HIGH = 0.2
"""By how much strength is to leave the party short of their chance."""
_HEALTH, _NEAR = (0.03, 3), 1.3
"""The range of health in times the strength, and how far either way the last search goes."""
_FINE = 1_000
_STOPPED = "Sizing the fight was stopped. Nothing has changed."

Sizer: TypeAlias = Callable[[Encounter, WantedRate], Encounter]


def sized(encounter: Encounter, wanted: WantedRate, simulator: Simulator | None = None) -> Encounter:
    """Or as near as any scaling comes. The same party always gets the same foes."""
    how = replace(simulator or Simulator(), seed=0, fights=None)

    def scaled(might: float, health: float) -> Encounter:
        return changed(encounter, scaling(encounter, wanted.side, might, health))

    harder = wanted._replace(rate=max(wanted.rate - _TOO_HIGH, wanted.rate / 2))
    might = _least_too_hard(how, harder, lambda n: scaled(n, n), WEAKEST / 100, STRONGEST / 100)
    health = _least_too_hard(how, wanted, partial(scaled, might), *(might * n for n in _HEALTH))
    search = RateSearch(how, wanted, "Health", lambda n: scaled(might, health * n / _FINE))
    study = search.between(int(_FINE / _NEAR), int(_FINE * _NEAR), _FIGHTS_TO_TRIM, _LOT)
    if study.is_interrupted or not (fit := search.fitted()):
        raise Refused(_STOPPED)
    return scaled(might, health * fit.value / _FINE)


def _least_too_hard(
    how: Simulator, wanted: WantedRate, at: Callable[[float], Encounter], low: float, high: float
) -> float:
    for look in range(_HALVINGS):
        trial = Trial(how, "Sizing", at(middle := math.sqrt(low * high)), look * _FIGHTS_FOR_EACH)
        trial.play(_FIGHTS_FOR_EACH)
        if trial.is_interrupted:
            raise Refused(_STOPPED)
        is_too_hard = trial.wins[wanted.side] < wanted.rate * trial.fights
        low, high = (low, middle) if is_too_hard else (middle, high)
    return high
