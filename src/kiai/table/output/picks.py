"""The open question as things to press, each saying what it spends. A fighter's own come first."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from kiai.commands.filling import by_name, read_fields
from kiai.contract.playbook import Caption, Group, costs
from kiai.kernel.offers import (
    AnyField,
    Number,
    Offer,
    OneOf,
    Place,
    SeveralOf,
    Target,
    Text,
    is_required,
    suggested,
)
from kiai.kernel.steps import AnyVerb
from kiai.names import label
from kiai.table.history.saved_fight import SavedFight
from kiai.table.seats import Viewer


class Pick(Struct, frozen=True):
    title: str
    offer: Offer
    """Its fields are those that are left to choose. With none, one press answers."""
    given: dict[str, Any]
    """The other fields, as they are sent."""
    terms: str
    """Its cost and its damage."""
    group: Group
    is_own: bool = False
    is_a_variant: bool = False
    """Whether it only lets one adjust what another pick does in one press."""
    is_a_repeat: bool = False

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
        if not is_turn:
            return not (self.offer.free or self.is_a_variant)
        return (self.is_own or self.group != "other") and not self.reaches_only_friends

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


class Picker:
    """For a viewer who may answer the open question, which wants no dice."""

    def __init__(self, fight: SavedFight, viewer: Viewer) -> None:
        self._playbook, self._viewer = fight.system.playbook, viewer
        self._snapshot = snapshot = fight.snapshot()
        self._state, self._me = snapshot.state, snapshot.asked
        self._question = self._state.question
        self._offers = dict(zip(self._question.verbs, fight.choice().offers, strict=True))

    def _offer(self, kind: type[AnyVerb]) -> Offer:
        return self._viewer.part_of(self._offers[kind])

    def _caption(self, kind: type[AnyVerb], offer: Offer, given: Mapping[str, Any]) -> Caption:
        caption: Caption = self._playbook.caption(
            self._state, self._me, _filled(kind, offer, given)
        )
        return caption

    def terms(self, word: str, fields: Mapping[str, object]) -> str:
        """Of a form as far as it is filled in. Nothing, if that is not allowed."""
        if not (kind := self._question.verb(word)) or (offer := self._offer(kind)).reason:
            return ""
        given = read_fields(offer, fields)
        if any(each.why_not(given[each.name]) for each in offer.fields if each.name in given):
            return ""
        return _terms(self._caption(kind, offer, given))

    def picks(self) -> list[Pick]:
        usual = [verb for verbs in self._playbook.groups.values() for verb in verbs]
        kinds = sorted(
            self._question.verbs, key=lambda k: usual.index(k) if k in usual else len(usual)
        )
        found = [
            pick
            for kind in (kinds if self._question.is_turn else self._question.verbs)
            for pick in self._picks_for(kind)
        ]
        # Two verbs may come to the same thing, and then get one button.
        found = [*{(p.title, p.terms, p.is_a_variant, p.offer.fields): p for p in found}.values()]
        if self._question.is_turn:
            found.sort(key=lambda pick: not pick.is_own)
        return [*self._again(), *found]

    def _picks_for(self, kind: type[AnyVerb]) -> Iterator[Pick]:
        if (offer := self._offer(kind)).reason:
            return
        naming = self._playbook.field_naming(kind)
        named = next((f for f in offer.fields if f.name == naming and isinstance(f, OneOf)), None)
        for given in [{naming: each.value} for each in named.available] if named else [{}]:
            caption = self._caption(kind, offer, given)
            left = _narrowed(tuple(f for f in offer.fields if f.name not in given), caption)
            left = tuple(self._preselected(kind, offer, given, each) for each in left)
            pick = self._pick(kind, replace(offer, fields=left), given, caption)
            if pick.target and pick.target.why_unfillable():
                continue
            is_a_reaction = not (self._question.is_turn or offer.free)
            if left and is_a_reaction and not any(map(_must_be_chosen, left)):
                usual = {each.name: suggested(each) for each in pick.offer.fields}
                yield replace(pick, offer=replace(pick.offer, fields=()), given=given | usual)
                pick = replace(pick, group="other", is_own=False, is_a_variant=True)
            yield pick

    def _preselected(
        self, kind: type[AnyVerb], offer: Offer, given: Mapping[str, Any], field: AnyField
    ) -> AnyField:
        """A choice starts at its first option if, left open, it would have the form refused."""
        if type(field) is not OneOf or not field.optional or field.default is not None:
            return field

        def is_allowed(value: Any) -> bool:
            verb = _filled(kind, offer, {**given, field.name: value})
            return not verb.why_not(self._state, self._me)

        first = field.available[0].value if field.available else None
        return field if is_allowed(None) or not is_allowed(first) else replace(field, default=first)

    def _pick(
        self, kind: type[AnyVerb], offer: Offer, given: dict[str, Any], caption: Caption
    ) -> Pick:
        offer, title = by_name(replace(offer, help=caption.about or offer.help)), label(offer.verb)
        if caption.name:
            is_plain = self._question.is_turn or kind.varies
            title = caption.name if is_plain else f"{title}: {caption.name}"
        group = caption.group or self._playbook.group_of(kind)
        return Pick(title, offer, given, _terms(caption), group, is_own=bool(caption.name))

    def _again(self) -> Iterator[Pick]:
        stored = self._snapshot.controls.last_attacks.get(self._me.character)
        if not (
            stored and self._question.is_turn and (kind := self._question.verb(stored["verb"]))
        ):
            return
        verb, offer = msgspec.convert(stored, kind), self._offer(kind)
        if self._question.why_not(self._state, verb):
            return
        values = {field.name: getattr(verb, field.name) for field in offer.fields}
        given = {field.name: _as_sent(field, values[field.name]) for field in offer.fields}
        pick = self._pick(
            kind, replace(offer, fields=()), given, self._caption(kind, offer, values)
        )
        at = [given[each.name] for each in offer.fields if isinstance(each, Target)]
        title = f"Again: {pick.title}" + "".join(f" at {name}" for name in at if name)
        yield replace(pick, title=title, is_own=True, is_a_repeat=True)


def _terms(caption: Caption) -> str:
    return costs(caption.cost, caption.does)


def _filled(kind: type[AnyVerb], offer: Offer, given: Mapping[str, Any]) -> AnyVerb:
    return kind(**{field.name: _stand_in(field) for field in offer.fields} | dict(given))


def _stand_in(field: AnyField) -> Any:
    if (value := suggested(field)) is not None or not is_required(field):
        return value
    if isinstance(field, Number):
        return field.low
    return field.available[0].value if isinstance(field, OneOf) else ""


def _narrowed(fields: tuple[AnyField, ...], caption: Caption) -> tuple[AnyField, ...]:
    if (at := caption.at) is None:
        return fields
    return tuple(
        replace(each, options=tuple(o for o in each.options if o.value in at), optional=False)
        if isinstance(each, Target)
        else each
        for each in fields
        if at or not isinstance(each, Target)
    )


def _must_be_chosen(field: AnyField) -> bool:
    """In a reaction, whatever has one sensible value is taken as that."""
    if isinstance(field, OneOf):
        return is_required(field) and [option.ally for option in field.available] != [False]
    return isinstance(field, Text | Place) or (is_required(field) and suggested(field) is None)


def _as_sent(field: AnyField, value: Any) -> Any:
    if not isinstance(field, Target | SeveralOf):
        return value
    names = {option.value: option.label for option in field.options}
    return names.get(value) if isinstance(field, Target) else [names[each] for each in value]
