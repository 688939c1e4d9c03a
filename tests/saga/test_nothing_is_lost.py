"""Undo, a rename and two `set`s leave each thing with its owner, and lose nothing."""

import shutil
import zipfile

import pytest

from kiai.saga import archive
from kiai.saga.creation import Choices
from kiai.saga.journal import SavedSaga
from kiai.saga.saga import Saga
from kiai.saga.seats import THE_GM, SagaViewer
from tests.cli.running import kiai
from tests.saga.campaign import Campaign, every_game


@pytest.fixture
def saga(tmp_path):
    saga = Campaign.of(tmp_path, "zt", combat=22, items=[{"name": "Senzu Bean", "count": 3}])
    saga.type("xp party 500")
    return saga


def propose(saga, player, name):
    with saga.reading() as reader:
        design = reader.wizard(SagaViewer(player)).completed(Choices(name))
    saga.propose(design.choices, SagaViewer(player))


def test_a_portrait_stays_its_owners_when_an_undo_gives_their_place_away(saga):
    propose(saga, "a", "Ann"), propose(saga, "b", "Bea")
    saga.type("accept ann")
    saga.set_portrait("Ann", b"her face")
    saga.type("undo", "accept bea", "accept ann")
    with saga.reading() as reader:
        assert list(reader.portraits) == ["Ann"]


def test_finding_a_discarded_episode_reads_no_state_of_the_later_ones(tmp_path, monkeypatch):
    saga, read, state = Campaign.of(tmp_path, "combo"), set(), SavedSaga.state
    for ending in ("discard", "record", "record", "record"):
        saga.fight("end party")
        saga.type(ending)
    monkeypatch.setattr(SavedSaga, "state", lambda s, at=None: read.add(at) or state(s, at))
    with SavedSaga.store(saga.folder).reading() as saved:
        assert [each.stem[:3] for each in saved.episodes_left_out()] == ["001"]
    assert len(read - {None}) == 1


@every_game
def test_an_undone_episode_can_be_brought_back_after_another_line(tmp_path, system):
    saga = Campaign.of(tmp_path, system)
    saga.fight("set rook health 7", "title The rematch", "end party")
    with saga.reading() as reader:
        assert "episode" in reader.last_line().caution
    saga.type("undo"), saga.type("note Hello.", by="Bo")
    assert saga.view().episodes == []
    saga.type("reopen", "record")
    assert ([each.title for each in saga.view().episodes], saga.health("Rook").now) == (
        ["The rematch"],
        7,
    )


def test_an_open_episode_goes_by_its_fights_title(saga):
    saga.fight("title The rematch")
    assert saga.view().episodes[0].title == "The rematch"


def test_a_player_is_told_when_their_line_is_undone_until_they_give_another(saga):
    saga.type("raise hits 5", by="Rook")
    with saga.reading() as reader:
        assert "player's own" in reader.last_line().caution
    saga.type("undo")
    for number in range(30):
        saga.do(f"secret Rook cannot tell that this is note {number}.")
    assert "raises Hits" in saga.view(saga.player("Rook")).taken_back[0]
    assert saga.view(saga.player("Bo")).taken_back == []
    saga.type("note Oh.", by="Rook")
    assert saga.view(saga.player("Rook")).taken_back == []


def test_nothing_undone_is_in_the_chronicle_from_any_start(saga):
    saga.type("note The butler did it.", "undo")
    with saga.reading() as reader:
        for start in range(reader.revision + 1):
            entries = reader.chronicle(saga.player("Rook"), 99, start).entries
            assert not [e for entry in entries for e in entry.events if "butler" in e.text]


@pytest.mark.parametrize(
    ("lines", "combat"),
    [
        (["saga set rook combat 30", "fight set rook combat 30"], 30),
        (["fight set rook combat 30", "saga set rook combat 30"], 30),
        (["saga set rook combat 30", "fight set rook combat 22"], 22),
        (["fight set rook combat 28", "saga set rook combat 30"], 30),
        (["saga set rook combat 30", "saga raise rook combat", "fight set rook combat 25"], 26),
        (["fight set rook combat 25", "saga set rook combat 30", "saga raise rook combat"], 31),
        (["saga set rook combat 30", "fight set rook combat 25", "fight undo"], 30),
    ],
)
def test_the_later_set_stands_and_purchases_add(saga, lines, combat):
    table = saga.fight()
    for where, line in (each.split(" ", 1) for each in lines):
        (saga if where == "saga" else table).do(line)
    table.do("end party"), saga.type("record")
    assert saga["Rook"].sheet["combat"] == combat


def test_a_retraction_is_for_the_character_named_and_gives_the_balance_now(saga):
    for name in ("Ann", "Bea"):
        propose(saga, "a", name), saga.type(f"accept {name} 100")
    saga.type("raise ann mental", "raise bea mental", by="Ann")
    told = saga.type("retract ann", by="Ann")
    assert ("Ann now has 100 XP" in told, "left" in told) == (True, False)
    assert (saga["Ann"].xp, saga["Bea"].xp < 100) == (100, True)


def test_a_gift_to_several_is_counted_whole(saga):
    saga.add({"name": "Cy", "mental": 5, "physical": 5, "combat": 5, "move": 5})
    assert "only 3, and 2 for each makes 4" in saga.refusal("give Bo,Cy 2 Senzu Bean", by="Rook")


def test_training_says_its_gain_beforehand(saga):
    def forecast(gravity):
        with saga.reading() as reader:
            fields = {"who": "Rook", "length": 2, "unit": "weeks", "gravity": gravity}
            return reader.forecasts(THE_GM, "train", fields)[0]

    assert "earns 60 XP if" in forecast(3)
    assert "half: 10 XP" in forecast(1)


@pytest.mark.parametrize("harm", [lambda save: save.write_bytes(b""), lambda save: save.unlink()])
def test_the_rest_of_a_saga_exports_without_an_episode_that_is_lost(saga, tmp_path, harm):
    saga.episode(title="Lost"), saga.episode(title="Kept")
    harm(next(saga.folder.glob("episodes/*lost.kiai")))
    assert '"Lost"' in kiai("saga", "export", saga.folder, tmp_path / "saga.zip").out
    archive.restore(tmp_path / "saga.zip", tmp_path / "copy", "it")
    assert [each.name for each in (tmp_path / "copy/episodes").iterdir()] == ["002-kept.kiai"]


@pytest.mark.parametrize("how", ["unzipped", "zipped again", "its own folder"])
def test_an_export_imports_however_a_desktop_has_handled_it(saga, tmp_path, how):
    saga.episode()
    archive.export(saga.folder, tmp_path / "saga.zip")
    with zipfile.ZipFile(tmp_path / "saga.zip") as exported:
        exported.extractall(source := tmp_path / "out" / "The Long Road")
    (source / ".DS_Store").touch()
    if how == "zipped again":
        source = shutil.make_archive(tmp_path / "again", "zip", tmp_path / "out")
    assert not kiai(
        "saga", "import", saga.folder if "own" in how else source, tmp_path / "copy"
    ).code
    with Saga(tmp_path / "copy").reading() as reader:
        assert reader.view(THE_GM) == saga.view()


def test_a_figure_set_while_an_episode_was_discarded_stands_when_it_is_reopened(saga):
    saga.fight("set rook combat 30", "end party")
    saga.type("discard", "set rook combat 30", "reopen", "record")
    assert saga["Rook"].sheet["combat"] == 30


def test_an_episode_that_is_recorded_after_a_later_one_raises_nobody(saga):
    saga.fight("set rook health -5", "end party")
    saga.type("discard")
    saga.fight("set rook health 0", "end")
    saga.type("record", "reopen", "record")
    assert saga.health("Rook").now == 0


def test_a_maximum_that_rose_in_an_episode_is_not_recorded_as_spent(saga):
    before = saga.view().characters[0].meters["well"].now
    saga.fight("set rook combat 60", "end party")
    saga.type("set rook combat 40", "record")
    assert saga.view().characters[0].meters["well"].now == before
