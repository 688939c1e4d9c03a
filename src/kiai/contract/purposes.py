"""What a side is playing for, from the goals that it may know of and from nothing else."""

from math import inf
from typing import Any

from msgspec import Struct

from kiai.kernel import when
from kiai.kernel.events import Seat
from kiai.kernel.powers.entries import Trait
from kiai.kernel.scenes.showing import goals_known
from kiai.kernel.state import BaseFighter, BaseState
from kiai.kernel.when import When, Who


class Purpose(Struct):
    quarry: list[Who] = []
    """Those who must fall."""
    runners: list[Who] = []
    """Those who must be stopped."""
    ignored: frozenset[int] = frozenset()
    """Fighters who are neither, unless for someone whom they carry."""
    wards: list[Who] = []
    """Those who must not fall, or must get through."""
    errands: list[when.Reaches] = []
    exits: list[when.Leaves] = []
    snares: list[when.Bears] = []
    wants_a_bystander: bool = False
    """Whether one may be among the quarry."""
    has_time: bool = False
    """Whether the side wins by lasting, with nothing else that it must do or prevent."""
    deadline: float = inf
    """The round as which another side wins."""
    harmful: tuple[int, ...] = ()
    """Zones to keep out of."""

    def guards(self, state: BaseState[Any], me: BaseFighter) -> bool:
        """Whether they are one of a few who must be kept on their feet. A whole side is not."""
        return any(who.ids and _takes_in(state, who, me) for who in self.wards)

    def is_after(self, state: BaseState[Any], other: BaseFighter) -> bool:
        """A bystander who must only be stopped is stopped through whoever carries them."""
        for who in self.quarry:
            if who.includes(state, other):
                return True
        for who in () if other.bystander else self.runners:
            if _takes_in(state, who, other):
                return True
        return False

    def errand_of(self, state: BaseState[Any], me: BaseFighter) -> int | None:
        """The zone that they must be in, for their own sake or for that of someone with them."""
        return next((each.zone for each in self.errands if _takes_in(state, each.who, me)), None)

    def take(self, state: BaseState[Any], part: When, *, is_ours: bool) -> None:
        match part:
            case when.Falls() | when.DownTo():
                (self.quarry if is_ours else self.wards).append(part.who)
            case when.Reaches():
                (self.wards if is_ours else self.runners).append(part.who)
                self.errands += [part] if is_ours else []
            case when.Leaves() if is_ours:
                self.runners.append(part.who)
                self.exits.append(part)
            case when.Leaves():
                self.errands.append(when.Reaches(part.who, 0, part.zone))
            case when.Bears() if is_ours:
                self.runners.append(part.who)
                self.snares.append(part)
            case _ if not is_ours:
                self.deadline = min(self.deadline, _known_round(state, part))


def _known_round(state: BaseState[Any], part: When) -> float:
    """The round in which everyone can tell that it will hold, if there is one."""
    match part:
        case when.FromRound(round):
            return round
        case when.AfterCue(id, later):
            cue = state.script.cues[id]
            if cue.table.countdown and (due := cue.when.due(state)) is not None:
                return due + later
        case when.Joined(parts, any_will_do):
            return (min if any_will_do else max)(_known_round(state, each) for each in parts)
    return inf


def _takes_in(state: BaseState[Any], who: Who, me: BaseFighter) -> bool:
    """Whether it names them, or a bystander who is with them."""
    for id in me.burdens:
        if not (burden := state.fighters[id]).out and who.includes(state, burden):
            return True
    return who.includes(state, me)


def purpose_of(state: BaseState[Any], side: str) -> Purpose:
    script = state.script
    harmful = (
        id
        for id, zone in enumerate(script.zones)
        if any(_is_harmful(state.powers.find("condition", name).trait) for name in zone.gives)
    )
    purpose = Purpose(harmful=tuple(harmful))
    for goal in goals_known(state, Seat(side=side)):
        is_ours = script.sides[goal.side] == side
        purpose.has_time |= is_ours and _known_round(state, goal.when) < inf
        for part in goal.when.parts():
            purpose.take(state, part, is_ours=is_ours)
    purpose.has_time &= not (purpose.runners or any(who.ids for who in purpose.wards))
    purpose.ignored = when.ids_outside(purpose.quarry + purpose.runners, script.cast)
    named = (state.piece(id) for who in purpose.quarry for id in who.ids)
    is_named = any(getattr(each, "bystander", False) for each in named)
    purpose.wants_a_bystander = is_named or not all(who.ids for who in purpose.quarry)
    return purpose


def _is_harmful(trait: Trait) -> bool:
    changes = (amount for _, amount in (*trait.add, *trait.percent, *trait.rolls))
    return bool(trait.bars or trait.idle) or min(trait.health, trait.energy, *changes) < 0
