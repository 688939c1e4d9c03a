"""Saves, sagas and their exports, damaged. Each use must work, or be refused with a message."""

import io
import shutil
import sqlite3
import tempfile
import zipfile
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from random import Random

from kiai import KiaiError, Table, load
from kiai.saga import archive
from kiai.saga.saga import Saga
from kiai.saga.seats import THE_GM
from tests.saga.campaign import PLAIN, Campaign
from tests.stress.mangling import odd_text


@cache
def _originals(system):
    """A save, and a saga's export with one recorded episode and one that is open."""
    with tempfile.TemporaryDirectory() as scratch:
        with Table.new(
            load(f"showdown-{system}"), save := Path(scratch, "a.kiai"), seed=1
        ) as table:
            for line in ("auto", "auto", "narrate Dusk.", "auto", "undo", "auto", "auto"):
                table.do(line)
        (saga := Campaign.of(Path(scratch), system)).episode("auto")
        saga.fight("auto")
        archive.export(saga.folder, file := Path(scratch, "saga.zip"))
        return save.read_bytes(), file.read_bytes()


def _bytes_damaged(random, data):
    at = random.randrange(random.choice([120, len(data), len(data)]))
    size = random.choice([1, 1, 1, 8, 512])
    match random.randrange(4):
        case 0:
            return data[:at]
        case 1:
            return data[:at] + bytes(size) + data[at + size :]
    return data[:at] + random.randbytes(size) + data[at + size :]


def _damage(random, file):
    """Its bytes or, as a stray byte seldom does but may, one cell of its tables."""
    if random.random() < 0.4:
        file.write_bytes(_bytes_damaged(random, file.read_bytes()))
        return
    with closing(sqlite3.connect(file)) as connection, connection, suppress(sqlite3.Error):
        table = random.choice(["entry"] * 6 + ["fight"])
        column = random.choice(connection.execute(f"PRAGMA table_info({table})").fetchall())[1]
        rows = [row for (row,) in connection.execute(f"SELECT rowid FROM {table}")]
        row = random.choice([rows[-1], random.choice(rows)])
        value = random.choice([*rows, row, row, -1, 2**40, None, 1.5, b"\xff", odd_text(random)])
        if random.random() < 0.1:
            connection.execute(f"DELETE FROM {table} WHERE rowid = ?", [row])
        else:
            connection.execute(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", [value, row])


def _try(tally, kind, file, *uses):
    for use in uses:
        before = file.read_bytes()
        try:
            use()
            tally[f"{kind}: uses that worked"] += 1
        except KiaiError:
            assert file.read_bytes() == before, "a refusal changed the file"
            tally[f"{kind}: uses refused"] += 1


def _a_save(random, tally, folder, save, _export):
    (file := folder / "a.kiai").write_bytes(save)
    _damage(random, file)
    table = Table.at(file)
    lines = "recap", "auto", "undo 2", "redo", "amend 2 before narrate Dawn.", "amend accept"
    _try(tally, "saves", file, table.view, table.story, *(lambda x=x: table.do(x) for x in lines))


def _use_saga(tally, saga, file):
    def look():
        with saga.reading() as reader:
            return reader.view(THE_GM), reader.chronicle(THE_GM, 50), reader.ending

    lines = "record", "discard", "rest party", "undo 2", "redo"
    _try(tally, "sagas", file, look, *(lambda line=line: saga.do(line) for line in lines))


def _a_saga(random, tally, folder, _save, export):
    zipfile.ZipFile(io.BytesIO(export)).extractall(folder)
    _damage(
        random, file := random.choice(sorted([*folder.glob("*.sqlite"), *folder.rglob("*.kiai")]))
    )
    _use_saga(tally, Saga(folder), file)


def _an_export(random, tally, folder, _save, export):
    if random.random() < 0.4:
        (file := folder / "saga.zip").write_bytes(_bytes_damaged(random, export))
    else:
        zipfile.ZipFile(io.BytesIO(export)).extractall(inside := folder / "inside")
        _damage(random, random.choice(sorted([*inside.glob("*.sqlite"), *inside.rglob("*.kiai")])))
        file = Path(shutil.make_archive(folder / "saga", "zip", inside))
    (home := folder / "home").mkdir()
    _try(tally, "imports", file, lambda: archive.restore(file, home / "saga", "saga.zip"))
    assert [each.name for each in home.iterdir()] in ([], ["saga"]), "a refusal left something"
    if (home / "saga").exists():
        _use_saga(tally, Saga(home / "saga"), home / "saga" / "journal.sqlite")


def case(number, tally):
    random = Random(number)
    with tempfile.TemporaryDirectory() as scratch:
        trial = (_a_save, _a_saga, _an_export)[number % 3]
        trial(random, tally, Path(scratch), *_originals(random.choice(list(PLAIN))))
