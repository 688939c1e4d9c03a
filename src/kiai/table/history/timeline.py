"""The entries of a journal that undo and redo, and a journal read as a fight."""

from functools import lru_cache
from itertools import takewhile

import msgspec

from kiai.contract.system import AnySystem
from kiai.errors import SaveError
from kiai.journal.file import NEWER, Entry, Journal, Lineage
from kiai.kernel.offers import Choice
from kiai.systems import SYSTEMS
from kiai.table.apply import Input, Outcome
from kiai.table.history import upgrading
from kiai.table.inputs.stored import stored_input
from kiai.table.snapshot import Snapshot


@lru_cache(maxsize=64)
def _restored(system: AnySystem, seed: int, stored: bytes, version: int) -> Snapshot:
    snapshot = upgrading.snapshot_from(system, msgspec.json.decode(stored, type=dict), version)
    snapshot.give_keys(seed)  # the first release stored none
    return snapshot


@lru_cache(maxsize=64)
def _choice_in(system: AnySystem, seed: int, stored: bytes, version: int) -> Choice:
    state = _restored(system, seed, stored, version).state
    return state.question.choice(state)


class Timeline:
    """`head` is as of its making. Entries never change, so all that is read through it agrees."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        system, self.seed = journal.system_and_seed()
        if system not in SYSTEMS.entries:
            raise SaveError(journal.label, NEWER)
        self.system = SYSTEMS[system]
        self.head = journal.head()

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
        revision = self.head.revision + 1
        self.head = Lineage(
            revision, entry.shows, None, None, redo_to, revision, entry.state_version
        )
        self.journal.append(
            self.head, Entry({"do": how}, how), self.journal.snapshot(entry.revision)
        )


class SavedFight(Timeline):
    def __init__(self, journal: Journal) -> None:
        super().__init__(journal)
        self.begin_line()
        self._latest: tuple[int, Snapshot] | None = None

    def begin_line(self) -> None:
        """Whatever is appended from here on is undone as one."""
        self._line_start = self.head.shows

    def entry(self, revision: int) -> Entry:
        return upgrading.entry_from(self.journal.entry(revision))

    def last_without_facts(self) -> int:
        """Of the story's entries, the last that the first release played. With none, it is 0."""

        def is_that_old(revision: int) -> bool:
            return "keys" not in msgspec.json.decode(self.journal.snapshot(revision))

        story = self.journal.parting(0, self.head.shows)[1] if is_that_old(0) else []
        return max(takewhile(is_that_old, story), default=0)

    def input(self, revision: int) -> Input:
        def before() -> Snapshot:
            return self.snapshot(self.journal.lineage(revision).parent or 0)

        with self.journal.decoding():
            stored = self.journal.entry(revision).input
            return stored_input(upgrading.input_from(self.system, stored, before))

    def snapshot(self, revision: int | None = None) -> Snapshot:
        """It must not be changed: play on a copy."""
        lineage = self.head if revision is None else self.journal.lineage(revision)
        if self._latest and self._latest[0] == lineage.revision:
            return self._latest[1]
        if lineage.state_version > self.system.state_version:
            raise SaveError(self.journal.label, NEWER)
        with self.journal.decoding():
            snapshot = _restored(
                self.system,
                self.seed,
                self.journal.snapshot(lineage.revision),
                lineage.state_version,
            )
        if title := self.journal.title_since(snapshot.controls.titled_at):
            snapshot = snapshot.copy()
            snapshot.state.title = title
        if revision is None:
            self._latest = lineage.revision, snapshot
        return snapshot

    def choice(self) -> Choice:
        """The open question's form. Everyone who may answer it wants the same."""
        stored = self.journal.snapshot(self.head.revision)
        return _choice_in(self.system, self.seed, stored, self.head.state_version)

    def append(self, played: Outcome, line: str = "", *, parent: int | None = None) -> None:
        """The story goes on from the head, or else from `parent`."""
        head, revision = self.head, self.head.revision + 1
        same = (
            parent is None
            and not played.input.answers
            and played.snapshot.waits_as(self.snapshot())
        )
        self.head = Lineage(
            revision,
            shows=revision,
            parent=head.shows if parent is None else parent,
            undo_to=self._line_start or None,
            redo_to=None,
            question=head.question if same else revision,
            state_version=self.system.state_version,
        )
        record = Entry(msgspec.to_builtins(played.input), line, played.rolls, played.events)
        self.journal.append(self.head, record, msgspec.json.encode(played.snapshot))
        self._latest = revision, played.snapshot
