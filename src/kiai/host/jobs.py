"""Simulations that run beside the tables, in other processes, so that live fights never wait."""

import math
import secrets
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, Generic, TypeVar

from kiai.encounter.loading import Encounter
from kiai.errors import KiaiError, Refused
from kiai.host.warm_workers import WarmWorkers
from kiai.sim.results import Results
from kiai.sim.running import FIGHTS_FOR_AN_ESTIMATE, MARGIN, Simulator, Stopped, Trial
from kiai.sim.whatif import Study
from kiai.sim.workers import WorkerLost

T = TypeVar("T")

SECONDS_UNWATCHED = 5
_SECONDS_BETWEEN_ESTIMATES = 0.3
_SECONDS_OF_GIVING_WAY = 0.02
_MOST_KEPT = 40


class Job(Generic[T]):
    """`subject` is what it is of. With `patience`, it gives up once nobody has looked that long."""

    def __init__(
        self, subject: Any, plan: Callable[[Simulator], T], within: float, patience: float
    ) -> None:
        self.id, self.subject = secrets.token_hex(4), subject
        self._plan, self._within, self._patience = plan, within, patience
        self.label, self.done, self.total = "Starting", 0, 1
        self.estimate: Results | None = None
        self.so_far = ""
        self.result: T | None = None
        self.error, self.is_stopping, self.is_running = "", False, True
        self.ended = threading.Event()
        self.beats = 0
        """It goes up whenever there is something new to show."""
        self.looked_at, self._estimated_at = time.monotonic(), -math.inf

    def run(self, workers: WarmWorkers, must_give_way: Callable[[], bool]) -> None:
        def watch(trial: Trial) -> None:
            self._note(trial)
            while self.estimate and must_give_way() and not self.is_stopping:
                time.sleep(_SECONDS_OF_GIVING_WAY)
            self.is_stopping |= time.monotonic() - self.looked_at > self._patience
            if self.is_stopping:
                raise Stopped

        executor = None
        try:
            executor = workers.executor()
            how = Simulator(
                within=self._within,
                executor=executor,
                workers=workers.count,
                watch=watch,
                so_far=partial(setattr, self, "so_far"),
            )
            with suppress(Stopped):
                self.result = self._plan(how)
        except KiaiError as error:
            self.error = str(error)
            if isinstance(error, WorkerLost):
                workers.close(only=executor)
        except Exception:
            self.error = "The simulation failed. The terminal has the details."
            traceback.print_exc()
        self.is_running, self.beats = False, self.beats + 1
        self.ended.set()

    def _note(self, trial: Trial) -> None:
        self.label, self.done, self.total = trial.label, trial.fights, trial.needed
        is_due = time.monotonic() - self._estimated_at > _SECONDS_BETWEEN_ESTIMATES
        if is_due and trial.fights >= FIGHTS_FOR_AN_ESTIMATE:
            self.estimate, self._estimated_at = trial.results(), time.monotonic()
            self.beats += 1


def is_of(job: Job[Any], encounter: Encounter | None) -> bool:
    return encounter is not None and encounter.setup == job.subject.setup


class Jobs:
    """A study is asked for, and runs to its end. A forecast runs while a page shows it."""

    def __init__(self) -> None:
        self.workers = WarmWorkers()
        self._studies: dict[str, Job[Study]] = {}
        self._forecasts: dict[str, Job[Any]] = {}
        self._threads: list[threading.Thread] = []
        self._lock = threading.Lock()

    def _begin(self, job: Job[T]) -> Job[T]:
        args = self.workers, self._is_one_without_an_estimate
        thread = threading.Thread(target=job.run, args=args, daemon=True)
        self._threads = [*(each for each in self._threads if each.is_alive()), thread]
        thread.start()
        return job

    def _is_one_without_an_estimate(self) -> bool:
        running = (job for job in list(self._forecasts.values()) if job.is_running)
        return any(not job.estimate for job in running)

    def start(
        self,
        name: str,
        encounter: Encounter,
        plan: Callable[[Simulator], Study],
        within: float = MARGIN,
    ) -> None:
        with self._lock:
            if (last := self._studies.get(name)) and not is_of(last, encounter):
                self._end(last)
            if any(job.is_running and not job.is_stopping for job in self._studies.values()):
                raise Refused("A simulation is already running. Wait for it, or stop it.")
            self._studies[name] = self._begin(Job(encounter, plan, within, math.inf))

    def study(self, name: str) -> Job[Study] | None:
        return self._studies.get(name)

    def stop(self) -> None:
        for job in list(self._studies.values()):
            job.is_stopping = True

    def forecast(
        self,
        name: str,
        subject: object,
        plan: Callable[[Simulator], T],
        within: float,
        patience: float = SECONDS_UNWATCHED,
    ) -> Job[T]:
        """The one of that name goes on if it is of the same subject, and otherwise ends."""
        with self._lock:
            job = self._forecasts.pop(name, None)
            if not job or job.subject != subject or job.is_stopping or job.error:
                self._end(job)
                job = self._begin(Job(subject, plan, within, patience))
            self._forecasts[name], job.looked_at = job, time.monotonic()
            if len(self._forecasts) > _MOST_KEPT:
                self._end(self._forecasts.pop(next(iter(self._forecasts))))
            return job

    def forecast_called(self, name: str, id: str) -> Job[Any] | None:
        """If it is still the current one. Asking keeps it going."""
        if not (job := self._forecasts.get(name)) or job.id != id or job.is_stopping:
            return None
        job.looked_at = time.monotonic()
        return job

    def forget(self, name: str) -> None:
        with self._lock:
            self._end(self._forecasts.pop(name, None))

    def _end(self, job: Job[Any] | None) -> None:
        if job:
            job.is_stopping = True

    def close(self) -> None:
        for job in (*self._studies.values(), *self._forecasts.values()):
            self._end(job)
        for thread in self._threads:
            thread.join()
        self.workers.close()
