"""What a fighter could do to another in a whole fight, for warning of a lopsided one."""

from collections.abc import Iterator
from functools import lru_cache

from kiai.contract.system import Pace, Threat
from kiai.kernel.arithmetic import total_of
from kiai.systems.fireball.analysis.estimates import MEAN_D6, mean, most, share_that_lands
from kiai.systems.fireball.rules.attacks import SPECIAL_DODGE, TELEPORT_BONUS, TELEPORT_COST
from kiai.systems.fireball.rules.charges import highest_affordable
from kiai.systems.fireball.rules.moves import KI_PER_D10, MOVES, Discharge, Kick, Move, Punch
from kiai.systems.fireball.sheets import FLIGHT, GATHER_KI, TELEPORT, Sheet, Switches
from kiai.systems.fireball.state import Fighter, State

ORDINARY_USES = 5
"""An attack is an ordinary one only if the fighter can pay for it this many times."""

_HAND_TO_HAND = "hand-to-hand attack"

_Threat = tuple[Threat, int, int]
"""A blow, and what it adds to the strike and to the dodge."""


def pace(sheet: Sheet) -> Pace:
    healing = (sheet.kind.heals or 0) * MEAN_D6 / (sheet.kind.heals_every or 1)
    return Pace(sheet.actions, healing, moves=sheet.actions)


def threats(state: State, me: Fighter, target: Fighter) -> Iterator[Threat]:
    """Whoever can fly is taken to be in the air, since taking off is free."""
    sheet, rules = me.sheet, state.rules
    ki = me.max_ki if GATHER_KI in sheet.all_powers else me.ki
    teleports = TELEPORT in sheet.all_powers and ki >= TELEPORT_COST
    strike = sheet.strike_bonus + TELEPORT_BONUS[0] * teleports
    flier = target.airborne or FLIGHT in target.sheet.all_powers
    for blow, to_strike, to_dodge in _threats(rules, sheet, ki, me.stm, flier):
        # A dodge that costs an action can be worn out.
        dodge = None if rules.dodge_costs_action else target.sheet.dodge_bonus + to_dodge
        lands = share_that_lands(strike + to_strike, dodge, rules.criticals)
        yield blow if lands else Threat(blow.name, 0, 0)


@lru_cache(maxsize=512)
def _threats(rules: Switches, sheet: Sheet, ki: int, stm: int, flier: bool) -> tuple[_Threat, ...]:
    me = Fighter(id=0, name="", sheet=sheet, ki=ki, stm=stm, actions_left=sheet.actions)
    me.airborne = FLIGHT in sheet.all_powers
    target = Fighter(id=1, name="", sheet=sheet, airborne=flier)
    return *_plain_threats(State(rules=rules), me, target), *_special_threats(me)


def _plain_threats(state: State, me: Fighter, target: Fighter) -> Iterator[_Threat]:
    for kind in MOVES:
        if kind.barred(state, me):
            continue
        if kind.why_not_target(me, target):
            # One warning speaks for every way of touching someone who is out of reach.
            if kind is Kick:
                yield Threat(_HAND_TO_HAND, 0, 0), 0, 0
        elif kind is Discharge:
            sparing = me.ki // ORDINARY_USES // KI_PER_D10 * KI_PER_D10
            for ki in (Discharge.most(me), min(Discharge.most(me), sparing or KI_PER_D10)):
                yield _threat(me, Discharge(target.id, ki=ki))
        else:
            yield _threat(me, kind(target.id))


def _threat(me: Fighter, move: Move) -> _Threat:
    damage, blows = move.damage(me.sheet), move.blows(me.sheet)
    bonus = total_of(move.bonuses(me.sheet))
    name = _HAND_TO_HAND if isinstance(move, Punch | Kick) else move.name
    ki, stm = move.cost() * ORDINARY_USES, me.stm_for(move.stm_cost) * ORDINARY_USES
    ordinary = not (move.once_a_round or me.cannot_pay(name, ki, stm))
    blow = Threat(name, mean(damage, blows) + bonus, most(damage, blows) + bonus, ordinary)
    return blow, total_of(move.to_strike), 0


def _special_threats(me: Fighter) -> Iterator[_Threat]:
    """The first stage, which needs no charging, and the strongest that can be paid for."""
    for special in me.sheet.specials:
        if stages := special.stages[: highest_affordable(me, special)]:
            cheap = special.costs[1] * ORDINARY_USES <= me.ki
            for damage, ordinary in ((stages[0], cheap), (max(stages, key=most), False)):
                yield (
                    Threat(special.name, mean(damage), most(damage), ordinary),
                    0,
                    SPECIAL_DODGE[0],
                )
