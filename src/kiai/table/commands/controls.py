"""The commands that say how the fight is played: bots, real dice, standing orders, what is open."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import ClassVar, Literal

import msgspec

from kiai.commands.command import Ids
from kiai.commands.reading import Given, Words
from kiai.commands.words import LONGEST_NAME, MAX_WORDS, leading_phrase
from kiai.contract.system import AnySystem
from kiai.errors import Refused
from kiai.kernel.edits.edit import fighters_among
from kiai.kernel.offers import AnyField, OneOf, Option, Text
from kiai.names import keyword, matches, quoted
from kiai.table import standing_orders
from kiai.table.answering import by_bot, play_on
from kiai.table.apply import Input
from kiai.table.commands.command import Answering, StoryCommand, TableCommand, TableContext, who
from kiai.table.inputs import controls
from kiai.table.seats import check_turn, why_not_asked


class _ForOwnFighters(StoryCommand, frozen=True, kw_only=True):
    for_players = True
    at_fault = "who"

    who: Ids | None = None

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        yield who(at.fighters, optional=True)

    def ids(self, at: TableContext) -> Ids:
        """Those named, or else a player's own, or for the GM whoever is being asked."""
        if self.who:
            return tuple(each.id for each in fighters_among(at.state, self.who))
        if at.viewer.gm and at.snapshot.is_waiting:
            return (at.snapshot.asked.id,)
        if at.viewer.gm or not (own := at.viewer.fighters(at.state)):
            raise Refused("Which fighter?")
        return tuple(sorted({each.character: each.id for each in reversed(own)}.values()))


class ToBot(_ForOwnFighters, frozen=True, tag="bot"):
    """Hand a fighter, group or side to the tactician."""

    def inputs(self, at: TableContext) -> Sequence[Input]:
        return [controls.HandOver(self.ids(at), to_bot=True)]


class ToHuman(_ForOwnFighters, frozen=True, tag="human"):
    """Take them back from the tactician."""

    def inputs(self, at: TableContext) -> Sequence[Input]:
        return [controls.HandOver(self.ids(at), to_bot=False)]


class StandIn(StoryCommand, frozen=True, tag="stand in"):
    """With no GM, hand the friend who is being waited for to Kiai, for the rest of this fight."""

    for_players = True
    usage = "[WHO]"

    who: str = ""
    """If it is given, it must still be they who are being waited for."""

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        yield Text("who", "friend", longest=LONGEST_NAME)

    @classmethod
    def barred(cls, at: TableContext) -> str:
        snapshot = at.snapshot
        if snapshot.controls.has_gm:
            return 'The GM has "bot" for that'
        is_anothers = snapshot.is_waiting and not at.viewer.may_answer(snapshot)
        return "" if is_anothers else "No friend is being waited for"

    def inputs(self, at: TableContext) -> Sequence[Input]:
        self.check_possible(at)
        asked = at.snapshot.asked
        if self.who and not matches(self.who.removeprefix("for "), [(asked.name, None)]):
            raise Refused(f"{quoted(self.who)} is not being waited for.")
        return [controls.HandOver((asked.character,), to_bot=True)]


class ChooseDice(_ForOwnFighters, frozen=True, tag="dice"):
    """Roll real dice, or let Kiai roll. With "all", big damage pools are real too."""

    usage = "[WHO] real|all|auto"
    KINDS: ClassVar[tuple[Option, ...]] = (
        Option("real", "Real dice"),
        Option("all", "Real dice, big pools too"),
        Option("auto", "Kiai's dice"),
    )

    kind: Literal["real", "all", "auto"]

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        yield from super().fields(at)
        yield OneOf("kind", "kind of dice", cls.KINDS)

    @classmethod
    def read(cls, at: TableContext, words: Words) -> Given:
        left, kinds = words.left, [option.value for option in cls.KINDS]
        if left and keyword(left[-1]) not in kinds:
            left.append(left.pop(0))
        if not left or keyword(left[-1]) not in kinds:
            raise Refused('End the line with "real", "all" (big pools too) or "auto".')
        return {"kind": left.pop(), "who": at.take_who(words) if left else None}

    def inputs(self, at: TableContext) -> Sequence[Input]:
        return [controls.UseDice(self.ids(at), None if self.kind == "auto" else self.kind)]


@cache
def _first_words(system: AnySystem) -> tuple[str, ...]:
    return tuple(sorted({verb.word() for verb in standing_orders.verbs_for_orders(system)}))


class Always(_ForOwnFighters, frozen=True, tag="always"):
    """A standing order, such as "always evade" or "always spend up to 40 ki"."""

    usage = "[WHO] ANSWER"
    at_fault = "order"
    once: ClassVar[bool] = False

    order: str

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        yield from super().fields(at)
        yield Text("order", "order", required=True, suggestions=_first_words(at.system))

    @classmethod
    def read(cls, at: TableContext, words: Words) -> Given:
        words.skip("always")
        names_nobody = not words.left or standing_orders.verbs_of_order(at.system, words.left)
        ids = None if names_nobody else at.take_who(words)
        return {"who": ids, "order": words.rest()}

    def inputs(self, at: TableContext) -> Sequence[Input]:
        ids, words = self.ids(at), self.order.split()
        if leading_phrase(words, CancelOrders.word()) == len(words):
            return [controls.GiveOrder(ids)]
        once = self.once
        for kind in (Always, Next):
            if count := leading_phrase(words, kind.word()):
                once, words = kind.once, words[count:]
        by_order: dict[bytes, controls.GiveOrder] = {}
        for id in ids:
            order = standing_orders.read(at.system, at.state, at.state.fighters[id], words)
            alike = by_order.get(key := msgspec.json.encode(order))
            by_order[key] = controls.GiveOrder((*alike.ids, id) if alike else (id,), order, once)
        return list(by_order.values())


class Next(Always, frozen=True, tag="next"):
    """An order that is used once, at the first question that it answers: "next evade"."""

    once: ClassVar[bool] = True


class CancelOrders(_ForOwnFighters, frozen=True, tag="cancel orders"):
    """Drop all standing orders."""

    def inputs(self, at: TableContext) -> Sequence[Input]:
        return [controls.GiveOrder(self.ids(at))]


class StopShort(_ForOwnFighters, frozen=True, tag="stop"):
    """Drop what is left of a line such as "power up 3 times"."""

    @classmethod
    def barred(cls, at: TableContext) -> str:
        own = (each.id for each in at.viewer.fighters(at.state))
        return (
            "" if at.snapshot.controls.intentions.keys() & own else "No line is being gone on with"
        )

    def inputs(self, at: TableContext) -> Sequence[Input]:
        ids = self.who or [each.id for each in at.viewer.fighters(at.state)]
        return [controls.DropIntentions(tuple(ids))]


class Open(StoryCommand, frozen=True, tag="open"):
    """Let players see their opponents' health in figures, their attacks' odds, or suggestions."""

    usage = "|".join(controls.OPENABLE)
    opens: ClassVar[bool] = True

    what: controls.Openable

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        yield OneOf("what", "secret", tuple(Option(each, each) for each in controls.OPENABLE))

    def inputs(self, at: TableContext) -> Sequence[Input]:
        return [controls.Disclose(self.what, self.opens)]


class Close(Open, frozen=True, tag="close"):
    """Keep opponents' health, the odds or suggestions from the players."""

    opens: ClassVar[bool] = False


class Auto(StoryCommand, frozen=True, tag="auto"):
    """The tactician answers the open question, or Kiai makes the roll."""

    for_players = True
    answers = True

    words: str = ""

    @classmethod
    def barred(cls, at: TableContext) -> str:
        return why_not_asked(at.snapshot, at.viewer)

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        yield Text("words", "your own words", longest=MAX_WORDS)

    def inputs(self, at: TableContext) -> Sequence[Input]:
        check_turn(at.snapshot, at.viewer)
        return Answering(by_bot(at.system, at.snapshot, at.system.tactician), self.words).inputs(at)


class AutoAll(TableCommand, frozen=True, tag="auto all"):
    """The tactician plays everyone, to the end."""

    answers = True

    @classmethod
    def barred(cls, at: TableContext) -> str:
        return why_not_asked(at.snapshot, at.viewer)

    def run(self, at: TableContext) -> None:
        check_turn(at.snapshot, at.viewer)
        at.notes += play_on(at.fight, at.system.tactician, at.typed)
