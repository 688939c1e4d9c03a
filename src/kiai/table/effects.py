"""Reading a modifier or condition as it is typed: its name, and how long it lasts."""

import re
from collections.abc import Sequence

from kiai.encounter import values
from kiai.errors import Refused
from kiai.kernel.sheets import MAX_NAME, MAX_NUMBER
from kiai.kernel.state import EVERY_ROLL, Effect
from kiai.names import keyword
from kiai.table.words import is_number, unquoted

_SPELT = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNTS = {"a": "1"} | {word: str(count) for count, word in enumerate(_SPELT, start=1)}
_ENDING = re.compile(
    r",?(?:^|\s)\(?(?P<for>for (?:the next )?)?(?P<count>\S+) (?P<unit>\w+)[).!]*$", re.IGNORECASE
)


def read_effect(
    text: str, moments: Sequence[str], amount: int = 0, rolls: str = EVERY_ROLL
) -> Effect:
    label, until, left = _take_duration(text, moments)
    if not (label := unquoted(label.strip())) and not amount:
        raise Refused('Name the condition, as in "condition joe poisoned for 2 rounds".')
    label = values.text(label or "GM's modifier", MAX_NAME, required=True)
    return Effect(label, amount, rolls, until, left)


def _take_duration(text: str, moments: Sequence[str]) -> tuple[str, str, int]:
    """What reads as a duration never becomes part of a name, which would last for ever."""
    if not (ending := _ENDING.search(text)):
        return text, "", 0
    count = _COUNTS.get(keyword(ending["count"]), ending["count"])
    unit = keyword(ending["unit"]).removesuffix("s")
    if is_number(count) and (ending["for"] or unit in moments):
        left = values.whole_number(count, 1, MAX_NUMBER)
        return text[: ending.start()], values.one_of(unit, moments), left
    if unit in moments:
        raise Refused(
            f'Say how long as in "for 2 {unit}s". If "{ending["unit"]}" is part of the name, '
            "put the name in quotes."
        )
    return text, "", 0
