import pytest

from tests.systems.combo.cast import ann, bob, scene


def engaged(attacker, target, line="engage", **tables):
    fight = scene(attacker, target, **tables)
    fight.play(line)
    return fight


def hp(fight):
    return fight["Ann"].hp, fight["Bob"].hp


@pytest.mark.parametrize(
    ("mine", "theirs", "after"),
    [
        ([2, 1], [1, 1], (20, 18)),
        ([4, 4], [1, 1], (20, 18)),  # a margin that only equals Defense 6
        ([5, 4], [1, 1], (20, 14)),
        ([3, 3], [4, 2], (20, 20)),
        ([1, 1], [5, 4], (14, 20)),
    ],
)
def test_the_higher_roll_earns_a_point_and_a_second_past_the_defense(mine, theirs, after):
    fight = engaged(ann(), bob())
    fight.play("stand", mine, theirs)
    assert hp(fight) == after
    assert "one Lesser Action left" in fight.view.prompt


def test_the_attackers_specialty_sets_the_tests_and_both_can_be_hurt():
    fight = engaged(ann(h2h=3), bob())
    win, lose = ([2, 2, 1, 1, 1], [1, 1]), ([1] * 5, [2, 1])
    assert "Test 3 of 3." in fight.play("stand", *win, *lose, *win)
    assert hp(fight) == (18, 14)


def test_the_attacker_picks_a_style_and_the_target_uses_their_better():
    fight = engaged(ann(h2h=3, weapon=1), bob(h2h=1, weapon=4), "engage bob weapon")
    told = fight.play("stand", [1] * 3, [1] * 6)
    assert "Ann rolls 2D+1B" in told
    assert "Bob rolls 2D+4B" in told


def test_left_unsaid_the_style_is_the_attackers_better():
    assert "with Weapon: 2 tests" in engaged(ann(h2h=1, weapon=2), bob()).told


def test_blows_land_together_so_both_can_fall():
    fight = engaged(ann(h2h=2, hp=1), bob(hp=1))
    fight.play("stand", [2, 2, 1, 1], [1, 1], [1] * 4, [2, 2])
    assert (fight.view.over, fight.view.winner) == (True, None)


@pytest.mark.parametrize(("switch", "left"), [("per-exchange", 14), ("per-point", 16)])
def test_tough_comes_off_once_or_for_each_point(switch, left):
    fight = engaged(ann(), bob(), rules={"tough": switch})
    assert f"[tough = {switch}]" in fight.play("stand", [6, 6], [1, 1])
    assert fight["Bob"].hp == left


def test_tough_never_heals():
    fight = engaged(ann(), bob(tough=50, now={"hp": 10}))
    fight.play("stand", [6, 6], [1, 1])
    assert fight["Bob"].hp == 10


def test_it_needs_the_next_space():
    assert "Bob is 2 spaces away" in scene(ann(), bob(at=[2, 0])).refusal("engage bob")


def test_an_escape_gives_a_free_move_and_spends_the_attack():
    fight = engaged(ann(h2h=1), bob(acrobatics=2))
    assert "2D+2B [5 4 (1) (1)] = 9 against Ann's 2D+1B" in fight.play(
        "escape", [5, 4, 1, 1], [4, 4, 4]
    )
    fight.play("move 3 0")
    assert (fight["Bob"].at, hp(fight)) == ((3, 0), (20, 20))
    assert fight.view.prompt == "What does Ann do (one Lesser Action left)?"
    fight.play("pass")
    assert "two Lesser Actions" in fight.view.prompt


def test_the_free_move_may_be_declined():
    fight = engaged(ann(), bob())
    fight.play("escape", [6, 6], [1, 1])
    fight.play("stay")
    assert (fight["Bob"].at, fight.waiting_on) == ((1, 0), "Ann")


def test_with_no_grid_an_escape_just_ends_it():
    fight = engaged(ann(), bob(), rules={"grid": "none"})
    fight.play("escape", [6, 6], [1, 1])
    assert fight.facts("attack", "damage") == ["attack Ann Bob Physical Combat miss"]
    assert fight.waiting_on == "Ann"


def test_a_tied_escape_fails_and_gives_a_test_die_in_every_test_of_that_exchange():
    fight = engaged(ann(h2h=2), bob())
    test = ([1] * 5, [1, 2])
    told = fight.play("escape", [3, 3], [3, 3, 1, 1], *test, *test)
    assert "Failure. [Kiai's reading: escape-tie]" in told
    assert told.count("Ann rolls 3D+2B (with +1D failed escape)") == 2
    fight.play("engage")
    assert "Ann rolls 2D+2B" in fight.play("stand", *([1] * 4, [1, 1]) * 2)


def test_the_surprised_cannot_escape():
    fight = scene(ann(), bob(surprised=True))
    assert "Bob is surprised, and cannot escape." in fight.play("engage", [2, 2], [1, 1])
    assert fight["Bob"].hp == 18
