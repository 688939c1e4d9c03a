"""The rules that `kiai calc` works out by themselves."""

from msgspec import field

from kiai.contract.system import Calculation, Calculator
from kiai.kernel.records import Amount, Positive
from kiai.systems.fireball.rules.battles import ki_to_lead, ki_to_level
from kiai.systems.fireball.rules.moves import RAMMING, slam_damage, throw_damage
from kiai.systems.fireball.sheets import Dexterity
from kiai.systems.fireball.state import DAMAGE_PER_KI


class ThrowDamage(Calculator, frozen=True, kw_only=True):
    """The damage of a throw."""

    example = "--str 34"

    strength: Positive = field(name="str")

    def work(self) -> Calculation:
        damage = throw_damage(self.strength)
        working = f"STR {self.strength:,} / 2 = {damage:,} damage, with no HTH bonus."
        return Calculation([working], {"damage": damage})


class SlamDamage(Calculator, frozen=True, kw_only=True):
    """The damage of a body slam or, given SPD, of a ramming slam."""

    example = "--str 34 --dex 30 --spd 24"

    strength: Positive = field(name="str")
    dex: Dexterity
    spd: Amount | None = None

    def work(self) -> Calculation:
        damage = slam_damage(self.strength, self.dex)
        working = [f"(STR {self.strength:,} + DEX {self.dex:,}) / 3 = {damage:,} damage."]
        if self.spd is not None:
            damage += self.spd
            working.append(f"Ramming adds SPD {self.spd:,}: {damage:,}, at {RAMMING[0]} to strike.")
        return Calculation(working, {"damage": damage})


class KiToWin(Calculator, frozen=True, kw_only=True):
    """The ki that it takes to draw level in a ki battle."""

    example = "--mine 400 --theirs 500"

    mine: Amount
    theirs: Amount

    def work(self) -> Calculation:
        level, lead = ki_to_level(self.mine, self.theirs), ki_to_lead(self.mine, self.theirs)
        working = [
            f"{self.mine:,} against {self.theirs:,}, at {DAMAGE_PER_KI} damage for each ki.",
            f"It takes {level:,} ki to draw level, and {lead:,} to lead.",
        ]
        return Calculation(working, {"ki_to_level": level, "ki_to_lead": lead})


CALCULATORS: dict[str, type[Calculator]] = {
    "throw": ThrowDamage,
    "slam": SlamDamage,
    "ki-battle": KiToWin,
}
