"""A fight in motion: a state, its dice and its telling. This is what every step is handed."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec.structs import replace

from kiai.errors import Refused, refuse_for
from kiai.kernel.arithmetic import Modifier
from kiai.kernel.board import move
from kiai.kernel.dice import BY_THE_GM, Dice, Sum
from kiai.kernel.ending import Ending, by_standing, verdict
from kiai.kernel.events import Event
from kiai.kernel.hooks import Hooks
from kiai.kernel.notebook import Notebook
from kiai.kernel.powers.quantities import Formula
from kiai.kernel.state import BaseFighter, Piece, StateT
from kiai.kernel.steps import AnyVerb, Question, Step
from kiai.kernel.teller import Teller
from kiai.kernel.when import ANYTHING, HEALTH, PLACE, PRESENCE, ROUND, is_newly_down_to

if TYPE_CHECKING:
    from kiai.kernel.edits.edit import Edit

F = TypeVar("F", bound=BaseFighter)


class Fight(Teller[StateT]):
    """With `events` left out nothing is told, and the very same steps run."""

    def __init__(
        self,
        system: Hooks[StateT, Any],
        state: StateT,
        dice: Dice,
        events: list[Event] | None = None,
        notebook: Notebook | None = None,
        secret: str = "",
    ) -> None:
        super().__init__(system, state, events, notebook, secret)
        self.dice = dice
        self._needs_judging = True
        self._may_be_over = True
        self._has_locks = True

    # Driving a fight

    def advance(self, after_each: Callable[[], None] | None = None) -> Question[StateT] | None:
        """Run steps until one asks a question, which is returned, or the fight is over."""
        state = self.state
        stack, witness, has_a_scene = state.stack, self._witness, state.script.cast
        while state.ending is None:
            step = stack[-1]
            asks = step.asks(state)
            if self._needs_judging and self._judge(is_at_rest=asks or len(stack) == 1):
                continue
            if has_a_scene and state.changes and (len(stack) == 1 or step.is_turn):
                if self.system.play_the_scene(self):
                    self._needs_judging |= self._has_locks  # it may have opened one
                    if after_each:
                        after_each()
                    continue
            if asks:
                question: Question[StateT] = step
                return question
            if witness:
                if len(stack) == 1 and state.interval != "begun":
                    witness.action_ends()
                stack.pop().run(self)
                witness.step_ends()
            else:
                stack.pop().run(self)
            if after_each:
                after_each()
        return None

    def answer(self, verb: AnyVerb) -> Question[StateT] | None:
        """Check an answer to the open question, then play it."""
        self.check(verb)
        return self.play(verb)

    def check(self, verb: AnyVerb) -> None:
        if self.state.over:
            raise Refused("The fight is over.")
        refuse_for(self.state.stack[-1].why_not(self.state, verb))

    def play(self, verb: AnyVerb) -> Question[StateT] | None:
        """Play an answer that is known to be allowed, up to the next question."""
        if witness := self._witness:
            self.answer_begins()
        self.state.stack.pop().answer(self, verb)
        if witness:
            witness.step_ends()
        return self.advance()

    def edit(self, edit: "Edit") -> None:
        state = self.state
        state.script = state.script.renewed()
        with self.by_the_gm():
            edit.apply(self)
            self._sides_change()
            # A victory by arms does not outlast the last of the victors.
            if not state.is_won_by_a_goal and state.winner not in (None, *state.sides_standing):
                self.end(Ending(None))
        state.changes = ANYTHING
        while state.script.cast and not state.over and self.system.play_the_scene(self):
            pass

    def turn_the_round(self, wind_down: Callable[["Fight[StateT]"], None]) -> bool:
        """End one round and begin the next, short of setting its order.

        False if the root step must return, so that the fight can be judged, and then call again.
        """
        state = self.state
        if state.round and not state.interval:
            wind_down(self)
            state.interval = "ended"
            if state.changes if state.script.cast else self._may_be_over and self.is_decided:
                return False
        if state.interval != "begun":
            self.begin_round("Round {}")
            state.interval = "begun"
            if state.script.cast and state.changes:
                return False
        state.interval = ""
        return True

    def begin_round(self, heading: str) -> None:
        state = self.state
        if state.script.timed_parts and state.script.awaits_the_next_round(state):
            state.changes |= ROUND
        state.round += 1
        self.heading(heading, state.round)
        self._needs_judging = True

    def _judge(self, *, is_at_rest: bool) -> bool:
        """Look at whatever waits, between two steps. Returns whether the fight has ended.

        An action plays out before the end is called, so that two can fall together.
        """
        state = self.state
        if state.interval == "begun":  # only a scene pauses here, and the telling must not show it
            return state.over
        self._has_locks = self.system.open_locks(self)
        self._needs_judging = not is_at_rest
        if is_at_rest and self._may_be_over:
            self._may_be_over = False
            if not state.script.cast and (ending := by_standing(state.sides_standing)):
                self.end(ending)
        return state.ending is not None

    def _sides_change(self) -> None:
        self.state.changes |= PRESENCE
        self._needs_judging = self._may_be_over = True

    def end(self, ending: Ending) -> None:
        self.system.wind_up(self)
        self.state.ending = ending
        self.heading("{}", verdict(ending.winner))

    # What steps do

    def push(self, step: Step[StateT]) -> None:
        """Schedule a step to run next."""
        self.state.stack.append(step)

    def push_in_order(self, *steps: Step[StateT]) -> None:
        self.state.stack.extend(steps[::-1])

    def push_last(self, step: Step[StateT]) -> None:
        """Schedule a step for when all else that is pending is done, before the next turn."""
        self.state.stack.insert(1, step)

    def swap_next(self, step: Step[StateT]) -> None:
        """Put a step in place of the one that is next."""
        self.state.stack[-1] = step

    def take_out(self, fighter: BaseFighter, why: str) -> None:
        fighter.out, fighter.gathering = why, None
        self._sides_change()
        self.notice_changes(fighter)
        self.system.let_go(self, fighter)
        if fighter.effects or fighter.times_others:
            self.system.end_effects(self, fighter)

    def bring_back(self, piece: Piece) -> None:
        piece.out = ""
        self.state.changes |= PRESENCE | PLACE
        if isinstance(piece, BaseFighter):
            piece.owes = 0
            if piece.bystander and piece.carrier is None:
                self.system.settle(self.state, piece, piece.at)
            self.admit(piece)

    def admit(self, fighter: BaseFighter) -> None:
        """An amendment may come before the first round, and its order."""
        self.put_in_the_ring(fighter)
        if self.state.round and not fighter.bystander:
            self.system.admit(self, fighter)

    def put_in_the_ring(self, fighter: BaseFighter) -> None:
        """Everyone starts inside it, if there is one."""
        state = self.state
        if (ring := state.script.ring) is None or fighter.bystander:
            return
        zone = state.script.zones[ring]
        if fighter.way.pushed or ring not in fighter.zones:
            fighter.way = replace(fighter.way, pushed=0)
            move(state, fighter, fighter.at)
            if ring not in fighter.zones:
                self.system.settle(state, fighter, zone.at or fighter.at)
        if fighter.zones == (ring,) and not (fighter.noted_zones or zone.gives):
            fighter.noted_zones = fighter.zones  # there is nothing to tell, or to give

    @property
    def is_decided(self) -> bool:
        return bool(by_standing(self.state.sides_standing))

    def change_side(self, fighter: BaseFighter, side: str) -> None:
        fighter.side = side
        self._sides_change()

    def reveal(self, fighter: BaseFighter) -> None:
        if fighter.hidden:
            self.uncover(fighter)
            self.tell("{} comes out of hiding.", fighter)

    def uncover(self, fighter: BaseFighter) -> None:
        fighter.hidden = False
        self.system.uncover(self.state, fighter)

    def wound(self, target: Piece, amount: int, by: BaseFighter) -> int:
        """Take that much health, or what is left, and return what was lost. Then tell it."""
        health = target.health
        lost: int = amount if amount < health else health
        setattr(target, target.health_key, health - lost)
        if (script := self.state.script).cast:
            if lost == health:
                self.state.changes |= HEALTH | PRESENCE
            elif target.id not in script.unwatched and is_newly_down_to(target, script.marks, lost):
                self.state.changes |= HEALTH
        if isinstance(target, BaseFighter):
            target.taken += lost
            if by is not target:
                by.dealt += lost
            if target.has_locks:
                self._needs_judging = True
        if self._witness:
            self._witness.health_changes("damage", target, by, amount, lost)
        return lost

    def spend_health(self, me: BaseFighter, amount: int) -> None:
        """Pay for something with less than all of it. That is no wound. Then tell it."""
        setattr(me, me.health_key, me.health - amount)
        self.state.changes |= HEALTH
        self._needs_judging |= me.has_locks

    def heal(self, target: BaseFighter, amount: int | None, by: BaseFighter) -> None:
        """Give that much health, or with None all that is missing. Then tell it."""
        gain = target.wounds if amount is None else min(amount, target.wounds)
        setattr(target, target.health_key, target.health + gain)
        if self._witness:
            self._witness.health_changes("heal", target, by, amount, gain)

    def roll(
        self,
        who: BaseFighter | None,
        purpose: str,
        count: int,
        sides: int = 6,
        times: int = 1,
        modifiers: tuple[Modifier, ...] = (),
    ) -> Sum:
        """A roll of which only the total matters. With nobody to make it, it is the GM's."""
        roller = BY_THE_GM if who is None else who.id
        rolled, faces = self.dice.total(roller, purpose, count, sides)
        return Sum(count, sides, rolled, faces, times, modifiers)

    def roll_formula(
        self,
        who: BaseFighter | None,
        purpose: str,
        formula: Formula,
        more: tuple[Modifier, ...] = (),
    ) -> Sum:
        if formula.plus:
            more = ((formula.plus, "flat" if formula.dice else ""), *more)
        if not formula.dice:
            return Sum(0, formula.sides, 0, (), 1, more)
        return self.roll(who, purpose, formula.dice, formula.sides, formula.times, more)

    def ranked(
        self, fighters: Sequence[F], score: Callable[[F], tuple[int, ...]], sides: int
    ) -> list[F]:
        """The fighters by score, highest first, with a roll-off between any who tie."""
        tied: dict[tuple[int, ...], list[F]] = {}
        for fighter in fighters:
            tied.setdefault(score(fighter), []).append(fighter)

        order = []
        for _, group in sorted(tied.items(), reverse=True):
            order += self._roll_off(group, sides) if len(group) > 1 else group
        return order

    def _roll_off(self, tied: Sequence[F], sides: int) -> list[F]:
        if any(f.hidden for f in tied) and len({(f.hidden, f.side) for f in tied}) > 1:
            return self._slip_in(tied, sides)
        rolls = {fighter.id: self.roll(fighter, "roll-off", 1, sides).total for fighter in tied}
        if self.events is not None:
            told = [value for fighter in tied for value in (fighter, rolls[fighter.id])]
            each = ", ".join(["{} [{}]"] * len(tied))
            self.detail(f"A tie, rolled off on a d{sides}: {each}.", *told)
        return self.ranked(tied, lambda fighter: (rolls[fighter.id],), sides)

    def _slip_in(self, tied: Sequence[F], sides: int) -> list[F]:
        """The hidden roll alone, since to roll against them would be to learn of them."""
        order = self.ranked([each for each in tied if not each.hidden], lambda _: (), sides)
        if not order:
            first = {each.side: -each.id for each in reversed(tied)}
            return self.ranked(tied, lambda each: (first[each.side],), sides)
        for lurker in (each for each in tied if each.hidden):
            roll = self.roll(lurker, "roll-off", 1, sides)
            high, place = (True, "before") if 2 * roll.total > sides else (False, "after")
            order.insert(0 if high else len(order), lurker)
            self.detail("{} ties unseen, and goes {} the others: {}.", lurker, place, roll)
        return order


AnyFight = Fight[Any]
