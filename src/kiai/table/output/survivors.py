"""The survivors of a fight, wounds included, as the start of a new encounter file."""

from typing import Any, NamedTuple

import msgspec
import tomli_w
from msgspec.structs import replace

from kiai.contract.system import AnySystem
from kiai.encounter.sheets import borrowed_tables, self_contained, tables_from
from kiai.errors import Refused
from kiai.kernel.dice import SeededDice
from kiai.kernel.effects import described
from kiai.kernel.fight import Fight
from kiai.kernel.powers.figures import apply_effects
from kiai.kernel.records import MAX_NAME, MAX_NOTE, MAX_NUMBER
from kiai.kernel.sheets import BaseSheet
from kiai.kernel.state import BaseFighter, BaseState
from kiai.names import keyword, listed

_ADVICE = "# The survivors of a fight. Add a [[fighter]] for each of their next opponents.\n"


class Leaver(NamedTuple):
    """A character as they leave a fight, with its forms and conditions at an end."""

    sheet: BaseSheet
    """Its `now` has every meter."""
    out: str


def leavers(system: AnySystem, state: BaseState[Any]) -> dict[int, Leaver]:
    """By id. One who has split is standing if any of their bodies is."""
    state = _wound_up(system, state)
    for fighter in state.fighters:
        apply_effects(state, fighter, ())
        if fighter.part_of is not None:
            _take_gear(state.fighters[fighter.part_of], fighter)
    bodies = {each.id: each for each in state.fighters if each.part_of is None}
    bodies |= {each.character: each for each in reversed(state.standing())}
    return {id: Leaver(_sheet(system, state, each), each.out) for id, each in bodies.items()}


def _take_gear(whole: BaseFighter, part: BaseFighter) -> None:
    """A second body or a Fusion starts with nothing, but may have been given something."""
    gear = {keyword(each.name): each for each in whole.gear}
    for item in part.gear:
        own = gear.get(name := keyword(item.name))
        gear[name] = replace(own, count=min(MAX_NUMBER, own.held + item.held)) if own else item
    whole.gear = tuple(gear.values())


def survivors(system: AnySystem, state: BaseState[Any]) -> str:
    note = left_out(system, state)
    left, borrowed = leavers(system, state).values(), borrowed_tables(state.powers)
    standing = [self_contained(system, each.sheet, borrowed) for each in left if not each.out]
    if not standing:
        raise Refused("Nobody is left standing.")
    encounter = {
        "system": system.id,
        "title": f"After: {state.title}"[:MAX_NOTE] if state.title else "The survivors",
        **({"note": _shortened(note)} if note else {}),
        **({"rules": rules} if (rules := msgspec.to_builtins(state.rules)) else {}),
        **tables_from(state.powers.entries()),
        "fighter": msgspec.to_builtins(standing),
    }
    return _ADVICE + tomli_w.dumps(encounter)


def _wound_up(system: AnySystem, state: BaseState[Any]) -> BaseState[Any]:
    system.wind_up(fight := Fight(system, state.copy(), SeededDice(0)))
    ended: BaseState[Any] = fight.state
    return ended


def left_out(system: AnySystem, state: BaseState[Any]) -> str:
    """A sentence on those who are not among the survivors, and one on what does not last."""
    state = _wound_up(system, state)
    standing = {fighter.character for fighter in state.standing()}
    fallen = [f for f in state.fighters if f.part_of is None and f.id not in standing]
    ended = [f"{f.name}'s {each}" for f in state.standing() for each in described(f.effects)]
    gone = [f"{f.name} ({'never came' if f.offstage else f.out})" for f in fallen]
    sentences = {"Left out": gone, "Ends with the fight": ended}
    return " ".join(f"{lead}: {listed(items)}." for lead, items in sentences.items() if items)


def _shortened(note: str) -> str:
    return note if len(note) <= MAX_NOTE else f"{note[: MAX_NOTE - 3]}..."


def _sheet(system: AnySystem, state: BaseState[Any], fighter: BaseFighter) -> BaseSheet:
    whole = state.fighters[fighter.character]
    return replace(
        system.survivors_sheet(state, whole).renamed(whole.name[-MAX_NAME:]),  # with its number
        side=fighter.side or None,
        enters=None,
        carrier=None,
        now=system.lasting_meters(state, fighter),
        count=None,
        at=None,
        hidden=False,
        surprised=False,
    )
