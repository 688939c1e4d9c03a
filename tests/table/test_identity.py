"""Nothing at a table points at a fighter, an effect or a move by its name, place or wording."""

from random import Random

import pytest

from kiai.table.seats import THE_GM
from tests.fights import encounter
from tests.table.evening import Evening, combo, duel, fireball, zt

SHOWDOWNS = "showdown-zt", "showdown-combo", "showdown-fireball"


def brawl():
    """They act in this order."""
    heroes = zt("Ann", 70, side="Heroes"), zt("Bo", 45, side="Heroes")
    return Evening.of("zt", *heroes, zt("Masked Man", 20, side="Foes"), zt("Thug", 1, side="Foes"))


@pytest.mark.parametrize(
    ("system", "make", "order"),
    [("zt", zt, "punch"), ("combo", combo, "move toward"), ("fireball", fireball, "punch")],
)
def test_an_order_keeps_its_target_when_two_swap_names(system, make, order):
    def played(*renames):
        foes = (make(name, side="Foes") for name in ("Masked Man", "Thug"))
        table = Evening.of(system, make("Ann"), *foes)
        table.type(f"always ann {order} masked man", *renames)
        while table.revision < 10 + len(renames) and not table.view().over:
            table.type("auto")
        events = (event for told in table.story().entries for event in told.events)
        return table, [fact for event in events for fact in event.facts]

    swap = "set masked man name X", "set thug name Masked Man", "set x name Thug"
    (renamed, facts), (_, as_ordered) = played(*swap), played()
    assert "Ann follows a standing order" in renamed.told()
    assert facts == as_ordered
    assert renamed.view().played["Ann"].orders == (f"{order} Thug",)


def test_an_order_does_not_tell_the_new_name_of_one_who_has_hidden():
    table = brawl()
    table.type("always bo punch masked man", "hide masked man", "set masked man name Bardo")
    assert table.view(table.player("Bo")).played["Bo"].orders == ("punch masked man",)


@pytest.mark.parametrize("typed", ["next punch thug", "cancel orders", "always punch thug"])
def test_the_order_box_takes_each_line_that_the_manual_gives(typed):
    table = brawl()
    table.type("always bo evade")
    table.command("always", {"who": "Bo", "order": typed})
    assert table.view().played["Bo"].all_orders == (
        [] if "cancel" in typed else [typed, "always evade"]
    )


def test_either_of_two_modifiers_with_no_name_can_be_lifted():
    table = duel()
    table.type("modifier joe +2", "modifier joe -1 to attack", "modifier joe +2")
    [_, lifted] = next(each for each in table.view().commands if each.verb == "clear").fields
    assert "GM's modifier (-1 attack)" in lifted.suggestions
    table.type("clear joe GM's modifier (+2 all)")
    assert table["Joe"].conditions == ("GM's modifier (-1 attack)", "GM's modifier (+2 all)")
    assert "Which" in table.refusal("clear joe GM's modifier")
    table.type("clear joe -1")
    assert table["Joe"].conditions == ("GM's modifier (+2 all)",)


def test_a_group_is_what_a_count_made():
    androids = (zt(f"Android {number}", side="Foes") for number in (16, 17, 18))
    table = Evening.of("zt", zt("Ann"), *androids, zt("Guard", count=2, side="Foes"))
    table.type("add 2 guards", "set guard 2 name Bardo")
    groups = [each.group for each in table.view().fighters]
    assert groups[:4] == [None] * 4
    assert groups[4] == groups[5] != groups[6] == groups[7] is not None


def test_whoever_is_added_after_an_undo_is_someone_else():
    table = duel()
    table.type("add Guard like=bo")
    first = table["Guard"].key
    table.type("undo", "add Guard like=bo")
    assert table["Guard"].key != first


def test_a_rename_from_outside_is_no_line_and_a_later_title_stands_over_it():
    table = duel()
    table.type("title First", "narrate Dust.")
    table.rename("Kept")
    table.type("undo", "undo")
    assert table.view().title == "Kept"
    table.type("title Last")
    assert table.view().title == "Last"
    table.type("undo")
    assert table.view().title == "Kept"


def test_a_defection_that_is_taken_back_takes_no_earlier_move_with_it():
    table = brawl()
    ann = table.player("Ann")
    table.type("pass", "pass", "pass", "pass")
    before = table.told()
    assert 'take back their "defect"' in table.type("defect", "take back", viewer=ann)
    table.type("allow take back")
    assert (table.told(), table.waiting_on) == (before, "Ann")


def test_each_of_two_requests_is_answered():
    table = brawl()
    ann, bo = table.player("Ann"), table.player("Bo")
    table.type("pass", "pass")
    table.type("take back", viewer=ann), table.type("take back", viewer=bo)
    table.type("allow take back bo")
    assert [each.name for each in table.view().requests] == ["Ann"]
    table.type("pass"), table.type("take back", viewer=bo)
    assert 'Bo\'s "pass" is taken back too' in table.type("allow take back")
    assert "taken back too" in table.told(bo)
    assert (table.waiting_on, table.view().requests) == ("Ann", ())


def test_a_request_outlasts_a_reaction_and_still_names_its_own_move():
    table = brawl()
    table.type("pass", "pass"), table.type("take back", viewer=table.player("Ann"))
    table.type("punch ann", "evade", "allow take back")
    assert table.waiting_on == "Ann"
    assert "passes" not in table.told()


@pytest.mark.parametrize("name", [*SHOWDOWNS, "tank-chase", "warlord"])
def test_every_seat_is_told_the_same_figure_for_every_blow(name):
    table = Evening.new(encounter(name), seed=Random(name).randrange(100))
    table.play_out()
    seats = [THE_GM, table.player("spectator"), table.player(table.view().fighters[0].name)]
    with table.reading() as fight:
        briefs = [fight.briefly(each, fight.story(each, 0)) for each in seats]
        recaps = [fight.recap(each) for each in seats]
    figures = [
        [
            p.text
            for told in brief.entries
            for e in told.events
            for p in e.parts
            if p.style == "damage"
        ]
        for brief in briefs
    ]
    assert figures[0] == figures[1] == figures[2] != []
    assert recaps[0] == recaps[1] == recaps[2]
