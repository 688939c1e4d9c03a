"""Combo's moves for a scene: getting somewhere, getting away, and the ring."""

from collections.abc import Sequence

from kiai.contract.duties import Duty, duty_of
from kiai.contract.strategist import Strategist, is_bound, is_safe
from kiai.kernel.board import depth_in
from kiai.kernel.records import Point
from kiai.kernel.scenes.zones import is_on_the_board
from kiai.kernel.steps import AnyVerb
from kiai.systems.combo.rules.energy import PowerUp, reach
from kiai.systems.combo.rules.grid import distance
from kiai.systems.combo.rules.movement import Move, destinations, ground_around, ways_into
from kiai.systems.combo.rules.turns import LESSER_ACTIONS, Turn
from kiai.systems.combo.state import Fighter, State
from kiai.systems.combo.tactics.appraising import APPRAISER
from kiai.systems.combo.tactics.matchups import matchup


def _is_last_action(state: State) -> bool:
    return state.asking(Turn).left < LESSER_ACTIONS


def _depth(state: State, zone: int, at: Point) -> float:
    assert state.ground
    return depth_in(state.script.zones[zone], state.ground, at)


def _first_safe(state: State, me: Fighter, duty: Duty, ends: list[Point]) -> Move | None:
    for at in ends:
        if is_safe(state, me, duty, at):
            return Move(at)
    return None


class ComboStrategist(Strategist[State, Fighter]):
    def safe_among(
        self, state: State, me: Fighter, duty: Duty, ends: Sequence[Point]
    ) -> list[Point]:
        return [at for at in ends if is_safe(state, me, duty, at)]

    def head_for(self, state: State, me: Fighter, duty: Duty, zone: int) -> AnyVerb | None:
        """Harm comes at a round's end, so a first move may end in it, if the second goes on."""
        ends = ways_into(ground_around(state, me), state.script.zones[zone])
        if ends and not _is_last_action(state) and state.script.ring is None:
            return Move(ends[0])
        if move := _first_safe(state, me, duty, ends):
            return move
        return Move(ends[0]) if ends and not is_safe(state, me, duty, me.at) else None

    def would_rather_not_fight(self, state: State, me: Fighter) -> bool:
        """With somewhere to be, the free move of an escape is worth more than any exchange."""
        errand = duty_of(state, me).errand
        return bool(state.ground) and errand is not None and errand not in me.zones

    def free_move(self, state: State, me: Fighter) -> AnyVerb | None:
        duty = duty_of(state, me)
        zone = duty.errand
        zone = state.script.ring if zone is None else zone
        if zone is None or not is_on_the_board(state, zone):
            return None
        ends = ways_into(ground_around(state, me), state.script.zones[zone])
        return _first_safe(state, me, duty, ends)

    def step_out(self, state: State, me: Fighter, duty: Duty, zones: list[int]) -> AnyVerb | None:
        ends = destinations(state, me)
        ends = tuple(self.safe_among(state, me, duty, ends)) or ends

        def depth(at: Point) -> float:
            return max(-1, *(_depth(state, zone, at) for zone in zones))

        to = min(ends, key=depth, default=None)
        return Move(to) if to and depth(to) < depth(me.at) else None

    def play_safe(
        self, state: State, me: Fighter, duty: Duty, foes: list[Fighter]
    ) -> AnyVerb | None:
        """Away from anyone stronger, if that gets beyond all that they can do next turn."""
        pairs = [(foe, matchup(state, me, foe)) for foe in foes[:8]]
        if sum(pair.threat for _, pair in pairs) <= max((p.might for _, p in pairs), default=0):
            return None

        def danger(at: Point) -> float:
            total = 0.0
            for foe, pair in pairs:
                shot = reach(foe) if foe.sheet.energy_attack else 0
                away = distance(state, at, foe.at)
                moves = 0 if away <= max(1, shot) else 1 if away <= max(1, shot) + foe.speed else 2
                total += pair.threat * (LESSER_ACTIONS - moves)
            return total

        def appeal(at: Point) -> tuple[float, int]:
            return -danger(at), min(distance(state, at, foe.at) for foe, _ in pairs)

        to = max(
            self.safe_among(state, me, duty, destinations(state, me)), key=appeal, default=None
        )
        return Move(to) if to and danger(to) < danger(me.at) else None

    def in_a_ring(
        self, state: State, me: Fighter, duty: Duty, foes: list[Fighter]
    ) -> AnyVerb | None:
        """A blow pushes straight back, so whoever is nearer the middle has the better of it."""
        ring = state.script.ring
        assert ring is not None
        foe = min(foes, key=lambda each: distance(state, me.at, each.at), default=None)
        if not foe:
            return None
        pushed = 10 * matchup(state, me, foe).worst_blow / me.max_hp
        here = _depth(state, ring, me.at)
        is_exposed = here < pushed and distance(state, me.at, foe.at) == 1
        if not is_exposed or _is_last_action(state):
            return None
        ends = (at for at in destinations(state, me) if distance(state, at, foe.at) == 1)
        to = max(ends, key=lambda at: _depth(state, ring, at), default=None)
        return Move(to) if to and _depth(state, ring, to) > here else None

    def can_hurt(self, state: State, me: Fighter, other: Fighter) -> bool:
        return bool(matchup(state, me, other).attacks)

    def steered(self, state: State, me: Fighter, duty: Duty, verb: Move) -> AnyVerb:
        """A move ends somewhere safe, as near as can be to where it was going."""
        if is_safe(state, me, duty, verb.to):
            return verb
        goal, gap = verb.to, distance(state, me.at, verb.to)
        safe = self.safe_among(state, me, duty, destinations(state, me))
        to = min(safe, key=lambda at: distance(state, at, goal), default=None)
        if to and distance(state, to, goal) < gap:
            return Move(to)
        return PowerUp() if is_bound(state, me, duty) or _is_last_action(state) else verb


STRATEGIST = ComboStrategist(APPRAISER)
