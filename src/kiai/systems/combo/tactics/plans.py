"""Choosing an attack: the one that does most for each Lesser Action that it really costs.

That counts the walk to the target, the charges to store and the time to win back any EP that
will be missed before the fight is over.
"""

from functools import lru_cache
from math import inf, sqrt

from msgspec import Struct
from msgspec.structs import replace

from kiai.contract.loyalties import would_pierce_a_friend
from kiai.contract.valuer import FLAIR, likely_health
from kiai.kernel.arithmetic import divide_up
from kiai.kernel.board import spaces_between
from kiai.kernel.steps import AnyVerb
from kiai.systems.combo.abilities import Ability
from kiai.systems.combo.rules.energy import EnergyAttack, Unleash
from kiai.systems.combo.rules.engaging import Engage, Rush, approaches
from kiai.systems.combo.rules.turns import LESSER_ACTIONS
from kiai.systems.combo.state import Fighter, State
from kiai.systems.combo.tactics.appraising import APPRAISER
from kiai.systems.combo.tactics.matchups import Attack, Matchup, matchup

MOST_WEIGHED = 5  # opponents or allies; a crowd must not slow every decision

_LAST_RESORT = 0.15  # what a losing trade still counts for, since somebody must end the fight
_VERBS: dict[tuple[bool, bool], type[AnyVerb]] = {
    (True, False): Engage, (True, True): Rush, (False, False): EnergyAttack, (False, True): Unleash,
}  # fmt: skip
_SURE_TO_WIN = 5  # lasting this many times as long as the opponent can


def nearest_foes(state: State, me: Fighter, among: list[Fighter] | None = None) -> list[Fighter]:
    foes = state.foes(me) if among is None else among
    if len(foes) > MOST_WEIGHED:
        grid, here = state.rules.grid, me.at
        foes.sort(key=lambda foe: spaces_between(grid, here, foe.at))
        del foes[MOST_WEIGHED:]
    return foes


def stakes(pair: Matchup, hp: int, foe_hp: float) -> tuple[float, float]:
    """What a point of damage is worth when dealt, and when taken.

    It counts for more against someone who is dangerous, or has little left.
    """
    return sqrt(pair.threat) / foe_hp, sqrt(pair.might) / max(1, hp)


class Plan(Struct, frozen=True):
    worth: float
    matchup: Matchup
    attack: Attack
    far: bool
    uses: float
    """How often the attack could be made before one side or the other is down."""


@lru_cache(maxsize=4096)
def _plans(
    pair: Matchup,
    away: int,
    foes: int,
    foe_hp: float,
    hp: int,
    ep: int,
    max_ep: int,
    charges: int,
    time_left: float,
) -> tuple[Plan, ...]:
    per_dealt, per_taken = stakes(pair, hp, foe_hp)
    actions_left, plans = min(hp / pair.threat, time_left), []
    # EP lasts into the next fight, so one who is sure to win this one has none to spare.
    is_sure = foes == 1 and time_left == inf and actions_left > _SURE_TO_WIN * foe_hp / pair.might
    spare_ep = 0 if is_sure else ep
    for attack in pair.attacks:
        if attack.ep > max_ep:
            continue
        dealt = attack.dealt.off(foe_hp)
        gain = per_dealt * dealt
        net = max(gain - per_taken * attack.taken.off(hp), gain * _LAST_RESORT)
        needed = foes * foe_hp / dealt if dealt else inf
        uses = max(1, min(needed, actions_left / (attack.actions + attack.charges)))
        time = attack.actions + max(0, attack.charges - charges)
        regaining = max(0, attack.ep - spare_ep / uses) / pair.ep_per_action
        walking = divide_up(max(0, away - attack.reach), pair.me.speed)
        plans.append(Plan(net / (time + regaining + walking), pair, attack, walking > 0, uses))
    best_of_each: dict[object, Plan] = {}
    for plan in sorted(plans, key=lambda plan: -plan.worth):
        best_of_each.setdefault((plan.attack.melee, plan.attack.ability), plan)
    return tuple(best_of_each.values())


def best_plan(
    state: State, me: Fighter, foes: list[Fighter], deadline: float, *, walk: bool = True
) -> tuple[Plan, Fighter] | None:
    """An ability counts for more if it is new, or gives a condition."""
    best, most, time_left = None, -1.0, LESSER_ACTIONS * (deadline - state.round)
    # To an eighth, so that plans come round again.
    hp = me.hp + (me.max_hp - me.hp) % (me.max_hp // 8 or 1)
    ep = me.ep - me.ep % (me.max_ep // 8 or 1)
    for foe in foes:
        pair, away = matchup(state, me, foe), spaces_between(state.rules.grid, me.at, foe.at)
        health = likely_health(foe)
        plans = _plans(pair, away, len(foes), health, hp, ep, me.max_ep, me.charges, time_left)
        for plan in plans:
            attack, worth = plan.attack, plan.worth
            if me.barred and me.why_barred(_VERBS[attack.melee, bool(attack.ability)]):
                continue
            if ability := attack.ability:
                if ability.pierces and would_pierce_a_friend(state, me, foe):
                    continue
                worth *= 1 if ability.name in me.spent else FLAIR
                if ability.gives:
                    extra = APPRAISER.worth_of_giving(state, me, ability, foe) * attack.dealt.lands
                    worth *= 1 + max(0, extra) / attack.dealt.mean
            if worth <= most:
                if not pair.has_abilities:
                    break
            elif walk if plan.far else not (ability and _is_blocked(state, me, foe, ability, away)):
                best, most = (replace(plan, worth=worth) if ability else plan, foe), worth
    return best


def _is_blocked(state: State, me: Fighter, foe: Fighter, ability: Ability, away: int) -> bool:
    if ability.kind != "combat" or (away == 1 and ability.approach != "teleport"):
        return False
    return not approaches(state, me, foe, ability)
