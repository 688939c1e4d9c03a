"""Making a tale of a brief story: one line for a deed or a run of gathering, and which matters."""

from collections.abc import Sequence

from msgspec.structs import replace

from kiai.kernel.events import Event, Part
from kiai.table.output.story import Told

_WEIGHTS = {"fall": 6, "rise": 5, "transform": 5, "damage": 4, "heal": 3, "attack": 2, "say": -1}


def weight_of(line: Event) -> int:
    """Of an entry's lines, the heaviest is the deed that it is remembered by."""
    if line.kind == "heading":
        return -2
    return max((_WEIGHTS.get(fact.kind, 1) for fact in line.facts_to_tell), default=0)


def a_line_for_each_deed(sentences: Sequence[Event]) -> list[Event]:
    """With its shout and all that comes of it. Each who is attacked gets a line of their own."""
    lines: list[Event] = []
    for each in sentences:
        if not (lines and _goes_on(lines[-1], each)):
            lines.append(each)
            continue
        last = lines[-1]
        facts = (*(last.facts or ()), *(each.facts or ()))
        lines[-1] = replace(last, parts=(*last.parts, Part(" "), *each.parts), facts=facts)
    return lines


def _goes_on(line: Event, more: Event) -> bool:
    if not (line.cause == more.cause and line.kind == more.kind == "action"):
        return False
    earlier, later = (
        any(f.kind == "attack" and f.actor not in (None, f.target) for f in each.facts or ())
        for each in (line, more)
    )
    return not (earlier and later) and line.source not in ("gm", "scene")


def _only_gathers(line: Event) -> bool:
    return bool(line.facts) and all(f.kind == "charge" and not f.name for f in line.facts or ())


def with_gathering_folded(entries: Sequence[Told]) -> list[Told]:
    """Each run is told by its last line, unless all in it have gathered since the last heading."""
    lines = [list(told.events) for told in entries]
    before: list[Event] = []
    for own in filter(None, lines):
        if before and _only_gathers(before[-1]) and _only_gathers(own[0]):
            own[0] = _together(before.pop(), own[0])
        before = own
    gathered = set[Part]()

    def is_news(line: Event) -> bool:
        if line.kind == "heading":
            gathered.clear()
        if not _only_gathers(line):
            return True
        fresh = {each for each in line.parts if each.style == "name"} - gathered
        gathered.update(fresh)
        return bool(fresh)

    news = (list(filter(is_news, own)) for own in lines)
    return [replace(told, events=own) for told, own in zip(entries, news, strict=True)]


def _together(first: Event, second: Event) -> Event:
    *others, last = dict.fromkeys(p for p in (*first.parts, *second.parts) if p.style == "name")
    parts = [each for name in others for each in (name, Part(", "))][:-1]
    parts += [Part(" and "), last, Part(" power up.")] if others else second.parts
    return replace(second, parts=tuple(parts), facts=(*(first.facts or ()), *(second.facts or ())))
