"""An encounter as it is typed in the builder, to and from a posted form and a file's tables.

Every value is text, as it was typed, but for ticks. Whatever is left empty is left out.
"""

import csv
import itertools
import json
import re
from collections.abc import Container, Mapping, Sequence
from functools import reduce
from operator import getitem
from typing import Any

from msgspec import inspect

from kiai.contract.system import AnySystem
from kiai.encounter.walk import MAX_ENTRIES, Walk, as_list, key_of
from kiai.errors import KeyPath, Refused
from kiai.kernel.powers.entries import NOTHING
from kiai.kernel.records import Record
from kiai.kernel.schema import bare, extra_of
from kiai.library.dropdowns import chosen_when, whom_text
from kiai.library.fields import (
    SHAPE,
    STRAY,
    WHOLE,
    as_text,
    entry_class,
    fields_in,
    inherited,
    item_of,
    kind_of,
)
from kiai.names import fold, keyword

Posted = Mapping[str, Sequence[str]]
Typed = dict[str, Any]

MORE_WORDS = "+"
"""After the name of a list's field, for the box in which more can be typed with commas."""
IMPLIED_WORDS = "="
"""After it too, for what the field said as it was drawn, which nobody typed."""


def value_at(typed: Typed, path: KeyPath) -> Any:
    return reduce(getitem, path, typed)  # type: ignore[arg-type]


class PostedForm:
    """A flag directly under the path `unsaid` is a choice, since it may also be left open."""

    def __init__(self, system: AnySystem, posted: Posted, unsaid: str | None = None) -> None:
        self._system, self._posted, self._unsaid = system, posted, unsaid
        self._strays = [name for name in posted if STRAY in name]
        self._names = {fold(given[0]) for name, given in posted.items() if name.endswith(".name")}

    def _given(self, name: str) -> list[str]:
        return [each.replace("\r\n", "\n") for each in self._posted.get(name, ()) if each.strip()]

    def typed(self, kind: inspect.Type, path: str = "") -> Typed:
        table: Typed = {}
        if shape := self._given(path.removesuffix(".")):
            table[SHAPE] = shape[0]
        for key, field in fields_in(self._system, kind).items():
            given = self._given(path + key)
            match kind_of(field.type):
                case "flag" if path == self._unsaid:
                    table |= {key: given[0] == "true"} if given else {}
                case "flag" if bool(given) != (field.default is True):
                    table[key] = bool(given)
                case "record":
                    inner = self.typed(field.type, f"{path}{key}.")
                    if any(each != [] for each in inner.values()):
                        table[key] = inner
                case "records":
                    places = (f"{path}{key}.{place}" for place in range(MAX_ENTRIES + 1))
                    items = itertools.takewhile(self._posted.__contains__, places)
                    table[key] = [self.typed(item_of(field.type), f"{item}.") for item in items]
                case "ticks" | "words":
                    words = given + self._words(path + key + MORE_WORDS)
                    if words != self._given(path + key + IMPLIED_WORDS):
                        table[key] = words or [NOTHING]
                case "when" | "whom" as listed:
                    if text := self._phrase(listed, path + key):
                        table[key] = text
                case "text" | "lines" | "number" | "choice" if given:
                    table[key] = given[0]
        for name in self._strays:
            if name.startswith(path + STRAY) and (given := self._given(name)):
                table[name.removeprefix(path)] = given[0]
        return table

    def _phrase(self, kind: str, name: str) -> str:
        """It stays as it was written until one of its lists is changed."""

        def first(suffix: str) -> str:
            return next(iter(self._given(name + suffix)), "")

        if name + IMPLIED_WORDS not in self._posted:
            return first("")
        if kind == "whom":
            chosen = whom_text(first(".who"), first(".zone"))
        else:
            chosen = chosen_when(lambda each: first(f".{each}"))
        return first("") if chosen == first(IMPLIED_WORDS) else chosen

    def _words(self, name: str) -> list[str]:
        """A comma parts them, unless it is in quotes or in the name of something on the form."""
        line = " ".join(" ".join(self._given(name)).split())[: csv.field_size_limit() - 1]
        words: list[str] = []
        for word in filter(None, map(str.strip, next(csv.reader([line], skipinitialspace=True)))):
            whole = f"{words[-1]}, {word}" if words else ""
            is_one_name = fold(whole) in self._names - {""}
            if is_one_name and not self._names >= {fold(words[-1]), fold(word)}:
                words[-1] = whole
            else:
                words.append(word)
        return words


class Converter:
    def __init__(self, system: AnySystem, defined: Container[str] = ()) -> None:
        """`defined` has the names of the tables that there are beside the bundled ones."""
        self._system, self._defined = system, defined

    def fits(self, kind: inspect.Type, typed: object) -> bool:
        """Whether it has a shape that the builder could have stored."""
        match kind_of(kind), typed:
            case "record", dict():
                fields = fields_in(self._system, kind)
                return all(
                    self.fits(fields[key].type, each) if key in fields else isinstance(each, str)
                    for key, each in typed.items()
                )
            case "record", str() if entry_class(kind):
                return True
            case "records" | "ticks" | "words", list():
                return all(self.fits(item_of(kind), each) for each in typed)
            case "flag" | "choice", bool():
                return True
            case "text" | "lines" | "number" | "choice" | "when" | "whom", str():
                return True
        return False

    def to_file(self, kind: inspect.Type, typed: Any) -> Any:
        """Numbers become numbers, and a form such as "Kaio Ken x2" may be just its name."""
        match bare(kind), typed:
            case inspect.VarTupleType(item), list():
                return [self.to_file(item, each) for each in typed]
            case _, {"name": name, **rest} if not rest and _may_be_a_name(kind):
                return name
            case _, dict():
                return self._table(kind, typed)
            case inspect.TupleType(items), str():
                parts = re.findall(r"[^\s,()\[\]]+", typed)
                return [self.to_file(items[0], part) for part in parts]
            case inspect.IntType(), str() if re.fullmatch(r"-?(0|[1-9][0-9]{0,17})", typed):
                return int(typed)
            case inspect.BoolType(), "true" | "false":
                return typed == "true"
        return typed

    def _table(self, kind: inspect.Type, typed: Typed) -> dict[str, Any]:
        fields = fields_in(self._system, kind)
        known = {key: each for key, each in typed.items() if key in fields and each != []}
        table = {key: self.to_file(fields[key].type, each) for key, each in known.items()}
        if _is_read_as_like_none(kind, table) and self._has_a_namesake(kind, typed):
            table["like"] = table["name"]
        for key in (key[1:] for key in typed if key.startswith(STRAY)):
            table[f"{key} " if key in table else key] = typed[STRAY + key]
        return table

    def _has_a_namesake(self, kind: inspect.Type, typed: Typed) -> bool:
        is_defined = typed.get(SHAPE) == WHOLE and keyword(typed["name"]) in self._defined
        return is_defined or bool(inherited(self._system.powers(), kind, typed, ""))

    def _as_typed(self, kind: inspect.Type, value: object) -> Any:
        """None if no field can hold it."""
        walk, shown = Walk(), kind_of(kind)
        if shown in ("records", "ticks", "words"):
            if len(given := as_list(value, item_of(kind))) > MAX_ENTRIES:
                raise Refused(f"A list may have at most {MAX_ENTRIES} entries.")
            items = [self._as_typed(item_of(kind), each) for each in given]
            if not items and "naming" in extra_of(kind) and isinstance(kind, inspect.UnionType):
                return ["none"]
            return None if None in items else items
        if shown == "record" and isinstance(value, dict):
            return self.from_file(kind, value)
        read = walk.read(value, kind)
        if shown == "record":
            is_a_name = _may_be_a_name(kind) and type(value) in (str, int)
            return {"name": str(value)} if is_a_name else None
        if walk.problems:
            is_plain = shown != "flag" and not isinstance(value, dict | list)
            return _wrong(value) if is_plain or isinstance(bare(kind), inspect.TupleType) else None
        if isinstance(read, tuple):
            return ", ".join(map(str, read))
        return read if shown == "flag" else "" if read is None else as_text(read)

    def from_file(self, kind: inspect.Type, table: dict[str, Any]) -> Typed:
        """A file's tables, as someone would have typed them in. What is wrong stays wrong."""
        fields, record = fields_in(self._system, kind), getattr(bare(kind), "cls", Record)
        typed: Typed = {}
        for given, value in table.items():
            key = key_of(given, record)
            key = extra_of(kind).get("other keys", {}).get(key, key)
            has_field = key in fields and key not in typed
            shown = self._as_typed(fields[key].type, value) if has_field else None
            if shown is None and not (has_field and value == "none"):
                typed[STRAY + given] = _wrong(value) or '""'
            elif shown not in ("", None):
                typed[key] = shown
        if _is_read_as_like_none(kind, table):
            typed["like"] = NOTHING
        elif typed.keys() == {"name"} and isinstance(kind, inspect.UnionType) and entry_class(kind):
            typed[SHAPE] = WHOLE
        return typed

    def upgraded(self, kind: inspect.Type, typed: Any, version: int) -> Any:
        """An entry that took nothing from its namesake had no `like` to say so."""
        if isinstance(typed, list):
            return [self.upgraded(item_of(kind), each, version) for each in typed]
        if not isinstance(typed, dict):
            return typed
        fields = fields_in(self._system, kind)
        is_alone = typed.pop(SHAPE) if typed.get(SHAPE) == "alone" else version == 1 < len(typed)
        is_a_weapon = "keys" in extra_of(kind)
        like = {"like": NOTHING} if is_alone and entry_class(kind) and not is_a_weapon else {}
        return like | {
            key: self.upgraded(fields[key].type, each, version) if key in fields else each
            for key, each in typed.items()
        }


def _may_be_a_name(kind: inspect.Type) -> bool:
    return hasattr(getattr(bare(kind), "cls", None), "from_text")


def _is_read_as_like_none(kind: inspect.Type, table: dict[str, Any]) -> bool:
    """Whether its game takes it to start from nothing, though it does not say so."""
    if not (record := entry_class(kind)) or "like" in table:
        return False
    entry = Walk().read(table, kind)
    return isinstance(entry, record) and entry.like == NOTHING


def _wrong(value: object) -> str:
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False, default=str)
    return as_text(value)
