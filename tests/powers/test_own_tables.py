"""What is on one character's sheet changes nobody else."""

import pytest
import tomli_w

from kiai.encounter.checking import check
from kiai.encounter.loading import from_text, load
from tests.saga.campaign import PLAIN, Campaign, every_game
from tests.table.evening import Evening, encounter_text


def comet(dice, condition):
    technique = {"name": "Comet", "damage": dice, "gives": "poisoned"}
    poisoned = {"name": "poisoned", "like": "none", "each_round": {"health": condition}}
    return {"techniques": ["Comet"], "technique": [technique], "condition": [poisoned]}


def with_sheets(folder, system, *sheets, **tables):
    """The first is on one side, and the rest on another."""
    fighters = []
    for place, sheet in enumerate(sheets):
        (folder / f"{place}.toml").write_text(tomli_w.dumps({**PLAIN[system], **sheet}))
        fighters.append({"sheet": f"{place}.toml", "side": "B" if place else "A"})
    (folder / "fight.toml").write_text(encounter_text(system, *fighters, **tables))
    return load(folder / "fight.toml")


def powers(encounter):
    return {each["name"]: each.get("powers", {}) for each in check(encounter).fighters}


@every_game
def test_two_sheets_may_each_have_a_comet_and_a_third_borrows_the_first(tmp_path, system):
    sheets = {"name": "Ann", **comet("2d6", -1)}, {"name": "Bo", **comet("9d6", -7)}
    encounter = with_sheets(tmp_path, system, *sheets, {"name": "Cy", "techniques": ["Comet"]})
    said = {name: each["Comet"] for name, each in powers(encounter).items()}
    assert ["2d6" in said["Ann"], "9d6" in said["Bo"], "2d6" in said["Cy"]] == [True] * 3
    state = encounter.start()
    drains = [state.powers_of(f).find("condition", "poisoned").trait.health for f in state.fighters]
    assert drains[:2] == [-1, -7]


@every_game
def test_the_encounters_own_table_still_wins(tmp_path, system):
    ours = [{"name": "Comet", "damage": "5d6"}]
    sheets = {"name": "Ann", **comet("2d6", -1)}, {"name": "Bo"}
    assert "5d6" in powers(with_sheets(tmp_path, system, *sheets, technique=ours))["Ann"]["Comet"]


@pytest.mark.parametrize(
    ("system", "named", "table"),
    [
        (
            "zt",
            {"forms": ["Super Saiyan"]},
            {"form": [{"name": "Super Saiyan", "percent": {"physical": 10}}]},
        ),
        ("zt", {"items": ["Senzu Bean"]}, {"item": [{"name": "Senzu Bean", "heals": 1}]}),
        ("combo", {"abilities": ["Kamehameha"]}, {"ability": [{"name": "Kamehameha", "ep": 99}]}),
        (
            "fireball",
            {"techniques": ["Taiyoken"]},
            {"technique": [{"name": "Taiyoken", "cost": 1}]},
        ),
    ],
)
def test_a_change_to_a_bundled_entry_is_its_owners_alone(tmp_path, system, named, table):
    def bos_lot(**anns):
        encounter = with_sheets(
            tmp_path, system, {"name": "Ann", **named, **anns}, {"name": "Bo", **named}
        )
        checked = check(encounter)
        return (
            checked.fighters[1],
            [each for each in checked.warnings if each.startswith("Bo")],
            checked,
        )

    *plain, as_bundled = bos_lot()
    *beside_her, changed = bos_lot(**table)
    assert beside_her == plain
    assert changed != as_bundled


def test_a_race_on_one_sheet_is_its_owners_alone():
    ann = {
        "name": "Ann",
        **PLAIN["fireball"],
        "own": {"race": [{"name": "Saiyan", "hp": {"stm": 1}}]},
    }
    bo = {"name": "Bo", **PLAIN["fireball"]}
    state = from_text(encounter_text("fireball", ann, bo), "it").start()
    assert [each.health for each in state.fighters] == [25, 275]


@every_game
def test_a_newcomer_in_mid_fight_changes_nobody_and_is_carried_on_whole(tmp_path, system):
    encounter = with_sheets(tmp_path, system, {"name": "Ann", **comet("2d6", -1)}, {"name": "Bo"})
    (tmp_path / "cy.toml").write_text(
        tomli_w.dumps({"name": "Cy", **PLAIN[system], **comet("9d6", -7)})
    )
    table = Evening.new(encounter, tmp_path / "fight.kiai")
    table.type("add cy.toml side=A", "give bo comet", "remove ann")
    carried = powers(from_text(table.survivors(), "next"))
    assert ["2d6" in carried["Bo"]["Comet"], "9d6" in carried["Cy"]["Comet"]] == [True, True]


@every_game
def test_in_a_saga_each_member_keeps_their_own_through_an_episode(tmp_path, system):
    saga = Campaign.of(tmp_path, system, "Rook")
    saga.add({"name": "Ann", **PLAIN[system], **comet("2d6", -1)})
    saga.add({"name": "Bo", **PLAIN[system], **comet("9d6", -7)})
    saga.type("give rook comet", "away ann")
    saga.episode()
    with saga.reading() as reader:
        said = {each.view.name: each.powers["Comet"] for each in reader.dossiers(saga.player("GM"))}
        assert reader.tables() == {}
    assert ["2d6" in said["Rook"], "2d6" in said["Ann"], "9d6" in said["Bo"]] == [True] * 3
