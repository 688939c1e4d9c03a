import time
from typing import Any

from bench.encounters import MIRRORED, mirror
from bench.timing import Rows, shown
from kiai import load, simulate
from kiai.bots.search import SearchBot
from kiai.bots.unattended import play_out
from kiai.encounter import files
from kiai.kernel.dice import SeededDice
from kiai.kernel.fight import Fight
from kiai.sim.results import Rate
from kiai.sim.running import all_cores, processes


def match(system: str, bot: str, rival: str, fights: int, seed: int = 1) -> Rate:
    """Half of the fights from each side. A draw or an unfinished fight is no win."""
    wins = 0
    with processes(all_cores()) as pool:
        for ours, theirs in (("Red", "Blue"), ("Blue", "Red")):
            bots = {ours: bot, theirs: rival}
            results = simulate(mirror(system), fights // 2, seed=seed, bots=bots, executor=pool)
            wins += results.wins[ours]
    return Rate.of(wins, fights)


def _shown(rate: Rate, fights: int) -> str:
    return f"{rate.rate:.1%} of {fights:,} ({rate.low:.1%} to {rate.high:.1%})"


def tactician_against_random() -> Rows:
    for system in MIRRORED:
        rate = match(system, "tactician", "random", 2_000)
        yield f"The tactician beats random, {system}", _shown(rate, 2_000), "80%", rate.rate >= 0.8


def _slowest_decision(system: str) -> float:
    encounter, seconds = mirror(system), []
    search = SearchBot(encounter.system, 1)

    def timed(*asked: Any) -> Any:
        started = time.perf_counter()
        verb = search(*asked)
        seconds.append(time.perf_counter() - started)
        return verb

    for seed in range(2):
        play_out(Fight(encounter.system, encounter.start(), SeededDice(seed)), timed)
    return max(seconds)


def search_against_tactician() -> Rows:
    for system, fights in {"zt": 120, "combo": 400, "fireball": 400}.items():
        rate, slowest = match(system, "search", "tactician", fights), _slowest_decision(system)
        measured = f"{_shown(rate, fights)}; its slowest decision took {shown(slowest)}"
        met = rate.rate >= 0.55 and slowest < 1
        yield f"Search beats the tactician, {system}", measured, "55%, within 1 s", met


def a_thousand_seeds() -> Rows:
    """A crash would stop the benchmark."""
    with processes(all_cores()) as pool:
        for name in files.examples():
            encounter = load(name)
            good = simulate(encounter, 1_000, seed=1, executor=pool)
            bots = dict.fromkeys(good.bots, "random")
            wild = simulate(encounter, 1_000, seed=1, bots=bots, executor=pool)
            measured = f"{good.unfinished} (random bots: {wild.unfinished}, with no crash)"
            yield f"Unfinished of 1,000, `{name}`", measured, "under 10", good.unfinished < 10
