"""Matching what people type to the names that Kiai knows."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

from kiai.errors import Refused

T = TypeVar("T")

STRAIGHT_QUOTES = str.maketrans("‘’‚“”„", "'''\"\"\"")
PLAIN_SIGNS = {
    **{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)},
    **str.maketrans("−‐‑‒–—⁄", "------/"),
}
"""Full-width characters and typeset signs, as ASCII. NFKC would also turn 10² into 102."""

_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"))
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@lru_cache(maxsize=2_048)
def fold(name: str) -> str:
    """A person's name without its case, Unicode form, curly quotes or stray spaces."""
    visible = name.translate(_INVISIBLE)
    plain = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", visible).casefold())
    return " ".join(plain.translate(STRAIGHT_QUOTES).split())


@lru_cache(maxsize=2_048)
def keyword(word: str) -> str:
    """A key or table entry, folded further: hyphens, underscores and British spelling go too."""
    plain = fold(word).translate(PLAIN_SIGNS).replace("_", " ").replace("-", " ")
    spaced = " ".join(plain.split()).replace(" /", "/").replace("/ ", "/")
    return spaced.replace("armour", "armor").replace("defence", "defense")


def printable(text: str) -> str:
    """The text, with any character that would command a terminal written out instead."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


def quoted(typed: str) -> str:
    """What someone typed, on one line and short enough for a message."""
    text = " ".join(typed.split())
    return f'"{text if len(text) <= 80 else text[:77] + "..."}"'


def listed(words: Iterable[str], last: str = "and") -> str:
    """The words as a sentence lists them: "a, b and c"."""
    *first, final = list(words) or ["nothing"]
    return f"{', '.join(first)} {last} {final}" if first else final


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def suggestion(typed: str, known: Iterable[str]) -> str:
    """A sentence that points from a wrong name to the nearest right one."""
    spellings = {keyword(name): name for name in known}
    if not spellings:
        return "There are none to choose from."
    wrong = keyword(typed[:100])[:100]
    if close := difflib.get_close_matches(wrong, spellings, n=1):
        return f'Did you mean "{spellings[close[0]]}"?'
    if len(spellings) <= 10:
        return f"Choose from {listed(spellings.values(), 'or')}."
    nearest = difflib.get_close_matches(wrong, spellings, n=1, cutoff=0)[0]
    return f'The nearest is "{spellings[nearest]}".'


def _undotted(name: str) -> str:
    return re.sub(r"(?<=[^\W\d])\.(?!\S)", "", keyword(name))


def matches(typed: str, named: Sequence[tuple[str, T]]) -> list[tuple[str, T]]:
    """The entries that `typed` may mean: those it names exactly, or else those it is a part of."""
    whole = fold(typed)
    if exact := [entry for entry in named if fold(entry[0]) == whole]:
        return exact
    part = _undotted(typed)
    if not part:
        return []
    loose = [(name, entry) for entry in named if part in (name := _undotted(entry[0]))]
    return (
        [entry for name, entry in loose if name == part]
        or [entry for name, entry in loose if name.startswith(part)]
        or [entry for name, entry in loose if re.search(rf"\b{re.escape(part)}", name)]
    )


def pick(typed: str, named: Sequence[tuple[str, T]], what: str) -> T:
    """The one entry that `typed` means."""
    found = matches(typed, named)
    if not found:
        hint = suggestion(typed, (name for name, _ in named))
        raise Refused(f"There is no {what} {quoted(typed)}. {hint}")
    if any(value != found[0][1] for _, value in found):
        raise Refused(f'Which "{typed}": {listed((name for name, _ in found), "or")}?')
    return found[0][1]


class Lookup(Generic[T]):
    """A table whose entries answer to any ordinary spelling of their names."""

    def __init__(self, what: str, entries: Mapping[str, T]) -> None:
        self.what = what
        self.entries = dict(entries)
        self._spellings = {keyword(name): name for name in entries}

    def __getitem__(self, name: str) -> T:
        return self.entries[name]

    def spelling(self, typed: str, also: Iterable[str] = ()) -> str:
        """The entry's own spelling of the name. The refusal may suggest one of `also` too."""
        if (name := self._spellings.get(keyword(typed))) is None:
            hint = suggestion(typed, [*self.entries, *also])
            raise Refused(f"There is no {self.what} {quoted(typed)}. {hint}")
        return name

    def find(self, typed: str) -> T:
        return self.entries[self.spelling(typed)]


def percent(chance: float) -> str:
    """A chance that is small, or nearly certain, is never rounded to none or to all."""
    if 0 < chance < 1e-4:
        return f"{chance * 100:.2g}%"
    return "over 99.99%" if 1 - 1e-4 < chance < 1 else f"{chance:.2%}"


def label(key: str) -> str:
    """A key as a heading: "physical_damage" is "Physical damage", and "hp" is "HP"."""
    capitals = ("hp", "ep", "h2h", "hth", "stm", "mnt", "str", "dex", "spd", "int", "mv", "dv")
    text = " ".join(word.upper() if word in capitals else word for word in key.split("_"))
    return text[:1].upper() + text[1:]


def slug(title: str) -> str:
    """A name that is safe in a file's name and in an address."""
    return "-".join(re.findall("[a-z0-9]+", title.lower()))[:40].strip("-")


def has_words(text: str, typed: str) -> bool:
    """Whether a search for `typed` finds it. A number must be there whole."""
    found_in = _unaccented(text)
    return all(
        re.search(rf"(?<!\d){word}(?!\d)", found_in) if word.isdecimal() else word in found_in
        for word in _unaccented(typed).split()
    )


def _unaccented(text: str) -> str:
    letters = unicodedata.normalize("NFKD", keyword(text))
    return "".join(each for each in letters if not unicodedata.combining(each))


_SPELT = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


_COUNTS = dict.fromkeys(("a", "an"), "1") | {word: str(n) for n, word in enumerate(_SPELT, start=1)}


def in_figures(word: str) -> str:
    """Any word but a small count, such as "two", stays as it is."""
    return _COUNTS.get(keyword(word), word)


def sentence(words: str) -> str:
    """With a full stop, unless it ends as a sentence does."""
    return words if words.endswith((".", "!", "?", "…")) else f"{words}."


def unnumbered(name: str) -> str:
    """The name without the number that tells one of a group from the others."""
    return re.sub(r" \d+$", "", name)
