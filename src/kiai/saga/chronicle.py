"""The story so far, as one viewer may read it."""

from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from kiai.encounter.sides import PARTY
from kiai.kernel.events import GM, Event, Part, Seat
from kiai.saga.journal import PlayedLine, SavedSaga
from kiai.saga.seats import SagaViewer

_ROUTINE = "raise", "learn", "grow", "rest", "bot", "human", "retract"


class Chronicled(Struct, frozen=True):
    revision: int
    on: str
    """The day, as in 2026-03-14."""
    events: list[Event]
    is_routine: bool = False
    """Whether it is a purchase, a rest or the like, which a page folds away."""
    is_secret: bool = False
    """Whether it is a note of the GM's that has not been shown."""


class Chronicle(NamedTuple):
    entries: list[Chronicled]
    """The latest first."""
    earlier: int | None
    """The revision from which it goes on."""


def seat_of(viewer: SagaViewer) -> Seat:
    return GM if viewer.gm else Seat(side=PARTY)


def chronicle(saga: SavedSaga, viewer: SagaViewer, most: int, start: int | None) -> Chronicle:
    """Back from `start`, or from the latest entry."""
    numbering = saga.numbering(gm=viewer.gm)
    if start is not None:  # it may have been undone since
        shown = saga.journal.lineage(numbering.last(start)).shows
        start = saga.journal.parting(shown, saga.head.shows)[0]
    seat, state = seat_of(viewer), saga.state()
    told = enumerate(state.told_episodes, start=1)
    headings = {e.stem: f"Episode {n}: {e.title}" for n, e in told if e.title != f"Episode {n}"}
    entries, retracted = list[Chronicled](), set[int]()
    for line in (each for each in saga.lines(start) if numbering.shows(each.revision)):
        # A page runs on past each line that it retracts: the next would not know to omit it.
        if len(entries) >= most and not retracted:
            return Chronicle(entries, numbering.number(line.revision))
        if line.retracts is not None:
            retracted.add(line.retracts)
        if line.revision in retracted:
            retracted.remove(line.revision)
        elif events := seat.hears(_as_now_called(saga, line, headings)):
            marks = line.word in _ROUTINE, line.revision in state.secrets
            entries.append(Chronicled(numbering.number(line.revision), line.on, events, *marks))
    return Chronicle(entries, None)


def _as_now_called(saga: SavedSaga, line: PlayedLine, headings: dict[str, str]) -> list[Event]:
    if not ((episode := saga.episode_begun_by(line)) and episode.stem in headings):
        return line.events
    parts = (Part(headings[episode.stem]),)
    return [replace(e, parts=parts) if e.kind == "heading" else e for e in line.events]
