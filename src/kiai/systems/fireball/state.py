"""The state of a Fireball fight. There is no map: a fighter is grounded or airborne."""

from typing import ClassVar, TypeAlias

from msgspec import Struct

from kiai.kernel.fight import Fight as KernelFight
from kiai.kernel.order import Order
from kiai.kernel.state import BaseFighter, BaseState
from kiai.kernel.steps import Verb as KernelVerb
from kiai.systems.fireball.sheets import Damage, Sheet, Special, Switches

KI_PER_LEVEL = 25


class Charge(Struct, frozen=True):
    """A special attack, built up to a stage."""

    special: Special
    stage: int

    @property
    def damage(self) -> Damage:
        return self.special.stages[self.stage - 1]

    def __str__(self) -> str:
        staged = len(self.special.stages) > 1
        return f"{self.special.name} at stage {self.stage}" if staged else self.special.name


def damage_bonus(strength: int) -> int:
    return 15 + (strength - 30) // 5 if strength > 30 else max(0, strength - 15)


def roll_bonus(attribute: int) -> int:
    return 8 + (attribute - 30) // 5 if attribute > 30 else max(0, attribute - 14) // 2


class Fighter(BaseFighter, kw_only=True):
    METERS: ClassVar[dict[str, str]] = {"hp": "HP", "ki": "Ki", "stm": "STM"}
    SKILLS: ClassVar[tuple[str, ...]] = ("int", "mnt", "str", "dex", "stm", "spd")

    sheet: Sheet
    hp: int = 0
    ki: int = 0
    stm: int = 0
    initiative: int = 0
    actions_left: int = 0
    used: tuple[str, ...] = ()  # the once-a-round moves of this round
    gathered: int = 0
    airborne: bool = False
    charge: Charge | None = None

    @property
    def max_hp(self) -> int:
        return self.sheet.hp or self.sheet.derived(self.sheet.kind.hp)

    @property
    def max_ki(self) -> int:
        return self.sheet.derived(self.sheet.kind.ki) if self.sheet.ki is None else self.sheet.ki

    @property
    def max_stm(self) -> int:
        return self.sheet.stm

    @property
    def actions(self) -> int:
        return max(1, self.sheet.dex // 10) + self.sheet.kind.extra_actions

    @property
    def hth_bonus(self) -> int:
        given = self.sheet.hth_bonus
        return damage_bonus(self.sheet.strength) if given is None else given

    @property
    def strike_bonus(self) -> int:
        return roll_bonus(self.sheet.dex) if self.sheet.strike is None else self.sheet.strike

    @property
    def whole_strike_bonus(self) -> int:
        return self.strike_bonus + self.sheet.kind.strike

    @property
    def dodge_bonus(self) -> int:
        return roll_bonus(self.sheet.dex) if self.sheet.dodge is None else self.sheet.dodge

    @property
    def ki_limit(self) -> int:
        """The most that one Discharge or Aura of Protection may take now."""
        return min(self.ki, KI_PER_LEVEL * self.sheet.level)

    @property
    def ki_limit_reason(self) -> str:
        if self.ki < KI_PER_LEVEL * self.sheet.level:
            return f"{self.name} has {self.ki:,}"
        return f"{KI_PER_LEVEL} for each level"

    def stm_for(self, cost: int) -> int:
        return 0 if cost and self.sheet.kind.machine else cost

    def special(self, name: str) -> Special:
        return next(special for special in self.sheet.specials if special.name == name)

    def lacks(self, power: str) -> str:
        return "" if power in self.sheet.powers else f"{self.name} lacks the power of {power}"

    def cannot_pay(self, what: str, ki: int, stm: int = 0) -> str:
        if ki > self.ki:
            return f"{what} costs {ki:,} ki, and {self.name} has {self.ki:,}"
        if stm > self.stm:
            return f"{what} costs {stm} STM, and {self.name} has {self.stm}"
        return ""

    def pay(self, ki: int, stm: int = 0) -> None:
        self.ki -= ki
        self.stm -= stm


class State(BaseState[Fighter], kw_only=True):
    rules: Switches
    scene: None = None
    order: Order = Order()
    pass_number: int = 0


Fight: TypeAlias = KernelFight[State]
Verb: TypeAlias = KernelVerb[State, Fighter]
