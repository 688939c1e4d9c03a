"""The short texts in an entry: "4d6x10", "all", "1d6+1 phases"."""

import re
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple, TypeAlias

from msgspec import Meta

from kiai.dice.expression import Chain, Constant, Node, Pool
from kiai.dice.notation import parse
from kiai.errors import DiceError, Refused
from kiai.kernel.records import MAX_NUMBER, Amount, Positive, Record
from kiai.names import counted, in_figures, keyword, quoted

TURN = "turn"
MAX_SIDES = 1_000


class Formula(Record, frozen=True, kw_only=True):
    """Dice, multiplied, plus a number: 1d6x100+50."""

    dice: Amount = 0
    sides: Annotated[int, Meta(ge=1, le=MAX_SIDES)] = 6
    times: Positive = 1
    plus: Amount = 0

    @classmethod
    def from_text(cls, text: str) -> dict[str, int]:
        if isinstance(root := parse(text).root, Constant):
            return {"plus": root.value}
        node, plus = _without(root, "+", 0)
        node, times = _without(node, "*", 1)
        if not (isinstance(node, Pool) and node.plain):
            raise Refused(f'"{text}" is not damage. Write it like 3d6, 1d6x100 or 2d6x10+5.')
        return {"dice": node.count, "sides": node.sides, "times": times, "plus": plus}

    def __str__(self) -> str:
        if self == Formula(plus=self.plus):
            return str(self.plus)
        times = f"x{self.times}" if self.times > 1 else ""
        return f"{self.dice}d{self.sides}{times}{f'+{self.plus}' if self.plus else ''}"

    @property
    def twice_the_mean(self) -> int:
        return self.dice * (self.sides + 1) * self.times + 2 * self.plus

    @property
    def most(self) -> int:
        return self.dice * self.sides * self.times + self.plus


def _without(node: Node, sign: str, otherwise: int) -> tuple[Node, int]:
    """Part a node from the one number that `sign` joins to it."""
    match node:
        case Chain(inner, ((found, Constant(number)),)) | Chain(
            Constant(number), ((found, inner),)
        ) if found == sign:
            return inner, number
    return node, otherwise


@lru_cache(maxsize=1024)
def read_formula(typed: int | str) -> Formula:
    """Dice, or a plain number."""
    text = str(typed)
    try:
        if parse(text).comment:
            raise Refused(text)
        keys = Formula.from_text(text)
    except (DiceError, Refused):
        hint = "Write it like 30, 3d6, 4d6x10 or 2d6+5."
        raise Refused(f"{quoted(text)} is not a number or dice. {hint}") from None
    formula = Formula(**keys)
    if not 0 <= formula.plus <= formula.most <= MAX_NUMBER or formula.sides > MAX_SIDES:
        raise Refused(f"It must come to 0 to {MAX_NUMBER:,}, on dice of up to {MAX_SIDES:,} sides.")
    return formula


Quantity: TypeAlias = Formula | Literal["all"]


def read_quantity(typed: int | str) -> Quantity:
    is_all = keyword(str(typed)) in ("all", "max", "full", "everything")
    return "all" if is_all else read_formula(typed)


class Span(NamedTuple):
    """So many of one of the system's moments."""

    length: Formula
    unit: str

    def __str__(self) -> str:
        if self.length.dice:
            return f"{self.length} {self.unit}s"
        return counted(self.length.plus, self.unit)


def read_span(typed: str) -> Span | None:
    """None is to the end of the fight."""
    text = re.sub(r"(?i)^for |\.$", "", typed)
    if re.fullmatch(r"((to|until) the end of )?(the )?(whole )?fight|ever", keyword(text)):
        return None
    count, _, unit = text.rpartition(" ")
    unit = keyword(unit).removesuffix("s")
    if not (count and unit.isalpha()):
        raise Refused(f'{quoted(typed)} is not a time. Write it like "2 turns" or "1d6+1 rounds".')
    if not (length := read_formula(in_figures(count))).most:
        raise Refused("A time is at least 1.")
    return Span(length, TURN if unit == "action" else unit)


Takes: TypeAlias = Literal["action", "free", "greater"]
_PACES: dict[str, Takes] = {
    "action": "action",
    "lesser": "action",
    "free": "free",
    "greater": "greater",
}


def read_pace(typed: str) -> Takes:
    word = re.sub(r"^an? | action$", "", keyword(typed))
    if word not in _PACES:
        raise Refused(f'{quoted(typed)} is not allowed. Choose from "action", "free" or "greater".')
    return _PACES[word]


def read_change_time(typed: str) -> Takes | Span:
    if re.sub(r"^an? | action$", "", keyword(typed)) in _PACES:
        return read_pace(typed)
    if not (any(map(str.isdigit, typed)) or " " in typed) or not (span := read_span(typed)):
        hint = 'Choose from "action", "free" or a time such as "2 rounds".'
        raise Refused(f"{quoted(typed)} is not allowed. {hint}")
    return span


def read_color(typed: str) -> str:
    color = keyword(typed).replace(" ", "")
    if not re.fullmatch(r"[a-z]{3,20}|#[0-9a-f]{3}|#[0-9a-f]{6}", color):
        raise Refused(f'{quoted(typed)} is not a color. Write it like "gold" or "#ffcc00".')
    return color
