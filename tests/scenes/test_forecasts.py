"""What `check` and the simulator say of a scene, and how the bots play one."""

from math import inf
from random import Random

import pytest

from kiai import simulate
from kiai.contract.duties import duty_of
from kiai.encounter.checking import check
from kiai.encounter.loading import from_tables, load
from kiai.encounter.patterns import PATTERNS, Cast
from kiai.encounter.scaling import scaling
from kiai.encounter.varying import tables_of
from kiai.kernel.scenes.script import AT_THE_EDGE, SoFar, Whereabouts
from kiai.kernel.scenes.zones import HeadFor
from kiai.sim.batches import play_batch
from kiai.systems import SYSTEMS
from kiai.systems.fireball.tactics import STRATEGIST
from kiai.table.table import Table
from tests.fights import encounter
from tests.scenes.stage import every_game, loaded, stage
from tests.stress.inventing import invent

FAR = {"name": "Ship", "at": [900, 0], "radius": 1, "steps": 50}
NEAR = {"name": "Ship", "at": [-6, 0], "radius": 1, "steps": 2}
KID = "Kid", {"bystander": True, "side": "Foes"}


def goals(*whens):
    return [{"side": side, "when": each} for side, each in zip(("Heroes", "Foes"), whens)]  # noqa: B905


def about_goals(encounter):
    return [each for each in check(encounter).warnings if each.startswith("The goal")]


@every_game
@pytest.mark.parametrize(
    ("tables", "words"),
    [
        ({"goal": goals("Ann leaves Ship"), "zone": [FAR]}, "holds at the start"),
        ({"goal": goals("round 1")}, "holds at the start"),
        ({"goal": goals("3 of Foes fall")}, "cannot happen"),
        ({"goal": goals("after A"), "cue": [{"name": "A", "when": "after A"}]}, "cannot happen"),
        ({"goal": goals("round 5", "round 4")}, "ends as round 4 begins"),
        ({"goal": goals("Ann reaches Ship", "round 3"), "zone": [FAR]}, "nobody can reach Ship"),
        ({"goal": goals("after A"), "cue": [{"name": "A", "when": "round 3"}]}, "The time comes"),
    ],
)
def test_a_goal_that_is_no_contest_is_warned_of(system, tables, words):
    [warning] = about_goals(loaded(system, **tables))
    assert words in warning


def with_pattern(encounter, pattern):
    tables = tables_of(encounter)
    for key, more in PATTERNS[pattern].make(Cast(encounter)).items():
        tables[key] = [*tables.get(key, ()), *more]
    return from_tables(tables, pattern)


@every_game
def test_a_rescue_is_lost_with_the_hostage_whom_no_bot_aims_for(system):
    rescue = with_pattern(loaded(system), "rescue")
    table = Table.new(rescue, seed=1)
    table.do("kill Hostage")
    assert table.view().winner == "Foes"
    results = simulate(rescue, 20, seed=1)
    assert results.cues["The hostage is lost"] == 0


@every_game
@pytest.mark.parametrize("pattern", PATTERNS)
def test_each_pattern_loads_twice_over_and_is_a_contest(system, pattern):
    encounter = loaded(system)
    for time in range(1 if pattern == "ring" else 2):
        encounter = with_pattern(encounter, pattern)
        assert check(encounter).scene
        assert time or not about_goals(encounter)


@every_game
def test_bots_make_for_their_zone_and_each_ending_and_cue_has_its_share(system):
    cues = [{"name": "Now", "when": "start"}, {"name": "Never", "when": "the GM says"}]
    scene = loaded(system, zone=[NEAR], goal=goals("any of Heroes reach Ship", "round 9"), cue=cues)
    results = simulate(scene, 20, seed=1)
    assert [(each.winner, each.rate > 0.8) for each in results.endings[:2]] == [
        ("Heroes", True),
        ("Foes", False),
    ]
    assert results.cues == {"Now": 1, "Never": 0}


@every_game
def test_bots_go_for_a_bystander_only_if_a_goal_says_so(system):
    def falls(**tables):
        results = simulate(loaded(system, KID, **tables), 10, seed=1)
        return next(each.falls for each in results.fighters if each.name == "Kid")

    assert falls() == 0
    assert falls(goal=goals("Kid falls")) > 0.7


def test_a_deadline_goes_by_the_round_in_which_its_cue_fired_in_this_fight():
    fuse = {"name": "Fuse", "when": "the GM says"}
    bang = {"name": "Bang", "when": "2 rounds after Fuse", "countdown": True}
    scene = loaded("zt", cue=[fuse, bang], goal=goals("Boss falls", "after Bang"))
    for lit in (1, 4):
        (state := scene.start()).played = SoFar(fired={0: (lit, lit)})
        assert duty_of(state, state.fighters[0]).purpose.deadline == lit + 2


@pytest.mark.parametrize(
    ("when", "has_time"),
    [("round 4", True), ("Boss falls or round 4", True), ("Boss falls and round 4", False)],
)
def test_bots_play_for_time_only_if_time_is_enough(when, has_time):
    state = loaded("combo", goal=goals(when)).start()
    assert duty_of(state, state.fighters[0]).purpose.has_time is has_time


@pytest.mark.parametrize(("guards_health", "target"), [(3, "Guard"), (500, "Captor")])
def test_a_bot_fells_a_frail_guard_but_otherwise_draws_the_shield(guards_health, target):
    others = ("Captor", {}), ("Guard", {})
    tables = tables_of(loaded("fireball", *others, goal=goals("Captor falls")))
    tables["rules"] = {"teamwork": True}
    tables["fighter"][-1]["hp"] = guards_health
    state = from_tables(tables, "guarded").start()
    _, among = STRATEGIST.consider(state, hero := state.fighters[0], duty_of(state, hero))
    assert min(among, key=lambda each: each.health).name == target


def test_the_dam_is_lost_with_the_doctor():
    table = Table.new(load("hostage-on-the-dam"), seed=1)
    table.do("kill Doctor Quince")
    assert table.view().winner == "Copper Army"


@every_game
def test_balancing_leaves_bystanders_alone(system):
    assert {each.fighter for each in scaling(loaded(system, KID), "Heroes", 2, 2)} == {"Boss"}


@pytest.mark.parametrize("name", ["hostage-on-the-dam", "the-marsh-beacon", "out-of-the-mine"])
def test_a_bundled_scene_comes_to_each_of_its_endings(name):
    assert all(each.rate for each in simulate(load(name), 40, seed=1).endings)
    assert not about_goals(encounter(name))


def test_a_bot_has_no_deadline_once_its_countdown_is_cancelled():
    bang = {"name": "Bang", "when": "round 4", "countdown": True}
    table = stage("zt", cue=[bang], goal=goals("Boss falls", "after Bang"))

    def deadline():
        return duty_of(table.state, table.state.fighters[0]).purpose.deadline

    assert deadline() == 4
    table.do("cancel cue Bang")
    assert deadline() == inf
    table.do("undo")
    assert deadline() == 4


@pytest.mark.parametrize("system", SYSTEMS.entries.values(), ids=SYSTEMS.entries)
def test_fights_go_the_same_from_past_their_opening(system, monkeypatch):
    monkeypatch.setattr("kiai.bots.unattended.DECISIONS_PER_FIGHTER", 20)
    gone_on = 0
    for seed in range(20):
        scene = invent(Random(seed), system, fighters=3, scenes=1)[0]
        onward, bots = scene.past_the_opening(), dict.fromkeys(scene.sides, "tactician")
        gone_on += onward.start() != scene.start()
        assert play_batch(onward, bots, 1, range(2)) == play_batch(scene, bots, 1, range(2))
    assert gone_on


@pytest.mark.parametrize(("dex", "goes_back"), [(20, True), (40, False)])
def test_a_bot_leaves_a_rings_edge_unless_a_foe_acts_twice_as_often(dex, goes_back):
    changes = {"Ann": {"dex": 20}, "Boss": {"dex": dex}}
    state = loaded("fireball", changes=changes, zone=[{"name": "Ring", "ring": True}]).start()
    (ann := state.fighters[0]).way = Whereabouts(pushed=AT_THE_EDGE)
    verb, _ = STRATEGIST.consider(state, ann, duty_of(state, ann))
    assert verb == (HeadFor(0) if goes_back else None)


def test_a_duty_follows_a_change_of_side_and_a_burden_that_falls():
    kid = "Kid", {"bystander": True, "side": "Heroes", "with": "Ann"}
    state = loaded("zt", kid, goal=goals("Kid reaches Ship", "Bo falls"), zone=[NEAR]).start()
    ann, bo, _, burden = state.fighters
    assert (duty_of(state, ann).errand, duty_of(state, bo).is_a_ward) == (0, True)
    burden.out, bo.side = "knocked out", "Foes"
    assert (duty_of(state, ann).errand, duty_of(state, bo).is_a_ward) == (None, False)
