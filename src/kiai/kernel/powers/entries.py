"""Conditions, forms and techniques, as a GM writes them.

A key that is left out is None, so that a table can change only some keys of another.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from math import inf
from typing import Annotated, Any, ClassVar, Literal, Self, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import fields, replace

from kiai.kernel.looks import Look, Size
from kiai.kernel.phrases import shape_of, when_for
from kiai.kernel.powers.quantities import (
    Formula,
    Quantity,
    Span,
    Takes,
    read_change_time,
    read_color,
    read_formula,
    read_pace,
    read_quantity,
    read_span,
)
from kiai.kernel.records import (
    MAX_NUMBER,
    Amount,
    Flaw,
    Name,
    Positive,
    Record,
    Repeats,
    Signed,
    also_called,
    naming,
    read_by,
)
from kiai.kernel.when import When, lock_of
from kiai.names import keyword

NOTHING = "none"
"""As a `like`, it starts an entry from nothing, even under a name that is bundled."""

Pairs: TypeAlias = tuple[tuple[str, int], ...]
Targets: TypeAlias = Literal["self", "ally", "foe", "allies", "foes"]

_Percent = Annotated[int, Meta(ge=-MAX_NUMBER, le=MAX_NUMBER, extra={"unit": "%"})]
Healing = Annotated[Amount | Name, read_by(read_quantity, '30, 4d6x10 or "all"')]
Damaging = Annotated[Amount | Name, read_by(read_formula, "3d6, 2d6x10")]
Lasts = Annotated[Name, read_by(read_span, "2 turns, 3 rounds")]
_Skill = Annotated[Name, naming("skills")]
Conditions = tuple[Annotated[Name, naming("conditions")], ...]
_Shout = Annotated[str, Meta(max_length=300)]
_Color = Annotated[Name, read_by(read_color, "gold")]
METER_WORDS = dict.fromkeys(("hits", "hp"), "health") | dict.fromkeys(
    ("pool", "ep", "ki"), "energy"
)
"""What people write in `each_round`, whichever game they are playing."""
_OTHER_TARGETS = {
    "enemy": "foe",
    "friend": "ally",
    **dict.fromkeys(("enemies", "all enemies", "all foes"), "foes"),
    **dict.fromkeys(("friends", "all friends", "all allies"), "allies"),
}


class Trait(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """What changes while a condition or a form lasts."""

    add: Pairs = ()
    percent: Pairs = ()
    rolls: Pairs = ()
    health: int = 0
    """The change at each round's end, as `energy` is."""
    energy: int = 0
    strain: int = 0
    """Health that the system takes at moments of its own."""
    bars: tuple[str, ...] = ()
    idle: bool = False
    """Whether its bearer loses their actions."""
    helpless: bool = False
    escape: str = ""


class Power(Record, frozen=True, kw_only=True, dict=True):
    KIND: ClassVar[str]
    OTHER_KEYS: ClassVar[Mapping[str, str]] = {"colour": "color"}

    name: Name
    like: Name | None = None

    def __hash__(self) -> int:
        """So that it can key a cache, which its tables would prevent."""
        return hash(self.name)

    @classmethod
    def from_text(cls, text: str) -> dict[str, object]:
        return {"name": text}

    def given(self) -> dict[str, Any]:
        """Its keys, but for its names and those left out."""
        values = ((field, getattr(self, field.name)) for field in fields(self)[2:])
        return {field.name: value for field, value in values if value != field.default}

    def over(self, base: "Power") -> Self:
        """The base, with the keys that this gives. In a table of figures it changes each alone."""
        keys = {key: each for key, each in base.given().items() if key in self.__struct_fields__}
        for key, value in self.given().items():
            keys[key] = keys.get(key, {}) | value if isinstance(value, dict) else value
        name = base.name if keyword(base.name) == keyword(self.name) else self.name
        return type(self)(name=name, **keys)

    def in_effect(self) -> Self:
        for_show = dict.fromkeys(("shout", "color", "count", "size", "look"))
        return replace(self, **{k: each for k, each in for_show.items() if hasattr(self, k)})


def _pairs(table: Mapping[str, int] | None) -> Pairs:
    return tuple((key, amount) for key, amount in (table or {}).items() if amount)


class Condition(Power, frozen=True, kw_only=True):
    KIND = "condition"

    add: Annotated[dict[str, Signed], naming("figures")] | None = None
    percent: Annotated[dict[str, _Percent], naming("figures")] | None = None
    rolls: Annotated[dict[str, Signed], naming("rolls")] | None = None
    each_round: Annotated[dict[str, Signed], naming("meters")] | None = None
    bars: tuple[Annotated[Name, naming("verbs")], ...] | None = None
    helpless: bool | None = None
    escape: _Skill | None = None

    @cached_property
    def trait(self) -> Trait:
        drains = {METER_WORDS.get(key, key): amount for key, amount in _pairs(self.each_round)}
        return Trait(
            add=_pairs(self.add),
            percent=_pairs(self.percent),
            rolls=_pairs(self.rolls),
            health=drains.get("health", 0),
            energy=drains.get("energy", 0),
            bars=tuple(map(keyword, self.bars or ())),
            idle=bool(self.helpless),
            helpless=bool(self.helpless),
            escape=skill_of(self.escape),
        )


@lru_cache(maxsize=1024)
def skill_of(typed: str | None) -> str:
    return "" if keyword(typed or NOTHING) == NOTHING else keyword(typed or "").replace(" ", "_")


class Form(Condition, frozen=True, kw_only=True):
    KIND = "form"

    cost: Amount | None = None
    takes: Annotated[Name, read_by(read_change_time, "action, free or 2 rounds")] | None = None
    after: Annotated[Name, naming("forms")] | None = None
    when: Annotated[str, when_for("own health", "ally")] | None = None
    heals: Healing | None = None
    lasts: Lasts | None = None
    shout: _Shout | None = None
    color: _Color | None = None
    size: Size | None = None
    look: Look | None = None

    @cached_property
    def time(self) -> Span | None:
        """How long the change takes, if that is more than an action."""
        time = read_change_time(self.takes or "action")
        return time if isinstance(time, Span) else None

    @cached_property
    def pace(self) -> Takes:
        return "action" if self.time else read_pace(self.takes or "action")

    @cached_property
    def lock(self) -> When | None:
        return lock_of(self.when) if self.when else None

    @cached_property
    def until(self) -> str:
        """What its lock waits for, in words."""
        return str(shape_of(self.when)) if self.when else ""

    @cached_property
    def is_pure_gain(self) -> bool:
        """Whether it only adds, at no price and for good, and so needs no weighing."""
        trait = self.trait
        changes = [amount for _, amount in (*trait.add, *trait.percent, *trait.rolls)]
        has_a_price = self.cost or self.time or self.lasts or self.heals or trait.bars or trait.idle
        return (
            min(changes, default=0) > 0 and min(trait.health, trait.energy) >= 0 and not has_a_price
        )

    @cached_property
    def comes_after(self) -> str:
        """A keyword, or nothing if it is reached from anywhere."""
        return "" if (after := keyword(self.after or NOTHING)) == NOTHING else after


class Technique(Power, frozen=True, kw_only=True):
    """An item too, which is a technique with a `count`."""

    KIND = "technique"

    count: Positive | None = None
    cost: Amount | None = None
    uses: Positive | None = None
    takes: Annotated[Name, read_by(read_pace, "action or free")] | None = None
    targets: Annotated[Targets, also_called(_OTHER_TARGETS)] | None = None
    range: Positive | None = None
    roll: _Skill | None = None
    resist: _Skill | None = None
    dv: Positive | None = None
    surprises: bool | None = None
    """Whether its first use in a fight needs no roll."""
    damage: Damaging | None = None
    heals: Healing | None = None
    restores: Healing | None = None
    gives: Conditions | None = None
    lifts: Conditions | None = None
    lasts: Lasts | None = None
    recoil: Annotated[Amount | Name, read_by(read_quantity, '2d6 or "all"')] | None = None
    windup: Repeats | None = None
    pierces: bool | None = None
    shout: _Shout | None = None
    color: _Color | None = None

    @cached_property
    def pace(self) -> Takes:
        return read_pace(self.takes or "action")

    @property
    def held(self) -> int:
        return self.count or 1

    @cached_property
    def harm(self) -> Formula | None:
        return read_formula(self.damage) if self.damage else None

    @cached_property
    def aimed_at(self) -> Targets:
        if self.targets:
            return self.targets
        if self.is_an_attack or skill_of(self.resist):
            return "foe"
        if self.heals or self.restores or self.lifts or not self.gives:
            return "ally"
        return "foe" if self.range else "self"

    @property
    def is_an_attack(self) -> bool:
        return bool(self.damage)

    @cached_property
    def is_hostile(self) -> bool:
        return self.aimed_at in ("foe", "foes")

    @property
    def is_ranged(self) -> bool:
        """As it is drawn. Within two paces, it is hand to hand."""
        return (self.range or inf) > 2

    @property
    def does_something(self) -> bool:
        return any((self.is_an_attack, self.heals, self.restores, self.gives, self.lifts))

    @cached_property
    def is_only_a_remedy(self) -> bool:
        return bool(self.heals) and not (self.gives or self.lifts or self.is_hostile)

    @cached_property
    def is_usable(self) -> bool:
        """As an item. A system may have other kinds of thing to carry."""
        return True

    def own_deeds(self) -> Iterator[str]:
        """What the system's own keys do, for a sentence."""
        return iter(())

    def own_prices(self) -> Iterator[str]:
        """What a use of it spends, beside energy."""
        return iter(())

    def own_costs(self) -> Iterator[str]:
        return iter(())

    def conflicts(self) -> Iterator[Flaw]:
        """What is wrong between its keys, once it has all that it takes from another."""
        rolls = [key for key in ("roll", "resist") if skill_of(getattr(self, key))]
        if len(rolls) == 1 and not self.dv:
            other = "resist" if rolls == ["roll"] else "roll"
            yield rolls[0], f'It needs something to roll against: give "{other}" or "dv".'
        if self.dv and len(rolls) != 1:
            yield "dv", 'It is the number for one roll: give either "roll" or "resist" with it.'
        if self.windup and self.pace == "free":
            yield "windup", "It takes actions to gather, and so cannot be free."


class Signature(Record, frozen=True, kw_only=True):
    """The keys that each game's own attacks share. The conditions need a hit that does damage."""

    OTHER_KEYS: ClassVar[Mapping[str, str]] = Power.OTHER_KEYS

    name: Name
    gives: Conditions = ()
    lasts: Lasts | None = None
    pierces: bool = False
    shout: _Shout | None = None
    color: _Color | None = None


@lru_cache(maxsize=1024)
def quantity_of(typed: int | str | None) -> Quantity | None:
    return read_quantity(typed) if typed else None


@lru_cache(maxsize=1024)
def span_of(typed: str | None) -> Span | None:
    return read_span(typed) if typed else None


@lru_cache(maxsize=1024)
def color_of(typed: str | None) -> str | None:
    return read_color(typed) if typed else None
