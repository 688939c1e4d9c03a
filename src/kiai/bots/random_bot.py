"""A bot that fills in forms at random, and so can play any system."""

from random import Random
from typing import Any

from kiai.kernel.offers import AnyField, Flag, Number, OneOf, Place, SeveralOf, Text
from kiai.kernel.state import BaseState
from kiai.kernel.steps import AnyQuestion, AnyVerb

_TRIES = 3  # fields that are each allowed may not be allowed together


class RandomBot:
    def __init__(self, seed: int | str | None = None) -> None:
        self._random = Random(seed)

    def __call__(self, state: BaseState[Any], question: AnyQuestion) -> AnyVerb:
        me = state.fighters[question.who]
        for kind in self._random.sample(question.verbs, len(question.verbs)):
            # A free verb brings the question back, so it gets a smaller share.
            if kind.story or (kind.free and self._random.random() < 0.7):
                continue
            offer = question.offer(state, kind)
            for _ in range(0 if offer.reason else _TRIES):
                verb = kind(**{field.name: self._fill(field) for field in offer.fields})
                if not verb.why_not(state, me):
                    return verb
        return question.fallback(state)

    def _fill(self, field: AnyField) -> Any:
        random = self._random
        match field:
            case Number():
                if field.gm_only:
                    return field.default
                # Small amounts are what usually work, so half the picks come from the low end.
                return random.choice(field.allowed if random.random() < 0.5 else field.allowed[:13])
            case Flag():
                return not field.gm_only and random.random() < 0.3
            case Text():
                return field.default
            case SeveralOf():
                some = random.sample(
                    field.available, min(len(field.available), random.randrange(3))
                )
                return tuple(option.value for option in some)
            case OneOf():
                options = [option for option in field.available if not option.ally]
                if not options or random.random() < 0.1:
                    options = field.available
                if not options or (field.optional and random.random() < 0.5):
                    return None
                return random.choice(options).value
            case Place():
                return self._place(field)

    def _place(self, field: Place) -> tuple[int, int] | None:
        random = self._random
        if field.optional and (field.spaces == () or random.random() < 0.5):
            return None
        if field.available and random.random() < 0.7:
            place: tuple[int, int] = random.choice(field.available).value
            return place
        if field.spaces is not None:
            return random.choice(field.spaces)
        half = field.radius // 2
        x, y = field.origin
        return x + random.randint(-half, half), y + random.randint(-half, half)
