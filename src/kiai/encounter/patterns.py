"""Scenes to start from, fitted to the fighters that an encounter already has."""

from collections.abc import Callable
from itertools import chain, count
from math import ceil, dist
from typing import Any, NamedTuple

from kiai.contract.system import Pace
from kiai.encounter.loading import Encounter
from kiai.encounter.sheets import as_written
from kiai.encounter.sides import PARTY
from kiai.kernel.board import spaces_between
from kiai.kernel.records import Point
from kiai.kernel.state import BaseFighter
from kiai.names import fold

Additions = dict[str, list[dict[str, Any]]]
"""Tables, by the list of a file that they join."""

_DEADLINE = 5
"""The round that a pattern counts down to."""
_FURTHEST = 25
"""In strides, for the way out."""


class Cast:
    """The heroes are the party, or else the side that is listed first."""

    def __init__(self, encounter: Encounter) -> None:
        self.state = state = encounter.start()
        self._setup, self._system = encounter.setup, encounter.system
        fighters = sorted(
            (each for each in state.fighters if not each.bystander), key=lambda each: each.offstage
        )
        side = PARTY if PARTY in state.sides else fighters[0].side
        self.heroes = [each for each in fighters if each.side == side]
        others = [each for each in fighters if each.side != side]
        self.leader = max(others, key=lambda each: (not each.offstage, each.health))
        self.foes = [each for each in others if each.side == self.leader.side]
        self.ours, self.theirs = side, self.leader.side

    def new(self, name: str) -> str:
        """The name, with a number if something has it already."""
        setup, pieces = self._setup, self.state.pieces()
        taken = {fold(each.name) for each in chain(pieces, setup.fighter, setup.cue, setup.zone)}
        numbered = (f"{name} ({number})" for number in count(2))
        return next(each for each in chain([name], numbered) if fold(each) not in taken)

    def apart(self, a: Point, b: Point) -> int:
        ground = self.state.ground or "plane"
        return ceil(dist(a, b)) if ground == "plane" else spaces_between(ground, a, b)

    @property
    def stride(self) -> int:
        """A short way on this board."""
        return 4 if self.state.ground == "plane" else 1

    def behind_the_foes(self, strides: int) -> Point:
        (x, y), (their_x, _) = _middle(self.heroes), _middle(self.foes)
        way = 1 if their_x >= x else -1
        theirs = (each for each in self.state.fighters if each.side == self.theirs)
        return way * (max(way * each.at[0] for each in theirs) + strides * self.stride), y

    def placed(self, **keys: object) -> dict[str, object]:
        """Keys that only a board has a use for."""
        return keys if self.state.ground else {}

    def henchman(self, strides: int) -> dict[str, Any]:
        """One more like the weakest foe, so far behind them."""
        sheet = min(self.foes, key=lambda each: each.health).sheet
        [table] = as_written((sheet,))
        table = {key: each for key, each in table.items() if key not in sheet.OF_ONE_FIGHT}
        return table | {"side": self.theirs, **self.placed(at=list(self.behind_the_foes(strides)))}

    def slowest(self) -> Pace:
        paces = (self._system.pace(self.state, each) for each in self.heroes)
        return min(paces, key=lambda each: (each.travel, each.moves))


def _middle(fighters: list[BaseFighter]) -> Point:
    xs, ys = zip(*(each.at for each in fighters), strict=True)
    return (min(xs) + max(xs)) // 2, (min(ys) + max(ys)) // 2


def _hold_out(cast: Cast) -> Additions:
    name = "Hold out until help comes"
    return {"goal": [{"side": cast.ours, "when": f"round {_DEADLINE}", "name": name}]}


def _too_late(cast: Cast, name: str, say: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """A cue that counts down, and the goal by which the foes then win."""
    name = cast.new(name)
    cue = {"name": name, "when": f"round {_DEADLINE}", "countdown": True, "say": say}
    return cue, {"side": cast.theirs, "when": f"after {name}", "name": name}


def _rescue(cast: Cast) -> Additions:
    """The captor is not their leader, whom the heroes would go for in any case.

    The hostage's fall loses the fight by way of a cue, so that the foes' bots do not aim for it.
    """
    captor, hostage = cast.new("Captor"), cast.new("Hostage")
    health = {cast.leader.health_key: cast.leader.health // 4 + 1}
    cue, lost = _too_late(cast, "The hostage is carried off", "The ship's hatch closes.")
    slip = cast.new("The hostage is lost")
    bungled = {"side": cast.theirs, "when": f"after {slip}", "name": slip}
    freed = {"side": cast.ours, "when": f"{captor} falls", "name": "Bring down the captor"}
    return {
        "fighter": [
            cast.henchman(2) | {"name": captor} | health,
            {"name": hostage, "side": cast.ours, "bystander": True, "with": captor},
        ],
        "cue": [cue, {"name": slip, "when": f"{hostage} falls"}],
        "goal": [bungled, freed, lost],
    }


def _escape(cast: Cast) -> Additions:
    name = cast.new("The way out")
    pace = cast.slowest()
    strides = min(_FURTHEST, pace.travel / 2 / cast.stride)
    steps = {"steps": ceil(1.5 * pace.moves)}
    place = cast.placed(at=list(cast.behind_the_foes(int(strides))), radius=cast.stride)
    return {
        "zone": [{"name": name, **(place or steps)}],
        "goal": [
            {"side": cast.ours, "when": f"{cast.ours} reaches {name}", "name": "Get out"},
            {"side": cast.theirs, "when": f"round {_DEADLINE}", "name": "The way is shut"},
        ],
    }


def _waves(cast: Cast) -> Additions:
    size = min(cast.foes, key=lambda each: each.health).sheet.count or 1
    table = cast.henchman(1) | {"count": size}
    return {
        "fighter": [
            table | {"name": cast.new("Second wave"), "enters": "round 2"},
            table | {"name": cast.new("Third wave"), "enters": "round 4"},
        ]
    }


def _ring(cast: Cast) -> Additions:
    everyone = [each for each in cast.state.fighters if not each.bystander]
    middle = _middle(everyone)
    radius = max(cast.apart(middle, each.at) for each in everyone) + 2 * cast.stride
    place = cast.placed(at=list(middle), radius=radius)
    return {"zone": [{"name": cast.new("The ring"), "ring": True, **place}]}


def _countdown(cast: Cast) -> Additions:
    device = cast.new("Device")
    cue, lost = _too_late(cast, "The device goes off", "A white light swallows the horizon.")
    health = cast.leader.health // 2 + 1
    table = {"name": device, "side": cast.theirs, "bystander": True, "health": health}
    return {
        "fighter": [table | cast.placed(at=list(cast.behind_the_foes(1)))],
        "cue": [cue],
        "goal": [{"side": cast.ours, "when": f"{device} falls", "name": "Break the device"}, lost],
    }


class Pattern(NamedTuple):
    title: str
    about: str
    make: Callable[[Cast], Additions]


PATTERNS = {
    "hold-out": Pattern("Hold out", "The heroes need only last.", _hold_out),
    "rescue": Pattern("Rescue", "Fell the captor before the hostage is carried off.", _rescue),
    "escape": Pattern("Escape", "Get past the foes to the way out, in time.", _escape),
    "waves": Pattern("Waves", "More foes come in rounds 2 and 4.", _waves),
    "ring": Pattern("A ring", "Whoever lands outside it is out.", _ring),
    "countdown": Pattern("A countdown", "Break the device before it goes off.", _countdown),
}
