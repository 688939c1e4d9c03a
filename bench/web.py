"""Twenty tables of six viewers, each table acting once a second, against a real server."""

import asyncio
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time

import httpx

from bench.timing import Rows, peak_megabytes, shown

TABLES, SECONDS = 20, 30
_HEROES = 4  # with the GM and a spectator, six viewers


async def _watch(http: httpx.AsyncClient, token: str, seen: dict[int, float]) -> None:
    async with http.stream("GET", f"/t/{token}/panels?since=1") as stream:
        async for line in stream.aiter_lines():
            if line.startswith("id:"):
                seen[int(line[3:])] = time.perf_counter()


async def _table(
    http: httpx.AsyncClient, link: str, place: int, ready: asyncio.Barrier
) -> list[float]:
    started = await http.post(link, data={"do": "start warlord"})
    gm = started.headers["location"].removeprefix("/t/")
    for hero in range(_HEROES):
        await http.post(f"/t/{gm}/seats", data={"do": "player", "fighter": hero})
    seats = await http.post(f"/t/{gm}/seats", data={"do": "spectator"})
    viewers: dict[str, dict[int, float]] = {
        token: {} for token in (gm, *re.findall(r'value="revoke (\S+)"', seats.text))
    }
    watchers = [asyncio.create_task(_watch(http, *viewer)) for viewer in viewers.items()]
    await ready.wait()
    await asyncio.sleep(2 + place / TABLES)
    sent, over = {}, False
    for _ in range(SECONDS):
        now = time.perf_counter()
        reply = await http.post(f"/api/{gm}/line", json={"line": "undo" if over else "auto"})
        view = json.loads(reply.content)["view"]
        sent[view["revision"]], over = now, view["over"]
        await asyncio.sleep(now + 1 - time.perf_counter())
    for watcher in watchers:
        watcher.cancel()
    return [max(seen[revision] for seen in viewers.values()) - at for revision, at in sent.items()]


async def _delays(link: str) -> list[float]:
    """From sending each move until the last of its viewers has it."""
    address, ready = link.partition("/gm/")[0], asyncio.Barrier(TABLES)
    clients = [
        httpx.AsyncClient(base_url=address, trust_env=False, timeout=60) for _ in range(TABLES)
    ]
    tables = (_table(http, link, place, ready) for place, http in enumerate(clients))
    delays = [delay for table in await asyncio.gather(*tables) for delay in table]
    await asyncio.gather(*(http.aclose() for http in clients))
    return delays


def web() -> Rows:
    with tempfile.TemporaryDirectory(dir=".") as data:
        command = [
            sys.executable,
            "-m",
            "kiai",
            "serve",
            "--port=0",
            "--no-browser",
            "--data",
            data,
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            try:
                assert server.stdout
                delays = asyncio.run(_delays(server.stdout.readline().decode().strip()))
                megabytes = peak_megabytes(server.pid)
            finally:
                server.terminate()
    late = statistics.quantiles(delays, n=20)[-1]
    measured = f"{shown(late)} (median {shown(statistics.median(delays))})"
    yield (
        "A move reaches all 6 viewers at 20 tables, 95th percentile",
        measured,
        "150 ms",
        late < 0.15,
    )
    yield "The server's peak memory meanwhile", f"{megabytes:.0f} MB", "300 MB", megabytes < 300
