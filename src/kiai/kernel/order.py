"""An order of turns that fighters can enter in mid-round, for systems that need no more."""

from collections.abc import Container

from msgspec import Struct


class Order(Struct, frozen=True, omit_defaults=True):
    """Fighters' ids. Those before `reached` have had their turn, or are having it."""

    ids: tuple[int, ...] = ()
    reached: int = 0

    @property
    def finished(self) -> bool:
        return self.reached == len(self.ids)

    @property
    def acting(self) -> int:
        return self.ids[self.reached - 1]

    def upcoming(self) -> tuple[int, ...]:
        """The rest of this pass, and then the start of the next."""
        return self.ids[self.reached :] + self.ids[: self.reached]

    def next_turn(self) -> "Order":
        return Order(self.ids, self.reached + 1)

    def with_latecomer(self, id: int, ahead: Container[int]) -> "Order":
        """They come after everyone in `ahead`, and act in this pass if that is yet to come."""
        if id in self.ids:
            return self
        place = max((n for n, other in enumerate(self.ids, start=1) if other in ahead), default=0)
        ids = (*self.ids[:place], id, *self.ids[place:])
        return Order(ids, self.reached + (place < self.reached))
