"""Who meets whom in a knockout. An entrant is their place among the seeds, from 0."""

from bisect import bisect_left
from collections.abc import Collection, Mapping
from typing import NamedTuple

FEWEST_ENTRANTS, MOST_ENTRANTS = 2, 32


class Pairing(NamedTuple):
    number: int
    """From 1, in the order of play. A bye has 0."""
    entrants: tuple[int | None, int | None]
    """None for a bye, and for one who is not yet known."""
    winner: int | None

    @property
    def is_ready(self) -> bool:
        return self.winner is None and None not in self.entrants

    @property
    def both(self) -> tuple[int, int]:
        first, second = self.entrants
        assert first is not None
        assert second is not None
        return first, second


def rounds_of(entrants: int, winners: Mapping[int, int]) -> list[list[Pairing]]:
    """`winners` has those of the bouts that are decided, by number."""
    order = [0]
    while len(order) < entrants:
        order = [seed for each in order for seed in (each, 2 * len(order) - 1 - each)]
    slots = [seed if seed < entrants else None for seed in order]
    rounds, number = list[list[Pairing]](), 0
    while len(slots) > 1:
        pairings = []
        for first, second in zip(slots[::2], slots[1::2], strict=True):
            if not rounds and second is None:
                pairings.append(Pairing(0, (first, None), first))
            else:
                number += 1
                pairings.append(Pairing(number, (first, second), winners.get(number)))
        rounds.append(pairings)
        slots = [each.winner for each in pairings]
    return rounds


def due(rounds: list[list[Pairing]]) -> list[Pairing]:
    """The bouts still to be played in the earliest round that has any."""
    waiting = ([each for each in pairings if each.is_ready] for pairings in rounds)
    return next(filter(None, waiting), [])


def round_name(rounds_to_go: int) -> str:
    """Of one bout, with that many rounds after its own."""
    names = "The final", "Semi-final", "Quarter-final"
    return names[rounds_to_go] if rounds_to_go < len(names) else f"Round of {2 << rounds_to_go}"


def chance_in_each_bout(entrants: int, team: Collection[int], of_the_title: float) -> float:
    """What each of a team must have against an outsider, for one of them to be champion."""

    def title(each: float) -> float:
        first = rounds_of(entrants, {})[0]
        odds = [None if seed is None else float(seed in team) for p in first for seed in p.entrants]
        while odds[1:]:
            pairs = zip(odds[::2], odds[1::2], strict=True)
            odds = [
                a if a is None or b is None else a * b + each * (a + b - 2 * a * b)
                for a, b in pairs
            ]
        return odds[0] or 0

    return bisect_left(range(100), of_the_title, key=lambda percent: title(percent / 100)) / 100
