"""What earlier releases stored, brought up to date as it is read. Nothing else knows of it."""

import contextlib
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec.structs import replace

from kiai.contract.system import AnySystem
from kiai.errors import Refused
from kiai.journal.file import ENTRY_VERSION, Entry
from kiai.kernel.events import Event
from kiai.kernel.facts import Fact
from kiai.table import standing_orders
from kiai.table.apply import Asked
from kiai.table.orders import Order
from kiai.table.snapshot import Request, Snapshot, restore

Json = dict[str, Any]

LAST_MOVE = -1
"""In a request of the second release, which did not name its move."""


def snapshot_from(system: AnySystem, stored: Json, version: int) -> Snapshot:
    controls = stored.get("controls", {})
    lines = {
        key: controls.pop(key)
        for key in ("orders", "next_orders")
        if any(isinstance(line, str) for each in controls.get(key, {}).values() for line in each)
    }
    if (asker := controls.pop("taking_back", None)) is not None:
        controls["requests"] = [{"character": asker, "move": LAST_MOVE, "verb": "last move"}]
    snapshot = restore(system, stored, version)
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
    return input


def entry_from(entry: Entry) -> Entry:
    if entry.version == ENTRY_VERSION:
        return entry
    return replace(entry, events=[_event(each) for each in entry.events])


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
