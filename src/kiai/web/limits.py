"""What one visitor may ask of the public port. Anything more is refused, and not queued."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from time import monotonic

from kiai.errors import TooMuchAtOnce


class Limit:
    """A limit on one kind of request: a `burst`, then `per_second`, and so many at once."""

    def __init__(
        self, refusal: str, *, burst: float = 0, per_second: float = inf, at_once: float = inf
    ) -> None:
        self._refusal, self._at_once = refusal, at_once
        self._gap, self._slack = 1 / per_second, max(0, burst - 1) / per_second
        self._clear_at, self._under_way = -inf, 0

    @contextmanager
    def taking_one(self) -> Iterator[None]:
        now = monotonic()
        if self._under_way >= self._at_once or self._clear_at - now > self._slack:
            raise TooMuchAtOnce(self._refusal)
        self._clear_at = max(self._clear_at, now) + self._gap
        self._under_way += 1
        try:
            yield
        finally:
            self._under_way -= 1


def on_wrong_tokens() -> Limit:
    """The limit for all strangers together, since a proxy makes them look alike."""
    refusal = "Too many wrong links have been tried here. Check yours, and try again in a minute."
    return Limit(refusal, burst=20, per_second=2)


def on_posts() -> Limit:
    refusal = "This link has sent too much at once. Wait a moment, and try again."
    return Limit(refusal, burst=40, per_second=4, at_once=8)


def on_streams() -> Limit:
    refusal = "Too many pages are open on this link. Close one, or ask your GM for another link."
    return Limit(refusal, at_once=20)
