"""Reading dice notation. Whatever is not a comment either parses or is refused."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from kiai.dice.expression import Brackets, Chain, Constant, Labelled, Negative, Node, Pool
from kiai.dice.labels import LETTERS, OTHER_DIE_LETTERS, SIGNS, part
from kiai.dice.roller import MAX_DICE
from kiai.errors import DiceError

MAX_LENGTH = 1_000
MAX_DEPTH = 32
MAX_SIDES = 1_000
MAX_HANDLED_DICE = 100_000  # with keep, explode or reroll, each die is looked at

_NUMBER = r"(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9])|[0-9]+)"
_CONSTANT = re.compile(_NUMBER)
_DICE = re.compile(rf"({_NUMBER})?\s*(?:[dw]|[{OTHER_DIE_LETTERS}](?=[0-9%]))({_NUMBER}|%)?")
_BONUS_DICE = re.compile(rf"\+\s*({_NUMBER})\s*b")
_OPTION = re.compile(rf"(!)|(k[hl]?|[dp][hl]|d|e|r[or]?)(?![a-z])\s*({_NUMBER})?")
_ADD, _MULTIPLY = re.compile(r"[-+]"), re.compile(r"[*/]")
_OPEN = re.compile(r"\(")
_CLOSE = re.compile(r"\)")
_SPACE = re.compile(r"\s*")
_LESS_SOME = re.compile(rf"-\s*({_NUMBER})?([lh])(?![a-z])")
_SELECTIONS = {"k": "kh", "d": "dl", "pl": "dl", "ph": "dh"}


class Expression(NamedTuple):
    root: Node
    comment: str


@lru_cache(maxsize=256)
def parse(text: str) -> Expression:
    if len(text) > MAX_LENGTH:
        raise DiceError(f"A dice expression may have at most {MAX_LENGTH:,} characters.")
    formula, labels, comment = part(text)
    if not formula.strip():
        raise DiceError("There is nothing to roll. Start with the dice, as in 3d6+4.")
    return Expression(_Parser(formula, labels).whole(), comment)


def _number(digits: str) -> int:
    return int(digits.replace(",", ""))


class _Parser:
    def __init__(self, formula: str, labels: dict[int, str]) -> None:
        self.typed = formula.strip()
        self.text = formula.translate(SIGNS).translate(LETTERS)
        self.labels = labels
        self.at = len(formula) - len(formula.lstrip())
        self.depth = 0
        self.pools: list[Pool] = []

    def whole(self) -> Node:
        root = self.sum()
        if self.at < len(self.text):
            raise self.unreadable()
        if sum(pool.count for pool in self.pools) > MAX_DICE:
            raise DiceError(f"A roll may have at most 10^12 ({MAX_DICE:,}) dice.")
        if sum(pool.count for pool in self.pools if not pool.plain) > MAX_HANDLED_DICE:
            raise DiceError(
                f"With keep, explode or reroll, a roll has at most {MAX_HANDLED_DICE:,} dice."
            )
        return root

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
            if pattern is not _SPACE:
                self.take(_SPACE)
        return found

    def sum(self) -> Node:
        return self.chain(_ADD, self.product)

    def product(self) -> Node:
        return self.chain(_MULTIPLY, self.signed)

    def chain(self, signs: re.Pattern[str], operand: Callable[[], Node]) -> Node:
        first, rest = operand(), []
        while sign := self.take(signs):
            rest.append((sign[0], operand()))
            if rest[-1] == ("/", Constant(0)):
                raise DiceError(f'"{self.typed}" divides by zero.')
        return Chain(first, tuple(rest)) if rest else first

    def signed(self) -> Node:
        sign = self.take(_ADD)
        return Negative(self.term()) if sign and sign[0] == "-" else self.term()

    def term(self) -> Node:
        node = self.atom()
        ended = self.at == len(self.text)
        for start in [start for start in self.labels if start < self.at or ended]:
            node = Labelled(node, self.labels.pop(start))
        return node

    def atom(self) -> Node:
        if self.take(_OPEN):
            return self.brackets()
        if dice := self.take(_DICE):
            self.pools.append(self.pool(dice[1], dice[2]))
            return self.pools[-1]
        if constant := self.take(_CONSTANT):
            return Constant(_number(constant[0]))
        raise self.unreadable()

    def brackets(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise DiceError(f"Brackets may be at most {MAX_DEPTH} deep.")
        inner = self.sum()
        if self.at == len(self.text):
            raise DiceError(f'"{self.typed}" opens a bracket and never closes it.')
        if not self.take(_CLOSE):
            raise self.unreadable()
        self.depth -= 1
        return Brackets(inner)

    def pool(self, count: str | None, sides: str | None) -> Pool:
        if not count and not sides:
            raise DiceError('A "d" needs a number of dice or of sides, as in 4D or d20.')
        pool = Pool(_number(count or "1"), 100 if sides == "%" else _number(sides or "6"))
        if not 1 <= pool.sides <= MAX_SIDES:
            raise DiceError(f"A die has from 1 to {MAX_SIDES:,} sides.")
        if not sides and (bonus := list(iter(lambda: self.take(_BONUS_DICE), None))):
            extra = sum(_number(dice[1]) for dice in bonus)
            return Pool(pool.count + extra, 6, select="kh", selected=pool.count)
        while option := self.take(_OPTION):
            if option[1]:
                pool = _exploding(pool, pool.sides)
            else:
                pool = _with_option(pool, option[2], option[3])
        if less := self.take(_LESS_SOME):
            pool = _with_option(pool, f"d{less[2]}", less[1])
        return pool

    def unreadable(self) -> DiceError:
        rest = self.text[self.at :]
        if not rest:
            return DiceError(f'"{self.typed}" stops short: a number or dice must come next.')
        if rest[0] in "<>=":
            hint = "Kiai adds dice up; it does not compare them or count successes."
        elif re.match(r"[.,][0-9]", rest):
            hint = "Only whole numbers can be used."
        elif re.match(r"[0-9]*b\b", rest):
            hint = "Bonus dice follow test dice, as in 4D+3B."
        else:
            hint = "Join terms with + - * or /, and put # before a comment."
        return DiceError(f'Cannot read "{self.typed[-len(rest) :]}" in "{self.typed}". {hint}')


def _with_option(pool: Pool, option: str, digits: str | None) -> Pool:
    if option == "r":
        raise DiceError(
            'A bare "r" differs between tools. Write "ro" to reroll once, as in 4d6ro1, '
            'or "rr" to reroll until the face is gone.'
        )
    if digits is None and option[-1] in "hl":
        digits = "1"
    if digits is None:
        raise DiceError(f'"{option}" needs a number after it, as in 4d6{option}1.')
    number = _number(digits)
    if option == "e":
        return _exploding(pool, number)
    if option in ("ro", "rr"):
        _check_face(pool, number, "reroll", already=pool.reroll, endless=option == "rr")
        return replace(pool, reroll=number, reroll_until_gone=option == "rr")
    if pool.select:
        raise DiceError(f"{pool} already keeps or drops dice; it can do so only once.")
    if number > pool.count:
        raise DiceError(f"{pool} has too few dice to keep or drop {number:,}.")
    return replace(pool, select=_SELECTIONS.get(option, option), selected=number)


def _exploding(pool: Pool, face: int) -> Pool:
    _check_face(pool, face, "explode", already=pool.explode, endless=True)
    return replace(pool, explode=face)


def _check_face(pool: Pool, face: int, verb: str, *, already: int, endless: bool) -> None:
    if already:
        raise DiceError(f"{pool} can {verb} on only one face.")
    if not 1 <= face <= pool.sides:
        raise DiceError(f"A d{pool.sides} has no {face} to {verb}.")
    if endless and pool.sides == 1:
        raise DiceError(f"A d1 would {verb} for ever.")
