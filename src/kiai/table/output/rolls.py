"""The rolls of the story, each under the numbers by which it can be replaced."""

from itertools import takewhile

from msgspec import Struct

from kiai.kernel.dice import BY_THE_GM, Rolled
from kiai.table.history.saved_fight import SavedFight

_RECENT = 8
_BY = {"kiai": "", "hand": " (real dice)", "gm": " (replaced)"}


class ListedRoll(Struct, frozen=True):
    entry: int
    roll: int
    text: str

    def __str__(self) -> str:
        return f"{self.entry}.{self.roll}  {self.text}"


def rolls_of(fight: SavedFight, revision: int) -> list[ListedRoll]:
    rolls = enumerate(fight.journal.entry(revision).rolls, start=1)
    return [ListedRoll(revision, number, _in_words(fight, roll)) for number, roll in rolls]


def recent_rolls(fight: SavedFight) -> list[ListedRoll]:
    found: list[ListedRoll] = []
    for entry in takewhile(lambda _: len(found) < _RECENT, fight.backwards()):
        found[:0] = rolls_of(fight, entry.revision)
    return found


def _in_words(fight: SavedFight, roll: Rolled) -> str:
    wanted = roll.wanted
    who = "The GM" if wanted.who == BY_THE_GM else fight.snapshot().state.piece(wanted.who).name
    faces = " ".join(map(str, roll.faces)) or f"{roll.total:,}"
    return f"{who}, {wanted.purpose}: {wanted.dice} [{faces}]{_BY[roll.by]}"
