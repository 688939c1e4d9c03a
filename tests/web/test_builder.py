"""What the builder does to an encounter, seen through its form but with no browser."""

import time
import tomllib
from random import Random

import pytest
import tomli_w

from kiai.encounter.loading import from_text
from kiai.encounter.varying import tables_of
from kiai.kernel.powers.forms import forms_of
from kiai.library.characters import Character
from kiai.systems import SYSTEMS
from tests.fights import encounter
from tests.stress import inventing
from tests.table.evening import combo, encounter_text, zt
from tests.web.forms import submitted


class Builder:
    def __init__(self, running, text):
        self.http = running.http
        self.url = self.http.post(f"/gm/{running.host.tokens.gm}/upload", content=text).json()["go"]

    def post(self, do="", **changes):
        return self.http.post(
            f"{self.url}/{do}", data=submitted(self.http.get(self.url).text, **changes)
        ).json()

    def file(self):
        return self.http.get(f"{self.url}/file").text


def assert_survives(running, text):
    builder = Builder(running, text)
    assert builder.post()["errors"] == {}
    assert from_text(builder.file(), "after").setup == from_text(text, "before").setup


@pytest.mark.parametrize("system", SYSTEMS.entries.values(), ids=SYSTEMS.entries)
def test_any_valid_encounter_survives_unchanged(running, system, monkeypatch):
    odd = ["Smith, John", '"Ace", Jr.', "none", "a & b", "? x.y", "true"]
    monkeypatch.setattr(inventing, "NAMES", inventing.NAMES + odd)
    for seed in range(25):
        tables = inventing.invent(Random(seed), system, wild=0.1 * (seed % 2), fighters=3)[1]
        assert_survives(running, tomli_w.dumps(tables))


JEEP = {"name": "Bot", "model": "Red Ribbon Army Giant Robot"}


@pytest.mark.parametrize(
    "text",
    [
        encounter_text(
            "zt",
            zt("Smith, John"),
            zt("Bo"),
            vehicle=[JEEP | {"mecha": False, "riders": ["Smith, John"]}],
        ),
        encounter_text("zt", zt("A", forms=[{"name": "Rage"}, {"name": "Super Saiyan"}]), zt("Bo")),
        encounter_text(
            "zt", zt("A", forms=[{"name": "Kaio Ken x2", "ki": 5}]), zt("Bo"), note="a\n\nb"
        ),
        encounter_text(
            "combo",
            combo("A"),
            combo("B"),
            ability=[{"name": "Kamehameha", "ignores_tough": False}],
        ),
    ],
)
def test_these_survive_too(running, text):
    assert_survives(running, text)


def test_a_rider_with_a_comma_can_be_typed_without_quotes(running):
    builder = Builder(running, encounter_text("zt", zt("Smith, John"), zt("Bo"), vehicle=[JEEP]))
    builder.post(**{"vehicle.0.riders+": "Bo, smith,john"})
    assert tomllib.loads(builder.file())["vehicle"][0]["riders"] == ["Bo", "smith, john"]


def test_a_bundled_forms_other_figures_stay_when_one_is_typed(running):
    builder = Builder(running, encounter_text("zt", zt("A", forms=["Super Saiyan"]), zt("Bo")))
    builder.post(do="unfold/fighter.0.forms/0")
    answer = builder.post(**{"fighter.0.forms.0.percent.ki": "75"})
    state = from_text(builder.file(), "file").start()
    [form] = forms_of(state, state.fighters[0]).values()
    assert form.percent == {"power_level": 4_900, "ki": 75, "physical": 500, "combat": 500}
    assert answer["implied"]["fighter.0.forms.0.percent.physical"] == "500"


def test_a_kept_character_carries_the_tables_that_their_tables_name():
    system, tables = encounter("powers-zt").system, tables_of(encounter("powers-zt"))
    kept = tomllib.loads(Character.out_of(system, tables, 2).text.decode())
    assert [each["name"] for each in kept["technique"] + kept["condition"]] == [
        "Silk Shot",
        "webbed",
    ]
    assert "form" not in kept


def test_keeping_over_another_of_the_name_asks_first(running):
    Builder(running, encounter_text("zt", zt("Goku", 9), zt("Bo"))).post(do="keep/0")
    second = Builder(running, encounter_text("zt", zt("goku", 1), zt("Bo")))
    [file] = running.host.characters("zt").iterdir()
    answer = second.post(do="keep/0")
    assert ("already kept" in answer["confirm"], "mental = 9" in file.read_text()) == (True, True)
    second.post(do=answer["then"])
    assert "mental = 1" in file.read_text()


def test_a_character_carries_their_own_tables_and_no_scenery(running):
    nova, other = ({"name": name, "kind": "energy", "ep": 3} for name in ("Nova", "Other"))
    text = encounter_text(
        "combo", combo("Ann", abilities=["nova"]), combo("Bo"), ability=[nova, other]
    )
    Builder(running, text).post(do="keep/0")
    [file] = running.host.characters("combo").iterdir()
    later = Builder(running, encounter_text("combo", combo("Cy"), combo("Di")))
    assert "Di, Cy or a new one" in later.post(do=f"use/{file.name}")["errors"]["fighter.2.side"]
    assert later.post(**{"fighter.2.side": "Cy"})["errors"] == {}
    assert tomllib.loads(later.file())["fighter"][2]["own"] == {"ability": [nova]}
    fight = running.fight("combo", combo("Cy"), combo("Di"))
    line = {"line": f"add {file.name} side=Cy"}
    assert running.http.post(f"/api/{fight}/line", json=line).status_code == 400
    assert "Kept character" not in running.http.get(f"/t/{fight}").text
    running.http.post(f"/api/{fight}/line", json=line, headers={"kiai-key": running.host.tokens.gm})
    state = running.table(fight)._now()[1].state
    assert state.ability(state.fighters[2], "Nova").ep == 3

    walled = encounter_text("zt", zt("Bloggins", behind={"name": "wall"}), zt("Bo"))
    Builder(running, walled).post(do="keep/0")
    assert "wall" not in next(running.host.characters("zt").iterdir()).read_text()


def test_a_report_is_marked_once_its_encounter_has_changed(running):
    builder = Builder(
        running, encounter_text("combo", combo("Ann", 9, fighting=9), combo("Bo", hp=1))
    )
    builder.post(do="simulate")
    while running.http.get(f"{builder.url}/progress").json()["running"]:
        time.sleep(0.02)
    for hp, outdated in (("1", False), ("2", True)):
        assert builder.post(**{"fighter.1.hp": hp})["outdated"] == outdated
        assert ("Out of date" in running.http.get(f"{builder.url}/report").text) == outdated
