"""What a GM wants to know of an encounter that loads: the derived figures, and any warnings."""

from typing import Any

from msgspec import Struct

from kiai.encounter import entry_checks
from kiai.encounter.loading import Encounter
from kiai.encounter.party import Party, surprises
from kiai.encounter.warnings import spoilers
from kiai.kernel.powers.entries import Power
from kiai.kernel.powers.forms import forms_of
from kiai.kernel.powers.sentences import describe
from kiai.kernel.powers.techniques import usables
from kiai.kernel.state import BaseFighter, BaseState, Piece


class Checked(Struct, frozen=True):
    system: str
    title: str
    fighters: list[dict[str, Any]]
    """Each has a name, a side and the system's figures."""
    things: list[dict[str, Any]]
    warnings: list[str]


def powers_of(state: BaseState[Any], piece: Piece) -> dict[str, str]:
    """What each of its forms, techniques and usable items does."""
    if not (isinstance(piece, BaseFighter) and piece.sheet.repertoire):
        return {}
    usable = (each.technique for each in usables(state, piece).values())
    entries: list[Power] = [*forms_of(state, piece).values(), *usable]
    return {entry.name: describe(entry, type(piece)) for entry in entries}


def check(encounter: Encounter, party: Party | None = None) -> Checked:
    system, state = encounter.system, encounter.start()
    fighters, things = (
        [
            {
                "name": each.name,
                "side": each.side,
                **system.figures(state, each),
                **({"powers": powers} if (powers := powers_of(state, each)) else {}),
            }
            for each in pieces
        ]
        for pieces in (state.fighters, state.things)
    )
    found = (
        *system.warnings(state),
        *entry_checks.warnings(system, state),
        *spoilers(system, state),
    )
    warnings = list(
        dict.fromkeys((*found, *(surprises(party, encounter.setup, state) if party else ())))
    )
    return Checked(system.id, encounter.title, fighters, things, warnings)
