"""What a table's commands are given, and the kinds of them."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Literal, TypeAlias

from msgspec.structs import replace

from kiai.commands.command import Command, Context, Ids
from kiai.commands.filling import Found
from kiai.commands.reading import Words
from kiai.contract.system import AnySystem
from kiai.errors import Refused
from kiai.kernel.dice import SeededDice
from kiai.kernel.fight import Fight
from kiai.kernel.offers import AnyField, Option, Target
from kiai.kernel.state import REMOVED, BaseState
from kiai.table.answering import play_on
from kiai.table.apply import Input, apply, play
from kiai.table.history.saved_fight import SavedFight
from kiai.table.output.amendments import Amendment
from kiai.table.output.replies import Reply
from kiai.table.output.rolls import ListedRoll
from kiai.table.output.story import first_words
from kiai.table.seats import NO_FIGHTER, Named, Viewer, names_and_groups, revivable, take_pieces
from kiai.table.snapshot import Snapshot


@dataclass
class TableContext(Context):
    """Who gives a command, and the fight that it is given in."""

    NO_CHARACTER = NO_FIGHTER

    fight: SavedFight
    snapshot: Snapshot
    """The latest one, or an earlier one for a command that is to go into the past."""
    viewer: Viewer
    read: Callable[["TableContext", list[str]], "Command[TableContext]"]
    """Reads a typed line, for the commands that hold one."""
    folder: Path | None = None
    """The folder from which sheets may be read, if there is one."""
    typed: str = ""
    relayed: bool = False
    """Whether it is a player's line that the GM has typed for them."""

    notes: list[str] = field(default_factory=list)
    amendment: Amendment | None = None
    rolls: tuple[ListedRoll, ...] = ()

    def __post_init__(self) -> None:
        self.began_at = self.fight.head

    @property
    def gm(self) -> bool:
        return self.viewer.gm

    @property
    def plays(self) -> bool:
        return bool(self.viewer.characters)

    @property
    def history(self) -> SavedFight:
        return self.fight

    def take_who(self, words: Words, *, removed_too: bool = False) -> Found:
        names = [option.label for option in self.anyone]
        names += [piece.name for piece in revivable(self.state)] if removed_too else []
        take = partial(
            take_pieces, snapshot=self.snapshot, viewer=self.viewer, removed_too=removed_too
        )
        return words.several(take, names)

    def note_rewind(self, done: Literal["Undone", "Redone"]) -> None:
        undone = self.fight.journal.parting(self.fight.head.shows, self.began_at.shows)[1]
        if first := first_words(self.fight, undone):
            self.notes.append(f"Undone, starting with: {first}")

    def reply(self, to: Viewer) -> Reply:
        since = self.fight.numbering(to).number(self.began_at.revision)
        return Reply(since, tuple(self.notes), self.amendment, self.rolls)

    @property
    def system(self) -> AnySystem:
        return self.fight.system

    @property
    def state(self) -> BaseState[Any]:
        return self.snapshot.state

    @cached_property
    def anyone(self) -> tuple[Option, ...]:
        """Each piece, group and side that the viewer may name. A player names only their own."""
        if self.viewer.gm:
            return options_for(names_and_groups(self.state.pieces()))
        own = [each for each in self.viewer.fighters(self.state) if each.out != REMOVED]
        return options_for(names_and_groups(own))

    @cached_property
    def fighters(self) -> tuple[Option, ...]:
        return tuple([option for option in self.anyone if option.value[0] >= 0])

    def rehearse(self, input: Input) -> None:
        """Try it on a copy."""
        copy = self.snapshot.copy()
        apply(input, Fight(self.system, copy.state, SeededDice(0)), copy)

    def refusal_of(self, input: Input) -> str:
        """Why it would be refused."""
        try:
            self.rehearse(input)
        except Refused as refusal:
            return str(refusal).removesuffix(".")
        return ""


def options_for(named: Named) -> tuple[Option, ...]:
    """Those who have several names go by the first."""
    first: dict[Ids, str] = {}
    for name, ids in named:
        first.setdefault(ids, name)
    return tuple([Option(ids, name) for ids, name in first.items()])


def who(options: Iterable[Option], *, optional: bool = False) -> Target:
    return Target("who", "fighter", tuple(options), optional=optional)


TableCommand: TypeAlias = Command[TableContext]


class StoryCommand(TableCommand, frozen=True):
    """A command that adds to the story, and so can also be put into its past."""

    @abstractmethod
    def inputs(self, at: TableContext) -> Sequence[Input]: ...

    def run(self, at: TableContext) -> None:
        fight = at.fight
        for input in self.inputs(at):
            fight.append(play(at.system, fight.seed, fight.snapshot(), input), at.typed)
        at.notes += play_on(fight)


class ForPieces(StoryCommand, frozen=True):
    at_fault = "who"

    who: Ids

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        yield who(at.anyone)


class ForFighters(ForPieces, frozen=True):
    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        yield who(at.fighters)


class Answering(StoryCommand, frozen=True, tag="answer"):
    """An answer to the open question. Its form is the question's, so it is in no registry."""

    answers = True

    input: Input
    words: str = ""
    """The player's own."""

    def inputs(self, at: TableContext) -> Sequence[Input]:
        return [replace(self.input, words=self.words) if self.words else self.input]
