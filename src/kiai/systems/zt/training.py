"""Training between fights: for years, or for weeks under heavy gravity."""

import re

from kiai.commands.reading import Given
from kiai.contract.growth import XP, Career
from kiai.contract.pursuits import Pursuit
from kiai.errors import Refused
from kiai.kernel.events import outcome
from kiai.kernel.offers import Number, OneOf, Option
from kiai.names import counted, in_figures
from kiai.systems.zt.rules.rolls import roll_at
from kiai.systems.zt.sheets import Sheet
from kiai.systems.zt.state import Fight

GRAVITY = "gravity"
MOST_GRAVITY = 100
_XP_A_YEAR = 12
_XP_A_WEEK_FOR_EACH_G = 10
_SAIYANS_GRAVITY = 10
_LINE = re.compile(
    r"(?:for )?(\w[\w,]*?) ?(year|week)s?"
    r"(?: (?:at|in|under) (\S+?) ?(?:[gx]s?|x ?g)?(?: gravity)?)?\.?",
    re.IGNORECASE,
)


def base_gravity(career: Career[Sheet]) -> int:
    return max(career.has(GRAVITY), _SAIYANS_GRAVITY if career.sheet.species == "saiyan" else 1)


class Train(Pursuit, frozen=True, tag="train"):
    """Earn 12 XP for each year of practice, or 10 XP a week for each G. Above your own gravity
    it needs a Body roll. At your own it earns half, and below it nothing.
    """

    usage = "WHO N years|N weeks at G [rolled FACES]"
    own_fields = (
        Number("length", "how long", 1, 1_000),
        OneOf("unit", "unit", (Option("weeks", "weeks"), Option("years", "years"))),
        Number("gravity", "gravity", 1, MOST_GRAVITY, optional=True),
    )
    dice = "3d6 to start, and 3d6 to master"

    length: int
    unit: str
    gravity: int | None = None

    @classmethod
    def read_own(cls, text: str) -> Given | None:
        if not (found := _LINE.fullmatch(text)):
            return None
        length, unit, gravity = found.groups()
        return {"length": in_figures(length), "unit": f"{unit}s", GRAVITY: gravity}

    def forecast(self, career: Career[Sheet]) -> str:
        if self.unit == "years":
            return f"It earns {_XP_A_YEAR * self.length:,} XP."
        base = base_gravity(career)
        if self.gravity is None or self.gravity < base:
            return f"Their own gravity is {base} G. Below that, it earns nothing."
        if self.gravity == base:
            return f"That is their own gravity, so it earns half: {self._full_gain // 2:,} XP."
        return f"It earns {self._full_gain:,} XP if a Body roll meets {self._to_start(base)}."

    @property
    def _full_gain(self) -> int:
        return _XP_A_WEEK_FOR_EACH_G * (self.gravity or 0) * self.length

    def _to_start(self, base: int) -> int:
        return (self.gravity or 0) - base + 10

    def pursue(self, fight: Fight, career: Career[Sheet]) -> Career[Sheet]:
        if (self.unit == "weeks") != (self.gravity is not None):
            raise Refused(
                'Weeks need a gravity, as in "4 weeks at 10". Years have none.', field=GRAVITY
            )
        if self.gravity is not None:
            return self._under(self.gravity, fight, career)
        me, earned = fight.state.fighters[0], _XP_A_YEAR * self.length
        years = counted(self.length, "year")
        fight.tell("{} trains for {}, and earns {} XP.", me, years, earned, ruling="training")
        return career.gaining(XP, earned)

    def _under(self, gravity: int, fight: Fight, career: Career[Sheet]) -> Career[Sheet]:
        me, base = fight.state.fighters[0], base_gravity(career)
        weeks, earned = counted(self.length, "week"), self._full_gain
        fight.tell("{} trains for {} at {} G.", me, weeks, gravity, ruling="gravity")
        if gravity < base:
            fight.detail("That is below their own {} G, and earns nothing.", base)
            return career
        if gravity == base:
            fight.detail("They have mastered it already, so they earn half: {} XP.", earned // 2)
            return career.gaining(XP, earned // 2)
        if not _body_meets(fight, "To start", self._to_start(base)):
            fight.detail("They cannot stand up in it, and earn nothing.")
            return career
        fight.detail("They earn {} XP.", earned)
        if _body_meets(fight, "To master it", gravity - 5 * self.length):
            career = career.gaining(GRAVITY, gravity - career.has(GRAVITY))
        return career.gaining(XP, earned)


def _body_meets(fight: Fight, aim: str, dv: int) -> bool:
    roll = roll_at(fight, fight.state.fighters[0], "contest", "body")
    fight.detail("{}: Body {} against {}. {}", aim, roll, dv, outcome(roll.meets(dv)))
    return roll.meets(dv)
