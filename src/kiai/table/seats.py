"""Who is at the table, what they may know, and whom they may name."""

import zlib
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from kiai.commands.words import leading_name, take_name
from kiai.errors import Refused, refuse_for
from kiai.kernel.events import GM, Seat
from kiai.kernel.offers import Offer
from kiai.kernel.state import REMOVED, WAITING, BaseFighter, BaseState, Piece
from kiai.names import fold, matches
from kiai.table.snapshot import Snapshot

Named = list[tuple[str, tuple[int, ...]]]
_EVERYONE = ("everyone", "all")


class Viewer(Struct, frozen=True):
    """The GM, or a player with their characters' ids. A spectator is a player with none."""

    gm: bool = False
    characters: tuple[int, ...] = ()
    side: str | None = None
    """The side on which they play, if that is not to follow from their fighters."""
    is_shared: bool = False
    """Whether it is a whole side's seat, which learns of its own arrivals only as they come."""

    def fighters(self, state: BaseState[Any]) -> list[BaseFighter]:
        """A player never runs two sides: one who leaves the rest of their fighters is the GM's."""
        if self.gm:
            return state.fighters
        own = [
            fighter
            for fighter in state.fighters
            if fighter.character in self.characters or fighter.partner in self.characters
        ]
        own = [each for each in own if not (each.offstage and self.is_shared)]
        loyal = sorted(own, key=lambda each: (each.out == REMOVED, each.side != each.sheet.side))
        return [fighter for fighter in own if fighter.side == (self.side or loyal[0].side)]

    def runs(self, state: BaseState[Any], fighter: BaseFighter) -> bool:
        return any(each is fighter for each in self.fighters(state))

    def part_of(self, offer: Offer) -> Offer:
        fields = [each for each in offer.fields if self.gm or not getattr(each, "gm_only", False)]
        return offer if len(fields) == len(offer.fields) else replace(offer, fields=tuple(fields))

    def may_answer(self, snapshot: Snapshot) -> bool:
        return not snapshot.state.over and (
            self.gm or (self.runs(snapshot.state, snapshot.asked) and not snapshot.for_gm)
        )

    def seat(self, snapshot: Snapshot) -> Seat:
        if self.gm:
            return GM
        side = next((fighter.side for fighter in self.fighters(snapshot.state)), None)
        return snapshot.seat_of(side)


def lineup_of(state: BaseState[Any]) -> int:
    """A digest of all that `Viewer.fighters` reads. While it lasts, no viewer changes sides."""
    each = [
        (f.character, f.partner, f.side, f.sheet.side, f.offstage, f.out == REMOVED)
        for f in state.fighters
    ]
    return zlib.crc32(msgspec.json.encode(each))


NO_FIGHTER = "You have no fighter in this fight."
THE_GM = Viewer(gm=True)
OTHER_SEATS = {"gm": THE_GM, "spectator": Viewer()}


def names_and_groups(pieces: Sequence[Piece]) -> Named:
    """Each piece, then each group and side. A name that two of these share goes to the first."""
    fighters = [piece for piece in pieces if isinstance(piece, BaseFighter)]
    groups: dict[str, list[int]] = {}
    sides: dict[str, list[int]] = {}
    for fighter in fighters:
        groups.setdefault(fighter.sheet.name, []).append(fighter.id)
        if fighter.side:
            sides.setdefault(fighter.side, []).append(fighter.id)
    several = {name: ids for name, ids in groups.items() if len(ids) > 1}
    entries = [
        *((piece.name, [piece.id]) for piece in pieces),
        *several.items(),
        *sides.items(),
        *((f"{name}s", ids) for name, ids in several.items()),
        *((f"side {name}", ids) for name, ids in sides.items()),
        *((word, [fighter.id for fighter in fighters]) for word in _EVERYONE),
    ]
    first: dict[str, tuple[str, tuple[int, ...]]] = {}
    for name, ids in entries:
        if ids:
            first.setdefault(fold(name), (name, tuple(ids)))
    return list(first.values())


def take_pieces(
    words: list[str], snapshot: Snapshot, viewer: Viewer, *, removed_too: bool = False
) -> tuple[int, ...]:
    """Remove a fighter, group or side from the start of the words. A player names only theirs."""
    state = snapshot.state
    if not viewer.gm:
        if not (own := [each for each in viewer.fighters(state) if each.out != REMOVED]):
            raise Refused(NO_FIGHTER)
        return take_name(words, names_and_groups(own), "fighter of yours")
    named = names_and_groups(state.pieces())
    removed = [piece for piece in revivable(state) if piece.out == REMOVED]
    gone = [entry for entry in names_and_groups(removed) if entry[0] not in _EVERYONE]
    typed, count = leading_name(words, gone)
    if count > leading_name(words, named)[1] or _only_exact(typed, gone, named):
        if removed_too:
            return take_name(words, gone, "fighter")
        name = matches(typed, gone)[0][0]
        raise Refused(f'{name} has been removed. "revive {name}" brings them back.')
    return take_name(words, named, "fighter")


def revivable(state: BaseState[Any]) -> list[Piece]:
    """Everyone and everything that is out, but for a body that has gone back into its fighter."""
    fighters = (f for f in state.fighters if f.part_of is None or f.out != REMOVED)
    return [piece for piece in (*fighters, *state.things) if piece.out not in ("", WAITING)]


def _only_exact(typed: str, among: Named, rather_than: Named) -> bool:
    here, there = (
        any(fold(name) == fold(typed) for name, _ in each) for each in (among, rather_than)
    )
    return here and not there


def why_not_asked(snapshot: Snapshot, viewer: Viewer) -> str:
    """Why the viewer may not answer now."""
    if snapshot.state.over:
        hint = '. The GM may "undo", or "add" or "revive" someone and "reopen" it'
        return f"The fight is over{hint if viewer.gm else ''}"
    if not snapshot.is_waiting:
        return "No question has been asked by then, so only an edit can go there"
    if viewer.may_answer(snapshot):
        return ""
    known = viewer.seat(snapshot).sees(snapshot.asked) and not snapshot.for_gm
    return f"It is {snapshot.asked.name if known else 'the GM'}'s decision, not yours"


def check_turn(snapshot: Snapshot, viewer: Viewer) -> None:
    refuse_for(why_not_asked(snapshot, viewer))
