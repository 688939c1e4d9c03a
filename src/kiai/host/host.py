"""What one server holds: its data folder, its links, its open tables, and who sits where."""

import asyncio
import contextlib
import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from kiai import storing
from kiai.contract.system import AnySystem
from kiai.encounter.adventures import Adventure
from kiai.encounter.loading import Encounter
from kiai.errors import NoSuchLink, SaveError
from kiai.host import sagas, sizing
from kiai.host.jobs import Jobs
from kiai.host.rate_limits import Allowance, Visitor
from kiai.host.rooms import Room, Signal
from kiai.host.sagas import SagaSeat
from kiai.host.tokens import GMsLink, Link, SagaLink, Tokens, Venue, ViaSaga
from kiai.library import portraits
from kiai.library.catalog import Catalog
from kiai.library.drafts import Draft
from kiai.library.folders import (
    CHARACTERS,
    FIGHTS,
    SAGAS,
    Location,
    save_at,
    subfolder,
    unused_saga,
    unused_save,
)
from kiai.library.trash import Restored
from kiai.saga.lineup import EVERYONE, Lineup
from kiai.saga.reader import SagaReader
from kiai.saga.saga import Saga
from kiai.table.reader import Reader, SharedReads
from kiai.table.seats import THE_GM, Viewer
from kiai.table.table import Table

T = TypeVar("T")

_SECONDS_BETWEEN_ROUNDS = 60

EXPOSURE = (
    "Anyone on this network can now reach Kiai, though only with a link can they see or do "
    "anything. The connection is not encrypted: on a network that you do not trust, others "
    "could read a link in passing."
)


KEY_SHOWN = ContextVar[str]("key shown", default="")
"""What the request in hand says is the GM's key. A browser sends it if it has been to that page."""


class Internet(Protocol):
    """The way in for players who are far away."""

    url: str
    """Empty while it is shut."""
    proxy: str
    """The address of the GM's own proxy. With none, opening makes a tunnel."""
    admits_the_gm: bool
    trouble: str

    async def let_in(self, *, allowed: bool) -> None: ...


def reach_of(internet: Internet) -> str:
    """Who can then do what."""
    gm = (
        "Your own link works from there too, so whoever gets it has all of your Kiai."
        if internet.admits_the_gm
        else "Your own pages, your files and the rest of this computer stay out of reach."
    )
    return f"Anyone with a player's or a spectator's link can use that seat, and nothing else. {gm}"


class Doors(Protocol):
    """Where the server listens."""

    port: int
    lan: list[str]

    @property
    def internet(self) -> Internet: ...

    async def let_phones_in(self, *, allowed: bool) -> None: ...


class Access(NamedTuple):
    token: str
    room: Room
    viewer: Viewer
    is_the_gms: bool
    """Also when the GM is looking through a player's eyes."""
    fight: Reader
    venue: Venue
    table: Table
    is_the_hosts: bool
    """Whether they hold the key to all of this Kiai, and may use what is kept beside the fight."""


def _room_for(link: Link | GMsLink | ViaSaga) -> tuple[Location, str | None]:
    """Each player practises in a room of their own."""
    if isinstance(link, ViaSaga) and link.where.name == sagas.PRACTICE:
        return link.where, link.link.player
    return link.where, None


class Host:
    def __init__(self, data: Path, doors: Doors) -> None:
        self.data = data
        self.doors = doors
        self.fights = subfolder(data, FIGHTS)
        self.tokens = Tokens(data / "links.json")
        self.jobs = Jobs()
        self.waiting = Counter[str]()
        """How many requests each browser has waiting for news."""
        self.catalog = Catalog(data)
        self._rooms: dict[tuple[Location, str | None], Room] = {}
        self._visitors: dict[str, Visitor] = {}
        self._strangers = Visitor(Allowance())
        self._starting = threading.Lock()

    @property
    def address(self) -> str:
        """The one that invitations give."""
        lan, chosen = self.doors.lan, self.tokens.address
        return chosen if chosen in lan else lan[0] if lan else "127.0.0.1"

    def characters(self, system: str) -> Path:
        return self.data / CHARACTERS / system

    def start(self, encounter: Encounter, *, real_dice: bool = False) -> Location:
        with self._starting:
            path = unused_save(self.data, encounter.title)
            table = Table.new(encounter, path, real_dice=["everyone"] if real_dice else [])
            with table, storing.deleted_on_failure(path):
                portraits.hand_out(self.data, table)
        return Location(path.stem)

    def start_draft(
        self, where: Location, draft: Draft, *, real_dice: bool = False, lineup: Lineup = EVERYONE
    ) -> Location:
        """One that is in a saga becomes its next episode."""
        if not where.saga:
            return self.start(draft.encounter(), real_dice=real_dice)
        save = sagas.saga_called(self.data, where.saga).start(
            draft.against,
            real_dice=["everyone"] if real_dice else [],
            source=where.name,
            prepare=partial(portraits.hand_out, self.data),
            lineup=lineup,
        )
        return Location(save.stem, where.saga)

    def start_saga(self, system: AnySystem, title: str) -> str:
        """Returns its name."""
        return Saga.new(
            unused_saga(self.data, title), system, title or "An untitled saga"
        ).folder.name

    def start_adventure(self, adventure: Adventure, *, has_gm: bool) -> str:
        """Returns the name of its saga."""
        folder = unused_saga(self.data, adventure.plot.title)
        return Saga.for_an_adventure(folder, adventure, has_gm=has_gm).folder.name

    def link_for(self, saga: str, player: str, note: str = "") -> SagaLink:
        """The one that they have, or else a new one."""
        identity = self.venue(Location(saga=saga)).identity
        with self._starting:
            for link in self.tokens.players_of(saga, identity):
                if link.player == player:
                    return link
            self.tokens.invite(link := SagaLink(saga, player, identity=identity, note=note))
        return link

    def practise(self, seat: SagaSeat, partner: str) -> str:
        """Returns the token of a fight that takes the place of that player's last such."""
        with seat.saga.reading() as saga:
            table, viewer = saga.ventures.spar(seat.viewer, partner)
        link = self._link(token := f"{seat.token}~{sagas.PRACTICE}")
        open_episode = partial(sagas.open_episode, self.data, link.where)
        self._rooms[_room_for(link)] = Room(link.where, table, open_episode, viewer)
        self.room(token)  # a visit, so that it is not swept away before its page opens
        return token

    def is_practising(self, token: str) -> bool:
        room = self._rooms.get(_room_for(self._link(token)))
        return bool(room and room.alone)

    def has_fight(self, where: Location) -> bool:
        return os.path.lexists(save_at(self.data, where))

    def guests_at(self, access: Access) -> list[Viewer]:
        """All who hold a link to that fight."""
        where, identity = access.venue
        everyone, players = access.fight.roles(THE_GM), self.tokens.players_of(where.saga, identity)
        return [
            *(link.viewer(everyone) for link in self.tokens.seats_at(access.venue)),
            *(sagas.in_episode(self.data, ViaSaga(where, link)) for link in players),
        ]

    def venue(self, where: Location) -> Venue:
        return Venue(where, sagas.identity_of(self.data, where))

    def gm_token(self, where: Location) -> str:
        """For the fight, saga or episode that is there now."""
        return self.tokens.gm_token(self.venue(where))

    def restore(self, id: str) -> Restored:
        """From the trash. A fight's or a saga's links work again, wherever it has had to go."""
        restored = self.catalog.restore(id)
        shelf, _, file = restored.key.partition("/")
        if restored.key != restored.label.key and shelf in (FIGHTS, SAGAS) and "/" not in file:
            with contextlib.suppress(SaveError):  # what cannot be read has no links to follow it
                now, identity = self.venue(Location.of_file(restored.key))
                self.tokens.follow(Venue(Location.of_file(restored.label.key), identity), now)
        return restored

    def visitor(self, token: str) -> Visitor:
        """The GM's work is not rationed. All who have no link share one ration."""
        link = self.tokens.find(token)
        if not (link or self.tokens.is_gm(token)):
            return self._strangers
        token = link.link.token if isinstance(link, ViaSaga) else token
        if token not in self._visitors:
            is_rationed = self.tokens.is_a_guests(token)
            self._visitors[token] = Visitor(Allowance() if is_rationed else None)
        return self._visitors[token]

    def room(self, token: str) -> Room:
        """It touches no file, so it cannot be held up by one."""
        where, practising = key = _room_for(self._link(token))
        if not (room := self._rooms.get(key)):
            if practising is not None:
                raise NoSuchLink
            table = Table.at(save_at(self.data, where))
            room = Room(where, table, partial(sagas.open_episode, self.data, where))
            room = self._rooms.setdefault(key, room)
        room.visited_at = time.monotonic()
        return room

    def close_empty_rooms(self) -> None:
        for name, room in list(self._rooms.items()):
            if room.is_empty:
                self._rooms.pop(name, None)

    async def keep_tidy(self) -> None:
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_ROUNDS)
            self.close_empty_rooms()

    def _link(self, token: str) -> Link | GMsLink | ViaSaga:
        if not (link := self.tokens.find(token)):
            raise NoSuchLink
        return link

    @contextmanager
    def seated(self, token: str, shared: SharedReads | None = None) -> Iterator[Access]:
        link, room = self._link(token), self.room(token)
        if not (self.has_fight(where := room.where) or room.alone):
            raise NoSuchLink
        with room.table.reading(shared) as fight:
            venue = self.venue(where) if where.saga else Venue(where, fight.identity)
            if venue.identity != link.identity:
                raise NoSuchLink
            if isinstance(link, ViaSaga):
                viewer = room.alone or sagas.in_episode(self.data, link)
            else:
                viewer = link.viewer(fight.roles(THE_GM))
            is_the_hosts = self.tokens.is_gm(KEY_SHOWN.get())
            kept = self.characters(fight.system.id)
            table = room.table.with_sheets(kept) if is_the_hosts else room.table
            is_the_gms = isinstance(link, GMsLink)
            yield Access(token, room, viewer, is_the_gms, fight, venue, table, is_the_hosts)

    def saga_seat(self, token: str) -> SagaSeat:
        return sagas.seat(self.data, self.tokens, self.jobs, token)

    async def in_saga(self, token: str, work: Callable[[SagaSeat], T], *, plays: bool = False) -> T:
        def seated() -> T:
            done = work(seat := self.saga_seat(token))
            if plays:
                sizing.begin(self.jobs, seat.saga)
            return done

        visitor = self.visitor(token)
        return await (visitor.playing if plays else visitor.looking).run(seated)

    async def export_from_saga(self, token: str, work: Callable[[SagaSeat, SagaReader], T]) -> T:
        return await self.visitor(token).exporting.run(partial(self._read, token, work))

    async def read_saga(self, token: str, work: Callable[[SagaSeat, SagaReader], T]) -> T:
        return await self.visitor(token).looking.run(partial(self._read, token, work))

    def _read(self, token: str, work: Callable[[SagaSeat, SagaReader], T]) -> T:
        seat = self.saga_seat(token)
        with seat.saga.reading() as saga:
            return work(seat, saga)

    def _do(self, token: str, work: Callable[[Access], T], shared: SharedReads | None = None) -> T:
        with self.seated(token, shared) as access:
            return work(access)

    async def look(
        self, token: str, work: Callable[[Access], T], woken_by: Signal | None = None
    ) -> T:
        """Those whom one change has woken take turns, and share their reads."""
        lock, reads = (self.room(token).look_lock, woken_by.reads) if woken_by else (None, None)
        return await self.visitor(token).looking.run(lambda: self._do(token, work, reads), lock)

    async def export(self, token: str, work: Callable[[Access], T]) -> T:
        return await self.visitor(token).exporting.run(lambda: self._do(token, work))

    async def play(self, token: str, work: Callable[[Access], T]) -> T:
        """Everyone at the table then looks again."""
        room = self.room(token)
        done = await self.visitor(token).playing.run(lambda: self._do(token, work))
        room.played_at = time.monotonic()
        room.notify()
        return done

    def check_gm(self, token: str) -> None:
        link = self._link(token)
        if not isinstance(link, GMsLink) or link.character is not None:
            raise NoSuchLink

    def notify_all(self) -> None:
        for room in list(self._rooms.values()):
            room.notify()
