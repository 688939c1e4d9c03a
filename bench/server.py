"""A real server in a process of its own, and what its pages ask of it."""

import contextlib
import re
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import NamedTuple

import httpx

from kiai.host.sagas import identity_of
from kiai.host.tokens import Tokens, Venue
from kiai.library.folders import Location


class Served(NamedTuple):
    link: str
    data: Path
    pid: int

    def client(self) -> httpx.AsyncClient:
        address = self.link.partition("/gm/")[0]
        return httpx.AsyncClient(base_url=address, trust_env=False, timeout=120)


def gm_token(server: Served, name: str) -> str:
    """For a save that has been put in the server's folder."""
    where = Location(name)
    return Tokens(server.data / "links.json").gm_token(
        Venue(where, identity_of(server.data, where))
    )


@contextlib.contextmanager
def served(*flags: str) -> Iterator[Served]:
    with tempfile.TemporaryDirectory(dir=".") as data:  # not /tmp, which may be in memory
        command = [sys.executable, "-m", "kiai", "serve", "--port=0", "--no-browser", *flags]
        with subprocess.Popen(
            [*command, "--data", data], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as server:
            try:
                assert server.stdout
                yield Served(server.stdout.readline().strip(), Path(data), server.pid)
            finally:
                server.terminate()


async def warlord(http: httpx.AsyncClient, link: str) -> list[str]:
    """A new table's tokens: the GM's, a spectator's, and each of the four heroes'."""
    started = await http.post(f"{link}/start/warlord")
    gm = started.headers["location"].removeprefix("/t/")
    for hero in range(4):
        await http.post(f"/t/{gm}/seats", data={"fighter": hero})
    seats = await http.post(f"/t/{gm}/seats/spectator")
    return [gm, *re.findall(r'name="link" value="(\S+)"', seats.text)]


async def move(http: httpx.AsyncClient, gm: str) -> int:
    """One, sent as a page sends it. Returns the first revision that it makes."""
    for line in ("auto", "undo"):  # a fight that is over refuses the first
        reply = await http.post(f"/api/{gm}/line", json={"line": line}, headers={"kiai-page": "1"})
        if reply.is_success:
            break
    return int(reply.json()["since"]) + 1


async def revisions(http: httpx.AsyncClient, token: str) -> AsyncIterator[int]:
    """Each that reaches a page with this token."""
    asked = {"since": 0, "edition": "", "browser": token}
    while True:
        try:
            answer = await http.get(f"/t/{token}/panels", params=asked)
        except (httpx.ReadError, httpx.RemoteProtocolError):  # an idle connection has just closed
            continue
        if answer.is_success and (news := answer.json()):
            asked |= {key: news[key] for key in ("edition", "drawn")}
            asked["since"] = news["revision"]
            yield news["revision"]
