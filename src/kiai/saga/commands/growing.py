"""XP, and what a character does with it."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Self

import msgspec
from msgspec.structs import replace

from kiai.commands.words import is_number, leading_name, unquoted
from kiai.contract.growth import XP, Cost, Pursuit, Subject
from kiai.encounter.walk import key_of
from kiai.errors import AlreadyAnswered, Refused, blaming
from kiai.kernel.offers import AnyField, Number, OneOf, Option, Text
from kiai.kernel.powers.figures import numbers_of
from kiai.kernel.records import MAX_NUMBER, MAX_READING
from kiai.names import keyword, label, listed, matches, pick
from kiai.saga import purchases
from kiai.saga.commands.command import ForMembers, SagaContext, take_who, take_xp, why_dead
from kiai.saga.dice import ROLLED, LineDice
from kiai.saga.purchases import Purchase
from kiai.saga.solo import SoloFight
from kiai.saga.state import AnyMember
from kiai.table.parse.line import HEALTH, Given, Words


def award(at: SagaContext, member: AnyMember, amount: int, why: str = "") -> None:
    if not 0 <= member.xp + amount <= MAX_NUMBER:
        limit = f"and may have at most {MAX_NUMBER:,}" if amount > 0 else "to take back"
        raise Refused(f"{member.name} has {member.xp:,} XP {limit}.")
    at.put(replace(member, career=member.career.gaining(XP, amount)))
    deed = f"{'earns' if amount >= 0 else 'gives back'} {abs(amount):,} XP"
    reason = f" ({why})" if why else ""
    at.tell_with_balance(f"{member.name} {deed}{reason}", f", and has {member.xp + amount:,}")


class Award(ForMembers, frozen=True, tag="xp"):
    """Award XP to each, or with a minus take it back."""

    usage: ClassVar[str] = "WHO N [WHY]"
    aliases: ClassVar[tuple[str, ...]] = ("award",)
    at_fault: ClassVar[str] = "xp"

    xp: int
    why: str = ""

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        yield from super().fields(at)
        yield Number("xp", "XP", -MAX_NUMBER, MAX_NUMBER)
        yield Text("why", "reason", longest=200)

    @classmethod
    def read(cls, at: SagaContext, words: Words) -> Given:
        ids, xp = take_who(words, at), take_xp(words)
        after_a_name = words.words[leading_name(words.words, at.named)[1] :]
        if after_a_name and is_number(after_a_name[0]):
            raise Refused('A line awards one amount. Start a reason with a word, such as "for".')
        return {"who": ids, "xp": xp, "why": unquoted(words.rest())}

    def run_for(self, at: SagaContext, member: AnyMember) -> None:
        award(at, member, self.xp, self.why)


_QUOTED = Number("quoted", "the price as it was shown", 0, MAX_READING, optional=True)


def _buy(
    at: SagaContext,
    member: AnyMember,
    prospect: Purchase,
    quoted: int | None,
    sheet: Any,
    deed: str,
) -> None:
    if quoted not in (None, (cost := prospect.cost).amount):
        raise AlreadyAnswered(f"The price is now {cost}. Nothing has been bought.")
    career = purchases.paid(member.career, prospect)
    at.put(replace(member, career=career).with_sheet(sheet))
    if cost.amount:
        left = Cost(career.has(cost.purse), cost.purse)
        at.tell_with_balance(f"{member.name} {deed}, for {cost}", f", and has {left} left")
    else:
        at.tell(f"{member.name} {deed}.")


class Raise(ForMembers, frozen=True, tag="raise"):
    """Buy points of a figure."""

    usage: ClassVar[str] = "WHO KEY [N]"
    for_players: ClassVar[bool] = True
    at_fault: ClassVar[str] = "figure"

    figure: str
    points: int = 1
    quoted: int | None = None

    @classmethod
    def _figure(cls, at: SagaContext) -> OneOf:
        options = tuple(Option(key, label(key)) for key in numbers_of(at.system.sheet))
        return OneOf("figure", "figure", options)

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        points = Number("points", "points", 1, MAX_NUMBER, 1)
        return *super().fields(at), cls._figure(at), points, _QUOTED

    @classmethod
    def read(cls, at: SagaContext, words: Words) -> Given:
        ids, left = take_who(words, at), words.words
        left[:] = [word for word in left if keyword(word) not in ("point", "points", "of")]
        place = 0 if left and is_number(left[0]) else -1
        points = left.pop(place) if len(left) > 1 and is_number(left[place]) else ""
        if points and keyword(left[-1]) == "to":
            raise Refused("Say how many points to buy, and not up to what.")
        if points and keyword(left[-1]) == "by":
            left.pop()
        words.skip("max", "maximum")
        if key_of(" ".join(left)) in HEALTH:
            left[:] = [at.system.fighter.health_key]
        return {"who": ids, "figure": words.option(cls._figure(at)), "points": points}

    def why_not(self, at: SagaContext, member: AnyMember) -> str:
        solo = at.solo(member)
        if self.figure not in (keys := at.system.growth.raisable(solo.rested.sheet)):
            others = listed(map(label, keys), "or")
            return f"{member.name} cannot raise {label(self.figure)}. They can raise {others}"
        return purchases.rise(solo, member.career, at.state.prices, self.figure, self.points).reason

    def run_for(self, at: SagaContext, member: AnyMember) -> None:
        solo, key = at.solo(member), self.figure
        rise = purchases.rise(solo, member.career, at.state.prices, key, self.points)
        to, attribute = member.sheet.figure(key) + self.points, numbers_of(at.system.sheet)[key][0]
        sheet = solo.revised(replace(member.sheet, **{attribute: to}))
        _buy(at, member, rise, self.quoted, sheet, f"raises {label(key)} to {to:,}")


class Learn(ForMembers, frozen=True, tag="learn"):
    """Learn a technique, power or ability, within the game's limit. A form needs the GM."""

    usage: ClassVar[str] = "WHO NAME"
    for_players: ClassVar[bool] = True
    at_fault: ClassVar[str] = "name"

    name: str
    quoted: int | None = None

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        return *super().fields(at), Text("name", "name", longest=200, required=True), _QUOTED

    def _subject(self, at: SagaContext, solo: SoloFight) -> Subject:
        """A player is told nothing of the saga's own forms."""
        typed, powers = unquoted(self.name), solo.powers
        named = [(each.name, each) for each in purchases.subjects(solo)]
        form = powers.find("form", typed) if at.viewer.gm else powers.bundled("form", typed)
        if form and keyword(typed) not in (keyword(name) for name, _ in named):
            if not at.viewer.gm:
                raise Refused(f"{form.name} is a form, and a form needs the GM.")
            return Subject(form.name, "forms", "")
        if at.viewer.gm and not matches(typed, named):
            named += [(name, Subject(name, "forms", "")) for name in powers.names("form")]
        return pick(typed, named, "thing to learn called")

    def why_not(self, at: SagaContext, member: AnyMember) -> str:
        solo = at.solo(member)
        return purchases.lesson(
            solo, member.career, at.state.prices, self._subject(at, solo)
        ).reason

    def run_for(self, at: SagaContext, member: AnyMember) -> None:
        subject = self._subject(at, solo := at.solo(member))
        lesson = purchases.lesson(solo, member.career, at.state.prices, subject)
        sheet = solo.revised(purchases.having_learnt(member.sheet, subject))
        _buy(at, member, lesson, self.quoted, sheet, f"learns {subject.name}")
        _warn(at, member)


def _warn(at: SagaContext, was: AnyMember) -> None:
    """Of anything that they have just gained, and cannot use."""
    found = purchases.new_warnings(at.solo(was), at.solo(at.state.members[was.id]))
    at.notes += [f"Warning: {each}" for each in found]


class Pursue(ForMembers, frozen=True):
    """One of the game's own lines."""

    kind: ClassVar[type[Pursuit]]

    pursuit: Pursuit
    rolled: str

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        yield from (*super().fields(at), *cls.kind.form)
        yield from [Text(ROLLED, f"real dice ({cls.kind.dice})")] * bool(cls.kind.dice)

    @classmethod
    def read(cls, at: SagaContext, words: Words) -> Given:
        given: Given = {"who": take_who(words, at)}
        text = words.rest()
        if cls.kind.dice and (found := re.fullmatch(rf"(?i)(.*?),? {ROLLED} (\W*\d.*)", text)):
            text, given[ROLLED] = found.groups()
        if (fields := cls.kind.read(text)) is None:
            raise Refused(f'Write it as "{cls.word()} {cls.usage}".')
        return given | dict(fields)

    @classmethod
    def filled(cls, at: SagaContext, given: Mapping[str, object]) -> Self:
        values = cls.values_of(at, given)
        who, rolled = values.pop("who"), values.pop(ROLLED, "")
        return cls(who, cls.kind(**values), rolled)

    def why_not(self, at: SagaContext, member: AnyMember) -> str:
        return why_dead(member)

    def run(self, at: SagaContext) -> None:
        at.dice = LineDice(self.rolled)
        super().run(at)
        if at.dice.left:
            at.notes.append(f"These faces were not needed: {' '.join(map(str, at.dice.left))}.")

    def run_for(self, at: SagaContext, member: AnyMember) -> None:
        def scene(solo: SoloFight) -> AnyMember:
            career = self.pursuit.pursue(solo.fight, member.career)
            with blaming("who"):
                return replace(member, career=career).with_sheet(solo.revised(career.sheet))

        at.play(member, scene)
        if self.rolled and at.dice.were_rolled:
            at.tell("Rolled with real dice.", "detail")
        _warn(at, member)


def command_for(kind: type[Pursuit]) -> type[Pursue]:
    usage = " ".join(filter(None, ["WHO", kind.usage, f"[{ROLLED} FACES]" * bool(kind.dice)]))
    namespace = {"__doc__": kind.__doc__, "kind": kind, "usage": usage}
    made = msgspec.defstruct(
        kind.__name__,
        (),
        bases=(Pursue,),
        namespace=namespace | {"for_players": kind.for_players, "at_fault": ""},
        frozen=True,
        tag=kind.__struct_config__.tag,
    )
    assert issubclass(made, Pursue)
    return made
