"""The GM's commands that move, remove or bring back fighters, and that end the fight."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Literal

import msgspec

from kiai.commands.command import Ids
from kiai.commands.filling import Found
from kiai.commands.reading import HEALTH, Given, Words
from kiai.commands.words import take_name, unquoted
from kiai.errors import Refused
from kiai.kernel.edits.course import Decree, End, Narrate, PlaceEdit, Reopen, Reorder
from kiai.kernel.edits.edit import fighters_among
from kiai.kernel.edits.presence import Hide, Remove, Revive
from kiai.kernel.offers import AnyField, Number, OneOf, Option, Place, Target, Text
from kiai.kernel.order import Shift
from kiai.kernel.records import MAX_NUMBER, MAX_READING, MAX_TITLE, Point
from kiai.kernel.steps import AnyVerb
from kiai.names import keyword, pick
from kiai.table.apply import Input
from kiai.table.commands.command import (
    ForFighters,
    ForPieces,
    StoryCommand,
    TableContext,
    options_for,
    who,
)
from kiai.table.inputs.controls import Retitle
from kiai.table.seats import names_and_groups, revivable


class RemoveCommand(ForPieces, frozen=True, tag="remove"):
    """Take someone out of the fight."""

    def inputs(self, at: TableContext) -> Sequence[Input]:
        return [Remove(self.who)]


class HideCommand(ForFighters, frozen=True, tag="hide"):
    """Hide someone from the other sides."""

    def inputs(self, at: TableContext) -> Sequence[Input]:
        return [Hide(self.who, hidden=True)]


class UnhideCommand(ForPieces, frozen=True, tag="unhide"):
    """Show someone who is hidden."""

    def inputs(self, at: TableContext) -> Sequence[Input]:
        return [Hide(self.who, hidden=False)]


class ReviveCommand(ForPieces, frozen=True, tag="revive"):
    """Bring back someone who is out, or was removed."""

    health: int | str = 0

    @classmethod
    def barred(cls, at: TableContext) -> str:
        return "" if revivable(at.state) else "Nobody is out"

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        yield who(options_for(names_and_groups(revivable(at.state))))
        yield Number(
            "health", "health", 1, MAX_READING, limit="their maximum", dice=True, optional=True
        )

    @classmethod
    def read(cls, at: TableContext, words: Words) -> Given:
        ids = at.take_who(words, removed_too=True)
        words.skip("with", "at", "to")
        if words.left[1:] and keyword(words.left[-1]) in HEALTH:
            del words.left[-1]
        return {"who": ids, "health": words.rest()}

    def inputs(self, at: TableContext) -> Sequence[Input]:
        if isinstance(self.health, str):
            return [Revive(self.who, dice=self.health)]
        return [Revive(self.who, self.health or None)]


class OrderCommand(ForPieces, frozen=True, tag="order"):
    """Change the order, until the rules next set it."""

    usage = "WHO first|last|before NAME|after NAME"

    where: Literal["first", "last", "before", "after"]
    beside: Ids = ()

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        places = tuple(Option(word, word) for word in ("first", "last", "before", "after"))
        yield who(at.fighters)
        yield OneOf("where", "place in the order", places)
        yield Target("beside", "fighter to go before or after", at.fighters, optional=True)

    @classmethod
    def read(cls, at: TableContext, words: Words) -> Given:
        ids = at.take_who(words)
        words.skip("goes", "go", "acts", "act", "to")
        where = keyword(words.left.pop(0)).rstrip(".!") if words.left else ""
        if where in ("first", "last"):
            return {"who": ids, "where": where}
        if where in ("before", "after"):
            return {"who": ids, "where": where, "beside": at.take_who(words)}
        raise Refused(
            'Say where in the order: "first", "last", "before NAME" or "after NAME". '
            'A standing order starts with "always".'
        )

    def inputs(self, at: TableContext) -> Sequence[Input]:
        ids = tuple(each.id for each in fighters_among(at.state, self.who))
        others = [id for id in at.system.order(at.state) if id in self.beside and id not in ids]
        if self.where in ("first", "last") and self.beside:
            raise Refused(
                f'To go next to someone, say "before" or "after", not "{self.where}".',
                field="beside",
            )
        if self.where in ("before", "after") and not others:
            raise Refused(f"Name someone else in the order to go {self.where}.", field="beside")
        if self.where in ("first", "before"):
            return [Reorder(Shift(ids, "before", others[0] if others else None))]
        return [Reorder(Shift(ids, "after", others[-1] if others else None))]


class PlaceCommand(ForPieces, frozen=True, tag="place"):
    """Move someone, whatever the rules say."""

    usage = "FIGHTER X Y"
    at_fault = "to"

    to: Point

    @classmethod
    def barred(cls, at: TableContext) -> str:
        if at.system.board(at.state) or not (pieces := at.state.pieces()):
            return ""
        return at.refusal_of(PlaceEdit(pieces[0].id, pieces[0].at))

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        yield who(option for option in at.anyone if len(option.value) == 1)
        yield Place("to", "place", (), (0, 0), "That is off the map", MAX_NUMBER)

    @classmethod
    def read(cls, at: TableContext, words: Words) -> Given:
        named = [(piece.name, Found([piece.id])) for piece in at.state.pieces()]
        ids = take_name(words.left, named, "fighter")
        words.skip("at", "to")
        return {"who": ids, "to": words.rest()}

    def inputs(self, at: TableContext) -> Sequence[Input]:
        if len(self.who) > 1:
            raise Refused("Move one at a time.")
        return [PlaceEdit(self.who[0], self.to)]


class NarrateCommand(StoryCommand, frozen=True, tag="narrate"):
    """Add to the story."""

    text: str

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        yield Text("text", "text", required=True)

    def inputs(self, at: TableContext) -> Sequence[Input]:
        return [Narrate(self.text)]


class TitleCommand(StoryCommand, frozen=True, tag="title"):
    """Rename the fight."""

    title: str

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        yield Text("title", "title", longest=MAX_TITLE, required=True)

    def inputs(self, at: TableContext) -> Sequence[Input]:
        return [Retitle(self.title, at.fight.head.revision + 1)]


def _may_win(at: TableContext) -> dict[str, None]:
    return dict.fromkeys(fighter.side for fighter in at.state.taking_turns())


class EndCommand(StoryCommand, frozen=True, tag="end"):
    """End the fight, with that winner or with none."""

    usage = "[SIDE]"

    winner: str | None = None

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        sides = _may_win(at)
        yield OneOf("winner", "winner", tuple(Option(side, side) for side in sides), optional=True)

    @classmethod
    def read(cls, at: TableContext, words: Words) -> Given:
        sides = _may_win(at)
        typed = unquoted(words.rest())
        if keyword(typed) in ("", "fight", "the fight", "draw"):
            return {}
        if keyword(typed) in {"turn", "my turn", "action"} - set(map(keyword, sides)):
            raise Refused('"end" ends the whole fight. To give an action up, type "pass".')
        return {"winner": pick(typed, [(side, side) for side in sides], "side")}

    def inputs(self, at: TableContext) -> Sequence[Input]:
        return [End(self.winner)]


class ReopenCommand(StoryCommand, frozen=True, tag="reopen"):
    """Play on, after adding or reviving someone."""

    @classmethod
    def barred(cls, at: TableContext) -> str:
        return at.refusal_of(Reopen())

    def inputs(self, at: TableContext) -> Sequence[Input]:
        return [Reopen()]


class SystemsOwn(ForFighters, frozen=True):
    """One of a system's own `edits`."""

    @classmethod
    def barred(cls, at: TableContext) -> str:
        return at.refusal_of(Decree((), cls.word()))

    def inputs(self, at: TableContext) -> Sequence[Input]:
        return [Decree(self.who, self.word())]


@cache
def command_for(verb: type[AnyVerb]) -> type[SystemsOwn]:
    namespace = {"__doc__": verb.help(), "aliases": verb.aliases}
    made = msgspec.defstruct(
        verb.__name__, (), bases=(SystemsOwn,), namespace=namespace, frozen=True, tag=verb.word()
    )
    assert issubclass(made, SystemsOwn)
    return made
