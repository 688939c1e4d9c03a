"""Collisions, Move Bys and Move Thrus. Distances here are metres, so that 2.5 Move is whole."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import ClassVar, Literal

from kiai.dice.roller import MAX_DICE
from kiai.kernel import facts
from kiai.kernel.arithmetic import divide_nearest, divide_up
from kiai.kernel.offers import AnyField, Number, Target
from kiai.kernel.powers.teamwork import Call
from kiai.kernel.records import Point
from kiai.kernel.steps import AnyVerb
from kiai.systems.zt.rules.attacks import Attack
from kiai.systems.zt.rules.cover import fully_covered
from kiai.systems.zt.rules.damage import Blow, hurt, in_dice, knock_down, lose_hits
from kiai.systems.zt.rules.ki import Deflect, IronSkin
from kiai.systems.zt.rules.movement import travel
from kiai.systems.zt.rules.reactions import FREE_ACTIONS, Counterblast, Evade, TakeIt
from kiai.systems.zt.rules.space import (
    METRES_IN_A_MOVE,
    distance,
    heading,
    in_move,
    onward,
    phase_move_left,
    toward,
    why_untouchable,
)
from kiai.systems.zt.rules.strikes import close_in
from kiai.systems.zt.rules.targets import target_options, unexpected_field, why_not_on_foot
from kiai.systems.zt.state import Fight, Fighter, State, Thing, Verb

MOVE_BY_PENALTY = -3
TackleKind = Literal["Collision", "Move By", "Move Thru"]


def collision_dice(metres: int) -> int:
    return metres // (3 * METRES_IN_A_MOVE)


def move_by_dice(physical: int, metres: int) -> int:
    return divide_up(physical, 2) + metres // (5 * METRES_IN_A_MOVE)


def move_thru_dice(physical: int, metres: int, reading: str) -> int:
    stretches = 2 * metres // (5 * METRES_IN_A_MOVE)  # of 2.5 Move
    return (physical + 1) * stretches if reading == "multiply" else physical + stretches


def move_thru_penalty(metres: int) -> int:
    return -(metres // (5 * METRES_IN_A_MOVE))


def tacklers_share(kind: TackleKind, rolled: int) -> int:
    return divide_nearest(rolled, 3) if kind == "Move By" else divide_up(rolled, 2)


def why_no_tackle(state: State, me: Fighter, target: Fighter | Thing) -> str:
    if fully_covered(state, target):
        return f"{target.name} is fully covered"
    left = phase_move_left(me)
    return why_not_on_foot(target) or why_untouchable(state, me, target, left, "a tackle now")


class _Tackle(Verb, frozen=True):
    kind: ClassVar[TackleKind]

    target: int
    move: int = 0
    unexpected: bool = False

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        def why_not(target: Fighter | Thing) -> str:
            if (reason := why_no_tackle(state, me, target)) or not state.rules.positions:
                return reason
            dice = cls(target.id).dice(state, me, distance(me.at, target.at))
            return "" if dice else f"{target.name} is so near that a {cls.kind} does no dice"

        yield Target("target", "target", target_options(state, me, why_not))
        if not state.rules.positions:
            most = phase_move_left(me) // METRES_IN_A_MOVE
            yield Number("move", "the distance in Move", 0, most, limit="this phase's Move")
        yield unexpected_field()

    def metres(self, state: State, me: Fighter) -> int:
        if state.rules.positions:
            return distance(me.at, state.fighters[self.target].at)
        return self.move * METRES_IN_A_MOVE

    @abstractmethod
    def dice(self, state: State, me: Fighter, metres: int) -> int:
        """Its dice of damage over that distance."""

    def penalty(self, metres: int) -> int:
        return 0

    def metres_beyond(self) -> int:
        return 0

    def why_not(self, state: State, me: Fighter) -> str:
        metres = self.metres(state, me)
        dice = self.dice(state, me, metres)
        if dice > MAX_DICE:
            return f"That would roll {dice:,} dice, and the limit is 10^12"
        if metres + self.metres_beyond() > phase_move_left(me):
            return f"After the target, {in_move(phase_move_left(me) - metres)} is left this phase"
        return "" if dice else f"Over {in_move(metres)}, a {self.kind} does no dice of damage"

    def perform(self, fight: Fight, me: Fighter) -> None:
        state = fight.state
        target, metres = state.fighters[self.target], self.metres(state, me)
        beyond = self.metres_beyond()
        attack = TackleAttack(
            target.id,
            attacker=me.id,
            name=self.kind,
            deed=f"makes a {self.kind} over {in_move(metres)}",
            skill="fighting",
            blow=Blow(self.dice(state, me, metres), me.id, knockback=self.kind != "Collision"),
            modifiers=((self.penalty(metres), self.kind),),
            unexpected=self.unexpected,
            kind=self.kind,
            ends_at=onward(target.at, heading(me.at, target.at), beyond) if beyond else target.at,
            beyond=beyond,
        )
        travel(state, me, toward(me.at, target.at, metres), metres)
        if self.kind != "Collision":
            me.tackled = self.kind
        if not beyond:
            close_in(fight, me, target)
        attack.launch(fight)


class Collide(_Tackle, frozen=True, tag="collide"):
    """Slam into them: 1 die per 3 Move to both of you, and both are knocked down."""

    aliases = ("collision", "slam")
    kind: ClassVar[TackleKind] = "Collision"

    def dice(self, state: State, me: Fighter, metres: int) -> int:
        return collision_dice(metres)


class MoveBy(_Tackle, frozen=True, tag="move by"):
    """Hit in passing, at -3, and fly on if you like. You take a third of the damage."""

    kind: ClassVar[TackleKind] = "Move By"

    beyond: int = 0

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        yield from super().fields(state, me)
        most = phase_move_left(me) // METRES_IN_A_MOVE
        yield Number("beyond", "the Move to go on for", 0, most, 0, "this phase's Move")

    def dice(self, state: State, me: Fighter, metres: int) -> int:
        return move_by_dice(me.physical, metres)

    def penalty(self, metres: int) -> int:
        return MOVE_BY_PENALTY

    def metres_beyond(self) -> int:
        return self.beyond * METRES_IN_A_MOVE


class MoveThru(_Tackle, frozen=True, tag="move thru"):
    """Charge right through them, at -1 per 5 Move. You take half of the damage."""

    aliases = ("move through",)
    kind: ClassVar[TackleKind] = "Move Thru"

    def dice(self, state: State, me: Fighter, metres: int) -> int:
        return move_thru_dice(me.physical, metres, state.rules.move_thru)

    def penalty(self, metres: int) -> int:
        return move_thru_penalty(metres)


class HeadOn(Verb, frozen=True, tag="head on"):
    """Slam into someone who is colliding with you. Nobody rolls to hit: you both take it."""

    aliases = ("meet head on", "meet it", "collide", "slam")


class TackleAttack(Attack, frozen=True, kw_only=True, tag="tackle attack"):
    verbs = (
        Evade, HeadOn, Counterblast, Deflect, IronSkin, TakeIt, Call, *FREE_ACTIONS,
    )  # fmt: skip

    kind: TackleKind
    ends_at: Point
    beyond: int = 0

    def bars(self, state: State, verb: type[AnyVerb]) -> str:
        if verb is not HeadOn:
            return Attack.bars(self, state, verb)
        me = state.fighters[self.who]
        if me.held_by is not None or state.captive(me):
            return f"{me.name} is in a hold"
        return "" if self.kind == "Collision" else "Only a Collision can be met head on"

    def answer(self, fight: Fight, verb: AnyVerb) -> None:
        if not isinstance(verb, HeadOn):
            Attack.answer(self, fight, verb)
            return
        me, attacker = fight.state.fighters[self.who], fight.state.fighters[self.attacker]
        fight.tell("{} {}, and {} meets it head on.", attacker, self.deed, me, ruling="head-on")
        fight.also(self.on(fight.state, me.id, hit=True))
        self.land(fight)

    def land(self, fight: Fight) -> None:
        me, target = fight.state.fighters[self.attacker], fight.state.fighters[self.who]
        ruling = "move-thru" if self.kind == "Move Thru" else ""
        fight.detail("The {} does {}.", self.kind, in_dice(self.blow.dice), ruling=ruling)
        damage = hurt(fight, target, self.blow)
        if self.kind == "Collision":
            hurt(fight, me, self.blow, shared=damage)
            knock_down(fight, target)
            knock_down(fight, me)
        elif damage and damage.total:
            share = tacklers_share(self.kind, damage.total)
            working = f"The tackler's share of {damage.total:,} is {share:,}"
            lose_hits(fight, me, share, me.sheet.base_defense, me, working)
        self._go_on(fight)

    def miss(self, fight: Fight) -> None:
        self._go_on(fight)

    def _go_on(self, fight: Fight) -> None:
        me = fight.state.fighters[self.attacker]
        if self.beyond and not (me.out or me.down):
            travel(fight.state, me, self.ends_at, self.beyond)
            fight.detail(
                "{} goes on for another {}.", me, in_move(self.beyond), deed=facts.Moves(me)
            )
