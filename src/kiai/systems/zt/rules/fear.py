"""Talking, revealing a Power Level, and the fear that it causes."""

from collections.abc import Iterable
from typing import ClassVar, Literal

from kiai.kernel import facts
from kiai.kernel.events import Event, wording
from kiai.kernel.offers import AnyField, Text
from kiai.kernel.steps import Question, Step
from kiai.names import counted
from kiai.systems.zt.state import Fight, Fighter, State, Verb

Fright = Literal["none", "may-act-last", "acts-last", "loses-phase", "loses-phases", "stricken"]

_BANDS: tuple[tuple[int, Fright], ...] = (
    (1, "none"),
    (2, "may-act-last"),
    (5, "acts-last"),
    (10, "loses-phase"),
    (100, "loses-phases"),
)


def fear_effect(revealed: int, observer: int) -> Fright:
    return next((effect for ratio, effect in _BANDS if revealed <= observer * ratio), "stricken")


def is_frozen(state: State, me: Fighter) -> bool:
    return me.frozen[0] <= state.phase < me.frozen[1]


class Say(Verb, frozen=True, tag="say"):
    """Shout a sentence or two."""

    aliases = ("talk", "shout")
    free = True

    words: str = "Kiai!"

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        yield Text("words", "words", "Kiai!")

    def perform(self, fight: Fight, me: Fighter) -> None:
        fight.tell('{} shouts: "{}"', me, self.words, deed=facts.Says(me, name=self.words))


class Reveal(Verb, frozen=True, tag="reveal"):
    """Reveal your Power Level, which may frighten your opponents."""

    free = True

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return "" if me.power_level else f"{me.name}'s sheet gives no Power Level"

    def perform(self, fight: Fight, me: Fighter) -> None:
        fight.reveal(me)
        fight.tell("{} reveals a Power Level of {}!", me, me.power_level)
        _frighten(fight, me)


class Scouter(Reveal, frozen=True, tag="scouter"):
    """Reveal a fighter's Power Level, as a scouter would. It may frighten their opponents."""

    aliases = ("reveal",)

    def perform(self, fight: Fight, me: Fighter) -> None:
        fight.push(Scouted(me.id))


class Scouted(Step[State], frozen=True, tag="scouted"):
    who: int

    def run(self, fight: Fight) -> None:
        if not (me := fight.state.fighters[self.who]).out:
            fight.reveal(me)
            fight.tell("{}'s Power Level is read: {}!", me, me.power_level, ruling="scouter")
            _frighten(fight, me)


def _frighten(fight: Fight, me: Fighter) -> None:
    me.revealed = level = me.power_level
    for foe in fight.state.taking_turns():
        if foe.side != me.side and foe.power_level and level > foe.feared:
            foe.feared = level
            _test_fear(fight, foe, fear_effect(level, foe.power_level))


def _test_fear(fight: Fight, me: Fighter, effect: Fright) -> None:
    match effect:
        case "none":
            fight.detail("{} is unimpressed.", me)
        case "may-act-last":
            roll = fight.roll(me, "fear", 1)
            impressed = roll.total <= 3
            fight.detail("{} {} impressed: {}.", me, "is" if impressed else "is not", roll)
            if impressed:
                _act_last(fight, me)
        case "acts-last":
            _act_last(fight, me)
        case "loses-phase":
            _freeze(fight, me, 1)
        case "loses-phases":
            roll = fight.roll(me, "fear", 1)
            fight.detail("{} is awed: {}.", me, roll)
            _freeze(fight, me, roll.total)
        case "stricken":
            fight.push(Stricken(me.id))


def _phase_of_fear(state: State, me: Fighter) -> tuple[int, str]:
    if me.opened == state.phase:
        return state.phase + 1, "the next phase"
    return state.phase, "this phase"


def _act_last(fight: Fight, me: Fighter) -> None:
    state = fight.state
    me.acts_last, when = _phase_of_fear(state, me)
    fight.detail("{} hesitates, and acts last in {}.", me, when)
    if me.acts_last == state.phase and me.id in state.waiting:
        state.waiting = in_order_of_nerve(state, state.waiting)
        done = tuple(id for id in state.in_pass if id not in state.waiting)
        state.in_pass = done + state.waiting


def in_order_of_nerve(state: State, ids: Iterable[int]) -> tuple[int, ...]:
    """The same order, but with the surprised last, and those who hesitate after even them."""
    fighters, phase = state.fighters, state.phase
    steady, shaken = [], []
    for id in ids:
        me = fighters[id]
        if me.surprised or me.acts_last == phase:
            shaken.append(id)
        else:
            steady.append(id)
    if shaken:
        shaken.sort(key=lambda id: fighters[id].acts_last == phase)
    return (*steady, *shaken)


def acts_last_now(state: State, me: Fighter) -> bool:
    """Whether they wait for everyone else to have taken every action of this phase."""
    return me.acts_last == state.phase != me.opened


def _freeze(fight: Fight, me: Fighter, phases: int) -> None:
    first, when = _phase_of_fear(fight.state, me)
    if me.frozen[1] >= first:
        me.frozen = (me.frozen[0], max(me.frozen[1], first + phases))
    else:
        me.frozen = (first, first + phases)
    fight.detail("{} cannot act for {}, from {}.", me, counted(phases, "phase"), when)


class _Reaction(Verb, frozen=True):
    outcome: ClassVar[str]

    def perform(self, fight: Fight, me: Fighter) -> None:
        fight.tell("{} is stricken with fear, and has {}.", me, self.outcome)
        fight.take_out(me, self.outcome)


class Bolt(_Reaction, frozen=True, tag="flee"):
    """They run away."""

    aliases = ("run", "run away")
    outcome: ClassVar[str] = "fled"


class Cower(_Reaction, frozen=True, tag="cower"):
    """They hide until it is over."""

    aliases = ("hide",)
    outcome: ClassVar[str] = "gone into hiding"


class Faint(_Reaction, frozen=True, tag="faint"):
    """They pass out."""

    outcome: ClassVar[str] = "fainted"


class Stricken(Question[State], frozen=True, tag="stricken"):
    verbs = (Bolt, Cower, Faint)
    for_gm = True

    def prompt(self, state: State) -> Event:
        return wording("{} is stricken with fear. What do they do?", state.fighters[self.who])
