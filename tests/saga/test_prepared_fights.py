"""A fight that is being prepared, while the party changes."""

from kiai.library import drafts
from kiai.library.opening import draft_at
from tests.saga.campaign import Campaign, every_game


def prepared(data, system):
    (data / "sagas").mkdir()
    saga = Campaign.of(data / "sagas", system)
    tables = {
        "system": system,
        "fighter": [{"sheet": "Road Thug"}, {"name": "Bo", "enters": "Rook at half health"}],
        "cue": [{"name": "Cry", "when": "Bo falls", "speaker": "Rook", "say": "Bo!"}],
    }
    return saga, drafts.create(data, tables, "saga")


def named(data, where):
    draft = draft_at(data, where)
    assert len(draft.encounter().cast) == 3
    late, [cue] = draft.typed["fighter"][1], draft.typed["cue"]
    return late["name"], late["enters"], cue["when"], cue["speaker"], cue["say"]


@every_game
def test_it_follows_a_members_rename_and_the_undoing_of_that(tmp_path, system):
    saga, where = prepared(tmp_path, system)
    saga.type("set bo name Bardo")
    assert named(tmp_path, where) == ("Bardo", "Rook at half health", "Bardo falls", "Rook", "Bo!")
    drafts.write(drafts.path_of(tmp_path, where), draft_at(tmp_path, where))
    saga.type("undo")
    assert named(tmp_path, where) == ("Bo", "Rook at half health", "Bo falls", "Rook", "Bo!")


def test_it_follows_two_who_swap_names(tmp_path):
    saga, where = prepared(tmp_path, "combo")
    saga.type("set bo name Spare", "set rook name Bo", "set spare name Rook")
    assert named(tmp_path, where) == ("Rook", "Bo at half health", "Rook falls", "Bo", "Bo!")
