import pytest

from kiai.kernel.events import Seat
from kiai.kernel.state import Effect
from kiai.kernel.views import view
from tests.scene import Scene
from tests.systems.fireball.cast import (
    LIGHTNING,
    arrive,
    fighter,
    heard_by,
    kaku,
    neo_cell,
    passes,
    remove,
    resume,
    scene,
    shin,
)


def turns(s, count):
    """Who is asked, as each of them passes."""
    names = []
    for _ in range(count):
        names.append(s.waiting_on)
        s.play("pass")
    return names


def test_the_pages_17_13_and_8():
    s = Scene("fireball", kaku(dex=20), neo_cell(dex=20), shin(dex=20), dice=[13, 8, 17])
    assert turns(s, 5) == ["Shin", "Kaku", "Neo Cell", "Shin", "Kaku"]
    assert s.waiting_on == "Neo Cell"
    assert "Round 2" in s.play("pass", 2, 19, 5)
    assert turns(s, 3) == ["Neo Cell", "Shin", "Kaku"]


def test_the_quick_act_on_when_the_slow_have_finished():
    s = scene(shin(dex=19), kaku(dex=40))
    assert turns(s, 4) == ["Shin", "Kaku", "Kaku", "Kaku"]
    assert s.view.clock == "Round 1, pass 4"


@pytest.mark.parametrize(("dex", "actions"), [(1, 1), (19, 1), (20, 2), (59, 5), (1000, 100)])
def test_actions_are_a_tenth_of_dex_and_at_least_one(dex, actions):
    assert scene(kaku(dex=dex), shin())["Kaku"].actions_left == actions


def test_an_initiative_tie_goes_to_the_higher_dex():
    s = Scene("fireball", kaku(dex=20), shin(dex=21), dice=[9, 9])
    assert s.waiting_on == "Shin"
    assert "Shin goes before Kaku, on DEX. [house rule: initiative]" in s.told


def test_then_to_a_roll_off_until_it_is_broken():
    assert Scene("fireball", kaku(), shin(), dice=[9, 9, 4, 4, 2, 3]).waiting_on == "Shin"


def test_the_surprised_go_last_and_cannot_defend_until_they_act():
    s = scene(shin(surprised=True, specials=[LIGHTNING]), neo_cell())
    assert s.waiting_on == "Neo Cell"
    assert "cannot dodge. Hit. [house rule: surprise]" in s.play("fire shin", 5, 3)
    assert s["Shin"].hp == 970
    s.play("pass")
    assert "Dodged." in s.play("punch shin", 10, 15)


def test_a_hidden_fighter_may_charge_unseen_but_not_attack():
    s = scene(neo_cell(hidden=True), kaku(side="Heroes"), shin())
    assert "Neo Cell" not in heard_by(s, "Heroes")
    s.play("charge")
    assert heard_by(s, "Heroes") == ""
    assert "Neo Cell" not in repr(view(s.fight.system, s.state, Seat(side="Heroes")))
    assert "fits nothing" in s.refusal("punch neo")
    passes(s, 2)
    s.play("fire kaku", 1)
    assert "Neo Cell comes out of hiding." in heard_by(s, "Heroes")


def test_a_blow_at_a_hidden_friend_leaves_no_trace():
    s = scene(kaku(side="Heroes"), shin(side="Heroes", hidden=True), neo_cell())
    s.play("multi punch shin", 15, 2, 2, 7)
    assert s["Shin"].hp == 993
    assert heard_by(s, "Neo Cell") == ""


@pytest.mark.parametrize(
    ("initiative", "order"),
    [
        (1, ["Kaku", "Late", "Shin", "Kaku", "Late"]),
        (11, ["Kaku", "Shin", "Late", "Kaku"]),
    ],
)
def test_a_latecomer_loses_the_turns_that_have_gone_by(initiative, order):
    s = Scene("fireball", shin(dex=30), kaku(dex=30), dice=[15, 10])
    passes(s, 3)
    arrive(s, fighter("Late", dex=30), initiative)
    assert s["Late"].actions_left == order.count("Late")
    assert [*turns(s, len(order) - 1), s.waiting_on] == order


def test_removing_the_last_to_act_starts_the_next_pass_once():
    s = scene(kaku(), shin(), neo_cell())
    passes(s, 2)
    remove(s, "Neo Cell")
    assert turns(s, 3) == ["Kaku", "Shin", "Kaku"]


def test_one_revived_in_the_same_round_keeps_their_place():
    s = scene(kaku(), shin(hp=1), neo_cell())
    s.play("punch shin", 15, 2, 1)
    s["Shin"].out, s["Shin"].hp = "", 1
    s.fight.system.admit(s.fight, s["Shin"])
    resume(s)
    assert turns(s, 3) == ["Neo Cell", "Kaku", "Shin"]


def test_a_gms_modifier_is_named_and_ends_at_its_moment():
    s = scene(kaku(), shin())
    s["Kaku"].effects = (Effect("dazzled", -3, "strike", "turn", 1),)
    assert "[7] - 3 dazzled = 4, short of 5" in s.play("punch", 7)
    assert "no longer affected by dazzled" in s.play("pass")


def test_improvising_is_d20_and_an_attributes_bonus():
    s = scene(kaku(str=20), shin())
    assert "[12] + 3 STR = 15 against 15. Success." in s.play("improvise str 15", 12)
    assert s["Kaku"].actions_left == 3


def test_surrender_ends_the_fight():
    s = scene(kaku(), shin())
    s.play("surrender")
    assert s.state.winner == "Shin"


def test_there_is_no_map():
    assert "There is no map" in scene(kaku(), shin()).refusal("move 3 4")
