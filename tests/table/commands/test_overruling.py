"""The order, bringing back, `max` and dice, and that a line does what it says."""

from random import Random

import pytest

from kiai.errors import KiaiError
from kiai.kernel.edits.slots import slots
from tests.fights import EXAMPLES, encounter
from tests.table.evening import Evening, combo, duel, fireball, zt

SHEETS = {"zt": zt, "combo": combo, "fireball": fireball}


@pytest.fixture(params=SHEETS)
def four(request):
    sheet = SHEETS[request.param]
    us, them = (
        [sheet(n, side="Us") for n in ("Ann", "Bo")],
        [sheet(n, side="Them") for n in ("Cy", "Di")],
    )
    return Evening.of(request.param, *us, *them)


def turns(table, count):
    return [(table.waiting_on, table.type("pass"))[0] for _ in range(count)]


@pytest.mark.parametrize(
    ("line", "listed", "rest_of_this_pass"),
    [
        ("order {3} first", "3012", "132"),
        ("order {0} last", "1230", "123"),
        ("order {2} after {3}", "0132", "132"),
        ("order {3} before {1}", "0312", "132"),
    ],
)
def test_changing_the_order_gives_nobody_a_turn_and_takes_none(
    four, line, listed, rest_of_this_pass
):
    was = four.view().order
    four.type("pass", line.format(*was))
    assert four.view().order == tuple(was[int(n)] for n in listed)
    assert turns(four, 7) == [was[int(n)] for n in rest_of_this_pass + listed]


def test_a_latecomer_leaves_the_gms_order_as_it_is(four):
    four.type(f"order {four.view().order[-1]} first")
    was = four.view().order
    four.type("add Eve like=ann")
    assert tuple(name for name in four.view().order if name != "Eve") == was


def test_someone_removed_comes_back_to_their_player(four):
    player, before = four.player("Bo"), four["Bo"]
    four.type("remove bo", "revive bo")
    assert (four["Bo"], list(four.view(player).played)) == (before, ["Bo"])
    assert "Bo" in turns(four, 8)


def test_max_fills_each_meter(four):
    full = four.health("Ann")
    four.type("set us health 3", "set us health max", "set cy health 0", "revive cy max")
    assert [four.health(name) for name in ("Ann", "Bo", "Cy")] == [full] * 3


def test_dice_serve_for_a_number_and_are_neither_rerolled_nor_beyond_amending(four):
    full = four.health("Ann")
    four.type("set ann health -2d6+1")
    lost = full - four.health("Ann")
    assert 3 <= lost <= 13
    four.type("undo", "set ann health -2d6+1")
    assert four.health("Ann") == full - lost
    four.type(f"replace {four.revision} 1 1", "amend accept")
    assert four.health("Ann") == full - 3


def test_dice_serve_in_every_line_that_takes_a_number():
    table = duel()
    table.type("add 1d1+2 bo physical=3d1", "modifier joe -2d1 to attack for 1d1+1 rounds")
    table.type("set bo 2 hits 0", "revive bo 2 4d1", "set joe physical +1d1", "rule fall_cap 6d1")
    joe, _, *added = table.state.fighters
    assert [each.physical for each in (joe, *added)] == [14, 3, 3, 3]
    assert (joe.effects[0].amount, joe.effects[0].left) == (-2, 2)
    assert (added[0].hits, table.state.rules.fall_cap) == (4, 6)


def test_a_value_that_the_rules_would_not_keep_is_refused_with_the_rule():
    table = duel()
    table.type("set joe pool 20", "set bo down yes")
    assert "at most 20 now: the Well, the Pool" in table.refusal("set joe well 40")
    assert "nobody flies while down" in table.refusal("set bo airborne yes")


def test_a_thing_has_none_of_a_fighters_states():
    table = Evening.of("zt", zt("Joe"), zt("Bo"), scene={"objects": [{"name": "Wall"}]})
    assert 'Wall has no "airborne"' in table.refusal("set wall airborne yes")


def test_changing_one_list_of_gear_leaves_the_rest():
    joe = zt("Joe", 50, items=[{"name": "Bean", "heals": 5}], weapons=[{"name": "Pole", "dice": 1}])
    table = Evening.of("zt", joe, zt("Bo"))
    table.type("item bean", 'set joe weapons [{ name = "Sword", dice = 3 }]')
    assert [gear.name for gear in table.state.fighters[0].gear] == ["Sword"]


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_set_that_reports_a_change_has_made_it_and_names_each_meter_that_moved(name):
    table, random, accepted = Evening.new(encounter(name), seed=2), Random(2), 0
    for _ in range(90):
        was = random.choice(table.state.pieces())
        key, slot = random.choice([*slots(table.system, was).items()][: random.choice([3, 60])])
        text = random.choice(["1", "7", "25", "40", "true", "false"])
        try:
            told = table.type(f'set "{was.name}" {key} {text}')
        except KiaiError:
            continue
        now, accepted = table.state.piece(was.id), accepted + 1
        value = getattr(now.sheet if slot.home == "sheet" else now, slot.attribute)
        assert isinstance(value, tuple) or hasattr(value, "name") or str(value).lower() == text
        assert ("The GM changes" in told) == (now != was), told
        moved = [label for m, label in now.METERS.items() if getattr(now, m) != getattr(was, m)]
        assert all(f"({label} " in told for label in moved), told
        if table.view().over:
            table.type("undo")
    assert accepted > 20


def test_those_left_out_of_the_survivors_are_named(four):
    four.type("set ann health 0", "remove cy")
    assert "Left out: Ann (out) and Cy (removed)." in four.survivors()


def test_a_form_goes_by_its_name_without_its_figure():
    table = Evening.of("zt", zt("Mina", 50, forms=["Kaio Ken x3"]), zt("Bo"))
    table.type("Mina: Kaio-ken!")
    assert "Kaio Ken x3" in table["Mina"].conditions


@pytest.mark.parametrize("line", ["a:" * 2000, "\ufdfa:" * 2000, "punch " + "at " * 1300])
def test_no_line_costs_more_than_a_few_searches_of_the_names(line, monkeypatch):
    table, searches = duel(), []
    joe = table.player("Joe")
    for module in ("commands.words", "table.parse.lines"):
        monkeypatch.setattr(f"kiai.{module}.matches", lambda *each: searches.append(each) or [])
    table.refusal(line, joe)
    assert len(searches) < 300
    assert max(len(typed) for typed, _ in searches) <= 160
