"""Whom a tactician must keep alive, and whom it must not hurt."""

from typing import Any

from kiai.contract.duties import duty_of
from kiai.kernel.powers.set_pieces import pierced

FOR_A_WARD = 6  # what the health of one who must not fall counts for


def is_a_ward(state: Any, me: Any) -> bool:
    return bool(state.script.goals) and duty_of(state, me).is_a_ward


def must_protect(state: Any, me: Any, other: Any) -> bool:
    """Whether the other is a ward of `me`'s side, whichever side they are on."""
    return bool(state.script.goals) and duty_of(state, me).purpose.guards(state, other)


def is_spared(state: Any, me: Any, other: Any) -> bool:
    """Whether they are a friend, or a bystander whom no goal of the side's wants down."""
    if not other.bystander:
        is_a_friend: bool = other.side == me.side
        return is_a_friend
    return not any(other in who.everyone(state) for who in duty_of(state, me).purpose.quarry)


def would_pierce_a_friend(state: Any, me: Any, target: Any) -> bool:
    return any(is_spared(state, me, each) for each in pierced(state, me, target))
