"""The words after a command, as they are used up."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence

from msgspec import Struct

from kiai.commands.amounts import is_dice
from kiai.commands.filling import Found
from kiai.commands.words import leading_name, leading_phrase, spaced_out, unquoted
from kiai.errors import Refused
from kiai.kernel.offers import OneOf
from kiai.names import keyword, listed, matches, pick, suggestion

Given = dict[str, object]
"""A form's fields, as they would be sent."""


HEALTH = frozenset(("health", "hp", "hits"))


class Words(Struct):
    """Each method takes what it reads off the start."""

    left: list[str]

    def rest(self) -> str:
        text = " ".join(self.left)
        self.left.clear()
        return text

    def skip(self, *fillers: str) -> None:
        if len(self.left) > 1 and keyword(self.left[0]) in fillers:
            del self.left[0]

    def several(self, take: Callable[[list[str]], Iterable[int]], names: Iterable[str]) -> Found:
        """Read "Aki", "Soldiers" or "Aki, Bo and Cel". `take` reads one of the names."""
        ids, named = dict[int, None](), [(name, None) for name in names]
        while True:
            if self.left and not leading_name(self.left, named)[1]:  # as in "Aki,Bo"
                self.left[:1] = re.split(r"(?<=,)(?=[^\d,])", self.left[0], maxsplit=1)
            self._drop_possessive(named)
            before = list(self.left)
            ids |= dict.fromkeys(take(self.left))
            joined = bool(self.left) and keyword(self.left[0]) in ("and", "&")
            goes_on = joined or before[-len(self.left) - 1].endswith(",")
            if not (goes_on and leading_name(self.left[joined:], named)[1]):
                return Found(ids)
            del self.left[:joined]

    def _drop_possessive(self, named: Sequence[tuple[str, None]]) -> None:
        """As in "Bo's health", unless it is part of the name."""
        words, taken = self.left, leading_name(self.left, named)[1]
        for place, word in enumerate(words[taken : taken + 4], start=taken):
            bare = re.sub(r"(?i)['’]s$|(?<=s)['’]$", "", word)
            if bare != word and leading_name([*words[:place], bare], named)[1] > place:
                words[place] = bare
                return

    def count(self) -> str:
        """Read how many there are of what is named next."""
        self.skip("a", "an", "the")
        words = self.left
        is_counted = words[1:] and (words[0].replace(",", "").isdecimal() or is_dice(words[0]))
        return words.pop(0) if is_counted else "1"

    def option(self, field: OneOf) -> str:
        """All the rest, as the one that it names."""
        typed, named = unquoted(self.rest()), [(each.label, each.value) for each in field.options]
        if not typed:
            raise Refused(f"Which {field.label}?")
        typed = (
            typed if matches(typed, named) else spaced_out(typed, named) or typed.removesuffix("s")
        )
        value: str = pick(typed, named, field.label)
        return value

    def key(self, known: Collection[str], owner: str) -> str:
        """One that is to be set, with any "to" or "=" before its value."""
        words = self.left
        if words and "=" in words[0]:
            words[:1] = filter(None, words[0].split("=", 1))
        count, key = max(((leading_phrase(words, key), key) for key in known), default=(0, ""))
        if not count:
            if not words:
                raise Refused(f"Set what? Choose from {listed(known, 'or')}.")
            raise Refused(f'{owner} has no "{words[0]}". {suggestion(words[0], known)}')
        del words[:count]
        self.skip("to")
        if words[:1] == ["="] and not "".join(words[1:]).startswith(("-", "−")):
            del words[0]
        if not words:
            raise Refused(f"Set {key} to what?")
        return key
