"""A standing order as it is kept: read once, with everyone by id."""

from typing import Any

from msgspec import Struct

from kiai.kernel.state import BaseFighter, BaseState


class Way(Struct, frozen=True, omit_defaults=True):
    """One verb that an order can mean, with the fields that it names."""

    verb: str
    fields: dict[str, Any] = {}
    at_most: tuple[str, ...] = ()
    """The numbers that come down to whatever the question allows."""
    toward: tuple[str, ...] = ()
    """The places that are given as someone to go toward."""


class Mention(Struct, frozen=True):
    id: int
    typed: str
    name: str


class Order(Struct, frozen=True, omit_defaults=True):
    line: str
    """As it was typed. It is only ever shown."""
    ways: tuple[Way, ...] = ()
    words: str = ""
    """The player's own."""
    mentions: tuple[Mention, ...] = ()

    def shown(self, state: BaseState[Any], me: BaseFighter) -> str:
        """With the new name of anyone who has been renamed, and can be seen."""
        line = self.line
        for each in self.mentions:
            if (piece := state.piece(each.id)).name != each.name and me.sees(piece):
                before, _, after = line.rpartition(each.typed)
                line = before + piece.name + after
        return line


class Intention(Struct, frozen=True, omit_defaults=True):
    """The rest of a line such as "mach 1 then evade"."""

    steps: tuple[dict[str, Any], ...]
    """As verbs are stored. With none, it is to wait for as long as a lull lasts."""
    is_turn: bool
    taken: int = 0
    """The damage that they had taken. It ends with any more."""

    def __str__(self) -> str:
        return " then ".join(step["verb"] for step in self.steps) or "wait"
