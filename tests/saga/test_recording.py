"""What an episode leaves behind."""

import pytest

from kiai.errors import AlreadyAnswered, Refused
from tests.saga.campaign import A_FIGURE, Campaign, every_game


def fighter(table, name):
    return next(each for each in table.view().fighters if each.name == name)


@every_game
def test_wounds_and_items_are_the_same_in_the_next_episode_after_a_restart(tmp_path, system):
    saga = Campaign.of(tmp_path, system)
    saga.type("give rook 2 senzu bean")
    table = saga.fight("set rook health 1")
    while table.view().waiting_on != "Rook":
        table.do("pass")
    for line in ("use senzu bean rook", "set rook health -7", "give bo senzu bean", "end party"):
        table.do(line)
    assert "Spends 1 Senzu Bean, leaving 1" in saga.type("record")
    later = Campaign(saga.folder)
    assert fighter(later.fight(), "Rook").meters == later["Rook"].meters
    assert later.health("Rook").max - later.health("Rook").now == 7
    assert [later[name].sheet["items"][0]["count"] for name in ("Rook", "Bo")] == [1, 1]


@every_game
def test_a_discarded_episode_leaves_the_party_as_it_was(tmp_path, system):
    saga = Campaign.of(tmp_path, system)
    before = saga.view()
    saga.fight("set party health 1", "give rook senzu bean", "set bo name Bob")
    saga.type("discard")
    assert (saga.view().characters, saga.view().episodes) == (before.characters, [])


@every_game
def test_the_fallen_stay_and_join_no_fight_until_they_have_rested(tmp_path, system):
    saga = Campaign.of(tmp_path, system)
    saga.episode("set bo health 0")
    assert (saga["Bo"].out, saga["Rook"].out) == (True, False)
    assert "Bo" not in saga.fight().view().played
    saga.type("discard", "rest bo")
    assert "Bo" in saga.fight().view().played


def test_the_dead_wait_for_revive(tmp_path):
    saga = Campaign.of(tmp_path, "zt", hits=1, defense=0)
    saga.type("rule lethal true")
    killer = {"sheet": "Viceroy Umbel"}
    saga.fight("auto all", fighter=[killer])
    saga.type("record")
    assert [each.dead for each in saga.view().characters] == [True, True]
    assert "revive" in saga.refusal("rest party")
    saga.type("revive rook")
    assert [each.out for each in saga.view().characters] == [False, True]


@every_game
def test_forms_and_conditions_end_and_the_gms_changes_stay_beside_purchases(tmp_path, system):
    saga, key = Campaign.of(tmp_path, system), A_FIGURE[system]
    was = saga["Rook"].sheet[key]
    table = saga.fight(f"set rook {key} +2", "condition rook stunned", "modifier rook +3")
    saga.type("level rook" if system == "fireball" else "xp rook 100", f"raise rook {key}")
    table.do("end party")
    assert f"goes from {was + 1} to {was + 3}" in saga.type("record")
    assert saga["Rook"].sheet[key] == was + 3
    assert saga.fight()._now()[1].state.fighters[1].effects == ()


def test_a_form_leaves_no_figure_behind(tmp_path):
    form = {"name": "Big", "takes": "free", "percent": {"physical": 100, "hits": 100}}
    saga = Campaign.of(tmp_path, "zt", forms=[form])
    before, table = saga["Rook"], saga.fight()
    while table.view().waiting_on != "Rook":
        table.do("pass")
    table.do("transform big")
    table.do("end party")
    saga.type("record")
    assert (saga["Rook"].sheet, saga.health("Rook").max) == (before.sheet, 150)


def test_an_episode_is_recorded_once_when_it_is_over_and_as_it_was_previewed(tmp_path):
    saga = Campaign.of(tmp_path, "combo")
    table = saga.fight()
    assert "not over" in saga.refusal("record")
    with pytest.raises(Refused, match="still open"):
        saga.fight()
    table.do("end party")
    seen = table.view().revision
    table.do("set rook hp 3")
    with pytest.raises(AlreadyAnswered):
        saga.command("record", {"seen": seen})
    saga.type("record 25")
    assert "No episode is open" in saga.refusal("record 25")
    assert (saga["Rook"].xp, saga.health("Rook").now) == (25, 3)


def test_undoing_a_recording_opens_the_episode_again(tmp_path):
    saga = Campaign.of(tmp_path, "combo")
    saga.episode("set rook hp 3")
    saga.type("undo")
    [episode] = saga.view().episodes
    assert (episode.recorded, episode.winner, saga.health("Rook").now) == (False, "Party", 40)


def test_one_who_is_renamed_removed_or_turned_is_still_who_they_were(tmp_path):
    saga = Campaign.of(tmp_path, "zt", "Rook", "Bo", "Cy", "Di")
    saga.episode(
        "set rook name Raven", "set bo hits 9", "remove bo", "set cy side Foes", "add Ed like=di"
    )
    assert [each.name for each in saga.view().characters] == ["Raven", "Bo", "Cy", "Di"]
    assert (saga.health("Bo").now, saga["Bo"].out) == (9, False)
    assert fighter(saga.fight(), "Cy").side == "Party"


def test_a_technique_that_was_given_comes_home_with_its_table_and_no_other_does(tmp_path):
    saga = Campaign.of(tmp_path, "zt")
    techniques = [{"name": name, "heals": 5} for name in ("Mend", "Villain's Secret")]
    saga.episode("give rook mend", technique=techniques)
    assert saga["Rook"].sheet["own"] == {"technique": [{"name": "Mend", "heals": 5}]}
    assert saga["Rook"].sheet["techniques"] == ["Mend"]


def test_a_body_that_is_cleared_off_the_board_is_still_dead(tmp_path):
    saga = Campaign.of(tmp_path, "zt", hits=1, defense=0)
    saga.type("rule lethal true")
    saga.fight("auto all", "remove rook", "narrate Dust.", fighter=[{"sheet": "Viceroy Umbel"}])
    saga.type("record")
    assert saga["Rook"].dead


@every_game
def test_one_who_leaves_the_fight_keeps_the_meters_that_it_showed(tmp_path, system):
    saga = Campaign.of(tmp_path, system)
    table = saga.fight("set rook health -5")
    shown = fighter(table, "Rook").meters
    table.do("remove rook")
    table.do("end party")
    saga.type("record")
    assert (saga["Rook"].meters, saga["Rook"].out) == (shown, False)


def test_one_who_has_split_keeps_their_things_whichever_body_falls(tmp_path):
    saga = Campaign.of(tmp_path, "combo", "Rook", agility=9, abilities=["Multi-Form"])
    saga.type("give rook 2 senzu")
    lines = "multi-form", "set Rook spirit 6", "give Rook 2 3 senzu", "set Rook hp 0"
    saga.episode(*lines)
    rook = saga["Rook"]
    assert (rook.sheet["items"][0]["count"], rook.sheet["spirit"], rook.out) == (5, 6, False)


def test_an_encounters_change_to_a_bundled_item_stays_in_that_encounter(tmp_path):
    saga = Campaign.of(tmp_path, "zt")
    saga.episode("give rook senzu", item=[{"name": "Senzu Bean", "heals": 1}])
    with saga.reading() as reader:
        assert reader.tables() == {}
    assert saga["Rook"].sheet["items"][0]["name"] == "Senzu Bean"


def test_the_partys_side_keeps_its_spelling_beside_an_ally(tmp_path):
    saga = Campaign.of(tmp_path, "zt")
    saga.episode(fighter=[{"sheet": "Bounty Hunter", "side": "party"}, {"sheet": "Road Thug"}])
    assert saga.view().episodes[0].winner == "Party"


@every_game
def test_an_episode_records_who_fled_died_or_never_came(tmp_path, system):
    saga = Campaign.of(tmp_path, system, "Rook", "Bo", "Cy")
    thug = {"sheet": "Road Thug", "count": 2}
    late = [thug | {"name": "Spy", "count": 1, "enters": "round 9"}, {"name": "Cy", "enters": "gm"}]
    cue = {"name": "Run", "when": "the GM says", "who": "Bo", "leaves": True}
    told = saga.episode("kill road thug 1", "cue run", fighter=[thug, *late], cue=[cue])
    assert "Bo: Fled." in told
    saga.type("set bo name Bob")
    [episode], [as_told] = saga.view().episodes, saga.view(saga.player("Rook")).episodes
    assert (episode.fled, episode.died) == (["Bob"], ["Road Thug 1"])
    assert (episode.never_came, as_told.never_came) == (["Spy", "Cy"], ["Cy"])
