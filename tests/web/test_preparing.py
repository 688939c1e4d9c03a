import tomllib

import pytest
from playwright.sync_api import expect

from kiai.encounter.loading import from_text
from kiai.encounter.varying import tables_of
from kiai.library import drafts
from tests.fights import ENCOUNTERS, encounter
from tests.table.evening import combo, encounter_text
from tests.web.overruling import open_tool


@pytest.mark.parametrize("name", ENCOUNTERS)
def test_any_encounter_comes_back_from_the_builders_form_unchanged(running, visit, name):
    draft = drafts.create(running.data, tables_of(encounter(name)))
    page = visit(f"{running.server.gm_link}/build/{draft}", phone=True)
    expect(page.locator("#verdict")).to_contain_text("ready")
    text = running.http.get(f"{page.url}/file").text
    assert from_text(text, name).setup == encounter(name).setup
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_gm_builds_an_encounter_keeps_a_character_and_starts_the_fight(running, visit):
    page = visit(running.server.gm_link)
    page.locator('[formaction*="/new/zt"]').click()

    def fill(fighter, **values):
        for key, value in values.items():
            page.locator(f'[name="fighter.{fighter}.{key}"]').fill(str(value))

    fill(0, name="Joe", mental=5, physical="13.5", combat=10, move=5)
    expect(page.locator('[id="error-fighter.0.physical"]')).to_contain_text("has a fraction")
    expect(page.locator("#verdict")).to_contain_text("Saved")
    page.reload()
    expect(page.locator('[name="fighter.0.physical"]')).to_have_value("13.5")
    fill(0, physical=13)
    expect(page.locator('[data-figures="fighter.0"]')).to_contain_text("Hits130")
    page.get_by_role("button", name="Start the fight").click()
    expect(page.locator('[id="error-fighter.1.name"]')).to_contain_text("missing")
    fill(1, name="Soldier", count=3, mental=4, physical=5, combat=8, move=5)
    page.locator('[value="add/fighter.1.weapons"]').click()
    fill("1.weapons.0", name="Rifle", dice=20)
    page.locator('[value="keep/0"]').click()
    expect(page.locator("#toast")).to_have_text("Joe is kept.")
    page.locator("#recruits summary").click()
    page.get_by_role("button", name="Joe Kept character").click()
    expect(page.locator('[id="error-fighter.2.name"]')).to_contain_text("Two are called")
    expect(page.locator('[id="error-fighter.2.side"]')).to_contain_text("Which side")
    fill(2, name="Joe's twin", side="Joe")
    page.get_by_role("button", name="Start the fight").click()
    expect(page.locator(".fighter")).to_have_count(5)

    open_tool(page, "recruit")
    page.get_by_label("Joe Kept character").check()
    page.locator("#form-recruit select").select_option("Joe")
    page.locator("#form-recruit .go").click()
    expect(page.locator("#roster")).to_contain_text("Joe 2")
    open_tool(page, "end")
    page.get_by_role("button", name="Carry the survivors").click()
    expect(page.locator(".fighter-sheet")).to_have_count(6)
    page.get_by_role("link", name="Kiai: your library").click()
    expect(page.get_by_role("link", name="Resume")).to_have_count(1)


def test_the_builder_says_saved_only_of_the_last_keystroke_and_asks_before_losing_it(
    running, visit
):
    page = visit(running.server.gm_link)
    page.locator('[formaction*="/new/zt"]').click()
    expect(page.locator("#verdict")).to_contain_text("Saved")
    leaving_is_questioned = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    held = []
    page.route(f"{page.url}?*", lambda route: held.append(route))

    with page.expect_request(f"{page.url}?*"):
        page.locator('[name="fighter.0.physical"]').fill("13.5")
    page.locator('[name="fighter.0.move"]').fill("5")
    with page.expect_request(f"{page.url}?*"):
        held[0].continue_()
    expect(page.locator('[id="error-fighter.0.physical"]')).to_contain_text("has a fraction")
    expect(page.locator("#verdict")).to_have_text("Saving…")
    assert page.evaluate(leaving_is_questioned)

    held[1].continue_()
    expect(page.locator("#verdict")).to_contain_text("Saved")
    assert not page.evaluate(leaving_is_questioned)


def test_a_second_builder_tab_catches_up_and_both_edits_stand(running, visit):
    draft = drafts.create(running.data, tables_of(encounter("nappa-vs-tien")))
    first, second = tabs = [visit(f"{running.server.gm_link}/build/{draft}") for _ in range(2)]
    for tab in tabs:
        expect(tab.locator("#verdict")).to_contain_text("Saved")
    first.locator("[name=title]").fill("Round two")
    expect(first.locator("#verdict")).to_contain_text("Saved")
    second.evaluate("dispatchEvent(new Event('focus'))")
    expect(second.locator("[name=title]")).to_have_value("Round two")
    second.locator("[name=note]").fill("Bring dice")
    expect(second.locator("#verdict")).to_contain_text("Saved")
    stored = tomllib.loads(running.http.get(f"{first.url}/file").text)
    assert (stored["title"], stored["note"]) == ("Round two", "Bring dice")


def test_a_file_is_uploaded_with_each_wrong_value_marked_then_mended_and_downloaded(running, visit):
    page = visit(running.server.gm_link)

    def upload(*fighters):
        text = encounter_text("combo", *fighters).encode("utf-8-sig")
        page.set_input_files(
            "#upload", {"name": "a.toml", "mimeType": "text/plain", "buffer": text}
        )

    page.set_input_files("#upload", {"name": "a.toml", "mimeType": "text/plain", "buffer": b"a b"})
    expect(page.locator("#upload-error")).to_contain_text("This is not TOML")
    upload(combo("Ann", "quick", agilty=3, abilities=["Kamehamha"]), combo("Bob"))
    expect(page.locator("#encounter .error:not(:empty)")).to_have_count(3)
    expect(page.locator('[id="error-fighter.0.?agilty"]')).to_contain_text(
        'Did you mean "agility"?'
    )
    page.locator('[name="fighter.0.?agilty"]').clear()
    page.locator('[name="fighter.0.agility"]').fill("3")
    page.get_by_label("Kamehamha").uncheck()
    expect(page.locator("#verdict")).to_contain_text("ready")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert tomllib.loads(download.value.path().read_text())["fighter"][0]["agility"] == 3


def test_the_builder_shows_a_report_while_a_live_fight_goes_on(running, visit):
    fight = running.fight("combo", combo("Ann"), combo("Bob"))
    page = visit(running.server.gm_link)
    page.locator('[formaction*="/copy/warlord"]').click()
    page.get_by_label("Vary one figure").check()
    for name, value in (("who", "Warlord"), ("from", "300"), ("to", "900")):
        page.locator(f"[name=if-{name}]").fill(value)
    page.locator("[name=if-figure]").select_option("hits")
    page.get_by_role("button", name="Simulate").click()
    expect(page.locator("#simulating span")).to_have_text("Warlord hits = 300")
    assert running.line(fight, "pass")["view"]["revision"] == 2
    page.get_by_role("button", name="Stop, and report").click()
    with page.expect_popup() as report:
        page.get_by_role("link", name="Read the report").click()
    expect(report.value.locator("main")).to_contain_text("What if: Warlord hits")


def test_a_gm_changes_a_bundled_form_makes_a_technique_and_reads_what_each_does(running, visit):
    draft = drafts.create(running.data, tables_of(encounter("neo-cell")))
    page = visit(f"{running.server.gm_link}/build/{draft}")
    page.locator("#pick-form summary").click()
    page.locator("#pick-form").get_by_role("button", name="Super Saiyan", exact=True).click()
    page.locator('[name="form.0.percent.str"]').fill("200")
    expect(page.locator('[data-says="form.0"]')).to_contain_text("STR x3 and DEX +35%")
    page.locator('[value="add/technique"]').click()
    page.locator('[name="technique.0.name"]').fill("Mend")
    page.locator('[name="technique.0.heals"]').fill("plenty")
    expect(page.locator('[id="error-technique.0.heals"]')).to_contain_text("not a number or dice")
    page.locator('[name="technique.0.heals"]').fill("2d6x10")
    expect(page.locator('[data-says="technique.0"]')).to_contain_text("it heals 2d6x10 HP")
    expect(page.locator("#verdict")).to_contain_text("ready")
    page.get_by_role("button", name="Start the fight").click()
    page.wait_for_selector("[data-live]")
    open_tool(page, "give")
    page.locator("#form-give [name=what]").select_option("Mend")
    page.locator("#form-give .go").click()
    expect(page.locator("#story")).to_contain_text("The GM gives Kaku Mend.")
