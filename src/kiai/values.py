"""Single values as people type them: numbers, yes and no, names and table entries."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from kiai.errors import Refused
from kiai.names import PLAIN_SIGNS, STRAIGHT_QUOTES, fold, keyword, printable, quoted, suggestion

_YES, _NO = ("true", "yes", "on"), ("false", "no", "off")
_GROUPED = re.compile(
    r"[-+]?[1-9][0-9]{0,2}([,_ '])(?:[0-9]{2}\1)*[0-9]{3}(\1[0-9]{3})*(\.[0-9]+)?"  # or 1,00,000
    r"|[-+]?[1-9][0-9]{0,2}(\.[0-9]{3}){2,20}"
)
_DECIMAL = re.compile(r"[-+]?[0-9][0-9_]{0,60}(\.[0-9]{1,30})?(e[-+]?[0-9]{1,2})?", re.IGNORECASE)
_ONE_DOT = re.compile(r"[-+]?[1-9][0-9]{0,2}\.[0-9]{3}")
_DECIMAL_COMMA = re.compile(r"[-+]?[0-9]+,[0-9]{1,2}")
_SCALED = re.compile(r"(.*[0-9]) ?([^\W\d]+)")
_THOUSANDS = ("thousand", "million", "billion", "trillion", "quadrillion", "quintillion")
_SCALES = {word: power for power, word in enumerate(_THOUSANDS, start=1)}
_SCALES |= {"k": 1, "mil": 2, "b": 3, "bn": 3}


def shown(value: object) -> str:
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "a list"
    if isinstance(value, int):
        return str(value).lower() if value.bit_length() < 200 else "that number"
    return quoted(str(value))


def whole_number(value: object, low: int | None = None, high: int | None = None) -> int:
    number = value if type(value) is int else _number_from_text(value)
    if low is not None and number < low:
        raise Refused(f"It must be at least {low:,}, not {shown(number)}.")
    if high is not None and number > high:
        raise Refused(f"The limit is {high:,}, and {shown(number)} is past it.")
    return number


def _number_from_text(value: object) -> int:
    typed = value.translate(PLAIN_SIGNS | STRAIGHT_QUOTES) if isinstance(value, str) else ""
    text, scale = _without_scale(" ".join(typed.split()))
    if _ONE_DOT.fullmatch(text):
        raise Refused(
            f"{text} could be a decimal or have a dot between its thousands. "
            f"Write {text.replace('.', '')}, or a whole number with no dot."
        )
    if grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[1] or ".", "")
    elif scale > 1 and _DECIMAL_COMMA.fullmatch(text):
        text = text.replace(",", ".")
    if not _DECIMAL.fullmatch(text):
        raise Refused(f"It must be a whole number, not {shown(value)}.")
    if (number := Fraction(Decimal(text)) * scale).denominator != 1:
        raise Refused(f"It must be a whole number, and {typed.strip()} has a fraction.")
    return int(number)


def _without_scale(text: str) -> tuple[str, int]:
    if not (scaled := _SCALED.fullmatch(text)):
        return text, 1
    number, word = scaled.groups()
    if word == "m":
        raise Refused(f"{quoted(text)} could be metres or millions. Write the number out.")
    power = 2 if word == "M" else _SCALES.get(word.lower().removesuffix("s"))
    return (number, 1_000**power) if power else (text, 1)


def yes_or_no(value: object) -> bool:
    word = keyword(str(value)) if isinstance(value, str | bool) else ""
    if word not in _YES + _NO:
        raise Refused(f"It must be true or false, not {shown(value)}.")
    return word in _YES


def text(value: object, longest: int | None, *, required: bool, lines: bool = False) -> str:
    is_small_number = type(value) is int and value.bit_length() < 200
    if not (isinstance(value, str) or is_small_number):
        raise Refused(f"It must be text in quotes, not {shown(value)}.")
    tidy = str(value).strip().replace("\t", " ") if lines else " ".join(str(value).split())
    if longest is not None and len(tidy) > longest:
        raise Refused(f"The limit is {longest:,} characters, and it has {len(tidy):,}.")
    if required and not fold(tidy):
        raise Refused("It cannot be empty.")
    if printable(tidy) != tidy:
        raise Refused("It holds a control character, which cannot be shown.")
    return tidy


def one_of(value: object, allowed: Sequence[Any]) -> Any:
    if all(isinstance(choice, int) for choice in allowed):
        value = whole_number(value)
    typed = shown(value).strip('"')
    for choice in allowed:
        if keyword(typed).replace(" ", "") == keyword(str(choice)).replace(" ", ""):
            return choice
    raise Refused(f"{shown(value)} is not allowed. {suggestion(typed, map(str, allowed))}")
