"""How the shared powers reach, cost and hurt in Combo."""

from typing import Any, ClassVar

from kiai.kernel.board import move
from kiai.kernel.powers.quantities import Takes
from kiai.kernel.powers.rules import PowerRules
from kiai.kernel.scenes.tables import Zone
from kiai.kernel.scenes.zones import shove
from kiai.kernel.steps import AnyVerb
from kiai.systems.combo.rules.grid import distance, settle, stretch_to
from kiai.systems.combo.rules.movement import Move, ground_around, push, ways_into
from kiai.systems.combo.rules.turns import LESSER_ACTIONS, NOT_THE_WHOLE_TURN, Turn
from kiai.systems.combo.state import Fight, Fighter, State


def _why_too_far(state: State, me: Fighter, other: Fighter, spaces: int, what: str) -> str:
    if (away := distance(state, me.at, other.at)) > spaces:
        return f"{other.name} is {away:,} spaces away; {what} reaches {spaces:,}"
    return ""


class ComboRules(PowerRules[State, Fighter]):
    usual_dv = 8
    paces: ClassVar[tuple[Takes, ...]] = ("action", "free", "greater")

    def why_out_of_range(self, state: State, me: Fighter, other: Fighter, range: int | None) -> str:
        return _why_too_far(state, me, other, range, "it") if range else ""

    def why_out_of_reach(self, state: State, me: Fighter, other: Fighter) -> str:
        return _why_too_far(state, me, other, 1, "an item")

    def why_cannot_come(self, state: State, ally: Fighter, me: Fighter) -> str:
        return ally.why_barred(Move) or _why_too_far(state, me, ally, ally.speed, "their move")

    def step_in(self, state: State, ally: Fighter, me: Fighter) -> None:
        if me.carrier is None:
            vacated = ally.at
            move(state, ally, me.at)
            move(state, me, vacated)
            stretch_to(state, ally.at)
        else:
            settle(state, ally, me.at)

    def way_to(self, state: State, me: Fighter, zone: Zone) -> AnyVerb | None:
        ends = ways_into(ground_around(state, me), zone)
        return Move(ends[0]) if ends else None

    def push(self, fight: Fight, me: Fighter, by: Fighter, spaces: int) -> None:
        push(fight, me, by, spaces)

    def why_not_now(self, state: State, me: Fighter, entry: Any) -> str:
        turn = state.next_step(Turn)
        is_late = entry.pace == "greater" and turn and turn.left < LESSER_ACTIONS
        return NOT_THE_WHOLE_TURN if is_late else ""

    def strike(self, fight: Fight, me: Fighter, target: Fighter, technique: Any) -> None:
        modifiers = (*me.modifiers("damage"), (-target.tough, "Tough"))
        roll = fight.roll_formula(me, "damage", technique.harm, modifiers)
        fight.detail("Damage: {}.", roll)
        self.suffer(fight, target, max(0, roll.total), me)
        shove(fight, target, me, max(0, roll.total))

    def overcome(self, fight: Fight, me: Fighter) -> None:
        me.charges = 0

    def harm_to(
        self, state: State, me: Fighter, technique: Any, target: Fighter
    ) -> tuple[float, int]:
        usual, most = super().harm_to(state, me, technique, target)
        return max(0, usual - target.tough), max(0, most - target.tough)
