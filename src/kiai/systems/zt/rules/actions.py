"""A fighter's action: what they may do with it, and what doing so costs them."""

from collections.abc import Iterable
from typing import Literal, Self

from msgspec.structs import replace

from kiai.kernel.common_verbs import STORY_VERBS, Defect, Improvise, Pass, Surrender
from kiai.kernel.events import Event, wording
from kiai.kernel.offers import AnyField, Number
from kiai.kernel.powers.conditions import ThrowOff, sit_out
from kiai.kernel.powers.forms import Transform
from kiai.kernel.powers.teamwork import Call, Lend, Threatened
from kiai.kernel.powers.techniques import Use
from kiai.kernel.scenes.zones import HeadFor
from kiai.kernel.steps import AnyVerb
from kiai.systems.zt.rules.beams import Feed, GiveWay, tell_strength
from kiai.systems.zt.rules.blasts import ChargeBlast, FireBlast, FireCharge, Pour, Sustain
from kiai.systems.zt.rules.damage import let_go, lose_charge
from kiai.systems.zt.rules.fear import is_frozen
from kiai.systems.zt.rules.fusion import Fuse
from kiai.systems.zt.rules.grabs import BreakFree, Drag, Grab, Hold, Pin, Release
from kiai.systems.zt.rules.items import UseItem
from kiai.systems.zt.rules.ki import Deflect, IronSkin, PowerUp
from kiai.systems.zt.rules.movement import GetUp, Move, Run, Sprint, TakeCover
from kiai.systems.zt.rules.reactions import FREE_ACTIONS
from kiai.systems.zt.rules.strikes import Feint, Punch, Search, Shoot, Strike
from kiai.systems.zt.rules.tackles import Collide, MoveBy, MoveThru
from kiai.systems.zt.rules.throws import Throw, physical_to_carry
from kiai.systems.zt.rules.vehicles import (
    Drive,
    DriveBy,
    Embark,
    FireGun,
    GetOut,
    Stunt,
    TakeControls,
    claim_vehicle,
)
from kiai.systems.zt.state import Fight, Fighter, State, Thing, Verb

MAX_ACTIONS = 100

_ALWAYS = {Pass, PowerUp, Surrender, Defect}
_WHILE_HELD = _ALWAYS | {BreakFree, ThrowOff, Improvise}
_WHILE_DOWN = _ALWAYS | {GetUp, ThrowOff, Improvise}
_IN_A_BEAM_BATTLE = _ALWAYS | {Feed, GiveWay}
_MOVES = {Move, Run, Sprint, TakeCover}
_ON_FOOT_ONLY = _MOVES | {Punch, Strike, Grab, Throw, Collide, MoveBy, MoveThru}

_KEEP_A_CHARGE = _ALWAYS | {ChargeBlast, FireCharge}
_KEEP_A_BLAST_GOING = _ALWAYS | {Sustain, Pour}
_KEEP_A_HOLD = _ALWAYS | {Hold, Drag, Pin, Throw}
_KEEP_AN_OBJECT = _KEEP_A_HOLD | _MOVES | {HeadFor}

Opener = Literal["", "move", "get up"]
_OPENERS: dict[type[AnyVerb], Opener] = {Move: "move", TakeCover: "move", GetUp: "get up"}


def cost_of_actions(extra: int) -> int:
    """The ki for that many actions beyond the free ones: 2, 6, 18, 54..."""
    return 2 * int(3 ** (extra - 1))


class BuyActions(Verb, frozen=True, tag="actions"):
    """Declare more actions for this phase: one more costs 2 ki, two 6, three 18, four 54."""

    aliases = ("declare", "buy")
    free = True

    count: int

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        if me.actions > me.sheet.actions:
            return f"{me.name} has already declared {me.actions} actions"
        if me.actions >= MAX_ACTIONS:
            return f"Nobody takes more than {MAX_ACTIONS} actions in a phase"
        return "One more action costs 2 ki from the Pool" if me.pool < cost_of_actions(1) else ""

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        free, extra = me.sheet.actions, 1
        while cost_of_actions(extra + 1) <= me.pool and free + extra < MAX_ACTIONS:
            extra += 1
        limit = f"{free + extra + 1} would cost {cost_of_actions(extra + 1):,} ki"
        yield Number("count", "actions in all", free + 1, free + extra, free + 1, limit)

    def perform(self, fight: Fight, me: Fighter) -> None:
        cost = cost_of_actions(self.count - me.sheet.actions)
        me.pool -= cost
        me.actions = self.count
        fight.tell("{0} declares {1} actions, for {2} ki.{0:pool}", me, self.count, cost)
        fight.in_passing()


class Action(Threatened[State], frozen=True, tag="action"):
    """`number` counts the fighter's actions in this phase. After Move or Get Up comes one more."""

    verbs = (
        Punch, Strike, Shoot, FireBlast, PowerUp, ChargeBlast, FireCharge, Sustain, Pour, Deflect,
        IronSkin, Feed, GiveWay, Move, Run, Sprint, HeadFor, TakeCover, GetUp, Grab, BreakFree,
        Hold, Drag,
        Pin, Throw, Collide, MoveBy, MoveThru, Feint, Search, Use, UseItem, Transform,
        ThrowOff, Fuse, Lend, Call,
        Drive, FireGun, Stunt, Embark, TakeControls, GetOut, Pass,
        BuyActions, Release, *FREE_ACTIONS, *STORY_VERBS,
    )  # fmt: skip

    number: int = 1
    after: Opener = ""

    def asks(self, state: State) -> bool:
        me = state.fighters[self.who]
        if me.out or me.aloft or (me.frozen[1] and is_frozen(state, me)):
            return False
        return not ((me.idle or me.owes) and me.sits_out)

    def run(self, fight: Fight) -> None:
        me = fight.state.fighters[self.who]
        if me.sits_out and not (me.out or self.after):
            sit_out(fight, me)

    def has_called(self, state: State) -> bool:
        return bool((beam := state.fighters[self.who].beam) and beam.called)

    def having_called(self, fight: Fight) -> Self:
        me = fight.state.fighters[self.who]
        me.beam = me.beam and replace(me.beam, called=True)
        return self

    def is_a_struggle(self, state: State) -> bool:
        return True

    def is_live(self, state: State) -> bool:
        return bool(state.fighters[self.who].beam)

    def is_helping(self, state: State, ally: int) -> bool:
        return bool((beam := state.fighters[self.who].beam) and beam.helper == ally)

    def helped(self, fight: Fight, ally: Fighter, energy: int) -> Self:
        me = fight.state.fighters[self.who]
        assert me.beam
        me.beam = replace(me.beam, lent=me.beam.lent + energy, helper=ally.id)
        tell_strength(fight, me)
        return self

    def prompt(self, state: State) -> Event:
        me = state.fighters[self.who]
        which = f" (action {self.number} of {me.actions})" if me.actions > 1 else ""
        return wording("What {}does {} do{}?", "else " if self.after else "", me, which)

    def default(self, state: State) -> AnyVerb:
        me = state.fighters[self.who]
        if me.held_by is not None:
            return BreakFree()
        return GetUp() if me.down and not self.bars(state, GetUp) else Pass()

    def bars(self, state: State, verb: type[AnyVerb]) -> str:
        me = state.fighters[self.who]
        if verb is BuyActions and (self.number > 1 or self.after):
            return "Actions are declared before the first one of the phase"
        if verb is Call and not me.beam:
            return "An ally is called on against an attack, or in a Beam Battle"
        if verb.free:
            return ""
        verb = _as_played(state, me, verb)
        if self.after and (verb in (Run, Sprint) or _OPENERS.get(verb) == self.after):
            return f"{self.after.title()} cannot be repeated, or followed by Run or Sprint"
        if me.held_by is not None:
            return "" if verb in _WHILE_HELD else f"{me.name} is held: break free or Power Up"
        if me.down and verb not in _WHILE_DOWN:
            return f"{me.name} is knocked down, and must get up first"
        if me.beam and verb not in _IN_A_BEAM_BATTLE:
            return f"{me.name} is in a Beam Battle: feed it, Power Up or let go"
        if me.vehicle is not None and verb in _ON_FOOT_ONLY:
            return f"{me.name} is in a vehicle"
        return ""

    def answer(self, fight: Fight, verb: AnyVerb) -> None:
        me = fight.state.fighters[self.who]
        if (kind := type(verb)) is HeadFor:
            kind = _as_played(fight.state, me, kind)
        if verb.free or (verb.varies and verb.pace(fight.state, me) == "free"):
            fight.push(self)
        else:
            if me.charge or me.kept or me.holding is not None:
                _give_up_what_it_ends(fight, me, kind)
            if kind in _OPENERS and not self.after:
                fight.push(Action(self.who, self.number, _OPENERS[kind]))
            elif kind is Drive:
                fight.push(DriveBy(me.id))
        verb.perform(fight, me)
        if kind is Defect:
            claim_vehicle(fight.state, me)


def _as_played(state: State, me: Fighter, verb: type[AnyVerb]) -> type[AnyVerb]:
    """On the map, heading for a zone is a move like any other."""
    if verb is HeadFor and state.ground:
        return Move if me.vehicle is None else Drive
    return verb


def _give_up_what_it_ends(fight: Fight, me: Fighter, verb: type[AnyVerb]) -> None:
    if me.charge and verb not in _KEEP_A_CHARGE:
        lose_charge(fight, me)
    if me.kept and verb not in _KEEP_A_BLAST_GOING:
        me.kept = None
    if me.holding is not None and verb not in (
        _KEEP_A_HOLD if me.holding >= 0 else _KEEP_AN_OBJECT
    ):
        let_go(fight, me)
    elif me.holding is not None and verb not in _KEEP_A_HOLD:
        _leave_if_too_heavy(fight, me, fight.state.thing(me.holding))


def _leave_if_too_heavy(fight: Fight, me: Fighter, thing: Thing) -> None:
    if me.physical < (needed := physical_to_carry(thing)):
        fight.detail("{} needs Physical {} to carry {}.", me, needed, thing, ruling="carrying")
        let_go(fight, me)
