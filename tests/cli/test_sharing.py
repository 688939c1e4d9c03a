"""What is written to be shared keeps secrets, and nothing of the user's is written over."""

import pytest

from tests.cli.running import kiai
from tests.table.evening import Evening, zt


@pytest.fixture
def save(tmp_path):
    Evening.of("zt", zt("Joe"), zt("Bo"), zt("Sniper", hidden=True), path=tmp_path / "it.kiai")
    return tmp_path / "it.kiai"


@pytest.mark.parametrize("format", ["html", "markdown", "bbcode"])
def test_a_format_for_sharing_is_a_spectators_unless_it_is_asked_for_as_the_gms(save, format):
    assert "Sniper" not in kiai("log", save, "--format", format).out
    assert "Sniper" in kiai("log", save, "--format", format, "--as", "GM").out


@pytest.mark.parametrize("command", ["show", "log", "post"])
def test_anything_can_be_seen_as_a_spectator(save, command):
    seen = kiai(command, save, "--as", "Spectator").out
    assert ("Joe" in seen, "Sniper" in seen) == (True, False)


def test_a_fighter_called_gm_comes_first(save):
    kiai("do", save, "set joe name GM")
    assert list(kiai("show", save, "--as", "GM", "--json").json["played"]) == ["GM"]


@pytest.mark.parametrize("kind", ["html", "csv"])
def test_only_an_earlier_report_is_written_over(save, tmp_path, kind):
    def simulate():
        return kiai("sim", "joe-vs-bloggins", "--fights", 5, "--workers", 1, f"--{kind}", file).code

    file = tmp_path / f"notes.{kind}"
    assert (simulate(), simulate()) == (0, 0)
    for own in ("My notes", kiai("log", save, "--format", "html").out):
        file.write_text(own)
        assert (simulate(), file.read_text()) == (2, own)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("roll 2#3d6+4", 'Roll "3d6+4" for each'),
        ("roll 1d20+5 adv", "2d20kh1"),
        ("roll 1d20+5 with disadvantage", "2d20kl1"),
        ("odds 3d6 at most 5", "4.63%"),
        ("odds 3d6 at least 17", "1.85%"),
        ("odds 3d6 over 5", '"at least 12"'),
    ],
)
def test_a_roll_is_what_was_meant_or_is_refused_with_the_spelling(words, said):
    ran = kiai(*words.split())
    assert said in ran.out + ran.err


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"PK\x03\x04\xff\xff", "spreadsheet"),
        (b"Name,Mental,Physical\nOgre,5,9\n", "spreadsheet"),
        (b'system = "zt"\nmental = 5\nphysical = 5\ncombat = 5\nmove = 5', "name: It is missing"),
    ],
)
def test_a_file_of_another_kind_gets_one_message_that_says_what_it_is(tmp_path, content, said):
    (tmp_path / "it").write_bytes(content)
    [message] = kiai("check", tmp_path / "it").err.splitlines()
    assert said in message


def test_the_rules_are_found_by_what_fans_call_them():
    assert "Beam Battle" in kiai("rules", "zt", "beam", "struggle").out
