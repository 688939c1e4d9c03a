"""Encounter files, whole and damaged. A case reads one, and checks it if it is accepted."""

import tomllib
from random import Random

import msgspec
import tomli_w

from kiai.encounter import files
from kiai.encounter.checking import check
from kiai.encounter.loading import from_text
from kiai.errors import EncounterError
from kiai.systems import SYSTEMS
from tests.stress import invariants
from tests.stress.inventing import Inventor
from tests.stress.mangling import damage, mangled
from tests.stress.running import noting

EXAMPLES = [file.read_text("utf-8") for file in files.examples().values()]


def contents(random):
    """The bytes of a file."""
    if random.random() < 0.3:
        tables = tomllib.loads(random.choice(EXAMPLES))
    else:
        system = random.choice(list(SYSTEMS.entries.values()))
        tables = Inventor(random, random.choice([0, 0.05, 0.5])).tables(system, 2)
    harm = random.choices(["none", "values", "text", "bytes"], [3, 4, 3, 0.5])[0]
    if harm == "values":
        damage(random, tables)
    text = tomli_w.dumps(tables)
    if harm == "text":
        text = mangled(random, text.replace("\n", " \n"))
    if harm != "bytes":
        return text.encode()
    data = text.replace("\n", random.choice(["\n", "\r\n", "\r"])).encode(
        random.choice(["utf-8-sig", "utf-16", "cp1252"]), "replace"
    )
    return data[: random.choice([None, random.randrange(len(data))])]


def case(number, tally):
    data = contents(Random(number))
    with noting(data):
        try:
            encounter = from_text(files.decode(data, "fight.toml"), "fight.toml")
        except EncounterError as error:
            refusal = str(error)
        else:
            msgspec.json.encode(check(encounter))
            invariants.check_state(encounter.system, encounter.start())
            invariants.check_storing(encounter.system, encounter.start())
            tally["files accepted"] += 1
            return
        assert refusal.startswith("fight.toml"), refusal
        tally["files refused"] += 1
