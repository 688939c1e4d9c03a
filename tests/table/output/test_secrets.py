import re

import msgspec
import pytest

from kiai.table.output.exports import events_of
from kiai.table.seats import Viewer
from tests.fights import ENCOUNTERS, encounter
from tests.table.evening import Evening, combo, duel, fireball, ki_battle, zt


def all_that_is_seen(table, name):
    player = table.player(name)
    return table.view(player), table.story(player)


def test_a_player_sees_their_own_figures_and_a_word_for_an_opponents_health():
    table = duel()
    table.type("set bo hits 100")
    joe, bo = table.view(table.player("Joe")).fighters
    assert (joe.meters["hits"].now, bo.meters, bo.health) == (600, {}, "barely standing")
    assert "100" not in table.told(table.player("Joe"))
    table.type("open health")
    assert list(table.view(table.player("Joe")).fighters[1].meters) == ["hits"]
    assert "100/600" in table.told(table.player("Joe"))


@pytest.mark.parametrize(
    ("system", "sheet", "meters"),
    [
        ("zt", zt, ("hits", "well")),
        ("combo", combo, ("hp", "ep")),
        ("fireball", fireball, ("hp", "ki")),
    ],
)
def test_two_states_that_differ_only_in_secrets_look_the_same(system, sheet, meters):
    seen = []
    for secret, name in ((1, "Sniper"), (2, "Ninja")):
        hidden = sheet(name, side="Bo", hidden=True) | ({"at": [5, secret]} if secret > 1 else {})
        table = Evening.of(system, sheet("Joe"), sheet("Bo"), hidden)
        for meter in meters:
            table.type(f"set bo {meter} -{secret}")
        table.type(f"set bo note plan {secret}", *["pass"] * 7)
        seen.append(all_that_is_seen(table, "Joe"))
    assert seen[0] == seen[1]


def test_a_secret_limit_looks_the_same_whatever_it_is():
    seen = []
    for limit in (250, 299):
        table = ki_battle()
        bidder = table.waiting_on
        table.type(f"limit {limit}")
        seen.append(all_that_is_seen(table, "Cell" if bidder == "Kaku" else "Kaku"))
    assert seen[0] == seen[1]


def test_when_a_hidden_fighter_must_decide_players_see_only_that_the_gm_is():
    table = duel()
    table.type("hide joe")
    view = table.view(table.player("Bo"))
    assert (view.waiting_on, view.prompt, view.order) == ("GM", "Waiting for the GM.", ("Bo",))
    assert table.refusal("pass", table.player("Bo")) == "It is the GM's decision, not yours."
    table.type("unhide joe")
    assert table.view(table.player("Bo")).waiting_on == "Joe"


def test_a_player_answers_only_for_their_own_fighter():
    table = Evening.of("zt", zt("Joe", 90, side="Us"), zt("Ann", 50, side="Us"), zt("Bo"))
    ann = table.player("Ann")
    assert table.view(ann).question is None
    assert table.refusal("pass", ann) == "It is Joe's decision, not yours."
    assert "no fighter of yours" in table.refusal("bot joe", ann)
    assert table.refusal("Joe: pass", ann) == "Joe is not your fighter."


@pytest.mark.parametrize("name", ENCOUNTERS)
def test_a_spectator_never_learns_a_meter_or_a_hidden_name(name, monkeypatch):
    monkeypatch.setattr("kiai.bots.unattended.DECISIONS_PER_FIGHTER", 1)
    table = Evening.new(encounter(name), seed=4)
    table.type(f"set {table.state.fighters[-1].name} name Zed", "hide zed")
    for _ in range(25):
        were_hidden = {each.key for each in table.view().fighters if each.hidden}
        heard = table.view(Viewer()).revision
        since = table.play_out({each.side: "random" for each in table.state.fighters}).since
        seen = msgspec.json.encode((table.view(Viewer()), table.story(Viewer(), heard))).decode()
        assert not [each for each in table.view(Viewer()).fighters if each.meters]
        facts = (fact for event in events_of(table.story(since=since)) for fact in event.facts)
        shown = {fact.target for fact in facts if fact.kind == "reveal"}
        hidden = [
            f.name for f in table.view().fighters if f.hidden and f.key in were_hidden - shown
        ]
        assert not [name for name in hidden if re.search(rf"{name}(?! \d)", seen)]
        labels = table.state.fighters[0].METERS.values()
        assert not [label for label in labels if f"({label} " in seen]


def test_a_hidden_rival_does_not_keep_a_roll_off_from_the_players():
    table = Evening.of("combo", combo("Ann"), combo("Bob"), combo("Spy", side="Bob", hidden=True))
    told = table.told(table.player("Ann"))
    assert "A tie, rolled off on a d6: Ann [" in told
    assert "Spy" not in told
