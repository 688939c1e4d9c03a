"""The GM's commands that set a figure, a switch or the scene."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import ClassVar, Literal, Self

from kiai import values
from kiai.commands.words import MAX_LINE
from kiai.encounter.walk import choices_of
from kiai.errors import Refused, blaming
from kiai.kernel.offers import AnyField, OneOf, Option, SeveralOf, Text
from kiai.kernel.records import Record
from kiai.names import listed, suggestion
from kiai.table.apply import Input
from kiai.table.commands.command import Context, Edit, ForPieces, who
from kiai.table.inputs.setting import Set, SetTable, Slot, in_words, slots, table_slots


class SetFigure(ForPieces, frozen=True, tag="set"):
    """Set any figure, to "max" too, or change it by "+30" or "-2d6"."""

    at_fault: ClassVar[str] = "value"

    figure: str
    value: str

    @classmethod
    def fields(cls, at: Context) -> Iterable[AnyField]:
        one_of_each = {type(piece): piece for piece in at.state.pieces()}.values()
        keys = {key: None for piece in one_of_each for key in slots(at.system, piece)}
        keys["health"] = None
        yield who(at.anyone)
        yield OneOf("figure", "figure", tuple(Option(key, key.replace("_", " ")) for key in keys))
        yield Text("value", "value", longest=MAX_LINE, required=True)

    def inputs(self, at: Context) -> Sequence[Input]:
        figure = at.state.piece(self.who[0]).health_key if self.figure == "health" else self.figure
        for piece in map(at.state.piece, self.who):
            with blaming("figure"):
                if figure not in (known := slots(at.system, piece)):
                    raise Refused(f'{piece.name} has no "{figure}". {suggestion(figure, known)}')
        return [Set(self.who, figure, self.value, exact=True)]


class SetKeys(Edit, frozen=True):
    """Its form has a field for each key of a table. Those that are given change."""

    table: ClassVar[Literal["rules", "scene"]]

    changes: dict[str, str]

    @classmethod
    def slots(cls, at: Context) -> dict[str, Slot]:
        known = table_slots(at.state, cls.table)
        return {key: slot for key, slot in known.items() if key not in at.system.fixed_at_start}

    @classmethod
    def barred(cls, at: Context) -> str:
        return "" if cls.slots(at) else f"This game has no [{cls.table}] to change"

    @classmethod
    def fields(cls, at: Context) -> Iterable[AnyField]:
        record = getattr(at.state, cls.table)
        return (field_for(key, slot, record) for key, slot in cls.slots(at).items())

    @classmethod
    def filled(cls, at: Context, given: Mapping[str, object]) -> Self:
        return cls(changes_in(given, cls.slots(at), f"[{cls.table}]"))

    def inputs(self, at: Context) -> Sequence[Input]:
        inputs = [SetTable(self.table, key, text) for key, text in self.changes.items()]
        for input in inputs:
            with blaming(input.key):
                at.rehearse(input)
        return inputs


def field_for(key: str, slot: Slot, record: Record) -> AnyField:
    """It starts as the record has it."""
    now, label = getattr(record, slot.attribute), key.replace("_", " ")
    options = tuple(Option(choice, choice) for choice in choices_of(slot.kind))
    if isinstance(now, tuple):
        return SeveralOf(key, label, options, now)
    return OneOf(key, label, options, in_words(now)) if options else Text(key, label, in_words(now))


def changes_in(given: Mapping[str, object], known: Collection[str], owner: str) -> dict[str, str]:
    """Each value stays as text, to be read as it would be in a file."""
    changes = {}
    for key, value in given.items():
        with blaming(key):
            if key not in known:
                raise Refused(f'{owner} has no "{key}". {suggestion(key, known)}')
            changes[key] = _as_text(value)
    if not changes:
        raise Refused(f"Set what? Choose from {listed(known, 'or')}.")
    return changes


def _as_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(values.text(item, MAX_LINE, required=False) for item in value) or "none"
    if value is None or isinstance(value, bool):
        return in_words(value)
    return values.text(value, MAX_LINE, required=False) or "none"


class SetSwitch(SetKeys, frozen=True, tag="rule"):
    """Change a switch from now on."""

    aliases: ClassVar[tuple[str, ...]] = ("set rule", "set rules")
    table: ClassVar[Literal["rules", "scene"]] = "rules"


class SetScene(SetKeys, frozen=True, tag="set scene"):
    """Change the scene from now on."""

    table: ClassVar[Literal["rules", "scene"]] = "scene"
