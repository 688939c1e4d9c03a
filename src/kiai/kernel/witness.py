"""Putting facts beside the words. A simulation has no witness, and builds neither.

A rule states only its deeds and its wounds. Every other fact is noticed, by comparing a piece with
how it was when last seen, so that no rule can change health or place and forget to say so.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Any, Literal

from msgspec.structs import replace

from kiai.kernel.events import NO_SIDE, Event, Source, secret_of
from kiai.kernel.facts import Deed, Fact, FactKind, Secrecy
from kiai.kernel.hooks import AnyHooks
from kiai.kernel.notebook import Notebook
from kiai.kernel.records import Point
from kiai.kernel.state import REMOVED, BaseFighter, BaseState, Piece


class Witness:
    def __init__(
        self,
        system: AnyHooks,
        state: BaseState[Any],
        events: list[Event],
        notebook: Notebook,
        secret: str,
    ) -> None:
        self._system, self._state, self._events = system, state, events
        self._notebook, self._secret = notebook, secret
        self._source: Source = "action" if notebook.action else "upkeep"
        self._cause = notebook.action
        self._upkeep: dict[tuple[str, ...] | None, str] = {}
        pieces = (*state.fighters, *state.things)
        self._seen = {piece.id: copy(piece) for piece in pieces if not piece.offstage}
        self._wounds: list[Fact] = []
        self._lines: list[tuple[int, Sequence[Piece]]] = []
        """The place of each of this step's events, and whom it names."""

    def _key_of(self, piece: Piece) -> str:
        return self._notebook.key_of(self._secret, piece)

    @property
    def is_in_an_action(self) -> bool:
        return self._source == "action"

    def action_begins(self, me: BaseFighter) -> None:
        self._source = "action"
        self._cause = self._notebook.new_cause(self._secret, self._key_of(me))
        self._notebook.action = self._cause

    def action_ends(self) -> None:
        self._source = "upkeep"
        self._notebook.action = ""
        self._upkeep.clear()

    @contextmanager
    def aside(self, source: Source) -> Iterator[None]:
        under_way = self._source, self._cause
        self._source, self._cause = source, ""
        yield
        self.step_ends()
        self._source, self._cause = under_way
        self._upkeep.clear()

    def _cause_of(self, event: Event, named: Sequence[Piece]) -> str:
        """Each line of upkeep is the cause of the details that follow it, and are as secret."""
        cause = self._cause if self._source != "upkeep" else self._upkeep.get(event.sides)
        if not cause or (self._source == "upkeep" and event.kind != "detail"):
            subject = self._key_of(named[0]) if named else event.kind
            subject += "" if event.sides is None else " in secret"
            cause = self._notebook.new_cause(self._secret, f"{self._source} {subject}")
        self._cause = self._upkeep[event.sides] = cause
        return cause

    def health_changes(
        self, kind: Literal["damage", "heal"], target: Piece, by: Piece, told: int | None, real: int
    ) -> None:
        """The next line tells it. Others learn the figure that is told, not how much it took."""
        seen = self._seen[target.id]
        setattr(seen, seen.health_key, seen.health + (real if kind == "heal" else -real))
        secrecy = Secrecy(amount=target.side or None, instead=told)
        self._wounds.append(
            self._between(Fact(kind, amount=real, blow=told, secrecy=secrecy), by, target)
        )

    def record(self, event: Event, named: Sequence[Piece], deed: Deed | None) -> None:
        """A line that names nobody is as secret as those whose deed it tells."""
        if deed and not named:
            event = replace(event, sides=secret_of(filter(None, (deed.actor, deed.target))))
        facts = [self._stated(deed)] if deed else []
        if event.sides is None:
            facts[:0] = map(self._if_since_hidden, self._notebook.untold)
            self._notebook.untold.clear()
        facts += self._wounds
        self._wounds.clear()
        shows_health = event.kind != "note" and any(part.health for part in event.parts)
        for piece in (piece for piece in named if _may_carry(event, piece)):
            facts += [new for new in self._changes(piece, told=shows_health) if new not in facts]
        self._lines.append((len(self._events), named))
        event = replace(event, cause=self._cause_of(event, named), source=self._source)
        self._events.append(_with(event, facts) if facts else event)

    def add(self, deed: Deed) -> None:
        self._events[-1] = _with(self._events[-1], [self._stated(deed)])

    def add_cue(self, name: str, *, is_known: bool) -> None:
        secrecy = None if is_known else Secrecy(actor=NO_SIDE)
        self._events[-1] = _with(self._events[-1], [Fact("cue", name=name, secrecy=secrecy)])

    def notice(self, piece: Piece) -> None:
        """Its changes go with this step's last line about it, or else about anyone."""
        if not (facts := list(self._changes(piece, told=False))):
            return
        events = self._events
        lines = [
            (any(each is piece for each in named), place)
            for place, named in self._lines
            if _may_carry(events[place], piece)
        ]
        if lines:
            _, place = max(lines)
            events[place] = _with(events[place], facts)
        else:
            cause = self._notebook.action or None
            self._notebook.untold += [replace(fact, cause=cause) for fact in facts]

    def step_ends(self) -> None:
        seen = self._seen
        for piece in (*self._state.fighters, *self._state.things):
            if piece != seen.get(piece.id):
                self.notice(piece)
        self._lines.clear()

    def _if_since_hidden(self, fact: Fact) -> Fact:
        for piece in self._state.fighters:
            if piece.hidden and self._key_of(piece) in (fact.actor, fact.target):
                return replace(fact, secrecy=replace(fact.secrecy or Secrecy(), whole=piece.side))
        return fact

    def _stated(self, deed: Deed) -> Fact:
        if deed.kind == "move":
            return self._moved(deed.actor)
        fact = Fact(deed.kind, name=deed.name, hit=deed.hit, color=deed.color, rolls=deed.rolls)
        fact = replace(fact, ranged=deed.ranged or None)
        return self._between(fact, deed.actor, deed.target)

    def _between(self, fact: Fact, actor: Piece | None, target: Piece | None) -> Fact:
        """A fact about someone hidden is their side's. What they do to others is done by nobody."""
        subject = target or actor
        secrecy = replace(
            fact.secrecy or Secrecy(),
            whole=subject.side if subject and subject.hidden else None,
            actor=actor.side if actor and actor.hidden else None,
        )
        return replace(
            fact,
            actor=self._key_of(actor) if actor else None,
            target=self._key_of(target) if target else None,
            secrecy=None if secrecy == Secrecy() else secrecy,
        )

    def _place(self, piece: Piece) -> Point | None:
        return piece.at if self._system.board(self._state) else None

    def _moved(self, piece: Piece) -> Fact:
        return self._between(Fact("move", to=self._place(piece)), piece, None)

    def _changes(self, piece: Piece, *, told: bool) -> Iterator[Fact]:
        if piece.offstage:
            return
        was = self._seen.get(piece.id)
        self._seen[piece.id] = copy(piece)
        if was is None:
            secrecy = Secrecy(amount=piece.side or None)
            joined = Fact("join", amount=piece.health, to=self._place(piece), secrecy=secrecy)
            yield self._between(joined, None, piece)
            return
        if piece.at != was.at and self._place(piece):
            yield self._moved(piece)
        if gain := piece.health - was.health:
            secrecy = Secrecy(amount=piece.side or None, untold=not told)
            kind: FactKind = "heal" if gain > 0 else "damage"
            resized = piece.max_health != was.max_health
            changed = Fact(kind, amount=abs(gain), resized=resized or None, secrecy=secrecy)
            yield self._between(changed, None, piece)
        for kind, name in self._turns_for(was, piece):
            yield self._between(Fact(kind, name=name), None, piece)

    def _turns_for(self, was: Piece, piece: Piece) -> Iterator[tuple[FactKind, str | None]]:
        if was.hidden and not piece.hidden:
            yield "reveal", None
        if piece.out == REMOVED != was.out:
            yield "leave", None
        elif piece.out != was.out:
            yield ("fall", piece.out) if piece.out else ("rise", None)
        elif not piece.out:
            before, now = self._conditions(was), self._conditions(piece)
            yield from (("recover", name) for name in before if name not in now)
            yield from (("condition", name) for name in now if name not in before)

    def _conditions(self, piece: Piece) -> dict[str, None]:
        names = list(self._system.conditions(self._state, piece))
        if isinstance(piece, BaseFighter):
            names += piece.states
            names += [each.label for each in piece.effects if not each.is_form]
        return dict.fromkeys(names)


def _with(event: Event, facts: Iterable[Fact]) -> Event:
    caused = (replace(fact, cause=fact.cause or event.cause) for fact in facts)
    return replace(event, facts=(*(event.facts or ()), *caused))


def _may_carry(event: Event, piece: Piece) -> bool:
    """A change that all can see goes with a line that all can hear."""
    return event.sides is None or piece.hidden
