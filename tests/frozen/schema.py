"""The shape of all that is stored, and whether today's types still read a released shape.

`python -m tests.frozen.schema > tests/frozen/N/schema.json` pins the shape at a release.
"""

import json
from typing import get_args

import msgspec
from msgspec import NODEFAULT, inspect

from kiai.journal.file import Entry
from kiai.kernel.steps import Question
from kiai.saga.journal import state_type
from kiai.systems import SYSTEMS
from kiai.table.inputs.stored import INPUTS
from kiai.table.snapshot import StoredSnapshot

_BOUNDS = {"ge": min, "le": max, "min_length": min, "max_length": max}


class _Describer:
    """Records are listed once each. A class's name only links them up, and is never compared."""

    def __init__(self):
        self.records = {}

    def any_of(self, classes):
        return {"any": [self.shape(inspect.type_info(each)) for each in classes]}

    def shape(self, kind):
        match kind:
            case inspect.Metadata():
                table = (kind.extra or {}).get("table")
                return {"values": list(table.entries)} if table else self.shape(kind.type)
            case inspect.UnionType():
                shapes = map(self.shape, kind.types)
                return {"any": [each for shape in shapes for each in shape.get("any", [shape])]}
            case inspect.LiteralType():
                return {"values": list(kind.values)}
            case inspect.StructType():
                return {"record": self.record(kind)}
            case inspect.TupleType():
                return {"row": [self.shape(each) for each in kind.item_types]}
            case inspect.CollectionType():
                return {"list": self.shape(kind.item_type)}
            case inspect.DictType():
                return {"map": [self.shape(kind.key_type), self.shape(kind.value_type)]}
        bounds = {key: at for key in _BOUNDS if (at := getattr(kind, key, None)) is not None}
        return {"is": type(kind).__name__.removesuffix("Type").lower(), **bounds}

    def record(self, kind):
        name = (
            repr(kind.cls) if get_args(kind.cls) else f"{kind.cls.__module__}.{kind.cls.__name__}"
        )
        name = name.replace("kiai.", "")
        if name not in self.records:
            self.records[name] = record = {"tag": kind.tag and [kind.tag_field, kind.tag]}
            record["fields"] = {each.encode_name: self.field(each) for each in kind.fields}
        return name

    def field(self, field):
        if field.required:
            return self.shape(field.type)
        default = field.default_factory() if field.default is NODEFAULT else field.default
        return self.shape(field.type) | {"default": json.loads(msgspec.json.encode(default))}


def describe():
    describer = _Describer()
    roots = {
        "record": describer.any_of([Entry]),
        "moment": describer.any_of([StoredSnapshot]),
        "input": describer.any_of(get_args(INPUTS)),
    }
    for id, system in SYSTEMS.entries.items():
        roots[f"{id} state"] = describer.any_of([system.state])
        roots[f"{id} saga"] = describer.any_of([state_type(system)])
        roots[f"{id} step"] = describer.any_of(system.stored_steps)
        for step in filter(lambda step: issubclass(step, Question), system.stored_steps):
            roots[f"{id} answer to {step.tag()}"] = describer.any_of(step.verbs)
        roots[f"{id} moment"] = {"values": list(system.moments)}
        roots[f"{id} kind of roll"] = {"values": list(system.rolls)}
        for key, declared in system.settable.items():
            roots[f"{id} set {key}"] = describer.shape(inspect.type_info(declared))
    return {"roots": roots, "records": describer.records}


def breaks(old, new):
    """Each way in which something stored in the `old` shape would be refused or misread."""
    return [
        problem
        for where, shape in old["roots"].items()
        for problem in _Comparison(old, new).of(shape, new["roots"].get(where, {"any": []}), where)
    ]


class _Comparison:
    def __init__(self, old, new):
        self.old, self.new = old["records"], new["records"]

    def of(self, old, new, where):
        if "any" in old:
            return [problem for each in old["any"] for problem in self.of(each, new, where)]
        tag = self.old[old["record"]]["tag"] if "record" in old else None
        where = f"{where} <{tag[1]}>" if tag else where
        tries = [self.alike(old, each, where) for each in new.get("any", [new])]
        return min((t for t in tries if t is not None), key=len, default=[f"{where} has gone"])

    def alike(self, old, new, where):
        """None if they are not even of one kind."""
        match old, new:
            case {"record": was}, {"record": now} if self.old[was]["tag"] == self.new[now]["tag"]:
                return list(self.fields(self.old[was]["fields"], self.new[now]["fields"], where))
            case {"values": was}, {"values": now}:
                return [f"{where} has lost {value!r}" for value in was if value not in now]
            case {"values": was}, {"is": "str" | "int"} if all(
                type(each).__name__ == new["is"] for each in was
            ):
                return []
            case {"list": was}, {"list": now}:
                return self.of(was, now, where)
            case ({"row": was}, {"row": now}) | ({"map": was}, {"map": now}) if len(was) == len(
                now
            ):
                return [p for pair in zip(was, now, strict=True) for p in self.of(*pair, where)]
            case {"is": was}, {"is": now} if was == now:
                return [
                    f"{where} has a tighter bound, {key}"
                    for key, looser in _BOUNDS.items()
                    if key in new and (key not in old or looser(old[key], new[key]) != new[key])
                ]
        return None

    def fields(self, old, new, where):
        for name, was in old.items():
            now = new.get(name, {"any": []})
            yield from self.of(was, now, f"{where}.{name}")
            if name in new and "default" in was and now.get("default", ...) != was["default"]:
                yield f"{where}.{name} has another default"
        for name in new.keys() - old.keys():
            if "default" not in new[name]:
                yield f"{where}.{name} is new, and has no default"


if __name__ == "__main__":
    parts = (
        ",\n".join(f"{json.dumps(name)}: {json.dumps(each)}" for name, each in part.items())
        for part in describe().values()
    )
    print('{{"roots": {{\n{}\n}}, "records": {{\n{}\n}}}}'.format(*parts))
