"""Throwing fighters and objects, by the throwing table."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from kiai.kernel.arithmetic import divide_nearest
from kiai.kernel.board import move
from kiai.kernel.common_verbs import Pass
from kiai.kernel.events import Event, wording
from kiai.kernel.offers import AnyField, Number, Place, Target
from kiai.kernel.records import MAX_NUMBER, Point
from kiai.kernel.scenes.zones import shove
from kiai.kernel.steps import AnyVerb, Question
from kiai.kernel.when import PRESENCE
from kiai.names import counted
from kiai.systems.zt import tables
from kiai.systems.zt.rules.attacks import Attack
from kiai.systems.zt.rules.boosts import pay_for_flight
from kiai.systems.zt.rules.cover import fully_covered
from kiai.systems.zt.rules.damage import Blow, abandon, collapse, hurt, in_dice, knock_down, release
from kiai.systems.zt.rules.space import (
    METRES_IN_A_MOVE,
    distance,
    heading,
    onward,
    relocate,
    toward,
)
from kiai.systems.zt.rules.targets import target_options, unexpected_field
from kiai.systems.zt.state import Aloft, Fight, Fighter, State, Thing, Verb

CAPPED_ROW = 13
_HIGHEST_THAT_LANDS = max(dv for dv, row in tables.THROWS.items() if row.phases is not None)
_STONE = "a stone"


@lru_cache(maxsize=256)
def throw_row(total: int, *, capped: bool = False) -> int | None:
    """The DV of the last row that the total reaches. Below the table, it just drops."""
    highest = min(total, CAPPED_ROW) if capped else total
    return max((dv for dv in tables.THROWS if dv <= highest), default=None)


def fall_dice(move: int, cap: int | None = None) -> int:
    dice = divide_nearest(move, 3)
    return dice if cap is None else min(dice, cap)


def weight_of(thrown: Fighter | Thing | None) -> tuple[int, str]:
    if thrown is None:
        return 0, ""
    name = (thrown.sheet.weight if isinstance(thrown, Fighter) else thrown.weight) or "Baseball"
    return tables.WEIGHTS[name], name.lower()


def physical_to_carry(thing: Thing) -> int:
    return -weight_of(thing)[0] - 2


class Arc(Struct, frozen=True):
    """A throw that has left the hand. With nothing `thrown`, it is a stone."""

    thrower: int
    thrown: int | None
    row: int
    start: Point
    direction: Point

    def fly(self, fight: Fight) -> None:
        """It goes the whole of its row."""
        if self.thrown is None or (thrown := fight.state.target(self.thrown)).out:
            return
        state, row = fight.state, tables.THROWS[self.row]
        if row.phases is None and isinstance(thrown, Fighter) and _can_halt(state, thrown):
            row = tables.THROWS[_HIGHEST_THAT_LANDS]
        if row.phases is None:
            fight.tell("{} is gone, into {}.", thrown, row.aloft)
            if isinstance(thrown, Fighter):
                fight.take_out(thrown, "thrown off the planet")
            else:
                thrown.out = "thrown off the planet"
                state.changes |= PRESENCE
                abandon(state, thrown)
            return
        at = onward(self.start, self.direction, row.move * METRES_IN_A_MOVE)
        dice = fall_dice(row.move, state.rules.fall_cap)
        thrown.aloft = Aloft(state.phase + row.phases, at, dice, self.thrower)
        if isinstance(thrown, Fighter):
            collapse(fight, thrown)
            thrown.behind = None
        if not row.phases:
            come_down(fight, thrown)


def come_down(fight: Fight, thrown: Fighter | Thing) -> None:
    assert thrown.aloft
    aloft = thrown.aloft
    thrown.aloft = None
    move(fight.state, thrown, aloft.at)
    where = f" at ({aloft.at[0]}, {aloft.at[1]})" if fight.state.rules.positions else ""
    if isinstance(thrown, Thing):
        fight.tell("{} lands{:minor}.", thrown, where)
        return
    capped = aloft.dice == fight.state.rules.fall_cap
    fight.tell(
        "{} crashes to the ground{:minor}, for {}.",
        *(thrown, where, in_dice(aloft.dice)),
        ruling="fall-cap" if capped else "",
    )
    hurt(fight, thrown, Blow(aloft.dice, aloft.thrower, knockback=False))
    knock_down(fight, thrown)
    shove(fight, thrown, fight.state.fighters[aloft.thrower], 0, thrown=True)


def _can_halt(state: State, me: Fighter) -> bool:
    return state.rules.self_stop and "flight" in me.sheet.techniques and not me.helpless


class Halt(Verb, frozen=True, tag="halt"):
    """Stop yourself in mid-air, for 1 ki. You take no fall, and still have your action."""

    aliases = ("yes",)

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return "" if me.pool + me.well else f"{me.name} has no ki"

    def perform(self, fight: Fight, me: Fighter) -> None:
        state, aloft = fight.state, me.aloft
        assert aloft
        gone = distance(me.at, aloft.at) // (aloft.lands - state.phase + 1)
        me.aloft, me.down = None, False
        move(state, me, onward(me.at, heading(me.at, aloft.at), gone))
        pay_for_flight(state, me)
        fight.tell("{0} stops dead in mid-air.{0:pool,well}", me, ruling="self-stop")


class Hurtling(Question[State], frozen=True, tag="hurtling"):
    verbs = (Halt, Pass)

    def asks(self, state: State) -> bool:
        return self.might_ask(state) and not Halt.barred(state, state.fighters[self.who])

    def might_ask(self, state: State) -> bool:
        me = state.fighters[self.who]
        return bool(me.aloft and not me.out and _can_halt(state, me))

    def default(self, state: State) -> AnyVerb:
        return Pass() if Halt.barred(state, state.fighters[self.who]) else Halt()

    def prompt(self, state: State) -> Event:
        return wording("{0} is hurtling through the air. Does {0} stop?", state.fighters[self.who])

    def answer(self, fight: Fight, verb: AnyVerb) -> None:
        if isinstance(verb, Halt):
            super().answer(fight, verb)


class Throw(Verb, frozen=True, tag="throw"):
    """Throw whoever or whatever you hold (or a stone), at a target or toward a place."""

    aliases = ("hurl",)

    target: int | None = None
    toward: Point | None = None
    move: int = 0
    unexpected: bool = False

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        def why_not(target: Fighter | Thing) -> str:
            return f"{target.name} is fully covered" if fully_covered(state, target) else ""

        options = target_options(state, me, why_not)
        yield Target("target", "target to hit", options, optional=True)
        if state.rules.positions:
            far = 2 * MAX_NUMBER
            rule = f"Pick a place within {far:,} m to show the direction"
            yield Place("toward", "direction", (), me.at, rule, far, optional=True)
        else:
            yield Number("move", "the target's distance in Move", 0, MAX_NUMBER, 0)
        yield unexpected_field()

    def _aimed_at(self, me: Fighter) -> int | None:
        """Naming the one who is thrown, as in "throw Joe", aims at nobody."""
        return None if self.target == me.holding else self.target

    def why_not(self, state: State, me: Fighter) -> str:
        if me.holding is None and self.target is None:
            return f"{me.name} is holding nothing. Grab first, or name a target for a stone"
        if self._aimed_at(me) is not None and self.toward:
            return "Throw either at a target or toward a place"
        return ""

    def perform(self, fight: Fight, me: Fighter) -> None:
        state = fight.state
        thrown = None if me.holding is None else state.target(me.holding)
        aimed_at = self._aimed_at(me)
        target = None if aimed_at is None else state.target(aimed_at)
        unexpected = self.unexpected or me.hidden
        fight.reveal(me)
        release(state, me)
        if (row := _roll_distance(fight, me, thrown)) is None:
            return
        goal = target.at if target else self.toward or (thrown.at if thrown else me.at)
        arc = Arc(me.id, thrown.id if thrown else None, row, me.at, heading(me.at, goal))
        metres = distance(me.at, goal) if state.rules.positions else self.move * METRES_IN_A_MOVE
        if target and metres <= tables.THROWS[row].move * METRES_IN_A_MOVE:
            ThrownAttack(
                target.id,
                attacker=me.id,
                name="throw",
                deed="aims the throw",
                skill="aim",
                ranged=True,
                blow=Blow(me.physical - weight_of(thrown)[0], me.id),
                unexpected=unexpected,
                arc=arc,
            ).launch(fight)
            return
        if target:
            fight.detail("It falls short of {}.", target)
        arc.fly(fight)


def _roll_distance(fight: Fight, me: Fighter, thrown: Fighter | Thing | None) -> int | None:
    modifiers = ((me.physical, "Physical"), weight_of(thrown), *me.modifiers("throw"))
    roll = fight.roll(me, "throw", 3, modifiers=modifiers)
    fight.tell("{} throws {}.", me, thrown or _STONE)
    fight.detail("{} rolls for distance: {}.", me, roll)
    capped = isinstance(thrown, Fighter) and fight.state.rules.fall_cap is not None
    if (dv := throw_row(roll.total, capped=capped)) is None:
        fight.detail("{} drops at {}'s feet.", thrown or "It", me)
        if isinstance(thrown, Fighter):
            knock_down(fight, thrown)
        return None
    row = tables.THROWS[dv]
    time = row.aloft if row.phases is None else f"{row.aloft} ({counted(row.phases, 'phase')})"
    fight.detail(
        "Row {}: {} ({} Move), height {}, {}, aloft {}.",
        *(dv, row.distance, row.move, row.height, row.speed, time),
        ruling="fall-cap" if dv != throw_row(roll.total) else "",
    )
    return dv


class ThrownAttack(Attack, frozen=True, kw_only=True, tag="thrown attack"):
    arc: Arc

    def land(self, fight: Fight) -> None:
        state = fight.state
        target = state.target(self.who)
        beside = toward(self.arc.start, target.at, distance(self.arc.start, target.at))
        fight.detail("The throw hits for {}.", in_dice(self.blow.dice), ruling="aimed-throw")
        Attack.land(self, fight)
        if self.arc.thrown is None or (thrown := state.target(self.arc.thrown)).out:
            return
        if isinstance(thrown, Thing):
            move(state, thrown, beside)
            return
        relocate(state, thrown, beside)
        hurt(fight, thrown, Blow(self.blow.dice, self.attacker, knockback=False))
        knock_down(fight, thrown)
        shove(fight, thrown, state.fighters[self.attacker], 0, thrown=True)

    def going_on(self, who: int, blow: Blow) -> Attack:
        """What was thrown stops at the thing that it broke."""
        return Attack(
            who, attacker=self.attacker, name=self.name, deed=self.deed, skill=self.skill, blow=blow
        )

    def miss(self, fight: Fight) -> None:
        self.arc.fly(fight)
