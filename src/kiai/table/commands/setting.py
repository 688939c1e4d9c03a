"""The GM's commands that set a figure, a switch or the scene."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Literal

from kiai.commands.command import Ids
from kiai.commands.keyed import SetKeys
from kiai.commands.reading import Given, Words
from kiai.commands.words import MAX_LINE, take_name, unquoted
from kiai.encounter.setting import checked_zone, new_value, setting_edits, take_figure, typed_value
from kiai.encounter.sheets import as_written
from kiai.errors import Refused, blaming
from kiai.kernel.edits.edit import fighters_among
from kiai.kernel.edits.scenes import SetForm, SetZone, Tie
from kiai.kernel.edits.setting import SetTable
from kiai.kernel.edits.slots import Slot, record_slots, slots, table_slots
from kiai.kernel.offers import AnyField, OneOf, Option, Text
from kiai.kernel.powers.entries import NOTHING
from kiai.kernel.powers.forms import forms_of
from kiai.kernel.records import Record
from kiai.kernel.scenes.tables import Zone
from kiai.names import keyword, pick
from kiai.table.apply import Input
from kiai.table.commands.command import ForPieces, StoryCommand, TableContext, who
from kiai.table.history.backdrops import has_backdrop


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
        keys |= dict.fromkeys(("health", *_IN_A_SCENE))
        yield who(at.anyone)
        yield OneOf("figure", "figure", tuple(Option(key, key.replace("_", " ")) for key in keys))
        yield Text("value", "value", longest=MAX_LINE, required=True)

    @classmethod
    def read(cls, at: TableContext, words: Words) -> Given:
        ids = at.take_who(words)
        piece = at.state.piece(ids[0])
        keys = (*slots(at.system, piece), *_IN_A_SCENE)
        figure = take_figure(words, at.system, keys, piece.health_key, piece.name)
        return {"who": ids, "figure": figure, "value": words.rest()}

    def inputs(self, at: TableContext) -> Sequence[Input]:
        if self.figure in _IN_A_SCENE:
            return [_IN_A_SCENE[self.figure](at, self.who, unquoted(self.value))]
        return setting_edits(at.system, at.state, self.who, self.figure, self.value)


def _set_form(at: TableContext, ids: Ids, typed: str) -> Input:
    state, fighters = at.state, fighters_among(at.state, ids)
    own = (name for me in fighters for name in forms_of(state, me))
    names = dict.fromkeys((*own, *state.powers_of(fighters[0]).names("form")))
    is_none = keyword(typed) in (NOTHING, "base", "normal")
    return SetForm(ids, None if is_none else pick(typed, [(n, n) for n in names], "form"))


def _set_carrier(at: TableContext, ids: Ids, typed: str) -> Input:
    named = [(each.name, each.id) for each in at.state.taking_turns()]
    return Tie(
        ids, None if keyword(typed) in (NOTHING, "nobody") else pick(typed, named, "fighter")
    )


_IN_A_SCENE = {"form": _set_form, "with": _set_carrier}


class SetZoneCommand(StoryCommand, frozen=True, tag="set zone"):
    """Rename a zone, move it, or change any other of its keys."""

    usage = "ZONE KEY VALUE"
    at_fault = "value"

    zone: int
    key: str
    value: str

    @classmethod
    def barred(cls, at: TableContext) -> str:
        return "" if at.state.script.zones else "This fight has no zones"

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        yield OneOf("zone", "zone", tuple(Option(id, name) for name, id in zones_named(at)))
        yield OneOf("key", "key", tuple(Option(key, key) for key in record_slots(Zone)))
        yield Text("value", "value", longest=MAX_LINE, required=True)

    @classmethod
    def read(cls, at: TableContext, words: Words) -> Given:
        zone = take_name(words.left, zones_named(at), "zone")
        key = words.key(record_slots(Zone), at.state.script.zones[zone].name)
        return {"zone": zone, "key": key, "value": words.rest()}

    def inputs(self, at: TableContext) -> Sequence[Input]:
        zones = at.state.script.zones
        table = as_written(zones[self.zone])
        if self.key in ("radius", "size"):
            table = {key: each for key, each in table.items() if key not in ("radius", "size")}
        table[self.key] = typed_value(Zone, self.key, self.value)
        return [SetZone(self.zone, checked_zone(at.system, at.state, table, self.zone))]


def zones_named(at: TableContext) -> list[tuple[str, int]]:
    return [(zone.name, id) for id, zone in enumerate(at.state.script.zones)]


class _SetTable(SetKeys[TableContext], StoryCommand, frozen=True):
    table: ClassVar[Literal["rules", "scene"]]

    @classmethod
    def slots(cls, at: TableContext) -> dict[str, tuple[Slot, Record]]:
        known = table_slots(at.state, cls.table).items()
        record = getattr(at.state, cls.table)
        return {key: (slot, record) for key, slot in known if key not in at.system.fixed_at_start}

    def inputs(self, at: TableContext) -> Sequence[Input]:
        edits = []
        for key, text in self.changes.items():
            with blaming(key):
                edits.append(
                    SetTable(self.table, key, new_value(text, self.slots(at)[key][0], key))
                )
                at.rehearse(edits[-1])
                if key == "backdrop" and not has_backdrop(at.fight, edits[-1].to.value):
                    raise Refused("A picture of your own is chosen before the fight starts.")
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
