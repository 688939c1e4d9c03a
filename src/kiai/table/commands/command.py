"""What a command is: a form, and what to do once it is filled in."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from msgspec import Struct
from msgspec.structs import replace

from kiai.contract.system import AnySystem
from kiai.errors import Refused
from kiai.kernel.dice import SeededDice
from kiai.kernel.fight import Fight
from kiai.kernel.offers import AnyField, Option, Target
from kiai.kernel.state import REMOVED, BaseState
from kiai.table.answering import play_on
from kiai.table.apply import Input, play
from kiai.table.commands.declared import Declared
from kiai.table.history.timeline import SavedFight
from kiai.table.output.replies import Reply
from kiai.table.seats import Named, Viewer, names_and_groups
from kiai.table.snapshot import Snapshot

Ids = tuple[int, ...]


class Context(Struct, frozen=True, dict=True):
    """Who gives a command, and the fight that it is given in."""

    fight: SavedFight
    snapshot: Snapshot
    """The latest one, or an earlier one for a command that is to go into the past."""
    viewer: Viewer
    read: Callable[["Context", list[str]], "Command"]
    """Reads a typed line, for the commands that hold one."""
    folder: Path | None = None
    """Where sheets may be read from, if anywhere."""
    typed: str = ""
    relayed: bool = False
    """Whether it is a player's line that the GM has typed for them."""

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
        input.apply(Fight(self.system, copy.state, SeededDice(0)), copy)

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


class Command(Declared[Context], frozen=True):
    answers: ClassVar[bool] = False
    """Whether it answers the open question, and so must not be played on a later one."""

    @abstractmethod
    def run(self, at: Context) -> Reply: ...


class Edit(Command, frozen=True):
    """A command that adds to the story, and so can also be put into its past."""

    @abstractmethod
    def inputs(self, at: Context) -> Sequence[Input]: ...

    def run(self, at: Context) -> Reply:
        fight, since = at.fight, at.fight.head.revision
        for input in self.inputs(at):
            fight.append(play(at.system, fight.seed, fight.snapshot(), input), at.typed)
        return Reply(since, play_on(fight))


class ForPieces(Edit, frozen=True):
    at_fault: ClassVar[str] = "who"

    who: Ids

    @classmethod
    def fields(cls, at: Context) -> Iterable[AnyField]:
        yield who(at.anyone)


class ForFighters(ForPieces, frozen=True):
    @classmethod
    def fields(cls, at: Context) -> Iterable[AnyField]:
        yield who(at.fighters)


class Answering(Edit, frozen=True, tag="answer"):
    """An answer to the open question. Its form is the question's, so it is in no registry."""

    answers: ClassVar[bool] = True

    input: Input
    words: str = ""
    """The player's own."""

    def inputs(self, at: Context) -> Sequence[Input]:
        return [replace(self.input, words=self.words) if self.words else self.input]
