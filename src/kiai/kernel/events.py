"""What happened and why, as typed parts that each say who may know them."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from string import Formatter
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from kiai.kernel.arithmetic import Modifier
from kiai.kernel.facts import Fact
from kiai.kernel.state import Piece

Style: TypeAlias = Literal[
    "text", "name", "dice", "total", "modifier", "success", "failure", "damage", "meter", "ruling"
]
Kind: TypeAlias = Literal["heading", "action", "detail", "note", "narration"]


Source: TypeAlias = Literal["gm", "action", "upkeep", "scene"]
NO_SIDE = ""
"""What is kept to this side is the GM's alone."""


class Part(Struct, frozen=True, omit_defaults=True):
    text: str
    style: Style = "text"
    side: str | None = None
    """If set, only this side and the GM may know `text`. Everyone else sees `instead`."""
    instead: str = ""
    health: bool = False
    """Whether it is a health figure, which the GM may open to all."""
    ruling: str = ""
    working: bool = False
    """Whether it is arithmetic, which a page may fold away behind the total that follows."""
    minor: bool = False
    """Whether it belongs only to the full story."""


class Event(Struct, frozen=True, omit_defaults=True):
    kind: Kind
    parts: tuple[Part, ...]
    sides: tuple[str, ...] | None = None
    """If set, only these sides and the GM may know that it happened."""
    facts: tuple[Fact, ...] | None = None
    """A save leaves them out where there are none. A seat is always given a tuple."""
    cause: str = ""
    source: Source = "gm"
    """The kind of cause: an edit, an action, what the rules do between actions, or the script."""
    minor: bool = False
    """Whether it belongs only to the full story."""

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts)

    @property
    def facts_to_tell(self) -> list[Fact]:
        """An attack comes before its damage, even where one line tells both."""
        facts = (fact for fact in self.facts or () if not fact.resized)
        return sorted(facts, key=lambda fact: fact.kind != "attack")


class Seat(Struct, frozen=True):
    """Who is looking: the GM, the players of a side, or (with no side) a spectator."""

    gm: bool = False
    side: str | None = None
    open_health: bool = False

    def knows(self, side: str) -> bool:
        return self.gm or side == self.side

    def sees(self, piece: Piece) -> bool:
        return self.gm or not (piece.offstage or (piece.hidden and piece.side != self.side))

    def may_hear(self, event: Event) -> bool:
        return self.gm or event.sides is None or self.side in event.sides

    def hears(self, events: Iterable[Event]) -> list[Event]:
        """The events as this seat may know them, with no trace of the rest."""
        return [
            Event(
                event.kind,
                tuple(part for part in map(self._read, event.parts) if part.text),
                facts=tuple(filter(None, map(self._learn, event.facts or ()))),
                cause=event.cause,
                source=event.source,
                minor=event.minor,
            )
            for event in events
            if self.may_hear(event)
        ]

    def _read(self, part: Part) -> Part:
        known = part.side is None or self.knows(part.side) or (part.health and self.open_health)
        text = part.text if known else part.instead
        return Part(text, part.style, ruling=part.ruling, working=part.working, minor=part.minor)

    def _learn(self, fact: Fact) -> Fact | None:
        if not (secret := fact.secrecy):
            return fact
        if secret.whole is not None and not self.knows(secret.whole):
            return None
        if secret.amount is not None and not (self.knows(secret.amount) or self.open_health):
            if secret.untold:
                return None
            fact = replace(fact, amount=secret.instead)
        if secret.actor is not None and not self.knows(secret.actor):
            fact = replace(fact, actor=None, name=None, color=None, ranged=None)
        return replace(fact, secrecy=None)


GM = Seat(gm=True)


class Working(Struct):
    """Arithmetic that is put into words only if someone is listening."""

    @abstractmethod
    def parts(self) -> Iterable[Part]: ...


_HIT, _MISS = Part("Hit.", "success"), Part("Miss.", "failure")
_SUCCESS, _FAILURE = Part("Success.", "success"), Part("Failure.", "failure")


def hit_or_miss(hit: bool) -> Part:
    return _HIT if hit else _MISS


def outcome(success: bool) -> Part:
    return _SUCCESS if success else _FAILURE


def faces_part(faces: Iterable[int], dropped: Iterable[int] = ()) -> Part:
    return Part(f"[{' '.join([*map(str, faces), *(f'({face})' for face in dropped)])}]", "dice")


def modifier_parts(modifiers: Iterable[Modifier]) -> Iterator[Part]:
    for amount, label in modifiers:
        if amount:
            yield Part(f" {'-' if amount < 0 else '+'} {abs(amount):,} {label}", "modifier")


def total_parts(total: int) -> tuple[Part, Part]:
    return Part(" = "), Part(f"{total:,}", "total")


def compose(kind: Kind, template: str, values: Sequence[object]) -> tuple[Event, list[Piece]]:
    """Fill a template such as "{0} takes {1:damage}.{0:hits}", and say whom it names.

    A piece becomes its name or, given a meter's key, that meter in brackets. `{:damage}` marks
    a number as damage, `{:minor}` keeps a text to the full story, and `{:secret}` to the side of
    the first piece named. An event that names a hidden piece is known only to that piece's side.
    """
    named: dict[int, Piece] = {}
    parts: list[Part] = []
    for position, (literal, field, spec, _) in enumerate(Formatter().parse(template)):
        if literal:
            parts.append(Part(literal))
        if field is None:
            continue
        value = values[int(field) if field else position]
        if isinstance(value, Piece):
            named[value.id] = value
            parts += _meter_parts(value, spec.split(",")) if spec else [Part(value.name, "name")]
        elif spec == "minor":
            parts.append(Part(str(value), minor=True))
        elif spec == "secret":
            owner = next(each for each in values if isinstance(each, Piece))
            parts += [replace(part, side=owner.side) for part in _parts(value, "text")]
        else:
            parts += _parts(value, "damage" if spec == "damage" else "text")
    return Event(kind, tuple(parts), secret_of(named.values())), list(named.values())


def secret_of(pieces: Iterable[Piece]) -> tuple[str, ...] | None:
    """The sides that know of all these pieces. None if everyone does."""
    hiding = {NO_SIDE if p.offstage else p.side for p in pieces if p.hidden or p.offstage}
    return (tuple(hiding) if len(hiding) == 1 else ()) if hiding else None


def wording(template: str, *values: object) -> Event:
    """A prompt or a note, which keeps its secrets as any event does."""
    return compose("note", template, values)[0]


def _parts(value: object, style: Style) -> Iterable[Part]:
    if isinstance(value, Working):
        *steps, last = value.parts()
        folds = last.style == "total"
        return [*(replace(step, working=folds) for step in steps), last]
    if isinstance(value, Part):
        return [value]
    return [Part(f"{value:,}" if isinstance(value, int) else str(value), style)]


def _meter_parts(piece: Piece, keys: list[str]) -> Iterator[Part]:
    meters = {key: piece.meter(key) for key in keys}
    shown = ", ".join(f"{piece.METERS[key]} {m.now:,}/{m.max:,}" for key, m in meters.items())
    health = keys == [piece.health_key]
    instead = f" ({piece.health_word()})" if health else ""
    yield Part(f" ({shown})", "meter", piece.side or None, instead, health)
