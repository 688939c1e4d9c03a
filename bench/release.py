"""Today's code against the last release's, each in processes of its own, taking turns."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import httpx

from bench.timing import Rows, shown

RELEASE = "3d37eb9"
PINS = "requirements.txt"
ROOT = Path(__file__).parents[1]
SLICES, FIGHTS, STARTS = 20, 25, 7
FOR_A_WIN_RATE = 8_000
_SLICES = """
import sys, time, kiai
encounter = kiai.load(sys.argv[1])
for seed in sys.stdin:
    started = time.process_time()
    results = kiai.simulate(encounter, int(sys.argv[2]), seed=int(seed))
    wins = next(iter(results.wins.values()))
    print(time.process_time() - started, wins, results.decisions, flush=True)
"""
Python = Callable[..., subprocess.Popen[str]]


@contextlib.contextmanager
def _both() -> Iterator[list[Python]]:
    """How to start Python on the release's source, and on today's. Each has its own pins."""

    def python(source: Path, *words: str) -> subprocess.Popen[str]:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        own = os.environ | {"PYTHONPATH": str(source / "src"), "PYTHONDONTWRITEBYTECODE": ""}
        return subprocess.Popen([sys.executable, *words], env=own, text=True, **pipes)

    with tempfile.TemporaryDirectory() as folder:
        packed = subprocess.check_output(["git", "archive", RELEASE, "src"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=packed, check=True)
        pinned = subprocess.check_output(["git", "show", f"{RELEASE}:{PINS}"], cwd=ROOT, text=True)
        if others := set(pinned.split()) - set((ROOT / PINS).read_text().split()):
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
            subprocess.run([*pip, f"--target={folder}/src", *others], check=True)
        yield [partial(python, Path(folder)), partial(python, ROOT)]


class _Slice(NamedTuple):
    seconds: float
    wins: float
    decisions: float


def _slice(player: subprocess.Popen[str], seed: int) -> _Slice:
    print(seed, file=player.stdin, flush=True)
    return _Slice(*map(float, player.stdout.readline().split()))


def _race(pythons: list[Python], name: str, fights: int) -> list[tuple[_Slice, _Slice]]:
    """The release's slices beside today's, without the first."""
    words = "-c", _SLICES, name, str(fights)
    with pythons[0](*words) as then, pythons[1](*words) as now:
        return [(_slice(then, seed), _slice(now, seed)) for seed in range(SLICES + 1)][1:]


def _win_rate(python: Python, name: str) -> float:
    """The timed slices are too few to tell a change of 3 points from luck."""
    with python("-c", _SLICES, name, str(FOR_A_WIN_RATE)) as player:
        return _slice(player, SLICES + 1).wins / FOR_A_WIN_RATE


def without_a_script() -> Rows:
    """By the decision, since the tacticians' fights have changed in length."""
    with _both() as pythons:
        for name in ("joe-vs-bloggins", "nappa-vs-tien", "neo-cell"):
            cost = median(
                today.seconds / today.decisions * was.decisions / was.seconds
                for was, today in _race(pythons, name, 8 * FIGHTS)
            )
            yield f"The time for a decision in `{name}`", f"{cost:.2f} x", "1.05 x", cost <= 1.05


def showdowns() -> Rows:
    with _both() as pythons:
        for name in ("showdown-zt", "showdown-combo", "showdown-fireball"):
            pairs = _race(pythons, name, FIGHTS)
            gain = median(was.seconds / today.seconds for was, today in pairs)
            rates = [_win_rate(python, name) for python in pythons]
            measured = f"{gain:.2f} x; the heroes win {rates[1]:.0%}, against {rates[0]:.0%}"
            is_met = gain >= 1.5 and abs(rates[0] - rates[1]) <= 0.03
            yield f"Fights a second, `{name}`", measured, "1.5 x, within 3 points", is_met


def _until_it_answers(python: Python, line: str) -> float:
    with tempfile.TemporaryDirectory() as data, httpx.Client(trust_env=False) as http:
        serving = ["--port=0", "--no-browser", f"--data={data}"] * (line == "serve")
        started = time.perf_counter()
        with python("-m", "kiai", *line.split(), *serving) as kiai:
            if serving:
                http.get(kiai.stdout.readline().strip()).raise_for_status()
            else:
                assert kiai.communicate()[0]
            seconds = time.perf_counter() - started
            kiai.terminate()
    return seconds


def starting() -> Rows:
    with _both() as pythons:
        for line in (
            "roll 3d6",
            "examples",
            "check showdown-zt",
            "play neo-cell --auto --seed=1",
            "serve",
        ):
            pairs = [[_until_it_answers(each, line) for each in pythons] for _ in range(STARTS + 1)]
            then, now = map(median, zip(*pairs[1:], strict=True))
            measured = f"{shown(now)} against {shown(then)}: {now / then:.2f} x"
            yield f"`kiai {line}`", measured, "0.8 x", now <= 0.8 * then
