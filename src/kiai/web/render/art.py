"""The drawings: figures, things and places. An address says all that goes into one."""

import re
from collections.abc import Iterator
from functools import lru_cache
from random import Random
from typing import Literal

import msgspec

from kiai.contract.signatures import COLORS
from kiai.errors import NoSuchLink
from kiai.kernel.looks import OBJECTS, Look
from kiai.kernel.scenery import PLACES, drawn_place
from kiai.kernel.schema import choices_of, fields_of
from kiai.web.entrances import root
from kiai.web.render.pages import TEMPLATES, macro

MEDIA_TYPE = "image/svg+xml"


def figure_path(look: Look, part: Literal["face", "poses"], glow: str | None = None) -> str:
    """`glow` is a form's color, which its hair takes."""
    *keys, extras = msgspec.structs.astuple(look)
    return f"figure/{'.'.join([*keys, '-'.join(extras), (glow or '').replace('#', '_')])}/{part}"


def _poses_of(look: Look) -> str:
    return f"{root()}/art/{figure_path(look, 'poses')}"


TEMPLATES.filters["poses"] = _poses_of
TEMPLATES.filters["sky"] = lambda place: (
    f"{root()}/art/{place_path(drawn_place(place) or '', 'sky')}"
)
TEMPLATES.globals["COLORS"] = COLORS
TEMPLATES.globals["LOOKS"] = {
    key: [each for each in choices_of(field.type) if each not in (*OBJECTS, "flame")]
    for key, field in fields_of(Look).items()
}


def place_path(place: str, part: Literal["sky", "ground"]) -> str:
    return f"place/{place.replace(' ', '-')}/{part}"


@lru_cache(maxsize=512)
def drawing(path: str) -> str:
    match path.strip("/").split("/"):
        case ["figure", code, "face" | "poses" as part]:
            svg = macro("art/figure.svg", part, *_look_in(code))
        case ["place", name, "sky" | "ground" as part] if name.replace("-", " ") in PLACES:
            svg = macro("art/places.svg", part, name, Sketch(name))
        case _:
            raise NoSuchLink
    return re.sub(r">\s+<", "><", " ".join(svg.split()))


def _look_in(code: str) -> tuple[Look, str]:
    try:
        *keys, extras, glow = code.split(".")
        given = dict(zip(Look.__struct_fields__, [*keys, extras.split("-")], strict=True))
        look = msgspec.convert(given, Look)
    except (ValueError, msgspec.ValidationError):
        raise NoSuchLink from None
    if not re.fullmatch(r"[a-z]{0,20}|_[0-9a-f]{3,6}", glow):
        raise NoSuchLink
    return look, glow.replace("_", "#")


class Sketch:
    """What is left to chance in a place, the same each time. A sky is 1,600 by 400."""

    def __init__(self, seed: str) -> None:
        self._random = Random(seed)

    def spots(self, count: int, width: int, height: int) -> Iterator[tuple[int, int, float]]:
        """Spread from left to right, each with a scale."""
        chance = self._random.random
        for place in range(count):
            x, y = (place + 0.15 + 0.7 * chance()) * width / count, chance() * height
            yield round(x), round(y), round(0.6 + 0.6 * chance(), 2)

    def ridge(self, shape: Literal["peaks", "mesas", "hills"], count: int, height: int) -> str:
        step, path = 1_600 // count, "M-60 400"
        for x, _, scale in self.spots(count, 1_600, 0):
            top, half, low = 400 - round(height * scale / 1.2), step // 2, 400 - height // 8
            path += {
                "peaks": f"L{x - half // 3} {(top + low) // 2 - 12}l8 6L{x} {top}L{x + half} {low}",
                "mesas": (
                    f"L{x - half // 2 - 24} {low}l16 -{(low - top) // 3}L{x - half // 2} {top}"
                    f"h{half}l7 {(low - top) // 2}l12 4L{x + half // 2 + 34} {low}"
                ),
                "hills": f"Q{x - half // 2} {2 * top - low} {x + half} {low}",
            }[shape]
        return f"{path}L1660 400z"
