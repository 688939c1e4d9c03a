"""The bundled self-destruction, piercing beam and gathered bomb."""

from tests.scenes.stage import every_game, pass_until, stage, to_turn_of

_FULL = {"zt": {"now": {"pool": 30}}, "combo": {"ep": 60}, "fireball": {}}


def knowing(system, technique, *others, **keys):
    changes = {"Ann": {"techniques": [technique], **_FULL[system]}}
    table = stage(system, *others, changes=changes, **keys)
    table.type("modifier ann +500")
    return table


def use(table, line):
    """It returns once the action has played out."""
    since = table.revision
    pass_until(table, lambda: table.waiting_on == "Ann" and _can_use(table))
    table.type(line)
    pass_until(table, lambda: table.view().question.is_turn)
    return table.told(since=since)


def _can_use(table):
    return any(each.verb == "use" and not each.reason for each in table.view().question.offers)


@every_game
def test_a_self_destruction_kills_its_user(system):
    table = knowing(system, "Final Ember")
    assert "Ann does not survive it" in use(table, "use final ember")
    assert table["Ann"].conditions == ("dead",)
    assert table.health("Boss") < 100


@every_game
def test_a_piercing_beam_is_gathered_and_strikes_whoever_is_with_the_target(system):
    kid = "Kid", {"bystander": True, "health": 5, "with": "Boss"}
    table = knowing(system, "Corkscrew Ray", kid, ("Guard", {}))
    assert "it is ready" in use(table, "use corkscrew ray boss")
    assert not table["Kid"].out
    use(table, "use corkscrew ray boss")
    assert table["Kid"].out


@every_game
def test_a_stun_spoils_what_is_being_gathered(system):
    table = knowing(system, "Harvest Star")
    first = use(table, "use harvest star boss").splitlines()
    [gathers] = [line for line in first if "gathers" in line]
    table.type("condition ann stunned", "clear ann stunned")
    to_turn_of(table, "Ann")
    assert gathers in use(table, "use harvest star boss")
