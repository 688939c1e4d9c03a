import statistics
import tempfile
import time
from pathlib import Path

from bench.timing import Rows, shown
from kiai import Table, load
from kiai.table.seats import THE_GM


def _play_to(table: Table, revision: int) -> list[float]:
    """Tacticians play, and the GM revives everyone whenever the fight ends."""
    seconds = []
    while (view := table.view()).revision < revision:
        if view.over:
            table.do("revive everyone")
            table.do("reopen")
        started = time.perf_counter()
        table.do("auto")
        seconds.append(time.perf_counter() - started)
    return seconds


def _open_and_take_a_line(path: Path) -> float:
    started = time.perf_counter()
    with Table.open(path) as table:
        table.look(THE_GM, table.do("set warlord hits +1").since)
    return time.perf_counter() - started


def saves() -> Rows:
    with tempfile.TemporaryDirectory(dir=".") as folder:  # not /tmp, which may be in memory
        path, opening = Path(folder, "warlord.kiai"), []
        with Table.new(load("warlord"), path, seed=1) as table:
            lines = []
            for revision in (1_000, 10_000):
                lines += _play_to(table, revision)
                opening.append(statistics.median(_open_and_take_a_line(path) for _ in range(31)))
        line, megabytes = statistics.median(lines), path.stat().st_size / 1e6
    few, many = opening
    yield "A line of `warlord` is stored, at the median", shown(line), "20 ms", line < 0.02
    measured = f"{shown(many)} against {shown(few)}: {many / few:.1f} x"
    yield "Open and take a line, 10,000 entries against 1,000", measured, "2 x", many <= 2 * few
    yield "A save of 10,000 entries", f"{megabytes:.1f} MB", "50 MB", megabytes < 50
