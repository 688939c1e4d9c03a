"""A declared type as form fields, and a posted form as the tables of an encounter file.

A field's name is its path, such as "fighter.0.blasts.1.name". Every value stays as it was typed.
"""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from msgspec import NODEFAULT, Struct, inspect

from kiai.encounter import values
from kiai.encounter.walk import MAX_ENTRIES, fields_of
from kiai.kernel.system import AnySystem

Posted = Mapping[str, Sequence[str]]
Kind = Literal["text", "lines", "number", "flag", "choice", "ticks", "words", "record", "records"]


class Widget(Struct):
    key: str
    path: str
    where: str
    """How the encounter reader names it, in an error."""
    kind: Kind
    value: Any = ""
    choices: Sequence[str] = ()
    hint: str = ""
    required: bool = False
    children: Sequence["Widget"] = ()

    def walk(self) -> Iterator["Widget"]:
        yield self
        for child in self.children:
            yield from child.walk()


def _bare(kind: inspect.Type) -> inspect.Type:
    match kind:
        case inspect.Metadata():
            return _bare(kind.type)
        case inspect.UnionType():
            return _bare(next(t for t in kind.types if not isinstance(t, inspect.NoneType)))
    return kind


def choices_of(kind: inspect.Type) -> list[str]:
    """The values that it, or each of its items, can take, where they can be listed."""
    match kind:
        case inspect.Metadata(extra={"table": table}):
            return list(table.entries)
        case inspect.Metadata():
            return choices_of(kind.type)
        case inspect.UnionType():
            return [choice for each in kind.types for choice in choices_of(each)]
        case inspect.VarTupleType():
            return choices_of(kind.item_type)
        case inspect.LiteralType():
            return [str(value) for value in kind.values]
    return ["true", "false"] if isinstance(kind, inspect.BoolType) else []


def _examples_of(kind: inspect.Type) -> list[str]:
    """Values to suggest, where others are allowed too."""
    if isinstance(kind, inspect.VarTupleType):
        return _examples_of(kind.item_type)
    schema = kind.extra_json_schema if isinstance(kind, inspect.Metadata) else None
    return list((schema or {}).get("examples", ()))


def _is_a_word(kind: inspect.Type) -> bool:
    """Whether it is typed as one text, as a stage's "1d6x100" is."""
    bare = _bare(kind)
    if not isinstance(bare, inspect.StructType):
        return True
    return hasattr(bare.cls, "from_text") and "name" not in fields_of(bare.cls)


def _kind_of(kind: inspect.Type) -> Kind:
    match _bare(kind):
        case inspect.BoolType():
            return "flag"
        case inspect.VarTupleType(item):
            return "ticks" if choices_of(item) else "words" if _is_a_word(item) else "records"
        case inspect.StructType() if _is_a_word(kind):
            return "text"
        case inspect.StructType() | inspect.DictType():
            return "record"
        case inspect.IntType():
            return "number"
    is_long = isinstance(kind, inspect.Metadata) and "lines" in (kind.extra or {})
    return "choice" if choices_of(kind) else "lines" if is_long else "text"


class Schema:
    """One system's encounter, as a form."""

    def __init__(self, system: AnySystem) -> None:
        self.system = system

    def _fields(self, kind: inspect.Type) -> dict[str, inspect.Field]:
        match _bare(kind):
            case inspect.StructType(cls):
                return fields_of(cls)
            case inspect.DictType(_, each):
                return {key: inspect.Field(key, key, each, False) for key in self.system.meters}
        return {}

    def widgets(
        self, kind: inspect.Type, table: Mapping[str, Any], path: str = "", where: str = ""
    ) -> list[Widget]:
        return [
            self._widget(field, table.get(key), f"{path}{key}", f"{where}{key}")
            for key, field in self._fields(kind).items()
        ]

    def _widget(self, field: inspect.Field, value: Any, path: str, where: str) -> Widget:
        kind, bare = _kind_of(field.type), _bare(field.type)
        choices = choices_of(field.type) or _examples_of(field.type)
        widget = Widget(field.encode_name, path, where, kind, value or "", choices)
        widget.required = field.required
        if field.default not in (NODEFAULT, None, ()) and kind in ("number", "text", "choice"):
            widget.hint = str(field.default)
        if isinstance(field.type, inspect.Metadata):
            widget.hint = (field.type.extra_json_schema or {}).get("description", widget.hint)
        if isinstance(bare, inspect.TupleType):
            widget.hint = "x, y"
        if kind == "flag":
            widget.value = field.default is True if value is None else value
        elif kind == "record":
            widget.children = self.widgets(bare, value or {}, f"{path}.", f"{where}, ")
        elif kind == "records" and isinstance(bare, inspect.VarTupleType):
            widget.children = [
                self._item(bare.item_type, item, widget, place)
                for place, item in enumerate(value or ())
            ]
        return widget

    def _item(
        self, kind: inspect.Type, item: Mapping[str, Any], owner: Widget, place: int
    ) -> Widget:
        name = item.get("name", "")
        path, where = (
            f"{owner.path}.{place}",
            f"{owner.where} {values.shown(name) if name else place + 1}",
        )
        children = self.widgets(kind, item, f"{path}.", f"{where}, ")
        return Widget(owner.key, path, where, "record", name, children=children)

    def typed(self, kind: inspect.Type, posted: Posted, path: str = "") -> dict[str, Any]:
        """What was posted, as nested tables. Whatever was left empty is left out."""
        table: dict[str, Any] = {}
        for key, field in self._fields(kind).items():
            given, bare = (
                [each for each in posted.get(path + key, ()) if each.strip()],
                _bare(field.type),
            )
            match _kind_of(field.type):
                case "flag" if bool(given) != (field.default is True):
                    table[key] = bool(given)
                case "record" if inner := self.typed(bare, posted, f"{path}{key}."):
                    table[key] = inner
                case "records" if isinstance(bare, inspect.VarTupleType):
                    places = (f"{path}{key}.{place}" for place in range(MAX_ENTRIES + 1))
                    items = itertools.takewhile(posted.__contains__, places)
                    table[key] = [self.typed(bare.item_type, posted, f"{item}.") for item in items]
                case "ticks" if given:
                    table[key] = given
                case "words" if given:
                    table[key] = [
                        word.strip() for word in ",".join(given).split(",") if word.strip()
                    ]
                case "text" | "lines" | "number" | "choice" if given:
                    table[key] = given[0]
        return table

    def as_in_a_file(self, kind: inspect.Type, typed: Any) -> Any:
        """Numbers become numbers, and a form such as "Kaio Ken x2" may be just its name."""
        match _bare(kind), typed:
            case inspect.VarTupleType(item), list():
                return [self.as_in_a_file(item, each) for each in typed]
            case inspect.StructType(cls), {"name": name} if len(typed) == 1 and hasattr(
                cls, "from_text"
            ):
                return name
            case _, dict():
                fields = self._fields(kind)
                return {
                    k: self.as_in_a_file(fields[k].type, v)
                    for k, v in typed.items()
                    if v != [] and k in fields
                }
            case inspect.TupleType(items), str():
                return [
                    self.as_in_a_file(items[0], part)
                    for part in re.findall(r"[^\s,()\[\]]+", typed)
                ]
            case inspect.IntType(), str() if re.fullmatch(r"-?(0|[1-9][0-9]{0,17})", typed):
                return int(typed)
        return typed

    def as_typed(self, kind: inspect.Type, value: Any) -> Any:
        """The other way: a checked record, as someone would have filled its form in."""
        match _bare(kind), _kind_of(kind):
            case inspect.VarTupleType(item), shown:
                return [
                    self.as_typed(item, each) if shown == "records" else str(each) for each in value
                ]
            case inspect.DictType(), _:
                return {key: str(each) for key, each in value.items()}
            case inspect.StructType(cls), _:
                given = (
                    (key, field, getattr(value, field.name))
                    for key, field in fields_of(cls).items()
                )
                return {
                    key: self.as_typed(f.type, each)
                    for key, f, each in given
                    if each not in (f.default, None, {})
                }
            case inspect.TupleType(), _:
                return ", ".join(map(str, value))
        return value if isinstance(value, bool) else str(value)
