"""A fighter's figures, worked out afresh from the written sheet and whatever affects them."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec import inspect
from msgspec.structs import replace

from kiai.kernel.arithmetic import clamp
from kiai.kernel.powers.entries import Trait
from kiai.kernel.sheets import BaseSheet
from kiai.kernel.state import BaseFighter, BaseState, Effect


class Bounded(NamedTuple):
    """One of a sheet's, with its bounds."""

    attribute: str
    low: int
    high: int


@cache
def numbers_of(sheet: Any) -> dict[str, Bounded]:
    declared, numbers = inspect.type_info(sheet), {}
    assert isinstance(declared, inspect.StructType)
    for field in declared.fields:
        kind = field.type.types[0] if isinstance(field.type, inspect.UnionType) else field.type
        if isinstance(kind, inspect.IntType) and field.name not in BaseSheet.__struct_fields__:
            assert kind.ge is not None
            assert kind.le is not None
            numbers[field.encode_name] = Bounded(field.name, kind.ge, kind.le)
    return numbers


class Changes(NamedTuple):
    """Sums over some traits, so that their order never matters."""

    add: Counter[str]
    percent: Counter[str]

    @classmethod
    def of(cls, traits: tuple[Trait, ...], other_words: Mapping[str, str]) -> "Changes":
        changes = cls(Counter(), Counter())
        for trait in traits:
            for sums, pairs in zip(changes, (trait.add, trait.percent), strict=True):
                for key, amount in pairs:
                    sums[other_words.get(key, key)] += amount
        return changes

    def touch(self, key: str) -> bool:
        return bool(self.add[key] or self.percent[key])

    def hundredths(self, key: str, figure: int) -> int:
        return max(0, 100 + self.percent[key]) * (figure + self.add[key])

    def applied(self, key: str, figure: int) -> int:
        return self.hundredths(key, figure) // 100


@lru_cache(maxsize=4096)
def changes_to(kind: type[BaseFighter], traits: tuple[Trait, ...]) -> Changes:
    return Changes.of(traits, {"health": kind.health_key, "energy": kind.energy_key})


@lru_cache(maxsize=4096)
def _changed(kind: type[BaseFighter], sheet: BaseSheet, traits: tuple[Trait, ...]) -> BaseSheet:
    """A figure that is left to the rules follows the others, unless it is one that is `STEADY`."""
    changes, numbers = changes_to(kind, traits), numbers_of(type(sheet))
    if not (changes.add or changes.percent):
        return sheet

    def with_changes(keys: list[str], to: BaseSheet) -> BaseSheet:
        figures = {}
        for key in keys:
            attribute, low, high = numbers[key]
            if (figure := (sheet if key in sheet.STEADY else to).figure(key)) is not None:
                figures[attribute] = clamp(changes.applied(key, figure), low, high)
        return replace(to, **figures)

    keys = [key for key in numbers if changes.touch(key) or key in sheet.STEADY]
    written = [key for key in keys if getattr(sheet, numbers[key].attribute) is not None]
    return with_changes([key for key in keys if key not in written], with_changes(written, sheet))


def refigure(state: BaseState[Any], me: BaseFighter, written: BaseSheet | None = None) -> None:
    """Work the figures out again, after a change to their effects or to `written`."""
    written, traits = written or me.written, me.traits
    sheet = state.power_rules.outfitted(state, written)
    if traits:
        sheet = _changed(type(me), sheet, traits)
    me.sheet, me.written_sheet = sheet, None if sheet is written else written
    me.has_locks = not state.powers.kit(written).locked.issubset(me.unlocked)
    _note_effects(me)
    me.refresh()


def _note_effects(me: BaseFighter) -> None:
    me.form, me.barred = "", ()
    me.idle = me.helpless = me.bystander
    for effect in me.effects:
        if effect.is_form:
            me.form = effect.label
    for trait in me.traits:
        if trait.idle or trait.helpless or trait.bars:
            me.idle, me.helpless = me.idle or trait.idle, me.helpless or trait.helpless
            me.barred += trait.bars


def _change_figures(effects: tuple[Effect, ...]) -> bool:
    for effect in effects:
        if effect.trait and (effect.trait.add or effect.trait.percent):
            return True
    return False


@cache
def _maximums(kind: Any) -> Callable[[BaseFighter], tuple[int, ...]]:
    return attrgetter(*(f"max_{key}" for key in kind.METERS), "id")  # one key alone gives no tuple


def apply_effects(state: BaseState[Any], me: BaseFighter, effects: tuple[Effect, ...]) -> None:
    """Each meter keeps its share, rounded down. The last point of health stays the last."""
    if not (_change_figures(effects) or _change_figures(me.effects)):
        me.effects = effects
        _note_effects(me)
        return
    me.effects, maximums = effects, _maximums(type(me))
    before = maximums(me)
    refigure(state, me)
    if (after := maximums(me)) != before:
        for key, was, most in zip(me.METERS, before, after, strict=False):
            if was != most and ((now := getattr(me, key)) > 1 or key != me.health_key):
                setattr(me, key, max(int(key == me.health_key), now * most // (was or 1)))
    me.fit_meters()
