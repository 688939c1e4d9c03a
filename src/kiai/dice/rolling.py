"""Rolling an expression, with its working."""

import operator
from collections.abc import Iterator, Sequence
from typing import Protocol

from msgspec import Struct

from kiai.dice.expression import Brackets, Chain, Constant, Labelled, Negative, Node, Pool
from kiai.dice.notation import parse
from kiai.dice.roller import MAX_LISTED, Roller, tally_of, total_of
from kiai.errors import DiceError
from kiai.names import counted

_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv}
_UNSEEDED = Roller()
_MAX_SIDES_TALLIED = 20


class Source(Protocol):
    def faces(self, count: int, sides: int) -> Sequence[int]: ...

    def tally(self, count: int, sides: int) -> Sequence[int]:
        """How many dice show each face."""


class _Thrown(Struct, frozen=True):
    """One pool: the faces that count and those that do not, or else how many showed each."""

    faces: Sequence[int]
    ignored: Sequence[int] = ()
    tally: Sequence[int] = ()

    def __str__(self) -> str:
        if len(self.tally) > _MAX_SIDES_TALLIED:
            return f"[{sum(self.tally):,} dice adding up to {total_of(self.tally):,}]"
        if self.tally:
            shown = (f"{count:,} x {face}" for face, count in enumerate(self.tally, 1) if count)
            return f"[{'; '.join(shown)}]"
        return f"[{' '.join([*map(str, self.faces), *(f'({face})' for face in self.ignored)])}]"


class Roll(Struct, frozen=True):
    """A rolled expression. It is put into words only when they are asked for."""

    total: int
    _root: Node
    comment: str
    _thrown: list[_Thrown]

    @property
    def read_as(self) -> str:
        return str(self._root)

    @property
    def working(self) -> str:
        """Dice that do not count stand in round brackets."""
        return _working(self._root, iter(self._thrown))

    def __str__(self) -> str:
        comment = f"  # {self.comment}" if self.comment else ""
        return f"{self.read_as}: {self.working} = {self.total:,}{comment}"


def roll(expression: str, *, seed: int | None = None, faces: Sequence[int] | None = None) -> Roll:
    """Roll dice notation such as "3d6+4", or work it out from the `faces` of real dice."""
    if faces is None:
        return roll_with(_UNSEEDED if seed is None else Roller(seed), expression)
    given = _GivenFaces(faces)
    rolled = roll_with(given, expression)
    if given.used < len(faces):
        used = counted(given.used, "face")
        raise DiceError(f"{rolled.read_as} uses {used}, but {len(faces)} were given.")
    return rolled


def roll_with(dice: Source, expression: str) -> Roll:
    root, comment = parse(expression)
    thrown: list[_Thrown] = []
    return Roll(_total(root, dice, thrown), root, comment, thrown)


def check_faces(faces: Sequence[int], sides: int) -> None:
    for face in faces:
        if not 1 <= face <= sides:
            raise DiceError(f"A d{sides} cannot show {face}.")


class _GivenFaces:
    def __init__(self, given: Sequence[int]) -> None:
        self.given = given
        self.used = 0

    def faces(self, count: int, sides: int) -> Sequence[int]:
        start = self.used
        self.used += count
        if self.used > len(self.given):
            needed = counted(self.used, "face")
            raise DiceError(f"That roll needs at least {needed}, not {len(self.given)}.")
        faces = self.given[start : self.used]
        check_faces(faces, sides)
        return faces

    def tally(self, count: int, sides: int) -> list[int]:
        return tally_of(self.faces(count, sides), sides)


def _total(node: Node, dice: Source, thrown: list[_Thrown]) -> int:
    """Each pool that it rolls is added to `thrown`."""
    if type(node) is Pool:
        pool = _roll_pool(node, dice)
        thrown.append(pool)
        return total_of(pool.tally) if pool.tally else sum(pool.faces)
    if type(node) is Constant:
        return node.value
    if type(node) is Chain:
        total = _total(node.first, dice, thrown)
        for sign, operand in node.rest:
            try:
                total = _OPERATIONS[sign](total, _total(operand, dice, thrown))
            except ZeroDivisionError:
                raise DiceError(f"{node} divides by zero.") from None
        return total
    assert isinstance(node, Negative | Brackets | Labelled)
    return _total(node.inner, dice, thrown) * (-1 if type(node) is Negative else 1)


def _working(node: Node, thrown: Iterator[_Thrown]) -> str:
    match node:
        case Pool():
            return str(next(thrown))
        case Constant():
            return str(node)
        case Negative(inner):
            return f"-{_working(inner, thrown)}"
        case Brackets(inner):
            return f"({_working(inner, thrown)})"
        case Labelled(inner, label):
            return f"{_working(inner, thrown)} {label}"
        case Chain(first, rest):
            start = _working(first, thrown)
            return " ".join([start, *(f"{sign} {_working(each, thrown)}" for sign, each in rest)])


def _roll_pool(pool: Pool, dice: Source) -> _Thrown:
    if pool.plain:
        if pool.count > MAX_LISTED:
            return _Thrown((), tally=dice.tally(pool.count, pool.sides))
        return _Thrown(dice.faces(pool.count, pool.sides))
    faces = list(dice.faces(pool.count, pool.sides))
    ignored = _reroll(pool, faces, dice) if pool.reroll else []
    fresh: Sequence[int] = faces
    while pool.explode and (exploded := fresh.count(pool.explode)):
        fresh = dice.faces(exploded, pool.sides)
        faces += fresh
    if pool.select:
        faces.sort(reverse=pool.select in ("kh", "dl"))
        kept = pool.selected if pool.select[0] == "k" else len(faces) - pool.selected
        faces, ignored = faces[:kept], faces[kept:] + ignored
    if len(faces) + len(ignored) > MAX_LISTED:
        return _Thrown((), tally=tally_of(faces, pool.sides))
    return _Thrown(faces, ignored)


def _reroll(pool: Pool, faces: list[int], dice: Source) -> list[int]:
    """Reroll `faces` in place, and return those that were thrown away."""
    discarded = []
    while places := [place for place, face in enumerate(faces) if face == pool.reroll]:
        discarded += [pool.reroll] * len(places)
        for place, face in zip(places, dice.faces(len(places), pool.sides), strict=True):
            faces[place] = face
        if not pool.reroll_until_gone:
            break
    return discarded
