"""The rules that `kiai calc` works out by themselves."""

from typing import Annotated

from msgspec import Meta

from kiai.contract.system import Calculation, Calculator
from kiai.dice.counting import chance_of_margin
from kiai.dice.expression import Pool
from kiai.dice.notation import parse
from kiai.errors import Refused
from kiai.kernel.records import AtLeastOnce, Record
from kiai.systems.combo.rules.pools import DicePool


class TypedPool(Record, frozen=True, kw_only=True):
    dice: AtLeastOnce
    bonus: Annotated[int, Meta(ge=0, le=300)] = 0

    @classmethod
    def from_text(cls, text: str) -> dict[str, int]:
        match parse(text).root:
            case Pool(sides=6, plain=True, count=count):
                return {"dice": count}
            case Pool(sides=6, select="kh", reroll=0, explode=0) as pool:
                return {"dice": pool.selected, "bonus": pool.count - pool.selected}
        raise Refused("It must be test dice and bonus dice, as in 4D+3B.")


class OpposedTest(Calculator, frozen=True, kw_only=True):
    """The exact chances of one pool against another."""

    example = "--pool 4D+3B --against 3D+1B"

    pool: TypedPool
    against: TypedPool

    def work(self) -> Calculation:
        mine, theirs = (DicePool(typed.dice, typed.bonus) for typed in (self.pool, self.against))
        win, win_or_tie = (chance_of_margin(mine.ways(), theirs.ways(), by) for by in (1, 0))
        results = {"win": float(win), "tie": float(win_or_tie - win), "lose": float(1 - win_or_tie)}
        working = [
            f"{mine} adds up the best {mine.dice} of {mine.dice + mine.bonus} dice, "
            f"and {theirs} the best {theirs.dice} of {theirs.dice + theirs.bonus}.",
            "{} wins {win:.2%}, ties {tie:.2%} and loses {lose:.2%}.".format(mine, **results),
        ]
        return Calculation(working, results)


CALCULATORS: dict[str, type[Calculator]] = {"test": OpposedTest}
