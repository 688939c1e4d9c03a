"""Several answers in one line, such as "move toward Bo then punch Bo": reading and writing it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby

from kiai.commands.words import is_number, leading_phrase, split
from kiai.errors import Refused, refuse_for
from kiai.kernel.offers import AnyField, Flag, OneOf, Place, SeveralOf
from kiai.kernel.steps import AnyVerb
from kiai.names import keyword
from kiai.table.parse.answers import read_answer
from kiai.table.rehearsal import Rehearsal
from kiai.values import text, whole_number

LINE = "line"
"""The verb with which a form sends a whole line, and its one field."""
WAIT = "wait"
MOST_STEPS = 12
_THEN, _TIMES = "then", "times"


def line_in(fields: Mapping[str, object]) -> list[str]:
    return split(text(fields.get(LINE, ""), None, required=True))


def is_a_course(words: Sequence[str]) -> bool:
    return _THEN in map(keyword, words[1:-1]) or _repeats(words) is not None


def _repeats(words: Sequence[str]) -> int | None:
    if len(words) > 2 and is_number(words[-2]) and leading_phrase(words[-1:], _TIMES):
        return whole_number(words[-2], 1, MOST_STEPS)
    return None


def _parts(words: Sequence[str]) -> Iterator[list[str]]:
    for is_then, group in groupby(words, key=lambda word: keyword(word) == _THEN):
        if not is_then:
            *part, last = group
            part += [last.rstrip(",")] if keyword(last) != "and" or not part else []
            times = _repeats(part)
            yield from [part[:-2]] * times if times else [part]


def read_course(
    at: Rehearsal, words: Sequence[str], *, gm: bool
) -> tuple[Rehearsal, list[AnyVerb]]:
    """Each answer is read as things would stand after the one before. So is the last returned."""
    verbs: list[AnyVerb] = []
    if not 0 < len(parts := list(_parts(words))) <= MOST_STEPS:
        raise Refused(f"A line may have 1 to {MOST_STEPS} answers.")
    for part in parts:
        if verbs and not at.prepares(verbs[-1]):
            raise Refused(
                f'Nothing can follow "{verbs[-1].word()}" in one line, since it depends on how '
                'that goes. An order such as "next evade" waits for its moment.'
            )
        at = at.after(verbs[-1]) if verbs else at
        verbs.append(read_answer(at.system, at.state, part, gm=gm))
        refuse_for(at.state.question.why_not(at.state, verbs[-1]))
    return at, verbs


def course_line(steps: Sequence[tuple[Rehearsal, AnyVerb]]) -> str:
    """Each verb comes with how things stand as it is given."""
    runs = ((line, len(list(alike))) for line, alike in groupby(_line(*each) for each in steps))
    return f" {_THEN} ".join(f"{line} {n} {_TIMES}" if n > 1 else line for line, n in runs)


def _line(rehearsal: Rehearsal, verb: AnyVerb) -> str:
    """In plain words or, if a name would make those ambiguous, with each field named."""
    state = rehearsal.state
    offered = state.question.offer(state, type(verb)).fields
    fields = [each for each in offered if not getattr(each, "gm_only", False)]

    values = [(field, getattr(verb, field.name)) for field in fields]
    plain = (each for field, value in values for each in _way(field, value) or _words(field, value))
    line = " ".join([verb.word(), *plain])
    with suppress(Refused):
        if not fields or read_answer(rehearsal.system, state, split(line)) == verb:
            return line
    named = (
        each if isinstance(field, Flag) else f"{field.name}={each}"
        for field, value in values
        for each in _words(field, value)
    )
    return " ".join([verb.word(), *named])


def _way(field: AnyField, value: object) -> list[str]:
    """A place by whom or what it leads toward, if it is one of those short cuts."""
    options = field.options if isinstance(field, Place) else ()
    return [f"toward {each.label}" for each in options if each.value == value][:1]


def _words(field: AnyField, value: object) -> list[str]:
    if value is None or (value == getattr(field, "default", None) and type(value) is not int):
        return []
    match field, value:
        case Flag(), _:
            return [field.name if value else f"{field.name}=no"]
        case Place(), (x, y):
            return [f"{x},{y}"]
        case SeveralOf(), tuple(chosen):
            return [o.label for each in chosen for o in field.options if o.value == each]
        case OneOf(), _:
            return [each.label for each in field.options if each.value == value]
    return [str(value)]
