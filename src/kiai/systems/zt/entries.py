"""ZT's forms and items, which have keys of their own from before the shared ones."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Annotated, Any, ClassVar, Self

from msgspec import Meta
from msgspec.structs import replace

from kiai.kernel.powers import entries
from kiai.kernel.powers.entries import Power, Technique, Trait
from kiai.kernel.powers.library import Powers
from kiai.kernel.records import MAX_NUMBER, Amount, Flaw, Positive
from kiai.names import keyword
from kiai.systems.zt import tables

Percent = Annotated[int, Meta(ge=-99, le=1_000, extra={"unit": "%"})]
_PERCENTAGES = ("ki", "physical", "combat", "hits")
MOST_KAIO_KEN = 100
WEAPON_KEYS = (
    "name",
    "dice",
    "sharp",
    "reach",
    "range",
    "count",
    "gives",
    "lasts",
    "shout",
    "color",
)


class ZTForm(entries.Form, frozen=True, kw_only=True):
    """`power_level` multiplies, `strain` is Hits a phase, and the rest are percentages added."""

    OLDER_KEYS: ClassVar[tuple[str, ...]] = ("power_level", *_PERCENTAGES)

    power_level: Annotated[int, Meta(ge=1, le=1_000_000)] | None = None
    ki: Percent | None = None
    physical: Percent | None = None
    combat: Percent | None = None
    hits: Percent | None = None
    strain: Amount | None = None

    def stands_alone(self) -> bool:
        """As any table did that a sheet could hold before `like`."""
        given = self.given().keys()
        return bool(given & {*self.OLDER_KEYS, "strain"}) or given <= {"takes"}

    def in_common_keys(self) -> Self:
        older = {key: n for key in self.OLDER_KEYS if (n := getattr(self, key)) is not None}
        if self.power_level:
            older["power_level"] = 100 * (self.power_level - 1)
        percent = {"hits" if key == "health" else key: n for key, n in (self.percent or {}).items()}
        emptied = dict.fromkeys(self.OLDER_KEYS)
        return replace(self, percent=older | percent or None, **emptied)

    @cached_property
    def trait(self) -> Trait:
        return replace(super().trait, strain=self.strain or 0)


class Gear(Technique, frozen=True, kw_only=True):
    """A weapon (it has `dice`), something to use, or else a device. `ki` goes to the Well."""

    dice: (
        Annotated[int, Meta(ge=0, le=MAX_NUMBER, description="5d6", extra={"unit": "d6"})] | None
    ) = None
    sharp: bool = False
    reach: Positive | None = None
    ki: Amount = 0

    def stands_alone(self) -> bool:
        return self.dice is not None or self.heals is not None or bool(self.ki)

    @property
    def does_something(self) -> bool:
        return bool(self.ki) or super().does_something

    @cached_property
    def is_usable(self) -> bool:
        return self.dice is None and self.does_something

    def own_deeds(self) -> Iterator[str]:
        if self.ki:
            yield f"restores {self.ki:,} ki to the Well"

    def flaws(self) -> Iterator[Flaw]:
        aimed = self.range and not (self.does_something or self.like)
        if self.dice is None and (self.sharp or self.reach or aimed):
            yield "dice", "A weapon needs its dice of damage."
        if self.dice is not None and self.does_something:
            yield "dice", "It is either a weapon or something that heals or restores ki."
        if self.reach and self.range:
            yield "reach", "A weapon has a reach if it is swung or a range if it is shot, not both."


class ZTPowers(Powers, frozen=True, kw_only=True):
    form: tuple[ZTForm, ...] = ()

    @classmethod
    def bundled(cls, table: str, name: str) -> Any:
        times = re.fullmatch(r"kaio ?ken ?[x×]? ?([0-9]{0,3})", keyword(name))
        if table != "form" or not times:
            return super().bundled(table, name)
        if not times[1]:
            return super().bundled(table, "Kaio Ken")
        return _kaio_ken(int(times[1])) if 1 <= int(times[1]) <= MOST_KAIO_KEN else None

    @classmethod
    def ruling_for(cls, entry: Power) -> str:
        return "kaio-ken" if entry.name.startswith("Kaio Ken x") else super().ruling_for(entry)

    def may_name_an_entry(self, item: Technique) -> bool:
        """A device may have any name, even that of a bundled technique."""
        items = (keyword(each.name) for _, each in self.every_bundled("item"))
        return bool(item.like or self.own("item", item.name) or keyword(item.name) in items)


@cache
def _kaio_ken(times: int) -> ZTForm:
    figures: dict[str, Any] = {key: figure * times for key, figure in tables.KAIO_KEN.items()}
    return ZTForm(name=f"Kaio Ken x{times}", takes="free", color="red", **figures).in_common_keys()
