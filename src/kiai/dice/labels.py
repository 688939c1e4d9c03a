"""Parting the words in a roll from its dice. Nothing that could be dice or arithmetic is dropped.

Words after the last term are a comment. Words between terms label the term before them.
"""

import re
import string
from typing import NamedTuple

from kiai.errors import DiceError
from kiai.names import PLAIN_SIGNS

OTHER_DIE_LETTERS = "wtknzкдζ"
"""What other languages write for the d: Würfel, tärning, kostka, noppa, zar, кубик, дайс, ζάρι."""

# Both keep every character in its place, so that a message can quote what was typed.
SIGNS = PLAIN_SIGNS | str.maketrans("×✕·⋅∗÷", "*****/")
LETTERS = str.maketrans(string.ascii_uppercase + "КДΖ", string.ascii_lowercase + "кдζ")
LETTERS |= str.maketrans("xX", "**")

_WORD = re.compile(r"\[[^\[\]]*\]|[^\s\[]+|\[")
_SYMBOLS = re.compile(r"[-+*/()!<>=%^.,]")
_SYNTAX_LETTERS = re.compile(r"|k[hl]?|[dp][hl]|df|[bdehlw]|r[or]?")
_TERM = rf"[\s(+-]*(?:\d|[d{OTHER_DIE_LETTERS}][\d%])"
_GOES_ON = re.compile(rf"(?:\)\s*)*[-+*/]{_TERM}|(?<=\])\s*x{_TERM}", re.IGNORECASE)
_IN_BRACKETS = re.compile(r"\[(?![-+*/\d\sdDxX]+\])[^\[\]]*\]")  # but not "[+2]"
_DOUBTFUL = re.compile(
    rf"""\b(?:\d*d|\d+[{OTHER_DIE_LETTERS}])[\d%] | \b\d+d\b
    | \b(?:x|k[hl]?|[dp][hl]|r[or]|plus|minus|times|less|keep|drop)\ ?\d
    | \b(?:keep|drop)\ (?:the\ )?(?:low|high)est | \breroll | \bexplod(?:e|es|ing)\b
    | \b(?:(?:best|worst)(?:\ of)?|highest|lowest|top)\ \d | \b(?:halv|doubl|tripl)ed\b
    | \b(?:plus|minus|times)\ (?:one|two|three|four|five|six|seven|eight|nine|ten)\b""",
    re.IGNORECASE | re.VERBOSE,
)


_CURES = {
    r"(?i)\bdis(?:adv(?:antage)?)?\b": "For disadvantage, write the die as 2d20kl1.",
    r"(?i)\badv(?:antage)?\b": "For advantage, write the die as 2d20kh1.",
}


class Parted(NamedTuple):
    formula: str
    """With a blank for each character of a label."""
    labels: dict[int, str]
    comment: str


def part(text: str) -> Parted:
    plain, _, comment = text.translate(SIGNS).partition("#")
    if plain.strip().isdecimal() and _DOUBTFUL.match(comment.strip()):
        raise DiceError(
            f'Kiai makes one roll at a time, and takes what follows "#" for a comment. '
            f'Roll "{comment.strip()}" for each of the {plain.strip()}.'
        )
    formula = text[: len(plain)]
    labels = dict[int, str]()
    start = _first_word(plain, 0)
    masked = _IN_BRACKETS.sub(_masked, plain)
    while start < len(plain):
        goes_on = _GOES_ON.search(masked, start)
        end = goes_on.start() if goes_on else len(plain)
        end += plain[end : end + 1] == ")" and plain.count("(", start, end) > 0  # as in "(fire)"
        for words, cure in _CURES.items():
            if re.search(words, masked[start:end]):
                raise DiceError(f'Kiai does not read "{text[start:end].strip()}" there. {cure}')
        if _DOUBTFUL.search(masked, start, end) or (goes_on and not _is_label(masked, start, end)):
            raise DiceError(
                f'"{text[start : len(plain)].strip()}" may be more of the roll. Join terms with '
                "+ - * or /, put a label in [brackets], or put # before a comment."
            )
        if not (goes_on or labels):
            return Parted(text[:start].rstrip(), {}, text[start:].strip())
        end = end if goes_on else start + len(_within_brackets(plain[start:]))
        labels[start] = " ".join(re.sub(r"[][()]", " ", text[start:end]).split()).rstrip(",:")
        formula = formula[:start] + " " * (end - start) + formula[end:]
        start = _first_word(plain, end)
    return Parted(formula.rstrip(), labels, text[len(plain) + 1 :].strip())


def _masked(brackets: re.Match[str]) -> str:
    return f"[{'_' * (len(brackets[0]) - 2)}]"


def _within_brackets(words: str) -> str:
    """A bracket that the words did not open closes the formula's."""
    while words.count(")") > words.count("(") and words.rstrip().endswith(")"):
        words = words.rstrip()[:-1]
    return words


def _is_label(text: str, start: int, end: int) -> bool:
    """It follows a term, and is not part of a name such as "C-18"."""
    before = text[:start].rstrip()
    follows_a_term = re.search(r"[\w)%!]$", before) and before[-1] not in "xX"
    is_hyphenated = text[end - 1].isalpha() and re.match(r"-\d+(?!\w)", text[end:])
    return bool(follows_a_term) and not is_hyphenated and not re.search(r"\d", text[start:end])


def _first_word(text: str, start: int) -> int:
    for word in _WORD.finditer(text, start):
        if _IN_BRACKETS.fullmatch(word[0]) or not _is_syntax(word[0], text[word.end() :]):
            return word.start()
    return len(text)


def _is_syntax(word: str, after: str) -> bool:
    if re.match(r"[^\W\d]{3,}[,:]?[-+*/)]", word):  # as in "fire+1d6"
        return False
    if re.search(r"\d|^[-+*/!<>=]", word):
        return True
    if all(map(_SYNTAX_LETTERS.fullmatch, _SYMBOLS.split(word.translate(LETTERS)))):
        return True
    # The ":" of "3d6 : 2" is somebody's operator, and a comment would drop the 2 unseen.
    return not any(map(str.isalpha, word)) and bool(re.match(r"\s*[(dD]?\d", after))
