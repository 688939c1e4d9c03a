"""The state of a Combo fight."""

from typing import ClassVar, Literal, TypeAlias

from msgspec import Struct

from kiai.kernel.fight import Fight as KernelFight
from kiai.kernel.order import Order
from kiai.kernel.sheets import Point
from kiai.kernel.state import BaseFighter, BaseState
from kiai.kernel.steps import Verb as KernelVerb
from kiai.systems.combo.abilities import RANKS, Ability, AbilitySheet, Rank
from kiai.systems.combo.sheets import Sheet, Switches

Style: TypeAlias = Literal["h2h", "weapon"]

SPECIALTIES: dict[str, Rank] = {
    "strength": "athletics", "block": "athletics",
    "acrobatics": "agility", "dodge": "agility",
    "resilience": "endurance", "thick_skin": "endurance",
    "h2h": "fighting", "weapon": "fighting",
    "energy_attack": "chi", "flight": "chi",
    "aura_deflection": "spirit", "aura_detection": "spirit",
    "power_up": "inner_fire", "meditation": "inner_fire",
}  # fmt: skip


class Body(Struct, frozen=True):
    """What it is to be one of several bodies."""

    weaker_by: int
    max_hp: int
    max_ep: int


class Fighter(BaseFighter, kw_only=True):
    METERS: ClassVar[dict[str, str]] = {"hp": "HP", "ep": "EP"}
    SKILLS: ClassVar[tuple[str, ...]] = (*RANKS, *SPECIALTIES)

    sheet: Sheet
    abilities: tuple[str, ...] = ()  # the sheet's, each in its own spelling
    hp: int = 0
    ep: int = 0
    charges: int = 0
    joined: bool = False  # since their last turn, which costs a Lesser Action of the next
    body: Body | None = None

    @property
    def max_hp(self) -> int:
        return self.body.max_hp if self.body else self.sheet.max_hp

    @property
    def max_ep(self) -> int:
        return self.body.max_ep if self.body else self.sheet.max_ep

    @property
    def weaker_by(self) -> int:
        return self.body.weaker_by if self.body else 0

    def rank(self, name: Rank) -> int:
        rank: int = getattr(self.sheet, name)
        if self.body and name in ("fighting", "chi"):
            return max(1, rank - self.body.weaker_by)
        return rank

    @property
    def best_style(self) -> Style:
        return "weapon" if self.sheet.weapon > self.sheet.h2h else "h2h"

    def level(self, style: Style) -> int:
        return self.sheet.h2h if style == "h2h" else self.sheet.weapon

    @property
    def physical_damage(self) -> int:
        given = self.sheet.physical_damage
        return 2 * self.rank("fighting") + self.sheet.strength if given is None else given

    @property
    def physical_defense(self) -> int:
        sheet = self.sheet
        if sheet.physical_defense is not None:
            return sheet.physical_defense
        return 2 * self.rank("fighting") + sheet.athletics + sheet.dodge

    @property
    def tough(self) -> int:
        sheet = self.sheet
        return sheet.endurance + sheet.thick_skin if sheet.tough is None else sheet.tough

    @property
    def energy_defense(self) -> int:
        sheet = self.sheet
        if sheet.energy_defense is not None:
            return sheet.energy_defense
        return sheet.agility + self.rank("chi") + sheet.spirit + sheet.aura_deflection


class Pair(Struct, frozen=True):
    """Two who fight each other in a Physical Combat, and the Combo Points of each."""

    fighters: tuple[int, int]
    points: tuple[int, int] = (0, 0)


class Exchange(Struct, frozen=True):
    """A Physical Combat under way."""

    attacker: int
    style: Style
    tests: int
    pairs: tuple[Pair, ...]
    ability: Ability | None = None
    failed_escape: bool = False
    invited: tuple[int, ...] = ()
    masters: tuple[int, ...] = ()  # who have paid for Martial Arts Master in the coming test


class State(BaseState[Fighter], kw_only=True):
    rules: Switches
    scene: None = None
    own_abilities: tuple[AbilitySheet, ...] = ()
    abilities: tuple[Ability, ...] = ()  # every Greater Action, with those changes made
    corners: tuple[Point, Point] | None = None  # of the board, once the fighters stand on it
    ranking: tuple[int, ...] = ()  # the order of every round, but for surprise in the first
    order: Order = Order()
    exchange: Exchange | None = None

    def ability(self, name: str) -> Ability:
        return next(ability for ability in self.abilities if ability.name == name)


Fight: TypeAlias = KernelFight[State]
Verb: TypeAlias = KernelVerb[State, Fighter]
