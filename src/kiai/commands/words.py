"""A typed line as words, and finding names among them."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from kiai.errors import Refused
from kiai.kernel.records import MAX_NAME, MAX_NOTE
from kiai.names import STRAIGHT_QUOTES, fold, keyword, matches, pick, printable

T = TypeVar("T")

MAX_LINE = 2 * MAX_NOTE
MAX_WORDS = 500
LONGEST_NAME = 2 * MAX_NAME
"""The longest that a name can be typed: with a number, quotes or separate accents."""
_SPACED = re.compile(r"^[-+−] (?=d?\d)|\b\d*[dw]\d+(?: ?[-+−*] ?\d+(?:[dw]\d+)?\b)+", re.IGNORECASE)
_QUOTES = STRAIGHT_QUOTES | str.maketrans("«»", '""')


def split(line: str) -> list[str]:
    """Names with spaces need no quotes, so a quote is just a character of some word."""
    if len(line) > MAX_LINE:
        raise Refused(f"A line may have at most {MAX_LINE:,} characters.")
    words = line.split()
    if any(printable(word) != word for word in words):
        raise Refused("The line holds a control character, or is not UTF-8 text.")
    return words


def unquoted(text: str) -> str:
    plain = text.translate(_QUOTES)
    return text[1:-1] if len(text) > 1 and plain[0] == plain[-1] and plain[0] in "\"'" else text


def with_own_words(words: list[str], read: Callable[[list[str]], T]) -> tuple[T, str]:
    """What `read` makes of a line, and any words of the player's own that it ends in.

    Those come after a "#", or in quotes. A line that means something whole is taken whole.
    """
    plain = [word.translate(_QUOTES) for word in words]
    marks = [place for place, word in enumerate(plain) if place and word[0] == "#"]
    end = "".join(plain[-1:]).rstrip(".,!")[-1:]
    quotes = [place for place, word in enumerate(plain) if place and word[0] == end]
    quotes = quotes[::-1] if end in ('"', "'") else []
    alone = [place for place in marks if plain[place] == "#"]
    refusals = []
    for place in dict.fromkeys([*alone[:1], len(words), *marks[:2], *quotes[:3]]):
        try:
            found = read(words[:place])
        except Refused as refusal:
            refusals.append(refusal)
            continue
        tail = " ".join(words[place:]).removeprefix("#").strip()
        own = unquoted(tail.rstrip(".,!") if place in quotes else tail).strip()
        if len(own) > MAX_WORDS:
            raise Refused(f"Your own words may have at most {MAX_WORDS:,} characters.")
        return found, own
    raise refusals[0 if alone else -1]


def is_number(word: str) -> bool:
    return re.fullmatch(r"[-+−]?\d[\d,._]*", word) is not None


def closed_up(text: str) -> str:
    """Remove the spaces within "- 2" and "1d4 + 1", so that each is one word."""
    return _SPACED.sub(lambda amount: amount[0].replace(" ", ""), text)


def spaced_out(word: str, named: Sequence[tuple[str, T]]) -> str:
    """The name that a word is but for its spaces, as "kaioken" is, or else nothing."""
    names = (name for name, _ in named if len(word) <= LONGEST_NAME and " " not in word)
    return next((name for name in names if leading_phrase([word], name)), "")


def leading_phrase(words: Sequence[str], phrase: str) -> int:
    """How many words spell the phrase at the start: "power up", "power-up" or "powerup"."""
    wanted = keyword(phrase).replace(" ", "")
    for count in range(1, min(len(words), 4) + 1):
        if len(words[count - 1]) > LONGEST_NAME:
            break
        if keyword("".join(words[:count])).replace(" ", "").rstrip(".!") == wanted:
            return count
    return 0


def leading_name(words: Sequence[str], named: Sequence[tuple[str, T]]) -> tuple[str, int]:
    """The most words at the start that could be one of the names, as typed, and how many."""
    longest = max((len(keyword(name).split()) + name.count("-") for name, _ in named), default=0)
    whole = {fold(name) for name, _ in named}
    for count in range(min(len(words), longest + 1), 0, -1):
        if len(joined := " ".join(words[:count])) > LONGEST_NAME:
            continue
        if not keyword(words[count - 1]) and fold(joined) not in whole:
            continue  # the "-" of "Bo - 2" is a sign, and no part of the name
        spellings = joined, unquoted(joined.rstrip(",")), joined.rstrip(".!")
        # "Rook," is all of Rook before it is the start of "Rook, the Bold".
        for typed in sorted(spellings, key=lambda each: fold(each) not in whole):
            if matches(typed, named):
                return typed, count
    name = spaced_out(words[0], named) if words else ""
    return name, int(bool(name))


def take_name(words: list[str], named: Sequence[tuple[str, T]], what: str) -> T:
    """Remove a name from the start of the words, and return what it names."""
    if not words:
        raise Refused(f"Which {what}?")
    typed, count = leading_name(words, named)
    value = pick(typed or words[0], named, what)
    del words[:count]
    return value
