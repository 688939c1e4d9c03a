"""The tokens in the GM's link and in each seat's. They outlast a restart, and can be revoked."""

import base64
import hashlib
import hmac
import os
import secrets
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from kiai import storing
from kiai.errors import Refused, SaveError
from kiai.library.folders import Location
from kiai.table.reader import Role
from kiai.table.seats import THE_GM, Viewer

_TOKEN_BYTES = 18
_SIGNATURE_LENGTH = _TOKEN_BYTES * 4 // 3


def _token() -> str:
    return secrets.token_urlsafe(_TOKEN_BYTES)


@lru_cache(maxsize=4_096)
def _signature(key: str, text: str) -> str:
    digest = hmac.digest(key.encode(), text.encode(errors="replace"), "sha256")
    return base64.urlsafe_b64encode(digest[:_TOKEN_BYTES]).decode()


def _digest(token: str) -> bytes:
    """Links are looked up by it, so that the time taken says nothing of any token."""
    return hashlib.sha256(token.encode(errors="replace")).digest()


def _same(token: str, given: str) -> bool:
    return secrets.compare_digest(token.encode(), given.encode(errors="replace"))


class Venue(NamedTuple):
    """A fight, a saga or an episode. Another that takes its name has another identity."""

    where: Location
    identity: str


class Link(Struct, frozen=True):
    """A player's, or with no characters a spectator's."""

    fight: str
    characters: dict[int, str]
    """Each id, with the name on its sheet."""
    token: str = field(default_factory=_token)
    note: str = ""
    """Who has it, if it was not the GM who handed it out."""
    identity: str = ""
    """That of the fight or, for an episode, of its saga."""
    keys: dict[int, str] = {}
    """Each id's key: after an undo, the id may come to be another's."""

    @classmethod
    def to(cls, venue: Venue, roles: Sequence[Role] = (), note: str = "") -> Self:
        if len({each.side for each in roles}) > 1:
            raise Refused("One player's fighters must be on one side.")
        names, keys = {r.id: r.sheet_name for r in roles}, {r.id: r.key for r in roles}
        return cls(str(venue.where), names, note=note, identity=venue.identity, keys=keys)

    @property
    def where(self) -> Location:
        return Location.read(self.fight)

    def viewer(self, roles: Sequence[Role]) -> Viewer:
        own = (role for role in roles if self.characters.get(role.id) == role.sheet_name)
        return Viewer(characters=tuple(r.id for r in own if self.keys.get(r.id, r.key) == r.key))


class GMsLink(NamedTuple):
    """A link to one fight, as its GM or else through one character's eyes."""

    where: Location
    identity: str
    character: int | None = None

    def viewer(self, roles: Sequence[Role]) -> Viewer:
        return THE_GM if self.character is None else Viewer(characters=(self.character,))


class SagaLink(Struct, frozen=True):
    """One player's, for a whole saga. They may have no character yet."""

    saga: str
    player: str = field(default_factory=lambda: secrets.token_hex(8))
    token: str = field(default_factory=_token)
    identity: str = ""
    note: str = ""
    """Who has it, if it was not the GM who handed it out."""


class ViaSaga(NamedTuple):
    """Such a link or, with "~" and an episode after it, that player's seat there."""

    where: Location
    link: SagaLink

    @property
    def identity(self) -> str:
        return self.link.identity


class _TokenFile(Struct, frozen=True):
    gm: str = field(default_factory=_token)
    seats: tuple[Link, ...] = ()
    salts: dict[str, str] = {}
    """What the second release signed each fight's GM token with, in place of an identity."""
    address: str = ""
    """The one that the GM has chosen for invitations."""
    sagas: tuple[SagaLink, ...] = ()
    moved: dict[str, str] = {}
    """The name of each fight or saga that was restored beside another, by identity and old name."""


class Tokens:
    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        self.trouble = ""
        self._hold(self._read())
        if not os.path.lexists(path):
            try:
                self._change(lambda stored: stored)
            except SaveError as error:
                self.trouble = f"{error.within(path.parent)} Your link will change when Kiai stops."

    def _read(self) -> _TokenFile:
        if not os.path.lexists(self._path):
            return _TokenFile()
        try:
            return storing.read_json(self._path, _TokenFile)
        except SaveError as error:
            aside = storing.set_aside(self._path)
            advice = f"It is now {aside.name}, and everyone needs a new link."
            self.trouble = f"{error.within(self._path.parent)} {advice}"
            return _TokenFile()

    def _change(self, change: Callable[[_TokenFile], _TokenFile]) -> None:
        with self._lock:
            changed = change(self._stored)
            storing.write(self._path, msgspec.json.encode(changed), private=True)
            self._hold(changed)

    def _hold(self, stored: _TokenFile) -> None:
        links: list[Link | SagaLink] = [*stored.seats, *stored.sagas]
        self._stored, self._links = stored, {_digest(link.token): link for link in links}

    @property
    def gm(self) -> str:
        return self._stored.gm

    @property
    def address(self) -> str:
        return self._stored.address

    def is_gm(self, token: str) -> bool:
        return _same(self.gm, token)

    def gm_token(self, venue: Venue, character: int | None = None) -> str:
        """It is signed with the GM's own, and tells nothing of that or of any other fight's."""
        rest = f"{venue.identity}{'' if character is None else f'.{character}'}~{venue.where}"
        return _signature(self.gm, self._stored.salts.get(str(venue.where), "") + rest) + rest

    def find(self, token: str) -> Link | GMsLink | ViaSaga | None:
        key, is_the_gms, name = token.partition("~")
        own = self._links.get(_digest(key))
        if isinstance(own, SagaLink):
            return ViaSaga(Location(name, own.saga), own)
        if not is_the_gms:
            return own
        identity, _, number = key[_SIGNATURE_LENGTH:].partition(".")
        character = int(number) if number.isdecimal() and len(number) < 9 else None
        where = Location.read(name)
        if not _same(self.gm_token(Venue(where, identity), character), token):
            return None
        if moved := self._stored.moved.get(f"{identity}~{where.owner}"):
            where = where.moved_with(Location.read(moved))
        return GMsLink(where, identity, character)

    def follow(self, old: Venue, now: Location) -> None:
        """A fight or a saga has a new name, and its links go with it."""

        def seat(link: Link) -> Link:
            is_its = (link.where.owner, link.identity) == old
            return replace(link, fight=str(link.where.moved_with(now))) if is_its else link

        def player(link: SagaLink) -> SagaLink:
            is_its = (Location(saga=link.saga), link.identity) == old
            return replace(link, saga=now.saga) if is_its else link

        def followed(stored: _TokenFile) -> _TokenFile:
            prefix, was = f"{old.identity}~", str(old.where)
            earlier = (k for k, to in stored.moved.items() if k.startswith(prefix) and to == was)
            return replace(
                stored,
                seats=tuple(map(seat, stored.seats)),
                sagas=tuple(map(player, stored.sagas)),
                moved=stored.moved | dict.fromkeys([prefix + was, *earlier], str(now)),
            )

        self._change(followed)

    def is_a_guests(self, token: str) -> bool:
        """A player's or a spectator's."""
        return isinstance(self.find(token), Link | ViaSaga)

    def seats_at(self, venue: Venue) -> list[Link]:
        return [link for link in self._stored.seats if (link.where, link.identity) == venue]

    def grant(self, link: Link) -> None:
        """Store the link, in place of any that has its token."""

        def granted(stored: _TokenFile) -> _TokenFile:
            others = (each for each in stored.seats if each.token != link.token)
            return replace(stored, seats=(*others, link))

        self._change(granted)

    def revoke(self, *links: Link) -> None:
        self._change(lambda s: replace(s, seats=tuple(x for x in s.seats if x not in links)))

    def players_of(self, saga: str, identity: str) -> list[SagaLink]:
        return [
            each for each in self._stored.sagas if (each.saga, each.identity) == (saga, identity)
        ]

    def invite(self, link: SagaLink) -> None:
        """Store the link, in place of any that its player has."""

        def invited(stored: _TokenFile) -> _TokenFile:
            own = link.saga, link.identity, link.player
            others = (e for e in stored.sagas if (e.saga, e.identity, e.player) != own)
            return replace(stored, sagas=(*others, link))

        self._change(invited)

    def uninvite(self, token: str) -> None:
        self._change(lambda s: replace(s, sagas=tuple(x for x in s.sagas if x.token != token)))

    def renew_gm(self) -> None:
        self._change(lambda stored: replace(stored, gm=_token()))

    def choose_address(self, address: str) -> None:
        self._change(lambda stored: replace(stored, address=address))
