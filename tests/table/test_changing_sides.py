import pytest

from kiai.table.seats import Viewer
from tests.table.evening import Evening, combo, fireball, zt

SHEETS = {"zt": zt, "combo": combo, "fireball": fireball}


@pytest.fixture(params=SHEETS)
def table(request):
    """It is Ann's turn, and the other side has a secret."""
    sheet = SHEETS[request.param]
    us = sheet("Ann", side="Us"), sheet("Cy", side="Us")
    table = Evening.of(
        request.param, *us, sheet("Bo", side="Them"), sheet("Spy", side="Them", hidden=True)
    )
    table.type("set bo background the secret plan")
    while table.waiting_on != "Ann":
        table.type("pass")
    return table


def sides_known(table, viewer):
    return {each.side for each in table.view(viewer).fighters if each.meters}


def test_a_player_who_would_change_sides_waits_for_the_gm(table):
    ann = table.player("Ann")
    table.type("change sides", "bot", viewer=ann)
    assert (table.waiting_on, table.view(ann).question) == ("GM", None)
    assert sides_known(table, ann) == {"Us"}
    assert "GM's decision" in table.refusal("allow", ann)


def test_refused_they_keep_their_side_and_their_action(table):
    before = table.state
    table.type("change sides", viewer=table.player("Ann"))
    table.type("refuse")
    assert table.state == before


def test_allowed_they_know_the_new_sides_secrets_from_then_on(table):
    ann = table.player("Ann")
    earlier = table.told(ann)
    table.type("change sides", viewer=ann)
    table.type("allow", "set bo background a later plan")
    assert (table["Ann"].side, sides_known(table, ann)) == ("Them", {"Them"})
    assert table.told(ann).startswith(earlier)
    assert ("secret plan" in table.told(ann), "later plan" in table.told(ann)) == (False, True)


@pytest.mark.parametrize("line", ["change sides", "Ann: change sides", "set ann side them"])
def test_the_gm_needs_nobodys_leave_and_the_past_stays_secret(table, line):
    table.type(line)
    assert table["Ann"].side == "Them"
    assert "secret plan" not in table.told(table.player("Ann"))


def test_a_latecomer_does_not_get_the_sides_earlier_secrets(table):
    table.type("add Di like=bo")
    assert "secret plan" not in table.told(table.player("Di"))


def test_a_player_of_two_stays_with_the_one_who_has_not_left(table):
    both = Viewer(characters=(0, 1))
    table.type("change sides")
    for _ in range(12):
        view = table.view(both)
        assert (sides_known(table, both), list(view.played)) == ({"Us"}, ["Cy"])
        assert (view.question is not None) == (table.waiting_on == "Cy")
        table.type("pass")
