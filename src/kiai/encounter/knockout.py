"""An encounter as a tournament: its fighters are entrants, and all the rest serves each bout."""

from collections.abc import Sequence
from random import Random
from typing import Any, Literal, NamedTuple, Self

from msgspec import Struct

from kiai.encounter.bracket import FEWEST_ENTRANTS, MOST_ENTRANTS
from kiai.encounter.leavers import leavers
from kiai.encounter.loading import Encounter, from_what_applies
from kiai.encounter.sheets import as_written, borrowed_tables, self_contained
from kiai.errors import Refused
from kiai.kernel.scenes.cues import ahead_on_health
from kiai.kernel.sheets import BaseSheet
from kiai.kernel.state import BaseState
from kiai.names import fold

LAST_ROUND = 10
_BELL = "The judges' bell"


def with_a_last_round(tables: dict[str, Any], last: int, *, countdown: bool) -> dict[str, Any]:
    """Unless it has been given one already."""
    cues = tables.get("cue", [])
    if any(fold(each["name"]) == fold(_BELL) for each in cues):
        return tables
    bell = {"name": _BELL, "when": f"round {last + 1}", "countdown": countdown, "ends": True}
    return tables | {"cue": [*cues, bell]}


def as_an_entrant(sheet: BaseSheet) -> dict[str, Any]:
    """Their table, with no place or side in any one fight."""
    return {key: each for key, each in as_written(sheet).items() if key not in sheet.OF_ONE_FIGHT}


class Knockout(Struct, frozen=True, omit_defaults=True):
    title: str
    tables: dict[str, Any]
    """With no fighters but the bystanders."""
    entrants: tuple[dict[str, Any], ...]
    wounds_carry: bool = False

    @classmethod
    def of(
        cls,
        encounter: Encounter,
        first: Sequence[str] = (),
        last_round: int = LAST_ROUND,
        *,
        wounds_carry: bool = False,
    ) -> Self:
        """Those who are named come `first`, and then the others in the order of their file."""
        system, sheets = encounter.system, encounter.setup.fighter
        borrowed = borrowed_tables(encounter.start().powers)
        entrants = [
            as_an_entrant(self_contained(system, sheet, borrowed).renamed(name))
            for sheet in sheets
            for name in (() if sheet.bystander else sheet.names())
        ]
        if not FEWEST_ENTRANTS <= len(entrants) <= MOST_ENTRANTS:
            raise Refused(
                f"A tournament has {FEWEST_ENTRANTS} to {MOST_ENTRANTS} entrants, and this would "
                f"have {len(entrants)}."
            )
        places = {name: place for place, name in enumerate(first)}
        entrants.sort(key=lambda each: places.get(each["name"], len(places)))
        tables = _for_every_bout(encounter)
        tables = with_a_last_round(tables, last_round, countdown=True)
        return cls(encounter.title or "The tournament", tables, tuple(entrants), wounds_carry)

    def bout(self, fighters: Sequence[dict[str, Any]], title: str = "") -> Encounter:
        """They are its first two fighters, and each is a side."""
        corners = [each | {"side": each["name"]} for each in fighters]
        own = {"title": title, "fighter": [*corners, *self.tables["fighter"]]}
        return from_what_applies(self.tables | own, self.title)


class Judgement(NamedTuple):
    corner: int
    """The winner's: 0 or 1."""
    how: Literal["", "on health", "on a roll"]


def judgement(end: BaseState[Any], dice: Random) -> Judgement:
    both = end.fighters[:2]
    sides, winner = [each.sheet.side for each in both], end.winner
    how: Literal["", "on health", "on a roll"] = ""
    is_the_gms_word = end.ending and end.ending.reason == "gm"
    if winner not in sides or not (is_the_gms_word or any(each.out for each in both)):
        winner = winner if winner in sides else ahead_on_health(end)
        how = "on health" if winner in sides else "on a roll"
    return Judgement(sides.index(winner) if winner in sides else dice.randrange(2), how)


def wounds_from(bout: Encounter, end: BaseState[Any], corner: int) -> dict[str, int]:
    """The meters with which they go on: on their feet, and within the sheet that they entered."""
    fresh, left = bout.start().fighters[corner], leavers(bout.system, end)[corner].sheet.now
    meters = {key: min(now, fresh.meter(key).max) for key, now in left.items()}
    return meters | {fresh.health_key: max(1, meters[fresh.health_key])}


def _for_every_bout(encounter: Encounter) -> dict[str, Any]:
    """Without whatever takes sides: goals, vehicles, and those who go with a fighter."""
    setup, tables = encounter.setup, as_written(encounter.setup)
    for key in ("goal", *(path[0] for path in setup.THINGS if not path[1:])):
        tables.pop(key, None)
    if "lethal" in encounter.system.switches.__struct_fields__:
        tables["rules"] = tables.get("rules", {}) | {"lethal": False}
    onlookers = (each for each in setup.fighter if each.bystander and not each.carrier)
    unsided = [
        as_an_entrant(each) | ({"at": list(each.at)} if each.at else {}) for each in onlookers
    ]
    return {"system": encounter.system.id, **tables, "fighter": unsided}
