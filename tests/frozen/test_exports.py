"""A release's exported sagas and its adventures, and what it remembered of Discord."""

import shutil
from pathlib import Path

import pytest

from kiai.discord.channels import Channels
from kiai.encounter.adventure_files import load_adventure
from kiai.host.host import Host
from kiai.host.tokens import Tokens
from kiai.saga import archive
from tests.saga.campaign import Campaign
from tests.saga.test_tournaments import bouts, open_table

HERE = Path(__file__).parent


@pytest.mark.parametrize("file", sorted(HERE.glob("*/*.zip")), ids=lambda path: path.stem)
def test_an_export_is_imported_with_its_episodes(file, tmp_path):
    archive.restore(file, tmp_path / "saga", file.name)
    episodes = Campaign(tmp_path / "saga").view().episodes
    assert [each.recorded for each in episodes] == [True, False]


def to_its_end(saga):
    while saga.view().onward:
        if table := open_table(saga):
            table.play_out()
        saga.do("go on")


@pytest.mark.parametrize("file", sorted(HERE.glob("*/*-adventure.zip")), ids=lambda path: path.stem)
def test_an_adventure_goes_on_from_the_middle_of_its_tournament(file, tmp_path):
    archive.restore(file, tmp_path / "saga", file.name)
    saga = Campaign(tmp_path / "saga")
    assert saga["Ann"].carries == {"Temple Bells": 3}
    open_table(saga).do("end Ann")
    saga.do("go on")
    saga.do("go on")
    open_table(saga).do("end Ann")
    to_its_end(saga)
    assert (saga.view().scene.text, saga.view().scene.over) == ("You carry it home.", True)


def test_a_tournament_goes_on_to_a_champion_and_its_bouts_are_retold(tmp_path):
    archive.restore(HERE / "3" / "combo-tournament.zip", tmp_path / "saga", "export")
    to_its_end(saga := Campaign(tmp_path / "saga"))
    assert saga.view().bracket.champion
    with saga.reading() as reader:
        assert all(reader.ventures.bout(each.number).view().over for each in bouts(saga))


def test_an_adventures_files_are_read_whole():
    adventure = load_adventure(str(HERE / "3" / "adventure"))
    assert [each.name for each in adventure.plot.scene] == [
        "gate",
        "guards",
        "cell",
        "bell",
        "home",
    ]
    assert (set(adventure.encounters), set(adventure.pictures)) == (
        {"guards.toml", "cup.toml"},
        {"gate.png"},
    )


def test_a_channel_keeps_its_adventure_and_its_players(tmp_path):
    host = Host(data := Path(shutil.copytree(HERE / "3" / "channel", tmp_path / "data")), None)
    channels = Channels(data)
    (channel,) = (channels[id] for id in channels.ids)
    seats = map(host.saga_seat, channel.seats.values())
    assert [seat.viewer for seat in seats] == [
        Campaign(*(data / "sagas").iterdir()).player(name) for name in ("Gina", "Ann")
    ]
    assert (host.room(channel.link).table.view().has_gm, channel.has_gm) == (False, False)


def test_a_players_lines_are_still_known_as_theirs(tmp_path):
    archive.restore(HERE / "2" / "zt-retracted.zip", tmp_path / "saga", "export")
    saga = Campaign(tmp_path / "saga")
    assert "Taken back: Rook raises Move" in saga.type("retract", by="Rook")
    assert saga["Rook"].xp == 100
    assert "no line to take back" in saga.refusal("retract", by="Rook")


@pytest.mark.parametrize("file", sorted(HERE.glob("*/data/discord.json")))
def test_a_channel_keeps_its_fight_and_its_seats(file, tmp_path):
    data = Path(shutil.copytree(file.parent, tmp_path / "data"))
    channels, tokens = Channels(data), Tokens(data / "links.json")
    (channel,) = (channels[id] for id in channels.ids)
    assert [tokens.find(each).characters for each in channel.seats.values()] == [{1: "Tien"}]
    assert channels.progress(channel.id).outbox
