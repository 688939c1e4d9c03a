"""A journal read as a fight."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import msgspec
from msgspec.structs import replace

from kiai import storing
from kiai.contract.system import AnySystem
from kiai.errors import SaveError
from kiai.journal.file import NEWER, SECONDS_TO_WAIT, Audience, Entry, Journal
from kiai.journal.numbering import Numbering
from kiai.journal.store import Store
from kiai.journal.timeline import Timeline
from kiai.kernel.offers import Choice
from kiai.table.apply import Input, Outcome, Start, closes_the_question, play
from kiai.table.history import upgrading
from kiai.table.history.audiences import Sides, every_side, noticing, shown
from kiai.table.inputs.stored import Proposal, stored_input
from kiai.table.output.suggestions import Suggestion, suggest
from kiai.table.seats import Viewer, lineup_of
from kiai.table.snapshot import Snapshot


@lru_cache(maxsize=64)
def _restored(system: AnySystem, seed: int, stored: bytes, version: int) -> Snapshot:
    return upgrading.snapshot_from(system, seed, msgspec.json.decode(stored, type=dict), version)


@lru_cache(maxsize=64)
def _choice_in(system: AnySystem, seed: int, stored: bytes, version: int) -> Choice:
    state = _restored(system, seed, stored, version).state
    return state.question.choice(state)


@lru_cache(maxsize=64)
def _suggested_in(
    system: AnySystem, seed: int, stored: bytes, version: int, *, gm: bool
) -> Suggestion | None:
    return suggest(system, _restored(system, seed, stored, version), gm=gm)


class SavedFight(Timeline):
    FIRST_TO_SHOW = 1  # entry 0 is the fight before any die

    _latest: tuple[int, Snapshot] | None = None

    def __init__(self, journal: Journal) -> None:
        super().__init__(journal)
        self._opened_at = self.head.revision
        self._numberings: dict[tuple[Viewer, int], Numbering] = {}
        self._shown_any: Sides = set()
        """The sides that are shown any entry that has been added since it was opened."""
        self._shown_last: Sides = set()

    @classmethod
    def store(cls, path: Path | None, patience: float = SECONDS_TO_WAIT) -> Store[Self]:
        return Store(cls, path, str(path or "The fight"), patience)

    @classmethod
    def new(
        cls,
        path: Path | None,
        system: AnySystem,
        seed: int,
        start: Snapshot,
        furnish: Callable[[Self], None] = lambda _: None,
    ) -> Store[Self]:
        """`furnish` adds whatever else the file must have before it is there at all."""
        with storing.whole(path, overwrite=False) if path else nullcontext() as part:
            store = Store(cls, part, str(path or "The fight"))
            with store.journal(is_new=True) as journal, journal.writing():
                start.give_keys(seed)
                journal.create(
                    system.id, seed, Entry({"do": "set up"}), start, system.state_version
                )
                (fight := cls(journal)).append(play(system, seed, start, Start()))
                furnish(fight)
        return cls.store(path) if path else store

    def entry(self, revision: int) -> Entry:
        return upgrading.entry_from(self.journal.entry(revision), revision)

    def proposal(self) -> Proposal | None:
        if not (stored := self.journal.proposal()):
            return None
        with self.journal.decoding():
            proposal = upgrading.proposal_from(stored)
        if not (correction := proposal.correction):
            return proposal
        inputs = tuple(self._upgraded(each, correction.entry) for each in correction.inputs)
        return replace(proposal, correction=replace(correction, inputs=inputs))

    def _upgraded(self, input: dict[str, Any], revision: int) -> dict[str, Any]:
        def before() -> Snapshot:
            return self.snapshot(self.journal.lineage(revision).parent or 0)

        return upgrading.input_from(self.system, input, before)

    def input(self, revision: int) -> Input:
        with self.journal.decoding():
            return stored_input(self._upgraded(self.journal.entry(revision).input, revision))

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

    def suggestion(self, *, gm: bool) -> Suggestion | None:
        stored = self.journal.snapshot(self.head.revision)
        return _suggested_in(self.system, self.seed, stored, self.head.state_version, gm=gm)

    def append(self, played: Outcome, line: str = "", *, parent: int | None = None) -> None:
        """The story goes on from the head, or else from `parent`."""
        is_same_question = (
            parent is None
            and not closes_the_question(played.input)
            and played.snapshot.waits_as(self.snapshot())
        )
        entry = Entry(msgspec.to_builtins(played.input), line, played.rolls, played.events)
        version = self.system.state_version
        self.add(
            entry, played.snapshot, version, parent=parent, keeps_the_question=is_same_question
        )
        self._latest = self.head.revision, played.snapshot
        self._show_to(set(shown(played, self._shown_any)))

    # Who is shown what

    def _show_to(self, sides: Sides) -> None:
        """Say who is shown the latest entry."""
        self._shown_last = sides
        self._shown_any |= sides
        if not sides >= every_side(self.snapshot()):
            self._keep_audience(sides)

    def _keep_audience(self, sides: Sides) -> None:
        lineup = lineup_of(self.snapshot().state)
        self.journal.keep_audience(Audience(self.head.revision, frozenset(sides), lineup))

    def _rewound(self, audiences: list[Audience] | None) -> None:
        if audiences is None:
            self._show_to(every_side(self.snapshot()))
        else:
            self._show_to({side for each in audiences for side in each.sides})

    def end_writing(self) -> None:
        """A side that has been shown nothing, but can see a change, is shown the last entry."""
        if self.head.revision > self._opened_at:
            after = self.snapshot()
            if untold := every_side(after) - self._shown_any:
                before = self.snapshot(self._opened_at)
                self._keep_audience(self._shown_last | noticing(self.system, before, after, untold))

    def numbering(self, viewer: Viewer) -> Numbering:
        key = viewer, self.head.revision
        if key not in self._numberings:
            unseen = [] if viewer.gm else list(self._unseen_by(viewer))
            self._numberings[key] = Numbering(self.head.revision, unseen)
        return self._numberings[key]

    def _unseen_by(self, viewer: Viewer) -> Iterator[int]:
        """From the side that the viewer was on at the time."""
        side_in: dict[int, str | None] = {}
        for revision, sides, lineup in self.journal.audiences(self.head.revision):
            if sides and lineup not in side_in:
                side_in[lineup] = viewer.seat(self.snapshot(revision)).side
            if not sides or side_in[lineup] not in sides:
                yield revision

    def question_id(self, viewer: Viewer, asked_at: int | None = None) -> int:
        """Of the open question, or else that one. What the viewer is not shown cannot change it."""
        numbering = self.numbering(viewer)
        id = self.head.question if asked_at is None else asked_at
        while not numbering.shows(id):
            id = self.journal.lineage(numbering.first(numbering.number(id))).question
        return numbering.number(id)
