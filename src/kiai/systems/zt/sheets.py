"""What a ZT encounter file may say."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated, ClassVar, Literal, get_args

import msgspec
from msgspec import Meta

from kiai.errors import Problem
from kiai.kernel.looks import Look, Size
from kiai.kernel.powers.entries import Signature, Technique
from kiai.kernel.records import (
    Amount,
    AtLeastOnce,
    Flaw,
    Name,
    Position,
    Positive,
    Record,
    also_called,
    entry_of,
    refers_to,
    repeated_names,
    written_with,
)
from kiai.kernel.scenery import Scenery
from kiai.kernel.sheets import BaseSetup, BaseSheet
from kiai.names import fold, suggestion
from kiai.systems.zt import tables
from kiai.systems.zt.entries import WEAPON_KEYS, Gear, SheetForm, ZTForm, ZTPowers

CHARACTERISTICS = ("mental", "physical", "combat", "move")
NEW_CHARACTER_POINTS = 40, 50
"""The points for characteristics, and those for skills."""

Weight = Annotated[str, entry_of(tables.WEIGHTS)]
Covered = Literal["1/4", "1/2", "3/4", "full"]
OTHER_NAMES = {"earthling": "human", "namek": "namekian", "saiyajin": "saiyan"}
Species = Annotated[
    Literal["human", "saiyan", "half-saiyan", "namekian", "android", "alien"],
    also_called(OTHER_NAMES),
]
BuiltIn = Literal["flight", "deflection", "iron skin", "super reflex", "super strength", "fusion"]
_BUILT_IN: tuple[str, ...] = get_args(BuiltIn)
_OF_A_THING = written_with(("body", "color"))
_SPELLINGS = {typed: name for name in _BUILT_IN for typed in (name, name.replace(" ", ""))}


class Switches(Record, frozen=True, kw_only=True, cache_hash=True):
    dice_per_ki: Annotated[int, Meta(ge=1, le=100, examples=[10, 1])] = 10
    move_thru: Literal["multiply", "add"] = "multiply"
    initiative: Literal["fight", "round", "phase"] = "fight"
    halvings_stack: bool = False
    fall_cap: Amount | None = None
    self_stop: bool = False
    wild_die: bool = True
    knockback: bool = True
    flat_damage: bool = False
    positions: bool = True
    lethal: bool = True
    teamwork: bool = False


class Blast(Signature, frozen=True, kw_only=True, dict=True, cache_hash=True):
    OTHER_KEYS: ClassVar[Mapping[str, str]] = {
        **Signature.OTHER_KEYS,
        **dict.fromkeys(("immobilize", "immobilizes", "immobilisation"), "immobilization"),
    }

    stream: bool = False
    homing: Amount = 0
    area: Amount = 0
    targets: Annotated[int, Meta(ge=1, le=100)] = 1
    deadly: Amount = 0
    bends: Amount = 0
    continuous: bool = False
    immobilization: Amount = 0

    @classmethod
    def from_text(cls, text: str) -> dict[str, object]:
        return {"name": text}

    @cached_property
    def surcharge(self) -> int:
        """What its effects add to the DV of its activation."""
        wider = 2 * self.area + 2 * (self.targets - 1)
        return self.homing + wider + self.deadly + 5 * self.bends + self.immobilization


PLAIN_BLAST = Blast(name="Energy Blast")


class ObjectSheet(Record, frozen=True, kw_only=True):
    """Something to hide behind, or (given a weight) to throw."""

    name: Name
    at: Position | None = None
    covered: Covered = "1/2"
    armor: Amount = 0
    points: Positive = 10
    weight: Weight | None = None
    size: Size | None = None
    look: Annotated[Look, _OF_A_THING] | None = None


class Scene(Scenery, frozen=True, kw_only=True):
    cover: tuple[Annotated[str, entry_of(tables.SCENE_COVER)], ...] = ()
    objects: tuple[ObjectSheet, ...] = ()

    def flaws(self) -> Iterator[Flaw]:
        kinds = [tables.SCENE_COVER[name].kind for name in self.cover]
        if len(set(kinds)) < len(kinds):
            yield "cover", "A scene has at most one kind of smoke and one kind of light."


class Sheet(BaseSheet, frozen=True, kw_only=True):
    OTHER_KEYS: ClassVar[Mapping[str, str]] = {"race": "species", "health": "hits"}
    OF_A_BYSTANDER: ClassVar[Mapping[str, int]] = dict.fromkeys(CHARACTERISTICS, 1) | {"defense": 0}
    OF_ONE_FIGHT: ClassVar[tuple[str, ...]] = (*BaseSheet.OF_ONE_FIGHT, "behind")
    BUILT_IN: ClassVar[tuple[str, ...]] = _BUILT_IN
    CARRIED: ClassVar[tuple[str, ...]] = ("weapons", "items")
    STEADY: ClassVar[tuple[str, ...]] = ("hits", "defense")
    MIGHT: ClassVar[tuple[str, ...]] = (
        "physical", "combat", "fighting", "evasion", "weapon", "power", "defense",
    )  # fmt: skip

    mental: Positive
    physical: Positive
    combat: Positive
    move: Positive
    fighting: Amount = 0
    evasion: Amount = 0
    weapon: Amount = 0
    power: Amount = 0
    body: Amount = 0
    mind: Amount = 0
    control: Amount = 0
    hits: Positive | None = None
    defense: Amount | None = None
    power_level: Annotated[int, Meta(ge=1, le=10**18)] | None = None
    species: Species = "human"
    actions: AtLeastOnce = 1
    weight: Weight = "Adult Male"
    armor: Annotated[str, entry_of(tables.ARMOR)] | None = None
    techniques: tuple[Annotated[Name, also_called(_SPELLINGS)] | Technique, ...] = ()
    blasts: tuple[Blast, ...] = ()
    forms: tuple[Name | SheetForm, ...] = ()
    weapons: tuple[Annotated[Gear, written_with(WEAPON_KEYS, damage="dice")], ...] = ()
    items: tuple[Gear, ...] = ()
    behind: ObjectSheet | None = None
    own: ZTPowers | None = None

    def figure(self, key: str) -> int | None:
        return {"hits": self.base_hits, "defense": self.base_defense}.get(key, super().figure(key))

    @property
    def people(self) -> str:
        return self.species

    @cached_property
    def has_ki(self) -> bool:
        return self.power > 0 and self.species != "android"

    @cached_property
    def base_hits(self) -> int:
        return self.hits or self.physical * (20 if self.species == "android" else 10)

    @cached_property
    def base_defense(self) -> int:
        if self.defense is not None:
            return self.defense
        return self.physical * (10 if self.species == "android" else 5)

    def blast(self, name: str) -> Blast:
        for blast in self.blasts:
            if blast.name == name:
                return blast
        return PLAIN_BLAST

    def flaws(self) -> Iterator[Flaw]:
        yield from super().flaws()
        yield from repeated_names("blasts", self.blasts)
        yield from repeated_names("items", self.weapons + self.items)
        for weapon in self.weapons:
            if weapon.dice is None:
                yield "weapons", f"{weapon.name} needs its dice of damage."


class Gun(Record, frozen=True, kw_only=True):
    """A vehicle's weapon: a `model` from the table, or a `name` and `dice` of one's own."""

    model: Annotated[str, entry_of(tables.WEAPONS)] | None = None
    name: Name | None = None
    dice: Amount | None = None
    mount: Literal["fixed", "fixed-forward", "turret", "turreted", "hand-held"]

    @property
    def title(self) -> str:
        return self.name or self.model or ""

    @property
    def damage(self) -> int:
        return self.dice if self.dice is not None else tables.WEAPONS[self.model or ""]

    @property
    def fixed(self) -> bool:
        return self.mount in ("fixed", "fixed-forward")

    @property
    def turreted(self) -> bool:
        return self.mount in ("turret", "turreted")

    def flaws(self) -> Iterator[Flaw]:
        if not self.model and (self.name is None or self.dice is None):
            yield "model", "Give a model from the weapon table, or both a name and dice."


class VehicleSheet(Record, frozen=True, kw_only=True):
    """Any figure given here replaces the model's. With no model, all four are needed."""

    name: Name
    model: Annotated[str, entry_of(tables.VEHICLES)] | None = None
    at: Position | None = None
    pilot: Annotated[Name, refers_to("fighter")] | None = None
    riders: tuple[Annotated[Name, refers_to("fighter")], ...] = ()
    weapons: tuple[Gun, ...] = ()
    mv: Annotated[int, Meta(ge=-10, le=3)] | None = None
    armor: Amount | None = None
    points: Positive | None = None
    speed: Amount | None = None
    cars: AtLeastOnce = 1
    mecha: bool | None = None
    weight: Weight | None = None
    size: Size | None = None
    look: Annotated[Look, _OF_A_THING] | None = None

    @property
    def crew(self) -> list[str]:
        return [self.pilot, *self.riders] if self.pilot else list(self.riders)

    def figures(self) -> tables.Model:
        figures = msgspec.structs.asdict(tables.VEHICLES[self.model]) if self.model else {}
        if figures.get("per_car"):
            figures["points"] *= self.cars
        for key in ("mv", "armor", "points", "speed", "mecha", "weight"):
            if (own := getattr(self, key)) is not None:
                figures[key] = own
        return tables.Model(**figures)

    def flaws(self) -> Iterator[Flaw]:
        missing = [key for key in ("mv", "armor", "points", "speed") if getattr(self, key) is None]
        if not self.model and missing:
            yield "model", f"Give a model from the vehicle table, or else {', '.join(missing)}."
            return
        figures = self.figures()
        if self.cars > 1 and not figures.per_car:
            yield "cars", "Only a train has cars."
        if not figures.mecha and any(gun.mount == "hand-held" for gun in self.weapons):
            yield "weapons", "A hand-held weapon needs hands: a giant robot, or mecha = true."


class Setup(BaseSetup[Sheet], frozen=True, kw_only=True):
    THINGS: ClassVar[tuple[tuple[str, ...], ...]] = (("vehicle",), ("scene", "objects"))

    rules: Switches = Switches()
    scene: Scene = Scene()
    vehicle: tuple[VehicleSheet, ...] = ()
    form: tuple[ZTForm, ...] = ()

    def conflicts(self) -> Iterator[Problem]:
        fighters = {fold(name): name for sheet in self.fighter for name in sheet.names()}
        entries = {fold(name): sheet.enters for sheet in self.fighter for name in sheet.names()}
        seated: set[str] = set()
        for place, vehicle in enumerate(self.vehicle):
            for name in vehicle.crew:
                path = ("vehicle", place, "pilot" if name is vehicle.pilot else "riders")
                if fold(name) not in fighters:
                    hint = suggestion(name, fighters.values())
                    yield Problem(path, f'There is no fighter "{name}". {hint}')
                elif fold(name) in seated:
                    yield Problem(path, f"{name} already has a seat.")
                elif entries[fold(name)] != entries.get(fold(vehicle.crew[0])):
                    yield Problem(
                        path, 'A crew comes in together. Give them all the same "enters".'
                    )
                elif any(fold(each.name) == fold(name) and each.carrier for each in self.fighter):
                    yield Problem(path, f'{name} goes "with" someone, and needs no seat.')
                seated.add(fold(name))
