"""The GM's modifiers and conditions."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from msgspec.structs import replace

from kiai.commands.command import Ids
from kiai.commands.reading import Given, Words
from kiai.commands.words import unquoted
from kiai.errors import Refused
from kiai.kernel.arithmetic import EVERY_ROLL
from kiai.kernel.edits.edit import fighters_among
from kiai.kernel.edits.effects import Affect, Clear, given_to
from kiai.kernel.effects import describe
from kiai.kernel.offers import AnyField, Flag, Number, OneOf, Option, Target, Text
from kiai.kernel.powers.quantities import TURN
from kiai.kernel.records import MAX_NAME, MAX_NUMBER
from kiai.kernel.state import Effect
from kiai.names import has_words, keyword, pick
from kiai.table.apply import Input
from kiai.table.commands.command import ForFighters, TableContext, who
from kiai.table.parse.effects import read_condition, read_modifier


class _Timed(ForFighters, frozen=True, kw_only=True):
    """It lasts for so many moments, or until someone's next turn, or else for good."""

    lasts: int | str = 0
    unit: str = ""
    until: Ids | None = None
    through: bool = False

    @classmethod
    def timing(cls, at: TableContext) -> Iterable[AnyField]:
        moments = at.system.moments
        standing = (Option((each.id,), each.name) for each in at.state.standing())
        units = tuple(Option(moment, f"{moment}s") for moment in reversed(moments))
        yield Number("lasts", "how long", 0, MAX_NUMBER, 0, dice=True)
        yield OneOf("unit", "counted in", units, moments[-1])
        yield Target(
            "until",
            "or until the next turn of",
            (Option((), "its bearer"), *standing),
            optional=True,
        )
        yield Flag("through", "and to the end of that turn")

    def affect(self, at: TableContext, label: str, amount: int | str, roll: str) -> Affect:
        if self.lasts and self.until is not None:
            raise Refused("Say how long it lasts in one way, not in two.", field="until")
        (number, amount_dice), (left, count_dice) = _or_dice(amount), _or_dice(self.lasts)
        if self.until is not None:
            effect = Effect(
                label, number, roll, TURN, 1, next(iter(self.until), None), self.through
            )
        elif self.lasts:
            unit = self.unit or at.system.moments[-1]
            effect = Effect(label, number, roll, unit, left, through=unit == TURN)
        else:
            effect = Effect(label, number, roll)
        if isinstance(self, AddCondition) and (known := at.state.powers.find("condition", label)):
            effect = replace(effect, label=known.name, trait=known.trait)
        return Affect(self.who, effect, amount_dice, count_dice, replaces=False)


def _or_dice(amount: int | str) -> tuple[int, str]:
    return (0, amount) if isinstance(amount, str) else (amount, "")


class AddModifier(_Timed, frozen=True, tag="modifier"):
    """Add to one kind of roll or to all but damage, "for 2 rounds" or "until Bo's next turn"."""

    usage = "WHO AMOUNT [to ROLL] [NAME] [HOW LONG]"

    amount: int | str
    roll: str = EVERY_ROLL
    name: str = "GM's modifier"

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        rolls = (Option(kind, kind) for kind in at.system.rolls)
        yield who(at.fighters)
        yield Number("amount", "amount", -MAX_NUMBER, MAX_NUMBER, dice=True)
        yield OneOf(
            "roll",
            "kind of roll",
            (Option(EVERY_ROLL, "every roll but damage"), *rolls),
            EVERY_ROLL,
        )
        yield Text("name", "name", longest=MAX_NAME)
        yield from cls.timing(at)

    @classmethod
    def read(cls, at: TableContext, words: Words) -> Given:
        return read_modifier(at, words)

    def inputs(self, at: TableContext) -> Sequence[Input]:
        return [self.affect(at, self.name, self.amount, self.roll)]


class AddCondition(_Timed, frozen=True, tag="condition"):
    """Give a known condition, or a mere mark, "for 2 rounds" or "until Bo's next turn"."""

    usage = "WHO NAME [HOW LONG]"

    name: str

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        yield who(at.fighters)
        yield Text(
            "name",
            "name",
            longest=MAX_NAME,
            required=True,
            suggestions=tuple(at.state.powers.names("condition")),
        )
        yield from cls.timing(at)

    @classmethod
    def read(cls, at: TableContext, words: Words) -> Given:
        return read_condition(at, words)

    def inputs(self, at: TableContext) -> Sequence[Input]:
        return [self.affect(at, self.name, 0, EVERY_ROLL)]

    def run(self, at: TableContext) -> None:
        super().run(at)
        known = at.state.powers.names("condition")
        typed = keyword(self.name)
        close = get_close_matches(typed, known, n=1, cutoff=0.75)
        close += [each for each in known if keyword(each) in typed or has_words(each, typed)]
        if close and not at.state.powers.find("condition", self.name):
            acts = f'The condition that acts is "{close[0]}".'
            at.notes.append(f'"{self.name}" is only a mark. {acts}')


class ClearCommand(ForFighters, frozen=True, tag="clear"):
    """Lift one modifier or condition, or all."""

    at_fault = "name"

    name: str = ""

    @classmethod
    def barred(cls, at: TableContext) -> str:
        given = any(given_to(each) for each in at.state.fighters)
        return "" if given else "Nobody has a modifier or condition from the GM"

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        labels = {describe(e): None for each in at.state.fighters for e in given_to(each)}
        yield who(at.fighters)
        yield Text("name", "modifier or condition", suggestions=tuple(labels))

    @classmethod
    def read(cls, at: TableContext, words: Words) -> Given:
        return {"who": at.take_who(words), "name": unquoted(words.rest())}

    def inputs(self, at: TableContext) -> Sequence[Input]:
        fighters = fighters_among(at.state, self.who)
        given = {describe(effect): effect for each in fighters for effect in given_to(each)}
        if not given:
            raise Refused(
                f"{fighters[0].name} has no modifier or condition from the GM.", field="who"
            )
        if not self.name:
            return [Clear(self.who)]
        named = [(words, (each.label, each.amount, each.rolls)) for words, each in given.items()]
        by_amount = [(words, key) for words, key in named if f"({self.name} " in words]
        label, amount, rolls = pick(
            by_amount[0][0] if len(by_amount) == 1 else self.name, named, "condition"
        )
        return [Clear(self.who, label, (amount, rolls) if amount else None)]
