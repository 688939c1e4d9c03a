import pytest

from tests.fights import EXAMPLES, encounter
from tests.table.evening import Evening, duel, fireball, zt


def test_undo_and_redo_go_to_any_depth():
    table, states = duel(), []
    for line in ["punch", "evade", "set bo hits 9", "pass", "narrate Rain."]:
        states.append(table.state)
        table.type(line)
    states.append(table.state)
    for state in reversed(states[:-1]):
        table.type("undo")
        assert table.state == state
    assert table.refusal("undo") == "There is nothing to undo."
    for state in states[1:]:
        table.type("redo")
        assert table.state == state
    assert table.refusal("redo") == "There is nothing to redo."
    assert table.revision == 16


def test_going_too_far_says_how_far_there_is_to_go():
    table = duel()
    table.type("pass", "narrate Rain.", "narrate Hail.", "undo")
    assert table.refusal("undo 9") == "There are only 2 lines to undo."
    assert table.refusal("redo 2") == "There is only 1 line to redo."
    assert "Did you mean" not in table.refusal("amend 2 undo")


def test_a_new_line_ends_what_could_be_redone():
    table = duel()
    table.type("pass", "undo", "power up")
    assert table.refusal("redo") == "There is nothing to redo."
    assert "passes" not in table.told()


def test_the_story_since_a_revision_says_what_was_taken_back():
    table = duel()
    table.type("pass", "pass")
    told = table.type("undo 2", "power up")
    assert told.startswith("Everything after revision 1 has been taken back.\nJoe powers up.")


def exchange_blows(turns=3):
    """Joe hits every time, but only just."""
    table = Evening.of("zt", zt("Joe", 50, physical=40), zt("Bo"), rules={"knockback": False})
    table.type("dice everyone real")
    for _ in range(turns):
        table.type("punch", "evade", "3w 3 4", "2w 3 4", "pass")
    return table


def test_three_turns_ago_we_forgot_the_cover():
    table = exchange_blows()
    before = table.view()
    amendment = table.do("amend 3 before set scene cover moonlit night").amendment
    assert table.view() == before
    assert sum("moonlit night" in line and "Miss." in line for line in amendment.story) == 3
    assert amendment.figures == (f"Bo: Hits {table.health('Bo')} becomes 600",)
    assert not amendment.stopped
    table.type("amend accept")
    assert (table.health("Bo"), table.view().clock) == (600, before.clock)
    table.type("undo")
    assert table.view().fighters == before.fighters


def test_later_rolls_keep_their_dice_when_an_earlier_one_vanishes():
    table = exchange_blows()
    damage = [line for line in table.told().splitlines() if "40d6" in line]
    table.type("amend 5 2w 2 3", "amend accept")
    after = [line for line in table.told().splitlines() if "40d6" in line]
    assert [line.split(" - ")[0] for line in after] == [line.split(" - ")[0] for line in damage[1:]]


def test_amending_stops_at_the_first_action_that_is_no_longer_possible():
    table = exchange_blows()
    amendment = table.do("amend 8 before place bo 50 0").amendment
    assert amendment.stopped.startswith("It stops at 8: Bo is 25 Move away")
    table.type("amend accept")
    assert (table.view().prompt, table.view().clock) == ("What does Joe do?", "Round 1, phase 2")


def test_a_question_that_has_vanished_is_skipped():
    table = duel()
    table.type("punch", "evade", "power up")
    amendment = table.do("amend 2 power up").amendment
    assert (amendment.skipped, amendment.stopped) == ((3,), "")
    assert table.type("amend accept").count("powers up") == 2


def test_the_turns_of_a_fighter_who_has_gone_are_skipped():
    table = Evening.of("zt", zt("A", 90), zt("B", 50), zt("C"))
    table.type(*["power up"] * 6)
    amendment = table.do("amend 2 before remove b").amendment
    assert (amendment.skipped, amendment.stopped) == ((3, 6), "")


def test_a_new_question_stops_the_replay():
    table = duel()
    table.type("pass", "pass", "punch", "evade")
    amendment = table.do("amend 2 punch").amendment
    assert "It stops at 3: A question comes up that was not asked before." in amendment.stopped


def test_an_edit_can_be_dropped():
    table = duel()
    table.type("set bo hits 5", "pass", "amend 2 drop", "amend accept")
    assert (table.health("Bo"), table.waiting_on) == (600, "Bo")


def test_the_start_can_be_amended():
    table = duel()
    table.type("amend 1 before set bo mental 100", "amend accept")
    assert table.view().order == ("Bo", "Joe")


def test_a_roll_is_replaced():
    table = duel()
    table.type("punch", "evade")
    assert table.do("rolls 3").notes[0].startswith("3.1  Joe, attack: 3d6 [")
    assert "[1 1 1]" in table.type("replace 3.1 1 1 1", "amend accept")
    assert any("[1 1 1] (replaced)" in note for note in table.do("rolls").notes)


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["amend accept"], "There is no amendment"),
        (["amend 2 power up", "pass", "amend accept"], "The fight has moved on"),
        (["amend 99 pass"], "not in the story"),
        (["undo", "amend 2 pass"], "not in the story"),
        (["amend 2"], "Say which entry and how"),
        (["amend 2 set joe hits 1"], 'say "before"'),
        (["amend 2 drop"], "Only a GM's edit can be dropped"),
        (["amend 2 evade"], "does not answer"),
        (["replace 2.1 1 1 1"], "has 0 rolls"),
    ],
)
def test_a_bad_amendment_is_refused(lines, reason):
    table = duel()
    table.type("pass", *lines[:-1])
    assert reason in table.refusal(lines[-1])


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_amendment_that_changes_nothing_replays_the_same_fight(name):
    table = Evening.new(encounter(name), seed=5)
    table.do("auto all")
    final = table.state
    amendment = table.do("amend 2 before narrate It rains.").amendment
    assert amendment.story == ("+ It rains.",)
    table.do("amend accept")
    assert table.state == final


def test_an_action_that_is_given_before_the_first_round_does_not_wedge_it():
    table = Evening.of("fireball", fireball("Kaku"), fireball("Cell"))
    first = table.waiting_on
    table.type("amend 1 before set Kaku actions_left 2", "amend accept")
    assert table.waiting_on == first
