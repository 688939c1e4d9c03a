"""What must be true of a fight whenever it stops to ask, and when it ends."""

import msgspec

from kiai.dice.roller import MAX_DICE
from kiai.encounter import files
from kiai.encounter.walk import read_as
from kiai.kernel.board import zones_around
from kiai.kernel.dice import SeededDice
from kiai.kernel.events import GM, Seat
from kiai.kernel.state import WAITING
from kiai.kernel.views import view
from kiai.systems.combo.rules import grid
from kiai.table.output.survivors import survivors


class LimitedDice(SeededDice):
    def total(self, who, purpose, count, sides):
        assert 0 <= count <= MAX_DICE, (purpose, count)
        return super().total(who, purpose, count, sides)


def check_state(system, state):
    for piece in state.pieces():
        for key in piece.METERS:
            now = getattr(piece, key)
            assert type(now) is int, (piece.name, key, now)
            assert 0 <= now <= getattr(piece, f"max_{key}"), (piece.name, key, now)
    for fighter in state.fighters:
        assert fighter.out or getattr(fighter, fighter.health_key), f"{fighter.name} stands at 0"
        assert fighter.offstage or fighter.out != WAITING
        if fighter.carrier is not None and not fighter.out:
            carrier = state.fighters[fighter.carrier]
            assert carrier.out or fighter.at == carrier.at, f"{fighter.name} is left behind"
        assert fighter.out or fighter.zones == zones_around(state, fighter), fighter.name
    _OWN[system.id](state)


def check_ending(state):
    sides = state.sides_standing
    assert state.is_won_by_a_goal or sides == {state.winner} - {None}, (sides, state.winner)


def check_question(state, question):
    """Costly: it builds the whole form."""
    assert not state.fighters[question.who].out
    assert len(state.sides_standing) > 1 or (state.script.cast and not question.is_turn)
    assert question.for_gm or not state.fighters[question.who].bystander
    assert not (reason := question.why_not(state, question.fallback(state))), (question, reason)
    assert question.prompt(state).text
    msgspec.json.encode(question.choice(state))


def check_storing(system, state):
    stored = msgspec.json.decode(msgspec.json.encode(state))
    assert system.restore(stored, system.state_version) == state


def check_carrying(system, state):
    tables = files.loads(survivors(system, state))
    del tables["system"]
    assert read_as(tables, system.setup).fighter


def check_telling(system, state, events):
    """Each seat can be shown the fight and told of it, and is shown nobody who hides from it."""
    assert all(event.text for event in GM.hears(events))
    for seat in (GM, Seat(), *(Seat(side=side) for side in {me.side for me in state.fighters})):
        seen = view(system, state, seat)
        msgspec.json.encode((seen, seat.hears(events)))
        hidden = {me.name for me in state.fighters if me.hidden and not seat.knows(me.side)}
        hidden |= {me.name for me in state.fighters if me.offstage}
        assert hidden.isdisjoint([*(me.name for me in seen.fighters), *seen.order, seen.waiting_on])


def _zt(state):
    for me in state.fighters:
        ties = me.holding, me.held_by, me.beam, me.vehicle
        assert me.out in ("", WAITING) or ties == (None,) * 4, f"{me.name} is out, but tied: {ties}"
        assert me.holding is None or state.target(me.holding).held_by == me.id, "a one-way hold"
        assert me.held_by is not None or not me.pinned, "pinned by nobody"
        if me.beam:
            theirs = state.fighters[me.beam.rival].beam
            assert theirs, "a beam battle with one end"
            assert theirs.rival == me.id, "a beam battle with three ends"
        if me.vehicle is not None:
            vehicle = state.vehicle(me.vehicle)
            assert vehicle.out == me.out, "aboard a wreck"
            assert vehicle.at == me.at, "aboard, but somewhere else"
    for piece in (*state.fighters, *state.things):
        if piece.held_by is not None:
            assert state.fighters[piece.held_by].holding == piece.id, "held by someone who does not"
        if (pilot := getattr(piece, "pilot", None)) is not None:
            assert state.fighters[pilot].vehicle == piece.id, "a pilot who is not aboard"


def _combo(state):
    if grid.has_grid(state):
        spaces = [me.at for me in state.standing() if me.carrier is None]
        assert len(set(spaces)) == len(spaces), "two in one space"
        in_sight = (me for me in state.standing() if not me.hidden)
        assert all(grid.on_board(state, me.at) for me in in_sight), "off the board"
    assert all(0 <= me.charges <= 2 for me in state.fighters)


def _fireball(state):
    for me in state.fighters:
        assert me.actions_left >= 0
        assert not me.charge or 1 <= me.charge.stage <= len(me.charge.special.stages)


_OWN = {"zt": _zt, "combo": _combo, "fireball": _fireball}
