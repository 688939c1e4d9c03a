"""ZT's forms and items, which have keys of their own from before the shared ones."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import force_setattr, replace

from kiai.kernel.powers import entries
from kiai.kernel.powers.entries import NOTHING, Power, Technique, Trait
from kiai.kernel.powers.library import E, Powers
from kiai.kernel.records import MAX_NUMBER, NOT_OFFERED, Amount, Flaw, Positive
from kiai.names import keyword
from kiai.systems.zt import tables

Percent = Annotated[int, Meta(ge=-99, le=1_000, extra={"unit": "%"}), NOT_OFFERED]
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
    """`strain` is Hits a phase. The other keys are older, and go into `percent` as it is read."""

    power_level: Annotated[int, Meta(ge=1, le=1_000_000), NOT_OFFERED] | None = None
    ki: Percent | None = None
    physical: Percent | None = None
    combat: Percent | None = None
    hits: Percent | None = None
    strain: Amount | None = None

    def __post_init__(self) -> None:
        percent = {key: n for key in _PERCENTAGES if (n := getattr(self, key)) is not None}
        if self.power_level:
            percent = {"power_level": 100 * (self.power_level - 1)} | percent
        percent |= {
            "hits" if key == "health" else key: n for key, n in (self.percent or {}).items()
        }
        for key in ("power_level", *_PERCENTAGES):
            force_setattr(self, key, None)
        force_setattr(self, "percent", percent or None)

    @cached_property
    def trait(self) -> Trait:
        return replace(super().trait, strain=self.strain or 0)


class SheetForm(ZTForm, frozen=True, kw_only=True):
    """One with an older key, or with no figures, takes nothing from a bundled form of its name."""

    def __post_init__(self) -> None:
        given = self.given().keys()
        if given & {"power_level", *_PERCENTAGES, "strain"} or given <= {"takes"}:
            force_setattr(self, "like", self.like or NOTHING)
        super().__post_init__()


class Gear(Technique, frozen=True, kw_only=True):
    """A weapon (it has `dice`), something to use, or else a device. `ki` goes to the Well."""

    dice: (
        Annotated[int, Meta(ge=0, le=MAX_NUMBER, description="5d6", extra={"unit": "d6"})] | None
    ) = None
    sharp: bool = False
    reach: Positive | None = None
    ki: Amount = 0

    def __post_init__(self) -> None:
        """One that heals or gives ki takes nothing from a bundled item of its name."""
        if self.heals is not None or self.ki:
            force_setattr(self, "like", self.like or NOTHING)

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

    def on_a_sheet(self, table: str, given: str | E) -> E | None:
        """A weapon is only itself. A device may have any name, even that of a technique."""
        if isinstance(given, Gear) and not given.like:
            items = (keyword(each.name) for _, each in self.every_bundled("item"))
            is_named = self.own("item", given.name) or keyword(given.name) in items
            if given.dice is not None or not is_named:
                return given
        return super().on_a_sheet(table, given)


@cache
def _kaio_ken(times: int) -> ZTForm:
    figures: dict[str, Any] = {key: figure * times for key, figure in tables.KAIO_KEN.items()}
    return ZTForm(name=f"Kaio Ken x{times}", takes="free", color="red", **figures)
