import tomllib
from copy import copy

import pytest
import tomli_w

from kiai.encounter.loading import from_text
from kiai.kernel.powers.figures import apply_effects
from tests.fights import EXAMPLES, encounter
from tests.table.evening import Evening, combo, duel, fireball, zt


def squad():
    return Evening.of("zt", zt("Joe", 50, side="Heroes"), zt("Soldier", count=2, side="Army"))


@pytest.mark.parametrize(
    ("line", "hits"),
    [
        ("set joe hits 212", 212),
        ("SET Joe Hits to 212", 212),
        ("set joe hits=212", 212),
        ("set joe hits -30", 570),
        ("set joe hits −30", 570),
        ("set joe hits +30", 600),
        ("set joe max hits 100", 100),
    ],
)
def test_set_takes_a_value_or_a_change(line, hits):
    table = duel()
    table.type(line)
    assert table.health("Joe") == hits


@pytest.mark.parametrize("who", ["soldier", "soldiers", "army", "side army"])
def test_set_takes_a_group_or_a_side(who):
    table = squad()
    table.type(f"set {who} hits -100")
    assert [table.health(name) for name in ("Joe", "Soldier 1", "Soldier 2")] == [600, 500, 500]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("set joe hits 601", "can be at most 600"),
        ("set joe hitz 1", 'Did you mean "hits"?'),
        ("set joe hits", "Set hits to what?"),
        ("set joe physical 0", "at least 1"),
        ("set joe physical 13.5", "has a fraction"),
        ("set joe name bo", "is taken"),
        ("set jim hits 1", 'There is no fighter "jim"'),
        ("set scene objects none", '[scene] has no "objects"'),
        ("rule move_thru 3", "is not allowed"),
        ("revive joe", "still in the fight"),
        ("reopen", "not over"),
        ("add ninja", 'There is no "ninja" to copy'),
        ("add ninja mental=1", "physical: It is missing"),
        ("add 200 bo", "at most 200"),
        ("place joe 3", "two numbers"),
        ("remove joe now", 'fits nothing in "remove WHO"'),
        ("modifier joe high ground", "Give the amount"),
        ("condition joe dazed for 2 weeks", "is not allowed"),
    ],
)
def test_a_bad_edit_is_refused_with_its_cause(line, reason):
    assert reason in duel().refusal(line)


def test_a_sheet_figure_changes_what_is_derived_from_it():
    table = duel()
    table.type("set joe power +10", "set joe defense +5", "set joe techniques flight, iron skin")
    sheet = table.state.fighters[0].sheet
    assert (table["Joe"].meters["pool"].max, sheet.defense) == (50, 70)
    assert sheet.techniques == ("flight", "iron skin")


def test_a_sign_is_a_change_unless_it_follows_an_equals_sign():
    table = Evening.of("fireball", fireball("A", strike=5), fireball("B", strike=5))
    table.type("set a strike -3", "set b strike =-3", "set a str +20")
    a, b = table.state.fighters
    assert (a.strike_bonus, b.strike_bonus, a.hth_bonus) == (2, -3, 15)


def test_no_health_takes_a_fighter_out_and_some_brings_them_back():
    table = squad()
    table.type("set soldier 1 hits 0")
    assert table["Soldier 1"].out
    table.type("set soldier 1 hits +5")
    assert (table["Soldier 1"].out, table.health("Soldier 1")) == (False, 5)


def test_a_modifier_is_named_in_the_roll_that_it_touches_until_it_ends():
    table = duel()
    table.type("modifier joe +4 to attack High Ground for 1 phase")
    assert "+ 4 High Ground" in table.type("punch", "evade")
    table.type("pass")
    assert "High Ground" not in table.type("punch", "evade")


def test_a_modifier_to_every_roll_leaves_damage_alone():
    table = duel()
    told = table.type("modifier joe +400 luck", "punch", "take it")
    assert told.count("+ 400 luck") == 1
    assert "takes" in told


@pytest.mark.parametrize(
    ("typed", "label", "until", "left"),
    [
        ("dazed for 2 rounds", "dazed", "round", 2),
        ("dazed for Two Rounds.", "dazed", "round", 2),
        ("dazed for a turn", "dazed", "turn", 0),  # the one that is waiting to be taken
        ("dazed 1 round", "dazed", "round", 1),
        ("dazed, 3 phases", "dazed", "phase", 3),
        ("dazed (2 rounds)", "dazed", "round", 2),
        ("dazed for the next two turns", "dazed", "turn", 1),
        ("spoiling for another fight", "spoiling for another fight", "", 0),
        ("has 3 arms", "has 3 arms", "", 0),
        ('"spun round"', "spun round", "", 0),
    ],
)
def test_a_duration_is_read_as_people_type_it(typed, label, until, left):
    table = duel()
    table.type(f"condition joe {typed}")
    [effect] = table.state.fighters[0].effects
    assert (effect.label, effect.until, effect.left) == (label, until, left)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("condition joe dazed for some turns", 'Say how long as in "for 2 turns"'),
        ("condition joe dazed for several rounds", 'Say how long as in "for 2 rounds"'),
        ("condition joe dazed for two minutes", "minute"),
        ("modifier joe +2 evasion for 2 rounds", '"evasion" is a skill'),
    ],
)
def test_an_effect_that_would_not_do_what_it_says_is_refused(line, reason):
    assert reason in duel().refusal(line)


@pytest.mark.parametrize("odd_one", ["Guard 1", "Guard 3"])
def test_more_of_a_kind_are_as_most_of_them_are(odd_one):
    table = Evening.of("zt", zt("Joe"), zt("Guard", count=3, side="Army"))
    table.type(f"set {odd_one} side Joe", f"set {odd_one} physical 50", "add 2 guards")
    assert [(f.side, f.sheet.physical) for f in table.state.fighters[4:]] == [("Army", 13)] * 2


def test_a_meter_takes_an_equals_sign():
    table = duel()
    table.type("set joe hits =30")
    assert table.health("Joe") == 30


def test_clear_lifts_one_condition_or_all():
    table = duel()
    table.type("condition joe dazed", "condition joe wet", "modifier joe -1 tired", "clear joe wet")
    assert table["Joe"].conditions == ("dazed", "tired (-1 all)")
    table.type("clear joe")
    assert table["Joe"].conditions == ()


def test_the_scene_and_the_switches_change_from_now_on():
    table = duel()
    before = table.type("punch", "evade", "pass")
    table.type("set scene cover Moonlit Night", "rule wild_die false")
    assert "moonlit night" in table.type("punch", "evade")
    assert before in table.told()
    assert not table.state.rules.wild_die


def test_a_newcomer_comes_from_keys_or_from_a_sheet_beside_the_save(tmp_path):
    (tmp_path / "cass.toml").write_text('name = "Cass"\nagility = 4\n')
    table = Evening.of("combo", combo("A", 5), combo("B"), path=tmp_path / "fight.kiai")
    table.type(
        "add Old Man side=b agility=3 at=1,1 abilities=Kamehameha, Multi-Form",
        "add cass.toml side=A",
    )
    assert table.view().order == ("A", "Cass", "Old Man", "B")
    assert (table["Old Man"].side, table["Old Man"].at) == ("B", (1, 1))
    assert table.state.fighters[2].abilities == ("Kamehameha", "Multi-Form")


def test_place_moves_a_fighter_where_the_board_allows():
    table = Evening.of("combo", combo("A", 5), combo("B", at=[3, 0]))
    table.type("place a -4 2")
    assert table["A"].at == (-4, 2)
    assert "a space holds one" in table.refusal("place a 3 0")


def test_a_fight_is_ended_and_reopened_with_reinforcements():
    table = duel()
    table.type("set bo hits 0")
    assert table.view().winner == "Joe"
    assert "two sides" in table.refusal("reopen")
    table.type("add 2 bo", "reopen")
    assert table.waiting_on == "Joe"
    table.type("end bo")
    assert (table.view().over, table.view().winner) == (True, "Bo")


def test_a_player_may_not_edit():
    table = duel()
    for line in ("set joe hits 1", "undo", "auto all", "amend 1 before remove bo", "rolls"):
        assert "Only the GM" in table.refusal(line, table.player("Joe"))


@pytest.mark.parametrize("name", EXAMPLES)
def test_anyone_can_improvise_pass_surrender_or_change_sides(name):
    table = Evening.new(encounter(name), seed=1)
    first = table.state.fighters[table.state.stack[-1].who]
    skill = first.SKILLS[0]
    rival = table.state.foes(first)[0].name
    assert "(swings from a rope)" in table.type(f"improvise {skill} 7 swings from a rope")
    table.type("undo")
    assert f"against {rival}'s" in table.type(f"improvise {skill} against {rival}")
    table.type("undo", "surrender")
    assert table[first.name].conditions == ("surrendered",)
    table.type("undo", "change sides")
    assert table[first.name].side == table[rival].side


@pytest.mark.parametrize("name", EXAMPLES)
def test_survivors_are_carried_into_a_new_encounter_with_their_wounds(name):
    table = Evening.new(encounter(name), seed=2)
    table.do("auto all")
    foe = {"zt": zt, "combo": combo, "fireball": fireball}[table.system.id]("Newcomer")
    text = tomllib.loads(table.survivors())
    text["fighter"].append(foe)
    carried = from_text(tomli_w.dumps(text), "next").start().fighters[:-1]
    standing = table.state.standing()
    assert [each.name for each in carried] == [
        each.name for each in standing if each.part_of is None
    ]
    for before, after in zip(standing, carried, strict=False):
        key = before.health_key
        apply_effects(table.state, before := copy(before), ())
        assert after.meter(key).now == table.system.lasting_meters(table.state, before)[key]
