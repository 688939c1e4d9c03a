"""The table's dice: kept from before, rolled by hand, or fixed by the seed and the roll's key."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from kiai.dice.rolling import check_faces
from kiai.errors import Refused
from kiai.kernel.dice import BY_THE_GM, Rolled, SeededDice, Wanted
from kiai.kernel.state import BaseState
from kiai.names import counted
from kiai.table.snapshot import Snapshot
from kiai.values import whole_number

BIG_POOL = 12
"""More dice of damage than this stay automatic, unless a player asks to roll everything."""


class RollWanted(Exception):
    """A step needs dice that a player rolls by hand."""

    def __init__(self, wanted: Wanted) -> None:
        self.wanted = wanted


def key_of(wanted: Wanted) -> str:
    return f"{wanted.who} {wanted.purpose}"


class TableDice:
    """An automatic roll depends only on its key, so neither a pause nor an undo rerolls it.

    In a replay, `kept` are the entry's own rolls, and `spoken_for` the keys of other entries'.
    """

    def __init__(
        self,
        seed: int,
        snapshot: Snapshot,
        kept: Iterable[Rolled] = (),
        spoken_for: Collection[tuple[str, int]] = (),
    ) -> None:
        self._seed = seed
        self._snapshot = snapshot
        self._kept = list(kept)
        self._spoken_for = spoken_for
        self.given: list[Rolled] = []
        self.by_hand = False
        self.rolls: list[Rolled] = []

    def faces(
        self, who: int, purpose: str, count: int, sides: int, marked: str = ""
    ) -> Sequence[int]:
        return self._roll(Wanted(who, purpose, count, sides, marked=marked)).faces

    def total(self, who: int, purpose: str, count: int, sides: int) -> tuple[int, Sequence[int]]:
        if not count:
            return 0, ()
        rolled = self._roll(Wanted(who, purpose, count, sides, total_only=True))
        return rolled.total, rolled.faces

    def _roll(self, wanted: Wanted) -> Rolled:
        counters, key = self._snapshot.counters, key_of(wanted)
        number = counters.get(key, 0)
        given, kept = _take(self.given, wanted), _take(self._kept, wanted)
        if given and given.by == "hand" and not (kept and kept.by == "gm"):
            rolled = replace(given, number=number)
        elif kept:
            rolled = replace(kept, wanted=wanted)
        elif self.by_hand and not given and self._is_by_hand(wanted):
            raise RollWanted(wanted)
        else:
            salt = " again" if (key, number) in self._spoken_for else ""
            roller = _roller(self._snapshot.state, wanted.who)
            seed = f"{self._seed} {roller} {wanted.purpose} {number}{salt}"
            rolled = automatic(seed, wanted, number)
        counters[key] = max(number, rolled.number + 1)
        self.rolls.append(rolled)
        return rolled

    def _is_by_hand(self, wanted: Wanted) -> bool:
        if wanted.who == BY_THE_GM:
            return False
        controls, fighter = self._snapshot.controls, self._snapshot.state.fighters[wanted.who]
        kind = None if controls.is_bot(fighter) else controls.real_dice.get(fighter.character)
        is_big = wanted.total_only and wanted.count > BIG_POOL
        return kind == "all" or (kind == "real" and not is_big)


def _roller(state: BaseState[Any], who: int) -> str:
    """Those who came late or in hiding go apart, so that nobody else's dice depend on them."""
    if who == BY_THE_GM:
        return "GM"
    late = {id: arrival.ids.index(id) for arrival in state.script.arrivals for id in arrival.ids}
    me = state.fighters[who]
    if who in late:
        return f"late {me.sheet.name} {late[who]}"
    before = [each for each in state.fighters[:who] if each.id not in late]
    hidden = sum(each.sheet.hidden for each in before)
    return f"hidden {hidden}" if me.sheet.hidden else str(len(before) - hidden)


def same_dice(a: Wanted, b: Wanted) -> bool:
    return (a.who, a.purpose, a.count, a.sides) == (b.who, b.purpose, b.count, b.sides)


def _take(rolls: list[Rolled], wanted: Wanted) -> Rolled | None:
    for place, rolled in enumerate(rolls):
        if same_dice(rolled.wanted, wanted):
            return rolls.pop(place)
    return None


def unused(kept: Iterable[Rolled], made: Iterable[Rolled]) -> list[Rolled]:
    left = list(kept)
    for rolled in made:
        _take(left, rolled.wanted)
    return left


def automatic(seed: str, wanted: Wanted, number: int) -> Rolled:
    dice, asked = SeededDice(seed), (wanted.who, wanted.purpose, wanted.count, wanted.sides)
    if wanted.total_only:
        total, faces = dice.total(*asked)
    else:
        total = sum(faces := dice.faces(*asked))
    return Rolled(wanted, total, tuple(faces), number=number)


def read_roll(wanted: Wanted, words: Sequence[str]) -> tuple[Rolled, bool]:
    """What a player typed for a roll, and whether its marked die, if any, is known to be first.

    "4 3 6", "4,3,6" and "[4 3 6]" are faces. "4 3 6 wild 6" and "4 3 6w" mark one, and
    "4 3 6 = 13" has a total to agree with.
    """
    text, *stated = re.split(r"=|\btotal\b", " ".join(words).lower(), maxsplit=1)
    text = text if text.strip() or not stated else stated.pop()
    mark = None
    if wanted.marked:
        named = re.search(rf"\b{wanted.marked}\b\D{{0,20}}(\d++)\W*+$", text)
        if found := named or re.search(rf"\b(\d++){wanted.marked[0]}\b", text):
            mark = whole_number(found[1])
            text = text.replace(found[0], "" if named else found[1], 1)
    if wanted.total_only and wanted.count > 3 and re.fullmatch(r"\d{1,3}(,\d{3})+", text):
        text = text.replace(",", "")
    numbers = [whole_number(word) for word in re.split(r"[\s,+()\[\]]+", text) if word]
    rolled = rolled_by_hand(wanted, numbers, whole_number(stated[0]) if stated else None)
    if mark is not None:
        return replace(rolled, faces=marked_first(rolled.faces, mark)), True
    return rolled, not wanted.marked or len(set(rolled.faces)) == 1


def rolled_by_hand(wanted: Wanted, numbers: Sequence[int], stated: int | None) -> Rolled:
    """The numbers are faces or, where only that matters, a total. Any `stated` one must agree."""
    numbers = numbers or ([] if stated is None else [stated])
    is_a_total = len(numbers) == 1 < wanted.count and wanted.total_only
    total, most = sum(numbers), wanted.count * wanted.sides
    if is_a_total and not wanted.count <= total <= most:
        raise Refused(f"{wanted.dice} makes {wanted.count:,} to {most:,}, not {total:,}.")
    if not is_a_total and len(numbers) != wanted.count:
        alone = ", or their total" if wanted.total_only and wanted.count > 1 else ""
        raise Refused(f"Type {counted(wanted.count, 'face')} for {wanted.dice}{alone}.")
    check_faces(faces := () if is_a_total else tuple(numbers), wanted.sides)
    if stated not in (None, total):
        raise Refused(f"Those dice make {total:,}, not {stated:,}. Mend one or the other.")
    return Rolled(wanted, total, faces, by="hand")


def marked_first(faces: Sequence[int], mark: int) -> tuple[int, ...]:
    if mark not in faces:
        raise Refused(f"None of the dice {' '.join(map(str, faces))} shows {mark}.")
    place = faces.index(mark)
    return (mark, *faces[:place], *faces[place + 1 :])
