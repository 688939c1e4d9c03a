"""The GM's commands that move, remove or bring back fighters, and that end the fight."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import ClassVar, Literal

import msgspec

from kiai.errors import Refused, blaming
from kiai.kernel.offers import AnyField, Number, OneOf, Option, Place, Target, Text
from kiai.kernel.order import Shift
from kiai.kernel.records import MAX_NUMBER, MAX_READING, MAX_TITLE, Point
from kiai.kernel.steps import AnyVerb
from kiai.table.apply import Input
from kiai.table.commands.command import Context, Edit, ForFighters, ForPieces, Ids, options_for, who
from kiai.table.inputs import edits
from kiai.table.seats import names_and_groups, revivable


class RemoveSome(ForPieces, frozen=True, tag="remove"):
    """Take someone out of the fight."""

    def inputs(self, at: Context) -> Sequence[Input]:
        return [edits.Remove(self.who)]


class HideSome(ForFighters, frozen=True, tag="hide"):
    """Hide someone from the other sides."""

    def inputs(self, at: Context) -> Sequence[Input]:
        return [edits.Hide(self.who, hidden=True)]


class UnhideSome(ForPieces, frozen=True, tag="unhide"):
    """Show someone who is hidden."""

    def inputs(self, at: Context) -> Sequence[Input]:
        return [edits.Hide(self.who, hidden=False)]


class ReviveSome(ForPieces, frozen=True, tag="revive"):
    """Bring back someone who is out, or was removed."""

    health: int | str = 0

    @classmethod
    def barred(cls, at: Context) -> str:
        return "" if revivable(at.state) else "Nobody is out"

    @classmethod
    def fields(cls, at: Context) -> Iterable[AnyField]:
        yield who(options_for(names_and_groups(revivable(at.state))))
        yield Number(
            "health", "health", 1, MAX_READING, limit="their maximum", dice=True, optional=True
        )

    def inputs(self, at: Context) -> Sequence[Input]:
        if isinstance(self.health, str):
            return [edits.Revive(self.who, dice=self.health)]
        return [edits.Revive(self.who, self.health or None)]


class ChangeOrder(ForPieces, frozen=True, tag="order"):
    """Change the order, until the rules next set it."""

    where: Literal["first", "last", "before", "after"]
    beside: Ids = ()

    @classmethod
    def fields(cls, at: Context) -> Iterable[AnyField]:
        places = tuple(Option(word, word) for word in ("first", "last", "before", "after"))
        yield who(at.fighters)
        yield OneOf("where", "place in the order", places)
        yield Target("beside", "fighter to go before or after", at.fighters, optional=True)

    def inputs(self, at: Context) -> Sequence[Input]:
        ids = tuple(each.id for each in edits.fighters_among(at.state, self.who))
        others = [id for id in at.system.order(at.state) if id in self.beside and id not in ids]
        with blaming("beside"):
            if self.where in ("first", "last") and self.beside:
                raise Refused(
                    f'To go next to someone, say "before" or "after", not "{self.where}".'
                )
            if self.where in ("before", "after") and not others:
                raise Refused(f"Name someone else in the order to go {self.where}.")
        if self.where in ("first", "before"):
            return [edits.Reorder(Shift(ids, "before", others[0] if others else None))]
        return [edits.Reorder(Shift(ids, "after", others[-1] if others else None))]


class PlacePiece(ForPieces, frozen=True, tag="place"):
    """Move someone, whatever the rules say."""

    at_fault: ClassVar[str] = "to"

    to: Point

    @classmethod
    def barred(cls, at: Context) -> str:
        if at.system.board(at.state) or not (pieces := at.state.pieces()):
            return ""
        return at.refusal_of(edits.Put(pieces[0].id, pieces[0].at))

    @classmethod
    def fields(cls, at: Context) -> Iterable[AnyField]:
        yield who(option for option in at.anyone if len(option.value) == 1)
        yield Place("to", "place", (), (0, 0), "That is off the map", MAX_NUMBER)

    def inputs(self, at: Context) -> Sequence[Input]:
        if len(self.who) > 1:
            raise Refused("Move one at a time.")
        return [edits.Put(self.who[0], self.to)]


class Narration(Edit, frozen=True, tag="narrate"):
    """Add to the story."""

    text: str

    @classmethod
    def fields(cls, at: Context) -> Iterable[AnyField]:
        yield Text("text", "text", required=True)

    def inputs(self, at: Context) -> Sequence[Input]:
        return [edits.Narrate(self.text)]


class RenameFight(Edit, frozen=True, tag="title"):
    """Rename the fight."""

    title: str

    @classmethod
    def fields(cls, at: Context) -> Iterable[AnyField]:
        yield Text("title", "title", longest=MAX_TITLE, required=True)

    def inputs(self, at: Context) -> Sequence[Input]:
        return [edits.Retitle(self.title, at.fight.head.revision + 1)]


class EndFight(Edit, frozen=True, tag="end"):
    """End the fight, with that winner or with none."""

    winner: str | None = None

    @classmethod
    def fields(cls, at: Context) -> Iterable[AnyField]:
        sides = dict.fromkeys(fighter.side for fighter in at.state.standing())
        yield OneOf("winner", "winner", tuple(Option(side, side) for side in sides), optional=True)

    def inputs(self, at: Context) -> Sequence[Input]:
        return [edits.End(self.winner)]


class ReopenFight(Edit, frozen=True, tag="reopen"):
    """Play on, after adding or reviving someone."""

    @classmethod
    def barred(cls, at: Context) -> str:
        return at.refusal_of(edits.Reopen())

    def inputs(self, at: Context) -> Sequence[Input]:
        return [edits.Reopen()]


class SystemsOwn(ForFighters, frozen=True):
    """One of a system's own `edits`."""

    @classmethod
    def barred(cls, at: Context) -> str:
        return edits.Decree.why_not_now(at.snapshot)

    def inputs(self, at: Context) -> Sequence[Input]:
        return [edits.Decree(self.who, self.word())]


@cache
def command_for(verb: type[AnyVerb]) -> type[SystemsOwn]:
    namespace = {"__doc__": verb.help(), "aliases": verb.aliases}
    made = msgspec.defstruct(
        verb.__name__, (), bases=(SystemsOwn,), namespace=namespace, frozen=True, tag=verb.word()
    )
    assert issubclass(made, SystemsOwn)
    return made
