"""What a form, an arrival, a cue or a goal waits for, with everyone and everything by id."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

from msgspec import Struct

from kiai.kernel.phrases import EVERYONE, Clause, shape_of
from kiai.names import counted

if TYPE_CHECKING:
    from kiai.kernel.state import BaseFighter, BaseState, Piece

    AnyState: TypeAlias = BaseState[Any]
    Sight: TypeAlias = Callable[[Piece], bool] | None
    """Whom a reader can see. With none, they read as the GM does."""


ROUND, HEALTH, PRESENCE, PLACE, CUE, ANYTHING = 1, 2, 4, 8, 16, 31
"""Kinds of change, as bits. Only what `minds` a change is looked at again after it."""


class Who(Struct, frozen=True, omit_defaults=True):
    """Pieces, or a side by its place among the script's. With neither, it is everyone."""

    ids: tuple[int, ...] = ()
    side: int | None = None
    group: str = ""

    def everyone(self, state: "AnyState") -> "list[Piece]":
        """With their other bodies, and any Fusion that they are in."""
        fighters, ids, script = state.fighters, self.ids, state.script
        if self.side is not None:
            side = script.sides[self.side]
            return [each for each in fighters if each.side == side]
        if not ids:
            return list(fighters)
        pieces = [state.piece(id) for id in ids]
        if len(fighters) > script.cast:
            pieces += [f for f in fighters[script.cast :] if f.part_of in ids or f.partner in ids]
        return pieces

    def includes(self, state: "AnyState", me: "BaseFighter") -> bool:
        if ids := self.ids:
            return me.id in ids or me.part_of in ids or me.partner in ids
        return self.side is None or state.script.sides[self.side] == me.side

    def standing(self, state: "AnyState") -> "list[Piece]":
        return [each for each in self.everyone(state) if not each.out]

    def name(self, state: "AnyState", sees: "Sight" = None) -> str:
        if not self.ids and self.side is None:
            return EVERYONE
        if sees and not any(map(sees, self.everyone(state))):
            return "someone unseen"
        if self.side is not None:
            return state.script.sides[self.side]
        return self.group or state.piece(self.ids[0]).name


def ids_outside(whos: Iterable[Who], cast: int) -> frozenset[int]:
    """Those of a script's cast whom none of them includes. Anyone may yet join a side."""
    everyone = frozenset(range(cast))
    return everyone.difference(*(who.ids or everyone for who in whos))


class When(Struct, frozen=True, tag_field="when", omit_defaults=True):
    MINDS: ClassVar[int] = PRESENCE

    @abstractmethod
    def holds(self, state: "AnyState", me: "BaseFighter | None" = None) -> bool:
        """`me` is the fighter who waits, if one does."""

    @abstractmethod
    def words(self, state: "AnyState", sees: "Sight" = None) -> str:
        """They follow "when", and have today's names."""

    @property
    def is_timed(self) -> bool:
        """Whether a new round can bring it on."""
        return self.MINDS == ROUND

    def due(self, state: "AnyState") -> int | None:
        """The round that it is counting down to, if there is one."""
        return None

    def is_called_off(self, state: "AnyState") -> bool:
        """Whether it waits for a countdown that the GM has cancelled."""
        return False

    def parts(self) -> "Iterator[When]":
        yield self

    def minds(self, changes: int) -> bool:
        return any(part.MINDS & changes for part in self.parts())


class FromRound(When, frozen=True, tag="round"):
    """Round 0 is the start."""

    MINDS = ROUND
    number: int

    def holds(self, state: "AnyState", me: "BaseFighter | None" = None) -> bool:
        return state.round >= self.number

    def words(self, state: "AnyState", sees: "Sight" = None) -> str:
        return f"round {self.number:,} begins" if self.number else "the fight begins"

    def due(self, state: "AnyState") -> int | None:
        return self.number


class EveryRound(When, frozen=True, tag="every"):
    MINDS = ROUND

    number: int

    def holds(self, state: "AnyState", me: "BaseFighter | None" = None) -> bool:
        return state.round > state.played.round and not state.round % self.number

    def words(self, state: "AnyState", sees: "Sight" = None) -> str:
        if self.number == 1:
            return "each round begins"
        return f"round {self.number:,}, {2 * self.number:,}, {3 * self.number:,} and so on begins"

    def due(self, state: "AnyState") -> int | None:
        return (state.round // self.number + 1) * self.number


class AfterCue(When, frozen=True, tag="after"):
    MINDS = ROUND | CUE

    cue: int
    rounds: int = 0

    def holds(self, state: "AnyState", me: "BaseFighter | None" = None) -> bool:
        fired = state.played.fired.get(self.cue)
        return fired is not None and state.round >= fired[0] + self.rounds

    def words(self, state: "AnyState", sees: "Sight" = None) -> str:
        cue = state.script.cues[self.cue].table
        if sees and not cue.countdown:
            return "the time comes"
        if self.rounds:
            return f"it is {counted(self.rounds, 'round')} after “{cue.name}”"
        return f"“{cue.name}” has happened"

    @property
    def is_timed(self) -> bool:
        return self.rounds > 0

    def due(self, state: "AnyState") -> int | None:
        fired = state.played.fired.get(self.cue)
        return fired[0] + self.rounds if fired else None

    def is_called_off(self, state: "AnyState") -> bool:
        is_cancelled = self.cue in state.played.cancelled and self.cue not in state.played.fired
        return is_cancelled and state.script.cues[self.cue].table.countdown


class About(When, frozen=True):
    """Something that must be true of all who have come in, or of `some` of them."""

    who: Who
    some: int

    @abstractmethod
    def is_true_of(self, piece: "Piece") -> bool | None:
        """None if that piece has no say in it."""

    @abstractmethod
    def predicate(self, state: "AnyState") -> tuple[str, str]:
        """For one of them, and for several."""

    def subjects(self, state: "AnyState") -> "list[Piece]":
        return self.who.everyone(state)

    def holds(self, state: "AnyState", me: "BaseFighter | None" = None) -> bool:
        ids = self.who.ids
        if len(ids) == 1 and self.some <= 1 and len(state.fighters) == state.script.cast:
            one = state.piece(ids[0])  # which is what most are about
            return bool((not one.out or one.is_still_counted) and self.is_true_of(one))
        met, unmet = set(), set()
        for piece in self.subjects(state):
            if not piece.out or piece.is_still_counted:
                if is_true := self.is_true_of(piece):
                    met.add(piece.character)
                elif is_true is not None:
                    if not self.some:
                        return False
                    unmet.add(piece.character)
        return len(met - unmet) >= (self.some or 1)

    def words(self, state: "AnyState", sees: "Sight" = None) -> str:
        name, (one, several) = self.who.name(state, sees), self.predicate(state)
        if self.some:
            return f"any of {name} {one}" if self.some == 1 else f"{self.some} of {name} {several}"
        is_one = not self.who.group and (self.who.side is None or name == "someone unseen")
        return f"{name} {one}" if is_one else f"all of {name} {several}"


class Falls(About, frozen=True, tag="falls"):
    def is_true_of(self, piece: "Piece") -> bool | None:
        return bool(piece.out) and not piece.has_fled

    def predicate(self, state: "AnyState") -> tuple[str, str]:
        return "falls", "fall"


def is_down_to(piece: "Piece", percent: int) -> bool:
    return 100 * piece.health <= percent * piece.max_health


def is_newly_down_to(piece: "Piece", percents: Iterable[int], lost: int) -> bool:
    """Whether the health that it has just lost took it to one of those."""
    now, most = piece.health, piece.max_health
    for percent in percents:
        if 100 * now <= percent * most < 100 * (now + lost):
            return True
    return False


def _share(percent: int) -> str:
    return f"down to {Clause('own health', number=percent)}"


class DownTo(About, frozen=True, tag="down to"):
    MINDS = PRESENCE | HEALTH

    percent: int

    def is_true_of(self, piece: "Piece") -> bool | None:
        return is_down_to(piece, self.percent)

    def predicate(self, state: "AnyState") -> tuple[str, str]:
        return f"is {_share(self.percent)}", f"are {_share(self.percent)}"


class _AtAZone(About, frozen=True):
    MINDS = PRESENCE | PLACE

    zone: int

    def subjects(self, state: "AnyState") -> "list[Piece]":
        """A side does not wait for its bystanders, who cannot walk, unless it has nobody else."""
        everyone = self.who.everyone(state)
        if self.who.ids:
            return everyone
        return [each for each in everyone if not state.fighters[each.id].bystander] or everyone


class Reaches(_AtAZone, frozen=True, tag="reaches"):
    def is_true_of(self, piece: "Piece") -> bool | None:
        return None if piece.out else self.zone in piece.zones

    def predicate(self, state: "AnyState") -> tuple[str, str]:
        name = state.script.zones[self.zone].name
        return f"reaches {name}", f"reach {name}"


class Leaves(_AtAZone, frozen=True, tag="leaves"):
    def is_true_of(self, piece: "Piece") -> bool | None:
        return None if piece.out else self.zone not in piece.zones

    def predicate(self, state: "AnyState") -> tuple[str, str]:
        name = state.script.zones[self.zone].name
        return f"is outside {name}", f"are outside {name}"


class Bears(About, frozen=True, tag="is"):
    """A condition, a form or a hold. A script that has one is judged after every action."""

    MINDS = ANYTHING
    name: str

    def is_true_of(self, piece: "Piece") -> bool | None:
        return None if piece.out else piece.bears(self.name)

    def predicate(self, state: "AnyState") -> tuple[str, str]:
        return f"is {self.name}", f"are {self.name}"


class Wounded(When, frozen=True, tag="health"):
    percent: int

    def holds(self, state: "AnyState", me: "BaseFighter | None" = None) -> bool:
        return me is not None and is_down_to(me, self.percent)

    def words(self, state: "AnyState", sees: "Sight" = None) -> str:
        return f"they are {_share(self.percent)}"


class AllyFalls(When, frozen=True, tag="ally"):
    def holds(self, state: "AnyState", me: "BaseFighter | None" = None) -> bool:
        return me is not None and any(
            f.side == me.side and f.character != me.character and f.has_fallen
            for f in state.fighters
        )

    def words(self, state: "AnyState", sees: "Sight" = None) -> str:
        return "an ally falls"


class GMSays(When, frozen=True, tag="gm"):
    def holds(self, state: "AnyState", me: "BaseFighter | None" = None) -> bool:
        return False

    def words(self, state: "AnyState", sees: "Sight" = None) -> str:
        return "the GM says"


OneWhen: TypeAlias = (
    FromRound | EveryRound | AfterCue | Falls | DownTo | Reaches | Leaves | Bears | Wounded
    | AllyFalls | GMSays
)  # fmt: skip


class Joined(When, frozen=True, tag="joined"):
    whens: tuple[OneWhen, ...]
    any_will_do: bool = False

    def holds(self, state: "AnyState", me: "BaseFighter | None" = None) -> bool:
        for each in self.whens:
            if each.holds(state, me) is self.any_will_do:
                return self.any_will_do
        return not self.any_will_do

    def words(self, state: "AnyState", sees: "Sight" = None) -> str:
        joiner = " or " if self.any_will_do else " and "
        return joiner.join(each.words(state, sees) for each in self.whens)

    def due(self, state: "AnyState") -> int | None:
        rounds = (due for each in self.whens if (due := each.due(state)) is not None)
        return (min if self.any_will_do else max)(rounds, default=None)

    def is_called_off(self, state: "AnyState") -> bool:
        return (all if self.any_will_do else any)(each.is_called_off(state) for each in self.whens)

    def parts(self) -> Iterator[When]:
        return iter(self.whens)


AnyWhen: TypeAlias = OneWhen | Joined


def joined(whens: list[OneWhen], joiner: str) -> AnyWhen:
    return whens[0] if len(whens) == 1 else Joined(tuple(whens), joiner == "or")


def without_names(clause: Clause) -> OneWhen:
    match clause.kind:
        case "start" | "round":
            return FromRound(clause.number)
        case "every":
            return EveryRound(clause.number)
        case "own health":
            return Wounded(clause.number)
    return AllyFalls() if clause.kind == "ally" else GMSays()


class InTheScript(When, frozen=True):
    """A form's `when` that names others. A sheet travels, so each fight has its own reading."""

    text: str

    def holds(self, state: "AnyState", me: "BaseFighter | None" = None) -> bool:
        when = state.script.locks.get(self.text)
        return bool(when and when.holds(state, me))

    def words(self, state: "AnyState", sees: "Sight" = None) -> str:
        return self.text


@lru_cache(maxsize=256)
def lock_of(typed: str) -> When | None:
    clauses, joiner = shape_of(typed)
    if any(clause.who or clause.what for clause in clauses):
        return InTheScript(typed)
    return joined(list(map(without_names, clauses)), joiner) if clauses else None
