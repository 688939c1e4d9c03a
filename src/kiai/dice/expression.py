"""A dice expression once it has been read. `str` of any node says how it was read."""

from collections.abc import Iterator
from typing import TypeAlias

from msgspec import Struct


class Constant(Struct, frozen=True):
    value: int

    def __str__(self) -> str:
        return str(self.value)


class Pool(Struct, frozen=True):
    """Like dice, which are first rerolled, then explode, and are then kept or dropped."""

    count: int
    sides: int
    reroll: int = 0
    reroll_until_gone: bool = False
    explode: int = 0
    select: str = ""  # kh, kl, dh or dl: keep or drop the highest or lowest
    selected: int = 0

    @property
    def plain(self) -> bool:
        return not (self.reroll or self.explode or self.select)

    def __str__(self) -> str:
        text = f"{self.count}d{self.sides}"
        if self.reroll:
            text += f"{'rr' if self.reroll_until_gone else 'ro'}{self.reroll}"
        if self.explode:
            text += "!" if self.explode == self.sides else f"e{self.explode}"
        return f"{text}{self.select}{self.selected}" if self.select else text


class Negative(Struct, frozen=True):
    inner: "Node"

    def __str__(self) -> str:
        return f"-{self.inner}"


class Brackets(Struct, frozen=True):
    inner: "Node"

    def __str__(self) -> str:
        return f"({self.inner})"


class Labelled(Struct, frozen=True):
    inner: "Node"
    label: str

    def __str__(self) -> str:
        return f"{self.inner} [{self.label}]"


class Chain(Struct, frozen=True):
    """Operations of one precedence, worked from left to right."""

    first: "Node"
    rest: "tuple[tuple[str, Node], ...]"

    def __str__(self) -> str:
        return " ".join([str(self.first), *(f"{sign} {node}" for sign, node in self.rest)])


Node: TypeAlias = Constant | Pool | Negative | Brackets | Labelled | Chain


def pools_in(node: Node) -> Iterator[Pool]:
    match node:
        case Pool():
            yield node
        case Negative(inner) | Brackets(inner) | Labelled(inner):
            yield from pools_in(inner)
        case Chain(first, rest):
            for operand in (first, *(operand for _, operand in rest)):
                yield from pools_in(operand)
