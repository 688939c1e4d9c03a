"""A seat's revisions count only what it is shown: the same fight, with and without secrets."""

import shutil
from pathlib import Path
from random import Random
from unittest import mock

import pytest

from kiai.errors import AlreadyAnswered, Refused
from kiai.table.history import audiences
from kiai.table.seats import Viewer
from tests.powers.cast import GAMES, every_game, fight
from tests.table.evening import Evening, duel, zt

SLOW = {"zt": {"mental": 1}, "combo": {"agility": 1, "at": [9, 9]}, "fireball": {"dex": 1}}


def haunted(game):
    """Spy lurks on Bob's side, and passes without being asked."""
    sheets = [GAMES[game](name, side=name) for name in ("Ann", "Bob")]
    spy = GAMES[game]("Spy", side="Bob", hidden=True, **SLOW[game])
    plain, twin = (Evening.of(game, *sheets, *more) for more in ([], [spy]))
    twin.type("always spy pass")
    return plain, twin


def all_numbers(table, viewer, since):
    with table.reading() as fight:
        short = fight.story(viewer, 0, 2)
        earlier = short.left_out and fight.story(viewer, short.left_out[0], 2, short.left_out[1])
        stories = fight.story(viewer, since), short, earlier, fight.post(viewer)
        return fight.view(viewer), stories, fight.first_asked(viewer), fight.recap(viewer)


@every_game
def test_no_number_tells_of_a_lurker_or_of_the_gms_secret_lines(game):
    plain, twin = haunted(game)
    ann = plain.player("Ann")
    for line in (*["pass"] * 7, "narrate Rain.", "undo", "undo", "redo", "pass", "Ann: take back"):
        seats = {viewer: plain.view(viewer).revision for viewer in (ann, Viewer())}
        if line not in ("undo", "redo"):
            twin.type(f"set spy note plan {twin.revision}", "undo")
        for table in (plain, twin):
            table.type(line)
        for viewer, since in seats.items():
            assert all_numbers(twin, viewer, since) == all_numbers(plain, viewer, since), line
    assert twin.revision > plain.revision + 10


def test_a_secret_line_leaves_an_answer_and_a_command_good():
    table = duel()
    joe = table.player("Joe")
    table.type("narrate Rain.")
    shown = table.view(joe)
    table.type("always bo evade", "undo", "redo")
    assert table.look(joe, shown.revision) == (shown, table.story(joe, shown.revision))
    assert table.story(joe, shown.revision).taken_back_to is None
    with pytest.raises(Refused, match=f"from 0 to {shown.revision}"):
        table.story(joe, table.revision)
    with pytest.raises(AlreadyAnswered):
        table.command("sheet", {}, joe, revision=table.revision)
    table.command("sheet", {}, joe, revision=shown.revision)
    assert table.answer(shown.question.id, "pass", {}, joe).since == shown.revision
    table.type("undo")
    with pytest.raises(AlreadyAnswered):
        table.answer(shown.question.id, "pass", {}, joe)


def test_the_gm_keeps_their_own_numbers_in_a_line_typed_for_a_player():
    table = duel()
    table.type("always bo evade", "undo")
    view = table.view()
    assert table.do("Joe: pass", question=view.question.id).since == view.revision


def test_the_end_of_a_wait_for_the_gm_is_a_revision():
    table = Evening.of("zt", zt("Spy", 90, hidden=True), zt("Joe", 50), zt("Bo"))
    joe = table.player("Joe")
    waiting = table.view(joe)
    table.type("set spy note plan", "pass")
    now = table.view(joe)
    assert (waiting.waiting_on, now.waiting_on) == ("GM", "Joe")
    assert now.revision == now.question.id == waiting.revision + 1


def test_a_secret_edit_builds_no_view_for_each_side_that_it_leaves_alone():
    table = Evening.of("zt", *(zt(f"Thug {n}", side=f"Gang {n}") for n in range(20)))
    with mock.patch.object(audiences, "table_view", wraps=audiences.table_view) as built:
        table.type("set thug 7 note plan")
    assert 0 < built.call_count <= 6


def test_a_turn_that_passes_between_hidden_fighters_is_shown_to_their_sides_alone():
    spies = zt("Spy", 90, hidden=True, side="Joe"), zt("Mole", 70, hidden=True)
    table = Evening.of("zt", *spies, zt("Joe", 50, side="Joe"), zt("Bo"))
    seats = [table.player(name) for name in ("Joe", "Mole", "Bo")]
    before = [table.view(each).revision for each in seats]
    table.type("pass")
    gained = [table.view(each).revision - was for each, was in zip(seats, before, strict=True)]
    assert gained == [1, 1, 0]


def test_a_player_who_changes_sides_counts_on_and_learns_nothing_of_before():
    table = fight("zt")
    ann = table.player("Ann")
    table.type("always cy evade", "always bob evade", "always bob resist")
    before = table.view(ann).revision
    told = table.story(ann).entries
    table.type("set ann side Foes", "always cy resist", "always bob evade")
    *same, joins, order = table.story(ann).entries
    assert (same, joins.revision, order.revision) == (told, before + 1, before + 2)


@every_game
def test_whoever_follows_by_revisions_has_the_whole_story(game):
    random, table = Random(1), haunted(game)[1]
    followed = {viewer: (0, []) for viewer in (table.player("Ann"), table.player("Bob"), Viewer())}
    lines = [
        "auto",
        "pass",
        "pass",
        "undo",
        "redo",
        "set spy note {0}",
        "always ann evade",
        "amend",
    ]
    for step in range(60):
        line = random.choice(lines).format(step)
        try:
            if line == "amend":
                entry = random.choice(table.story().entries[-4:]).revision
                table.type(f"amend {entry} before narrate {step}", "amend accept")
            else:
                table.type(line)
        except Refused:
            continue
        for viewer, (since, entries) in followed.items():
            if random.random() < 0.7:
                view, news = table.look(viewer, since)
                kept = since if news.taken_back_to is None else news.taken_back_to
                entries = [each for each in entries if each.revision <= kept] + news.entries
                assert entries == table.story(viewer).entries, (step, line)
                followed[viewer] = view.revision, entries


def test_a_released_save_keeps_its_numbers_and_counts_on(tmp_path):
    save = Path(__file__).parents[2] / "frozen" / "2" / "zt-orders.kiai"
    table = Evening.open(shutil.copy(save, tmp_path))
    released = table.revision
    table.type(f"always {table.state.fighters[0].name} evade", "narrate Rain.")
    [told] = table.story(Viewer(), released).entries
    assert (told.revision, told.events[0].text) == (released + 1, "Rain.")
