"""A fight as one seat may know it. A view is built up from that, never cut down from the state."""

from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

from kiai.kernel.events import Seat
from kiai.kernel.forms import Choice
from kiai.kernel.sheets import Point
from kiai.kernel.state import REMOVED, BaseFighter, BaseState, Effect, Meter, Piece

if TYPE_CHECKING:
    from kiai.kernel.system import AnySystem

THE_GM = "GM"


class Board(Struct, frozen=True):
    """The kind of map. Hexes use axial coordinates."""

    kind: Literal["square", "hex", "plane"]
    unit: str
    corners: tuple[Point, Point] | None = None


class Duel(Struct, frozen=True):
    """Two beams pushing at each other."""

    fighters: tuple[int, int]
    strengths: tuple[int, int]
    unit: str


class PieceView(Struct, frozen=True):
    id: int
    name: str
    side: str
    out: bool
    conditions: tuple[str, ...]
    health: str
    meters: dict[str, Meter]
    at: Point | None


class View(Struct, frozen=True):
    system: str
    title: str
    clock: str
    over: bool
    winner: str | None
    waiting_on: str | None
    prompt: str
    order: tuple[int, ...]
    fighters: tuple[PieceView, ...]
    things: tuple[PieceView, ...]
    meter_labels: dict[str, str]
    board: Board | None
    duels: tuple[Duel, ...]
    question: Choice | None
    """The open question, if it is this seat's to answer."""


def view(system: "AnySystem", state: BaseState[Any], seat: Seat) -> View:
    board = system.board(state)
    seen = {
        piece.id: _piece_view(system, state, piece, seat, placed=board is not None)
        for piece in state.pieces()
        if seat.sees(piece)
    }
    waiting_on = question = None
    prompt = ""
    if not state.over:
        step = state.stack[-1]
        asked = state.fighters[step.who]
        waiting_on = waiting_name(asked, seat, for_gm=step.for_gm)
        heard = seat.hears([step.prompt(state)]) if seat.sees(asked) else []
        prompt = heard[0].text if heard and (seat.gm or not step.for_gm) else awaiting(waiting_on)
        if seat.gm or (seat.knows(asked.side) and not step.for_gm):
            question = step.choice(state)
    return View(
        system=system.id,
        title=state.title,
        clock=system.clock(state),
        over=state.over,
        winner=state.winner,
        waiting_on=waiting_on,
        prompt=prompt,
        order=tuple(id for id in system.order(state) if id in seen and not seen[id].out),
        fighters=tuple(piece for id, piece in seen.items() if id >= 0),
        things=tuple(piece for id, piece in seen.items() if id < 0),
        meter_labels={k: label for id in seen for k, label in state.piece(id).METERS.items()},
        board=board,
        duels=tuple(duel for duel in system.duels(state) if seen.keys() >= set(duel.fighters)),
        question=question,
    )


def waiting_name(asked: Piece, seat: Seat, *, for_gm: bool = False) -> str:
    """When a hidden fighter must decide, other players see only that the GM is."""
    return asked.name if seat.sees(asked) and not for_gm else THE_GM


def awaiting(name: str) -> str:
    return f"Waiting for {'the GM' if name == THE_GM else name}."


def _piece_view(
    system: "AnySystem", state: BaseState[Any], piece: Piece, seat: Seat, *, placed: bool
) -> PieceView:
    assert piece.out != REMOVED
    if seat.knows(piece.side) or not piece.side:
        known = list(piece.METERS)
    else:
        known = [piece.health_key] if seat.open_health else []
    conditions = [piece.out] if piece.out else list(system.conditions(state, piece))
    if piece.hidden:
        conditions.append("hidden")
    if isinstance(piece, BaseFighter) and not piece.out:
        conditions += ["surprised"] * piece.surprised + [describe(e) for e in piece.effects]
    return PieceView(
        id=piece.id,
        name=piece.name,
        side=piece.side,
        out=bool(piece.out),
        conditions=tuple(conditions),
        health=piece.health_word(),
        meters={key: piece.meter(key) for key in known},
        at=piece.at if placed else None,
    )


def describe(effect: Effect) -> str:
    return f"{effect.label} ({effect.amount:+} {effect.rolls})" if effect.amount else effect.label
