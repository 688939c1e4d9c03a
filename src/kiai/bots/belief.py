"""The fight as a player can picture it, which is all that a suggestion is worked out from."""

from typing import Any

from msgspec.structs import replace

from kiai.contract.duties import duty_of
from kiai.contract.system import AnySystem
from kiai.kernel.might import scaled_figures
from kiai.kernel.powers.figures import refigure
from kiai.kernel.sheets import BaseSheet
from kiai.kernel.state import REMOVED, BaseFighter, BaseState, Piece
from kiai.kernel.views import ROUGH_SHARES

_OF_A_QUARRY, _LONGEST_ODDS = 6, 4
_FOR_EACH_MORE = 0.1


def as_believed(system: AnySystem, known: BaseState[Any], who: int) -> BaseState[Any]:
    """A copy in which nobody unseen is there, and each opponent is taken for their equal.

    One who stands against several is taken to be stronger, and one whose fall is a goal to have far
    more health. Otherwise they would hold back too soon.
    """
    state = known.copy()
    me, foes = state.fighters[who], []
    quarry = duty_of(state, me).purpose.quarry if state.script.goals else ()
    odds = (1 + len(state.allies(me))) // (len(state.foes(me)) or 1)
    for piece in state.pieces():
        if not me.sees(piece):
            piece.out = REMOVED
        if piece.side in ("", me.side):
            continue
        share = ROUGH_SHARES[piece.health_word()]
        if isinstance(piece, BaseFighter):
            piece.gear, piece.effects = (), tuple(e for e in piece.effects if not e.is_form)
            is_quarry = any(each.includes(state, piece) for each in quarry)
            refigure(state, piece, _a_match_for(me, odds, _OF_A_QUARRY if is_quarry else odds))
            foes.append(piece)
        _fill_meters(piece, share)
    system.coach.guess(state, me, foes)
    return state


def _a_match_for(me: BaseFighter, odds: int, times_the_health: int) -> BaseSheet:
    """Their own sheet, made fit to fight that many of them."""
    sheet: BaseSheet = me.written
    if times_the_health <= 1:
        return sheet
    might = 1 + _FOR_EACH_MORE * (min(max(1, odds), _LONGEST_ODDS) - 1)
    figures = scaled_figures(sheet, type(me), might, times_the_health)
    return replace(sheet, **{each.attribute: each.after for each in figures})


def _fill_meters(piece: Piece, share_of_health: float) -> None:
    for key in piece.METERS:
        share = share_of_health if key == piece.health_key else 1
        setattr(piece, key, round(share * piece.meter(key).max))
