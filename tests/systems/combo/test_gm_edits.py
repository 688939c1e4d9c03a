"""The GM may change anyone between two steps, and the fight must go on."""

from random import Random

import pytest
from msgspec.structs import replace

from kiai.bots.random_bot import RandomBot
from kiai.encounter.loading import load
from kiai.errors import Refused
from kiai.kernel.dice import SeededDice
from kiai.kernel.events import GM
from kiai.kernel.fight import Fight
from kiai.kernel.state import Effect
from kiai.kernel.views import view
from kiai.systems.combo.sheets import Sheet
from tests.systems.combo.cast import MASTER, ann, bob, cy, remove, scene

DEE = {"name": "Dee", "side": "Bob", "at": [9, 9], "agility": 1, "fighting": 1}


@pytest.mark.parametrize(("gone", "next_up"), [("Ann", "Bob"), ("Bob", "Ann")])
def test_a_combat_is_off_if_either_leaves_before_the_escape(gone, next_up):
    fight = scene(ann(), bob(), cy(at=[-5, 0]), DEE)
    fight.play("engage bob")
    remove(fight, gone)
    assert (fight.waiting_on, fight.state.exchange) == (next_up, None)


def test_points_against_someone_who_leaves_are_lost_and_other_pairs_fight_on():
    fight = scene(ann(h2h=2, abilities=[MASTER]), bob(), cy())
    for line in ("engage bob", "stand", "join"):
        fight.play(line)
    fight.play("decline", [6] * 4, [1, 1], [2, 2])
    remove(fight, "Ann", [1, 1], [1, 1])
    assert (fight["Bob"].hp, fight.waiting_on) == (18, "Bob")


def test_a_latecomer_takes_their_place_by_agility():
    fight = scene(ann(agility=5), bob())
    system = fight.fight.system
    [dee] = system.add_fighters(fight.state, Sheet(name="Dee", agility=3, at=(1, 0)), ["Dee"])
    system.admit(fight.fight, dee)
    fight.play("pass")
    assert fight.waiting_on == "Dee"
    assert dee.at != fight["Bob"].at


def test_one_added_before_the_first_round_is_ranked_with_everyone():
    encounter = load("nappa-vs-tien")
    fight = Fight(encounter.system, encounter.start(), SeededDice(0))
    [dee] = fight.system.add_fighters(fight.state, Sheet(name="Dee", agility=1), ["Dee"])
    fight.system.admit(fight, dee)
    fight.advance()
    assert fight.state.ranking == (1, 0, 2)


@pytest.mark.parametrize(("at", "reason"), [((1, 0), "a space holds one"), ((99, 0), "off the")])
def test_the_gm_too_must_use_a_free_space_on_the_board(at, reason):
    fight = scene(ann(), bob())
    with pytest.raises(Refused, match=reason):
        fight.fight.system.place(fight.fight, fight["Ann"], at)


def test_the_figures_follow_an_edited_sheet():
    fight = scene(ann(), bob())
    me = fight["Ann"]
    me.sheet = replace(me.sheet, fighting=5, endurance=1, flight=2)
    fight.fight.system.refit(fight.fight, me, me)
    assert (me.physical_damage, me.tough, me.speed, me.hp, me.max_hp) == (10, 1, 5, 10, 10)


def test_a_gms_modifiers_are_named_in_the_roll_and_the_damage():
    fight = scene(ann(), bob())
    fight["Ann"].effects = (Effect("rage", 2, "fighting"), Effect("blade", 3, "damage"))
    fight.play("engage")
    told = fight.play("stand", [1, 1], [1, 2])
    assert "[1 1] + 2 rage = 4" in told
    assert "+ 3 blade - 2 Tough = 5" in told


@pytest.mark.parametrize("seed", range(12))
def test_a_fight_stays_well_formed_while_the_gm_fells_and_revives_at_random(seed):
    encounter = load("nappa-outnumbered")
    system, state = encounter.system, encounter.start()
    fight, gm = Fight(system, state, SeededDice(seed), []), Random(seed)
    bot = system.tactician if seed % 2 else RandomBot(seed)
    for _ in range(150):
        if not (question := fight.advance()):
            break
        if gm.random() < 0.7:
            fight.answer(bot(state, question))
        elif (victim := gm.choice(state.pieces())).out:
            victim.out, victim.hp = "", victim.max_hp
            system.admit(fight, victim)
        elif len(state.standing()) > 4:
            fight.take_out(victim, "knocked out")
        fight.advance()
        standing = state.standing()
        assert len({fighter.at for fighter in standing}) == len(standing)
        assert {fighter.name for fighter in standing} == set(view(system, state, GM).order)
