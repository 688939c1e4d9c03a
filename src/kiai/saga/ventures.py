"""Where a saga stands in a tournament, and in an adventure."""

from msgspec import Struct

from kiai.encounter.bracket import FEWEST_ENTRANTS, MOST_ENTRANTS, Pairing, due, rounds_of
from kiai.kernel.looks import Look


class Entrant(Struct, frozen=True, omit_defaults=True):
    name: str
    look: Look
    member: int | None = None
    wounds: dict[str, int] = {}
    """Where wounds carry. A member's are on their sheet."""


class BoutResult(Struct, frozen=True, omit_defaults=True):
    winner: int
    how: str = ""
    stem: str = ""
    """Its episode's, if people played it."""
    film: str = ""
    """What its replay is kept under, if bots played it."""


class Tournament(Struct, frozen=True, omit_defaults=True):
    title: str
    key: str
    """What its `Knockout` is kept under."""
    seed: int
    entrants: tuple[Entrant, ...]
    """In the order of their seeds."""
    picture: str = ""
    wounds_carry: bool = False
    results: dict[int, BoutResult] = {}
    by_hand: tuple[int, ...] = ()
    chance: float | None = None
    """What a member's foe is sized to leave them, in each bout."""

    def __post_init__(self) -> None:
        places = range(len(self.entrants))
        if not FEWEST_ENTRANTS <= len(places) <= MOST_ENTRANTS or set(self.winners.values()) - {
            *places
        }:
            raise ValueError("An entrant is missing.")

    @property
    def winners(self) -> dict[int, int]:
        return {number: each.winner for number, each in self.results.items()}

    @property
    def rounds(self) -> list[list[Pairing]]:
        return rounds_of(len(self.entrants), self.winners)

    @property
    def due(self) -> list[Pairing]:
        return due(self.rounds)

    @property
    def champion(self) -> Entrant | None:
        return None if (winner := self.rounds[-1][0].winner) is None else self.entrants[winner]

    @property
    def has_a_member_left(self) -> bool:
        bouts = (each for pairings in self.rounds for each in pairings if each.winner is not None)
        beaten = {seed for each in bouts for seed in each.entrants if seed != each.winner}
        return any(e.member is not None for n, e in enumerate(self.entrants) if n not in beaten)

    def is_for_people(self, pairing: Pairing) -> bool:
        members = (self.entrants[seed].member for seed in pairing.both)
        return pairing.number in self.by_hand or any(each is not None for each in members)


class Quest(Struct, frozen=True, omit_defaults=True):
    """An adventure that has been taken on."""

    title: str
    key: str
    """What its `Adventure` is kept under."""
    has_gm: bool
    pictures: dict[str, str] = {}
    """What each is kept under."""
    scene: int | None = None
    """None until it begins."""
    seen: tuple[int, ...] = ()
    tries: int = 0
    """How often this scene's fight has been lost."""
    is_over: bool = False
