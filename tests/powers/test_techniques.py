import tomllib

import pytest

from kiai.encounter.checking import check
from kiai.encounter.loading import from_text
from kiai.errors import EncounterError
from tests.powers.cast import GAMES, SKILL, every_game, fight, fighter, to_round, wait_for
from tests.table.evening import encounter_text


@every_game
def test_a_bean_raises_a_friend_in_reach_and_is_used_up(game):
    table = fight(game, {"items": [{"name": "senzu bean", "count": 2}]})
    table.type("set cy health 0")
    assert "is for oneself or an ally" in table.refusal("use senzu bob")
    assert "Cy gets back up" in table.type("senzu bean on cy")
    cy = fighter(table, "Cy")
    assert (cy.out, cy.health_word(), cy.room_for_energy) == ("", "unhurt", 0)
    assert tomllib.loads(table.survivors())["fighter"][0]["items"] == [
        {"name": "senzu bean", "count": 1}
    ]


def test_an_item_needs_reach_and_the_dead_stay_dead():
    table = fight("zt", {"items": ["Senzu Bean"]}, cy={"at": [30, 0]})
    assert "an item reaches 1 Move" in table.refusal("use senzu cy")
    for lethal, fate in (("true", "dead"), ("false", "out")):
        table = fight("zt", {"items": ["Senzu Bean"]})
        table.type(f"rule lethal {lethal}", "modifier ann +99", "modifier ann +9999 to damage")
        table.type("punch cy", "take it")
        wait_for(table, "Ann")
        assert fighter(table, "Cy").out == fate
    assert "Cy gets back up" in table.type("use senzu cy")


@every_game
def test_a_technique_is_paid_for_rolled_and_limited(game):
    skill = SKILL[game]
    jab = {"name": "Jab", "cost": 3, "uses": 2, "roll": skill, "resist": skill, "damage": 200}
    table = fight(game, {"techniques": [jab]})
    was, protection = table.health("Bob"), {"zt": 65, "combo": 2, "fireball": 0}[game]
    assert "Miss." in table.type("modifier ann -99", "jab")
    wait_for(table, "Ann")
    table.type("modifier ann +198", "use jab at bob")
    assert (table.health("Bob"), fighter(table, "Ann").energy) == (was - 200 + protection, 14)
    wait_for(table, "Ann")
    assert "only 2 times in a fight" in table.refusal("jab")


@every_game
def test_one_copys_timer_does_not_run_down_the_next(game):
    pill = {"name": "Pill", "count": 2, "gives": "keen", "lasts": "3 rounds"}
    table = fight(game, {"items": [pill]}, condition=[{"name": "keen", "rolls": {"all": 1}}])
    for start in (1, 4):
        wait_for(table, "Ann")
        table.type("use pill")
        to_round(table, start + 2)
        assert "keen" in table["Ann"].conditions
        to_round(table, start + 3)
        assert "keen" not in table["Ann"].conditions


@every_game
def test_a_free_technique_keeps_the_turn_and_works_once_in_it(game):
    breath = {
        "name": "Breath",
        "takes": "free",
        "targets": "allies",
        "heals": 5,
        "lifts": "poisoned",
    }
    table = fight(game, {"techniques": [breath]})
    table.type("set heroes health 50", "condition cy poisoned", "breath")
    assert (table.health("Ann"), table.health("Cy"), fighter(table, "Cy").effects) == (55, 55, ())
    assert "only once a turn" in table.refusal("breath")


@every_game
def test_it_takes_real_dice_and_can_be_amended(game):
    table = fight(game, {"techniques": [{"name": "Mend", "heals": "2d6"}]})
    table.type("set ann health 50", "dice ann real", "mend")
    entry = table.revision + 1
    table.type("3 4")
    assert table.health("Ann") == 57
    table.type(f"replace {entry}.1 6 6", "amend accept")
    assert table.health("Ann") == 62


def test_fireballs_own_techniques_have_the_sites_figures():
    known = ["Dodonpa", "Shin-Kikoha", "Dragon Fist", "Mystic Attack", "Taiyoken"]
    namek = {"race": "Namek", "level": 3, "stm": 20, "techniques": known}
    table = fight("fireball", namek)
    table.type("set ann ki max", "set bob ki 0", "modifier ann +99 to strike")
    assert "only for a Konackan" in table.refusal("dragon fist")
    assert "Damage: 5d6" in table.type("shin-kikoha", "dodge")
    assert (fighter(table, "Ann").ki, fighter(table, "Ann").stm) == (255, 5)
    wait_for(table, "Ann")
    assert "+ 2 Mystic Attack" in table.type("mystic attack")
    wait_for(table, "Ann")
    assert "resists" not in table.type("taiyoken")
    wait_for(table, "Ann")
    assert "resists with Luck" in table.type("taiyoken")


def test_an_encounter_may_define_a_race():
    race = {"name": "Golem", "hp": {"str": 20}, "ki": {"level": 7}, "innate": ["Flight"]}
    table = fight("fireball", race=[race])
    table.type("add Rock race=golem side=Foes str=5")
    assert [(each.now, each.max) for each in table["Rock"].meters.values()][:2] == [
        (100, 100),
        (7, 7),
    ]
    assert tomllib.loads(table.survivors())["race"] == [race]


def loaded(game, sheet=(), **tables):
    fighters = GAMES[game]("Ann", **dict(sheet)), GAMES[game]("Bob")
    return from_text(encounter_text(game, *fighters, **tables), "x")


@every_game
@pytest.mark.parametrize(
    ("table", "keys", "path", "words"),
    [
        ("form", {"percent": {"helth": 5}}, "percent", 'Did you mean "health"?'),
        ("form", {"when": "later"}, "when", "half health"),
        ("form", {"after": "Nap"}, "after", "There is no form"),
        ("form", {"lasts": "2 weeks"}, "lasts", "counts time in"),
        ("form", {"like": "Super Sayan"}, "like", '"Super Saiyan"'),
        ("condition", {"bars": ["pass"]}, "bars", "There is no verb"),
        ("technique", {"gives": "poisened"}, "gives", '"poisoned"'),
        ("technique", {"damage": "lots"}, "damage", "not a number or dice"),
        ("technique", {"dv": 9}, "dv", "roll"),
    ],
)
def test_a_mistake_names_its_field(game, table, keys, path, words):
    with pytest.raises(EncounterError, match=words) as refused:
        loaded(game, **{table: [{"name": "X", **keys}]})
    assert [each.path for each in refused.value.problems] == [(table, 0, path)]


@every_game
def test_check_says_what_each_does_and_warns_of_the_useless(game):
    sheet = {"forms": ["Shrug", "Super Saiyan 2"], "items": ["Senzu Bean"]}
    checked = check(loaded(game, sheet, form=[{"name": "Shrug"}]))
    assert "it heals all" in checked.fighters[0]["powers"]["Senzu Bean"]
    assert "The form Shrug does nothing." in checked.warnings
    assert "Ann can never reach Super Saiyan 2: it comes after Super Saiyan." in checked.warnings


@every_game
def test_an_items_table_gives_the_count_only_where_the_sheet_does_not(game):
    tonic = [{"name": "Tonic", "count": 3, "heals": 5}]
    table = fight(
        game, {"items": [{"name": "Tonic", "count": 1}]}, cy={"items": ["Tonic"]}, item=tonic
    )
    assert [fighter(table, name).gear[0].held for name in ("Ann", "Cy")] == [1, 3]


@pytest.mark.parametrize(
    ("game", "sheet", "warning"),
    [
        ("zt", {"items": ["Senzu Beans"]}, 'Did you mean "Senzu Bean"?'),
        ("zt", {"blasts": [{"name": "Ray", "lasts": "1 turn"}]}, '"lasts" does nothing in Ray'),
        ("combo", {"techniques": [{"name": "Hex", "gives": "stunned"}]}, "its own user helpless"),
        ("combo", {"forms": [{"name": "Kaio Ken", "when": "an ally falls"}]}, "Ann has none"),
        ("fireball", {"forms": ["Bulk Up"]}, "only for a Cell"),
    ],
)
def test_check_warns_of_what_can_never_work(game, sheet, warning):
    assert warning in "\n".join(check(loaded(game, sheet)).warnings)


def test_a_key_that_a_strike_would_ignore_is_refused():
    with pytest.raises(EncounterError, match="lifts: An attack with a strike"):
        loaded("fireball", technique=[{"name": "X", "strike": 1, "damage": 5, "lifts": "poisoned"}])


def test_a_near_miss_of_a_known_condition_is_pointed_out():
    [note] = fight("zt").do("condition bob poison").notes
    assert '"poisoned"' in note
