import asyncio
from types import SimpleNamespace

import discord
import pytest
import simcord
import yarl

from tests.discord.guild import Guild, without_a_fight
from tests.table.evening import zt


@pytest.fixture(autouse=True)
def nowhere_but_here(monkeypatch):
    """So that a slip reaches nobody."""
    monkeypatch.setattr(discord.http.Route, "BASE", "http://127.0.0.1:9/api/v10")
    gateway = yarl.URL("ws://127.0.0.1:9/")
    monkeypatch.setattr(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", gateway)
    monkeypatch.setattr("kiai.table.table.secrets.randbits", lambda bits: 7)


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
async def guild(tmp_path, monkeypatch):
    """However busy the machine is, no answer is deferred without `slow_work`."""
    monkeypatch.setattr("kiai.discord.replying._SECONDS_BEFORE_DEFERRING", None)
    async with simcord.run(without_a_fight(tmp_path), settle_timeout=30) as env:
        yield (there := Guild(env, tmp_path))
        there.check_every_request()


@pytest.fixture
def slow_work(monkeypatch):
    """Every answer is deferred."""

    async def time_is_up(tasks, timeout):
        pass

    hurried = SimpleNamespace(create_task=asyncio.create_task, wait=time_is_up)
    monkeypatch.setattr("kiai.discord.replying.asyncio", hurried)


@pytest.fixture
async def duel(guild):
    await guild.fight("zt", zt("Joe", 50), zt("Bo"), seats=["Joe", "Bo"])
    return guild
