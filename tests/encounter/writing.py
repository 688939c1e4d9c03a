"""Small encounter files, with one thing changed."""

import pytest

from kiai.encounter.loading import from_text
from kiai.errors import EncounterError

STATS = "mental = 5\nphysical = 5\ncombat = 5\nmove = 5\n"


def fighter(name, keys="", stats=STATS):
    return f"[[fighter]]\nname = '{name}'\n{keys}\n{stats}"


def duel(joe="", top="", system="zt"):
    """Joe, whose own keys start on line 5, against Bo."""
    stats = {"zt": STATS, "combo": "", "fireball": "race = 'Human'\n"}[system]
    return f"system = '{system}'\n{top}\n{fighter('Joe', joe, stats)}{fighter('Bo', '', stats)}"


def start(text, **options):
    return from_text(text, "fight.toml", **options).start()


def joe(keys):
    return start(duel(keys)).fighters[0].sheet


def refusal(text, **options):
    with pytest.raises(EncounterError) as caught:
        start(text, **options)
    return str(caught.value)
