"""What a side's purpose asks of one of its fighters. A tactician reads it at every turn."""

from collections.abc import Hashable
from math import inf
from typing import Any

from msgspec import Struct

from kiai.contract.memo import Memo
from kiai.contract.purposes import Purpose, purpose_of
from kiai.kernel.state import BaseFighter, BaseState
from kiai.kernel.when import is_down_to

_NEAR_A_FALL = 33


class Duty(Struct):
    side: str
    purpose: Purpose
    errand: int | None
    """The zone that they must be in."""
    is_a_ward: bool
    harmful: frozenset[int]
    """Zones in which no move should end. The errand's is never one."""
    shunned: frozenset[int]
    """Zones to get out of: the harmful, and those that a goal wants them to leave."""
    picks_targets: bool
    """Whether one opponent may matter more than another."""
    has_tasks: bool
    """Whether they may have more to do than fight, even in a harmless place, and unpushed."""

    def is_careful(self, me: BaseFighter) -> bool:
        """Whether time is on their side, or they are near a fall that would lose the fight."""
        return self.purpose.has_time or (self.is_a_ward and is_down_to(me, _NEAR_A_FALL))


_DUTIES = Memo[Duty](1_024)


def duty_of(state: BaseState[Any], me: BaseFighter) -> Duty:
    """What only the GM can change is in no key, since each edit renews the script."""
    script = state.script
    duty: Duty | None = script.duties.get(me.id)
    if duty and duty.side == me.side and not me.burdens:
        return duty
    key: Hashable = script.handle, me.side, me.id, me.part_of, me.partner
    for id in me.burdens:
        key = key, id, state.fighters[id].side, state.fighters[id].out
    if script.goals_wait_for_cues:
        key = key, state.round, *state.played.fired.items()
    duty = _DUTIES.get(key) or _DUTIES.keep(key, _duty(state, me))
    if not (me.burdens or script.goals_wait_for_cues) and me.id < script.cast:
        script.duties[me.id] = duty
    return duty


def deadline_of(state: BaseState[Any], me: BaseFighter) -> float:
    return duty_of(state, me).purpose.deadline if state.script.goals else inf


def _duty(state: BaseState[Any], me: BaseFighter) -> Duty:
    purpose = purpose_of(state, me.side)
    errand = purpose.errand_of(state, me)
    harmful = frozenset(id for id in purpose.harmful if id != errand)
    exits = (e.zone for e in purpose.exits if e.who.includes(state, me) and e.zone != errand)
    is_a_ward = purpose.guards(state, me)
    ring = state.script.ring
    minds_the_board = state.ground and (is_a_ward or purpose.has_time or ring is not None)
    return Duty(
        me.side,
        purpose,
        errand,
        is_a_ward,
        harmful,
        shunned=harmful.union(exits),
        picks_targets=bool(purpose.quarry or purpose.runners or ring is not None),
        has_tasks=bool(errand is not None or purpose.snares or minds_the_board),
    )
