"""The map tells the truth, on a drawn place or the GM's own picture, and things can be dragged."""

import contextlib
import io
import math
import tomllib
from random import Random

import pytest
from PIL import Image
from playwright.sync_api import expect

from kiai.encounter.loading import load
from kiai.errors import EncounterError
from kiai.saga import archive
from tests.saga.campaign import Campaign
from tests.table.evening import combo, encounter_text, zt
from tests.web.test_builder import Builder
from tests.web.test_portraits import picture
from tests.web.test_stage import play, replay_of

TOKENS = """[...document.querySelectorAll(".token")].map((token) => {
  const [field, body] = [document.querySelector("#field"), token.querySelector(".body")]
    .map((each) => each.getBoundingClientRect());
  const { e: x, f: y } = new DOMMatrix(token.style.transform);
  const size = parseFloat(token.style.getPropertyValue("--size"));
  const feet = [body.left + body.width / 2 - field.left, body.bottom - field.top];
  return { name: token.dataset.name, is: [...token.classList], ground: [x, y], feet, size,
           words: token.label.textContent, stage: [field.width, field.height] };
})"""


def tokens_of(page):
    return {each["name"]: each for each in page.evaluate(TOKENS)}


def drawn_scale(page):
    """Pixels to the metre, as the bar on the map has it."""
    length, unit = page.locator("text.scale").text_content().replace(",", "").split()
    pixels = page.locator("path.scale").evaluate("bar => bar.getBBox().width")
    return pixels / (float(length) * (1_000 if unit == "km" else 1))


def layout(random):
    """A few knots of fighters, which may be far apart."""
    spread, reach = random.choice([1, 4, 12]), random.choice([5, 30, 300, 20_000])
    knots = [[random.randint(-reach, reach) for _ in "xy"] for _ in range(random.randint(1, 3))]
    return [
        [each + random.randint(-spread, spread) for each in random.choice(knots)]
        for _ in range(random.choice([3, 8, 40]))
    ]


@pytest.mark.parametrize("phone", [True, False])
def test_feet_are_at_their_true_place_or_fanned_or_an_arrow(running, visit, phone):
    seen = set()
    for seed in range(8):
        places = layout(random := Random(f"{seed} {phone}"))
        fighters = [
            zt(f"F{n}", at=at, side="AB"[n % 2], size=random.choice([1, 1, 1, 0.5, 3]))
            for n, at in enumerate([*places, [70_000, 0]])
        ]
        gm = running.fight("zt", *fighters)
        page = visit(f"/t/{running.seat(gm)}", phone=phone, reduced_motion="reduce")
        view = play(running, gm, page, "set f1 airborne true", "auto", "auto")
        tokens, scale = tokens_of(page), drawn_scale(page)
        at = {each["name"]: each["at"] for each in view["fighters"]}
        true = [name for name, each in tokens.items() if not {"fanned", "far"} & set(each["is"])]
        for name in true:
            anchor = tokens[true[0]]["ground"]
            place = [anchor[n] + scale * (at[name][n] - at[true[0]][n]) for n in (0, 1)]
            if "covered" not in tokens[name]["is"]:
                assert math.dist(tokens[name]["feet"], place) <= tokens[name]["size"] / 2, seed
        for each in (each for each in tokens.values() if "far" in each["is"]):
            assert all(0 <= each["ground"][n] <= each["stage"][n] for n in (0, 1))
            assert each["words"].endswith((" m", " km", "phase", "phases"))
        seen |= {kind for each in tokens.values() for kind in each["is"]}
        page.close()
    assert {"fanned", "far", "aloft"} <= seen


def test_the_last_blow_is_in_sight_however_far_it_goes(running, visit):
    gm = running.fight("zt", zt("Joe", 50, now={"pool": 20}), zt("Bo", at=[90, 0], hits=1))
    page = visit(f"/t/{running.seat(gm)}", phone=True, reduced_motion="reduce")
    assert play(running, gm, page, "modifier joe +99", "blast bo 10", "take it")["over"]
    assert not [each for each in tokens_of(page).values() if {"far", "covered"} & set(each["is"])]


def test_a_hold_is_drawn_and_a_throw_says_how_far_and_how_long(running, visit):
    gm = running.fight("zt", zt("Joe", 50, physical=60), zt("Bo"), rules={"fall_cap": 9})
    page = visit(f"/t/{running.seat(gm)}", reduced_motion="reduce")
    running.line(gm, "modifier joe +25", "always bo take it", "always bo pass")
    play(running, gm, page, "grab bo", "submit")
    assert [each.get_attribute("data-pose") for each in page.locator(".token").all()] == [
        "hold",
        "flinch",
    ]
    while not running.table(gm).view().question.is_turn:
        running.line(gm, "auto")
    play(running, gm, page, "throw")
    expect(page.locator(".label.thrown")).to_contain_text(" m, ")
    expect(page.locator("#roster")).to_contain_text(" m, for ")


def centre_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, locator, by):
    page.wait_for_selector("#field:not(.settling)")
    x, y = centre_of(locator)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + by[0], y + by[1], steps=3)
    page.mouse.up()


def body_of(page, name):
    return page.locator(f'.token[data-name="{name}"] .body')


@pytest.mark.parametrize("grid", ["square", "hex"])
def test_picture_zones_taps_and_tokens_share_one_scale(running, visit, tmp_path, grid):
    (tmp_path / "ford 22x30.png").write_bytes(picture(size=(2_200, 3_000)))
    fighters = combo("Ann", at=[-2, 2]), combo("Bo", at=[3, 2])
    zone = {"name": "Pit", "at": [3, 2], "size": [1, 1]}
    keys = {"scene": {"backdrop": "ford 22x30.png"}, "rules": {"grid": grid}, "zone": [zone]}
    (tmp_path / "a.toml").write_text(encounter_text("combo", *fighters, **keys))
    gm = running.host.gm_token(running.host.start(load(tmp_path / "a.toml")))
    page = visit(f"/t/{gm}", reduced_motion="reduce")
    expect(page.locator(".picture")).to_have_js_property("naturalWidth", 2_200)
    for _ in range(2):
        ann, bo = (centre_of(page.locator(f'[data-at="{at}"]')) for at in ("-2,2", "3,2"))
        space, sheet = (bo[0] - ann[0]) / 5, page.locator(".picture").bounding_box()
        assert (sheet["width"], sheet["height"]) == pytest.approx((22 * space, 30 * space), abs=3)
        assert centre_of(page.locator(".zone")) == pytest.approx(bo, abs=1)
        assert centre_of(page.locator('[data-name="Bo"] .shadow')) == pytest.approx(bo, abs=1)
        page.click("[data-zoom=out]")
    page.click("[data-zoom=fit]")
    page.locator("[data-zoom=fit]").evaluate("button => button.scrollIntoView()")
    assert page.locator("#arena").evaluate("frame => frame.scrollTop") == 0
    ann, bo = (centre_of(page.locator(f'[data-at="{at}"]')) for at in ("-2,2", "-1,2"))
    drag(page, body_of(page, "Ann"), (2 * (bo[0] - ann[0]), 0))
    expect(page.locator("#roster")).to_contain_text("at 0, 2")

    phone = visit(f"/t/{(seat := running.seat(gm, 'Ann'))}", phone=True)
    expect(phone.locator(".picture")).to_have_js_property("naturalHeight", 1_400)
    assert "ford" not in running.http.get(f"/api/{seat}/view").text
    replay, fetched = replay_of(visit, running, running.http.get(f"/t/{seat}/replay").text)
    expect(replay.locator(".picture")).to_have_js_property("naturalHeight", 1_400)
    assert len(fetched) == 1


def test_the_gm_adds_an_object_and_a_zone_and_moves_them_by_keyboard(running, visit):
    gm = running.fight("zt", zt("Joe", 50), zt("Bo", at=[9, 0]))
    page = visit(f"/t/{gm}")
    play(running, gm, page, "add object Old house at=4,3", "add zone Fire at=2,-2 radius=1")
    page.locator("#field").focus()
    for presses, keys in ((3, ["ArrowDown"]), (4, ["Shift+ArrowRight"])):
        for key in [*["Space"] * presses, *keys, "Enter"]:
            page.keyboard.press(key)
        page.wait_for_selector("body:not(.busy)")
        expect(page.locator("#story")).to_contain_text("Fire" if presses == 4 else "moves")
    expect(page.locator("#story")).to_contain_text("changes Fire")
    view = running.table(gm).view()
    assert (view.things[0].at, view.things[0].look.body) == ((4, 4), "house")
    assert view.zones[0].at == (7, -2)


def test_from_a_picture_on_disk_to_a_fight_on_it(running, visit):
    builder = Builder(running, encounter_text("combo", combo("Ann"), combo("Bo", count=2)))
    page = visit(builder.url)
    content = picture("JPEG", (1_920, 1_080))
    file = {"name": "forest-1920x1080.jpg", "mimeType": "image/jpeg", "buffer": content}
    page.set_input_files("#backdrop", file)
    expect(page.locator('[id="error-scene.columns"]')).to_contain_text("How many squares")
    expect(ruler := page.locator("#ruler img")).to_have_js_property("naturalWidth", 1_920)
    ruler.scroll_into_view_if_needed()
    drag(page, ruler, (ruler.bounding_box()["width"] / 4, 0))
    expect(page.locator("#verdict")).to_contain_text("ready")
    page.locator("#arena").scroll_into_view_if_needed()
    space = page.locator(".picture").bounding_box()["width"] / 20
    drag(page, body_of(page, "Ann"), (-3 * space, 2 * space))
    expect(page.locator('[name="fighter.0.at"]')).to_have_value("-3, 2")
    assert "at" in tomllib.loads(builder.file())["fighter"][1]
    page.click("button[value=start]")
    page.wait_for_selector("[data-live]")
    expect(page.locator(".picture")).to_have_js_property("naturalWidth", 1_920)


def test_a_prepared_picture_reaches_no_player_and_travels_with_the_saga(running, tmp_path):
    (running.data / "sagas").mkdir(exist_ok=True)
    saga, http = Campaign.of(running.data / "sagas", "fireball"), running.http
    text = encounter_text("fireball", {"sheet": "Road Thug"})
    url = http.post(f"{running.server.gm_link}/saga/saga/upload", content=text).json()["go"]
    then = http.post(f"{url}/backdrop?file=a.png", content=picture()).json()["then"]
    stem, token = then.split("/")[1], running.invite(saga, "Rook")
    assert http.get(f"{url}/pictures/{stem}").status_code == 200
    assert http.get(f"{url.replace(running.host.tokens.gm, token)}/pictures/{stem}").is_error
    assert stem not in http.get(f"/s/{token}?sheet").text
    archive.export(saga.folder, tmp_path / "saga.zip")
    archive.restore(tmp_path / "saga.zip", tmp_path / "again", "saga.zip")
    assert (tmp_path / "again" / "encounters" / f"{stem}.webp").is_file()


def vast():
    Image.new("1", (10_001, 10_000)).save(encoded := io.BytesIO(), "PNG")
    return encoded.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.png", lambda: b"words", "not a PNG"),
        ("a.png", lambda: bytes(50_000_001), "at most 50 MB"),
        ("a.png", vast, "100 million pixels"),
        ("../a.png", picture, "beside the encounter"),
        ("forest-1920x1080.jpg", lambda: picture("JPEG", (1_920, 1_080)), "How many squares"),
        ("a-22x30.png", picture, "How many squares"),
        ("link.png", None, "outside"),
    ],
)
def test_a_picture_that_will_not_do_is_refused_with_the_reason(tmp_path, name, content, words):
    (folder := tmp_path / "fight").mkdir()
    if content:
        (folder / name).write_bytes(content())
    else:
        (tmp_path / "elsewhere.png").write_bytes(picture())
        with contextlib.suppress(OSError):
            (folder / name).symlink_to(tmp_path / "elsewhere.png")
        if not (folder / name).exists():  # Wine says nothing
            pytest.skip("This account may make no links.")
    (folder / "a.toml").write_text(encounter_text("zt", zt("A"), zt("B"), scene={"backdrop": name}))
    with pytest.raises(EncounterError, match=words):
        load(folder / "a.toml")
