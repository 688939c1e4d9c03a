import itertools
from collections import Counter
from fractions import Fraction
from math import comb

import icepool
import pytest
from icepool import d

from kiai import odds, roll
from kiai.errors import DiceError


def assert_same(expression, oracle):
    total = oracle.denominator()
    expected = {value: ways / total for value, ways in oracle.items()}
    assert odds(expression).chances() == pytest.approx(expected, rel=1e-11, abs=0)


@pytest.mark.parametrize(
    ("expression", "oracle"),
    [
        ("3d6+4", 3 @ d(6) + 4),
        ("0d6", icepool.Die([0])),
        ("d% - 2d8", d(100) - 2 @ d(8)),
        ("-(2d6+1)*3", -(2 @ d(6) + 1) * 3),
        ("1d6x100 + 1d6", d(6) * 100 + d(6)),
        ("1d6x1000000000 + 2d6", d(6) * 10**9 + 2 @ d(6)),
        ("(2d6-9) / 1d4", (2 @ d(6) - 9) // d(4)),
        ("2d6 * 1d8", (2 @ d(6)) * d(8)),
        ("4D+3B", d(6).highest(7, 4)),
        ("2d20kl1", d(20).lowest(2, 1)),
        ("4d6dl1", d(6).highest(4, 3)),
        ("5d8dh2", d(8).lowest(5, 3)),
        ("40d6kh15", d(6).highest(40, 15)),
        ("4d6ro1", 4 @ d(6).reroll([1], depth=1)),
        ("4d6rr1kh3", d(6).reroll([1], depth="inf").highest(4, 3)),
        ("3d6rr6kl2", d(6).reroll([6], depth="inf").lowest(3, 2)),
        ("200d6", 200 @ d(6)),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_odds_agree_with_icepool(expression, oracle):
    assert_same(expression, oracle)


def test_exploding_dice_agree_with_icepool():
    oracle, ours = 3 @ d(6).explode(depth=12), odds("3d6!").chances()
    for total in range(3, 60):
        assert ours.get(total, 0) == pytest.approx(float(oracle.probability(total)), rel=1e-12)
    assert odds("3d6!").mean == pytest.approx(12.6)


def by_brute_force(expression, depth):
    """Every way in which up to `depth` d3 can fall, through the roller itself."""
    chances, open_ways = Counter(), [()]
    for thrown in range(1, depth + 1):
        ways, open_ways = [(*way, face) for way in open_ways for face in (1, 2, 3)], []
        for way in ways:
            try:
                chances[roll(expression, faces=way).total] += 3.0**-thrown
            except DiceError:
                open_ways.append(way)
    return chances


@pytest.mark.parametrize(
    "expression",
    [
        f"2d3e{face}{select}"
        for face, select in itertools.product("123", ("kh2", "kl1", "dl1", "dh1"))
    ]
    + ["2d3ro1e3", "2d3ro3e3"],
)
def test_explosions_with_other_options_agree_with_the_roller(expression):
    expected, ours = by_brute_force(expression, 18), odds(expression).chances()
    for total in {*expected, *ours}:
        assert ours.get(total, 0) == pytest.approx(expected[total], abs=1e-6)


@pytest.mark.parametrize("at_most", [3_070, 2_420, 1_900])
def test_the_far_tails_are_right(at_most):
    ways = sum(
        (-1) ** over * comb(1000, over) * comb(at_most - 6 * over, 1000)
        for over in range((at_most - 1000) // 6 + 1)
    )
    exact = float(Fraction(ways, 6**1000))
    assert odds("1000d6").at_least(7_000 - at_most) == pytest.approx(exact, rel=1e-11, abs=0)


def test_at_least_and_beats():
    assert [odds("2d6").at_least(n) for n in (-(10**30), 2, 13, 10**30)] == [1, 1, 0, 0]
    assert odds("2d6").at_least(11) == pytest.approx(3 / 36)
    assert odds("d20").beats(odds("d20")) == pytest.approx(190 / 400)
    assert odds("1d6").beats(odds("100d6-594")) == pytest.approx(1)
    assert odds("100d6").beats(odds("599")) == pytest.approx(6.0**-100, rel=1e-11, abs=0)


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("1000000d6", "past the limit"),
        ("1000000000000d6", "past the limit"),
        ("5000d6kh2500", "past the limit"),
        ("100d100 * 100d100", "past the limit"),
        ("1d6 / (1d6-1)", "can divide by zero"),
        ("1d6x1000000000x1000000000", "up to 10\\^18"),
        ("4d6ro1e6kh3", "no exact odds"),
    ],
)
def test_what_is_past_the_limit_is_refused(expression, reason):
    with pytest.raises(DiceError, match=reason):
        odds(expression)
