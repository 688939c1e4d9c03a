"""A journal as a story that can be added to, undone and redone."""

from collections.abc import Iterator
from typing import ClassVar

import msgspec

from kiai.errors import SaveError
from kiai.journal.file import NEWER, Audience, Entry, Journal, Lineage
from kiai.journal.numbering import Numbering
from kiai.systems import SYSTEMS


class Timeline:
    """`head` is as of its making. Entries never change, so all that is read through it agrees."""

    JOURNAL: ClassVar[type[Journal]] = Journal
    FIRST_TO_SHOW: ClassVar[int] = 0
    """The earliest entry to which an undo may go back."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        system, self.seed = journal.system_and_seed()
        if system not in SYSTEMS.entries:
            raise SaveError(journal.label, NEWER)
        self.system = SYSTEMS[system]
        self.head = journal.head()
        self.begin_line()

    def begin_line(self) -> None:
        """Whatever is added from here on is undone as one."""
        self._line_start = self.head.shows

    def end_writing(self) -> None:
        """The last thing in a transaction."""

    def last_shown(self, numbering: Numbering, revision: int) -> int:
        """Of the story up to a played entry."""
        while not numbering.shows(revision):
            revision = self.journal.lineage(revision).parent or 0
        return revision

    def backwards(self, start: int | None = None) -> Iterator[Lineage]:
        """The story's entries, from `start` or from the head down to entry 0."""
        revision: int | None = (self.head if start is None else self.journal.lineage(start)).shows
        while revision is not None:
            yield (entry := self.journal.lineage(revision))
            revision = entry.parent

    def is_in_the_story(self, revision: int) -> bool:
        return self.journal.parting(revision, self.head.shows)[0] == revision

    def add(
        self,
        entry: Entry,
        state: object,
        version: int,
        *,
        parent: int | None = None,
        keeps_the_question: bool = False,
    ) -> None:
        """The story goes on from the head, or else from `parent`."""
        revision = self.head.revision + 1
        self.head = Lineage(
            revision,
            shows=revision,
            parent=self.head.shows if parent is None else parent,
            undo_to=self._line_start if self._line_start >= self.FIRST_TO_SHOW else None,
            redo_to=None,
            question=self.head.question if keeps_the_question else revision,
            state_version=version,
        )
        self.journal.append(self.head, entry, msgspec.json.encode(state))

    def undo(self) -> bool:
        """False if there is nothing to undo. Likewise `redo`."""
        earlier = self.journal.lineage(self.head.shows).undo_to
        if earlier is None:
            return False
        self._show("undo", self.journal.lineage(earlier), redo_to=self.head.revision)
        return True

    def redo(self) -> bool:
        if self.head.redo_to is None:
            return False
        undone = self.journal.lineage(self.head.redo_to)
        self._show("redo", undone, redo_to=undone.redo_to)
        return True

    def _show(self, how: str, entry: Lineage, redo_to: int | None) -> None:
        revision, audiences = self.head.revision + 1, self._audiences_between(entry.shows)
        self.head = Lineage(
            revision, entry.shows, None, None, redo_to, revision, entry.state_version
        )
        self.journal.append(
            self.head, Entry({"do": how}, how), self.journal.snapshot(entry.revision)
        )
        self._rewound(audiences)

    def _audiences_between(self, shows: int) -> list[Audience] | None:
        """Of the entries that an undo or a redo passes over. None if everyone was shown one."""
        journal, was = self.journal, self.head.shows
        passed = {*journal.parting(was, shows)[1], *journal.parting(shows, was)[1]}
        found = [each for each in journal.audiences(self.head.revision) if each.revision in passed]
        return found if len(found) == len(passed) else None

    def _rewound(self, audiences: list[Audience] | None) -> None:
        """An undo or a redo is shown to whoever was shown any entry that it passes over."""
        if audiences is not None:
            self.journal.keep_audience(Audience(self.head.revision))
