"""A question as buttons: each can be pressed, and names what it spends."""

import random

import pytest

import kiai
from bench import newcomers
from kiai.kernel.offers import is_required, suggested
from kiai.table.seats import THE_GM
from kiai.web.render.choices import MOST_BUTTONS, keypads
from tests.table.evening import Evening, duel, fireball, ki_battle, zt


def picks_of(table):
    with table.reading() as fight:
        return fight.picker(THE_GM).picks()


def at_kakus_turn(table):
    while table.waiting_on != "Kaku" or not table.view().question.is_turn:
        table.do("pass" if table.view().question.is_turn else "take it")
    return table


def press(table, pick):
    fields = {each.name: suggested(each) for each in pick.offer.fields if is_required(each)}
    aim = {pick.target.name: pick.first_foe} if pick.first_foe else {}
    table.answer(table.view().question.id, pick.offer.verb, pick.given | fields | aim)


@pytest.mark.parametrize("example", ["showdown-zt", "showdown-combo", "showdown-fireball"])
def test_every_pick_is_on_a_keypad_of_eight_and_one_press_is_never_refused(example):
    table, luck = Evening.new(kiai.load(example), seed=2), random.Random(2)
    while not (view := table.view()).over and view.revision < 150:
        picks = picks_of(table)
        assert {p.offer.verb for p in picks} <= {"line", *(o.verb for o in view.question.offers)}
        for gm in (True, False):
            pads = keypads(picks, is_turn=view.question.is_turn, gm=gm)
            assert max(len(pad.keys) + bool(pad.back) for pad in pads) <= MOST_BUTTONS
            assert sum(bool(key.pick) for pad in pads for key in pad.keys) == len(picks)
        if direct := [
            each for each in picks if not (each.offer.fields or each.offer.story or each.lacks)
        ]:
            press(table, luck.choice(direct))
            table.do("undo")
        table.do("auto")
    assert view.revision > 50


def test_a_fighters_own_move_comes_first_with_its_cost_and_can_be_repeated():
    table = at_kakus_turn(Evening.of("fireball", fireball("Kaku"), fireball("Cell")))
    table.type("close suggestions")
    first = picks_of(table)[0]
    assert (first.title, first.terms) == ("Beam", "40 ki, 4d6x10")
    press(table, first)
    assert table["Kaku"].meters["ki"].now == 260
    again = picks_of(at_kakus_turn(table))[0]
    assert (again.title, again.terms, again.offer.fields) == (
        "Again: Beam at Cell",
        first.terms,
        (),
    )


@pytest.mark.parametrize("name", ["showdown-combo", "hostage-on-the-dam", "zt/Road Thug"])
def test_no_button_or_target_is_refused_and_none_reads_like_another(name):
    tried, found = newcomers.faults(name, seed=1)
    assert (tried > 30, found) == (True, [])


def first_keys(table):
    return [key.title for key in keypads(picks_of(table), is_turn=True, gm=False)[0].keys]


def test_a_new_fighter_is_offered_what_must_come_first_and_no_throw():
    joe = zt("Joe", 50, blasts=[{"name": "Comet"}], techniques=[{"name": "Nova", "cost": 15}])
    table = Evening.of("zt", joe, zt("Bo", at=[8, 0]))
    table.type("close suggestions")
    titles = first_keys(table)
    assert {"Power up for Comet", "Power up for Nova (2 actions)", "Move in and punch Bo"} <= {
        *titles
    }
    assert not [each for each in titles if each.startswith(("Throw", "Collide"))]
    press(table, next(each for each in picks_of(table) if each.title == "Move in and punch Bo"))
    assert table.view().prompt == "Joe punches. How does Bo react?"


def test_an_own_move_says_what_it_lacks_and_a_far_target_is_greyed():
    joe = zt("Joe", 50, techniques=[{"name": "Nova", "cost": 900}], items=["Senzu Bean"], side="A")
    table = Evening.of("zt", joe, zt("Bo"), zt("Far", side="A", at=[90, 0]))
    picks = {each.title: each for each in picks_of(table)}
    assert "900 ki" in picks["Nova"].lacks
    assert [each.label for each in picks["Senzu Bean"].target.options if each.reason] == ["Far"]


def test_a_dodge_says_what_halves_it_and_the_cure_is_one_button():
    flyers = (zt(n, m, techniques=["flight"], now={"pool": 9}) for n, m in (("Joe", 50), ("Bo", 5)))
    table = Evening.of("zt", *flyers)
    table.type("close suggestions", "mach 1 then move 1,0 then punch bo")
    evade, cure, *_ = picks_of(table)
    assert (evade.title, evade.terms) == ("Evade", "halved by Joe's Mach")
    assert (cure.title, cure.terms) == ("Mach 1, then evade", "2 ki")
    press(table, cure)
    assert "Bo flies at Mach 1" in table.told()
    assert "higher Mach" not in table.told()


def test_keeping_a_blast_going_reads_unlike_firing_it():
    joe = zt("Joe", 50, blasts=[{"name": "Comet", "stream": True}], now={"pool": 20}, power=90)
    table = Evening.of("zt", joe, zt("Bo", hits=9_000))
    table.type("close suggestions", "blast bo 2 comet", "take it", "pass")
    assert "Sustain Comet" in [each.title for each in picks_of(table)]


@pytest.mark.parametrize("line", ["open suggestions", "close suggestions"])
def test_in_a_ki_battle_the_first_offer_is_a_limit(line):
    (table := ki_battle()).type(line)
    assert picks_of(table)[0].title == "Limit"


def test_a_sheet_says_what_a_total_adds():
    assert "Power total 40 (+4 to a roll)" in "\n".join(duel().do("sheet joe").notes)


def test_with_one_special_charged_in_full_the_form_puts_another_forward():
    specials = [{"name": name, "stages": ["1d6x10"]} for name in ("Beam", "Ray")]
    kaku = fireball("Kaku", specials=specials)
    table = at_kakus_turn(Evening.of("fireball", kaku, fireball("Cell")))
    table.type("charge beam")
    [charge] = [each for each in picks_of(at_kakus_turn(table)) if each.offer.verb == "charge"]
    assert (suggested(charge.offer.fields[0]), charge.terms) == ("Ray", "10 ki, 1d6x10")


def test_an_item_is_spent_only_by_a_button_that_names_it():
    table = at_kakus_turn(Evening.of("fireball", fireball("Kaku"), fireball("Cell")))
    table.type("give kaku 2 senzu bean", "set kaku hp 5")
    uses = [each for each in picks_of(table) if each.offer.verb in ("use", "item")]
    assert uses
    assert all("senzu" in each.title.lower() and "2 left" in each.terms for each in uses)


def test_a_counterblast_offers_only_enough_ki():
    table = duel()
    table.type("set everyone pool 12", "blast bo 4")
    offered = next(each for each in picks_of(table) if each.offer.verb == "counterblast")
    assert 0 < offered.given["ki"] <= 4
    assert offered.terms.startswith(f"{offered.given['ki']} ki")


def test_a_late_fighter_is_listed_where_they_act_and_an_effect_with_its_time():
    table = Evening.of("zt", zt("Joe", 70), zt("Bo", 5))
    table.type("add Late like=bo mental=40", "condition bo stunned for 2 rounds", "pass")
    assert [each.name for each in table.view().in_order] == list(table.view().order)
    assert table["Bo"].timed_conditions == ["stunned (2 rounds)"]
    assert table.waiting_on == table.view().order[1]


def test_a_gun_has_a_button_of_its_own_with_its_dice():
    table = Evening.new(kiai.load("tank-chase"), seed=1)
    while not (guns := [each for each in picks_of(table) if "weapon" in each.given]):
        table.do("auto")
    assert all(each.is_own and each.terms.endswith("d6") for each in guns)


def test_a_stunt_can_be_sent_as_its_form_stands():
    table = Evening.new(kiai.load("tank-chase"), seed=1)
    stunt = next(each for each in picks_of(table) if each.offer.verb == "stunt")
    fields = {each.name: suggested(each) for each in stunt.offer.fields}
    table.answer(table.view().question.id, "stunt", fields)
    assert "tries a screeching halt" in table.told()


def test_damage_without_dice_is_called_damage():
    flyers = (fireball(name, powers=["Flight"]) for name in ("Kaku", "Cell"))
    table = at_kakus_turn(Evening.of("fireball", *flyers))
    table.type("set everyone airborne true")
    assert next(each for each in picks_of(table) if each.title == "Ram").terms.endswith(" damage")


def test_a_special_that_is_fully_charged_can_be_fired_and_not_charged():
    table = at_kakus_turn(Evening.of("fireball", fireball("Kaku"), fireball("Cell")))
    table.type("charge")
    verbs = {each.offer.verb for each in picks_of(at_kakus_turn(table))}
    assert ("fire" in verbs, "charge" in verbs) == (True, False)
