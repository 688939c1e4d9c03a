"""Who is looking at a saga."""

from typing import Protocol

from msgspec import Struct

SPECTATOR = ""
"""The player who never has a character."""


class Played(Protocol):
    @property
    def player(self) -> str: ...


class SagaViewer(Struct, frozen=True):
    """The GM, or a player, who may have no character yet."""

    player: str | None = None

    @property
    def gm(self) -> bool:
        return self.player is None

    @property
    def only_watches(self) -> bool:
        return self.player == SPECTATOR

    def runs(self, member: Played) -> bool:
        return self.gm or member.player == self.player


THE_GM = SagaViewer()
