"""The GM's commands that look into the story, take it back or rewrite it."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import ClassVar, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from kiai.commands.words import MAX_LINE, split
from kiai.errors import NoAnswer, Refused, blaming
from kiai.journal.file import Lineage
from kiai.kernel.offers import AnyField, Number, OneOf, Option, Text
from kiai.kernel.records import MAX_NUMBER
from kiai.names import counted
from kiai.table.answering import play_on
from kiai.table.commands.command import Command, Context, Edit
from kiai.table.dice import read_roll
from kiai.table.history import amend
from kiai.table.history.amend import Correction, Rewrite
from kiai.table.history.timeline import SavedFight
from kiai.table.output.replies import Reply
from kiai.table.output.rolls import recent_rolls, rolls_of
from kiai.table.output.story import first_words

MAX_UNDO = 100_000


class Undo(Command, frozen=True, tag="undo"):
    """Take back one whole line, or several."""

    at_fault: ClassVar[str] = "count"

    count: int = 1

    @classmethod
    def fields(cls, at: Context) -> Iterable[AnyField]:
        yield Number("count", "how many", 1, MAX_UNDO, 1)

    def run(self, at: Context) -> Reply:
        fight, was = at.fight, at.fight.head
        repeat(fight.undo, self.count, "undo")
        return undone_since(fight, was)


def undone_since(fight: SavedFight, was: Lineage) -> Reply:
    first = first_words(fight, fight.journal.parting(fight.head.shows, was.shows)[1])
    return Reply(was.revision, (f"Undone, starting with: {first}",) if first else ())


class Redo(Undo, frozen=True, tag="redo"):
    """Play again what was undone."""

    def run(self, at: Context) -> Reply:
        since = at.fight.head.revision
        repeat(at.fight.redo, self.count, "redo")
        return Reply(since)


def repeat(step: Callable[[], bool], count: int, word: str) -> None:
    for done in range(count):
        if not step():
            left = f"only {counted(done, 'line')}" if done else "nothing"
            raise Refused(f"There {'are' if done > 1 else 'is'} {left} to {word}.")


def _entry(*, optional: bool = False) -> Number:
    return Number("entry", "entry", 1, MAX_NUMBER, optional=optional)


class ListRolls(Command, frozen=True, tag="rolls"):
    """List an entry's rolls or the latest ones, each with its number."""

    at_fault: ClassVar[str] = "entry"

    entry: int = 0

    @classmethod
    def fields(cls, at: Context) -> Iterable[AnyField]:
        yield _entry(optional=True)

    def run(self, at: Context) -> Reply:
        fight = at.fight
        if self.entry:
            amend.in_story(fight, self.entry)
        rolls = tuple(rolls_of(fight, self.entry) if self.entry else recent_rolls(fight))
        notes = tuple(map(str, rolls)) or ("No dice were rolled.",)
        return Reply(fight.head.revision, notes, rolls=rolls)


class Proposal(Struct, frozen=True):
    """The correction that the GM has been shown, and has yet to accept."""

    shown_at: int
    correction: Correction
    typed: str


class Correcting(Command, frozen=True):
    """It only shows what would change, until that is accepted."""

    entry: int

    @abstractmethod
    def rewrite(self, at: Context) -> Rewrite: ...

    def run(self, at: Context) -> Reply:
        with blaming("entry"):
            amend.in_story(at.fight, self.entry)
        rewrite, since = self.rewrite(at), at.fight.head.revision
        proposal = Proposal(since, rewrite.correction, at.typed)
        at.fight.journal.propose(msgspec.json.encode(proposal).decode())
        return Reply(since, amendment=rewrite.preview())


def _with_edit(
    at: Context, entry: int, how: Literal["instead", "before"], read: Callable[[Context], Command]
) -> Rewrite:
    """The edit is read as the fight then stood."""
    then = replace(at, snapshot=amend.snapshot_before(at.fight, entry))
    if not isinstance(edit := read(then), Edit):
        raise Refused(
            f'"{edit.word()}" is not an edit or an answer, so it cannot go into the story.'
        )
    inputs = tuple(msgspec.to_builtins(input) for input in edit.inputs(then))
    return Rewrite(at.fight, Correction(entry, how, inputs))


class Amend(Correcting, frozen=True, tag="amend"):
    """Show what correcting an entry, adding one before it or dropping an edit would change."""

    at_fault: ClassVar[str] = "line"

    how: Literal["instead", "before", "drop"] = "instead"
    line: str = ""

    @classmethod
    def fields(cls, at: Context) -> Iterable[AnyField]:
        ways = tuple(Option(word, word) for word in ("instead", "before", "drop"))
        yield _entry()
        yield OneOf("how", "way", ways, "instead")
        yield Text("line", "line", longest=MAX_LINE)

    def rewrite(self, at: Context) -> Rewrite:
        """An attack is told in the defender's entry, so the line may be for an earlier one."""
        if self.how == "drop":
            return Rewrite(at.fight, Correction(self.entry, "drop"))
        if not (words := split(self.line)):
            raise Refused("Say what should have been done.")
        instead, refusals = self.how == "instead", []
        for entry in amend.back_to_its_action(at.fight, self.entry) if instead else [self.entry]:
            try:
                return _with_edit(at, entry, self.how, lambda then: at.read(then, words))
            except Refused as refusal:
                refusals.append(refusal)
        raise next((each for each in refusals if not isinstance(each, NoAnswer)), refusals[0])


class PutBefore(Correcting, frozen=True):
    """Any edit's form, sent for an earlier place in the story."""

    edit: type[Command]
    given: Mapping[str, object]

    def rewrite(self, at: Context) -> Rewrite:
        return _with_edit(at, self.entry, "before", lambda then: self.edit.filled(then, self.given))


class ReplaceRoll(Correcting, frozen=True, tag="replace"):
    """Show what other faces for a roll would change."""

    at_fault: ClassVar[str] = "faces"

    faces: str
    roll: int = 0

    @classmethod
    def fields(cls, at: Context) -> Iterable[AnyField]:
        yield _entry()
        yield Number("roll", "roll", 0, MAX_NUMBER, 0)
        yield Text("faces", "faces", longest=MAX_LINE, required=True)

    def rewrite(self, at: Context) -> Rewrite:
        rolls = at.fight.journal.entry(self.entry).rolls
        number = self.roll or int(len(rolls) == 1)
        with blaming("roll"):
            if not 1 <= number <= len(rolls):
                raise Refused(
                    f'Entry {self.entry} has {counted(len(rolls), "roll")}. "rolls {self.entry}" '
                    "lists them, each with its number."
                )
        rolled, _ = read_roll(rolls[number - 1].wanted, self.faces.split())
        return Rewrite(at.fight, Correction(self.entry, "roll", roll=number, rolled=rolled))


class Accept(Command, frozen=True, tag="amend accept"):
    """Make the amendment that was last shown."""

    aliases: ClassVar[tuple[str, ...]] = ("replace accept",)

    def run(self, at: Context) -> Reply:
        fight, since = at.fight, at.fight.head.revision
        proposal = _proposal(at)
        if proposal.shown_at != since:
            again = f': "{proposal.typed}"' if proposal.typed else ""
            raise Refused(f"The fight has moved on. Look at it again first{again}.")
        Rewrite(fight, proposal.correction).accept(proposal.typed)
        fight.journal.propose(None)
        return Reply(since, play_on(fight))


def _proposal(at: Context) -> Proposal:
    """The first release stored the revision and the GM's line."""
    if not (stored := at.fight.journal.proposal()):
        raise Refused('There is no amendment to accept. "amend REVISION LINE" shows one.')
    shown_at, _, typed = stored.partition(" ")
    if shown_at.isdecimal() and isinstance(command := at.read(at, split(typed)), Correcting):
        return Proposal(int(shown_at), command.rewrite(at).correction, typed)
    with at.fight.journal.decoding():
        return msgspec.json.decode(stored, type=Proposal)


class Cancel(Command, frozen=True, tag="amend cancel"):
    """Forget the amendment that was last shown."""

    aliases: ClassVar[tuple[str, ...]] = ("replace cancel",)

    def run(self, at: Context) -> Reply:
        at.fight.journal.propose(None)
        return Reply(at.fight.head.revision, ("Nothing has changed.",))
