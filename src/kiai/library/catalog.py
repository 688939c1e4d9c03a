"""Finding things in a data folder. Only what is to be shown is opened, so any number is quick."""

import contextlib
import os
import threading
import traceback
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from kiai import storing, values
from kiai.contract.system import AnySystem
from kiai.encounter.foes import foes_of
from kiai.errors import KiaiError, Refused, SaveError
from kiai.kernel.records import MAX_TITLE
from kiai.library.folders import CHARACTERS, TRASH
from kiai.library.shelves import SHELVES, Shelf, Summary
from kiai.library.trash import Deleted, Restored, Trash
from kiai.names import has_words, printable

_MARKS = "library.json"


class Marks(Struct, frozen=True):
    archived: frozenset[str] = frozenset()


class Stamp(NamedTuple):
    """It differs once a file has changed."""

    nanoseconds: int = 0
    size: int = 0


class Listed(NamedTuple):
    key: str
    """Its path from the data folder."""
    summary: Summary
    changed: datetime

    @property
    def file(self) -> str:
        return self.key.rpartition("/")[2]


class Unreadable(NamedTuple):
    key: str
    trouble: str


class Listing(NamedTuple):
    """The latest first."""

    items: list[Listed]
    unreadable: list[Unreadable]
    has_more: bool


class Recruit(NamedTuple):
    """A kept character or a ready-made foe."""

    sheet: str
    name: str
    about: str


@lru_cache(maxsize=8_192)
def _summary(shelf: Shelf, path: Path, _: Stamp) -> Summary:
    if printable(path.name) != path.name:
        raise SaveError(path, "Its name is not text. Rename it.")
    return shelf.summary(path)


class Catalog:
    def __init__(self, data: Path) -> None:
        self._data, self._marking = data, threading.Lock()
        self.trash = Trash(data)
        self._let_marks_follow()

    def _stamp(self, shelf: Shelf, key: str) -> Stamp:
        try:  # pathlib would take several times as long as the disk does
            stat = os.stat(f"{self._data}/{key}/{shelf.inside}".removesuffix("/"))  # noqa: PTH116
        except OSError:
            return Stamp()
        return Stamp(stat.st_mtime_ns, stat.st_size)

    def _glance(self, shelf: Shelf, key: str, stamp: Stamp) -> Listed | Unreadable:
        """Whatever is wrong with one file, the rest are still shown."""
        try:
            summary = _summary(shelf, self._data / key, stamp)
            return Listed(key, summary, datetime.fromtimestamp(stamp.nanoseconds / 1e9))
        except SaveError as error:
            trouble = error.within(self._data)
        except KiaiError as error:
            trouble = str(error)
        except Exception:
            traceback.print_exc()
            trouble = f"{key}: Kiai cannot make sense of it. The terminal has the details."
        return Unreadable(key, printable(trouble))

    def listing(
        self, shelf: Shelf, most: int, words: str = "", *, archived: bool = False
    ) -> Listing:
        """A search of the library looks in the archive too."""
        self._let_marks_follow()
        marked = self.archived()
        everywhere = words and not archived
        keys = [key for key in shelf.keys(self._data) if everywhere or (key in marked) == archived]
        items, unreadable = list[Listed](), list[Unreadable]()
        for stamp, key in sorted(((self._stamp(shelf, key), key) for key in keys), reverse=True):
            if len(items) == most and not words:
                return Listing(items, unreadable, has_more=True)
            if isinstance(found := self._glance(shelf, key, stamp), Unreadable):
                unreadable.append(found)
            elif has_words(_searched(found), words):
                items.append(found)
                if len(items) > most:
                    return Listing(items[:most], unreadable, has_more=True)
        return Listing(items, unreadable, has_more=False)

    def recruits(self, system: AnySystem, *, kept_too: bool = True) -> tuple[Recruit, ...]:
        kept = sorted(self._kept(system) if kept_too else (), key=lambda each: each.name.casefold())
        return (*kept, *(Recruit(foe.name, foe.name, foe.note) for foe in foes_of(system)))

    def _kept(self, system: AnySystem) -> Iterator[Recruit]:
        shelf, marked = SHELVES[CHARACTERS], self.archived()
        for key in shelf.keys(self._data):
            if key in marked or not key.startswith(f"{CHARACTERS}/{system.id}/"):
                continue
            if isinstance(found := self._glance(shelf, key, self._stamp(shelf, key)), Listed):
                about = f"Kept character. {found.summary.status}".strip()
                yield Recruit(found.file, found.summary.title, about)

    def shelf_of(self, key: str) -> Shelf:
        shelf = SHELVES.get(key.partition("/")[0])
        if not shelf or key not in shelf.keys(self._data):
            raise Refused("It is no longer there.")
        return shelf

    def rename(self, key: str, title: str) -> None:
        title, path = values.text(title, MAX_TITLE, required=True), self._data / key
        old = self._title(key)
        shelf = self.shelf_of(key)
        changed_at = self._stamp(shelf, key).nanoseconds
        if (new := shelf.rename(path, title)) != path:
            self.archive(new.relative_to(self._data).as_posix(), on=key in self.archived())
            self.trash.put(path, old)
            self._let_marks_follow()
        with contextlib.suppress(OSError):  # its date says when it was last played or built
            os.utime(new / shelf.inside, ns=(changed_at, changed_at))
        _summary.cache_clear()

    def _title(self, key: str) -> str:
        shelf = self.shelf_of(key)
        found = self._glance(shelf, key, self._stamp(shelf, key))
        return found.summary.title if isinstance(found, Listed) else key

    def delete(self, key: str) -> Deleted:
        deleted = self.trash.put(self._data / key, self._title(key))
        self._let_marks_follow()
        return deleted

    def restore(self, id: str) -> Restored:
        restored = self.trash.restore(id)
        if (mark := f"{TRASH}/{id}/{restored.label.key}") in self.archived():
            self._mark(lambda marked: marked - {mark} | {restored.key})
        return restored

    def _let_marks_follow(self) -> None:
        """A mark goes into the trash with what it is on, so that nothing is born archived."""
        if gone := {key for key in self.archived() if not os.path.lexists(f"{self._data}/{key}")}:
            latest = {each.label.key: each.id for each in reversed(self.trash.contents())}
            moved = {f"{TRASH}/{latest[key]}/{key}" for key in gone if key in latest}
            with contextlib.suppress(SaveError):  # on a full disk, it is tried again later
                self._mark(lambda marked: marked - gone | moved)

    def archived(self) -> frozenset[str]:
        """If the marks are damaged, all that is lost is that everything shows."""
        try:
            return storing.read_json(self._data / _MARKS, Marks).archived
        except SaveError:
            return frozenset()

    def archive(self, key: str, *, on: bool) -> None:
        self.shelf_of(key)
        self._mark(lambda marked: marked | {key} if on else marked - {key})

    def _mark(self, change: Callable[[frozenset[str]], frozenset[str]]) -> None:
        with self._marking:
            marked = change(self.archived())
            storing.write(self._data / _MARKS, msgspec.json.encode({"archived": sorted(marked)}))


def _searched(item: Listed) -> str:
    title, system, people, status, parts, *_ = item.summary
    date = f"{item.changed:%d} {item.changed.day} {item.changed:%B %Y}"
    return " ".join((title, system.title, system.id, *people, status, *parts, date))
