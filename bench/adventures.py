"""The bundled adventures for parties that "Surprise me" makes, and the signature moves."""

import os
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from random import Random
from statistics import fmean
from typing import NamedTuple

from msgspec.structs import replace

from bench.newcomers import wins_by_the_first_button
from bench.timing import Rows
from kiai import simulate
from kiai.contract.signatures import KINDS, SignatureMove
from kiai.encounter.adventure_files import bundled_adventure, bundled_adventures
from kiai.encounter.loading import from_tables
from kiai.encounter.sheets import as_written
from kiai.encounter.sides import PARTY
from kiai.saga.creation import Choices, Wizard
from kiai.saga.playthroughs import Playthrough, setting_out
from kiai.sim.sizing import sized
from kiai.sim.workers import all_cores, processes
from kiai.systems import SYSTEMS

SIZES, PARTIES, PLAYTHROUGHS, JUDGING, PRESSED = (1, 3, 5), 4, 20, 400, 10
FIRST_SEED = int(os.environ.get("FIRST_PARTY", "200"))
"""The adventures and the signature moves were tuned on the parties below 200."""
SHEETS, DUELS = 30, 12


class Judged(NamedTuple):
    title: str
    heroes: int
    miss: float | None
    questions: float
    cost: float
    """The time that sizing took, in times that of 600 of the sized fights."""
    at_random: float
    rounds: tuple[int, int]
    by_the_first_button: float = 0
    """How much more often that wins than the tactician."""


def _judged(encounter, wanted, heroes, seconds):
    results = simulate(encounter, JUDGING, seed=1)
    ours = [each for each in results.fighters if each.side == PARTY and not each.bystander]
    questions = fmean(sum(each.actions.values()) for each in ours)
    if wanted:
        miss, cost = results.win_rates[PARTY].rate - wanted.rate, seconds / results.seconds
        pressed = fmean(wins_by_the_first_button(encounter, seed) for seed in range(PRESSED))
        gap, cost = pressed - results.win_rates[PARTY].rate, cost * JUDGING / 600
        return Judged(encounter.title, heroes, miss, questions, cost, 0, (0, 0), gap)
    careless = simulate(encounter, 100, seed=1, bots={PARTY: "random"})
    lengths = [*results.rounds.counts, *careless.rounds.counts]
    rate = careless.win_rates[PARTY].rate
    return Judged(encounter.title, heroes, None, questions, 0, rate, (min(lengths), max(lengths)))


def _one_party(name, heroes, seed):
    """Each fight is judged as this party first meets it. Returns those, and how many stalled."""
    found, known = {}, {}

    def size(encounter, wanted):
        started = time.perf_counter()
        if (key := (encounter.title, wanted)) not in known:
            known[key] = sized(encounter, wanted)
            found[key] = _judged(known[key], wanted, heroes, time.perf_counter() - started)
        return known[key]

    stalls = 0
    with setting_out(bundled_adventure(name), heroes, seed, size) as at:
        start = at.state
        for number in range(PLAYTHROUGHS):
            at.state, at.saga.seed = start, number
            stalls += (way := Playthrough(at, Random(number))).ending() is None
    return [_judged(way.fights[0].encounter, None, heroes, 0), *found.values()], stalls


def adventures(names=None, parties=PARTIES) -> Rows:
    for name in names or bundled_adventures().entries:
        cases = [
            (name, heroes, FIRST_SEED + 10 * heroes + n) for heroes in SIZES for n in range(parties)
        ]
        with processes(all_cores()) as pool:
            played = list(pool.map(_one_party, *zip(*cases, strict=True)))
        fights = defaultdict(list)
        for each in (each for judged, _ in played for each in judged):
            fights[each.title].append(each)
        for title, judged in fights.items():
            yield from _rows(f"{name}: {title}", judged)
        stalls = sum(count for _, count in played)
        yield (
            f"{name}: play-throughs that stall",
            f"{stalls} of {len(cases) * PLAYTHROUGHS}",
            "none",
            not stalls,
        )


def _rows(work, judged) -> Iterator[tuple]:
    asked = [
        fmean(e.questions for e in judged if e.heroes == n) for n in {e.heroes for e in judged}
    ]
    questions, is_short = f"at most {max(asked):.0f} questions", max(asked) <= 40
    if judged[0].miss is None:
        worst = min(each.at_random for each in judged)
        low, high = min(e.rounds[0] for e in judged), max(e.rounds[1] for e in judged)
        measured = (
            f"random play wins {worst:.0%} at worst; ends in round {low} to {high}; {questions}"
        )
        yield (
            work,
            measured,
            "over 50%; 3 to 5; 40",
            worst > 0.5 and is_short and 3 <= low <= high <= 5,
        )
        return
    near, cost = sum(abs(each.miss) <= 0.1 for each in judged), fmean(each.cost for each in judged)
    worst = max((each.miss for each in judged), key=abs)
    measured = f"{near} of {len(judged)} within 10 points (worst {100 * worst:+.0f}); {questions}"
    is_met = near >= 0.9 * len(judged) and is_short and cost <= 1
    yield work, f"{measured}; sizing takes {cost:.2f} x", "9 in 10; 40; 1 x 600 fights", is_met
    gap = fmean(each.by_the_first_button for each in judged)
    yield f"{work}, by the first button", f"{100 * gap:+.0f} points", "10 points", abs(gap) <= 0.1


def _duels(system_id, seed):
    """Every two kinds on one sheet, with each listed first in turn."""
    system, wins, used = SYSTEMS[system_id], Counter(), Counter()
    wizard = Wizard(system, system.setup(), FIRST_SEED + seed)
    choices = wizard.completed(Choices()).choices
    tables = {"system": system_id, "rules": dict(system.growth.switches)}

    def sheet(kind):
        design = wizard.design(
            replace(choices, name=kind, signature=SignatureMove("Own Move", kind))
        )
        return as_written(design.sheet())

    for pair in combinations(KINDS, 2):
        for order in (pair, pair[::-1]):
            encounter = from_tables(tables | {"fighter": list(map(sheet, order))}, "A duel")
            results = simulate(encounter, DUELS, seed=seed)
            for each in results.fighters:
                wins[each.name] += (
                    results.wins[each.name] + (results.draws + results.unfinished) / 2
                )
                used[each.name] += each.used["Own Move"] * DUELS
    return wins, used


def signatures(systems=None, sheets=SHEETS) -> Rows:
    for id in systems or SYSTEMS.entries:
        with processes(all_cores()) as pool:
            played = list(pool.map(_duels, [id] * sheets, range(sheets)))
        wins, used = (sum(each, Counter()) for each in zip(*played, strict=True))
        fights = sheets * DUELS * 2 * (len(KINDS) - 1)
        told = (f"{k} {wins[k] / fights:.0%} (used in {used[k] / fights:.0%})" for k in KINDS)
        yield (
            f"{id}: signature moves' win rates",
            ", ".join(told),
            "none above 60%",
            max(wins.values()) <= 0.6 * fights,
        )
