"""Each function takes a stored state one version on. None imports a rule."""

from typing import Any


def abilities_join_the_powers(state: dict[str, Any]) -> dict[str, Any]:
    """Version 1 kept an encounter's own abilities apart, and a copy of every bundled one."""
    state.pop("abilities", None)
    state["powers"] = state.get("powers", {}) | {"ability": state.pop("own_abilities", [])}
    return state
