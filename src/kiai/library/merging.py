"""Putting together what two devices have typed into one draft."""

from collections.abc import Iterator
from typing import Any

from kiai.errors import KeyPath


class Conflict(Exception):
    """Both have changed one field, or one has changed what the other has removed."""


def merged(base: Any, ours: Any, theirs: Any, *, by_place: bool) -> Any:
    """Theirs, with what we have typed since both were `base`.

    `by_place` says that they have only typed too, so that every record is where it was.
    """
    if _bare(ours) in (_bare(base), _bare(theirs)):
        return theirs
    if _bare(base) == _bare(theirs):
        return ours
    if all(isinstance(each or {}, dict) for each in (base, ours, theirs)):
        base, ours, theirs = (each or {} for each in (base, ours, theirs))
        both = {
            key: merged(base.get(key), ours.get(key), theirs.get(key), by_place=by_place)
            for key in theirs | ours
        }
        return {key: each for key, each in both.items() if each is not None}
    if not (_are_records(base) and _are_records(ours) and len(base) == len(ours)):
        raise Conflict
    records = list(theirs or ())
    for old_place, (was, now) in enumerate(zip(base, ours, strict=True)):
        if _bare(was) != _bare(now):
            is_in_place = by_place and len(records) == len(base)
            place = old_place if is_in_place else _place_of(was, base, records)
            records[place] = merged(was, now, records[place], by_place=by_place)
    return records


def _bare(typed: Any) -> Any:
    """A posted form has an empty list where a file has nothing."""
    if isinstance(typed, dict):
        return {key: _bare(each) for key, each in typed.items() if each != []}
    return [*map(_bare, typed)] or None if isinstance(typed, list) else typed


def _are_records(typed: object) -> bool:
    return isinstance(typed, list) and all(isinstance(each, dict) for each in typed)


def _place_of(record: dict[str, Any], before: list[Any], now: list[Any]) -> int:
    """Where they have left it. Unless its name is its own, that cannot be told."""
    was, is_now = ([each.get("name") for each in records] for records in (before, now))
    if not (name := record.get("name")) or was.count(name) != 1 or is_now.count(name) != 1:
        raise Conflict
    return is_now.index(name)


def differences(before: Any, after: Any, path: KeyPath = ()) -> Iterator[KeyPath]:
    """The way to each field that differs, or to a list that has grown or shrunk."""
    if isinstance(before or {}, dict) and isinstance(after or {}, dict):
        before, after = before or {}, after or {}
        for key in before | after:
            yield from differences(before.get(key), after.get(key), (*path, key))
    elif _are_records(before) and _are_records(after) and len(before) == len(after):
        for place, pair in enumerate(zip(before, after, strict=True)):
            yield from differences(*pair, (*path, place))
    elif _bare(before) != _bare(after):
        yield path
