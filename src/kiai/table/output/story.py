"""The story so far, as one viewer may know it."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from kiai.errors import Refused
from kiai.journal.file import Entry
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
    """Each entry is heard from the side that the viewer was on at the time."""
    journal = fight.journal
    head = fight.head
    snapshot = fight.snapshot()
    if not 0 <= since <= head.revision:
        raise Refused(f"The revisions run from 0 to {head.revision}.")
    seen = journal.lineage(since).shows
    seat = viewer.seat(snapshot)
    entries = []
    common, later = journal.parting(seen, head.shows)
    if until is not None and (later := [revision for revision in later if revision <= until]):
        seat = replace(seat, side=viewer.seat(fight.snapshot(later[-1])).side)
    cut = max(0, len(later) - most) if most else 0
    for revision in reversed(later[cut:]):
        record = fight.entry(revision)
        if (told := _told(revision, record, snapshot, seat)).events or told.silent:
            entries.append(told)
        if viewer.characters and _may_change_sides(record.input):
            before = fight.snapshot(journal.lineage(revision).parent or 0)
            seat = replace(seat, side=viewer.seat(before).side)
    left_out = (common, later[cut - 1]) if cut else None
    return Story(common if common != seen else None, entries[::-1], left_out)


def names_at(fight: SavedFight, viewer: Viewer, revision: int) -> Callable[[str], str]:
    """From a key in that entry's facts. One who has since hidden goes by the name they had."""

    def name_of(key: str) -> str:
        now = fight.snapshot()
        id = next(id for id, each in now.keys.items() if each == key)
        is_in_sight = viewer.seat(now).sees(now.state.piece(id))
        return (now if is_in_sight else fight.snapshot(revision)).state.piece(id).name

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
