"""Checks, things that are only carried, secrets, signature moves, line-ups and practice."""

import msgspec
import pytest

from kiai.contract.signatures import KINDS, SignatureMove
from kiai.errors import Refused
from kiai.kernel.looks import Look
from kiai.saga.creation import Choices
from kiai.saga.lineup import Lineup, among_themselves
from kiai.saga.seats import THE_GM, SagaViewer
from kiai.table.output.exports import events_of
from kiai.table.table import Table
from tests.saga.campaign import Campaign, against, every_game

A_SKILL = {"zt": "body", "combo": "athletics", "fireball": "luck"}


def chronicle(saga, viewer=THE_GM):
    with saga.reading() as reader:
        return reader.chronicle(viewer, 100).entries[::-1]


def all_that_reaches(saga, viewer):
    with saga.reading() as reader:
        seen = reader.view(viewer), reader.dossiers(viewer), reader.chronicle(viewer, 100)
        return msgspec.json.encode([*seen, reader.since(0, viewer)]).decode()


@every_game
def test_a_check_is_the_games_own_roll_and_an_undo_does_not_change_its_dice(tmp_path, system):
    saga, skill = Campaign.of(tmp_path, system), A_SKILL[system]
    told = saga.type(f"check {skill} vs 1,000", by="Rook")
    assert told.startswith("Rook rolls ")
    assert "against 1,000." in told
    assert "rolled dice" in saga.refusal("retract", by="Rook")
    saga.type("undo")
    assert saga.type(f"check Rook {skill} 1000") == told
    assert "against" not in saga.type(f"check Bo {skill}")
    assert "no character of yours" in saga.refusal(f"check Bo {skill}", by="Rook")


def test_a_check_that_was_asked_for_keeps_its_number_and_takes_real_dice(tmp_path):
    saga = Campaign.of(tmp_path, "fireball")
    saga.type("ask party luck 12")
    assert str(saga["Bo"].asked) == "Luck against 12"
    told = saga.type("check luck 2 rolled 11", by="Bo")
    assert "[11] against 12. Failure." in told
    assert "real dice" in told
    assert (saga["Bo"].asked, bool(saga["Rook"].asked)) == (None, True)
    assert "20" in saga.refusal("check luck rolled 21", by="Rook")
    assert "Only the GM" in saga.refusal("ask Rook luck", by="Rook")


@every_game
def test_a_thing_that_is_only_carried_is_given_handed_over_and_spent(tmp_path, system):
    saga = Campaign.of(tmp_path, system)
    saga.type("give Rook 1,000 zeni", "give Rook a Dragon Ball", "give rook 2 dragon balls")
    saga.type("give Bo 300 Zeni", "spend 50 zeni", by="Rook")
    assert saga["Rook"].carries == {"zeni": 650, "Dragon Ball": 3}
    assert saga.view(saga.player("Rook")).characters[1].carries == {"zeni": 300}
    assert "only 650" in saga.refusal("spend 651 zeni", by="Rook")
    saga.type("retract", by="Rook")
    saga.type("take Rook 3 Dragon Balls")
    saga.episode()
    assert saga["Rook"].carries == {"zeni": 700}


def test_a_name_that_is_nearly_an_items_is_queried(tmp_path):
    saga = Campaign.of(tmp_path, "zt")
    assert 'Did you mean "Senzu Bean"?' in saga.refusal("give Rook Senzu Been")
    saga.type('give Rook "Senzu Been"', 'give Rook 2 "Senzu Beans"', "take Rook senzu bean")
    assert saga["Rook"].carries == {"Senzu Been": 1}
    assert [each["count"] for each in saga["Rook"].sheet["items"]] == [1]
    saga.type("give Rook Solar Flare")
    assert "no thing called" in saga.refusal("spend Solar Flare", by="Rook")
    saga.type("take Rook Solar Flare")
    assert "techniques" not in saga["Rook"].sheet


def test_a_secret_reaches_no_player_until_it_is_shown(tmp_path):
    saga = Campaign.of(tmp_path, "combo")
    saga.type(
        "secret The ferryman is the spy", "secret The well is dry", "set Rook note owes Gourd"
    )
    saga.episode("set Rook note owes Gourd double")
    for viewer in (saga.player("Bo"), SagaViewer("")):
        heard = all_that_reaches(saga, viewer)
        assert [word for word in ("ferryman", "well is", "Gourd") if word in heard] == []
    assert saga.view(saga.player("Rook")).characters[0].sheet["note"] == "owes Gourd double"
    assert "Only the GM" in saga.refusal("show", by="Bo")
    assert "fit 2 secret notes" in saga.refusal("show the")
    saga.type("show ferryman")
    heard = all_that_reaches(saga, saga.player("Bo"))
    assert ("ferryman" in heard, "well is" in heard) == (True, False)


@every_game
@pytest.mark.parametrize("kind", KINDS)
def test_a_signature_move_is_theirs_alone_and_works_in_a_fight(tmp_path, system, kind):
    saga, move = (
        Campaign.of(tmp_path, system, "Bo"),
        SignatureMove("Kettle Drum", kind, "lime", "Boom!"),
    )
    with saga.reading() as reader:
        wanted = Choices("Ann", signature=move, look=Look(build="slim"), background="A cook.")
        choices = reader.wizard(THE_GM).completed(wanted).choices
    saga.propose(choices, THE_GM)
    sheet = saga["Ann"].sheet
    [own] = [e for e in (*sheet.get("blasts", ()), *sheet["techniques"]) if isinstance(e, dict)]
    assert (own["name"], own["color"], own["shout"]) == ("Kettle Drum", "lime", "Boom!")
    assert sheet["background"] == "A cook."
    assert sheet.get("weight", "Adult Female") == "Adult Female"
    for name in ("Kettle Drum", KINDS[kind].technique):
        assert "no thing to learn" in saga.refusal(f"learn Bo {name}")


def test_a_move_cannot_take_the_name_of_a_verb(tmp_path):
    with Campaign.of(tmp_path, "combo").reading() as reader:
        design = reader.wizard(THE_GM).completed(Choices(signature=SignatureMove("Power Up")))
    assert "is the name of a technique or a move" in next(design.problems())


def test_a_player_who_is_turned_down_is_told_and_has_their_choices_back(tmp_path):
    saga, ann = Campaign.of(tmp_path, "combo"), SagaViewer("ann")
    with saga.reading() as reader:
        choices = reader.wizard(ann).completed(Choices("Ann")).choices
    saga.propose(choices, ann)
    saga.type("decline Ann")
    with saga.reading() as reader:
        assert (reader.view(ann).turned_down, reader.last_choices(ann)) == ("Ann", choices)
    saga.propose(choices, ann)
    assert saga.view(ann).turned_down is None
    with pytest.raises(Refused, match="spectator"):
        saga.propose(choices, SagaViewer(""))


@every_game
def test_kiai_spends_savings_soundly(tmp_path, system):
    saga = Campaign.of(tmp_path, system)
    before = saga["Rook"].sheet
    saga.type("level Rook" if system == "fireball" else "xp Rook 1,000,000")
    saga.type("grow", by="Rook")
    assert saga["Rook"].sheet != before
    assert "nothing to spend" in saga.refusal("grow", by="Rook")


def test_the_chronicle_names_the_winners_folds_purchases_and_follows_a_rename(tmp_path):
    saga = Campaign.of(tmp_path, "zt")
    told = saga.episode("set Road Thug hits 0")
    assert "Rook and Bo won. Road Thug is out of the fight" in told
    saga.type("rest party", "rename episode 1 The <b>crossing")
    entries = chronicle(saga)
    assert [each.is_routine for each in entries[-3:]] == [False, True, False]
    assert "Episode 1: The <b>crossing" in [event.text for each in entries for event in each.events]
    assert saga.view().episodes[0].title == "The <b>crossing"


@every_game
def test_some_of_the_party_can_fight_or_two_on_opposite_sides(tmp_path, system):
    saga = Campaign.of(tmp_path, system, "Rook", "Bo", "Cy")
    table = Table.at(saga.start(against(system), lineup=Lineup(["cy"])))
    assert {each.name for each in table.view().fighters} == {"Cy", "Road Thug"}
    saga.type("discard")
    table = Table.at(saga.start(among_themselves, lineup=Lineup(["Rook"], ["Bo"])))
    assert {each.name: each.side for each in table.view().fighters} == {
        "Rook": "Party",
        "Bo": "Foes",
    }
    table.do("end Foes")
    assert "Bo won." in saga.type("record")


def practise(saga, name, partner):
    with saga.reading() as reader:
        viewer = saga.player(name)
        [option] = [each for each in reader.ventures.partners(viewer) if each.label == partner]
        return reader.ventures.spar(viewer, option.value)


@every_game
def test_practice_changes_nothing_and_leaves_no_file(tmp_path, system):
    saga = Campaign.of(tmp_path, system)
    saga.type("set Rook health 1")
    before, files = saga.view(), sorted(tmp_path.rglob("*"))
    for partner in ("Bo", "Road Thug"):
        table, seat = practise(saga, "Rook", partner)
        assert table.view(seat).over or table.view(seat).question
        if not table.view(seat).over:
            table.do("bot", seat)
        assert table.view(seat).over
    assert (saga.view(), sorted(tmp_path.rglob("*"))) == (before, files)


@every_game
def test_a_fight_played_again_holds_only_what_was_met(tmp_path, system):
    saga = Campaign.of(tmp_path, system)
    saga.episode(
        fighter=[
            {"sheet": "Road Thug", "techniques": ["Solar Flare"], "note": "a secret plan"},
            {"sheet": "Road Thug", "name": "Lurker", "hidden": True},
            {"sheet": "Road Thug", "name": "Latecomer", "enters": "round 2"},
        ],
        cue=[
            {"name": "Hello", "when": "start", "say": "Halt!"},
            {"name": "Twist", "when": "round 2", "say": "A twist!"},
            {"name": "Flood", "when": "round 9", "countdown": True, "say": "Water everywhere!"},
        ],
        goal=[
            {"side": "Foes", "when": "after Flood", "name": "The flood comes"},
            {"side": "Party", "when": "round 30 or Road Thug falls", "name": "Cross"},
            {"side": "Foes", "when": "Bo falls", "name": "Get Bo", "secret": True},
        ],
    )
    table, _ = practise(saga, "Rook", "The ford")
    assert [each.name for each in table.view().goals] == ["The flood comes", "Cross"]
    table.play_out()
    with table.reading() as fight:
        known = str(fight.sheet(table.player("gm"), "Road Thug"))
    known += " ".join(each.text for each in events_of(table.story()))
    assert "Halt!" in known
    unmet = "Lurker", "Latecomer", "twist", "Water", "Solar Flare", "secret plan"
    assert [each for each in unmet if each in known] == []
