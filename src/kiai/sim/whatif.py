"""What-if: the same dice over other switch values, or over a range of one figure."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec import Struct, inspect
from msgspec.structs import replace

from kiai.encounter.loading import Encounter
from kiai.encounter.scaling import Adjustment
from kiai.encounter.starting import StartingPoint
from kiai.encounter.varying import Figure, find_figure, with_figure, with_switch
from kiai.errors import Refused
from kiai.kernel.records import MAX_NUMBER
from kiai.kernel.schema import fields_of
from kiai.names import Lookup
from kiai.sim.results import Results
from kiai.values import whole_number

MAX_CASES = 50

Simulate = Callable[[str, StartingPoint], Results]
"""Plays one case, which it may show by its label."""


class Case(Struct, frozen=True):
    value: int | str
    results: Results


class Study(Struct, frozen=True):
    """One simulation or, if something is `varied`, one for each of its values."""

    varied: str
    cases: list[Case]
    finding: str = ""
    found: int | None = None
    changes: list[Adjustment] = []
    """Those that balance the encounter."""
    scouted: int = 0
    """Fights that were played before these cases, to find where to look."""

    @property
    def fights(self) -> int:
        return self.scouted + sum(case.results.fights for case in self.cases)

    @property
    def is_interrupted(self) -> bool:
        return any(case.results.interrupted for case in self.cases)

    def as_stopped(self) -> "Study":
        *rest, last = self.cases
        stopped = Case(last.value, replace(last.results, interrupted=True))
        return replace(self, cases=[*rest, stopped])


class Sweep(NamedTuple):
    figure: Figure
    low: int
    high: int


def _cases(
    varied: str, encounters: dict[int | str, Encounter], simulate: Simulate
) -> Iterator[Case]:
    for value, encounter in encounters.items():
        results = simulate(f"{varied} = {value}", encounter)
        yield Case(value, results)
        if results.interrupted:
            return


def plain(encounter: StartingPoint, simulate: Simulate) -> Study:
    return Study("", [Case("", simulate("Fights", encounter))])


def compare(encounter: Encounter, typed: str, simulate: Simulate) -> Study:
    """`typed` is "grid=hex,square", or just "grid" for all of its values."""
    name, _, listed = typed.partition("=")
    switches = Lookup("switch", fields_of(encounter.system.switches))
    name = switches.spelling(name)
    values = [value.strip() for value in listed.split(",") if value.strip()]
    match switches[name].type:
        case inspect.LiteralType(known):
            values = values or [str(value) for value in known]
        case inspect.Metadata(extra_json_schema={"examples": usual}):
            values = values or [str(value) for value in usual]
        case inspect.BoolType():
            values = values or ["false", "true"]
    if not 1 <= len(values) <= MAX_CASES:
        raise Refused(f"List from 1 to {MAX_CASES} values to compare, as in {name}=10,20.")
    encounters: dict[int | str, Encounter] = {v: with_switch(encounter, name, v) for v in values}
    return Study(name, list(_cases(name, encounters, simulate)))


def read_sweep(encounter: Encounter, typed: str) -> Sweep:
    """`typed` is "Warlord hits=300..900", or "Warlord hits from 300 to 900"."""
    number = r"([-−]?\d[\d,_]*)"
    found = re.fullmatch(
        rf"(.+?)(?: ?= ?| from | ){number} ?(?:\.\.| to |:) ?{number}", typed.strip()
    )
    if not found:
        raise Refused('A sweep names a fighter, a figure and a range: "Warlord hits=300..900".')
    low, high = sorted(
        whole_number(end, -(MAX_NUMBER**2), MAX_NUMBER**2) for end in found.groups()[1:]
    )
    swept = Sweep(find_figure(encounter, found[1]), low, high)
    for end in (low, high):
        with_figure(encounter, swept.figure, end)
    return swept


def sweep(encounter: Encounter, swept: Sweep, steps: int, simulate: Simulate) -> Study:
    if not 2 <= steps <= MAX_CASES:
        raise Refused(f"A sweep has from 2 to {MAX_CASES} steps.")
    values = (swept.low + (swept.high - swept.low) * step // (steps - 1) for step in range(steps))
    encounters: dict[int | str, Encounter] = {
        value: with_figure(encounter, swept.figure, value) for value in values
    }
    return Study(str(swept.figure), list(_cases(str(swept.figure), encounters, simulate)))
