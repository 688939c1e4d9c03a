"""Sharing the server out, so that no visitor and no fight can hold another up."""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import nullcontext
from typing import TypeVar

from anyio import CapacityLimiter, to_thread

from kiai.errors import TooMuchAtOnce

T = TypeVar("T")

SHARE = 0.1
"""Of one processor: what a player's or a spectator's link may use, over time."""
BURST = 0.5
"""The seconds of work that a link which has been quiet may have at once."""
LONGEST_WAIT = 30


class Allowance:
    """Work is owed for at `SHARE` seconds a second, and whoever is in debt waits."""

    def __init__(self) -> None:
        self._paid_up_at = 0.0

    def charge(self, seconds: float) -> None:
        self._paid_up_at = max(self._paid_up_at, time.monotonic() - BURST / SHARE) + seconds / SHARE

    async def wait(self, to_spend: float = 0) -> None:
        if self._paid_up_at - time.monotonic() > LONGEST_WAIT:
            raise TooMuchAtOnce("This link has asked for too much at once. Try again in a minute.")
        self.charge(to_spend)
        if (debt := self._paid_up_at - time.monotonic()) > 0:
            await asyncio.sleep(debt)


class Lane:
    """One piece of work at a time, in a thread that nobody else is waiting for."""

    def __init__(self, allowance: Allowance | None = None) -> None:
        self._allowance = allowance
        self._turn = asyncio.Lock()

    async def run(self, work: Callable[[], T], lock: asyncio.Lock | None = None) -> T:
        """Lanes that share a `lock` take turns. None holds it while waiting for its allowance."""

        def timed() -> T:
            started = time.thread_time()
            try:
                return work()
            finally:
                if self._allowance:
                    self._allowance.charge(time.thread_time() - started)

        async with self._turn:
            if self._allowance:
                await self._allowance.wait()
            async with lock or nullcontext():
                no_limit = CapacityLimiter(math.inf)
                return await to_thread.run_sync(timed, abandon_on_cancel=True, limiter=no_limit)


class Visitor:
    """Whoever holds one link. They can look while their move waits for a locked save."""

    def __init__(self, allowance: Allowance | None) -> None:
        self.allowance = allowance
        self.looking, self.playing = Lane(allowance), Lane(allowance)
        self.exporting = Lane(allowance and Allowance())
        """A long replay is owed for apart, so that saving one never holds up their next move."""
