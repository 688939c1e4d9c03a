import pytest

from tests.systems.zt.cast import bloggins, d, fight, joe, sam, takes_hold

SWORD = {"name": "Sword", "dice": 5}


def holding(*others, **changes):
    """Bloggins has Joe in a hold, and it is his action."""
    scene = fight(bloggins(actions=2, **changes), joe(), *others)
    takes_hold(scene, "Joe")
    for _ in range(1 + len(others)):
        scene.play("pass")
    return scene


def test_a_grab_is_fighting_at_minus_two_against_fighting():
    scene = fight(bloggins(), joe(evasion=90))
    scene.play("grab")
    told = scene.play("resist", [2, 4, 4], [2, 4, 4])
    assert "4 + [2 4 4] - 2 grab = 12 against Joe's Fighting 3 + [2 4 4] = 13. Miss." in told


def test_grabbing_halves_evasion_for_a_full_phase():
    scene = fight(bloggins(), joe())
    scene.play("grab")
    scene.play("resist", d(4), d(15))
    scene.play("punch")
    assert "Evasion 1 (skill halved: grabbing)" in scene.play("evade", d(4), d(15))
    assert scene.conditions("Bloggins") == ()


@pytest.mark.parametrize(("struggle", "conditions"), [(10, ()), (9, ("held",))])
def test_the_grabbed_may_break_free_at_once_and_wins_a_tie(struggle, conditions):
    scene = fight(bloggins(), joe())
    scene.play("grab")
    scene.play("resist", d(15), d(5))
    scene.play("break free", d(struggle), d(10))
    assert scene.conditions("Joe") == conditions


def test_the_defenders_roll_is_a_reaction_with_its_cover_and_halvings():
    scene = fight(bloggins(), joe(), scene={"cover": ["poor light"]})
    scene.play("grab unexpected")
    assert "/ 2 unexpected quarter + 2 poor light" in scene.play("resist", d(4), d(15))


def test_a_grab_needs_reach():
    assert "a grab reaches half a Move" in fight(bloggins(at=[4, 0]), joe()).refusal("grab Joe")


@pytest.mark.parametrize(("item", "roll"), [("Sword", "Weapon 5"), ("Radar", "Fighting 3")])
def test_a_weapon_or_device_can_be_wrested_away(item, roll):
    scene = fight(bloggins(), joe(weapon=35, weapons=[SWORD], items=["Radar"]))
    scene.play(f"grab Joe {item}")
    assert f"Joe's {roll} + [" in scene.play("resist", d(15), d(5))
    assert f"Bloggins wrests {item} from Joe." in scene.play("break free", d(5), d(15))
    assert [gear.name for gear in scene["Bloggins"].gear] == [item]
    assert (scene["Joe"].wielding is None) == (item == "Sword")
    assert scene.conditions("Joe") == ()


def test_someone_held_cannot_be_grabbed_again_but_can_be_disarmed():
    scene = fight(bloggins(), joe(weapons=[SWORD]), sam())
    takes_hold(scene, "Joe")
    scene.play("pass")
    assert "already held" in scene.refusal("grab Joe")
    takes_hold(scene, "Joe Sword")
    assert (scene["Joe"].wielding, scene.conditions("Joe")) == (None, ("held",))


def test_a_hold_does_physical_plus_fighting_with_no_roll_to_hit():
    scene = holding()
    assert "40d6" in scene.play("hold", 140)
    assert scene.facts("attack", "damage") == [
        "attack Bloggins Joe hold hit",
        "damage Bloggins Joe 75",
    ]
    assert scene["Joe"].hits == 525


def test_the_held_may_only_break_free_or_power_up_once_an_action():
    scene = fight(bloggins(), joe(actions=3))
    takes_hold(scene, "Joe")
    assert "Joe is held: break free or Power Up" in scene.refusal("punch")
    scene.play("power up")
    assert "Failure." in scene.play("break free", d(5), d(15))
    assert "Success." in scene.play("break free", d(15), d(5))
    assert "holding nobody" in scene.refusal("hold")


def test_example_equal_moves_get_nowhere_and_joe_stays_held():
    scene = fight(bloggins(), joe(), sam(), scene={"objects": [{"name": "cage", "at": [9, 0]}]})
    takes_hold(scene, "Joe")
    scene.play("pass")
    scene.play("pass")
    assert "they get nowhere" in scene.play("drag toward cage")
    told = scene.play("break free", [2, 3, 4], [4, 4, 4])
    assert "= 11 against Bloggins's 2 + [4 4 4] = 14. Failure." in told
    assert (scene["Joe"].hits, scene["Joe"].at, scene.conditions("Joe")) == (600, (0, 0), ("held",))


@pytest.mark.parametrize(("name", "why"), [("Joe", "held"), ("Bloggins", "holding")])
def test_example_both_react_at_half_to_others(name, why):
    scene = fight(bloggins(), joe(), sam())
    takes_hold(scene, "Joe")
    scene.play("pass")
    scene.play(f"punch {name}")
    assert f"/ 2 {why}" in scene.play("evade", d(4), d(17))


def test_a_drag_moves_both_by_the_difference_in_move():
    scene = holding(move=8)
    assert "at most 3 Move" in scene.refusal("drag 8 0")
    assert "Bloggins drags Joe 3 Move to (7, 0)." in scene.play("drag 7 0")
    assert (scene["Bloggins"].at, scene["Joe"].at) == ((7, 0), (6, 0))


def test_example_a_pin_does_forty_dice_now_and_while_it_lasts():
    scene = fight(bloggins(), joe())
    takes_hold(scene, "Joe")
    scene.play("pass")
    told = scene.play("pin", [3, 4, 4], [2, 1, 1], 140)
    assert "4 + [3 4 4] - 3 pin = 12 against Joe's 3 + [2 1 1] = 7. Success." in told
    assert "40d6" in told
    assert scene.facts("attack") == ["attack Bloggins Joe pin hit"]
    told = scene.play("escape", [2, 4, 4], [4, 4, 4])
    assert "2 + [2 4 4] - 3 pinned = 9 against Bloggins's 2 + [4 4 4] = 14. Failure." in told
    assert "A pin stops all movement" in scene.refusal("drag 1 0")
    assert "40d6" in scene.play("hold", 140)
    assert (scene["Joe"].hits, scene.conditions("Joe")) == (450, ("held", "pinned"))


@pytest.mark.parametrize(("name", "why"), [("Joe", "pinned"), ("Bloggins", "pinning someone")])
def test_example_neither_can_react_in_a_pin(name, why):
    scene = holding(sam())
    scene.play("pin", d(15), d(5), 100)
    scene.play("pass")
    scene.play("pass")
    assert f"{name}, who is {why}, at DV 0" in scene.play(f"punch {name}", d(4), 90)


def test_a_failed_pin_frees_the_captive():
    scene = holding()
    assert "Joe breaks free." in scene.play("pin", d(10), d(9))
    assert scene.facts("attack", "damage") == ["attack Bloggins Joe pin miss"]
    assert scene.conditions("Joe") == ()


@pytest.mark.parametrize(
    ("line", "held"), [("power up", True), ("pass", True), ("release", False), ("run 9 0", False)]
)
def test_which_actions_keep_a_hold(line, held):
    scene = holding()
    scene.play(line)
    assert ("held" in scene.conditions("Joe")) == held


def test_a_hold_ends_when_the_holder_is_out():
    scene = fight(bloggins(hits=10), joe(), sam())
    takes_hold(scene, "Joe")
    scene.play("pass")
    scene.play("punch Bloggins")
    scene.play("take it", d(10), 100)
    assert scene.conditions("Joe") == ()


def test_nobody_has_to_get_up_after_a_pin():
    scene = holding()
    scene.play("pin", d(15), d(5), 40)
    scene.play("release")
    assert "is not down" in scene.refusal("get up")
    assert not scene["Joe"].down
