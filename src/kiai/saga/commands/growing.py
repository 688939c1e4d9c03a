"""XP, and what a character does with it."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from kiai.commands.reading import HEALTH, Given, Words
from kiai.commands.words import is_number, leading_name, unquoted
from kiai.contract.growth import XP, Cost, Subject
from kiai.encounter.walk import key_of
from kiai.errors import AlreadyAnswered, Refused
from kiai.kernel.offers import AnyField, Number, Offer, OneOf, Option, Text
from kiai.kernel.powers.figures import numbers_of
from kiai.kernel.records import MAX_NUMBER, MAX_READING
from kiai.names import keyword, label, listed, matches, pick
from kiai.saga import purchases
from kiai.saga.commands.command import ForMembers, SagaContext, take_xp
from kiai.saga.purchases import Purchase
from kiai.saga.solo import SoloFight
from kiai.saga.state import AnyMember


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

    usage = "WHO N [WHY]"
    aliases = ("award",)
    at_fault = "xp"

    xp: int
    why: str = ""

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        yield from super().fields(at)
        yield Number("xp", "XP", -MAX_NUMBER, MAX_NUMBER)
        yield Text("why", "reason", longest=200)

    @classmethod
    def read(cls, at: SagaContext, words: Words) -> Given:
        ids, xp = at.take_who(words), take_xp(words)
        after_a_name = words.left[leading_name(words.left, at.named)[1] :]
        if after_a_name and is_number(after_a_name[0]):
            raise Refused('A line awards one amount. Start a reason with a word, such as "for".')
        return {"who": ids, "xp": xp, "why": unquoted(words.rest())}

    def run_for(self, at: SagaContext, member: AnyMember) -> None:
        award(at, member, self.xp, self.why)


_LATER = "It counts from the next fight on."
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
    if at.state.is_fighting(member) and _LATER not in at.notes:
        at.notes.append(_LATER)
    if cost.amount:
        left = Cost(career.has(cost.purse), cost.purse)
        at.tell_with_balance(f"{member.name} {deed}, for {cost}", f", and has {left} left")
    else:
        at.tell(f"{member.name} {deed}.")


class Raise(ForMembers, frozen=True, tag="raise"):
    """Buy points of a figure."""

    usage = "WHO KEY [N]"
    for_players = True
    at_fault = "figure"

    figure: str
    points: int = 1
    quoted: int | None = None

    @classmethod
    def _figure(cls, at: SagaContext) -> OneOf:
        options = tuple(Option(key, label(key)) for key in numbers_of(at.system.sheet))
        return OneOf("figure", "figure", options)

    @classmethod
    def offer(cls, at: SagaContext) -> Offer:
        """It lists only what is sold. A line may name any figure, and be told why not."""
        sheets = (each.sheet for each in at.state.members if at.viewer.runs(each))
        sold = {key for sheet in sheets for key in at.system.growth.raisable(sheet)}
        figure, offer = cls._figure(at), super().offer(at)
        listed = replace(figure, options=tuple(o for o in figure.options if o.value in sold))
        return replace(offer, fields=tuple(listed if f == figure else f for f in offer.fields))

    def forecast(self, at: SagaContext, member: AnyMember) -> str:
        if reason := self.why_not(at, member):
            return f"{reason}."
        solo, prices = at.solo(member), at.state.prices
        rise = purchases.rise(solo, member.career, prices, self.figure, self.points)
        return f"It costs {rise.cost}."

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        points = Number("points", "points", 1, MAX_NUMBER, 1)
        return *super().fields(at), cls._figure(at), points, _QUOTED

    @classmethod
    def read(cls, at: SagaContext, words: Words) -> Given:
        ids, left = at.take_who(words), words.left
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

    usage = "WHO NAME"
    for_players = True
    at_fault = "name"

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
        at.warn_of_gains(member)


class Grow(ForMembers, frozen=True, tag="grow"):
    """Have Kiai spend all that there is to spend, in a sound way."""

    for_players = True

    def why_not(self, at: SagaContext, member: AnyMember) -> str:
        return "" if can_grow(at, member) else f"{member.name} has nothing to spend"

    def run_for(self, at: SagaContext, member: AnyMember) -> None:
        grow(at, member)


def can_grow(at: SagaContext, member: AnyMember) -> bool:
    solo = at.solo(member)
    return bool(purchases.sound_rises(solo, member.career, at.state.prices) or _lesson(at, member))


def grow(at: SagaContext, member: AnyMember) -> None:
    rises = purchases.sound_rises(at.solo(member), member.career, at.state.prices)
    for key, points in rises.items():
        Raise((member.id,), key, points).run(at)
    while name := _lesson(at, at.state.members[member.id]):
        Learn((member.id,), name).run(at)


def _lesson(at: SagaContext, member: AnyMember) -> str:
    """Only where lessons have a purse of their own."""
    growth, prices = at.system.growth, at.state.prices
    if (purse := growth.tuition(prices).purse) == XP or not member.career.has(purse):
        return ""
    solo = at.solo(member)
    subjects = {each.name: each for each in purchases.open_subjects(solo)}
    styles = growth.styles(solo.sheet.people)
    wanted = (subjects[name] for each in styles for name in each.favorites if name in subjects)
    lessons = (purchases.lesson(solo, member.career, prices, each) for each in wanted)
    return next((each.name for each in lessons if not each.reason), "")
