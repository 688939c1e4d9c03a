"""A `when`, or whom a cue touches, as lists to choose from. The draft holds it as a file would."""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from kiai.errors import Refused
from kiai.kernel.phrases import (
    ALWAYS,
    EVERYONE,
    MAX_CLAUSES,
    UNCHOSEN,
    WHAT_IT_NAMES,
    Clause,
    ClauseKind,
    Known,
    Phrase,
    read_phrase,
    read_whom,
    shape_of,
)
from kiai.names import counted

Chosen = Callable[[str], str]
"""What has been chosen in the list of that name."""

_KINDS: dict[ClauseKind, str] = {
    "round": "a round begins",
    "every": "again and again",
    "falls": "someone falls",
    "health": "someone is wounded",
    "own health": "they are wounded",
    "ally": "an ally falls",
    "reaches": "someone reaches a zone",
    "leaves": "someone leaves a zone",
    "is": "someone has a condition or form",
    "after": "a cue has fired",
    "start": "the fight begins",
    "gm": "the GM says",
}
_ABOUT_SOMEONE = ("falls", "health", "reaches", "leaves", "is")


class _Number(NamedTuple):
    name: str
    usual: int
    offered: Sequence[int]
    words: Callable[[int], str]


_PERCENT = _Number("percent", 50, (90, 75, 66, 50, 33, 25, 10), "down to {}% health".format)
_NUMBERS: dict[ClauseKind, _Number] = {
    "round": _Number("round", 3, range(1, 41), "round {}".format),
    "every": _Number("gap", 1, range(1, 11), lambda n: str(Clause("every", number=n))),
    "after": _Number(
        "delay", 0, range(21), lambda n: f"{counted(n, 'round')} later" if n else "at once"
    ),
    "health": _PERCENT,
    "own health": _PERCENT,
}


class NamedList(NamedTuple):
    name: str
    label: str
    value: str
    options: Mapping[str, str]
    """The words for each value."""


class Offered(NamedTuple):
    """The names that a draft has so far."""

    known: Known
    sizes: Mapping[str, int]
    """How many are in each group and side."""
    fighters: Sequence[str]

    def phrase(self, text: str) -> Phrase | None:
        """It may name what is no longer there. None if it is no phrase at all."""
        with contextlib.suppress(Refused):
            return read_phrase(text, self.known)
        with contextlib.suppress(Refused):
            return shape_of(text)
        return None

    def whom(self, text: str) -> tuple[str, str]:
        with contextlib.suppress(Refused):
            return read_whom(text, self.known)
        who, _, zone = text.partition(" in ")
        return who, zone


def _names(name: str, label: str, value: str, names: Iterable[str], blank: str = "") -> NamedList:
    options = {"": blank} if blank else {UNCHOSEN: f"choose {label}…"} if value == UNCHOSEN else {}
    chosen = [value] if value not in ("", UNCHOSEN) else []
    return NamedList(name, label, value, options | {each: each for each in (*names, *chosen)})


def when_rows(
    phrase: Phrase | None, kinds: Sequence[ClauseKind], blank: str, offer: Offered
) -> Iterator[list[NamedList]]:
    """A row for each clause, and one in which to add another. `blank` is what none means."""
    clauses, offered = phrase.clauses if phrase else (), dict[str, str]()
    offered |= {kind: words for kind, words in _KINDS.items() if kind in kinds}
    if not clauses:
        always = {ALWAYS: ALWAYS} if phrase or ("own health" in kinds and blank != ALWAYS) else {}
        yield [
            NamedList("0.kind", "when", ALWAYS if phrase else "", {"": blank} | always | offered)
        ]
        return
    if phrase and clauses[1:]:
        joiners = {"and": "All of these:", "or": "Any of these:"}
        yield [NamedList("joiner", "how many must hold", phrase.joiner, joiners)]
    for place, clause in enumerate(clauses):
        options = {"": "(leave this out)" if clauses[1:] else blank} | offered
        options.setdefault(clause.kind, _KINDS[clause.kind])
        row = [NamedList("kind", "when", clause.kind, options), *_details(clause, offer)]
        yield [each._replace(name=f"{place}.{each.name}") for each in row]
    if len(clauses) < MAX_CLAUSES:
        yield [NamedList(f"{len(clauses)}.kind", "and, or", "", {"": "+ and, or…"} | offered)]


def _details(clause: Clause, offer: Offered) -> Iterator[NamedList]:
    if clause.who:
        size = offer.sizes.get(clause.who, 1)
        if size > 1 or clause.some:
            counts = {n: f"{n} of" for n in (clause.some, *range(2, size)) if n > 1}
            options = {0: "all of", 1: "any of"} | dict(sorted(counts.items()))
            words = {str(n): each for n, each in options.items()}
            yield NamedList("some", "how many", str(clause.some), words)
        yield _names("who", "who", clause.who, offer.known["who"])
    if what := WHAT_IT_NAMES.get(clause.kind):
        yield _names(what, f"a {what}", clause.what, offer.known[what])
    if number := _NUMBERS.get(clause.kind):
        values = dict.fromkeys((*number.offered, clause.number))
        words = {str(each): number.words(each) for each in values}
        yield NamedList(number.name, number.name, str(clause.number), words)


def chosen_when(chosen: Chosen) -> str:
    """A list that was not yet on the page has its usual value, or one that must be chosen."""

    def clause(place: int, kind: ClauseKind) -> Clause:
        def figure(name: str, usual: int) -> int:
            text = chosen(f"{place}.{name}")
            return int(text) if text.isdecimal() and len(text) < 7 else usual

        number, what = _NUMBERS.get(kind), WHAT_IT_NAMES.get(kind)
        who = (chosen(f"{place}.who") or UNCHOSEN) if kind in _ABOUT_SOMEONE else ""
        return Clause(
            kind,
            who,
            figure("some", 0) if who else 0,
            figure(number.name, number.usual) if number else 0,
            (chosen(f"{place}.{what}") or UNCHOSEN) if what else "",
        )

    if chosen("0.kind") == ALWAYS:
        return ALWAYS
    rows = itertools.product(range(MAX_CLAUSES), _KINDS)
    clauses = tuple(clause(n, kind) for n, kind in rows if chosen(f"{n}.kind") == kind)
    return str(Phrase(clauses, "or" if chosen("joiner") == "or" else "and")) if clauses else ""


def whom_row(who: str, zone: str, offer: Offered) -> list[NamedList]:
    row = [_names("who", "who", who, offer.known["who"], "nobody")]
    if zones := {name: f"in {name}" for name in (*offer.known["zone"], zone) if name}:
        row.append(NamedList("zone", "where", zone, {"": "anywhere"} | zones))
    return row


def whom_text(who: str, zone: str) -> str:
    return f"{who or EVERYONE} in {zone}" if zone else who
