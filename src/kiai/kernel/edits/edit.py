"""What an edit is, whom it touches, and the dice that stand in for its numbers."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct

from kiai.dice.roller import tally_of
from kiai.dice.rolling import Roll, roll_with
from kiai.errors import Refused
from kiai.kernel.dice import BY_THE_GM
from kiai.kernel.fight import AnyFight
from kiai.kernel.state import REMOVED, BaseFighter, BaseState, Piece
from kiai.names import PLAIN_SIGNS, fold


class Edit(Struct, frozen=True, tag_field="do", omit_defaults=True):
    """It holds ids and typed values, and needs only a fight. Its tag is stored in saves."""

    @abstractmethod
    def apply(self, fight: AnyFight) -> None:
        """Change the fight, or refuse. `Fight.edit` calls it."""


def present(
    state: BaseState[Any],
    ids: tuple[int, ...],
    *,
    removed_too: bool = False,
    offstage_too: bool = False,
) -> list[Piece]:
    """The pieces, which in a replay may not be there any more.

    A side or a group means those of them who have come in, if any have.
    """
    if any(not -len(state.things) <= id < len(state.fighters) for id in ids):
        raise Refused("Someone whom it names has not been added.")
    pieces = [state.piece(id) for id in ids]
    for piece in pieces:
        if piece.out == REMOVED and not removed_too:
            raise Refused(f"{piece.name} has been removed.")
    return pieces if offstage_too else [each for each in pieces if not each.offstage] or pieces


def fighters_among(
    state: BaseState[Any], ids: tuple[int, ...], *, offstage_too: bool = False
) -> list[BaseFighter]:
    pieces = present(state, ids, offstage_too=offstage_too)
    fighters = [piece for piece in pieces if isinstance(piece, BaseFighter)]
    if not fighters:
        raise Refused(f"{pieces[0].name} is not a fighter.")
    return fighters


def side_called(state: BaseState[Any], name: str) -> str:
    """A side as it is already spelt, or a new one."""
    return next((f.side for f in state.fighters if fold(f.side) == fold(name)), name)


def signed(text: str) -> tuple[Literal[-1, 0, 1], str]:
    """A leading sign as 1 or -1, or else 0, and the rest. It is the sign of all that follows."""
    first = text[:1].translate(PLAIN_SIGNS)
    sign: Literal[-1, 0, 1] = 1 if first == "+" else -1 if first == "-" else 0
    return sign, text[abs(sign) :].strip()


class _GMsDice:
    def __init__(self, fight: AnyFight) -> None:
        self._dice = fight.dice

    def faces(self, count: int, sides: int) -> Sequence[int]:
        return self._dice.faces(BY_THE_GM, "a number", count, sides)

    def tally(self, count: int, sides: int) -> Sequence[int]:
        return tally_of(self.faces(count, sides), sides)


def roll_for_gm(fight: AnyFight, dice: str) -> int:
    """They go through the fight's own door for dice, so that an undo does not reroll them."""
    sign, expression = signed(dice)
    rolled: Roll = roll_with(_GMsDice(fight), expression)
    fight.note_for_gm("The GM rolls {}.", rolled)
    return (sign or 1) * rolled.total
