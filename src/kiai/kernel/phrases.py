"""The grammar of a `when`. A phrase has names as they are spelt, and `when.py` has ids."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import Annotated, Literal, NamedTuple, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

from kiai.errors import Refused
from kiai.names import STRAIGHT_QUOTES, fold, in_figures, keyword, quoted, suggestion

ClauseKind: TypeAlias = Literal[
    "start", "round", "every", "falls", "health", "reaches", "leaves", "is", "after", "gm",
    "own health", "ally",
]  # fmt: skip
NameKind: TypeAlias = Literal["who", "zone", "condition or form", "cue"]
Known: TypeAlias = Mapping[NameKind, Sequence[str]]
"""The names that a phrase may use."""

MAX_CLAUSES = 10
EVERYONE, ALWAYS = "everyone", "always"
UNCHOSEN = "?"
"""It stands for a name that the GM has yet to pick from a list."""
WHAT_IT_NAMES: dict[ClauseKind, NameKind] = {
    "reaches": "zone", "leaves": "zone", "is": "condition or form", "after": "cue",
}  # fmt: skip


class Clause(Struct, frozen=True):
    kind: ClauseKind
    who: str = ""
    some: int = 0
    """How many of them it takes. With 0, it takes all."""
    number: int = 0
    """A round, a count of rounds or a percentage."""
    what: str = ""

    def __str__(self) -> str:
        who = f"{'any' if self.some == 1 else self.some} of {self.who}" if self.some else self.who
        several = self.some > 1
        share = "half health" if self.number == 50 else f"{self.number}% health"
        rounds = "1 round" if self.number == 1 else f"{self.number} rounds"
        return {
            "start": "start",
            "round": f"round {self.number}",
            "every": f"every {rounds.removeprefix('1 ')}",
            "falls": f"{who} {'fall' if several else 'falls'}",
            "health": f"{who} at {share}",
            "reaches": f"{who} {'reach' if several else 'reaches'} {self.what}",
            "leaves": f"{who} {'leave' if several else 'leaves'} {self.what}",
            "is": f"{who} {'are' if several else 'is'} {self.what}",
            "after": f"{rounds} after {self.what}" if self.number else f"after {self.what}",
            "gm": "the GM says",
            "own health": share,
            "ally": "an ally falls",
        }[self.kind]

    def names(self) -> Iterator[tuple[str, NameKind, str]]:
        """Each name in it, after its attribute and its kind."""
        if self.who:
            yield "who", "who", self.who
        if self.what:
            yield "what", WHAT_IT_NAMES[self.kind], self.what


class Phrase(NamedTuple):
    clauses: tuple[Clause, ...]
    joiner: Literal["and", "or"] = "and"

    def __str__(self) -> str:
        return f" {self.joiner} ".join(map(str, self.clauses))


def spelling(typed: str, names: Sequence[str]) -> str | None:
    """The name that is meant. It may be in quotes, follow "the" or have a plural's s."""
    bare = typed.translate(STRAIGHT_QUOTES).strip("\"'")
    short = re.sub(r"(?i)^the ", "", bare)
    for text in (typed, bare, short, short.removesuffix("s")):
        for plain in (fold, keyword):
            if found := next((name for name in names if plain(name) == plain(text)), None):
                return found
    return None


def unknown(kind: NameKind, typed: str, names: Sequence[str]) -> Refused:
    what = "fighter, group, side or thing" if kind == "who" else kind
    if typed == UNCHOSEN:
        return Refused(f"Choose the {what}." if names else f"There is no {what} yet. Add one.")
    return Refused(f"There is no {what} {quoted(typed)}. {suggestion(typed, names)}")


_SHARES = {"half": 50, "quarter": 25, "third": 33}
_HEALTH = re.compile(
    r"(?:at |below |under )?(?:a |one )?(?:(half|quarter|third)|([0-9]{1,3}) ?(?:%|percent))"
    r"(?: of)?(?: health| hp| hits)?"
)
_VERBS: dict[ClauseKind, str] = {
    "falls": r" (?:falls?|goes down|go down|(?:is|are) out)$",
    "health": r" (?:(?:is|are) )?(?=(?:at|below|under) )",
    "reaches": r" (?:reach(?:es)?|enters?|(?:is|are) in) ",
    "leaves": r" (?:leaves?|(?:is|are) outside) ",
    "is": r" (?:is|are) ",
}


def _count(word: str) -> int:
    """0 if the word is no count."""
    figures = in_figures(word)
    return int(figures) if re.fullmatch("[0-9]{1,6}", figures) else 0


def _percent(text: str) -> int:
    share = _HEALTH.fullmatch(keyword(text))
    return (_SHARES.get(share[1]) or int(share[2]) * (int(share[2]) < 100)) if share else 0


def _without_names(text: str) -> Clause | None:
    if percent := _percent(text):
        return Clause("own health", number=percent)
    if (round := re.fullmatch(r"(?:from |in |on |at )?round (\w+)(?: begins)?", text)) and (
        _count(round[1]) or round[1] == "0"
    ):
        return Clause("round", number=_count(round[1]))
    if every := re.fullmatch(r"(?:every|each) (?:(\w+) )?rounds?", text):
        number = 2 if every[1] in ("other", "second") else _count(every[1] or "1")
        return Clause("every", number=number) if number else None
    plain: dict[ClauseKind, str] = {
        "start": r"(at )?(the )?start",
        "ally": r"(an? )?(ally|friend) (falls|is out|goes down)",
        "gm": r"(the )?gm( says( so)?)?",
    }
    return next((Clause(kind) for kind, words in plain.items() if re.fullmatch(words, text)), None)


def _subjects(text: str) -> list[tuple[str, int]]:
    """A name may itself begin as a count does, as "3 of Hearts" would."""
    if not (part := re.fullmatch(r"(?i)(\w+) of (.+)", text)):
        return [(text, 0)]
    word = keyword(part[1])
    some = 1 if word == "any" else _count(word)
    return [(part[2], some), (text, 0)] if some or word == "all" else [(text, 0)]


def _readings(text: str) -> Iterator[Clause]:
    """Every way in which the words could be one clause, the plainest first."""
    if clause := _without_names(keyword(text)):
        yield clause
    after = re.fullmatch(r"(?i)(?:(?:it is )?(\w+) rounds? )?after (.+)", text)
    if happened := re.fullmatch(r"(?i)(.+) has happened", text):
        yield Clause("after", what=happened[1])
    if after and (not after[1] or _count(after[1])):
        yield Clause("after", number=_count(after[1] or "0"), what=after[2])
    for kind, verb in _VERBS.items():
        for found in re.finditer(verb, text, re.IGNORECASE):
            rest = text[found.end() :]
            for who, some in _subjects(text[: found.start()]):
                if kind != "health":
                    yield Clause(kind, who, some, what=rest)
                elif percent := _percent(rest):
                    yield Clause(kind, who, some, percent)


def _as_known(text: str, known: Known) -> Clause | None:
    def spelt(clause: Clause) -> Clause | None:
        names = {key: spelling(typed, known[kind]) for key, kind, typed in clause.names()}
        return None if None in names.values() else replace(clause, **names)

    readings = filter(None, map(spelt, _readings(text)))
    return min(readings, key=lambda clause: clause.some > 0, default=None)


def _parsed(
    typed: str, read: Callable[[str], Clause | None], *, whole_first: bool
) -> Phrase | None:
    """A name may have "and" or "or" in it, so every way of parting the words is tried."""
    text = re.sub(r"(?i)^(when|once|until) ", "", " ".join(typed.split()))
    parts = re.split(r"(?i)(,? (?:and|or) )", text)
    if len(parts) > 4 * MAX_CLAUSES:
        raise Refused(f"It may join at most {MAX_CLAUSES} things.")

    @cache
    def onward(start: int) -> tuple[tuple[Clause, ...], frozenset[str]] | None:
        ends = range(start + 1, len(parts) + 1, 2)
        for end in reversed(ends) if whole_first else ends:
            words = "".join(parts[start:end])
            if not (clause := read(words.removesuffix(".")) or read(words)):
                continue
            if end == len(parts):
                return (clause,), frozenset()
            if rest := onward(end + 1):
                return (clause, *rest[0]), rest[1] | {parts[end].strip(", ").lower()}
        return None

    if not (found := onward(0)):
        return None
    clauses, joiners = found
    if len(joiners) > 1:
        raise Refused('Join them with "and" or with "or", but not with both.')
    if len(clauses) > MAX_CLAUSES:
        raise Refused(f"It may join at most {MAX_CLAUSES} things.")
    return Phrase(clauses, "or" if "or" in joiners else "and")


@lru_cache(maxsize=1024)
def shape_of(typed: str) -> Phrase:
    """It takes any name on trust. "always" has no clauses."""
    if keyword(typed) == ALWAYS:
        return Phrase(())
    if phrase := _parsed(typed, lambda text: next(_readings(text), None), whole_first=False):
        return phrase
    raise Refused(
        f'{quoted(typed)} is not allowed. Write it like "round 3", "NAME falls", "NAME at half '
        'health", "NAME reaches ZONE", "NAME is stunned", "after CUE" or "the GM says". A form '
        'may also have "half health", "an ally falls" or "always".'
    )


def read_phrase(typed: str, known: Known) -> Phrase:
    if phrase := _parsed(typed, lambda text: _as_known(text, known), whole_first=True):
        return phrase
    for clause in (phrase := shape_of(typed)).clauses:
        for _, kind, name in clause.names():
            if not spelling(name, known[kind]):
                raise unknown(kind, name, known[kind])
    return phrase


def read_whom(typed: str, known: Known) -> tuple[str, str]:
    """Whom a cue touches, and the zone that narrows them, if one does."""
    text = " ".join(typed.split())
    places = re.finditer(r"(?i)(?:^| )in ", text)
    ways = [(text, ""), *((text[: at.start()] or EVERYONE, text[at.end() :]) for at in places)]
    for who, zone in ways:
        names = spelling(who, known["who"]), spelling(zone, known["zone"]) if zone else ""
        if names[0] and names[1] is not None:
            return names[0], names[1]
    who, zone = ways[-1]
    if spelling(who, known["who"]):
        raise unknown("zone", zone, known["zone"])
    raise unknown("who", who, known["who"])


def when_for(*kinds: ClauseKind) -> Meta:
    """Marks a text as a phrase, which may also have those of the rarer kinds."""
    usual = ("start", "round", "falls", "health", "reaches", "leaves", "is", "after", "gm")
    return Meta(min_length=1, max_length=1_000, extra={"read": shape_of, "when": (*usual, *kinds)})


Whom = Annotated[str, Meta(min_length=1, max_length=200, extra={"whom": True})]
