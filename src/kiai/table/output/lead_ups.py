"""What must come first, for a move that cannot be made as things stand."""

from collections.abc import Iterator
from functools import cached_property
from math import dist

from kiai.kernel.state import BaseFighter
from kiai.kernel.steps import AnyVerb
from kiai.table.output.courses import MOST_GATHERINGS, Course, Stride
from kiai.table.output.prefills import Prefill
from kiai.table.rehearsal import Rehearsal


class LeadUps:
    def __init__(self, start: Rehearsal) -> None:
        self._start, self._coach = start, start.system.coach

    @cached_property
    def _foe(self) -> BaseFighter | None:
        me = self._start.me
        return min(self._start.state.foes(me), key=lambda f: dist(me.at, f.at), default=None)

    def _after(self, at: Rehearsal, verb: AnyVerb | None) -> tuple[Stride, Rehearsal] | None:
        return (Stride(at, verb), at.after(verb)) if verb and at.allows(verb) else None

    @cached_property
    def _moved_in(self) -> tuple[Stride, Rehearsal] | None:
        at, foe = self._start, self._foe
        return self._after(at, self._coach.approach(at.state, at.me, foe)) if foe else None

    @cached_property
    def _gathered(self) -> list[tuple[Stride, Rehearsal]]:
        found, at = list[tuple[Stride, Rehearsal]](), self._start
        while len(found) < MOST_GATHERINGS and (step := self._after(at, self._coach.gathering)):
            found.append(step)
            at = step[1]
        return found

    def _ways(self, at: Rehearsal, prefill: Prefill) -> Iterator[Stride]:
        """At the nearest foe, or at nobody."""
        fresh = prefill._replace(fields=tuple(prefill.kind.fields(at.state, at.me)))
        verbs = [fresh.aimed_at(self._foe.id)] if self._foe else []
        return (Stride(at, verb) for verb in (*verbs, fresh.verb()) if at.allows(verb))

    def moving_in(self, prefill: Prefill) -> Course | None:
        if not self._moved_in or self._moved_in[1].turns_used:
            return None
        move, at = self._moved_in
        ways = (
            each
            for each in self._ways(at, prefill)
            if each.target and each.target.side != at.me.side
        )
        return next((Course((move, each)) for each in ways), None)

    def gathering(self, prefill: Prefill) -> Course | None:
        for count, (_, at) in enumerate(self._gathered, start=1):
            if way := next(self._ways(at, prefill), None):
                return Course(tuple(stride for stride, _ in self._gathered[:count]), way)
        return None

    def precaution(self) -> Course | None:
        """Before the usual reaction."""
        at = self._start
        if not (step := self._after(at, self._coach.precaution(at.state, at.me))):
            return None
        first, later = step
        verb = later.state.question.default(later.state)
        return Course((first, Stride(later, verb))) if later.allows(verb) else None
