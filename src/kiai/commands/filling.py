"""Forms as the outside sees them: targets go by name, and any value may come as text."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from kiai import values
from kiai.commands.amounts import is_dice, is_max
from kiai.errors import Refused, blaming
from kiai.kernel.offers import (
    AnyField,
    Flag,
    Number,
    Offer,
    OneOf,
    Option,
    Place,
    SeveralOf,
    Target,
    Text,
)
from kiai.kernel.records import MAX_NUMBER
from kiai.names import fold, keyword, suggestion


class Found(tuple[int, ...]):
    """The ids of those whom a typed line has named, which need no further reading."""


def by_name(offer: Offer) -> Offer:
    """No id leaves the table: a gap in them would betray a hidden fighter."""
    return replace(offer, fields=tuple(map(_by_name, offer.fields)))


def _by_name(field: AnyField) -> AnyField:
    if not isinstance(field, Target | SeveralOf):
        return field
    named = replace(field, options=_named(field.options))
    if isinstance(named, SeveralOf):
        return named
    default = next((each.label for each in field.options if each.value == field.default), None)
    return replace(named, default=default)


@lru_cache(maxsize=256)
def _named(options: tuple[Option, ...]) -> tuple[Option, ...]:
    """Most of a view's offers have the same."""
    return tuple([replace(each, value=each.label) for each in options])


def read_fields(offer: Offer, given: Mapping[str, object]) -> dict[str, Any]:
    """The value of each field that is not left empty."""
    fields, read = {field.name: field for field in offer.fields}, {}
    for name, value in given.items():
        with blaming(name):
            if name not in fields:
                raise Refused(f'"{offer.verb}" has no field "{name}". {suggestion(name, fields)}')
            if value not in ("", None):
                read[name] = _read(fields[name], value)
    return read


def _read(field: AnyField, value: object) -> Any:
    match field:
        case Number(dice=True):
            return _amount(field, value)
        case Number():
            return values.whole_number(value)
        case Flag():
            return values.yes_or_no(value)
        case Text():
            return values.text(value, field.longest, required=field.required)
        case Place():
            numbers = re.findall(r"[^\s,()\[\]]+", value) if isinstance(value, str) else value
            if not isinstance(numbers, list | tuple) or len(numbers) != 2:
                raise Refused("It must be two numbers in brackets, as in [3, 0].")
            return tuple(values.whole_number(each, -MAX_NUMBER, MAX_NUMBER) for each in numbers)
        case SeveralOf():
            items = value if isinstance(value, list | tuple) else [value]
            return tuple(_chosen(field, item) for item in items)
    return tuple(value) if isinstance(value, Found) else _chosen(field, value)


def _amount(field: Number, value: object) -> int | str:
    """Dice stay as text, to be rolled when the command is played."""
    if isinstance(value, str) and is_dice(value := value.strip()):
        return value
    if isinstance(value, str) and field.limit and is_max(value):
        return field.high
    return values.whole_number(value, field.low, field.high)


def _chosen(field: OneOf | SeveralOf, value: object) -> Any:
    by_label = isinstance(field, Target | SeveralOf)
    known = {each.label if by_label else str(each.value): each.value for each in field.options}
    if str(value) in known:
        return known[str(value)]
    typed = values.text(value, None, required=False)[:200]
    alike = [meant for name, meant in known.items() if keyword(name) == keyword(typed)]
    alike = alike or [each.value for each in field.options if fold(each.label) == fold(typed)]
    if len(alike) != 1:
        raise Refused(f"That is not a possible {field.label} now. {suggestion(typed, known)}")
    return alike[0]
