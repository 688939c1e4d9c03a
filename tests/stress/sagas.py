"""A saga's lines and commands, from the GM and its players. A case is one campaign."""

import tempfile
from pathlib import Path
from random import Random

import msgspec

from kiai.errors import KiaiError
from kiai.saga import archive
from kiai.saga.saga import Saga
from kiai.saga.seats import THE_GM
from tests.saga.campaign import PLAIN, Campaign
from tests.stress.lines import brief_unattended_play
from tests.stress.mangling import mangled
from tests.stress.running import noting
from tests.stress.typist import Typist, fields_for

LINES = 40


def case(number, tally):
    random, tried = Random(number), []
    with tempfile.TemporaryDirectory() as scratch, noting(lambda: tried[:-6:-1]):
        saga = Campaign.of(Path(scratch), random.choice(list(PLAIN)), seed=number)
        saga.type("xp party 200") if "xp" in (each.verb for each in saga.view().commands) else None
        for _ in range(LINES):
            before = saga.view()
            try:
                _anything(random, saga, before, tried)
                tally["accepted"] += 1
            except KiaiError:
                assert saga.view() == before, "a refusal changed the saga"
                tally["refused"] += 1
            for character in (view := saga.view()).characters:
                assert character.xp >= 0
                assert all(0 <= each.now <= each.max for each in character.meters.values())
            msgspec.json.encode(view)
        archive.export(saga.folder, file := Path(scratch, "saga.zip"))
        archive.restore(file, copy := Path(scratch, "copy"), "copy")
        with Saga(copy).reading() as reader:
            assert reader.view(THE_GM) == view
        tally["episodes"] += len(view.episodes)


def _anything(random, saga, view, tried):
    if random.random() < 0.1:
        tried.append("an episode")
        _play_an_episode(random, saga, tried)
        return
    names = [each.name for each in view.characters]
    viewer = saga.player(random.choice(names)) if names and random.random() < 0.3 else THE_GM
    offer = random.choice(saga.view(viewer).commands or view.commands)
    fields = fields_for(random, offer)
    sheet = {"name": random.choice(["Cy", "Smith, John", "party"]), **PLAIN[view.system]}
    if random.random() < 0.5:
        tried.append((offer.verb, fields))
        saga.command(offer.verb, fields, viewer, files=lambda _: sheet)
    else:
        line = " ".join([offer.verb, *map(str, fields.values())])
        tried.append(line := mangled(random, line) if random.random() < 0.25 else line)
        saga.do(line, viewer, files=lambda _: sheet)


def _play_an_episode(random, saga, tried):
    """With whatever a GM might do in it, for `record` to make sense of."""
    typist = Typist(random, table := saga.fight())
    with brief_unattended_play():
        for line in (*[None] * 8, "end party", "end"):
            tried.append(line := line or typist.line())
            try:
                table.do(line)
            except KiaiError:
                continue
    if random.random() < 0.5:
        tried.append(line := random.choice(["record 10", "record", "discard"]))
        saga.do(line)
