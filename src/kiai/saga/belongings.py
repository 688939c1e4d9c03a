"""What a character has that is counted: the items on their sheet, and things only carried."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from kiai.encounter.adventures import thing_key
from kiai.errors import Refused
from kiai.kernel.records import MAX_NUMBER, MAX_PIECES
from kiai.names import keyword
from kiai.saga.state import AnyMember


class Belonging(NamedTuple):
    name: str
    held: int = 0
    key: str = ""
    """The sheet's list that it is in, unless it is only carried."""
    entry: Any = None


def belongings(member: AnyMember) -> Iterator[Belonging]:
    for key in member.sheet.CARRIED:
        yield from (Belonging(e.name, e.held, key, e) for e in getattr(member.sheet, key))
    yield from (Belonging(name, count) for name, count in member.carries.items())


def belonging(member: AnyMember, name: str) -> Belonging | None:
    return next((e for e in belongings(member) if thing_key(e.name) == thing_key(name)), None)


def so_many(count: int, name: str) -> str:
    return name if count == 1 else f"{name} x{count:,}"


def with_more(member: AnyMember, thing: Belonging, change: int) -> AnyMember:
    """Or, with a minus, fewer."""
    own = belonging(member, thing.name) or thing._replace(held=0)
    if not 0 <= (count := own.held + change) <= MAX_NUMBER:
        limit = f"only {own.held:,}" if change < 0 else f"room for {MAX_NUMBER - own.held:,} more"
        raise Refused(f"{member.name} has {limit}.", field="count")
    if own.key != thing.key or (
        own.entry and replace(own.entry, name=thing.name, count=thing.entry.count) != thing.entry
    ):
        raise Refused(f"{member.name} has a different {own.name} already.")
    if not thing.key:
        carries = {name: n for name, n in (member.carries | {own.name: count}).items() if n}
        if len(carries) > MAX_PIECES:
            raise Refused(f"A character may carry at most {MAX_PIECES} kinds of thing.")
        return replace(member, carries=carries)
    entries = {keyword(each.name): each for each in getattr(member.sheet, thing.key)}
    entries[keyword(own.name)] = replace(thing.entry, count=count)
    kept = tuple(each for each in entries.values() if each.count != 0)
    return member.with_sheet(replace(member.sheet, **{thing.key: kept}))
