"""Flight, Mach, Super Reflex and Super Strength, and forms."""

from collections.abc import Iterable
from typing import Any, ClassVar

from kiai.kernel.offers import AnyField, Number
from kiai.kernel.powers import forms
from kiai.kernel.powers.entries import Form
from kiai.kernel.state import BaseFighter, BaseState
from kiai.kernel.steps import Step
from kiai.systems.zt.rules.damage import land
from kiai.systems.zt.rules.ki import why_no_ki, why_unknown
from kiai.systems.zt.sheets import BuiltIn
from kiai.systems.zt.state import Boost, Fight, Fighter, State, Verb

KI_PER_MACH = 2
HITS_PER_BOOST = 2


def why_grounded(state: State, me: Fighter) -> str:
    """Why `me` cannot take to the air."""
    if "flight" not in me.sheet.techniques:
        return why_unknown(me, "flight")
    if me.vehicle is not None:
        return f"{me.name} is in a vehicle"
    if me.held_by is not None or (me.holding is not None and state.captive(me)):
        return f"{me.name} is in a hold"
    return f"{me.name} must get up first" if me.down else ""


def pay_for_flight(state: State, me: Fighter) -> None:
    if me.well:
        me.well -= 1
    else:
        me.pool -= 1
    _take_off(state, me, mach=0)


def _take_off(state: State, me: Fighter, mach: int) -> None:
    if "flight" not in me.spent:
        me.mark_used("flight")
    me.airborne, me.behind, me.flight = True, None, Boost(mach, state.phase)


def _come_to_earth(state: State, me: Fighter) -> None:
    land(me)
    if held := state.captive(me):
        land(held)


class Fly(Verb, frozen=True, tag="fly"):
    """Take off, for 1 ki a phase until you land."""

    aliases = ("flight", "take off")
    free = True

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        if me.airborne:
            return f"{me.name} is already airborne"
        return why_grounded(state, me) or ("" if me.well + me.pool else "Flight costs 1 ki")

    def perform(self, fight: Fight, me: Fighter) -> None:
        pay_for_flight(fight.state, me)
        fight.tell("{0} takes off.{0:pool,well}", me)


class KeepFlying(Step[State], frozen=True, tag="keep flying"):
    """After a flyer's first action of a phase, they pay for it if they have not already."""

    who: int

    def run(self, fight: Fight) -> None:
        me = fight.state.fighters[self.who]
        if not me.airborne or me.flight or me.held_by is not None:
            return
        if me.well + me.pool and not why_unknown(me, "flight"):
            pay_for_flight(fight.state, me)
            fight.detail("{0} stays in the air for 1 ki.{0:pool,well}", me)
        else:
            _come_to_earth(fight.state, me)
            fight.detail("{} can fly no longer, and lands.", me, ruling="landing")


def _mach_paid(state: State, me: Fighter) -> int:
    return me.mach if me.flight and me.flight.phase == state.phase else 0


def cost_of_mach(state: State, me: Fighter, speed: int) -> int:
    return KI_PER_MACH * (speed - _mach_paid(state, me))


class Mach(Verb, frozen=True, tag="mach"):
    """Fly at 500 Move a phase for each Mach, which costs 2 ki."""

    free = True

    speed: int = 1

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        short = f"Each Mach costs {KI_PER_MACH} ki from the Pool" if me.pool < KI_PER_MACH else ""
        return why_grounded(state, me) or why_no_ki(me) or short

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        paid = _mach_paid(state, me)
        most = paid + me.pool // KI_PER_MACH
        yield Number("speed", "Mach", paid + 1, most, paid + 1, f"each costs {KI_PER_MACH} ki")

    def perform(self, fight: Fight, me: Fighter) -> None:
        me.pool -= cost_of_mach(fight.state, me, self.speed)
        _take_off(fight.state, me, self.speed)
        fight.tell("{0} flies at Mach {1}.{0:pool}", me, self.speed)


class Land(Verb, frozen=True, tag="land"):
    """Come down, and stop paying for flight."""

    free = True

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        if not me.airborne:
            return f"{me.name} is on the ground"
        return "" if me.held_by is None else f"{me.name} is held in the air"

    def perform(self, fight: Fight, me: Fighter) -> None:
        _come_to_earth(fight.state, me)
        fight.tell("{} lands.", me)


def most_boost(me: Fighter) -> int:
    return (me.hits - 1) // HITS_PER_BOOST


class _SuperBoost(Verb, frozen=True):
    free = True
    technique: ClassVar[BuiltIn]
    slot: ClassVar[str]
    raises: ClassVar[str]

    points: int

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        spent = f"{me.name} has too few Hits left" if me.hits <= HITS_PER_BOOST else ""
        return why_unknown(me, cls.technique) or spent

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        limit = f"each costs {HITS_PER_BOOST} Hits"
        yield Number(
            "points", f"points of {cls.raises}", 1, most_boost(me), limit=limit, sensible=1
        )

    def perform(self, fight: Fight, me: Fighter) -> None:
        phase, earlier = fight.state.phase, getattr(me, self.slot)
        level = self.points + (earlier.level if earlier and earlier.phase == phase else 0)
        fight.spend_health(me, HITS_PER_BOOST * self.points)
        me.mark_used(self.technique)
        setattr(me, self.slot, Boost(level, phase))
        me.refresh()
        fight.tell(
            "{0} uses {1}: +{2} {3}.{0:hits}", me, self.technique.title(), level, self.raises
        )


class SuperReflex(_SuperBoost, frozen=True, tag="super reflex"):
    """Raise Combat for a phase, at 2 Hits a point."""

    technique: ClassVar[BuiltIn] = "super reflex"
    slot: ClassVar[str] = "reflex"
    raises: ClassVar[str] = "Combat"


class SuperStrength(_SuperBoost, frozen=True, tag="super strength"):
    """Raise Physical for a phase, at 2 Hits a point."""

    technique: ClassVar[BuiltIn] = "super strength"
    slot: ClassVar[str] = "strength"
    raises: ClassVar[str] = "Physical"


def expire_boosts(state: State, me: Fighter) -> None:
    """At a fighter's first action of a phase, boosts from earlier phases end."""
    if me.flight and me.flight.phase < state.phase:
        me.flight = None
    if me.reflex and me.reflex.phase < state.phase:
        me.reflex = None
        me.refresh()
    if me.strength and me.strength.phase < state.phase:
        me.strength = None
        me.refresh()


def bear_strain(fight: Fight, me: Fighter) -> None:
    """A form such as Kaio Ken costs Hits once in each phase, and ends when they run short."""
    strain = 0
    for trait in me.traits:
        strain += trait.strain
    if not strain or me.strained == fight.state.phase:
        return
    if me.hits <= strain:
        forms.drop(fight, me, "{0} can bear {1} no longer.", "strain")
        return
    fight.spend_health(me, strain)
    me.strained = fight.state.phase
    fight.tell("{0} pays {1} Hits for {2}.{0:hits}", me, strain, me.form, ruling="strain")


class Flare(forms.Transform, frozen=True, tag="flare"):
    """Take a form that needs no action, such as Kaio Ken, even as you react."""

    aliases = ("transform",)
    free = True

    @classmethod
    def why_not_form(cls, state: BaseState[Any], me: BaseFighter, form: Form) -> str:
        if form.pace != "free":
            return f'{form.name} is taken with "transform"'
        return super().why_not_form(state, me, form)
