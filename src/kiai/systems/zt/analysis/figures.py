"""A fighter or thing in words: conditions, derived figures and warnings."""

from collections.abc import Iterator

from kiai.contract.growth import spent_on
from kiai.systems.zt.rules.fear import is_frozen
from kiai.systems.zt.rules.ki import power_up_ki
from kiai.systems.zt.rules.rolls import skill_total
from kiai.systems.zt.rules.strikes import unarmed_dice, weapon_dice
from kiai.systems.zt.sheets import CHARACTERISTICS, NEW_CHARACTER_POINTS
from kiai.systems.zt.state import Fighter, State, Thing, Vehicle


def conditions(state: State, piece: Fighter | Thing) -> Iterator[str]:
    if piece.aloft:
        yield "thrown"
    if isinstance(piece, Vehicle) and piece.speed:
        yield f"moving at {piece.speed:,} Move"
    if isinstance(piece, Thing):
        return
    me = piece
    if me.vehicle is not None:
        vehicle = state.vehicle(me.vehicle)
        yield f"{'piloting' if vehicle.pilot == me.id else 'riding in'} {vehicle.name}"
    if me.behind is not None:
        yield f"behind {state.thing(me.behind).name}"
    flags = {
        "knocked down": me.down,
        "airborne": me.airborne,
        f"Mach {me.mach}": me.mach,
        "held": me.held_by is not None,
        "pinned": me.pinned,
        "holding": me.holding is not None,
        "charging": me.charge,
        "Beam Battle": me.beam,
        "continuous blast": me.kept and me.kept.pouring,
        "Deflection": me.deflection,
        "Iron Skin": me.iron_skin,
        "Super Reflex": me.reflex,
        "Super Strength": me.strength,
        "sprinted": me.sprinted,
        "Evasion halved": me.grabbed_at,
        f"after a {me.tackled}": me.tackled,
        "feinted": me.feinted_by,
        "hesitating": me.acts_last >= max(1, state.phase),
        "afraid": is_frozen(state, me) or me.frozen[0] > state.phase,
        "armor destroyed": me.armor_ruined,
    }
    yield from (condition for condition, holds in flags.items() if holds)


def figures(piece: Fighter | Thing) -> dict[str, int | str]:
    if isinstance(piece, Thing):
        shown: dict[str, int | str] = {"points": piece.max_points, "armor": piece.armor}
        if isinstance(piece, Vehicle):
            return shown | {"mv": piece.mv, "top_speed": piece.top_speed}
        return shown | {"covered": piece.covered}
    me = piece
    shown = {"hits": me.max_hits, "defense": me.sheet.base_defense, "ki": me.max_pool}
    if me.max_pool:
        shown["power_up"] = power_up_ki(me)
    shown |= {f"{skill}_total": skill_total(me, skill) for skill in me.SKILLS}
    shown["unarmed_dice"] = unarmed_dice(me)
    if me.wielding:
        shown["weapon_dice"] = weapon_dice(me, me.wielding)
    spent, skills = spent_on(me.written, CHARACTERISTICS), spent_on(me.written, me.SKILLS)
    shown["points_spent"] = "{:,} and {:,} (a new character has {} and {})".format(
        spent, skills, *NEW_CHARACTER_POINTS
    )
    return shown


def warnings(state: State) -> Iterator[str]:
    for me in state.fighters:
        needs_ki = {"flight", "deflection", "iron skin"}.intersection(me.sheet.techniques)
        if not me.max_pool and (needs_ki or me.sheet.blasts):
            why = "is an android" if me.sheet.power else "has no Power skill"
            yield f"{me.name} {why}, and so has no ki for their blasts or techniques."
    for vehicle in state.things:
        if isinstance(vehicle, Vehicle) and any(gun.turreted for gun in vehicle.guns):
            if [rider.id for rider in state.riders(vehicle)] == [vehicle.pilot]:
                yield f"{vehicle.name} has a turret, but no gunner beside its pilot."
