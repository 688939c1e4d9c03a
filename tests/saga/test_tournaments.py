import pytest

from kiai.encounter.bracket import chance_in_each_bout, due, rounds_of
from kiai.encounter.loading import from_tables
from kiai.errors import AlreadyAnswered, Refused
from kiai.saga import archive
from kiai.saga.tournaments import Terms
from kiai.table.table import Table
from tests.cli.running import kiai
from tests.saga.campaign import Campaign, every_game


def drawn(saga, count, *, seed=1, tables=None, **terms):
    thugs = [{"sheet": "Road Thug", "name": "Thug", "count": count}]
    tables = {"system": saga.view().system, "title": "The Cup", "fighter": thugs} | (tables or {})
    among = lambda party: from_tables(tables, "cup", party=party, least_sides=1)  # noqa: E731
    saga.draw(among, Terms(seed, **terms))
    return saga


def open_table(saga):
    with saga.reading() as reader:
        return reader.open_episode and Table.at(reader.save_of(reader.open_episode))


def bouts(saga):
    return [each for pairings in saga.view().bracket.rounds for each in pairings if each.number]


def to_the_end(saga):
    while not saga.view().bracket.champion:
        saga.type("go on")
        if table := open_table(saga):
            table.play_out()
    return saga.view().bracket.champion


@pytest.mark.parametrize("size", range(2, 33))
def test_the_top_seeds_get_the_byes_and_each_waits_for_a_bouts_winner(size):
    winners, rounds = {}, rounds_of(size, {})
    byes = sorted(each.entrants[0] for each in rounds[0] if not each.number)
    assert byes == list(range(2 * len(rounds[0]) - size))
    assert [each.winner for later in rounds[1:] for each in later] == [None] * (len(rounds[0]) - 1)
    met = []
    while pairings := due(rounds := rounds_of(size, winners)):
        met += [each.both for each in pairings]
        winners |= {each.number: min(each.both) for each in pairings}
    assert sorted(map(max, met)) == list(range(1, size))
    assert (met[-1], rounds[-1][0].winner) == ((0, 1), 0)


def test_seeds_are_placed_in_the_standard_way():
    assert [seed + 1 for each in rounds_of(8, {})[0] for seed in each.both] == [
        1,
        8,
        4,
        5,
        2,
        7,
        3,
        6,
    ]


def test_a_teams_chance_in_each_bout_follows_from_its_chance_of_the_title():
    assert chance_in_each_bout(4, [0], 0.64) == pytest.approx(0.8, abs=0.011)
    assert chance_in_each_bout(4, [0, 1], 0.5) == pytest.approx(0.5, abs=0.011)


@every_game
def test_a_tournament_is_played_to_its_champion_and_each_bout_can_be_watched(tmp_path, system):
    saga = drawn(Campaign.of(tmp_path, system), 3, in_order=True)
    assert [each.fighters for each in saga.view().bracket.rounds[0]] == [
        ["Rook", None], ["Thug 2", "Thug 3"], ["Bo", None], ["Thug 1", None],
    ]  # fmt: skip
    champion = to_the_end(saga)
    assert (champion, len(bouts(saga))) == (bouts(saga)[-1].winner, 4)
    assert len(saga.view().episodes) == sum(
        bool({"Rook", "Bo"} & {*b.fighters}) for b in bouts(saga)
    )
    with saga.reading() as reader:
        for bout in bouts(saga):
            assert (
                reader.ventures.bout(bout.number).view().winner == bout.winner
                or bout.how == "on a roll"
            )
    assert all(each.meters == saga["Bo"].meters and not each.out for each in saga.view().characters)
    assert "No tournament" in saga.refusal("go on")


def test_the_same_seed_makes_the_same_tournament_and_it_survives_an_export(tmp_path):
    sagas = []
    for name in "ab":
        (tmp_path / name).mkdir()
        sagas.append(drawn(Campaign.of(tmp_path / name, "fireball", "Rook"), 7, seed=5))
        sagas[-1].type("go on")
    archive.export(sagas[1].folder, tmp_path / "b.zip")
    archive.restore(tmp_path / "b.zip", tmp_path / "c", "it")
    for saga in (sagas[0], copy := Campaign(tmp_path / "c")):
        open_table(saga).play_out()
        to_the_end(saga)
    assert copy.view().bracket == sagas[0].view().bracket


@every_game
def test_nobody_dies_and_wounds_carry_only_if_the_gm_says_so(tmp_path, system):
    saga = drawn(Campaign.of(tmp_path, system), 2, in_order=True, wounds_carry=True)
    saga.type("go on")
    for line in ("set Rook health 7", "end Rook"):
        open_table(saga).do(line)
    saga.type("go on", "go on")
    open_table(saga).do("kill Bo")
    saga.type("go on")
    assert (saga.health("Rook").now, saga["Bo"].dead, saga.view().episodes[-1].died) == (
        7,
        False,
        [],
    )


def test_a_bout_past_its_last_round_goes_to_health_and_then_to_a_roll(tmp_path):
    saga = Campaign.of(tmp_path, "combo", "Rook", "Bo", "Cy", "Di")
    drawn(saga, 1, in_order=True, last_round=1, tables={"fighter": []})
    for hurt in ("set Rook health 5", "narrate Nothing"):
        saga.type("go on")
        (table := open_table(saga)).do(hurt)
        while not table.view().over:
            table.do("pass")
        saga.type("go on")
    assert [(each.winner in ("Di", "Bo", "Cy"), each.how) for each in bouts(saga)[:2]] == [
        (True, "on health"), (True, "on a roll"),
    ]  # fmt: skip


def test_undo_takes_back_a_bout_and_a_step_is_taken_once(tmp_path):
    saga = drawn(Campaign.of(tmp_path, "fireball", "Rook"), 3, in_order=True)
    step = {"step": saga.view().onward.step}
    saga.command("go on", step)
    with pytest.raises(AlreadyAnswered):
        saga.command("go on", step)
    assert "not over" in saga.refusal("go on")
    open_table(saga).do("end Rook")
    saga.type("record")
    assert bouts(saga)[0].winner == "Rook"
    assert "Only the GM moves" in saga.refusal("go on", by="Rook")
    saga.type("undo")
    assert bouts(saga)[0].is_open
    saga.type("undo")
    assert [each.winner for each in bouts(saga)] == [None] * 3


def test_a_rename_is_followed_a_retired_entrant_forfeits_and_a_bout_may_be_by_hand(tmp_path):
    saga = drawn(Campaign.of(tmp_path, "combo", "Rook"), 3, in_order=True)
    saga.type("set Rook name Thug 1", "by hand 2")
    assert bouts(saga)[0].fighters == ["Thug 1 (party)", "Thug 3"]
    assert "Thug 3 beats Thug 1 (party) by forfeit." in saga.type("retire Thug 1", "go on")
    assert {name: each.bot for name, each in open_table(saga).view().played.items()} == {
        "Thug 1": False, "Thug 2": False,
    }  # fmt: skip


def test_a_draw_is_refused_outside_its_limits_or_while_another_is_on(tmp_path):
    saga = Campaign.of(tmp_path, "combo")
    with pytest.raises(Refused, match="2 to 32 entrants, and this would have 33"):
        drawn(saga, 31)
    drawn(saga, 30)
    with pytest.raises(Refused, match="still under way"):
        drawn(saga, 2)
    saga.type("call off")
    assert saga.view().bracket is None


def test_the_title_odds_of_an_encounter_add_up():
    ran = kiai("sim", "nappa-outnumbered", "--tournament", "--fights=3", "--workers=1", "--json")
    rates = [each["rate"] for each in ran.json["titles"].values()]
    assert (len(rates), sum(rates)) == (7, pytest.approx(1))


def test_wounds_that_carry_fit_the_sheet_with_which_the_winner_entered(tmp_path):
    saga = drawn(Campaign.of(tmp_path, "zt"), 2, in_order=True, wounds_carry=True)
    saga.type("go on")
    for line in ("set Thug max hits 9000", "set Thug hits max", "end Thug"):
        open_table(saga).do(line)
    saga.type("go on", "go on")
    open_table(saga).do("end Bo")
    saga.type("go on", "go on")
    thug = next(each for each in open_table(saga).view().fighters if each.name != "Bo")
    assert thug.meters["hits"].now == thug.meters["hits"].max < 9000


def test_a_cue_that_would_end_a_bout_later_does_not_take_its_last_round_away(tmp_path):
    late = {"cue": [{"name": "Collapse", "when": "round 30", "ends": True}]}
    saga = drawn(Campaign.of(tmp_path, "combo", "Rook"), 1, tables=late, last_round=2)
    saga.type("go on")
    assert [each.rounds for each in open_table(saga).view().countdowns] == [2]


def test_a_bout_that_is_undone_and_reopened_counts_and_the_gms_word_needs_no_reason(tmp_path):
    saga = drawn(Campaign.of(tmp_path, "combo", "Rook"), 3, in_order=True)
    saga.type("go on")
    open_table(saga).do("end Rook")
    saga.type("undo", "reopen", "record")
    assert (bouts(saga)[0].winner, bouts(saga)[0].how) == ("Rook", "")
