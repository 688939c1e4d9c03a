"""Goals, arrivals, cues, bystanders and zones, in each game."""

from random import Random

import pytest

from kiai.bots.random_bot import RandomBot
from kiai.kernel.dice import SeededDice
from kiai.kernel.fight import Fight
from kiai.kernel.when import ANYTHING
from kiai.systems import SYSTEMS
from kiai.systems.zt.rules.grabs import Grab
from kiai.table.seats import Viewer
from tests.fights import pauses
from tests.scenes.stage import every_game, names, stage, to_round, to_turn_of
from tests.stress.inventing import invent
from tests.table.evening import Evening

LATE = "Late", {"enters": "round 3"}
HOSTAGE = "Kid", {"bystander": True, "health": 5, "with": "Boss"}
SHIP = {"name": "Ship", "at": [0, 1], "radius": 1}


def cue(name, when, **keys):
    return {"name": name, "when": when, "say": f"{name}!", **keys}


def goal(side, when, **keys):
    return {"side": side, "when": when, **keys}


def ending(table):
    return (each := table.view().ending) and (each.winner, each.reason, each.goal)


@every_game
def test_a_goal_on_a_round_counts_down_and_ends_the_fight(system):
    table = stage(system, goal=[goal("Heroes", "round 3", name="Last")])
    assert list(map(str, table.view(Viewer()).countdowns)) == ["Last: 2 rounds to go"]
    to_round(table, 3)
    assert ending(table) == ("Heroes", "goal", "Last")


@every_game
def test_an_arrival_is_unseen_until_it_comes_and_then_takes_turns(system):
    table = stage(system, ("Late", {"enters": "round 2", "side": "Heroes"}))
    assert "Late" not in names(table.view(table.player("Ann")))
    assert (table.view().waiting, table.view(table.player("Ann")).waiting) == (("Late",), ())
    assert table.view(table.player("Late")).on_their_way == ("Late",)
    assert "Late enters the fight" in to_round(table, 2)
    to_turn_of(table, "Late")
    assert table.state.round == 2


@every_game
def test_a_wave_does_not_end_before_it_has_come(system):
    table = stage(system, LATE, ("Later", {"enters": "round 4"}))
    table.type("set boss health 0")
    assert not table.view().over
    assert table.view().waiting == ("Later",)


@every_game
def test_one_fall_that_wins_and_loses_settles_and_then_has_the_first_ending(system):
    blast = cue("Blast", "gm", who="everyone in Pit", damage=500)
    pit = {"name": "Pit", "at": [2, 0], "radius": 0}
    goals = [goal("Foes", "Kid falls"), goal("Heroes", "Boss falls")]
    table = stage(system, HOSTAGE, zone=[pit], cue=[blast], goal=goals)
    if system == "fireball":
        to_turn_of(table, "Boss")
        table.type("head for pit")
    table.type("cue blast")
    assert table["Boss"].out
    assert ending(table) == ("Foes", "goal", "Kid falls")


@every_game
def test_a_goal_waits_for_no_further_move(system):
    won = goal("Heroes", "Ann reaches Ship and Boss falls")
    table = stage(system, ("Guard", {}), zone=[SHIP], goal=[won])
    to_turn_of(table, "Ann")
    if "Ship" not in table["Ann"].zones:
        table.type("head for ship")
    assert not table.view().over
    table.type("kill boss")
    assert ending(table)[:2] == ("Heroes", "goal")


@every_game
@pytest.mark.parametrize("lines", [["set boss health 0"], ["kill boss"], ["cue poison"]])
def test_any_fall_counts(system, lines):
    poison = cue("Poison", "gm", who="Boss", damage=99, gives="poisoned")
    table = stage(system, ("Guard", {}), cue=[poison, cue("Rage", "Boss falls")])
    assert (table.type(*lines) + to_round(table, 3)).count("Rage!") == 1


@every_game
def test_one_who_flees_has_not_fallen_and_takes_their_bystander(system):
    table = stage(system, HOSTAGE, ("Guard", {}), goal=[goal("Heroes", "Boss falls")])
    to_turn_of(table, "Boss")
    assert "Kid goes too" in table.type("flee")
    assert not table.view().over


@every_game
def test_cues_that_undo_each_other_fire_once_each(system):
    cues = [
        cue("Up", "Boss at half health", who="Boss", heals="all"),
        cue("Down", "start or after Up", who="Boss", damage=60),
    ]
    table = stage(system, cue=cues)
    told = table.told() + to_round(table, 2)
    assert (told.count("Up!"), told.count("Down!"), table.health("Boss")) == (1, 1, 100)


@every_game
def test_a_cue_fires_again_after_undo_with_the_same_dice_and_survives_a_restart(system, tmp_path):
    cues = [
        cue("One", "Boss at half health", who="Heroes", damage="4d6"),
        cue("Two", "1 round after One"),
    ]
    table = stage(system, cue=cues, path=tmp_path / "scene.kiai")
    first = table.type("set boss health 50")
    table.type("undo")
    assert table.health("Ann") == 100
    assert table.type("set boss health 50") == first
    table.close()
    with Evening.open(tmp_path / "scene.kiai") as again:
        to_round(again, 3)
        assert (again.told().count("One!"), again.told().count("Two!")) == (1, 1)


@every_game
def test_an_amendment_that_takes_the_cause_away_takes_the_cue_with_it(system):
    table = stage(system, LATE, cue=[cue("Rage", "Boss at half health", who="Ann", damage=9)])
    table.type("set boss health 50")
    wound = table.revision
    to_round(table, 2)
    table.type(f"amend {wound} set boss health 90", "amend accept")
    assert (table.health("Ann"), table.state.round) == (100, 2)


@every_game
def test_an_arrival_rolls_their_own_real_dice(system):
    table = stage(system, LATE)
    table.type("dice late real")
    assert "Late enters" in table.type("bring in late")
    for _ in range(40):
        if table.waiting_on == "Late":
            break
        table.do("auto" if table.view().question.dice else "pass")
    assert table.waiting_on == "Late"


@every_game
def test_a_repeating_cue_goes_on_until_it_is_cancelled(system):
    table = stage(system, cue=[cue("Quake", "every 2 rounds", countdown=True)])
    assert to_round(table, 5).count("Quake!") == 2
    assert list(map(str, table.view(Viewer()).countdowns)) == ["Quake: next round"]
    table.type("cancel cue quake")
    assert "Quake!" not in to_round(table, 7)
    assert (table.view().countdowns, table.view().to_come) == ((), ())


@every_game
def test_a_cue_transforms_reverts_turns_and_dismisses(system):
    effects = {"Ape": {"transform": "Great Ape"}, "Cut": {"revert": True}}
    effects |= {"Turn": {"joins": "Heroes"}, "Go": {"leaves": True}}
    cues = [cue(name, "gm", who="Boss", **keys) for name, keys in effects.items()]
    table, seen = stage(system, ("Guard", {}), cue=cues), []
    for name in effects:
        table.type(f"cue {name}")
        seen.append((table["Boss"].form, table["Boss"].side, table["Boss"].out))
    assert seen == [
        ("Great Ape", "Foes", False),
        ("", "Foes", False),
        ("", "Heroes", False),
        ("", "Heroes", True),
    ]


@every_game
def test_a_rename_in_play_is_followed(system):
    table = stage(system, ("Guard", {}), zone=[SHIP], goal=[goal("Heroes", "Boss reaches Ship")])
    table.type("set boss name Kohl", "set ship name Ark", "set guard name Boss")
    assert [each.name for each in table.view().goals] == ["Kohl reaches Ark"]


@every_game
def test_a_bystander_takes_no_turn_and_keeps_no_side_standing(system):
    table = stage(system, ("Kid", {"bystander": True, "side": "Foes"}))
    assert "Kid" not in table.view().order
    table.type("kill boss")
    assert ending(table) == ("Heroes", "standing", None)


@every_game
def test_the_gms_death_is_taken_back_by_revive(system):
    table = stage(system, ("Guard", {}))
    table.type("kill guard")
    assert table["Guard"].conditions == ("dead",)
    table.type("revive guard")
    assert not table["Guard"].out


@every_game
def test_a_zone_gives_its_condition_only_while_one_is_inside(system):
    gas = {"name": "Gas", "at": [0, 2], "radius": 1, "gives": "blinded"}
    table = stage(system, zone=[gas, {"name": "Air", "at": [0, -2], "radius": 1}])
    for round, (zone, is_blind) in enumerate((("gas", True), ("air", False)), start=1):
        to_round(table, round)
        to_turn_of(table, "Ann")
        table.type(f"head for {zone}")
        assert any("blinded" in each for each in table["Ann"].conditions) == is_blind


def test_with_no_board_two_heavy_blows_put_one_out_of_the_ring():
    slam = {"name": "Slam", "damage": 25, "strike": 100}
    ring = [{"name": "Ring", "ring": True}]
    table = stage("fireball", changes={"Ann": {"techniques": [slam]}}, zone=ring)
    for told in ("driven to the edge", "Boss is out of the ring"):
        to_turn_of(table, "Ann")
        since = table.revision
        table.type("use slam boss")
        to_turn_of(table, "Bo")
        assert told in table.told(since=since)


@pytest.mark.parametrize("system", ["zt", "combo"])
def test_whoever_is_on_the_ground_outside_the_ring_is_out(system):
    table = stage(system, zone=[{"name": "Ring", "ring": True, "at": [0, 0], "radius": 3}])
    assert not table.type("place boss 3 0").count("out of the ring")
    table.type("place boss 4 0")
    assert ending(table)[0] == "Heroes"


@pytest.mark.parametrize("system", SYSTEMS.entries.values(), ids=SYSTEMS.entries)
def test_judging_only_after_a_change_misses_nothing(system):
    def story(encounter, seed, *, always):
        fight = Fight(system, encounter.start(), SeededDice(seed), [])

        def stir():
            fight.state.changes |= ANYTHING * always

        for _ in pauses(fight, RandomBot(seed), 150, stir):
            pass
        return [event.text for event in fight.events]

    for seed in range(25):
        encounter = invent(Random(seed), system, fighters=3, scenes=1)[0]
        assert story(encounter, seed, always=False) == story(encounter, seed, always=True)


@every_game
def test_a_side_reaches_a_zone_without_the_hostage_whom_a_foe_holds(system):
    hostage = "Kid", HOSTAGE[1] | {"side": "Heroes"}
    ship = {"name": "Ship", "at": [0, 0], "radius": 1}
    goals = [goal("Heroes", "Heroes reaches Ship and round 2")]
    table = stage(system, hostage, changes={"Boss": {"at": [9, 0]}}, zone=[ship], goal=goals)
    for name in ("Ann", "Bo") if system == "fireball" else ():
        to_turn_of(table, name)
        table.do("head for ship")
    to_round(table, 2)
    assert ending(table)[:2] == ("Heroes", "goal")


@every_game
@pytest.mark.parametrize(("when", "speaks"), [("at half health", False), ("falls", True)])
def test_the_fallen_speak_only_their_last_words(system, when, speaks):
    table = stage(system, ("Thug", {}), cue=[cue("Boast", f"Boss {when}", speaker="Boss")])
    table.do("kill boss")
    assert ("Boast!" in table.told()) is speaks


@every_game
@pytest.mark.parametrize("countdown", [True, False])
def test_a_goal_goes_with_its_cancelled_countdown_but_betrays_no_other_cue(system, countdown):
    cues, goals = [cue("Flier", "round 3", countdown=countdown)], [goal("Foes", "after Flier")]
    table = stage(system, cue=cues, goal=goals)
    table.do("cancel cue flier")
    assert len(table.view(Viewer()).goals) == (0 if countdown else 1)


@every_game
def test_nobody_is_asked_to_wait_once_poison_has_felled_the_last_of_the_stunned(system):
    venom = {"name": "venom", "each_round": {"health": -1000}}
    cues = [cue("Gas", "start", who="everyone", gives=["stunned", "venom"])]
    assert ending(stage(system, cue=cues, condition=[venom])) == (None, "standing", None)


def test_a_bystander_who_is_raised_gives_way_to_whoever_has_taken_their_space():
    kid = "Kid", {"bystander": True, "health": 5, "at": [5, 5]}
    table = stage("combo", kid, cue=[cue("Balm", "the GM says", who="Kid", heals="all")])
    table.type("set kid hp 0", "place ann 5 5", "cue balm")
    ann, *_, kid = table.state.fighters
    assert (ann.at, kid.out) == ((5, 5), "")
    assert kid.at != ann.at


def test_a_bot_does_not_grab_at_someone_whom_a_friend_holds():
    table = stage("zt", goal=[goal("Heroes", "Boss is pinned")])
    to_turn_of(table, "Bo")
    ann, _, boss = (state := table.state).fighters
    ann.holding, boss.held_by = boss.id, ann.id
    assert not state.question.why_not(state, table.system.tactician(state, state.question))


@pytest.mark.parametrize(
    ("boss", "grabs"), [({"defense": 500}, True), ({"now": {"hits": 1}}, False)]
)
def test_in_a_ring_a_bot_grabs_at_once_unless_a_blow_does_more(boss, grabs):
    wrestler = {"fighting": 60, "physical": 14, "techniques": ["flight"]}
    ring = {"name": "Ring", "ring": True, "at": [0, 0], "radius": 6}
    table = stage("zt", changes={"Bo": wrestler, "Boss": boss}, zone=[ring])
    to_turn_of(table, "Bo")
    verb = table.system.tactician(table.state, table.state.question)
    assert isinstance(verb, Grab) == grabs


@every_game
def test_an_ending_keeps_the_words_in_which_it_was_told(system):
    table = stage(system, ("Guard", {}), goal=[goal("Heroes", "any of Foes falls")])
    table.type("set boss health 0", "set boss side Heroes", "set guard side Heroes")
    assert ending(table) == ("Heroes", "goal", "Any of Foes falls")


@pytest.mark.parametrize("system", ["combo", "fireball"])  # in ZT, Hits come back each round
def test_each_mark_of_health_is_noticed_by_the_wound_that_passes_it(system):
    hits = [cue(f"Hit {n}", f"round {n}", who="Boss", damage=30) for n in (2, 3, 4)]
    marks = [cue(f"At {n}", f"Boss at {n}% health") for n in (50, 10)]
    table = stage(system, cue=[*hits, *marks])
    key = table.state.fighters[0].health_key
    table.type(f"set boss max {key} 100", "set boss health 100")
    told = [to_round(table, number) for number in (2, 3, 4)]
    assert [("At 50!" in each, "At 10!" in each) for each in told] == [
        (False, False),
        (True, False),
        (False, True),
    ]


def test_a_change_of_grid_changes_who_is_in_a_zone():
    zone = {"name": "Pit", "at": [0, 0], "radius": 2}
    table = stage("combo", changes={"Boss": {"at": [2, 2]}}, zone=[zone], rules={"grid": "square"})
    assert table.state.fighters[2].zones == (0,)
    table.type("rule grid hex")
    assert table.state.fighters[2].zones == ()
    table.type("undo", "place ann 2 1")
    assert table.state.fighters[0].zones == (0,)


@pytest.mark.parametrize(
    ("say", "words"),
    [("Run.", "says “Run.” and Boss"), ("Run", "says “Run”, and Boss")],
)
def test_a_cue_reads_as_a_sentence_however_its_words_end(say, words):
    table = stage("zt", cue=[cue("Exit", "round 9", who="Boss", leaves=True) | {"say": say}])
    [coming] = table.view().to_come
    assert words in str(coming)


def test_a_fusion_that_carries_a_bystander_out_of_a_zone_lifts_its_condition():
    twin = {"techniques": ["fusion"], "power_level": 10, "fighting": 6}
    kid = "Kid", {"bystander": True, "health": 50, "with": "Bo", "side": "Heroes"}
    pit = {"name": "Pit", "at": [3, 0], "radius": 2, "gives": "poisoned"}
    changes = {"Ann": twin, "Bo": twin, "Boss": {"at": [30, 0]}}
    table = stage("zt", kid, changes=changes, zone=[pit])
    assert table.state.fighters[3].bears("poisoned")
    to_turn_of(table, "Ann")
    assert "Kid is out of Pit" in table.type("fuse bo", "agree")
    assert not table.state.fighters[3].bears("poisoned")


@every_game
def test_a_cue_that_repeats_does_so_in_each_round_in_which_its_alternative_holds(system):
    table = stage(system, cue=[cue("Roar", "every 9 rounds or Boss at 90% health")])
    table.type("set boss health 1")
    assert [to_round(table, number).count("Roar!") for number in (2, 3)] == [1, 1]


def test_a_bystander_whom_the_gm_adds_is_in_a_ring_that_is_on_no_board():
    table = stage("fireball", ("Kid", {"bystander": True}), zone=[{"name": "Ring", "ring": True}])
    table.type("add Kid")
    assert [each.zones for each in table.state.fighters if each.bystander] == [(0,), (0,)]


@every_game
def test_one_who_has_nobody_in_sight_is_still_given_buttons(system):
    table = stage(system)
    table.type("remove bo", "hide boss")
    to_turn_of(table, "Ann")
    with table.reading() as reader:
        assert reader.picker(table.player("Ann")).picks()
