"""A face for a fighter who has no portrait: a crest and a mark, both drawn from their name."""

import hashlib
import re
import zlib
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from math import cos, pi, sin
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from kiai.web.entrances import root

LONGEST_MARK = 4
_HUES = 2, 205, 48, 275, 130, 325, 172, 26, 238

_EMBLEM = Markup(
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-50 -50 100 100">'
    '<path d="M-50-50h100v100h-100z" fill="hsl({hue} 55% 24%)"/>'
    '<path d="M{crest}z" fill="hsl({hue} 85% 58%)"/>'
    '<circle cy="12" r="31" fill="hsl({hue} 60% 14%)" stroke="hsl({hue} 90% 76%)" '
    'stroke-width="3"/>'
    '<text y="{baseline}" text-anchor="middle" fill="#fff" font-size="{size}" font-weight="900" '
    'font-style="italic" font-family="system-ui, sans-serif">{mark}</text></svg>'
)


def unnumbered(name: str) -> str:
    """The name without the number that tells one of a group from the others."""
    return re.sub(r" \d+$", "", name)


def _marks_for(name: str) -> list[str]:
    kind = unnumbered(name)
    number, words = name[len(kind) :].strip(), re.findall(r"[^\W_]+", kind) or ["?"]
    initials = "".join(word[0] for word in words[: 1 if number else 2])
    longer = words[0][:2], words[0][0] + words[-1][-1], words[0][:3]
    return [(each + number)[-LONGEST_MARK:] for each in (initials, *longer)]


def _marks(names: tuple[str, ...]) -> dict[str, str]:
    """No two are alike."""
    choices = {name: _marks_for(name) for name in names}
    found: dict[str, str] = {}
    for place in range(len(_marks_for("?"))):
        wanted = {name: each[place] for name, each in choices.items() if name not in found}
        counts = Counter([*wanted.values(), *found.values()])
        found |= {name: mark for name, mark in wanted.items() if counts[mark] == 1}
    spare = (f"#{number}" for number in range(1, len(names) + 1))
    return {name: found.get(name) or next(spare) for name in names}


class Emblem(NamedTuple):
    seed: int
    mark: str

    @property
    def address(self) -> str:
        """It says nothing that the names do not, so it needs no token."""
        return f"{root()}/emblems/{self.seed}/{quote(self.mark, safe='')}"

    def drawn(self) -> str:
        spikes, lean, *lengths = hashlib.sha256(str(self.seed).encode()).digest()
        crest = _crest(lengths[: 5 + spikes % 5], (lean / 255 - 0.5) / 2)
        size = (40, 31, 23, 18)[len(self.mark) - 1]
        points = " ".join(f"{x:.0f} {y:.0f}" for x, y in crest)
        hue = _HUES[self.seed % len(_HUES)]
        return _EMBLEM.format(
            hue=hue, crest=points, size=size, baseline=12 + size // 3, mark=self.mark
        )


@lru_cache(maxsize=64)
def emblems_of(names: tuple[str, ...], grouped: frozenset[str] = frozenset()) -> dict[str, Emblem]:
    """A group shares a crest. A later name steps on to a hue that is free, while any is."""
    seeds: dict[str, int] = {}
    kinds = {name: unnumbered(name) if name in grouped else name for name in names}
    for kind in dict.fromkeys(kinds.values()):
        taken, own = {each % len(_HUES) for each in seeds.values()}, zlib.crc32(kind.encode())
        free = (own + step for step in range(len(_HUES)) if (own + step) % len(_HUES) not in taken)
        seeds[kind] = next(free, own)
    return {name: Emblem(seeds[kinds[name]], mark) for name, mark in _marks(names).items()}


def _crest(lengths: list[int], lean: float) -> Iterable[tuple[float, float]]:
    """Spikes around the upper half of the disc."""

    def at(step: float, radius: float, turn: float = 0) -> tuple[float, float]:
        angle = pi * (0.85 + 1.3 * step / len(lengths)) + turn
        return radius * cos(angle), 12 + radius * sin(angle)

    for step, length in enumerate(lengths):
        yield from (at(step, 33), at(step + 0.5, 48 + length / 12, lean))
    yield at(len(lengths), 33)
