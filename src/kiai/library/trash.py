"""What has been deleted, until the GM empties it. Each thing keeps its path, to go back to."""

import contextlib
import glob
import os
import secrets
import shutil
import time
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct

from kiai import storing
from kiai.errors import Refused, SaveError
from kiai.library.folders import CHARACTERS, ENCOUNTERS, SAGAS, TRASH, subfolder
from kiai.saga.journal import JOURNAL
from kiai.saga.saga import Saga

_LABEL = "about.json"
_NO_SAGA = "Its saga has been deleted too. Restore that first."


class TrashLabel(Struct, frozen=True):
    title: str
    key: Annotated[str, Meta(pattern=r"\A[a-z]+(?:/[^/\\.][^/\\]*)+\Z")]
    """Its path from the data folder, which it cannot leave."""
    saga: str | None = None
    """The identity of the saga that it was in, if any."""


class Deleted(NamedTuple):
    id: str
    label: TrashLabel
    on: datetime


class Restored(NamedTuple):
    label: TrashLabel
    key: str


class Trash:
    def __init__(self, data: Path) -> None:
        self._data, self._folder = data, data / TRASH

    def put(self, path: Path, title: str, saga: str | None = None) -> Deleted:
        """It needs no room on the disk: without a label, the thing's path says enough."""
        id, key = f"{int(time.time())}-{secrets.token_hex(4)}", path.relative_to(self._data)
        place, label = subfolder(self._folder, id), TrashLabel(title, key.as_posix(), saga)
        storing.move(path, place / key)
        with contextlib.suppress(SaveError):
            storing.write(place / _LABEL, msgspec.json.encode(label))
        return Deleted(id, label, datetime.now())

    def contents(self) -> list[Deleted]:
        """The latest first."""
        places = sorted(self._folder.glob("*-*/"), reverse=True)
        return [
            Deleted(place.name, label, datetime.fromtimestamp(place.stat().st_mtime))
            for place in places
            if (label := _label_in(place)) and os.path.lexists(place / label.key)
        ]

    def restore(self, id: str) -> Restored:
        """If another has taken its place, it goes beside that one."""
        if not (label := next((each.label for each in self.contents() if each.id == id), None)):
            raise Refused("It is no longer in the trash.")
        home = self._data / label.key
        if label.saga is not None:
            home = self._saga_with(label.saga, home.parent.parent) / ENCOUNTERS / home.name
        elif not home.parent.is_dir() and label.key.startswith(f"{SAGAS}/"):
            raise Refused(_NO_SAGA)
        stem, suffix = (home.name, "") if home.parent.name == SAGAS else (home.stem, home.suffix)
        home = storing.unused(home.parent, stem, suffix)
        storing.move(self._folder / id / label.key, home)
        shutil.rmtree(self._folder / id, ignore_errors=True)
        return Restored(label, home.relative_to(self._data).as_posix())

    def _saga_with(self, identity: str, was: Path) -> Path:
        """It may itself have been restored beside another."""
        for folder in (was, *was.parent.glob(f"{glob.escape(was.name)}-*")):
            with contextlib.suppress(SaveError), Saga(folder).reading() as saga:
                if saga.identity == identity:
                    return folder
        raise Refused(_NO_SAGA)

    def empty(self) -> None:
        try:
            for each in self.contents():
                shutil.rmtree(self._folder / each.id)
        except OSError as error:
            raise storing.cannot("empty it", self._folder, error) from None


def _label_in(place: Path) -> TrashLabel | None:
    with contextlib.suppress(SaveError):
        return storing.read_json(place / _LABEL, TrashLabel)
    sagas = (each.parent for each in place.glob(f"{SAGAS}/*/{JOURNAL}"))
    patterns = f"{SAGAS}/*/{ENCOUNTERS}/*", f"{CHARACTERS}/*/*", "*/*"
    found = next(chain(sagas, *map(place.glob, patterns)), None)
    return TrashLabel(found.name, found.relative_to(place).as_posix()) if found else None
