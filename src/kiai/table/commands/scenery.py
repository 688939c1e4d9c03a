"""The GM's commands that furnish the place in mid-fight."""

from collections.abc import Iterable, Sequence

from kiai.commands.reading import Given, Words
from kiai.commands.words import unquoted
from kiai.encounter.setting import checked_zone
from kiai.kernel.edits.presence import AddObject
from kiai.kernel.edits.scenes import SetZone
from kiai.kernel.looks import OBJECTS, Look, Object, body_for
from kiai.kernel.offers import AnyField, Number, OneOf, Option, Place, Text
from kiai.kernel.records import MAX_NAME, MAX_NUMBER, Point
from kiai.names import keyword
from kiai.table.apply import Input
from kiai.table.commands.adding import split_pairs
from kiai.table.commands.command import StoryCommand, TableContext


class _Furnish(StoryCommand, frozen=True, kw_only=True):
    at_fault = "name"

    name: str
    at: Point | None = None

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        yield Text("name", "name", longest=MAX_NAME, required=True)
        if at.state.ground:
            yield Place("at", "place", (), (0, 0), "That is off the map", MAX_NUMBER, optional=True)

    @classmethod
    def read(cls, at: TableContext, words: Words) -> Given:
        name, *pairs = split_pairs(words.rest())
        keys = zip(pairs[::2], pairs[1::2], strict=True)
        given = {keyword(key): unquoted(text.rstrip(",; ")) for key, text in keys}
        return {"name": unquoted(name.rstrip(",;:")), **given}

    def place(self, at: TableContext) -> Point:
        """Unless it is given, amid those who are in plain sight."""
        places = [each.at for each in at.state.standing() if not each.hidden] or [(0, 0)]
        xs, ys = zip(*places, strict=True)
        return self.at or (sorted(xs)[len(xs) // 2], sorted(ys)[len(ys) // 2] + 1)


class AddObjectCommand(_Furnish, frozen=True, kw_only=True, tag="add object"):
    """Add something that can be hit and broken, such as a rock or a house."""

    usage = "NAME [at=X,Y] [health=N] [shape=SHAPE]"

    health: int = 10
    shape: Object | None = None

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        yield from super().fields(at)
        yield Number("health", "health", 1, MAX_NUMBER, 10)
        yield OneOf("shape", "shape", tuple(Option(each, each) for each in OBJECTS), optional=True)

    def inputs(self, at: TableContext) -> Sequence[Input]:
        look = Look(body=self.shape or body_for(self.name, is_alive=False) or "crate")
        before = len(at.state.fighters) + len(at.state.things)
        return [AddObject(self.name, self.place(at), self.health, look, before)]


class AddZoneCommand(_Furnish, frozen=True, kw_only=True, tag="add zone"):
    """Add a zone. "set" changes it, as in "set Lava gives poisoned"."""

    usage = "NAME [at=X,Y] [radius=N] [steps=N]"

    radius: int = 2
    steps: int = 1

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        yield from super().fields(at)
        if at.state.ground:
            yield Number("radius", "radius", 0, 1_000_000, 2)
        else:
            yield Number("steps", "actions to reach it", 1, 100, 1)

    def inputs(self, at: TableContext) -> Sequence[Input]:
        drawn = {"at": list(self.place(at)), "radius": self.radius} if at.state.ground else {}
        table, id = {"name": self.name, "steps": self.steps, **drawn}, len(at.state.script.zones)
        return [SetZone(id, checked_zone(at.system, at.state, table, id))]
