"""A character's own move: one of a few kinds, whose figures each game bundles as a technique."""

from typing import Any, NamedTuple

from msgspec import Struct

from kiai.kernel.sheets import BaseSheet


class MoveKind(NamedTuple):
    words: str
    technique: str


KINDS = {
    "beam": MoveKind("a beam", "Signature Beam"),
    "barrage": MoveKind("a barrage", "Signature Barrage"),
    "shot": MoveKind("a piercing shot", "Signature Shot"),
    "rush": MoveKind("a rush of blows", "Signature Rush"),
    "flash": MoveKind("a flash", "Signature Flash"),
    "guard": MoveKind("a guard", "Signature Guard"),
}
PATTERNS = frozenset(each.technique for each in KINDS.values())
"""The techniques that signature moves are like. Nobody learns one under that name."""
COLORS = ("gold", "orange", "red", "pink", "violet", "blue", "aqua", "lime", "white")


class SignatureMove(Struct, frozen=True, omit_defaults=True):
    name: str = ""
    """With none, there is no move."""
    kind: str = "beam"
    color: str = ""
    shout: str = ""

    @property
    def for_show(self) -> dict[str, str]:
        keys = {"name": self.name, "color": self.color, "shout": self.shout}
        return {key: each for key, each in keys.items() if each}


def learnt(sheet: BaseSheet) -> list[Any]:
    """Its techniques, but for a signature move."""
    return [each for each in sheet.techniques if getattr(each, "like", None) not in PATTERNS]
