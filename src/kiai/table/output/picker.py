"""The open question as things to press: a good move, then a fighter's own, then the rest."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from kiai.commands.filling import by_name, read_fields
from kiai.contract.playbook import Caption, Group, costs
from kiai.kernel.offers import (
    AnyField,
    Offer,
    OneOf,
    Place,
    Text,
    is_required,
    suggested,
)
from kiai.kernel.steps import AnyVerb
from kiai.table.history.saved_fight import SavedFight
from kiai.table.output.courses import Course, Stride, title_of
from kiai.table.output.lead_ups import LeadUps
from kiai.table.output.picks import Pick
from kiai.table.output.prefills import Prefill
from kiai.table.rehearsal import Rehearsal
from kiai.table.seats import Viewer


class Picker:
    """For a viewer who may answer the open question, which wants no dice."""

    def __init__(self, fight: SavedFight, viewer: Viewer) -> None:
        self._fight, self._playbook, self._viewer = fight, fight.system.playbook, viewer
        self._snapshot = snapshot = fight.snapshot()
        self._state, self._me = snapshot.state, snapshot.asked
        self._question = self._state.question
        self._offers = dict(zip(self._question.verbs, fight.choice().offers, strict=True))

    @cached_property
    def _rehearsal(self) -> Rehearsal:
        return Rehearsal(self._fight.system, self._state, gm=self._viewer.gm)

    @cached_property
    def _lead_ups(self) -> LeadUps:
        return LeadUps(self._rehearsal)

    def _offer(self, kind: type[AnyVerb]) -> Offer:
        return self._viewer.part_of(self._offers[kind])

    def _caption(self, prefill: Prefill) -> Caption:
        caption: Caption = self._playbook.caption(self._state, self._me, prefill.verb())
        return caption

    def _terms(self, prefill: Prefill, caption: Caption) -> str:
        against = self._playbook.against(self._state, self._me, prefill.verb())
        return costs(caption.cost, caption.does, against)

    def terms(self, word: str, fields: Mapping[str, object]) -> str:
        """Of a form as far as it is filled in. Nothing, if that is not allowed."""
        if not (kind := self._question.verb(word)) or (offer := self._offer(kind)).reason:
            return ""
        given = read_fields(offer, fields)
        if any(each.why_not(given[each.name]) for each in offer.fields if each.name in given):
            return ""
        prefill = Prefill(kind, offer.fields, given)
        return self._terms(prefill, self._caption(prefill))

    def picks(self) -> list[Pick]:
        playbook, is_turn = self._playbook, self._question.is_turn
        usual = [v for verbs in playbook.groups.values() for v in verbs] if is_turn else []
        usual += playbook.foremost
        kinds = sorted(
            self._question.verbs, key=lambda k: usual.index(k) if k in usual else len(usual)
        )
        found = [pick for kind in kinds for pick in self._picks_for(kind)]
        if is_turn:
            found.sort(key=lambda pick: not pick.is_own)
        elif not self._snapshot.for_gm and (course := self._lead_ups.precaution()):
            found.insert(1, _pick_of(course, "other"))
        return _distinct([*self._suggested(), *self._again(), *found])

    def _suggested(self) -> Iterator[Pick]:
        if best := self._fight.suggestion(gm=self._viewer.gm):
            yield Pick.of_line(best.title, best.line, best.terms, "other", why=best.why)

    def _picks_for(self, kind: type[AnyVerb]) -> Iterator[Pick]:
        offer, naming = self._offer(kind), self._playbook.field_naming(kind)
        is_turn = self._question.is_turn
        fields = offer.fields
        if not fields and naming and is_turn:
            fields = tuple(kind.fields(self._state, self._me))
        named = next((f for f in fields if f.name == naming and isinstance(f, OneOf)), None)
        ways = [({naming: each.value}, each.reason) for each in named.options] if named else []
        for given, reason in ways if named else [({}, "")]:
            prefill = Prefill(kind, fields, given)
            if not (reason := reason or offer.reason):
                yield from self._usable(prefill, offer)
            elif is_turn and fields and given.get(naming) != self._me.form:
                moments = self._question.bars(self._state, kind)
                yield from self._out_of_reach(prefill, moments or reason)

    def _usable(self, prefill: Prefill, offer: Offer) -> Iterator[Pick]:
        caption = self._caption(prefill)
        left = prefill.left(self._state, caption)
        pick = self._pick(prefill, replace(offer, fields=left), caption)
        is_turn, target = self._question.is_turn, pick.target
        if is_turn and target and (pick.reaches_only_friends or target.why_unfillable()):
            yield from self._out_of_reach(
                prefill, target.options[0].reason if target.options else ""
            )
            pick = replace(pick, is_own=False)
        if target and target.why_unfillable():
            return
        if is_turn and not left and (reason := prefill.verb().why_not(self._state, self._me)):
            yield from self._out_of_reach(prefill, reason)
            return
        if left and not (is_turn or offer.free or any(map(_must_be_chosen, left))):
            usual = {each.name: suggested(each) for each in pick.offer.fields}
            yield replace(pick, offer=replace(pick.offer, fields=()), given=pick.given | usual)
            pick = replace(pick, group="other", is_own=False, is_a_variant=True)
        yield pick

    def _out_of_reach(self, prefill: Prefill, reason: str) -> Iterator[Pick]:
        """With what must come first or, for an own move, with what it lacks."""
        caption = self._caption(prefill)
        group, is_own = self._group(prefill, caption), bool(caption.name)
        course = None
        if group == "attack" and not caption.is_a_long_shot:
            course = self._lead_ups.moving_in(prefill)
        if course := course or (self._lead_ups.gathering(prefill) if is_own else None):
            yield _pick_of(course, group, is_own=is_own)
        elif is_own and reason:
            offer = Offer(prefill.kind.word(), caption.about, ())
            yield Pick(caption.name, offer, {}, "", group, is_own=True, lacks=reason)

    def _group(self, prefill: Prefill, caption: Caption) -> Group:
        return caption.group or self._playbook.group_of(prefill.kind)

    def _pick(self, prefill: Prefill, offer: Offer, caption: Caption) -> Pick:
        return Pick(
            title_of(prefill.kind, caption, is_turn=self._question.is_turn),
            by_name(replace(offer, help=caption.about or offer.help)),
            dict(prefill.given),
            self._terms(prefill, caption),
            self._group(prefill, caption),
            is_own=bool(caption.name),
            is_a_long_shot=caption.is_a_long_shot,
        )

    def _again(self) -> Iterator[Pick]:
        stored = self._snapshot.controls.last_attacks.get(self._me.character)
        if stored and self._question.is_turn and (verb := self._question.restored(stored)):
            if not self._question.why_not(self._state, verb):
                pick = _pick_of(Course((Stride(self._rehearsal, verb),)), "attack", is_own=True)
                yield replace(pick, title=f"Again: {pick.title}", is_a_repeat=True)


def _pick_of(course: Course, group: Group, **more: Any) -> Pick:
    """A gathering's title says all that matters of it."""
    return Pick.of_line(
        course.title, course.line, "" if course.aim else course.terms, group, **more
    )


def _distinct(picks: list[Pick]) -> list[Pick]:
    """Of two that read alike, the first. What is suggested is not offered again."""
    kept: dict[object, Pick] = {}
    for pick in picks:
        if not (pick.is_a_repeat and picks[0].why and pick.given == picks[0].given):
            kept.setdefault((pick.title, bool(pick.offer.fields)), pick)
    return list(kept.values())


def _must_be_chosen(field: AnyField) -> bool:
    """In a reaction, whatever has one sensible value is taken as that."""
    if isinstance(field, OneOf):
        return is_required(field) and [option.ally for option in field.available] != [False]
    return isinstance(field, Text | Place) or (is_required(field) and suggested(field) is None)
