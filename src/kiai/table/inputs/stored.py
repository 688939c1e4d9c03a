"""Inputs as a save holds them."""

from functools import reduce
from operator import or_
from typing import Any

import msgspec

from kiai.table.apply import Answer, AskToDefect, Faces, Input, Start
from kiai.table.inputs import controls, edits, powers, setting

INPUTS: Any = reduce(
    or_,
    (
        Start, Answer, AskToDefect, Faces, controls.HandOver, controls.UseDice, controls.Disclose,
        controls.GiveOrder, edits.Affect, edits.Clear, edits.Add, edits.Remove, edits.Hide,
        edits.Revive, edits.Put, edits.Narrate, edits.End, edits.Reopen, setting.Set,
        setting.SetTable, edits.Reorder, edits.Decree, powers.Give, powers.Unlock, edits.Retitle,
        controls.AskToTakeBack, controls.SettleRequests,
    ),
)  # fmt: skip


def stored_input(stored: dict[str, Any]) -> Input:
    input: Input = msgspec.convert(stored, INPUTS)
    return input
