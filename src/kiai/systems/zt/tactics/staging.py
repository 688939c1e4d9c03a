"""ZT's moves for a scene: getting somewhere, getting away, and the ring."""

from math import dist

from kiai.contract.duties import Duty
from kiai.contract.strategist import Strategist, is_bound, is_safe
from kiai.kernel.board import depth_in
from kiai.kernel.records import Point
from kiai.kernel.steps import AnyVerb
from kiai.systems.zt.rules.actions import Action
from kiai.systems.zt.rules.boosts import Fly, Mach
from kiai.systems.zt.rules.grabs import Grab, why_no_grab
from kiai.systems.zt.rules.movement import Move, Run, Sprint, travel_range
from kiai.systems.zt.rules.rolls import skill_total
from kiai.systems.zt.rules.space import distance, heading, into, onward, stride, toward, up_to
from kiai.systems.zt.state import Fighter, State
from kiai.systems.zt.tactics.appraising import APPRAISER
from kiai.systems.zt.tactics.worth import bide, odds

_COMPASS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))
_WORTH_A_GRAB = 0.15
"""The least chance of getting a hold and keeping it, when one throw would end the bout."""


def _is_afoot(state: State, me: Fighter) -> bool:
    return not state.asking(Action).after and me.vehicle is None and not me.charge


def _could_fly(state: State, me: Fighter) -> bool:
    return "flight" in me.sheet.techniques and not (Fly.barred(state, me) or me.why_barred(Fly))


def _shoots(foe: Fighter) -> bool:
    return bool(foe.max_pool or foe.vehicle is not None or (foe.wielding and foe.wielding.range))


class ZTStrategist(Strategist[State, Fighter]):
    def head_for(self, state: State, me: Fighter, duty: Duty, zone: int) -> AnyVerb | None:
        goal = state.script.zones[zone]
        if me.vehicle is not None:
            return state.power_rules.way_to(state, me, goal)
        if not _is_afoot(state, me):
            return None
        gap = -depth_in(goal, "plane", me.at)
        if gap > travel_range(me, Sprint.times) and not (me.mach or Mach.barred(state, me)):
            return Mach(1)
        paces = (Move, Run) if any(map(_shoots, state.foes(me))) else (Move, Run, Sprint)
        pace = next((each for each in (*paces, Sprint) if gap < travel_range(me, each.times)), None)
        pace = Move if me.mach else pace or Sprint
        to = into(me.at, goal, travel_range(me, pace.times))
        return self.steered(state, me, duty, pace(to)) if to != me.at else None

    def step_out(self, state: State, me: Fighter, duty: Duty, zones: list[int]) -> AnyVerb | None:
        if not _is_afoot(state, me):
            return None
        shunned = [state.script.zones[id] for id in zones]

        def depth(at: Point) -> float:
            return max(depth_in(zone, "plane", at) for zone in shunned)

        for pace in (Move, Run):
            ends = [at for at in self._around(me, travel_range(me, pace.times)) if depth(at) < 0]
            if safe := [at for at in ends if is_safe(state, me, duty, at)]:
                return pace(max(safe, key=depth))
        return Run(min(self._around(me, travel_range(me, Run.times)), key=depth))

    @staticmethod
    def _around(me: Fighter, metres: int) -> list[Point]:
        far = min(metres, 3 * stride(me)) + 2
        return [up_to(me.at, onward(me.at, way, far), metres) for way in _COMPASS]

    def play_safe(
        self, state: State, me: Fighter, duty: Duty, foes: list[Fighter]
    ) -> AnyVerb | None:
        """Once hurt: out of the reach of fists, and into any cover from those who shoot."""
        if me.hits == me.max_hits or not _is_afoot(state, me):
            return None
        brawlers, near = [], []
        for foe in foes:
            if not _shoots(foe):
                brawlers.append(foe)
                if dist(foe.at, me.at) <= stride(foe) + 1:
                    near.append(foe)
        if _could_fly(state, me) and (brawlers or not any(z.cover for z in state.script.zones)):
            return Fly()
        if near and not me.airborne and self._is_outmatched(state, me, near):
            pace = Run if len(brawlers) < len(foes) else Sprint
            metres = travel_range(me, pace.times)
            to = up_to(me.at, onward(me.at, heading(near[0].at, me.at), 3 * stride(me)), metres)
            if is_safe(state, me, duty, to):
                return pace(to)
            ends = self._around(me, metres)
            if safe := [at for at in ends if is_safe(state, me, duty, at)]:
                return pace(max(safe, key=lambda at: min(dist(at, foe.at) for foe in brawlers)))
        return self._into_cover(state, me, duty) if len(brawlers) < len(foes) else None

    @staticmethod
    def _is_outmatched(state: State, me: Fighter, foes: list[Fighter]) -> bool:
        theirs = sum(APPRAISER.usual_blow(state, foe, me) for foe in foes)
        return theirs > APPRAISER.usual_blow(state, me, foes[0])

    def _into_cover(self, state: State, me: Fighter, duty: Duty) -> AnyVerb | None:
        zones = state.script.zones
        if not any(zones[id].cover for id in me.zones):
            for zone in [each for each in zones if each.cover and each.is_drawn]:
                if -depth_in(zone, "plane", me.at) > travel_range(me):
                    continue
                to = into(me.at, zone, travel_range(me))
                if depth_in(zone, "plane", to) >= 0 and is_safe(state, me, duty, to):
                    return Move(to)
        return None

    def in_a_ring(
        self, state: State, me: Fighter, duty: Duty, foes: list[Fighter]
    ) -> AnyVerb | None:
        """Nobody is out while in the air, and nearly any throw clears the ring."""
        for foe in foes if not me.charge and me.vehicle is None else ():
            lands = odds(skill_total(me, "fighting") // 10 - 2, skill_total(foe, "fighting") // 10)
            slips = odds(skill_total(foe, "body") // 10, skill_total(me, "body") // 10)
            if (holds := lands * (1 - slips) ** 2) < _WORTH_A_GRAB or foe.held_by is not None:
                continue
            if foe.aloft or holds * foe.hits < 2 * APPRAISER.usual_blow(state, me, foe):
                continue  # two blows take as long as a grab and a throw
            if not why_no_grab(state, me, foe):
                return Grab(foe.id)
            to = toward(me.at, foe.at, travel_range(me))
            is_there = distance(to, foe.at) <= 1 and to != me.at and not foe.airborne
            if is_there and _is_afoot(state, me) and is_safe(state, me, duty, to):
                return Move(to)
        return Fly() if _could_fly(state, me) and all(map(_shoots, foes)) else None

    def can_hurt(self, state: State, me: Fighter, other: Fighter) -> bool:
        return APPRAISER.usual_blow(state, me, other) >= 1

    def steered(self, state: State, me: Fighter, duty: Duty, verb: Move) -> AnyVerb:
        """A move ends somewhere safe, as near as can be to where it was going."""
        if not (goal := verb.to) or is_safe(state, me, duty, goal):
            return verb
        gap = distance(me.at, goal)
        ends = (*self._around(me, gap), *(up_to(me.at, goal, gap * n // 4) for n in (1, 2, 3)))
        nearer = [at for at in ends if dist(at, goal) < gap - 1 and is_safe(state, me, duty, at)]
        if nearer:
            return type(verb)(min(nearer, key=lambda at: dist(at, goal)))
        return bide(me) if is_bound(state, me, duty) else verb


STRATEGIST = ZTStrategist(APPRAISER)
