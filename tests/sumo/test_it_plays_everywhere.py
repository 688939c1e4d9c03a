"""A system that Kiai has never heard of needs only its entry in the list of systems."""

import ast
from pathlib import Path

import pytest
from playwright.sync_api import expect

import kiai as package
from kiai.names import Lookup
from kiai.systems import SYSTEMS
from tests.cli.running import kiai
from tests.sumo.system import Sumo
from tests.web import conftest as web
from tests.web.test_playing import tap

running, browser, visit = web.running, web.browser, web.visit

BOUT = Path(__file__).with_name("bout.toml")


@pytest.fixture(autouse=True)
def _sumo_is_listed(monkeypatch):
    """The list is changed in place, because modules have already imported it."""
    longer = Lookup(SYSTEMS.what, {**SYSTEMS.entries, Sumo.id: Sumo()})
    for name, value in vars(longer).items():
        monkeypatch.setattr(SYSTEMS, name, value)


def said(*args, input=None):
    ran = kiai(*args, input=input)
    assert (ran.code, ran.err) == (0, "")
    return ran.out


def meters(save, name):
    [fighter] = [f for f in kiai("show", save, "--json").json["fighters"] if f["name"] == name]
    return {key: meter["now"] for key, meter in fighter["meters"].items()}


def test_check_derives_its_figures_and_finds_its_errors(tmp_path):
    assert [f["best_shove"] for f in kiai("check", BOUT, "--json").json["fighters"]] == [12, 13]
    misspelt = tmp_path / "misspelt.toml"
    misspelt.write_text(BOUT.read_text("utf-8").replace("footing", "foting"), "utf-8")
    refused = kiai("check", misspelt)
    assert refused.code
    assert 'Did you mean "footing"?' in refused.err


def test_bots_play_it_to_a_winner():
    story = said("play", BOUT, "--auto", "--seed", 1)
    assert "Heron steps out of the ring." in story
    assert "Victory for West" in story


def test_the_prompt_takes_its_verbs_and_its_switch(tmp_path):
    options = "--save", tmp_path / "bout.kiai", "--seed", 1, "--rule", "ties=give"
    story = said("play", BOUT, *options, input="shove boulder 2\nbrace\nsurrender\n")
    assert "Heron shoves Boulder: 1d6 [2] + 2 bulk + 2 wind = 6." in story
    assert "= 6, and is driven back 1. (Footing 4/5) [ties = give]" in story
    assert "Victory for East" in story


def test_a_save_is_played_edited_and_undone_a_line_at_a_time(tmp_path):
    save = tmp_path / "bout.kiai"
    assert "Heron's turn." in said("new", BOUT, save, "--seed", 1)
    assert "Wind to spend must be 0 to 4" in kiai("do", save, "shove boulder 5").err
    assert "Boulder is shoved by Heron." in said("do", save, "shove boulder 3")
    assert "on the straw" in said("do", save, "set boulder footing 1")
    assert meters(save, "Boulder") == {"footing": 1, "wind": 4}
    said("do", save, "undo")
    assert meters(save, "Boulder") == {"footing": 5, "wind": 4}
    assert "Boulder's turn." in said("do", save, "stand")
    assert meters(save, "Heron") == {"footing": 8, "wind": 1}


def test_its_calculator_and_its_rulings_are_listed():
    assert "kiai calc sumo chance --lead 1" in said("calc")
    assert "21 rolls in 36" in said("calc", "sumo", "chance", "--lead", 1)
    assert "Switch ties: hold (the default) or give" in said("rules", "sumo")


def test_it_is_built_and_played_to_a_winner_in_a_browser(running, visit):
    page = visit(running.server.gm_link)
    page.get_by_role("button", name="Pocket Sumo").click()
    for place, (name, bulk) in enumerate([("Heron", "2"), ("Boulder", "8")]):
        page.locator(f'[name="fighter.{place}.name"]').fill(name)
        page.locator(f'[name="fighter.{place}.bulk"]').fill(bulk)
    page.locator('[name="fighter.0.footing"]').fill("2")
    expect(page.locator('[data-figures="fighter.1"]')).to_contain_text("Best shove18")
    page.get_by_role("button", name="Start the fight").click()
    page.wait_for_selector("[data-live]")
    expect(page.locator(".fighter").first).to_contain_text("Footing")
    table = running.table(page.url.rpartition("/")[2])

    def answer(*buttons):
        revision = table.view().revision
        tap(page, *buttons)
        expect(page.locator("#table")).to_have_attribute("data-revision", str(revision + 1))

    expect(page.locator(".plate")).to_have_text(["Heron", "Boulder"])
    answer("Shove…", "Boulder")
    expect(page.locator(".ask h2")).to_have_text("Boulder is shoved by Heron.")
    answer("Brace")
    while not (view := table.view()).over:
        assert view.revision < 50
        answer("Let Kiai choose")
    expect(page.locator(".ask.over")).to_contain_text("Victory for Boulder")
    expect(page.locator(".token.out")).to_have_attribute("data-name", "Heron")
    expect(page.locator(".recap svg:not(.fortunes svg)")).to_have_count(2)


def test_it_has_sagas_though_it_has_no_rules_for_growing(running, visit, tmp_path):
    saga, foe = running.data / "sagas" / "basho", tmp_path / "foe.toml"
    saga.parent.mkdir()
    (sheet := tmp_path / "heron.toml").write_text('name = "Heron"\nbulk = 2')
    foe.write_text('system = "sumo"\n[[fighter]]\nname = "Boulder"\nbulk = 8')
    said("saga", "new", saga, "--system", "sumo")
    said("saga", "do", saga, "add", sheet)
    save = kiai("saga", "fight", saga, foe, "--json").json["save"]
    said("do", save, "set heron footing 2")
    said("do", save, "end party")
    page = visit(f"{running.server.gm_link}/saga/basho")
    page.get_by_role("button", name="Record it").click()
    expect(page.locator(".character")).to_contain_text("Footing 2/5")
    assert "no rules for making" in kiai("character", "sumo").err


def test_two_worker_processes_simulate_it_as_this_one_does():
    alone, shared = (
        kiai("sim", BOUT, "--fights", 400, "--seed", 1, "--workers", workers, "--json").json
        for workers in (1, 2)
    )
    assert shared["wins"] == alone["wins"]
    assert 0 < shared["wins"]["East"] < shared["wins"]["West"]
    assert sum(shared["wins"].values()) == 400


def test_the_search_bot_plays_it():
    options = "--fights", 2, "--seed", 1, "--workers", 1, "--bot", "East=search", "--json"
    results = kiai("sim", BOUT, *options).json
    assert results["bots"] == {"East": "search", "West": "tactician"}
    assert sum(results["wins"].values()) == 2
    assert results["fighters"][0]["actions"]["shove"]


def test_no_module_outside_the_systems_has_a_systems_id_as_a_string():
    root = Path(package.__file__).parent
    naming = {
        file.relative_to(root)
        for file in root.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.Constant) and node.value in SYSTEMS.entries
    }
    assert naming  # each system names itself
    assert {file for file in naming if file.parts[0] != "systems"} == set()
