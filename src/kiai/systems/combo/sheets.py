"""What a Combo encounter declares."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, TypeAlias

from msgspec import Meta

from kiai.errors import Problem, Refused
from kiai.kernel.powers.library import Powers
from kiai.kernel.records import (
    Amount,
    AtLeastOnce,
    Name,
    Point,
    Positive,
    Record,
    Repeats,
    refers_to,
)
from kiai.kernel.sheets import BaseSetup, BaseSheet
from kiai.systems.combo.abilities import (
    GREATER,
    Ability,
    AbilitySheet,
    ability_names,
    bundled_ability,
    greater_actions,
)

Grid: TypeAlias = Literal["square", "hex", "none"]


class Switches(Record, frozen=True, kw_only=True, cache_hash=True):
    grid: Grid = "square"
    tough: Literal["per-exchange", "per-point"] = "per-exchange"
    teamwork: bool = False


class ComboPowers(Powers, frozen=True, kw_only=True):
    """Its bundled entries are beside this module."""

    ability: tuple[AbilitySheet, ...] = ()

    @classmethod
    def bundled(cls, table: str, name: str) -> Any:
        return bundled_ability(name) if table == "ability" else super().bundled(table, name)

    @cached_property
    def greater(self) -> tuple[Ability, ...]:
        """Every Greater Action, with the tables' changes made."""
        return greater_actions(self.ability)


class Sheet(BaseSheet, frozen=True, kw_only=True):
    """Each Rank is followed by its two Specialties."""

    OTHER_KEYS: ClassVar[Mapping[str, str]] = {"health": "hp"}
    OF_A_BYSTANDER: ClassVar[Mapping[str, int]] = {"hp": 10, "ep": 0, "tough": 0}
    STEADY: ClassVar[tuple[str, ...]] = ("hp", "ep")
    MIGHT: ClassVar[tuple[str, ...]] = (
        "strength", "block", "dodge", "thick_skin", "fighting", "h2h", "weapon", "chi",
        "energy_attack", "aura_deflection",
        "physical_damage", "physical_defense", "tough", "energy_defense",
    )  # fmt: skip

    athletics: AtLeastOnce = 2
    strength: Repeats = 0
    block: Repeats = 0
    agility: AtLeastOnce = 2
    acrobatics: Repeats = 0
    dodge: Repeats = 0
    endurance: AtLeastOnce = 2
    resilience: Repeats = 0
    thick_skin: Repeats = 0
    fighting: AtLeastOnce = 2
    h2h: Repeats = 0
    weapon: Repeats = 0
    chi: AtLeastOnce = 2
    energy_attack: Repeats = 0
    flight: Repeats = 0
    spirit: AtLeastOnce = 2
    aura_deflection: Repeats = 0
    aura_detection: Repeats = 0
    inner_fire: AtLeastOnce = 2
    power_up: Repeats = 0
    meditation: Repeats = 0

    physical_damage: Amount | None = None
    physical_defense: Amount | None = None
    tough: Amount | None = None
    energy_defense: Amount | None = None
    hp: Positive | None = None
    ep: Amount | None = None

    abilities: tuple[
        Annotated[Name, Meta(examples=[*ability_names(GREATER).entries]), refers_to("ability")], ...
    ] = ()

    own: ComboPowers | None = None

    @property
    def max_hp(self) -> int:
        return self.hp or 10 * self.endurance + 5 * self.resilience

    @property
    def max_ep(self) -> int:
        return 10 * self.inner_fire if self.ep is None else self.ep

    def usual_figures(self, fighting: int, chi: int) -> dict[str, int]:
        """What the rules make of those that are left empty, with that Fighting and Chi."""
        return {
            "physical_damage": 2 * fighting + self.strength,
            "physical_defense": 2 * fighting + self.athletics + self.dodge,
            "tough": self.endurance + self.thick_skin,
            "energy_defense": self.agility + chi + self.spirit + self.aura_deflection,
        }

    def figure(self, key: str) -> int | None:
        if (given := super().figure(key)) is not None:
            return given
        usual = self.usual_figures(self.fighting, self.chi)
        return (usual | {"hp": self.max_hp, "ep": self.max_ep})[key]

    def unknown_abilities(self, powers: ComboPowers) -> Iterator[str]:
        known = ability_names((*GREATER, *powers.for_sheet(self).ability))
        for name in self.abilities:
            try:
                known.spelling(name)
            except Refused as unknown:
                yield str(unknown)


class Setup(BaseSetup[Sheet], frozen=True, kw_only=True):
    rules: Switches = Switches()
    ability: tuple[AbilitySheet, ...] = ()

    def conflicts(self) -> Iterator[Problem]:
        known = ComboPowers.of(self)
        taken: dict[Point, str] = {}
        for place, sheet in enumerate(self.fighter):
            for message in sheet.unknown_abilities(known):
                yield Problem(("fighter", place, "abilities"), message)
            has_a_space = (sheet.count or 1) == 1 and not (sheet.enters or sheet.carrier)
            if sheet.at and has_a_space and self.rules.grid != "none":
                if (first := taken.setdefault(sheet.at, sheet.name)) != sheet.name:
                    message = f"{first} is in that space, and a space holds one."
                    yield Problem(("fighter", place, "at"), message)
