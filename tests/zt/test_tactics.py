import pytest

from kiai.bots.unattended import decision_cap
from kiai.encounter.loading import load
from kiai.kernel.dice import SeededDice
from kiai.kernel.fight import Fight
from tests.zt.cast import bloggins, d, fight, joe, sam, takes_hold

WALL = {"name": "wall", "covered": "3/4", "armor": 5, "points": 20}


def advice(scene):
    question = scene.state.stack[-1]
    verb = scene.fight.system.tactician(scene.state, question)
    assert not question.why_not(scene.state, verb)
    return verb


@pytest.mark.parametrize("positions", [True, False])
@pytest.mark.parametrize("example", ["joe-vs-bloggins", "warlord", "tank-chase"])
def test_tacticians_finish_the_examples_with_answers_that_are_allowed(example, positions):
    encounter = load(example, {"positions": positions})
    for seed in range(5):
        state = encounter.start()
        played = Fight(encounter.system, state, SeededDice(seed))
        question, left = played.advance(), decision_cap(state)
        while question and left:
            question, left = played.answer(encounter.system.tactician(state, question)), left - 1
        assert state.over


def test_it_powers_up_and_then_blasts_with_what_it_can_activate():
    assert advice(fight(joe(), bloggins(at=[50, 0]))).word() == "power up"
    verb = advice(fight(joe(30), bloggins(at=[50, 0])))
    assert (verb.word(), verb.ki) == ("blast", 11)


def test_it_shoots_through_a_flimsy_wall_but_not_a_stout_one():
    assert advice(fight(joe(30), bloggins(behind=WALL))).through
    assert not advice(fight(joe(30), bloggins(behind=WALL | {"points": 500}))).through


def test_it_grabs_only_when_the_grab_is_likely_to_hold():
    assert advice(fight(joe(power=0, physical=16), bloggins(fighting=0))).word() == "grab"
    assert advice(fight(joe(power=0, physical=16), bloggins(fighting=90))).word() == "punch"


def test_it_does_not_sprint_at_someone_who_can_shoot():
    assert advice(fight(joe(power=0), bloggins(at=[200, 0]))).word() == "run"
    assert advice(fight(joe(power=0), bloggins(at=[200, 0], power=0))).word() == "sprint"


@pytest.mark.parametrize(("behind", "word"), [(None, "iron skin"), (WALL, "evade")])
def test_it_saves_its_ki_when_cover_makes_a_dodge_likely(behind, word):
    scene = fight(joe(15), bloggins(15, techniques=["iron skin"], behind=behind))
    scene.play("blast Bloggins 10", d(15))
    assert advice(scene).word() == word


def test_it_keeps_its_power_level_quiet_while_hidden():
    assert advice(fight(joe(power_level=900), bloggins())).word() == "reveal"
    assert advice(fight(joe(power_level=900, hidden=True), bloggins())).word() != "reveal"


def test_it_drops_kaio_ken_while_its_foe_is_in_the_air():
    scene = fight(joe(forms=["Kaio Ken x2"]), bloggins())
    scene.play("flare")
    takes_hold(scene, "Bloggins")
    scene.play("pass")
    scene.play("throw", 10)
    assert advice(scene).word() == "revert"


def test_someone_who_cannot_hurt_a_tank_boards_a_vehicle_that_can():
    tank = {"name": "Tank", "model": "Main Battle Tank", "pilot": "Bloggins"}
    gun = {"model": "Cruise Missile", "mount": "turret"}
    truck = {"name": "Truck", "model": "Truck", "pilot": "Sam", "weapons": [gun]}
    crowd = joe(power=0, fighting=0), bloggins(at=[90, 0]), sam(side="Joe")
    assert advice(fight(*crowd, vehicle=[tank, truck])).word() == "board"


def test_a_pilot_stays_at_the_controls_for_the_gunner_and_nobody_punches_a_tank():
    gun = {"model": "Railgun", "mount": "turret"}
    tank = {"name": "Tank", "model": "Main Battle Tank", "weapons": [gun]}
    crowd = joe(power=0), bloggins(power=0, fighting=0, defense=0), sam(side="Joe")
    scene = fight(*crowd, vehicle=[tank | {"pilot": "Joe", "riders": ["Sam"]}])
    assert advice(scene).word() == "pass"
    scene.play("pass")
    assert advice(scene).word() == "pass"
