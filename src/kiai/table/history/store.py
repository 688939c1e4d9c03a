"""Where a fight is kept: in a file, or in memory."""

import threading
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Self

import msgspec

from kiai import storing
from kiai.contract.system import AnySystem
from kiai.journal.file import (
    SECONDS_TO_WAIT,
    Entry,
    Journal,
    Lineage,
    SharedReads,
    new_identity,
)
from kiai.table.apply import Start, play
from kiai.table.history.timeline import SavedFight
from kiai.table.snapshot import Snapshot


class Store:
    """A file is opened afresh for each use, so Kiai always plays on it as it now is.

    Between uses it can be copied over, replaced or deleted, on Windows too.
    """

    def __init__(self, path: Path | None, patience: float = SECONDS_TO_WAIT) -> None:
        self._label = str(path or "The fight")
        self._place = path.absolute() if path else Journal(None, self._label)
        self._patience = patience
        self._lock = threading.RLock()
        if isinstance(self._place, Journal):  # a fight in memory need not be closed
            weakref.finalize(self, self._place.close)

    @classmethod
    def new(cls, path: Path | None, system: AnySystem, seed: int, snapshot: Snapshot) -> Self:
        store = cls(path)
        if isinstance(store._place, Journal):
            _begin(store._place, system, seed, snapshot)
            return store
        assert path
        with (
            storing.whole(path, overwrite=False) as part,
            closing(Journal(part, store._label)) as journal,
        ):
            _begin(journal, system, seed, snapshot)
        return store

    def close(self) -> None:
        if isinstance(self._place, Journal):
            self._place.close()

    @contextmanager
    def _journal(self, rows: SharedReads | None = None) -> Iterator[Journal]:
        if isinstance(self._place, Journal):
            with self._lock:
                yield self._place
        else:
            with closing(Journal(self._place, self._label, self._patience, rows)) as journal:
                journal.check_format()
                yield journal

    @contextmanager
    def reading(self, rows: SharedReads | None = None) -> Iterator[SavedFight]:
        """Readers who share `rows` see the fight as the first of them did."""
        with self._journal(rows) as journal:
            yield SavedFight(journal)

    @contextmanager
    def writing(self) -> Iterator[SavedFight]:
        """Whatever is appended inside is stored whole or not at all, and is undone as one."""
        with self._lock, self._journal() as journal, journal.writing():
            yield SavedFight(journal)


def _begin(journal: Journal, system: AnySystem, seed: int, snapshot: Snapshot) -> None:
    with journal.writing():
        journal.create(system.id, seed)
        before = Lineage(0, 0, None, None, None, 0, system.state_version)
        journal.append(
            before, Entry({"do": "set up", "id": new_identity()}), msgspec.json.encode(snapshot)
        )
        SavedFight(journal).append(play(system, seed, snapshot, Start()))
