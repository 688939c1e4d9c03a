"""Running simulations under a progress bar, and showing what they come to."""

import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn
from rich.text import Text

from kiai import storing
from kiai.cli.options import print_json
from kiai.cli.render.charts import bar
from kiai.cli.render.screen import Screen
from kiai.encounter.starting import StartingPoint
from kiai.errors import Refused
from kiai.names import counted, printable
from kiai.sim import reports, whatif
from kiai.sim.batches import retell
from kiai.sim.results import Rate, Results
from kiai.sim.running import FIGHTS_FOR_AN_ESTIMATE, MARGIN, Simulator, Stopped, Trial, any_seed
from kiai.sim.whatif import Study
from kiai.sim.workers import check_workers, processes
from kiai.table.output.story import Story, Told
from kiai.table.seats import THE_GM
from kiai.table.table import Table
from kiai.table.turning_point import look_back

_ENOUGH_TO_TELL = 20_000


@contextmanager
def simulating(
    fights: int | None,
    points: float | None,
    seed: int | None,
    bots: Mapping[str, str],
    workers: int | None,
) -> Iterator[Simulator]:
    """Every case is played by the same workers, and its estimate is shown as it narrows."""
    count, console = check_workers(workers), Console(stderr=True)
    progress = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TextColumn("{task.fields[estimate]}", "bold", markup=False),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
    task = progress.add_task("Starting", estimate="")

    def watch(trial: Trial) -> None:
        estimate = reports.chances(trial.rates) if trial.fights >= FIGHTS_FOR_AN_ESTIMATE else ""
        progress.update(task, description=printable(trial.label), estimate=printable(estimate))
        progress.update(task, completed=trial.fights, total=trial.needed)

    with processes(count) if count > 1 else nullcontext() as executor, progress:
        yield Simulator(
            fights=fights,
            within=MARGIN if points is None else points / 100,
            seed=any_seed() if seed is None else seed,
            bots=bots,
            executor=executor,
            workers=count,
            watch=watch,
        )


def of_a_save(
    path: Path,
    simulating: AbstractContextManager[Simulator],
    tell: str | None,
    files: Mapping[str, Path],
    *,
    as_json: bool,
) -> None:
    """Of a fight that is over, there is only its turning point to learn."""
    with Table.open(path) as table, simulating as simulator:
        with table.reading() as fight:
            here, ending = fight.from_here(), fight.recap(THE_GM).result
        study, lines = whatif.plain(here, simulator), []
        if here.is_over and not as_json:
            with suppress(Stopped):
                lines = [ending, f"The turning point. {look_back(table, simulator).turning_point}"]
    if lines:
        Screen().lines(lines)
    else:
        present(here, study, tell, as_json=as_json)
    write(here, study, files)


def _check_place(file: Path) -> None:
    storing.check_name(file)
    if not os.path.isdir(file.parent):  # noqa: PTH112 - `Path.is_dir` raises on an overlong name
        raise Refused(f"{file}: There is no such folder.")


def check_new_file(file: Path) -> None:
    _check_place(file)
    if os.path.lexists(file):
        raise Refused(f"{file} already exists. Choose another name.")


def report_files(**named: str | None) -> dict[str, Path]:
    """Checked before any fight is played. Only an earlier report is ever overwritten."""
    files = {kind: Path(name) for kind, name in named.items() if name}
    for kind, file in files.items():
        _check_place(file)
        if os.path.exists(file) and not _is_a_report(file, kind):  # noqa: PTH110
            raise Refused(
                f"{file} already exists, and is no report of Kiai's. Choose another name."
            )
    return files


def _is_a_report(file: Path, kind: str) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as opened:
        start = opened.read(_ENOUGH_TO_TELL).decode("utf-8-sig", "replace")
    return reports.starts_a_report(start, kind)


def write(encounter: StartingPoint, study: Study, files: Mapping[str, Path]) -> None:
    for kind, file in files.items():
        if kind == "csv":  # with a byte-order mark, without which Excel misreads names
            storing.write(file, reports.as_csv(study).encode("utf-8-sig"))
        else:
            storing.write(file, reports.as_html(encounter, study).encode())


def present(encounter: StartingPoint, study: Study, tell: str | None, *, as_json: bool) -> None:
    results, screen = study.cases[0].results, Screen()
    number = getattr(results, tell) if tell else None
    told = [] if number is None else retell(encounter, results.bots, results.seed, number)
    if as_json:
        more = {"told": [event.text for event in told]} if tell else {}
        print_json(study if study.varied else results, **more)
        return
    screen.story(Story(None, [Told(0, told)]), numbered=False)
    if tell:
        screen.lines(["" if told else f"There was no {tell} fight to tell."])
    screen.title(results.title)
    screen.aside(reports.summary(study))
    screen.lines([""])
    if study.varied:
        _draw_cases(screen, study)
    else:
        _draw_results(screen, results)


def _cells(*cells: str, style: str = "") -> list[Text]:
    return [Text(printable(cell), style) for cell in cells]


def present_titles(results: Results, *, as_json: bool) -> None:
    titles = dict(sorted(results.win_rates.items(), key=lambda each: -each[1].rate))
    if as_json:
        about = {"title": results.title, "system": results.system, "seed": results.seed}
        print_json(
            about, tournaments=results.fights, titles=titles, interrupted=results.interrupted
        )
        return
    (screen := Screen()).title(results.title)
    screen.aside(
        f"{counted(results.fights, 'tournament')}, each with its own draw, seed {results.seed}"
    )
    screen.lines([""])
    draw_rates(screen, "Champion", titles)


def draw_rates(screen: Screen, heading: str, rates: Mapping[str, Rate]) -> None:
    rows = [_cells("", heading, "95% interval", "", style="dim")]
    for name, rate in rates.items():
        cells = _cells(name, f"{rate.rate:.1%}", reports.interval(rate))
        rows.append([*cells, Text(bar(rate.rate, 30), "cyan")])
    screen.columns(rows, right=(1, 2))


def _draw_results(screen: Screen, results: Results) -> None:
    draw_rates(screen, "Wins", reports.outcomes(results))
    for heading, shares in reports.scene_shares(results).items():
        screen.lines([""])
        rows = [_cells(name, f"{share:.1%}", "") for name, share in shares.items()]
        screen.columns([_cells(heading, "Fights", "", style="dim"), *rows], right=(1,))
    screen.lines(["", reports.length(results), ""])
    rows = [_cells("", "Dealt", "Taken", "Falls", "Decisions in a fight", style="dim")]
    for each in results.fighters:
        figures = f"{each.dealt:,.0f}", f"{each.taken:,.0f}", f"{each.falls:.0%}"
        rows.append(_cells(each.name, *figures, reports.usual_actions(each, most=5)))
    screen.columns(rows, right=(1, 2, 3))
    screen.lines(reports.signature_moves(results))
    screen.lines(reports.remarks(results), "yellow")


def _draw_cases(screen: Screen, study: Study) -> None:
    names = reports.outcome_names(study)
    rows = [_cells(study.varied, *names, "Rounds", "Fights", style="dim")]
    for case in study.cases:
        rates = (reports.outcomes(case.results, names)[name] for name in names)
        cells = (f"{rate.rate:.1%} ±{100 * rate.margin:.1f}" for rate in rates)
        mean, fights = case.results.rounds.mean, case.results.fights
        rows.append(_cells(str(case.value), *cells, f"{mean:.1f}", f"{fights:,}"))
    screen.columns(rows, right=range(1, len(names) + 3))
    screen.lines(["", study.finding] if study.finding else [], "bold")
    screen.lines(f"{name}: {each}" for name, each in reports.changes_by_sheet(study).items())
