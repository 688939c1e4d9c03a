"""What a Fireball encounter declares, and the figures that follow from it.

A record never changes, so each figure is worked out once and is left out of saves.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import accumulate
from math import inf
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta, convert, field
from msgspec.structs import asdict, replace

from kiai.errors import Problem
from kiai.kernel.arithmetic import Modifier, total_of
from kiai.kernel.powers import entries
from kiai.kernel.powers.entries import Signature
from kiai.kernel.powers.library import Powers
from kiai.kernel.powers.quantities import Formula
from kiai.kernel.records import (
    NOT_IN_A_FILE,
    Amount,
    AtLeastOnce,
    Flaw,
    Name,
    Positive,
    Record,
    Repeats,
    Signed,
    entry_of,
    naming,
    refers_to,
    repeated_names,
)
from kiai.kernel.rulings import load_table
from kiai.kernel.sheets import BaseSetup, BaseSheet
from kiai.names import Lookup, counted, keyword, quoted, suggestion

FLIGHT = "Flight"
DISCHARGE = "Discharge"
MULTI_FIREBALL = "Multi-Fireball"
EYE_BEAMS = "Eye Beams"
GATHER_KI = "Gather Ki"
AURA = "Aura of Protection"
TELEPORT = "Combat Teleport"
POWERS = Lookup(
    "power",
    dict.fromkeys((FLIGHT, DISCHARGE, MULTI_FIREBALL, EYE_BEAMS, GATHER_KI, AURA, TELEPORT)),
)

MAX_STAGES = 100
_FIGURES = {
    "int": "intellect", "str": "strength", "hp": "max_hp", "ki": "max_ki", "hth_bonus": "hth",
    "dodge": "dodge_bonus",
}  # fmt: skip
Dexterity = Annotated[int, Meta(ge=1, le=1_000)]


_Attributes = Annotated[dict[str, Amount], naming("figures")]


ANY_RACE = "any"
_ForRace = Annotated[Name, refers_to("race")]


class Race(Record, frozen=True, kw_only=True):
    """`hp` and `ki` say what each attribute, and the level, is multiplied by."""

    name: Name
    hp: _Attributes | None = None
    ki: _Attributes | None = None
    extra_actions: Repeats | None = None
    strike: Signed | None = None
    heals: Repeats | None = None  # d6
    heals_every: AtLeastOnce | None = None  # rounds
    machine: bool | None = None
    innate: tuple[Annotated[str, entry_of(POWERS)], ...] = ()

    def __hash__(self) -> int:
        return hash(self.name)

    def over_the_bundled(self) -> "Race":
        """Under a bundled name, it changes only the keys that it gives."""
        given = {key: value for key, value in asdict(self).items() if value not in (None, ())}
        return replace(race_called(self.name) or self, **given)

    def flaws(self) -> Iterator[Flaw]:
        for key in ("hp", "ki"):
            for attribute in (getattr(self, key) or {}).keys() - set(ATTRIBUTES):
                yield key, f"{quoted(attribute)} is not known. {suggestion(attribute, ATTRIBUTES)}"


ATTRIBUTES = ("level", "int", "mnt", "str", "dex", "stm", "spd")
_BUNDLED = load_table(__package__, "races.toml", dict[str, dict[str, Any]])
RACES = Lookup(
    "race", {name: convert(keys | {"name": name}, Race) for name, keys in _BUNDLED.items()}
)
_NO_RACE = Race(name="")


def race_called(name: str) -> Race | None:
    return next(
        (race for race in RACES.entries.values() if keyword(race.name) == keyword(name)), None
    )


OTHER_NAMES = {"earthling": "Human", "namekian": "Namek", "saiyajin": "Saiyan"}
OTHER_NAMES |= {keyword(name): name for name in RACES.entries}


class Switches(Record, frozen=True, kw_only=True, cache_hash=True):
    loser_takes: Literal["gap", "whole"] = "gap"
    dodge_costs_action: bool = False
    criticals: bool = True
    lethal: bool = True
    teamwork: bool = False


class Special(Signature, frozen=True, kw_only=True, dict=True):
    stages: Annotated[tuple[Formula, ...], Meta(description="4d6x10, 1d6x100")]
    ki: tuple[Amount, ...] = ()

    @cached_property
    def costs(self) -> tuple[int, ...]:
        """The ki spent in all on reaching each stage, from stage 0, which is free."""
        by_damage = (damage.twice_the_mean // 7 for damage in self.stages)
        return 0, *(self.ki or accumulate(by_damage, max))

    def flaws(self) -> Iterator[Flaw]:
        if not 1 <= len(self.stages) <= MAX_STAGES:
            yield "stages", f'A special has 1 to {MAX_STAGES} stages, as in ["4d6x10", "1d6x100"].'
        elif self.ki and len(self.ki) != len(self.stages):
            yield "ki", f"It must list one cost for each stage: {len(self.stages)} in all."
        elif list(self.ki) != sorted(self.ki):
            yield "ki", "Each cost includes those before it, so none can be lower than the last."


def damage_bonus(strength: int) -> int:
    return 15 + (strength - 30) // 5 if strength > 30 else max(0, strength - 15)


def roll_bonus(attribute: int) -> int:
    return 8 + (attribute - 30) // 5 if attribute > 30 else max(0, attribute - 14) // 2


class FireballTechnique(entries.Technique, frozen=True, kw_only=True):
    """With `strike`, it is one of the game's own attacks: a special, or with `blow` a punch."""

    stm: Amount | None = None
    strike: Signed | None = None
    per_level: Repeats | None = None
    """More dice of damage, for each level after the first."""
    blow: bool | None = None
    once_a_round: bool | None = None
    race: _ForRace | None = None
    level: AtLeastOnce | None = None

    @property
    def is_an_attack(self) -> bool:
        return bool(self.damage or self.blow)

    def conflicts(self) -> Iterator[Flaw]:
        yield from super().conflicts()
        for key in ("strike", "per_level"):
            if getattr(self, key) is not None and not self.is_an_attack:
                yield key, 'It is for an attack: give "damage" or "blow" too.'
        for key in ("roll", "resist", "surprises", "heals", "restores", "lifts"):
            if getattr(self, key) and (self.strike is not None or self.blow):
                yield (
                    key,
                    "An attack with a strike and a dodge does only damage, and what it gives.",
                )

    def own_deeds(self) -> Iterator[str]:
        if self.blow:
            yield "lands a punch, even on a flyer"
        if self.per_level:
            yield f"adds {counted(self.per_level, 'die', 'dice')} for each level after the first"
        if self.strike is not None:
            yield f"strikes at {self.strike:+} against a dodge"

    def own_prices(self) -> Iterator[str]:
        if self.stm:
            yield f"{self.stm:,} STM"

    def own_costs(self) -> Iterator[str]:
        yield from self.own_prices()
        if self.once_a_round:
            yield "its one use of the round"
        race = "" if keyword(self.race or ANY_RACE) == ANY_RACE else self.race
        level = f" of level {self.level}" if (self.level or 1) > 1 else ""
        if race or level:
            yield f"being a {race or 'fighter'}{level}"


class FireballForm(entries.Form, frozen=True, kw_only=True):
    race: _ForRace | None = None


class FireballPowers(Powers, frozen=True, kw_only=True):
    form: tuple[FireballForm, ...] = ()
    technique: tuple[FireballTechnique, ...] = ()
    item: tuple[FireballTechnique, ...] = ()
    race: tuple[Race, ...] = ()

    @classmethod
    def bundled(cls, table: str, name: str) -> Any:
        return race_called(name) if table == "race" else super().bundled(table, name)


class Sheet(BaseSheet, frozen=True, kw_only=True):
    OTHER_KEYS: ClassVar[Mapping[str, str]] = {"species": "race", "health": "hp"}
    OF_A_BYSTANDER: ClassVar[Mapping[str, int]] = {"hp": 10, "ki": 0}
    OF_ONE_FIGHT: ClassVar[tuple[str, ...]] = (*BaseSheet.OF_ONE_FIGHT, "airborne")
    STEADY: ClassVar[tuple[str, ...]] = ("hp", "ki")
    MIGHT: ClassVar[tuple[str, ...]] = ("str", "dex", "hth_bonus", "strike", "dodge")

    race: (
        Annotated[
            Name,
            Meta(
                examples=[*RACES.entries],
                extra={"synonyms": OTHER_NAMES, "needed": ", or else HP and Ki"},
            ),
            refers_to("race"),
        ]
        | None
    ) = None
    level: AtLeastOnce = 1
    intellect: Positive = field(default=10, name="int")
    mnt: Positive = 10
    strength: Positive = field(default=10, name="str")
    dex: Dexterity = 10
    stm: Positive = 10
    spd: Amount = 10

    hp: Positive | None = None
    ki: Amount | None = None
    hth_bonus: Amount | None = None
    strike: Signed | None = None
    dodge: Signed | None = None

    airborne: bool = False
    powers: tuple[Annotated[str, entry_of(POWERS)], ...] = ()
    specials: tuple[Special, ...] = ()
    techniques: tuple[Name | FireballTechnique, ...] = ()
    forms: tuple[Name | FireballForm, ...] = ()
    items: tuple[FireballTechnique, ...] = ()
    own: FireballPowers | None = None
    own_race: Annotated[Race | None, NOT_IN_A_FILE] = None
    """The encounter's table for it, which the written sheet only names."""

    @cached_property
    def kind(self) -> Race:
        return self.own_race or race_called(self.race or "") or _NO_RACE

    @property
    def people(self) -> str:
        return self.race or ""

    @cached_property
    def all_powers(self) -> tuple[str, ...]:
        return (*self.powers, *self.kind.innate)

    @cached_property
    def max_hp(self) -> int:
        return self.hp or max(1, self.derived(self.kind.hp))

    @cached_property
    def max_ki(self) -> int:
        return self.derived(self.kind.ki) if self.ki is None else self.ki

    @cached_property
    def actions(self) -> int:
        return max(1, self.dex // 10) + (self.kind.extra_actions or 0)

    @cached_property
    def hth(self) -> int:
        return damage_bonus(self.strength) if self.hth_bonus is None else self.hth_bonus

    @cached_property
    def to_strike(self) -> tuple[Modifier, ...]:
        bonus = roll_bonus(self.dex) if self.strike is None else self.strike
        return (bonus, "strike"), (self.kind.strike or 0, self.race or "")

    @cached_property
    def strike_bonus(self) -> int:
        return total_of(self.to_strike)

    @cached_property
    def dodge_bonus(self) -> int:
        return roll_bonus(self.dex) if self.dodge is None else self.dodge

    @cached_property
    def special_called(self) -> dict[str, Special]:
        return {special.name: special for special in self.specials}

    @cached_property
    def only_harms(self) -> bool:
        """Whether none of its specials gives a condition."""
        return not any(special.gives for special in self.specials)

    @cached_property
    def cheapest_special(self) -> float:
        """The least ki with which a special can be started. Infinite if there is none."""
        return min((special.costs[1] for special in self.specials), default=inf)

    def figure(self, key: str) -> int:
        if key == "strike":
            return self.to_strike[0][0]
        figure: int = getattr(self, _FIGURES.get(key, key))
        return figure

    def derived(self, formula: dict[str, int] | None) -> int:
        return sum(self.figure(key) * times for key, times in (formula or {}).items())

    def flaws(self) -> Iterator[Flaw]:
        yield from super().flaws()
        if self.race is None and (self.hp is None or self.ki is None):
            yield "race", "It is missing. Give a race, or else both hp and ki."
        is_bundled = not self.race or race_called(self.race)
        if self.airborne and FLIGHT not in self.all_powers and is_bundled:
            yield "airborne", "Only a fighter with the power of Flight can start in the air."
        yield from repeated_names("specials", self.specials)


class Setup(BaseSetup[Sheet], frozen=True, kw_only=True):
    rules: Switches = Switches()
    form: tuple[FireballForm, ...] = ()
    technique: tuple[FireballTechnique, ...] = ()
    item: tuple[FireballTechnique, ...] = ()
    race: tuple[Race, ...] = ()

    def conflicts(self) -> Iterator[Problem]:
        powers = FireballPowers.of(self)
        for place, sheet in enumerate(self.fighter):
            if message := race_problem(powers, sheet):
                yield Problem(("fighter", place, "race"), message)


def race_problem(powers: FireballPowers, sheet: Sheet) -> str:
    powers = powers.for_sheet(sheet)
    if sheet.race and not (powers.own("race", sheet.race) or race_called(sheet.race)):
        known = [*RACES.entries, *(race.name for race in powers.race)]
        return f"There is no race {quoted(sheet.race)}. {suggestion(sheet.race, known)}"
    own = sheet.race and powers.own("race", sheet.race)
    if own and not (sheet.hp or own.over_the_bundled().hp):
        return f"{own.name} has no formula for hp, so the sheet needs its own."
    return ""
