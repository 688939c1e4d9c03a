"""Turning an encounter's sheets into fighters and things on the field."""

from functools import lru_cache

from kiai.kernel.board import around, move
from kiai.kernel.looks import Body, Look, body_for, usual_look
from kiai.kernel.records import MAX_PIECES, Point
from kiai.kernel.state import WAITING
from kiai.names import fold
from kiai.systems.zt.rules.space import METRES_IN_A_MOVE, distance, heading
from kiai.systems.zt.rules.vehicles import seat
from kiai.systems.zt.sheets import ObjectSheet, Sheet, VehicleSheet
from kiai.systems.zt.state import Fighter, State, Thing, Vehicle

METRES_BETWEEN_SIDES = 10


def enlist(state: State, sheet: Sheet, name: str, side: str) -> Fighter:
    me = Fighter(id=len(state.fighters), name=name, side=side, hidden=sheet.hidden, sheet=sheet)
    if sheet.at is not None and (sheet.count or 1) == 1:
        move(state, me, sheet.at)
    else:
        settle(state, me, sheet.at or state.rallying_point(me, METRES_BETWEEN_SIDES))
    me.refresh()
    me.hits, me.well = me.max_hits, me.max_well
    me.gear = sheet.weapons
    me.wielding = sheet.weapons[0] if sheet.weapons else None
    state.fighters.append(me)
    if sheet.behind and not sheet.enters:
        me.behind = shelter_for(state, me, sheet.behind).id
    return me


def settle(state: State, me: Fighter, near: Point) -> None:
    taken = frozenset([fighter.at for fighter in state.landmarks(me) if fighter is not me])
    move(state, me, _free_place(near, taken))


def arrive(state: State, me: Fighter) -> None:
    if me.sheet.behind and me.sheet.enters:
        me.behind = shelter_for(state, me, me.sheet.behind).id
    if me.vehicle is not None and (vehicle := state.vehicle(me.vehicle)).out == WAITING:
        vehicle.out, vehicle.offstage = "", False


@lru_cache(maxsize=MAX_PIECES)
def _free_place(centre: Point, taken: frozenset[Point]) -> Point:
    """Every fight of a simulation lines up in the same way."""
    return next(place for place in around(centre, METRES_IN_A_MOVE) if place not in taken)


def shelter_for(state: State, me: Fighter, sheet: ObjectSheet) -> Thing:
    """Those behind an object of the same name, and near it, share it.

    One that only the hidden have brought is hidden with them.
    """
    for thing in state.things:
        near = distance(thing.at, me.at) <= METRES_BETWEEN_SIDES
        if fold(thing.name) == fold(sheet.name) and near and not thing.out:
            thing.hidden = thing.hidden and me.hidden
            return thing
    thing = place_object(state, sheet, me.at)
    thing.hidden = me.hidden
    return thing


def place_object(state: State, sheet: ObjectSheet, near: Point) -> Thing:
    thing = Thing(
        id=~len(state.things),
        name=state.unused_name(sheet.name),
        at=sheet.at or near,
        points=sheet.points,
        max_points=sheet.points,
        armor=sheet.armor,
        covered=sheet.covered,
        weight=sheet.weight,
        look=_look_of(sheet, sheet.name, "crate"),
        size=sheet.size,
    )
    state.things.append(thing)
    return thing


def _look_of(sheet: ObjectSheet | VehicleSheet, kind: str, usual: Body) -> Look:
    body = body_for(kind, is_alive=False) or usual
    return (sheet.look or Look()).over(usual_look(sheet.name, body=body))


def park(state: State, sheet: VehicleSheet) -> None:
    by_name = {fold(fighter.name): fighter for fighter in state.fighters}
    crew = [by_name[fold(name)] for name in sheet.crew]
    figures, seen = sheet.figures(), [rider for rider in crew if not rider.hidden]
    vehicle = Vehicle(
        id=~len(state.things),
        name=sheet.name,
        at=sheet.at or (seen[0].at if seen else (0, METRES_BETWEEN_SIDES)),
        points=figures.points,
        max_points=figures.points,
        armor=figures.armor,
        weight=figures.weight,
        mv=figures.mv,
        top_speed=figures.speed,
        guns=sheet.weapons,
        look=(look := _look_of(sheet, sheet.model or sheet.name, "car")),
        size=sheet.size or ("2.2" if look.body == "robot" else None),
    )
    if crew and crew[0].offstage:
        vehicle.out, vehicle.offstage = WAITING, True
    state.things.append(vehicle)
    for rider in crew:
        seat(state, rider, vehicle, as_pilot=rider is crew[0] and sheet.pilot is not None)


def face_the_enemy(state: State, vehicle: Vehicle) -> None:
    foes = [f for f in state.fighters if f.side != vehicle.side and not (f.hidden or f.out)]
    foes = [foe for foe in foes if foe.at != vehicle.at]
    if foes:
        nearest = min(foes, key=lambda foe: distance(foe.at, vehicle.at))
        vehicle.heading = heading(vehicle.at, nearest.at)
