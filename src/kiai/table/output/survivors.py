"""The survivors of a fight, wounds included, as the start of a new encounter file."""

from typing import Any

import msgspec
import tomli_w

from kiai.contract.system import AnySystem
from kiai.encounter.leavers import leavers, wound_up
from kiai.encounter.sheets import borrowed_tables, self_contained, tables_from
from kiai.errors import Refused
from kiai.kernel.effects import described
from kiai.kernel.records import MAX_NOTE
from kiai.kernel.state import BaseState
from kiai.names import listed

_ADVICE = "# The survivors of a fight. Add a [[fighter]] for each of their next opponents.\n"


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


def left_out(system: AnySystem, state: BaseState[Any]) -> str:
    """A sentence on those who are not among the survivors, and one on what does not last."""
    state = wound_up(system, state)
    standing = {fighter.character for fighter in state.standing()}
    fallen = [f for f in state.fighters if f.part_of is None and f.id not in standing]
    ended = [f"{f.name}'s {each}" for f in state.standing() for each in described(f.effects)]
    gone = [f"{f.name} ({'never came' if f.offstage else f.out})" for f in fallen]
    sentences = {"Left out": gone, "Ends with the fight": ended}
    return " ".join(f"{lead}: {listed(items)}." for lead, items in sentences.items() if items)


def _shortened(note: str) -> str:
    return note if len(note) <= MAX_NOTE else f"{note[: MAX_NOTE - 3]}..."
