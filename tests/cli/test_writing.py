"""A file is written whole or not at all, and a full disk gets a message."""

import subprocess
import sys
from pathlib import Path

import pytest

from kiai import Table, load, storing
from kiai.cli.options import as_a_command
from kiai.errors import SaveError
from tests.cli.running import kiai

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it limits a process's files")


def run(*words, **options):
    """Without -B, Python would leave stumps of its own compiled files, for others to import."""
    command = [sys.executable, "-B", "-m", "kiai", *map(str, words)]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False, **options)


def leave_room_for_200_bytes():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))


@on_linux
@pytest.mark.parametrize(
    "words",
    [
        ("carry", "fight.kiai", "out"),
        ("new", "warlord", "out"),
        ("examples", "warlord", "--write", "out"),
        ("sim", "neo-cell", "--fights", "2", "--workers", "1", "--html", "out"),
    ],
)
def test_a_write_that_fails_part_way_leaves_nothing(words, tmp_path):
    Table.new(load("warlord"), tmp_path / "fight.kiai")
    ran = run(*words, cwd=tmp_path, stdout=subprocess.DEVNULL, preexec_fn=leave_room_for_200_bytes)
    assert (ran.returncode, len(ran.stderr.splitlines())) == (2, 1), ran.stderr
    assert [each.name for each in tmp_path.iterdir()] == ["fight.kiai"]


@on_linux
@pytest.mark.parametrize("words", [("roll", "3d6"), ("rules",)])
def test_output_to_a_full_disk_gets_a_message(words):
    with Path("/dev/full").open("w") as full:
        ran = run(*words, stdout=full)
    assert (ran.returncode, ran.stderr) == (
        2,
        "Cannot write the output: No space left on device.\n",
    )


def test_an_example_is_written_once(tmp_path):
    file = tmp_path / "mine.toml"
    assert [kiai("examples", "warlord", "--write", file).code for _ in range(2)] == [0, 2]
    assert load(file).setup == load("warlord").setup


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(storing, "WINDOWS", True)


@pytest.mark.parametrize("name", ["NUL", "con.kiai", "Com1 .toml"])
def test_on_windows_a_devices_name_is_refused(windows, name, tmp_path):
    with pytest.raises(SaveError, match="device"):
        storing.write(tmp_path / name, b"")


def test_on_windows_a_reader_is_waited_for(windows, tmp_path, monkeypatch):
    replace, tries = Path.replace, iter(range(3))

    def replace_once_free(part, target):
        if next(tries, None) is not None:
            raise PermissionError
        return replace(part, target)

    monkeypatch.setattr(Path, "replace", replace_once_free)
    storing.write(tmp_path / "draft", b"new")
    assert (tmp_path / "draft").read_bytes() == b"new"


def test_on_windows_the_command_to_resume_has_double_quotes_or_none(windows):
    words = ["kiai", r"C:\a\b.kiai", r"C:\My games\b.kiai"]
    assert as_a_command(words) == r'kiai C:\a\b.kiai "C:\My games\b.kiai"'
