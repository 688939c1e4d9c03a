"""Whether a fighter is asked must not tell an opponent what is left of their energy."""

from unittest import mock

import pytest

from kiai.encounter.loading import from_text
from kiai.table.table import Table
from kiai.table.unwatched import play_unwatched
from tests.powers.cast import fight, wait_for
from tests.table.evening import Evening, combo, encounter_text, fireball, zt


def spent(table, name, energy):
    table.type(f"set {name} {table.state.fighters[0].energy_key} {energy}")
    return table


def duel(energy, **keys):
    table = Evening.of("fireball", fireball("Kaku"), fireball("Cell", **keys))
    if table.waiting_on == "Cell":
        wait_for(table, "Kaku")
    return spent(table, "cell", energy)


def bid(energy):
    table = duel(300)
    table.type("modifier cell -20 to damage", "fire", "fire back")
    spent(table, "cell", energy).type(*["pass"] * (table.waiting_on == "Cell"), "spend 1")
    return table, "Cell", "Kaku", "pass"


def last_bid(energy):
    table = duel(300)
    table.type("modifier cell +900 to damage", "fire", "fire back", "pass", "limit 0")
    spent(table, "cell", energy).type(*["pass"] * (table.waiting_on == "Kaku"))
    return table, "Cell", "Kaku", "pass"


def special(energy):
    (table := duel(energy)).type("fire")
    return table, "Cell", "Kaku", "dodge"


def power(name):
    def blow(energy):
        (table := duel(energy, powers=[name])).type("modifier kaku +20 to strike", "punch")
        return table, "Cell", "Kaku", "dodge"

    return blow


def helper(energy):
    table = fight("fireball", rules={"teamwork": True})
    table.type("set everyone ki max", "modifier bob +900 to damage", "fire bob", "fire back")
    table.type("call cy", "join 10", "pass")
    spent(table, "cy", energy).type("spend 1")
    return table, "Cy", "Bob", "decline"


def mastery(energy):
    master = combo("Bob", 1, abilities=["Martial Arts Master I"], at=[1, 0], ep=50)
    table = Evening.of("combo", combo("Ann", 9, at=[0, 0]), master)
    spent(table, "bob", energy).type("engage", "stand")
    return table, "Bob", "Ann", "decline"


def thrown(energy):
    flyer = zt("Bo", techniques=["flight"])
    table = Evening.of("zt", zt("Joe", 50, physical=90), flyer, rules={"self_stop": True})
    table.type("set bo pool 1", "set bo well 1", "set bo well 0", "modifier joe +99")
    spent(table, "bo", energy).type("grab bo", "take it")
    wait_for(table, "Joe")
    table.type("throw")
    while table.waiting_on == "Joe":
        table.type("pass")
    return table, "Bo", "Joe", "pass"


MOMENTS = {
    "bid": bid,
    "last bid": last_bid,
    "special": special,
    "aura": power("Aura of Protection"),
    "teleport": power("Combat Teleport"),
    "helper": helper,
    "mastery": mastery,
    "thrown": thrown,
}
every_moment = pytest.mark.parametrize("moment", MOMENTS.values(), ids=MOMENTS)


@every_moment
def test_an_opponent_sees_the_same_whatever_is_left(moment):
    seen = []
    for energy in (40, 0):
        table, asked, opponent, answer = moment(energy)
        assert table.waiting_on == asked
        rival = table.player(opponent)
        live = table.view(rival)
        table.type(answer, viewer=table.player(asked))
        seen.append((live, table.view(rival), table.story(rival)))
    assert seen[0] == seen[1]


@every_moment
def test_kiai_suggests_and_gives_an_answer_that_costs_nothing(moment):
    table, asked, _, answer = moment(0)
    assert table.view().question.default == table.view().question.suggestion.line == answer
    assert f"{asked} spends" not in table.type("auto")


@pytest.mark.parametrize(("moment", "line"), [(mastery, "master"), (thrown, "halt")])
def test_what_cannot_be_paid_for_is_refused(moment, line):
    assert " has " in moment(0)[0].refusal(line)


def test_with_teamwork_a_bot_that_stakes_nothing_looks_like_one_that_has_nothing():
    heard = []
    for energy in (40, 0):
        table = bid(energy)[0]
        table.type("rule teamwork on", "auto")
        heard.append(table.story(table.player("Kaku")))
    assert heard[0] == heard[1]


def test_an_order_that_cannot_be_paid_for_does_not_hold_the_fight_up():
    table = bid(0)[0]
    assert "wins the ki battle" in table.type("always cell spend 5", "pass")


@every_moment
def test_a_save_in_which_they_were_not_asked_replays(moment):
    with mock.patch("kiai.table.apply._Run._stop_at_a_formality"):
        table = moment(0)[0]
        table.type("narrate Later.", "auto", "auto")
    amendment = table.do("amend 1 before narrate Long ago.").amendment
    assert (amendment.stopped, amendment.skipped, amendment.figures) == ("", (), ())


def test_an_amendment_leaves_such_a_question_open():
    table = bid(0)[0]
    table.type("amend 1 before narrate Long ago.", "amend accept")
    assert table.waiting_on == "Cell"
    table.type("limit 5")
    amendment = table.do(f"amend {table.revision} before narrate Just then.").amendment
    assert (amendment.stopped, amendment.skipped) == ("", ())


def test_a_bout_of_bots_is_retold_as_it_went():
    encounter = from_text(encounter_text("fireball", *(fireball(n, ki=90) for n in "AB")), "bout")
    for seed in range(3):
        end, answers = play_unwatched(encounter, seed)
        table = Table.retelling(encounter, seed, answers)
        assert table.view().revision > len(answers) + 1
        assert [f.meters["hp"].now for f in table.view().fighters] == [f.hp for f in end.fighters]
