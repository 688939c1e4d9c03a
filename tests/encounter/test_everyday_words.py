"""Numbers, keys and values as people write them."""

import pytest

from kiai.encounter.loading import from_tables, load
from kiai.errors import Refused
from kiai.values import whole_number
from tests.table.evening import Evening, combo, encounter_text, fireball, zt


def first(system, sheet):
    tables = {"system": system, "fighter": [sheet, sheet | {"name": "Other"}]}
    return from_tables(tables, "test").start().fighters[0]


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        ("2.5 Billion", 2_500_000_000),
        ("1,5 million", 1_500_000),
        ("9k", 9_000),
        ("1.2M", 1_200_000),
        ("1.000.000", 1_000_000),
        ("1,00,000", 100_000),
        ("18’000", 18_000),
    ],
)
def test_a_number_that_can_mean_only_one_thing_is_read(typed, number):
    assert whole_number(typed) == number


@pytest.mark.parametrize("typed", ["9.000", "1.500 million", "10m"])
def test_one_that_can_mean_two_is_refused(typed):
    with pytest.raises(Refused, match="could be"):
        whole_number(typed)


def test_each_game_takes_the_others_word_for_a_people():
    assert first("zt", zt("A", race="Earthling")).sheet.species == "human"
    assert first("fireball", fireball("A", species="Namekian")).sheet.race == "Namek"


def test_a_form_may_cost_ki():
    bulk = {"name": "Bulk", "ki": -20, "physical": "50%"}
    table = Evening.of("zt", zt("A", 50, forms=[bulk]), zt("B"))
    table.type("transform")
    me = table.state.fighters[0]
    assert (me.max_pool, me.physical) == (32, 19)


def test_a_namek_has_discharge_unlisted():
    assert first("fireball", fireball("A", race="Namek")).lacks("Discharge") == ""


@pytest.mark.parametrize(
    ("own", "ep"), [([], 3), ([{"name": "nova", "kind": "energy", "ep": 9}], 9)]
)
def test_a_sheet_brings_its_own_tables_unless_the_encounter_has_them(tmp_path, own, ep):
    sheet = (
        'name = "Ann"\nabilities = ["Nova"]\n[[ability]]\nname = "Nova"\nkind = "energy"\nep = 3'
    )
    (tmp_path / "ann.toml").write_text(sheet)
    text = encounter_text("combo", {"sheet": "ann.toml"}, combo("Bo"), ability=own)
    (tmp_path / "fight.toml").write_text(text)
    state = load(tmp_path / "fight.toml").start()
    assert [each.ep for each in state.greater_actions(state.fighters[0])] == [ep]
