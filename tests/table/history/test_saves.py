import contextlib
import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from kiai import Table
from kiai.errors import KiaiError, SaveError
from kiai.journal.file import Entry, Journal
from kiai.journal.leftovers import address_of
from kiai.systems.zt.rules import rolls
from kiai.table.history.saved_fight import SavedFight
from tests.table.evening import Evening, duel


@pytest.fixture
def save(tmp_path):
    with duel(path=tmp_path / "fight.kiai") as table:
        table.type("punch", "evade")
    return tmp_path / "fight.kiai"


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


def test_a_save_is_one_file_and_is_never_overwritten(save):
    before = save.read_bytes()
    with pytest.raises(SaveError, match="never overwrites"):
        duel(path=save)
    assert (save.read_bytes(), list(save.parent.iterdir())) == (before, [save])


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda path: path.write_text("system = 'zt'\n" * 20), "not a Kiai save"),
        (lambda path: path.write_bytes(b""), "not a Kiai save"),
        (lambda path: sql(path, "PRAGMA application_id = 7"), "not a Kiai save"),
        (lambda path: sql(path, "PRAGMA user_version = 99"), "newer Kiai"),
        (lambda path: sql(path, "UPDATE entry SET state_version = 99"), "newer Kiai"),
        (lambda path: sql(path, "UPDATE fight SET system = 'other'"), "newer Kiai"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
        (lambda path: sql(path, "UPDATE entry SET moment = x'789c00'"), "damaged"),
        (lambda path: sql(path, "UPDATE entry SET parent = 'x'"), "damaged"),
        (lambda path: sql(path, "DELETE FROM entry"), "damaged"),
        (lambda path: sql(path, "DROP TABLE fight"), "damaged"),
    ],
)
def test_a_foreign_newer_or_damaged_file_is_refused_and_left_untouched(save, spoil, reason):
    spoil(save)
    before = save.read_bytes()
    with pytest.raises(SaveError, match=reason):
        Evening.open(save)
    assert save.read_bytes() == before


def test_any_one_spoilt_byte_is_refused_or_harmless(save):
    whole, picks = save.read_bytes(), random.Random(1)
    with Evening.open(save) as table:
        told = table.told()
    used = [place for place, byte in enumerate(whole) if byte]
    for place in picks.sample(used, 300):
        save.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        with contextlib.suppress(KiaiError), Evening.open(save) as table:
            assert table.told() == told


def test_a_failed_write_changes_nothing(save, monkeypatch):
    table, append = Evening.open(save), Journal.append
    before = table.view()

    def append_to_a_full_disk(journal, *arguments):
        journal._connection.execute(f"PRAGMA max_page_count = {save.stat().st_size // 4096 + 1}")
        append(journal, *arguments)

    with monkeypatch.context() as patched:
        patched.setattr(Journal, "append", append_to_a_full_disk)
        with pytest.raises(SaveError, match=r"full.*Nothing has changed"):
            table.do("auto all")
    assert table.view() == before
    assert "Bo passes" in table.type("pass")


def test_an_interruption_in_mid_line_changes_nothing(save, monkeypatch):
    table, append, calls = Evening.open(save), Journal.append, iter(range(5))
    before = table.view()

    def append_a_few(*arguments):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        append(*arguments)

    monkeypatch.setattr(Journal, "append", append_a_few)
    with pytest.raises(KeyboardInterrupt):
        table.do("auto all")
    assert table.view() == before


def test_changing_a_rule_leaves_a_stored_history_as_it_was(save, monkeypatch):
    table = Evening.open(save)
    before = table.view(), table.told()
    monkeypatch.setattr(rolls, "dice_total", lambda *faces, halved: 1000)
    table = Evening.open(save)
    assert (table.view(), table.told()) == before
    assert "= 1,00" in table.type("punch", "evade")


WRITER = """
import sys
from kiai import Table
with Table.open(sys.argv[1]) as table:
    for _ in range(40):
        table.do("set joe hits -1")
"""


def test_two_processes_on_one_save_lose_no_line(save):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, save]) for _ in range(2)]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert Evening.open(save).health("Joe") == 600 - 80


# Each "pass" is one line of two entries, since Bo's standing order answers at once.
KILLER = """
import os, random, signal, sys, time
from kiai import Table

path, picks = sys.argv[1], random.Random(1)

def lines_played():
    with Table.open(path) as table:
        view = table.view()
    assert view.waiting_on == "Joe" and view.revision % 2 == 0, "a line is half applied"
    return view.revision // 2 - 1

for _ in range(200):
    before, (heard, said) = lines_played(), os.pipe()
    if not (child := os.fork()):
        table = Table.open(path)
        while True:
            table.do("pass")
            os.write(said, b".")
    os.close(said)
    acknowledged = len(os.read(heard, 1)) if picks.random() < 0.9 else 0
    time.sleep(picks.uniform(0, 0.01))
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    with os.fdopen(heard, "rb") as pipe:
        acknowledged += len(pipe.read())
    assert acknowledged <= lines_played() - before <= acknowledged + 1, "a line is lost"
print(lines_played())
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks, to kill 200 processes quickly")
def test_killing_the_process_at_200_random_moments_loses_and_halves_no_line(tmp_path):
    with duel(path=tmp_path / "fight.kiai") as table:
        table.type("always bo pass")
    killer = [sys.executable, "-c", KILLER, tmp_path / "fight.kiai"]
    done = subprocess.run(killer, capture_output=True, text=True, check=False)
    assert done.stderr == ""
    assert int(done.stdout) >= 150


@pytest.mark.parametrize("put", [shutil.copyfile, os.replace])
def test_a_table_plays_on_whatever_version_of_the_save_is_there_now(save, put):
    other = shutil.copy(save, save.with_name("other.kiai"))
    table = Evening.open(save)
    table.type("set joe hits 1")
    Evening.open(other).type("set joe hits 500")
    put(other, save)
    table.type("set joe hits -1")
    assert table.health("Joe") == Evening.open(save).health("Joe") == 499


def test_a_long_line_keeps_no_reader_out(save):
    with Evening.open(save)._store.writing() as fight:
        for number in range(1, 400):
            links = fight.head._replace(revision=fight.head.revision + number)
            fight.journal.append(links, Entry({}), random.Random(number).randbytes(10_000))
        assert Table(SavedFight.store(save, patience=0)).view().revision == fight.head.revision


def test_a_byte_that_is_not_text_in_the_schema_is_damage(save):
    save.write_bytes(save.read_bytes().replace(b"CREATE TABLE fight", b"CREATE \xffABLE fight"))
    with pytest.raises(SaveError, match="damaged"):
        Evening.open(save)


@pytest.mark.parametrize(
    ("path", "address"),
    [
        (PureWindowsPath(r"\\nas\games\a.kiai"), "file:////nas/games/a.kiai"),
        (PureWindowsPath(r"C:\My games\#1.kiai"), "file:///C:/My%20games/%231.kiai"),
        (PurePosixPath("/games/why?.kiai"), "file:///games/why%3F.kiai"),
    ],
)
def test_sqlite_is_given_no_host_in_an_address(path, address):
    assert address_of(path) == f"{address}?mode=rw"
