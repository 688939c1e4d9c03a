"""The tokens in the GM's link and in each seat's. They outlast a restart, and can be revoked."""

import secrets
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from kiai.kernel.state import BaseState
from kiai.table.seats import Viewer
from kiai.web import storing


def _token() -> str:
    return secrets.token_urlsafe(18)


def _same(token: str, given: str) -> bool:
    return secrets.compare_digest(token.encode(), given.encode(errors="replace"))


class Link(Struct, frozen=True):
    fight: str
    characters: dict[int, str]
    """Each id, with the name on its sheet: after an undo, the id may come to be another's."""
    token: str = field(default_factory=_token)

    def viewer(self, state: BaseState[Any]) -> Viewer:
        ours = (f.id for f in state.fighters if self.characters.get(f.id) == f.sheet.name)
        return Viewer(characters=tuple(ours))


class _Stored(Struct, frozen=True):
    gm: str = field(default_factory=_token)
    seats: tuple[Link, ...] = ()


class Links:
    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        self._stored = storing.read_json(path, _Stored) if path.exists() else _Stored()
        self._change(lambda stored: stored)

    def _change(self, change: Callable[[_Stored], _Stored]) -> None:
        with self._lock:
            changed = change(self._stored)
            storing.write(self._path, msgspec.json.encode(changed))
            self._stored = changed

    @property
    def gm(self) -> str:
        return self._stored.gm

    def is_gm(self, token: str) -> bool:
        return _same(self.gm, token)

    def seat(self, token: str) -> Link | None:
        return next((link for link in self._stored.seats if _same(link.token, token)), None)

    def seats_at(self, fight: str) -> list[Link]:
        return [link for link in self._stored.seats if link.fight == fight]

    def grant(self, link: Link) -> None:
        self._change(lambda stored: replace(stored, seats=(*stored.seats, link)))

    def revoke(self, *links: Link) -> None:
        self._change(lambda s: replace(s, seats=tuple(x for x in s.seats if x not in links)))

    def renew_gm(self) -> None:
        self._change(lambda stored: replace(stored, gm=_token()))
