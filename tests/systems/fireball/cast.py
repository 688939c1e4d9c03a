"""Plain fighters, and a scene in which they act in the order given."""

from kiai.encounter.walk import Walk
from kiai.kernel.events import Seat
from kiai.kernel.fight import Fight
from kiai.kernel.schema import type_info
from kiai.kernel.state import REMOVED
from tests.scene import Scene

BOMB = {"name": "Fusion Bomb", "stages": ["3d6x10", "1d6x100", "2d6x100"]}
LIGHTNING = {"name": "Infinite Lightning", "stages": ["4d6x10", "1d6x100"]}


def fighter(name, **keys):
    """Four actions a round, and no bonus to any roll."""
    return {"name": name, "hp": 1000, "ki": 500, "dex": 40, "strike": 0, "dodge": 0} | keys


def kaku(**keys):
    return fighter("Kaku", **keys)


def shin(**keys):
    return fighter("Shin", **keys)


def neo_cell(**keys):
    return fighter("Neo Cell", **{"specials": [BOMB]} | keys)


def scene(*fighters, **rules):
    return Scene("fireball", *fighters, dice=range(20, 20 - len(fighters), -1), rules=rules)


def passes(s, count):
    for _ in range(count):
        s.play("pass")


def heard_by(s, side):
    return "\n".join(event.text for event in Seat(side=side).hears(s.fight.events))


def resume(s, *dice):
    """Play on after a GM's edit."""
    s.script.rolls.extend(dice)
    s.fight = Fight(s.fight.system, s.state, s.script, [])
    s.fight.advance()
    assert not s.script.rolls
    return s.told


def remove(s, name):
    s.fight.take_out(s[name], REMOVED)
    return resume(s)


def arrive(s, keys, initiative):
    system = s.fight.system
    sheet = Walk().read(keys, type_info(system.sheet))
    [newcomer] = system.add_fighters(s.state, sheet, [sheet.name])
    s.script.rolls.append(initiative)
    system.admit(s.fight, newcomer)
