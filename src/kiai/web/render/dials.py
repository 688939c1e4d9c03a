"""A forecast as a page draws it, and what a search has found for the encounter in the builder."""

from statistics import fmean
from typing import NamedTuple

from kiai.encounter.loading import Encounter
from kiai.encounter.scaling import changed
from kiai.host.jobs import Job, is_of
from kiai.sim import reports
from kiai.sim.results import Rate, Results
from kiai.sim.whatif import Study
from kiai.table.turning_point import Hindsight
from kiai.web.render.pages import macro

_MOST_SIDES, _MOST_FALLS = 6, 8


class Needle(NamedTuple):
    name: str
    rate: Rate
    ring: str
    falls: list[tuple[str, float]]
    """The chance for each of the side's fighters. A group has one, the mean of its members'."""


def _needles(results: Results) -> list[Needle]:
    needles = []
    for place, (name, rate) in enumerate(reports.outcomes(results).items()):
        groups: dict[str, list[float]] = {}
        for each in (each for each in results.fighters if each.side == name):
            groups.setdefault(each.group, []).append(each.falls)
        falls = [(group, fmean(each)) for group, each in groups.items()][:_MOST_FALLS]
        ring = f"side-{place % _MOST_SIDES if falls else 'none'}"
        needles.append(Needle(name, rate, ring, falls))
    shown = [each for each in needles if each.falls or each.rate.rate >= 0.005]
    likeliest = sorted(shown, key=lambda each: -each.rate.rate)[:_MOST_SIDES]
    return [each for each in shown if each in likeliest]


def chances(job: Job[Results], *, in_full: bool = False) -> str:
    results = job.result or job.estimate
    needles, shares = (_needles(results), reports.scene_shares(results)) if results else ([], {})
    return macro("dial.html", "chances", job, results, needles, shares, in_full)


def titles(job: Job[Results]) -> str:
    results = job.result or job.estimate
    rates = sorted(results.win_rates.items(), key=lambda each: -each[1].rate) if results else []
    needles = [Needle(name, rate, "side-0", []) for name, rate in rates]
    return macro("dial.html", "chances", job, results, needles, {}, False)


def turning_point(job: Job[Hindsight]) -> str:
    """The chart is drawn in a box of 100 by 30."""
    if not job.result:
        return macro("dial.html", "turning_point", job, "", None)
    fortunes = job.result.fortunes
    width = 100 / max(1, fortunes.last)
    points = sorted(fortunes.chances.items())
    line = " ".join(f"{width * at:.1f},{30 - 30 * chance:.1f}" for at, chance in points)
    turn = fortunes.turn and width * (fortunes.turn.moment - 0.5)
    return macro("dial.html", "turning_point", job, line, turn)


def is_applied(job: Job[Study], encounter: Encounter | None) -> bool:
    """Whether it is just the encounter that the search has found. A later edit ends that."""
    changes = job.result.changes if job.result else []
    return bool(changes and encounter and changed(job.subject, changes).setup == encounter.setup)


def finding(job: Job[Study] | None, encounter: Encounter | None) -> str:
    if not (job and job.result and job.result.finding):
        return ""
    if not ((applied := is_applied(job, encounter)) or is_of(job, encounter)):
        return ""
    changes = reports.changes_by_sheet(job.result)
    return macro("dial.html", "finding", job.result.finding, changes, applied)
