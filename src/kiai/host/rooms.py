"""A fight on the server, and waiting for it to change."""

import asyncio
import contextlib
import math
import secrets
import time
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from kiai.errors import KiaiError
from kiai.host.rate_limits import Lane
from kiai.library.folders import Location
from kiai.table.output.story import Story
from kiai.table.reader import Reader, SharedReads
from kiai.table.seats import THE_GM, Viewer
from kiai.table.table import Table

_SECONDS_OF_A_BREAK = 3_600
_SECONDS_BETWEEN_LOOKS = 1  # for what another program has done to the save


class Seen(NamedTuple):
    """How far a viewer has followed a fight."""

    edition: str
    revision: int
    portraits: int = 0
    """The sum of their digests."""
    episode: str = ""
    """The one that is open in the fight's saga."""

    def by(self, fight: Reader, viewer: Viewer) -> "Seen":
        """With only the entries and the portraits that the viewer may know of."""
        portraits = self.portraits and _sum_of(fight, viewer)
        return self._replace(revision=fight.revision(viewer), portraits=portraits)


def _sum_of(fight: Reader, viewer: Viewer) -> int:
    return sum(fight.portraits(viewer).values()) % 2**48


class News(NamedTuple):
    seen: Seen
    story: Story


class Signal(asyncio.Event):
    """An event that is set once, when the fight may have changed."""

    def __init__(self) -> None:
        super().__init__()
        self.quiet_at: Seen | None = None
        """Where someone has found the fight since this was made."""
        self.found: dict[str, tuple[Seen, Seen | None]] = {}
        """Each token's last look, and `quiet_at` then. While both hold, it need not look."""
        self.reads: SharedReads = {}
        """Those whom the last signal woke read the save once between them."""


class Room:
    def __init__(
        self,
        where: Location,
        table: Table,
        open_episode: Callable[[], str],
        alone: Viewer | None = None,
    ) -> None:
        self.alone = alone
        """The one seat at a practice fight."""
        self._open_episode = open_episode
        self.where = where
        self.table = table
        self.edition = secrets.token_hex(4)
        """It changes when another version of the save takes this one's place."""
        self._latest: tuple[int, int] | None = None
        self.signal = Signal()
        self.played_at = self.visited_at = -math.inf
        self.look_lock = asyncio.Lock()
        """Those whom a signal wakes look one at a time: all at once, their threads would jostle."""
        self._waiting = 0
        self._watcher: asyncio.Task[None] | None = None

    @property
    def is_idle(self) -> bool:
        return time.monotonic() - self.played_at > _SECONDS_OF_A_BREAK

    @property
    def is_empty(self) -> bool:
        """Whoever follows a fight visits its room every few seconds."""
        return time.monotonic() - self.visited_at > _SECONDS_OF_A_BREAK

    def now(self, fight: Reader) -> Seen:
        revision, latest = fight.revision(THE_GM), self._latest
        self._latest = revision, fight.fingerprint(THE_GM, revision)
        if latest and latest != self._latest and fight.fingerprint(THE_GM, latest[0]) != latest[1]:
            self.edition = secrets.token_hex(4)
        return Seen(self.edition, revision, _sum_of(fight, THE_GM), self._open_episode())

    def news(self, then: Seen, now: Seen, fight: Reader, viewer: Viewer, most: int | None) -> News:
        """Whoever has followed another version of the fight is told this one from its start."""
        if then.edition == now.edition and then.revision <= now.revision:
            told = fight.story(viewer, then.revision, most)
        else:
            told = replace(fight.story(viewer, 0, most), taken_back_to=0)
        return News(now, told)

    def _look(self) -> Seen:
        with self.table.reading() as fight:
            return self.now(fight)

    def notify(self) -> None:
        """Call it on the event loop. Whoever waits on the old signal wakes."""
        fired = self.signal
        self.signal = Signal()
        fired.set()

    async def wait(self, signal: asyncio.Event, seconds: float) -> None:
        """Take the signal before looking, so that no change is missed before the wait."""
        if not self._watcher or self._watcher.done():
            self._watcher = asyncio.create_task(self._watch())
        self._waiting += 1
        try:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(seconds):  # Python 3.11's wait_for can lose a cancel
                    await signal.wait()
        finally:
            self._waiting -= 1

    async def _watch(self) -> None:
        lane = Lane()
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            if not self._waiting:
                return
            if time.monotonic() - self.played_at < _SECONDS_BETWEEN_LOOKS:
                continue  # that move has made everyone look
            try:
                now: Seen | None = await lane.run(self._look)
            except KiaiError:
                now = None
            if now is None or now != self.signal.quiet_at:
                self.notify()
