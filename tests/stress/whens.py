"""What a scene waits for, with slips in it. A case reads one, and plays it if it is accepted."""

from random import Random

from kiai.encounter.checking import check
from kiai.encounter.loading import from_tables
from kiai.errors import EncounterError
from kiai.systems import SYSTEMS
from tests.stress import fights
from tests.stress.mangling import mangled
from tests.stress.running import noting
from tests.stress.staging import Stager
from tests.stress.trials import PLAIN


def case(number, tally):
    random = Random(number)
    system = random.choice(list(SYSTEMS.entries.values()))
    names = "Salt and Pepper", "Round Table", "Niagara Falls"
    sheets = [{"name": name, **PLAIN[system.id]} for name in names]
    stager = Stager(random, system, {"fighter": sheets})
    when = mangled(random, stager.when()) if random.random() < 0.8 else stager.when()
    tables = {
        "system": system.id,
        "fighter": sheets,
        "zone": [stager.zone(name, ring=False) for name in stager.zones],
        "cue": [{"name": name, "when": "round 2", "say": "Now."} for name in stager.cues],
    }
    match random.randrange(3):
        case 0:
            sheets[0]["enters"] = when
        case 1:
            tables["cue"].append({"name": "It", "when": when, "say": "Then."})
        case _:
            tables["goal"] = [{"side": names[0], "when": when}]
    with noting(tables):
        try:
            encounter = from_tables(tables, "scene")
        except EncounterError:
            tally["refused"] += 1
            return
        check(encounter)
        fights.play(encounter, random, thorough=False)
        tally["accepted"] += 1
