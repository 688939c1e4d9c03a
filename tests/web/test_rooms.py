"""What following a fight costs the server."""

import asyncio
import threading

from kiai.encounter.loading import bundled
from kiai.host.host import Host
from tests.table.evening import zt


def test_a_fight_that_has_been_followed_keeps_no_thread(tmp_path):
    host = Host(tmp_path, None)
    tokens = [host.gm_token(host.start(bundled("joe-vs-bloggins"))) for _ in range(12)]

    async def threads_used():
        return {
            await host.look(token, lambda _: threading.current_thread(), host.room(token).signal)
            for token in tokens
        }

    assert len(asyncio.run(threads_used())) < len(tokens) / 2


def test_a_wait_that_is_cancelled_just_as_news_comes_is_still_cancelled(running):
    room = running.host.room(running.fight("zt", zt("Joe"), zt("Bo")))

    async def is_cancelled():
        waiting = asyncio.create_task(room.wait(signal := asyncio.Event(), 60))
        await asyncio.sleep(0.01)
        signal.set()
        await asyncio.sleep(0)
        was_waiting = waiting.cancel()
        await asyncio.wait([waiting])
        return waiting.cancelled() == was_waiting

    assert asyncio.run(is_cancelled())
