"""Adding to the chronicle, and taking lines back."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

from kiai.kernel.offers import AnyField, Number, Text
from kiai.names import listed
from kiai.saga.commands.command import SagaCommand, SagaContext
from kiai.saga.state import AnyState
from kiai.table.commands.amending import MAX_UNDO, repeat


class Note(SagaCommand, frozen=True, tag="note"):
    """Add to the chronicle, which every player can read."""

    usage: ClassVar[str] = "TEXT"
    for_players: ClassVar[bool] = True

    text: str

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        yield Text("text", "text", required=True)

    def run(self, at: SagaContext) -> None:
        at.tell(signed(at, self.text), "narration")


def signed(at: SagaContext, text: str) -> str:
    return text if at.viewer.gm else f"{listed(name for name, _ in at.named)}: {text}"


def balances(before: AnyState, now: AnyState) -> Iterator[str]:
    """Of each member whose XP differs."""
    had = {each.key: each.xp for each in before.members}
    changed = (each for each in now.members if had.get(each.key, each.xp) != each.xp)
    return (f"{each.name} now has {each.xp:,} XP." for each in changed)


class UndoLine(SagaCommand, frozen=True, tag="undo"):
    """Take back the last line, whoever gave it, or several."""

    usage: ClassVar[str] = "[N]"
    at_fault: ClassVar[str] = "count"
    done: ClassVar[str] = "Undone"

    count: int = 1

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        yield Number("count", "how many", 1, MAX_UNDO, 1)

    def run(self, at: SagaContext) -> None:
        repeat(at.saga.undo, self.count, self.word())

    def commit(self, at: SagaContext, line: str) -> None:
        journal, was = at.saga.journal, at.saga.head.shows
        self.run(at)
        for revision in journal.parting(*sorted((was, at.saga.head.shows)))[1]:
            at.notes.append(f"{self.done}: {at.saga.line(revision).gist}")
        at.notes += balances(at.state, at.saga.state())


class RedoLine(UndoLine, frozen=True, tag="redo"):
    """Bring back what was undone."""

    done: ClassVar[str] = "Redone"

    def run(self, at: SagaContext) -> None:
        repeat(at.saga.redo, self.count, self.word())
