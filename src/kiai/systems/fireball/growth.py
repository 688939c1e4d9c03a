"""Rolling up a Fireball character, and spending what each level brings."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from msgspec.structs import replace

from kiai.contract.growth import (
    Allotment,
    Career,
    Cost,
    Growth,
    Score,
    Style,
    Subject,
    names_in,
    past,
)
from kiai.contract.signatures import learnt
from kiai.kernel.dice import Dice, Sum
from kiai.kernel.looks import Look
from kiai.kernel.records import Record
from kiai.names import counted, label
from kiai.systems.fireball import sheets
from kiai.systems.fireball.births import BIRTHS, ROLLED, Birth, birth_of
from kiai.systems.fireball.pursuits import POINT, POWER, TRIES_A_LEVEL, TRY, Invent, Level
from kiai.systems.fireball.sheets import OTHER_NAMES, Sheet

_POWERS = {
    sheets.FLIGHT: "Take to the air, out of reach of fists.",
    sheets.DISCHARGE: "A plain blast, as strong as the ki that you put in.",
    sheets.MULTI_FIREBALL: "A volley of small shots.",
    sheets.EYE_BEAMS: "A quick, cheap shot.",
    sheets.GATHER_KI: "Spend an action to get ki back.",
    sheets.AURA: "Spend ki to stop damage, in place of a dodge.",
    sheets.TELEPORT: "Blink, for a better strike or dodge.",
}
_STYLES = (
    Style({}, (sheets.DISCHARGE, sheets.FLIGHT, sheets.AURA, sheets.GATHER_KI, sheets.TELEPORT)),
    Style({}, (sheets.FLIGHT, sheets.TELEPORT, sheets.MULTI_FIREBALL, sheets.EYE_BEAMS)),
)


class FireballGrowth(Growth[Sheet, Record]):
    switches: ClassVar[Mapping[str, object]] = {"teamwork": True, "lethal": False}
    uses_xp = False
    pursuits = (Level, Invent)
    levelling = Level
    about: ClassVar[Mapping[str, str]] = {
        **{race: birth.about for race, birth in BIRTHS.items()},
        "int": "Wits",
        "mnt": "Your ki",
        "str": "Damage with fists and throws",
        "dex": "Striking, dodging, and actions in a round",
        "stm": "Your HP, and breath for hard moves",
        "spd": "Speed",
    }

    races = tuple(BIRTHS)
    other_names = OTHER_NAMES
    picks = "powers"

    def budgets(self, race: str, dice: Dice) -> Sequence[Allotment]:
        birth = BIRTHS[race]
        return [Allotment("Attributes", tuple(_rolled(birth, key, dice) for key in birth.dice))]

    def styles(self, race: str) -> Sequence[Style]:
        return _STYLES

    def newcomer(self, race: str, look: Look) -> dict[str, Any]:
        return {"race": race, "powers": list(BIRTHS[race].schooling(1))}

    def room(self, sheet: Sheet) -> int:
        birth = birth_of(sheet)
        free = {*sheet.kind.innate, *birth.schooling(sheet.level)}
        return birth.powers_by(sheet.level) - len(set(self.knows(sheet)) - free)

    def excesses(self, sheet: Sheet) -> Iterable[str]:
        birth = birth_of(sheet)
        if sheet.level > 1:
            yield f"level {sheet.level}"
        for key in birth.dice:
            yield from past(birth.most(key), sheet.figure(key), key.upper())
        if (over := -self.room(replace(sheet, level=1))) > 0:
            yield f"{counted(over, POWER)} too many"
        yield from past(TRIES_A_LEVEL, len(sheet.specials), "specials")
        derived = "hp", "ki", "hth_bonus", "strike", "dodge"
        yield from (f"its own {label(key)}" for key in derived if getattr(sheet, key) is not None)

    def begin(self, sheet: Sheet) -> Career[Sheet]:
        return Career(sheet, {POWER: max(0, self.room(sheet)), TRY: TRIES_A_LEVEL})

    def standing(self, career: Career[Sheet]) -> Iterable[str]:
        tallies = {
            f"{counted(career.has(POINT), POINT)} to raise": POINT,
            f"{counted(career.has(POWER), POWER)} to learn": POWER,
            f"{counted(career.has(TRY), TRY, 'tries')} to invent": TRY,
        }
        return (words for words, tally in tallies.items() if career.has(tally))

    def raisable(self, sheet: Sheet) -> Sequence[str]:
        fixed = ("mnt", "stm") if sheet.kind.machine else ("int",)
        return [key for key in ROLLED if key not in fixed]

    def needs(self, sheet: Sheet) -> Mapping[str, int]:
        return {"dex": 2, "str": 2, "stm": 1}

    def price(self, key: str, now: int, to: int, prices: Record) -> Cost:
        return Cost(to - now, POINT)

    def subjects(self, state: Any) -> Iterable[Subject]:
        return (Subject(name, "powers", _POWERS[name]) for name in sheets.POWERS.entries)

    def knows(self, sheet: Sheet) -> Iterable[str]:
        return [*sheet.all_powers, *names_in(learnt(sheet))]

    def tuition(self, prices: Record) -> Cost:
        return Cost(1, POWER)


def _rolled(birth: Birth, key: str, dice: Dice) -> Score:
    formula = birth.formula(key)
    count = formula.dice
    (rolled, faces) = dice.total(0, key, formula.dice, formula.sides)
    if birth.one_more_from and rolled >= birth.one_more_from:
        more, its_face = dice.total(0, key, 1, formula.sides)
        count, rolled, faces = count + 1, rolled + more, (*faces, *its_face)
    roll = Sum(count, formula.sides, rolled, faces, 1, ((formula.plus, "racial"),))
    more_dice = (
        f", and one more die on {birth.one_more_from} or over" if birth.one_more_from else ""
    )
    return Score(key, formula.dice + formula.plus, birth.most(key), roll, f"{formula}{more_dice}")
