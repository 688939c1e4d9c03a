"""How soon a GM knows whether a fight is fair, and how right the answer is."""

import asyncio
import contextlib
import itertools
import statistics
import time
from collections.abc import AsyncIterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import httpx

from bench.isolation import compare, slowdowns
from bench.server import Served, served
from bench.timing import Rows, shown
from kiai import load, simulate
from kiai.encounter.files import examples
from kiai.encounter.scaling import changed
from kiai.encounter.varying import with_figure
from kiai.sim.balancing import USUAL_MARGIN, balance
from kiai.sim.running import Simulator
from kiai.sim.seeking import WantedRate, seek
from kiai.sim.whatif import read_sweep
from kiai.sim.workers import all_cores, processes
from tests.web.forms import submitted

EDITS, SEEDS, REFERENCE = 5, 20, 40_000


async def _first_estimates(http: httpx.AsyncClient, link: str, name: str) -> AsyncIterator[float]:
    """Each edit changes the first fighter's health, while the dial of the last is still running."""
    builder = (await http.post(f"{link}/copy/{name}")).headers["location"]
    form, fighter = submitted((await http.get(builder)).text), load(name).cast[0]
    for more in itertools.count(1):
        started = time.perf_counter()
        edit = {f"fighter.0.{fighter.health_key}": str(fighter.health + more)}
        assert not (await http.post(builder, data=form | edit)).json()["errors"]
        reading = {"html": "", "job": "", "seen": 0}
        while "needles" not in reading.pop("html"):
            reading = (await http.get(f"{builder}/dial", params=reading)).json()
        yield time.perf_counter() - started
        await asyncio.sleep(0.5)


def _time_of_150_fights(name: str) -> float:
    encounter = load(name)
    return statistics.median(simulate(encounter, 150, seed=seed).seconds for seed in range(5))


@contextlib.asynccontextmanager
async def _being_typed(server: Served) -> AsyncIterator[None]:
    async def type_on() -> None:
        async with server.client() as http:
            async for _ in _first_estimates(http, server.link, "warlord"):
                pass

    typing = asyncio.create_task(type_on())
    yield
    typing.cancel()
    await asyncio.gather(typing, return_exceptions=True)


def dial() -> Rows:
    async def slowest(server: Served, name: str) -> float:
        async with server.client() as http:
            estimates = _first_estimates(http, server.link, name)
            return max([await anext(estimates) for _ in range(EDITS)])

    allowed = {name: _time_of_150_fights(name) + 0.3 for name in examples()}
    with served() as server:
        time.sleep(3)  # as long as a GM would take to reach the builder
        for name, most in allowed.items():
            seconds = asyncio.run(slowest(server, name))
            yield f"The first estimate, `{name}`", shown(seconds), shown(most), seconds <= most
        runs = asyncio.run(compare(server, _being_typed))
    yield from slowdowns("while an encounter is edited and dialled", *runs, most=(1.25, 1.5))


def find() -> Rows:
    encounter, goal = load("neo-cell"), WantedRate("Heroes", 0.5)
    swept = read_sweep(encounter, "Neo Cell hp=300..6000")
    with processes(all_cores()) as pool:

        @cache
        def truth(value: int) -> float:
            varied = with_figure(encounter, swept.figure, value)
            return simulate(varied, REFERENCE, seed=SEEDS, executor=pool).win_rates[goal.side].rate

        simulators = (Simulator(seed=seed, executor=pool) for seed in range(SEEDS))
        studies = [seek(encounter, swept, goal, each) for each in simulators]
        misses = [abs(truth(each.found) - goal.rate) if each.found else 1 for each in studies]
    most, near = max(each.fights for each in studies), sum(each <= 0.015 for each in misses)
    seconds = statistics.median(sum(c.results.seconds for c in each.cases) for each in studies)
    yield "Fights in a search", f"at most {most:,}, in {shown(seconds)}", "12,500", most <= 12_500
    measured = f"{near} of {SEEDS}; the worst is off by {100 * max(misses):.1f}"
    yield "Answers within 1.5 points", measured, "19", near >= 19


BALANCED = {
    "neo-cell": 0.7,
    "showdown-zt": 0.7,
    "hostage-on-the-dam": 0.5,
    "the-marsh-beacon": 0.5,
    "out-of-the-mine": 0.7,
}
"""Two plain fights, a rescue, a race, and an escape in which health hardly matters."""
STAIRCASE = str(Path(__file__).with_name("staircase.toml"))
"""It has no target: only two of its scalings come within 3.5 points of even."""
JUDGED_BY = 4_000


def _balanced(name: str, seed: int) -> tuple[int, float]:
    """The fights that it took, and by how much it is off."""
    encounter = load(name)
    goal = WantedRate(encounter.sides[0], BALANCED.get(name, 0.5))
    study = balance(encounter, goal, Simulator(seed=seed, within=USUAL_MARGIN))
    judged = simulate(changed(encounter, study.changes), JUDGED_BY, seed=SEEDS)
    return study.fights, abs(judged.win_rates[goal.side].rate - goal.rate)


def balancing() -> Rows:
    with ProcessPoolExecutor() as pool:
        for name in (*BALANCED, STAIRCASE):
            fights, misses = zip(*pool.map(_balanced, [name] * SEEDS, range(SEEDS)), strict=True)
            near = sum(each <= 0.035 for each in misses)
            measured = f"{near} of {SEEDS}, the worst off by {100 * max(misses):.1f}"
            measured += f", in at most {max(fights):,} fights"
            is_met = near >= 19 and max(fights) <= 2_400
            verdict = ("19, in 2,400", is_met) if name in BALANCED else ("", None)
            yield f"Balances of `{Path(name).name}` within 3.5 points", measured, *verdict
