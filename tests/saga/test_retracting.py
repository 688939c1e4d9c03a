"""A player's `retract`."""

import pytest

from tests.saga.campaign import A_FIGURE, Campaign, every_game


@pytest.fixture
def saga(tmp_path):
    saga = Campaign.of(tmp_path, "zt")
    saga.type("xp party 100", "give rook 2 senzu")
    return saga


def chronicle(saga, most=100):
    told, start = [], None
    with saga.reading() as reader:
        while True:
            entries, start = reader.chronicle(saga.player("Bo"), most, start)
            told += [event.text for entry in entries for event in entry.events]
            if start is None:
                return told


@every_game
def test_purchases_are_taken_back_one_by_one_and_anothers_stay(tmp_path, system):
    saga = Campaign.of(tmp_path, system)
    saga.type("level party" if system == "fireball" else "xp party 200")
    was = []
    for line in (f"raise rook {A_FIGURE[system]}", "learn rook spirit bomb"):
        was.append(saga["Rook"])
        saga.type(line, by="Rook")
    saga.type(f"raise bo {A_FIGURE[system]}", by="Bo")
    bo = saga["Bo"]
    assert "Taken back: Rook learns Spirit Bomb" in saga.type("retract", by="Rook")
    assert saga["Rook"] == was[1]
    saga.type("retract", by="Rook")
    assert (saga["Rook"], saga["Bo"]) == (was[0], bo)
    assert "no line to take back" in saga.refusal("retract", by="Rook")


def test_each_is_refunded_at_the_price_that_was_paid(saga):
    before = saga.view().characters
    saga.type("raise rook hits 5", "give bo senzu", by="Rook")
    saga.type("rule hit price 9")
    saga.type("retract", "retract", by="Rook")
    assert saga.view().characters == before


def test_a_player_takes_back_nobody_elses_line_and_undo_is_the_gms(saga):
    saga.type("raise rook hits")
    saga.type("raise bo hits", by="Bo")
    assert "no line to take back" in saga.refusal("retract", by="Rook")
    assert "Only the GM" in saga.refusal("undo", by="Bo")
    assert "for a player" in saga.refusal("retract")
    saga.type("undo")
    assert "no line to take back" in saga.refusal("retract", by="Bo")


def test_a_line_that_has_been_built_on_stays(saga):
    saga.type("give bo senzu", by="Rook")
    saga.type("raise bo hits", by="Bo")
    assert "Bo has changed" in saga.refusal("retract", by="Rook")
    offers = {each.verb: each for each in saga.view(saga.player("Rook")).commands}
    assert "Bo has changed" in offers["retract"].reason


def test_what_has_been_taken_into_an_episode_stays(saga):
    saga.type("learn rook flight", by="Rook")
    saga.fight("end party")
    saga.type("raise rook hits", "retract", by="Rook")
    assert "episode" in saga.refusal("retract", by="Rook")
    saga.type("record")
    assert "episode" in saga.refusal("retract", by="Rook")


@pytest.mark.parametrize("dice", ["", " rolled 99"])
def test_a_try_at_inventing_is_not_given_back(tmp_path, dice):
    saga = Campaign.of(tmp_path, "fireball")
    saga.type(f"invent rook Comet 3d6x10{dice}", by="Rook")
    assert "rolled dice" in saga.refusal("retract", by="Rook")


def test_the_line_leaves_every_page_of_the_chronicle_until_the_gm_brings_it_back(saga):
    saga.type("note Oops", by="Rook")
    saga.type("note One", "note Two")
    before = chronicle(saga)
    saga.type("retract", by="Rook")
    after = ["Rook: A line is taken back.", *(each for each in before if "Oops" not in each)]
    assert chronicle(saga) == chronicle(saga, 1) == after
    saga.type("undo")
    assert chronicle(saga) == before
