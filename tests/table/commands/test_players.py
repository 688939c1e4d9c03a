"""What a player has of their own: words, an order for once, a sheet, and second thoughts."""

import pytest

from tests.table.evening import Evening, duel, zt


@pytest.mark.parametrize(
    "line", ['punch bo "Take this!"', "punch bo # Take this!", "punch “Take this!”"]
)
def test_an_answer_may_end_in_the_players_own_words(line):
    table = duel()
    assert "Take this!" in table.type(line)
    assert table.waiting_on == "Bo"


def test_quotes_that_name_someone_keep_that_meaning():
    table = Evening.of("zt", zt("Joe", 50), zt("Bo"), zt("Big Al"))
    assert '"' not in table.type('punch "Big Al"')
    assert table.waiting_on == "Big Al"


def test_own_words_outlast_an_amendment_and_have_a_limit():
    table = duel()
    assert "500 characters" in table.refusal(f"pass # {'a' * 501}")
    table.type("pass # After you.", "amend 2 before narrate Rain.", "amend accept")
    assert table.told().count("After you.") == 1


def test_next_answers_once():
    table = duel()
    table.type("next evade", viewer=table.player("Bo"))
    assert table.view().played["Bo"].all_orders == ["next evade"]
    assert "Evasion" in table.type("punch")
    table.type("pass", "punch")
    assert (table.waiting_on, table.view().played["Bo"].all_orders) == ("Bo", [])


def test_a_sheet_is_only_for_whoever_runs_the_fighter():
    table = duel()
    table.type("give bo 2 senzu bean", "condition bo blinded for 2 rounds")
    sheet = "\n".join(table.do("sheet", table.player("Bo")).notes)
    for shown in ("Bo: Hits 600/600", "Physical 13", "x2", "blinded (2 rounds)"):
        assert shown in sheet
    assert "600" not in table.refusal("sheet bo", table.player("Joe"))


def test_a_move_is_taken_back_only_when_the_gm_allows_it():
    table = duel()
    joe = table.player("Joe")
    assert "no move yet" in table.refusal("take back", joe)
    table.type("power up", "pass")
    table.type("take back", viewer=joe)
    assert [each.name for each in table.view().requests] == ["Joe"]
    assert not table.view(table.player("Bo")).requests
    table.refusal("allow take back", joe)
    table.type("refuse take back")
    assert "Joe powers up" in table.told()
    table.type("take back", viewer=joe)
    table.type("allow take back")
    assert "Joe powers up" not in table.told()
    assert (table.waiting_on, table.view().requests) == ("Joe", ())
