"""A saga's folder, and the journal in it. See docs/saves.md."""

import contextlib
import hashlib
from collections.abc import Hashable, Iterator, Sequence
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self, TypeVar, cast

import msgspec
from msgspec.structs import replace

from kiai.contract.system import AnySystem
from kiai.errors import SaveError
from kiai.journal.file import NEWER, SECONDS_TO_WAIT, Audience, Entry, Journal
from kiai.journal.numbering import Numbering
from kiai.journal.store import Store
from kiai.journal.timeline import Timeline
from kiai.kernel.events import Event
from kiai.saga.episode import Episode
from kiai.saga.state import AnyMember, AnyState, SagaState
from kiai.table.history.saved_fight import SavedFight
from kiai.table.output.brief import in_short

JOURNAL, EPISODES, ENCOUNTERS = "journal.sqlite", "episodes", "encounters"
STATE_VERSION = 2
T = TypeVar("T")
SECONDS_FOR_AN_EPISODE = 2
"""How long a saga waits for an episode's save that another program has locked."""


class SagaJournal(Journal):
    KIND = "saga"
    APPLICATION_ID: ClassVar[int] = int.from_bytes(b"KISA")


def state_type(system: AnySystem) -> Any:
    return SagaState[system.sheet, system.setup, system.growth.prices]  # type: ignore[name-defined]


@lru_cache(maxsize=32)
def _restored(system: AnySystem, stored: bytes) -> AnyState:
    state: AnyState = msgspec.json.decode(stored, type=state_type(system))
    # The second release knew a member only by their place.
    return replace(state, members=tuple(replace(m, key=m.key or str(m.id)) for m in state.members))


@lru_cache(maxsize=8)
def _decoded(kept: bytes, kind: Any) -> Any:
    return msgspec.json.decode(kept, type=kind)


class PlayedLine(NamedTuple):
    """A played entry."""

    revision: int
    parent: int | None
    events: list[Event]
    word: str
    on: str
    by: str | None
    """The player who gave it, if it is one of the lines that players have."""
    retracts: int | None
    """The revision of the line that a player takes back with it."""
    open: str | None
    """The stem of the episode that is open after it, or "". The second release did not say."""

    @property
    def gist(self) -> str:
        """What it did, without any balance, which may since have changed."""
        first, *rest = self.events or [Event("note", ())]
        rest = [each for each in rest if each.kind != "narration"]
        told = map(in_short, (first, *rest[:1]))
        said = [f"{each.text}." if each.kind == "heading" else each.text for each in told]
        return " ".join([*said, "…"] if rest[1:] else said)


class _Input(msgspec.Struct, omit_defaults=True):
    do: str = ""
    on: str = ""
    by: str | None = None
    retracts: int | None = None
    open: str | None = None


class SavedSaga(Timeline):
    JOURNAL = SagaJournal

    @classmethod
    def store(cls, folder: Path, label: str = "", patience: float = SECONDS_TO_WAIT) -> Store[Self]:
        return Store(cls, folder / JOURNAL, label or str(folder), patience)

    @property
    def folder(self) -> Path:
        assert self.journal.path
        return self.journal.path.parent

    def fight_of(self, episode: Episode, patience: float = SECONDS_TO_WAIT) -> Store[SavedFight]:
        return SavedFight.store(episode_path(self.folder, episode.stem), patience)

    def state(self, revision: int | None = None) -> AnyState:
        lineage = self.head if revision is None else self.journal.lineage(revision)
        if lineage.state_version > STATE_VERSION:
            raise SaveError(self.journal.label, NEWER)
        with self.journal.decoding():
            state = _restored(self.system, self.journal.snapshot(lineage.revision))
        title = self.journal.title_since(state.titled_at)
        return replace(state, setup=replace(state.setup, title=title)) if title else state

    def portrait_of(self, member: AnyMember) -> bytes | None:
        digest = self.journal.portraits().get(member.key)
        return None if digest is None else self.journal.portrait(digest)

    def keep(self, content: bytes | None) -> str:
        """Outside the history, for what never changes. Returns what it is kept under."""
        if not content:
            return ""
        self.journal.keep_portrait(key := hashlib.sha256(content).hexdigest()[:24], content)
        return key

    def kept(self, key: str) -> bytes | None:
        digest = self.journal.portraits().get(key) if key else None
        return None if digest is None else self.journal.portrait(digest)

    def kept_as(self, key: str, kind: type[T]) -> T:
        with self.journal.decoding():
            found: T = _decoded(self.kept(key) or b"", cast(Hashable, kind))
        return found

    def episode_begun_by(self, line: PlayedLine) -> Episode | None:
        """Or reopened."""
        may_have = line.word in ("fight", "reopen", "go on") and line.open != ""
        return self.state(line.revision).open_episode if may_have else None

    def lines(self, start: int | None = None) -> Iterator[PlayedLine]:
        """The story backwards, from `start` or from the head."""
        return (self.line(each.revision) for each in self.backwards(start))

    def line(self, revision: int) -> PlayedLine:
        entry, parent = self.journal.entry(revision), self.journal.lineage(revision).parent
        with self.journal.decoding():
            input = msgspec.convert(entry.input, _Input)
        return PlayedLine(
            revision, parent, entry.events, input.do, input.on, input.by, input.retracts, input.open
        )

    def title_of(self, episode: Episode) -> str:
        """Until it is recorded, that is whatever its fight is now called."""
        save = self.fight_of(episode, SECONDS_FOR_AN_EPISODE)
        with contextlib.suppress(SaveError), save.reading() as fight:
            return fight.snapshot().state.title or episode.title
        return episode.title

    def episodes_left_out(self) -> list[Episode]:
        """Each that was discarded or undone, the latest first, with its cast as they now stand."""
        state, folder = self.state(), self.folder / EPISODES
        wanted = {path.stem for path in folder.glob("*.kiai")}
        wanted -= {each.stem for each in state.told_episodes}
        found, places = [], {each.key: each.id for each in state.members}
        for revision in range(self.head.revision, 0, -1):
            if not wanted:
                break
            if (line := self.line(revision)).open and line.open not in wanted:
                continue  # without reading its state, which grows with the saga
            if episode := self.episode_begun_by(line):
                members = (then := self.state(revision)).members
                keys = {members[id].key: fighter for id, fighter in episode.cast.items()}
                cast = {places[key]: fighter for key, fighter in keys.items() if key in places}
                if episode.stem in wanted:
                    earlier = {each.stem for each in then.episodes if each.status == "recorded"}
                    is_overtaken = any(each.stem not in earlier for each in state.told_episodes)
                    episode = replace(episode, cast=cast, is_overtaken=is_overtaken)
                    found.append(replace(episode, title=self.title_of(episode)))
                    wanted.remove(episode.stem)
        return found

    def append(
        self,
        word: str,
        state: AnyState,
        events: Sequence[Event],
        line: str = "",
        *,
        by: str | None = None,
        retracts: int | None = None,
        is_secret: bool = False,
    ) -> None:
        stem = state.open_episode.stem if state.open_episode else ""
        input = _Input(word, by=by, retracts=retracts, open=stem)
        self.add(_entry(input, events, line), state, STATE_VERSION)
        if is_secret:
            self.journal.keep_audience(Audience(self.head.revision))

    def numbering(self, *, gm: bool) -> Numbering:
        """All who are not the GM are shown the same."""
        secret = [] if gm else self.journal.audiences(self.head.revision)
        return Numbering(self.head.revision, [each.revision for each in secret])


def episode_path(folder: Path, stem: str) -> Path:
    return folder / EPISODES / f"{stem}.kiai"


def _entry(input: _Input, events: Sequence[Event], line: str = "") -> Entry:
    dated = replace(input, on=date.today().isoformat())
    return Entry(msgspec.to_builtins(dated), line, events=list(events))


def begin(
    store: Store[SavedSaga], system: AnySystem, seed: int, state: AnyState, events: Sequence[Event]
) -> None:
    with store.journal(is_new=True) as journal, journal.writing():
        journal.create(system.id, seed, _entry(_Input("new"), events), state, STATE_VERSION)
