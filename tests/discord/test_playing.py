"""Whole fights and single moves, under SimCord."""

import re

import pytest

from tests.discord.guild import controls_of, labels_of, shown, text_of, unescaped
from tests.table.evening import combo, fireball, zt

pytestmark = pytest.mark.anyio

LURKER = {"hidden": True, "side": "Foes"}
BEAMS = {"power": 40, "blasts": [{"name": "Beam", "stream": True}]}
FIGHTS = {
    "zt": (
        [zt("Joe", 70, hits=137, **BEAMS), zt("Bo", 45, hits=139, side="Foes", **BEAMS)],
        zt("Lurker", **LURKER),
        ["set everyone pool 12", "modifier joe +10", "modifier bo +30"],
        ["Beam…", "Bo"],
        ["Counterblast: Beam"],
    ),
    "combo": (
        [combo("Joe", 9), combo("Bo", side="Foes")],
        combo("Lurker", 1, **LURKER),
        [],
        ["Blast…", "Bo"],
        [],
    ),
    "fireball": (
        [fireball("Joe", hp=337, dex=40), fireball("Bo", hp=339, side="Foes")],
        fireball("Lurker", dex=1, **LURKER),
        ["pass"],
        ["Beam…", "Bo"],
        ["Fire back"],
    ),
}


@pytest.mark.parametrize("system", FIGHTS)
async def test_a_fight_is_played_to_its_end_across_a_restart_and_tells_no_secret(guild, system):
    fighters, lurker, set_up, attack, reaction = FIGHTS[system]
    await guild.fight(system, *fighters, lurker, seats=["Joe", "Bo"])
    for line in [*set_up, "always lurker pass"]:
        await guild.do(guild.gm, line)
    players = {"Joe": guild.ann, "Bo": guild.ben}

    await guild.tap(guild.ann, guild.status, "Decide", *attack)
    await guild.told()
    if reaction:
        assert guild.pinged == [guild.ben.id]
        await guild.tap(guild.ben, guild.status, "Decide", *reaction)
        await guild.told()
        assert guild.table.view().duels
        assert "💥" in text_of(guild.status)

    player, posted = players[guild.table.view().waiting_on], guild.public
    panel, revision = await guild.tap(player, guild.status, "Decide"), guild.table.view().revision
    await guild.restart()
    await guild.told()
    assert guild.public == posted
    await guild.tap(player, panel, "Let Kiai choose")
    assert guild.table.view().revision > revision

    while not (view := guild.table.view()).over:
        assert view.revision < 400
        await guild.told()
        if view.waiting_on in players and not view.waits_for_gm:
            assert guild.status.content.startswith(players[view.waiting_on].mention)
            await guild.tap(players[view.waiting_on], guild.status, "Decide", "Let Kiai choose")
        else:
            await guild.do(guild.gm, "auto")
        if any(each.out for each in guild.table.view().fighters if each.name in players):
            await guild.do(guild.gm, "remove lurker")
    await guild.told()
    assert unescaped(guild.status.content) == f"Victory for {view.winner}!"
    guild.check_the_story()

    everything = str([each.json for each in guild.env.http_requests if "/channels/" in each.path])
    meters = {f"/{meter.max}" for each in view.fighters for meter in each.meters.values()}
    assert [secret for secret in ("Lurker", *meters) if secret in everything] == []


async def test_a_press_that_is_late_or_twice_or_anothers_changes_nothing_and_says_so(duel):
    first, second = [await duel.tap(duel.ann, duel.status, "Decide") for _ in range(2)]
    as_it_was = first.message
    assert "It is not your decision" in text_of(await duel.tap(duel.ben, duel.status, "Decide"))
    assert "You have no fighter" in text_of(await duel.tap(duel.cy, duel.status, "Decide"))
    assert "You have no fighter" in text_of(await duel.do(duel.cy, "pass"))
    assert "Only the GM" in text_of(await duel.do(duel.ann, "undo"))
    assert duel.table.view().revision == 1

    await duel.tap(duel.ann, first, "Power up")
    after = duel.table.view()
    assert labels_of(as_it_was) == labels_of(second)
    for label in ("Power up", "Punch", "Let Kiai choose"):
        refusal = await duel.tap(duel.ann, second, label)
        assert "Nothing has changed" in text_of(refusal)
    assert duel.table.view() == after
    assert "Waiting for **Bo**" in text_of(await duel.tap(duel.ann, refusal, "Look again"))


async def test_undo_pressed_twice_undoes_once_and_the_channel_is_told(duel):
    await duel.do(duel.ann, "power up")
    await duel.do(duel.ben, "power up")
    await duel.told()
    panels = [await duel.slash(duel.gm, "decide") for _ in range(2)]
    assert "Undone" in text_of(await duel.tap(duel.gm, panels[0], "Undo"))
    assert "moved on" in text_of(await duel.tap(duel.gm, panels[1], "Undo"))
    note, status = await duel.told()
    assert "taken back" in note.content
    assert status.content.startswith(duel.ben.mention)


async def test_an_attack_has_its_rolls_an_undone_line_is_struck_and_the_recap_is_posted(duel):
    await duel.do(duel.ann, "punch")
    await duel.do(duel.ben, "evade")
    await duel.told()
    assert re.search(
        r"\nJoe's punch \w+( off)? Bo \(\d+ against \d+\)", duel.story.replace("- ", "")
    )
    await duel.restart()
    await duel.do(duel.gm, "undo")
    await duel.told()
    assert ["punch" in each for each in duel.story.split("\n") if "~~" in each] == [True]
    await duel.do(duel.gm, "auto all")
    await duel.told()
    assert duel.story.count("### Recap") == 1
    assert "The biggest blow" in duel.story


async def test_a_players_question_comes_to_the_gm_only_if_asked_for(duel):
    panel = await duel.tap(duel.gm, duel.status, "Decide")
    assert ("Waiting for **Joe**" in text_of(panel), "does Joe do" in text_of(panel)) == (
        True,
        False,
    )
    panel = await duel.tap(duel.gm, panel, "Answer for them")
    best = duel.table.view().question.suggestion
    assert f"Kiai suggests **{best.title}**" in text_of(panel)
    assert labels_of(panel)[0].startswith(best.title)
    assert "Waiting for **Bo**" in text_of(await duel.tap(duel.gm, panel, best.title))


async def test_figures_options_and_own_words_go_with_an_attack(duel):
    await duel.do(duel.gm, "set joe pool 12")
    form = await duel.tap(duel.ann, duel.status, "Decide", "Add words", "Blast")
    refusal = await duel.fill(duel.ann, form, "Ki:", ki="99")
    assert "You typed: 99" in text_of(refusal)
    form = await duel.fill(duel.ann, form, "Ki:", ki=" 3 ")
    assert "3 ki, 30d6" in text_of(form)
    await duel.fill(duel.ann, form, "Bo", own_words="@everyone **duck** <@&1> https://x.example")
    await duel.do(duel.ben, "evade")
    await duel.told()
    assert r"\@everyone \*\*duck\*\* \<\@\&1\> https\://x.example" in duel.public[-2].content
    assert duel.table.view().fighters[0].meters["pool"].now == 9


async def test_real_dice_are_asked_for_in_a_form(duel):
    more = await duel.tap(duel.ann, duel.status, "Decide", "More…")
    await duel.tap(duel.ann, more, "Dice", "Real dice")
    await duel.tap(duel.ann, duel.status, "Decide", "Punch", "Bo")
    await duel.tap(duel.ben, duel.status, "Decide", "Evade")
    await duel.told()
    assert duel.status.content.startswith(f"{duel.ann.mention} Joe rolls 3d6")
    panel = await duel.tap(duel.ann, duel.status, "Decide")
    assert "You typed: 9 9 9" in text_of(await duel.fill(duel.ann, panel, "Enter", faces="9 9 9"))
    await duel.fill(duel.ann, panel, "Enter my roll", faces="6, 5, 4")
    assert "Which of Joe's dice is wild" in text_of(panel)
    await duel.tap(duel.ann, panel, "5")
    while "Let Kiai roll" in labels_of(panel):
        await duel.tap(duel.ann, panel, "Let Kiai roll")
    assert "[5 6 4]" in unescaped(text_of(await duel.tap(duel.ann, panel, "Story")))


async def test_orders_sheets_and_taking_a_move_back(duel):
    panel = await duel.tap(duel.ben, duel.status, "Decide")
    assert "Bo: Hits 600/600" in text_of(await duel.tap(duel.ben, panel, "Sheet"))
    await duel.fill(
        duel.ben, await duel.tap(duel.ben, panel, "More…", "Always"), "Always", order="evade"
    )
    await duel.tap(duel.ann, duel.status, "Decide", "Punch", "Bo")
    assert duel.table.view().prompt == "What does Bo do?"
    await duel.tap(duel.ann, duel.status, "Decide", "More…", "Take back")
    await duel.told()
    assert duel.gm.id in duel.pinged
    assert "**Joe** asks to take back" in duel.status.content
    panel = await duel.tap(duel.gm, duel.status, "Decide")
    assert "asks to take back their “punch”" in text_of(panel)
    await duel.tap(duel.gm, panel, "Allow")
    assert duel.table.view().prompt == "What does Joe do?"
    await duel.told()
    assert "take back" not in duel.status.content


async def test_a_hidden_fighters_plea_to_take_a_move_back_is_not_announced(guild):
    await guild.fight("zt", zt("Joe", 50), zt("Bo"), seats=["Joe"])
    await guild.do(guild.ann, "pass")
    await guild.do(guild.gm, "hide joe")
    await guild.do(guild.ann, "take back")
    await guild.told()
    assert [each.name for each in guild.table.view().requests] == ["Joe"]
    assert "take back" not in guild.status.content + guild.story
    await guild.told()
    (direct,) = guild.sent_directly(guild.gm)
    assert "asks to take a move back" in direct


async def test_a_hidden_fighters_player_is_told_of_each_decision_once_and_directly(duel):
    await duel.do(duel.gm, "hide bo")
    await duel.do(duel.ann, "pass")
    await duel.told()
    await duel.restart()
    await duel.told()
    assert duel.sent_directly(duel.ben) == [
        f"It is your decision. Press **Decide** in <#{duel.channel.id}>."
    ]
    assert duel.status.content == f"{duel.gm.mention} Waiting for the GM."

    duel.env.inject_error("POST", "/users/@me/channels", status=403)
    await duel.do(duel.ben, "pass")
    await duel.do(duel.ann, "power up")
    await duel.told()
    duel.check_the_story()
    assert (len(duel.sent_directly(duel.ben)), duel.sent_directly(duel.ann)) == (1, [])


async def test_a_secret_line_pings_nobody_again_and_leaves_a_players_buttons_good(duel):
    async def pinged_after(*lines):
        for line in lines:
            duel.table.do(line)
        return await duel.told() and duel.pinged

    assert await pinged_after("set joe note plan", "pass") == [duel.ben.id]
    for line in ("set joe note plot", "undo", "redo"):
        assert await pinged_after(line) == []
    await duel.restart()
    assert await pinged_after("always joe evade") == []

    panel = await duel.tap(duel.ben, duel.status, "Decide")
    assert await pinged_after("undo") == []
    assert "**Bo** powers up" in text_of(await duel.tap(duel.ben, panel, "Power up"))
    assert await pinged_after() == [duel.ann.id]

    await duel.do(duel.ann, "pass")
    assert await pinged_after() == [duel.ben.id]
    duel.check_the_story()


async def test_a_hidden_fighters_player_is_not_told_again_after_a_secret_line(duel):
    for line in ("hide bo", "pass", "set joe note plan", "undo"):
        duel.table.do(line)
        await duel.told()
    assert len(duel.sent_directly(duel.ben)) == 1
    await duel.do(duel.ben, "pass")
    await duel.do(duel.ann, "power up")
    await duel.told()
    assert len(duel.sent_directly(duel.ben)) == 2


async def test_each_kind_of_mistyped_form_opens_again_as_it_was_left(duel):
    for set_up, way, box, wrong, right in [
        (["set joe pool 12"], ["Blast", "Ki:"], "ki", "99", "3"),
        (["dice joe real", "punch bo", "evade"], ["Enter my roll"], "faces", "9 4 4", "4 4 4"),
        ([], ["More…", "Always", "Always"], "order", "evdae", "evade"),
    ]:
        for line in set_up:
            duel.table.do(line)
        form = await duel.tap(duel.ann, duel.status, "Decide", *way[:-1])
        refusal = await duel.fill(duel.ann, form, way[-1], **{box: wrong})
        again = await duel.press(duel.ann, refusal, "Try again")
        assert again.modal["components"][0]["component"]["value"] == wrong
        assert "Try again" not in labels_of(shown(await duel.ann.submit_modal(again, {box: right})))


async def test_the_gm_overrules_and_amends(duel):
    form = await duel.tap(duel.gm, duel.status, "Decide", "More…", "Set…")
    await duel.fill(duel.gm, form, "Bo", value="-50")
    assert duel.table.view().fighters[1].meters["hits"].now == 550
    preview = await duel.do(duel.gm, "amend 2 set bo hits -70")
    assert "550 becomes 530" in text_of(preview)
    await duel.tap(duel.gm, preview, "Accept")
    assert duel.table.view().fighters[1].meters["hits"].now == 530


async def test_a_line_is_completed_with_only_what_the_player_may_know(guild):
    await guild.fight("zt", zt("Joe", 50), zt("Bo"), zt("Boss", **LURKER), seats=["Joe"])

    async def offered(user, text):
        return [
            each["value"] for each in await user.autocomplete(guild.channel, "do", "line", text)
        ]

    assert "punch" in await offered(guild.ann, "pu")
    assert await offered(guild.ann, "punch b") == ["punch b", "punch Bo"]
    assert "punch Bo" in await offered(guild.ann, "punch")
    assert "hide Boss" in await offered(guild.gm, "hide b")


async def test_dice_odds_and_rules_need_no_fight(guild):
    rolled = (await guild.cy.slash(guild.channel, "roll", dice="3d1 + 4")).response
    assert (rolled.ephemeral, text_of(rolled).endswith("7")) == (False, True)
    assert text_of(await guild.slash(guild.cy, "roll", dice="3d1", secretly=True)).endswith("3")
    assert "You typed: 3d" in text_of(await guild.slash(guild.cy, "roll", dice="3d0"))
    assert "10.5" in unescaped(text_of(await guild.slash(guild.cy, "odds", of="3d6")))
    assert "wild" in text_of(await guild.slash(guild.cy, "rules", words="wild die", game="zt"))
    assert "No ruling" in text_of(await guild.slash(guild.cy, "rules", words="zzzz"))
    assert "no fight" in text_of(await guild.slash(guild.cy, "decide"))


async def test_an_attacks_odds_are_the_gms_to_open(duel):
    assert "not opened" in text_of(await duel.slash(duel.ann, "odds", of="punch bo"))
    await duel.do(duel.gm, "open odds")
    assert "to hit" in text_of(await duel.slash(duel.ann, "odds", of="punch bo"))


async def test_slow_work_is_deferred_in_private(duel, slow_work):
    result = await duel.press(duel.ann, duel.status, "Decide")
    first_answer = [each for each in duel.env.http_requests if "/callback" in each.path][-1].json
    assert (first_answer["type"], first_answer["data"]["flags"]) == (5, 64)  # deferred, private
    assert duel.env.http_requests[-1].path.endswith("/@original")
    assert "Press it again" in text_of(await duel.tap(duel.ann, shown(result), "Say"))
    await duel.tap(duel.ann, shown(result), "Power up")
    assert "Waiting for **Bo**" in text_of(shown(result))
    assert all(len(id) <= 100 for *_, id in controls_of(shown(result)))


async def test_a_slow_roll_is_public_and_silent_and_its_refusal_is_private(guild, slow_work):
    assert "You typed: nonsense" in text_of(await guild.slash(guild.ann, "roll", dice="nonsense"))
    await guild.slash(guild.ann, "roll", dice="2d6", secretly=True)
    assert guild.public == []
    await guild.ann.slash(guild.channel, "roll", dice="3d6")
    (roll,) = guild.public
    assert (guild.ann.mention in text_of(roll), "3d6" in text_of(roll)) == (True, True)
    assert roll.flags.silent


async def test_a_roll_notifies_nobody(guild):
    await guild.ann.slash(guild.channel, "roll", dice="3d6")
    assert [each.flags.silent for each in guild.public] == [True]


async def test_a_typed_place_may_be_where_a_button_already_leads(guild):
    await guild.fight("combo", combo("Joe", 9, at=[0, 0]), combo("Bo", at=[3, 0]), seats=["Joe"])
    form = await guild.tap(guild.ann, guild.status, "Decide", "Move…")
    form = await guild.fill(guild.ann, form, "Type a place", to="2, 0")
    await guild.tap(guild.ann, form, "Move: 2, 0")
    assert guild.table.view().fighters[0].at == (2, 0)


async def test_a_player_can_learn_why_a_move_is_missing_and_what_a_condition_does(duel):
    await duel.do(duel.gm, "condition joe blinded")
    reasons = await duel.tap(duel.ann, duel.status, "Decide", "What is not possible")
    assert "**Blast**: Joe" in text_of(reasons)
    assert "Blinded: -5" in unescaped(text_of(await duel.do(duel.ann, "sheet")))


@pytest.mark.parametrize(
    ("asked", "chance"),
    [("d6 beats d6", "41.7%"), ("d6 VS. 3", "50.0%"), ("3d6 --at-least 18", "0.5%")],
)
async def test_odds_can_be_of_beating_a_roll_or_reaching_a_total(duel, asked, chance):
    assert chance in text_of(await duel.slash(duel.ann, "odds", of=asked))


async def test_no_single_tap_spends_all_of_a_fighters_ki_in_a_ki_battle(guild):
    fighters = fireball("Joe", side="A"), fireball("Bo"), fireball("Cy", side="A")
    await guild.fight("fireball", *fighters, rules={"teamwork": True})
    for line in ("order joe first", "always bo fire back", "always cy pass"):
        guild.table.do(line)
    while guild.table.view().waiting_on != "Joe":
        guild.table.do("pass")
    guild.table.do("cancel orders cy")
    guild.table.do("close suggestions")
    guild.table.do("beam bo")
    while guild.table.view().waiting_on != "Joe":
        guild.table.do("spend 1")
    panel = await guild.tap(guild.gm, guild.status, "Decide")
    assert "Limit (keeps outbidding, up to 65 ki)" in labels_of(panel)
    panel = await guild.tap(guild.gm, panel, "Call…", "Cy")
    assert "Join (37 ki, your next action)" in labels_of(panel)


async def test_a_scenes_goal_is_in_sight_and_its_cue_is_told_once(guild):
    cue = {"name": "Trap", "when": "Bo at half health", "say": "The floor opens."}
    goal = {"side": "Joe", "when": "round 4", "name": "Last *out*"}
    fighters = zt("Joe", 50), zt("Bo"), zt("Late", enters="round 3")
    await guild.fight("zt", *fighters, seats=["Joe"], cue=[cue], goal=[goal])
    assert "Last *out* (3 rounds to go)" in unescaped(text_of(guild.status))
    await guild.do(guild.gm, "set bo hits 10")
    await guild.told()
    await guild.restart()
    await guild.told()
    assert guild.story.count("The floor opens.") == 1
    assert not any(word in text_of(each) for each in guild.public for word in ("Trap", "Late"))
