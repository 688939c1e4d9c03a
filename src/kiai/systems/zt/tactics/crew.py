"""What the tactician does in a vehicle, and against one."""

from kiai.kernel.steps import AnyVerb
from kiai.systems.zt.rules.actions import Action
from kiai.systems.zt.rules.cover import fully_covered
from kiai.systems.zt.rules.movement import Run, travel_range
from kiai.systems.zt.rules.space import stride, toward, within
from kiai.systems.zt.rules.vehicles import Drive, Embark, FireGun, GetOut, bears_on, drive_range
from kiai.systems.zt.state import Fighter, State, Vehicle
from kiai.systems.zt.tactics.worth import PASS, bide, mark, worth_against

STAND_OFF = 50
"""The metres that a pilot keeps between a turret and its target."""


def take_refuge(state: State, me: Fighter, foe: Fighter, action: Action) -> AnyVerb:
    """Someone who cannot hurt the foe makes for a friend's vehicle that can."""
    for vehicle in state.things:
        if not isinstance(vehicle, Vehicle) or vehicle.pilot is None or vehicle.side != me.side:
            continue
        if me.vehicle is None and any(worth_against(state, g.damage, foe) for g in vehicle.guns):
            if not Embark.why_no_seat(state, me, vehicle):
                return Embark(vehicle.id)
            if not (action.after or within(state, me, vehicle, stride(me))):
                return Run(toward(me.at, vehicle.at, travel_range(me, Run.times)))
    return PASS if me.vehicle is None else GetOut()


def crew(state: State, me: Fighter, foe: Fighter) -> AnyVerb | None:
    vehicle = state.vehicle(me.vehicle)
    if verb := best_gun(state, me, foe, FireGun):
        return verb
    useful = [gun for gun in vehicle.guns if worth_against(state, gun.damage, foe)]
    if vehicle.pilot != me.id:
        return bide(me) if useful and vehicle.pilot is not None and not me.max_pool else None
    if any(gun.fixed for gun in useful):
        return _drive(state, vehicle, foe) or GetOut()
    if useful and len(state.riders(vehicle)) == 1:
        return Embark(vehicle.id)
    if useful:
        near = within(state, me, foe, STAND_OFF)
        return (not near and _drive(state, vehicle, foe)) or bide(me)
    return None


def _drive(state: State, vehicle: Vehicle, foe: Fighter) -> Drive | None:
    """A slow advance, which turns the guns on the foe and makes a wreck no worse."""
    if not state.rules.positions:
        return Drive()
    to = toward(vehicle.at, foe.at, min(10, drive_range(vehicle)))
    return Drive(to) if to != vehicle.at else None


def best_gun(state: State, me: Fighter, foe: Fighter, verb: type[FireGun]) -> FireGun | None:
    vehicle, target = state.vehicle(me.vehicle), mark(state, foe)
    usable = [
        (worth_against(state, gun.damage, foe), place)
        for place, gun in enumerate(vehicle.guns)
        if not verb.why_not_gun(me, vehicle, place)
        and (not gun.fixed or bears_on(state, vehicle, target))
    ]
    value, place = max(usable, default=(0, 0))
    return verb(target.id, fully_covered(state, target), weapon=place) if value else None
