"""Stopping early and seeking a rate, against curves whose truth is known."""

import math

import numpy as np
import pytest

from kiai.sim import fitting
from kiai.sim.results import Rate
from kiai.sim.running import FIGHTS_BETWEEN_LOOKS, fights_needed


def coverage(truth, within):
    """Exactly: over every way that the wins can go, the chance that the last interval holds it."""
    lot = FIGHTS_BETWEEN_LOOKS
    step = [math.comb(lot, n) * truth**n * (1 - truth) ** (lot - n) for n in range(lot + 1)]
    going, fights, held = np.ones(1), 0, 0
    while going.sum() > 1e-5:
        going, fights = np.convolve(going, step), fights + lot
        for wins in np.flatnonzero(going > 1e-9):
            rate = Rate.of(int(wins), fights)
            if fights_needed({"": rate}, fights, within) == fights:
                held += going[wins] * (rate.low <= truth <= rate.high)
                going[wins] = 0
    return held


@pytest.mark.parametrize("within", [0.01, 0.02, 0.03, 0.05])
def test_intervals_hold_the_truth_although_the_fights_stop_once_they_are_narrow(within):
    held = [coverage(truth, within) for truth in (0.005, 0.01, 0.02, 0.04, 0.07, 0.15, 0.3, 0.5)]
    assert min(held) > 0.92  # Wilson's interval dips as low with a fixed number of fights
    assert np.mean(held) > 0.945


def falling(value):
    return 1 / (1 + (value / 1_400) ** 5)


def search(curve, low, high, wanted, seed, each=None):
    chance, scores = np.random.default_rng(seed), {}

    def play(value, fights):
        assert low <= value <= high
        wins, so_far = scores.get(value, (0, 0))
        scores[value] = fitting.Showing(
            wins + chance.binomial(fights, curve(value)), so_far + fights
        )
        return scores[value]

    return fitting.find(play, low, high, wanted, 0.01, fitting.budget(0.01), each), scores


@pytest.mark.parametrize(
    ("curve", "low", "high", "wanted"),
    [
        (falling, 300, 6_000, 0.5),
        (falling, 1, 10**9, 0.8),
        (lambda value: falling(value // 40 * 40), 300, 6_000, 0.5),
        (lambda value: 0.45 + value / 5_000, 0, 1_000, 0.5),
        (lambda value: 1 / (1 + math.exp(-value / 8)), -50, 100, 0.5),
    ],
    ids=["smooth", "wide", "stepped", "nearly flat", "through zero"],
)
def test_the_answer_is_within_a_point_and_a_half_nineteen_times_in_twenty(curve, low, high, wanted):
    near = held = 0
    for seed in range(100):
        (value, is_found), scores = search(curve, low, high, wanted, seed)
        assert is_found
        assert sum(each.fights for each in scores.values()) <= 12_500
        near += abs(curve(value) - wanted) <= 0.015
        held += (rate := Rate.of(*scores[value])).low <= curve(value) <= rate.high
    assert near >= 95
    assert held >= 90


def test_at_a_cliff_the_nearer_side_is_the_answer():
    (value, _), _ = search(lambda value: 0.2 if value < 500 else 0.6, 1, 1_000, 0.5, seed=1)
    assert value >= 500


def test_a_rate_that_is_out_of_reach_costs_few_fights():
    crossing, scores = search(falling, 3_000, 6_000, 0.5, seed=1)
    assert crossing == (3_000, False)
    assert sum(each.fights for each in scores.values()) == 200


def test_a_fixed_number_of_fights_is_for_each_value():
    _, scores = search(falling, 300, 6_000, 0.5, seed=1, each=250)
    assert {each.fights for each in scores.values()} == {250}


def test_no_chance_is_claimed_where_every_fight_was_lost():
    showings = {100: (32, 50), 104: (33, 56), 106: (55, 92), 112: (53, 94), 114: (0, 732)}
    fit = fitting.on_the_line({v: fitting.Showing(*each) for v, each in showings.items()}, 0.5)
    assert fit.value < 114


@pytest.mark.parametrize("seed", range(20))
def test_few_fights_are_spent_over_the_edge_of_a_cliff(seed):
    _, scores = search(lambda value: 0.6 if value < 409 else 0, 237, 634, 0.5, seed)
    assert max(each.fights for each in scores.values() if not each.wins) < 2_000


def test_the_line_is_not_trusted_between_neighbours_that_plainly_differ():
    showings = {237: (25, 25), 388: (55, 89), 396: (157, 271), 400: (431, 918), 404: (189, 439)}
    fit = fitting.on_the_line({v: fitting.Showing(*each) for v, each in showings.items()}, 0.5)
    assert fit == (400, Rate.of(431, 918))


def test_a_steep_curve_is_crossed_although_its_ends_are_flat():
    def steep(value):
        return 1 / (1 + (value / 390) ** 40)

    found = [fitting.on_the_line(search(steep, 237, 634, 0.5, n)[1], 0.5) for n in range(20)]
    assert sum(each.value == 390 for each in found) >= 19


def test_an_interval_allows_for_a_step_that_is_too_small_to_see():
    showings = {237: (25, 25), 391: (270, 504), 398: (290, 557), 404: (201, 415), 634: (0, 25)}
    fit = fitting.on_the_line({v: fitting.Showing(*each) for v, each in showings.items()}, 0.5)
    assert fit.value == 401
    assert fit.rate.high == Rate.of(290, 557).high
