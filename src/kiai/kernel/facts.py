"""Who did what to whom, beside an event's words. Whatever draws or sums up a fight reads these."""

from typing import ClassVar, Literal, TypeAlias

from msgspec import Struct

from kiai.kernel.records import Point
from kiai.kernel.state import Piece

FactKind: TypeAlias = Literal[
    "aim", "roll", "attack", "clash", "transform", "revert", "use", "help", "charge", "say",
    "damage", "heal", "move", "condition", "recover", "fall", "rise", "join", "leave", "reveal",
    "cue",
]  # fmt: skip


class Secrecy(Struct, frozen=True, omit_defaults=True):
    """The sides that alone, with the GM, may know each part of a fact."""

    whole: str | None = None
    actor: str | None = None
    """The actor, and the name of what they did."""
    amount: str | None = None
    """It is a health figure, which the GM may open to all."""
    instead: int | None = None
    """The amount that the words have told everyone."""
    untold: bool = False
    """Whether whoever may not know the amount is not told even which way it went."""


class Fact(Struct, frozen=True, omit_defaults=True):
    """`actor` and `target` are keys. docs/api.md says which kind has which fields."""

    kind: FactKind
    actor: str | None = None
    target: str | None = None
    name: str | None = None
    hit: bool | None = None
    amount: int | None = None
    blow: int | None = None
    """The figure of damage or healing that the story tells everyone."""
    resized: bool | None = None
    """Whether health has changed only because its maximum has."""
    to: Point | None = None
    color: str | None = None
    ranged: bool | None = None
    rolls: tuple[int, int] | None = None
    """An attack's total, and what it was up against."""
    cause: str | None = None
    """The same for all that came of one action, edit or piece of upkeep."""
    secrecy: Secrecy | None = None
    """Only in a save. A seat is told the fact as it may know it, without this."""

    @property
    def figure(self) -> int | None:
        """What a telling gives for damage or healing."""
        return self.amount if self.blow is None else self.blow


class Deed(Struct, frozen=True, gc=False):
    """What a rule says of a line as it tells it. Whatever shows in a piece needs no saying.

    Each kind is a class, which costs a simulation next to nothing to make and drop.
    """

    kind: ClassVar[FactKind]

    actor: Piece
    target: Piece | None = None
    name: str | None = None
    hit: bool | None = None
    color: str | None = None
    ranged: bool = False
    rolls: tuple[int, int] | None = None


class Aims(Deed, frozen=True):
    """An attack whose result is yet to be told."""

    kind = "aim"


class Rolls(Deed, frozen=True):
    """A step on the way to an attack's result or its damage."""

    kind = "roll"


class Attacks(Deed, frozen=True):
    kind = "attack"


class Clashes(Deed, frozen=True):
    """Two attacks meet, or push at each other."""

    kind = "clash"


class Transforms(Deed, frozen=True):
    kind = "transform"


class Reverts(Deed, frozen=True):
    kind = "revert"


class Uses(Deed, frozen=True):
    """A technique or an item. What comes of it is told after."""

    kind = "use"


class Helps(Deed, frozen=True):
    kind = "help"


class Charges(Deed, frozen=True):
    """Energy is gathered, or put into the attack that is named. `hit` is whether it worked."""

    kind = "charge"


class Says(Deed, frozen=True):
    """`name` is the words."""

    kind = "say"


class Moves(Deed, frozen=True):
    """For a move that may leave the piece's place as it is, as when there is no map."""

    kind = "move"
