"""What a GM wants to know of an encounter that loads: the derived figures, and any warnings."""

from typing import Any

from msgspec import Struct

from kiai.contract.system import AnySystem
from kiai.encounter import entry_checks
from kiai.encounter.loading import Encounter
from kiai.encounter.party import Party, surprises
from kiai.encounter.script_warnings import script_warnings
from kiai.encounter.warnings import spoilers
from kiai.errors import KeyPath
from kiai.kernel.powers.entries import Power
from kiai.kernel.powers.forms import forms_of
from kiai.kernel.powers.sentences import describe
from kiai.kernel.powers.techniques import usables
from kiai.kernel.scenes import sentences
from kiai.kernel.state import BaseFighter, BaseState, Piece


class Checked(Struct, frozen=True):
    system: str
    title: str
    fighters: list[dict[str, Any]]
    """Each has a name, a side and the system's figures."""
    things: list[dict[str, Any]]
    scene: list[str]
    """What each goal, cue, zone and arrival will do."""
    warnings: list[str]


def figures_of(system: AnySystem, state: BaseState[Any], piece: Piece) -> dict[str, Any]:
    """A bystander has only health."""
    if isinstance(piece, BaseFighter) and piece.bystander:
        return {piece.health_key: piece.max_health}
    return system.figures(state, piece)


def powers_of(state: BaseState[Any], piece: Piece) -> dict[str, str]:
    """What each of its forms, techniques and usable items does."""
    if not (isinstance(piece, BaseFighter) and piece.sheet.repertoire):
        return {}
    usable = (each.technique for each in usables(state, piece).values())
    entries: list[Power] = [*forms_of(state, piece).values(), *usable]
    return {entry.name: describe(entry, type(piece)) for entry in entries}


def script_in_words(encounter: Encounter) -> dict[KeyPath, str]:
    state = encounter.start()
    script, board = state.script, encounter.system.board(state)
    places = {sheet.name: place for place, sheet in enumerate(encounter.setup.fighter)}
    told: dict[KeyPath, str] = {}
    for place, goal in enumerate(script.goals):
        told["goal", place] = sentences.of_goal(state, goal)
    for arrival in script.arrivals:
        place = places[state.fighters[arrival.ids[0]].sheet.name]
        told["fighter", place] = sentences.of_arrival(state, arrival)
    for place, cue in enumerate(script.cues):
        told["cue", place] = sentences.of_cue(state, cue)
    for place, zone in enumerate(script.zones):
        told["zone", place] = sentences.of_zone(state, zone, board.unit if board else "")
    return told


def check(encounter: Encounter, party: Party | None = None) -> Checked:
    system, state = encounter.system, encounter.start()
    fighters, things = (
        [
            {
                "name": each.name,
                "side": each.side,
                **figures_of(system, state, each),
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
        *script_warnings(system, state),
    )
    warnings = list(
        dict.fromkeys((*found, *(surprises(party, encounter.setup, state) if party else ())))
    )
    scene = list(script_in_words(encounter).values())
    return Checked(system.id, encounter.title, fighters, things, scene, warnings)
