"""A saga's commands that only one game has, such as training."""

import re
from abc import abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar

from kiai.commands.command import Command, Context, Ids
from kiai.commands.reading import Given, Words
from kiai.contract.growth import Career
from kiai.errors import Refused
from kiai.kernel.fight import AnyFight
from kiai.kernel.offers import AnyField, Target, Text

ROLLED = "rolled"
"""The word that comes before real dice in a line, and their field."""


def take_rolled(words: Words) -> Given:
    """Any real dice, from the end of a line."""
    if not (found := re.fullmatch(rf"(?i)(.*?),?(?:^| ){ROLLED} (\W*\d.*)", " ".join(words.left))):
        return {}
    words.left[:] = found[1].split()
    return {ROLLED: found[2]}


class Downtime(Context):
    """A saga, as far as a pursuit needs one."""

    @abstractmethod
    def who_field(self) -> Target: ...

    @abstractmethod
    def pursue(self, pursuit: "Pursuit") -> None:
        """Play it for each whom it names."""


class Pursuit(Command[Downtime], frozen=True, kw_only=True):
    dice: ClassVar[str] = ""
    """What it rolls, in words."""
    own_fields: ClassVar[tuple[AnyField, ...]] = ()

    who: Ids
    rolled: str = ""

    @classmethod
    def fields(cls, at: Downtime) -> Iterable[AnyField]:
        yield from (at.who_field(), *cls.own_fields)
        if cls.dice:
            yield Text(ROLLED, f"real dice ({cls.dice})")

    @classmethod
    def read(cls, at: Downtime, words: Words) -> Given:
        given: Given = {"who": at.take_who(words)}
        given |= take_rolled(words) if cls.dice else {}
        if (fields := cls.read_own(words.rest())) is None:
            raise Refused(f'Write it as "{cls.how_to_type()}".')
        return given | fields

    @classmethod
    def read_own(cls, text: str) -> Given | None:
        """Its own fields, or None if the text is not as `usage` has it."""
        return None if text else {}

    def run(self, at: Downtime) -> None:
        at.pursue(self)

    def forecast(self, career: "Career[Any]") -> str:
        """What it would bring, for a form to say beforehand."""
        return ""

    @abstractmethod
    def pursue(self, fight: AnyFight, career: "Career[Any]") -> "Career[Any]":
        """The character is alone in `fight`, which rolls their dice and tells what happens."""
