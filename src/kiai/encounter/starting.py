"""Where a simulation begins: at the start of an encounter, or in the middle of a fight."""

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
        """The same, but with what would go alike in every fight already played, and not told."""
        return self


class _DiceNeeded(Exception):
    pass


class _NoDice:
    def faces(self, *roll: object) -> NoReturn:
        raise _DiceNeeded

    total = faces


def with_the_opening_played(system: AnySystem, start: BaseState[Any]) -> BaseState[Any]:
    """After all that a script does before the first round, unless some of that needs dice."""
    state = start.copy()
    fight = Fight(system, state, _NoDice())
    is_playing = bool(state.script.cast)
    try:
        while is_playing and not state.over:
            system.open_locks(fight)
            is_playing = system.play_the_scene(fight)
    except _DiceNeeded:
        return start
    return state
