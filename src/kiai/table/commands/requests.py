"""A player asks to take back their last move, and the GM allows it or does not."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from msgspec.structs import replace

from kiai.commands.command import Ids
from kiai.errors import Refused
from kiai.kernel.offers import AnyField, Option
from kiai.table.apply import Input, play
from kiai.table.commands.command import StoryCommand, TableCommand, TableContext, who
from kiai.table.history.moves import last_move
from kiai.table.history.upgrading import LAST_MOVE
from kiai.table.inputs.controls import AskToTakeBack, SettleRequests
from kiai.table.snapshot import Request


class TakeBack(StoryCommand, frozen=True, tag="take back"):
    """Ask the GM to undo your last move, and all that has come after it."""

    aliases = ("takeback",)
    for_players = True

    @classmethod
    def barred(cls, at: TableContext) -> str:
        return 'It is for a player. The GM has "undo"' if at.viewer.gm else ""

    def inputs(self, at: TableContext) -> Sequence[Input]:
        self.check_possible(at)
        if not (request := last_move(at.fight, at.viewer.characters)):
            raise Refused("You have made no move yet.")
        if request in at.snapshot.controls.requests:
            raise Refused("You have asked already.")
        return [AskToTakeBack(request)]

    def run(self, at: TableContext) -> None:
        """With no GM, it is allowed at once unless it has seen dice."""
        if at.snapshot.controls.has_gm:
            return super().run(at)
        fight, [asking] = at.fight, self.inputs(at)
        assert isinstance(asking, AskToTakeBack)
        move = asking.request.move
        since = takewhile(lambda each: each.revision >= move, fight.backwards())
        if any(fight.entry(each.revision).rolls for each in since):
            raise Refused("Dice have been rolled since, so that move stands.")
        return _undo_through(at, move)


def _undo_through(at: TableContext, move: int) -> None:
    while at.fight.head.shows >= move and at.fight.undo():
        pass


class _Settling(TableCommand, frozen=True):
    """It answers that player's request, or else the earliest."""

    at_fault = "who"
    who: Ids | None = None

    @classmethod
    def barred(cls, at: TableContext) -> str:
        return "" if at.snapshot.controls.requests else "Nobody has asked to take a move back"

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        askers = (at.state.fighters[each.character] for each in at.snapshot.controls.requests)
        yield who((Option((each.id,), each.name) for each in askers), optional=True)

    def requests(self, at: TableContext) -> tuple[Request, list[Request]]:
        """The one that is answered, and the others."""
        every = at.snapshot.controls.requests
        if not (meant := [each for each in every if not self.who or each.character in self.who]):
            raise Refused(f"{self.barred(at) or 'They have not asked to take a move back'}.")
        return meant[0], [each for each in every if each is not meant[0]]


class AllowTakingBack(_Settling, frozen=True, tag="allow take back"):
    """Undo the move that a player has asked to take back, and all that has come after it."""

    def run(self, at: TableContext) -> None:
        fight, was = at.fight, at.fight.head
        request, others = self.requests(at)
        if request.move == LAST_MOVE:
            request = last_move(fight, [request.character]) or replace(request, move=0)
        if not request.move or fight.journal.parting(request.move, was.shows)[0] != request.move:
            raise Refused("That move has been amended since. Let it stand, or undo it yourself.")
        _undo_through(at, request.move)
        at.note_rewind("Undone")
        waiting = tuple(each for each in others if each.move <= fight.head.shows)
        if others or fight.snapshot().controls.requests:
            undone = tuple(each for each in others if each not in waiting)
            fight.begin_line()
            settled = SettleRequests(waiting, undone=undone)
            fight.append(play(at.system, fight.seed, fight.snapshot(), settled), at.typed)


class RefuseTakingBack(_Settling, StoryCommand, frozen=True, tag="refuse take back"):
    """Let the move stand."""

    def inputs(self, at: TableContext) -> Sequence[Input]:
        request, others = self.requests(at)
        return [SettleRequests(tuple(others), refused=(request,))]
