"""ZT's fighters in the measures by which the shared powers are valued."""

from collections.abc import Hashable
from functools import lru_cache
from itertools import chain
from typing import Any, ClassVar

from kiai.contract.appraiser import Appraiser
from kiai.contract.loyalties import is_spared, would_pierce_a_friend
from kiai.contract.memo import Memo
from kiai.kernel.powers.entries import skill_of
from kiai.kernel.records import Handle
from kiai.kernel.steps import AnyVerb
from kiai.systems.zt.analysis.estimates import guard_of
from kiai.systems.zt.rules.actions import Action
from kiai.systems.zt.rules.ki import power_up_ki
from kiai.systems.zt.rules.movement import Move, travel_range
from kiai.systems.zt.rules.rolls import skill_total
from kiai.systems.zt.rules.space import distance, overhead, toward
from kiai.systems.zt.sheets import PLAIN_BLAST, Blast
from kiai.systems.zt.state import PHASES_IN_A_ROUND, Fighter, State
from kiai.systems.zt.tactics.matchup import Matchup, face_to_face, matchup
from kiai.systems.zt.tactics.plans import best_plan
from kiai.systems.zt.tactics.worth import POWER_UP, odds

_MEAN_OF_3D6 = 10
_MATCHUPS = Memo[Matchup]()


class ZTAppraiser(Appraiser[State, Fighter]):
    horizon = 2
    in_a_round: ClassVar[dict[str, float]] = dict.fromkeys(("phase", "turn"), PHASES_IN_A_ROUND)

    def blow(self, state: State, me: Fighter, foe: Fighter) -> float:
        pair = matchup(state, me, foe, PLAIN_BLAST)
        return best_plan(pair, face_to_face(pair, helpless=foe.helpless)).rate

    def bearing(self, state: State, me: Fighter) -> Hashable:
        guard = me.armor_ruined if me.vehicle is None else guard_of(state, me)
        return me.physical, me.combat, me.wielding, guard

    def actions(self, me: Fighter) -> float:
        return PHASES_IN_A_ROUND * me.sheet.actions

    def odds(self, state: State, me: Fighter, technique: Any, target: Fighter) -> float:
        roll = skill_of(technique.roll)
        resist = skill_of(technique.resist)
        dv = technique.dv or 0
        theirs = skill_total(target, resist) // 10 if resist and not target.helpless else None
        if roll:
            return odds(skill_total(me, roll) // 10, theirs, dv)
        return 1 if theirs is None else 1 - odds(theirs, None, dv)

    def energy_worth(self, me: Fighter, blow: float) -> float:
        return blow / (2 * power_up_ki(me) or 1)

    def gather(self, state: State, me: Fighter, cost: int) -> tuple[AnyVerb, float] | None:
        if me.pool + me.well < cost:
            return None
        return POWER_UP, (cost - me.pool) / power_up_ki(me) / 2

    def approach(self, state: State, me: Fighter, other: Fighter) -> AnyVerb | None:
        is_stuck = state.asking(Action).after or me.vehicle is not None or not state.rules.positions
        if is_stuck or overhead(state, me, other) or other.aloft:
            return None
        is_near = 2 < distance(me.at, other.at) <= 2 * travel_range(me)
        return Move(toward(me.at, other.at, travel_range(me))) if is_near else None


APPRAISER = ZTAppraiser()


def size_up(state: State, me: Fighter, foe: Fighter) -> Matchup:
    """With the blast to fire. It is remembered unless it depends on a vehicle or on the field."""
    key = (
        state.rules, me.sheet.handle, me.effects, me.physical, me.combat, me.power_total,
        me.max_pool, me.wielding, me.spent,
        foe.sheet.handle, foe.effects, foe.physical, foe.combat, foe.armor_ruined, foe.vehicle,
    )  # fmt: skip
    if pair := _MATCHUPS.get(key):
        return pair
    plain, special = _in_order_of_favor(me.sheet.handle, me.spent, me.power_total // 10)
    pair = matchup(state, me, foe, *_signature(state, me, foe, plain, special))
    return pair if special or foe.vehicle is not None else _MATCHUPS.keep(key, pair)


def _signature(
    state: State, me: Fighter, foe: Fighter, plain: tuple[Blast, int], special: list[Blast]
) -> tuple[Blast, int]:
    """A blast, and what it is worth beyond its dice. Each gets its moment."""
    for blast in special:
        if blast.area and any(is_spared(state, me, each) for each in state.others(me)):
            continue
        if blast.pierces and would_pierce_a_friend(state, me, foe):
            continue
        extra = APPRAISER.worth_of_giving(state, me, blast, foe) if blast.gives else 0
        if blast.immobilization and not foe.idle:
            extra += 2 * APPRAISER.usual_blow(state, foe, me)
        is_its_turn = plain[0] is PLAIN_BLAST or plain[0].name in me.spent
        if blast.name not in me.spent or (is_its_turn and extra > 0):
            return blast, max(0, int(extra))
        if plain[0] is PLAIN_BLAST and blast.surcharge <= 1:
            plain = blast, 0
    return plain


@lru_cache(maxsize=1024)
def _in_order_of_favor(
    sheet: Handle, spent: tuple[str, ...], power: int
) -> tuple[tuple[Blast, int], list[Blast]]:
    """Of those that only do damage, one that is new or else a cheap one. Then all the others."""
    affordable = [
        each for each in sheet.record.blasts if each.surcharge <= (power + _MEAN_OF_3D6) // 2
    ]
    special = [b for b in affordable if b.gives or b.immobilization or b.area or b.pierces]
    plain = [each for each in affordable if each not in special]
    new, cheap = (b for b in plain if b.name not in spent), (b for b in plain if b.surcharge <= 1)
    return (next(chain(new, cheap), PLAIN_BLAST), 0), special
