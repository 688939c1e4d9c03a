"""Following a table: by a stream of events for programs, and by waiting requests for pages."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from typing import Any, TypeVar

import msgspec
from litestar.exceptions import ServiceUnavailableException
from litestar.response import ServerSentEvent, ServerSentEventMessage

from kiai.errors import KiaiError
from kiai.host.host import Access, Host
from kiai.host.rooms import News, Seen
from kiai.web.entrances import ENTRANCE
from kiai.web.requests import Request, host_for

T = TypeVar("T")
Draw = Callable[[Access, News], object]

MOST_ENTRIES = 200
SECONDS_TO_WAIT = 10
MOST_WAITING = 3
"""For one browser. It has only six connections to a server, however many tabs are open."""


class Follower:
    def __init__(self, host: Host, token: str, seen: Seen, draw: Draw, most: int | None) -> None:
        self._host, self._token = host, token
        self._draw, self._most = draw, most
        self.seen = seen
        self._room_at: Seen | None = None

    async def news(self, *, even_if_none: bool = False, woken: bool = False) -> bytes | None:
        def look(access: Access) -> bytes | None:
            now = self._room_at = access.room.now(access.fight)
            now = now.by(access.fight, access.viewer)
            if now == self.seen and not even_if_none:
                return None
            news = access.room.news(self.seen, now, access.fight, access.viewer, self._most)
            self.seen = now
            return msgspec.json.encode(self._draw(access, news))

        check_open()
        signal = self._host.room(self._token).signal
        if signal.found.get(self._token) == (self.seen, signal.quiet_at) and not even_if_none:
            return None
        news = await self._host.look(self._token, look, signal if woken else None)
        signal.quiet_at = self._room_at
        signal.found[self._token] = self.seen, self._room_at
        return news

    async def next_news(self) -> bytes | None:
        """None if there is none for a while."""
        room, deadline = self._host.room(self._token), time.monotonic() + SECONDS_TO_WAIT
        signal = room.signal
        while (left := deadline - time.monotonic()) > 0:
            signal, woken = room.signal, signal.is_set()
            if news := await self.news(woken=woken):
                return news
            await room.wait(signal, left)
        return None


def check_open() -> None:
    if ENTRANCE.get().is_shut:
        raise ServiceUnavailableException("Kiai has closed.")


async def held(
    request: Request,
    browser: str,
    in_a_while: Callable[[], Coroutine[Any, Any, T]],
    at_once: Callable[[], Awaitable[T]],
) -> T | None:
    """None if the browser hangs up. Its further tabs get no wait, and ask again by themselves."""
    waiting = host_for(request).waiting
    if waiting[browser] >= MOST_WAITING:
        return await at_once()
    news, gone = asyncio.create_task(in_a_while()), asyncio.create_task(_hung_up(request))
    waiting.update([browser])
    try:
        await asyncio.wait((news, gone), return_when=asyncio.FIRST_COMPLETED)
        return news.result() if news.done() else None
    finally:
        waiting -= Counter([browser])
        news.cancel()
        gone.cancel()


async def _hung_up(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


async def stream(request: Request, token: str, since: int, draw: Draw) -> ServerSentEvent:
    """An event at once, and another after each change. Each is what `draw` makes of it."""
    resumed = request.headers.get("last-event-id", "")
    since = int(resumed) if resumed.isdecimal() and len(resumed) < 12 else since
    now = await (host := host_for(request)).look(
        token, lambda access: access.room.now(access.fight)
    )
    follower = Follower(host, token, Seen(now.edition, since), draw, None)

    async def events() -> AsyncIterator[ServerSentEventMessage]:
        try:
            news = await follower.news(even_if_none=True)
            while True:
                if news:
                    revision = follower.seen.revision
                    yield ServerSentEventMessage(news.decode(), id=revision, retry=1_000)
                else:
                    yield ServerSentEventMessage(None, comment="still here")
                news = await follower.next_news()
        except (KiaiError, ServiceUnavailableException):
            return

    return ServerSentEvent(events())
