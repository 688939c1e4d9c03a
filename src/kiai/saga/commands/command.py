"""What a saga's command is: a form, the line that fills it, and what it does to the saga."""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, ClassVar, TypeAlias

from msgspec.structs import replace

from kiai.commands.filling import Found
from kiai.commands.words import is_number, leading_name, take_name
from kiai.encounter.sheets import borrowed_tables, self_contained
from kiai.errors import Refused
from kiai.kernel.events import Event, Kind, Part
from kiai.kernel.offers import AnyField, Number, Option, Target, Text
from kiai.kernel.records import MAX_NUMBER
from kiai.names import keyword
from kiai.saga.dice import LineDice
from kiai.saga.journal import SavedSaga
from kiai.saga.naming import THE_PARTY, nameable
from kiai.saga.solo import SoloFight
from kiai.saga.state import THE_GM, AnyMember, SagaViewer
from kiai.table.apply import Input
from kiai.table.commands.command import Ids
from kiai.table.commands.declared import Declared
from kiai.table.output.survivors import leavers
from kiai.table.parse.line import Given, Words
from kiai.table.seats import Named
from kiai.table.snapshot import Snapshot

SheetFiles: TypeAlias = Callable[[str], dict[str, Any]]
"""Finds the tables of a file that a line names, as far as this front end lets it."""


def no_files(name: str) -> dict[str, Any]:
    raise Refused("No file can be read from here.")


class SagaContext:
    """Who gives a command, and the saga as the command leaves it."""

    def __init__(self, saga: SavedSaga, viewer: SagaViewer, files: SheetFiles) -> None:
        self.saga, self.viewer, self.files = saga, viewer, files
        self.system, self.state = saga.system, saga.state()
        self.dice = LineDice()
        self.events: list[Event] = []
        self.notes: list[str] = []
        """For whoever gave the command, and not for the chronicle."""

    def tell(self, text: str, kind: Kind = "action", *, secret: bool = False) -> None:
        self.events.append(Event(kind, (Part(text),), () if secret else None))

    def tell_with_balance(self, deed: str, balance: str) -> None:
        self.events.append(Event("action", (Part(deed), Part(balance, "meter"), Part("."))))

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

    def edit(self, member: AnyMember, input: Input, *, of_a_meter: bool = False) -> None:
        """As the GM would in a fight."""

        def scene(solo: SoloFight) -> AnyMember:
            input.apply(solo.fight, Snapshot(solo.state))
            sheet, before = leavers(self.system, solo.state)[0].sheet, self.solo(member)
            if of_a_meter:
                return member.with_sheet(before.wounded(sheet.now))
            return member.with_sheet(before.revised(replace(sheet, side=None)))

        self.play(member, scene)

    @property
    def named(self) -> Named:
        return nameable(self.state, self.viewer)


def take_who(words: Words, at: SagaContext, named: Named | None = None) -> Found:
    what = "character" if named or at.viewer.gm else "character of yours called"
    anyone = nameable(at.state, THE_GM)
    if not (named or at.viewer.gm or at.named[1:] or leading_name(words.words, anyone)[1]):
        return Found(at.named[0][1])
    named = named or at.named
    if not named:
        raise Refused('Nobody is in the party yet. "add FILE" takes a character from a sheet.')
    names = [name for name, _ in named]
    return words.several(lambda left: take_name(left, named, what), names)


def take_xp(words: Words) -> str:
    """As in "50", "50xp" or "with 50 XP". Nothing if the words have run out."""
    words.skip("with", "for")
    amount = re.sub(r"(?i)(?<=\d)(xp)?[,:.]?$", "", words.words.pop(0)) if words.words else ""
    if words.words and keyword(words.words[0]).rstrip(",:.") == "xp":
        del words.words[0]
    return amount


def xp_field(*, optional: bool = False) -> Number:
    return Number("xp", "XP", 0, MAX_NUMBER, optional=optional)


class SagaCommand(Declared[SagaContext], frozen=True):
    usage: ClassVar[str] = ""
    """What follows its word in a line."""

    @classmethod
    def read(cls, at: SagaContext, words: Words) -> Given:
        """Unless it says otherwise, a line is its fields in order."""
        given: Given = {}
        for field in cls.fields(at):
            if isinstance(field, Target):
                given[field.name] = take_who(words, at)
            elif isinstance(field, Text):
                given[field.name] = words.rest()
            elif words.words and (is_number(words.words[0]) or not given):
                given[field.name] = words.words.pop(0)
        return given

    @abstractmethod
    def run(self, at: SagaContext) -> None: ...

    def commit(self, at: SagaContext, line: str) -> None:
        self.run(at)
        by = at.viewer.player if self.for_players else None
        at.saga.append(self.word(), at.state, at.events, line, by=by)


class ForMembers(SagaCommand, frozen=True):
    """Of several, any to whom it does not apply is passed over, with a word."""

    usage: ClassVar[str] = "WHO"
    at_fault: ClassVar[str] = "who"

    who: Ids

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        yield who_among(at.named)

    def why_not(self, at: SagaContext, member: AnyMember) -> str:
        return ""

    @abstractmethod
    def run_for(self, at: SagaContext, member: AnyMember) -> None: ...

    def run(self, at: SagaContext) -> None:
        reasons = [self.why_not(at, at.state.members[id]) for id in self.who]
        if all(reasons):
            raise Refused(" ".join(f"{reason}." for reason in reasons))
        for id, reason in zip(self.who, reasons, strict=True):
            if reason:
                at.notes.append(f"{reason}.")
            else:
                self.run_for(at, at.state.members[id])


def who_among(named: Named) -> Target:
    options = (Option(ids, name) for name, ids in named if name not in THE_PARTY[1:])
    return Target("who", "character", tuple(options))


def why_dead(member: AnyMember) -> str:
    return f'{member.name} is dead, and waits for "revive"' if member.dead else ""
