"""What a saga's commands are given, and the kinds of them."""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Literal, TypeAlias

from msgspec.structs import replace

from kiai.commands.command import Command, Ids
from kiai.commands.filling import Found
from kiai.commands.reading import Words
from kiai.commands.words import leading_name, take_name
from kiai.contract.pursuits import Downtime, Pursuit
from kiai.encounter.leavers import leavers
from kiai.encounter.sheets import borrowed_tables, self_contained
from kiai.errors import Refused, blaming
from kiai.kernel.edits.edit import Edit
from kiai.kernel.events import Event, Kind, Part
from kiai.kernel.offers import AnyField, Number, Option, Target
from kiai.kernel.records import MAX_NUMBER
from kiai.names import keyword
from kiai.saga.dice import LineDice
from kiai.saga.files import SheetFiles, no_files
from kiai.saga.journal import SavedSaga
from kiai.saga.naming import THE_PARTY, nameable
from kiai.saga.purchases import new_warnings
from kiai.saga.seats import THE_GM, SagaViewer
from kiai.saga.solo import SoloFight
from kiai.saga.state import AnyMember, AnyState
from kiai.sim.sizing import Sizer, sized
from kiai.table.seats import Named


class SagaContext(Downtime):
    """Who gives a command, and the saga as the command leaves it."""

    NO_CHARACTER = "You have no character in this saga yet."

    def __init__(
        self,
        saga: SavedSaga,
        viewer: SagaViewer,
        files: SheetFiles = no_files,
        sizer: Sizer = sized,
    ) -> None:
        self.saga, self.viewer, self.files, self.sizer = saga, viewer, files, sizer
        self.made = ExitStack()
        """It deletes an episode's save, unless the entry that names it is stored."""
        self.system, self.state = saga.system, saga.state()
        self.dice = LineDice()
        self.events: list[Event] = []
        self.notes = []
        self.began_at = saga.head
        self.retracts: int | None = None
        """The revision of the line that a player takes back with the command."""

    @property
    def gm(self) -> bool:
        return self.viewer.gm

    @property
    def plays(self) -> bool:
        return bool(self.named)

    @property
    def history(self) -> SavedSaga:
        return self.saga

    def note_rewind(self, done: Literal["Undone", "Redone"]) -> None:
        ends = sorted((self.began_at.shows, self.saga.head.shows))
        lines = map(self.saga.line, self.saga.journal.parting(*ends)[1])
        self.notes += [f"{done}: {each.gist}" for each in lines]
        self.notes += balances(self.state, self.saga.state())

    def tell(self, text: str, kind: Kind = "action", *, secret: bool = False) -> None:
        self.events.append(Event(kind, (Part(text),), () if secret else None))

    def tell_with_balance(self, deed: str, balance: str) -> None:
        self.events.append(Event("action", (Part(deed), Part(balance, "meter"), Part("."))))

    def take_a_step(self, **changes: object) -> None:
        """In a tournament or an adventure."""
        self.state = replace(self.state, step=self.saga.head.revision + 1, **changes)

    def put(self, member: AnyMember) -> None:
        borrowed = borrowed_tables(self.system.powers.of(self.state.surroundings))
        sheet = self_contained(self.system, member.sheet, borrowed)
        self.state = self.state.with_member(member.with_sheet(sheet))

    def solo(self, member: AnyMember) -> SoloFight:
        return SoloFight(self.system, self.state.surroundings, member.sheet)

    def play(self, member: AnyMember, scene: Callable[[SoloFight], AnyMember]) -> None:
        """The scene has their dice, and what it tells goes into the chronicle."""
        self.dice.seed(f"{self.saga.seed} {member.id} {member.rolls}")
        solo = SoloFight(self.system, self.state.surroundings, member.sheet, self.dice)
        self.put(replace(scene(solo), rolls=member.rolls + self.dice.were_rolled))
        self.events += [replace(event, facts=None) for event in solo.events]
        if self.dice.by_hand and self.dice.were_rolled:
            self.tell("Rolled with real dice.", "detail")

    def edit(
        self, member: AnyMember, edit_for: Callable[[SoloFight], Edit], *, of_a_meter: bool = False
    ) -> None:

        def scene(solo: SoloFight) -> AnyMember:
            solo.fight.edit(edit_for(solo))
            sheet, before = leavers(self.system, solo.state)[0].sheet, self.solo(member)
            if of_a_meter:
                return member.with_sheet(before.wounded(sheet.now))
            return member.with_sheet(before.revised(replace(sheet, side=None)))

        self.play(member, scene)

    @property
    def named(self) -> Named:
        return nameable(self.state, self.viewer)

    def who_field(self) -> Target:
        return who_among(self.named)

    def take_who(self, words: Words, among: Named | None = None) -> Found:
        """A player who has one character need not name them."""
        anyone = nameable(self.state, THE_GM)
        if not (among or self.gm or self.named[1:] or leading_name(words.left, anyone)[1]):
            return Found(self.named[0][1])
        if not (named := among or self.named):
            raise Refused('Nobody is in the party yet. "add FILE" takes a character from a sheet.')
        what = "character" if among or self.gm else "character of yours called"
        return words.several(lambda left: take_name(left, named, what), [n for n, _ in named])

    def members(self, ids: Ids, why_not: Callable[[AnyMember], str]) -> Iterator[AnyMember]:
        """Any to whom a command does not apply is passed over, with a word."""
        reasons = [why_not(self.state.members[id]) for id in ids]
        if all(reasons):
            raise Refused(" ".join(f"{reason}." for reason in reasons))
        self.notes += [f"{reason}." for reason in reasons if reason]
        return (self.state.members[id] for id, why in zip(ids, reasons, strict=True) if not why)

    def pursue(self, pursuit: Pursuit) -> None:
        def scene(member: AnyMember, solo: SoloFight) -> AnyMember:
            career = pursuit.pursue(solo.fight, member.career)
            with blaming("who"):
                return replace(member, career=career).with_sheet(solo.revised(career.sheet))

        with self.rolling(pursuit.rolled):
            for member in self.members(pursuit.who, why_dead):
                self.play(member, partial(scene, member))
                self.warn_of_gains(member)

    @contextmanager
    def rolling(self, faces: str) -> Iterator[None]:
        """With the real dice that have been typed, if any have."""
        self.dice = LineDice(faces)
        yield
        if self.dice.left:
            self.notes.append(f"These faces were not needed: {' '.join(map(str, self.dice.left))}.")
        self.dice = LineDice()

    def warn_of_gains(self, was: AnyMember) -> None:
        """Warn of anything that they have just gained, and cannot use."""
        found = new_warnings(self.solo(was), self.solo(self.state.members[was.id]))
        self.notes += [f"Warning: {each}" for each in found]


def take_xp(words: Words) -> str:
    """As in "50", "50xp" or "with 50 XP". Nothing if the words have run out."""
    words.skip("with", "for")
    amount = re.sub(r"(?i)(?<=\d)(xp)?[,:.]?$", "", words.left.pop(0)) if words.left else ""
    if words.left and keyword(words.left[0]).rstrip(",:.") == "xp":
        del words.left[0]
    return amount


def xp_field(*, optional: bool = False) -> Number:
    return Number("xp", "XP", 0, MAX_NUMBER, optional=optional)


SagaCommand: TypeAlias = Command[SagaContext]


class ForMembers(SagaCommand, frozen=True):
    at_fault = "who"

    who: Ids

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        yield at.who_field()

    def why_not(self, at: SagaContext, member: AnyMember) -> str:
        return ""

    @abstractmethod
    def run_for(self, at: SagaContext, member: AnyMember) -> None: ...

    def run(self, at: SagaContext) -> None:
        for member in at.members(self.who, partial(self.why_not, at)):
            self.run_for(at, member)


def who_among(named: Named) -> Target:
    options = (Option(ids, name) for name, ids in named if name not in THE_PARTY[1:])
    return Target("who", "character", tuple(options))


def why_dead(member: AnyMember) -> str:
    return f'{member.name} is dead, and waits for "revive"' if member.dead else ""


def balances(before: AnyState, now: AnyState) -> Iterator[str]:
    had = {each.key: each.xp for each in before.members}
    changed = (each for each in now.members if had.get(each.key, each.xp) != each.xp)
    return (f"{each.name} now has {each.xp:,} XP." for each in changed)
