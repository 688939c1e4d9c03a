"""What must hold of the facts, in every system."""

import msgspec
import pytest

from kiai.bots.random_bot import RandomBot
from kiai.table.answering import by_bot
from kiai.table.apply import play
from kiai.table.output.exports import events_of
from kiai.table.seats import THE_GM, Viewer
from tests.fights import ENCOUNTERS, encounter
from tests.table.evening import Evening, combo, duel, fireball, ki_battle, zt

every_encounter = pytest.mark.parametrize("name", ENCOUNTERS)


def facts_of(table, viewer=THE_GM, since=0):
    return [fact for event in events_of(table.story(viewer, since)) for fact in event.facts]


def kinds_of(table, since=0):
    return [fact.kind for fact in facts_of(table, since=since)]


def pieces(table, viewer=THE_GM):
    view = table.view(viewer)
    return {each.key: each for each in view.fighters + view.things}


def each_entry(table, seed, most):
    """Plays at random and by tactician in turn, and yields the revision before each answer."""
    bots = RandomBot(seed), table.system.tactician
    for turn in range(most):
        with table._store.writing() as fight:
            since, snapshot = fight.head.revision, fight.snapshot()
            if snapshot.state.over:
                return
            answer = by_bot(fight.system, snapshot, bots[(turn + seed) % 3 > 0])
            fight.append(play(fight.system, fight.seed, snapshot, answer))
        yield since


@every_encounter
@pytest.mark.parametrize("seed", range(2))
def test_health_places_and_falls_can_be_followed_from_the_gms_facts_alone(name, seed):
    table = Evening.new(encounter(name), seed=seed)
    health = {key: next(iter(each.meters.values())).now for key, each in pieces(table).items()}
    places, fallen = {key: each.at for key, each in pieces(table).items()}, set()
    for since in each_entry(table, seed, 90):
        for fact in facts_of(table, since=since):
            if fact.kind == "join":
                health[fact.target], places[fact.target] = fact.amount, fact.to
            elif fact.kind in ("damage", "heal"):
                health[fact.target] += fact.amount if fact.kind == "heal" else -fact.amount
            elif fact.kind == "move":
                places[fact.actor] = fact.to
            elif fact.kind == "fall":
                fallen.add(fact.target)
            elif fact.kind == "rise":
                fallen.discard(fact.target)  # one who has left may rise too
        if table._now()[1].untold:
            continue
        for key, piece in pieces(table).items():
            assert health[key] == next(iter(piece.meters.values())).now, (since, piece.name)
            assert (places[key], key in fallen) == (piece.at, piece.out), (since, piece.name)


@every_encounter
def test_no_fact_betrays_a_secret(name):
    table = Evening.new(encounter(name), seed=1)
    first, *_, last = table.view().fighters
    seats = dict.fromkeys((Viewer(), table.player(first.name)), 0)
    for turn, _ in enumerate(each_entry(table, 1, 40)):
        for viewer, since in seats.items():
            known = pieces(table, viewer).keys()
            secret = {key for key in pieces(table) if key not in known}
            for event in events_of(table.story(viewer, since)):
                for fact in event.facts:
                    assert fact.secrecy is None
                    assert not secret & {fact.actor, fact.target}
                    seen = pieces(table, viewer).get(fact.target)
                    if fact.amount and seen and not seen.meters:
                        assert f"{fact.amount:,}" in event.text
        if turn % 7 == 0 and not table.view().over and not table[last.name].out:
            table.command("hide", {"who": last.name})
        seats = {viewer: table.view(viewer).revision for viewer in seats}


@pytest.mark.parametrize(
    ("system", "sheet", "lines"),
    [
        ("zt", zt, ["punch", "take it"]),
        ("combo", combo, ["blast bo 2"]),
        ("fireball", fireball, ["punch"]),
    ],
)
def test_an_attack_says_who_hit_whom_and_for_how_much(system, sheet, lines):
    table = Evening.of(system, sheet("Joe"), sheet("Bo"))
    table.type("order joe first", "modifier joe +90", "modifier joe +9 to damage")
    while table.waiting_on != "Joe":
        table.type("pass")
    was, since = table.health("Bo"), table.revision
    table.type(*lines)
    while "attack" not in kinds_of(table, since):
        table.type(table.view().question.default)
    found = {fact.kind: fact for fact in facts_of(table, since=since)}
    attack, damage = found["attack"], found["damage"]
    keys = table["Joe"].key, table["Bo"].key
    assert (attack.actor, attack.target) == (damage.actor, damage.target) == keys
    assert (attack.hit, bool(attack.name), damage.amount) == (True, True, was - table.health("Bo"))


def test_an_overkill_does_not_tell_others_how_little_was_left():
    table = duel()
    table.type("set bo hits 3", "modifier joe +90", "modifier joe +90 to damage")
    table.type("punch", "take it")
    gms, joes = (
        next(fact for fact in facts_of(table, viewer, 4) if fact.kind == "damage")
        for viewer in (THE_GM, table.player("Joe"))
    )
    assert gms.amount == 3 < joes.amount
    assert "fall" in kinds_of(table)


def test_forms_conditions_healing_and_clashes_have_facts():
    table = Evening.of("zt", zt("Joe", 50, forms=["Super Saiyan"]), zt("Bo"))
    table.type("set joe pool max", "transform", "condition bo dizzy", "set bo hits -9")
    table.type("set bo hits +4")
    told = {(fact.kind, fact.name, fact.amount) for fact in facts_of(table)}
    assert told >= {("transform", "Super Saiyan", None), ("condition", "dizzy", None)}
    assert ("heal", None, 4) in told
    assert "clash" in kinds_of(ki_battle())


def test_a_key_outlasts_a_rename_and_a_reload_and_differs_between_fights(tmp_path):
    table = duel(path=tmp_path / "a.kiai")
    key = table["Bo"].key
    table.type("set bo name Bob")
    assert Evening.open(tmp_path / "a.kiai")["Bob"].key == key != duel(seed=2)["Bo"].key


def test_with_real_dice_the_hit_is_told_once_and_before_damage_is_asked_for():
    table = duel(real_dice=["Joe"])
    while table.view().question.dice:
        table.type("auto")
    table.type("dice joe all", "modifier joe +90", "punch", "take it", "3 3 3")
    assert table.view().question.dice.total_only
    assert (kinds_of(table).count("attack"), kinds_of(table).count("damage")) == (1, 0)
    table.type("auto")
    assert (kinds_of(table).count("attack"), kinds_of(table).count("damage")) == (1, 1)


def test_a_story_that_is_cut_short_says_how_to_get_the_rest():
    table = duel()
    table.type(*["pass"] * 9)
    with table.reading() as reader:
        latest = reader.story(THE_GM, 0, 4)
        earlier = reader.story(THE_GM, latest.left_out[0], None, latest.left_out[1])
    assert msgspec.to_builtins(earlier.entries + latest.entries) == msgspec.to_builtins(
        table.story().entries
    )


@pytest.mark.parametrize("correction", ["replace {}.1 1 1 1", "amend {} before modifier joe -200"])
def test_amending_the_dice_of_a_hit_that_was_told_ahead_leaves_one_result(correction):
    table = duel()
    table.type("dice joe all", "modifier joe +90", "punch", "take it", "3 3 3", "auto")
    table.type(correction.format(table.revision), "amend accept")
    assert [fact.hit for fact in facts_of(table) if fact.kind == "attack"] == [False]


@every_encounter
def test_each_attacks_fact_agrees_with_what_was_told_and_with_its_damage(name):
    table, checked = Evening.new(encounter(name), seed=3), 0
    list(each_entry(table, 3, 90))
    events = events_of(table.story())
    for event in events:
        attacks = [fact for fact in event.facts if fact.kind == "attack"]
        verdicts = {part.text for part in event.parts} & {"Hit.", "Miss."}
        if len(attacks) == len(verdicts) == 1:
            assert attacks[0].hit == ("Hit." in verdicts), event.text
            checked += 1
    facts = [fact for event in events for fact in event.facts]
    for miss in (each for each in facts if each.kind == "attack" and not each.hit):
        alike = [
            f
            for f in facts
            if (f.cause, f.actor, f.target) == (miss.cause, miss.actor, miss.target)
        ]
        may_hurt = any(f.hit or f.kind == "clash" for f in alike)
        assert may_hurt or not any(f.kind == "damage" and f.amount for f in alike), miss
        checked += 1
    assert checked or not any(fact.kind == "attack" and not fact.hit for fact in facts)


def test_an_action_its_reaction_and_its_damage_have_one_cause_and_an_edit_between_has_another():
    table = duel()
    table.type("modifier joe +90", "modifier joe +90 to damage")
    since = table.revision
    table.type("punch", "set bo hits -1", "take it")
    edit, *rest = facts_of(table, since=since)
    assert (edit.kind, [fact.kind for fact in rest][:2]) == ("damage", ["attack", "damage"])
    assert edit.cause != rest[0].cause == rest[1].cause
    since = table.revision
    table.type("pass", "set bo hits max", "auto", "auto", "auto")
    assert not {edit.cause, rest[0].cause} & {fact.cause for fact in facts_of(table, since=since)}


def test_the_brief_story_keeps_each_bid():
    table = ki_battle()
    table.type("spend 7", "spend 9")
    with table.reading() as fight:
        told = " ".join(e.text for e in events_of(fight.briefly(THE_GM, fight.story(THE_GM, 0))))
    assert ("spends 7 ki" in told, "spends 9 ki" in told) == (True, True)
