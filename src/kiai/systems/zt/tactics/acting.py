"""What the tactician does with an action: whom it fights, and the next step of its plan."""

from math import dist, inf

from kiai.contract.duties import duty_of
from kiai.contract.loyalties import is_spared
from kiai.contract.reactions import (
    call_to_a_struggle,
)
from kiai.kernel.powers.forms import Revert
from kiai.kernel.records import Point
from kiai.kernel.state import HOLDS
from kiai.kernel.steps import AnyVerb
from kiai.systems.zt.analysis.estimates import guard_of
from kiai.systems.zt.rules.actions import MAX_ACTIONS, Action, BuyActions, cost_of_actions
from kiai.systems.zt.rules.beams import Feed
from kiai.systems.zt.rules.blasts import ChargeBlast, FireBlast, FireCharge
from kiai.systems.zt.rules.boosts import (
    HITS_PER_BOOST,
    Fly,
    Land,
    Mach,
    SuperStrength,
    most_boost,
    why_grounded,
)
from kiai.systems.zt.rules.cover import fully_covered, shelter
from kiai.systems.zt.rules.fear import Reveal
from kiai.systems.zt.rules.fusion import Fuse, why_not_with
from kiai.systems.zt.rules.grabs import BreakFree, Grab, Hold, Pin, Release, why_no_grab
from kiai.systems.zt.rules.items import UseItem
from kiai.systems.zt.rules.ki import safe_ki
from kiai.systems.zt.rules.movement import GetUp, Move, Run, Sprint, travel_range
from kiai.systems.zt.rules.space import (
    METRES_IN_A_MOVE,
    distance,
    heading,
    onward,
    overhead,
    phase_move_left,
    toward,
    within,
)
from kiai.systems.zt.rules.strikes import (
    Feint,
    Punch,
    Search,
    Shoot,
    Strike,
    unarmed_dice,
    weapon_reach,
)
from kiai.systems.zt.rules.tackles import MoveThru, why_no_tackle
from kiai.systems.zt.rules.throws import Throw, weight_of
from kiai.systems.zt.rules.vehicles import GetOut
from kiai.systems.zt.state import Charge, Fighter, State
from kiai.systems.zt.tactics.appraising import APPRAISER, size_up
from kiai.systems.zt.tactics.crew import crew, take_refuge
from kiai.systems.zt.tactics.matchup import Matchup, matchup, situation
from kiai.systems.zt.tactics.plans import (
    CHARGING_STEPS,
    FIRST_CHARGE,
    Plan,
    best_plan,
    charging_step,
)
from kiai.systems.zt.tactics.staging import STRATEGIST
from kiai.systems.zt.tactics.worth import PASS, POWER_UP, bide, mark, throw_worth, toughness, worth

_SPARE_KI = 4  # beyond what a plan needs, before any is spent on actions
_MOST_STRENGTH = 24


def act(state: State, me: Fighter, action: Action) -> AnyVerb:
    if me.held_by is not None or me.idle:
        return BreakFree()
    if me.down:
        return PASS if action.after == "get up" else GetUp()
    if me.beam:
        if wanted_for_the_beam(state, me) and (call := call_to_a_struggle(state, action)):
            return call
        return Feed(min(me.pool, safe_ki(me))) if me.pool else bide(me)
    if me.holding is not None and (held := state.captive(me)):
        return _finish(state, me, held)
    if not state.script.cast:
        return _against(state, me, choose_foe(state, me), action)
    duty = duty_of(state, me)
    verb, foes = STRATEGIST.consider(state, me, duty)
    if verb:
        return verb
    if duty.purpose.snares and (verb := _seize(state, me, foes)):
        return verb
    verb = _against(state, me, choose_foe(state, me, foes), action)
    return STRATEGIST.steered(state, me, duty, verb) if isinstance(verb, Move) else verb


def _seize(state: State, me: Fighter, foes: list[Fighter]) -> AnyVerb | None:
    """If a goal wants one of them held or pinned."""
    free = (each for each in foes if each.held_by is None)
    for foe in (each for each in free if _is_wanted_in_a_hold(state, me, each)):
        if me.vehicle is None and not (foe.aloft or why_no_grab(state, me, foe)):
            return Grab(foe.id)
        if move := APPRAISER.approach(state, me, foe):
            return move
    return None


def _is_wanted_in_a_hold(state: State, me: Fighter, foe: Fighter) -> bool:
    snares = duty_of(state, me).purpose.snares
    return any(each.name in HOLDS and each.who.includes(state, foe) for each in snares)


def _against(state: State, me: Fighter, foe: Fighter | None, action: Action) -> AnyVerb:
    if not foe:
        if any(trait.strain for trait in me.traits):
            return Revert()
        return bide(me) if me.well or state.foes(me) else Search()
    if me.charge:
        return _go_on_charging(state, me, me.charge, foe)
    if verb := APPRAISER.advise(state, me, foe) or _prepare(state, me, foe):
        return verb
    if me.vehicle is not None and (verb := crew(state, me, foe)):
        return verb
    return _fight(state, me, foe, action)


def choose_foe(state: State, me: Fighter, among: list[Fighter] | None = None) -> Fighter | None:
    """Whom they fought last, or else the nearest. Flyers, crews and troops seek their like."""
    if me.foe is not None and me.foe >= 0:
        last = state.fighters[me.foe]
        is_meant = last.side != me.side and not last.bystander if among is None else last in among
        if is_meant and not (last.out or last.hidden or last.aloft):
            if last.vehicle is None or last.vehicle != me.vehicle:
                return last
    foes = state.foes(me) if among is None else among
    if me.vehicle is not None:
        foes = [foe for foe in foes if foe.vehicle != me.vehicle]
    if state.things and not me.max_pool:
        alike = [f for f in foes if not f.aloft and (f.vehicle is None) == (me.vehicle is None)]
        foes = alike or foes
    elif "flight" in me.sheet.techniques:
        foes = [f for f in foes if "flight" in f.sheet.techniques and not f.aloft] or foes
    nearest, least = None, inf
    for foe in foes:
        if not foe.aloft and (gap := dist(me.at, foe.at)) < least:
            nearest, least = foe, gap
    return nearest


def _prepare(state: State, me: Fighter, foe: Fighter) -> AnyVerb | None:
    if "fusion" in me.sheet.techniques and (verb := _fuse(state, me, foe)):
        return verb
    if me.gear and not me.wielding:
        for gear in me.gear:
            if gear.dice is not None:
                return UseItem(gear.name)
    level = me.sheet.power_level
    if level and level > me.revealed and level > foe.revealed and not me.hidden:
        return Reveal()
    return None


def _fuse(state: State, me: Fighter, foe: Fighter) -> AnyVerb | None:
    if "fusion" in me.spent or 3 * me.hits > 2 * me.max_hits or Fuse.barred(state, me):
        return None
    ready = (ally for ally in state.allies(me) if not why_not_with(state, me, ally))
    return next((Fuse(ally.id) for ally in ready), None)


def wanted_for_the_beam(state: State, me: Fighter) -> int:
    """The ki that would make it double the rival's, which the story has told."""
    if not (me.beam and (theirs := state.fighters[me.beam.rival].beam)):
        return 0
    return max(0, 2 * theirs.strength - me.beam.strength)


def _finish(state: State, me: Fighter, held: Fighter) -> AnyVerb:
    """Crush a captive, or throw them with as much Super Strength as pays."""
    if state.script.cast:
        if _is_wanted_in_a_hold(state, me, held):
            return Hold() if held.pinned else Pin()
        if is_spared(state, me, held):
            return Release()
        if state.script.ring is not None:
            return Throw()
    guard, enough = guard_of(state, held), toughness(me, held)
    bonus, cap = me.physical + weight_of(held)[0], state.rules.fall_cap

    def net(points: int) -> float:
        return throw_worth(bonus + points, cap, guard, enough) - HITS_PER_BOOST * points

    points = 0
    if "super strength" in me.sheet.techniques and not me.strength:
        points = max(range(min(_MOST_STRENGTH, most_boost(me) // 2) + 1), key=net)
    if 2 * worth(unarmed_dice(me), guard) > net(points):
        return Hold()
    return SuperStrength(points) if points else Throw()


def _go_on_charging(state: State, me: Fighter, charge: Charge, foe: Fighter) -> AnyVerb:
    step = charging_step(matchup(state, me, foe, charge.blast))
    if (ki := min(step, me.pool - charge.upkeep, CHARGING_STEPS * step - charge.ki)) > 0:
        return ChargeBlast(ki)
    return FireCharge(mark(state, foe).id, fully_covered(state, foe) and not charge.blast.bends)


def _fight(state: State, me: Fighter, foe: Fighter, action: Action) -> AnyVerb:
    """Choose a plan, then take the first of its steps that is still to be taken."""
    pair = size_up(state, me, foe)
    plan = best_plan(pair, situation(state, me, foe, pair, can_move=not action.after))
    if plan.kind == "none" or me.vehicle is not None:
        if verb := _if_it_is_no_use(state, me, foe, plan, action):
            return verb
    if verb := _getting_ready(state, me, foe, pair, plan, action):
        return verb
    match plan.kind:
        case "tackle":
            return _tackle(state, me, foe, plan.metres, action)
        case "charge":
            return ChargeBlast(min(FIRST_CHARGE, me.pool), pair.blast.name)
    return _attack(state, me, foe, pair, plan, action)


def _if_it_is_no_use(
    state: State, me: Fighter, foe: Fighter, plan: Plan, action: Action
) -> AnyVerb | None:
    """What to do instead, if nothing would hurt the foe or the plan cannot be done from a seat."""
    if plan.kind == "none" and me.well:
        return bide(me)
    if me.vehicle is not None and plan.kind not in ("shot", "blast", "charge"):
        return GetOut()
    if plan.kind == "none" and foe.vehicle is not None:
        return take_refuge(state, me, foe, action)
    return None


def _getting_ready(
    state: State, me: Fighter, foe: Fighter, pair: Matchup, plan: Plan, action: Action
) -> AnyVerb | None:
    """The actions, ki, feint and speed that the plan needs first."""
    if action.number == 1 and not action.after and me.pool and me.actions == me.sheet.actions:
        if verb := _buy(state, me, pair, plan):
            return verb
    is_short = me.pool < plan.ki + plan.fare
    if is_short and me.well:
        return POWER_UP
    if plan.feint:
        return Feint(foe.id)
    if is_short:
        return FireBlast(foe.id, ki=me.pool) if me.pool and not fully_covered(state, foe) else PASS
    return Mach(plan.mach) if plan.fare else None


def _buy(state: State, me: Fighter, pair: Matchup, plan: Plan) -> BuyActions | None:
    """One more action is nearly always worth its ki, and another if a Power Up repays it."""
    spare = me.pool + me.well - plan.ki - plan.fare - _SPARE_KI
    if spare < 0 or BuyActions.barred(state, me):
        return None
    extra = 1
    while me.actions + extra < MAX_ACTIONS:
        cost = cost_of_actions(extra + 1)
        if cost > min(me.pool, spare // 2) or cost - cost_of_actions(extra) > pair.power_up:
            break
        extra += 1
    return BuyActions(me.sheet.actions + extra)


def _attack(
    state: State, me: Fighter, foe: Fighter, pair: Matchup, plan: Plan, action: Action
) -> AnyVerb:
    kind = plan.kind
    target = mark(state, foe)
    sheltered = fully_covered(state, foe)
    if kind != "blast":
        weapon = me.wielding if kind in ("strike", "shot") else None
        reach = weapon_reach(me, weapon) if weapon else pair.reach
        if not within(state, me, target, reach) or (kind != "shot" and overhead(state, me, foe)):
            return _approach(state, me, foe, reach, action)
    if plan.mach and plan.mach > foe.mach and not (me.travelled or action.after):
        return _sidestep(state, me, foe)
    if kind == "blast":
        wall = shelter(state, target)
        flimsy = wall and plan.ki * state.rules.dice_per_ki >= 2 * (wall.armor + wall.points)
        through = bool(sheltered or flimsy) and not pair.blast.bends
        return FireBlast(target.id, through, ki=plan.ki, blast=pair.blast.name)
    if kind == "throw":
        return Grab(foe.id)
    verb = Shoot if kind == "shot" else Strike if kind == "strike" else Punch
    return verb(target.id, sheltered)


def _sidestep(state: State, me: Fighter, foe: Fighter) -> Move:
    """A higher Mach counts only once they have moved. This keeps the foe within reach."""
    if not state.rules.positions:
        return Move(move=1)
    return Move(toward(me.at, foe.at, 1) if distance(me.at, foe.at) > 1 else _beyond(me, foe))


def _beyond(me: Fighter, foe: Fighter) -> Point:
    return onward(foe.at, heading(me.at, foe.at), 1)


def _tackle(state: State, me: Fighter, foe: Fighter, metres: int, action: Action) -> AnyVerb:
    """A Move Thru, after a move to the start of its run-up if need be."""
    if not state.rules.positions:
        in_range = metres <= phase_move_left(me)
        return MoveThru(foe.id, metres // METRES_IN_A_MOVE) if in_range else bide(me)
    if distance(me.at, foe.at) // 5 == metres // 5 and not why_no_tackle(state, me, foe):
        return MoveThru(foe.id)
    if action.after:
        return bide(me)
    start, most = onward(foe.at, heading(foe.at, me.at), metres + 1), travel_range(me)
    return Move(start if distance(me.at, start) <= most else toward(me.at, start, most))


def _approach(state: State, me: Fighter, foe: Fighter, reach: int, action: Action) -> AnyVerb:
    # Any move at Mach takes off again, for no more ki.
    if overhead(state, me, foe) and (action.after or not me.mach or within(state, me, foe, reach)):
        return Fly() if me.well + me.pool and not why_grounded(state, me) else bide(me)
    if action.after == "move" or me.vehicle is not None:
        return bide(me)
    if me.airborne and not foe.airborne and not me.flight:
        return Land()
    gap = distance(me.at, foe.at) - reach
    pace: type[Move] = Move
    if gap > travel_range(me) and not action.after and not me.mach:
        # A sprint halves Evasion, so it is for when nothing can be fired back.
        shoots = foe.max_pool or foe.vehicle is not None or (foe.wielding and foe.wielding.range)
        pace = Run if shoots or gap <= travel_range(me, 4) else Sprint
    return pace(toward(me.at, foe.at, travel_range(me, pace.times)))
