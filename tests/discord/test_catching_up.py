"""Whatever becomes of Discord, a channel is told everything, once."""

import asyncio
import contextlib
import shutil

import discord
import pytest
from msgspec.structs import replace

from kiai.encounter.loading import bundled
from kiai.library.folders import Location
from kiai.table.seats import Viewer
from kiai.table.table import Table
from tests.discord.guild import labels_of, text_of
from tests.table.evening import zt

pytestmark = pytest.mark.anyio

POSTS = "POST", "/channels/*/messages"


@pytest.mark.parametrize("status", [403, 429, 500, 503])
async def test_a_fight_goes_on_while_discord_refuses_and_the_channel_catches_up(duel, status):
    duel.env.inject_error(*POSTS, status=status, times=2)
    for line in ("power up", "pass"):
        duel.table.do(line)
        with pytest.raises(discord.HTTPException):
            await duel.told()
    await duel.restart()
    duel.table.do("pass")
    await duel.told()
    duel.check_the_story()
    assert "Joe powers up" in duel.story


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize("lost", [1, 2], ids=["the story", "the status"])
async def test_a_message_that_arrived_unacknowledged_is_not_posted_again(
    duel, monkeypatch, lost, restarts
):
    send, sent = discord.PartialMessageable.send, []

    async def then_the_line_drops(*given, **more):
        sent.append(await send(*given, **more))
        if len(sent) == lost:
            raise ConnectionResetError
        return sent[-1]

    monkeypatch.setattr(discord.PartialMessageable, "send", then_the_line_drops)
    await duel.do(duel.ann, "power up")
    with pytest.raises(ConnectionResetError):
        await duel.told()
    await duel.cy.send(duel.channel, "Is it stuck?")
    await duel.env.advance_time(3_600)  # a nonce is forgotten by then
    if restarts:
        await duel.restart()
    await duel.told()
    duel.check_the_story()
    assert duel.status.content.startswith(duel.ben.mention)


@pytest.mark.parametrize("restarts", [False, True])
async def test_a_post_that_discord_always_refuses_gives_way_to_a_notice(duel, capsys, restarts):
    duel.block("Rutabaga")
    duel.table.do("narrate Rutabaga!")
    notice, _status = await duel.told()
    assert "would not take part of the story" in notice.content
    assert "blocked by automatic moderation" in capsys.readouterr().err
    if restarts:
        await duel.restart()
    duel.table.do("power up")
    post, _status = await duel.told()
    assert "powers up" in post.content


async def test_the_story_goes_on_even_if_the_notice_is_blocked_too(duel):
    duel.block("story")
    duel.table.do("narrate A likely story.")
    assert await duel.told() == []
    duel.table.do("power up")
    await duel.told()
    assert "Joe powers up" in duel.story


async def test_a_blocked_name_leaves_a_status_that_calls_its_player_and_works(duel, capsys):
    duel.block("Joe")
    duel.table.do("power up")
    await duel.told()
    assert (duel.status.content.startswith(duel.ben.mention), duel.pinged) == (True, [duel.ben.id])
    assert labels_of(duel.status) == ["Decide", "Pick a fighter"]
    assert "has a bare status. Discord said: Message was blocked" in capsys.readouterr().err
    assert await duel.told() == []


async def test_a_channel_that_refuses_every_post_for_a_while_loses_none(duel):
    duel.env.inject_error(*POSTS, status=400, code=50_083, message="Thread is archived", times=2)
    duel.table.do("power up")
    with pytest.raises(discord.HTTPException, match="archived"):
        await duel.told()
    await duel.told()
    duel.check_the_story()


async def test_a_move_stands_if_its_private_answer_fails(duel, capsys):
    panel = await duel.tap(duel.ann, duel.status, "Decide")
    duel.env.inject_error("POST", "/interactions/*", status=503)
    await duel.press(duel.ann, panel, "Power up")
    assert "Discord did not take an answer" in capsys.readouterr().err
    assert "Nothing has changed" in text_of(await duel.tap(duel.ann, panel, "Power up"))
    await duel.told()
    assert duel.story.count("Joe powers up") == 1


async def test_a_status_that_someone_has_deleted_comes_back(duel):
    await duel.status.delete()
    await duel.tap(duel.ann, await duel.slash(duel.ann, "decide"), "Power up")
    await duel.told()
    assert duel.status.content.startswith(duel.ben.mention)


async def test_a_hundred_entries_by_bots_are_a_few_messages(guild):
    await guild.begin(f"fight {guild.host.start(bundled('warlord'))}")
    guild.table.do("auto all")
    assert guild.table.view().revision > 100
    assert len(await guild.told()) <= 5
    guild.check_the_story()


async def test_a_longer_stretch_goes_in_a_file_and_none_of_it_is_left_out(guild, monkeypatch):
    monkeypatch.setattr("kiai.discord.bulletin.MOST_MESSAGES", 2)
    await guild.begin(f"fight {guild.host.start(bundled('warlord'))}")
    guild.table.do("auto all")
    file, *_ = await guild.told()
    attached = (await file.attachments[0].read()).decode("utf-8-sig")
    assert [line for line in guild.heard if line not in f"{guild.story}\n{attached}"] == []


async def test_a_save_that_is_replaced_by_another_version_is_said_to_be(duel, tmp_path):
    path, other = duel.save, tmp_path / "other.kiai"
    shutil.copy(path, other)
    Table.open(other).do("pass")
    await duel.do(duel.ann, "power up")
    await duel.told()
    shutil.copy(other, path)
    note, _ = await duel.told()
    assert "replaced" in note.content


@contextlib.asynccontextmanager
async def left_to_itself(guild, monkeypatch):
    monkeypatch.setattr("kiai.discord.herald.SECONDS_TO_GATHER", 0.01)
    monkeypatch.setattr("kiai.discord.herald.SECONDS_AFTER_A_FAILURE", 0)
    monkeypatch.setattr("kiai.host.rooms._SECONDS_BETWEEN_LOOKS", 0.05)
    task = asyncio.create_task(guild.bot.tell_the_channels())
    yield
    task.cancel()
    with contextlib.suppress(asyncio.CancelledError):
        await task


async def until(holds):
    async with asyncio.timeout(20):
        while not holds():
            await asyncio.sleep(0.02)


async def test_moves_from_a_phone_and_from_the_prompt_reach_the_channel(guild, monkeypatch, capsys):
    await guild.fight("zt", zt("Joe", 50), zt("Bo"), seats=["Joe"])
    guild.host.tokens.grant(
        phone := replace(
            guild.host.tokens.find(guild.dispatcher.channels[guild.channel.id].link),
            characters={1: "Bo"},
            token="phone",
        )
    )
    await guild.do(guild.ann, "punch bo")
    async with left_to_itself(guild, monkeypatch):
        guild.env.inject_error(*POSTS, status=403, times=3)
        await guild.host.play(phone.token, lambda at: at.room.table.do("evade", at.viewer))
        await until(lambda: "Joe's punch" in guild.story)
        Table.open(guild.save).do("power up", Viewer(characters=(1,)))
        await until(lambda: "Bo powers up" in guild.story and guild.pinged == [guild.ann.id])
    guild.check_the_story()
    said = capsys.readouterr().err
    assert said.count("It needs View Channel, Send Messages") == said.count("Discord said") == 1


async def test_chat_alone_brings_the_status_back_to_the_bottom(duel, monkeypatch):
    monkeypatch.setattr("kiai.discord.chat.SECONDS_OF_QUIET", 0.01)
    async with left_to_itself(duel, monkeypatch):
        for _ in range(2):
            duel.env.backend.create_message(duel.channel.id, duel.cy.id, "Who brought snacks?")
            await until(lambda: duel.public[-1].components)


@pytest.mark.parametrize("while_kiai_is_off", [False, True])
async def test_a_status_under_chat_is_posted_again_once_and_silently(duel, while_kiai_is_off):
    await duel.cy.send(duel.channel, "Who brought snacks?")
    if while_kiai_is_off:
        await duel.restart()
    assert await duel.told() == [duel.status]
    assert (duel.public[-1], duel.pinged) == (duel.status, [])
    assert await duel.told() == []


async def test_a_player_keeps_their_unread_mention_until_they_have_looked(guild):
    await guild.fight("zt", zt("Joe", 50), zt("Bo"), seats=["Joe"])
    await guild.cy.slash(guild.channel, "roll", dice="3d6")
    await guild.told()
    assert (guild.mentioned, guild.pinged) == ([guild.ann.id], [])
    await guild.tap(guild.ann, guild.status, "Decide")
    assert await guild.told() == []
    await guild.cy.send(guild.channel, "Well?")
    await guild.told()
    assert guild.mentioned == []


async def test_the_status_stays_put_under_another_bots_message_and_once_the_fight_is_over(duel):
    duel.env.backend.create_message(duel.channel.id, duel.env.create_user("pin", bot=True).id, "Hi")
    await duel.env.settle()
    assert await duel.told() == []
    duel.table.do("auto all")
    await duel.told()
    await duel.cy.send(duel.channel, "Good fight.")
    assert await duel.told() == []


async def test_a_deleted_channel_is_forgotten_with_its_seats(duel, monkeypatch):
    name = duel.host.venue(Location.read(duel.dispatcher.channels[duel.channel.id].fight))
    await duel.bot.get_channel(duel.channel.id).delete()
    duel.table.do("pass")
    async with left_to_itself(duel, monkeypatch):
        await until(lambda: not duel.host.tokens.seats_at(name))
    assert duel.dispatcher.channels.ids == set()
