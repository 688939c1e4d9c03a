"""The picture that an encounter names as its backdrop."""

import os
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from kiai.encounter.walk import TOP
from kiai.errors import Refused
from kiai.kernel.scenery import Scenery
from kiai.pictures import BACKDROP, picture_in, size_of_backdrop

_SCENE = TOP.key("scene")


def file_of(scene: Scenery, folder: Path) -> Path:
    """A link that leads out of the folder is as much outside it as a path that does."""
    file = folder / (name := scene.picture or "")
    if not os.path.isfile(file):  # noqa: PTH113 - `is_file` raises on an overlong name
        raise Refused(f'There is no picture "{name}" beside the encounter.')
    if file.resolve().parent != folder.resolve():
        raise Refused(f'"{name}" leads outside the encounter\'s folder.')
    return file


def with_its_grid(scene: Any, folder: Path, *, has_a_board: bool) -> Any:
    """The scene, with the columns and rows of its picture written out."""
    try:
        size = size_of_backdrop(picture_in(file_of(scene, folder), BACKDROP))
    except Refused as refusal:
        raise Refused.of([_SCENE.key("backdrop").problem(str(refusal))]) from None
    if grid := scene.grid_of(*size):
        return replace(scene, columns=grid[0], rows=grid[1])
    if has_a_board:
        message = "It is missing. How many squares wide is the picture?"
        raise Refused.of([_SCENE.key("columns").problem(message)])
    return scene
