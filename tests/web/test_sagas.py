"""A saga in Chromium, with a GM and phones."""

import re

import pytest
from playwright.sync_api import expect

from tests.saga.campaign import Campaign


def press(page, name, within="body"):
    page.locator(within).get_by_role("button", name=name).first.click()


def unfold(page, id):
    """A page takes no tap on what a redraw has just moved, so that is tried once more."""
    for _ in range(2):
        expect(page.locator("body.busy")).to_have_count(0)
        if page.locator(f"#{id}").get_attribute("open") is None:
            page.locator(f"#{id} > summary").click()


def card(page, name):
    return page.locator(".character", has=page.get_by_role("heading", name=name, exact=True))


def invite(gm):
    unfold(gm, "invitations")
    press(gm, "Make a link for a new player")
    return gm.get_by_label("The link for A new player", exact=True).input_value()


def join(gm, visit, name):
    """Returns their link, and their phone."""
    phone = visit(link := invite(gm), phone=True)
    phone.get_by_label("Name", exact=True).fill(name)
    press(phone, "Surprise me")
    expect(phone.locator("#verdict")).to_contain_text("Ready")
    assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth")
    press(phone, "Ask to join")
    press(gm, f"Accept {name}")
    expect(phone.locator(".chronicle")).to_contain_text(f"{name} joins the party")
    return link, phone


def start(gm, title, foe):
    press(gm, "Prepare a fight")
    gm.wait_for_url("**/build/**")
    gm.locator("[name=title]").fill(title)
    gm.get_by_role("searchbox").fill(foe.lower())
    press(gm, foe)
    expect(gm.locator("#verdict")).to_contain_text("ready")
    press(gm, "Start the fight")
    gm.wait_for_selector("[data-live]")


def record(gm, xp=""):
    press(gm, "Take it into the saga")
    preview = gm.locator("#record").inner_text()
    for field in gm.locator("#record [name=xp]").all():
        field.fill(xp)
    press(gm, "Record it")
    expect(gm.locator("#record")).to_have_count(0)
    return preview


def type_at_the_table(page, *lines):
    for line in lines:
        revision = page.locator("#table").get_attribute("data-revision")
        page.get_by_label("Type a line").fill(line)
        page.keyboard.press("Enter")
        expect(page.locator("#table")).not_to_have_attribute("data-revision", revision)
        expect(page.get_by_label("Type a line")).to_have_value("")


def play_a_first_episode(running, visit, system):
    """Rook is hurt and then grows, and Bo falls."""
    gm = visit(running.server.gm_link)
    gm.locator("#new-saga [name=title]").fill("The Long, <b>Long</b> Road")
    gm.locator("#new-saga select").select_option(system)
    press(gm, "Start the saga")
    (link, rook), (_, bo) = (join(gm, visit, name) for name in ("Rook", "Bo, Jr."))
    saga = Campaign(next((running.data / "sagas").iterdir()))

    start(gm, "The ford", "Road Thug")
    expect(rook.locator(".own")).to_contain_text("Rook")
    type_at_the_table(gm, "set Bo, Jr. health 0", "set rook health -5", "end party")
    assert "Has fallen" in record(gm, "100")
    expect(card(bo, "Bo, Jr.").locator(".mark")).to_have_text("out")
    if system == "fireball":
        unfold(gm, "tool-level")
        gm.locator("#form-level select").select_option("Rook")
        press(gm, "Level up")
    before = saga["Rook"]
    press(rook, re.compile("^Raise"))
    expect(rook.locator(".chronicle")).to_contain_text("Rook raises")
    assert saga["Rook"].sheet != before.sheet
    return saga, gm, link, rook, bo


@pytest.mark.parametrize("system", ["combo", "fireball"])
def test_players_join_fight_and_grow_in_the_other_games(running, visit, system):
    saga, *_ = play_a_first_episode(running, visit, system)
    assert [each.recorded for each in saga.view().episodes] == [True]


def test_three_episodes_across_restarts_with_one_who_grows_one_who_falls_and_one_who_is_late(
    running, visit
):
    saga, gm, link, rook, bo = play_a_first_episode(running, visit, "zt")
    running.stop(), running.start()
    start(gm, "The pass", "Copper Trooper")
    new_phone = visit(link, phone=True)
    health = saga.health("Rook")
    expect(new_phone.locator(".fighter", has_text="Rook")).to_contain_text(f"{health.now}/")
    assert health.now == health.max - 5
    expect(bo.locator(".fighter")).to_have_count(2)
    expect(bo.locator(".own")).to_have_count(0)
    running.stop(), running.start()
    type_at_the_table(gm, "auto all")
    record(gm)

    _, cy = join(gm, visit, "Cy")
    unfold(gm, "tool-rest")
    press(gm, "Rest", "#form-rest")
    expect(gm.locator(".mark")).to_have_count(0)
    start(gm, "The gate", "Bounty Hunter")
    for phone, name in ((rook, "Rook"), (bo, "Bo, Jr."), (cy, "Cy")):
        expect(phone.locator(".own")).to_contain_text(name)
    type_at_the_table(gm, "auto all")
    record(gm, "10")
    expect(cy.locator(".episodes li")).to_have_count(3)
    assert [each.recorded for each in saga.view().episodes] == [True] * 3
    expect(gm.locator("h1")).to_have_text("The Long, <b>Long</b> Road")


@pytest.fixture
def saga(running):
    (running.data / "sagas").mkdir()
    return Campaign.of(running.data / "sagas", "zt")


@pytest.fixture
def gm(running, visit, saga):
    return visit(f"{running.server.gm_link}/saga/saga")


def test_the_wizard_counts_points_as_they_go_and_outlasts_a_reload(gm, visit, saga):
    phone = visit(invite(gm), phone=True)
    phone.get_by_label("Name", exact=True).fill("Cy")
    phone.locator("#figure-physical").fill("20")
    for _ in range(3):
        phone.get_by_label("More Mental").tap()
    expect(phone.locator(".left").first).to_have_text("14 left")
    expect(phone.locator("#verdict")).to_contain_text("Hits 200")
    press(phone, "Ask to join")
    expect(phone.locator(".launch .error")).to_contain_text("14 points to spend")
    phone.reload()
    expect(phone.locator("#figure-mental")).to_have_value("4")
    press(phone, "Choose the rest")
    expect(phone.locator("#outcome")).to_contain_text("One blow can fell them")
    press(phone, "Ask to join")
    press(gm, "Accept Cy")
    expect(card(gm, "Cy").locator(".xp")).to_have_text("150 XP")
    assert saga["Cy"].sheet["physical"] >= 20


def test_a_double_tap_buys_once_and_takes_back_once(gm, visit, saga):
    saga.type("xp rook 100")
    unfold(gm, "invitations")
    press(gm, "Make a link for Rook")
    phone = visit(gm.get_by_label("The link for Rook", exact=True).input_value(), phone=True)
    phone.get_by_label("Raise Physical").dblclick()
    expect(card(phone, "Rook").locator(".xp")).to_have_text("84 XP")
    press(phone, "Raise Move")
    expect(card(phone, "Rook").locator(".xp")).to_have_text("78 XP")
    phone.get_by_label("Undo my last line").dblclick()
    expect(card(phone, "Rook").locator(".xp")).to_have_text("84 XP")


@pytest.mark.with_dials
def test_the_next_fight_is_simulated_against_the_party_as_it_now_is(running, gm, saga):
    fight = b'title = "The ford"\n[[fighter]]\nsheet = "Road Thug"'
    gm.set_input_files("#upload", {"name": "a.toml", "mimeType": "text/plain", "buffer": fight})
    gm.get_by_role("link", name="The saga").click()
    expect(gm.locator(".falls").last).to_contain_text("Bo")
    saga.type("away bo")
    expect(gm.locator(".falls").last).to_have_text(re.compile(r"Falls: Rook\s\d+%$"))
    saga.type("away rook")
    expect(gm.locator("#next")).to_contain_text("Nobody in the party can fight")


def test_the_sagas_own_technique_is_made_in_the_builder_and_a_player_learns_it(gm, saga):
    unfold(gm, "tool-tables")
    press(gm, "Make or change them")
    gm.locator('[value="add/technique"]').click()
    gm.locator('[name="technique.0.name"]').fill("Mend")
    gm.locator('[name="technique.0.heals"]').fill("2d6")
    press(gm, "Give them to the saga")
    expect(gm.locator(".chronicle")).to_contain_text("Mend")
    saga.type("learn rook mend", by="Rook")
    assert saga["Rook"].sheet["techniques"] == ["Mend"]


def test_an_export_is_imported_from_the_first_page(running, gm, saga):
    unfold(gm, "tool-export")
    with gm.expect_download() as download:
        gm.get_by_role("link", name="Download the saga").click()
    whole = download.value.path().read_bytes()
    gm.get_by_role("link", name="your library").click()
    gm.wait_for_selector("#import", state="attached")
    gm.wait_for_load_state()
    gm.set_input_files("#import", {"name": "a.zip", "mimeType": "", "buffer": whole[:-9]})
    expect(gm.locator("#import-error")).to_contain_text("damaged")
    assert len(list(saga.folder.parent.iterdir())) == 1
    gm.set_input_files("#import", {"name": "a.zip", "mimeType": "", "buffer": whole})
    expect(card(gm, "Rook")).to_be_visible()
    assert "/saga/imported" in gm.url
