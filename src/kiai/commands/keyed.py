"""A command whose form has a field for each key of a table, such as the switches."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Mapping
from typing import ClassVar, Self

from kiai import values
from kiai.commands.command import At, Command
from kiai.commands.reading import Given, Words
from kiai.commands.words import MAX_LINE
from kiai.errors import Refused, blaming
from kiai.kernel.edits.slots import Slot, in_words
from kiai.kernel.offers import AnyField, OneOf, Option, SeveralOf, Text
from kiai.kernel.records import Record
from kiai.kernel.schema import choices_of
from kiai.names import listed, suggestion


class SetKeys(Command[At], frozen=True):
    """The keys that are given change."""

    usage: ClassVar[str | None] = "KEY VALUE"
    owner: ClassVar[str]
    """Whose keys they are, for a refusal."""

    changes: dict[str, str]

    @classmethod
    @abstractmethod
    def slots(cls, at: At) -> Mapping[str, tuple[Slot, Record]]:
        """Each key's slot, and the record that it is in."""

    @classmethod
    def fields(cls, at: At) -> Iterable[AnyField]:
        return (field_for(key, *each) for key, each in cls.slots(at).items())

    @classmethod
    def read(cls, at: At, words: Words) -> Given:
        key = words.key(cls.slots(at), cls.owner)
        return {key: words.rest()}

    @classmethod
    def filled(cls, at: At, given: Mapping[str, object]) -> Self:
        return cls(changes_in(given, cls.slots(at), cls.owner))


def field_for(key: str, slot: Slot, record: Record) -> AnyField:
    """It starts as the record has it."""
    now, label = getattr(record, slot.attribute), key.replace("_", " ")
    options = tuple(Option(choice, choice) for choice in choices_of(slot.kind))
    if isinstance(now, tuple):
        return SeveralOf(key, label, options, now)
    return OneOf(key, label, options, in_words(now)) if options else Text(key, label, in_words(now))


def changes_in(given: Mapping[str, object], known: Collection[str], owner: str) -> dict[str, str]:
    """Each value stays as text, to be read as it would be in a file."""
    changes = {}
    for key, value in given.items():
        with blaming(key):
            if key not in known:
                raise Refused(f'{owner} has no "{key}". {suggestion(key, known)}')
            changes[key] = _as_text(value)
    if not changes:
        raise Refused(f"Set what? Choose from {listed(known, 'or')}.")
    return changes


def _as_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(values.text(item, MAX_LINE, required=False) for item in value) or "none"
    if value is None or isinstance(value, bool):
        return in_words(value)
    return values.text(value, MAX_LINE, required=False) or "none"
