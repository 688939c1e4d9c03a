"""What a record's declared types say: its keys, their bounds and their choices."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, wraps
from typing import Any, TypeVar

from msgspec import inspect

from kiai.kernel.powers.library import SHEET_KEYS

T = TypeVar("T")
type_info: Callable[[Any], inspect.Type] = cache(inspect.type_info)


@cache
def fields_of(record: Any) -> dict[str, inspect.Field]:
    """A record's fields, by their keys in a file."""
    declared = type_info(record)
    assert isinstance(declared, inspect.StructType)
    fields = {f.encode_name: f for f in declared.fields if "internal" not in extra_of(f.type)}
    return dict(sorted(fields.items(), key=lambda each: each[0] in SHEET_KEYS))


def attribute_of(record: Any, key: str) -> str:
    """The two differ where a key is one of Python's own words."""
    return fields_of(record)[key].name if key in fields_of(record) else key


def once_for_each_type(work: Callable[[inspect.Type], T]) -> Callable[[inspect.Type], T]:
    """A type cannot be hashed. Each is kept beside its answer, so that its id stays its own."""
    answers: dict[int, tuple[T, inspect.Type]] = {}

    @wraps(work)
    def remembered(kind: inspect.Type) -> T:
        return (answers.get(id(kind)) or answers.setdefault(id(kind), (work(kind), kind)))[0]

    return remembered


@once_for_each_type
def bare(kind: inspect.Type) -> inspect.Type:
    """The type without its notes, and without the option of none."""
    match kind:
        case inspect.Metadata():
            return bare(kind.type)
        case inspect.UnionType():
            return bare(widest(kind))
    return kind


def widest(kind: inspect.UnionType) -> inspect.Type:
    return [each for each in kind.types if not isinstance(each, inspect.NoneType)][-1]


@once_for_each_type
def extra_of(kind: inspect.Type) -> Mapping[str, Any]:
    """The notes on a type, or on each of its items."""
    match kind:
        case inspect.Metadata():
            return {**extra_of(kind.type), **(kind.extra or {})}
        case inspect.UnionType():
            return extra_of(kind.types[0])
        case inspect.VarTupleType():
            return extra_of(kind.item_type)
    return {}


def whole_number_type(kind: inspect.Type) -> inspect.IntType | None:
    return plain if isinstance(plain := bare(kind), inspect.IntType) else None


@once_for_each_type
def choices_of(kind: inspect.Type) -> Sequence[str]:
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
