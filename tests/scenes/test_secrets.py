"""Two encounters that differ only in what has not yet happened look the same to every player."""

from random import Random

import pytest

from kiai.bots.random_bot import RandomBot
from kiai.encounter.loading import from_tables
from kiai.errors import EncounterError
from kiai.systems import SYSTEMS
from kiai.table.seats import Viewer
from kiai.web.render.replays import replay
from tests.stress.inventing import invent
from tests.table.evening import Evening
from tests.table.output.test_hidden import by_name, seen_by


def with_a_future(random, tables):
    """The stranger's side has a secret goal, and so nobody who is there knows of it."""
    sheets, late = list(tables["fighter"]), random.choice(["round 40", "the GM says"])
    for name, side in (("Stranger", "Strangers"), ("Friend", sheets[0].get("side"))):
        sheet = random.choice(tables["fighter"]) | {"name": name, "enters": late, "count": 2}
        sheet |= {"side": side or "Strangers", "at": [random.randint(-30, 30), 25]}
        sheets.insert(random.randint(0, len(sheets)), sheet)
    cue = {"name": "Doom", "when": late, "who": "everyone", "damage": "3d6", "say": "Doom!"}
    goal = {"side": "Strangers", "when": "after Doom", "secret": True}
    return tables | {
        "fighter": sheets,
        "cue": [cue, *tables.get("cue", ())],
        "goal": [goal, *tables.get("goal", ())],
    }


def everything_seen(table, name):
    viewer = table.player(name) if name else Viewer()
    with table.reading() as fight:
        return seen_by(table, name), table.revision, fight.recap(viewer), fight.conditions(viewer)


@pytest.mark.parametrize("system", SYSTEMS.entries.values(), ids=SYSTEMS.entries)
def test_players_receive_nothing_of_what_is_to_come(system):
    compared = 0
    for seed in range(14):
        tables = invent(random := Random(seed), system, fighters=3, scenes=seed % 2)[1]
        try:
            encounters = [
                from_tables(each, "twin") for each in (tables, with_a_future(random, tables))
            ]
        except EncounterError:  # a newcomer was put outside the ring
            continue
        plain, fated = (Evening.new(each, seed=seed) for each in encounters)
        seats, bot = [None, *(each.name for each in plain.state.standing()[:2])], RandomBot(seed)
        for _ in range(12):
            if plain.state.over or not {"Stranger 1", "Friend 1"} <= set(fated.view().waiting):
                break
            for name in seats:
                assert everything_seen(plain, name) == everything_seen(fated, name), seed
            verb = bot(plain.state, question := plain.state.question)
            fields, compared = by_name(plain.state, question, verb), compared + 1
            for table in (plain, fated):
                table.answer(table.view().question.id, verb.word(), fields)
        else:
            with fated.reading() as fight:
                page = replay(fight, Viewer(), 0)
            assert not any(word in page for word in ("Stranger", "Friend", "Doom"))
    assert compared > 60
