"""An order of turns, which fighters can enter in mid-round and the GM can change."""

from collections.abc import Container, Sequence
from typing import Literal

from msgspec import Struct


class Shift(Struct, frozen=True, omit_defaults=True):
    """The GM's change to an order: some go to one end of it, or next to another fighter."""

    ids: tuple[int, ...]
    where: Literal["before", "after"]
    beside: int | None = None
    """With nobody, it is before or after everyone."""

    def applied(self, order: Sequence[int]) -> tuple[int, ...]:
        rest = [id for id in order if id not in self.ids]
        if self.beside is None:
            place = len(rest) * (self.where == "after")
        elif self.beside in rest:
            place = rest.index(self.beside) + (self.where == "after")
        else:
            return tuple(order)
        return (*rest[:place], *(id for id in order if id in self.ids), *rest[place:])


def inserted(order: Sequence[int], id: int, ahead: Container[int]) -> tuple[int, ...]:
    """A latecomer comes after everyone in `ahead`."""
    place = len(order)
    while place and order[place - 1] not in ahead:
        place -= 1
    return tuple(order) if id in order else (*order[:place], id, *order[place:])


class TurnOrder(Struct, frozen=True, omit_defaults=True):
    """Fighters' ids. Those before `reached` have had their turn, or are having it."""

    ids: tuple[int, ...] = ()
    reached: int = 0
    changed: tuple[int, ...] = ()
    """The order as the GM has changed it during this pass, if they have."""

    @property
    def listed(self) -> tuple[int, ...]:
        return self.changed or self.ids

    @property
    def finished(self) -> bool:
        return self.reached == len(self.ids)

    @property
    def acting(self) -> int:
        return self.ids[self.reached - 1]

    def upcoming(self) -> tuple[int, ...]:
        """The rest of this pass, and then the next."""
        return self.ids[self.reached :] + self.listed

    def next_turn(self) -> "TurnOrder":
        return TurnOrder(self.ids, self.reached + 1, self.changed)

    def with_latecomer(self, id: int, ahead: Container[int]) -> "TurnOrder":
        """They act in this pass if their place is yet to come."""
        if id in self.ids:
            return self
        ids = inserted(self.ids, id, ahead)
        changed = self.changed and inserted(self.changed, id, ahead)
        return TurnOrder(ids, self.reached + (ids.index(id) < self.reached), changed)

    def shifted(self, shift: Shift) -> "TurnOrder":
        """Nobody gains a turn by it, or loses one."""
        listed, done = shift.applied(self.listed), self.ids[: self.reached]
        return TurnOrder((*done, *(id for id in listed if id not in done)), self.reached, listed)
