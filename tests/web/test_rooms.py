"""What following a fight costs the server."""

import asyncio
import threading

from kiai.encounter.loading import bundled
from kiai.host.host import Host


def test_a_fight_that_has_been_followed_keeps_no_thread(tmp_path):
    host = Host(tmp_path, None)
    tokens = [host.gm_token(host.start(bundled("joe-vs-bloggins"))) for _ in range(12)]

    async def threads_used():
        return {
            await host.look(token, lambda _: threading.current_thread(), host.room(token).signal)
            for token in tokens
        }

    assert len(asyncio.run(threads_used())) < len(tokens) / 2
