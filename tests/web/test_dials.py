"""The GM's dials, with real workers."""

import re
import time

import pytest
from playwright.sync_api import expect

from kiai.host import forecasts
from tests.saga.campaign import Campaign
from tests.table.evening import combo, encounter_text
from tests.web.test_builder import Builder

pytestmark = pytest.mark.with_dials

TWINS = encounter_text("combo", combo("Ann"), combo("Bo"))


def readings(running, address):
    reading = {"more": True, "job": "", "seen": 0}
    while reading["more"]:
        asked = {key: reading[key] for key in ("job", "seen")}
        yield (reading := running.http.get(address, params=asked).json())


def chance(running, address, side):
    *_, last = readings(running, address)
    return int(re.search(rf">{side}</b>.*?<b>(\d+)%", last["html"], re.S)[1])


def test_a_dial_rests_once_it_is_precise_and_starts_again_only_after_an_edit(running):
    builder = Builder(running, TWINS)
    dial = f"{builder.url}/dial"
    *_, settled = readings(running, dial)
    builder.post()
    assert list(readings(running, dial)) == [settled]

    builder.post(**{"fighter.1.hp": "1"})
    told = running.http.get(dial, params={"job": settled["job"], "seen": settled["seen"]}).json()
    assert told["job"] != settled["job"]
    assert chance(running, dial, "Ann") > 80
    builder.post(**{"fighter.1.hp": "x"})
    assert running.http.get(dial, params={"job": told["job"]}).json()["html"] == ""


def test_a_dial_that_nobody_watches_stops(running, monkeypatch):
    monkeypatch.setattr("kiai.host.jobs.SECONDS_UNWATCHED", 0)
    monkeypatch.setattr(forecasts, "WITHIN_FOR_AN_ENCOUNTER", 0.001)
    Builder(running, TWINS).post()
    (job,) = running.host.jobs._forecasts.values()
    while job.is_running:
        time.sleep(0.02)
    assert job.result.interrupted


def test_workers_that_are_killed_are_replaced(running):
    builder = Builder(running, TWINS)
    for worker in running.host.jobs.workers.executor()._processes.values():
        worker.kill()
    *_, last = readings(running, f"{builder.url}/dial")
    assert "stopped from outside" in last["html"]
    assert 40 < chance(running, f"{builder.url}/dial", "Ann") < 60


def test_a_fights_chances_are_for_the_gm_alone(running):
    gm = running.fight("combo", combo("Ann"), combo("Bo"))
    through_her_eyes = running.eyes(gm, 0)
    for token in (running.seat(gm, "Ann"), running.seat(gm), through_her_eyes):
        for route in ("chance", "turning-point"):
            assert running.http.get(f"/t/{token}/{route}").status_code == 404
        for route in ("", "/recap"):
            assert "kiai-dial" not in running.http.get(f"/t/{token}{route}").text


def rate_of(page, side):
    return page.locator(".needles li", has=page.locator(".who", has_text=side)).locator(".rate b")


def test_the_builder_hides_an_old_figure_and_balances_on_request(running, visit, monkeypatch):
    monkeypatch.setattr("kiai.host.jobs.MARGIN", 0.03)
    uneven = encounter_text("combo", combo("Ann"), combo("Bo", fighting=6, hp=90))
    builder = Builder(running, uneven)
    page, hp = visit(builder.url), '[name="fighter.1.hp"]'
    expect(rate_of(page, "Ann")).to_have_text("0%")
    page.get_by_label("to win (%)").fill("71")
    page.keyboard.press("Tab")
    page.reload()
    expect(page.get_by_label("to win (%)")).to_have_value("71")
    page.get_by_label("to win (%)").fill("70")
    page.get_by_role("button", name="Balance it").click()
    expect(page.locator("#finding")).to_contain_text("hp 90 →", timeout=60_000)
    expect(page.locator(hp)).to_have_value("90")

    page.get_by_role("button", name="Apply these changes").click()
    expect(rate_of(page, "Ann")).to_have_text(re.compile(r"^[67]\d%"))
    assert "no longer as it was" in builder.post(do="apply")["notice"]
    page.locator("[name=note]").fill("Rain.")
    expect(page.locator("#verdict")).to_contain_text("Saved")
    expect(page.locator("#finding")).to_be_empty()
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Put them back").click()
    expect(page.locator(hp)).to_have_value("90")
    expect(rate_of(page, "Ann")).to_have_text("0%")

    page.context.set_offline(True)
    page.locator("[id='fighter.1']").evaluate("fold => fold.open = true")
    page.locator(hp).fill("1")
    expect(rate_of(page, "Ann")).to_be_hidden()
    page.context.set_offline(False)
    expect(rate_of(page, "Ann")).to_be_visible()
    expect(page.locator("#finding")).to_be_empty()


def test_the_table_keeps_a_running_chance_and_the_recap_shows_the_turn(running, visit):
    gm = running.fight("combo", combo("Ann", fighting=9, hp=60), combo("Bo"))
    page = visit(f"/t/{gm}")
    expect(rate_of(page, "Ann")).to_have_text("100%")
    running.line(gm, "set bo fighting 60", "set bo tough 900")
    expect(rate_of(page, "Ann")).to_have_text(re.compile(r"^\d%"))
    running.line(gm, "auto all")
    expect(page.locator(".recap")).to_contain_text("The chance for Bo went from")
    expect(page.get_by_role("img", name="The chance for Bo over the fight")).to_be_visible()


def test_a_sagas_own_tables_have_no_dial(running):
    (folder := running.data / "sagas").mkdir()
    Campaign.of(folder, "zt")
    builder = running.http.post(f"{running.server.gm_link}/saga/saga/own").json()["go"]
    assert running.http.get(f"{builder}/dial").json() == {"html": "", "more": False}


def test_a_close_balancing_can_be_cut_short_once_it_has_an_answer(running, visit, monkeypatch):
    monkeypatch.setattr("kiai.web.routes.simulating.MARGIN", 0.005)  # to leave time for the press
    page = visit(Builder(running, TWINS).url)
    page.get_by_label("To one point").check()
    page.get_by_role("button", name="Balance it").click()
    page.get_by_role("button", name="That will do").click(timeout=60_000)
    page.get_by_role("button", name="Apply these changes").click()
    expect(rate_of(page, "Ann")).to_have_text(re.compile(r"^[67]\d%"))
