"""One table's moves, while other tables and their visitors do their worst."""

import asyncio
import contextlib
import itertools
import sqlite3
import statistics
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AbstractAsyncContextManager
from typing import Any

import httpx

from bench.encounters import mirrors
from bench.server import Served, gm_token, revisions, served, warlord
from bench.timing import Rows, shown
from kiai import Table

MOVES, ROUNDS, CONNECTIONS = 100, 3, 8
_SECONDS_BETWEEN_MOVES = 0.05
_COSTLIEST = ("a:" * 2_000, "\ufdfa:" * 2_000, "help " + "\ufdfa" * 3_900, "odds 100d100kh50")

Trouble = Callable[[Served], AbstractAsyncContextManager[None]]


@contextlib.asynccontextmanager
async def _running(*work: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    tasks = [asyncio.create_task(each) for each in work]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _follow(http: httpx.AsyncClient, token: str) -> None:
    async for _ in revisions(http, token):
        pass


async def _flood(http: httpx.AsyncClient, token: str) -> None:
    for line in itertools.cycle(_COSTLIEST):
        await http.post(f"/api/{token}/line", json={"line": line})


@contextlib.asynccontextmanager
async def _locked_and_flooded(server: Served) -> AsyncIterator[None]:
    async with server.client() as http:
        locked, (_, spectator, *_) = (
            await warlord(http, server.link),
            await warlord(http, server.link),
        )
        save = server.data / "fights" / f"{locked[0].partition('~')[2]}.kiai"
        floods = (_flood(http, spectator) for _ in range(CONNECTIONS))
        with contextlib.closing(sqlite3.connect(save)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            async with _running(*(_follow(http, token) for token in locked), *floods):
                yield


@contextlib.asynccontextmanager
async def _played_out(server: Served) -> AsyncIterator[None]:
    name = f"crowd-{time.monotonic_ns()}"
    Table.new(mirrors("combo", 100)["Tien"], server.data / "fights" / f"{name}.kiai", seed=1)
    async with server.client() as http:
        address = f"/api/{gm_token(server, name)}/line"
        enough = asyncio.Event()

        async def again_and_again() -> None:
            while not enough.is_set():
                for line in ("auto all", "undo"):
                    (await http.post(address, json={"line": line})).raise_for_status()

        playing = asyncio.create_task(again_and_again())
        yield
        enough.set()
        await playing


async def _moves(http: httpx.AsyncClient, gm: str) -> list[float]:
    seconds, over = [], False
    for _ in range(MOVES):
        started = time.perf_counter()
        reply = await http.post(f"/api/{gm}/line", json={"line": "undo" if over else "auto"})
        seconds.append(time.perf_counter() - started)
        over = reply.json()["view"]["over"]
        await asyncio.sleep(_SECONDS_BETWEEN_MOVES)
    return seconds


async def compare(server: Served, trouble: Trouble) -> tuple[list[float], list[float]]:
    usual, troubled = [], []
    async with server.client() as http:
        for _ in range(ROUNDS):
            usual += await _moves(http, (await warlord(http, server.link))[0])
            gm, *_ = await warlord(http, server.link)
            async with trouble(server):
                troubled += await _moves(http, gm)
    return usual, troubled


def slowdowns(words: str, *runs: list[float], most: tuple[float, float] = (2, 2)) -> Rows:
    for name, place, times in (("median", 9, most[0]), ("95th percentile", 18, most[1])):
        usual, troubled = (statistics.quantiles(each, n=20)[place] for each in runs)
        measured = f"{shown(troubled)} against {shown(usual)}: {troubled / usual:.2f} x"
        yield f"A move {words}, {name}", measured, f"{times} x", troubled <= times * usual


def isolation() -> Rows:
    troubles = {
        "with one save locked and a spectator flooding": _locked_and_flooded,
        "while another table plays 200 fighters out": _played_out,
    }
    for words, trouble in troubles.items():
        with served() as server:
            runs = asyncio.run(compare(server, trouble))
        yield from slowdowns(words, *runs)
