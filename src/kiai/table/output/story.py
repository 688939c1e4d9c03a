"""The story so far, as one viewer may know it."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from kiai.journal.file import Entry
from kiai.journal.numbering import Numbering
from kiai.kernel.common_verbs import Allow, Defect
from kiai.kernel.events import GM, Event, Seat
from kiai.table.history.saved_fight import SavedFight
from kiai.table.seats import Viewer
from kiai.table.snapshot import Snapshot


class Told(Struct, frozen=True):
    revision: int
    events: list[Event]
    silent: str = ""
    """For the GM, an answer that has yet to tell anything, as in "Joe chooses to punch."."""


class Story(Struct, frozen=True):
    """What has happened since a revision."""

    taken_back_to: int | None
    """If set, what had been told after this revision has been undone or amended."""
    entries: list[Told]
    left_out: tuple[int, int] | None = None
    """If it was cut short, the `since` and `until` that give what came before its entries."""


def story(
    fight: SavedFight, viewer: Viewer, since: int, most: int | None = None, until: int | None = None
) -> Story:
    """Each entry is heard from the side that the viewer was on at the time.

    Every revision, given or returned, is in the viewer's own numbering.
    """
    journal, snapshot, numbering = fight.journal, fight.snapshot(), fight.numbering(viewer)
    seat, number = viewer.seat(snapshot), numbering.number
    kept, is_taken_back, later = _parting(fight, numbering, since)
    if until is not None and (later := [each for each in later if number(each) <= until]):
        seat = replace(seat, side=viewer.seat(fight.snapshot(later[-1])).side)
    left_out = None
    if most and len(shown := list(filter(numbering.shows, later))) > most:
        left_out, later = (kept, number(shown[-most - 1])), later[later.index(shown[-most]) :]
    entries: list[Told] = []
    for revision in reversed(later):
        record = fight.entry(revision)
        if (told := _told(number(revision), record, snapshot, seat)).events or told.silent:
            if entries and entries[-1].revision == told.revision:
                told = replace(told, events=told.events + entries.pop().events)
            entries.append(told)
        if viewer.characters and _may_change_sides(record.input):
            before = fight.snapshot(journal.lineage(revision).parent or 0)
            seat = replace(seat, side=viewer.seat(before).side)
    return Story(kept if is_taken_back else None, entries[::-1], left_out)


def _parting(fight: SavedFight, numbering: Numbering, since: int) -> tuple[int, bool, list[int]]:
    """The last number that still stands, whether any has gone, and the revisions to tell."""
    journal, head = fight.journal, fight.head.shows
    seen = journal.lineage(numbering.last(since)).shows
    common, later = journal.parting(seen, head)
    gone = journal.parting(common, seen)[1]
    firsts = (journal.lineage(each) for each in gone[:1] + later[:1] if not numbering.shows(each))
    if gone and any(each.undo_to != each.parent for each in firsts):
        # An amendment parts entries that were told under one number, so all of that is told again.
        common = journal.lineage(fight.last_shown(numbering, common)).parent or 0
        later, gone = (journal.parting(common, each)[1] for each in (head, seen))
    kept = numbering.number(fight.last_shown(numbering, common))
    return kept, any(map(numbering.shows, gone)), later


def names_at(fight: SavedFight, viewer: Viewer, revision: int) -> Callable[[str], str]:
    """From a key in that entry's facts. One who has since hidden goes by the name they had."""

    def name_of(key: str) -> str:
        now = fight.snapshot()
        id = next(id for id, each in now.keys.items() if each == key)
        is_in_sight = viewer.seat(now).sees(now.state.piece(id))
        then = now if is_in_sight else fight.snapshot(fight.numbering(viewer).last(revision))
        return then.state.piece(id).name

    return name_of


def first_words(fight: SavedFight, revisions: Sequence[int]) -> str:
    """How the GM was first told of these entries, since a revision's number tells nobody that."""
    for revision in revisions:
        told = _told(revision, fight.entry(revision), fight.snapshot(revision), GM)
        if told.events or told.silent:
            return told.silent or told.events[0].text
    return ""


def _may_change_sides(input: dict[str, Any]) -> bool:
    answer = input.get("verb", {}).get("verb")
    joins = input["do"] in ("add", "remove", "revive")
    return joins or input.get("key") == "side" or answer in (Defect.word(), Allow.word())


def _told(revision: int, record: Entry, snapshot: Snapshot, seat: Seat) -> Told:
    verb = record.input.get("verb")
    if record.events or not (seat.gm and verb):
        return Told(revision, seat.hears(record.events))
    who, fighters = record.input["asked"]["who"], snapshot.state.fighters
    return Told(revision, [], f"{fighters[who].name} chooses to {verb['verb']}.")
