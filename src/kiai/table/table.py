"""One live fight. The terminal, the web page and other programs all come through here."""

import os
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from kiai import values
from kiai.bots.outlook import Outlook
from kiai.bots.teams import line_up, team
from kiai.commands.registry import Topic, check_allowed
from kiai.commands.words import MAX_WORDS, split, take_name
from kiai.contract.system import AnySystem
from kiai.encounter.loading import Encounter
from kiai.errors import AlreadyAnswered, Refused, blaming, naming_fields
from kiai.journal.file import SECONDS_TO_WAIT, SharedReads
from kiai.journal.store import Store
from kiai.names import fold, keyword, pick
from kiai.table.answering import play_on
from kiai.table.commands.amending import Amend, PutBefore
from kiai.table.commands.command import Answering, TableCommand, TableContext
from kiai.table.commands.registry import commands_of
from kiai.table.history import portrait_owners
from kiai.table.history.backdrops import keep_backdrop
from kiai.table.history.saved_fight import SavedFight
from kiai.table.output import odds, survivors
from kiai.table.output.help import Help
from kiai.table.output.replies import Reply
from kiai.table.output.report import Report
from kiai.table.output.story import Story
from kiai.table.parse import lines
from kiai.table.reader import Reader
from kiai.table.seats import (
    NO_FIGHTER,
    OTHER_SEATS,
    THE_GM,
    Viewer,
    check_turn,
    names_and_groups,
    take_pieces,
)
from kiai.table.snapshot import Controls, RealDice, Snapshot
from kiai.table.unwatched import repeating


class Table:
    """Every accepted line is stored before the call returns, and a refused one changes nothing."""

    def __init__(self, store: Store[SavedFight], folder: Path | None = None) -> None:
        self._store = store
        self.sheets = folder
        """The folder from which the GM's `add` may read a sheet file."""

    @classmethod
    def new(
        cls,
        encounter: Encounter,
        path: str | os.PathLike[str] | None = None,
        *,
        seed: int | None = None,
        real_dice: Iterable[str] = (),
        bots: Iterable[int] = (),
        has_gm: bool = True,
    ) -> Self:
        """Start a fight, in a new file or else in memory. `real_dice` names who rolls their own.

        Kiai plays the fighters whose places are among `bots`.
        """
        seed = secrets.randbits(63) if seed is None else seed
        snapshot = Snapshot(encounter.start())
        ids = [id for name in real_dice for id in take_pieces(split(name), snapshot, THE_GM)]
        by_hand: dict[int, RealDice] = {id: "real" for id in ids if id >= 0}
        snapshot.controls = Controls(tuple(bots), by_hand, has_gm=has_gm)
        file = None if path is None else Path(path)
        picture = encounter.backdrop()

        def furnish(fight: SavedFight) -> None:
            if picture:
                keep_backdrop(fight, picture)
            play_on(fight)

        store = SavedFight.new(file, encounter.system, seed, snapshot, furnish)
        return cls(store, file and file.parent)

    @classmethod
    def retelling(cls, encounter: Encounter, seed: int, answers: Iterable[dict[str, Any]]) -> Self:
        """In memory, a fight that `play_unwatched` has played."""
        table = cls.new(encounter, seed=seed)
        with table._store.writing() as fight:
            play_on(fight, repeating(fight.system, answers))
        return table

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        table = cls(SavedFight.store(Path(path)), Path(path).parent)
        table.view()
        return table

    @classmethod
    def at(cls, path: Path, patience: float = SECONDS_TO_WAIT) -> Self:
        """A save that is not touched until it is used."""
        return cls(SavedFight.store(path, patience))

    def with_sheets(self, folder: Path) -> Self:
        """The same fight, for a GM who may add the characters in that folder."""
        return type(self)(self._store, folder)

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self.close()

    @property
    def system(self) -> AnySystem:
        with self._store.reading() as fight:
            return fight.system

    @property
    def seed(self) -> int:
        """It fixes every automatic roll, so players must not learn it."""
        with self._store.reading() as fight:
            return fight.seed

    # Looking

    @contextmanager
    def reading(self, shared: SharedReads | None = None) -> Iterator[Reader]:
        """Readers who share their reads see the fight as the first of them did."""
        with self._store.reading(shared) as fight:
            yield Reader(fight)

    def _now(self) -> tuple[AnySystem, Snapshot]:
        with self._store.reading() as fight:
            return fight.system, fight.snapshot()

    def player(self, name: str) -> Viewer:
        """The player of a fighter, a group or a side. "GM" and "spectator" are seats too."""
        fighters, words = self._now()[1].state.fighters, split(name)
        named = names_and_groups(fighters)
        if fold(name) in OTHER_SEATS.keys() - {fold(each) for each, _ in named}:
            return OTHER_SEATS[fold(name)]
        ids = take_name(words, named, "fighter")
        if words:
            raise Refused(f'There is no fighter "{name}".')
        characters = tuple(dict.fromkeys(fighters[id].character for id in ids))
        is_shared = len({fighters[id].offstage for id in ids}) > 1
        return Viewer(characters=characters, is_shared=is_shared)

    def view(self, viewer: Viewer = THE_GM) -> Report:
        with self.reading() as reader:
            return reader.view(viewer)

    def story(self, viewer: Viewer = THE_GM, since: int = 0) -> Story:
        """What the viewer may know of all that has happened after a revision."""
        with self.reading() as reader:
            return reader.story(viewer, since)

    def look(self, viewer: Viewer, since: int, most: int | None = None) -> tuple[Report, Story]:
        """A view, and the story up to it."""
        with self.reading() as reader:
            return reader.view(viewer), reader.story(viewer, since, most)

    def outlook(self, verb: str, fields: Mapping[str, object], viewer: Viewer = THE_GM) -> Outlook:
        """The odds of an attack with which the open question could be answered."""
        return odds.of_form(*self._now(), viewer, verb, fields)

    def help(self, word: str, viewer: Viewer, also: Iterable[Topic] = ()) -> Help:
        with self.reading() as reader:
            return reader.help(word, viewer, also)

    def survivors(self) -> str:
        """Those still standing, wounds included, as the text of a new encounter file."""
        system, snapshot = self._now()
        return survivors.survivors(system, snapshot.state)

    def left_behind(self) -> str:
        """A sentence or two on what `survivors` leaves out, if it leaves anything out."""
        system, snapshot = self._now()
        return survivors.left_out(system, snapshot.state)

    # Playing

    @contextmanager
    def _playing(self, viewer: Viewer, typed: str = "") -> Iterator[TableContext]:
        if not (viewer.gm or viewer.characters):
            raise Refused(NO_FIGHTER)
        with self._store.writing() as fight:
            yield TableContext(fight, fight.snapshot(), viewer, lines.read_line, self.sheets, typed)

    def do(self, line: str, viewer: Viewer = THE_GM, question: int | None = None) -> Reply:
        """One line, as typed at the prompt. Given a `question`, it may answer no other."""
        if not (words := split(line)):
            raise Refused('The line is empty. "help" lists what can be typed.')
        if keyword(words[0]) == "odds":
            note = odds.of_line(*self._now(), viewer, words[1:])
            return Reply(self.view(viewer).revision, (note,))
        if keyword(words[0]) in ("help", "?"):
            notes = self.help(" ".join(words[1:]), viewer).notes(in_full=len(words) > 1)
            return Reply(self.view(viewer).revision, notes)
        with self._playing(viewer, " ".join(words)) as at:
            at, words = lines.addressed(at, words)
            if not (found := lines.find_command(at, words)) or found[0].answers:
                _check_question(at.fight, viewer, question)
            lines.read_line(at, words).run(at)
            return at.reply(viewer)

    def answer(
        self,
        question: int,
        verb: str,
        fields: Mapping[str, object],
        viewer: Viewer = THE_GM,
        *,
        words: str = "",
    ) -> Reply:
        """Answer with one of the form's verbs, or with "roll" where real dice are wanted.

        A field that is left out takes its default. The verb "line" has one field, `line`.
        """
        with blaming("words"):
            words = values.text(words, MAX_WORDS, required=False)
        with self._playing(viewer) as at:
            _check_question(at.fight, viewer, question)
            check_turn(at.snapshot, viewer)
            Answering(lines.read_filled(at, verb, fields), words).run(at)
            return at.reply(viewer)

    def command(
        self,
        name: str,
        fields: Mapping[str, object] | None = None,
        viewer: Viewer = THE_GM,
        *,
        revision: int | None = None,
        question: int | None = None,
        before: int | None = None,
    ) -> Reply:
        """One of a view's `commands`, from its fields.

        Given a `revision`, it is refused if the fight has moved on from there. With `before`, it
        is proposed as an amendment, to go in ahead of that entry.
        """
        with naming_fields(), self._playing(viewer) as at:
            kind = commands_of(at.system).called(at, name)
            if revision not in (None, at.fight.numbering(viewer).latest):
                raise AlreadyAnswered("The fight has moved on. Look again: nothing has changed.")
            if kind.answers:
                _check_question(at.fight, viewer, question)
            if before is not None:
                check_allowed(Amend, at)
                command: TableCommand = PutBefore(before, kind, fields or {})
            else:
                kind.check_possible(at)
                command = kind.filled(at, fields or {})
            with blaming(kind.at_fault):
                command.run(at)
            return at.reply(viewer)

    def set_portrait(self, name: str, image: bytes | None, viewer: Viewer = THE_GM) -> str:
        """`image` is from `portrait_from`. The GM's is for all who share that fighter's sheet.

        Returns the name on that sheet.
        """
        with self._playing(viewer) as at:
            named = [(each.name, each) for each in viewer.fighters(at.state)]
            named += [(each.sheet.name, each) for _, each in named[::-1] if viewer.gm]
            fighter = pick(name, list(dict(named[::-1]).items()), "fighter of yours")
            portrait_owners.set_portrait(at.fight, fighter, image, for_all=viewer.gm)
            return str(fighter.sheet.name)

    def rename(self, title: str) -> None:
        """Outside the story, so that no undo takes it back."""
        with self._store.writing() as fight:
            fight.journal.retitle(title)

    def play_out(self, bots: Mapping[str, str] | None = None) -> Reply:
        """Play everyone to the end, or to the limit on unattended play.

        `bots` maps a side to "random", "tactician" or "search".
        """
        with self._store.writing() as fight:
            since, sides = fight.head.revision, line_up(fight.snapshot().state.sides, bots or {})
            bot = team(fight.system, sides)(fight.seed + since)
            return Reply(since, play_on(fight, bot, "auto all"))


def _check_question(fight: SavedFight, viewer: Viewer, question: int | None) -> None:
    if question is not None and question != fight.question_id(viewer):
        raise AlreadyAnswered("That question is already answered. Nothing has changed.")
