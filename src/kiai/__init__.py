"""Kiai, the referee for Dragon Ball tabletop fights.

What is exported here is the whole Python API (docs/api.md). Everything else is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kiai.dice.odds import odds
    from kiai.dice.rolling import roll
    from kiai.encounter.loading import load
    from kiai.errors import KiaiError
    from kiai.sim.running import simulate
    from kiai.table.table import Table

__all__ = ["KiaiError", "Table", "load", "odds", "roll", "simulate"]

# Each is imported on first use, so that rolling 3d6 does not wait for three systems.
_HOMES = {
    "KiaiError": "kiai.errors",
    "Table": "kiai.table.table",
    "load": "kiai.encounter.loading",
    "odds": "kiai.dice.odds",
    "roll": "kiai.dice.rolling",
    "simulate": "kiai.sim.running",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'kiai' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
