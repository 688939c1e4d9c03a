"""Between fights: gaining a level, and inventing a special."""

import re

from msgspec.structs import replace

from kiai.commands.reading import Given
from kiai.contract.growth import Career, names_in
from kiai.contract.pursuits import Pursuit
from kiai.errors import Refused, blaming
from kiai.kernel.events import faces_part, outcome
from kiai.kernel.offers import Text
from kiai.kernel.powers.quantities import Formula, read_formula
from kiai.kernel.records import MAX_NAME
from kiai.names import counted, fold, keyword, listed
from kiai.systems.fireball.births import birth_of
from kiai.systems.fireball.sheets import POWERS, Sheet, Special
from kiai.systems.fireball.state import Fight

POINT, POWER, TRY = "point", "power", "try"
POINTS_A_LEVEL, TRIES_A_LEVEL = 5, 2

_FIRST_CHANCE, _CHANCE_A_LEVEL = 60, 10
_LESS = {
    **{Formula(dice=dice): dice * (2 if dice <= 3 else 3) for dice in range(1, 10)},
    **{
        Formula(dice=dice, times=10): less
        for dice, less in enumerate((10, 15, 25, 30, 35, 40, 50, 60, 70), start=1)
    },
    Formula(dice=1, times=100): 80,
    Formula(dice=2, times=100): 90,
}
"""What each damage takes from the chance of inventing it."""


class Level(Pursuit, frozen=True, tag="level"):
    """Gain a level: a power to learn, points to raise, and fresh tries to invent."""

    usage = "WHO"

    def pursue(self, fight: Fight, career: Career[Sheet]) -> Career[Sheet]:
        sheet, birth = career.sheet, birth_of(career.sheet)
        level = sheet.level + 1
        powers = birth.powers_by(level) - birth.powers_by(sheet.level)
        known = {*sheet.all_powers, *names_in(sheet.techniques)}
        taught = [name for name in birth.schooling(level) if name not in known]
        gains = [
            *(f"{name} from their school" for name in taught),
            *["a power to learn"] * powers,
            f"{POINTS_A_LEVEL} points to raise",
            f"{TRIES_A_LEVEL} fresh tries to invent",
        ]
        me = fight.state.fighters[0]
        fight.tell("{} reaches level {}, and gains {}.", me, level, listed(gains), ruling="levels")
        grown = career.with_sheet(
            level=level,
            powers=(*sheet.powers, *(name for name in taught if name in POWERS.entries)),
            techniques=(*sheet.techniques, *(n for n in taught if n not in POWERS.entries)),
        )
        grown = grown.gaining(POINT, POINTS_A_LEVEL).gaining(POWER, powers)
        return grown.gaining(TRY, TRIES_A_LEVEL - career.has(TRY))


class Invent(Pursuit, frozen=True, tag="invent"):
    """Try to make a special, or to better one, twice a level.

    At level 1 the chance is 54% for 3d6, 50% for 1d6x10, 35% for 3d6x10 and 20% for 6d6x10. Each
    later level adds 10.
    """

    usage = "WHO NAME DAMAGE [rolled FACES]"
    own_fields = (
        Text("name", "name", longest=MAX_NAME, required=True),
        Text("damage", "damage", required=True, suggestions=tuple(map(str, _LESS))),
    )
    for_players = True
    dice = "a d100, from 00 to 99"

    name: str
    damage: str

    @classmethod
    def read_own(cls, text: str) -> Given | None:
        found = re.fullmatch(r"[\"“]?(.+?)[\"”]?,? (\d*d\d.*?)\.?", text, re.IGNORECASE)
        return found and {"name": found[1], "damage": found[2]}

    def pursue(self, fight: Fight, career: Career[Sheet]) -> Career[Sheet]:
        me, sheet = fight.state.fighters[0], career.sheet
        if not career.has(TRY):
            raise Refused(f"{me.name} has had this level's {counted(TRIES_A_LEVEL, TRY, 'tries')}.")
        old = next((each for each in sheet.specials if fold(each.name) == fold(self.name)), None)
        verbs = (word for verb in fight.system.verbs for word in (verb.word(), *verb.aliases))
        known = names_in((*POWERS.entries, *sheet.techniques, *sheet.forms, *sheet.items))
        if not old and keyword(self.name) in map(keyword, (*verbs, *known)):
            raise Refused(
                f'In a fight, "{self.name}" means something else. Choose another.', field="name"
            )
        with blaming("damage"):
            damage = read_formula(self.damage)
            chance = _chance(sheet.level, damage, old)
        face = fight.roll(me, "invention", 1, 100).total % 100
        deed = f"better {old.name}" if old else f"invent {self.name}"
        fight.tell(
            "{} tries to {}, at {}: d100 {} against {}%. {}",
            *(me, deed, damage, faces_part([face]), chance, outcome(face < chance)),
            ruling="inventing",
        )
        career = career.gaining(TRY, -1)
        if face >= chance:
            return career
        if not old:
            new = Special(name=self.name, stages=(damage,))
            return career.with_sheet(specials=(*sheet.specials, new))
        new = replace(old, stages=(*old.stages[:-1], damage))
        return career.with_sheet(specials=tuple(new if s is old else s for s in sheet.specials))


def _chance(level: int, damage: Formula, old: Special | None) -> int:
    """In percent. A try that could come to nothing is refused, rather than wasted."""
    if damage not in _LESS:
        raise Refused("A special does 1d6 to 9d6, 1d6x10 to 9d6x10, 1d6x100 or 2d6x100.")
    if old and damage.twice_the_mean <= old.stages[-1].twice_the_mean:
        raise Refused(f"{old.name} already does {old.stages[-1]}. To better it, name more.")
    if (chance := _FIRST_CHANCE + _CHANCE_A_LEVEL * (level - 1) - _LESS[damage]) <= 0:
        raise Refused(f"At level {level} there is no chance of {damage}.")
    return min(100, chance)
