"""Inputs as a save holds them."""

from functools import reduce
from operator import or_
from typing import Any, Literal

import msgspec
from msgspec import Struct

from kiai.kernel.dice import Rolled
from kiai.kernel.edits.course import Decree, End, Narrate, PlaceEdit, Reopen, Reorder
from kiai.kernel.edits.effects import Affect, Clear
from kiai.kernel.edits.gifts import Give, Unlock
from kiai.kernel.edits.presence import Add, AddObject, Hide, Remove, Revive
from kiai.kernel.edits.scenes import BringIn, CancelCue, FireCue, Kill, SetForm, SetZone, Tie
from kiai.kernel.edits.setting import Set, SetTable
from kiai.table.apply import Answer, AskToDefect, Faces, Input, Start
from kiai.table.inputs import controls

INPUTS: Any = reduce(
    or_,
    (
        Start, Answer, AskToDefect, Faces, controls.HandOver, controls.UseDice, controls.Disclose,
        controls.GiveOrder, controls.Retitle, controls.AskToTakeBack, controls.SettleRequests,
        controls.DropIntentions,
        Affect, Clear, Add, Remove, Hide, Revive, PlaceEdit, Narrate, End, Reopen, Set, SetTable,
        Reorder, Decree, Give, Unlock, Kill, SetForm, Tie, BringIn, FireCue, CancelCue, SetZone,
        AddObject,
    ),
)  # fmt: skip


class Correction(Struct, frozen=True, omit_defaults=True):
    """Inputs to put in place of an entry or before it, or other faces for one of its rolls."""

    entry: int
    how: Literal["instead", "before", "drop", "roll"]
    inputs: tuple[dict[str, Any], ...] = ()
    roll: int = 0
    rolled: Rolled | None = None


class Proposal(Struct, frozen=True):
    """The amendment that the GM has been shown, and has yet to accept."""

    shown_at: int
    correction: Correction | None
    """With none, the line must be read again."""
    typed: str


def stored_input(stored: dict[str, Any]) -> Input:
    input: Input = msgspec.convert(stored, INPUTS)
    return input
