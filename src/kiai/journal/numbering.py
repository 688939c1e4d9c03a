"""The numbers by which one seat knows a journal's entries."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from kiai.errors import Refused


class Numbering:
    """It counts only the entries that the seat is shown, so no gap tells of the others.

    One that is `unseen` has the number of the last that was shown before it.
    """

    def __init__(self, head: int, unseen: Sequence[int] = ()) -> None:
        self._unseen = unseen
        self.latest = self.number(head)

    def number(self, revision: int) -> int:
        return revision - bisect_right(self._unseen, revision)

    def shows(self, revision: int) -> bool:
        return self.number(revision) != self.number(revision - 1)

    def first(self, number: int) -> int:
        """The revision of the entry that was shown under that number."""
        unseen = self._unseen
        return number + bisect_left(range(len(unseen)), number, key=lambda n: unseen[n] - n - 1)

    def last(self, number: int) -> int:
        """The latest revision that has that number."""
        if not 0 <= number <= self.latest:
            raise Refused(f"The revisions run from 0 to {self.latest}.")
        return self.first(number + 1) - 1
