"""The GM's commands that set a figure, a switch or the scene."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Literal

from kiai.commands.keyed import SetKeys
from kiai.commands.reading import Given, Words
from kiai.commands.words import MAX_LINE
from kiai.encounter.setting import new_value, setting_edits, take_figure
from kiai.errors import blaming
from kiai.kernel.edits.setting import SetTable
from kiai.kernel.edits.slots import Slot, slots, table_slots
from kiai.kernel.offers import AnyField, OneOf, Option, Text
from kiai.kernel.records import Record
from kiai.table.apply import Input
from kiai.table.commands.command import ForPieces, StoryCommand, TableContext, who


class SetCommand(ForPieces, frozen=True, tag="set"):
    """Set any figure, to "max" too, or change it by "+30" or "-2d6"."""

    usage = "WHO FIELD VALUE"
    at_fault = "value"

    figure: str
    value: str

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        one_of_each = {type(piece): piece for piece in at.state.pieces()}.values()
        keys = {key: None for piece in one_of_each for key in slots(at.system, piece)}
        keys["health"] = None
        yield who(at.anyone)
        yield OneOf("figure", "figure", tuple(Option(key, key.replace("_", " ")) for key in keys))
        yield Text("value", "value", longest=MAX_LINE, required=True)

    @classmethod
    def read(cls, at: TableContext, words: Words) -> Given:
        ids = at.take_who(words)
        piece = at.state.piece(ids[0])
        figure = take_figure(
            words, at.system, slots(at.system, piece), piece.health_key, piece.name
        )
        return {"who": ids, "figure": figure, "value": words.rest()}

    def inputs(self, at: TableContext) -> Sequence[Input]:
        return setting_edits(at.system, at.state, self.who, self.figure, self.value)


class _SetTable(SetKeys[TableContext], StoryCommand, frozen=True):
    table: ClassVar[Literal["rules", "scene"]]

    @classmethod
    def slots(cls, at: TableContext) -> dict[str, tuple[Slot, Record]]:
        known = table_slots(at.state, cls.table).items()
        record = getattr(at.state, cls.table)
        return {key: (slot, record) for key, slot in known if key not in at.system.fixed_at_start}

    @classmethod
    def barred(cls, at: TableContext) -> str:
        return "" if cls.slots(at) else f"This game has no {cls.owner} to change"

    def inputs(self, at: TableContext) -> Sequence[Input]:
        edits = []
        for key, text in self.changes.items():
            with blaming(key):
                edits.append(
                    SetTable(self.table, key, new_value(text, self.slots(at)[key][0], key))
                )
                at.rehearse(edits[-1])
        return edits


class SetSwitch(_SetTable, frozen=True, tag="rule"):
    """Change a switch from now on."""

    aliases = ("set rule", "set rules")
    table: ClassVar[Literal["rules", "scene"]] = "rules"
    owner = "[rules]"


class SetScene(_SetTable, frozen=True, tag="set scene"):
    """Change the scene from now on."""

    table: ClassVar[Literal["rules", "scene"]] = "scene"
    owner = "[scene]"
