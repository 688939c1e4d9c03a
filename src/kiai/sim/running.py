"""Playing fights until there are enough of them."""

import pickle
import secrets
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial

from kiai.bots.teams import SEARCH, line_up
from kiai.encounter.starting import StartingPoint
from kiai.errors import Refused
from kiai.sim.batches import Tally, play_packed_batch
from kiai.sim.results import Rate, Results, summarise, wins_of
from kiai.sim.workers import check_workers, in_order

MAX_FIGHTS = 100_000_000
MAX_SEARCH_FIGHTS = 10_000
SEARCH_FIGHTS = 20
MARGIN, LEAST_MARGIN, MOST_MARGIN = 0.01, 0.001, 0.25
FIGHTS_BETWEEN_LOOKS = 100
"""Looking more often would stop on a lucky run more often, and the intervals would be too sure."""
FIGHTS_FOR_AN_ESTIMATE = 30

_DECISIONS_IN_A_BATCH = 1_500


class Stopped(Exception):
    """Raised by whoever watches, it ends a trial, which keeps what it has."""


def any_seed() -> int:
    return secrets.randbits(31)


def fights_needed(rates: Mapping[str, Rate], fights: int, within: float) -> int:
    """`fights` itself if that is enough, and otherwise a guess."""
    margin = max((rate.margin for rate in rates.values()), default=0)
    if margin <= within and fights % FIGHTS_BETWEEN_LOOKS == 0:
        return fights
    return max(fights, int(fights * (margin / within) ** 2)) + 1


@dataclass(frozen=True, kw_only=True)
class Simulator:
    """How fights are to be played. Every case of a study gets the same one."""

    fights: int | None = None
    """By default, as many as it takes to know each win rate `within` that margin."""
    within: float = MARGIN
    seed: int = field(default_factory=any_seed)
    bots: Mapping[str, str] = field(default_factory=dict)
    executor: Executor | None = None
    workers: int | None = None
    watch: Callable[["Trial"], None] = lambda trial: None
    """It is called after each batch, and while one takes long."""
    so_far: Callable[[str], None] = lambda finding: None
    """It is told of an answer that will do, while a search goes on for a better."""

    def __post_init__(self) -> None:
        check_workers(self.workers)
        if not LEAST_MARGIN <= self.within <= MOST_MARGIN:
            least, most = 100 * LEAST_MARGIN, 100 * MOST_MARGIN
            raise Refused(f"The precision must be from {least:g} to {most:g} points.")

    def __call__(self, label: str, start: StartingPoint) -> Results:
        (trial := Trial(self, label, start)).play()
        return trial.results()


class Trial:
    """The fights from one starting point, numbered from `first`. More can always be added."""

    def __init__(
        self, simulator: Simulator, label: str, start: StartingPoint, first: int = 0
    ) -> None:
        self._simulator, self.label, self._start, self._first = simulator, label, start, first
        self._bots, self._tally = line_up(start.sides, simulator.bots), Tally()
        self._searches, self._seconds = SEARCH in self._bots.values(), 0.0
        self.usual_fights = simulator.fights
        """None if it is to go by precision."""
        most = MAX_SEARCH_FIGHTS if self._searches else MAX_FIGHTS
        if self.usual_fights is not None and not 1 <= self.usual_fights <= most:
            raise Refused(f"The number of fights must be from 1 to {most:,}.")
        self.usual_fights = self.usual_fights or (SEARCH_FIGHTS if self._searches else None)
        self.needed, self.is_interrupted = FIGHTS_BETWEEN_LOOKS, False
        self._work = partial(play_packed_batch, pickle.dumps(start), self._bots, simulator.seed)

    @property
    def fights(self) -> int:
        return self._tally.fights

    @property
    def wins(self) -> dict[str, int]:
        return wins_of(self._tally, self._bots)

    @property
    def rates(self) -> dict[str, Rate]:
        return {side: Rate.of(count, self.fights) for side, count in self.wins.items()}

    def results(self) -> Results:
        seed, stopped = self._simulator.seed, self.is_interrupted
        return summarise(
            self._start, self._tally, self._bots, seed, self._seconds, interrupted=stopped
        )

    def play(self, fights: int | None = None) -> None:
        """That many more, or else as many as the simulator says. Ctrl-C keeps what there is."""
        how, started = self._simulator, time.perf_counter()
        if fights := fights or self.usual_fights:
            self.needed = self.fights + fights
        batches = self._batches(self.needed if fights else None)
        watch = partial(how.watch, self)
        tallies = in_order(self._work, batches, how.executor, check_workers(how.workers), watch)
        try:
            with closing(tallies):
                for tally in tallies:
                    self._tally.add(tally)
                    if not fights:
                        self.needed = fights_needed(self.rates, self.fights, how.within)
                    watch()
                    if self.fights >= self.needed:
                        break
        except (KeyboardInterrupt, Stopped):
            self.is_interrupted = True
        self._seconds += time.perf_counter() - started

    def _batches(self, end: int | None) -> Iterator[range]:
        """Each takes a moment, going by the fights so far. None straddles a look at the margin."""
        tally, start = self._tally, self.fights
        while start < (end or MAX_FIGHTS):
            size = tally.fights * _DECISIONS_IN_A_BATCH // max(tally.decisions, tally.fights, 1)
            next_look = end or start - start % FIGHTS_BETWEEN_LOOKS + FIGHTS_BETWEEN_LOOKS
            stop = min(start + (1 if self._searches else max(1, size)), next_look)
            yield range(self._first + start, self._first + stop)
            start = stop


def simulate(
    encounter: StartingPoint,
    fights: int | None = None,
    *,
    seed: int | None = None,
    bots: Mapping[str, str] | None = None,
    executor: Executor | None = None,
    workers: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Results:
    """Play many fights: by default, until every win rate is known to within one point.

    `bots` maps a side to "random", "tactician" or "search". The fights are played in this
    process, or else on `executor`, which is kept busy as if it had `workers` (by default, one
    for each core). A seed gives the same counts either way. `progress` is told the fights
    played, and how many there will probably be. Ctrl-C returns what there is.
    """
    simulator = Simulator(
        fights=fights,
        seed=any_seed() if seed is None else seed,
        bots=bots or {},
        executor=executor,
        workers=workers,
        watch=lambda trial: progress(trial.fights, trial.needed) if progress else None,
    )
    return simulator("", encounter)
