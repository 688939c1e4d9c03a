"""Starting fights and episodes in a channel, and who plays whom."""

import discord
import pytest
from msgspec.structs import replace

from kiai.library import drafts
from kiai.library.folders import subfolder
from kiai.saga.saga import Saga
from kiai.systems import SYSTEMS
from kiai.table.seats import Viewer
from tests.discord.guild import labels_of, text_of
from tests.table.evening import combo, zt

pytestmark = pytest.mark.anyio


async def choices(guild, user, words):
    found = await user.autocomplete(guild.channel, "fight", "what", words)
    return {each["name"]: each["value"] for each in found}


async def test_only_those_whom_the_host_names_are_gms(guild):
    assert await choices(guild, guild.ann, "") == {}
    refusal = await guild.slash(guild.ann, "fight", what="example warlord")
    assert f"--discord-gm {guild.ann.id}" in text_of(refusal)
    assert list(guild.host.fights.iterdir()) == []
    await guild.begin("warlord")
    assert "Only a GM" in text_of(await guild.slash(guild.ann, "leave"))


async def test_a_fight_is_found_by_words_and_never_started_twice(guild):
    assert "Which one" in text_of(await guild.slash(guild.gm, "fight", what="showdown"))
    assert "Nothing is called" in text_of(await guild.slash(guild.gm, "fight", what="fight night"))
    await guild.begin(*(await choices(guild, guild.gm, "neo cell")).values(), real_dice=True)
    assert "under way" in text_of(await guild.slash(guild.gm, "fight", what="warlord"))
    assert len(list(guild.host.fights.glob("*.kiai"))) == 1
    assert all(each.dice for each in guild.table.view().played.values())


async def test_a_claim_waits_for_the_gm_who_alone_can_answer_it(guild):
    await guild.fight("zt", zt("Joe", 50), zt("Bo"), zt("Lurker", hidden=True))
    fighters = await guild.tap(guild.ann, guild.status, "Pick a fighter")
    assert labels_of(fighters) == ["Joe", "Bo"]
    await guild.tap(guild.ann, fighters, "Joe")
    await guild.told()
    assert guild.pinged == [guild.gm.id]
    assert "Only a GM" in text_of(await guild.tap(guild.ann, guild.status, "Let ann play Joe"))
    assert "no fighter" in text_of(await guild.do(guild.ann, "pass"))

    await guild.tap(guild.gm, guild.status, "Refuse ann")
    assert "has been answered" in text_of(await guild.tap(guild.gm, guild.status, "Let ann"))
    await guild.told()
    assert labels_of(guild.status) == ["Decide", "Pick a fighter"]
    assert "no fighter" in text_of(await guild.do(guild.ann, "pass"))


async def test_a_fighter_has_one_player_who_stays_on_one_side_and_can_be_unseated(guild):
    await guild.fight("zt", zt("Joe", 50), zt("Bo"), seats=["Joe"])
    assert guild.pinged == [guild.ann.id]
    assert "one side" in text_of(await guild.tap(guild.ann, guild.status, "Pick a fighter", "Bo"))
    await guild.tap(guild.ben, guild.status, "Pick a fighter", "Joe")
    players = await guild.tap(guild.gm, guild.status, "Decide", "More…", "Players", "Let ben")
    assert "taken from ann" in text_of(players)
    await guild.told()
    assert guild.pinged == [guild.ben.id]
    assert "no fighter" in text_of(await guild.do(guild.ann, "pass"))
    await guild.tap(guild.gm, players, "Unseat ben")
    assert "no fighter" in text_of(await guild.do(guild.ben, "pass"))


async def test_nobody_is_mentioned_for_a_phone_and_a_hidden_player_looks_like_the_gm(guild):
    await guild.fight("zt", zt("Joe", 50), zt("Bo"), seats=["Joe"])
    guild.host.tokens.grant(
        replace(
            guild.host.tokens.find(guild.dispatcher.channels[guild.channel.id].link),
            characters={1: "Bo"},
            token="phone",
        )
    )
    await guild.do(guild.ann, "power up")
    await guild.told()
    assert (guild.status.content, guild.pinged) == ("What does Bo do?", [])
    guild.table.do("pass", Viewer(characters=(1,)))
    guild.table.do("hide joe")
    await guild.told()
    assert guild.status.content == f"{guild.gm.mention} Waiting for the GM."
    assert "Power up" in str(labels_of(await guild.tap(guild.ann, guild.status, "Decide")))


async def test_leaving_ends_every_seat_and_old_buttons_do_nothing_in_the_next_fight(guild):
    await guild.fight("zt", zt("Joe", 50), zt("Bo"), seats=["Joe"])
    panel = await guild.tap(guild.gm, guild.status, "Decide", "Answer for them")
    name = guild.dispatcher.channels[guild.channel.id].fight
    await guild.slash(guild.gm, "leave")
    assert guild.host.tokens.seats_at(name) == []
    await guild.fight("zt", zt("Joe", 50), zt("Bo"))
    assert "earlier fight" in text_of(await guild.tap(guild.gm, panel, "Power up"))
    assert "no fighter" in text_of(await guild.do(guild.ann, "pass"))


async def test_a_sagas_players_keep_their_characters_from_one_episode_to_the_next(guild):
    saga = Saga.new(subfolder(guild.data, "sagas") / "tale", SYSTEMS["combo"], "A tale")
    saga.do("add sheet", files=lambda _: {"system": "combo", **combo("Joe", 9)})
    for title in ("Dawn", "Dusk"):
        tables = {"system": "combo", "title": title, "fighter": [combo("Imp", side="Foes")]}
        drafts.create(guild.data, tables, "tale")
    await guild.begin("dawn", ["Joe"])
    await guild.do(guild.gm, "set imp hp 0")
    await guild.do(guild.gm, "auto all") if not guild.table.view().over else None
    assert "Only the GM" in text_of(await guild.slash(guild.ann, "saga", line="record 5"))
    assert "is recorded" in text_of(await guild.slash(guild.gm, "saga", line="record 5"))

    assert list(await choices(guild, guild.gm, "tale")) == [
        "Dusk (start the next episode of A tale)"
    ]
    await guild.begin("dusk")
    assert guild.pinged == [guild.ann.id]
    assert "Dusk" in text_of(guild.status)


async def test_a_missing_permission_is_named_before_anything_starts(guild):
    barred = discord.PermissionOverwrite(send_messages=False, attach_files=False)
    guild.channel = guild.server.create_text_channel(
        "hall", overwrites={guild.server.default_role: barred}
    )
    refusal = await guild.slash(guild.gm, "fight", what="warlord")
    assert "without Send Messages and Attach Files" in text_of(refusal)
    assert guild.dispatcher.channels.ids == set()


async def test_a_fight_is_played_in_a_thread(guild):
    parent = guild.bot.get_channel(guild.channel.id)
    await parent.create_thread(name="duel", type=discord.ChannelType.public_thread)
    (guild.channel,) = guild.channel.threads
    await guild.fight("zt", zt("Joe", 50), zt("Bo"), seats=["Joe"])
    await guild.tap(guild.ann, guild.status, "Decide", "Power up")
    await guild.told()
    assert "Joe powers up" in guild.story


def move_to_a_thread(guild, kind):
    """SimCord lets a bot manage threads, which Kiai's invitation does not ask for."""
    barred = {guild.server.default_role: discord.PermissionOverwrite(manage_threads=False)}
    hall = guild.server.create_text_channel("hall", overwrites=barred)
    backend = guild.env.backend
    thread = backend.create_thread(hall.id, "den", guild.gm.id, type=kind.value, broadcast=False)
    (guild.channel,) = hall.threads
    return thread


async def test_in_a_private_thread_the_gm_is_told_to_invite_the_bot(guild):
    thread = move_to_a_thread(guild, discord.ChannelType.private_thread)
    assert "To invite it" in text_of(await guild.slash(guild.gm, "fight", what="warlord"))
    assert (guild.dispatcher.channels.ids, list(guild.host.fights.iterdir())) == (set(), [])
    guild.env.backend.add_thread_member(thread.id, guild.bot.user.id)
    await guild.begin("warlord")
    guild.check_the_story()


async def test_a_locked_thread_is_named_before_anything_starts(guild):
    move_to_a_thread(guild, discord.ChannelType.public_thread).thread_metadata.locked = True
    assert "locked thread" in text_of(await guild.slash(guild.gm, "fight", what="warlord"))
    assert guild.dispatcher.channels.ids == set()
