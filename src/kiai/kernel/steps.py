"""Pending work as data: steps, the questions among them, and the verbs that answer those.

A step holds ids and settled facts, never a piece, so that it can be saved in mid-action. Its
tag is stored in saves and must never change. The GM may edit the state between any two steps,
so each one copes with a fighter who has gone or fallen.
"""

from abc import abstractmethod
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Generic

import msgspec
from msgspec import Struct

from kiai.kernel.events import Event
from kiai.kernel.offers import AnyField, Choice, Offer
from kiai.kernel.powers.quantities import Takes
from kiai.kernel.state import FighterT, StateT

if TYPE_CHECKING:
    from kiai.kernel.fight import Fight


class Step(Struct, Generic[StateT], frozen=True, tag_field="step", omit_defaults=True):
    is_turn: ClassVar[bool] = False
    """Whether it asks for a fighter's own action, rather than an answer to someone else's."""

    @classmethod
    def tag(cls) -> str:
        return str(cls.__struct_config__.tag)

    def asks(self, state: StateT) -> bool:
        """Whether the fight must pause here for an answer. If not, `run` is called."""
        return False

    def might_ask(self, state: StateT) -> bool:
        """For a step whose `asks` reads a secret meter: whether it would ask if that were full.

        A table then asks anyway, or opponents would learn that the meter is empty. With no
        `asks`, `run` must do just what the `fallback` answer does.
        """
        return False

    def is_a_formality(self, state: StateT) -> bool:
        """Whether it is asked only to keep a secret. A simulation has none to keep."""
        return self.might_ask(state) and not self.asks(state)

    def run(self, fight: "Fight[StateT]") -> None:
        """Roll, change the state and push further steps."""


class Worded(Struct, frozen=True):
    """Its tag is the word that is typed, and its docstring the help."""

    aliases: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def word(cls) -> str:
        return str(cls.__struct_config__.tag)

    @classmethod
    @cache
    def help(cls) -> str:
        return " ".join((cls.__doc__ or "").split())


class Verb(Worded, Generic[StateT, FighterT], frozen=True, tag_field="verb", omit_defaults=True):
    """An answer."""

    free: ClassVar[bool] = False
    story: ClassVar[bool] = False
    passive: ClassVar[bool] = False
    """Whether it is a way of doing nothing. Each question that is not the GM's has one."""
    when_helpless: ClassVar[bool] = False
    barred_with: ClassVar[tuple[str, ...]] = ()
    """A condition that bars one of these words bars it too."""
    varies: ClassVar[bool] = False
    """Whether its `pace` depends on how it is filled in."""

    @classmethod
    def barred(cls, state: StateT, me: FighterT) -> str:
        """Why this verb is unavailable however it is filled in."""
        return ""

    @classmethod
    def fields(cls, state: StateT, me: FighterT) -> Iterable[AnyField]:
        """Its form. A standing order is checked against it at any moment, barred or not."""
        return ()

    def why_not(self, state: StateT, me: FighterT) -> str:
        """What is wrong between fields that are each allowed."""
        return ""

    def pace(self, state: StateT, me: FighterT) -> Takes:
        """What it takes of a turn, which for a technique or a form is that entry's to say."""
        return "free" if self.free else "action"

    def perform(self, fight: "Fight[StateT]", me: FighterT) -> None:
        """Carry it out, unless its question does that."""


AnyVerb = Verb[Any, Any]


class Question(Step[StateT], frozen=True):
    """A step that asks one fighter, or the GM about one fighter, for one choice."""

    verbs: ClassVar[tuple[type[AnyVerb], ...]]
    for_gm: ClassVar[bool] = False

    who: int

    def __init_subclass__(cls) -> None:
        cls.is_turn = any(verb.story for verb in getattr(cls, "verbs", ()))

    def asks(self, state: StateT) -> bool:
        return not state.fighters[self.who].out

    @abstractmethod
    def prompt(self, state: StateT) -> Event:
        """The question in words, made with `wording`."""

    def default(self, state: StateT) -> AnyVerb:
        return self.verbs[0]()

    def fallback(self, state: StateT) -> AnyVerb:
        """The default or, if a condition bars that, doing nothing."""
        default = self.default(state)
        if self.for_gm or not state.fighters[self.who].why_barred(type(default)):
            return default
        return next(verb for verb in self.verbs if verb.passive)()

    def bars(self, state: StateT, verb: type[AnyVerb]) -> str:
        """Why this moment rules the verb out."""
        return ""

    def in_place_of(self, verb: type[AnyVerb]) -> AnyVerb | None:
        """What a standing order for that verb comes to, at a question that only follows it up."""
        return None

    def answer(self, fight: "Fight[StateT]", verb: AnyVerb) -> None:
        if verb.free:
            fight.push(self)
        verb.perform(fight, fight.state.fighters[self.who])

    def offer(self, state: StateT, verb: type[AnyVerb]) -> Offer:
        me = state.fighters[self.who]
        reason = verb.barred(state, me) or self.bars(state, verb)
        reason = reason or ("" if self.for_gm else me.why_barred(verb))
        fields = () if reason else tuple(verb.fields(state, me))
        for field in fields:
            reason = reason or field.why_unfillable()
        return Offer(verb.word(), verb.help(), fields, reason, verb.aliases, verb.free, verb.story)

    def choice(self, state: StateT) -> Choice:
        offers = tuple(self.offer(state, verb) for verb in self.verbs)
        return Choice(self.who, self.for_gm, offers, self.fallback(state).word())

    def verb(self, word: str) -> type[AnyVerb] | None:
        return next((verb for verb in self.verbs if verb.word() == word), None)

    def restored(self, stored: dict[str, Any]) -> AnyVerb | None:
        """An answer as a save holds it, if its verb is one of this question's."""
        kind = self.verb(stored["verb"])
        return msgspec.convert(stored, kind) if kind else None

    def why_not(self, state: StateT, verb: AnyVerb) -> str:
        """Why the answer is refused. It is judged by the very form that offered it."""
        if type(verb) not in self.verbs:
            return f'"{verb.word()}" does not answer this question'
        offer = self.offer(state, type(verb))
        if not offer.fields and offer.reason:
            return offer.reason
        for field in offer.fields:
            if reason := field.why_not(getattr(verb, field.name)):
                return reason
        offered = {field.name for field in offer.fields}
        if verb != type(verb)(**{name: getattr(verb, name) for name in offered}):
            return f'"{verb.word()}" cannot be used in that way now'
        return verb.why_not(state, state.fighters[self.who])


AnyQuestion = Question[Any]
