"""All that a saga holds between two lines. It is stored as it is declared here."""

from typing import Any, Generic, Literal, TypeAlias, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from kiai.contract.growth import XP, Career, PricesT
from kiai.kernel.sheets import BaseSetup, SheetT
from kiai.saga.episode import Episode

SetupT = TypeVar("SetupT", bound=BaseSetup[Any])


class Member(Struct, Generic[SheetT], frozen=True, omit_defaults=True):
    id: int
    """Their place in the party, which they keep whatever their name becomes."""
    player: str
    """What their player's link knows them by."""
    career: Career[SheetT]
    """The sheet's `now` has each meter that is not as a rest would leave it."""
    dead: bool = False
    absence: Literal["", "away", "retired"] = ""
    rolls: int = 0
    """How many of their lines have rolled dice. With the seed, it fixes the next."""
    key: str = ""
    """It is theirs alone, even if an undo gives their place to another."""

    @property
    def sheet(self) -> SheetT:
        return self.career.sheet

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def xp(self) -> int:
        return self.career.has(XP)

    def with_sheet(self, sheet: SheetT) -> "Member[SheetT]":
        return replace(self, career=replace(self.career, sheet=sheet))


class Applicant(Struct, Generic[SheetT], frozen=True):
    """A character whom a player has made, and the GM has yet to accept."""

    player: str
    sheet: SheetT
    remark: str
    """How their dice were rolled."""
    key: str = ""
    """The one that they will have as a member."""


class SagaState(Struct, Generic[SheetT, SetupT, PricesT], frozen=True):
    setup: SetupT
    """An encounter with nobody in it: the saga's title, its switches and its own tables."""
    prices: PricesT
    members: tuple[Member[SheetT], ...] = ()
    applicants: tuple[Applicant[SheetT], ...] = ()
    episodes: tuple[Episode, ...] = ()
    titled_at: int = 0
    """The revision at which the GM last gave the line `title`."""

    def __post_init__(self) -> None:
        ids = range(len(self.members))
        cast = self.open_episode.cast if self.open_episode else ()
        if [each.id for each in self.members] != list(ids) or any(id not in ids for id in cast):
            raise ValueError("A member is missing.")

    @property
    def surroundings(self) -> SetupT:
        """The setup, in which a name that is otherwise unknown means some member's own table."""
        return replace(self.setup, offstage=tuple(m.sheet for m in self.members if m.sheet.own))

    @property
    def open_episode(self) -> Episode | None:
        return last if self.episodes and (last := self.episodes[-1]).status == "open" else None

    @property
    def told_episodes(self) -> list[Episode]:
        return [each for each in self.episodes if each.status != "discarded"]

    def is_fighting(self, member: "AnyMember") -> bool:
        return bool(self.open_episode and member.id in self.open_episode.cast)

    def with_member(self, member: "AnyMember") -> "AnyState":
        members = (*self.members[: member.id], member, *self.members[member.id + 1 :])
        return replace(self, members=members)


AnyMember: TypeAlias = Member[Any]
AnyState: TypeAlias = SagaState[Any, Any, Any]
