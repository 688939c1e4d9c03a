"""The stage, the buttons and the replay, in a real browser."""

import shutil
from itertools import combinations
from pathlib import Path

import pytest
from playwright.sync_api import expect

from kiai import load
from kiai.library.folders import Location
from kiai.web.render.scenes import Album, scene
from tests.cli.running import kiai
from tests.saga.campaign import Campaign
from tests.saga.test_tournaments import drawn
from tests.table.evening import Evening, fireball, zt
from tests.web.test_playing import MARKUP, caught_up, fits, key, tap
from tests.web.test_portraits import picture

ROOT = Path(__file__).parents[2]
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
SMALL_PHONE, LAPTOP = {"width": 360, "height": 640}, {"width": 1280, "height": 720}
AXES = ("x", "width"), ("y", "height")
WATCH = """window.seen = [];
new MutationObserver((changes) => changes.forEach(({ addedNodes }) => addedNodes.forEach(
  (each) => seen.push(`${each.className} ${each.textContent}`.trim()),
))).observe(document.querySelector("#effects"), { childList: true })"""


def start(running, example):
    started = running.http.post(f"{running.server.gm_link}/start/{example}")
    return started.headers["location"].rpartition("/")[2]


def play(running, gm, page, *lines):
    view = running.line(gm, *lines)["view"]
    token = page.locator("#table").get_attribute("data-token")
    caught_up(running.http.get(f"/api/{token}/view").json()["revision"], page)
    return view


@pytest.fixture
def beams(running):
    beam = {"name": "Comet", "stages": ["4d6x10"], "color": "teal"}
    gm = running.fight("fireball", fireball("Kaku", specials=[beam]), fireball("Cell"))
    while running.table(gm).view().waiting_on != "Kaku":
        running.line(gm, "pass")
    return gm


def test_facts_are_acted_out_and_undo_snaps_back(running, visit, beams):
    screen = visit(f"/t/{running.seat(beams)}")
    calm = visit(f"/t/{running.seat(beams)}", reduced_motion="reduce")
    for page in (screen, calm):
        page.evaluate(WATCH)
    view = play(running, beams, screen, "fire", "take it")
    lost = 900 - view["fighters"][1]["meters"]["hp"]["now"]
    assert {"beam", "burst", f"word harm {lost}", "title Comet"} <= set(screen.evaluate("seen"))
    expect(screen.locator("#latest")).to_have_text(f"Kaku's Comet hits Cell for {lost}.")
    expect(screen.locator("#effects > *")).to_have_count(0)
    caught_up(view["revision"], calm)
    assert calm.evaluate("[seen, document.getAnimations()]") == [[], []]

    screen.evaluate("seen.length = 0")
    play(running, beams, screen, "undo")
    assert screen.evaluate("[seen, document.getAnimations()]") == [[], []]


def test_with_no_board_the_sides_face_each_other_and_a_flyer_is_above(running, visit):
    flyer = fireball("Kaku", powers=["Flight"])
    gm = running.fight("fireball", flyer, fireball("Cell"))
    screen = visit(f"/t/{running.seat(gm)}", reduced_motion="reduce")
    play(running, gm, screen, "set kaku airborne true")
    kaku, cell = (each.bounding_box() for each in screen.locator(".token .body").all())
    assert kaku["x"] + kaku["width"] < cell["x"]
    assert kaku["y"] < cell["y"] - 20


def test_a_ki_battle_takes_the_stage_and_its_knot_moves_with_each_bid(running, visit, beams):
    screen = visit(f"/t/{running.seat(beams)}", reduced_motion="reduce")
    view = play(running, beams, screen, "fire", "fire back")
    assert screen.locator(".duel").bounding_box() == screen.locator("#arena").bounding_box()
    before, was_kakus = screen.locator(".knot").bounding_box()["x"], view["waiting_on"] == "Kaku"
    play(running, beams, screen, "spend 120")
    assert (screen.locator(".knot").bounding_box()["x"] > before) == was_kakus


def names_overlap(page):
    boxes = [each.bounding_box() for each in page.locator(".plate:visible").all()]
    return any(
        all(a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in AXES)
        for a, b in combinations(boxes, 2)
    )


def test_a_crew_is_drawn_on_its_vehicle():
    def crews():
        figures = scene(table.view(), Album()).figures
        names = {each.key: each.name for each in figures}
        return {each.name: names[each.aboard] for each in figures if each.aboard}

    table = Evening.new(load("tank-chase"), seed=1)
    assert [crews()[name] for name in ("Mira", "Pilaf", "Gunner")] == ["Jeep", "Robot", "Tank"]
    while table.view().waiting_on != "Mira":
        table.type("pass")
    table.type("get out")
    assert "Mira" not in crews()


@pytest.mark.parametrize("example", ["showdown-zt", "showdown-combo", "showdown-fireball"])
def test_a_small_phone_and_the_gm_need_not_scroll(running, visit, example):
    gm, table = (token := start(running, example)), running.table(token)
    while not ((view := table.view()).question.is_turn and view.revision > 8):
        running.line(gm, "auto")
    phone = visit(f"/t/{running.seat(gm, view.waiting_on)}", phone=True, viewport=SMALL_PHONE)
    laptop = visit(f"/t/{gm}", viewport=LAPTOP)
    for page, more in ((phone, "#own .meter"), (laptop, "#roster .asked")):
        for part in ("#arena", "#latest .line", "#verbs", more):
            expect(page.locator(part).first).to_be_in_viewport(ratio=0.95)
        assert page.locator(".ask button:visible").count() <= 8
        assert fits(page)
        assert not names_overlap(page)
    assert phone.title().startswith("▶ Your decision")


def test_six_soldiers_are_one_row_that_kiai_runs_in_one_tap(running, visit):
    page = visit(f"/t/{(gm := start(running, 'warlord'))}")
    expect(page.locator(".squad .fighter:visible")).to_have_count(0)
    page.get_by_role("button", name="Let Kiai run them").click()
    page.locator(".squad > details > summary").click()
    expect(page.locator(".squad .habit:visible")).to_have_text(["Kiai plays"] * 6)
    assert sum(each.bot for each in running.table(gm).view().played.values()) == 6


def test_a_player_adds_words_repeats_an_attack_and_has_it_taken_back(running, visit):
    gm = running.fight("zt", zt("Joe", 50), zt("Bo"))
    running.line(gm, "always bo take it", "always bo pass", "close suggestions")
    phone, laptop = visit(f"/t/{running.seat(gm, 'Joe')}", phone=True), visit(f"/t/{gm}")
    phone.get_by_text("Add words").click()
    phone.get_by_label("Your own words").fill(MARKUP)
    tap(phone, "Punch…", "Bo")
    expect(laptop.locator(".bubble")).to_have_text(MARKUP)
    tap(phone, "Again: Punch Bo")
    punches = laptop.locator("#story .line", has_text="Joe's Punch")
    expect(punches).to_have_count(2)
    expect(laptop.locator("#story .line", has_text=MARKUP)).to_have_count(1)
    phone.get_by_role("button", name="Ask to take back").click()
    laptop.get_by_role("button", name="Allow").click()
    expect(punches).to_have_count(1)


def test_a_sheet_takes_a_portrait_which_everyone_then_sees(running, visit, beams):
    phone, screen = (visit(f"/t/{running.seat(beams, *who)}") for who in (["Kaku"], []))
    expect(phone.get_by_label("Sheet of Cell")).to_have_count(0)
    phone.get_by_label("Sheet of Kaku").click()
    expect(phone.locator("#dialog")).to_contain_text("Comet")
    for content in (b"words", picture()):
        phone.set_input_files("#portrait", {"name": "a.png", "mimeType": "", "buffer": content})
        expect(phone.locator("#dialog .error:visible")).to_have_count(int(content == b"words"))
    expect(screen.locator('.token [src*="/portraits/"]')).to_have_js_property("naturalWidth", 256)


def test_a_resumed_fight_opens_with_where_it_stood(running, visit, beams):
    running.line(beams, "fire", "take it")
    running.host.room(beams).played_at -= 7 * 86_400
    page = visit(f"/t/{beams}")
    expect(page.locator("#resumed")).to_contain_text("Kaku did")
    play(running, beams, page, "pass")
    expect(page.locator("#resumed")).to_have_count(0)


def test_a_revival_takes_the_victory_off_the_banner(running, visit, beams):
    page = visit(f"/t/{beams}")
    play(running, beams, page, "set cell hp 0", "revive cell")
    expect(page.locator(".ask.over")).not_to_contain_text("Victory")
    tap(page, "Play on")
    expect(page.locator(".ask.mine")).to_be_visible()


def test_a_whole_fight_is_played_by_keyboard(running, visit):
    gm = running.fight("fireball", fireball("Kaku", hp=200), fireball("Cell", hp=200))
    running.line(gm, "close suggestions")
    page = visit(f"/t/{gm}")
    page.locator("#question").focus()
    while not (view := running.table(gm).view()).over:
        assert view.revision < 60
        page.keyboard.press("Tab")
        expect(page.locator("#verbs button").first).to_be_focused()
        for _ in range(1 + page.locator("#verbs button:focus[data-opens]").count()):
            page.keyboard.press("Enter")
        caught_up(view.revision + 1, page)
        page.wait_for_selector("body:not(.busy, :has(.pressed))")
    expect(page.locator("#announcer")).to_contain_text("Victory for")


def replay_of(visit, running, html):
    """The page may fetch nothing, not even from Kiai."""
    page, fetched = visit("/"), []
    page.route("**/replay.html", lambda route: route.fulfill(body=html, content_type="text/html"))
    page.on("request", lambda sent: fetched.append(sent.url))
    page.goto(f"{running.url}/replay.html")
    return page, fetched


def test_a_replay_plays_by_itself_and_holds_only_what_its_viewer_knows(running, visit):
    name = "Zoë </script>"
    gm = running.fight("zt", zt(name, 50), zt("Bo", hits=7_777), zt("Sly", side="Bo", hidden=True))
    running.line(gm, "punch", "take it", "remove sly", "set bo hits 0")
    html = running.http.get(f"/t/{running.seat(gm, name)}/replay").text
    assert html.isascii()
    assert not [secret for secret in ("Sly", "7,777", "7777", gm) if secret in html]
    page, fetched = replay_of(visit, running, html)
    expect(page.locator(".plate")).to_have_text([name, "Bo"])
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#latest")).to_contain_text(f"{name}'s punch")
    page.get_by_role("slider").press("End")
    expect(page.locator(".token.out")).to_have_attribute("data-name", "Bo")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    assert len(fetched) == 1


def test_a_save_without_facts_still_shows(running, visit):
    running.host.fights.mkdir(exist_ok=True)
    save = shutil.copy(ROOT / "tests/frozen/1/fireball-ki-battle.kiai", running.host.fights)
    page = visit(f"/t/{running.host.gm_token(Location('fireball-ki-battle'))}")
    expect(page.locator(".duel")).to_be_visible()
    expect(page.locator("#latest .line")).not_to_be_empty()
    page, _ = replay_of(visit, running, kiai("log", save, "--format", "html").out)
    page.get_by_role("slider").press("End")
    expect(page.locator(".duel")).to_be_visible()


def serious_faults(page):
    page.evaluate(AXE.read_text("utf-8"))
    found = page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })")["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    return [(page.title(), each["id"], node["html"]) for each in serious for node in each["nodes"]]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious_on_any_page(running, visit, theme):
    page, faults = visit(running.server.gm_link, color_scheme=theme, reduced_motion="reduce"), []

    def check(address=None, *, then=""):
        if address:
            page.goto(address if address.startswith("http") else running.url + address)
        if then:
            page.locator(then).first.wait_for()
        faults.extend(serious_faults(page))

    gm = start(running, "showdown-fireball")
    while not running.line(gm, "auto")["view"]["duels"]:
        pass
    player = running.seat(gm, running.table(gm).view().waiting_on)
    for token in (running.seat(gm), player, gm):
        check(f"/t/{token}", then=".duel")
    for opener in ("[data-sheet]", "[data-dialog*=seats]", "[data-dialog*=tools]", "[data-amend]"):
        page.locator(f"{opener}:visible").first.click()
        check(then="dialog[open]")
        page.keyboard.press("Escape")
    check(f"/t/{start(running, 'warlord')}", then="[data-live]")
    key(page, "Other").click()
    page.get_by_label("In full").check()
    check()
    running.line(gm, "auto all")
    check(f"/t/{running.seat(gm)}", then=".recap")
    check(f"/t/{gm}/log")

    (running.data / "sagas").mkdir(exist_ok=True)
    saga = Campaign.of(running.data / "sagas", "combo")
    drawn(saga, 3)
    check(running.server.gm_link)
    check(f"{running.server.gm_link}/saga/saga")
    token = running.invite(saga, "Rook")
    for part in ("", "/make?afresh", "/story"):
        check(f"/s/{token}{part}")
    check(running.http.post(f"{running.server.gm_link}/new/zt").headers["location"])
    replay, _ = replay_of(visit, running, running.http.get(f"/t/{gm}/replay").text)
    replay.emulate_media(color_scheme=theme)
    assert faults + serious_faults(replay) == []
