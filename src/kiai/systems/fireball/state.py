"""The state of a Fireball fight. It has no places, only who is in the air."""

from typing import ClassVar, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from kiai.kernel.fight import Fight as KernelFight
from kiai.kernel.order import TurnOrder
from kiai.kernel.powers.quantities import Formula
from kiai.kernel.records import MAX_NUMBER
from kiai.kernel.state import BaseFighter, BaseState, another_name_for
from kiai.kernel.steps import Verb as KernelVerb
from kiai.systems.fireball.sheets import FireballPowers, FireballTechnique, Sheet, Special, Switches

KI_PER_LEVEL = 25
DAMAGE_PER_KI = 2
"""What each ki adds in a ki battle, or when it is lent to a charge."""


class Charge(Struct, frozen=True, omit_defaults=True):
    """A special attack, built up to a stage."""

    special: Special
    stage: int
    lent: int = 0
    """Ki from allies."""

    @property
    def damage(self) -> Formula:
        damage = self.special.stages[self.stage - 1]
        return (
            replace(damage, plus=damage.plus + DAMAGE_PER_KI * self.lent) if self.lent else damage
        )

    def __str__(self) -> str:
        staged = len(self.special.stages) > 1
        return f"{self.special.name} at stage {self.stage}" if staged else self.special.name


class Fighter(BaseFighter, kw_only=True):
    METERS: ClassVar[dict[str, str]] = {"hp": "HP", "ki": "Ki", "stm": "STM"}
    SKILLS: ClassVar[tuple[str, ...]] = ("int", "mnt", "str", "dex", "stm", "spd")
    ENERGY: ClassVar[str] = "ki"
    RANGE: ClassVar[tuple[str, str]] = "foot", "feet"

    sheet: Sheet
    hp: int = 0
    ki: int = 0
    stm: int = 0
    initiative: int = 0
    actions_left: int = 0
    acted_in: int = 0  # the last pass of this round in which their turn came
    used: tuple[str, ...] = ()  # the once-a-round moves of this round
    gathered: int = 0
    shown_bonus: int | None = None  # what the story last added to their blow, by `Attack.heft`
    airborne: bool = False
    charge: Charge | None = None
    gear: tuple[FireballTechnique, ...] = ()

    max_hp: ClassVar[int] = another_name_for("sheet.max_hp")
    max_ki: ClassVar[int] = another_name_for("sheet.max_ki")
    max_stm: ClassVar[int] = another_name_for("sheet.stm")

    @property
    def hth_bonus(self) -> int:
        return self.sheet.hth

    @property
    def strike_bonus(self) -> int:
        return self.sheet.strike_bonus

    @property
    def ki_limit(self) -> int:
        """The most that one Discharge or Aura of Protection may take now."""
        return min(self.ki, KI_PER_LEVEL * self.sheet.level)

    @property
    def ki_limit_reason(self) -> str:
        if self.ki < KI_PER_LEVEL * self.sheet.level:
            return f"{self.name} has {self.ki:,}"
        return f"{KI_PER_LEVEL} for each level"

    @property
    def room_for_a_loan(self) -> int:
        return MAX_NUMBER // 4 - self.charge.lent if self.charge else super().room_for_a_loan

    def borrow(self, amount: int) -> str:
        if not self.charge:
            return super().borrow(amount)
        self.charge = replace(self.charge, lent=self.charge.lent + amount)
        return self.charge.special.name

    def stm_for(self, cost: int) -> int:
        return 0 if cost and self.sheet.kind.machine else cost

    def special(self, name: str) -> Special:
        return self.sheet.special_called[name]

    def lacks(self, power: str) -> str:
        return "" if power in self.sheet.all_powers else f"{self.name} lacks the power of {power}"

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
    powers: FireballPowers = FireballPowers()
    order: TurnOrder = TurnOrder()
    pass_number: int = 0


Fight: TypeAlias = KernelFight[State]
Verb: TypeAlias = KernelVerb[State, Fighter]
