"""The first page: finding, renaming, archiving, deleting and restoring."""

import pytest
from playwright.sync_api import expect

from kiai.encounter.varying import tables_of
from kiai.library import drafts
from kiai.library.characters import Character
from kiai.library.shelves import SHELVES, FightShelf
from kiai.systems import SYSTEMS
from tests.fights import encounter
from tests.saga.campaign import Campaign
from tests.table.evening import combo, zt


def keep(running, name):
    character = Character.out_of(SYSTEMS["zt"], {"fighter": [zt(name)]}, 0)
    character.keep(running.host.characters("zt"))


@pytest.fixture
def stocked(running):
    (running.data / "sagas").mkdir()
    Campaign.of(running.data / "sagas", "zt")
    drafts.create(running.data, tables_of(encounter("warlord")))
    keep(running, "Late")
    return running.fight("combo", combo("Ann"), combo("Bob"), title="The duel")


def titles(running, shelf, words="", **options):
    listing = running.host.catalog.listing(SHELVES[shelf], 6, words, **options)
    return [each.summary.title for each in listing.items]


@pytest.mark.parametrize("shelf", SHELVES)
def test_each_kind_is_renamed_archived_found_deleted_and_restored(running, stocked, shelf):
    def post(action, **fields):
        keys = list(SHELVES[shelf].keys(running.data))
        address = action if "/" in action else f"{running.server.gm_link}/library/{action}"
        response = running.http.post(address, data={"key": keys[:1], **fields})
        assert response.status_code == 200, response.text
        return response.json()

    post("rename", title="Élan, <b>at last</b>")
    assert titles(running, shelf) == ["Élan, <b>at last</b>"]
    post("archive", on="")
    assert (titles(running, shelf), len(titles(running, shelf, archived=True))) == ([], 1)
    assert (len(titles(running, shelf, "LAST élan")), titles(running, shelf, "first")) == (1, [])
    post("archive")
    undo = post("delete")["undo"]["address"]
    assert titles(running, shelf, "élan") == []
    post(undo)
    assert titles(running, shelf) == ["Élan, <b>at last</b>"]


def test_a_deleted_fights_links_work_again_once_it_is_restored(running, stocked):
    catalog, player = running.host.catalog, running.seat(stocked, "Ann")
    deleted = catalog.delete(next(SHELVES["fights"].keys(running.data)))
    assert running.http.get(f"/api/{player}/view").status_code != 200
    running.fight("combo", combo("Cy"), combo("Di"), title="The duel")
    assert running.http.get(f"/api/{player}/view").status_code == 404
    running.host.restore(deleted.id)
    assert running.http.get(f"/api/{stocked}/view").json()["fighters"][0]["name"] == "Ann"
    assert list(running.http.get(f"/api/{player}/view").json()["played"]) == ["Ann"]


def test_nothing_is_replaced_by_a_rename_or_a_restore(running, stocked):
    library, [key] = f"{running.server.gm_link}/library", SHELVES["characters"].keys(running.data)
    keep(running, "Other")
    renamed = running.http.post(f"{library}/rename", data={"key": key, "title": "other"})
    assert "already kept" in renamed.json()["error"]
    deleted = running.host.catalog.delete(key)
    keep(running, "Late")
    assert "beside" in running.http.post(f"{library}/restore/{deleted.id}").json()["notes"][0]
    assert len(list(SHELVES["characters"].keys(running.data))) == 3


@pytest.mark.parametrize("key", ["links.json", "fights", "fights/../links.json", "../x", ""])
def test_only_what_is_listed_can_be_deleted(running, stocked, key):
    response = running.http.post(f"{running.server.gm_link}/library/delete", data={"key": key})
    assert (response.status_code, running.host.catalog.trash.contents()) == (400, [])


def test_only_the_fights_that_are_shown_are_opened(running, monkeypatch):
    for _ in range(20):
        running.fight("combo", combo("Ann"), combo("Bob"))
    opened, summary = [], FightShelf.summary
    monkeypatch.setattr(
        FightShelf, "summary", lambda shelf, path: opened.append(path) or summary(shelf, path)
    )
    page = running.http.get(running.server.gm_link).text
    assert (len(opened), "More fights" in page) == (6, True)
    assert len({path.name for path in opened if path.name in page}) == 6


def test_a_search_narrows_as_it_is_typed_and_a_delete_is_undone(running, visit, stocked):
    page = visit(running.server.gm_link, phone=True)
    page.get_by_role("searchbox").fill("bob")
    expect(page.locator(".card h3")).to_have_text(["The duel"])
    page.get_by_label("Rename, archive or delete: The duel").click()
    page.get_by_label("Delete: The duel", exact=True).click()
    expect(page.locator("#live")).to_contain_text("Nothing has all of those words")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".card h3")).to_have_text(["The duel"])
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_builder_shows_a_vehicles_figures_and_keeps_a_sheet_open_and_owns_up_to_errors(
    running, visit
):
    tables = tables_of(encounter("tank-chase"))
    tables["fighter"][2] |= {"blasts": [{"name": "Spark"}]}
    page = visit(f"{running.server.gm_link}/build/{drafts.create(running.data, tables)}")
    expect(page.locator('[data-figures="vehicle.0"]')).to_contain_text("Top speed")
    page.locator('[id="fighter.2"] > summary').click()
    page.locator('[value="remove/fighter.2.blasts/0"]').click()
    expect(page.locator('[id="fighter.2.blasts.0"]')).to_have_count(0)
    page.locator('[name="fighter.2.physical"]').fill("lots")
    with page.expect_download():
        page.get_by_role("button", name="Download").click()
    expect(page.locator("#toast")).to_contain_text("The file has 1 error")


def test_dice_and_rules_has_a_way_back(running, visit):
    page = visit(running.server.gm_link)
    page.get_by_role("link", name="Dice & rules").click()
    page.get_by_role("link", name="← Back").click()
    expect(page.locator("h1")).to_have_text("Ready to fight?")
