"""A choice as a form: verbs with typed fields, and the reason for whatever is unavailable."""

from abc import abstractmethod
from typing import Any

from msgspec import Struct

from kiai.kernel.records import MAX_NOTE, Point


class Option(Struct, frozen=True, omit_defaults=True):
    value: Any
    label: str
    reason: str = ""
    """Why it cannot be chosen."""
    ally: bool = False
    """Allowed, but never assumed: nobody hits a friend by leaving the target out."""
    note: str = ""
    """What choosing it does."""


class Field(Struct, frozen=True, tag_field="kind"):
    """One blank in a verb. Unless it is `optional` or has a `default`, it must be filled."""

    name: str
    label: str

    @abstractmethod
    def why_not(self, value: Any) -> str: ...

    def why_unfillable(self) -> str:
        return ""


class Number(Field, frozen=True, tag="number"):
    low: int
    high: int
    default: int | None = None
    limit: str = ""
    """What sets `high`, for the refusal."""
    gm_only: bool = False
    step: int = 1
    sensible: int | None = None
    """What a page puts forward where there is no default, if `high` would be rash."""
    caution: str = ""
    """What to know before going past that."""
    dice: bool = False
    """Whether dice, such as "2d6", may be given in its place."""
    optional: bool = False

    @property
    def allowed(self) -> range:
        return range(self.low, self.high + 1, self.step)

    def why_not(self, value: Any) -> str:
        if type(value) is int and value in self.allowed:
            return ""
        allowed = f"{self.low:,}" + (f" to {self.high:,}" if self.high > self.low else "")
        allowed += f", in steps of {self.step}" if self.step > 1 else ""
        because = f": {self.limit}" if self.limit else ""
        return f"{self.label[0].upper()}{self.label[1:]} must be {allowed}{because}"


class Flag(Field, frozen=True, tag="flag"):
    default: bool = False
    gm_only: bool = False

    def why_not(self, value: Any) -> str:
        return "" if isinstance(value, bool) else f"{self.name} is either yes or no"


class Text(Field, frozen=True, tag="text"):
    default: str = ""
    longest: int = MAX_NOTE
    required: bool = False
    suggestions: tuple[str, ...] = ()

    def why_not(self, value: Any) -> str:
        if isinstance(value, str) and len(value) <= self.longest:
            return ""
        return f"That may have at most {self.longest:,} characters"


class _Options(Field, frozen=True):
    options: tuple[Option, ...]

    def why_not_option(self, value: Any) -> str:
        for option in self.options:
            if option.value == value:
                return option.reason
        return f"That is not a possible {self.label} now"

    @property
    def available(self) -> list[Option]:
        return [option for option in self.options if not option.reason]


class OneOf(_Options, frozen=True, tag="one"):
    default: Any = None
    optional: bool = False

    def why_not(self, value: Any) -> str:
        return "" if value is None and self.optional else self.why_not_option(value)

    def why_unfillable(self) -> str:
        if self.optional or self.available:
            return ""
        return self.options[0].reason if self.options else f"There is no {self.label} to choose"


class Target(OneOf, frozen=True, tag="target"):
    """A fighter or thing, by id. In a command it may be a whole group, by all their ids."""


class SeveralOf(_Options, frozen=True, tag="several"):
    """Any number of its options. In an answer they are fighters or things, by id."""

    default: tuple[Any, ...] = ()

    def why_not(self, value: Any) -> str:
        if len(set(value)) < len(value):
            return "The same one is named twice"
        return next(filter(None, map(self.why_not_option, value)), "")


class Place(_Options, frozen=True, tag="place"):
    """A point: one of `spaces` if they are listed, or else any within `radius` of `origin`.

    Its options are short cuts, such as the way toward a fighter.
    """

    origin: Point
    rule: str
    """Which places are allowed, for the refusal."""
    radius: int = 0
    spaces: tuple[Point, ...] | None = None
    optional: bool = False

    def why_not(self, value: Any) -> str:
        if value is None:
            allowed = self.optional
        elif self.spaces is not None:
            allowed = value in self.spaces
        else:
            squared = (value[0] - self.origin[0]) ** 2 + (value[1] - self.origin[1]) ** 2
            allowed = 4 * squared < (2 * self.radius + 1) ** 2  # to the nearest whole unit
        return "" if allowed else self.rule

    def why_unfillable(self) -> str:
        return "There is no free space to go to" if self.spaces == () and not self.optional else ""


AnyField = Number | Flag | Text | OneOf | Target | SeveralOf | Place


def is_required(field: AnyField) -> bool:
    if isinstance(field, Text):
        return field.required
    return not getattr(field, "optional", False) and getattr(field, "default", None) is None


def suggested(field: AnyField) -> Any:
    """What a form puts forward for it, if anything. That is never an option which is barred."""
    is_barred = isinstance(field, OneOf) and field.why_not(field.default)
    if isinstance(field, Place) or not (is_required(field) or is_barred):
        return getattr(field, "default", None)
    if isinstance(field, Number):
        return field.sensible or (field.high if field.limit else None)
    options = field.available if isinstance(field, OneOf) else ()
    return next((option.value for option in options if not option.ally), None)


class Offer(Struct, frozen=True):
    """One verb of a question, or one command."""

    verb: str
    help: str
    fields: tuple[AnyField, ...] = ()
    reason: str = ""
    aliases: tuple[str, ...] = ()
    free: bool = False
    """Whether the same question is asked again afterwards."""
    story: bool = False
    """Whether it is a choice about the story, such as surrender, which no bot should make."""


class Choice(Struct, frozen=True):
    who: int
    for_gm: bool
    offers: tuple[Offer, ...]
    default: str
    """The verb that is always available, and sensible with no field filled."""
