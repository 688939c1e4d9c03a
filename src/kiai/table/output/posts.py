"""What a GM sends to one player by post: what has happened, how things stand, and who is next."""

from collections.abc import Iterator

from msgspec.structs import replace

from kiai.kernel.ending import verdict
from kiai.kernel.events import Event, Kind, Part
from kiai.kernel.views import PieceView, View
from kiai.names import listed
from kiai.table.output.report import Report
from kiai.table.output.story import Story, Told


def post(story: Story, view: Report) -> Story:
    return replace(story, entries=[*story.entries, Told(view.revision, list(_standing(view)))])


def _line(kind: Kind, *parts: Part | str) -> Event:
    return Event(kind, tuple(Part(p) if isinstance(p, str) else p for p in parts), facts=())


def _standing(view: Report) -> Iterator[Event]:
    yield _line("heading", "How it ended" if view.over else f"How it stands: {view.clock}")
    for piece in view.in_order:
        yield _line("action", Part(piece.name, "name"), f": {', '.join(state_of(view, piece))}")
    if view.over:
        yield _line("note", f"{verdict(view.winner)}.")
        return
    waited_for = Part("the GM") if view.waits_for_gm else Part(view.waiting_on or "", "name")
    yield _line(
        "action", "Waiting for ", waited_for, f". {view.prompt * view.prompt_is_known}".rstrip()
    )
    if view.question and view.question.offers:
        verbs = (offer.verb for offer in view.question.offers if not offer.reason)
        yield _line("note", f"Answer with {listed(verbs, 'or')}.")


def state_of(view: View, piece: PieceView) -> list[str]:
    meters = [
        f"{view.meter_labels[k]} {m.now:,}/{m.max:,}" for k, m in piece.meters.items() if m.max
    ]
    return [*(meters or [piece.health]), *piece.timed_conditions]
