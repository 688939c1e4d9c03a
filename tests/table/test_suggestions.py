"""A good move for whoever is asked, from what they know, and lines of several answers."""

from copy import deepcopy
from random import Random

import pytest

import kiai
from kiai.encounter.loading import from_tables
from kiai.systems import SYSTEMS
from kiai.table.seats import Viewer
from tests.stress.inventing import invent
from tests.table.evening import Evening, combo, duel, fireball, zt

every_system = pytest.mark.parametrize("system", SYSTEMS.entries.values(), ids=SYSTEMS.entries)


def asked(table):
    me = table.state.fighters[table.state.question.who]
    return Viewer(characters=(me.character,), side=me.side)


@every_system
def test_a_suggested_line_is_always_taken_whatever_the_names(system):
    for seed in range(12):
        table = Evening.new(invent(Random(seed), system, fighters=3)[0], seed=seed)
        for _ in range(15):
            if table.state.over:
                break
            question = table.view(player := asked(table)).question
            if question and (best := question.suggestion):
                assert best.why
                table.do(best.line, player, question.id)
            else:
                table.do("auto")


def with_other_secrets(tables):
    """Each opponent of the first fighter has someone else's sheet, and one more lurks."""
    twin, donors = deepcopy(tables), tables["fighter"]
    public = ("name", "side", "count", "at", "hidden", "surprised", "behind", "look", "size")
    for place, sheet in enumerate(twin["fighter"]):
        if sheet["side"] != twin["fighter"][0]["side"]:
            own = {key: each for key, each in donors[place - 1].items() if key not in public}
            twin["fighter"][place] = own | {key: sheet[key] for key in public if key in sheet}
    lurker = {k: v for k, v in donors[0].items() if k not in public} | {
        "hidden": True,
        "at": [40, 40],
    }
    return twin | {"fighter": [*twin["fighter"], lurker | {"name": "Lurker", "side": "Lurkers"}]}


def to_the_first_turn(table):
    while not table.state.over and table.state.question.who:
        if not table.state.question.is_turn:
            return False
        table.do("pass")
    return not table.state.over


@every_system
def test_a_suggestion_is_the_same_whatever_the_opponents_secrets(system):
    compared = set()
    for seed in range(60):
        tables = invent(Random(seed), system, fighters=3, scenes=0)[1]
        tables.pop("vehicle", None)
        for place, sheet in enumerate(tables["fighter"]):
            sheet |= {"side": "Them" if place else "Us", "at": [3 * place, 0], "count": 1}
            sheet |= {"now": {}, "hidden": False}
        twins = (from_tables(each, "twin") for each in (tables, with_other_secrets(tables)))
        pair = [Evening.new(each, seed=seed) for each in twins]
        if all(map(to_the_first_turn, pair)):
            one, other = (each.view(asked(each)) for each in pair)
            if one.question and other.question and seen(one) == seen(other):
                assert one.question.suggestion == other.question.suggestion, seed
                compared.add(one.question.suggestion.line)
    assert len(compared) > 3


def seen(view):
    pieces = [(e.name, e.at, e.health, e.meters, e.effects) for e in view.fighters]
    return pieces, view.question.offers


@pytest.mark.parametrize("example", ["showdown-zt", "showdown-combo", "showdown-fireball"])
def test_nor_does_it_follow_an_opponents_figures_in_mid_fight(example):
    table = Evening.new(kiai.load(example), seed=1)
    villain, energy = table.state.fighters[-1].name, table.state.fighters[-1].energy_key
    for _ in range(40):
        if table.state.over:
            break
        if table.waiting_on != villain and table.state.fighters[-1].energy:
            before = table.view(asked(table)).question
            table.do(f"set {villain} {energy} 0")
            assert table.view(asked(table)).question.suggestion == before.suggestion
            table.do("undo")
        table.do("auto")


def suggested_to(table, name):
    return table.view(table.player(name)).question.suggestion.line


@pytest.mark.parametrize(("defense", "goes_on"), [(10, True), (900, False)])
def test_a_sturdy_hero_tries_a_punch_until_the_story_shows_that_it_bounces(defense, goes_on):
    joe = zt("Joe", 50, fighting=90, defense=900, species="android", power=0)
    table = Evening.of("zt", joe, zt("Bo", defense=defense, hits=9_000), rules={"knockback": False})
    assert "punch" in suggested_to(table, "Joe")
    table.type("always bo pass", "modifier joe +99", "punch", "auto")
    assert f"- {defense} Defense" in table.told()
    assert ("punch" in suggested_to(table, "Joe")) is goes_on


@pytest.mark.parametrize(
    "guard", [["iron skin 30"], ["set bo form Shell", "evade", "set bo form none"]]
)
def test_defense_that_has_ended_is_forgotten(guard):
    joe = zt("Joe", 50, fighting=90, species="android", power=0)
    bo = zt("Bo", defense=10, hits=9_000, power=300, techniques=["iron skin"], forms=["Shell"])
    shell = {"name": "Shell", "add": {"defense": 900}}
    table = Evening.of("zt", joe, bo, form=[shell], rules={"knockback": False})
    table.type("set bo pool 30", "always bo pass", "modifier joe +99", "punch", *guard)
    assert "takes 0 damage" in table.told()
    assert "punch" in suggested_to(table, "Joe")


def test_a_suggestion_does_not_follow_a_boost_that_was_taken_in_hiding():
    def suggested(points):
        joe = zt("Joe", power=60, techniques=["iron skin"], now={"pool": 60})
        table = Evening.of("zt", joe, zt("Bo", 50, techniques=["super strength"], hidden=True))
        table.type(f"super strength {points}", "unhide bo", "punch joe")
        return suggested_to(table, "Joe")

    assert suggested(1) == suggested(80)


def test_an_aura_is_suggested_to_fit_the_blows_that_have_been_told():
    def auras(bonus):
        kaku = fireball("Kaku", powers=["Aura of Protection"], hp=200)
        table = Evening.of("fireball", kaku, fireball("Cell", hth_bonus=bonus, strike=99))
        table.type("always kaku pass")
        for _ in range(2):
            table.type("punch")
            yield suggested_to(table, "Kaku")
            table.type("take it")

    (weak_first, weak_next), (strong_first, strong_next) = auras(0), auras(120)
    assert weak_first == strong_first
    assert (weak_next, strong_next) == ("dodge", "aura 25")


def test_a_close_fighter_is_not_told_to_sit_out_against_a_lone_foe():
    brawler = combo("Kohl", 9, fighting=4, h2h=3, strength=5, energy_attack=0, at=[0, 0])
    party = [each | {"side": "Party"} for each in (brawler, combo("A", chi=4), combo("B", chi=4))]
    table = Evening.of("combo", *party, combo("Boss", at=[1, 0]))
    assert suggested_to(table, "Kohl").startswith("engage")


def test_the_gm_can_turn_suggestions_off():
    table = duel()
    assert table.view(table.player("Joe")).question.suggestion.line.startswith("power up")
    assert "no longer see suggested moves" in table.type("close suggestions")
    assert table.view(table.player("Joe")).question.suggestion is None
    assert "GM" in table.refusal("open suggestions", table.player("Joe"))


def pool_of(table, name):
    return table[name].meters["pool"].now


def test_a_line_of_several_actions_goes_on_by_itself_and_is_undone_as_one():
    table = duel()
    table.type("always bo pass", "power up 3 times")
    assert (pool_of(table, "Joe"), table.view().clock) == (24, "Round 1, phase 4")
    table.type("undo")
    assert (pool_of(table, "Joe"), table.view().played["Joe"].intention) == (0, "")


@pytest.mark.parametrize(
    ("lines", "pool"),
    [(["pass"], 16), (["stop joe", "pass"], 8), (["modifier bo +99", "punch", "evade"], 8)],
)
def test_it_stops_when_they_are_hit_or_say_so(lines, pool):
    table = Evening.of("zt", zt("Joe", 50, defense=0), zt("Bo"))
    table.type("power up, then power up")
    assert table.view().played["Joe"].all_orders == ["goes on to power up"]
    assert "Joe" not in table.view(table.player("Bo")).played
    table.type(*lines)
    assert pool_of(table, "Joe") == pool


def test_a_step_that_is_no_longer_possible_is_dropped_with_a_word_to_their_side():
    table = Evening.of("zt", zt("Joe", 50), zt("Bo"), zt("Cy", 1))
    table.type("power up then punch bo", "remove bo", "pass")
    assert (table.waiting_on, 'Joe stops short of "punch"' in table.told()) == ("Joe", True)
    assert "stops short" not in table.told(table.player("Cy"))


def test_its_player_still_rolls_their_own_dice():
    table = duel(real_dice=["Joe"])
    table.type("auto", "move 1,0 and then punch bo # Take that!", "evade")
    assert (table.waiting_on, bool(table.view().question.dice)) == ("Joe", True)
    assert table.told().count("Take that!") == 1


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("punch bo then pass", 'Nothing can follow "punch"'),
        ("move 99,0 then punch bo", "at most"),
        ("power up then blast bo 99", "1 to 8"),
        ("power up 13 times", "limit is 12"),
    ],
)
def test_a_line_that_could_not_be_gone_through_is_refused_whole(line, words):
    assert words in duel().refusal(line)


def thrown(bo, **rules):
    table = Evening.of("zt", zt("Joe", 50, physical=20, fighting=300, body=300), bo, rules=rules)
    table.type("grab bo", "take it", "submit", "pass", "throw")
    return table


def test_phases_in_which_nobody_can_be_reached_pass_in_one_step():
    table = thrown(zt("Bo", hits=90_000))
    lands, joe = table.state.fighters[1].aloft.lands, table.player("Joe")
    assert lands - table.state.phase > 3
    assert table.view(joe).question.suggestion.line == "wait"
    table.do("wait", joe)
    assert (table.state.phase, table.waiting_on) == (lands, "Joe")
    assert "Nobody may wait" in duel().refusal("wait")


def test_with_the_switch_a_thrown_flyer_stops_themselves_and_acts():
    table = thrown(zt("Bo", techniques=["flight"]), self_stop=True)
    assert "Bo stops dead in mid-air" in table.type("halt")
    assert (table.view().prompt, table.health("Bo")) == ("What does Bo do?", 600)
    assert table["Bo"].at != (0, 0)
    assert thrown(zt("Bo"), self_stop=True).waiting_on == "Joe"
    assert thrown(zt("Bo", techniques=["flight"])).waiting_on == "Joe"


def test_a_suggested_move_says_whom_it_is_toward():
    table = Evening.new(kiai.load("nappa-vs-tien"), seed=1)
    while "move" not in (line := table.view().question.suggestion.line):
        table.do(line)
    assert line == "move toward Tien then engage Tien"
