"""A fighter's sheet as it stands in mid-fight, for whoever runs them."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from kiai.contract.system import AnySystem
from kiai.encounter.checking import powers_of
from kiai.encounter.sheets import as_written, lists_of
from kiai.kernel.effects import describe, time_left
from kiai.kernel.events import Seat
from kiai.kernel.powers import sentences
from kiai.kernel.powers.entries import Condition
from kiai.kernel.powers.techniques import usables
from kiai.kernel.sheets import Meter
from kiai.kernel.state import BaseFighter, BaseState, Effect
from kiai.names import label, listed


class SheetView(Struct, frozen=True):
    name: str
    meters: dict[str, Meter]
    figures: dict[str, int | str]
    lists: dict[str, str]
    powers: dict[str, str]
    """What each form, technique and condition does."""
    items: list[str]
    traits: list[str]

    def lines(self) -> Iterator[str]:
        meters = (f"{name} {meter.now:,}/{meter.max:,}" for name, meter in self.meters.items())
        yield f"{self.name}: {', '.join(meters)}"
        yield ", ".join(
            f"{label(key)} {f'{each:,}' if isinstance(each, int) else each}"
            for key, each in self.figures.items()
        )
        yield from (f"{label(key)}: {words}" for key, words in self.lists.items())
        yield from (f"{name}: {sentence}" for name, sentence in self.powers.items())
        for heading, entries in (("Carrying", self.items), ("Affected by", self.traits)):
            yield from [f"{heading}: {listed(entries)}"] if entries else []


def _condition_of(state: BaseState[Any], effect: Effect) -> Condition | None:
    powers = state.powers if effect.by is None else state.powers_of(state.fighters[effect.by])
    condition: Condition | None = powers.find("condition", effect.label)
    return condition


def known_conditions(system: AnySystem, state: BaseState[Any], seat: Seat) -> dict[str, str]:
    borne = (
        e for f in state.standing() if seat.sees(f) for e in f.effects if e.is_a_mark and e.trait
    )
    own = (state.powers.find("condition", each.name) for each in state.powers.condition if seat.gm)
    known = filter(None, (*own, *(_condition_of(state, each) for each in borne)))
    return {
        each.name: sentences.describe(each, system.fighter)
        for each in known
        if getattr(state.powers.original(each), "name", "") != each.name
    }


def sheet_view(system: AnySystem, state: BaseState[Any], me: BaseFighter) -> SheetView:
    sheet, left = me.sheet, {name: each.left(me) for name, each in usables(state, me).items()}
    scores = {key: each for key, each in as_written(sheet).items() if type(each) is int}
    figures = system.playbook.with_meanings(scores | system.figures(state, me))
    unshown = (*me.METERS, *sheet.OF_ONE_FIGHT, *system.growth.unshown)
    known = (_condition_of(state, each) for each in me.effects if each.is_a_mark and each.trait)
    return SheetView(
        me.name,
        {me.METERS[key]: me.meter(key) for key in me.METERS if me.meter(key).max},
        {key: each for key, each in figures.items() if key not in unshown},
        {key: words for key, words in lists_of(sheet).items() if key not in sheet.CARRIED},
        {
            name: sentence + ("" if left.get(name) is None else f" {left[name]:,} left.")
            for name, sentence in powers_of(state, me).items()
        }
        | {label(each.name): sentences.describe(each, type(me)) for each in filter(None, known)},
        [f"{item.name} x{item.held:,}" for item in me.gear],
        [
            *system.conditions(state, me),
            *(describe(e) + (f" ({time_left(e)})" if e.until else "") for e in me.effects),
        ],
    )
