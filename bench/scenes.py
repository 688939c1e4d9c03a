"""Whether bots play for a scene's goal, whether each bundled scene is open, and what it costs."""

import time
from copy import copy
from functools import cache
from pathlib import Path
from statistics import median

from msgspec.structs import replace

from bench.timing import Rows, shown
from kiai import load, simulate
from kiai.bots.unattended import play_out
from kiai.encounter import files
from kiai.encounter.loading import Encounter, from_tables
from kiai.encounter.patterns import PATTERNS, Cast
from kiai.encounter.scaling import changed, scaling
from kiai.kernel.dice import SeededDice
from kiai.kernel.fight import Fight
from kiai.sim.workers import all_cores, processes
from kiai.table.table import Table

GAMES = "zt", "combo", "fireball"
BUNDLED = "hostage-on-the-dam", "the-marsh-beacon", "out-of-the-mine"
SAMPLES = sorted((Path(__file__).parents[1] / "tests" / "encounters").glob("scene-*.toml"))
HEROES, FOES = "Heroes", "Foes"
_FIGHTS, _TO_SCALE, _UPHILL = 600, 100, 0.3
_NOISE, _CLOSER_LOOK = 0.05, range(10**7, 10**7 + 20_000)
"""A smaller gain might be luck, so it is measured again on these seeds."""
_TO_DO = {"rescue", "escape", "countdown"}
"""The patterns that give the heroes something to do other than fight."""


def _patterned(game: str, pattern: str) -> Encounter:
    """The showdown's three heroes, against a ready-made boss and three of his riflemen."""
    tables = files.example(f"showdown-{game}")
    heroes = [each | {"side": HEROES} for each in tables["fighter"][:3]]
    foes = [{"sheet": "Captain Burdock"}, {"sheet": "Copper Trooper", "count": 3}]
    tables |= {"fighter": [*heroes, *foes]}
    for key, more in PATTERNS[pattern].make(Cast(from_tables(tables, game))).items():
        tables[key] = [*tables.get(key, ()), *more]
    return from_tables(tables, pattern)


def _heroes_win(encounter: Encounter, blind: str, seeds: range) -> float:
    """The side that is `blind` has the same tactician, but is shown no goals and no ring."""
    system, script = encounter.system, encounter.start().script
    zones = tuple(replace(zone, ring=False) for zone in script.zones)
    bare, wins = replace(script, goals=(), zones=zones), 0

    def bot(state, question):
        if state.fighters[question.who].side == blind:
            (state := copy(state)).script = bare
        return system.tactician(state, question)

    for seed in seeds:
        play_out(Fight(system, state := encounter.start(seed), SeededDice(seed)), bot)
        wins += state.winner == HEROES
    return wins / len(seeds)


def _trial(case: tuple[str, str]) -> tuple[float, float, float]:
    """The foes are first scaled, on other seeds, so that heroes who only fight win three in ten.

    The odds have steps, so the nearest of the scalings that were tried is taken, not the last.
    """
    encounter, low, high, tried = _patterned(*case), 0.1, 10.0, []
    for _ in range(8):
        factor = (low * high) ** 0.5
        scaled = changed(encounter, scaling(encounter, HEROES, factor, factor))
        rate = _heroes_win(scaled, HEROES, range(10**6, 10**6 + _TO_SCALE))
        low, high = (factor, high) if rate > _UPHILL else (low, factor)
        tried.append((abs(rate - _UPHILL), factor, scaled))
    scaled = min(tried)[-1]
    both, heroes, foes = (_heroes_win(scaled, b, range(_FIGHTS)) for b in ("", HEROES, FOES))
    if case[1] in _TO_DO and both - heroes < _NOISE:
        both, heroes, foes = (_heroes_win(scaled, b, _CLOSER_LOOK) for b in ("", HEROES, FOES))
    return both, heroes, foes


def patterns() -> Rows:
    cases = [(game, pattern) for pattern in PATTERNS for game in GAMES]
    with processes(all_cores()) as pool:
        for (game, pattern), rates in zip(cases, pool.map(_trial, cases), strict=True):
            both, blind_heroes, blind_foes = rates
            measured = f"heroes {blind_heroes:.0%} → {both:.0%}"
            measured += f", foes {1 - blind_foes:.0%} → {1 - both:.0%}"
            is_a_task = pattern in _TO_DO
            met = both > blind_heroes if is_a_task else None
            target = "heroes gain" if is_a_task else ""
            yield f"{PATTERNS[pattern].title}, {game}", measured, target, met


def bundled() -> Rows:
    for name in BUNDLED:
        endings = simulate(load(name), 2_000, seed=1).endings
        shares = ", ".join(f"{each.rate:.0%}" for each in endings)
        yield f"`{name}`: its endings", shares, "10% each", min(e.rate for e in endings) >= 0.1


def _without_a_script(path: Path) -> Encounter:
    """Everyone is there from the start, but for bystanders."""
    tables = {k: v for k, v in files.loads(path.read_text("utf-8")).items() if k not in _SCRIPT}
    fighters = (each for each in tables["fighter"] if not each.get("bystander"))
    tables["fighter"] = [{k: v for k, v in each.items() if k != "enters"} for each in fighters]
    return from_tables(tables, path.name)


_SCRIPT = "goal", "cue", "zone"


def cost() -> Rows:
    """The median of alternating slices."""

    def pace(encounter: Encounter, seed: int) -> float:
        results = simulate(encounter, 40, seed=seed)
        return results.seconds / results.decisions

    for path in SAMPLES:
        scene, bare = load(path), _without_a_script(path)
        ratio = median(pace(scene, seed) / pace(bare, seed) for seed in range(25))
        yield (
            f"A decision in `{path.stem}`, against none",
            f"{ratio:.2f} x",
            "1.25 x",
            ratio <= 1.25,
        )


@cache
def at_the_limits(game: str) -> Encounter:
    tables = files.example(f"showdown-{game}")
    hero, *_, villain = (each["name"] for each in tables["fighter"])
    zones = [{"name": f"Z{n}", "at": [n % 10, n // 10], "radius": 1} for n in range(100)]
    whens = [f"{villain} at {n}% health and {hero} reaches Z{n}" for n in range(1, 100)]
    cues = [{"name": f"C{n}", "when": each, "say": "Hm."} for n, each in enumerate(whens)]
    goals = [{"side": villain, "when": f"after C{n} and round 50"} for n in range(99)]
    cues.append({"name": "Wind", "when": "every round", "say": "The wind howls."})
    goals.append({"side": villain, "when": "round 60"})
    return from_tables(tables | {"zone": zones, "cue": cues, "goal": goals}, game)


def limits() -> Rows:
    for game in GAMES:
        table, seconds = Table.new(at_the_limits(game), seed=1), []
        while not table.view().over and len(seconds) < 200:
            started = time.perf_counter()
            table.do("auto")
            table.view()
            seconds.append(time.perf_counter() - started)
        work = f"A move and its view with 100 each of goals, cues and zones, {game}"
        yield work, shown(median(seconds)), "50 ms", median(seconds) < 0.05
