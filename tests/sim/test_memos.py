"""A tactician that remembers its answers plays exactly as one that works each out afresh."""

from random import Random

import pytest
from msgspec.structs import replace

from kiai import load, simulate
from kiai.contract.memo import Memo
from kiai.encounter.loading import from_tables
from kiai.kernel.scenes.script import Script
from kiai.systems import SYSTEMS
from tests.fights import EXAMPLES
from tests.stress import inventing


def check(encounters, fights, monkeypatch):
    def played():
        return [replace(simulate(each, fights, seed=1), seconds=0) for each in encounters]

    monkeypatch.setattr("kiai.bots.unattended.DECISIONS_PER_FIGHTER", 40)
    # A matchup equals only itself, and one that an earlier test left may have been made anew since.
    monkeypatch.setattr("kiai.systems.zt.tactics.appraising._MATCHUPS", Memo())
    remembering = played()
    keep = Memo.keep

    def agrees(memo, key, fresh):
        assert dict.get(memo, key, fresh) == fresh
        return keep(memo, key, fresh)

    monkeypatch.setattr(Memo, "get", lambda memo, key: None, raising=False)
    monkeypatch.setattr(Memo, "keep", agrees)
    monkeypatch.setattr(Script, "duties", property(lambda script: {}), raising=False)
    assert played() == remembering


def test_in_the_examples(monkeypatch):
    check([load(name) for name in EXAMPLES], 8, monkeypatch)


@pytest.mark.parametrize("system", SYSTEMS.entries.values(), ids=SYSTEMS.entries)
def test_in_invented_encounters(system, monkeypatch):
    made = (inventing.invent(Random(seed), system, wild=0, fighters=3)[1] for seed in range(50))
    check([from_tables(each, "invented") for each in made], 3, monkeypatch)
