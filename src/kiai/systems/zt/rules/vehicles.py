"""Boarding, driving, stunts and mounted weapons. Attacks on a vehicle are in `attacks`."""

from collections.abc import Iterable
from typing import ClassVar

from kiai.kernel import facts
from kiai.kernel.board import move
from kiai.kernel.events import Event, outcome, wording
from kiai.kernel.offers import AnyField, Number, OneOf, Option, Target
from kiai.kernel.records import MAX_NUMBER, Point
from kiai.kernel.steps import AnyVerb, Question
from kiai.systems.zt import tables
from kiai.systems.zt.rules.attacks import Attack
from kiai.systems.zt.rules.cover import leave_cover_of
from kiai.systems.zt.rules.damage import Blow, crash, get_out, land
from kiai.systems.zt.rules.movement import Journey
from kiai.systems.zt.rules.rolls import roll_at
from kiai.systems.zt.rules.space import METRES_IN_A_MOVE, heading, stride, why_too_far
from kiai.systems.zt.rules.targets import Aimed, target_options
from kiai.systems.zt.sheets import Gun
from kiai.systems.zt.state import Fight, Fighter, State, Thing, Vehicle, Verb


def seat(state: State, me: Fighter, vehicle: Vehicle, *, as_pilot: bool) -> None:
    if vehicle.pilot == me.id:
        vehicle.pilot, vehicle.speed = None, 0
    me.vehicle, me.behind = vehicle.id, None
    move(state, me, vehicle.at)
    land(me)
    if as_pilot:
        vehicle.pilot = me.id
    claim_vehicle(state, me)


def claim_vehicle(state: State, me: Fighter) -> None:
    """A vehicle is on its pilot's side or, with no pilot in sight, on a rider's."""
    if me.vehicle is not None and not me.hidden:
        vehicle = state.vehicle(me.vehicle)
        if vehicle.pilot is None or vehicle.pilot == me.id or state.fighters[vehicle.pilot].hidden:
            vehicle.side = me.side


def place_vehicle(state: State, vehicle: Vehicle, at: Point) -> None:
    move(state, vehicle, at)
    leave_cover_of(state, vehicle)
    for rider in state.riders(vehicle):
        move(state, rider, at)


def _why_not_aboard(me: Fighter) -> str:
    return f"{me.name} is not in a vehicle" if me.vehicle is None else ""


def _why_not_pilot(state: State, me: Fighter) -> str:
    if me.vehicle is not None and state.vehicle(me.vehicle).pilot != me.id:
        return f"{me.name} is not at the controls"
    return _why_not_aboard(me)


class Embark(Verb, frozen=True, tag="board"):
    """Get into a vehicle within your Move as a rider, or leave its controls for a turret."""

    aliases: ClassVar[tuple[str, ...]] = ("get in", "ride")
    as_pilot: ClassVar[bool] = False

    vehicle: int

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        vehicles = (t for t in state.things if isinstance(t, Vehicle) and not t.out and me.sees(t))
        options = (Option(v.id, v.name, cls.why_no_seat(state, me, v)) for v in vehicles)
        yield Target("vehicle", "vehicle", tuple(options))

    @classmethod
    def why_no_seat(cls, state: State, me: Fighter, vehicle: Vehicle) -> str:
        if me.vehicle not in (None, vehicle.id):
            return f"{me.name} must get out first"
        if vehicle.aloft or vehicle.held_by is not None:
            return f"{vehicle.name} is off the ground"
        if any(rider.side != me.side and me.sees(rider) for rider in state.riders(vehicle)):
            return f"An opponent is in {vehicle.name}"
        if cls.as_pilot and vehicle.pilot is not None:
            return f"{vehicle.name} already has a pilot"
        if not cls.as_pilot and me.vehicle is not None and vehicle.pilot != me.id:
            return f"{me.name} is already riding in {vehicle.name}"
        return why_too_far(state, me, vehicle, stride(me), "getting in")

    def perform(self, fight: Fight, me: Fighter) -> None:
        vehicle = fight.state.vehicle(self.vehicle)
        seat(fight.state, me, vehicle, as_pilot=self.as_pilot)
        fight.tell(
            "{} takes {} {}.", me, "the controls of" if self.as_pilot else "a seat in", vehicle
        )


class TakeControls(Embark, frozen=True, tag="pilot"):
    """Take the controls of your own vehicle, or of one within your Move."""

    aliases = ()
    as_pilot: ClassVar[bool] = True


class GetOut(Verb, frozen=True, tag="get out"):
    """Leave the vehicle."""

    aliases = ("leave", "dismount")

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return _why_not_aboard(me)

    def perform(self, fight: Fight, me: Fighter) -> None:
        fight.tell("{} gets out of {}.", me, fight.state.vehicle(me.vehicle))
        get_out(fight.state, me)


def drive_range(vehicle: Vehicle) -> int:
    """The metres left to it in this phase."""
    return max(0, vehicle.top_speed * METRES_IN_A_MOVE - vehicle.driven)


class Drive(Journey, frozen=True, tag="drive"):
    """Drive as far as the top speed allows, then fire a fixed-forward weapon if you like."""

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return _why_not_pilot(state, me)

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        metres = 0 if me.vehicle is None else drive_range(state.vehicle(me.vehicle))
        yield cls.journey_field(state, me, metres)

    def perform(self, fight: Fight, me: Fighter) -> None:
        vehicle = fight.state.vehicle(me.vehicle)
        to, metres = self.route(me)
        vehicle.driven += metres
        vehicle.speed = vehicle.driven // METRES_IN_A_MOVE
        if to != vehicle.at:
            vehicle.heading = heading(vehicle.at, to)
        if metres:
            place_vehicle(fight.state, vehicle, to)
        words = self.in_words(metres)
        fight.tell("{} drives {} {}{:minor}.", me, vehicle, *words, deed=facts.Moves(vehicle))


class Stunt(Verb, frozen=True, tag="stunt"):
    """A risky manoeuvre: Control + MV against one of the five stunts, or the GM's DV."""

    stunt: str | None = None
    dv: int = 0

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return _why_not_pilot(state, me)

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        options = tuple(Option(name, name) for name in tables.STUNTS)
        yield OneOf("stunt", "stunt", options, optional=True)
        yield Number("dv", "the GM's DV", 0, MAX_NUMBER, 0)

    def why_not(self, state: State, me: Fighter) -> str:
        named = ", ".join(tables.STUNTS)
        return "" if self.stunt or self.dv else f"Name a stunt ({named}) or give the GM's DV"

    def perform(self, fight: Fight, me: Fighter) -> None:
        vehicle = fight.state.vehicle(me.vehicle)
        stunt = tables.STUNTS[self.stunt] if self.stunt else tables.ListedStunt(self.dv, "a stunt")
        dv = self.dv or stunt.dv
        roll = roll_at(fight, me, "stunt", "control", ((vehicle.mv, "MV"),))
        fight.tell(
            "{} tries {} in {}: Control {} against {}. {}",
            *(me, stunt.deed, vehicle, roll, dv, outcome(roll.meets(dv))),
        )
        if not roll.meets(dv):
            fight.push(FailedStunt(me.id, vehicle.id))
        elif stunt.stops:
            vehicle.speed = 0


class Crash(Verb, frozen=True, tag="crash"):
    """It crashes."""


class Waive(Verb, frozen=True, tag="waive"):
    """It gets away with it."""


class FailedStunt(Question[State], frozen=True, tag="failed stunt"):
    verbs = (Crash, Waive)
    for_gm = True

    vehicle: int

    def asks(self, state: State) -> bool:
        return state.fighters[self.who].vehicle == self.vehicle

    def prompt(self, state: State) -> Event:
        return wording("The stunt has failed. Does {} crash?", state.thing(self.vehicle))

    def answer(self, fight: Fight, verb: AnyVerb) -> None:
        vehicle = fight.state.vehicle(self.vehicle)
        if isinstance(verb, Crash):
            crash(fight, vehicle, self.who)
        else:
            fight.detail("The GM spares {} a crash.", vehicle)


def bears_on(state: State, vehicle: Vehicle, target: Fighter | Thing) -> bool:
    """Whether the target is within 45 degrees of the vehicle's heading."""
    (hx, hy), (tx, ty) = vehicle.heading, heading(vehicle.at, target.at)
    return not state.rules.positions or hx * tx + hy * ty >= abs(hx * ty - hy * tx)


def why_not_gunner(me: Fighter, vehicle: Vehicle, gun: Gun) -> str:
    if gun.turreted:
        return "A turret needs a gunner other than the pilot" if vehicle.pilot == me.id else ""
    return "" if vehicle.pilot == me.id else f"Only the pilot can fire a {gun.mount} weapon"


class FireGun(Aimed, frozen=True, tag="gun"):
    """Fire one of the vehicle's weapons."""

    aliases = ("fire", "shoot")

    weapon: int = 0

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        if me.vehicle is not None and not state.vehicle(me.vehicle).guns:
            return f"{state.vehicle(me.vehicle).name} has no weapons"
        return _why_not_aboard(me)

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        guns = [
            Option(place, gun.title, cls.why_not_gun(me, vehicle, place))
            for vehicle in ([] if me.vehicle is None else [state.vehicle(me.vehicle)])
            for place, gun in enumerate(vehicle.guns)
        ]
        target, *rest = cls.aiming_fields(state, me, None)
        return target, OneOf("weapon", "weapon", tuple(guns)), *rest

    @classmethod
    def why_not_gun(cls, me: Fighter, vehicle: Vehicle, place: int) -> str:
        gun = vehicle.guns[place]
        if dict(vehicle.gunners).get(place, me.id) != me.id:
            return f"The {gun.title} has had its gunner for this phase"
        return why_not_gunner(me, vehicle, gun)

    def why_not(self, state: State, me: Fighter) -> str:
        vehicle, target = state.vehicle(me.vehicle), state.target(self.target)
        gun = vehicle.guns[self.weapon]
        if gun.fixed and not bears_on(state, vehicle, target):
            return f"{gun.title} is fixed forward, and {target.name} is over 45 degrees off"
        return Aimed.why_not(self, state, me)

    def perform(self, fight: Fight, me: Fighter) -> None:
        vehicle = fight.state.vehicle(me.vehicle)
        gun = vehicle.guns[self.weapon]
        vehicle.gunners += ((self.weapon, me.id),)
        Attack(
            self.target,
            attacker=me.id,
            name=gun.title,
            deed=f"fires the {gun.title}",
            skill="control" if gun.fixed else "weapon",
            ranged=True,
            blow=Blow(gun.damage, me.id),
            modifiers=() if gun.turreted else ((vehicle.mv, "MV"),),
            unexpected=self.unexpected,
        ).launch(fight, through=self.through)


class FireOnTheMove(FireGun, frozen=True, tag="gun"):
    """Fire a fixed-forward weapon as you drive."""

    @classmethod
    def why_not_gun(cls, me: Fighter, vehicle: Vehicle, place: int) -> str:
        if not vehicle.guns[place].fixed:
            return "Only a fixed-forward weapon can be fired while driving"
        return FireGun.why_not_gun(me, vehicle, place)


class HoldFire(Verb, frozen=True, tag="hold fire"):
    """Just drive."""

    passive = True
    aliases = ("pass",)

    def perform(self, fight: Fight, me: Fighter) -> None:
        fight.detail("{} holds fire.", me)


class DriveBy(Question[State], frozen=True, tag="drive-by"):
    verbs = (HoldFire, FireOnTheMove)

    def asks(self, state: State) -> bool:
        me = state.fighters[self.who]
        if me.out or _why_not_pilot(state, me):
            return False
        vehicle = state.vehicle(me.vehicle)
        if all(FireOnTheMove.why_not_gun(me, vehicle, n) for n in range(len(vehicle.guns))):
            return False
        in_sight = (option for option in target_options(state, me) if not option.reason)
        return any(bears_on(state, vehicle, state.target(option.value)) for option in in_sight)

    def prompt(self, state: State) -> Event:
        return wording("Does {} fire while driving?", state.fighters[self.who])
