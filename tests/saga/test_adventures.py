import zipfile
from pathlib import Path

import pytest
import tomli_w

from kiai import simulate
from kiai.encounter.adventure_files import bundled_adventure, bundled_adventures, load_adventure
from kiai.encounter.loading import from_tables
from kiai.errors import AlreadyAnswered, KiaiError, Refused
from kiai.saga import archive
from kiai.saga.creation import Choices
from kiai.saga.playthroughs import play_through
from kiai.saga.seats import SagaViewer
from kiai.sim.seeking import WantedRate
from kiai.sim.sizing import sized
from tests.cli.running import kiai
from tests.saga.campaign import PLAIN, Campaign, every_game
from tests.saga.test_between_fights import A_SKILL, all_that_reaches
from tests.saga.test_tournaments import open_table

ANN, BEN = SagaViewer("ann"), SagaViewer("ben")


def files_of(system="fireball", **changes):
    """`changes` go into the scenes of those names."""
    skill = A_SKILL[system]
    scenes = [
        {
            "name": "gate",
            "text": "The gate is shut.",
            "choices": [
                {"text": "Knock", "next": "guards"},
                {"text": "Climb", "check": f"{skill} 12", "next": "bell", "failed": "guards"},
                {"text": "Unlock it", "needs": "Iron Key", "next": "bell"},
            ],
        },
        {
            "name": "guards",
            "text": "They hoped so.",
            "fight": "guards.toml",
            "xp": 9,
            "next": "bell",
            "failed": "cell",
        },
        {
            "name": "cell",
            "text": "A damp cell.",
            "rest": True,
            "gives": ["Iron Key", "Solar Flare"],
            "next": "gate",
        },
        {"name": "bell", "text": "The bell is yours.", "gives": ["3 Temple Bells"]},
    ]
    scenes = [{k: v for k, v in (s | changes.get(s["name"], {})).items() if v} for s in scenes]
    guards = {"title": "The yard", "fighter": [{"sheet": "Road Thug", "name": "Warden"}]}
    return {
        "adventure.toml": tomli_w.dumps({"system": system, "title": "The Bell", "scene": scenes}),
        "guards.toml": tomli_w.dumps(guards),
    }


def written(folder, files):
    (folder := folder / "bell").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    return str(folder)


def begun(tmp_path, system="fireball", **changes):
    adventure = load_adventure(written(tmp_path, files_of(system, **changes)))
    saga = Campaign.for_an_adventure(tmp_path / "saga", adventure, seed=1)
    join(saga, ANN, "Ann")
    saga.do("go on", ANN)
    return saga


def join(saga, viewer, name):
    with saga.reading() as reader:
        choices = reader.wizard(viewer).completed(Choices(name)).choices
    saga.propose(choices, viewer)


def fight(saga, winner):
    saga.do("go on", ANN)
    open_table(saga).do(f"end {winner}")
    return " ".join(saga.do("go on", ANN).told)


@every_game
def test_players_take_it_from_its_first_scene_to_an_ending(tmp_path, system):
    saga = begun(tmp_path, system)
    assert [each.reason for each in saga.view(ANN).scene.choices] == ["", "", "It needs Iron Key"]
    assert "needs Iron Key" in saga.refusal("choose 3", by="Ann")
    assert "choice to make" in saga.refusal("go on", by="Ann")
    saga.type("choose 1", by="Ann")
    heard = all_that_reaches(saga, ANN)
    assert [
        each for each in ("Warden", "yard", "damp", "is yours", "guards") if each in heard
    ] == []
    assert "Ann gets Iron Key. Ann gets Solar Flare." in fight(saga, "Foes")
    saga.type("go on", "choose 3", by="Ann")
    assert (saga.view().scene.over, saga.view().scene.text) == (True, "The bell is yours.")
    assert saga["Ann"].carries == {"Iron Key": 1, "Temple Bells": 3}
    assert "No tournament or adventure" in saga.refusal("go on")
    saga.take_on(load_adventure(str(tmp_path / "bell")))
    assert saga.view().onward.words == "Begin"


def test_a_check_is_the_choosers_and_takes_real_dice(tmp_path):
    saga = begun(tmp_path)
    join(saga, BEN, "Ben")
    assert "Ben rolls Luck" in saga.type("choose 2 rolled 11", by="Ben")
    assert saga.view().scene.text == "They hoped so."
    assert "no line to take back" in saga.refusal("retract", by="Ben")
    saga.type("undo", "choose 2 Ann rolled 12")
    assert saga.view().scene.over


def test_rewards_come_once_and_a_latecomer_catches_up(tmp_path):
    saga = begun(tmp_path, guards={"level": 1})
    for _ in range(2):
        saga.type("choose 1", by="Ann")
        fight(saga, "Foes")
        saga.type("go on")
    join(saga, BEN, "Ben")
    for each in saga.view().characters:
        assert (each.xp, each.sheet["level"]) == (9, 2)
        assert "Solar Flare" in each.sheet["techniques"]
    assert (saga["Ann"].carries, saga["Ben"].carries) == ({"Iron Key": 1}, {})


def test_with_nowhere_to_fail_to_the_party_tries_again_rested_and_with_new_dice(tmp_path):
    saga, seeds = (
        begun(
            tmp_path,
            guards={"failed": None},
            gate={"choices": None, "next": "cell"},
            cell={"next": "guards"},
        ),
        set(),
    )
    saga.type("go on", "go on")
    for _ in range(2):
        saga.type("go on")
        seeds.add((table := open_table(saga)).seed)
        table.do("kill Ann")
        assert "may try again" in saga.type("go on")
    assert (len(seeds), saga["Ann"].dead, saga.view().onward.words) == (2, False, "Try again")
    assert saga.health("Ann").now == saga.health("Ann").max


@every_game
def test_kiai_runs_the_foes_and_stands_in_for_the_gm_and_for_an_absent_friend(tmp_path, system):
    saga = begun(tmp_path, system)
    join(saga, BEN, "Warden")
    saga.type("choose 1", "go on", by="Ann")
    table = open_table(saga)
    seats = {name: table.player(name) for name in ("Ann", "Warden (party)")}
    asked = table.view().waiting_on
    [other] = seats.keys() - {asked}
    with pytest.raises(Refused, match="No friend"):
        table.do("stand in", seats[asked])
    table.do("stand in", seats[other])
    assert table.view().played[asked].bot
    for name in seats:
        if not (table.view().over or table.view().played[name].bot):
            table.do("bot", seats[name])
    assert table.view().over
    saga.type("go on", by="Ann")
    assert [each.name for each in saga.view().characters] == ["Ann", "Warden"]


def test_a_move_is_taken_back_at_once_unless_it_has_seen_dice(tmp_path):
    saga = begun(tmp_path, "combo")
    saga.type("choose 1", "go on")
    ann = (table := open_table(saga)).player("Ann")
    while not table.view().question.is_turn:
        table.do("auto", ann)
    before, asked = table.view(ann).fighters, table.view(ann).question
    [place] = next(each.fields for each in asked.offers if each.verb == "move")
    table.answer(asked.id, "move", {place.name: next(iter(place.spaces))}, ann)
    table.do("take back", ann)
    assert table.view(ann).fighters == before
    table.do("blast", ann)
    with pytest.raises(Refused, match="Dice have been rolled"):
        table.do("take back", ann)


def test_two_who_press_at_once_take_one_step_and_five_heroes_are_the_most(tmp_path):
    saga = begun(tmp_path)
    for _ in range(4):
        saga.type("companion", by="Ann")
    assert "at most 5" in saga.refusal("companion", by="Ann")
    fields = {"choice": 1, "step": saga.view().onward.step}
    saga.command("choose", fields, ANN)
    with pytest.raises(AlreadyAnswered):
        saga.command("choose", fields, ANN)
    saga.type("go on")
    assert sum(each.bot for each in open_table(saga).view().played.values()) == 5


def test_a_scene_may_be_a_tournament_and_the_saga_keeps_its_own_copy(tmp_path):
    saga = begun(tmp_path, guards={"fight": None, "tournament": "guards.toml"})
    archive.export(saga.folder, tmp_path / "it.zip")
    archive.restore(tmp_path / "it.zip", tmp_path / "copy", "it")
    for each in Path(tmp_path, "bell").iterdir():
        each.unlink()
    (saga := Campaign(tmp_path / "copy")).type("choose 1", "go on", by="Ann")
    assert "Ann is the champion of The yard!" in fight(saga, "Ann")
    assert saga.view().scene.over


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"cell": {"next": "gat"}}, 'There is no scene "gat". Did you mean "gate"?'),
        ({"guards": {"failed": None}}, "cannot be reached"),
        ({"cell": {"next": "cell"}}, "loop with no way out"),
        ({"guards": {"fight": "../guards.toml"}}, "There is no file"),
        ({"guards": {"backdrop": "../secret.png"}}, "beside the encounter"),
        ({"bell": {"chance": 50}}, "for a scene with"),
    ],
)
def test_a_flawed_one_is_refused_with_the_reason(tmp_path, changes, reason):
    source = written(tmp_path, files_of(**changes))
    ran = kiai("saga", "new", tmp_path / "saga", "--adventure", source)
    assert (ran.code, reason in ran.err, (tmp_path / "saga").exists()) == (2, True, False), ran.err


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ({"../evil.toml": ""}, "leads outside it"),
        ({"guards.toml": '[[fighter]]\nsheet = "/etc/passwd"'}, "guards"),
        ({"other/adventure.toml": ""}, "this has 2"),
        ({"huge.png": "0" * 2_000_000}, "over the limit"),
    ],
)
def test_a_prying_or_oversized_zip_is_refused(tmp_path, monkeypatch, more, reason):
    monkeypatch.setattr("kiai.zips.MAX_BYTES", 1_000_000)
    with zipfile.ZipFile(file := tmp_path / "it.zip", "w", zipfile.ZIP_DEFLATED) as packed:
        for name, text in (files_of() | more).items():
            packed.writestr(name, text)
    with pytest.raises(KiaiError, match=reason):
        load_adventure(str(file))
    file.write_bytes(file.read_bytes()[:200])
    with pytest.raises(KiaiError, match="damaged"):
        load_adventure(str(file))
    assert list(tmp_path.iterdir()) == [file]


def test_the_command_line_checks_simulates_and_plays_one(tmp_path):
    source, saga = written(tmp_path, files_of()), tmp_path / "saga"
    assert kiai("check", source, "--json").json["endings"] == ["bell"]
    played = kiai("sim", source, "--heroes=1", "--fights=3", "--workers=1", "--json").json
    assert [(each["scene"], each["rate"]) for each in played["endings"]] == [("bell", 1)]
    assert kiai("saga", "new", saga, "--adventure", source, "--json").json["scene"] is None
    (sheet := tmp_path / "rook.toml").write_text(
        tomli_w.dumps({"name": "Rook", **PLAIN["fireball"]})
    )
    kiai("saga", "do", saga, "add", sheet)
    assert "3. Unlock it (It needs Iron Key)" in kiai("saga", "do", saga, "go", "on").out
    kiai("saga", "do", saga, "choose 1")
    assert kiai("saga", "do", saga, "go on", "--as", "Rook", "--json").json["save"] is None
    assert Path(kiai("saga", "show", saga, "--json").json["save"]).is_file()


@pytest.mark.parametrize("name", bundled_adventures().entries)
def test_a_bundled_one_has_the_shape_of_an_evening_and_can_be_written_out(tmp_path, name):
    kiai("adventures", name, "--write", tmp_path / "mine")
    adventure = load_adventure(str(tmp_path / "mine"))
    assert adventure == bundled_adventure(name)
    assert (8 <= len(adventure.plot.scene) <= 14, len(adventure.encounters)) == (True, 5)
    assert list(adventure.plot.warnings()) == []
    played = play_through(adventure, 2, 3, 1, lambda encounter, _: encounter)
    assert (played.unfinished, len(played.endings) > 1) == (0, True)


def test_foes_are_sized_to_the_party():
    fighters = [{"name": "Rook", "side": "Party", **PLAIN["fireball"]}, {"sheet": "Road Thug"}]
    easy = from_tables({"system": "fireball", "fighter": fighters}, "")
    fair = simulate(sized(easy, WantedRate("Party", 0.6)), 200, seed=1)
    assert fair.win_rates["Party"].rate == pytest.approx(0.6, abs=0.12)


def test_a_companion_can_be_taken_back_until_someone_else_joins(tmp_path):
    saga = begun(tmp_path)
    saga.do("companion", ANN), saga.do("retract", ANN)
    assert [each.name for each in saga.view().characters] == ["Ann"]
    saga.do("companion", ANN), join(saga, BEN, "Ben")
    with pytest.raises(Refused, match="party has changed"):
        saga.do("retract", ANN)


def test_a_scene_with_no_words_shows_no_other_lines_as_its_own(tmp_path):
    saga = begun(
        tmp_path, guards={"text": "", "xp": 0}, gate={"text": "", "choices": [], "next": "guards"}
    )
    saga.do("note Hello", ANN), saga.do("go on", ANN)
    with saga.reading() as reader:
        assert reader.ventures.last_step(ANN) == []


def test_others_may_write_while_a_fight_is_sized_and_it_is_sized_for_what_they_did(tmp_path):
    saga, parties = begun(tmp_path, guards={"chance": 70}), []

    def size(encounter, wanted):
        parties.append(len(encounter.setup.fighter) - 1)
        if parties == [1]:
            join(Campaign(saga.folder, patience=0), BEN, "Ben")
        return encounter

    saga.do("choose 1", ANN)
    Campaign(saga.folder, sizer=size).do("go on", ANN)
    assert (parties, len(open_table(saga).view().fighters)) == ([1, 2], 3)


@pytest.mark.parametrize("has_gm", [False, True])
def test_with_no_gm_those_who_wait_are_let_in_and_only_then_are_the_dead_raised(tmp_path, has_gm):
    saga = Campaign.of(tmp_path, "fireball")
    join(saga, ANN, "Ann")
    saga.episode("kill Rook")
    saga.take_on(
        load_adventure(written(tmp_path, files_of(gate={"gives": ["Map"]}))), has_gm=has_gm
    )
    saga.type("go on", "choose 1", "go on")
    open_table(saga).do("end party")
    saga.type("go on")
    assert (saga["Rook"].dead, len(saga.view().characters)) == (has_gm, 2 if has_gm else 3)
    assert (saga["Rook"].carries.get("Map"), saga["Bo"].carries["Map"]) == (None, 1)


@pytest.mark.parametrize(
    ("needs", "is_open"),
    [("50 Zeni", True), ("101 zeni", False), ("solar flare", True), ("Great Ape", False)],
)
def test_a_choice_may_need_so_many_of_a_thing_or_a_technique(tmp_path, needs, is_open):
    choices = [{"text": "Knock", "next": "guards"}, {"text": "Pay", "needs": needs, "next": "bell"}]
    saga = begun(tmp_path, gate={"gives": ["100 Zeni", "Solar Flare"], "choices": choices})
    assert (not saga.view().scene.choices[1].reason) == is_open


def test_what_a_desktop_leaves_in_an_adventure_is_passed_over(tmp_path):
    with zipfile.ZipFile(file := tmp_path / "bell.zip", "w") as archive:
        strays = dict.fromkeys(("Icon\r", "Notes 12:30.txt", "guards.toml:Zone.Identifier"), "")
        for name, text in (files_of() | strays).items():
            archive.writestr(name, text)
    assert load_adventure(str(file)).plot.title == "The Bell"
