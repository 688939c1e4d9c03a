"""Grabs, breaking free, holds and pins."""

from collections.abc import Iterable

from msgspec.structs import replace

from kiai.kernel import facts
from kiai.kernel.board import move
from kiai.kernel.events import Event, wording
from kiai.kernel.offers import AnyField, OneOf, Option, Target
from kiai.kernel.steps import AnyVerb, Question
from kiai.systems.zt.entries import Gear
from kiai.systems.zt.rules.attacks import Attack
from kiai.systems.zt.rules.cover import fully_covered, leave_cover_of
from kiai.systems.zt.rules.damage import Blow, hurt, land, let_go, lose_beam, release
from kiai.systems.zt.rules.items import carried, pocket
from kiai.systems.zt.rules.movement import Journey
from kiai.systems.zt.rules.reactions import FREE_ACTIONS, Resist, TakeIt
from kiai.systems.zt.rules.rolls import contest
from kiai.systems.zt.rules.space import arm_reach, relocate, stride, why_untouchable, within
from kiai.systems.zt.rules.strikes import close_in, unarmed_dice
from kiai.systems.zt.rules.targets import target_options, unexpected_field, why_not_on_foot
from kiai.systems.zt.state import Fight, Fighter, State, Thing, Vehicle, Verb

GRAB_PENALTY = ((-2, "grab"),)
PIN_PENALTY = ((-3, "pin"),)
PINNED_PENALTY = ((-3, "pinned"),)


def in_hand(state: State, me: Fighter) -> list[Gear]:
    """What can be wrested from a fighter: the weapon in hand, and any device."""
    devices = [
        g for g in me.gear if g.dice is None and not state.powers_of(me).carried(g).is_usable
    ]
    return [me.wielding, *devices] if me.wielding else devices


def why_no_grab(state: State, me: Fighter, target: Fighter | Thing) -> str:
    if isinstance(target, Thing):
        if not target.weight:
            return f"{target.name} cannot be picked up: the encounter gives it no weight"
        if isinstance(target, Vehicle) and state.riders(target):
            return f"{target.name} cannot be picked up with anyone aboard"
    elif reason := why_not_on_foot(target):
        return reason
    if fully_covered(state, target):
        return f"{target.name} is fully covered"
    return why_untouchable(state, me, target, arm_reach(me), "a grab")


class Grab(Verb, frozen=True, tag="grab"):
    """Grab a fighter, what they hold, or an object: Fighting at -2. It halves your Evasion."""

    target: int
    item: str | None = None
    unexpected: bool = False

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        options = target_options(state, me, lambda target: why_no_grab(state, me, target))
        yield Target("target", "target", options)
        if names := dict.fromkeys(
            g.name for other in state.others(me) for g in in_hand(state, other)
        ):
            yield OneOf("item", "item", tuple(Option(name, name) for name in names), optional=True)
        yield unexpected_field()

    def why_not(self, state: State, me: Fighter) -> str:
        target = state.target(self.target)
        if self.item is None:
            return "" if target.held_by is None else f"{target.name} is already held"
        held = [gear.name for gear in in_hand(state, target)] if isinstance(target, Fighter) else []
        return "" if self.item in held else f"{target.name} is not holding {self.item}"

    def perform(self, fight: Fight, me: Fighter) -> None:
        state = fight.state
        target = state.target(self.target)
        me.grabbed_at = True
        close_in(fight, me, target)
        if isinstance(target, Thing):
            me.holding, target.held_by = target.id, me.id
            move(state, target, me.at)
            leave_cover_of(state, target)
            fight.tell("{} picks up {}.", me, target)
            return
        GrabAttack(
            target.id,
            attacker=me.id,
            name="grab",
            deed=f"grabs for {self.item}" if self.item else "grabs",
            skill="fighting",
            blow=Blow(0, me.id),
            modifiers=GRAB_PENALTY,
            unexpected=self.unexpected,
            item=self.item,
            at_weapon=target.wielding is not None and target.wielding.name == self.item,
        ).launch(fight)


class GrabAttack(Attack, frozen=True, kw_only=True, tag="grab attack"):
    verbs = (Resist, TakeIt, *FREE_ACTIONS)

    item: str | None = None
    at_weapon: bool = False

    def reaction_skill(self) -> str:
        return "weapon" if self.at_weapon else "fighting"

    def land(self, fight: Fight) -> None:
        fight.push(Grabbed(self.who, self.attacker, self.item))
        if self.item is None:
            lose_beam(fight, fight.state.fighters[self.who])


class Struggle(Verb, frozen=True, tag="break free"):
    """Body against Body, to break the grab at once."""

    aliases = ("escape", "struggle")


class Submit(Verb, frozen=True, tag="submit"):
    """Let them take hold."""

    passive = True
    aliases = ("pass",)


class Grabbed(Question[State], frozen=True, tag="grabbed"):
    """Whoever is grabbed may try to break free at once."""

    verbs = (Struggle, Submit, *FREE_ACTIONS)

    grabber: int
    item: str | None

    def _is_live(self, state: State) -> bool:
        me, grabber = state.fighters[self.who], state.fighters[self.grabber]
        if me.out or grabber.out or grabber.down or me.vehicle is not None:
            return False
        there = carried(me, self.item) is not None if self.item else me.held_by is None
        return there and within(state, grabber, me, arm_reach(grabber))

    def asks(self, state: State) -> bool:
        return self._is_live(state) and not state.fighters[self.who].bystander

    def run(self, fight: Fight) -> None:
        if self._is_live(fight.state):
            self.answer(fight, Submit())

    def prompt(self, state: State) -> Event:
        me, grabber = state.fighters[self.who], state.fighters[self.grabber]
        whose = f"'s {self.item}" if self.item else ""
        return wording("{0} has grabbed {1}{2}. Does {1} try to break free?", grabber, me, whose)

    def answer(self, fight: Fight, verb: AnyVerb) -> None:
        if verb.free:
            Question.answer(self, fight, verb)
            return
        me, grabber = fight.state.fighters[self.who], fight.state.fighters[self.grabber]
        if isinstance(verb, Struggle) and _breaks_free(fight, me, grabber):
            return
        if self.item and (gear := carried(me, self.item)):
            me.give_up(gear)
            pocket(grabber, replace(gear, count=1))
            fight.detail("{} wrests {} from {}.", grabber, gear.name, me)
            return
        let_go(fight, me, ruling="joining-a-grab")
        grabber.holding, me.held_by = me.id, grabber.id
        if not grabber.airborne:
            land(me)
        fight.detail("{} has {} in a hold.", grabber, me)


def _breaks_free(fight: Fight, me: Fighter, holder: Fighter) -> bool:
    penalty = PINNED_PENALTY if me.pinned else ()
    return contest(fight, me, holder, "body", "{0} tries to break free of {1}", penalty)


class BreakFree(Verb, frozen=True, tag="break free"):
    """Body against Body, to escape a hold. It is at -3 from a pin."""

    aliases = ("escape", "struggle")

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return f"Nobody is holding {me.name}" if me.held_by is None else ""

    def perform(self, fight: Fight, me: Fighter) -> None:
        assert me.held_by is not None
        holder = fight.state.fighters[me.held_by]
        if _breaks_free(fight, me, holder):
            release(fight.state, holder)


def _why_no_captive(state: State, me: Fighter, *, unless_pinned: str = "") -> str:
    if not (held := state.captive(me)):
        return f"{me.name} is holding nobody"
    return unless_pinned if held.pinned else ""


def _squeeze(fight: Fight, me: Fighter, held: Fighter) -> None:
    hurt(fight, held, Blow(unarmed_dice(me), me.id, knockback=False))


class Hold(Verb, frozen=True, tag="hold"):
    """Keep your hold or pin, for Physical + Fighting skill dice."""

    aliases = ("squeeze",)

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return _why_no_captive(state, me)

    def perform(self, fight: Fight, me: Fighter) -> None:
        held = fight.state.captive(me)
        assert held
        fight.tell("{} keeps {} {}.", me, held, "pinned" if held.pinned else "in a crushing hold")
        fight.also(facts.Attacks(me, held, "hold", hit=True))
        _squeeze(fight, me, held)


class Drag(Journey, frozen=True, tag="drag"):
    """Do no damage, and move the two of you by your Move less theirs."""

    aliases = ("force", "force move")

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return _why_no_captive(state, me, unless_pinned="A pin stops all movement")

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        held = state.captive(me) or me
        yield cls.journey_field(state, me, max(0, stride(me) - stride(held)))

    def perform(self, fight: Fight, me: Fighter) -> None:
        state, held = fight.state, fight.state.captive(me)
        assert held
        to, metres = self.route(me)
        if not metres:
            fight.tell("{} tries to drag {}, and they get nowhere.", me, held)
            return
        relocate(state, held, (held.at[0] + to[0] - me.at[0], held.at[1] + to[1] - me.at[1]))
        relocate(state, me, to)
        me.travelled += metres
        words = self.in_words(metres)
        fight.tell("{} drags {} {}{:minor}.", me, held, *words, deed=facts.Moves(me))


class Pin(Verb, frozen=True, tag="pin"):
    """Turn your hold into a pin: Fighting at -3 against theirs. If it fails they are free."""

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return _why_no_captive(state, me, unless_pinned="They are already pinned")

    def perform(self, fight: Fight, me: Fighter) -> None:
        held = fight.state.captive(me)
        assert held
        pinned = contest(fight, me, held, "fighting", "{0} tries to pin {1}", PIN_PENALTY)
        fight.also(facts.Attacks(me, held, "pin", hit=pinned))
        if pinned:
            held.pinned = True
            fight.notice_changes(held)
            land(me)
            land(held)
            _squeeze(fight, me, held)
        else:
            release(fight.state, me)
            fight.detail("{} breaks free.", held)


class Release(Verb, frozen=True, tag="release"):
    """Let go of whoever or whatever you hold, or stop a continuous blast."""

    aliases = ("let go", "drop")
    free = True

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        busy = me.holding is not None or (me.kept and me.kept.pouring)
        return "" if busy else f"{me.name} is holding nothing"

    def perform(self, fight: Fight, me: Fighter) -> None:
        if me.kept:
            fight.tell("{} stops {}.", me, me.kept.blast.name)
            me.kept = None
        let_go(fight, me)
