"""The GM's commands that look into the story, or rewrite it."""

import dataclasses
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import Literal

import msgspec

from kiai.commands.reading import Given, Words
from kiai.commands.words import MAX_LINE, split
from kiai.errors import NoAnswer, Refused, blaming
from kiai.kernel.offers import AnyField, Number, OneOf, Option, Text
from kiai.kernel.records import MAX_NUMBER
from kiai.names import counted, keyword
from kiai.table.answering import play_on
from kiai.table.commands.command import StoryCommand, TableCommand, TableContext
from kiai.table.dice import read_roll
from kiai.table.history import amend
from kiai.table.history.amend import Rewrite
from kiai.table.inputs.stored import Correction, Proposal
from kiai.table.output.rolls import recent_rolls, rolls_of


def _entry(*, optional: bool = False) -> Number:
    return Number("entry", "entry", 1, MAX_NUMBER, optional=optional)


class ListRolls(TableCommand, frozen=True, tag="rolls"):
    """List an entry's rolls or the latest ones, each with its number."""

    at_fault = "entry"

    entry: int = 0

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        yield _entry(optional=True)

    def run(self, at: TableContext) -> None:
        fight = at.fight
        if self.entry:
            amend.in_story(fight, self.entry)
        at.rolls = tuple(rolls_of(fight, self.entry) if self.entry else recent_rolls(fight))
        at.notes += [*map(str, at.rolls)] or ["No dice were rolled."]


class Correcting(TableCommand, frozen=True):
    """It only shows what would change, until that is accepted."""

    entry: int

    @abstractmethod
    def rewrite(self, at: TableContext) -> Rewrite: ...

    def run(self, at: TableContext) -> None:
        with blaming("entry"):
            amend.in_story(at.fight, self.entry)
        rewrite = self.rewrite(at)
        proposal = Proposal(at.fight.head.revision, rewrite.correction, at.typed)
        at.fight.journal.propose(msgspec.json.encode(proposal).decode())
        at.amendment = rewrite.preview()


def _with_edit(
    at: TableContext,
    entry: int,
    how: Literal["instead", "before"],
    read: Callable[[TableContext], TableCommand],
) -> Rewrite:
    """The edit is read as the fight then stood."""
    then = dataclasses.replace(at, snapshot=amend.snapshot_before(at.fight, entry))
    if not isinstance(edit := read(then), StoryCommand):
        raise Refused(
            f'"{edit.word()}" is not an edit or an answer, so it cannot go into the story.'
        )
    inputs = tuple(msgspec.to_builtins(input) for input in edit.inputs(then))
    return Rewrite(at.fight, Correction(entry, how, inputs))


class Amend(Correcting, frozen=True, tag="amend"):
    """Show what correcting an entry, adding one before it or dropping an edit would change."""

    usage = "REVISION LINE|before LINE|drop"
    at_fault = "line"

    how: Literal["instead", "before", "drop"] = "instead"
    line: str = ""

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        ways = tuple(Option(word, word) for word in ("instead", "before", "drop"))
        yield _entry()
        yield OneOf("how", "way", ways, "instead")
        yield Text("line", "line", longest=MAX_LINE)

    @classmethod
    def read(cls, at: TableContext, words: Words) -> Given:
        if len(words.left) < 2:
            raise Refused(_WHICH_ENTRY)
        entry, how = words.left.pop(0).strip("#[]"), keyword(words.left[0])
        if how == ("before" if words.left[1:] else "drop"):
            del words.left[0]
            return {"entry": entry, "how": how, "line": words.rest()}
        return {"entry": entry, "line": words.rest()}

    def rewrite(self, at: TableContext) -> Rewrite:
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

    edit: type[TableCommand]
    given: Mapping[str, object]

    def rewrite(self, at: TableContext) -> Rewrite:
        return _with_edit(at, self.entry, "before", lambda then: self.edit.filled(then, self.given))


class ReplaceRoll(Correcting, frozen=True, tag="replace"):
    """Show what other faces for a roll would change."""

    usage = "ROLL FACES"
    at_fault = "faces"

    faces: str
    roll: int = 0

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        yield _entry()
        yield Number("roll", "roll", 0, MAX_NUMBER, 0)
        yield Text("faces", "faces", longest=MAX_LINE, required=True)

    @classmethod
    def read(cls, at: TableContext, words: Words) -> Given:
        if len(words.left) < 2:
            raise Refused(_WHICH_ENTRY)
        entry, _, roll = words.left.pop(0).partition(".")
        words.skip("with")
        return {"entry": entry.strip("#[]"), "roll": roll, "faces": words.rest()}

    def rewrite(self, at: TableContext) -> Rewrite:
        rolls = at.fight.journal.entry(self.entry).rolls
        number = self.roll or int(len(rolls) == 1)
        if not 1 <= number <= len(rolls):
            raise Refused(
                f'Entry {self.entry} has {counted(len(rolls), "roll")}. "rolls {self.entry}" '
                "lists them, each with its number.",
                field="roll",
            )
        rolled, _ = read_roll(rolls[number - 1].wanted, self.faces.split())
        return Rewrite(at.fight, Correction(self.entry, "roll", roll=number, rolled=rolled))


class Accept(TableCommand, frozen=True, tag="amend accept"):
    """Make the amendment that was last shown."""

    aliases = ("replace accept",)

    def run(self, at: TableContext) -> None:
        fight = at.fight
        if not (proposal := fight.proposal()):
            raise Refused('There is no amendment to accept. "amend REVISION LINE" shows one.')
        if proposal.shown_at != fight.head.revision:
            again = f': "{proposal.typed}"' if proposal.typed else ""
            raise Refused(f"The fight has moved on. Look at it again first{again}.")
        if proposal.correction:
            rewrite = Rewrite(fight, proposal.correction)
        else:
            command = at.read(at, split(proposal.typed))
            assert isinstance(command, Correcting)
            rewrite = command.rewrite(at)
        rewrite.accept(proposal.typed)
        fight.journal.propose(None)
        at.notes += play_on(fight)


class Cancel(TableCommand, frozen=True, tag="amend cancel"):
    """Forget the amendment that was last shown."""

    aliases = ("replace cancel",)

    def run(self, at: TableContext) -> None:
        at.fight.journal.propose(None)
        at.notes.append("Nothing has changed.")


_WHICH_ENTRY = (
    'Say which entry and how: "amend 41 LINE", "amend 41 before LINE", "amend 41 drop" or '
    '"replace 41.2 FACES". "log" and "rolls" show the numbers.'
)
