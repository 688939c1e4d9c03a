"""Where a simulation begins: at the start of an encounter, or in the middle of a fight."""

from contextlib import suppress
from typing import Any, NoReturn

from kiai.contract.system import AnySystem
from kiai.kernel.fight import Fight
from kiai.kernel.state import REMOVED, BaseFighter, BaseState


class StartingPoint:
    """Any number of fights can go on from it."""

    def __init__(self, system: AnySystem, state: BaseState[Any]) -> None:
        self.system = system
        self._state = state

    @property
    def title(self) -> str:
        return self._state.title

    @property
    def has_a_board(self) -> bool:
        return self._state.ground is not None

    @property
    def is_over(self) -> bool:
        return self._state.over

    @property
    def cast(self) -> list[BaseFighter]:
        """Without those who have been removed, or are only a part of another."""
        return [f for f in self._state.fighters if f.id == f.character and f.out != REMOVED]

    @property
    def sides(self) -> list[str]:
        """Those that can win."""
        script = self._state.script
        fighting = (fighter.side for fighter in self.cast if not fighter.bystander)
        return list(dict.fromkeys((*fighting, *(script.sides[g.side] for g in script.goals))))

    def start(self, seed: int = 0) -> BaseState[Any]:
        """The seed is for any roll that was already under way."""
        return self._state.copy()

    def past_the_opening(self) -> "StartingPoint":
        """The same, with any steps that would go alike in every fight already run, and not told."""
        return self


class _FirstRoll(Exception):
    pass


class _NoDice:
    def faces(self, *roll: object) -> NoReturn:
        raise _FirstRoll

    total = faces


def before_the_first_roll(system: AnySystem, state: BaseState[Any]) -> BaseState[Any]:
    """A copy from after the last step that needs neither dice nor an answer."""
    copies = [state.copy()]
    with suppress(_FirstRoll):
        Fight(system, state, _NoDice()).advance(lambda: copies.append(state.copy()))
    return copies[-1]
