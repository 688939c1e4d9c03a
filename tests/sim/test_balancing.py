import pytest

from kiai import load, simulate
from kiai.encounter.loading import from_text
from kiai.encounter.scaling import as_a_file, changed, scaling
from kiai.sim import reports
from kiai.sim.balancing import USUAL_MARGIN, balance
from kiai.sim.running import Simulator, Stopped
from kiai.sim.seeking import WantedRate
from tests.fights import EXAMPLES
from tests.table.evening import combo, encounter_text, fireball, zt

ROUGHLY = Simulator(within=0.04, seed=1)
UNEVEN = {
    "zt": [zt("Ann", hits=150, physical=20, defense=20), zt("Bo", hits=40, defense=20)],
    "combo": [combo("Ann"), combo("Bo", fighting=5, hp=60)],
    "fireball": [fireball("Ann", hp=150, dex=10), fireball("Bo", hp=400, dex=10)],
}


def fight(system, *fighters):
    return from_text(encounter_text(system, *fighters), "test")


@pytest.mark.parametrize("system", UNEVEN)
def test_only_the_foes_change_and_the_party_then_wins_as_often_as_wanted(system):
    uneven = fight(system, *UNEVEN[system])
    study = balance(uneven, WantedRate("Ann", 0.7), Simulator(within=USUAL_MARGIN, seed=1))
    even = changed(uneven, study.changes)
    assert even.setup.fighter[0] == uneven.setup.fighter[0]
    assert even.start().fighters[1].health == study.found
    assert simulate(even, 600, seed=2).win_rates["Ann"].rate == pytest.approx(0.7, abs=0.08)
    assert list(reports.changes_by_sheet(study)) == ["Bo"]


def test_it_says_so_when_no_scaling_gets_there():
    wall = fight("combo", combo("Ann", fighting=1, h2h=0), combo("Bo", agility=90, spirit=90))
    study = balance(wall, WantedRate("Ann", 0.99), Simulator(fights=4, seed=1))
    assert (study.found, study.changes) == (None, [])
    assert study.finding.startswith("No scaling of the foes")


def test_a_search_that_is_stopped_finds_nothing():
    def stop(trial):
        raise Stopped

    study = balance(load("neo-cell"), WantedRate("Heroes", 0.5), Simulator(watch=stop))
    assert (study.found, study.finding) == (None, "It was stopped before it had an answer.")


def test_wounds_keep_their_share_and_what_is_nothing_stays_so():
    wounded = fight("zt", zt("Ann"), zt("Bo", now={"hits": 300}, power=0))
    bo = changed(wounded, scaling(wounded, "Ann", 0.01, 2)).start().fighters[1]
    assert (bo.hits, bo.max_hits, bo.sheet.physical, bo.sheet.power) == (600, 1_200, 1, 0)


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.parametrize("factor", [0.01, 1, 100])
def test_any_scaling_makes_a_file_that_loads_as_the_same_encounter(name, factor):
    encounter = load(name)
    scaled = changed(encounter, scaling(encounter, encounter.sides[0], factor, factor))
    assert from_text(as_a_file(scaled), name).setup == scaled.setup


def test_a_foe_is_not_weakened_past_doing_any_harm():
    cliff = fight("combo", {"name": "Ann"}, combo("Imp", hp=200))
    study = balance(cliff, WantedRate("Ann", 0.6), ROUGHLY)
    rate = simulate(changed(cliff, study.changes), 600, seed=2).win_rates["Ann"].rate
    assert rate == pytest.approx(0.6, abs=0.12)


def test_it_takes_at_most_2400_fights_and_has_an_answer_to_take_after_600():
    uneven, goal, told = fight("fireball", *UNEVEN["fireball"]), WantedRate("Ann", 0.5), []

    def stop(trial):
        if told:
            raise Stopped

    assert 600 < balance(uneven, goal, Simulator(seed=1, within=USUAL_MARGIN)).fights <= 2_400
    how = Simulator(seed=1, within=USUAL_MARGIN, watch=stop, so_far=told.append)
    study = balance(uneven, goal, how)
    assert (study.is_interrupted, [study.finding], study.fights < 610) == (True, told, True)
    assert study.changes


def test_an_answer_that_is_plainly_off_is_not_offered_meanwhile():
    stepped, told = fight("combo", combo("Ann"), combo("Bo", fighting=6, hp=90)), []
    how = Simulator(seed=1, within=USUAL_MARGIN, so_far=told.append)
    study = balance(stepped, WantedRate("Ann", 0.7), how)
    assert told
    assert not [each for each in (*told, study.finding) if "jumps" in each]


def test_a_scouted_strength_that_closer_fights_refute_is_not_the_answer():
    stepped = fight("zt", *UNEVEN["zt"])
    study = balance(stepped, WantedRate("Ann", 0.7), Simulator(seed=2, within=USUAL_MARGIN))
    rate = simulate(changed(stepped, study.changes), 600, seed=2).win_rates["Ann"].rate
    assert rate == pytest.approx(0.7, abs=0.06)


def test_a_bystander_whom_the_party_must_break_is_scaled_in_health_alone():
    race = load("the-marsh-beacon")
    changes = scaling(race, "Students", 3, 2)
    assert [(c.key, c.after) for c in changes if c.fighter == "Beacon"] == [("hp", 600)]


@pytest.mark.parametrize(("name", "side"), [("the-marsh-beacon", 1), ("hostage-on-the-dam", 0)])
def test_any_other_bystander_is_left_alone(name, side):
    scene = load(name)
    bystanders = {each.name for each in scene.setup.fighter if each.bystander}
    scaled = {each.fighter for each in scaling(scene, scene.sides[side], 2, 2)}
    assert (len(bystanders), scaled & bystanders) == (1, set())


def test_the_cases_that_are_shown_are_those_of_the_answer():
    simulator = Simulator(seed=3, within=USUAL_MARGIN)
    study = balance(load("the-marsh-beacon"), WantedRate("Students", 0.7), simulator)
    most_played = max(study.cases, key=lambda case: case.results.fights)
    assert most_played.results.win_rates["Students"].rate == pytest.approx(0.7, abs=0.06)
    assert most_played.results.fights > 300
