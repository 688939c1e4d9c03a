import itertools

from tests.powers.cast import (
    FIGURE,
    SKILL,
    every_game,
    fight,
    fighter,
    figure,
    next_turn,
    to_round,
    wait_for,
)


@every_game
def test_a_sum_and_a_percentage_give_one_figure_in_either_order_and_leave_no_trace(game):
    key = FIGURE[game]
    both = [{"name": "strong", "add": {key: 4}}, {"name": "huge", "percent": {key: "50%"}}]
    for order in itertools.permutations(("strong", "huge")):
        table = fight(game, {key: 10}, condition=both)
        sheet = fighter(table, "Ann").sheet
        table.type(*(f"condition ann {name}" for name in (*order, "Strong")))
        assert figure(table) == 21
        table.type(f"set ann {key} +2")
        assert figure(table) == 24
        table.type(f"set ann {key} -2", "clear ann")
        assert fighter(table, "Ann").sheet == sheet


@every_game
def test_a_meter_keeps_its_share_and_changing_back_and_forth_gains_nothing(game):
    table = fight(game, condition=[{"name": "big", "percent": {"health": 200}}])
    for health in (100, 1):
        table.type(f"set ann health {health}", "condition ann big")
        assert table.health("Ann") == (300 if health > 1 else 1)
        table.type("clear ann")
        assert table.health("Ann") == health


def test_what_is_derived_follows_but_defense_and_the_maximums_do_not():
    table = fight(
        "fireball", {"race": "Android"}, condition=[{"name": "x", "percent": {"str": 300}}]
    )
    table.type("set ann max hp none", "condition ann x")
    ann = fighter(table, "Ann")
    assert (ann.hth_bonus, ann.max_hp) == (17, 125)
    table = fight("zt", condition=[{"name": "x", "add": {"physical": 7, "combat": 5}}])
    table.type("condition ann x")
    ann = fighter(table, "Ann")
    assert (ann.physical, ann.sheet.base_defense, ann.max_hits, ann.max_pool) == (20, 65, 600, 45)


@every_game
def test_the_helpless_lose_their_turns_and_an_unknown_name_is_only_a_mark(game):
    table = fight(game)
    table.type("condition bob stunned for 1 turn", "condition cy dizzy")
    told = next_turn(table) + next_turn(table) + next_turn(table)
    assert told.count("Bob is stunned, and cannot act.") == 1
    assert "stunned" not in table["Bob"].conditions
    assert (table["Cy"].conditions[-1], fighter(table, "Cy").traits) == ("dizzy", ())


@every_game
def test_a_drain_ignores_protection_and_can_end_the_fight(game):
    table = fight(game, condition=[{"name": "burning", "each_round": {"health": -500}}])
    table.type("set bob health 400", "condition bob burning")
    to_round(table, 3)
    assert (table.view().winner, table.state.round) == ("Heroes", 1)


@every_game
def test_two_sources_share_one_condition_until_the_later_end(game):
    table = fight(game, condition=[{"name": "poisoned", "each_round": {"health": -100}}])
    table.type("condition bob poisoned for 1 round", "condition bob poisoned for 2 rounds")
    assert table["Bob"].conditions.count("poisoned") == 1
    assert to_round(table, 2).count("Bob takes 100") == 1
    assert "poisoned" in table["Bob"].conditions
    assert "no longer poisoned" in to_round(table, 3)


@every_game
def test_a_bar_refuses_its_verb_until_an_escape(game):
    net = {"name": "netted", "bars": ["use"], "escape": SKILL[game]}
    table = fight(game, {"items": ["Senzu Bean"]}, condition=[net])
    table.type("condition ann netted")
    assert 'Ann is netted, which bars "use"' in table.refusal("use senzu")
    table.type("modifier ann +99", "escape")
    wait_for(table, "Ann")
    assert "Ann uses Senzu Bean" in table.type("use senzu")


def test_a_barred_dodge_is_not_rolled():
    table = fight("fireball", condition=[{"name": "stuck", "bars": "dodge"}])
    told = table.type("condition bob stuck", "modifier ann +9 to strike", "punch bob")
    assert "Bob is unable to dodge. Hit." in told


@every_game
def test_a_signature_attack_gives_its_condition_only_with_damage(game):
    extras = {"name": "Fang", "gives": "poisoned", "lasts": "2 rounds", "shout": "Hiss!"}
    ann, tables, lines = {
        "zt": ({"blasts": [extras]}, {}, ["blast bob 3 fang", "take it"]),
        "combo": (
            {"abilities": ["Fang"]},
            {"ability": [extras | {"kind": "energy"}]},
            ["fang bob"],
        ),
        "fireball": ({"specials": [extras | {"stages": ["1d6"]}]}, {}, ["fire bob", "take it"]),
    }[game]
    for damage, poisoned in (("+99", True), ("-999", False)):
        table = fight(
            game,
            ann,
            {"specials": [{"name": "B", "stages": ["1d1"]}]} if game == "fireball" else {},
            **tables,
        )
        told = table.type("modifier ann +99", f"modifier ann {damage} to damage", *lines)
        assert 'Ann: "Hiss!"' in told
        assert ("poisoned" in table["Bob"].conditions) == poisoned


def test_immobilization_allows_only_escape_and_breaks_with_its_captives_wounds():
    table = fight("zt", {"blasts": [{"name": "Ring", "immobilization": 4}]})
    table.type("modifier ann +99", "modifier ann -999 to damage")
    assert "against 5 (1 ki + 4 for its effects)" in table.type("blast bob 1 ring", "take it")
    wait_for(table, "Bob")
    offers = {each.verb for each in table.view().question.offers if not each.reason}
    assert offers == {"escape", "pass", "surrender"}
    assert "Failure" in table.type("escape")
    wait_for(table, "Ann")
    told = table.type("clear ann", "modifier ann +99", "modifier ann +99 to damage", "punch bob")
    assert "What holds Bob breaks." in told


@every_game
def test_a_fight_in_which_nobody_can_act_waits_for_the_gm(game):
    table = fight(game)
    table.type("condition everyone stunned", "wait")
    assert (table.waiting_on, table.view().prompt[:14]) == ("GM", "Nobody can act")
    table.type("clear cy")
    assert table.waiting_on == "Cy"


def test_a_figure_stays_within_its_keys_bounds_so_that_the_save_still_opens():
    vast = {"name": "vast", "percent": {"dex": 99_999, "str": -500}}
    table = fight("fireball", {"race": "Human", "mnt": 10**9}, condition=[vast])
    table.type("set ann max ki none", "condition ann vast")
    sheet = fighter(table, "Ann").sheet
    assert (sheet.dex, sheet.strength, sheet.ki) == (1_000, 1, 10**9)
