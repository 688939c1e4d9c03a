"""New characters, and the ready-made foes."""

import tomllib

import pytest
from msgspec.structs import replace

from kiai.encounter.foes import foes_of
from kiai.encounter.loading import from_tables
from kiai.encounter.sheets import as_written
from kiai.errors import Refused
from kiai.saga.creation import NAMES, SIGNATURES, Choices, Wizard
from kiai.saga.seats import THE_GM, SagaViewer
from kiai.sim.running import simulate
from kiai.systems import SYSTEMS
from tests.cli.running import kiai
from tests.saga.campaign import Campaign, every_game


def wizard(system, seed=1):
    return Wizard(SYSTEMS[system], SYSTEMS[system].setup(), seed)


def sheets(system, race="", count=25):
    designs = (wizard(system, seed).completed(Choices(race=race)) for seed in range(count))
    return [as_written(each.sheet()) for each in designs]


def picked(sheet):
    """Its techniques, but for the signature move."""
    return [each for each in sheet.get("techniques", ()) if isinstance(each, str)]


def total(sheet, keys):
    return sum(sheet[key] for key in keys.split())


@pytest.mark.parametrize(("system", "race"), [("zt", "human"), ("fireball", "Human")])
def test_a_race_has_the_other_names_that_it_has_on_a_sheet(system, race):
    assert wizard(system).design(Choices(race="Earthling")).choices.race == race


@pytest.mark.parametrize("race", SYSTEMS["zt"].growth.races)
def test_a_zt_character_is_legal(race):
    for sheet in sheets("zt", race):
        points = total(sheet, "mental physical combat move")
        assert points in (range(43, 49) if race == "alien" else [40])
        assert total(sheet, "fighting evasion weapon power body mind control") == 50
        assert (
            len(sheet.get("blasts", ())) + len(sheet.get("techniques", ()))
            == len(picked(sheet)) + 1
        )
        times = 2 if race == "android" else 1
        assert sheet["hits"] == 2 * sheet["defense"] == 10 * times * sheet["physical"]
        assert len(picked(sheet)) <= total(sheet, "mental mind") // 3


def test_a_combo_character_is_legal():
    ranks = "athletics agility endurance fighting chi spirit inner_fire"
    for sheet in sheets("combo"):
        assert {sheet[key] for key in ranks.split()} <= {2, 3, 4}
        assert total(sheet, ranks) == 2 * 7 + 6
        assert sum(each for each in sheet.values() if type(each) is int) == 20 + 4
        assert len([*sheet.get("abilities", ()), *picked(sheet)]) == 2


@pytest.mark.parametrize(
    ("race", "powers", "ranges"),
    [
        ("Namek", 3, {"int": (2, 12), "mnt": (5, 30), "str": (9, 29), "dex": (8, 33)}),
        ("Cell", 2, {"mnt": (6, 36), "str": (34, 54), "stm": (24, 44), "spd": (34, 54)}),
        ("Android", 2, {"int": (4, 24), "str": (21, 36), "spd": (28, 43)}),
        ("Konackan", 2, {"mnt": (23, 38), "dex": (13, 28), "stm": (14, 34)}),
        ("Saiyan", 2, {"int": (4, 16), "str": (23, 38), "dex": (22, 32), "spd": (6, 36)}),
        ("Triclops", 1, {"mnt": (7, 17), "str": (6, 21)}),
        ("Human", 1, {"str": (2, 18), "spd": (2, 18)}),
    ],
)
def test_a_fireball_character_is_rolled_on_their_races_dice(race, powers, ranges):
    [budget] = wizard("fireball").design(Choices(race=race)).budgets
    assert {s.key: (s.low, s.high) for s in budget.figures if s.key in ranges} == ranges
    for sheet in sheets("fireball", race):
        assert len(sheet["powers"]) == powers
        assert all(low <= sheet[key] <= high for key, (low, high) in ranges.items())


@every_game
def test_a_surprise_is_sound_enough_to_beat_a_thug(system):
    fights = wins = 0
    for sheet in sheets(system, count=12):
        fighters = [sheet | {"side": "Party"}, {"sheet": "Road Thug"}]
        results = simulate(from_tables({"system": system, "fighter": fighters}, ""), 5, seed=1)
        fights, wins = fights + results.fights, wins + results.wins["Party"]
    assert wins >= 0.9 * fights


@every_game
def test_surprises_seldom_share_a_signature_move_and_none_has_a_name_that_is_taken(system):
    dealt = {wizard(system, seed).completed(Choices()).choices.signature.name for seed in range(20)}
    assert len(dealt) >= 17
    known = set(wizard(system).completed(Choices()).on_offer)
    assert not SIGNATURES & known


def test_choosing_the_rest_keeps_what_has_been_chosen():
    begun = Choices("Rook", "namekian", figures={"mental": 12, "control": 20}, picks=("fusion",))
    sheet = as_written(wizard("zt").completed(begun).sheet())
    assert (sheet["name"], sheet["species"], sheet["control"]) == ("Rook", "namekian", 20)
    assert (sheet["mental"] >= 12, "fusion" in sheet["techniques"]) == (True, True)


def test_an_unfinished_or_illegal_character_is_refused_with_every_reason():
    design = wizard("combo").design(Choices(figures={"chi": 9, "h2h": 4, "dodge": 1}))
    with pytest.raises(Refused) as refused:
        design.sheet()
    for reason in ("a name", "Chi must be from 2 to 4", "4 points to spend", "1 point too many"):
        assert reason in str(refused.value)


def test_rolled_figures_can_be_typed_only_as_real_dice_and_the_gm_is_told():
    rolled = wizard("fireball").design(Choices("Rook", "Saiyan", throw=3))
    typed = replace(rolled.choices, figures={"str": 38})
    assert wizard("fireball").design(typed).figures == rolled.figures != {"str": 38}
    real = wizard("fireball").design(replace(typed, real_dice=True))
    assert (real.figures["str"], "real dice" in real.remark) == (38, True)
    assert "Roll 4d4 for INT." in wizard("fireball").completed(real.choices).problems()
    assert "3 times" in rolled.remark


def test_the_wizard_shows_that_one_blow_can_fell_a_new_zt_character():
    design = wizard("zt").completed(Choices(race="human"))
    assert any("One blow" in each for each in design.warnings())


@every_game
def test_a_players_character_waits_for_the_gm_and_is_then_theirs(tmp_path, system):
    saga, player = Campaign.of(tmp_path, system), SagaViewer("newcomer")
    with saga.reading() as reader:
        choices = reader.wizard(player).completed(Choices("Cy")).choices
    saga.propose(choices, player, xp=999)
    assert len(saga.view().characters) == 2
    saga.type("accept cy 30")
    assert (saga.player("Cy"), saga["Cy"].xp) == (player, 30)
    with pytest.raises(Refused, match="taken"):
        saga.propose(choices, THE_GM)


@every_game
def test_the_command_prints_a_sheet_that_is_checked_and_taken_with_no_warning(tmp_path, system):
    text = kiai("character", system, "--name", 'Smith, "Ace"', "--seed", 3).out
    assert text == kiai("character", system, "--name", 'Smith, "Ace"', "--seed", 3).out
    (file := tmp_path / "ace.toml").write_text(text, "utf-8")
    assert kiai("check", file, "--json").json["fighters"][0]["name"] == 'Smith, "Ace"'
    assert Campaign.of(tmp_path, system).add(tomllib.loads(text)).notes == ()


@every_game
def test_the_foes_run_from_a_thug_to_a_boss_with_stages(system):
    foes, heroes = foes_of(SYSTEMS[system]), sheets(system, count=3)
    party = [each | {"name": f"Hero {n}", "side": "Party"} for n, each in enumerate(heroes)]
    results = [
        simulate(
            from_tables({"system": system, "fighter": [{"sheet": f.name}, *party]}, ""), 6, seed=1
        )
        for f in foes
    ]
    assert len(foes) >= 8
    assert not any(each.unfinished for each in results)
    assert (results[0].wins["Party"], results[-1].wins["Party"] < 3) == (6, True)
    assert len(foes[-1].parsed["forms"]) == 2


def test_a_technique_that_could_never_be_paid_for_is_warned_of():
    system = SYSTEMS["combo"]
    design = Wizard(system, system.setup(), 0).design(Choices("Yuzu", picks=("Spirit Bomb",)))
    assert any("Spirit Bomb" in each for each in design.warnings())


def test_a_surprise_has_a_free_name_when_all_the_usual_ones_are_taken():
    system = SYSTEMS["combo"]
    wizard = Wizard(system, system.setup(), 1, lambda name: "Taken" * (name in NAMES))
    assert wizard.completed(Choices()).sheet().name not in NAMES
