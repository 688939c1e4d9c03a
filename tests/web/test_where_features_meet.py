"""A delete, an undo, a lost reply or a full disk, each beside something else."""

import errno
import io
import os
import shutil
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from kiai import storing
from kiai.library.folders import Location
from kiai.library.shelves import SHELVES
from kiai.pictures import portrait_from
from tests.fights import encounter
from tests.saga.campaign import Campaign
from tests.table.evening import combo, zt
from tests.web.overruling import open_tool
from tests.web.test_playing import key


def new_saga(running, *names):
    (running.data / "sagas").mkdir(exist_ok=True)
    return Campaign.of(running.data / "sagas", "zt", *names)


def test_a_sagas_links_open_no_other_of_its_name_and_follow_it_back_from_the_trash(running):
    first = new_saga(running, "Rook")
    tokens = running.invite(first, "Rook"), running.host.gm_token(Location(saga="saga"))

    def seen():
        answers = (running.http.get(f"/api/{token}/saga") for token in tokens)
        return [
            each.json()["characters"][0]["name"] if each.is_success else 404 for each in answers
        ]

    deleted = running.host.catalog.delete("sagas/saga")
    second = running.invite(new_saga(running, "Other"), "Other")
    assert seen() == [404, 404]
    assert (
        running.http.post(f"/api/{tokens[1]}/saga/line", json={"line": "note Hi"}).status_code
        == 404
    )
    running.host.restore(deleted.id)
    assert seen() == ["Rook", "Rook"]
    assert running.http.get(f"/api/{second}/saga").json()["characters"][0]["name"] == "Other"


def test_an_archived_thing_takes_its_mark_to_the_trash_and_back(running):
    def start():
        running.fight("zt", zt("A"), zt("B"), title="The duel")
        return [each.key for each in catalog.listing(SHELVES["fights"], 9).items]

    catalog = running.host.catalog
    [first] = start()
    catalog.archive(first, on=True)
    deleted = catalog.delete(first)
    assert start() == [first]
    restored = running.host.restore(deleted.id)
    assert catalog.archived() == {restored.key} != {first}


def test_a_search_minds_no_accent_and_takes_a_number_whole(running):
    running.fight("zt", zt("Zoë"), zt("B"))
    [file] = running.data.glob("fights/*")
    os.utime(file, (christmas := 1_798_200_000, christmas))
    found = [
        bool(running.host.catalog.listing(SHELVES["fights"], 9, words).items)
        for words in ("zoe", "Dec 2026", "20 Dec")
    ]
    assert found == [True, True, False]


def test_a_player_can_look_up_a_condition_of_the_encounters_once_it_is_borne(running):
    gm = running.host.gm_token(running.host.start(encounter("showdown-zt")))
    player = running.seat(gm, "Tamarin")

    def found(token):
        return running.http.get(f"/tools/{token}/rulings?words=glassed").json()

    assert (found(gm), found(player)) == (["own glassed"], [])
    running.line(gm, "condition tamarin glassed")
    assert found(player) == ["own glassed"]


def picture(mode="RGB", color="red"):
    Image.new(mode, (8, 8), color).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def test_a_16_bit_portrait_keeps_its_greys():
    with Image.open(io.BytesIO(portrait_from(picture("I;16", 20_000)))) as stored:
        assert abs(stored.convert("L").getpixel((9, 9)) - 78) < 4


def test_only_the_host_changes_a_remembered_portrait(running):
    gm = running.fight("zt", zt("A"), zt("B"))
    address, own = f"/api/{gm}/portrait?who=A", {"kiai-key": running.host.tokens.gm}
    running.http.post(address, content=picture(), headers=own)
    assert running.http.post(address).is_success
    assert len(list(running.data.glob("portraits/*"))) == 1
    running.http.post(address, headers=own)
    assert not list(running.data.glob("portraits/*"))


@pytest.fixture
def fill_the_disk(monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    return lambda: [
        monkeypatch.setattr(os, "fsync", full),
        monkeypatch.setattr(shutil, "copyfileobj", full),
    ]


def test_on_a_full_disk_kiai_starts_deletes_and_restores(running, fill_the_disk):
    running.fight("zt", zt("A"), zt("B"))
    [key] = SHELVES["fights"].keys(running.data)
    running.stop(), fill_the_disk(), running.start()
    library = f"{running.server.gm_link}/library"
    undo = running.http.post(f"{library}/delete", data={"key": key}).json()["undo"]
    assert not (running.data / key).exists()
    assert running.http.post(undo["address"]).is_success
    assert (running.data / key).exists()


def test_a_start_that_is_refused_leaves_no_save(running, monkeypatch):
    def full(*_):
        raise storing.cannot("write it", Path("it"), OSError(errno.ENOSPC, ""))

    saga = new_saga(running)
    monkeypatch.setattr("kiai.library.portraits.hand_out", full)
    home = running.server.gm_link
    draft = running.http.post(
        f"{home}/saga/saga/upload", content='[[fighter]]\nsheet = "Road Thug"'
    )
    episode = f"{home}/saga/saga/start/{draft.json()['go'].rpartition(':')[2]}"
    for refused in map(running.http.post, (f"{home}/start/warlord", episode)):
        assert (refused.status_code, "disk is full" in refused.text) == (503, True)
    assert (list(running.data.rglob("*.kiai")), saga.view().episodes) == ([], [])


def test_faces_typed_for_one_roll_never_count_for_the_next(running, visit):
    gm = running.fight("combo", combo("Ann", 9, h2h=3, at=[0, 0]), combo("Bo", at=[1, 0]))
    running.line(gm, "dice ann real", "always bo pass", "attack bo")
    while not (question := running.table(gm).view().question).dice:
        running.line(gm, question.default)
    phone = visit(f"/t/{running.seat(gm, 'Ann')}", phone=True)
    first, prompt = phone.locator(".faces input").first, phone.locator(".ask h2").text_content()
    first.fill("3")
    running.line(gm, "narrate Dust.", "undo")
    revision = (table := running.table(gm)).view(table.player("Ann")).revision
    expect(phone.locator("#table")).to_have_attribute("data-revision", str(revision))
    expect(first).to_have_value("3")
    running.line(gm, " ".join("2" * question.dice.count))
    expect(first).to_have_value("")
    expect(phone.locator(".ask h2")).to_have_text(prompt)


def test_a_move_whose_reply_is_lost_is_said_to_have_gone_through(running, visit):
    gm = running.fight("zt", zt("Joe", 50), zt("Bo"))
    running.line(gm, "punch bo")
    phone = visit(f"/t/{running.seat(gm, 'Bo')}", phone=True)
    phone.route("**/answer?*", lambda route: (route.fetch(), route.abort()), times=1)
    key(phone, "Evade").click()
    expect(phone.locator("#toast")).to_have_text("Your move went through.")


def test_a_phone_that_loads_while_its_fighter_is_removed_is_a_players_once_they_are_back(
    running, visit
):
    gm = running.fight("zt", zt("Joe", 50), zt("Bo"), zt("Cy"))
    token = running.seat(gm, "Bo")
    running.line(gm, "remove bo")
    phone = visit(f"/t/{token}", phone=True)
    running.line(gm, "revive bo")
    expect(phone.locator("body.player #typed")).to_be_attached()
    expect(phone.locator("#own")).to_contain_text("Bo")


def test_an_amendments_form_gives_another_preview_when_it_is_sent_again(running, visit):
    gm = running.fight("zt", zt("Joe", 50), zt("Bo"))
    running.line(gm, "pass")
    page = visit(f"/t/{gm}")
    page.locator("[data-amend]").last.click()
    page.get_by_role("button", name="Put an edit before it").click()
    open_tool(page, "narrate")
    page.locator("#form-narrate input").fill("Dust.")
    for _ in range(2):
        page.locator("#form-narrate .go").click()
        expect(page.locator("#amend-preview")).to_contain_text("Dust.")
        page.locator("#amend .close").click()
    assert running.table(gm).view().revision == 2


def test_a_sheet_uploaded_to_a_saga_is_named_and_its_warning_is_shown(running, visit):
    new_saga(running)
    page = visit(f"{running.server.gm_link}/saga/saga")
    page.evaluate("window.prompt = () => 'Ogre'")
    sheet = b"mental = 50\nphysical = 50\ncombat = 50\nmove = 5"
    page.locator("#sheet-file").set_input_files({"name": "a.toml", "mimeType": "", "buffer": sheet})
    expect(page.locator(".party")).to_contain_text("Ogre")
    expect(page.locator("#toast")).to_contain_text("past a new character's limits")


def test_an_undone_episode_sends_phones_home_and_is_brought_back(running, visit):
    saga = new_saga(running)
    token = running.invite(saga, "Rook")
    reading = visit(f"/s/{token}/story", phone=True)
    saga.fight("narrate It was played.")
    expect(reading.locator("#story")).to_contain_text("It was played.")
    page, asked = visit(f"{running.server.gm_link}/saga/saga"), []
    page.on("dialog", lambda dialog: asked.append(dialog.message))
    page.get_by_role("button", name='Undo "The ford" begins').click()
    expect(reading.locator("#saga")).to_be_visible()
    assert "That is an episode" in asked[0]
    saga.type("note Hello.", by="Bo")
    page.locator("#tool-reopen summary").click()
    page.get_by_role("button", name="Bring it back").click()
    expect(reading.locator("#story")).to_contain_text("It was played.")


def test_a_purchase_whose_reply_is_lost_is_made_once(running, visit):
    saga = new_saga(running, "Rook")
    saga.type("xp rook 150")
    phone = visit(f"/s/{running.invite(saga, 'Rook')}", phone=True)
    phone.route("**/saga/command?*", lambda route: (route.fetch(), route.abort()), times=1)
    phone.get_by_role("button", name="Raise Combat").click()
    expect(phone.locator(".chronicle")).to_contain_text("Rook raises")
    left = saga["Rook"].xp
    phone.get_by_role("button", name="Raise Combat").click()
    expect(phone.locator("#toast")).to_contain_text("already gone through")
    assert saga["Rook"].xp == left < 150
