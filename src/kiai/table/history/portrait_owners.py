"""Whose portrait is whose. They are kept in the save, beside the story and no part of it."""

from collections.abc import Iterator

from kiai.journal.file import NO_PORTRAIT
from kiai.kernel.state import BaseFighter
from kiai.table.history.saved_fight import SavedFight
from kiai.table.seats import Viewer


def _owners(fight: SavedFight, fighter: BaseFighter) -> tuple[str, str]:
    """A portrait is one character's own, or else is for all who come from one sheet."""
    character = fighter.id if fighter.partner is not None else fighter.character
    return fight.snapshot().keys[character], f"sheet {fighter.sheet.name}"


def set_portrait(
    fight: SavedFight, fighter: BaseFighter, image: bytes | None, *, for_all: bool
) -> None:
    """With no image, they go back to their drawn figure."""
    own, shared = _owners(fight, fighter)
    fight.journal.keep_portrait(own, None if for_all else image or NO_PORTRAIT)
    if for_all:
        fight.journal.keep_portrait(shared, image or NO_PORTRAIT)


def chosen_portraits(fight: SavedFight) -> Iterator[tuple[BaseFighter, int]]:
    digests = fight.journal.portraits()
    for fighter in fight.snapshot().state.fighters if digests else ():
        if found := [digests[each] for each in _owners(fight, fighter) if each in digests]:
            yield fighter, found[0]


def portraits(fight: SavedFight, viewer: Viewer) -> dict[str, int]:
    """The digest for each key that has one, other than of those who hide from the viewer."""
    snapshot = fight.snapshot()
    seat = viewer.seat(snapshot)
    return {
        snapshot.keys[each.id]: digest
        for each, digest in chosen_portraits(fight)
        if digest and seat.sees(each)
    }


def portrait_of(fight: SavedFight, id: int) -> bytes | None:
    digests = (digest for fighter, digest in chosen_portraits(fight) if fighter.id == id)
    return next(map(fight.journal.portrait, digests), None)
