"""A fighter looks the same everywhere, for good."""

from typing import get_args
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

from kiai.errors import NoSuchLink
from kiai.kernel import looks
from kiai.kernel.scenery import PLACES
from kiai.web.render.art import drawing, figure_path, place_path
from tests.saga.campaign import Campaign, every_game
from tests.scenes.stage import stage


def test_a_name_has_the_look_that_it_has_always_had():
    assert str(looks.usual_look("Rook", "Saiyan")) == (
        "body person, build sturdy, skin dark, hair curls, hair color black, cl"
        "othes suit, color teal, trim gold, extras tail"
    )


@every_game
def test_a_look_outlasts_a_rename_in_a_fight_and_in_the_saga(tmp_path, system):
    saga = Campaign.of(tmp_path, system)

    def looks_in_a_fight(*lines):
        view = saga.fight(*lines, "end party").view()
        saga.type("record")
        return [each.look for each in view.fighters]

    before = looks_in_a_fight("set rook name Raven")
    saga.type("set bo name Robot")
    assert looks_in_a_fight() == before


@every_game
def test_a_form_changes_the_hair_and_a_great_ape_towers(system):
    table = stage(system, changes={"Ann": {"size": 0.8, "look": {"hair": "Bob"}}})
    assert (table["Ann"].size, table["Ann"].look.hair) == (0.8, "bob")
    table.type("set ann form kaio ken", "set bo form great ape")
    assert (table["Ann"].size, table["Ann"].look.hair) == (0.8, "flame")
    assert (table["Bo"].size > 3, table["Bo"].look.body) == (True, "ape")


@every_game
def test_an_object_a_zone_and_a_place_are_added_in_mid_fight(system):
    table = stage(system)
    table.type("add object Old oak health=30", "add zone Lava", "set scene backdrop alley")
    view = table.view(table.player("Ann"))
    assert (table["Old oak"].look.body, table.health("Old oak")) == ("tree", 30)
    assert (view.zones[0].name, view.backdrop.place) == ("Lava", "dark alley")
    assert "before the fight starts" in table.refusal("set scene backdrop mine.png")
    table.type("undo 3")
    assert (len(table.view().in_order), table.view().zones) == (3, ())


def test_every_part_and_place_is_drawn_and_no_address_draws_anything_else():
    usual = looks.usual_look("Rook")
    parts = {"body": looks.Body, "hair": looks.Hair, "clothes": looks.Clothes, "skin": looks.Skin}
    every = [replace(usual, **{key: each}) for key in parts for each in get_args(parts[key])]
    every += [replace(usual, extras=(each,)) for each in get_args(looks.Extra)]
    drawn = {drawing(figure_path(look, "poses")) for look in set(every)}
    assert len(drawn) == len(set(every))
    drawn |= {drawing(place_path(name, part)) for name in PLACES for part in ("sky", "ground")}
    assert all(len(ElementTree.fromstring(each)) for each in drawn)
    for path in (figure_path(usual, "face", '"><script>'), "place/moon/sky", "figure/a.b/face"):
        with pytest.raises(NoSuchLink):
            drawing(path)
