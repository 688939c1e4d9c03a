"""The fight as a player can picture it, which is all that a suggestion is worked out from."""

from typing import Any

from kiai.contract.system import AnySystem
from kiai.kernel.powers.figures import refigure
from kiai.kernel.state import REMOVED, BaseFighter, BaseState, Piece
from kiai.kernel.views import ROUGH_SHARES


def as_believed(system: AnySystem, known: BaseState[Any], who: int) -> BaseState[Any]:
    """A copy in which nobody unseen is there, and each opponent is taken for their equal."""
    state = known.copy()
    me, foes = state.fighters[who], []
    for piece in state.pieces():
        if not me.sees(piece):
            piece.out = REMOVED
        if piece.side in ("", me.side):
            continue
        share = ROUGH_SHARES[piece.health_word()]
        if isinstance(piece, BaseFighter):
            piece.gear, piece.effects = (), tuple(e for e in piece.effects if not e.is_form)
            refigure(state, piece, me.written)
            foes.append(piece)
        _fill_meters(piece, share)
    system.coach.guess(state, me, foes)
    return state


def _fill_meters(piece: Piece, share_of_health: float) -> None:
    for key in piece.METERS:
        share = share_of_health if key == piece.health_key else 1
        setattr(piece, key, round(share * piece.meter(key).max))
