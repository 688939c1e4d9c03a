import pytest

from kiai.encounter.sheets import tables_from
from kiai.errors import EncounterError
from tests.systems.combo.cast import ann, bob, cy, scene

CANNON = "Special Beam Cannon"


def charged(ability, charges, **keys):
    fight = scene(ann(abilities=[ability], **keys), bob(hp=50))
    fight["Ann"].charges = charges
    return fight


def test_the_kamehameha_follows_a_power_up_and_doubles_before_tough():
    fight = scene(ann(abilities=["Kamehameha"]), bob())
    assert "needs 1 charge from Power Up, and Ann has 0" in fight.refusal("kamehameha bob")
    fight.play("power up")
    assert "takes the whole turn" in fight.refusal("kamehameha bob")
    fight.play("pass")
    fight.play("pass")
    told = fight.play("kamehameha bob", [4, 4, 3])
    assert "4 (Chi 2 + 2 at full power) x 2 degrees x 2 Kamehameha - 2 Tough = 14" in told
    assert "[house rule: greater-actions]" in told
    assert (fight["Ann"].ep, fight["Ann"].charges, fight.waiting_on) == (12, 0, "Bob")


def test_the_special_beam_cannon_takes_two_charges_and_ignores_tough():
    assert "needs 2 charges" in charged(CANNON, 1).refusal("special beam cannon")
    fight = charged(CANNON, 2, energy_attack=1)
    fight.play("special beam cannon", [3, 3, 1])
    assert (fight["Bob"].hp, fight["Ann"].ep, fight["Ann"].charges) == (42, 10, 0)


def test_a_miss_costs_the_same():
    fight = charged("Kamehameha", 2)
    fight.play("unleash", [1, 1, 1])
    assert (fight["Bob"].hp, fight["Ann"].ep, fight["Ann"].charges) == (50, 12, 1)


def test_an_energy_ability_needs_the_ep_and_the_range():
    assert "costs 8 EP, and Ann has 7" in charged("Kamehameha", 1, ep=7).refusal("kamehameha")
    assert "reaches 10" in charged("Kamehameha", 1, at=[-10, 0]).refusal("kamehameha bob")


def test_spirited_attack_is_a_move_and_a_combat_with_spirit_as_bonus_dice():
    fight = scene(ann(spirit=3, abilities=["Spirited Attack"]), bob(at=[4, 0]))
    assert "Ann moves 3 spaces" in fight.play("spirited attack bob")
    assert "2D+3B (with +3B Spirited Attack)" in fight.play("stand", [1] * 5, [1, 1])
    assert (fight["Ann"].ep, fight.waiting_on) == (16, "Bob")


def test_a_table_can_take_a_bundled_abilitys_bonus_dice_away():
    plain = {"name": "Spirited Attack", "bonus_dice": "None"}
    fight = scene(ann(spirit=3, abilities=["Spirited Attack"]), bob(at=[4, 0]), ability=[plain])
    assert (
        next(a for a in fight.state.powers.greater if a.name == "Spirited Attack").bonus_dice
        is None
    )


def test_spirited_attack_reaches_only_as_far_as_a_move():
    fight = scene(ann(abilities=["Spirited Attack"]), bob(at=[5, 0]))
    assert "cannot bring Ann to a free space next to Bob" in fight.refusal("spirited attack")
    assert "cannot bring Ann" in fight.why_not_offered("rush")


def test_teleport_attack_goes_to_any_space_beside_the_target_and_allows_no_escape():
    fight = scene(ann(abilities=["Teleport Attack"]), bob(at=[30, 0]))
    assert "next to the target" in fight.refusal("teleport attack bob 28 0")
    assert "leaves Bob no escape" in fight.play("teleport attack bob 31 0", [2, 2], [1, 1])
    assert (fight["Ann"].at, fight["Ann"].ep, fight["Bob"].hp) == ((31, 0), 14, 18)


def test_a_teleport_into_someone_hidden_fails_and_finds_them():
    lurker = cy(side="Bob", at=[6, 0], hidden=True)
    fight = scene(ann(abilities=["Teleport Attack"]), bob(at=[5, 0]), lurker)
    assert "Ann finds Cy in the way" in fight.play("teleport attack bob 6 0")
    assert (fight["Ann"].at, fight["Ann"].ep, fight.waiting_on) == ((0, 0), 14, "Bob")


def test_with_no_grid_a_combat_ability_needs_no_space():
    fight = scene(ann(abilities=["Teleport Attack"]), bob(at=[9, 9]), rules={"grid": "none"})
    assert "appears" not in fight.play("teleport attack", [2, 2], [1, 1])
    assert fight["Bob"].hp == 18


def test_a_table_changes_only_the_keys_that_it_gives():
    change = {"name": "kamehameha", "charges": 0, "damage_times": 3}
    fight = scene(ann(abilities=["Kamehameha"]), bob(), ability=[change])
    fight.play("kamehameha", [2, 2, 2])
    assert (fight["Bob"].hp, fight["Ann"].ep) == (10, 12)


def test_a_table_adds_an_energy_ability():
    beam = {"name": "Tri-Beam", "kind": "energy", "ep": 5, "bonus_dice": "spirit"}
    fight = scene(ann(abilities=["tri-beam"]), bob(), ability=[beam])
    assert "Tri-Beam for 5 EP" in fight.play("tri-beam bob", [3, 3, 1, 1])
    assert fight["Bob"].hp == 18
    assert tables_from(fight.state.powers.entries()) == {"ability": [beam]}


def test_a_table_adds_a_combat_ability_which_stays_put_unless_told():
    fang = {"name": "Wolf Fang Fist", "kind": "combat", "test_dice": 2}
    far = scene(ann(abilities=[fang["name"]]), bob(at=[2, 0]), ability=[fang])
    assert "cannot bring Ann" in far.refusal("wolf fang fist")
    fight = scene(ann(abilities=[fang["name"]]), bob(), ability=[fang])
    fight.play("wolf fang fist")
    assert "Ann rolls 4D" in fight.play("stand", [1] * 4, [1, 1])


@pytest.mark.parametrize(
    ("tables", "reason"),
    [
        ([{"name": "Solar Flare"}], "A new ability needs a kind"),
        ([{"name": "Warrior Instincts I", "ep": 1}], "Only Greater Actions can be changed"),
        ([{"name": "Kamehameha", "bodies": 3}], 'nothing for an ability of the kind "energy"'),
        ([{"name": "Kamehameha", "charges": 3}], "charges"),
        ([{"name": "Kamehameha"}, {"name": "kamehameha"}], "is there twice"),
    ],
)
def test_a_wrong_table_is_refused(tables, reason):
    with pytest.raises(EncounterError, match=reason):
        scene(ann(), bob(), ability=tables)
