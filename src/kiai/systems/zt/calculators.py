"""The rules that `kiai calc` works out by themselves."""

from typing import Annotated, Literal

from msgspec import Meta

from kiai.contract.system import Calculation, Calculator
from kiai.kernel.records import Amount, Positive, Signed, entry_of
from kiai.names import counted
from kiai.systems.zt import tables
from kiai.systems.zt.rules import tackles
from kiai.systems.zt.rules.damage import dice_past_armor
from kiai.systems.zt.rules.fear import fear_effect
from kiai.systems.zt.rules.rolls import chance
from kiai.systems.zt.rules.space import METRES_IN_A_MOVE
from kiai.systems.zt.rules.throws import fall_dice, throw_row
from kiai.systems.zt.sheets import Weight

PowerLevel = Annotated[int, Meta(ge=1, le=10**18)]


class Chance(Calculator, frozen=True, kw_only=True):
    """The chance that an AT meets a DV, wild die and triples included."""

    example = "--total 30 --dv 15"

    total: Amount
    dv: Signed
    modifier: Signed = 0

    def work(self) -> Calculation:
        needed = self.dv - self.total // 10 - self.modifier
        probability = float(chance(needed))
        modifier = f" and the modifier {self.modifier:+,}" if self.modifier else ""
        working = [
            f"A total of {self.total:,} gives {self.total // 10:+,}{modifier}, "
            f"so for DV {self.dv:,} the dice must make {needed:,}.",
            f"The chance is {probability:.2%}.",
        ]
        return Calculation(working, {"probability": probability})


class ThrowDistance(Calculator, frozen=True, kw_only=True):
    """How far a throw goes, from its 3d6 roll. The object is baseball-sized unless named."""

    example = '--roll 18 --physical 5 --object "adult male"'

    roll: Annotated[int, Meta(ge=3, le=18)]
    physical: Positive
    object: Weight = "Baseball"

    def work(self) -> Calculation:
        weight = tables.WEIGHTS[self.object]
        total = self.roll + self.physical + weight
        heavy = f" - {-weight} {self.object}" if weight else ""
        working = [f"{self.roll} + {self.physical:,} Physical{heavy} = {total:,}."]
        if (dv := throw_row(total)) is None:
            working.append("That is below the table: it drops at the thrower's feet.")
            return Calculation(working, {"distance_move": 0, "aloft_phases": 0, "fall_dice": 0})
        row = tables.THROWS[dv]
        working.append(
            f"Row {dv}: {row.distance} ({row.move:,} Move), height {row.height}, {row.speed}."
        )
        dice = None
        if row.phases is None:
            working.append(f"It never lands: {row.aloft}.")
        else:
            dice = fall_dice(row.move)
            working.append(f"Aloft for {row.aloft} ({counted(row.phases, 'phase')}).")
            working.append(f"The fall does {row.move:,} / 3 = {dice:,} dice.")
        return Calculation(
            working, {"distance_move": row.move, "aloft_phases": row.phases, "fall_dice": dice}
        )


class Collision(Calculator, frozen=True, kw_only=True):
    """The dice that a collision does to both, from its distance in Move."""

    example = "--distance 500"

    distance: Amount

    def work(self) -> Calculation:
        dice = tackles.collision_dice(self.distance * METRES_IN_A_MOVE)
        working = f"{self.distance:,} Move / 3 = {dice:,} dice to both, and both are knocked down."
        return Calculation([working], {"dice": dice})


class MoveByDice(Calculator, frozen=True, kw_only=True):
    """The dice and penalty of a Move By, from its distance in Move."""

    example = "--physical 13 --distance 100"

    physical: Positive
    distance: Amount

    def work(self) -> Calculation:
        dice = tackles.move_by_dice(self.physical, self.distance * METRES_IN_A_MOVE)
        penalty = tackles.MOVE_BY_PENALTY
        working = [
            f"{self.physical:,} / 2 (rounded up) + {self.distance:,} / 5 = {dice:,} dice.",
            f"It is at {penalty} to hit, and the tackler takes a third of the damage.",
        ]
        return Calculation(working, {"dice": dice, "attack_modifier": penalty})


class MoveThruDice(Calculator, frozen=True, kw_only=True):
    """The dice and penalty of a Move Thru, from its distance in Move."""

    example = "--physical 13 --distance 10"

    physical: Positive
    distance: Amount
    move_thru: Literal["multiply", "add"] = "multiply"

    def work(self) -> Calculation:
        metres = self.distance * METRES_IN_A_MOVE
        dice = tackles.move_thru_dice(self.physical, metres, self.move_thru)
        penalty = tackles.move_thru_penalty(metres)
        start = (
            f"({self.physical:,} + 1) x" if self.move_thru == "multiply" else f"{self.physical} +"
        )
        working = [
            f"{start} ({self.distance:,} / 2.5) = {dice:,} dice.",
            f"It is at {penalty:,} to hit, and the tackler takes half of the damage.",
        ]
        return Calculation(working, {"dice": dice, "attack_modifier": penalty})


class Fear(Calculator, frozen=True, kw_only=True):
    """What a revealed Power Level does to an observer."""

    example = "--revealed 24000 --observer 8000"

    revealed: PowerLevel
    observer: PowerLevel

    def work(self) -> Calculation:
        effect = fear_effect(self.revealed, self.observer)
        meaning = {
            "none": "no effect",
            "may-act-last": "on a 1d6 of 1-3 the observer acts last this phase",
            "acts-last": "the observer acts last this phase",
            "loses-phase": "the observer cannot act for a phase",
            "loses-phases": "the observer cannot act for 1d6 phases",
            "stricken": "the observer flees, hides or faints",
        }[effect]
        ratio = self.revealed / self.observer
        working = f"{self.revealed:,} is {ratio:,.2f} times {self.observer:,}: {meaning}."
        return Calculation([working], {"effect": effect})


class VehicleHit(Calculator, frozen=True, kw_only=True):
    """The dice that get past a vehicle's Armor."""

    example = '--vehicle "medium car" --dice 20'

    vehicle: Annotated[str, entry_of(tables.VEHICLES)]
    dice: Amount

    def work(self) -> Calculation:
        armor = tables.VEHICLES[self.vehicle].armor
        dice = dice_past_armor(self.dice, armor)
        working = [
            f"{self.dice:,} dice - {armor} Armor leaves {dice:,}.",
            "Each is a Point. If aimed at a rider, they go to the rider instead on 1-3 of 1d6.",
        ]
        return Calculation(working, {"dice": dice})


CALCULATORS: dict[str, type[Calculator]] = {
    "chance": Chance,
    "throw": ThrowDistance,
    "collision": Collision,
    "move-by": MoveByDice,
    "move-thru": MoveThruDice,
    "fear": Fear,
    "vehicle-hit": VehicleHit,
}
