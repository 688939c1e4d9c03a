"""What each part of a script will do, in a sentence, for the GM."""

from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

from kiai.kernel.powers.entries import quantity_of, span_of
from kiai.kernel.scenes.script import Arrival, Cue, Goal
from kiai.kernel.scenes.tables import Zone
from kiai.kernel.state import WAITING, BaseState
from kiai.names import counted, listed


def of_goal(state: BaseState[Any], goal: Goal) -> str:
    told = f"Victory goes to {state.script.sides[goal.side]} when {goal.when.words(state)}."
    return told + (" The other sides are not told." if goal.secret else "")


def of_arrival(state: BaseState[Any], arrival: Arrival) -> str:
    first = state.fighters[arrival.ids[0]]
    who = f"{len(arrival.ids)} of {first.sheet.name} enter" if arrival.ids[1:] else ""
    if first.carrier is not None and not first.sheet.enters:
        return f"{who or f'{first.name} enters'} with {state.fighters[first.carrier].name}."
    return f"{who or f'{first.name} enters'} when {arrival.when.words(state)}."


def of_cue(state: BaseState[Any], cue: Cue) -> str:
    table, deeds = cue.table, []
    if table.say:
        teller = "the story" if cue.speaker is None else state.fighters[cue.speaker].name
        deeds.append(f"{teller} says “{' '.join(table.say.split())}”")
    if table.effects:
        where = "" if cue.zone is None else f" in {state.script.zones[cue.zone].name}"
        each = "each of " if cue.who.group or cue.who.side is not None else ""
        deeds.append(f"{each}{cue.who.name(state)}{where} {listed(_effects(state, cue))}")
    if table.ends:
        deeds.append("the fight goes to the side with the larger share of its health left")
    *earlier, last = deeds or ["it fires, and does no more"]
    told = " and ".join([*(_stopped(each, ",") for each in earlier), _stopped(last, ".")])
    told = f"When {cue.when.words(state)}, {told}"
    return told + (" Players see it coming." if table.countdown else "")


def _stopped(clause: str, mark: str) -> str:
    """A quotation that ends in a mark of its own needs no other."""
    return clause if clause.endswith((".”", "?”", "!”")) else clause + mark


def _effects(state: BaseState[Any], cue: Cue) -> Iterator[str]:
    table = cue.table
    lasts = f" for {span}" if (span := span_of(table.lasts)) else ""
    healing = quantity_of(table.heals)
    words = {
        "heals": "is healed of every wound" if healing == "all" else f"is healed for {healing}",
        "revert": "loses their form for good",
        "transform": f"goes into {table.transform}{lasts}",
        "damage": f"takes {table.damage} damage",
        "lifts": f"is no longer {listed(table.lifts, 'or')}",
        "gives": f"is {listed(table.gives)}{lasts}",
        "joins": "" if cue.joins is None else f"joins {state.script.sides[cue.joins]}",
        "leaves": "leaves the fight",
        "dies": "dies",
    }
    return (words[key] for key in table.effects)


def of_zone(state: BaseState[Any], zone: Zone, unit: str) -> str:
    if not (state.ground and zone.at and zone.is_drawn):
        steps = counted(zone.steps, "action")
        where = f"{zone.name} is the ring." if zone.ring else f"{zone.name} takes {steps} to reach."
    else:
        extent = zone.size[1] if zone.size else zone.radius or 0
        length = f"{extent:,} m" if unit == "m" else counted(extent, unit)
        shape = f"is {zone.size[0]:,} by {length}" if zone.size else f"spreads {length}"
        where = f"{zone.name} {shape} about ({zone.at[0]}, {zone.at[1]})."
    sentences = {
        where: where,
        "Everyone starts inside, and whoever is on the ground outside it is out.": zone.ring,
        f"Whoever is inside is {listed(zone.gives)}.": zone.gives,
        f"Whoever is inside has the cover of {zone.cover}.": zone.cover,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


class Coming(Struct, frozen=True):
    """Something that has yet to happen, which the GM may bring on or call off."""

    kind: Literal["arrival", "cue"]
    name: str
    """What a command calls the cue, the fighter or the group."""
    sentence: str


def still_to_come(state: BaseState[Any]) -> Iterator[Coming]:
    for arrival in state.script.arrivals:
        waiting = [me for id in arrival.ids if (me := state.fighters[id]).out == WAITING]
        group = state.fighters[arrival.ids[0]].sheet.name
        if waiting[1:] and waiting == [me for me in state.fighters if me.sheet.name == group]:
            yield Coming("arrival", group, of_arrival(state, arrival))
            continue
        for me in waiting:
            yield Coming("arrival", me.name, of_arrival(state, Arrival((me.id,), arrival.when)))
    for id, cue in enumerate(state.script.cues):
        if state.played.awaits(id, cue):
            yield Coming("cue", cue.table.name, of_cue(state, cue))
