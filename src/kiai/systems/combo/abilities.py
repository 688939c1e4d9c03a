"""Abilities: the five published ones, which are rules, and the Greater Actions, which are data."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from kiai.kernel.powers.entries import Signature
from kiai.kernel.records import Amount, AtLeastOnce, Flaw, Repeats
from kiai.kernel.rulings import load_table
from kiai.names import Lookup, keyword

WINS_TIES = "Warrior Instincts I"
STRENGTH_DICE = "Warrior Instincts II"
UPPERCUT = "Physical Attack Combo I"
MARTIAL_ARTS_MASTER = "Martial Arts Master I"
HARD_KNOCKS = "Hard Knocks Finisher I"
PUBLISHED = (WINS_TIES, STRENGTH_DICE, UPPERCUT, MARTIAL_ARTS_MASTER, HARD_KNOCKS)

MAX_CHARGES = 2

Rank = Literal["athletics", "agility", "endurance", "fighting", "chi", "spirit", "inner_fire"]
RANKS: tuple[Rank, ...] = get_args(Rank)

AbilityKind = Literal["energy", "combat", "split"]
Approach = Literal["stay", "move", "teleport"]
Charges = Annotated[int, Meta(ge=0, le=MAX_CHARGES)]

_KEYS_OF_KIND: dict[AbilityKind, tuple[str, ...]] = {
    "energy": (
        "test_dice",
        "bonus_dice",
        "damage_times",
        "ignores_tough",
        "gives",
        "lasts",
        "pierces",
    ),
    "combat": ("test_dice", "bonus_dice", "approach", "no_escape", "gives", "lasts"),
    "split": ("bodies", "weaker_by"),
}


class Ability(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A Greater Action."""

    name: str
    kind: AbilityKind
    ep: int = 0
    charges: int = 0
    test_dice: int = 0
    bonus_dice: Rank | None = None
    damage_times: int = 1
    ignores_tough: bool = False
    approach: Approach = "stay"
    no_escape: bool = False
    bodies: int = 2
    weaker_by: int = 0
    gives: tuple[str, ...] = ()
    lasts: str | None = None
    pierces: bool = False
    shout: str | None = None
    color: str | None = None


GREATER = tuple(load_table(__package__, "abilities.toml", dict[str, list[Ability]])["ability"])
_BY_KEYWORD = {keyword(ability.name): ability for ability in GREATER}


def bundled_ability(name: str) -> Ability | None:
    return _BY_KEYWORD.get(keyword(name))


class AbilitySheet(Signature, frozen=True, kw_only=True):
    """A table's own Greater Action or, under the name of a bundled one, its changes to that."""

    kind: AbilityKind | None = None
    ep: Amount | None = None
    charges: Charges | None = None
    test_dice: Repeats | None = None
    bonus_dice: Literal[Rank, "none"] | None = None
    damage_times: AtLeastOnce | None = None
    ignores_tough: bool | None = None
    approach: Approach | None = None
    no_escape: bool | None = None
    bodies: Annotated[int, Meta(ge=2, le=8)] | None = None
    weaker_by: Repeats | None = None
    pierces: bool | None = None  # type: ignore[assignment]

    def ability(self) -> Ability:
        given = {key: value for key, value in asdict(self).items() if value is not None}
        if self.bonus_dice == "none":
            given["bonus_dice"] = None
        if bundled := bundled_ability(self.name):
            return replace(bundled, **given | {"name": bundled.name})
        return Ability(**given)

    def flaws(self) -> Iterator[Flaw]:
        if keyword(self.name) in map(keyword, PUBLISHED):
            yield "name", "That is a published ability. Only Greater Actions can be changed."
        elif self.kind is None and not bundled_ability(self.name):
            yield "kind", 'A new ability needs a kind: "energy", "combat" or "split".'
        else:
            kind = self.ability().kind
            for key, value in asdict(self).items():
                suits = key in (
                    "name",
                    "kind",
                    "ep",
                    "charges",
                    "shout",
                    "color",
                    *_KEYS_OF_KIND[kind],
                )
                if value not in (None, "none", ()) and not suits:
                    yield key, f'It means nothing for an ability of the kind "{kind}".'


def greater_actions(own: Iterable[AbilitySheet]) -> tuple[Ability, ...]:
    abilities = (*GREATER, *(sheet.ability() for sheet in own))
    return tuple({ability.name: ability for ability in abilities}.values())


def ability_names(greater: Iterable[Ability | AbilitySheet]) -> Lookup[None]:
    """Every name that a fighter's sheet may list."""
    return Lookup("ability", dict.fromkeys((*PUBLISHED, *(ability.name for ability in greater))))
