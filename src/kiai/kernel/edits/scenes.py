"""The GM's hand in a scene: deaths, forms, arrivals, cues, zones, and who goes with whom."""

from typing import Any

from msgspec.structs import replace

from kiai.errors import Refused, refuse_for
from kiai.kernel.board import relocate_everyone, tie
from kiai.kernel.edits.edit import Edit, fighters_among
from kiai.kernel.fight import AnyFight
from kiai.kernel.powers import forms
from kiai.kernel.powers.conditions import set_effects
from kiai.kernel.scenes import cues
from kiai.kernel.scenes.comings import bring_in, kill
from kiai.kernel.scenes.tables import Zone
from kiai.kernel.state import DEAD, FUSED, WAITING, BaseState


class Kill(Edit, frozen=True, tag="kill"):
    ids: tuple[int, ...]

    def apply(self, fight: AnyFight) -> None:
        fighters = fighters_among(fight.state, self.ids)
        if not (mortal := [each for each in fighters if each.out not in (DEAD, WAITING, FUSED)]):
            first = fighters[0]
            raise Refused(f"{first.name} is {'yet to enter' if first.offstage else first.out}.")
        for fighter in mortal:
            kill(fight, fighter)


class SetForm(Edit, frozen=True, tag="set form"):
    """At no cost, and whatever locks it. With no form, theirs ends."""

    ids: tuple[int, ...]
    form: str | None = None

    def apply(self, fight: AnyFight) -> None:
        fighters = fighters_among(fight.state, self.ids)
        if not (able := [each for each in fighters if each.out in ("", WAITING)]):
            raise Refused(f"{fighters[0].name} is {fighters[0].out}.")
        for me in able:
            form = self.form and forms.any_form(fight.state, me, self.form)
            if self.form and not form:
                raise Refused(f"There is no form {self.form} by then.")
            if form and form.name != me.form:
                me.forsaken = tuple(name for name in me.forsaken if name != form.name)
                forms.enter(fight, me, form)
            elif me.form and not form:
                forms.drop(fight, me)
            else:
                fight.note_for_gm("{} is in {} already.", me, me.form or "no form")


class Tie(Edit, frozen=True, tag="tie"):
    ids: tuple[int, ...]
    carrier: int | None = None

    def apply(self, fight: AnyFight) -> None:
        state = fight.state
        carrier = None if self.carrier is None else fighters_among(state, (self.carrier,))[0]
        if carrier and (carrier.bystander or carrier.out):
            raise Refused(f"{carrier.name} is {carrier.out or 'a bystander'}, and carries nobody.")
        for me in fighters_among(state, self.ids):
            if not me.bystander:
                raise Refused(f"{me.name} is no bystander, and so goes with nobody.")
            tie(state, me, carrier)
            if carrier:
                fight.note("{} is now with {}.", me, carrier)
            else:
                fight.system.settle(state, me, me.at)
                fight.note("{} is now with nobody.", me)


class BringIn(Edit, frozen=True, tag="bring in"):
    ids: tuple[int, ...]

    def apply(self, fight: AnyFight) -> None:
        state = fight.state
        fighters = fighters_among(state, self.ids, offstage_too=True)
        if not (waiting := [each for each in fighters if each.out == WAITING]):
            raise Refused(f"{fighters[0].name} is not waiting to enter.")
        for me in waiting:
            if me.carrier is not None and state.fighters[me.carrier].offstage:
                if me.carrier not in self.ids:
                    tie(state, me, None)
        bring_in(fight, sorted(waiting, key=lambda each: each.bystander))


class FireCue(Edit, frozen=True, tag="cue"):
    """It fires again if it has fired before, and even if it has been cancelled."""

    cue: int

    def apply(self, fight: AnyFight) -> None:
        with fight.by_the_script():
            cues.fire(fight, self.cue)


def why_not_cancel(state: BaseState[Any], id: int) -> str:
    cue, played = state.script.cues[id], state.played
    fate = "been cancelled" if id in played.cancelled else "fired"
    return "" if played.awaits(id, cue) else f"{cue.table.name} has already {fate}"


class CancelCue(Edit, frozen=True, tag="cancel cue"):
    cue: int

    def apply(self, fight: AnyFight) -> None:
        state = fight.state
        cue, played = state.script.cues[self.cue], state.played
        refuse_for(why_not_cancel(state, self.cue))
        state.played = replace(played, cancelled=(*played.cancelled, self.cue))
        note = fight.note if cue.table.countdown else fight.note_for_gm
        note("The GM calls off {}.", cue.table.name)


class SetZone(Edit, frozen=True, tag="set zone"):
    """The zone of that id, or with the next id a new one."""

    id: int
    zone: Zone

    def apply(self, fight: AnyFight) -> None:
        state = fight.state
        zones = state.script.zones
        if self.id > len(zones):
            raise Refused("A zone before it has not been added.")
        changed = (*zones[: self.id], self.zone, *zones[self.id + 1 :])
        state.script = replace(
            state.script, zones=changed, cast=state.script.cast or len(state.fighters)
        )
        fight.system.lay_out(state)
        relocate_everyone(state)
        if self.id == len(zones):
            fight.note("The GM adds the zone {}.", self.zone.name)
        elif (old := zones[self.id]).name != self.zone.name:
            fight.note("The GM renames {} as {}.", old.name, self.zone.name)
        else:
            fight.note("The GM changes {}.", old.name)
        if self.id < len(zones) and zones[self.id].gives != self.zone.gives:
            self._give_afresh(fight)

    def _give_afresh(self, fight: AnyFight) -> None:
        for me in (each for each in fight.state.fighters if self.id in each.noted_zones):
            me.noted_zones = tuple(id for id in me.noted_zones if id != self.id)
            set_effects(fight, me, tuple(each for each in me.effects if each.zone != self.id))
