"""ZT's tactician: it weighs each attack by the damage that it can expect for each action."""

from functools import lru_cache

from kiai.kernel.arithmetic import divide_up
from kiai.kernel.steps import AnyVerb, Question
from kiai.kernel.stories import Pass
from kiai.systems.zt import tables
from kiai.systems.zt.actions import Action
from kiai.systems.zt.attacks import Attack
from kiai.systems.zt.beams import BlastAttack, Feed
from kiai.systems.zt.blasts import FireBlast
from kiai.systems.zt.boosts import (
    KI_PER_MACH,
    Flare,
    Fly,
    Land,
    Mach,
    Revert,
    Transform,
    why_grounded,
)
from kiai.systems.zt.cover import cover, fully_covered, shelter
from kiai.systems.zt.damage import dice_past_armor
from kiai.systems.zt.fear import Reveal
from kiai.systems.zt.grabs import GRAB_PENALTY, BreakFree, Grab, GrabAttack, Hold, why_no_grab
from kiai.systems.zt.items import UseItem
from kiai.systems.zt.ki import Deflect, IronSkin, PowerUp, iron_skin_defense, power_up_ki
from kiai.systems.zt.movement import GetUp, Move, Run, Sprint, travel_range
from kiai.systems.zt.reactions import Counterblast, Evade, why_no_reaction
from kiai.systems.zt.rolls import skill_total
from kiai.systems.zt.sheets import PLAIN_BLAST, Blast
from kiai.systems.zt.space import arm_reach, distance, overhead, stride, toward, within
from kiai.systems.zt.state import Fighter, State, Thing, Vehicle
from kiai.systems.zt.strikes import (
    Punch,
    Search,
    Shoot,
    Strike,
    unarmed_dice,
    weapon_dice,
    weapon_reach,
)
from kiai.systems.zt.throws import Throw, fall_dice, throw_row, weight_of
from kiai.systems.zt.vehicles import (
    Board,
    Drive,
    DriveBy,
    FireGun,
    FireOnTheMove,
    GetOut,
    HoldFire,
    bears_on,
    drive_range,
    why_not_gunner,
)

SAFE_ROLL = 8
"""What the dice of an activation are trusted to make."""

STAND_OFF = 50
"""The metres that a pilot keeps between a turret and its target."""


def answer(state: State, question: Question[State]) -> AnyVerb:
    me = state.fighters[question.who]
    if isinstance(question, Action):
        return _act(state, me, question)
    if isinstance(question, Attack) and not isinstance(question, GrabAttack):
        return _react(state, me, question)
    if isinstance(question, DriveBy):
        foe = _foe(state, me)
        return (foe and _gun(state, me, foe, FireOnTheMove)) or HoldFire()
    return question.default(state)


# Sizing things up


def expected_damage(state: State, dice: int, target: Fighter) -> float:
    """Roughly, in Hits. Against a rider, a Point of their vehicle counts as ten."""
    if target.vehicle is not None:
        return 10 * dice_past_armor(dice, state.vehicle(target.vehicle).armor)
    sheet = target.sheet
    if sheet.armor and not target.armor_ruined:
        dice = dice_past_armor(dice, tables.ARMOR[sheet.armor].dice)
    # A blow that does nothing on average may still roll high.
    return max(3.5 * dice - sheet.base_defense, (5 * dice - sheet.base_defense) / 20, 0)


def _odds(edge: int) -> float:
    """Roughly, the chance to win an opposed roll with that much more added to the dice."""
    return min(0.95, max(0.05, 0.53 + edge / 16))


def _edge(me: Fighter, skill: str, rival: Fighter, against: str) -> int:
    return skill_total(me, skill) // 10 - skill_total(rival, against) // 10


def _cover_dv(state: State, target: Fighter) -> int:
    return sum(amount for amount, _ in cover(state, target, past_object=False))


def _grab_odds(state: State, me: Fighter, foe: Fighter) -> float:
    """How a grab that lasts until the throw compares with a blow that hits."""
    struggle = 1 - _odds(_edge(foe, "body", me, "body"))
    if why_no_reaction(state, foe):
        return struggle**2
    dv = _cover_dv(state, foe)
    grab = _odds(_edge(me, "fighting", foe, "fighting") + GRAB_PENALTY[0][0] - dv)
    return grab * struggle**2 / _odds(_edge(me, "fighting", foe, "evasion") - dv)


@lru_cache(maxsize=256)
def _typical_fall(bonus: int, cap: int | None) -> int:
    row = throw_row(10 + bonus, capped=cap is not None)
    return 0 if row is None else fall_dice(tables.THROWS[row].move, cap)


def _throw_damage(state: State, me: Fighter, foe: Fighter) -> float:
    dice = _typical_fall(me.physical + weight_of(foe)[0], state.rules.fall_cap)
    # Even a weak arm throws far now and then. The foe's Hits are secret, so one's own stand in.
    return min(max(expected_damage(state, dice, foe), 4), me.max_hits)


def _safe_ki(me: Fighter, blast: Blast = PLAIN_BLAST) -> int:
    return max(1, me.power_total // 10 + SAFE_ROLL - blast.surcharge)


def _best_blast(me: Fighter) -> Blast:
    """One whose effects cost little, for the sake of its name."""
    for blast in me.sheet.blasts:
        if blast.surcharge <= 1 and not blast.area:
            return blast
    return PLAIN_BLAST


def _foe(state: State, me: Fighter) -> Fighter | None:
    """Whom they fought last, or else the nearest. Without ki, like takes on like first."""
    if me.foe is not None and me.foe >= 0:
        last = state.fighters[me.foe]
        if not (last.out or last.hidden or last.aloft or last.side == me.side):
            if last.vehicle is None or last.vehicle != me.vehicle:
                return last
    foes = [
        f for f in state.foes(me) if not f.aloft and (f.vehicle is None or f.vehicle != me.vehicle)
    ]
    if state.things and not me.max_pool:
        foes = [foe for foe in foes if (foe.vehicle is None) == (me.vehicle is None)] or foes
    return min(foes, key=lambda foe: distance(me.at, foe.at), default=None)


def _mark(state: State, foe: Fighter) -> Fighter | Thing:
    """What to aim at: a rider's vehicle, if it can be seen."""
    if foe.vehicle is None or (vehicle := state.vehicle(foe.vehicle)).hidden:
        return foe
    return vehicle


# Actions


def _act(state: State, me: Fighter, action: Action) -> AnyVerb:
    if me.held_by is not None:
        return BreakFree()
    if me.down:
        return Pass() if action.after == "get up" else GetUp()
    if me.beam:
        return Feed(min(me.pool, _safe_ki(me))) if me.pool else _bide(me)
    if held := state.captive(me):
        crush = expected_damage(state, unarmed_dice(me), held)
        return Hold() if 2 * crush > _throw_damage(state, me, held) else Throw()
    if not (foe := _foe(state, me)):
        if me.form and me.form.strain:
            return Revert()
        return _bide(me) if me.well or state.foes(me) else Search()
    if verb := _prepare(me):
        return verb
    if me.power_level > me.revealed and not me.hidden:
        if all(me.power_level > other.revealed for other in state.foes(me)):
            return Reveal()
    if me.vehicle is not None and (verb := _crew(state, me, foe)):
        return verb
    return _fight(state, me, foe, action)


def _bide(me: Fighter) -> AnyVerb:
    return PowerUp() if me.well else Pass()


def _prepare(me: Fighter) -> AnyVerb | None:
    if me.hits * 3 < me.max_hits:
        for gear in me.gear:
            if gear.heals:
                return UseItem(gear.name)
    if not me.form:
        for form in me.sheet.forms:
            if me.hits > 20 * form.strain:
                return Flare(form.name) if form.takes == "free" else Transform(form.name)
    if me.gear and not me.wielding:
        for gear in me.gear:
            if gear.dice is not None:
                return UseItem(gear.name)
    return None


def _fight(state: State, me: Fighter, foe: Fighter, action: Action) -> AnyVerb:
    target, sheltered = _mark(state, foe), fully_covered(state, foe)
    verb, reach, value = _best_blow(state, me, foe)
    in_reach = within(state, me, target, reach) and (verb is Shoot or not overhead(state, me, foe))
    if me.max_pool:
        blast = _best_blast(me)
        ki = min(_safe_ki(me, blast), me.pool + me.well)
        power_ups = max(0, ki - me.pool) / power_up_ki(me)
        gain = expected_damage(state, ki * state.rules.dice_per_ki, foe) / (1 + power_ups)
        if gain > (value if in_reach else value / 2):
            # A blast of most of the ki now is worth more than all of it later.
            if 4 * me.pool < 3 * ki:
                return PowerUp()
            ki, wall = min(ki, me.pool), shelter(state, target)
            flimsy = wall and ki * state.rules.dice_per_ki >= 2 * (wall.armor + wall.points)
            through = bool(sheltered or flimsy) and not blast.bends
            return FireBlast(target.id, through, ki=ki, blast=blast.name)
    if me.vehicle is not None and verb is not Shoot:
        return GetOut()
    if foe.vehicle is not None and not (value or me.max_pool):
        return _take_refuge(state, me, foe, action)
    if not in_reach:
        return _approach(state, me, foe, reach, action)
    if not issubclass(verb, Grab):
        return verb(target.id, sheltered)
    return Punch(target.id, sheltered) if why_no_grab(state, me, foe) else Grab(foe.id)


def _best_blow(
    state: State, me: Fighter, foe: Fighter
) -> tuple[type[Punch | Strike | Grab], int, float]:
    """The best attack that needs no ki, with its reach and its worth."""
    best: tuple[type[Punch | Strike | Grab], int, float]
    best = Punch, arm_reach(me), expected_damage(state, unarmed_dice(me), foe)
    if weapon := me.wielding:
        value = expected_damage(state, weapon_dice(me, weapon), foe)
        if value > best[2] or (weapon.range and value == best[2]):
            best = Shoot if weapon.range else Strike, weapon_reach(me, weapon), value
    # A grab and a throw are two actions.
    if foe.vehicle is None and foe.held_by is None and within(state, me, foe, 3 * stride(me)):
        if (value := _throw_damage(state, me, foe) / 2) > best[2]:
            if (value := value * _grab_odds(state, me, foe)) > best[2]:
                best = Grab, arm_reach(me), value
    return best


def _approach(state: State, me: Fighter, foe: Fighter, reach: int, action: Action) -> AnyVerb:
    can_fly = not why_grounded(state, me)
    if overhead(state, me, foe):
        return Fly() if can_fly and me.well + me.pool else _bide(me)
    if action.after == "move" or me.vehicle is not None:
        return _bide(me)
    gap = distance(me.at, foe.at) - reach
    if can_fly and not me.mach and gap > travel_range(me, 4):
        if me.pool >= KI_PER_MACH:
            return Mach(1)
        if me.well:
            return PowerUp()
    if me.airborne and not foe.airborne and not me.flight:
        return Land()
    pace: type[Move] = Move
    if gap > travel_range(me) and not action.after and not me.mach:
        # A sprint halves Evasion, so it is for when nothing can be fired back.
        shoots = foe.max_pool or foe.vehicle is not None or (foe.wielding and foe.wielding.range)
        pace = Run if shoots or gap <= travel_range(me, 4) else Sprint
    return pace(toward(me.at, foe.at, travel_range(me, pace.times)))


def _take_refuge(state: State, me: Fighter, foe: Fighter, action: Action) -> AnyVerb:
    """Someone who cannot hurt the foe makes for a friend's vehicle that can."""
    for vehicle in state.things:
        if not isinstance(vehicle, Vehicle) or vehicle.pilot is None or vehicle.side != me.side:
            continue
        if me.vehicle is None and any(expected_damage(state, g.damage, foe) for g in vehicle.guns):
            if not Board.why_no_seat(state, me, vehicle):
                return Board(vehicle.id)
            if not (action.after or within(state, me, vehicle, stride(me))):
                return Run(toward(me.at, vehicle.at, travel_range(me, Run.times)))
    return Pass() if me.vehicle is None else GetOut()


def _crew(state: State, me: Fighter, foe: Fighter) -> AnyVerb | None:
    vehicle = state.vehicle(me.vehicle)
    if verb := _gun(state, me, foe, FireGun):
        return verb
    useful = [gun for gun in vehicle.guns if expected_damage(state, gun.damage, foe)]
    if vehicle.pilot != me.id:
        return _bide(me) if useful and vehicle.pilot is not None and not me.max_pool else None
    if any(gun.fixed for gun in useful):
        return _drive(state, vehicle, foe) or GetOut()
    if useful and len(state.riders(vehicle)) == 1:
        return Board(vehicle.id)
    if useful:
        near = within(state, me, foe, STAND_OFF)
        return (not near and _drive(state, vehicle, foe)) or _bide(me)
    return None


def _drive(state: State, vehicle: Vehicle, foe: Fighter) -> Drive | None:
    """A slow advance, which turns the guns on the foe and makes a wreck no worse."""
    if not state.rules.positions:
        return Drive()
    to = toward(vehicle.at, foe.at, min(10, drive_range(vehicle)))
    return Drive(to) if to != vehicle.at else None


def _gun(state: State, me: Fighter, foe: Fighter, verb: type[FireGun]) -> FireGun | None:
    vehicle, target = state.vehicle(me.vehicle), _mark(state, foe)
    usable = [
        (expected_damage(state, gun.damage, foe), place)
        for place, gun in enumerate(vehicle.guns)
        if not (why_not_gunner(me, vehicle, gun) or verb.why_not_gun(me, vehicle, gun))
        and (not gun.fixed or bears_on(state, vehicle, target))
    ]
    value, place = max(usable, default=(0, 0))
    return verb(target.id, fully_covered(state, target), weapon=place) if value else None


# Reactions


def _react(state: State, me: Fighter, attack: Attack) -> AnyVerb:
    if not me.pool or (damage := expected_damage(state, attack.blow.dice, me)) * 4 < me.hits:
        return Evade()
    techniques = me.sheet.techniques
    needed = divide_up(attack.blow.dice, state.rules.dice_per_ki)
    if not attack.off_guard(state):
        edge = _edge(state.fighters[attack.attacker], attack.skill, me, "evasion")
        edge += sum(amount for amount, _ in attack.modifiers)
        edge -= sum(amount for amount, _ in attack.cover(state))
        if _odds(edge) < 0.25 and damage < me.hits:
            return Evade()
        if "deflection" in techniques and not me.deflection and 3 * me.pool >= 2 * needed:
            return Deflect(min(needed, me.pool, _safe_ki(me)))
        if "iron skin" in techniques and 2 * iron_skin_defense(state, me.pool) > damage:
            return IronSkin(min(me.pool, int(damage) // iron_skin_defense(state, 1) + 1))
    if isinstance(attack, BlastAttack) and 3 * me.pool >= 2 * needed:
        if skill_total(me, "power") >= skill_total(me, "evasion"):
            stream = next((blast for blast in me.sheet.blasts if blast.stream), PLAIN_BLAST)
            return Counterblast(min(me.pool, _safe_ki(me, stream)), stream.name)
    return Evade()
