"""Remembering an answer by a key that is smaller than all that it was worked out from."""

from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Memo(dict[Hashable, T], Generic[T]):
    """A key must hold all that its answer depends on. The tests play with and without each one."""

    __slots__ = ("_most",)

    def __init__(self, most: int = 8_192) -> None:
        self._most = most

    def keep(self, key: Hashable, answer: T) -> T:
        if len(self) >= self._most:
            self.clear()
        self[key] = answer
        return answer
