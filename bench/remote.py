"""The public port: what a move costs on the wire, and what a flood of it does to a table."""

import asyncio
import contextlib
import json
import multiprocessing
import re
import secrets
import socket
import statistics
import time
from collections.abc import AsyncIterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from bench.encounters import mirrors
from bench.isolation import compare, slowdowns
from bench.server import Served, gm_token, served, warlord
from bench.stage import PHONE, chromium
from bench.timing import Rows, shown
from kiai import Table, load
from kiai.encounter.loading import Encounter

MOVES, CONNECTIONS, SECONDS_OF_FLOOD = 60, 32, 9


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as held:
        return int(held.getsockname()[1])


class _Meter:
    """A relay that counts every byte, both ways."""

    def __init__(self, to: int) -> None:
        self._to, self.bytes = to, 0

    async def relay(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        back, on = await asyncio.open_connection("127.0.0.1", self._to)
        with contextlib.suppress(ConnectionError, asyncio.CancelledError):
            await asyncio.gather(self._copy(reader, on), self._copy(back, writer))

    async def _copy(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        while chunk := await reader.read(2**16):
            self.bytes += len(chunk)
            writer.write(chunk)
        writer.close()


async def _costs(
    server: Served, encounter: Encounter, place: int, outside: int, inside: int
) -> list[int]:
    """Of each move, to the player of whoever has that place in the order."""
    with Table.new(encounter, server.data / "fights" / "far.kiai", seed=1) as table:
        own = table.player(table.view().order[place]).characters[0]
    gm, meter, costs = gm_token(server, "far"), _Meter(inside), []
    relay = await asyncio.start_server(meter.relay, "127.0.0.1", outside)
    async with server.client() as http, chromium() as browser:
        seats = await http.post(f"/t/{gm}/seats", data={"fighter": own})
        page = await browser.new_page(viewport=PHONE)
        await page.goto(re.findall(r'readonly value="(\S+)"', seats.text)[0])
        await page.wait_for_selector("[data-live]")
        await asyncio.sleep(3)
        for _ in range(MOVES):
            meter.bytes = 0
            view = (await http.post(f"/api/{gm}/line", json={"line": "auto"})).json()["view"]
            await page.wait_for_selector(f'[data-revision="{view["revision"]}"]')
            await asyncio.sleep(0.5)
            costs.append(meter.bytes)
            if view["over"]:
                break
    relay.close()
    return costs


def wire() -> Rows:
    fights = {
        "`warlord`, to the first player": (load("warlord"), 0, 10),
        "`warlord`, to the second": (load("warlord"), 1, 10),
    }
    for system in ("zt", "combo", "fireball"):
        fights[f"200 {system} fighters"] = next(iter(mirrors(system, 100, 1).values())), 0, 30
    for name, (encounter, place, most) in fights.items():
        outside, inside = _free_port(), _free_port()
        with served(
            f"--public-url=http://127.0.0.1:{outside}", f"--public-port={inside}"
        ) as server:
            counted = asyncio.run(_costs(server, encounter, place, outside, inside))
        *_, second, largest = costs = sorted(each / 1e3 for each in counted)
        measured = (
            f"at most {largest:.1f} kB (then {second:.1f}; mean {statistics.mean(costs):.1f})"
        )
        yield f"A move in {name}", measured, f"{most} kB", largest <= most


def _flood(port: int, request: str) -> list[float]:
    """In a process of its own. Returns how long each refusal took."""
    refusals: list[float] = []

    async def knock() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while True:
            started = time.perf_counter()
            writer.write(request.replace("WRONG", secrets.token_urlsafe(18)).encode())
            head = await reader.readuntil(b"\r\n\r\n")
            if head.startswith(b"HTTP/1.1 429"):
                refusals.append(time.perf_counter() - started)
            if length := re.search(rb"content-length: (\d+)", head):
                await reader.readexactly(int(length[1]))
            else:  # a stream, which is held open
                await reader.read()

    async def all_at_once() -> None:
        with contextlib.suppress(TimeoutError):
            knocks = asyncio.gather(*(knock() for _ in range(CONNECTIONS)))
            await asyncio.wait_for(knocks, SECONDS_OF_FLOOD)

    asyncio.run(all_at_once())
    return refusals


def _request(method: str, path: str, body: object = None) -> str:
    content = "" if body is None else json.dumps(body)
    return f"{method} {path} HTTP/1.1\r\nHost: x\r\nContent-Length: {len(content)}\r\n\r\n{content}"


@contextlib.asynccontextmanager
async def _flooded(
    kind: str, port: int, refusals: list[float], server: Served
) -> AsyncIterator[None]:
    """By the player whose turn it is at another table, where the odds are open."""
    async with server.client() as http:
        gm, _, *players = await warlord(http, server.link)
        await http.post(f"/api/{gm}/line", json={"line": "open odds"})
        while True:
            views = {each: (await http.get(f"/api/{each}/view")).json() for each in players}
            offers = {t: v["question"]["offers"] for t, v in views.items() if v["question"]}
            blasts = [(t, o) for t in offers for o in offers[t] if o["verb"] == "blast"]
            if ready := [token for token, offer in blasts if not offer["reason"]]:
                break
            await http.post(f"/api/{gm}/line", json={"line": "auto"})
        door = f"/api/{ready[0]}"
        foe = next(each["name"] for each in views[ready[0]]["fighters"][::-1] if not each["out"])
        attempt = {"verb": "blast", "fields": {"target": foe, "ki": 1}}
        (await http.post(f"{door}/odds", json=attempt)).raise_for_status()
    request = {
        "wrong tokens": _request("GET", "/t/WRONG"),
        "lines": _request("POST", f"{door}/line", {"line": "a:" * 2_000}),
        "odds": _request("POST", f"{door}/odds", attempt),
        "streams": _request("GET", f"{door}/events"),
    }[kind]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        await asyncio.wrap_future(pool.submit(_free_port))  # it has then started
        flood = asyncio.wrap_future(pool.submit(_flood, port, request))
        yield
        refusals += await flood


def floods() -> Rows:
    for kind in ("wrong tokens", "lines", "odds", "streams"):
        port, refusals = _free_port(), list[float]()
        with served("--public-url=https://kiai.example", f"--public-port={port}") as server:
            runs = asyncio.run(compare(server, partial(_flooded, kind, port, refusals)))
        yield from slowdowns(f"in a flood of {kind}", *runs)
        late = statistics.quantiles(refusals, n=20)[-1]
        yield (
            f"Each of its {len(refusals):,} refusals, 95th percentile",
            shown(late),
            "0.5 s",
            late < 0.5,
        )
