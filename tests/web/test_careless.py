"""Chromium, with a careless thumb and a bad connection."""

import pytest
from playwright.sync_api import expect

from tests.table.evening import encounter_text, fireball, zt
from tests.web.overruling import open_tool
from tests.web.test_playing import key, tap

GAP_MS, SETTLED_MS = 200, 500


@pytest.fixture
def duel(running):
    return running.fight("zt", zt("Joe", 50), zt("Bo"))


def posts_of(page):
    sent = []
    page.on("request", lambda request: "once=" in request.url and sent.append(request.url))
    return sent


def centre_of(control):
    control.click(trial=True)
    return centre_now(control)


def centre_now(control):
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def stop_the_clock(page):
    """So that the gap between two taps is the same on a slow machine."""
    page.clock.install()
    page.reload()
    page.wait_for_selector("[data-live]" if "/t/" in page.url else "main")
    expect(page.locator("#chances[open] .outdated")).to_have_count(0)  # its answer moves the cards


def pause(page):
    """It jumps ahead, so the page first asks afresh: or it would give up on its waiting request."""
    page.evaluate("dispatchEvent(new Event('online'))")
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 2"))


def double_tap(control, meanwhile=lambda: None):
    """What a late answer or scroll has moved takes no tap, so it is first left to settle."""
    page = control.page
    control.click(trial=True)
    pause(page)
    page.clock.run_for(SETTLED_MS)
    while control.evaluate("control => control.closest('.settling') !== null"):
        page.clock.run_for(SETTLED_MS)
    page.mouse.click(*(point := centre_now(control)))
    meanwhile()
    page.wait_for_selector("body:not(.busy, :has(.pressed))")
    page.clock.run_for(GAP_MS)
    page.mouse.click(*point)
    page.clock.resume()
    page.wait_for_selector("body:not(.busy, :has(.pressed))")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).locator("visible=true").first


def test_no_button_of_a_question_acts_twice_or_sends_the_form_that_it_opens(running, visit):
    powers = {"powers": ["Multi-Fireball", "Discharge", "Gather Ki"]}
    gm = running.fight("fireball", fireball("Kaku", **powers), fireball("Cell", **powers))
    page = visit(f"/t/{gm}", phone=True)
    stop_the_clock(page)
    sent = posts_of(page)
    for opener in page.locator("#verbs [data-opens]").all():
        opens = opener.get_attribute("data-opens")
        double_tap(opener)
        expect(page.locator(".screen:visible")).to_have_id(opens)
        button(page, "Back").click()
    tap(page, "Ki")
    double_tap(key(page, "Gather ki"), lambda: expect(page.locator("#verbs")).to_be_visible())
    assert len([url for url in sent if "/answer" in url]) == 1


def test_no_button_of_a_card_or_of_the_invitations_acts_twice(running, visit, duel):
    running.line(duel, "always joe evade")
    page = visit(f"/t/{duel}")
    stop_the_clock(page)
    page.get_by_label("Options for Joe").click()
    sent = posts_of(page)
    for count, name in enumerate(("Cancel orders", "Hide", "Real dice"), start=1):
        double_tap(button(page, name), lambda: expect(button(page, name)).to_have_count(0))  # noqa: B023
        assert len(sent) == count
    running.seat(duel), running.seat(duel)
    button(page, "Invite").click()
    double_tap(page.get_by_label("Revoke the link").first)
    double_tap(button(page, "Make a spectator link"))
    assert (len(sent), page.locator(".seat").count()) == (5, 2)


def test_a_tap_as_the_question_changes_does_not_answer_the_new_one(running, visit, duel):
    page = visit(f"/t/{duel}")
    stop_the_clock(page)
    point, sent = centre_of(key(page, "Power up")), posts_of(page)
    pause(page)
    running.line(duel, "pass")
    expect(page.locator(".ask h2")).to_have_text("What does Bo do?")
    page.mouse.click(*point)
    page.clock.resume()
    tap(page, "Other", "Pass")
    expect(page.locator(".ask h2")).to_have_text("What does Joe do?")
    assert len(sent) == 1


def test_enter_in_the_invitation_makes_the_link(running, visit, duel):
    page = visit(f"/gm/{running.host.tokens.gm}")
    page.get_by_role("link", name="Resume").click()
    page.wait_for_selector("[data-live]")
    button(page, "Invite").click()
    expect(button(page, "Let phones on this network in")).to_be_visible()
    page.locator("#invite").get_by_label("Joe").check()
    page.keyboard.press("Enter")
    expect(page.locator(".seat h3")).to_have_text("Joe")
    assert running.server.lan == []


def test_the_map_serves_the_form_that_was_opened_last(visit, duel):
    page = visit(f"/t/{duel}")
    open_tool(page, "place")
    tap(page, "Movement", "Move…")
    page.locator("#map").click(position={"x": 30, "y": 30})
    expect(page.locator("#verb-move [name=to]")).not_to_be_empty()
    expect(page.locator("#form-place [name=to]")).to_be_empty()


def test_a_reply_that_is_lost_is_not_played_again(running, visit, duel):
    page = visit(f"/t/{duel}")
    page.route("**/line?*", lambda route: (route.fetch(), route.abort()), times=1)
    page.get_by_label("Type a line").fill("set joe hits -30")
    button(page, "Send").click()
    expect(page.locator("#table")).to_have_attribute("data-revision", "2")
    button(page, "Send").click()
    expect(page.locator("#toast")).to_contain_text("already gone through")
    assert running.table(duel).view().revision == 2


def test_a_page_outlasts_a_502_and_held_traffic_but_not_a_404(running, visit, duel):
    joe = running.seat(duel, "Joe")
    page, held = visit(f"/t/{joe}", phone=True), []
    stop_the_clock(page)
    notice = page.locator("#offline")
    page.route("**/panels?*", lambda route: route.fulfill(status=502, body="Bad gateway"), times=1)
    running.line(duel, "narrate One.")
    expect(notice).to_contain_text("Trying again")
    expect(notice).to_be_hidden()

    page.route("**/panels?*", lambda route: held.append(route))
    with page.expect_request("**/panels?*"):
        running.line(duel, "narrate Two.")
    running.line(duel, "pass")
    page.mouse.wheel(0, 2_000)
    page.clock.fast_forward(16_000)
    expect(notice).to_be_in_viewport()
    page.unroute_all(behavior="ignoreErrors")
    page.clock.fast_forward(16_000)
    expect(page.locator(".call")).to_have_text("Waiting for Bo")
    expect(notice).to_be_hidden()

    running.http.post(f"/t/{duel}/seats/revoke", data={"link": joe})
    expect(notice).to_contain_text("no longer does")


def test_any_number_of_tabs_in_one_browser_work(running, visit, duel):
    pages = [visit(f"/t/{running.seat(duel, 'Joe')}")]
    pages += [visit(f"/t/{running.seat(duel, 'Bo')}", beside=pages[0]) for _ in range(7)]
    tap(pages[0], "Other", "Pass")
    for page in pages[1:]:
        expect(page.locator(".call")).to_have_text("Your decision!")
    assert max(running.host.waiting.values()) <= 3


def test_the_builder_fills_a_form_in_and_says_when_it_is_not_saved(running, visit):
    text = encounter_text("zt", zt("A", forms=["Kaio Ken x2"]), zt("Bo"))
    url = running.http.post(f"/gm/{running.host.tokens.gm}/upload", content=text).json()["go"]
    page = visit(url)
    expect(page.locator(".power .says").first).to_contain_text("Physical +20%")
    button(page, "Change what it does").click()
    physical = page.locator('[name="fighter.0.forms.0.percent.physical"]')
    expect(physical).to_have_value("20")
    page.route(f"**{url}?*", lambda route: route.abort())
    page.locator('[name="fighter.0.forms.0.name"]').fill("Super Saiyan")
    page.locator('[name="fighter.0.forms.0.percent.ki"]').fill("75")
    expect(page.locator("#verdict")).to_contain_text("Not saved")
    page.unroute_all()
    expect(page.locator("#verdict")).to_contain_text("Saved, and ready")
    expect(physical).to_have_value("500")
    assert "ki = 75" in running.http.get(f"{url}/file").text


def test_a_double_click_starts_one_fight(running, visit):
    page = visit(f"/gm/{running.host.tokens.gm}")
    page.get_by_role("button", name="Start:").first.dblclick()
    page.wait_for_selector("[data-live]")
    assert len(list(running.host.fights.iterdir())) == 1


def test_an_order_may_start_with_always_and_the_box_takes_help(running, visit, duel):
    page = visit(f"/t/{running.seat(duel, 'Bo')}", phone=True)
    page.get_by_label("Options for Bo").click()
    page.get_by_label("A standing order").fill("always evade")
    button(page, "Order").click()
    expect(page.locator(".chips .habit")).to_have_text("always evade")
    page.get_by_label("Type a line").fill("help")
    button(page, "Send").click()
    expect(page.locator("#dialog")).to_contain_text("cancel orders")


def test_a_line_that_was_begun_at_one_question_does_not_answer_the_next(running, visit, duel):
    page = visit(f"/t/{duel}")
    page.get_by_label("Type a line").fill("pass")
    running.line(duel, "pass")
    expect(page.locator(".ask h2")).to_have_text("What does Bo do?")
    button(page, "Send").click()
    expect(
        page.locator("#typed .error, #toast").filter(has_text="already answered")
    ).to_be_visible()
    assert running.table(duel).view().waiting_on == "Bo"
    page.get_by_label("Type a line").fill("power up")
    expect(page.locator("#typed .error")).to_be_empty()


def test_undo_takes_back_only_what_the_page_has_shown(running, visit, duel):
    running.line(duel, "pass")
    page = visit(f"/t/{duel}")
    page.route("**/panels?*", lambda route: route.abort())
    page.reload()
    running.line(duel, "pass")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#toast")).to_contain_text("moved on")
    assert running.table(duel).view().revision == 3


def test_a_double_click_on_a_tool_opens_no_other_when_the_page_scrolls(running, visit, duel):
    page = visit(f"/t/{duel}")
    stop_the_clock(page)
    page.locator("#find-tool").focus()
    for tool in ("set", "modifier", "add", "condition", "order"):
        page.clock.run_for(1_000)
        double_tap(page.locator(f"#tool-{tool} > summary"), lambda: page.wait_for_timeout(100))
        assert page.locator("#gm_tools > [open]").get_attribute("id") == f"tool-{tool}"
