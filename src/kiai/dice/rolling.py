"""Rolling an expression, with its working."""

import operator
from collections.abc import Callable, Sequence

from msgspec import Struct

from kiai.dice.expression import Brackets, Chain, Constant, Negative, Node, Pool
from kiai.dice.notation import parse
from kiai.dice.roller import MAX_LISTED, Roller, tally_of, total_of
from kiai.errors import DiceError
from kiai.names import counted

_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}
_UNSEEDED = Roller()
_MAX_SIDES_TALLIED = 20


class Roll(Struct, frozen=True):
    """A rolled expression. In `working`, dice that do not count stand in round brackets."""

    total: int
    read_as: str
    working: str
    comment: str


def roll(expression: str, *, seed: int | None = None, faces: Sequence[int] | None = None) -> Roll:
    """Roll dice notation such as "3d6+4", or work it out from the `faces` of real dice."""
    parsed = parse(expression)
    if faces is None:
        total, working = _work(parsed.root, _UNSEEDED if seed is None else Roller(seed))
    else:
        given = _GivenFaces(faces)
        total, working = _work(parsed.root, given)
        if given.used < len(faces):
            used = counted(given.used, "face")
            raise DiceError(f"{parsed.root} uses {used}, but {len(faces)} were given.")
    return Roll(total, str(parsed.root), working, parsed.comment)


def check_faces(faces: Sequence[int], sides: int) -> None:
    for face in faces:
        if not 1 <= face <= sides:
            raise DiceError(f"A d{sides} cannot show {face}.")


class _GivenFaces:
    def __init__(self, given: Sequence[int]) -> None:
        self.given = given
        self.used = 0

    def faces(self, count: int, sides: int) -> Sequence[int]:
        start, self.used = self.used, self.used + count
        if self.used > len(self.given):
            needed = counted(self.used, "face")
            raise DiceError(f"That roll needs at least {needed}, not {len(self.given)}.")
        faces = self.given[start : self.used]
        check_faces(faces, sides)
        return faces

    def tally(self, count: int, sides: int) -> list[int]:
        return tally_of(self.faces(count, sides), sides)


def _work(node: Node, dice: Roller | _GivenFaces) -> tuple[int, str]:
    match node:
        case Pool():
            return _roll_pool(node, dice)
        case Constant(value):
            return value, str(value)
        case Negative(inner):
            total, working = _work(inner, dice)
            return -total, f"-{working}"
        case Brackets(inner):
            total, working = _work(inner, dice)
            return total, f"({working})"
        case Chain(first, rest):
            total, working = _work(first, dice)
            for sign, operand in rest:
                value, shown = _work(operand, dice)
                if sign == "/" and value == 0:
                    raise DiceError(f"{node} divides by zero.")
                total, working = _OPERATIONS[sign](total, value), f"{working} {sign} {shown}"
            return total, working


def _roll_pool(pool: Pool, dice: Roller | _GivenFaces) -> tuple[int, str]:
    if pool.plain and pool.count > MAX_LISTED:
        return _summary(dice.tally(pool.count, pool.sides))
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
        return _summary(tally_of(faces, pool.sides))
    return sum(faces), f"[{' '.join([*map(str, faces), *(f'({face})' for face in ignored)])}]"


def _reroll(pool: Pool, faces: list[int], dice: Roller | _GivenFaces) -> list[int]:
    """Reroll `faces` in place, and return those that were thrown away."""
    discarded = []
    while places := [place for place, face in enumerate(faces) if face == pool.reroll]:
        discarded += [pool.reroll] * len(places)
        for place, face in zip(places, dice.faces(len(places), pool.sides), strict=True):
            faces[place] = face
        if not pool.reroll_until_gone:
            break
    return discarded


def _summary(tally: Sequence[int]) -> tuple[int, str]:
    total = total_of(tally)
    if len(tally) > _MAX_SIDES_TALLIED:
        return total, f"[{sum(tally):,} dice adding up to {total:,}]"
    shown = (f"{count:,} x {face}" for face, count in enumerate(tally, start=1) if count)
    return total, f"[{'; '.join(shown)}]"
