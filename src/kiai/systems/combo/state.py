"""The state of a Combo fight."""

from typing import ClassVar, Literal, TypeAlias

from msgspec import Struct

from kiai.kernel.fight import Fight as KernelFight
from kiai.kernel.order import TurnOrder
from kiai.kernel.records import BoardKind, Point
from kiai.kernel.state import BaseFighter, BaseState
from kiai.kernel.steps import Verb as KernelVerb
from kiai.systems.combo.abilities import RANKS, Ability, Rank
from kiai.systems.combo.sheets import ComboPowers, Sheet, Switches

FightingStyle: TypeAlias = Literal["h2h", "weapon"]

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
    ENERGY: ClassVar[str] = "EP"
    RANGE: ClassVar[tuple[str, str]] = "space", "spaces"

    sheet: Sheet
    abilities: tuple[str, ...] = ()  # the sheet's, each in its own spelling
    hp: int = 0
    ep: int = 0
    charges: int = 0
    joined: bool = False  # since their last turn, which costs a Lesser Action of the next
    body: Body | None = None

    # From the sheet and the body: `refresh` keeps these.
    max_hp: int = 0
    max_ep: int = 0
    weaker_by: int = 0
    fighting: int = 0
    chi: int = 0
    speed: int = 0
    best_style: FightingStyle = "h2h"
    physical_damage: int = 0
    physical_defense: int = 0
    tough: int = 0
    energy_defense: int = 0

    def __post_init__(self) -> None:
        self.refresh()

    def refresh(self) -> None:
        """Work out the figures again, after a change of sheet or of body."""
        sheet = self.sheet
        body = self.body or Body(0, sheet.max_hp, sheet.max_ep)
        self.max_hp, self.max_ep, self.weaker_by = body.max_hp, body.max_ep, body.weaker_by
        self.fighting = max(1, sheet.fighting - body.weaker_by)
        self.chi = max(1, sheet.chi - body.weaker_by)
        self.speed = sheet.agility + sheet.flight
        self.best_style = "weapon" if sheet.weapon > sheet.h2h else "h2h"
        for key, usual in sheet.usual_figures(self.fighting, self.chi).items():
            setattr(self, key, usual if (given := getattr(sheet, key)) is None else given)

    def take_body(self, body: Body | None) -> None:
        self.body = body
        self.refresh()

    def rank(self, name: Rank) -> int:
        rank: int = getattr(self if name in ("fighting", "chi") else self.sheet, name)
        return rank

    def level(self, style: FightingStyle) -> int:
        return self.sheet.h2h if style == "h2h" else self.sheet.weapon


class Pair(Struct, frozen=True):
    """Two who fight each other in a Physical Combat, and the Combo Points of each."""

    fighters: tuple[int, int]
    points: tuple[int, int] = (0, 0)


class Exchange(Struct, frozen=True):
    """A Physical Combat under way."""

    attacker: int
    style: FightingStyle
    tests: int
    pairs: tuple[Pair, ...]
    ability: Ability | None = None
    failed_escape: bool = False
    invited: tuple[int, ...] = ()
    masters: tuple[int, ...] = ()  # who have paid for Martial Arts Master in the coming test


class State(BaseState[Fighter], kw_only=True):
    rules: Switches
    powers: ComboPowers = ComboPowers()
    corners: tuple[Point, Point] | None = None  # of the board, once the fighters stand on it
    ranking: tuple[int, ...] = ()  # the order of every round, but for surprise in the first
    order: TurnOrder = TurnOrder()
    exchange: Exchange | None = None

    @property
    def ground(self) -> BoardKind | None:
        return None if self.rules.grid == "none" else self.rules.grid

    def greater_actions(self, me: Fighter) -> list[Ability]:
        every = self.powers.for_sheet(me.sheet).greater
        return [each for each in every if each.name in me.abilities]

    def ability(self, me: Fighter, name: str) -> Ability:
        return next(each for each in self.greater_actions(me) if each.name == name)


Fight: TypeAlias = KernelFight[State]
Verb: TypeAlias = KernelVerb[State, Fighter]
