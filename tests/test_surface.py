"""The public surface, as released. Each line may gain names, and may never lose one."""

import inspect
import json
import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

import kiai
from kiai.cli import app
from kiai.kernel.schema import fields_of
from kiai.systems import SYSTEMS
from kiai.table.commands.registry import commands_of
from tests.cli.running import kiai as run
from tests.web.conftest import running  # noqa: F401

ROOT = Path(__file__).parents[1]
MANUAL = (ROOT / "docs" / "api.md").read_text("utf-8")

# Before the *, names that may be passed by position, in their order.
PYTHON = {
    "load": "source rules",
    "roll": "expression * seed faces",
    "odds": "expression",
    "simulate": "encounter fights * seed bots executor workers progress",
    "Table.new": "encounter path * seed real_dice",
    "Table.open": "path",
    "Table.player": "self name",
    "Table.view": "self viewer",
    "Table.story": "self viewer since",
    "Table.do": "self line viewer question",
    "Table.answer": "self question verb fields viewer * words",
    "Table.command": "self name fields viewer * revision question before",
    "Table.play_out": "self bots",
    "Table.survivors": "self",
    "Table.close": "self",
}
FLAGS = {
    "play": "auto seed save rule real-dice bot as json",
    "serve": "port data lan no-browser share public-url public-port gm-anywhere discord discord-gm",
    "examples": "write",
    "check": "rule party json",
    "new": "seed rule real-dice json",
    "do": "as question json",
    "show": "as json",
    "log": "as since format brief",
    "post": "as format",
    "carry": "",
    "roll": "faces seed json",
    "odds": "at-least beats json",
    "calc": "",
    "rules": "markdown json",
    "sim": "fights seed workers bot rule compare sweep steps find tell csv html party json "
    "within balance write heroes tournament",
    "character": "name race seed write",
    "foes": "",
    "saga": "",
    "saga new": "system adventure gm seed title rule json",
    "saga do": "as json",
    "saga show": "as json",
    "saga fight": "seed real-dice only against json",
    "saga tournament": "seed in-order only last-round wounds-carry json",
    "saga watch": "as",
    "saga adventure": "gm json",
    "saga practice": "as",
    "adventures": "write",
    "saga export": "",
    "saga import": "",
}
CALCULATORS = {
    "zt chance": ("total dv modifier", "probability"),
    "zt throw": ("roll physical object", "distance_move aloft_phases fall_dice"),
    "zt collision": ("distance", "dice"),
    "zt move-by": ("physical distance", "dice attack_modifier"),
    "zt move-thru": ("physical distance move_thru", "dice attack_modifier"),
    "zt fear": ("revealed observer", "effect"),
    "zt vehicle-hit": ("vehicle dice", "dice"),
    "combo test": ("pool against", "win tie lose"),
    "fireball throw": ("str", "damage"),
    "fireball slam": ("str dex spd", "damage"),
    "fireball ki-battle": ("mine theirs", "ki_to_level ki_to_lead"),
}
FIGHT = (
    "system title revision clock over winner waiting_on prompt question order next_up fighters "
    "things meter_labels board duels played open_health open_odds commands"
)
RESULTS = (
    "title system seed bots fights wins draws unfinished win_rates rounds fighters decisions "
    "seconds interrupted clashes"
)
# A command, and for each path into its JSON the keys that are there.
JSON = {
    "check tank-chase": {"": "system title fighters things warnings", "fighters.0": "name side"},
    "roll 3d6": {"": "total read_as working comment"},
    "odds 3d6": {"": "read_as mean deviation probability chances"},
    "rules zt": {"zt.0": "id topic origin text switch"},
    "new nappa-vs-tien a.kiai": {
        "": f"{FIGHT} seed told notes amendment",
        "fighters.0": "key name side out hidden conditions health meters at",
        "fighters.0.meters.hp": "now max",
        "question": "id offers default dice",
        "question.offers.0": "verb help fields reason aliases free story",
        "board": "kind unit corners",
        "played.Tien": "bot dice orders",
    },
    "new neo-cell a.kiai --real-dice everyone": {
        "question.dice": "count sides total_only marked unmarked"
    },
    "sim nappa-vs-tien --fights 2 --workers 1 --tell typical": {
        "": f"{RESULTS} told",
        "win_rates.Tien": "rate low high",
        "rounds": "mean median low high counts",
        "fighters.0": "name side dealt taken falls actions used",
    },
    "sim nappa-vs-tien --fights 2 --workers 1 --tournament": {"": "tournaments titles"},
    "check thirty-minutes": {"": "system title scenes endings fights warnings"},
    "saga new tale --adventure thirty-minutes": {
        "": "save bracket scene adventure onward turned_down",
        "adventure": "title note has_gm over",
        "onward": "step words reason",
    },
    "sim nappa-vs-tien --fights 2 --workers 1 --compare tough": {
        "": "varied cases finding found changes",
        "cases.0": "value results",
    },
    "sim nappa-vs-tien --seed 1 --workers 1 --balance Tien=50 --within 15": {
        "changes.0": "fighter key before after"
    },
}
ROUTES = (
    "get view, get history, get events, post answer, post line, post command, post odds, "
    "post portrait, post saga/portrait, "
    "get saga, post saga/line, post saga/command, post saga/fight, "
    "post saga/tournament, post saga/adventure, get saga/practice, post saga/practice, "
    "get saga/bouts/{number}"
)
SCHEMAS = {
    "Report": FIGHT,
    "Update": "view history notes amendment",
    "Story": "taken_back_to entries",
    "Told": "revision events",
    "Event": "kind parts facts",
    "Fact": "kind actor target name hit amount to ranged",
    "Part": "text style ruling",
    "Amendment": "story figures skipped stopped",
    "DuelView": "fighters strengths unit",
    "Outlook": "hits damage",
    "Problem": "error path",
    "Answer": "question verb fields words",
    "TypedLine": "line question",
    "Number": "kind name label low high step default",
    "Flag": "kind name label default",
    "Text": "kind name label longest",
    "OneOf": "kind name label options default optional",
    "Target": "kind name label options default optional",
    "SeveralOf": "kind name label options",
    "Place": "kind name label options origin radius spaces optional",
    "Option": "value reason",
    "SeatedSaga": "system title revision characters episodes rules commands table",
    "CharacterView": "name xp out dead absence meters sheet carries asked bot",
    "BracketView": "title champion rounds",
    "BoutView": "number fighters winner how",
    "SceneView": "text over choices",
    "ChoiceView": "text reason check",
    "NextTournament": "encounter seed in_order last_round wounds_carry only",
    "EpisodeView": "title winner recorded",
    "SagaUpdate": "saga told notes",
    "NextFight": "encounter seed real_dice only against",
}
LINES = (
    "auto undo redo amend rolls replace odds bot human dice always cancel set modifier condition "
    "clear add remove hide unhide revive place rule narrate open close end reopen order give "
    "unlock title next sheet recap"
)


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_kept(released, found, prefix=""):
    assert set(released.split()) <= set(found)
    for name in released.split():
        assert f"`{prefix}{name.replace('_', '-') if prefix else name}`" in MANUAL


def test_the_exports():
    assert set(kiai.__all__) == {"KiaiError", *(name.partition(".")[0] for name in PYTHON)}
    assert issubclass(kiai.KiaiError, Exception)


@pytest.mark.parametrize("name", PYTHON)
def test_functions_and_their_arguments(name):
    owner, _, member = name.rpartition(".")
    parameters = list(inspect.signature(getattr(kiai.Table if owner else kiai, member)).parameters)
    by_position, _, by_name = (part.split() for part in PYTHON[name].partition("*"))
    assert parameters[: len(by_position)] == by_position
    assert set(by_name) <= set(parameters)
    documented = ", ".join(each for each in by_position + by_name if each != "self")
    assert f"`{name}({documented})`" in MANUAL


def test_what_the_functions_return():
    rolled, odds = kiai.roll("2d1 # x"), kiai.odds("d2")
    assert (rolled.total, rolled.read_as, rolled.working, rolled.comment) == (
        2,
        "2d1",
        "[1 1]",
        "x",
    )
    assert (odds.read_as, odds.mean, odds.deviation) == ("1d2", 1.5, 0.5)
    assert (odds.chances(), odds.at_least(2), odds.beats(odds)) == ({1: 0.5, 2: 0.5}, 0.5, 0.25)
    with kiai.Table.new(encounter := kiai.load("nappa-vs-tien")) as table:
        reply = table.do("pass")
        assert (reply.since, reply.notes, reply.amendment) == (1, (), None)
        assert table.view().title == encounter.title


def test_commands_and_their_flags():
    commands = get_command(app).commands
    commands |= {f"saga {name}": each for name, each in commands["saga"].commands.items()}
    assert set(commands) == set(FLAGS)
    for name, command in commands.items():
        flags = [flag[2:] for each in command.params for flag in each.opts if flag[:2] == "--"]
        assert set(flags) == set(FLAGS[name].split())
        assert_kept(FLAGS[name], flags, "--")


@pytest.mark.parametrize("rule", CALCULATORS)
def test_calculators(rule):
    (system, name), (options, keys) = rule.split(), CALCULATORS[rule]
    kind = SYSTEMS[system].calculators[name]
    assert_kept(options, fields_of(kind), "--")
    assert_kept(
        f"{keys} working", run("calc", system, name, *shlex.split(kind.example), "--json").json
    )


@pytest.mark.parametrize("command", JSON)
def test_json_keys(command):
    printed = run(*command.split(), "--json").json
    for path, keys in JSON[command].items():
        found = printed
        for step in filter(None, path.split(".")):
            found = found[int(step) if step.isdigit() else step]
        assert_kept(keys, found)


def test_json_lines():
    run("new", "neo-cell", "a.kiai")
    first = run("log", "a.kiai", "--format", "jsonl").out.splitlines()[0]
    assert_kept("revision kind text parts facts", json.loads(first))


def test_routes_and_their_keys(running):  # noqa: F811
    schema = running.http.get("/api/openapi.json").json()
    for method, route in map(str.split, ROUTES.split(",")):
        assert method in schema["paths"][f"/api/{{token}}/{route}"]
        assert f"`{method.upper()} /api/{{token}}/{route}`" in MANUAL
    for name, keys in SCHEMAS.items():
        assert_kept(keys, schema["components"]["schemas"][name]["properties"])


def test_the_lines_that_work_in_every_system():
    guide = (ROOT / "docs/reference/lines.md").read_text("utf-8")
    words = {each.word().split()[0] for each in commands_of(SYSTEMS["zt"]).commands}
    assert set(LINES.split()) <= {*words, "odds"}
    assert [word for word in LINES.split() if not re.search(f"`{word}[ `]", guide)] == []


def test_the_readmes_examples_run():
    readme = (ROOT / "README.md").read_text("utf-8")
    commands = re.findall(r"^(?:\$ kiai|scripts/run) (?!serve)([^#\n]+)", readme, re.MULTILINE)
    assert len(commands) >= 10
    for command in commands:
        words, _, file = command.partition(" > ")
        ran = run(*shlex.split(words))
        assert (ran.code, ran.err, bool(ran.out)) == (0, "", True), command
        if file:
            Path(file).write_text(ran.out)


def test_the_manuals_saga_can_be_played():
    page = (ROOT / "docs/manual/sagas.md").read_text("utf-8")
    Path("ford.toml").write_text(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])
    for command in re.findall(r"^\$ kiai (.+)", page, re.MULTILINE):
        workers = ["--workers=1"] * command.startswith("sim")
        assert run(*shlex.split(command), *workers).code == 0, command
    saga = run("saga", "show", "road-copy", "--json").json
    assert (saga["characters"][0]["xp"], saga["episodes"][0]["recorded"]) == (140, True)


def test_the_manuals_adventure_can_be_written_and_played():
    page = (ROOT / "docs/manual/writing-an-adventure.md").read_text("utf-8")
    Path("ferry").mkdir()
    texts = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    for name, text in zip(("adventure", "queue"), texts, strict=True):
        Path("ferry", f"{name}.toml").write_text(text)
    checked = run("check", "ferry", "--json").json
    assert (len(checked["endings"]), checked["warnings"]) == (2, [])
    page += (ROOT / "docs/manual/adventures.md").read_text("utf-8")
    for command in re.findall(r"^\$ kiai (.+)", page, re.MULTILINE):
        assert run(*shlex.split(command)).code == 0, command


def test_the_python_example_runs(capsys):
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], {})
    assert "Tien fires" in capsys.readouterr().out


def test_links_between_pages_lead_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").rglob("*.md")):
        for path, part in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
            target = page.parent / (path or page.name)
            assert target.exists(), f"{page.name}: {path}"
            headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.M) if part else [""]
            anchors = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert part in anchors, f"{page.name}: {path}#{part}"
