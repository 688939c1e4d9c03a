import tomllib

from tests.powers.cast import every_game, fight, fighter, to_round, wait_for

ON = {"teamwork": True}
ATTACKS = {"zt": "punch cy", "combo": "blast cy", "fireball": "punch cy"}


@every_game
def test_lending_moves_energy_and_is_refused_by_the_switchs_name(game):
    table = fight(game)
    assert "teamwork = true" in table.refusal("lend cy 5")
    table.type("rule teamwork true", "lend cy 5")
    assert [fighter(table, name).energy for name in ("Ann", "Cy")] == [15, 25]


def test_a_loan_is_offered_at_a_quarter_and_only_to_an_ally_with_room():
    table = fight("fireball", rules=ON)
    [(_, amount)] = [each.fields for each in table.view().question.offers if each.verb == "lend"]
    assert amount.sensible == fighter(table, "Ann").energy // 4
    table.type("set cy ki max")
    assert "Cy has no room for more" in table.refusal("lend cy 5")


def test_energy_can_be_lent_into_a_charge():
    table = fight("zt", rules=ON)
    table.type("modifier ann +99", "charge 4")
    ki = fighter(table, "Ann").charge.ki
    wait_for(table, "Cy")
    table.type("lend ann 20")
    wait_for(table, "Ann")
    assert f"({ki + 20} ki)" in table.type("fire bob") + table.view().prompt


@every_game
def test_a_shield_takes_the_attack_at_the_cost_of_an_action_and_is_called_once(game):
    table = fight(game, rules=ON)
    wait_for(table, "Bob")
    table.type(
        "modifier bob +99", "modifier bob +99 to damage", ATTACKS[game], "call ann", "decline"
    )
    assert table.refusal("call ann")
    table.type("undo", "shield")
    while not table.view().question.is_turn:
        assert table.waiting_on == "Ann"
        table.type("take it")
    assert (table["Cy"].health, table["Ann"].health) == ("unhurt", "hurt")
    wait_for(table, "Ann")
    assert table.told().count("Ann has spent this action on a friend.") == 1


def test_combos_board_reaches_to_one_who_shields_a_hidden_friend_beyond_its_edge():
    table = fight("combo", rules=ON)
    _, (_, edge) = table.state.corners
    table.type("hide cy", f"place cy 0 {edge + 1}", f"place ann 0 {edge}", f"place bob 1 {edge}")
    table.type("add Road Thug side=Foes", "set bob side Heroes")
    wait_for(table, "Bob")
    table.type("modifier bob +99", "blast cy", "call ann", "shield")
    assert fighter(table, "Ann").at[1] == table.state.corners[1][1] == edge + 1


def test_an_ally_joins_a_ki_battle_and_is_asked_again():
    table = fight("fireball", rules=ON)
    table.type("set everyone ki max", "fire bob", "fire back")
    if table.waiting_on == "Bob":
        table.type("spend 100")
    mine = table.view().duels[0].strengths[0]
    table.type("call cy", "join 10")
    assert (table.view().duels[0].strengths[0], fighter(table, "Cy").ki) == (mine + 20, 290)
    table.type("pass", "spend 1")
    assert table.waiting_on == "Cy"
    table.type("join 5")
    assert fighter(table, "Cy").owes == 1


def test_an_ally_feeds_a_beam_past_its_owners_power_total():
    stream = {"blasts": [{"name": "Wave", "stream": True}]}
    table = fight("zt", stream, stream, rules=ON)
    table.type("modifier ann +20 to activation", "modifier bob +99", "blast bob 9 wave")
    table.type("counterblast 20 wave", "set cy pool 40")
    wait_for(table, "Ann")
    table.type("call cy", "join 40")
    assert table.view().duels[0].strengths[0] > 40
    assert table.waiting_on == "Ann"


def fused(luck):
    twin = {"techniques": ["fusion"], "power_level": 10, "fighting": 6}
    table = fight("zt", twin, cy=twin | {"physical": 17})
    table.type(f"modifier heroes {luck}", "set heroes hits 300", "fuse cy", "agree")
    return table, fighter(table, "Ann-Cy")


def test_a_fusion_has_the_sites_figures_and_either_player_runs_it():
    table, both = fused("+99")
    assert (both.physical, both.combat, both.sheet.fighting) == (45, 60, 12)
    assert (both.power_level, both.max_pool, both.sheet.base_defense) == (400, 96, 75)
    assert (both.hits, both.max_hits) == (600, 1200)
    wait_for(table, "Ann-Cy")
    assert all(table.view(table.player(name)).question for name in ("Ann", "Cy"))
    assert [each["name"] for each in tomllib.loads(table.survivors())["fighter"]] == [
        "Ann",
        "Bob",
        "Cy",
    ]
    to_round(table, 5)
    table.type("set ann-cy hits 75")
    to_round(table, 6)
    assert [(each.name, each.out) for each in table.view().fighters] == [
        ("Ann", False),
        ("Bob", False),
        ("Cy", False),
    ]
    assert table.health("Ann") == table.health("Cy") == 60


def test_a_failed_fusion_is_feeble_and_its_fall_is_theirs():
    table, both = fused("-99")
    assert (both.physical, both.combat, both.sheet.fighting) == (4, 6, 6)
    assert (both.power_level, both.max_pool) == (10, 66)
    table.type("set ann-cy hits 0")
    assert (table.view().winner, table.health("Ann"), table["Cy"].out) == ("Foes", 0, True)


@every_game
def test_a_technique_can_be_shielded_by_standing_orders_alone(game):
    table = fight(game, bob={"techniques": [{"name": "Zap", "damage": 200}]}, rules=ON)
    table.type("always cy call ann", "always ann shield")
    wait_for(table, "Bob")
    table.type("zap cy")
    assert (table["Cy"].health, table["Ann"].health) == ("unhurt", "hurt")


def test_one_who_cannot_move_cannot_shield():
    table = fight("zt", rules=ON)
    wait_for(table, "Bob")
    table.type("condition ann restrained", "punch cy")
    assert "Ann is restrained" in table.refusal("call ann")
