"""A good move for whoever is asked: the tactician's, with all that leads up to it, and why."""

from msgspec import Struct

from kiai.contract.system import AnySystem
from kiai.table.intentions import while_waiting
from kiai.table.output.courses import MOST_GATHERINGS, Course, Stride
from kiai.table.parse.courses import MOST_STEPS, WAIT
from kiai.table.rehearsal import Rehearsal
from kiai.table.snapshot import Snapshot


class Suggestion(Struct, frozen=True):
    line: str
    why: str
    title: str
    terms: str = ""
    """What it spends and does."""


def suggest(system: AnySystem, snapshot: Snapshot, *, gm: bool) -> Suggestion | None:
    """A player's is worked out from what they know. The GM's own rulings get none."""
    if snapshot.for_gm or not snapshot.controls.open_suggestions:
        return None
    state, coach = snapshot.state, system.coach
    start = Rehearsal(system, state, gm=gm)
    lull = coach.lull(state, snapshot.asked)
    if lull and while_waiting(Rehearsal(system, state, gm=False) if gm else start):
        return Suggestion(WAIT, lull, "Wait until someone is in reach")
    course = _advised(start)
    if snapshot.is_at_a_formality or state.question.why_not(state, course.strides[0].verb):
        course = Course((Stride(start, state.question.fallback(state)),))
    at, verb = course.strides[-1]
    return Suggestion(course.line, coach.reason(at.state, at.me, verb), course.title, course.terms)


def _advised(at: Rehearsal) -> Course:
    """It ends with the first thing that takes a roll, or with a run of gathering."""
    coach, strides = at.system.coach, [Stride(at, at.advice())]
    while type(strides[-1].verb) in coach.openers and len(strides) < MOST_STEPS - MOST_GATHERINGS:
        if not (stride := _next(strides[-1])) or stride.at.turns_used:
            break
        strides.append(stride)
    if strides[-1].verb != coach.gathering:
        return Course(tuple(strides))
    ahead = _next(strides[-1])
    for _ in range(MOST_GATHERINGS - 1):
        if ahead and ahead.verb == coach.gathering:
            strides.append(ahead)
            ahead = _next(ahead)
    for _ in range(MOST_GATHERINGS):
        if ahead and ahead.at.prepares(ahead.verb):
            ahead = _next(ahead)
    has_an_aim = ahead and (ahead.caption.name or ahead.is_an_attack)
    return Course(tuple(strides), ahead if has_an_aim else None)


def _next(stride: Stride) -> Stride | None:
    if not stride.at.allows(stride.verb):
        return None
    later = stride.at.after(stride.verb)
    return Stride(later, verb) if later.allows(verb := later.advice()) else None
