"""The brief story, the recap and a player's post, in every bundled fight."""

import re

import pytest

import kiai
from kiai.table.output.exports import events_of
from kiai.table.seats import THE_GM, Viewer
from tests.table.evening import Evening, combo, duel, fireball, ki_battle, zt

EXAMPLES = "showdown-zt", "showdown-combo", "showdown-fireball", "warlord", "tank-chase"


@pytest.fixture(scope="module", params=EXAMPLES)
def played(request):
    table = Evening.new(kiai.load(request.param), seed=3)
    table.do("auto all")
    return table


def both_tellings(table, viewer):
    with table.reading() as fight:
        story = fight.story(viewer, 0)
        return list(events_of(story)), list(events_of(fight.briefly(viewer, story)))


def what_matters(events):
    facts = (fact for event in events for fact in event.facts or ())
    return sorted(
        (fact.kind, fact.actor or "", fact.target or "", fact.name or "")
        for fact in facts
        if fact.kind in ("fall", "transform", "say") or (fact.kind == "attack" and fact.hit)
    )


@pytest.mark.parametrize("viewer", [THE_GM, Viewer()], ids=["gm", "spectator"])
def test_the_brief_story_is_at_most_half_and_loses_no_hit_fall_form_or_shout(played, viewer):
    full, brief = both_tellings(played, viewer)
    assert 2 * sum(len(each.text) for each in brief) <= sum(len(each.text) for each in full)
    assert what_matters(brief) == what_matters(full) != []
    assert not [part for each in brief for part in each.parts if part.ruling or part.working]


def test_a_recap_adds_up_what_was_told(played):
    full, _ = both_tellings(played, THE_GM)
    facts = [fact for event in full for fact in event.facts or ()]
    blows = [fact for fact in facts if fact.kind == "damage" and fact.blow]
    with played.reading() as fight:
        recap = fight.recap(THE_GM)
    assert sum(each.taken for each in recap.shares) == sum(each.blow for each in blows)
    most = max(each.blow for each in blows if each.actor not in (None, each.target))
    assert f" did {most:,} to " in recap.biggest.text
    assert len(recap.milestones) == sum(f.kind in ("fall", "rise", "transform") for f in facts)
    assert recap.result == f"Victory for {played.view().winner}."


def test_a_revived_loser_ends_the_victory():
    table = duel()
    table.type("set bo hits 0")
    assert table.do("recap").notes[0] == "Victory for Joe."
    table.type("revive bo")
    assert "back on their feet" in table.do("recap").notes[0]


def test_a_post_has_what_came_of_my_last_line_my_meters_and_who_is_next():
    table = Evening.of("zt", zt("Joe", 50), zt("Bo"), zt("Sly", 1, side="Bo", hidden=True))
    table.type("narrate Long ago.", "pass", "pass", "pass", "power up")
    with table.reading() as fight:
        post = "\n".join(each.text for each in events_of(fight.post(table.player("Joe"))))
    assert "Joe powers up." in post
    assert "Joe: Hits 600/600" in post
    assert "Bo: unhurt" in post
    assert post.endswith("Waiting for Bo. What does Bo do?")
    assert "Long ago" not in post
    assert "Sly" not in post


def in_brief(table, *lines):
    since = table.revision
    table.type(*lines)
    with table.reading() as fight:
        return [each.text for each in events_of(fight.briefly(THE_GM, fight.story(THE_GM, since)))]


def test_an_attack_from_afar_is_told_before_it_is_answered():
    table = Evening.of("fireball", fireball("Kaku"), fireball("Cell"))
    assert in_brief(table, "fire") == ["Cell fires Beam at Kaku."]


def test_a_counterblast_that_fails_is_not_left_out():
    table = duel()
    table.type("set everyone pool 12", "modifier joe +99", "modifier bo -99", "blast bo 1")
    assert in_brief(table, "counterblast 1") == [
        "Bo's Energy Blast fizzles. Joe's Energy Blast bounces off Bo."
    ]


def test_bookkeeping_is_left_to_the_full_story_and_a_run_of_gathering_is_one_line():
    table = Evening.of("zt", zt("Joe", 50, now={"pool": 9}), zt("Bo"))
    lines = "actions 2", "power up", "power up", "pass", "power up", "move 3,0", "pass"
    assert in_brief(table, *lines) == ["Joe and Bo power up.", "Bo moves 1.5 Move."]
    assert "declares 2 actions" in table.told()
    assert "to (3, 0)" in table.told()


def test_a_blow_that_armor_stops_bounces_off():
    scene = {"objects": [{"name": "Bunker", "points": 9, "armor": 900, "at": [1, 0]}]}
    table = Evening.of("zt", zt("Joe", 50), zt("Bo"), scene=scene)
    assert (
        in_brief(table, "modifier joe +99", "punch bunker")[-1] == "Joe's punch bounces off Bunker."
    )


def test_both_sides_bids_against_a_limit_are_told():
    table = ki_battle()
    told = " ".join(in_brief(table, "limit 200", "spend 60", "spend 9"))
    assert (told.count("Kaku spends"), told.count("Cell spends")) in ((2, 3), (3, 2), (2, 2))


def test_the_gms_change_is_told_to_those_who_may_know_and_so_is_a_return():
    table = Evening.of("zt", zt("Joe", 50), zt("Bo"), zt("Cy"))
    assert in_brief(table, "set bo hits 0", "set bo hits 30")[-2:] == [
        "The GM changes Bo's Hits from 0 to 30.",
        "Bo is back in the fight.",
    ]
    assert "30" not in "".join(e.text for e in both_tellings(table, table.player("Joe"))[1])


@pytest.mark.parametrize("armor", [{}, {"armor": "Battle Armor"}], ids=["bare", "armored"])
def test_a_throw_is_told_without_its_roll_and_so_is_a_harmless_landing(armor):
    joe, bo = zt("Joe", 50, physical=8, fighting=200), zt("Bo", defense=900, **armor)
    table = Evening.of("zt", joe, bo)
    table.type("grab bo", "resist", "submit", "always bo pass")
    told = in_brief(table, "throw", *["pass"] * 4)
    assert told[0] == "Joe throws Bo."
    assert [each for each in told if each.startswith("Bo crashes to the ground")]


def test_healing_the_unhurt_is_told_to_nobody_as_a_gain():
    table = Evening.of(
        "combo", combo("Ann", 9, techniques=[{"name": "Mend", "heals": 12}]), combo("Bo")
    )
    table.type("use mend")
    for viewer in (THE_GM, Viewer()):
        full, brief = both_tellings(table, viewer)
        assert [each for each in full if each.text.startswith("Ann has no wound to heal.")]
        assert brief[-1].text == "Ann uses Mend."


@pytest.mark.parametrize("example", ["warlord", "showdown-combo", "showdown-fireball"])
def test_harm_is_told_with_its_cause_and_upkeep_with_no_attack(example):
    table = Evening.new(kiai.load(example), seed=1)
    table.play_out({each.side: "random" for each in table.view().fighters})
    for line in both_tellings(table, THE_GM)[1]:
        assert len({fact.cause for fact in line.facts if fact.kind in ("attack", "damage")}) <= 1
        assert not re.search(r"(misses|hits).*(hurt by|regains)", line.text)


def test_a_form_that_is_lost_in_a_fall_shares_its_line():
    table = Evening.new(kiai.load("showdown-combo"), seed=3)
    assert [each for each in in_brief(table, "auto all") if re.search("out. .* falls out", each)]


def test_the_brief_story_says_only_once_in_a_round_that_someone_gathers():
    table = Evening.of("zt", zt("Joe", 50, now={"pool": 0}), zt("Bo"))
    lines = "power up", "move 3,0", "pass", "power up", "pass"
    assert in_brief(table, *lines) == ["Joe powers up.", "Bo moves 1.5 Move."]
