"""Damage to fighters and things, and what follows it: knockback, knockdown, wrecks."""

from msgspec import Struct
from msgspec.structs import replace

from kiai.kernel import facts
from kiai.kernel.arithmetic import total_of
from kiai.kernel.powers.conditions import afflict, impose, set_effects, spoil_gathering
from kiai.kernel.powers.entries import Trait
from kiai.kernel.powers.quantities import Formula
from kiai.kernel.powers.set_pieces import pierced
from kiai.kernel.scenes.zones import shove
from kiai.kernel.state import DEAD, Effect
from kiai.kernel.steps import Step
from kiai.names import counted
from kiai.systems.zt import tables
from kiai.systems.zt.rules.cover import leave_cover_of
from kiai.systems.zt.rules.rolls import skill_total
from kiai.systems.zt.rules.space import METRES_IN_A_MOVE, heading, onward, relocate
from kiai.systems.zt.sheets import Blast
from kiai.systems.zt.state import Fight, Fighter, State, Thing, Vehicle

FLAT_DAMAGE = 3
IGNORED_PER_DEADLY = 20
BEAM_BATTLE = "Beam Battle"
HITS_PER_IMMOBILIZATION = 10
IMMOBILIZED = Trait(idle=True, helpless=True, escape="body")


class Blow(Struct, frozen=True, omit_defaults=True):
    dice: int
    by: int
    deadly: int = 0
    knockback: bool = True
    shape: Formula | None = None
    """The sides, multiplier and addition of a technique's dice."""
    blast: Blast | None = None
    """One that does more than damage."""

    @classmethod
    def of(cls, state: State, me: Fighter, blast: Blast, ki: int) -> "Blow":
        does_more = blast if blast.gives or blast.immobilization or blast.pierces else None
        return cls(ki * state.rules.dice_per_ki, me.id, blast.deadly, blast=does_more)


class Strikes(Step[State], frozen=True, tag="blow"):
    """A blow that allows no reaction, and lands once the present business is done."""

    target: int
    blow: Blow
    what: str

    def run(self, fight: Fight) -> None:
        target = fight.state.fighters[self.target]
        if target.out in ("", "out") and not target.aloft:
            by = fight.state.fighters[self.blow.by]
            struck = facts.Attacks(by, target, self.what, hit=True)
            fight.detail("{} is struck by {}.", target, self.what, deed=struck)
            hurt(fight, target, self.blow)


def in_dice(count: int) -> str:
    return counted(count, "die", "dice") if count else "no dice"


def dice_past_armor(dice: int, armor: int) -> int:
    return max(0, dice - armor)


def through_armor(dice: int, defense: int, armor: tables.Armor | None) -> tuple[int, int]:
    """The dice that get past what is worn, and the Defense that they then meet."""
    return (
        (dice_past_armor(dice, armor.dice), defense + armor.defense) if armor else (dice, defense)
    )


def left_by_deadly(defense: int, ignored: int) -> int:
    return defense - ignored if defense > ignored else 0


def past_defense(rolled: int, defense: int) -> int:
    return rolled - defense if rolled > defense else 0


class Damage(Struct, frozen=True):
    """Dice of damage as they were rolled, before any Defense."""

    dice: int
    total: int
    working: object


def hurt(fight: Fight, target: Fighter, blow: Blow, shared: Damage | None = None) -> Damage | None:
    """Deal a blow to a fighter. A `shared` roll serves if as many dice get through to them."""
    state = fight.state
    attacker = state.fighters[blow.by]
    if blow.blast and blow.blast.pierces:
        through = replace(blow, blast=replace(blow.blast, pierces=False))
        for other in pierced(state, attacker, target):
            fight.push(Strikes(other.id, through, blow.blast.name))
    dice, armor = blow.dice, None
    ignored = blow.deadly * IGNORED_PER_DEADLY
    if target.deflection:
        dice = _deflect(fight, target, dice, ignored)
        ignored = 0
    if dice and target.sheet.armor and not target.armor_ruined:
        armor = _armor_in_the_way(fight, target, dice, target.sheet.armor)
    dice, defense = through_armor(dice, target.sheet.base_defense + target.iron_skin, armor)
    if not dice and not (blow.shape and blow.shape.plus):
        fight.detail("No dice are left, and {} is unharmed.", target)
        if blow.blast:
            _trap(fight, target, attacker, blow.blast)
        return None
    hits = target.hits
    is_shared = shared and shared.dice == dice
    damage = shared if shared and is_shared else _roll(fight, attacker, target, dice, blow.shape)
    if ignored:
        fight.detail("It is Deadly, and ignores {} of {}'s Defense.", min(ignored, defense), target)
    if not (target.hidden or target.iron_skin or len(target.effects) > bool(target.form)):
        target.shown_defense = target.form, defense
    lose_hits(
        fight, target, damage.total, left_by_deadly(defense, ignored), attacker, damage.working
    )
    if blow.knockback and not blow.deadly and state.rules.knockback:
        _knock_back(fight, target, dice, attacker)
    if blow.knockback and state.script.zones:
        shove(fight, target, attacker, hits - target.hits)
    if blow.blast:
        if target.hits < hits:
            afflict(fight, target, blow.blast, attacker, attacker.aimed)
        _trap(fight, target, attacker, blow.blast)
    return damage


def _trap(fight: Fight, target: Fighter, attacker: Fighter, blast: Blast) -> None:
    if (strength := blast.immobilization) and not target.out:
        against, toughness = strength + attacker.aimed, HITS_PER_IMMOBILIZATION * strength
        trap = Effect("immobilized", trait=IMMOBILIZED, against=against, toughness=toughness)
        impose(fight, target, trap, "immobilization")


def _wear_restraints(fight: Fight, me: Fighter, damage: int) -> None:
    """A restraint takes what its captive takes."""
    worn = (replace(e, toughness=e.toughness - damage) if e.toughness else e for e in me.effects)
    kept = tuple(
        now
        for now, was in zip(worn, me.effects, strict=True)
        if now.toughness > 0 or not was.toughness
    )
    if len(kept) < len(me.effects):
        fight.detail("What holds {} breaks.", me, ruling="immobilization")
    set_effects(fight, me, kept)


def _roll(
    fight: Fight, attacker: Fighter, target: Fighter, dice: int, shape: Formula | None
) -> Damage:
    modifiers = attacker.modifiers("damage") if attacker is not target else ()
    if shape:
        roll = fight.roll_formula(attacker, "damage", replace(shape, dice=dice), modifiers)
        return Damage(dice, max(0, roll.total), roll)
    if not fight.state.rules.flat_damage:
        roll = fight.roll(attacker, "damage", dice, modifiers=modifiers)
        return Damage(dice, max(0, roll.total), roll)
    total = max(0, dice * FLAT_DAMAGE + total_of(modifiers))
    added = "".join(f" {amount:+,} {label}" for amount, label in modifiers)
    return Damage(dice, total, f"{in_dice(dice)} x {FLAT_DAMAGE}{added} = {total:,}")


def _deflect(fight: Fight, target: Fighter, dice: int, ignored: int) -> int:
    cancelled = min(dice, max(0, target.deflection - ignored))
    target.deflection -= cancelled
    fight.detail(
        "{0}'s Deflection cancels {1} of {2} dice{3}.{4:secret}",
        *(target, cancelled, dice, f" (Deadly ignores {ignored:,})" if ignored else ""),
        f" ({target.deflection:,} left)",
    )
    return dice - cancelled


def _armor_in_the_way(fight: Fight, target: Fighter, dice: int, name: str) -> tables.Armor | None:
    """None if the blow finds a gap. Either way, it may destroy the armor."""
    armor = tables.ARMOR[name]
    if armor.bypassed and (gap := fight.roll(target, "armor gap", 1)).total <= armor.bypassed:
        fight.detail("The blow finds a gap in {}'s {}: {}.", target, name, gap)
        result = None
    else:
        fight.detail("{}'s {} cancels {} of {} dice.", target, name, min(dice, armor.dice), dice)
        result = armor
    if (wear := fight.roll(target, "armor wear", 2)).total <= armor.destroyed:
        target.armor_ruined = True
        fight.detail("{}'s {} is destroyed: {}.", target, name, wear)
    return result


def lose_hits(
    fight: Fight, target: Fighter, rolled: int, defense: int, by: Fighter, working: object
) -> None:
    damage = past_defense(rolled, defense)
    target.below_zero += damage - fight.wound(target, damage, by)
    fight.detail(
        "{1} - {2} Defense: {0} takes {3:damage} damage.{0:hits}",
        *(target, working, defense, damage),
        ruling="flat-damage" if fight.state.rules.flat_damage else "",
    )
    if target.helpless:
        _wear_restraints(fight, target, damage)
    if not target.hits:
        fall(fight, target)


def fall(fight: Fight, target: Fighter) -> None:
    if fight.state.rules.lethal and target.below_zero >= max(1, target.max_hits // 4):
        fight.tell("{} is dead.", target)
        fight.take_out(target, DEAD)
    elif not target.out:
        fight.tell("{} is out.", target)
        fight.take_out(target, "out")


def _knock_back(fight: Fight, target: Fighter, dice: int, attacker: Fighter) -> None:
    body = skill_total(target, "body")
    if dice <= body + 3 or target.out or target.vehicle is not None or target.carrier is not None:
        return
    braced = fight.roll(target, "knockback", 3, modifiers=((body, "Body"),))
    move = dice - braced.total
    if move <= 0:
        fight.detail("{} stands firm against {} dice: {}.", target, dice, braced)
        return
    fight.detail(
        "{} is knocked back {} Move: {} dice against {}.",
        *(target, move, dice, braced),
        ruling="knockback",
    )
    end_holds(fight, target)
    away = heading(attacker.at, target.at)
    relocate(fight.state, target, onward(target.at, away, move * METRES_IN_A_MOVE))
    fight.notice_changes(target)
    if move > 2 * target.physical:
        knock_down(fight, target)


def knock_down(fight: Fight, target: Fighter) -> None:
    if not target.out:
        if target.airborne:
            fight.detail("{} is knocked down, out of the air.", target, ruling="landing")
        else:
            fight.detail("{} is knocked down.", target)
        target.down = True
        spoil_gathering(fight, target)
        fight.notice_changes(target)
        collapse(fight, target)


def collapse(fight: Fight, me: Fighter) -> None:
    """What anyone who is knocked down or out loses."""
    end_holds(fight, me)
    lose_charge(fight, me)
    lose_beam(fight, me)
    me.kept = None
    land(me)


def land(me: Fighter) -> None:
    me.airborne, me.flight = False, None


def lose_charge(fight: Fight, me: Fighter) -> None:
    if me.charge:
        fight.detail("{} loses the charge of {}.", me, me.charge.blast.name)
        me.charge = None


def lose_beam(fight: Fight, me: Fighter) -> None:
    """Whoever gives way in a Beam Battle takes the rival's whole beam."""
    if me.beam:
        rival = fight.state.fighters[me.beam.rival]
        assert rival.beam
        lost = facts.Clashes(rival, me, BEAM_BATTLE)
        fight.detail("{} loses the Beam Battle.", me, ruling="beam-battle", deed=lost)
        end_beam_battle(fight, rival, me, rival.beam.strength)


def end_beam_battle(fight: Fight, winner: Fighter, loser: Fighter, ki: int) -> None:
    assert winner.beam
    blast = winner.beam.blast
    winner.beam = loser.beam = None
    if ki:
        blow = Blow.of(fight.state, winner, blast, ki)
        fight.push(Strikes(loser.id, blow, f"{ki:,} ki of {blast.name}"))


def release(state: State, holder: Fighter) -> None:
    if holder.holding is not None:
        held = state.target(holder.holding)
        holder.holding = held.held_by = None
        if isinstance(held, Fighter):
            held.pinned = False


def let_go(fight: Fight, holder: Fighter, ruling: str = "") -> None:
    if holder.holding is not None:
        fight.detail("{} lets go of {}.", holder, fight.state.target(holder.holding), ruling=ruling)
        release(fight.state, holder)


def end_holds(fight: Fight, me: Fighter) -> None:
    let_go(fight, me)
    if me.held_by is not None:
        let_go(fight, fight.state.fighters[me.held_by])


def batter(fight: Fight, thing: Thing, blow: Blow) -> int:
    """Deal a blow to a thing: Armor cancels dice, and each die left is a Point.

    Returns the dice that it could not stop.
    """
    return lose_points(fight, thing, past_armor(fight, thing, blow.dice, blow.by), blow.by)


def past_armor(fight: Fight, thing: Thing, dice: int, by: int) -> int:
    left = dice_past_armor(dice, thing.armor)
    if thing.armor:
        if not left:
            fight.shrug_off(thing, fight.state.fighters[by])
        fight.detail("{}'s Armor cancels {} of {}.", thing, dice - left, in_dice(dice))
    return left


def lose_points(fight: Fight, thing: Thing, dice: int, by: int) -> int:
    if lost := min(dice, thing.points):
        fight.wound(thing, lost, fight.state.fighters[by])
        points = "Point" if lost == 1 else "Points"
        fight.detail("{0} loses {1:damage} {2}.{0:points}", thing, lost, points)
        if not thing.points:
            wreck(fight, thing, by)
    return dice - lost


def wreck(fight: Fight, thing: Thing, by: int | None) -> None:
    is_vehicle = isinstance(thing, Vehicle)
    thing.out = "wrecked" if is_vehicle else "destroyed"
    fight.tell("{} is {}.", thing, thing.out, ruling="wreck" if is_vehicle else "")
    if isinstance(thing, Vehicle) and thing.speed and by is not None:
        crash(fight, thing, by)
    abandon(fight.state, thing)


def abandon(state: State, thing: Thing) -> None:
    """Nobody is in, behind or holding a thing that has gone."""
    leave_cover_of(state, thing)
    for fighter in state.fighters:
        if fighter.vehicle == thing.id:
            get_out(state, fighter)
        if fighter.holding == thing.id:
            release(state, fighter)
    thing.aloft = None


def get_out(state: State, rider: Fighter) -> None:
    vehicle = state.vehicle(rider.vehicle)
    rider.vehicle = None
    if vehicle.pilot == rider.id:
        vehicle.pilot, vehicle.speed = None, 0


def crash_dice(speed: int) -> int:
    return speed // 3


def crash(fight: Fight, vehicle: Vehicle, by: int) -> None:
    """The vehicle stops dead, which hurts it and everyone aboard."""
    speed = vehicle.speed
    vehicle.speed = 0
    fight.detail("{} crashes at a speed of {} Move.", vehicle, speed, ruling="crash")
    if not (dice := crash_dice(speed)):
        return
    dice = past_armor(fight, vehicle, dice, by)
    riders = fight.state.riders(vehicle)
    lose_points(fight, vehicle, dice, by)
    for rider in riders if dice else ():
        hurt(fight, rider, Blow(dice, by, knockback=False))
