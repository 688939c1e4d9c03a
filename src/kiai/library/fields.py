"""A declared type as form fields. A field's name is its path, such as "fighter.0.blasts.1.name"."""

import csv
import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Literal

import msgspec
from msgspec import NODEFAULT, Struct, inspect

from kiai.contract.system import AnySystem
from kiai.encounter.entry_checks import vocabulary
from kiai.errors import KeyPath
from kiai.kernel.powers.entries import Power
from kiai.kernel.powers.library import SHEET_KEYS, TABLES, Powers
from kiai.kernel.schema import bare, choices_of, extra_of, fields_of, once_for_each_type
from kiai.library.dropdowns import NamedList
from kiai.names import keyword

WidgetKind = Literal[
    "text", "lines", "number", "flag", "choice", "ticks", "words", "record", "records", "when",
    "whom",
]  # fmt: skip

STRAY = "?"
"""Before a key of an uploaded file that has no field, so that it is shown until it is cleared."""


SHAPE = "="
"""The key under which a form, technique or item says that it is more than a name."""
WHOLE = "table"
"""Its value for one that is a table even with no other key."""
SIDELESS = "sideless"
"""Its value for a fighter whose side the GM has yet to be asked for."""


PowersAt = Callable[[str], Powers]
"""What names mean at a field's path."""


class Widget(Struct):
    key: str
    path: str
    kind: WidgetKind
    value: Any = ""
    choices: Sequence[str] = ()
    hint: str = ""
    required: bool = False
    needed: str = ""
    """When it is needed, if that is not always. It goes on from that word."""
    implied: str = ""
    """What it stands for while it is empty, by the name of its record."""
    implied_words: Sequence[str] = ()
    children: Sequence["Widget"] = ()
    table: str = ""
    """For a form, technique, item or condition, or a list of them, where names are looked for."""
    fixed: Sequence[str] = ()
    """The names on offer that are rules of the system, and have nothing to change."""
    shape: str = ""
    type: Any = None
    rows: Sequence[Sequence[NamedList]] = ()
    """A phrase as lists. With none, it cannot be read, and is shown as it was written."""
    drawn: str = ""
    """What those lists say while nobody has touched them."""

    def walk(self) -> Iterator["Widget"]:
        yield self
        for child in self.children:
            yield from child.walk()


@once_for_each_type
def _examples_of(kind: inspect.Type) -> Sequence[str]:
    """Values to suggest, where others are allowed too."""
    if isinstance(kind, inspect.VarTupleType):
        return _examples_of(kind.item_type)
    return list(map(str, _schema_of(kind).get("examples", ())))


@once_for_each_type
def _schema_of(kind: inspect.Type) -> dict[str, Any]:
    kind = kind.types[0] if isinstance(kind, inspect.UnionType) else kind
    return (kind.extra_json_schema if isinstance(kind, inspect.Metadata) else None) or {}


def _names_for(system: AnySystem, kind: inspect.Type) -> list[str]:
    naming = extra_of(kind).get("naming")
    return vocabulary(system, system.powers(), naming) if naming else []


def entry_class(kind: inspect.Type) -> type[Power] | None:
    record: Any = getattr(bare(kind), "cls", object)
    return record if issubclass(record, Power) else None


def _is_a_word(kind: inspect.Type) -> bool:
    """Whether it is typed as one text, as a stage's "1d6x100" is."""
    plain = bare(kind)
    if not isinstance(plain, inspect.StructType):
        return True
    return hasattr(plain.cls, "from_text") and "name" not in fields_of(plain.cls)


@once_for_each_type
def kind_of(kind: inspect.Type) -> WidgetKind:
    match bare(kind):
        case inspect.BoolType():  # a box cannot tell "no" from "as usual"
            return "choice" if isinstance(kind, inspect.UnionType) else "flag"
        case inspect.VarTupleType(item):
            return "ticks" if choices_of(item) else "words" if _is_a_word(item) else "records"
        case inspect.StructType() if _is_a_word(kind):
            return "text"
        case inspect.StructType() | inspect.DictType():
            return "record"
        case inspect.IntType():
            return "number"
    marks: tuple[WidgetKind, ...] = ("lines", "when", "whom")
    marked = (mark for mark in marks if mark in extra_of(kind))
    return "choice" if choices_of(kind) else next(marked, "text")


def item_of(kind: inspect.Type) -> inspect.Type:
    plain = bare(kind)
    assert isinstance(plain, inspect.VarTupleType)
    return plain.item_type


def fields_in(system: AnySystem, kind: inspect.Type) -> dict[str, inspect.Field]:
    match bare(kind):
        case inspect.StructType(cls):
            return fields_of(cls)
        case inspect.DictType(_, each):
            return {
                key: inspect.Field(key, key, each, False)
                for key in _names_for(system, kind) or system.meters
            }
    return {}


def inherited(
    powers: Powers, kind: inspect.Type, table: Mapping[str, Any], key: str
) -> dict[str, Any]:
    """What an entry in the list `key` takes from another, as one called "Super Saiyan" does."""
    name, record = table.get("like") or table.get("name"), entry_class(kind)
    if not (record and isinstance(name, str)):
        return {}
    is_its_own_table = key in TABLES and keyword(name) == keyword(str(table.get("name")))
    look_up = powers.bundled if is_its_own_table else powers.find
    keys: dict[str, Any] = msgspec.to_builtins(look_up(record.KIND, name) or {})
    return keys


def key_path(path: str) -> KeyPath:
    return tuple(int(step) if step.isdecimal() else step for step in path.split("."))


def as_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def with_commas(words: Sequence[str]) -> str:
    """One that has a comma of its own is in quotes."""

    def cell(word: str) -> str:
        csv.writer(line := io.StringIO(), lineterminator="").writerow([word])
        return line.getvalue()

    return ", ".join(map(cell, words))


class WidgetMaker:
    def __init__(self, system: AnySystem, powers_at: PowersAt | None = None) -> None:
        self._system, self._powers_at = system, powers_at or (lambda _: system.powers())

    def widgets(
        self,
        kind: inspect.Type,
        table: Mapping[str, Any],
        path: str = "",
        implied: Mapping[str, Any] = {},
    ) -> list[Widget]:
        fields = fields_in(self._system, kind)
        offered = extra_of(kind).get("keys", fields)
        made = [
            self._widget(field, table.get(key), path + key, implied.get(key))
            for key, field in fields.items()
            if key in table
            or (key in offered and key != "own" and "not offered" not in extra_of(field.type))
        ]
        for widget in made:
            if widget.kind == "when":
                widget.hint = implied.get(widget.key) or ""
            elif widget.key != "name" and isinstance(implied.get(widget.key), int | str):
                widget.implied = as_text(implied[widget.key])
        strays = (key for key in table if key.startswith(STRAY))
        return made + [Widget(key[1:] or key, path + key, "text", table[key]) for key in strays]

    def _widget(self, field: inspect.Field, value: Any, path: str, implied: Any = None) -> Widget:
        type, kind = field.type, kind_of(field.type)
        choices = choices_of(type) or _examples_of(type) or _names_for(self._system, type)
        needed = extra_of(type).get("needed", "")
        widget = Widget(field.encode_name, path, kind, value or "", choices, needed=needed)
        widget.required, widget.type = field.required, type
        if field.default not in (NODEFAULT, None, ()) and kind in ("number", "text", "choice"):
            widget.hint = str(field.default)
        widget.hint = _schema_of(type).get("description", widget.hint)
        if isinstance(bare(type), inspect.TupleType):
            widget.hint = "x, y"
        if kind in ("ticks", "words") and implied and not value:
            widget.value = widget.implied_words = list(implied)
        match kind:
            case "flag":
                widget.value = field.default is True if value is None else value
            case "choice" if value is not None:
                widget.value = as_text(value)
                widget.choices = list(dict.fromkeys([*choices, widget.value]))
            case "ticks" | "words" if choices:  # the ticked ones come first, to keep their order
                widget.choices = [*widget.value, *(c for c in choices if c not in widget.value)]
            case "words":
                widget.value = with_commas(widget.value)
            case "record":
                widget.children = self.widgets(type, value or {}, f"{path}.", implied or {})
                widget.value = widget.value or implied
            case "records":
                if entry_class(item_of(type)) and widget.key != "weapons":
                    widget.table = SHEET_KEYS.get(widget.key, widget.key)
                widget.children = [
                    self._item(item_of(type), item, widget, f"{path}.{place}")
                    for place, item in enumerate(value or ())
                ]
        return widget

    def _item(self, kind: inspect.Type, item: Any, among: Widget, path: str) -> Widget:
        """An entry that is only a name has only that field, until it is to be changed."""
        item = item if isinstance(item, dict) else {"name": item}
        name, table = item.get("name", ""), among.table
        widget = Widget(among.key, path, "record", name, table=table, type=kind)
        widget.shape = item.get(SHAPE, "")
        if table and item.keys() == {"name"}:
            field = fields_in(self._system, kind)["name"]
            widget.children = [self._widget(field, name, f"{path}.name")]
        else:
            implied = inherited(self._powers_at(path), kind, item, among.key) if table else {}
            widget.children = self.widgets(kind, item, f"{path}.", implied)
        return widget
