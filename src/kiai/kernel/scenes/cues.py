"""Firing a cue: its words, and then its effects."""

from copy import copy
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from kiai.kernel import facts
from kiai.kernel.arithmetic import DAMAGE
from kiai.kernel.ending import Ending
from kiai.kernel.events import NO_SIDE, Part
from kiai.kernel.fight import AnyFight
from kiai.kernel.powers import forms
from kiai.kernel.powers.conditions import afflict, heal, lift
from kiai.kernel.powers.entries import quantity_of
from kiai.kernel.powers.quantities import read_formula
from kiai.kernel.scenes.comings import kill, leave
from kiai.kernel.scenes.script import Cue
from kiai.kernel.scenes.tables import CueTable
from kiai.kernel.state import REMOVED, BaseFighter, BaseState, Piece
from kiai.kernel.when import CUE, PRESENCE, DownTo, Falls


def fire(fight: AnyFight, id: int) -> None:
    state = fight.state
    cue, played = state.script.cues[id], state.played
    first, _ = played.fired.get(id, (state.round, 0))
    state.played = replace(played, fired=played.fired | {id: (first, state.round)})
    state.changes |= CUE
    if state.script.arrivals:  # someone may now be due, of a side with nobody standing
        state.changes |= PRESENCE
    if fight.events is not None:
        _announce(fight, cue)
    for piece in _touched(state, cue) if cue.table.who else ():
        if isinstance(piece, BaseFighter):
            _affect(fight, cue, piece)
        else:
            _damage_a_thing(fight, cue.table, piece)
    if cue.table.ends and not state.over:
        fight.tell("It is decided by who has more health left.", ruling="on-health")
        fight.end(Ending(ahead_on_health(state)))


def ahead_on_health(state: BaseState[Any]) -> str | None:
    """The side that is left with the largest share of its health, if one is."""
    totals: dict[str, tuple[int, int]] = {}
    for me in state.fighters:
        if not (me.bystander or me.offstage or me.out == REMOVED):
            (left, most), meter = totals.get(me.side, (0, 0)), me.meter(me.health_key)
            totals[me.side] = left + (0 if me.out else meter.now), most + meter.max
    shares = {side: Fraction(left, most or 1) for side, (left, most) in totals.items()}
    ahead = [side for side, share in shares.items() if share == max(shares.values())]
    return ahead[0] if len(ahead) == 1 else None


def _announce(fight: AnyFight, cue: Cue) -> None:
    """Its name is the GM's own, unless players have been counting down to it."""
    table = cue.table
    speaker = None if cue.speaker is None else fight.state.fighters[cue.speaker]
    name = Part(f"{table.name}. ", side=None if table.countdown else NO_SIDE)
    if speaker and speaker.has_fallen and _is_for_the_standing(cue):
        fight.note_for_gm("The cue {} fires, too late for {} to speak.", table.name, speaker)
    elif speaker and not (speaker.hidden or speaker.offstage):
        fight.tell('{}{}: "{}"', name, speaker, table.say, deed=facts.Says(speaker, name=table.say))
    elif table.say:
        fight.narrate(f'A voice: "{table.say}"' if speaker else table.say, name)
    elif table.countdown:
        fight.narrate(f"{table.name}.")
    else:
        fight.note_for_gm("The cue {} fires.", table.name)
    fight.as_a_cue(table.name, is_known=table.countdown)


def _is_for_the_standing(cue: Cue) -> bool:
    """One blow can carry someone past half health, and out. Last words are meant for the fallen."""
    parts = list(cue.when.parts())
    is_for_the_fallen = any(isinstance(each, Falls) for each in parts)
    is_for_the_fallen |= bool(cue.table.heals or cue.table.countdown)
    return not is_for_the_fallen and any(isinstance(each, DownTo) for each in parts)


def _touched(state: BaseState[Any], cue: Cue) -> list[Piece]:
    """Of those who are out, only the fallen who can be healed."""
    return [
        each
        for each in cue.who.everyone(state)
        if (cue.zone is None or cue.zone in each.zones)
        and (not each.out or (isinstance(each, BaseFighter) and each.can_be_raised))
    ]


def _affect(fight: AnyFight, cue: Cue, me: BaseFighter) -> None:
    state, table = fight.state, cue.table
    if healing := quantity_of(table.heals):
        heal(fight, me, healing, None)
    if table.revert and me.form:
        me.forsaken += (me.form,)
        forms.drop(fight, me, "{0} loses {1}.")
    if table.transform and not me.out:
        form = forms.any_form(state, me, table.transform)
        if form and form.name != me.form:
            forms.enter(fight, me, replace(form, lasts=table.lasts) if table.lasts else form)
    if table.damage and not me.out:
        state.power_rules.suffer(fight, me, _damage(fight, table), me)
    if not me.out:
        lift(fight, me, table.lifts)
        afflict(fight, me, table, None)
    if cue.joins is not None and me.side != (side := state.script.sides[cue.joins]):
        fight.change_side(me, side)
        fight.tell("{} changes sides, and is now with {}.", me, side)
    if table.leaves and not me.out:
        leave(fight, me, "{} leaves the fight.")
    if table.dies:
        kill(fight, me)


def _damage(fight: AnyFight, table: CueTable) -> int:
    roll = fight.roll_formula(None, DAMAGE, formula := read_formula(table.damage or 0))
    if formula.dice:
        fight.detail("Damage: {}.", roll)
    return roll.total


def _damage_a_thing(fight: AnyFight, table: CueTable, thing: Piece) -> None:
    if table.damage or table.dies:
        before, key = copy(thing), thing.health_key
        lost = thing.health if table.dies else min(thing.health, _damage(fight, table))
        setattr(thing, key, thing.health - lost)
        fight.state.changes |= PRESENCE
        fight.detail(f"{{0}} takes {{1:damage}}.{{0:{key}}}", thing, lost)
        fight.system.refit(fight, thing, before)
