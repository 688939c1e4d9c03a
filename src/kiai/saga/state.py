"""All that a saga holds between two lines. It is stored as it is declared here."""

from typing import Any, Generic, Literal, TypeAlias, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from kiai.contract.growth import XP, Career, PricesT
from kiai.encounter.adventures import SkillCheck
from kiai.kernel.sheets import BaseSetup, SheetT
from kiai.saga.creation import Choices
from kiai.saga.episode import Episode
from kiai.saga.ventures import Quest, Tournament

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
    carries: dict[str, int] = {}
    """Things that have a name and a count, and no rules."""
    asked: SkillCheck | None = None
    is_bot: bool = False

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
    choices: Choices | None = None


class SagaState(Struct, Generic[SheetT, SetupT, PricesT], frozen=True):
    setup: SetupT
    """An encounter with nobody in it: the saga's title, its switches and its own tables."""
    prices: PricesT
    members: tuple[Member[SheetT], ...] = ()
    applicants: tuple[Applicant[SheetT], ...] = ()
    episodes: tuple[Episode, ...] = ()
    titled_at: int = 0
    """The revision at which the GM last gave the line `title`."""
    declined: tuple[Applicant[SheetT], ...] = ()
    """Each stays until their player makes another."""
    secrets: tuple[int, ...] = ()
    """The revisions of the GM's notes that have not been shown."""
    tournament: Tournament | None = None
    quest: Quest | None = None
    step: int = 0
    """The revision at which either of those last moved on."""

    def __post_init__(self) -> None:
        ids = range(len(self.members))
        named = [*(self.open_episode.cast if self.open_episode else ())]
        if self.tournament:
            named += [each.member for each in self.tournament.entrants if each.member is not None]
        if [each.id for each in self.members] != list(ids) or any(id not in ids for id in named):
            raise ValueError("A member is missing.")

    @property
    def open_quest(self) -> Quest | None:
        return self.quest if self.quest and not self.quest.is_over else None

    @property
    def open_tournament(self) -> Tournament | None:
        return self.tournament if self.tournament and not self.tournament.champion else None

    @property
    def has_gm(self) -> bool:
        return not self.open_quest or self.open_quest.has_gm

    @property
    def present(self) -> "list[AnyMember]":
        return [each for each in self.members if not each.absence]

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

    def episode(self, stem: str) -> Episode | None:
        return next((each for each in self.episodes if each.stem == stem), None)

    def is_fighting(self, member: "AnyMember") -> bool:
        return bool(self.open_episode and member.id in self.open_episode.cast)

    def with_member(self, member: "AnyMember") -> "AnyState":
        members = (*self.members[: member.id], member, *self.members[member.id + 1 :])
        return replace(self, members=members)


AnyMember: TypeAlias = Member[Any]
AnyState: TypeAlias = SagaState[Any, Any, Any]
