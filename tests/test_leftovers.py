"""A kill in the middle of a commit leaves SQLite's journal beside the save."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.table.evening import Evening, duel

KILLED_IN_A_COMMIT = """
import os, sqlite3, sys
save = sqlite3.connect(sys.argv[1], isolation_level=None)
save.execute("PRAGMA cache_size = 1")
save.execute("BEGIN")
save.execute("UPDATE entry SET record = randomblob(9000)")
os._exit(9)
"""


@pytest.fixture
def save(tmp_path):
    table = duel(path=(path := tmp_path / "fight.kiai"))
    table.type("narrate Backed up.")
    shutil.copy(path, tmp_path / "backup")
    table.type(*["auto"] * 12, "narrate The last line.")
    subprocess.run([sys.executable, "-c", KILLED_IN_A_COMMIT, path])
    assert (tmp_path / "fight.kiai-journal").stat().st_size
    return path


def test_the_save_itself_is_rolled_back(save):
    assert Evening.open(save).told().endswith("The last line.")
    assert not list(save.parent.glob("*journal*"))


def test_a_backup_that_is_copied_over_it_opens_as_it_was(save):
    backup = (save.parent / "backup").read_bytes()
    save.write_bytes(backup)
    assert Evening.open(save).told().endswith("Backed up.")
    assert save.read_bytes() == backup


def test_another_writers_journal_is_never_given_a_stat(tmp_path, monkeypatch):
    """Under Wine, one at the end of a commit loses that commit."""
    table, looked_at, stat = duel(path=tmp_path / "fight.kiai"), [], os.stat

    def noting(path, **how):
        looked_at.append(str(path))
        return stat(path, **how)

    monkeypatch.setattr(os, "stat", noting)
    table.type("narrate A line.")
    assert [each for each in looked_at if each.endswith("-journal")] == []
