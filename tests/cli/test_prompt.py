"""The prompt and its screen: completion, narrow terminals, and others playing on the same save."""

import re
from unittest.mock import patch

import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from kiai.cli.prompt import LineCompleter
from kiai.cli.session import Session
from kiai.table.table import Table
from tests.cli.running import kiai
from tests.table.evening import Evening, duel, ki_battle, zt


@pytest.fixture
def save(tmp_path):
    duel(path=tmp_path / "a.kiai").close()
    return tmp_path / "a.kiai"


def completed(text, fighter=None):
    """Each line that Tab could make of the text."""
    table = Evening.of("zt", zt("Mara Vel", 50), zt("Captain Krill"), zt("Sniper", hidden=True))
    found = LineCompleter(Session(table, fighter)).get_completions(Document(text), CompleteEvent())
    return [text[: len(text) + each.start_position] + each.text for each in found]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("pow", "power up"),
        ("power ", "power up"),
        ("mara: pow", "mara: power up"),
        ("punch kr", "punch Captain Krill"),
        ("punch captain k", "punch Captain Krill"),
        ("odds punch c", "odds punch Captain Krill"),
        ("set mara hi", "set mara hits"),
        ("set scene co", "set scene cover"),
        ("rule fall", "rule fall_cap"),
        ("rule move_thru a", "rule move_thru add"),
        ("dice mara r", "dice mara real"),
        ("always ev", "always evade"),
        ("help counterb", "help counterblast"),
        ("amend 3 before unhide s", "amend 3 before unhide Sniper"),
        ("open h", "open health"),
    ],
)
def test_tab_completes_what_fits_there(text, line):
    assert line in completed(text)


def test_tab_offers_no_fighter_where_a_switch_goes():
    assert "rule Sniper" not in completed("rule ")


@pytest.mark.parametrize("text", ["", "punch ", "bot ", "set ", "unhide ", "always ", "help "])
def test_tab_gives_a_player_neither_a_hidden_name_nor_a_gms_line(text):
    assert not [line for line in completed(text, "mara") if re.search("Sniper|undo", line)]


@pytest.mark.parametrize("columns", [60, 80, 120])
def test_no_line_is_wider_than_the_terminal(columns, tmp_path, monkeypatch):
    for name, value in {"FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": str(columns)}.items():
        monkeypatch.setenv(name, value)
    save = tmp_path / "a.kiai"
    commands = [
        ("new", "warlord", save, "--seed", 1),
        ("do", save, "condition everyone soaked to the skin and not at all pleased about it"),
        ("do", save, "help"),
        ("play", "nappa-vs-tien", "--auto", "--seed", 1),
        ("sim", "neo-cell", "--fights", 5, "--workers", 1),
    ]
    told = re.sub("\x1b.*?m", "", "".join(kiai(*command).out for command in commands))
    assert [line for line in told.splitlines() if len(line) > columns] == []


def test_the_prompt_tells_what_was_played_elsewhere_before_it_takes_an_answer(save):
    def typed():
        with Table.open(save) as phone:
            phone.do("punch")
        yield from ("help undo", "quit")

    lines = typed()
    with patch("kiai.cli.prompt._read_piped", lambda prompt: next(lines)):
        assert "How does Bo react?" in kiai("play", save).out


def test_only_the_prompt_numbers_its_verbs_since_only_it_takes_a_number(save):
    assert "1 punch" in kiai("play", save, input="quit").out
    assert "  punch, " in kiai("show", save).out


def test_help_explains_a_verb_that_is_not_asked_for_and_mends_a_slip(save):
    assert "Evasion" in kiai("do", save, "help", "evade").out
    assert 'Did you mean "punch"?' in kiai("do", save, "help", "pnch").err


def test_a_bare_bid_is_told_to_take_its_verb(tmp_path):
    ki_battle(path=tmp_path / "b.kiai").close()
    assert 'as in "spend 25"' in kiai("play", tmp_path / "b.kiai", input="25").out


def test_log_takes_a_revision(save):
    kiai("do", save, "pass")
    assert kiai("do", save, "log", 1).out == "   2 Joe passes.\n"
