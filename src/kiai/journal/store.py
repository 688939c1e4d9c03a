"""Where a journal is kept: in a file, or in memory."""

import threading
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Generic, TypeVar

from kiai.journal.file import SECONDS_TO_WAIT, Journal, SharedReads
from kiai.journal.timeline import Timeline

TimelineT = TypeVar("TimelineT", bound=Timeline)


class Store(Generic[TimelineT]):
    """A file is opened afresh for each use, so Kiai always plays on it as it now is.

    Between uses it can be copied over, replaced or deleted, on Windows too.
    """

    def __init__(
        self,
        kind: type[TimelineT],
        path: Path | None,
        label: str,
        patience: float = SECONDS_TO_WAIT,
    ) -> None:
        self._kind, self._label, self._patience = kind, label, patience
        self._place = path.absolute() if path else kind.JOURNAL(None, label)
        self._lock = threading.RLock()
        if isinstance(self._place, Journal):  # one in memory need not be closed
            weakref.finalize(self, self._place.close)

    def close(self) -> None:
        if isinstance(self._place, Journal):
            self._place.close()

    @contextmanager
    def journal(
        self, rows: SharedReads | None = None, *, is_new: bool = False
    ) -> Iterator[Journal]:
        if isinstance(self._place, Journal):
            with self._lock:
                yield self._place
            return
        with closing(self._kind.JOURNAL(self._place, self._label, self._patience, rows)) as journal:
            if not is_new:
                journal.check_format()
            yield journal

    @contextmanager
    def reading(self, rows: SharedReads | None = None) -> Iterator[TimelineT]:
        """Readers who share `rows` see it as the first of them did."""
        with self.journal(rows) as journal:
            yield self._kind(journal)

    @contextmanager
    def writing(self) -> Iterator[TimelineT]:
        """Whatever is added inside is stored whole or not at all, and is undone as one."""
        with self._lock, self.journal() as journal, journal.writing():
            yield (timeline := self._kind(journal))
            timeline.end_writing()
