"""Trying a fighter's next few answers on a copy, with nobody else acting between them."""

from copy import copy
from typing import Any, Self

from kiai.bots.belief import as_believed
from kiai.contract.system import AnySystem
from kiai.kernel.dice import SeededDice
from kiai.kernel.fight import Fight
from kiai.kernel.state import BaseFighter, BaseState
from kiai.kernel.steps import AnyVerb


class Rehearsal:
    """A player's starts from what they believe, so that nothing in it can give a secret away."""

    def __init__(self, system: AnySystem, state: BaseState[Any], *, gm: bool) -> None:
        self.system, self._who = system, state.question.who
        self.state = state if gm else as_believed(system, state, self._who)
        self.turns_used = 0

    @property
    def me(self) -> BaseFighter:
        me: BaseFighter = self.state.fighters[self._who]
        return me

    def prepares(self, verb: AnyVerb) -> bool:
        """Whether another answer may follow it in one line."""
        coach = self.system.coach
        return type(verb) in coach.openers or verb == coach.gathering

    def allows(self, verb: AnyVerb) -> bool:
        return not self.state.question.why_not(self.state, verb)

    def advice(self) -> AnyVerb:
        state, question = self.state, self.state.question
        verb: AnyVerb = self.system.coach.advised(state, self.system.tactician(state, question))
        return verb

    def after(self, verb: AnyVerb) -> Self:
        """The verb `prepares` for another, and is allowed."""
        later = copy(self)
        later.state = state = self.state.copy()
        question, depth = state.stack.pop(), len(state.stack)
        question.answer(Fight(self.system, state, SeededDice(0)), verb)
        asked = [each for each in state.stack[depth:] if type(each) is type(question)]
        later.turns_used += not asked
        state.stack[depth:] = asked[:1] or [self.system.coach.turn_after(state, question)]
        return later
