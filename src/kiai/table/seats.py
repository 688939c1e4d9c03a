"""Who is at the table, what they may know, and whom they may name."""

from collections.abc import Sequence

from msgspec import Struct

from kiai.errors import Refused
from kiai.kernel.events import GM, Seat
from kiai.kernel.state import REMOVED, BaseFighter, Piece
from kiai.names import fold, matches
from kiai.table.moment import Moment
from kiai.table.words import leading_name, take_name

Named = list[tuple[str, tuple[int, ...]]]


class Viewer(Struct, frozen=True):
    """The GM, or a player with their characters' ids. A spectator is a player with none."""

    gm: bool = False
    characters: tuple[int, ...] = ()

    def runs(self, fighter: BaseFighter) -> bool:
        return self.gm or fighter.character in self.characters

    def may_answer(self, moment: Moment) -> bool:
        return not moment.state.over and (
            self.gm or (self.runs(moment.asked) and not moment.for_gm)
        )

    def seat(self, moment: Moment) -> Seat:
        """A player whose fighters have come to be on two sides sits with the one who is asked."""
        if self.gm:
            return GM
        own = [fighter for fighter in moment.state.fighters if self.runs(fighter)]
        own.sort(key=lambda fighter: bool(fighter.out))
        side = moment.asked.side if self.may_answer(moment) else own[0].side if own else None
        return Seat(side=side, open_health=moment.controls.open_health)


THE_GM = Viewer(gm=True)


def names_and_groups(pieces: Sequence[Piece]) -> Named:
    """Each piece, then each group and side. A name that two of these share goes to the first."""
    fighters = [piece for piece in pieces if isinstance(piece, BaseFighter)]
    groups: dict[str, list[int]] = {}
    sides: dict[str, list[int]] = {}
    for fighter in fighters:
        groups.setdefault(fighter.sheet.name, []).append(fighter.id)
        sides.setdefault(fighter.side, []).append(fighter.id)
    several = {name: ids for name, ids in groups.items() if len(ids) > 1}
    entries = [
        *((piece.name, [piece.id]) for piece in pieces),
        *several.items(),
        *sides.items(),
        *((f"{name}s", ids) for name, ids in several.items()),
        *((f"side {name}", ids) for name, ids in sides.items()),
        *((word, [fighter.id for fighter in fighters]) for word in ("everyone", "all")),
    ]
    first: dict[str, tuple[str, tuple[int, ...]]] = {}
    for name, ids in entries:
        if ids:
            first.setdefault(fold(name), (name, tuple(ids)))
    return list(first.values())


def take_pieces(words: list[str], moment: Moment, viewer: Viewer) -> tuple[int, ...]:
    """Remove a fighter, group or side from the start of the words. A player names only theirs."""
    pieces = moment.state.pieces()
    if not viewer.gm:
        pieces = [p for p in pieces if isinstance(p, BaseFighter) and viewer.runs(p)]
        if not pieces:
            raise Refused("You have no fighter in this fight.")
    named = names_and_groups(pieces)
    if viewer.gm and not leading_name(words, named)[1]:
        removed = [(each.name, each.name) for each in moment.state.fighters if each.out == REMOVED]
        if typed := leading_name(words, removed)[0]:
            name = matches(typed, removed)[0][1]
            raise Refused(f'{name} has been removed. "undo" that, or "add {name}" for another.')
    what = "fighter" if viewer.gm else "fighter of yours"
    return take_name(words, named, what)
