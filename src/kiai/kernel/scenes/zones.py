"""Heading for a zone, what being in one brings, and the ring."""

from collections.abc import Iterable
from typing import Any

from kiai.kernel import facts
from kiai.kernel.board import move
from kiai.kernel.fight import AnyFight
from kiai.kernel.offers import AnyField, OneOf, Option
from kiai.kernel.powers.conditions import impose, set_effects
from kiai.kernel.scenes.script import AT_THE_EDGE, OUTSIDE, Whereabouts
from kiai.kernel.scenes.tables import Zone
from kiai.kernel.state import BaseFighter, BaseState, Effect
from kiai.kernel.steps import Verb
from kiai.names import counted

OUT_OF_THE_RING = "out of the ring"
_IN_THE_MIDDLE = Whereabouts()


def is_on_the_board(state: BaseState[Any], zone: int) -> bool:
    return zone in state.script.drawn and state.ground is not None


def why_not_head_for(state: BaseState[Any], me: BaseFighter, id: int) -> str:
    zone = state.script.zones[id]
    if id in me.zones and not zone.ring:
        return f"{me.name} is already in {zone.name}"
    if is_on_the_board(state, id):
        is_nearer = state.power_rules.way_to(state, me, zone)
        return "" if is_nearer else f"{me.name} can get no further toward {zone.name}"
    is_there = zone.ring and me.way == _IN_THE_MIDDLE
    return f"{me.name} is already in the middle of {zone.name}" if is_there else ""


class HeadFor(Verb[Any, Any], frozen=True, tag="head for"):
    """Move toward a zone, or back to the middle of the ring."""

    aliases = ("head to", "head toward", "make for")
    barred_with = ("move",)

    zone: int

    @classmethod
    def barred(cls, state: BaseState[Any], me: BaseFighter) -> str:
        return "" if state.script.zones else "There is no zone to head for"

    @classmethod
    def fields(cls, state: BaseState[Any], me: BaseFighter) -> Iterable[AnyField]:
        zones = enumerate(state.script.zones)
        options = (Option(id, zone.name, why_not_head_for(state, me, id)) for id, zone in zones)
        yield OneOf("zone", "zone", tuple(options))

    def perform(self, fight: AnyFight, me: BaseFighter) -> None:
        state = fight.state
        zone = state.script.zones[self.zone]
        if is_on_the_board(state, self.zone):
            if verb := state.power_rules.way_to(state, me, zone):
                verb.perform(fight, me)
            return
        if zone.ring:
            me.way = _IN_THE_MIDDLE
        else:
            steps = 1 + (me.way.steps if me.way.zone == self.zone else 0)
            me.way = Whereabouts(self.zone, steps, me.way.pushed)
        move(state, me, me.at)
        if fight.events is not None:
            _tell_the_way(fight, me, zone)


def _tell_the_way(fight: AnyFight, me: BaseFighter, zone: Zone) -> None:
    to_go = zone.steps - me.way.steps
    if zone.ring:
        told = "{0} goes back to the middle of {1}."
    else:
        told = "{0} heads for {1}: {2} to go." if to_go > 0 else "{0} heads for {1}."
    more = counted(to_go, "more action")
    fight.tell(told, me, zone.name, more, ruling="heading-for", deed=facts.Moves(me))


def note_zones(fight: AnyFight, fighters: list[BaseFighter]) -> None:
    """Tell what they have entered and left, and give and lift what those zones give."""
    for me in fighters:
        if me.zones != me.noted_zones and not me.out:
            _note_zones_of(fight, me)


def _note_zones_of(fight: AnyFight, me: BaseFighter) -> None:
    state, before = fight.state, me.noted_zones
    me.noted_zones = me.zones
    for id in before:
        if id not in me.zones and id != state.script.ring:
            fight.tell("{} is out of {}.", me, state.script.zones[id].name)
    if me.effects:
        _lift_what_they_have_left(fight, me)
    for id in me.zones:
        if id in before:
            continue
        zone = state.script.zones[id]
        if not zone.ring:
            fight.tell("{} is in {}.", me, zone.name)
        for name in zone.gives:
            condition = state.powers.find("condition", name)
            impose(fight, me, Effect(condition.name, trait=condition.trait, zone=id), "zones")


def _lift_what_they_have_left(fight: AnyFight, me: BaseFighter) -> None:
    kept, ending = [], {}
    for each in me.effects:
        if each.zone is None or each.zone in me.zones:
            kept.append(each)
        else:
            ending[each.label] = each
    if ending:
        set_effects(fight, me, tuple(kept))
    for name in () if fight.events is None else ending:
        if not me.bears(name):
            fight.detail("{} is no longer {}.", me, name)


def ring_out(fight: AnyFight, me: BaseFighter) -> None:
    fight.tell("{} is out of the ring!", me, ruling="ring")
    fight.take_out(me, OUT_OF_THE_RING)


def shove(
    fight: AnyFight, target: BaseFighter, by: BaseFighter, damage: int, *, thrown: bool = False
) -> None:
    """What a blow does in a ring, once its damage has been told."""
    state = fight.state
    ring = state.script.ring
    if ring is None or target.bystander or by is target or not target.health:
        return
    tenths = 10 * damage // target.max_health
    if not (tenths or thrown):
        return
    if is_on_the_board(state, ring):
        if tenths:
            state.power_rules.push(fight, target, by, tenths)
    elif (thrown or tenths >= 2) and target.way.pushed < OUTSIDE:
        target.way = Whereabouts(target.way.zone, target.way.steps, target.way.pushed + 1)
        if target.way.pushed == OUTSIDE:
            move(state, target, target.at)
        where = "to" if target.way.pushed == AT_THE_EDGE else "over"
        fight.detail("{} is driven {} the edge.", target, where, ruling="pushing")
