"""The survivors of a fight, wounds included, as the start of a new encounter file."""

from typing import Any

import msgspec
import tomli_w
from msgspec.structs import replace

from kiai.errors import Refused
from kiai.kernel.sheets import MAX_NAME, MAX_NOTE
from kiai.kernel.state import BaseFighter, BaseState
from kiai.kernel.system import AnySystem

_ADVICE = "# The survivors of a fight. Add a [[fighter]] for each of their next opponents.\n"


def survivors(system: AnySystem, state: BaseState[Any]) -> str:
    standing = {fighter.character: fighter for fighter in reversed(state.standing())}
    if not standing:
        raise Refused("Nobody is left standing.")
    encounter = {
        "system": system.id,
        "title": f"After: {state.title}"[:MAX_NOTE] if state.title else "The survivors",
        **({"rules": rules} if (rules := msgspec.to_builtins(state.rules)) else {}),
        **system.tables(state),
        "fighter": [_sheet(system, state, standing[id]) for id in sorted(standing)],
    }
    return _ADVICE + tomli_w.dumps(encounter)


def _sheet(system: AnySystem, state: BaseState[Any], fighter: BaseFighter) -> Any:
    sheet = replace(
        system.survivors_sheet(state, fighter),
        name=state.fighters[fighter.character].name[-MAX_NAME:],  # its number must stay
        side=fighter.side,
        now=system.lasting_meters(state, fighter),
        count=None,
        at=None,
        hidden=False,
        surprised=False,
    )
    return msgspec.to_builtins(sheet)
