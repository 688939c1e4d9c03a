"""From a line in the game's words to a verb. It works from the form alone.

Names go to the fields that offer them, numbers to the number fields in order, and `field=value`
to that field. Whatever is left out takes its default, or its only sensible value.
"""

import difflib
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from kiai.commands.amounts import is_max
from kiai.commands.filling import read_fields
from kiai.commands.words import is_number, leading_name, leading_phrase, unquoted
from kiai.contract.system import AnySystem
from kiai.errors import NoAnswer, Refused, blaming, refuse_for
from kiai.kernel.offers import (
    AnyField,
    Choice,
    Flag,
    Number,
    Offer,
    OneOf,
    Place,
    SeveralOf,
    Target,
    Text,
    is_required,
)
from kiai.kernel.state import BaseFighter, BaseState
from kiai.kernel.steps import AnyVerb
from kiai.names import STRAIGHT_QUOTES, fold, keyword, listed, matches, pick, suggestion
from kiai.values import whole_number, yes_or_no

_FILLERS = {"at", "to", "toward", "towards", "with", "for", "and", "on", "against", "vs", "behind"}
_SMALL_WORDS = {"a", "an", "the", "into", "my", "his", "her", "their"}
"""Unlike a filler, each may also be the start of a name, or of a text."""
_ONESELF = {"me", "self", "myself", "himself", "herself", "themselves", "itself"}
_MOST_FILLERS = 20  # each costs a search of every name
_MEANT = {
    "accept": "amend accept",
    "damage": "set WHO health -10",
    "heal": "set WHO health +10",
    "real": "dice WHO real",
}
"""What a GM is likely to want by a word that Kiai does not use."""
_COORDINATES = re.compile(r"[(\[]?([-+−]?\d+),? ?(?<=[, ])([-+−]?\d+)[)\]]?")


def find_offer(choice: Choice, words: Sequence[str]) -> tuple[Offer, list[str]] | None:
    """The verb that starts the line, and the words after it."""
    found = [
        ((count, _offers_it(offer, words[count:]), not offer.reason, name == offer.verb), offer)
        for offer in choice.offers
        for name in (offer.verb, *offer.aliases)
        if (count := leading_phrase(words, name))
    ]
    if found:
        (count, *_), offer = max(found, key=lambda match: match[0])
        return offer, list(words[count:])
    # A technique's own name will do for the verb: "kamehameha nappa".
    by_name = [each for each in choice.offers if not each.story and _names_one(each.fields, words)]
    return (
        (
            min(by_name, key=lambda offer: (not _offers_it(offer, words), bool(offer.reason))),
            list(words),
        )
        if by_name
        else None
    )


def _offers_it(offer: Offer, words: Sequence[str]) -> bool:
    """Of two verbs with one word, as "use" is in ZT, the one that has what is named is meant."""
    fields = (field for field in offer.fields if type(field) is OneOf)
    return any(leading_name(words, [(o.label, o) for o in field.available])[1] for field in fields)


def _names_one(fields: Iterable[AnyField], words: Sequence[str]) -> bool:
    """The first word of a form or a technique will do, as in "senzu Ann"."""
    options = [option for field in fields if type(field) is OneOf for option in field.options]
    labels = [option.label for option in options if isinstance(option.value, str)]
    first_words = [option.label.split()[0] for option in options if option.note]
    words = [word.translate(STRAIGHT_QUOTES).strip('"') for word in words[:4]]
    return any(leading_phrase(words, name) for name in (*labels, *map(_stem, labels), *first_words))


def _stem(label: str) -> str:
    """A name without the figure that ends it: "Kaio Ken" will do for "Kaio Ken x3"."""
    return re.sub(r" [x×]?\d+$", "", label)


def fill(offer: Offer, words: Sequence[str], *, gm: bool = True) -> dict[str, Any]:
    """A value for each of the offer's fields."""
    return _Filling(offer, list(words)).taken().finished(gm=gm)


def read_words(offer: Offer, words: Sequence[str]) -> tuple[dict[str, Any], dict[int, str]]:
    """The fields that a player's words fill, and the words that named each fighter or thing."""
    filling = _Filling(offer, list(words)).taken()
    filling.check_allowed(gm=False)
    return filling.values, filling.mentions


def completed(offer: Offer, values: Mapping[str, Any], *, gm: bool) -> dict[str, Any]:
    """With the default, or the only sensible value, of each field that is left out."""
    filling = _Filling(offer, [])
    filling.values = dict(values)
    return filling.finished(gm=gm)


def usage(offer: Offer) -> str:
    """How the verb is typed, as in "blast TARGET KI [BLAST]"."""
    parts = [offer.verb]
    for field in offer.fields:
        name = "X Y|toward NAME" if isinstance(field, Place) else field.name.upper()
        name = field.name if isinstance(field, Flag) else name
        parts.append(name if is_required(field) else f"[{name}]")
    return " ".join(parts)


def _named(field: OneOf | SeveralOf | Place) -> list[tuple[str, Any]]:
    return [(option.label, option) for option in field.options]


class _Filling:
    def __init__(self, offer: Offer, words: list[str]) -> None:
        if offer.reason and not offer.fields:
            raise Refused(f"{offer.reason}.")
        self.offer = offer
        self.words = words
        self.values: dict[str, Any] = {}
        self.mentions: dict[int, str] = {}
        self._named = 0

    @property
    def open_fields(self) -> list[AnyField]:
        return [
            field
            for field in self.offer.fields
            if field.name not in self.values or isinstance(field, SeveralOf)
        ]

    def taken(self) -> Self:
        idle = 0
        while self.words:
            before = dict(self.values)
            self._take_next()
            if (idle := idle + (self.values == before)) > _MOST_FILLERS + self._named:
                raise Refused(f'That has too many words for "{usage(self.offer)}".')
        return self

    def _take_next(self) -> None:
        word, fields = self.words[0], self.open_fields
        key, equals, rest = word.partition("=")
        if equals and (named := [f for f in fields if keyword(f.name) == keyword(key)]):
            self.words[:1] = [rest] if rest else []
            if not (self.words and self._take(named, explicit=True)):
                raise Refused(f'"{rest}" will not do for {named[0].name}. {self._hint(rest)}')
        elif self._take(fields, explicit=False):
            return
        elif (
            keyword(word) in _FILLERS
            or self._is_a_small_word
            or any(keyword(word) in (f.name, keyword(f.label)) for f in self.offer.fields)
        ):
            del self.words[0]
        elif (bare := word.rstrip(".!,")) != word:
            self.words[:1] = [bare] if bare else []
        else:
            raise Refused(
                f'"{word}" fits nothing in "{usage(self.offer)}". {self._hint(word)}'.strip()
            )

    @property
    def _is_a_small_word(self) -> bool:
        """At the end of a line it is more likely a slip, and is not passed over."""
        return keyword(self.words[0]) in _SMALL_WORDS and len(self.words) > 1

    def _hint(self, word: str) -> str:
        labels = [o.label for field in self.open_fields for o in getattr(field, "options", ())]
        return suggestion(word, labels) if labels and not is_number(word) else ""

    def _take(self, fields: Sequence[AnyField], *, explicit: bool) -> bool:
        return (
            self._take_flag(fields, explicit=explicit)
            or self._take_coordinates(fields)
            or self._take_name(fields)
            or self._take_number(fields)
            or self._take_text(fields)
        )

    def _store(self, field: AnyField, value: Any, count: int) -> bool:
        if isinstance(field, SeveralOf):
            if value in (earlier := self.values.get(field.name, ())):
                raise Refused("The same one is named twice.")
            value = (*earlier, value)
            self._named = self._named + 1
        self.values[field.name] = value
        del self.words[:count]
        return True

    def _take_flag(self, fields: Sequence[AnyField], *, explicit: bool) -> bool:
        for field in fields:
            if isinstance(field, Flag) and explicit:
                return self._store(field, yes_or_no(self.words[0]), 1)
            if isinstance(field, Flag) and keyword(self.words[0]) == keyword(field.name):
                return self._store(field, True, 1)
        return False

    def _take_coordinates(self, fields: Sequence[AnyField]) -> bool:
        for field in fields:
            for count in (2, 1) if isinstance(field, Place) else ():
                if found := _COORDINATES.fullmatch(" ".join(self.words[:count])):
                    return self._store(field, tuple(map(whole_number, found.groups())), count)
        return False

    def _take_name(self, fields: Sequence[AnyField]) -> bool:
        """The field that takes the most words wins, then one that is named in full."""
        found = []
        for field in fields:
            if isinstance(field, OneOf | SeveralOf | Place):
                typed, count = leading_name(self.words, _named(field))
                exact = any(fold(typed) == fold(option.label) for option in field.options)
                doubtful = is_number(typed) or keyword(typed) in _FILLERS | {"ki"}
                if count == 1 and self._is_a_small_word:  # "a senzu" does not name Aki
                    doubtful = _names_one(fields, self.words[1:])
                if count and (exact or not doubtful):
                    found.append(((count, exact), typed, field))
        if not found:
            return False
        (count, _), typed, field = max(found, key=lambda match: match[0])
        option = pick(typed, _named(field), field.label)
        if option.reason:
            raise Refused(f"{option.reason}.")
        if type(field) is not OneOf and type(option.value) is int:
            self.mentions[option.value] = typed
        return self._store(field, option.value, count)

    def _take_number(self, fields: Sequence[AnyField]) -> bool:
        for field in fields:
            if isinstance(field, Number) and is_number(self.words[0]):
                return self._store(field, whole_number(self.words[0]), 1)
            if isinstance(field, Number) and field.limit and is_max(self.words[0]):
                return self._store(field, field.allowed[-1] if field.allowed else field.low, 1)
        return False

    def _take_text(self, fields: Sequence[AnyField]) -> bool:
        only_text = all(isinstance(field, Text) for field in self.offer.fields)
        for field in fields:
            if isinstance(field, Text) and (only_text or keyword(self.words[0]) not in _FILLERS):
                return self._store(field, unquoted(" ".join(self.words)), len(self.words))
        return False

    def check_allowed(self, *, gm: bool) -> None:
        for field in self.offer.fields:
            if getattr(field, "gm_only", False) and field.name in self.values and not gm:
                raise Refused(f'Only the GM may say "{field.name}".')

    def finished(self, *, gm: bool) -> dict[str, Any]:
        self.check_allowed(gm=gm)
        for field in self.offer.fields:
            with blaming(field.name):
                self.values[field.name] = self._value_of(field)
        return self.values

    def _value_of(self, field: AnyField) -> Any:
        if field.name in self.values:
            return self.values[field.name]
        if not is_required(field):
            return getattr(field, "default", None)
        if isinstance(field, Number) and field.low == field.high:
            return field.low
        refuse_for(field.why_unfillable())
        if isinstance(field, OneOf):
            return self._only_option(field)
        if isinstance(field, Number):
            raise Refused(
                f"Give {field.label}, from {field.low:,} to {field.high:,}: {usage(self.offer)}"
            )
        raise Refused(f"Say where, as two numbers or a name to go toward: {usage(self.offer)}")

    def _only_option(self, field: OneOf | Target) -> Any:
        sensible = [option for option in field.available if not option.ally]
        if len(sensible) == 1:
            return sensible[0].value
        foes = [option for option in field.options if not option.ally]
        if foes and not sensible:
            raise Refused(f"{foes[0].reason}.")
        labels = listed((option.label for option in sensible or field.available), "or")
        raise Refused(f"Which {field.label}: {labels}?")


def read_answer(
    system: AnySystem,
    state: BaseState[Any],
    words: Sequence[str],
    *,
    gm: bool = True,
    also: Iterable[str] = (),
) -> AnyVerb:
    """The verb that the words stand for. A refusal may suggest one of `also` instead."""
    question = state.question
    choice = question.choice(state)
    if found := find_offer(choice, words) or find_offer(choice, as_an_order(system, words)):
        offer, rest = found
        kind = question.verb(offer.verb)
        assert kind
        return kind(**fill(offer, _by_own_name(offer, rest, state.fighters[question.who]), gm=gm))
    refuse_for(_why_not_by_name(state, words) or system.refusals.get(keyword(words[0])))
    available = [offer.verb for offer in choice.offers if not offer.reason]
    choose = f"Choose from {listed(available, 'or')}."
    if verb := leading_verb(system, as_an_order(system, words)):
        name = state.fighters[question.who].name
        raise NoAnswer(f'"{verb}" does not answer this question, which is for {name}. {choose}')
    if gm and (meant := _MEANT.get(keyword(words[0]))):
        raise NoAnswer(f'"{words[0]}" does not answer this question. Did you mean "{meant}"?')
    known = [*available, *also]
    tries = (keyword(" ".join(words[:count])) for count in (1, 2))
    slips = [each for t in tries for each in difflib.get_close_matches(t, known, n=1, cutoff=0.7)]
    hint = f'Did you mean "{slips[0]}"?' if slips else choose
    raise NoAnswer(f'"{words[0]}" does not answer this question. {hint}')


def _by_own_name(offer: Offer, words: list[str], me: BaseFighter) -> list[str]:
    """As in "use senzu on me", unless that is the start of someone's name."""
    named = [each for field in offer.fields if isinstance(field, Target) for each in _named(field)]
    is_offered = any(option.value == me.id for _, option in named)
    last = keyword(words[-1]).rstrip(".!") if words else ""
    if is_offered and last in _ONESELF and not matches(last, named):
        return [*words[:-1], *me.name.split()]
    return words


def leading_verb(system: AnySystem, words: Sequence[str]) -> str:
    """The verb of the system that starts the line, whether or not it can be used now."""
    names = (name for verb in system.verbs for name in (verb.word(), *verb.aliases))
    count, name = max((leading_phrase(words, name), name) for name in names)
    return name if count else ""


def as_an_order(system: AnySystem, words: Sequence[str]) -> list[str]:
    """A post tells what a fighter does, as in "punches Bo" or "powers up"."""
    first, *rest = words
    word = keyword(first).rstrip(".!,")
    stems = first, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)
    return [next((stem for stem in stems if leading_verb(system, [stem, *rest])), first), *rest]


def _why_not_by_name(state: BaseState[Any], words: Sequence[str]) -> str:
    """Why a technique that the line names cannot be used at this moment."""
    question = state.question
    me = state.fighters[question.who]
    for kind in question.verbs:
        reason = question.bars(state, kind)
        if reason and not kind.barred(state, me) and _names_one(kind.fields(state, me), words):
            return reason
    return ""


def read_form(
    state: BaseState[Any], word: str, given: Mapping[str, object], *, gm: bool = True
) -> AnyVerb:
    """The verb for a filled form, in which a target goes by name and any value may be text."""
    question = state.question
    if not (kind := question.verb(word)):
        raise Refused(f'"{word}" does not answer this question.')
    offer = question.offer(state, kind)
    verb = kind(**completed(offer, read_fields(offer, given) if offer.fields else {}, gm=gm))
    for field in offer.fields:
        with blaming(field.name):
            refuse_for(field.why_not(getattr(verb, field.name)))
    return verb
