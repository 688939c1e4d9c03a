"""Fair dice at any scale. Every die is really sampled: there is no bell curve here."""

import random
from collections.abc import Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from numpy.random import Generator

MAX_DICE = 10**12
"""Well short of 10**17, near which NumPy's multinomial goes silently wrong."""

MAX_LISTED = 100
"""Past this many dice, faces are summarised."""

_MAX_ONE_BY_ONE = 2_000


@cache
def _faces_of_bytes(sides: int) -> tuple[bytes, bytes]:
    """Each byte's face, and the top bytes that must be dropped to keep the faces equally likely."""
    return bytes(byte % sides + 1 for byte in range(256)), bytes(range(256 - 256 % sides, 256))


class Roller:
    """A seeded stream of dice."""

    def __init__(self, seed: int | str | None = None) -> None:
        self._random = random.Random(seed)
        self._spare: dict[int, bytes] = {}

    def faces(self, count: int, sides: int) -> Sequence[int]:
        """Each die's face, in the order rolled."""
        if sides > 255:
            return [self._random.randrange(sides) + 1 for _ in range(count)]
        spare = self._spare.get(sides, b"")
        while len(spare) < count:
            spare += self._random.randbytes(count + 256).translate(*_faces_of_bytes(sides))
        self._spare[sides] = spare[count:]
        return spare[:count]

    def tally(self, count: int, sides: int) -> list[int]:
        """How many dice show 1, how many 2, and so on."""
        if count <= _MAX_ONE_BY_ONE:
            return tally_of(self.faces(count, sides), sides)
        counts: list[int] = self._numpy.multinomial(count, [1 / sides] * sides).tolist()
        return counts

    def total(self, count: int, sides: int) -> int:
        if count <= _MAX_ONE_BY_ONE:
            return sum(self.faces(count, sides))
        return total_of(self.tally(count, sides))

    @cached_property
    def _numpy(self) -> "Generator":
        from numpy.random import default_rng  # slow to load, and most rolls never need it

        return default_rng(self._random.getrandbits(128))


def tally_of(faces: Sequence[int], sides: int) -> list[int]:
    tally = [0] * sides
    for face in faces:
        tally[face - 1] += 1
    return tally


def total_of(tally: Sequence[int]) -> int:
    return sum(face * count for face, count in enumerate(tally, start=1))
