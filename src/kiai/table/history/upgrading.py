"""What earlier releases stored, brought up to date as it is read. Nothing else knows of it."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from typing import Any

import msgspec
from msgspec.structs import replace

from kiai.contract.system import AnySystem
from kiai.encounter.setting import new_value
from kiai.errors import Refused
from kiai.journal.file import ENTRY_VERSION, Entry, Journal
from kiai.kernel.edits.slots import slots, table_slots
from kiai.kernel.ending import Ending, by_standing
from kiai.kernel.events import Event, Source
from kiai.kernel.facts import Fact
from kiai.table import standing_orders
from kiai.table.apply import Asked
from kiai.table.inputs.stored import Proposal
from kiai.table.orders import Order
from kiai.table.snapshot import Request, Snapshot, restore

Json = dict[str, Any]

LAST_MOVE = -1
"""The move of a request of the second release, which named none."""


def snapshot_from(system: AnySystem, seed: int, stored: Json, version: int) -> Snapshot:
    state = stored.get("state", {})
    is_over, winner = state.pop("over", False), state.pop("winner", None)
    state["stack"] = [each for each in state.get("stack", ()) if each != each | {"step": "shaken"}]
    controls = stored.get("controls", {})
    lines = {
        key: controls.pop(key)
        for key in ("orders", "next_orders")
        if any(isinstance(line, str) for each in controls.get(key, {}).values() for line in each)
    }
    if (asker := controls.pop("taking_back", None)) is not None:
        controls["requests"] = [{"character": asker, "move": LAST_MOVE, "verb": "last move"}]
    snapshot = restore(system, stored, version)
    snapshot.give_keys(seed)
    if is_over:
        is_decided = by_standing(snapshot.state.sides_standing) == Ending(winner)
        snapshot.state.ending = Ending(winner, "standing" if is_decided else "gm")
    for key, by_character in lines.items():
        orders = {
            int(id): tuple(_order(system, snapshot, int(id), line) for line in each)
            for id, each in by_character.items()
        }
        snapshot.controls = replace(snapshot.controls, **{key: orders})
    return snapshot


def _order(system: AnySystem, snapshot: Snapshot, id: int, line: str) -> Order:
    """An order was only its words. Whoever they name may have been renamed since."""
    as_they_came = snapshot.state.copy()
    for fighter in as_they_came.fighters:
        fighter.name = fighter.name if fighter.sheet.count else fighter.sheet.name
    for state in (snapshot.state, as_they_came):
        with contextlib.suppress(Refused):
            return standing_orders.read(system, state, state.fighters[id], line.split())
    return Order(line)


def last_without_facts(journal: Journal, head: int) -> int:
    """Of the story's entries, the last that the first release played. With none, it is 0."""

    def is_that_old(revision: int) -> bool:
        return "keys" not in msgspec.json.decode(journal.snapshot(revision))

    story = journal.parting(0, head)[1] if is_that_old(0) else []
    return max(takewhile(is_that_old, story), default=0)


def proposal_from(stored: str) -> Proposal:
    """An older one is a revision and a line."""
    shown_at, _, typed = stored.partition(" ")
    if shown_at.isdecimal():
        return Proposal(int(shown_at), None, typed)
    return msgspec.json.decode(stored, type=Proposal)


def input_from(system: AnySystem, input: Json, before: Callable[[], Snapshot]) -> Json:
    """`before` gives the snapshot that it was played on."""
    match input:
        case {"asked": asked} if "time" not in asked:
            return input | {"asked": msgspec.to_builtins(Asked.at(system, before()))}
        case {"do": "order", "line": line, "ids": [id, *_]}:
            return input | {"order": msgspec.to_builtins(_order(system, before(), id, line))}
        case {"do": "take back", "character": None}:
            refused = msgspec.to_builtins(before().controls.requests)
            return {"do": "settle requests", "refused": refused}
        case {"do": "take back", "character": id}:
            return input | {"request": msgspec.to_builtins(Request(id, LAST_MOVE, "last move"))}
        case {"do": "add", "tables": tables} if tables:
            return input | {"sheet": input["sheet"] | {"own": tables}}
        case {"do": "set", "ids": [id, *_], "key": key, "text": text}:
            slot = slots(system, before().state.piece(id))[key]
            return input | {"to": msgspec.to_builtins(new_value(text, slot, key))}
        case {"do": "set table", "table": table, "key": key, "text": text}:
            slot = table_slots(before().state, table)[key]
            return input | {"to": msgspec.to_builtins(new_value(text, slot, key))}
    return input


def entry_from(entry: Entry, revision: int) -> Entry:
    if entry.version == ENTRY_VERSION:
        return entry
    events = [_event(each) for each in entry.events]
    return replace(entry, events=list(_with_causes(events, entry.input, revision)))


_DEEDS = {"aim", "roll", "attack", "clash", "charge", "use", "transform", "say", "help"}


def _with_causes(events: Iterable[Event], input: Json, revision: int) -> Iterator[Event]:
    """An answer's action is taken to end at the first later line that is nobody's deed."""
    source: Source = "upkeep" if input["do"] == "start" else "gm"
    if "time" in input.get("asked", ()):
        source = "action"
    causes, has_begun = 0, False
    for event in events:
        kinds = {fact.kind for fact in event.facts or ()}
        if (
            event.kind == "action"
            and source == "action"
            and not (has_begun or _names_someone(event))
        ):
            yield replace(event, source="upkeep")  # such as "Test 2 of 2."
            continue
        if event.kind in ("heading", "action") and source != "gm":
            is_part_of_it = kinds & {*_DEEDS, "fall", "rise", "revert", "reveal"}
            if source == "upkeep" or not (
                is_part_of_it or (event.kind == "action" and not has_begun)
            ):
                source, causes = "upkeep", causes + 1
            has_begun = has_begun or kinds != {"say"}
        has_begun = has_begun or "attack" in kinds
        cause = f"{revision}.{causes}"
        facts = event.facts and tuple(replace(fact, cause=cause) for fact in event.facts)
        yield replace(event, facts=facts, cause=cause, source=source)


def _names_someone(event: Event) -> bool:
    return bool(event.facts) or any(part.style == "name" for part in event.parts)


def _event(event: Event) -> Event:
    """A blow's figure was kept only for those who might not know the health that it took."""
    reshaped = {
        fact.target or fact.actor
        for fact in event.facts or ()
        if fact.kind in ("transform", "revert", "condition", "recover")
    }

    def upgraded(fact: Fact) -> Fact:
        if fact.kind not in ("damage", "heal"):
            return fact
        if not fact.actor:
            return replace(fact, resized=fact.target in reshaped or None)
        return replace(fact, blow=fact.secrecy.instead if fact.secrecy else None)

    return replace(event, facts=event.facts and tuple(map(upgraded, event.facts)))
