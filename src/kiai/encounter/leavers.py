"""Characters as they leave a fight."""

from typing import Any, NamedTuple

from msgspec.structs import replace

from kiai.contract.system import AnySystem
from kiai.kernel.dice import SeededDice
from kiai.kernel.fight import Fight
from kiai.kernel.powers.figures import apply_effects
from kiai.kernel.records import MAX_NAME, MAX_NUMBER
from kiai.kernel.sheets import BaseSheet
from kiai.kernel.state import BaseFighter, BaseState
from kiai.names import keyword


class Leaver(NamedTuple):
    """A character as they leave a fight, with its forms and conditions at an end."""

    sheet: BaseSheet
    """Its `now` has every meter."""
    out: str


def leavers(system: AnySystem, state: BaseState[Any]) -> dict[int, Leaver]:
    """By id. One who has split is standing if any of their bodies is."""
    state = wound_up(system, state)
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


def wound_up(system: AnySystem, state: BaseState[Any]) -> BaseState[Any]:
    system.wind_up(fight := Fight(system, state.copy(), SeededDice(0)))
    ended: BaseState[Any] = fight.state
    return ended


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
