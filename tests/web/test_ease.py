"""What once cost a newcomer taps, or happened out of their sight."""

import re

import pytest
from playwright.sync_api import expect

from kiai.systems.zt.rules.ki import safe_ki
from tests.table.evening import combo, zt
from tests.web.overruling import open_tool
from tests.web.test_playing import caught_up, fits, key, tap


@pytest.fixture
def duel(running):
    return running.fight("zt", zt("Joe", 50), zt("Bo", techniques=["deflection", "super reflex"]))


def test_a_reaction_that_costs_ki_comes_into_sight_and_takes_one_tap(running, visit, duel):
    running.line(duel, "set everyone pool 4")
    phone = visit(f"/t/{running.seat(duel, 'Bo')}", phone=True)
    phone.set_viewport_size({"width": 360, "height": 400})
    phone.locator(".fighter").last.scroll_into_view_if_needed()
    running.line(duel, "punch")
    expect(phone.get_by_text("Your decision!", exact=True)).to_be_in_viewport()
    assert fits(phone)

    tap(phone, "Other")
    for free_action in ("Say…", "Super reflex…"):
        expect(key(phone, free_action)).to_be_visible()
    tap(phone, "Deflect…")
    phone.locator("#verb-deflect [name=ki]").fill("1")
    tap(phone, "Back", "Back")
    expect(key(phone, "Deflect")).to_contain_text("4 ki")
    with phone.expect_request("**/answer?*") as sent:
        tap(phone, "Deflect")
    assert sent.value.post_data_json["fields"] == {"ki": 4}
    assert sent.value.response().ok


def test_a_blast_starts_at_ki_that_should_activate_and_its_odds_follow_the_typing(
    running, visit, duel
):
    running.line(duel, "set joe power 60", "set joe pool 60")
    gm = visit(f"/t/{duel}")
    tap(gm, "Attacks", "Blast…")
    ki, odds = gm.locator("#verb-blast [name=ki]"), gm.locator("#verb-blast .odds")
    likely = safe_ki(running.table(duel)._now()[1].state.fighters[0])
    assert likely < 60
    expect(ki).to_have_value(str(likely))
    expect(key(gm, "Bo")).to_have_attribute("data-chance", re.compile("% to hit"))
    expect(odds).to_have_text(re.compile(f"^{likely} ki, "))
    ki.fill("1")
    expect(odds).to_have_text(re.compile("^1 ki, "))


def test_a_stunt_asks_which(running):
    token = running.http.post(f"{running.server.gm_link}/start/tank-chase")
    assert "Stunt…" in running.http.get(token.headers["location"]).text


def test_the_keyboard_stays_on_a_toggle(visit, duel):
    gm = visit(f"/t/{duel}")
    gm.get_by_label("Options for Bo").click()
    gm.locator("#menu-Bo").get_by_role("button", name="Hide").press("Enter")
    expect(gm.locator("#menu-Bo").get_by_role("button", name="Unhide")).to_be_focused()


def test_an_attack_that_reaches_only_a_friend_is_not_put_forward(running):
    token = running.fight(
        "combo",
        combo("Ann", 5, at=[0, 0], side="Heroes"),
        combo("Cy", at=[1, 0], side="Heroes"),
        combo("Bob", at=[4, 0]),
    )
    main, _, minor = running.http.get(f"/t/{token}").text.partition('id="verbs-other"')
    assert "Engage…" in minor
    assert "Engage…" not in main
    assert re.search(r"disabled><b>Bob</b><small>Bob is 4 spaces away", minor)


def test_real_dice_are_typed_in_one_go_even_after_a_break(running, visit, duel):
    running.line(duel, "dice joe real", "punch", "take it")
    phone = visit(f"/t/{running.seat(duel, 'Joe')}", phone=True)
    phone.get_by_label("Wild").press_sequentially("2")
    phone.keyboard.type("5\n")
    expect(phone.locator("#real-dice .error")).to_have_text("Fill in every die.")
    phone.route("**/answer?*", lambda route: route.abort(), times=1)
    phone.keyboard.type("3\n")
    expect(phone.locator("#real-dice .error")).to_contain_text("cannot be reached")
    phone.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(phone.locator("#real-dice .error")).to_be_empty()
    tap(phone, "That is my roll")
    expect(phone.locator("#story")).to_contain_text("Joe rolls real dice for attack: [2 5 3].")


def test_the_gms_tools_and_their_refusals_are_in_sight(running, visit, duel):
    running.line(duel, "hide bo", "power up")
    gm = visit(f"/t/{duel}")
    expect(gm.locator(".token.lurking")).to_have_attribute("title", "Bo (hidden)")
    open_tool(gm, "dice")
    expect(gm.locator("#form-dice .go")).to_be_in_viewport()
    gm.locator("#form-dice .go").click()
    caught_up(4, gm)
    assert {each.dice for each in running.table(duel).view().played.values()} == {"real"}

    gm.get_by_label("Amend entry 3").click()
    dialog = gm.get_by_role("dialog", name="Amend entry 3")
    expect(dialog).to_contain_text("Joe powers up.")
    dialog.get_by_role("button", name="Take it out").click()
    expect(dialog.locator("#toast")).to_contain_text("can be dropped")
    dialog.get_by_label("What should have been done").fill("pass")
    dialog.get_by_role("button", name="Show").click()
    expect(gm.locator(".goes")).to_contain_text("Was: Joe powers up.")
    expect(gm.locator(".comes")).to_have_text("Now: Joe passes.")
    gm.get_by_role("button", name="Close").click()

    gm.get_by_role("button", name="Invite").click()
    invitations = gm.get_by_role("dialog", name="Invite players")
    invitations.get_by_role("button", name="Make a spectator link").click()
    expect(invitations.get_by_role("button", name="Copy")).to_be_focused()


def test_a_late_player_gets_a_sheet_of_their_own(running, visit):
    running.fight("combo", combo("Ann"), combo("Bob"))
    gm = visit(f"/gm/{running.host.tokens.gm}")
    gm.get_by_role("link", name="Resume").click()
    gm.wait_for_selector("[data-live]")
    open_tool(gm, "recruit")
    with gm.expect_popup() as opened:
        gm.get_by_role("button", name="Build someone new").click()
    builder = opened.value
    expect(builder.locator(".switch", has_text="Grid")).to_contain_text("squares or of hexes")
    builder.get_by_role("button", name="Show me").click()
    expect(builder.locator('[name="fighter.0.name"]')).to_be_focused()
    builder.keyboard.type("Late")
    builder.locator('[value="keep/0"]').click()
    expect(builder.locator("#toast")).to_have_text("Late is kept.")
    # Headless tabs are never hidden, so coming back has to be acted out.
    gm.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    gm.get_by_label("Late Kept character").check()
    gm.locator("#form-recruit select").select_option("Ann")
    gm.locator("#form-recruit .go").click()
    expect(gm.locator("#roster")).to_contain_text("Late")


def test_a_malformed_request_is_told_its_field_in_words(running, duel):
    response = running.http.post(f"/api/{duel}/line", json={"line": 5})
    assert response.status_code == 400
    assert response.json()["error"].endswith("(line: Expected `str`, got `int`)")
