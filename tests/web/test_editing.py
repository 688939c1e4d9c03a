"""The builder loses nothing: renames are followed, steps are undone, and two devices agree."""

import os
import tomllib

import pytest
from playwright.sync_api import expect

from tests.table.evening import Evening, encounter_text, zt
from tests.web.forms import submitted
from tests.web.test_builder import Builder

RAGE = {"name": "Rage", "percent": {"physical": 50}}
BEYOND = {"name": "Beyond", "after": "Rage", "percent": {"physical": 90}}


@pytest.fixture
def builder(running):
    fighters = zt("Ann", forms=["Rage", "Beyond"]), zt("Bo", forms=["Super Saiyan"])
    jeep = {"name": "Car", "model": "Jeep", "pilot": "Bo"}
    return Builder(running, encounter_text("zt", *fighters, form=[RAGE, BEYOND], vehicle=[jeep]))


def tables(builder):
    return tomllib.loads(builder.file())


def test_users_follow_a_rename_whatever_it_passes_through(builder):
    for name in ("Rag", "", "Super Saiyan", "Beyond", "Super Saiyan Rose"):
        builder.post(**{"form.0.name": name})
    ann, bo = tables(builder)["fighter"]
    assert (ann["forms"], bo["forms"]) == (["Super Saiyan Rose", "Beyond"], ["Super Saiyan"])
    assert tables(builder)["form"][1]["after"] == "Super Saiyan Rose"
    assert builder.post(**{"fighter.1.name": "Bardo"})["errors"] == {}
    assert tables(builder)["vehicle"][0]["pilot"] == "Bardo"


def test_each_step_is_undone_and_redone(builder):
    steps = [tables(builder)]
    for do, changes in [("", {"title": "A"}), ("remove/form/0", {}), ("add/fighter", {})]:
        builder.post(do, **changes)
        steps.append(tables(builder))
    for earlier in steps[-2::-1]:
        builder.post("undo")
        assert tables(builder) == earlier
    for later in steps[1:]:
        builder.post("redo")
        assert tables(builder) == later


def test_two_devices_both_have_their_way_or_the_second_is_refused(builder):
    def post(page, do="", **changes):
        return builder.http.post(f"{builder.url}/{do}", data=submitted(page, **changes)).json()

    laptop, phone, tablet = (builder.http.get(builder.url).text for _ in range(3))
    post(laptop, "remove/fighter/0", title="The laptop's")
    post(phone, **{"note": "Rain.", "fighter.1.mental": "9"})
    assert "another device" in post(tablet, title="The tablet's")["notice"]
    assert "Press again" in post(tablet, "remove/fighter/0")["notice"]
    now = tables(builder)
    assert (now["title"], now["note"]) == ("The laptop's", "Rain.")
    assert [(each["name"], each["mental"]) for each in now["fighter"]] == [("Bo", 9)]


def test_typing_goes_on_after_a_lost_reply(builder):
    page = builder.http.get(builder.url).text
    for title in ("The", "The ford"):
        assert (
            "notice" not in builder.http.post(builder.url, data=submitted(page, title=title)).json()
        )
    assert tables(builder)["title"] == "The ford"


def test_opening_an_encounter_or_renaming_it_leaves_its_date(running, builder):
    [file] = running.data.glob("encounters/*.json")
    os.utime(file, (1e9, 1e9))
    builder.post()
    running.host.catalog.rename(f"encounters/{file.name}", "Renamed")
    assert file.stat().st_mtime == 1e9
    assert "Renamed" in running.http.get(running.server.gm_link).text


def test_unfolding_shows_the_figures_in_force_and_a_rename_keeps_them(running, visit):
    builder = Builder(running, encounter_text("zt", zt("Ann", techniques=["Solar Flare"])))
    builder.post("use/Captain Burdock")
    page, says = visit(builder.url), '[data-says="fighter.1.forms.0"]'
    expect(page.locator(says)).not_to_be_empty()
    before = page.locator(says).text_content()
    page.locator('[value="unfold/fighter.1.forms/0"]').click()
    expect(
        page.locator('[name^="fighter.1.forms.0.percent"][data-implied]').first
    ).not_to_be_empty()
    page.locator('[name="fighter.1.forms.0.name"]').press_sequentially(" Again", delay=90)
    expect(page.locator('[name="fighter.1.forms.0.like"]')).to_have_value("Blood Up")
    expect(page.locator(says)).to_have_text(before)
    page.locator('[value="unfold/fighter.0.techniques/0"]').click()
    blinded = page.locator('[name="fighter.0.techniques.0.gives"][value=blinded]')
    expect(blinded).to_be_checked()
    assert "blinded" not in builder.file()


def test_a_button_adds_what_it_says_after_forms_have_been_named(running, visit):
    builder = Builder(running, encounter_text("zt", zt("Ann"), zt("Bo")))
    page = visit(builder.url)
    for place, name in enumerate(("Rage", "Calm")):
        page.locator('[value="add/form"]').click()
        page.locator(f'[name="form.{place}.name"]').fill(name)
    picks = page.locator('[id="pick-fighter.0.forms"]')
    picks.locator("summary").click()
    expect(picks.get_by_role("button").nth(1)).to_have_text("Calm")
    picks.get_by_role("button", name="Super Saiyan", exact=True).click()
    expect(page.locator('[name="fighter.0.forms.0.name"]')).to_have_value("Super Saiyan")


def test_a_weapon_has_one_field_for_its_damage(running):
    text = encounter_text("zt", zt("Ann", weapons=[{"name": "Axe", "damage": "5d6"}]), zt("Bo"))
    builder = Builder(running, text)
    fields = submitted(builder.http.get(builder.url).text)
    assert (fields["fighter.0.weapons.0.dice"], "fighter.0.weapons.0.damage" in fields) == (
        ["5"],
        False,
    )
    assert builder.post(**{"fighter.0.weapons.0.dice": "7d6"})["errors"] == {}


def test_a_fighter_with_a_mistake_is_not_kept(running):
    builder = Builder(running, encounter_text("zt", zt("Ann", forms=["Supre Saiyan"]), zt("Bo")))
    assert 'Did you mean "Super Saiyan"' in builder.post("keep/0")["notice"]
    assert not list(running.data.glob("characters/*/*"))


def test_one_press_opens_an_upload_mended(running, visit):
    text = "system = “zt”\n[[figther]]\nName: Ogre\nside = Heroes\nphysicl = 9\n"
    page = visit(running.server.gm_link)
    page.locator("#upload").set_input_files(
        {"name": "a.toml", "mimeType": "", "buffer": text.encode()}
    )
    page.get_by_role("button", name="Open it mended").click()
    for key, value in {"name": "Ogre", "side": "Heroes", "physical": "9"}.items():
        expect(page.locator(f'[name="fighter.0.{key}"]')).to_have_value(value)


def test_an_uploaded_sheet_is_a_character_whose_name_is_asked_for(running):
    builder = Builder(running, 'system = "zt"\nmental = 5\nphysical = 5\ncombat = 5\nmove = 5')
    assert list(builder.post()["errors"]) == ["fighter.0.name"]


def test_a_second_device_edits_the_fighter_that_it_shows_though_the_first_renames_them(builder):
    second = builder.http.get(builder.url).text
    builder.post(**{"fighter.0.name": "Anna"})
    builder.http.post(builder.url, data=submitted(second, **{"fighter.0.mental": "9"}))
    assert [each["name"] for each in tables(builder)["fighter"] if each["mental"] == 9] == ["Anna"]


def test_typing_never_runs_on_into_a_fighter_who_has_moved_up(running, visit):
    builder = Builder(running, encounter_text("zt", zt("Ann"), zt("Bo"), zt("Cy")))
    page, before = visit(builder.url), tables(builder)["fighter"][2]
    page.locator('[id="fighter.1"] > summary').click()
    builder.post("remove/fighter/0")
    page.locator('[name="fighter.1.physical"]').fill("1")
    expect(page.locator("#toast")).to_contain_text("has changed")
    page.keyboard.type("2")
    expect(page.locator("#verdict")).to_contain_text("Saved")
    assert tables(builder)["fighter"][1] == before


def test_after_a_lost_reply_the_builder_shows_what_is_stored(builder, visit):
    page = visit(builder.url)
    page.route("**/remove/**", lambda route: (route.fetch(), route.abort()), times=1)
    page.locator('[value="remove/fighter/0"]').click()
    expect(page.locator(".fighter-sheet h3")).to_have_text(["Bo"])


def test_a_later_stage_follows_a_form_that_is_renamed_on_a_sheet():
    forms = [
        {"name": "Gold", "like": "Super Saiyan", "cost": 0},
        {"name": "Super Saiyan 2", "cost": 0},
    ]
    table = Evening.of("zt", zt("Ann", 50, forms=forms), zt("Bo"))
    table.type(
        "unlock ann super saiyan 2", "always bo pass", "transform gold", "transform super saiyan 2"
    )
    assert table["Ann"].form == "Super Saiyan 2"
