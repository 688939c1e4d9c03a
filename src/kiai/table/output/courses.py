"""One answer or several, as a button or a suggestion puts them: in a line, and in a few words."""

from itertools import groupby
from math import dist
from typing import NamedTuple

from kiai.contract.playbook import Caption, costs
from kiai.kernel.offers import Offer, Target
from kiai.kernel.state import Piece
from kiai.kernel.steps import AnyVerb
from kiai.names import counted, label
from kiai.table.parse.courses import course_line
from kiai.table.rehearsal import Rehearsal

MOST_GATHERINGS = 4


def title_of(kind: type[AnyVerb], caption: Caption, *, is_turn: bool) -> str:
    if not caption.name:
        return label(kind.word())
    return caption.name if is_turn or kind.varies else f"{label(kind.word())}: {caption.name}"


class Stride(NamedTuple):
    """An answer, with how things stand as it is given."""

    at: Rehearsal
    verb: AnyVerb

    @property
    def offer(self) -> Offer:
        return self.at.state.question.offer(self.at.state, type(self.verb))

    @property
    def caption(self) -> Caption:
        caption: Caption = self.at.system.playbook.caption(self.at.state, self.at.me, self.verb)
        return caption

    @property
    def is_an_attack(self) -> bool:
        return (self.caption.group or self.at.system.playbook.group_of(type(self.verb))) == "attack"

    @property
    def target(self) -> Piece | None:
        ids = (getattr(self.verb, f.name) for f in self.offer.fields if isinstance(f, Target))
        return next(
            (self.at.state.piece(id) for id in ids if id not in (None, self.at.me.id)), None
        )

    @property
    def name(self) -> str:
        """As it goes in the middle of a sentence."""
        caption, is_turn = self.caption, self.at.state.question.is_turn
        title = title_of(type(self.verb), caption, is_turn=is_turn)
        return title if title == caption.name else title[0].lower() + title[1:]

    @property
    def words(self) -> str:
        if not (target := self.target):
            return self.name
        link = "" if not self.caption.name else " at" if self.is_an_attack else " on"
        return f"{self.name}{link} {target.name}"


class Course(NamedTuple):
    strides: tuple[Stride, ...]
    aim: Stride | None = None
    """The move that it gathers energy for."""

    @property
    def line(self) -> str:
        return course_line(self.strides)

    @property
    def _repeats(self) -> int:
        """How many times its last verb comes at its end."""
        _, last_run = next(groupby(type(each.verb) for each in reversed(self.strides)))
        return len(list(last_run))

    @property
    def title(self) -> str:
        last, times = self.strides[-1], self._repeats
        openers = self.strides[:-times]
        phrases = [self._opening(place) for place in range(len(openers))]
        end = last.words
        if aim := self.aim:
            is_a_noun = aim.caption.name and aim.caption.group != "ki"
            end += f" for {aim.name}" if is_a_noun else f" to {aim.name[0].lower()}{aim.name[1:]}"
        end += f" ({counted(times, 'action')})" if times > 1 else ""
        link = "" if not phrases else " and " if phrases[-1] == "move in" else ", then "
        title = ", ".join(phrases) + link + end
        return title[0].upper() + title[1:]

    def _opening(self, place: int) -> str:
        (before, verb), (after, _) = self.strides[place : place + 2]
        target = self.strides[-1].target
        if target and dist(after.me.at, target.at) < dist(before.me.at, target.at):
            return "move in"
        return before.system.coach.openers[type(verb)].format(verb)

    @property
    def terms(self) -> str:
        *first, last = (each.caption for each in self.strides)
        spent = " + ".join(each.cost for each in (*first, last) if each.cost)
        each = " each" if self._repeats > 1 and last.does else ""
        at, verb = self.strides[-1]
        return costs(spent, last.does + each, at.system.playbook.against(at.state, at.me, verb))
