"""What the stage is given: a scene to stand in, and the beats that lead up to it.

Both come from what one viewer may know, and neither says which game it is.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

from msgspec import Struct

from kiai.kernel.board import Board
from kiai.kernel.facts import Fact
from kiai.kernel.records import Point
from kiai.kernel.views import DuelView, PieceView, View
from kiai.table.output.story import Told
from kiai.web.render.emblems import Emblem, emblems_of

FaceOf: TypeAlias = Callable[[PieceView, Emblem], str]
"""The address of a piece's picture, given the emblem that it has if it has no portrait."""

_RINGS = 6
_MOST_BEATS = 12
_SHOWN = {"attack", "aim", "clash", "damage", "heal", "charge", "transform", "use", "help", "say",
          "condition", "fall", "move"}  # fmt: skip


class StageFigure(Struct, frozen=True, omit_defaults=True):
    key: str
    name: str
    face: str
    side: int
    """Its place among the sides, or -1."""
    ring: str
    """The class that gives its side a colour and a shape."""
    health: float
    at: Point | None = None
    thing: bool = False
    out: bool = False
    hidden: bool = False
    asked: bool = False
    aloft: bool = False
    charge: int = 0
    aura: str = ""
    """The colour of their form."""
    aboard: str = ""
    """The key of the thing that they are drawn on."""


class Tableau(Struct, frozen=True):
    board: Board | None
    figures: list[StageFigure]
    duel: DuelView | None


def faces(portraits: Mapping[str, str]) -> FaceOf:
    """`portraits` has an address for each key that has one."""
    return lambda piece, emblem: portraits.get(piece.key) or emblem.address


def is_asked(view: View, piece: PieceView) -> bool:
    return piece.name == view.waiting_on and not view.waits_for_gm


def scene(view: View, face_of: FaceOf) -> Tableau:
    pieces = (*view.fighters, *view.things)
    sides = {side: n for n, side in enumerate(dict.fromkeys(each.side for each in view.fighters))}
    grouped = frozenset(each.name for each in pieces if each.group)
    emblems = emblems_of(tuple(each.name for each in pieces), grouped)
    carriers = {each.name: each.key for each in view.things if not each.out}
    figures = [
        StageFigure(
            *(each.key, each.name, face_of(each, emblems[each.name]), sides.get(each.side, -1)),
            ring=f"side-{sides[each.side] % _RINGS if each.side in sides else 'none'}",
            health=round(each.share_of_health, 2),
            at=each.at,
            thing=place >= len(view.fighters),
            out=each.out,
            hidden=each.hidden,
            asked=is_asked(view, each),
            aloft=each.posture.aloft,
            charge=each.posture.charge,
            aura=each.color or ("gold" if each.form else ""),
            aboard=carriers.get(each.posture.aboard, ""),
        )
        for place, each in enumerate(pieces)
    ]
    duels = sorted(view.duels, key=lambda duel: view.waiting_on not in duel.fighters)
    return Tableau(view.board, figures, next(iter(duels), None))


def beats(entries: Iterable[Told]) -> list[Fact]:
    """Only the last few, since a stage that is behind skips ahead."""
    events = (event for told in entries for event in told.events)
    return [f for event in events for f in event.facts_to_tell if f.kind in _SHOWN][-_MOST_BEATS:]
