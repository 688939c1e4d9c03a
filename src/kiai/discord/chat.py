"""Noticing that people have written below a channel's status. What they wrote is never read."""

import asyncio
import contextlib

from kiai.discord.channels import Channel
from kiai.errors import NoSuchLink
from kiai.host.host import Host

SECONDS_OF_QUIET = 5
"""The status waits for a pause, or it would come between every two lines of a conversation."""


class Chat:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._latest: dict[int, int] = {}
        self._timers: dict[int, asyncio.TimerHandle] = {}

    def has_buried(self, channel: Channel, message: int) -> bool:
        return self._latest.get(channel.id, 0) > message

    def note(self, channel: Channel, message: int) -> None:
        self._latest[channel.id] = max(message, self._latest.get(channel.id, 0))
        if timer := self._timers.get(channel.id):
            timer.cancel()
        loop = asyncio.get_running_loop()
        self._timers[channel.id] = loop.call_later(SECONDS_OF_QUIET, self._wake_herald, channel)

    def _wake_herald(self, channel: Channel) -> None:
        if channel.is_between_fights:  # it looks often enough by itself
            return
        with contextlib.suppress(NoSuchLink):
            self._host.room(channel.link).notify()
