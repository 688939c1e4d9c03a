"""What a command is: a form, the line that fills it, and what to do once it is filled in."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import ClassVar, Generic, Literal, Protocol, Self, TypeAlias, TypeVar

import msgspec

from kiai.commands.filling import Found, read_fields
from kiai.commands.reading import Given, Words
from kiai.errors import Refused, refuse_for
from kiai.kernel.offers import AnyField, Offer, OneOf, Target, Text, is_required
from kiai.kernel.steps import Worded
from kiai.names import quoted

Ids: TypeAlias = tuple[int, ...]


class History(Protocol):
    def undo(self) -> bool: ...

    def redo(self) -> bool: ...


class Context(ABC):
    """Who gives a command, and what they give it in."""

    NO_CHARACTER: ClassVar[str]
    """The refusal for a player who has none."""

    notes: list[str]
    """Messages for whoever gave the command. They do not go into the story."""

    @property
    @abstractmethod
    def gm(self) -> bool: ...

    @property
    @abstractmethod
    def plays(self) -> bool:
        """Whether they have a character."""

    @property
    @abstractmethod
    def history(self) -> History: ...

    @abstractmethod
    def take_who(self, words: Words) -> Found:
        """Read one or several of those whom they may name."""

    @abstractmethod
    def note_rewind(self, done: Literal["Undone", "Redone"]) -> None:
        """Say what has just been taken back, or brought back."""


At = TypeVar("At", bound=Context, contravariant=True)


class Command(Worded, Generic[At], frozen=True, tag_field="command"):
    """Its fields are its form's."""

    for_players: ClassVar[bool] = False
    answers: ClassVar[bool] = False
    """Whether it answers the open question, and so must not be played on a later one."""
    at_fault: ClassVar[str] = ""
    """The field to blame if it is refused, each field being right by itself."""
    usage: ClassVar[str | None] = None
    """What follows its word in a line, if that is not its fields in order."""

    @classmethod
    def barred(cls, at: At) -> str:
        """Why it is ruled out just now, however it is filled in."""
        return ""

    @classmethod
    def fields(cls, at: At) -> Iterable[AnyField]:
        return ()

    @classmethod
    def read(cls, at: At, words: Words) -> Given:
        """Sort the words of a line into its fields. By default they come in order."""
        given: Given = {}
        for field in cls.fields(at):
            if not (words.left or is_required(field)):
                continue
            if isinstance(field, Target):
                given[field.name] = at.take_who(words)
            elif isinstance(field, OneOf):
                given[field.name] = words.option(field)
            elif isinstance(field, Text):
                given[field.name] = words.rest()
            elif words.left:
                given[field.name] = words.left.pop(0).strip("#[]")
        return given

    @abstractmethod
    def run(self, at: At) -> None: ...

    @classmethod
    def how_to_type(cls) -> str:
        fields = msgspec.structs.fields(cls)
        blanks = (f.name.upper() if f.required else f"[{f.name.upper()}]" for f in fields)
        return " ".join([cls.word(), *(blanks if cls.usage is None else [cls.usage])])

    @classmethod
    def offer(cls, at: At) -> Offer:
        fields = tuple(cls.fields(at))
        reasons = (field.why_unfillable() for field in fields)
        reason = cls.barred(at) or next(filter(None, reasons), "")
        return Offer(cls.word(), cls.help(), fields, reason, cls.aliases)

    @classmethod
    def check_possible(cls, at: At) -> None:
        refuse_for(cls.barred(at))

    @classmethod
    def from_line(cls, at: At, typed: Iterable[str]) -> Self:
        """`typed` is what follows its word."""
        given = cls.read(at, words := Words(list(typed)))
        if words.left:
            raise Refused(f'{quoted(words.rest())} fits nothing in "{cls.how_to_type()}".')
        return cls.filled(at, given)

    @classmethod
    def filled(cls, at: At, given: Mapping[str, object]) -> Self:
        """A field that is left out takes its default."""
        offer = Offer(cls.word(), "", tuple(cls.fields(at)))
        values = read_fields(offer, given)
        for field in offer.fields:
            if field.name not in values and is_required(field):
                raise Refused(f'"{cls.word()}" needs its {field.label}.', field=field.name)
            if type(value := values.get(field.name)) is int and (why := field.why_not(value)):
                raise Refused(f"{why}.", field=field.name)
        return cls(**values)
