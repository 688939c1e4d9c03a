import re

import pytest

from kiai.dice.rolling import roll
from kiai.errors import DiceError


def test_dice_that_do_not_count_stand_in_round_brackets():
    assert roll("4d6kh3+2", faces=[4, 1, 6, 2]).working == "[6 4 2 (1)] + 2"
    assert roll("2d6ro1", faces=[1, 3, 5]).working == "[5 3 (1)]"


def test_given_faces_go_to_the_pools_from_left_to_right():
    assert roll("1d6! - 1d20", faces=[6, 2, 15]).working == "[6 2] - [15]"


@pytest.mark.parametrize(
    ("typed", "faces", "reason"),
    [
        ("3d6", [1, 2], "at least 3 faces, not 2"),
        ("3d6", [1, 2, 3, 4], "uses 3 faces, but 4"),
        ("3d6", [1, 2, 7], "cannot show 7"),
        ("3d6", [0, 2, 3], "cannot show 0"),
        ("3d6!", [1, 2, 6], "at least 4 faces"),
        (f"{10**12}d6", [1], "at least 1,000,000,000,000 faces"),
        ("1d6/(1d2-1)", [4, 1], "divides by zero"),
    ],
)
def test_faces_that_do_not_fit(typed, faces, reason):
    with pytest.raises(DiceError, match=reason):
        roll(typed, faces=faces)


def test_past_100_dice_the_faces_are_summarised():
    assert roll("100d6", faces=[2] * 100).working == f"[{' '.join('2' * 100)}]"
    assert roll("101d6", faces=[2] * 100 + [5]).working == "[100 x 2; 1 x 5]"
    assert roll("100d6!", faces=[2] * 99 + [6, 1]).working == "[1 x 1; 99 x 2; 1 x 6]"
    assert roll("101d100", faces=[50] * 101).working == "[101 dice adding up to 5,050]"


@pytest.mark.parametrize("count", [14_000, 10**12])
def test_a_huge_pool_accounts_for_every_die(count):
    rolled = roll(f"{count}d6", seed=1)
    shown = re.findall(r"(\d+) x (\d)", rolled.working.replace(",", ""))
    assert sum(int(dice) for dice, _ in shown) == count
    assert sum(int(dice) * int(face) for dice, face in shown) == rolled.total


@pytest.mark.parametrize("typed", ["20d20", "20d1000", "14000d6", "5000d6!kh2500"])
def test_a_seed_fixes_the_roll(typed):
    assert roll(typed, seed=7) == roll(typed, seed=7) != roll(typed, seed=8)
