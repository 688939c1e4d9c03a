"""Building a scene by choosing from lists, and running it at the table."""

import tomllib

import pytest
from playwright.sync_api import expect

from kiai.encounter.patterns import PATTERNS
from kiai.systems import SYSTEMS
from tests.scenes.stage import cast
from tests.table.evening import encounter_text
from tests.web.test_builder import Builder

SCRIPT = {
    "zone": [{"name": "Ship", "at": [0, 4], "radius": 1}],
    "cue": [
        {"name": "Alarm", "when": "any of guards fall", "who": "Foes in Ship", "joins": "Heroes"},
        {"name": "Taunt", "when": "Guard 2 is Rage", "speaker": "Guard 2", "say": "Ha."},
    ],
    "goal": [{"side": "Heroes", "when": "Ann reaches Ship and 2 rounds after Alarm"}],
    "form": [{"name": "Rage", "when": "Ann falls", "add": {"health": 1}}],
}


@pytest.fixture
def builder(running):
    fighters = cast("zt", ("Guard", {"count": 2, "enters": "Ann at half health"}))
    return Builder(running, encounter_text("zt", *fighters, **SCRIPT))


def script_of(builder):
    tables = tomllib.loads(builder.file())
    keys = "when", "who", "side", "joins", "speaker", "enters"
    tables = [*tables["fighter"][3:], *tables["goal"], *tables["cue"], *tables["form"]]
    return [each[key] for each in tables for key in keys if key in each]


def test_a_phrase_stays_as_it_was_written_until_one_of_its_lists_is_changed(builder):
    before = script_of(builder)
    assert builder.post()["errors"] == {}
    assert script_of(builder) == before
    builder.post(**{"cue.0.when.0.some": "0"})
    assert "Guard falls" in script_of(builder)


def test_a_clause_is_added_by_choosing_and_asks_for_what_it_lacks(builder):
    answer = builder.post(**{"goal.0.when.2.kind": "health"})
    assert answer["errors"] == {"goal.0.when": "Choose the fighter, group, side or thing."}
    changes = {"2.who": "Boss", "2.percent": "25", "joiner": "or", "1.kind": ""}
    answer = builder.post(**{f"goal.0.when.{key}": each for key, each in changes.items()})
    assert answer["sentences"]["goal.0"] == (
        "Victory goes to Heroes when Ann reaches Ship or Boss is down to 25% health."
    )


@pytest.mark.parametrize(
    ("field", "old"),
    [
        ("fighter.0.name", "Ann"),
        ("fighter.3.name", "Guard"),
        ("zone.0.name", "Ship"),
        ("cue.0.name", "Alarm"),
        ("form.0.name", "Rage"),
    ],
)
def test_the_script_follows_a_rename_whatever_it_passes_through(builder, field, old):
    builder.post(**{"cue.0.when.0.some": "2"})
    before = script_of(builder)
    for name in ("Salt and", "", "Boss", "Taunt", "Salt and Pepper"):
        answer = builder.post(**{field: name})
    assert answer["errors"] == {}
    assert script_of(builder) == [each.replace(old, "Salt and Pepper") for each in before]


def test_a_side_is_followed_once_its_last_fighter_has_left_it(builder):
    builder.post(**{"fighter.0.side": "Friends"})
    assert script_of(builder).count("Heroes") == 2
    assert builder.post(**{"fighter.1.side": "Friends"})["errors"] == {}
    assert script_of(builder).count("Friends") == 2


@pytest.mark.parametrize("system", SYSTEMS.entries)
def test_one_press_makes_a_pattern_of_nothing_and_one_undoes_it(running, system):
    builder = Builder(running, f'system = "{system}"')
    blank = builder.file()
    for key in PATTERNS:
        answer = builder.post(f"pattern/{key}")
        assert answer["errors"] == {}
        assert any(path.startswith(("goal", "zone", "fighter.2")) for path in answer["sentences"])
        builder.post("undo")
        assert builder.file() == blank


def test_a_scene_is_built_in_the_browser_and_only_the_gm_sees_what_is_to_come(running, visit):
    gm = visit(Builder(running, encounter_text("combo", *cast("combo"))).url)
    gm.click("[value='pattern/countdown']")
    gm.wait_for_selector("[name='cue.0.name']")
    gm.click("[value='pattern/waves']")
    expect(gm.locator("#encounter")).to_contain_text("Third wave enters when round 4")
    gm.select_option("[name='cue.0.when.0.round']", "3")
    expect(gm.locator("[data-says='cue.0']")).to_contain_text("When round 3 begins")
    gm.click("button[value=start]")
    gm.wait_for_selector("[data-live]")
    phone = visit(f"/t/{running.seat(gm.url.rpartition('/')[2], 'Ann')}", phone=True)
    expect(phone.locator(".stakes")).to_contain_text("The device goes off 2 rounds to go")
    assert "wave" not in phone.content()

    waves = gm.locator("#still-to-come li", has_text="wave")
    waves.last.get_by_text("Cancel it").click()
    expect(waves).to_have_count(1)
    waves.get_by_text("Bring in now").click()
    expect(phone.locator("#roster")).to_contain_text("Second wave")
    assert "Third" not in phone.content()
    gm.get_by_text("Fire it now").click()
    expect(phone.locator(".ask.over")).to_contain_text("The device goes off")
    expect(phone.locator("#story .entry", has_text="A white light")).to_have_count(1)
