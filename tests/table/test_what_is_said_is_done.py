"""A line that reports a change has made it, and a figure that is told is the true one."""

import pytest

from kiai.table.seats import THE_GM
from tests.fights import encounter
from tests.table.evening import Evening, duel, fireball, zt


def facts_of(table, viewer=THE_GM):
    return [f for told in table.story(viewer).entries for e in told.events for f in e.facts]


def tellings(table):
    with table.reading() as fight:
        brief = fight.briefly(THE_GM, fight.story(THE_GM, 0))
        lines = [event.text for told in brief.entries for event in told.events]
        return "\n".join([*lines, *fight.recap(THE_GM).lines()])


def test_a_felling_blow_is_told_whole_and_its_amount_is_the_health_lost():
    table = Evening.of("zt", zt("Joe", 50, physical=60), zt("Bo", now={"hits": 3}))
    table.type("punch bo", "take it")
    [blow] = [each for each in facts_of(table) if each.kind == "damage"]
    assert (blow.amount, blow.blow > 100) == (3, True)
    assert f"for {blow.blow}" in tellings(table)
    assert f"took {blow.blow}" in tellings(table)


def test_a_changed_maximum_is_neither_healing_nor_damage():
    table = Evening.of("zt", zt("Ann", 50, hits=100, forms=["Big"]), zt("Bo"), form=[BIG])
    table.type("transform big", "revert")
    assert [f.resized for f in facts_of(table) if f.kind in ("heal", "damage")] == [True, True]
    assert "100" not in tellings(table)


BIG = {"name": "Big", "takes": "free", "percent": {"health": 100, "physical": 100}}


def test_a_figure_that_a_form_changes_is_told_as_set_and_as_in_force():
    table = Evening.of("zt", zt("Ann", 50, forms=["Big"]), zt("Bo"), form=[BIG])
    table.type("transform big")
    assert "to 100, which Big makes 200" in table.type("set ann max hp 100")
    assert "to 10, which Big makes 20" in table.type("set ann physical 10")
    assert "makes" not in table.type("set ann mental 9")


def test_a_form_that_is_taken_off_the_sheet_ends():
    table = Evening.of("zt", zt("Ann", 50, forms=["Big"]), zt("Bo"), form=[BIG])
    table.type("transform big", "set ann forms none")
    assert (table["Ann"].form, table.health("Ann")) == ("", 600)


@pytest.mark.parametrize("line", ["give umbra dragon fist", "set umbra techniques Dragon Fist"])
def test_the_gms_gift_overrules_race_and_level(line):
    table = Evening.of("fireball", fireball("Umbra", dex=900, ki=5000, stm=99), fireball("Cell"))
    table.type(line)
    while table.waiting_on != "Umbra":
        table.type("pass")
    assert "Dragon Fist" in table.type("use dragon fist cell")


@pytest.mark.parametrize(
    "typed",
    [
        '"Drill Beam, deadly 1, stream"',
        "Drill Beam, deadly=1, stream",
        "“Drill Beam, Deadly 1, stream”",
    ],
)
def test_a_key_after_a_comma_is_no_name(typed):
    table = duel()
    table.type(f"set joe blasts {typed}")
    [blast] = table.state.fighters[0].sheet.blasts
    assert (blast.name, blast.deadly, blast.stream) == ("Drill Beam", 1, True)
    table.type("set joe blasts Drill Beam, Area Bomb")
    assert len(table.state.fighters[0].sheet.blasts) == 2


def test_a_foe_who_would_make_a_third_side_is_asked_about():
    table = Evening.new(encounter("showdown-zt"))
    assert "on: Vitreon, " in table.refusal("add 2 Road Thugs")
    table.type("add 2 Road Thugs side=vitreon")
    assert len({each.side for each in table.view().fighters}) == 2


def test_figures_may_have_commas_between_them():
    table = duel()
    table.type("add Troll, Mental=6, Physical=14,combat=10; move=5, side=Bo")
    assert table.state.fighters[2].sheet.physical == 14


def test_a_spreadsheet_is_called_one():
    assert "spreadsheet" in duel().refusal("add npcs.csv")


def test_own_words_go_with_kiais_choice():
    table = duel()
    table.command("auto", {"words": "Here I come!"}, table.player("Joe"))
    assert "Here I come!" in table.told()


def test_off_ones_turn_an_unknown_word_is_called_unknown():
    table = duel()
    assert 'Did you mean "sheet"' in table.refusal("shet", table.player("Bo"))
    assert "decision" in table.refusal("punch joe", table.player("Bo"))


def test_the_emblem_can_be_chosen_over_the_gms_portrait():
    table = duel()
    table.set_portrait("Joe", b"a picture")
    table.set_portrait("Joe", None, table.player("Joe"))
    with table.reading() as fight:
        assert fight.portraits(THE_GM) == {}


@pytest.mark.parametrize(
    "line",
    [
        'blasts "Drill Beam, deadly"',
        'blasts "Drill Beam deadly 1"',
        "items 2 Senzu Beans",
        'items "Senzu Bean, 3"',
        'weapons "Axe, 5d6"',
    ],
)
def test_a_count_or_a_key_never_becomes_a_name(line):
    assert "would be taken for a name" in duel().refusal(f"set joe {line}")


def test_a_newcomer_with_no_side_is_asked_for_one():
    assert "Which side" in duel().refusal("add Troll mental=6 physical=14 combat=5 move=4")
