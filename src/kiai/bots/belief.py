"""The fight as a player can picture it, which is all that a suggestion is worked out from."""

from math import inf
from typing import Any

from msgspec.structs import replace

from kiai.contract.duties import duty_of
from kiai.contract.system import AnySystem
from kiai.kernel.might import scaled_figures
from kiai.kernel.powers.figures import refigure
from kiai.kernel.sheets import BaseSheet
from kiai.kernel.state import REMOVED, BaseFighter, BaseState, Piece
from kiai.kernel.views import ROUGH_SHARES, drawn_size

_OF_A_QUARRY, _LONGEST_ODDS = 6, 4
_FOR_EACH_MORE = 0.1


def as_believed(system: AnySystem, known: BaseState[Any], who: int) -> BaseState[Any]:
    """A copy in which nobody unseen is there, and each opponent is taken for their equal.

    One who stands against several is taken to be stronger, and one who must fall for a goal to have
    far more health. Otherwise the asker would hold back too soon. A larger one has more too.
    """
    state = known.copy()
    me, foes = state.fighters[who], []
    purpose = duty_of(state, me).purpose
    odds = max(1, (1 + len(state.allies(me))) // (len(state.foes(me)) or 1))
    might = 1 + _FOR_EACH_MORE * (min(odds, _LONGEST_ODDS) - 1)
    for piece in state.pieces():
        if not me.sees(piece):
            piece.out = REMOVED
        if piece.side in ("", me.side):
            continue
        share = ROUGH_SHARES[piece.health_word()]
        if isinstance(piece, BaseFighter):
            must_fall = any(each.includes(state, piece) for each in purpose.quarry)
            must_fall |= purpose.deadline < inf and not purpose.quarry
            health = (_OF_A_QUARRY if must_fall else odds) * drawn_size(state, piece) ** 2
            sheet = _scaled(me, might, health)
            piece.gear, piece.effects = (), tuple(e for e in piece.effects if not e.is_form)
            refigure(state, piece, system.coach.likely_sheet(piece, sheet))
            foes.append(piece)
        _fill_meters(piece, share)
    system.coach.guess(state, me, foes)
    return state


def _scaled(me: BaseFighter, might: float, health: float) -> BaseSheet:
    sheet: BaseSheet = me.written
    if might == health == 1:
        return sheet
    figures = scaled_figures(sheet, type(me), might, health)
    return replace(sheet, **{each.attribute: each.after for each in figures})


def _fill_meters(piece: Piece, share_of_health: float) -> None:
    for key in piece.METERS:
        share = share_of_health if key == piece.health_key else 1
        setattr(piece, key, round(share * piece.meter(key).max))
