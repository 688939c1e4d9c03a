"""The GM's modifiers and conditions: how they add up, and when they end."""

import pytest

from tests.table.evening import Evening, combo, duel, fireball, zt

SHEETS = {"zt": zt, "combo": combo, "fireball": fireball}


@pytest.fixture(params=SHEETS)
def trio(request):
    """The table, and its fighters in their order. The first is being asked."""
    sheet = SHEETS[request.param]
    table = Evening.of(request.param, sheet("Ann"), sheet("Bo"), sheet("Jess"))
    return table, *table.view().order


def lasts_through(table, bearer):
    """Those whose turns are taken, by passing, while the bearer is still dazed."""
    turns = []
    while "dazed" in table[bearer].conditions:
        turns.append(table.waiting_on)
        told = table.type("pass")
    assert f"{bearer} is no longer dazed." in told
    return turns


def test_modifiers_add_up_whatever_their_names():
    table = duel()
    table.type(
        "modifier joe +2 to attack", "modifier joe -1 to damage", "modifier joe +2 to attack"
    )
    joe = table.state.fighters[0]
    assert [sum(n for n, _ in joe.modifiers(kind)) for kind in ("attack", "damage")] == [4, -1]
    assert table.type("clear joe").count("The GM lifts") == 3


def test_a_condition_given_twice_is_there_once_until_the_later_end():
    table = duel()
    table.type("condition bo dazed for 2 phases", "condition bo Dazed for 1 phase")
    assert [each.lower() for each in table["Bo"].conditions] == ["dazed"]
    assert "no longer" not in table.type("pass", "pass")
    assert lasts_through(table, "Bo") == ["Joe", "Bo"]


def test_one_turn_lasts_through_the_bearers_next(trio):
    table, first, second, _ = trio
    table.type(f"condition {second} dazed for 1 turn")
    assert lasts_through(table, second) == [first, second]


def test_a_turn_that_is_waiting_to_be_taken_is_the_next_one(trio):
    table, first, *_ = trio
    table.type(f"condition {first} dazed for 1 turn")
    assert lasts_through(table, first) == [first]


def test_a_turn_in_zt_is_all_of_a_phases_actions():
    table = Evening.of("zt", zt("Joe", 50, actions=2), zt("Bo"))
    table.type("condition joe dazed for 1 turn")
    assert lasts_through(table, "Joe") == ["Joe", "Bo", "Joe"]


@pytest.mark.parametrize(
    ("words", "turns"),
    [
        ("until {}'s next turn", 2),
        ("until {}’s turn", 2),
        ("till the start of {}s next turn.", 2),
        ("until the end of {}'s next turn", 3),
        ("(until {}'s next turn ends)", 3),
    ],
)
def test_an_effect_is_timed_by_anyones_turn(trio, words, turns):
    table, *order = trio
    table.type(f"condition {order[0]} dazed {words.format(order[2])}")
    assert lasts_through(table, order[0]) == order[:turns]


def test_what_waits_for_the_turn_of_someone_who_falls_ends_then(trio):
    table, first, _, third = trio
    table.type(f"condition {first} dazed until {third}'s next turn")
    assert "no longer dazed" in table.type(f"set {third} health 0")
    assert "still standing" in table.refusal(f"condition {first} dazed until {third}'s next turn")


def test_two_durations_are_refused():
    assert "one way" in duel().refusal("condition joe dazed for 2 rounds until Bo's next turn")


def test_an_effect_that_someone_hidden_times_is_told_without_them():
    table = duel()
    table.type("add Spy like=bo hidden=true", "condition joe marked until spy's next turn")
    assert table.told(table.player("Joe")).endswith("The GM gives Joe: marked.")
    assert table.told().endswith("until Spy's next turn begins.")


def test_carrying_the_survivors_names_the_effects_that_end():
    table = duel()
    table.type("condition joe marked")
    assert table.left_behind() == "Ends with the fight: Joe's marked."


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("modifier bo - 2", "GM's modifier (-2 all)."),
        ("modifier bo 1d1 + 1 to attack", "GM's modifier (+2 attack)."),
        ("condition bo dazed for 1d1 + 1 rounds", "dazed for 2 rounds."),
        ("condition bo dazed until Joe acts", "dazed, until Joe's next turn begins."),
        ("condition bo dazed until Joe's next action", "dazed, until Joe's next turn begins."),
        ("condition bo asleep until dawn", "asleep until dawn."),
    ],
)
def test_spaces_and_everyday_words_change_nothing(line, told):
    assert duel().type(line).endswith(f"The GM gives Bo: {told}")


@pytest.mark.parametrize("line", ["modifier bo +1 until joe", "modifier bo 2 + 1", "undo 0"])
def test_what_is_only_half_said_is_refused(line):
    assert duel().refusal(line)
