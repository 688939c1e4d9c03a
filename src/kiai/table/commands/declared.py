"""A command as a form, at a table or in a saga."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Generic, Self, TypeVar

from kiai.commands.filling import read_fields
from kiai.errors import Refused, blaming
from kiai.kernel.offers import AnyField, Offer, is_required
from kiai.kernel.steps import Worded

At = TypeVar("At")
"""Who gives the command, and what they give it in."""


class Declared(Worded, Generic[At], frozen=True, tag_field="command"):
    """Its fields are the form's."""

    for_players: ClassVar[bool] = False
    at_fault: ClassVar[str] = ""
    """The field to blame if it is refused, each field being right by itself."""

    @classmethod
    def barred(cls, at: At) -> str:
        """Why it is ruled out just now, however it is filled in."""
        return ""

    @classmethod
    def fields(cls, at: At) -> Iterable[AnyField]:
        return ()

    @classmethod
    def offer(cls, at: At) -> Offer:
        fields = tuple(cls.fields(at))
        reasons = (field.why_unfillable() for field in fields)
        reason = cls.barred(at) or next(filter(None, reasons), "")
        return Offer(cls.word(), cls.help(), fields, reason, cls.aliases)

    @classmethod
    def filled(cls, at: At, given: Mapping[str, object]) -> Self:
        """From a filled form. A field that is left out takes its default."""
        return cls(**cls.values_of(at, given))

    @classmethod
    def values_of(cls, at: At, given: Mapping[str, object]) -> dict[str, Any]:
        offer = Offer(cls.word(), "", tuple(cls.fields(at)))
        values = read_fields(offer, given)
        for field in offer.fields:
            with blaming(field.name):
                if field.name not in values and is_required(field):
                    raise Refused(f'"{cls.word()}" needs its {field.label}.')
                if type(value := values.get(field.name)) is int and (why := field.why_not(value)):
                    raise Refused(f"{why}.")
        return values
