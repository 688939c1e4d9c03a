"""Playing one input on a copy of the snapshot, up to the next question or the next real dice."""

from abc import abstractmethod
from collections.abc import Collection, Iterable
from contextlib import nullcontext
from itertools import takewhile
from typing import Any, ClassVar, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from kiai.contract.system import AnySystem
from kiai.errors import Refused
from kiai.kernel.common_verbs import Defect, Defecting
from kiai.kernel.dice import Rolled, Wanted
from kiai.kernel.edits.course import Decree
from kiai.kernel.edits.edit import Edit
from kiai.kernel.edits.presence import Add
from kiai.kernel.events import Event, Part, faces_part, wording
from kiai.kernel.fight import AnyFight, Fight
from kiai.kernel.state import BaseFighter
from kiai.table import intentions, standing_orders
from kiai.table.dice import RollWanted, TableDice, same_dice
from kiai.table.orders import Intention
from kiai.table.snapshot import Controls, Pause, Snapshot


class TableInput(Struct, frozen=True, tag_field="do", omit_defaults=True):
    """A line that needs the table as well as the fight. Its tag is stored in saves."""

    reconsiders: ClassVar[bool] = False
    """Whether it bears on how standing orders meet the open question."""

    @abstractmethod
    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        """Change the snapshot, or refuse."""


Input: TypeAlias = TableInput | Edit
"""A line as a save stores it: resolved, with everyone by id."""


class Start(TableInput, frozen=True, tag="start"):
    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        """The first steps run by themselves."""


class Asked(Struct, frozen=True, omit_defaults=True):
    """What tells a question from the others, in a replay."""

    who: int
    step: str
    is_turn: bool
    time: tuple[int, ...]

    @classmethod
    def at(cls, system: AnySystem, snapshot: Snapshot) -> "Asked":
        time = system.time(snapshot.state)
        if wanted := snapshot.wanted:
            roll = f"{wanted.count}d{wanted.sides} {wanted.purpose}"
            return cls(who=wanted.who, step=roll, is_turn=False, time=time)
        step = snapshot.state.stack[-1]
        return cls(who=step.who, step=step.tag(), is_turn=step.is_turn, time=time)


class Response(TableInput, frozen=True):
    asked: Asked

    def speak(self, fight: AnyFight, snapshot: Snapshot, words: str) -> None:
        """The player's own words. The GM's, at a question for the GM, are narration."""
        if words and snapshot.for_gm:
            fight.narrate(words)
        elif words:
            fight.say(snapshot.asked, words)


Answerer: TypeAlias = Literal["hand", "bot", "order", "intention"]


class Answer(Response, frozen=True, tag="answer"):
    verb: dict[str, Any]
    by: Answerer = "hand"
    words: str = ""
    next_order: str = ""
    """The one that it uses up."""
    is_an_attack: bool = False
    """Whether it is one that a player might wish to make again."""
    then: Intention | None = None

    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        verb = fight.state.question.restored(self.verb)
        if verb is None:
            raise Refused(f'"{self.verb["verb"]}" does not answer this question.')
        fight.check(verb)
        fight.answer_begins()
        if self.by == "order":
            fight.confide("{0} follows a standing order.", snapshot.asked)
        self.speak(fight, snapshot, self.words)
        if not snapshot.for_gm:
            snapshot.controls = self._controls_after(snapshot.controls, snapshot.asked)
        snapshot.pause = Pause(self.verb)

    def _controls_after(self, controls: Controls, me: BaseFighter) -> Controls:
        controls = controls.attended(me, by_hand=self.by in ("hand", "intention"))
        if self.then or self.by == "intention" or self.asked.is_turn:
            controls = controls.intending(me.id, self.then and replace(self.then, taken=me.taken))
        controls = controls.having_used(me, self.next_order)
        if self.is_an_attack:
            return replace(controls, last_attacks=controls.last_attacks | {me.character: self.verb})
        return controls


class AskToDefect(Response, frozen=True, tag="ask to defect"):
    """A player's answer, which would show them another side's secrets and so goes to the GM."""

    side: str
    words: str = ""

    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        fight.check(Defect(self.side))
        fight.answer_begins()
        self.speak(fight, snapshot, self.words)
        fight.confide("{0} asks the GM to change sides.", snapshot.asked, kind="note")
        fight.push(Defecting(snapshot.asked.id, self.side))


class Faces(Response, frozen=True, tag="faces"):
    """Real dice. With none, Kiai rolls this once."""

    rolled: Rolled | None = None
    settled: bool = True
    words: str = ""

    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        pause, wanted, rolled = snapshot.pause, snapshot.wanted, self.rolled
        assert pause
        assert wanted
        self.speak(fight, snapshot, self.words)
        if rolled is None:
            snapshot.pause = Pause(pause.verb, (*pause.given, Rolled(wanted, 0)), told=pause.told)
        elif not same_dice(rolled.wanted, wanted):
            raise Refused(f"The roll is now {wanted.dice} for {wanted.purpose}.")
        elif self.settled:
            shown = faces_part(rolled.faces) if rolled.faces else Part(f"{rolled.total:,}", "dice")
            fight.detail("{} rolls real dice for {}: {}.", snapshot.asked, wanted.purpose, shown)
            snapshot.pause = Pause(pause.verb, (*pause.given, rolled), told=pause.told)
        else:
            snapshot.pause = replace(pause, unmarked=rolled.faces)


def closes_the_question(input: Input) -> bool:
    """The next question is then a new one, even if it is alike."""
    return isinstance(input, Start | Response)


def apply(input: Input, fight: AnyFight, snapshot: Snapshot) -> None:
    if isinstance(input, Decree) and snapshot.wanted:
        raise Refused("Finish the roll first.")
    if isinstance(input, Edit):
        fight.edit(input)
    else:
        with nullcontext() if closes_the_question(input) else fight.by_the_gm():
            input.apply(fight, snapshot)


class Outcome(Struct, frozen=True):
    input: Input
    snapshot: Snapshot
    events: list[Event]
    rolls: list[Rolled]


def play(
    system: AnySystem,
    seed: int,
    before: Snapshot,
    input: Input,
    *,
    by_hand: bool = True,
    kept: Iterable[Rolled] = (),
    spoken_for: Collection[tuple[str, int]] = (),
    tells_ahead: bool = True,
) -> Outcome:
    """`before` is left as it was. Without `by_hand`, nobody is asked for real dice."""
    snapshot, events = before.copy(), list[Event]()
    snapshot.give_keys(seed)
    dice = TableDice(seed, snapshot, kept, spoken_for)
    secret = f"{seed}{input.batch}" if isinstance(input, Add) else str(seed)
    fight = Fight(system, snapshot.state, dice, events, snapshot, secret)
    apply(input, fight, snapshot)
    dice.by_hand = by_hand and bool(snapshot.controls.real_dice)
    after = _Run(fight, snapshot, dice, events).to_next_pause(tells_ahead=tells_ahead)
    after.give_keys(seed)
    events += intentions.drop_the_outdated(system, after)
    reconsiders = isinstance(input, TableInput) and input.reconsiders
    if by_hand and (closes_the_question(input) or reconsiders or not after.waits_as(before)):
        for order, reason in standing_orders.consult(after).passed_over.items():
            told = '{0}\'s standing order "{1}" is passed over. {2}'
            note = wording(told, after.asked, order, reason)
            events.append(replace(note, sides=(after.asked.side,), source="upkeep"))
    return Outcome(input, after, events, dice.rolls)


class _Formality(Exception):
    """The steps stop at a question that the rules alone would pass over."""


class _Run:
    """Steps, each of which is dropped if it turns out to need real dice, and is then run again."""

    def __init__(
        self, fight: AnyFight, snapshot: Snapshot, dice: TableDice, events: list[Event]
    ) -> None:
        self.fight, self.snapshot, self.dice, self.events = fight, snapshot, dice, events
        self.paused, snapshot.pause = snapshot.pause or Pause(), None
        dice.given = list(self.paused.given)
        fight.step_ends()
        self._mark()

    def _mark(self) -> None:
        self.first_event = len(self.events)
        if self.dice.by_hand:
            self.safe = self.snapshot.copy(), len(self.dice.rolls)

    def _step_done(self) -> None:
        self._drop_what_was_told_ahead()
        self.paused, self.dice.given = Pause(), []
        self._mark()
        self._stop_at_a_formality()

    def _stop_at_a_formality(self) -> None:
        if self.snapshot.is_at_a_formality and not self.fight.is_decided:
            self.fight.system.open_locks(self.fight)  # as before any other question
            raise _Formality

    def _drop_what_was_told_ahead(self) -> None:
        """It is told again if the GM has since changed how it goes."""
        first, told = self.first_event, list(self.paused.told)
        if self.events[first : first + len(told)] == told:
            del self.events[first : first + len(told)]

    def to_next_pause(self, *, tells_ahead: bool) -> Snapshot:
        try:
            if self.paused.verb:
                self._play_answer(self.paused.verb)
            elif self.paused == Pause():
                self._stop_at_a_formality()
            self.fight.advance(self._step_done)
        except RollWanted as stop:
            return self._pause_for(stop.wanted, tells_ahead=tells_ahead)
        except _Formality:
            pass
        return self.snapshot

    def _play_answer(self, stored: dict[str, Any]) -> None:
        """The GM may have made it impossible while its dice were being rolled."""
        state = self.fight.state
        step = state.stack[-1]
        verb = state.question.restored(stored)
        still_open = not state.over and (step.asks(state) or step.might_ask(state))
        # Only an answer that has waited needs checking again.
        if verb and still_open and not (self.paused.wanted and step.why_not(state, verb)):
            state.stack.pop().answer(self.fight, verb)
        self.fight.step_ends()
        self._step_done()

    def _pause_for(self, wanted: Wanted, *, tells_ahead: bool) -> Snapshot:
        snapshot, rolls = self.safe
        told = _worth_telling_ahead(self.events[self.first_event :] if tells_ahead else ())
        del self.events[self.first_event + len(told) :], self.dice.rolls[rolls:]
        self._drop_what_was_told_ahead()
        unmarked = self.paused.unmarked if self.paused.wanted == wanted else ()
        snapshot.pause = replace(self.paused, wanted=wanted, unmarked=unmarked, told=told)
        return snapshot


_ON_THE_WAY_TO_A_HIT = {
    "say", "charge", "use", "aim", "roll", "attack", "clash", "move", "condition", "recover",
}  # fmt: skip


def _worth_telling_ahead(events: Iterable[Event]) -> tuple[Event, ...]:
    """Whoever rolls damage must know that they have hit. What has yet to happen is kept back."""

    def kinds(event: Event) -> set[str]:
        return {fact.kind for fact in event.facts or ()}

    told = tuple(takewhile(lambda event: kinds(event) <= _ON_THE_WAY_TO_A_HIT, events))
    return told if any("attack" in kinds(event) for event in told) else ()
