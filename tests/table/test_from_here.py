"""Simulating a fight from where it stands."""

import pytest

from kiai import Table, load, simulate
from kiai.sim.running import Simulator
from kiai.table.turning_point import look_back
from tests.table.evening import Evening, combo, fireball, zt


def from_here(table, fights=200):
    with table.reading() as fight:
        return simulate(fight.from_here(), fights, seed=1)


@pytest.mark.parametrize("system", ["zt", "combo", "fireball"])
def test_any_moment_can_be_played_on_from_and_the_fights_own_dice_stay_as_they_were(system):
    watched, alone = (Table.new(load(f"showdown-{system}"), seed=5) for _ in range(2))
    while not watched.view().over:
        if watched.view().revision % 7 == 0:
            assert from_here(watched, 1).unfinished == 0
        for table in (watched, alone):
            table.do("auto")
    assert watched.story() == alone.story()
    assert from_here(watched).win_rates[watched.view().winner].rate == 1


def test_real_dice_that_are_in_count_and_the_rest_are_rolled():
    def chance_after(face):
        twins = (fireball(name, hp=1, ki=0, dex=10, specials=[]) for name in ("Ann", "Bo"))
        table = Evening.of("fireball", *twins)
        attacker = table.waiting_on
        table.type("dice everyone real", "punch", str(face))
        assert table.view().question.dice
        return from_here(table).win_rates[attacker].rate

    assert chance_after(19) - chance_after(6) > 0.2


def test_whoever_has_been_removed_is_left_out():
    table = Evening.of("combo", combo("Ann"), combo("Bo"), combo("Cy"))
    table.type("remove cy")
    results = from_here(table, 10)
    assert [*results.wins] == [each.name for each in results.fighters] == ["Ann", "Bo"]


def test_only_the_gm_may_ask_who_will_win():
    table = Evening.of("zt", zt("Joe", 50, physical=90), zt("Bo", hits=1))
    table.type("open odds")
    assert "Joe 100%" in table.do("odds victory").notes[0]
    assert "Only the GM" in table.refusal("odds victory", table.player("Joe"))


def test_the_turning_point_is_the_entry_that_swung_the_chance_most():
    table = Evening.of("combo", combo("Ann", fighting=6, hp=60), combo("Bo"))
    table.type(*["pass"] * 20, "set bo fighting 30", *["pass"] * 20, "auto all")
    fortunes, words = look_back(table, Simulator(seed=1))
    assert "Bo's fighting" in words
    assert fortunes.turn.before < 0.1 < 0.9 < fortunes.turn.after


def test_a_swing_that_was_soon_reversed_can_be_the_turning_point():
    table = Evening.of("combo", combo("Ann", hp=90), combo("Bo", hp=20))
    table.type(*["pass"] * 21, "set ann hp 1", "set ann hp 90", *["pass"] * 40)
    table.type("set ann hp 20", "set ann hp 0")
    fortunes, _ = look_back(table, Simulator(seed=1))
    assert fortunes.turn.moment == 22
    assert fortunes.turn.before < 0.1 < 0.8 < fortunes.turn.after


def test_a_fight_that_was_never_in_doubt_has_no_turning_point():
    table = Evening.of("combo", combo("Ann", fighting=30, hp=900), combo("Bo"))
    table.type("auto all")
    assert look_back(table, Simulator(seed=1)).fortunes.turn is None


def test_a_setback_in_the_same_entry_is_not_given_as_the_turning_point():
    cues = [
        {"name": "Rocks", "when": "round 2", "who": "Ann", "damage": 20},
        {"name": "Doubt", "when": "after Rocks", "who": "Bo", "gives": "helpless"},
    ]
    helpless = {"name": "helpless", "helpless": True}
    fighters = combo("Ann", hp=60), combo("Bo", hp=60, fighting=6)
    table = Evening.of("combo", *fighters, cue=cues, condition=[helpless])
    table.type("cancel cue Rocks", "pass", "cue Rocks", "auto all")
    fortunes, words = look_back(table, Simulator(seed=1))
    assert fortunes.side == "Ann"
    assert fortunes.turn
    assert "takes 20" not in words
