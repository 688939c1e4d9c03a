"""Dice, odds and rulings, which need no fight."""

from kiai.contract.system import AnySystem
from kiai.dice.rolling import roll
from kiai.discord.messages import Message, bold, plain
from kiai.encounter import reference
from kiai.errors import Refused
from kiai.names import quoted

_MOST_RULINGS = 5


def rolled(dice: str) -> Message:
    return Message(plain(str(roll(dice))))


def odds_of(dice: str) -> Message:
    from kiai.dice.odds import in_words  # it loads NumPy

    return Message(plain(in_words(dice)))


def rulings(words: str, systems: list[AnySystem]) -> Message:
    found = [(each, ruling) for each in systems for ruling in reference.search(each, words.split())]
    if not found:
        raise Refused(f"No ruling has {quoted(words)}. A fighter's own moves are on their Sheet.")
    lines = []
    for system, ruling in found[:_MOST_RULINGS]:
        lines.append(f"{bold(ruling.id)} · {system.title} · {ruling.origin}")
        lines += [*plain(" ".join(ruling.text.split())), ""]
    more = len(found) - _MOST_RULINGS
    return Message(
        [*lines, *([f"There are {more} more. Add a word to narrow it down."] if more > 0 else [])]
    )
