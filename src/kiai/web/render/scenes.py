"""What the stage is given: a scene to stand in, and the beats that lead up to it.

Both come from what one viewer may know, and neither says which game it is.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from kiai.kernel.board import Board, Thrown
from kiai.kernel.facts import Fact
from kiai.kernel.looks import OBJECTS, Look
from kiai.kernel.records import Point
from kiai.kernel.scenes.showing import ZoneView
from kiai.kernel.views import DuelView, PieceView, View
from kiai.names import unnumbered
from kiai.table.output.story import Told
from kiai.web.entrances import root
from kiai.web.render.art import figure_path, place_path

_RINGS = 6
_MOST_BEATS = 12
_PARTS: tuple[Literal["sky", "ground"], ...] = "sky", "ground"
_SHOWN = {"attack", "aim", "clash", "damage", "heal", "charge", "transform", "use", "help", "say",
          "condition", "fall", "move"}  # fmt: skip


class StageFigure(Struct, frozen=True, omit_defaults=True):
    """Others go by their keys. `Posture` says what the last of these mean."""

    key: str
    name: str
    face: str
    poses: str
    """Empty if their face is a portrait, which then stands for them."""
    side: int
    """Its place among the sides, or -1."""
    ring: str
    """The class that gives its side a colour and a shape."""
    health: float
    at: Point | None = None
    number: str = ""
    """What tells them from the rest of their group."""
    size: float = 1
    thing: bool = False
    still: bool = False
    """Whether it is drawn as an object."""
    out: bool = False
    hidden: bool = False
    asked: bool = False
    aura: str = ""
    """The colour of their form."""
    aloft: bool = False
    charge: int = 0
    prone: bool = False
    aboard: str = ""
    held_by: str = ""
    beside: str = ""
    thrown: Thrown | None = None
    toward: int | None = None
    progress: float = 0
    pushed: int = 0


class Setting(Struct, frozen=True, omit_defaults=True):
    sky: str
    ground: str
    pictures: Sequence[str] = ()
    """The GM's own, whole and then for a phone."""
    extent: tuple[float, float, int, int] | None = None


class Tableau(Struct, frozen=True):
    board: Board | None
    setting: Setting
    zones: Sequence[ZoneView]
    figures: list[StageFigure]
    duel: DuelView | None


class Album:
    """The address of each picture. `portraits` has one for each key that has one."""

    def __init__(self, portraits: Mapping[str, str] = {}, backdrops: Sequence[str] = ()) -> None:
        self.portraits, self.backdrops = portraits, backdrops

    def drawing(self, path: str) -> str:
        """It says nothing that a view does not, so it needs no token."""
        return f"{root()}/art/{path}"

    def face(self, key: str, look: Look, glow: str | None = None) -> str:
        return self.portraits.get(key) or self.drawing(figure_path(look, "face", glow))


def is_asked(view: View, piece: PieceView) -> bool:
    return piece.name == view.waiting_on and not view.waits_for_gm


def figures_of(view: View, album: Album) -> list[StageFigure]:
    pieces = *view.fighters, *view.things
    named = (each.side for each in view.fighters if each.side)
    sides = {side: n for n, side in enumerate(dict.fromkeys(named))}
    keys = {each.name: each.key for each in pieces if not each.out}

    def figure(piece: PieceView, *, is_a_thing: bool) -> StageFigure:
        posture, glow = piece.posture, piece.color if piece.form else None
        is_drawn = piece.key not in album.portraits
        return StageFigure(
            *(piece.key, piece.name, album.face(piece.key, piece.look, glow)),
            poses=album.drawing(figure_path(piece.look, "poses", glow)) if is_drawn else "",
            side=sides.get(piece.side, -1),
            ring=f"side-{sides[piece.side] % _RINGS if piece.side in sides else 'none'}",
            health=round(piece.share_of_health, 2),
            at=piece.at,
            number=piece.name.removeprefix(unnumbered(piece.name)).strip() if piece.group else "",
            size=piece.size,
            thing=is_a_thing,
            still=piece.look.body in OBJECTS,
            out=piece.out,
            hidden=piece.hidden,
            asked=is_asked(view, piece),
            aura=piece.color or ("gold" if piece.form else ""),
            aloft=posture.aloft,
            charge=posture.charge,
            prone=posture.prone,
            aboard=keys.get(posture.aboard, ""),
            held_by=keys.get(posture.held_by, ""),
            beside=keys.get(posture.beside, ""),
            thrown=posture.thrown,
            toward=posture.toward,
            progress=posture.progress,
            pushed=posture.pushed,
        )

    return [figure(each, is_a_thing=n >= len(view.fighters)) for n, each in enumerate(pieces)]


def scene(view: View, album: Album, figures: Iterable[StageFigure] = ()) -> Tableau:
    """Give it the `figures`, if they have been made already."""
    backdrop = view.backdrop
    sky, ground = (album.drawing(place_path(backdrop.place, part)) for part in _PARTS)
    pictures = album.backdrops if backdrop.is_a_picture else ()
    setting = Setting(sky, ground, pictures, backdrop.extent)
    duels = sorted(view.duels, key=lambda duel: view.waiting_on not in duel.fighters)
    gone = {each.key for each in view.fighters if each.has_left}
    figures = [each for each in figures or figures_of(view, album) if each.key not in gone]
    return Tableau(view.board, setting, view.zones, figures, next(iter(duels), None))


def beats(entries: Iterable[Told]) -> list[Fact]:
    """Only the last few, since a stage that is behind skips ahead."""
    events = (event for told in entries for event in told.events)
    return [f for event in events for f in event.facts_to_tell if f.kind in _SHOWN][-_MOST_BEATS:]
