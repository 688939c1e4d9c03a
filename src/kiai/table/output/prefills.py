"""A verb's form as a pick starts it off: what is filled in, and who can really be chosen."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from kiai.contract.playbook import Caption
from kiai.kernel.offers import AnyField, Flag, Number, OneOf, Option, Target, is_required, suggested
from kiai.kernel.state import BaseState
from kiai.kernel.steps import AnyVerb, Verb


class Prefill(NamedTuple):
    kind: type[AnyVerb]
    fields: tuple[AnyField, ...]
    given: Mapping[str, Any]

    def verb(self, **more: Any) -> AnyVerb:
        usual = {field.name: _stand_in(field) for field in self.fields}
        return self.kind(**usual | dict(self.given) | more)

    def aimed_at(self, id: int) -> AnyVerb:
        return self.verb(**{each.name: id for each in self.fields if isinstance(each, Target)})

    def left(self, state: BaseState[Any], caption: Caption) -> tuple[AnyField, ...]:
        """The fields that are still to choose."""
        fields = _narrowed([each for each in self.fields if each.name not in self.given], caption)
        if self.kind.why_not is Verb.why_not:
            return tuple(fields)
        fields = [self._preselected(state, each) for each in fields]
        usual = self._replace(fields=(*self.fields, *fields))
        return tuple(usual._vetted(state, f) if isinstance(f, Target) else f for f in fields)

    def _why_not(self, state: BaseState[Any], **more: Any) -> str:
        return self.verb(**more).why_not(state, state.fighters[state.question.who])

    def _preselected(self, state: BaseState[Any], field: AnyField) -> AnyField:
        """A choice starts at its first option if, left open, it would have the form refused."""
        if type(field) is not OneOf or not field.optional or field.default is not None:
            return field
        first = field.available[0].value if field.available else None
        left_open, chosen = (self._why_not(state, **{field.name: each}) for each in (None, first))
        return replace(field, default=first) if left_open and not chosen else field

    def _vetted(self, state: BaseState[Any], field: Target) -> Target:
        """A target is ruled out if no other choice in the form would let it through."""

        def vetted(option: Option) -> Option:
            aim = {field.name: option.value}
            if option.reason or not (reason := self._why_not(state, **aim)):
                return option
            has_a_way = any(not self._why_not(state, **aim, **each) for each in self._changes())
            return option if has_a_way else replace(option, reason=reason)

        return replace(field, options=tuple(map(vetted, field.options)))

    def _changes(self) -> Iterator[dict[str, Any]]:
        for field in (each for each in self.fields if each.name not in self.given):
            if isinstance(field, Flag) and not field.gm_only:
                yield {field.name: not field.default}
            elif type(field) is OneOf:
                yield from ({field.name: each.value} for each in field.available)


def _stand_in(field: AnyField) -> Any:
    """A value of the right type, even if none is allowed."""
    if (value := suggested(field)) is not None:
        return value
    if not is_required(field):
        return getattr(field, "default", None)
    if isinstance(field, Number):
        return field.low
    options = field.available or field.options if isinstance(field, OneOf) else ()
    return options[0].value if options else ""


def _narrowed(fields: list[AnyField], caption: Caption) -> list[AnyField]:
    if (at := caption.at) is None:
        return fields
    return [
        replace(each, options=tuple(o for o in each.options if o.value in at), optional=False)
        if isinstance(each, Target)
        else each
        for each in fields
        if at or not isinstance(each, Target)
    ]
