"""Dice, where the GM would give a number."""

import re

from kiai.dice.expression import pools_in
from kiai.dice.notation import parse
from kiai.errors import Refused
from kiai.names import PLAIN_SIGNS, keyword

MAX_DICE = 10_000
_DICE = re.compile(r"[-+ (]*(?:[\d,]*[dw][\d%]|\d+d\b|\d+[^\W\dex]\d).*", re.IGNORECASE)


def is_max(text: str) -> bool:
    return keyword(text) in ("max", "maximum", "full")


def is_dice(text: str) -> bool:
    """Whether it is meant as dice. If so, it must be dice and nothing else."""
    if not _DICE.fullmatch(text.translate(PLAIN_SIGNS)):
        return False
    expression = parse(text)
    if expression.comment:
        raise Refused(f'"{expression.comment}" is not part of the dice {expression.root}.')
    if sum(pool.count for pool in pools_in(expression.root)) > MAX_DICE:
        raise Refused(f"In place of a number, the limit is {MAX_DICE:,} dice.")
    return True
