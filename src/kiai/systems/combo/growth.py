"""Making a Combo character from points, and buying more with XP."""

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from kiai.contract.growth import (
    Allotment,
    Cost,
    Growth,
    Score,
    Style,
    Subject,
    names_in,
    past,
    spent_on,
    steps_up,
)
from kiai.contract.signatures import learnt
from kiai.kernel.dice import Dice
from kiai.kernel.records import Amount, Record
from kiai.names import label
from kiai.systems.combo import abilities
from kiai.systems.combo.abilities import RANKS, Ability
from kiai.systems.combo.sheets import Sheet
from kiai.systems.combo.state import SPECIALTIES, State

_FIRST_RANK, _HIGHEST_RANK = 2, 4
_RANK_POINTS = _FIRST_RANK * len(RANKS) + 6
_SPECIALTY_POINTS = 4
_ABILITIES = 2
_DERIVED = ("hp", "ep", "physical_damage", "physical_defense", "tough", "energy_defense")

_PUBLISHED = {
    abilities.WINS_TIES: "You win ties in Physical Combat.",
    abilities.STRENGTH_DICE: "Your Strength adds dice to Fighting tests.",
    abilities.UPPERCUT: "Outscore an opponent, and finish with an uppercut.",
    abilities.MARTIAL_ARTS_MASTER: "Spend EP to fight and block better.",
    abilities.HARD_KNOCKS: "A long combo does more damage, by your Agility.",
}
_KINDS = {
    "energy": "A mighty blast",
    "combat": "A charge into Physical Combat",
    "split": "Split into several bodies",
}
_STYLES = (
    Style(
        {"fighting": 9, "endurance": 5, "athletics": 2, "agility": 2}
        | {"h2h": 4, "strength": 4, "thick_skin": 1},
        (abilities.STRENGTH_DICE, abilities.UPPERCUT, abilities.WINS_TIES, "Spirited Attack"),
    ),
    Style(
        {"fighting": 9, "agility": 6, "endurance": 4, "inner_fire": 2}
        | {"h2h": 5, "block": 1, "dodge": 1, "resilience": 1},
        (abilities.HARD_KNOCKS, abilities.MARTIAL_ARTS_MASTER, "Teleport Attack"),
    ),
    Style(
        {"chi": 12, "fighting": 5, "inner_fire": 4, "endurance": 4}
        | {"energy_attack": 9, "power_up": 2, "resilience": 2},
        ("Kamehameha", "Special Beam Cannon", "Solar Flare"),
    ),
)


class Prices(Record, frozen=True, kw_only=True):
    """In XP. Those of a Rank and a Specialty are multiplied by the value that it rises to."""

    rank_price: Amount = 10
    specialty_price: Amount = 5
    ability_price: Amount = 20


class ComboGrowth(Growth[Sheet, Prices]):
    prices = Prices
    switches: ClassVar[Mapping[str, object]] = {"teamwork": True}
    about: ClassVar[Mapping[str, str]] = {
        "athletics": "Physical Defense",
        "agility": "Acting early, moving and escaping",
        "endurance": "Your HP and your Tough Rating",
        "fighting": "Physical Combat: hitting, hurting and defending",
        "chi": "Energy attacks",
        "spirit": "Energy Defense",
        "inner_fire": "Your EP",
        **{specialty: f"Of {label(rank)}" for specialty, rank in SPECIALTIES.items()},
        "strength": "More physical damage",
        "block": "More Defense, for a Martial Arts Master",
        "acrobatics": "Escaping Physical Combat",
        "meditation": "More EP from meditating",
        "aura_detection": "Sensing others, when the GM asks for a roll",
        "dodge": "More Physical Defense",
        "resilience": "More HP",
        "thick_skin": "A higher Tough Rating",
        "h2h": "Bonus dice with bare hands",
        "weapon": "Bonus dice with a weapon",
        "energy_attack": "Needed to fire plain blasts",
        "flight": "Move further",
        "aura_deflection": "More Energy Defense",
        "power_up": "More EP from a Power Up",
    }

    picks = "abilities"
    must_pick = True

    def budgets(self, race: str, dice: Dice) -> Sequence[Allotment]:
        ranks = tuple(Score(key, _FIRST_RANK, _HIGHEST_RANK) for key in RANKS)
        specialties = tuple(Score(key, 0, _SPECIALTY_POINTS) for key in SPECIALTIES)
        return (
            Allotment("Ranks", ranks, _RANK_POINTS),
            Allotment("Specialties", specialties, _SPECIALTY_POINTS),
        )

    def styles(self, race: str) -> Sequence[Style]:
        return _STYLES

    def room(self, sheet: Sheet) -> int:
        return _ABILITIES - len(self.knows(sheet))

    def excesses(self, sheet: Sheet) -> Iterable[str]:
        yield from past(_RANK_POINTS, spent_on(sheet, RANKS), "points of Ranks")
        for rank in RANKS:
            yield from past(_HIGHEST_RANK, getattr(sheet, rank), label(rank))
        yield from past(_SPECIALTY_POINTS, spent_on(sheet, SPECIALTIES), "points of Specialties")
        yield from past(_ABILITIES, len(self.knows(sheet)), "abilities")
        yield from (f"its own {label(key)}" for key in _DERIVED if getattr(sheet, key) is not None)

    def raisable(self, sheet: Sheet) -> Sequence[str]:
        return (*RANKS, *SPECIALTIES)

    def needs(self, sheet: Sheet) -> Mapping[str, int]:
        blasts = {"chi": 12, "energy_attack": 3, "inner_fire": 4}
        blows = {"fighting": 12, "strength": 3, "h2h": 3}
        return (blasts if sheet.energy_attack else blows) | {"endurance": 6, "resilience": 3}

    def price(self, key: str, now: int, to: int, prices: Prices) -> Cost:
        each = prices.rank_price if key in RANKS else prices.specialty_price
        return Cost(steps_up(now, to) * each)

    def subjects(self, state: State) -> Iterable[Subject]:
        greater = state.powers.for_sheet(state.fighters[0].sheet).greater
        about = _PUBLISHED | {each.name: _gist(each) for each in greater}
        return (Subject(name, "abilities", text) for name, text in about.items())

    def knows(self, sheet: Sheet) -> list[str]:
        return [*sheet.abilities, *names_in(learnt(sheet))]

    def tuition(self, prices: Prices) -> Cost:
        return Cost(prices.ability_price)


def _gist(ability: Ability) -> str:
    after = ", after powering up" if ability.charges else ""
    return f"{_KINDS[ability.kind]}: a Greater Action, for {ability.ep:,} EP{after}."
