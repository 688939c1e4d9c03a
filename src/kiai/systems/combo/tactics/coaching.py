"""Combo's answers as a newcomer is helped with them."""

from collections.abc import Mapping
from typing import Any, ClassVar

from msgspec.structs import replace

from kiai.contract.coach import Coach
from kiai.kernel.steps import AnyQuestion, AnyVerb
from kiai.systems.combo.rules.energy import Meditate, PowerUp
from kiai.systems.combo.rules.engaging import Escape, Join, Stand
from kiai.systems.combo.rules.exchange import Decline, UseMastery
from kiai.systems.combo.rules.movement import Move
from kiai.systems.combo.rules.multiform import Rejoin, Split
from kiai.systems.combo.rules.turns import LESSER_ACTIONS, Turn
from kiai.systems.combo.sheets import Sheet
from kiai.systems.combo.state import Fighter, State
from kiai.systems.combo.tactics.appraising import APPRAISER

_ALL_ROUND: dict[str, Any] = {
    "athletics": 3, "strength": 2, "agility": 3, "endurance": 4, "resilience": 0,
    "h2h": 1, "weapon": 0, "energy_attack": 1,
}  # fmt: skip


class ComboCoach(Coach[State, Fighter]):
    openers: ClassVar[Mapping[type[AnyVerb], str]] = {Move: "move"}
    gathering = PowerUp()
    reasons: ClassVar[Mapping[type[AnyVerb], str]] = {
        PowerUp: "charges and EP pay for big attacks",
        Meditate: "it is the quickest way to more EP",
        Move: "it is a better place to be",
        Stand: "running would cost you more",
        Escape: "this is not a fight to have",
        Join: "it does as much as an action",
        Decline: "it is not worth the cost",
        UseMastery: "it is worth the EP",
        Split: "it draws blows away from your friends",
        Rejoin: "one body hits harder",
    }

    def approach(self, state: State, me: Fighter, other: Fighter) -> AnyVerb | None:
        return APPRAISER.approach(state, me, other)

    def turn_after(self, state: State, turn: AnyQuestion) -> AnyQuestion:
        return Turn(turn.who, LESSER_ACTIONS) if turn.is_turn else turn

    def likely_sheet(self, foe: Fighter, like_mine: Sheet) -> Sheet:
        """An all-rounder, since a twin would be unbeatable at the asker's own game."""
        best = max(like_mine.chi, like_mine.fighting, 2)
        return replace(like_mine, fighting=best, chi=best - 1, spirit=best - 1, **_ALL_ROUND)

    def guess(self, state: State, me: Fighter, foes: list[Fighter]) -> None:
        for foe in foes:
            foe.abilities, foe.body = (), None
