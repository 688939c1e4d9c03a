"""Commands given as forms, with no line to parse."""

import pytest

from kiai.errors import AlreadyAnswered, KiaiError, Refused
from kiai.kernel.offers import Number, OneOf, Place, Text, is_required
from kiai.table.seats import Viewer
from tests.fights import EXAMPLES, encounter
from tests.table.evening import Evening, command_of, duel

# What no form can say: which text makes sense, and what must have happened first.
TEXTS = {"value": "+1", "order": "pass", "line": "auto", "faces": "", "entry": 2, "to": [-3, 4]}
MORE = {
    "add": {"like": None},
    "amend": {"line": "auto"},
    "order": {"where": "last"},
    "give": {"what": "Senzu Bean"},
}
NEEDS_MORE = {"redo", "amend accept", "replace", "rule", "set scene", "unlock"}


def filled(offer):
    fields = dict(MORE.get(offer.verb, {}))
    for field in offer.fields:
        if fields.get(field.name) or not (is_required(field) or field.name in fields):
            continue
        if isinstance(field, OneOf):
            fields[field.name] = field.available[0].value
        elif isinstance(field, Number | Text | Place):
            fields[field.name] = TEXTS.get(field.name, "2")
    return fields


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_command_on_offer_can_be_given_from_its_fields_and_undone(name):
    table, given = Evening.new(encounter(name), seed=3), set()
    table.type("auto", "auto")
    before = table.view()
    for offer in before.commands:
        if offer.reason:
            with pytest.raises(Refused, match=offer.reason[:12]):
                table.command(offer.verb)
        elif offer.verb not in NEEDS_MORE | {each.word() for each in table.system.edits}:
            reply = table.command(offer.verb, filled(offer))
            if table.revision > reply.since:
                table.command("redo" if offer.verb == "undo" else "undo")
            assert table.view().fighters == before.fighters, offer.verb
            given.add(offer.verb)
    assert given >= {"set", "modifier", "condition", "add", "narrate", "end", "auto all", "amend"}


def test_a_form_and_its_line_tell_the_same():
    by_form, by_line = duel(), duel()
    by_form.command("modifier", {"who": "Bo", "amount": -2, "roll": "attack", "lasts": 2})
    by_form.command("set", {"who": "everyone", "figure": "health", "value": "-30"})
    by_form.command("rule", {"wild_die": False})
    by_line.type("modifier bo -2 to attack for 2 rounds", "set everyone hits -30")
    by_line.type("rule wild_die false")
    assert (by_form.told(), by_form.state) == (by_line.told(), by_line.state)


def test_what_is_typed_in_a_field_stays_as_typed():
    table = duel()
    table.command("modifier", {"who": "Joe", "amount": 1, "name": "first round"})
    table.command("condition", {"who": "Joe", "name": "hidden"})
    table.command("narrate", {"text": '"Run," she says.'})
    assert table["Joe"].conditions == ("first round (+1 all)", "hidden")
    assert not table["Joe"].hidden
    assert table.told().endswith('"Run," she says.')


@pytest.mark.parametrize(
    ("name", "fields", "path"),
    [
        ("set", {"who": "Nobody", "figure": "hits", "value": "1"}, "who"),
        ("set", {"who": "Joe", "figure": "luck", "value": "1"}, "figure"),
        ("set", {"who": "Joe", "figure": "hits", "value": "lots"}, "value"),
        ("modifier", {"who": "Joe"}, "amount"),
        ("modifier", {"who": "Joe", "amount": 1, "colour": "red"}, "colour"),
        ("modifier", {"who": "Joe", "amount": [1]}, "amount"),
        ("condition", {"who": "Joe", "name": "x", "lasts": 1, "until": "Bo"}, "until"),
        ("order", {"who": "Joe", "where": "after"}, "beside"),
        ("rule", {"wild_die": "sometimes"}, "wild_die"),
        ("undo", {"count": 5}, "count"),
        ("add", {"like": "Bo", "count": 200}, "count"),
        ("amend", {"entry": 99, "line": "pass"}, "entry"),
    ],
)
def test_a_refusal_has_the_path_of_its_field(name, fields, path):
    table = duel()
    before = table.view()
    with pytest.raises(KiaiError) as refused:
        table.command(name, fields)
    assert refused.value.path == (path,)
    assert str(refused.value) == f"{path}: {refused.value.reason}"
    assert table.view() == before


def test_a_player_is_offered_their_own_commands_for_their_own_fighters():
    table = duel()
    bo = table.player("Bo")
    offered = {each.verb for each in table.view(bo).commands}
    orders = {"always", "next", "cancel orders", "stop"}
    assert offered == {
        "auto",
        "bot",
        "human",
        "dice",
        "sheet",
        "recap",
        "take back",
        "stand in",
        *orders,
    }
    assert [each.value for each in command_of(table, "bot", bo).fields[0].options] == ["Bo"]
    assert table.view(Viewer()).commands == ()
    for name, fields in (("remove", {"who": "Joe"}), ("bot", {"who": "Joe"}), ("auto", {})):
        with pytest.raises(Refused):
            table.command(name, fields, bo)
    table.command("always", {"order": "always evade"}, bo)
    assert table.view(bo).played["Bo"].orders == ("evade",)


def test_a_command_for_a_revision_or_a_question_that_has_gone_is_refused():
    table = duel()
    seen = table.view()
    table.type("pass")
    with pytest.raises(AlreadyAnswered):
        table.command("undo", revision=seen.revision)
    with pytest.raises(AlreadyAnswered):
        table.command("auto", question=seen.question.id)
    assert table.revision == seen.revision + 1


def test_an_edits_form_can_go_into_the_past():
    table = duel()
    table.type("punch", "evade")
    fields = {"who": "Joe", "amount": 50, "name": "until dawn"}
    shown = table.command("modifier", fields, before=2).amendment
    assert any(each.comes and "+ 50 until dawn" in each.text for each in shown.changes)
    table.command("amend accept")
    assert "Hit." in table.told()


def test_an_amendment_that_the_first_release_proposed_can_be_accepted():
    table = duel()
    table.type("pass")
    with table._store.writing() as fight:
        fight.journal.propose("2 amend 2 power up")
    assert "Joe powers up" in table.type("amend accept")


def test_amending_the_entry_that_tells_an_attack_amends_the_attack():
    table = duel()
    assert "Joe punches" not in table.type("punch")
    assert "Joe punches" in table.type("evade")
    table.type("amend 3 power up", "amend accept")
    assert "Joe punches" not in table.told()
    assert "Joe powers up" in table.told()


def test_undo_says_what_it_took_back_in_the_storys_words():
    table = duel()
    table.type("set joe hits -30")
    [note] = table.do("undo").notes
    assert "The GM changes Joe's Hits" in note
