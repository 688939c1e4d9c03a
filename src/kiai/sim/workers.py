"""The processes that fights are played in, and keeping them busy."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from typing import TypeVar

from kiai.errors import KiaiError, Refused

T = TypeVar("T")

MAX_WORKERS = 60  # Windows can wait on no more
_SECONDS_BETWEEN_REPORTS = 0.2
_BELOW_NORMAL_PRIORITY_CLASS = 0x4000


class WorkerLost(KiaiError):
    """The others go with it."""


def all_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_WORKERS)


def check_workers(workers: int | None) -> int:
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise Refused(f"The number of workers must be from 1 to {MAX_WORKERS}.")
    return workers or all_cores()


def _become_a_worker() -> None:
    """It leaves Ctrl-C to the process that started it, and does not outlive that."""
    from multiprocessing import parent_process

    def leave_with_the_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_the_parent, daemon=True).start()


def give_way() -> None:
    """From now on, this process gets the processor only when no other wants it."""
    if sys.platform == "win32":
        from ctypes import c_void_p, windll

        windll.kernel32.SetPriorityClass(c_void_p(-1), _BELOW_NORMAL_PRIORITY_CLASS)  # -1 is itself
    else:
        os.nice(10)


def _set_up(more: Callable[[], None] | None) -> None:
    _become_a_worker()
    if more:
        more()


@contextmanager
def processes(workers: int, set_up: Callable[[], None] | None = None) -> Iterator[Executor]:
    """They are spawned on every platform, as they must be on Windows and macOS."""
    from concurrent.futures import ProcessPoolExecutor  # slow to import, and most commands never do
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(workers, get_context("spawn"), _set_up, (set_up,))
    try:
        yield pool
    finally:
        # A batch may take minutes, and Python has no public way to end one before 3.14.
        busy, manager = list(pool._processes.values()), pool._executor_manager_thread
        pool.shutdown(wait=False, cancel_futures=True)
        for process in busy:
            process.terminate()
        if busy:  # if the pool went first, its manager would trip over the cancelled batches
            manager.join(timeout=5)  # type: ignore[attr-defined]


def in_order(
    work: Callable[[range], T],
    batches: Iterator[range],
    executor: Executor | None,
    workers: int,
    meanwhile: Callable[[], None],
) -> Generator[T, None, None]:
    """Only a few batches are out at once, so that memory stays the same for any number."""
    if executor is None:
        yield from map(work, batches)
        return
    out: deque[Future[T]] = deque()

    def next_result() -> T:
        """A batch may take minutes, and whoever watches must be able to stop before its end."""
        while not wait([out[0]], _SECONDS_BETWEEN_REPORTS).done:
            meanwhile()
        return out.popleft().result()

    try:
        for batch in batches:
            out.append(executor.submit(work, batch))
            if len(out) >= 2 * workers:
                yield next_result()
        while out:
            yield next_result()
    except BrokenExecutor:
        raise WorkerLost(
            "A worker was stopped from outside, perhaps for want of memory. Try again, with fewer."
        ) from None
    finally:
        for future in out:
            future.cancel()
