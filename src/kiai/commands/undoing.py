"""Undo and redo, at a table or in a saga."""

from collections.abc import Callable, Iterable

from kiai.commands.command import Command, Context
from kiai.errors import Refused
from kiai.kernel.offers import AnyField, Number
from kiai.names import counted

MAX_UNDO = 100_000


class Undo(Command[Context], frozen=True, tag="undo"):
    """Take back one whole line, or several."""

    at_fault = "count"

    count: int = 1

    @classmethod
    def fields(cls, at: Context) -> Iterable[AnyField]:
        yield Number("count", "how many", 1, MAX_UNDO, 1)

    def run(self, at: Context) -> None:
        self.repeat(at.history.undo)
        at.note_rewind("Undone")

    def repeat(self, step: Callable[[], bool]) -> None:
        for done in range(self.count):
            if not step():
                left = f"only {counted(done, 'line')}" if done else "nothing"
                raise Refused(f"There {'are' if done > 1 else 'is'} {left} to {self.word()}.")


class Redo(Undo, frozen=True, tag="redo"):
    """Bring back what was undone."""

    def run(self, at: Context) -> None:
        self.repeat(at.history.redo)
        at.note_rewind("Redone")
