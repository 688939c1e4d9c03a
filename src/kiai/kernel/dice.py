"""The one door through which dice reach a rule."""

from collections.abc import Iterable, Sequence
from typing import Literal, Protocol

from msgspec import Struct

from kiai.dice.roller import MAX_LISTED, Roller
from kiai.kernel.arithmetic import Modifier, total_of
from kiai.kernel.events import Part, Working, faces_part, modifier_parts, total_parts

_MAX_TOLD = 12  # more faces than this would bury the sentence around them

BY_THE_GM = -1
"""Who rolls the dice that the GM gives in place of a number."""


class Dice(Protocol):
    """A source of rolls. `who` rolls, and `purpose` says what for."""

    def faces(
        self, who: int, purpose: str, count: int, sides: int, marked: str = ""
    ) -> Sequence[int]:
        """Every face. If one die must be told apart, `marked` names it and it comes first."""

    def total(self, who: int, purpose: str, count: int, sides: int) -> tuple[int, Sequence[int]]:
        """The sum, where only that matters, and the faces if they are few and known."""


class SeededDice:
    """One stream for every roll."""

    def __init__(self, seed: int | str | None = None) -> None:
        self._roller = Roller(seed)

    def faces(
        self, who: int, purpose: str, count: int, sides: int, marked: str = ""
    ) -> Sequence[int]:
        return self._roller.faces(count, sides)

    def total(self, who: int, purpose: str, count: int, sides: int) -> tuple[int, Sequence[int]]:
        if count > MAX_LISTED:
            return self._roller.total(count, sides), ()
        faces = self._roller.faces(count, sides)
        return sum(faces), faces


class Test(Working):
    """A roll that is compared with a number or with another roll."""

    __test__ = False  # a game's test, not pytest's

    total: int
    automatic: int
    """1 if it succeeds whatever it is up against, -1 if it fails likewise, otherwise 0."""

    def meets(self, target: int) -> bool:
        return self.automatic > 0 if self.automatic else self.total >= target

    def prevails_over(self, other: "Test") -> bool:
        """Whether this attempt overcomes the roll that resists it. A tie goes to the attempt."""
        if other.automatic and not self.automatic:
            return other.automatic < 0
        return self.meets(other.total)


class Sum(Working):
    """Dice added up, multiplied and modified: "3d6 [4 1 2] x 10 + 5 bonus = 75"."""

    count: int
    sides: int
    rolled: int
    faces: Sequence[int]
    times: int = 1
    modifiers: tuple[Modifier, ...] = ()

    @property
    def total(self) -> int:
        total = self.rolled * self.times
        return total + total_of(self.modifiers) if self.modifiers else total

    def parts(self) -> Iterable[Part]:
        if not self.count:
            (amount, label), *rest = [each for each in self.modifiers if each[0]] or [(0, "")]
            yield Part(f"{amount:,} {label}".strip(), "modifier")
            yield from (*modifier_parts(rest), *total_parts(self.total)) if rest else ()
            return
        yield Part(f"{self.count:,}d{self.sides} ")
        few = 0 < len(self.faces) <= _MAX_TOLD
        yield faces_part(self.faces) if few else Part(f"[total {self.rolled:,}]", "dice")
        if self.times != 1:
            yield Part(f" x {self.times:,}")
        yield from modifier_parts(self.modifiers)
        if self.times != 1 or any(each[0] for each in self.modifiers) or (few and self.count > 1):
            yield from total_parts(self.total)


class Wanted(Struct, frozen=True, omit_defaults=True):
    """A roll that a step asks for."""

    who: int
    purpose: str
    count: int
    sides: int
    total_only: bool = False
    marked: str = ""

    @property
    def dice(self) -> str:
        return f"{self.count:,}d{self.sides}"


class Rolled(Struct, frozen=True, omit_defaults=True):
    """What a roll showed. A marked die comes first, and a big pool has no faces."""

    wanted: Wanted
    total: int
    faces: tuple[int, ...] = ()
    by: Literal["kiai", "hand", "gm"] = "kiai"
    number: int = 0
    """How many rolls this fighter had made for this purpose before."""
