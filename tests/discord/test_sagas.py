"""A channel that follows a saga, by buttons alone."""

import pytest

from kiai.discord.openings import beginnings
from kiai.library import drafts
from tests.discord.guild import labels_of, text_of, unescaped

pytestmark = pytest.mark.anyio


async def make(guild, user, name):
    panel = await guild.tap(user, guild.status, "Join in", "Make a character", "Guard")
    return await guild.fill(
        user, panel, "Name them", name=name, move="Tin Hat", shout="", background=""
    )


async def finish_the_fight(guild, *users):
    for user in users:
        await guild.do(user, "bot")
    assert guild.table.view().over


async def test_a_downtime_and_a_tournament_in_which_two_players_meet(guild):
    gm, ann, ben = guild.gm, guild.ann, guild.ben
    assert "Only a GM" in text_of(await guild.slash(ann, "begin", what="new combo"))
    await guild.slash(gm, "begin", what="new combo", title="The *Long* Road")
    await guild.told()
    for user, name in ((ann, "Rook"), (ben, "Bo")):
        assert "asks to join" in text_of(await make(guild, user, name))
        await guild.tap(gm, await guild.slash(gm, "saga"), f"Accept {name}")
    for line in ("xp party 40", "secret The referee is bribed", "ask Rook athletics 5"):
        await guild.slash(gm, "saga", line=line)
    form = await guild.tap(gm, await guild.slash(gm, "saga"), "Give")
    await guild.fill(gm, form, "Bo", what="zeni", count="50")
    panel = await guild.tap(ann, await guild.slash(ann, "saga"), "Rook: roll Athletics", "Rook")
    assert "A point costs" in text_of(panel)
    assert "Rook raises Strength" in text_of(await guild.tap(ann, panel, "Raise Strength"))
    practice = await guild.tap(ben, await guild.slash(ben, "saga"), "Practise", "Road Thug")
    assert "The saga" in labels_of(practice)

    name = guild.dispatcher.channels[guild.channel.id].fight.removeprefix("saga:")
    thugs = {"system": "combo", "title": "The Cup", "fighter": [{"sheet": "Road Thug", "count": 6}]}
    drafts.create(guild.data, thugs, name)
    await guild.tap(gm, await guild.slash(gm, "saga"), "Start a fight", "As a tournament: The Cup")
    await guild.told()
    while "champion" not in text_of(guild.status):
        await guild.tap(gm, guild.status, labels_of(guild.status)[0])
        await guild.told()
        names = [each.name for each in guild.table.view().fighters]
        await guild.do(gm, f"end {min(names, key=lambda each: each not in ('Rook', 'Bo'))}")
        await guild.tap(gm, await guild.slash(gm, "saga"), "Go on")
        await guild.told()
    story = guild.story
    assert "Rook beats Bo" in story or "Bo beats Rook" in story
    assert ("Bo gets zeni x50" in story, "bribed" in story, "Practice" in story) == (
        True,
        False,
        False,
    )
    assert story.index("Victory for") < story.index("is recorded")
    bracket = await guild.tap(ben, await guild.slash(ben, "saga"), "The bracket")
    assert "Round 1" in text_of(await guild.tap(ben, bracket, "Road Thug"))


async def test_whoever_begins_an_adventure_plays_in_it_and_it_outlasts_a_restart(guild):
    await guild.slash(guild.gm, "begin", what="adventure thirty-minutes")
    await guild.told()
    for user, name in ((guild.gm, "Gina"), (guild.ann, "Ann")):
        assert f"{name} joins the party" in text_of(await make(guild, user, name))
    await guild.told()
    await guild.tap(guild.ann, stale := guild.status, "Begin")
    assert "moved on" in text_of(await guild.tap(guild.gm, stale, "Begin"))
    await guild.restart()
    await guild.told()
    await guild.tap(guild.gm, guild.status, "Fight!")
    await guild.told()
    assert "Only the GM" in text_of(await guild.do(guild.gm, "end party"))
    await finish_the_fight(guild, guild.gm, guild.ann)
    await guild.told()
    await guild.tap(guild.ann, guild.status, "Go on")
    await guild.told()
    assert guild.story.count("COURIERS WANTED") == 1
    assert "1. Go and help. It won't take a minute" in labels_of(guild.status)
    assert "Toad" not in guild.story


async def test_someone_may_ask_to_play_a_character_who_is_there_already(guild):
    await guild.slash(guild.gm, "begin", what="new zt")
    await guild.slash(guild.gm, "saga", line="companion")
    panel = await guild.tap(guild.cy, await guild.slash(guild.cy, "saga"), "Play one who is here")
    await guild.tap(guild.cy, panel, name := labels_of(panel)[0])
    await guild.told()
    await guild.tap(guild.gm, guild.status, "Let cy play")
    told = text_of(await guild.slash(guild.cy, "saga", line="human"))
    assert f"Their player now plays {name}" in unescaped(told)


async def in_the_first_fight(guild):
    await guild.slash(guild.gm, "begin", what="adventure thirty-minutes")
    await guild.told()
    assert labels_of(guild.status)[0] == "Make a character"
    for user, name in ((guild.gm, "Gina"), (guild.ann, "Ann")):
        await make(guild, user, name)
    for label in ("Begin", "Fight!"):
        await guild.told()
        await guild.tap(guild.ann, guild.status, label)
    await guild.told()


async def test_an_adventure_is_not_replaced_by_a_slip_or_reopened_with_a_gm(guild):
    await in_the_first_fight(guild)
    channel = guild.dispatcher.channels[guild.channel.id]
    episode = f"fight {guild.host.tokens.find(channel.link).where}"
    await finish_the_fight(guild, guild.gm, guild.ann)
    again = await guild.slash(guild.gm, "begin", what="adventure thirty-minutes")
    assert "An adventure is under way" in text_of(again)
    assert "/begin brings it back" in text_of(await guild.slash(guild.gm, "leave"))
    assert "part of an adventure" in text_of(await guild.slash(guild.gm, "fight", what=episode))
    assert beginnings(guild.host, "")[0].about == "go on, with Gina and Ann"


async def test_a_friend_is_handed_to_kiai_by_name_and_told_how_to_come_back(guild):
    await in_the_first_fight(guild)
    users = {"Gina": guild.gm, "Ann": guild.ann}
    gone = users.pop(name := guild.table.view().waiting_on)
    [friend] = users.values()
    stale = await guild.slash(friend, "decide")
    await guild.tap(friend, await guild.slash(friend, "decide"), f"Has {name} gone?")
    assert "now played" not in text_of(await guild.tap(friend, stale, f"Has {name} gone?"))
    assert [each.bot for each in guild.table.view().played.values()].count(False) == 1
    await guild.tap(gone, await guild.slash(gone, "decide"), f"Play {name} myself")
    assert not guild.table.view().played[name].bot
    assert labels_of(await guild.slash(guild.cy, "decide"))[0] == "Make a character"
