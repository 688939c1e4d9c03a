"""A saga as one file."""

import zipfile
from random import Random

import pytest

from kiai.errors import SaveError
from kiai.saga import archive
from kiai.table.table import Table
from tests.saga.campaign import Campaign, every_game


@pytest.fixture
def exported(tmp_path):
    saga = Campaign.of(tmp_path, "zt")
    saga.episode()
    saga.fight()
    archive.export(saga.folder, file := tmp_path / "road.zip")
    return file


def refusal(file):
    (elsewhere := file.parent / "elsewhere").mkdir(exist_ok=True)
    before = set(file.parent.rglob("*"))
    with pytest.raises(SaveError) as refused:
        archive.restore(file, elsewhere / "saga", "it")
    assert set(file.parent.rglob("*")) == before
    return str(refused.value)


def rewritten(file, change):
    with zipfile.ZipFile(file) as old:
        members = change({name: old.read(name) for name in old.namelist()})
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        for name, content in members.items():
            new.writestr(name, content)
    return file


@every_game
def test_it_restores_elsewhere_and_plays_on_and_undoes(tmp_path, system):
    saga = Campaign.of(tmp_path, system)
    saga.episode("set rook health -3")
    saga.fight("set bo health -4")
    archive.export(saga.folder, file := tmp_path / "road.zip")
    view = saga.view()
    saga.folder.rename(tmp_path / "gone")
    archive.restore(file, folder := tmp_path / "Ünïcode copy", "it")
    copy = Campaign(folder)
    assert copy.view() == view
    with copy.reading() as reader:
        Table.at(reader.save_of(reader.open_episode)).do("end party")
    copy.type("record")
    assert copy.health("Bo").max - copy.health("Bo").now == 4
    copy.type("undo 3", "record")
    assert len(copy.view().episodes) == 1


@pytest.mark.parametrize(
    "name",
    ["../out.txt", "/out.txt", "episodes/../../out.kiai", "episodes\\..\\..\\1.kiai", "C:/x", "a"],
)
def test_a_path_that_is_no_part_of_a_saga_is_refused(exported, name):
    assert "no part of a saga" in refusal(rewritten(exported, lambda files: files | {name: b"x"}))


@pytest.mark.parametrize(
    "change",
    [
        lambda files: {n: each for n, each in files.items() if n != "journal.sqlite"},
        lambda files: {n: each for n, each in files.items() if not n.startswith("episodes/002")},
        lambda files: files | {"journal.sqlite": files["journal.sqlite"][:5_000]},
        lambda files: files | {"journal.sqlite": files["episodes/001-the-ford.kiai"]},
        lambda files: files | {"episodes/001-the-ford.kiai": b"not a save"},
        lambda files: {n: each for n, each in files.items() if not n.startswith("episodes/001")},
        lambda files: files | {"episodes/009-x.kiai": b"junk"},
        lambda files: files | {"contents.json": b"["},
    ],
)
def test_a_missing_or_damaged_part_is_refused(exported, change):
    assert refusal(rewritten(exported, change))


def test_a_file_that_is_cut_off_or_has_a_changed_byte_is_refused_or_whole(exported, tmp_path):
    whole, view = exported.read_bytes(), Campaign(tmp_path / "saga").view()
    for seed in range(60):
        at = Random(seed).randrange(len(whole))
        flipped = whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :]
        exported.write_bytes(flipped if seed % 3 else whole[:at])
        try:
            archive.restore(exported, folder := tmp_path / f"copy-{seed}", "it")
        except SaveError:
            assert not folder.exists()
        else:  # such a byte is a date, or the like
            assert Campaign(folder).view() == view


def test_a_small_file_that_unpacks_past_the_limit_is_refused(exported, monkeypatch):
    monkeypatch.setattr("kiai.zips.MAX_BYTES", 1_000_000)
    bomb = rewritten(exported, lambda files: files | {"episodes/9.kiai": bytes(1_000_000)})
    assert bomb.stat().st_size < 50_000
    assert "over the limit" in refusal(bomb)


def test_neither_way_overwrites(exported, tmp_path):
    with pytest.raises(SaveError, match="never overwrites"):
        archive.export(tmp_path / "saga", exported)
    with pytest.raises(SaveError, match="never overwrites"):
        archive.restore(exported, tmp_path / "saga", "it")
