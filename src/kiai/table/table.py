"""One live fight. The terminal, the web page and other programs all come through here."""

import os
import secrets
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path
from types import TracebackType
from typing import Self

import msgspec
from msgspec import Struct

from kiai.bots.outlook import Outlook
from kiai.bots.teams import line_up, team
from kiai.bots.unattended import Bot, decision_cap
from kiai.encounter.loading import Encounter
from kiai.encounter.values import whole_number
from kiai.errors import AlreadyAnswered, Refused
from kiai.kernel.system import AnySystem
from kiai.names import counted, keyword
from kiai.table import carrying, chances, controls, lines, revising
from kiai.table.amending import Amendment
from kiai.table.commands import Line
from kiai.table.journal import Journal, Links, Record
from kiai.table.moment import Controls, Moment
from kiai.table.playing import Input, Start, play
from kiai.table.reports import Report, Story, report, told
from kiai.table.saved import SavedFight
from kiai.table.seats import THE_GM, Viewer, names_and_groups, take_pieces
from kiai.table.words import split, take_name

TABLE_LINES = {
    "auto": "The tactician answers the open question, or Kiai makes the roll.",
    "auto all": "The tactician plays everyone, to the end.",
    "odds ATTACK": "An attack's chance to hit and its usual damage, without making it.",
    "undo [N]": "Take back one whole line, or several.",
    "redo [N]": "Play it again.",
    "amend REVISION [before] LINE": "Show what correcting an entry, or adding one, would change.",
    "amend REVISION drop": "Show what taking an edit out would change.",
    "rolls [REVISION]": "List rolls, each with its number.",
    "replace ROLL FACES": "Show what other faces would change.",
    "amend accept": "Make it so.",
}

MAX_UNDO = 100_000
UNFINISHED = "Unfinished: the limit on unattended play has been reached. The fight is still open."


class Reply(Struct, frozen=True):
    """What a line has done, beside adding to the story."""

    since: int
    """The revision before it."""
    notes: tuple[str, ...] = ()
    amendment: Amendment | None = None


class Table:
    """Every accepted line is stored before the call returns, and a refused one changes nothing."""

    def __init__(self, journal: Journal, folder: Path | None = None) -> None:
        self._fight = SavedFight(journal)
        self.sheets = folder
        """The folder from which the GM's `add` may read a sheet file."""
        self._lock = threading.RLock()

    @classmethod
    def new(
        cls,
        encounter: Encounter,
        path: str | os.PathLike[str] | None = None,
        *,
        seed: int | None = None,
        real_dice: Iterable[str] = (),
    ) -> Self:
        """Start a fight, in a new file or else in memory. `real_dice` names who rolls their own."""
        seed = secrets.randbits(63) if seed is None else seed
        system, moment = encounter.system, Moment(encounter.start())
        ids = [id for name in real_dice for id in take_pieces(split(name), moment, THE_GM)]
        moment.controls = Controls(real_dice={id: "real" for id in ids if id >= 0})
        file = None if path is None else Path(path)
        with Journal.creating(file, system.id, seed) as journal:
            before = Links(0, 0, None, None, None, 0, system.state_version)
            journal.append(before, Record({"do": "set up"}), msgspec.json.encode(moment))
            table = cls(journal, file.parent if file else None)
            table._fight.append(play(system, seed, moment, Start()))
        return table

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        journal = Journal.open(Path(path))
        try:
            table = cls(journal, Path(path).parent)
            table._fight.moment()
        except BaseException:
            journal.close()
            raise
        return table

    def close(self) -> None:
        with self._lock:
            self._fight.journal.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self.close()

    @property
    def system(self) -> AnySystem:
        return self._fight.system

    @property
    def seed(self) -> int:
        """It fixes every automatic roll, so players must not learn it."""
        return self._fight.seed

    # Looking

    def now(self) -> tuple[Links, Moment]:
        with self._lock:
            self._fight.refresh()
            return self._fight.head, self._fight.moment()

    def player(self, name: str) -> Viewer:
        """The player of a fighter, a group or a side."""
        moment, words = self.now()[1], split(name)
        fighters = moment.state.fighters
        named = names_and_groups(fighters)
        ids = take_name(words, named, "fighter")
        if words:
            raise Refused(f'There is no fighter "{name}".')
        return Viewer(characters=tuple(dict.fromkeys(fighters[id].character for id in ids)))

    def view(self, viewer: Viewer = THE_GM) -> Report:
        head, moment = self.now()
        return report(self.system, moment, viewer, head.revision, head.question)

    def story(self, viewer: Viewer = THE_GM, since: int = 0) -> Story:
        """What the viewer may know of all that has happened after a revision."""
        return self._story(*self.now(), viewer, since)

    def look(self, viewer: Viewer, since: int, most: int | None = None) -> tuple[Report, Story]:
        """A view and the story up to it, which agree even if another process is playing."""
        head, moment = self.now()
        view = report(self.system, moment, viewer, head.revision, head.question)
        return view, self._story(head, moment, viewer, since, most)

    def _story(
        self, head: Links, moment: Moment, viewer: Viewer, since: int, most: int | None = None
    ) -> Story:
        if not 0 <= since <= head.revision:
            raise Refused(f"The revisions run from 0 to {head.revision}.")
        journal, seat = self._fight.journal, viewer.seat(moment)
        with self._lock:
            seen = journal.links(since).shows
            common, later = journal.parting(seen, head.shows)
            heard = [
                told(each, journal.record(each), moment, seat)
                for each in later[-most if most else 0 :]
            ]
        entries = [each for each in heard if each.events or each.silent]
        return Story(common if common != seen else None, entries)

    def outlook(self, verb: str, fields: Mapping[str, object], viewer: Viewer = THE_GM) -> Outlook:
        """The odds of an attack with which the open question could be answered."""
        return chances.of_form(self.system, self.now()[1], viewer, verb, fields)

    def survivors(self) -> str:
        """Those still standing, wounds included, as the text of a new encounter file."""
        return carrying.survivors(self.system, self.now()[1].state)

    # Playing

    def do(self, line: str, viewer: Viewer = THE_GM, question: int | None = None) -> Reply:
        """One line, as typed at the prompt. Given a `question`, it may answer no other."""
        if not (words := split(line)):
            raise Refused('The line is empty. "help" lists what can be typed.')
        if keyword(words[0]) == "odds":
            head, moment = self.now()
            outlook = chances.of_line(self.system, moment, viewer, words[1:])
            return Reply(head.revision, (str(outlook),))
        with self._lock, self._fight.one_line():
            fight = self._fight
            since, typed = fight.head.revision, " ".join(words)
            read = lines.addressed(Line(self.system, fight.moment(), viewer, words, self.sheets))
            if reply := self._go_back(read):
                return reply
            if [keyword(word) for word in read.words] == ["auto", "all"]:
                _only_the_gm(read.viewer, "auto all")
                self._check_question(question)
                lines.check_turn(fight.moment(), viewer)
                return Reply(since, self._play_unattended(self.system.tactician, typed))
            if not lines.is_command(read):
                self._check_question(question)
            return self._play(lines.read_line(read), typed, viewer)

    def answer(
        self, question: int, verb: str, fields: Mapping[str, object], viewer: Viewer = THE_GM
    ) -> Reply:
        """Answer with one of the form's verbs. A field that is left out takes its default."""
        with self._lock, self._fight.one_line():
            self._check_question(question)
            moment = self._fight.moment()
            input = lines.read_filled_form(self.system, moment, viewer, verb, fields)
            return self._play(input, viewer=viewer)

    def play_out(self, bots: Mapping[str, str] | None = None) -> Reply:
        """Play everyone to the end, or to the limit on unattended play.

        `bots` maps a side to "random", "tactician" or "search".
        """
        with self._lock, self._fight.one_line():
            since, sides = (
                self._fight.head.revision,
                line_up(self._fight.moment().state, bots or {}),
            )
            bot = team(self.system, sides)(self.seed + since)
            return Reply(since, self._play_unattended(bot, "auto all"))

    def _check_question(self, question: int | None) -> None:
        if question is not None and question != self._fight.head.question:
            raise AlreadyAnswered("That question is already answered. Nothing has changed.")

    def _play(self, input: Input, typed: str = "", viewer: Viewer = THE_GM) -> Reply:
        fight = self._fight
        since, asked = fight.head.revision, fight.head.question
        fight.append(play(self.system, self.seed, fight.moment(), input), typed)
        notes, moment = self._play_unattended(), fight.moment()
        is_news = fight.head.question != asked or isinstance(input, controls.Order)
        if is_news and viewer.may_answer(moment) and not moment.wanted:
            notes += tuple(controls.passed_over(moment))
        return Reply(since, notes)

    def _play_unattended(self, everyone: Bot | None = None, typed: str = "") -> tuple[str, ...]:
        """Go on for as long as a bot or a standing order has the answer."""
        fight, system = self._fight, self.system
        for _ in range(decision_cap(fight.moment().state)):
            if (moment := fight.moment()).state.over:
                return ()
            if everyone:
                input: Input | None = lines.by_bot(system, moment, everyone)
            else:
                input = lines.unattended(system, moment)
            if input is None:
                return ()
            fight.append(play(system, self.seed, moment, input, by_hand=not everyone), typed)
            typed = ""
        return () if fight.moment().state.over else (UNFINISHED,)

    def _go_back(self, line: Line) -> Reply | None:
        """The GM's lines that look into the story or rewrite it. None if it is not one of them."""
        fight = self._fight
        since, (command, *words) = fight.head.revision, [keyword(w) for w in line.words]
        if command not in ("undo", "redo", "rolls", "amend", "replace"):
            return None
        _only_the_gm(line.viewer, command)
        if command == "rolls":
            return Reply(since, tuple(revising.rolls(fight, line.words[1:])))
        if command in ("undo", "redo"):
            shown = fight.head.shows
            for done in range(whole_number(" ".join(words), 1, MAX_UNDO) if words else 1):
                if not (fight.undo() if command == "undo" else fight.redo()):
                    left = f"only {counted(done, 'line')}" if done else "nothing"
                    raise Refused(f"There {'are' if done > 1 else 'is'} {left} to {command}.")
            return Reply(since, revising.undone(fight, shown) if command == "undo" else ())
        if words == ["cancel"]:
            fight.journal.propose(None)
            return Reply(since, ("Nothing has changed.",))
        if words != ["accept"]:
            amendment = revising.Revision(fight, line).preview()
            fight.journal.propose(f"{since} {' '.join(line.words)}")
            return Reply(since, amendment=amendment)
        shown_at, _, proposed = (fight.journal.proposal() or "").partition(" ")
        if not proposed:
            raise Refused('There is no amendment to accept. "amend REVISION LINE" shows one.')
        if shown_at != str(since):
            raise Refused(f'The fight has moved on. Look at it again first: "{proposed}".')
        line.words = split(proposed)
        revising.Revision(fight, line).accept(proposed)
        fight.journal.propose(None)
        return Reply(since, self._play_unattended())


def _only_the_gm(viewer: Viewer, command: str) -> None:
    if not viewer.gm:
        raise Refused(f'Only the GM may use "{command}".')
