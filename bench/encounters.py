"""Encounters made from the bundled ones."""

from typing import Any

from kiai.encounter import files
from kiai.encounter.loading import Encounter, from_tables

MIRRORED = {
    "zt": ("joe-vs-bloggins", 0),
    "combo": ("nappa-outnumbered", 2),
    "fireball": ("neo-cell", 0),
}


def _tables(name: str) -> dict[str, Any]:
    return files.loads(files.read_text(files.examples()[name], name))


def mirror(system: str, count: int = 1) -> Encounter:
    """Joe, Goku or Kaku, against an exact copy."""
    name, place = MIRRORED[system]
    tables = _tables(name)
    sheet = {key: value for key, value in tables["fighter"][place].items() if key != "at"}
    sides = [sheet | {"name": side, "side": side, "count": count} for side in ("Red", "Blue")]
    return from_tables(tables | {"fighter": sides}, name)
