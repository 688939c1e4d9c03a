"""The manual's steps, followed in Chromium and photographed. `scripts/pictures` runs them."""

import io
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from kiai import load
from tests.saga.test_tournaments import drawn, open_table
from tests.web.test_sagas import join, press, record, start, type_at_the_table
from tests.web.test_ventures import a_saga

pytestmark = pytest.mark.with_dials

FOLDER = Path(__file__).parents[2] / "docs" / "manual" / "pictures"
GAP = 24


def shot_of(subject):
    return Image.open(io.BytesIO(subject.screenshot(animations="disabled")))


def side_by_side(shots):
    size = sum(each.width + GAP for each in shots) - GAP, max(each.height for each in shots)
    picture, left = Image.new("RGB", size, "white"), 0
    for shot in shots:
        picture.paste(shot, (left, 0))
        left += shot.width + GAP
    return picture


def keep(name, picture):
    picture.quantize(method=Image.Quantize.FASTOCTREE).save(FOLDER / f"{name}.png", optimize=True)


def photograph(name, *subjects):
    keep(name, side_by_side(list(map(shot_of, subjects))))


def in_mid_blast(running, visit, example):
    """A shared screen, as the fight's second blast lands."""
    gm = running.host.gm_token(running.host.start(load(example)))
    page, blasts = visit(f"/t/{running.seat(gm)}", viewport={"width": 1100, "height": 640}), 0
    while blasts < 2:
        page.wait_for_timeout(250)
        entries = running.line(gm, "auto")["history"]["entries"]
        facts = [
            f for entry in entries for event in entry["events"] for f in event.get("facts", ())
        ]
        blasts += any(f["kind"] == "attack" and f.get("hit") and f.get("ranged") for f in facts)
    page.wait_for_timeout(450)
    return Image.open(io.BytesIO(page.screenshot(clip=page.locator("#arena").bounding_box())))


def test_the_front_picture(running, visit, monkeypatch):
    monkeypatch.setattr("kiai.table.table.secrets.randbits", lambda bits: 3)
    token = running.host.gm_token(running.host.start(load("showdown-zt")))
    while not ((view := running.table(token).view()).duels and view.waiting_on == "Tamarin"):
        running.line(token, "auto")
    gm = visit(f"/t/{token}", viewport={"width": 1280, "height": 720})
    seat = running.seat(token, "Tamarin")
    phone = visit(f"/t/{seat}", phone=True, viewport={"width": 360, "height": 720})
    for page in (gm, phone):
        page.evaluate("document.querySelector('#resumed')?.remove()")
    gm.wait_for_timeout(3_000)
    top = side_by_side([shot_of(gm), shot_of(phone)])
    scenes = "hostage-on-the-dam", "showdown-combo", "out-of-the-mine"
    row = side_by_side([in_mid_blast(running, visit, each) for each in scenes])
    row = row.resize((top.width, row.height * top.width // row.width), Image.Resampling.LANCZOS)
    whole = Image.new("RGB", (top.width, top.height + GAP // 2 + row.height), "white")
    whole.paste(top)
    whole.paste(row, (0, top.height + GAP // 2))
    keep("screen", whole)


def test_a_first_evening(running, visit, monkeypatch):
    monkeypatch.setattr("kiai.web.server.lan_addresses", lambda: ["127.0.0.2"])
    gm = visit(running.server.gm_link)
    photograph("examples", gm.locator("h2:text('Start from an example') + form"))
    press(gm, "Start: Showdown at the Glass Sea")
    gm.wait_for_selector("[data-live]")
    press(gm, "Invite")
    press(gm, "Let phones on this network in")
    expect(gm.locator("#network")).to_contain_text("Phones are let in")
    gm.locator("#invite label", has_text="Tamarin").click()
    press(gm, "Make their link")
    link = gm.locator("#dialog [readonly]").input_value()
    gm.set_viewport_size({"width": 1366, "height": 1100})
    photograph("invite", gm.locator("#dialog"))
    gm.set_viewport_size({"width": 1366, "height": 800})
    gm.keyboard.press("Escape")

    phone = visit(link[link.index("/t/") :], phone=True)
    for move in range(100):
        type_at_the_table(gm, "auto")
        phone.wait_for_timeout(200)
        if move > 8 and phone.locator(".ask.mine", has_text="Punch").count():
            break
    gm.evaluate("scrollTo(0, 0)")
    gm.wait_for_timeout(8_000)  # for the stage and the dial to come to rest
    photograph("table", gm, phone)
    type_at_the_table(gm, "auto all")
    gm.wait_for_selector(".fortunes", timeout=120_000)
    gm.set_viewport_size({"width": 1366, "height": 1600})
    photograph("recap", gm.locator(".recap"))


def test_preparing_a_fight(running, visit):
    gm = visit(running.server.gm_link)
    press(gm, "Edit a copy: Kaku and Shin face Neo Cell")
    expect(gm.locator(".length")).to_contain_text("between bots.")
    photograph("builder", gm)
    gm.get_by_label("to win (%)").fill("50")
    press(gm, "Balance it")
    expect(gm.locator("#finding")).to_contain_text("Apply", timeout=120_000)
    photograph("dial", gm.locator("#fairness"))


def test_staging_a_scene(running, visit):
    gm = visit(running.server.gm_link, viewport={"width": 1366, "height": 1000})
    press(gm, "Edit a copy: The marsh beacon")
    expect(gm.locator(".length")).to_contain_text("between bots.", timeout=120_000)
    gm.locator("h2:text('What it is for')").evaluate("heading => heading.scrollIntoView()")
    photograph("scene", gm)


def test_a_saga(running, visit):
    gm = visit(running.server.gm_link)
    gm.locator("#new-saga [name=title]").fill("The Long Road")
    press(gm, "Start the saga")
    link, phone = join(gm, visit, "Rook")
    join(gm, visit, "Marigold")
    start(gm, "The ford", "Road Thug")
    phone.wait_for_selector("[data-live]")
    type_at_the_table(gm, "auto all")
    record(gm, "40")
    gm.goto(gm.url)
    phone.goto(link)
    photograph("saga", gm, phone)


def test_an_adventure(running, visit):
    phone, shots = visit(running.server.gm_link, phone=True), []
    press(phone, "Play: Thirty Minutes")
    phone.get_by_label("Name", exact=True).fill("Rook")
    press(phone, "Surprise me")
    expect(phone.locator("#verdict")).to_contain_text("Ready")
    press(phone, "Join the party")
    press(phone, "Begin")
    for words, then in (("Fight!", "[data-live]"), ("Go on with", ".choices")):
        phone.get_by_role("button", name=words).wait_for()
        shots += [shot_of(phone)] if not shots else []
        press(phone, words)
        phone.wait_for_selector(then)
        phone.wait_for_timeout(3_000)
        phone.locator(then).first.scroll_into_view_if_needed()
        shots.append(shot_of(phone))
        if then != ".choices":
            type_at_the_table(phone, "bot")
    keep("adventure", side_by_side(shots))


def test_a_tournament(running, visit):
    saga = a_saga(running, "combo")
    foes = "Road Thug", "Copper Trooper", "Canyon Raptor", "Bounty Hunter", "Dojo Breaker"
    drawn(saga, 0, tables={"fighter": [{"sheet": each} for each in foes]})
    for _ in "ab":
        saga.type("go on")
        open_table(saga).play_out()
        saga.type("go on")
    tv = visit(f"/s/{running.host.link_for('saga', '').token}")
    photograph("bracket", tv, visit(f"/s/{running.invite(saga, 'Rook')}", phone=True))
