"""What one server holds: its data folder, its links, its open tables, and who sits where."""

import asyncio
import threading
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeAlias

from litestar import Request as AnyRequest
from litestar.exceptions import NotFoundException

from kiai.encounter.loading import Encounter
from kiai.table.folders import subfolder, unused_save
from kiai.table.seats import THE_GM, Viewer
from kiai.table.table import Table
from kiai.web.links import Links
from kiai.web.studies import Studies

Request: TypeAlias = AnyRequest[Any, Any, Any]

NO_SUCH_LINK = "This link does not work, or no longer does. Ask your GM for a new one."
EXPOSURE = (
    "Anyone on this network can now reach Kiai, though only with a link can they see or do "
    "anything. The connection is not encrypted: on a network that you do not trust, others "
    "could read a link in passing."
)


class Doors(Protocol):
    """Where the server listens."""

    port: int
    lan: list[str]

    async def let_phones_in(self, *, allowed: bool) -> None: ...


class Room:
    """An open table, and a bell for those who watch it."""

    def __init__(self, name: str, table: Table) -> None:
        self.name = name
        self.table = table
        self.bell = asyncio.Event()

    def ring(self) -> None:
        """Call it on the event loop. Whoever waits on the old bell wakes."""
        rung, self.bell = self.bell, asyncio.Event()
        rung.set()


class Seat(NamedTuple):
    token: str
    room: Room
    viewer: Viewer
    is_the_gms: bool
    """Also when the GM is looking through a player's eyes."""


class Site:
    def __init__(self, data: Path, doors: Doors) -> None:
        self.data = data
        self.doors = doors
        self.fights = subfolder(data, "fights")
        self.links = Links(data / "links.json")
        self.studies = Studies()
        self.closing = False
        self._rooms: dict[str, Room] = {}
        self._lock = threading.Lock()

    @staticmethod
    def of(request: Request) -> "Site":
        site: Site = request.app.state.site
        return site

    def characters(self, system: str) -> Path:
        return subfolder(self.data, f"characters/{system}")

    def saves(self) -> dict[str, Path]:
        """Latest first. A name from a request is only ever looked up here, never made a path."""
        found = sorted(self.fights.glob("*.kiai"), key=lambda path: -path.stat().st_mtime)
        return {path.stem: path for path in found}

    def start(self, encounter: Encounter, *, real_dice: bool = False) -> str:
        with self._lock:
            path = unused_save(self.data, encounter.title)
            self.links.revoke(*self.links.seats_at(path.stem))  # of a fight since deleted
            Table.new(encounter, path, real_dice=["everyone"] * real_dice).close()
            if stale := self._rooms.pop(path.stem, None):
                stale.table.close()
        return path.stem

    def room(self, name: str) -> Room:
        if name not in self._rooms:
            with self._lock:
                if not (path := self.saves().get(name)):
                    raise NotFoundException(NO_SUCH_LINK)
                if name not in self._rooms:
                    table = Table.open(path)
                    table.sheets = self.characters(table.system.id)
                    self._rooms[name] = Room(name, table)
        return self._rooms[name]

    def gm_token(self, fight: str, as_character: int | None = None) -> str:
        return f"{self.links.gm}{'' if as_character is None else f'.{as_character}'}~{fight}"

    def seat(self, token: str) -> Seat:
        """A seat's own token, or the GM's followed by the fight: see `gm_token`."""
        if link := self.links.seat(token):
            room = self.room(link.fight)
            return Seat(token, room, link.viewer(room.table.now()[1].state), is_the_gms=False)
        key, _, fight = token.partition("~")
        gm, _, character = key.partition(".")
        if not self.links.is_gm(gm):
            raise NotFoundException(NO_SUCH_LINK)
        looking = character.isdecimal() and len(character) < 9
        viewer = Viewer(characters=(int(character),)) if looking else THE_GM
        return Seat(token, self.room(fight), viewer, is_the_gms=True)

    def gm_seat(self, token: str) -> Seat:
        seat = self.seat(token)
        if not seat.viewer.gm:
            raise NotFoundException(NO_SUCH_LINK)
        return seat

    def ring_all(self) -> None:
        for room in list(self._rooms.values()):
            room.ring()

    def close(self) -> None:
        self.studies.stop()
        for room in self._rooms.values():
            room.table.close()
