"""The dice of a saga's line: Kiai's own, or the faces that someone has rolled."""

import re
from collections.abc import Sequence

from kiai.contract.pursuits import ROLLED
from kiai.dice.rolling import check_faces
from kiai.errors import Refused, blaming
from kiai.kernel.dice import SeededDice
from kiai.values import whole_number


class LineDice:
    """Given faces are used in the order typed, and must then serve for every roll."""

    def __init__(self, typed: str = "") -> None:
        with blaming(ROLLED):
            self.left = [whole_number(word) for word in re.split(r"[\s,+()\[\]]+", typed) if word]
        self.were_rolled = False
        self.by_hand, self._seeded = bool(self.left), SeededDice(0)

    def seed(self, seed: str) -> None:
        self._seeded, self.were_rolled = SeededDice(seed), False

    def faces(
        self, who: int, purpose: str, count: int, sides: int, marked: str = ""
    ) -> Sequence[int]:
        self.were_rolled = True
        if not self.by_hand:
            return self._seeded.faces(who, purpose, count, sides)
        faces = self.left[:count]
        self.left = self.left[count:]
        faces = [100 if (face, sides) == (0, 100) else face for face in faces]  # as dice show it
        with blaming(ROLLED):
            if len(faces) < count:
                first = f", with the {marked} die first" if marked else ""
                raise Refused(f"It also needs {count}d{sides}{first}. Roll, and add the faces.")
            check_faces(faces, sides)
        return faces

    def total(self, who: int, purpose: str, count: int, sides: int) -> tuple[int, Sequence[int]]:
        faces = self.faces(who, purpose, count, sides)
        return sum(faces), faces
