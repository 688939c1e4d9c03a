"""Putting together what two devices have typed into one draft."""

from collections.abc import Iterator
from typing import Any

from kiai.errors import KeyPath


class Conflict(Exception):
    """Both have changed one field, or one has changed what the other has removed."""


def merged(base: Any, ours: Any, theirs: Any) -> Any:
    """Theirs, with what we have typed since both were `base`. Typing never adds a record."""
    if _bare(ours) in (_bare(base), _bare(theirs)):
        return theirs
    if _bare(base) == _bare(theirs):
        return ours
    if all(isinstance(each or {}, dict) for each in (base, ours, theirs)):
        base, ours, theirs = (each or {} for each in (base, ours, theirs))
        both = {key: merged(base.get(key), ours.get(key), theirs.get(key)) for key in theirs | ours}
        return {key: each for key, each in both.items() if each is not None}
    if not (_are_records(base) and _are_records(ours) and len(base) == len(ours)):
        raise Conflict
    records = list(theirs or ())
    for was, now in zip(base, ours, strict=True):
        if _bare(was) != _bare(now):
            place = _place_of(was, base, records)
            records[place] = merged(was, now, records[place])
    return records


def _bare(typed: Any) -> Any:
    """A posted form has an empty list where a file has nothing."""
    if isinstance(typed, dict):
        return {key: _bare(each) for key, each in typed.items() if each != []}
    return [*map(_bare, typed)] or None if isinstance(typed, list) else typed


def _are_records(typed: object) -> bool:
    return isinstance(typed, list) and all(isinstance(each, dict) for each in typed)


def _place_of(record: dict[str, Any], before: list[Any], now: list[Any]) -> int:
    """Where they have left it: untouched, or else edited under the same name."""
    places = [place for place, each in enumerate(now) if _bare(each) == _bare(record)]
    if not places and (name := record.get("name")):
        is_unique = [each.get("name") for each in before].count(name) == 1
        places = [place for place, each in enumerate(now) if is_unique and each.get("name") == name]
    if not places:
        raise Conflict
    return places[0]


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
