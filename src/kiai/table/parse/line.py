"""The words after a command, as they are used up."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence

from msgspec import Struct

from kiai.commands.filling import Found
from kiai.commands.words import leading_name, leading_phrase, spaced_out, unquoted
from kiai.contract.system import AnySystem
from kiai.encounter.walk import key_of
from kiai.errors import Refused
from kiai.kernel.offers import OneOf
from kiai.names import keyword, listed, matches, pick, suggestion
from kiai.table.commands.command import Context
from kiai.table.inputs.amounts import is_dice
from kiai.table.seats import revivable, take_pieces

Given = dict[str, object]
"""A form's fields, as they would be sent."""
HEALTH = frozenset(("health", "hp", "hits"))


class Words(Struct):
    """Each method takes what it reads off the start."""

    words: list[str]

    def rest(self) -> str:
        text = " ".join(self.words)
        self.words.clear()
        return text

    def skip(self, *fillers: str) -> None:
        if len(self.words) > 1 and keyword(self.words[0]) in fillers:
            del self.words[0]

    def several(self, take: Callable[[list[str]], Iterable[int]], names: Iterable[str]) -> Found:
        """As in "Aki", "Soldiers" or "Aki, Bo and Cel". `take` reads one of the names."""
        ids, named = dict[int, None](), [(name, None) for name in names]
        while True:
            if self.words and not leading_name(self.words, named)[1]:  # as in "Aki,Bo"
                self.words[:1] = re.split(r"(?<=,)(?=[^\d,])", self.words[0], maxsplit=1)
            self._drop_possessive(named)
            before = list(self.words)
            ids |= dict.fromkeys(take(self.words))
            joined = bool(self.words) and keyword(self.words[0]) in ("and", "&")
            goes_on = joined or before[-len(self.words) - 1].endswith(",")
            if not (goes_on and leading_name(self.words[joined:], named)[1]):
                return Found(ids)
            del self.words[:joined]

    def _drop_possessive(self, named: Sequence[tuple[str, None]]) -> None:
        """As in "Bo's health", unless it is part of the name."""
        words, taken = self.words, leading_name(self.words, named)[1]
        for place, word in enumerate(words[taken : taken + 4], start=taken):
            bare = re.sub(r"(?i)['’]s$|(?<=s)['’]$", "", word)
            if bare != word and leading_name([*words[:place], bare], named)[1] > place:
                words[place] = bare
                return

    def count(self) -> str:
        """Of what is named next."""
        self.skip("a", "an", "the")
        words = self.words
        return (
            words.pop(0) if len(words) > 1 and (words[0].isdecimal() or is_dice(words[0])) else "1"
        )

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
        words = self.words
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

    def figure(self, system: AnySystem, known: Collection[str], health: str, owner: str) -> str:
        """A key of a fighter or thing, by any game's word for it."""
        words = self.words
        place = int(len(words) > 2 and keyword(words[0]) in ("max", "maximum"))
        if words and keyword(words[place]) in HEALTH.difference(known):
            words[place] = health
        is_longer = any(leading_phrase(words, key) for key in known)  # as "energy attack" is
        energy = system.fighter.energy_key
        if energy in known and not is_longer and leading_phrase(words[place:], "energy") == 1:
            words[place] = energy
        if place:
            words[0] = "max"
        elif words and (key := key_of(words[0], system.sheet)) in known:
            words[0] = key
        return self.key(known, owner)


class Line(Words):
    """At a table."""

    at: Context

    def pieces(self, *, removed_too: bool = False) -> Found:
        at = self.at
        names = [option.label for option in at.anyone]
        names += [piece.name for piece in revivable(at.state)] if removed_too else []
        return self.several(
            lambda words: take_pieces(words, at.snapshot, at.viewer, removed_too=removed_too), names
        )
