"""How a game's characters are made, and how they grow between fights."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from kiai.contract.signatures import KINDS, SignatureMove, learnt
from kiai.kernel.dice import Dice, Sum
from kiai.kernel.looks import Look
from kiai.kernel.records import Record
from kiai.kernel.sheets import BaseSheet, SheetT
from kiai.names import counted

if TYPE_CHECKING:
    from kiai.contract.pursuits import Pursuit

XP = "XP"
PricesT = TypeVar("PricesT", bound=Record)


class Cost(NamedTuple):
    amount: int = 0
    purse: str = XP
    """Or one of a career's tallies, which is named in the singular."""

    def __str__(self) -> str:
        return f"{self.amount:,} XP" if self.purse == XP else counted(self.amount, self.purse)


def steps_up(now: int, to: int) -> int:
    """The sum of each number after `now`, up to `to`."""
    return (to * (to + 1) - now * (now + 1)) // 2


class Career(Struct, Generic[SheetT], frozen=True):
    """A sheet, and what its character has to grow with."""

    sheet: SheetT
    tallies: dict[str, int] = {}
    """XP, and whatever else the game counts."""

    def has(self, tally: str) -> int:
        return self.tallies.get(tally, 0)

    def gaining(self, tally: str, amount: int) -> "Career[SheetT]":
        return replace(self, tallies=self.tallies | {tally: self.has(tally) + amount})

    def with_sheet(self, **changes: Any) -> "Career[SheetT]":
        return replace(self, sheet=replace(self.sheet, **changes))


class Score(Struct, frozen=True):
    """A number that is settled when a character is made."""

    key: str
    low: int
    high: int
    rolled: Sum | None = None
    dice: str = ""
    """What to roll for it, in words."""


class Allotment(Struct, frozen=True):
    """Figures that must come to `total` between them or, with none, that the dice decide."""

    label: str
    figures: tuple[Score, ...]
    total: int | None = None
    rolled: Sum | None = None
    """The dice that have added to the total."""


class Style(NamedTuple):
    """A sound way to build a character."""

    weights: Mapping[str, int]
    """How spare points are shared out. A figure that is not here gets none."""
    favorites: Sequence[str]
    """What is worth learning."""


class Subject(NamedTuple):
    """Something to learn."""

    name: str
    key: str
    """The sheet's key that it goes under."""
    about: str


class Growth(Generic[SheetT, PricesT]):
    """As it stands, it suits a game with no such rules: sheets come from files, and stay put."""

    prices: ClassVar[type[Record]] = Record
    """A saga may change each, as it may a switch."""
    switches: ClassVar[Mapping[str, object]] = {}
    """Those with which a new saga starts."""
    newer_switches: ClassVar[tuple[str, ...]] = ()
    """Those of them that an older saga may lack, and is offered."""
    why_newer: ClassVar[str] = ""
    pursuits: ClassVar[tuple[type["Pursuit"], ...]] = ()
    levelling: ClassVar["type[Pursuit] | None"] = None
    """The one of those that gains a level, in a game that has levels."""
    uses_xp: ClassVar[bool] = True
    unshown: ClassVar[tuple[str, ...]] = ()
    """Derived figures that say nothing of a character who is in a saga."""
    about: ClassVar[Mapping[str, str]] = {}
    """For a newcomer, what each figure and race is good for."""

    # Making a character

    races: ClassVar[tuple[str, ...]] = ()
    other_names: ClassVar[Mapping[str, str]] = {}
    """Other words for its races."""
    picks: ClassVar[str] = "techniques"
    """The game's word for what a new character chooses to know."""
    must_pick: ClassVar[bool] = False
    """Whether a choice that is not made at the start is lost."""
    starting_award: ClassVar[int] = 0
    """XP that is suggested to a GM, where new characters are frail."""

    def signature(self, race: str, move: SignatureMove) -> dict[str, Any]:
        """The keys that put it on a new sheet."""
        return {"techniques": [move.for_show | {"like": KINDS[move.kind].technique}]}

    def budgets(self, race: str, dice: Dice) -> Sequence[Allotment]:
        return ()

    def styles(self, race: str) -> Sequence[Style]:
        return ()

    def newcomer(self, race: str, look: Look) -> dict[str, Any]:
        """The keys of a new sheet, beside its name, its figures and what it has picked."""
        return {}

    def room(self, sheet: SheetT) -> int:
        """How many more things a new character with this sheet may pick."""
        return 0

    def excesses(self, sheet: SheetT) -> Iterable[str]:
        """Each way in which it is past a new character's limits, to follow "has"."""
        return ()

    # Growing

    def begin(self, sheet: SheetT) -> Career[SheetT]:
        return Career(sheet)

    def revised(self, before: SheetT, after: SheetT) -> SheetT:
        """The sheet after a change, with whatever follows from it."""
        return after

    def standing(self, career: Career[SheetT]) -> Iterable[str]:
        """Its tallies other than XP, in words."""
        return ()

    def raisable(self, sheet: SheetT) -> Sequence[str]:
        return ()

    def needs(self, sheet: SheetT) -> Mapping[str, int]:
        """A sound way to share out what they have to spend, among figures that can be raised."""
        return {}

    def price(self, key: str, now: int, to: int, prices: PricesT) -> Cost:
        return Cost()

    def subjects(self, state: Any) -> Iterable[Subject]:
        """The game's own. Techniques and forms are on offer in every game."""
        return ()

    def knows(self, sheet: SheetT) -> Iterable[str]:
        return names_in(learnt(sheet))

    def tuition(self, prices: PricesT) -> Cost:
        """For anything but a form."""
        return Cost()

    def why_no_more(self, sheet: SheetT) -> str:
        """Why they can learn nothing further, at any price."""
        return ""


AnyGrowth = Growth[Any, Any]


def names_in(entries: Iterable[Any]) -> list[str]:
    """Of a sheet's list, in which an entry may be a name or a table."""
    return [getattr(each, "name", each) for each in entries]


def spent_on(sheet: BaseSheet, keys: Iterable[str]) -> int:
    return sum(sheet.figure(key) or 0 for key in keys)


def past(limit: int, amount: int, what: str) -> Iterable[str]:
    """An excess, if there is one."""
    return [f"{amount:,} {what}, and not {limit:,}"] if amount > limit else []
