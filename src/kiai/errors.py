"""The mistakes that a user can make. Any other exception is a fault in Kiai."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeAlias

KeyPath: TypeAlias = tuple[str | int, ...]
"""The way to a value through nested tables and lists, as in ("fighter", 0, "hits")."""

FAULT = "Kiai has a fault. Nothing was changed; the terminal has the details."
"""What a user is told of any other exception."""


class Problem(NamedTuple):
    path: KeyPath
    message: str
    where: str = ""
    """The path in words, as in 'fighter "Joe", hits'."""

    def __str__(self) -> str:
        return f"{self.where}: {self.message}" if self.where else self.message


class KiaiError(Exception):
    """A user's mistake. The message is written for them, and nothing has changed."""

    problems: Sequence[Problem] = ()
    """What is wrong in a file, key by key."""
    path: KeyPath = ()
    """The field at fault, if it was a form that was refused."""
    reason: str = ""
    """The message without that field's name, if it starts with it."""

    @classmethod
    def of(cls, problems: Sequence[Problem]) -> Self:
        error = cls("\n".join(map(str, problems)))
        error.problems = problems
        return error


@contextmanager
def blaming(field: str) -> Iterator[None]:
    """A mistake inside is that field's, unless one further in has already been blamed."""
    try:
        yield
    except KiaiError as error:
        error.path = error.path or ((field,) if field else ())
        raise


@contextmanager
def naming_fields() -> Iterator[None]:
    """A mistake inside starts with its field's name, for whoever has no form to see it on."""
    try:
        yield
    except KiaiError as error:
        if error.path:
            name = f"{'.'.join(map(str, error.path))}: "
            error.reason = str(error).removeprefix(name)
            error.args = (name + error.reason,)
        raise


class DiceError(KiaiError):
    """A dice expression, or the faces given for one, cannot be used."""


class EncounterError(KiaiError):
    """An encounter or sheet cannot be read. The message has one line for each problem."""


class Mendable(EncounterError):
    """What each mistake in a file was meant to be is clear, and the message says what that is."""

    def __init__(self, message: str, mended: dict[str, Any], *, opens: bool = False) -> None:
        super().__init__(message)
        self.mended = mended
        self.opens = opens
        """Whether the file could also be opened as it is."""


class Refused(KiaiError):
    """A line or an answer is not allowed just now."""

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.path = (field,) if field else ()


def refuse_for(reason: str | None) -> None:
    """Refuse, if there is a reason."""
    if reason:
        raise Refused(f"{reason}.")


class SaveError(KiaiError):
    """A save, or another of the data folder's files, cannot be made, read or written."""

    def __init__(self, file: object, trouble: str) -> None:
        super().__init__(file, trouble)
        self.file, self.trouble = str(file), trouble

    def __str__(self) -> str:
        return f"{self.file}: {self.trouble}"

    def within(self, folder: Path) -> str:
        """The message for someone who need not know where the folder is."""
        file = Path(self.file)
        return (
            f"{file.relative_to(folder) if file.is_relative_to(folder) else file}: {self.trouble}"
        )


class NoAnswer(Refused):
    """A line starts with no verb of the open question."""


class AlreadyAnswered(Refused):
    """An answer names a question that is no longer the open one."""


class TooMuchAtOnce(Refused):
    """One visitor has asked for more than their share of the server."""


class NoSuchLink(Refused):
    """A token is wrong, or has been revoked."""

    def __init__(self) -> None:
        super().__init__("This link does not work, or no longer does. Ask your GM for a new one.")
