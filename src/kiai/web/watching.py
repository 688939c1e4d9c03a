"""Following a table for as long as a link and a connection last."""

import asyncio
import contextlib
import itertools
from collections.abc import AsyncIterator, Callable

import msgspec
from litestar.exceptions import NotFoundException
from litestar.response import ServerSentEvent, ServerSentEventMessage

from kiai.errors import KiaiError
from kiai.table.reports import Report, Story
from kiai.web.guard import LOOPBACK, host_of
from kiai.web.site import Request, Seat, Site

Draw = Callable[[Seat, Report, Story], object]

MOST_ENTRIES = 200
_SECONDS_BETWEEN_LOOKS = 1  # for lines that another process has played on the same save
_LOOKS_BETWEEN_PINGS = 15


async def watch(
    request: Request, token: str, since: int, draw: Draw, most: int | None
) -> ServerSentEvent:
    """An event at once, and another after each change. Each is what `draw` makes of it."""
    site = Site.of(request)
    room = (await asyncio.to_thread(site.seat, token)).room
    resumed = request.headers.get("last-event-id", "")
    since = int(resumed) if resumed.isdecimal() and len(resumed) < 12 else max(0, since)

    def look(*, even_if_unchanged: bool) -> ServerSentEventMessage | None:
        nonlocal since
        seat, revision = site.seat(token), room.table.now()[0].revision
        if revision == since and not even_if_unchanged:
            return None
        view, story = room.table.look(seat.viewer, since if since <= revision else 0, most)
        since = view.revision
        data = msgspec.json.encode(draw(seat, view, story)).decode()
        return ServerSentEventMessage(data, id=since, retry=1_000)

    async def events() -> AsyncIterator[ServerSentEventMessage]:
        for count in itertools.count():
            if site.closing or host_of(request.headers) not in (*LOOPBACK, *site.doors.lan):
                return
            bell = room.bell
            try:
                message = await asyncio.to_thread(look, even_if_unchanged=not count)
            except (NotFoundException, KiaiError):
                return
            if message or not count % _LOOKS_BETWEEN_PINGS:
                yield message or ServerSentEventMessage(None, comment="still here")
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(bell.wait(), _SECONDS_BETWEEN_LOOKS)

    return ServerSentEvent(events())
