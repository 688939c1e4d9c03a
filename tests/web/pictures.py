"""The manual's steps, followed in Chromium and photographed. `scripts/pictures` runs them."""

import io
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.web.test_sagas import join, press, record, start, type_at_the_table

pytestmark = pytest.mark.with_dials

FOLDER = Path(__file__).parents[2] / "docs" / "manual" / "pictures"
GAP = 24


def photograph(name, *subjects):
    """Side by side."""
    shots = [Image.open(io.BytesIO(each.screenshot(animations="disabled"))) for each in subjects]
    size = sum(each.width + GAP for each in shots) - GAP, max(each.height for each in shots)
    picture, left = Image.new("RGB", size, "white"), 0
    for shot in shots:
        picture.paste(shot, (left, 0))
        left += shot.width + GAP
    picture.quantize(method=Image.Quantize.FASTOCTREE).save(FOLDER / f"{name}.png", optimize=True)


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
