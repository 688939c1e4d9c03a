"""The files that a saga's line may name."""

from collections.abc import Callable
from typing import Any, TypeAlias

from kiai.errors import Refused

SheetFiles: TypeAlias = Callable[[str], dict[str, Any]]
"""Finds the tables of a file that a line names, as far as this front end lets it."""


def no_files(name: str) -> dict[str, Any]:
    raise Refused("No file can be read from here.")
