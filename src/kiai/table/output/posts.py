"""What a GM sends to one player by post: what has happened, how things stand, and who is next."""

from collections.abc import Iterator

from msgspec.structs import replace

from kiai.kernel.events import Event, Kind, Part
from kiai.kernel.views import PieceView, View
from kiai.names import listed, sentence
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
    yield from (_line("note", each) for each in stakes_of(view))
    if view.over:
        yield _line("note", view.result)
        return
    waited_for = Part("the GM") if view.waits_for_gm else Part(view.waiting_on or "", "name")
    yield _line(
        "action", "Waiting for ", waited_for, f". {view.prompt * view.prompt_is_known}".rstrip()
    )
    if view.question and view.question.offers:
        verbs = (offer.verb for offer in view.question.offers if not offer.reason)
        yield _line("note", f"Answer with {listed(verbs, 'or')}.")


def stakes_of(view: Report) -> Iterator[str]:
    """What the fight is for, and where. It is the same for everyone but for what is secret."""
    if view.over:
        return
    left = {each.name: each.left for each in view.countdowns}
    for goal in view.goals:
        name = f"{goal.name} ({left.pop(goal.name)})" if goal.name in left else goal.name
        yield f"{'Secret goal' if goal.secret else 'Goal'} for {goal.side}: {sentence(name)}"
    yield from (f"{each}." for each in view.countdowns if each.name in left)
    if view.zones:
        yield f"{'Zones' if view.zones[1:] else 'Zone'}: {'; '.join(map(str, view.zones))}."
    if names := view.on_their_way:
        yield f"{listed(names)} {'are on their way' if names[1:] else 'is on the way'}."


def state_of(view: View, piece: PieceView) -> list[str]:
    meters = [
        f"{view.meter_labels[k]} {m.now:,}/{m.max:,}" for k, m in piece.meters.items() if m.max
    ]
    return [*(meters or [piece.health]), *piece.timed_conditions]
