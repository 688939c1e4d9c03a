"""A study in words, as CSV, and as one HTML page that needs no other file."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Mapping

from kiai.encounter.starting import StartingPoint
from kiai.names import counted, listed
from kiai.sim.batches import retell
from kiai.sim.results import FighterResults, Rate, Results
from kiai.sim.whatif import Study

_DRAWS, _UNFINISHED = "(draws)", "(unfinished)"
_COLUMNS = (
    "varied", "value", "fights", "draws", "unfinished", "mean_rounds", "side", "bot", "wins",
    "win_rate", "win_low", "win_high", "fighter", "dealt", "taken", "falls",
)  # fmt: skip
_IDLE = 0.1  # of what an average fighter or group on their side deals
_MOST_TOLD = 400  # lines of one fight


def summary(study: Study) -> str:
    cases = [case.results for case in study.cases]
    bots = cases[0].bots
    played = listed(f"{bot} for {side}" for side, bot in bots.items())
    if len(set(bots.values())) == 1:
        played = f"{next(iter(bots.values()))} for every side"
    fights = counted(study.fights, "fight")
    stopped = " Stopped early." if study.is_interrupted else ""
    seconds = sum(each.seconds for each in cases)
    return (
        f"{fights} in {seconds:.1f} s, with seed {cases[0].seed}.{stopped} "
        f"The rates describe the bots too: {played}."
    )


def outcome_names(study: Study) -> list[str]:
    return list(dict.fromkeys(name for case in study.cases for name in outcomes(case.results)))


def outcomes(results: Results, always: Iterable[str] = ()) -> dict[str, Rate]:
    """Each side's wins, then draws and unfinished fights if there were any."""
    rest = {_DRAWS: results.draws, _UNFINISHED: results.unfinished}
    shown = {name: count for name, count in rest.items() if count or name in always}
    return results.win_rates | {name: Rate.of(n, results.fights) for name, n in shown.items()}


def interval(rate: Rate) -> str:
    return f"{rate.low:.1%} to {rate.high:.1%}"


def length(results: Results) -> str:
    rounds = results.rounds
    if not rounds.counts:
        return "No fight finished."
    return (
        f"A fight lasts {rounds.mean:.1f} rounds on average, "
        f"and eight in ten last from {rounds.low} to {rounds.high}."
    )


def chances(rates: Mapping[str, Rate]) -> str:
    each = (f"{side} {r.rate:.0%} ±{math.ceil(100 * r.margin)}" for side, r in rates.items())
    return ", ".join(each)


def changes_by_sheet(study: Study) -> dict[str, str]:
    told: dict[str, list[str]] = {}
    for each in study.changes:
        key = each.key.replace("_", " ").replace("now.", "starting ")
        told.setdefault(each.fighter, []).append(f"{key} {each.before:,} → {each.after:,}")
    return {name: ", ".join(each) for name, each in told.items()}


def usual_actions(fighter: FighterResults, most: int) -> str:
    usual = [f"{verb} {count:.1f}" for verb, count in fighter.actions.items() if count >= 0.05]
    return ", ".join(usual[:most]) or "none"


def remarks(results: Results) -> Iterator[str]:
    """Who is left with nothing to do."""
    for side in results.wins if results.fights else ():
        groups: dict[str, list[float]] = {}
        for each in (each for each in results.fighters if each.side == side and not each.bystander):
            groups.setdefault(each.group, []).append(each.dealt)
        enough = _IDLE * sum(map(sum, groups.values())) / (len(groups) or 1)
        if idle := [name for name, dealt in groups.items() if sum(dealt) <= enough]:
            yield f"Almost no damage comes from {listed(idle)}."


def _text_cell(text: object) -> object:
    """A spreadsheet would run a name that starts like a formula."""
    return f"'{text}" if isinstance(text, str) and text.startswith(tuple("=+-@")) else text


def starts_a_report(text: str, kind: str) -> bool:
    """Whether the text is the start of what `as_csv` or `as_html` writes."""
    if kind == "csv":
        return text.splitlines()[:1] == [",".join(_COLUMNS)]
    return (
        bool(
            re.search(r' · Kiai</title>\s*<link rel="icon" href="data:,">\s*<style>\s*:root', text)
        )
        and "Content-Security-Policy" not in text
    )


def as_csv(study: Study) -> str:
    """A row for each fighter in each case, with their side's results."""
    out = io.StringIO()
    rows = csv.writer(out)
    rows.writerow(_COLUMNS)
    for case in study.cases:
        results = case.results
        for each in results.fighters:
            rate = results.win_rates.get(each.side, Rate(0, 0, 0))
            row = (
                *(study.varied, case.value, results.fights, results.draws, results.unfinished),
                *(results.rounds.mean, each.side, results.bots.get(each.side, "")),
                results.wins.get(each.side, 0),
                *(rate.rate, rate.low, rate.high, each.name, each.dealt, each.taken, each.falls),
            )
            rows.writerow(f"{c:.6g}" if isinstance(c, float) else _text_cell(c) for c in row)
    return out.getvalue()


def scene_shares(results: Results) -> dict[str, dict[str, float]]:
    """Under a heading each, its endings and its cues. A plain fight has neither to show."""
    has_goals = any(each.goal for each in results.endings)
    endings = {str(each): each.rate for each in results.endings if has_goals}
    return {name: rows for name, rows in (("Ending", endings), ("Cue", results.cues)) if rows}


def signature_moves(results: Results) -> Iterator[str]:
    for each in results.fighters:
        if each.used:
            shares = listed(f"{name} in {share:.0%}" for name, share in each.used.items())
            yield f"{each.name} used {shares} of the fights."
    if results.clashes:
        yield f"Two beams pushed at each other in {results.clashes:.0%} of the fights."


def as_html(encounter: StartingPoint, study: Study, *, outdated: bool = False) -> str:
    results = study.cases[0].results
    numbers = (
        {} if study.varied else {"A typical fight": results.typical, "An upset": results.upset}
    )
    fights = {
        heading: retell(encounter, results.bots, results.seed, number)
        for heading, number in numbers.items()
        if number is not None
    }
    from jinja2 import Environment, PackageLoader, StrictUndefined  # it is slow to load

    pages = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
    )
    helpers = (
        summary,
        changes_by_sheet,
        outcomes,
        outcome_names,
        interval,
        length,
        usual_actions,
        remarks,
        scene_shares,
        signature_moves,
    )
    pages.globals.update({helper.__name__: helper for helper in helpers}, most_told=_MOST_TOLD)
    return pages.get_template("report.html").render(study=study, fights=fights, outdated=outdated)
