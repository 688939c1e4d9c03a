"""Lending energy, and calling on an ally to shield or to join a struggle. All of it is house."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import Any, Self

from msgspec.structs import replace

from kiai.kernel import facts
from kiai.kernel.events import Event, wording
from kiai.kernel.fight import AnyFight, Fight
from kiai.kernel.offers import AnyField, Number, Option, Target
from kiai.kernel.state import BaseFighter, BaseState, StateT
from kiai.kernel.steps import AnyVerb, Question, Verb

_OFF = "Teamwork is a house rule, and is off: the switch is teamwork = true"


def _why_no_teamwork(state: BaseState[Any], me: BaseFighter) -> str:
    if not getattr(state.rules, "teamwork", False):
        return _OFF
    return "" if state.allies(me) else f"{me.name} has no ally standing"


def _why_no_energy(me: BaseFighter) -> str:
    return "" if me.energy else f"{me.name} has no {me.ENERGY} to spend"


def _energy_field(me: BaseFighter) -> Number:
    return Number("amount", me.ENERGY, 1, me.energy, limit=f"{me.name} has {me.energy:,}")


def _borrower(ally: BaseFighter, me: BaseFighter) -> Option:
    full = "" if ally.room_for_a_loan > 0 else f"{ally.name} has no room for more {me.ENERGY}"
    return Option(ally.id, ally.name, full)


class Lend(Verb[Any, Any], frozen=True, tag="lend"):
    """Send energy to an ally, or into the blast that they are charging."""

    ally: int
    amount: int

    @classmethod
    def barred(cls, state: BaseState[Any], me: BaseFighter) -> str:
        return _why_no_teamwork(state, me) or _why_no_energy(me)

    @classmethod
    def fields(cls, state: BaseState[Any], me: BaseFighter) -> Iterable[AnyField]:
        allies = list(state.allies(me))
        yield Target("ally", "ally", tuple(_borrower(each, me) for each in allies))
        rooms = (each.room_for_a_loan for each in allies if each.room_for_a_loan > 0)
        share = min([max(1, me.energy // 4), *rooms])
        yield replace(_energy_field(me), sensible=share)

    def why_not(self, state: BaseState[Any], me: BaseFighter) -> str:
        ally: BaseFighter = state.fighters[self.ally]
        if self.amount > ally.room_for_a_loan:
            return f"{ally.name} has room for only {ally.room_for_a_loan:,} {me.ENERGY}"
        return ""

    def perform(self, fight: AnyFight, me: BaseFighter) -> None:
        ally: BaseFighter = fight.state.fighters[self.ally]
        me.gain_energy(-self.amount)
        charge = ally.borrow(self.amount)
        fight.tell(
            "{0} lends {1} {2} to {3}" + ("'s {4}" if charge else "") + f".{{0:{me.energy_key}}}",
            *(me, self.amount, me.ENERGY, ally, charge),
            ruling="lending",
            deed=facts.Helps(me, ally, "lend"),
        )


class Threatened(Question[StateT], frozen=True):
    """A question at which its fighter may `Call` on an ally."""

    def has_called(self, state: StateT) -> bool:
        """Unless this and `having_called` are overridden, the question has a field `called`."""
        return getattr(self, "called", False)

    def having_called(self, fight: Fight[StateT]) -> Self:
        return replace(self, called=True)

    def is_a_struggle(self, state: StateT) -> bool:
        return False

    @abstractmethod
    def is_live(self, state: StateT) -> bool:
        """Whether there is still something to be helped with."""

    def helped(self, fight: Fight[StateT], ally: Any, energy: int) -> Self:
        """With the ally as the target or, in a struggle, with their energy in it."""
        fight.state.power_rules.step_in(fight.state, ally, fight.state.fighters[self.who])
        return replace(self, who=ally.id)

    def is_helping(self, state: StateT, ally: int) -> bool:
        return False

    def attacker_id(self, state: StateT) -> int | None:
        return None

    def seeks_a_shield(self, fight: Fight[StateT]) -> bool:
        """A bystander cannot call, so an ally is asked outright. The attack then waits for them."""
        state = fight.state
        if self.who < 0 or not (me := state.fighters[self.who]).bystander:
            return False
        attacker = self.attacker_id(state)
        if attacker is None or self.has_called(state) or not self.is_live(state):
            return False
        if not getattr(state.rules, "teamwork", False) or Call not in self.verbs:
            return False
        friends = state.allies(me) if me.side else state.foes(state.fighters[attacker])
        able = [f for f in friends if f.id != attacker and not why_cannot_help(state, f, me)]
        if able:
            ally = max(able, key=lambda each: each.health)
            fight.push_in_order(Called(ally.id, me.id), self.having_called(fight))
        return bool(able)

    def may_call(self, state: StateT) -> list[Any]:
        """The allies on whom its fighter may call now."""
        me = state.fighters[self.who]
        if not getattr(state.rules, "teamwork", False) or self.has_called(state):
            return []
        return [] if me.why_barred(Call) else within_call(state, me)


def why_cannot_help(state: BaseState[Any], ally: BaseFighter, me: BaseFighter) -> str:
    if ally.hidden:  # to be asked at all would tell of them
        return f"{ally.name} is hiding"
    if ally.idle or ally.surprised:
        return f"{ally.name} cannot act"
    if ally.owes:
        return f"{ally.name} has already given up their next action"
    return state.power_rules.why_cannot_come(state, ally, me)


def within_call(state: BaseState[Any], me: BaseFighter) -> list[Any]:
    able = []
    for ally in state.allies(me):
        if not why_cannot_help(state, ally, me):
            able.append(ally)
    return able


class Call(Verb[Any, Any], frozen=True, tag="call"):
    """Ask an ally within a move to shield you, or to join your struggle. Then you answer."""

    aliases = ("call on", "call for")
    free = True

    ally: int

    @classmethod
    def barred(cls, state: BaseState[Any], me: BaseFighter) -> str:
        if reason := _why_no_teamwork(state, me):
            return reason
        question = state.question
        if isinstance(question, Threatened) and question.has_called(state):
            return "An ally is called on only once for each attack"
        return ""

    @classmethod
    def fields(cls, state: BaseState[Any], me: BaseFighter) -> Iterable[AnyField]:
        options = (Option(f.id, f.name, why_cannot_help(state, f, me)) for f in state.allies(me))
        yield Target("ally", "ally", tuple(options))

    def perform(self, fight: AnyFight, me: BaseFighter) -> None:
        question = fight.state.question
        assert isinstance(question, Threatened)
        fight.swap_next(question.having_called(fight))
        fight.tell("{} calls on {}!", me, fight.state.fighters[self.ally], ruling="calling")
        fight.in_passing()
        fight.push(Called(self.ally, me.id))


class Shield(Verb[Any, Any], frozen=True, tag="shield"):
    """Become the target, and react as usual. It costs your next action."""

    ally: int | None = None

    @classmethod
    def fields(cls, state: BaseState[Any], me: BaseFighter) -> Iterable[AnyField]:
        called = state.next_step(Called)
        callers = [state.fighters[called.caller]] if called else state.allies(me)
        yield Target("ally", "ally", tuple(Option(f.id, f.name) for f in callers), optional=True)


class JoinIn(Verb[Any, Any], frozen=True, tag="join"):
    """Feed the struggle with your own energy. Joining costs your next action."""

    aliases = ("feed", "spend")

    amount: int

    @classmethod
    def barred(cls, state: BaseState[Any], me: BaseFighter) -> str:
        return _why_no_energy(me)

    @classmethod
    def fields(cls, state: BaseState[Any], me: BaseFighter) -> Iterable[AnyField]:
        yield replace(_energy_field(me), sensible=max(1, me.energy // 8))


class HoldBack(Verb[Any, Any], frozen=True, tag="decline"):
    """Stay out of it. It costs nothing."""

    aliases = ("no", "pass")
    passive = True


class Called(Question[Any], frozen=True, tag="called"):
    """The caller's own question waits just below."""

    verbs = (HoldBack, Shield, JoinIn)

    caller: int

    def threat(self, state: BaseState[Any]) -> Any:
        return state.step_below(self)

    def asks(self, state: BaseState[Any]) -> bool:
        me = state.fighters[self.who]
        is_spent = not me.energy and self.threat(state).is_helping(state, me.id)
        return not is_spent and self.might_ask(state)

    def might_ask(self, state: BaseState[Any]) -> bool:
        me = state.fighters[self.who]
        if me.out or me.idle or state.fighters[self.caller].side not in ("", me.side):
            return False
        return bool(self.threat(state).is_live(state))

    def prompt(self, state: BaseState[Any]) -> Event:
        me, caller = state.fighters[self.who], state.fighters[self.caller]
        if self.threat(state).is_a_struggle(state):
            return wording("Does {} feed {}'s side of the struggle?", me, caller)
        calls = "" if caller.bystander else ", and calls on {0}"
        return wording("{1} is under attack" + calls + ". Does {0} shield them?", me, caller)

    def bars(self, state: BaseState[Any], verb: type[AnyVerb]) -> str:
        if self.threat(state).is_a_struggle(state):
            return "A struggle can be joined, but not shielded from" if verb is Shield else ""
        return "There is no struggle to join" if verb is JoinIn else ""

    def answer(self, fight: AnyFight, verb: AnyVerb) -> None:
        state = fight.state
        me, caller, threat = state.fighters[self.who], state.fighters[self.caller], state.question
        assert isinstance(threat, Threatened)
        if isinstance(verb, HoldBack):
            fight.detail("{} holds back.", me)
            return
        me.owes += not threat.is_helping(state, me.id)
        if isinstance(verb, JoinIn):
            me.gain_energy(-verb.amount)
            told = f"{{0}} adds {{2}} {{3}} to {{1}}'s side!{{0:{me.energy_key}}}"
            fight.tell(
                told, me, caller, verb.amount, me.ENERGY, deed=facts.Helps(me, caller, "join")
            )
        else:
            fight.tell(
                "{} leaps in front of {}!", me, caller, deed=facts.Helps(me, caller, "shield")
            )
        fight.swap_next(threat.helped(fight, me, getattr(verb, "amount", 0)))
