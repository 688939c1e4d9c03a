"""Where a fight is: one of the drawn places, or the GM's own picture."""

import re
from pathlib import PurePath
from typing import Annotated, Literal, TypeAlias, get_args

from msgspec import Meta, Struct

from kiai.errors import Refused
from kiai.kernel.records import BoardKind, Record
from kiai.names import keyword, listed, matches, quoted

DrawnPlace: TypeAlias = Literal[
    "wasteland", "city", "tournament ring", "dark alley", "alien shore", "forest", "marsh",
    "glacier", "volcano", "cave",
]  # fmt: skip
PLACES: tuple[DrawnPlace, ...] = get_args(DrawnPlace)
MOST_CELLS = 500
METRES_IN_A_CELL = 2
_PICTURES = ".png", ".jpg", ".jpeg", ".webp"
_NEARLY_SQUARE = 1.08
_Cells = Annotated[int, Meta(ge=1, le=MOST_CELLS)]


def drawn_place(typed: str) -> DrawnPlace | None:
    """None for the name of a picture."""
    if PurePath(typed).suffix.lower() in _PICTURES:
        if re.search(r"[/\\:]", typed):
            raise Refused("A picture must be beside the encounter. Give its name with no folder.")
        return None
    named = [(word, place) for place in PLACES for word in (place, *place.split())]
    words = re.sub(r"^(an?|the) (green )?", "", keyword(typed))
    if len(found := {place for _, place in matches(words, named)}) != 1:
        raise Refused(
            f"{quoted(typed)} is no drawn place, and no PNG, JPEG or WebP file. The places are "
            f"{listed(PLACES)}."
        )
    return found.pop()


class Scenery(Record, frozen=True, kw_only=True):
    """The `[scene]` that every game has. A game may add keys."""

    backdrop: (
        Annotated[str, Meta(min_length=1, max_length=255, extra={"read": drawn_place})] | None
    ) = None
    columns: _Cells | None = None
    rows: _Cells | None = None

    @property
    def picture(self) -> str | None:
        return self.backdrop if self.backdrop and not drawn_place(self.backdrop) else None

    def grid_of(self, width: int, height: int) -> tuple[int, int] | None:
        """The columns and rows of a picture of that size, if they have been given or named."""
        if self.columns or self.rows:
            across = self.columns or round((self.rows or 0) * width / height)
            down = self.rows or round(across * height / width)
            return min(MOST_CELLS, max(1, across)), min(MOST_CELLS, max(1, down))
        for pair in re.findall(
            r"(?<!\d)(\d{1,3}) ?[x×] ?(\d{1,3})(?!\d)", keyword(self.backdrop or "")
        ):
            across, down = map(int, pair)
            is_a_grid = 0 < across <= width / 10 and 0 < down <= MOST_CELLS >= across
            if is_a_grid and 1 / _NEARLY_SQUARE < width * down / (height * across) < _NEARLY_SQUARE:
                return across, down
        return None


class Backdrop(Struct, frozen=True):
    """A picture's name is left out, since it may give something away."""

    place: DrawnPlace
    is_a_picture: bool = False
    extent: tuple[float, float, int, int] | None = None
    """Where a picture lies on the board: its left, top, width and height."""

    @classmethod
    def of(cls, scene: Scenery, ground: BoardKind | None) -> "Backdrop":
        if place := drawn_place(scene.backdrop or PLACES[0]):
            return cls(place)
        if not (ground and scene.columns and scene.rows):
            return cls(PLACES[0], is_a_picture=True)
        cell, across, down = METRES_IN_A_CELL if ground == "plane" else 1, scene.columns, scene.rows
        left, top = (-cell * (each // 2 + 0.5) for each in (across, down))
        return cls(PLACES[0], True, (left, top, cell * across, cell * down))
