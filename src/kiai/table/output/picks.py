"""One thing to press, or one form to open, in answer to a question."""

from typing import Any

from msgspec import Struct

from kiai.contract.playbook import Group
from kiai.kernel.offers import AnyField, Number, Offer, Place, Target, is_required
from kiai.kernel.powers.teamwork import Call
from kiai.table.parse.courses import LINE


class Pick(Struct, frozen=True):
    title: str
    offer: Offer
    """Its fields are those that are left to choose. With none, one press answers."""
    given: dict[str, Any]
    """The other fields, as they are sent."""
    terms: str
    """Its cost, its damage and what counts against it."""
    group: Group
    is_own: bool = False
    is_a_variant: bool = False
    """Whether it only lets one adjust what another pick does in one press."""
    is_a_repeat: bool = False
    is_a_long_shot: bool = False
    why: str = ""
    """Only the suggestion has a reason."""
    lacks: str = ""
    """If set, it is an own move that cannot be pressed yet."""

    @classmethod
    def of_line(cls, title: str, line: str, terms: str, group: Group, **more: Any) -> "Pick":
        return cls(title, Offer(LINE, "", ()), {LINE: line}, terms, group, **more)

    @property
    def target(self) -> Target | None:
        """The field by which it is aimed."""
        fields = (each for each in self.offer.fields if isinstance(each, Target))
        return next((each for each in fields if is_required(each) or self.group == "attack"), None)

    @property
    def first_foe(self) -> str | None:
        options = self.target.available if self.target and self.group == "attack" else ()
        return next((each.label for each in options if not each.ally), None)

    @property
    def reaches_only_friends(self) -> bool:
        target = self.target if self.group == "attack" else None
        return bool(target and is_required(target)) and not self.first_foe

    def is_usual(self, *, is_turn: bool) -> bool:
        """Whether it is worth a place among the first buttons."""
        if self.why or not is_turn:
            return self.offer.verb == Call.word() or not (self.offer.free or self.is_a_variant)
        is_of_use = not (self.reaches_only_friends or self.is_a_long_shot or self.lacks)
        return (self.is_own or self.group != "other") and is_of_use

    @property
    def fields_in_sight(self) -> tuple[list[AnyField], list[AnyField]]:
        """Those that a form shows beside its targets, and those that it folds away."""
        target = self.target
        fields = [each for each in self.offer.fields if each is not target]
        needed = [each for each in fields if is_required(each) or self._usually_sets(each)]
        plain = needed if (needed or target) and not self.offer.story else fields
        return plain, [each for each in fields if each not in plain]

    def _usually_sets(self, field: AnyField) -> bool:
        if isinstance(field, Place):
            return not self.target
        return isinstance(field, Number) and bool(field.sensible)
