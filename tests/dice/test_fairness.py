"""Seeded samples against exact odds.

A fair sampler would fail any one of these checks less than once in a million seeds.
"""

from collections import Counter
from math import log, sqrt

import icepool
import pytest

from kiai.dice.roller import Roller, _faces_of_bytes
from kiai.dice.rolling import roll

RISK = 1e-6
D6 = icepool.d6


def assert_follows(samples, exact):
    """By the Dvoretzky-Kiefer-Wolfowitz inequality, which holds for any distribution."""
    allowed = sqrt(log(2 / RISK) / (2 * len(samples)))
    counts, seen, expected = Counter(samples), 0, 0
    assert counts.keys() <= set(exact.outcomes())
    for outcome, ways in exact.items():
        seen, expected = seen + counts[outcome], expected + ways
        assert abs(seen / len(samples) - expected / exact.denominator()) < allowed


def assert_chi_squared(statistic, freedom):
    """Laurent and Massart's bounds. The lower one catches dice that are too even."""
    x = log(2 / RISK)
    assert -2 * sqrt(freedom * x) < statistic - freedom < 2 * sqrt(freedom * x) + 2 * x


@pytest.mark.parametrize(
    ("typed", "exact"),
    [
        ("3d6", 3 @ D6),
        ("4D+3B", D6.highest(7, 4)),
        ("2d20kl1", icepool.d20.lowest(2, 1)),
        ("4d6dh1", D6.lowest(4, 3)),
        ("3d6!", 3 @ D6.explode(depth=15)),
        ("4d6ro1", 4 @ D6.reroll([1], depth=1)),
        ("4d6rr1", 4 @ icepool.Die([2, 3, 4, 5, 6])),
        ("(2d6+1)*3/1d4", (2 @ D6 + 1) * 3 // icepool.d4),
        ("101d2", 101 @ icepool.d2),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_expression_follows_its_exact_odds(typed, exact):
    assert_follows([roll(typed, seed=seed).total for seed in range(4_000)], exact)


def test_every_face_is_made_by_equally_many_bytes():
    for sides in range(1, 256):
        made = Counter(bytes(range(256)).translate(*_faces_of_bytes(sides)))
        assert made == dict.fromkeys(range(1, sides + 1), 256 // sides)


@pytest.mark.parametrize("sides", [6, 100, 129, 255, 256, 1_000])
def test_a_stream_of_single_dice_is_even(sides):
    roller = Roller(sides)
    faces = [face for _ in range(5_000) for face in roller.faces(10, sides)]
    assert_follows(faces, icepool.d(sides))


@pytest.mark.parametrize("count", [2_000, 2_001, 14_000, 10**12])
def test_a_big_pool_scatters_over_the_faces_as_real_dice_do(count):
    roller, rolls = Roller(count), 1_000
    tallies = [roller.tally(count, 6) for _ in range(rolls)]
    assert {sum(tally) for tally in tallies} == {count}
    scatter = sum((dice - count / 6) ** 2 / (count / 6) for tally in tallies for dice in tally)
    assert_chi_squared(scatter, freedom=5 * rolls)


@pytest.mark.parametrize("count", [2_000, 14_000, 10**12])
def test_a_big_pools_total_has_the_exact_mean_and_variance(count):
    roller, rolls = Roller(count), 2_000
    scores = [(roller.total(count, 6) - 3.5 * count) / sqrt(count * 35 / 12) for _ in range(rolls)]
    assert abs(sum(scores)) / sqrt(rolls) < 5  # standard errors
    assert_chi_squared(sum(score**2 for score in scores), freedom=rolls)
