"""The same small scene in each game: Ann and Bo, who are Heroes, against Boss and any others."""

import pytest

from kiai.encounter.loading import from_text
from kiai.errors import EncounterError
from tests.table.evening import Evening, combo, encounter_text, fireball, zt

_SHEETS = {
    "zt": lambda name, **keys: zt(name, hits=100, **keys),
    "combo": lambda name, **keys: combo(name, hp=100, **keys),
    "fireball": lambda name, **keys: fireball(name, hp=100, **keys),
}
every_game = pytest.mark.parametrize("system", _SHEETS)


def cast(system, *others, **changes):
    """Each of `others` is a foe's name and keys. `changes` has keys by a fighter's name."""
    sheets = [("Ann", {"side": "Heroes"}), ("Bo", {"side": "Heroes"}), ("Boss", {}), *others]
    return [
        {"name": name, **keys}
        if keys.get("bystander")
        else _SHEETS[system](
            name, **{"side": "Foes", "at": [n, 0], **keys, **changes.get(name, {})}
        )
        for n, (name, keys) in enumerate(sheets)
    ]


def stage(system, *others, changes=None, **tables):
    return Evening.of(system, *cast(system, *others, **(changes or {})), **tables)


def loaded(system, *others, changes=None, **tables):
    fighters = cast(system, *others, **(changes or {}))
    return from_text(encounter_text(system, *fighters, **tables), "scene")


def problem(system, *others, **tables):
    """The path and the words of its one error."""
    with pytest.raises(EncounterError) as error:
        loaded(system, *others, **tables)
    [only] = error.value.problems
    return only.path, only.message


def pass_until(table, is_there):
    """Everyone does nothing. Returns what was told."""
    since = table.revision
    for _ in range(300):
        if table.view().over or is_there():
            return table.told(since=since)
        table.do(table.view().question.default or "pass")
    raise AssertionError("It never came.")


def to_round(table, number):
    return pass_until(table, lambda: table.state.round >= number)


def to_turn_of(table, name):
    return pass_until(table, lambda: table.waiting_on == name and table.view().question.is_turn)


def names(view):
    return [each.name for each in view.fighters]
