"""The lines that every game's saga has, and a fight's guarantees for them."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from kiai.encounter.checking import check
from kiai.errors import AlreadyAnswered, SaveError
from kiai.saga.saga import Saga
from kiai.systems import SYSTEMS
from tests.saga.campaign import PLAIN, Campaign, against, every_game


@pytest.fixture
def saga(tmp_path):
    return Campaign.of(tmp_path, "zt", "Rook", "Bo", "Smith, John")


def xp(saga):
    return [each.xp for each in saga.view().characters]


@every_game
def test_a_new_saga_has_the_house_switches_and_says_so(tmp_path, system):
    saga = Campaign.of(tmp_path, system)
    house = SYSTEMS[system].growth.switches
    rules = saga.view().rules
    assert (rules["teamwork"], rules.get("lethal", False)) == (True, False)
    assert rules.get("move_thru", "add") == "add"
    with saga.reading() as reader:
        first = reader.chronicle(saga.player("Rook"), 9).entries[-1].events[0].text
    assert all(key.replace("_", " ") in first for key in house)


def test_a_saga_never_overwrites(saga):
    with pytest.raises(SaveError, match="never overwrites"):
        Saga.new(saga.folder, SYSTEMS["combo"])
    assert saga.view().system == "zt"


@pytest.mark.parametrize(
    ("line", "awarded"),
    [
        ("xp party 40", [40, 40, 40]),
        ("xp Rook,Bo 5", [5, 5, 0]),
        ("XP Rook, Bo 1,000 for holding the ford", [1_000, 1_000, 0]),
        ("xp smith, john 40xp", [0, 0, 40]),
        ("award “Bo” +5 XP: well played", [0, 5, 0]),
    ],
)
def test_awards_as_people_type_them(saga, line, awarded):
    saga.type(line)
    assert xp(saga) == awarded


@pytest.mark.parametrize("line", ["xp Rook 5, Bo 10", "xp Rook 10 000"])
def test_a_second_amount_is_not_taken_for_a_reason(saga, line):
    assert "one amount" in saga.refusal(line)


def test_a_name_needs_no_full_stop(saga):
    saga.type("set bo name Mr. Satan", "xp mr satan 5", "raise mr satan 2 points of hits")
    assert xp(saga) == [0, 3, 0]


def test_an_encounters_table_that_stands_over_the_sagas_is_announced(saga):
    saga.do("define it", files=lambda _: {"technique": [{"name": "Solar Flare", "cost": 0}]})
    with saga.reading() as reader:
        party = reader.party()
    encounter = against("zt", technique=[{"name": "Solar Flare", "cost": 9}])(party)
    assert any("its own Solar Flare" in each for each in check(encounter, party).warnings)


def test_taking_back_more_than_one_of_them_has_changes_nobody(saga):
    saga.type("xp party 10", "xp rook 10")
    assert "Bo has 10 XP" in saga.refusal("xp party -15")
    saga.type("xp party -10")
    assert xp(saga) == [10, 0, 0]


@pytest.mark.parametrize(
    "line",
    ["xp rook 5", "rest rook", "set rook hits 9", "train rook 1 year", "undo", "add a.toml",
     "retire rook", "rule lethal true", "raise bo hits", "learn bo flight", "raise party hits",
     "learn rook Super Saiyan", "give rook Senzu Bean"],
)  # fmt: skip
def test_a_player_has_only_their_own_lines_for_their_own_character(saga, line):
    saga.type("xp party 100")
    assert saga.refusal(line, by="Rook")


def test_a_player_gives_only_what_they_carry(saga):
    saga.type("give rook 3 senzu beans")
    saga.type("give bo 2 senzu bean", by="Rook")
    assert [saga[name].sheet["items"][0]["count"] for name in ("Rook", "Bo")] == [1, 2]
    assert "has only 1" in saga.refusal("give bo 2 senzu bean", by="Rook")
    saga.fight()
    assert "open episode" in saga.refusal("give bo senzu bean", by="Rook")


def test_only_the_gm_gives_by_dice(saga):
    saga.type("give rook 1d2+10 senzu beans")
    assert saga["Rook"].sheet["items"][0]["count"] in (11, 12)
    assert "whole number" in saga.refusal("give bo 1d2 senzu beans", by="Rook")


def test_a_character_keeps_their_player_whatever_their_name(saga):
    rook = saga.player("Rook")
    saga.type("set rook name Raven")
    assert saga.player("Raven") == rook
    assert "taken" in saga.refusal("set raven name bo")
    assert "whole party" in saga.refusal("set raven name Party")


@every_game
def test_one_who_is_past_the_limits_is_taken_with_a_warning(tmp_path, system):
    saga = Campaign.of(tmp_path, system)
    strong = {key: 99 if type(each) is int else each for key, each in PLAIN[system].items()}
    [warning] = saga.add({"name": "Titan", **strong}).notes
    assert "past a new character's limits" in warning
    assert saga["Titan"]


def test_only_those_who_are_there_and_standing_join_a_fight(saga):
    saga.type("away bo", "set smith hits 0")
    assert [each.name for each in saga.fight().view().fighters] == ["Road Thug", "Rook"]
    saga.type("discard", "back bo", "rest party", "retire rook")
    names = [each.name for each in saga.fight().view().fighters]
    assert names == ["Road Thug", "Bo", "Smith, John"]


def test_every_line_can_be_undone_and_redone(saga):
    lines = "xp party 50", "raise rook hits 9", "give bo senzu", "retire bo", "title Onward"
    states = [saga.view()]
    for line in lines:
        saga.type(line)
        states.append(saga.view())

    def matter(view):
        return view.title, view.characters

    for word, expected in (("undo", states[-2::-1]), ("redo", states[1:])):
        for state in expected:
            saga.type(word)
            assert matter(saga.view()) == matter(state)
    assert saga.refusal("redo")


def test_the_sagas_own_technique_is_learnt_and_serves_in_every_episode(saga):
    mend = {"technique": [{"name": "Mend", "heals": 30}]}
    saga.do("define own.toml", files=lambda _: mend)
    saga.type("learn rook mend", "set rook hits -50")
    table = saga.fight()
    while table.view().waiting_on != "Rook":
        table.do("pass")
    table.do("use mend rook")
    assert table.view().fighters[1].meters["hits"].now == 130


def test_two_writers_lose_nothing(saga):
    def award(name):
        for _ in range(15):
            Saga(saga.folder).do(f"xp {name} 1")

    with ThreadPoolExecutor() as pool:
        list(pool.map(award, ["rook", "party", "bo"]))
    assert xp(saga) == [30, 30, 15]


def test_a_command_for_an_older_revision_is_refused(saga):
    seen = saga.view().revision
    saga.type("xp rook 5")
    with pytest.raises(AlreadyAnswered):
        saga.command("undo", {}, revision=seen)
    assert xp(saga) == [5, 0, 0]


@pytest.mark.parametrize(
    ("change", "trouble"),
    [
        ("PRAGMA user_version = 3", "newer Kiai"),
        ("UPDATE entry SET state_version = 3", "newer Kiai"),
        ("UPDATE entry SET moment = x'00'", "damaged"),
        ("PRAGMA application_id = 7", "not a Kiai saga"),
    ],
)
def test_a_newer_or_damaged_journal_is_refused_and_left_as_it_is(saga, change, trouble):
    with closing(sqlite3.connect(file := saga.folder / "journal.sqlite")) as journal, journal:
        journal.execute(change)
    before = file.read_bytes()
    with pytest.raises(SaveError, match=trouble):
        saga.do("xp rook 5")
    assert file.read_bytes() == before


def test_an_older_zt_saga_is_offered_what_a_new_one_starts_with(tmp_path):
    saga = Campaign.of(tmp_path, "zt")

    def on_offer():
        with saga.reading() as reader:
            return reader.switches_on_offer

    assert on_offer() == {}
    saga.type("rule self_stop off", "rule fall_cap none")
    assert on_offer() == {"self_stop": "true", "fall_cap": "60"}
    saga.command("rule", on_offer())
    assert (saga.view().rules["self_stop"], saga.view().rules["fall_cap"]) == (True, 60)
