"""Making a ZT character from points, and buying more with XP."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, get_args

from msgspec.structs import replace

from kiai.contract.growth import (
    Allotment,
    Career,
    Cost,
    Growth,
    Score,
    Style,
    Subject,
    past,
    spent_on,
    steps_up,
)
from kiai.contract.signatures import SignatureMove, learnt
from kiai.kernel.arithmetic import clamp
from kiai.kernel.dice import Dice, Sum
from kiai.kernel.looks import Look
from kiai.kernel.records import MAX_READING, Amount, Record
from kiai.names import counted
from kiai.systems.zt.sheets import (
    CHARACTERISTICS,
    NEW_CHARACTER_POINTS,
    OTHER_NAMES,
    Sheet,
    Species,
)
from kiai.systems.zt.state import Fighter
from kiai.systems.zt.training import GRAVITY, Train, base_gravity

_BOUGHT = (*CHARACTERISTICS, *Fighter.SKILLS, "hits", "defense")
_ALIENS_BONUS = 2
_MIND_FOR_A_TECHNIQUE = 3
_POWER_LEVEL_FOR_AN_XP = 10

_WEIGHTS = {
    "slim": "Adult Female",
    "sturdy": "Adult Male",
    "mighty": "Lion/2 Men",
    "round": "Lion/2 Men",
}
_BUILT_IN = {
    "flight": "Take to the air, and outrun sound.",
    "deflection": "Spend ki on a shield that stops dice of damage.",
    "iron skin": "Spend ki to harden yourself until your next action.",
    "super reflex": "Spend Hits on Combat for a while.",
    "super strength": "Spend Hits on Physical for a while.",
    "fusion": "Become one fighter with an ally who knows it too.",
}
_BRAWLER = {"mental": 3, "physical": 16, "combat": 14, "move": 4}
_BLASTER = {"mental": 5, "physical": 12, "combat": 17, "move": 4}
_WITH_KI = (
    Style(
        _BRAWLER | {"fighting": 17, "evasion": 10, "power": 12, "body": 8, "mind": 3},
        ("flight", "super strength", "iron skin"),
    ),
    Style(
        _BLASTER | {"fighting": 7, "evasion": 12, "power": 22, "body": 4, "mind": 5},
        ("flight", "deflection", "Solar Flare", "Destructo Disc"),
    ),
)
_WITHOUT_KI = (Style(_BRAWLER | {"fighting": 22, "evasion": 14, "body": 12, "mind": 2}, ()),)


class Prices(Record, frozen=True, kw_only=True):
    """In XP. Those of a characteristic and a skill are multiplied by the value that it rises to."""

    characteristic_price: Amount = 1
    skill_price: Amount = 1
    hit_price: Amount = 1
    defense_price: Amount = 2


def most_techniques(sheet: Sheet) -> int:
    return (sheet.mental + sheet.mind) // _MIND_FOR_A_TECHNIQUE


class ZTGrowth(Growth[Sheet, Prices]):
    prices = Prices
    switches: ClassVar[Mapping[str, object]] = {
        "teamwork": True,
        "self_stop": True,
        "fall_cap": 60,
        "lethal": False,
        "move_thru": "add",
    }
    newer_switches = "self_stop", "fall_cap"
    why_newer = (
        "As written, one throw can bench a player for 82 phases. Two house rules keep that to a "
        "round, and let a flyer stop in mid-air."
    )
    pursuits = (Train,)
    unshown = ("points_spent",)
    about: ClassVar[Mapping[str, str]] = {
        "beam": "A stream of ki, as strong as you make it. It can lock with a foe's.",
        "human": "No tricks, and no weaknesses.",
        "saiyan": "Born to heavy gravity.",
        "half-saiyan": "A child of two worlds.",
        "namekian": "Long arms, and wounds that close in mid-fight.",
        "android": "Twice as tough, but with no ki and no healing.",
        "alien": "A few more points, by a roll of the die.",
        "mental": "With Mind, how many techniques you can know",
        "physical": "Your punch, and the Hits and Defense that you start with",
        "combat": "Adds to every fighting skill, and to your ki",
        "move": "How far you go",
        "fighting": "Landing a blow",
        "evasion": "Getting out of the way",
        "weapon": "Swords and guns",
        "power": "Blasts. With none, you have no ki",
        "body": "Grabs, throws and gravity training",
        "mind": "Finding the hidden, and more techniques",
        "control": "Vehicles",
    }

    races = get_args(get_args(Species)[0])
    other_names = OTHER_NAMES
    starting_award = 150

    def signature(self, race: str, move: SignatureMove) -> dict[str, Any]:
        """A beam of ki is the game's own stream, so that it can lock with another."""
        if move.kind == "beam" and race != "android":
            return {"blasts": [move.for_show | {"stream": True}]}
        return super().signature(race, move)

    def budgets(self, race: str, dice: Dice) -> Sequence[Allotment]:
        points, skills = NEW_CHARACTER_POINTS
        bonus = None
        if race == "alien":
            bonus = Sum(1, 6, *dice.total(0, "points", 1, 6), 1, ((_ALIENS_BONUS, "alien"),))
            points += bonus.total
        figures = tuple(Score(key, 1, points) for key in CHARACTERISTICS)
        return (
            Allotment("Characteristics", figures, points, bonus),
            Allotment("Skills", tuple(Score(key, 0, skills) for key in Fighter.SKILLS), skills),
        )

    def styles(self, race: str) -> Sequence[Style]:
        return _WITHOUT_KI if race == "android" else _WITH_KI

    def newcomer(self, race: str, look: Look) -> dict[str, Any]:
        return {"species": race} | ({"weight": _WEIGHTS[look.build]} if look.build else {})

    def room(self, sheet: Sheet) -> int:
        return most_techniques(sheet) - len(learnt(sheet))

    def excesses(self, sheet: Sheet) -> Iterable[str]:
        points, skills = NEW_CHARACTER_POINTS
        points += 6 + _ALIENS_BONUS if sheet.species == "alien" else 0
        usual = replace(sheet, hits=None, defense=None)
        yield from past(points, spent_on(sheet, CHARACTERISTICS), "points of characteristics")
        yield from past(skills, spent_on(sheet, Fighter.SKILLS), "points of skills")
        yield from past(usual.base_hits, sheet.base_hits, "Hits")
        yield from past(usual.base_defense, sheet.base_defense, "Defense")
        yield from past(most_techniques(sheet), len(learnt(sheet)), "techniques")
        yield from past(1, sheet.actions, "actions")

    def begin(self, sheet: Sheet) -> Career[Sheet]:
        level = sheet.power_level or self._power_level(sheet)
        return Career(_settled(sheet, level))

    def revised(self, before: Sheet, after: Sheet) -> Sheet:
        level = after.power_level or self._power_level(after)
        if after.power_level == before.power_level:
            level += self._power_level(after) - self._power_level(before)
        return _settled(after, level)

    def _power_level(self, sheet: Sheet) -> int:
        """On the usual prices, so that it means the same in every saga."""
        worth = sum(self.price(key, 0, sheet.figure(key) or 0, Prices()).amount for key in _BOUGHT)
        return _POWER_LEVEL_FOR_AN_XP * worth

    def standing(self, career: Career[Sheet]) -> Iterable[str]:
        if career.has(GRAVITY):
            yield f"has mastered {base_gravity(career):,} G"

    def raisable(self, sheet: Sheet) -> Sequence[str]:
        return _BOUGHT

    def needs(self, sheet: Sheet) -> Mapping[str, int]:
        attack = "power" if sheet.has_ki and sheet.power > sheet.fighting else "fighting"
        return {"hits": 10, "defense": 2, "evasion": 2, attack: 3}

    def price(self, key: str, now: int, to: int, prices: Prices) -> Cost:
        if key in ("hits", "defense"):
            return Cost((to - now) * (prices.hit_price if key == "hits" else prices.defense_price))
        each = prices.characteristic_price if key in CHARACTERISTICS else prices.skill_price
        return Cost(steps_up(now, to) * each)

    def subjects(self, state: Any) -> Iterable[Subject]:
        return (Subject(name, "techniques", _BUILT_IN[name]) for name in Sheet.BUILT_IN)

    def why_no_more(self, sheet: Sheet) -> str:
        if self.room(sheet) > 0:
            return ""
        most = counted(most_techniques(sheet), "technique")
        return f"A Mind total of {sheet.mental + sheet.mind:,} allows {most}"


def _settled(sheet: Sheet, power_level: int) -> Sheet:
    """Hits and Defense are written in, since from now on they do not follow Physical."""
    level = clamp(power_level, 1, MAX_READING)
    return replace(sheet, hits=sheet.base_hits, defense=sheet.base_defense, power_level=level)
