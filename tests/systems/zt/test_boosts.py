import pytest

from tests.systems.zt.cast import bloggins, d, fight, joe, passes, takes_hold

FLIGHT = ["flight"]


def test_flight_is_free_to_start_and_costs_one_ki_a_phase_until_landing():
    scene = fight(joe(techniques=FLIGHT), bloggins())
    scene.play("fly")
    assert (scene["Joe"].well, scene.waiting_on) == (29, "Joe")
    assert "at most 5 Move" in scene.refusal("move 0 11")
    passes(scene, 4)
    assert (scene["Joe"].well, scene.conditions("Joe")) == (28, ("airborne",))
    scene.play("land")
    scene.play("pass")
    assert (scene["Joe"].well, scene.conditions("Joe")) == (28, ())


def test_a_flyer_who_cannot_pay_lands_unhurt():
    scene = fight(joe(techniques=FLIGHT, now={"well": 0, "pool": 1}), bloggins())
    scene.play("fly")
    assert "can fly no longer, and lands. [house rule: landing]" in passes(scene, 3)
    assert (scene["Joe"].hits, scene.conditions("Joe")) == (600, ())


def test_taking_off_with_a_reaction_stops_the_next_punch_but_not_this_one():
    scene = fight(joe(), bloggins(techniques=FLIGHT))
    scene.play("punch")
    scene.play("fly")
    assert "Hit." in scene.play("evade", d(15), d(5), 90)
    scene.play("pass")
    assert "Bloggins is airborne, and Joe is on the ground" in scene.refusal("punch")


def test_punching_someone_on_the_ground_lands_a_flyer():
    scene = fight(joe(techniques=FLIGHT), bloggins())
    scene.play("fly")
    assert "[house rule: landing]" in scene.play("punch")
    assert scene.conditions("Joe") == ()


def test_nobody_takes_off_from_a_hold():
    scene = fight(joe(), bloggins(techniques=FLIGHT))
    takes_hold(scene, "Bloggins")
    assert "is in a hold" in scene.refusal("fly")


def test_someone_held_in_the_air_comes_down_with_the_holder():
    scene = fight(bloggins(techniques=FLIGHT), joe(techniques=FLIGHT))
    scene.play("fly")
    scene.play("pass")
    scene.play("fly")
    takes_hold(scene, "Bloggins")
    assert "held in the air" in scene.refusal("land")
    scene.play("pass")
    scene.play("land")
    assert scene.conditions("Bloggins") == ("held",)


@pytest.mark.parametrize("pace", ["move", "run", "sprint"])
def test_mach_gives_500_move_for_2_ki_at_any_pace(pace):
    scene = fight(joe(5, techniques=FLIGHT), bloggins())
    assert "1 to 2" in scene.refusal("mach 3")
    scene.play("mach 2")
    assert "at most 1,000 Move" in scene.refusal(f"{pace} 0 2001")
    scene.play(f"{pace} 0 2000")
    assert (scene["Joe"].at, scene["Joe"].pool) == ((0, 2000), 1)


def test_mach_ends_at_the_next_phases_first_action():
    scene = fight(joe(5, techniques=FLIGHT), bloggins())
    scene.play("mach 1")
    scene.play("pass")
    assert "Mach 1" in scene.conditions("Joe")
    scene.play("pass")
    assert scene.conditions("Joe") == ("airborne",)


@pytest.mark.parametrize(
    ("travels", "answer", "halved"), [(True, "", True), (False, "", False), (True, "mach 1", False)]
)
def test_a_higher_mach_halves_the_reaction_if_the_attacker_travelled(travels, answer, halved):
    scene = fight(joe(5, techniques=FLIGHT), bloggins(5, techniques=FLIGHT))
    scene.play("mach 1")
    if travels:
        scene.play("move 2 0")
    scene.play("punch")
    if answer:
        scene.play(answer)
    assert ("/ 2 higher Mach" in scene.play("evade", d(4), d(17))) == halved


def test_super_strength_adds_physical_for_two_hits_a_point_and_one_phase():
    scene = fight(joe(techniques=["super strength"]), bloggins())
    scene.play("super strength 10")
    scene.play("punch")
    assert "38d6" in scene.play("take it", d(10), 100)
    scene.play("pass")
    assert (scene["Joe"].hits, scene["Joe"].physical) == (580, 13)


def test_super_reflex_adds_combat_with_a_reaction_and_never_takes_the_last_hit():
    scene = fight(joe(), bloggins(techniques=["super reflex"], now={"hits": 52}))
    scene.play("punch")
    assert "1 to 25" in scene.refusal("super reflex 26")
    scene.play("super reflex 25")
    assert "Evasion 5 + [" in scene.play("evade", d(10), d(10))


@pytest.mark.parametrize(
    ("line", "form", "figures"),
    [
        ("flare", "Kaio Ken x5", (5_000, 19, 22, 600, 39)),
        ("transform", "Monster Form", (10_000, 26, 30, 1_200, 48)),
        ("transform", "Great Namekian", (10_000, 39, 22, 1_800, 40)),
        ("transform", "Super Saiyan", (50_000, 78, 90, 600, 120)),
    ],
)
def test_the_forms(line, form, figures):
    scene = fight(joe(power_level=1_000, forms=[form]), bloggins())
    scene.play(line)
    me = scene["Joe"]
    assert (me.power_level, me.physical, me.combat, me.max_hits, me.well) == figures
    assert scene.waiting_on == ("Joe" if line == "flare" else "Bloggins")


def test_super_saiyan_is_named_as_a_house_rule_and_leaves_defense_alone():
    scene = fight(joe(forms=["Super Saiyan"]), bloggins())
    assert "[house rule: form-super-saiyan]" in scene.play("Super Saiyan")
    scene.play("punch")
    assert "- 65 Defense" in scene.play("take it", d(10), 100)


def test_kaio_ken_costs_hits_each_phase_and_drops_when_they_run_short():
    scene = fight(joe(forms=["Kaio Ken x5"], now={"hits": 15}), bloggins())
    scene.play("flare")
    passes(scene, 2)
    assert scene["Joe"].hits == 5
    assert "can bear Kaio Ken x5 no longer. (Hits 5/600) [house rule: strain]" in passes(scene, 2)
    assert (scene["Joe"].hits, scene["Joe"].form) == (5, "")


@pytest.mark.parametrize("line", ["super reflex 1", "flare"])
def test_hits_that_are_paid_open_a_form_at_once(line):
    weary = joe(techniques=["super reflex"], forms=["Kaio Ken x5", "Rage"], now={"hits": 301})
    scene = fight(weary, bloggins(), form=[{"name": "Rage", "when": "half health"}])
    assert "Joe can now reach Rage." in scene.play(line)


def test_only_a_free_form_goes_with_a_reaction():
    scene = fight(joe(), bloggins(forms=["Kaio Ken x4", "Monster Form"]))
    scene.play("punch")
    assert 'taken with "transform"' in scene.refusal("flare Monster Form")
    scene.play("flare Kaio Ken")
    assert "Evasion 3 + [" in scene.play("evade", d(4), d(10))
    assert scene["Bloggins"].hits == 596


def test_hits_and_ki_scale_both_ways_and_there_is_one_form_at_a_time():
    giant = {"name": "Giant", "hits": 200, "ki": 100}
    scene = fight(joe(forms=[giant, "Kaio Ken x2"], now={"hits": 100, "pool": 10}), bloggins())
    scene.play("transform Giant")
    assert (scene["Joe"].hits, scene["Joe"].pool, scene["Joe"].well) == (300, 20, 40)
    scene.play("pass")
    assert "already in Giant" in scene.refusal("transform Giant")
    scene["Joe"].hits = 2
    scene.play("revert")
    assert (scene["Joe"].hits, scene["Joe"].pool, scene.waiting_on) == (1, 10, "Joe")
