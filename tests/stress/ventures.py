"""Invented adventures and tournaments, with a GM who meddles. A case is one of each."""

import tempfile
from pathlib import Path
from random import Random

import msgspec
import tomli_w

from kiai.encounter.adventure_files import load_adventure
from kiai.encounter.loading import from_tables
from kiai.errors import KiaiError
from kiai.saga import archive
from kiai.saga.tournaments import Terms
from kiai.systems import SYSTEMS
from tests.saga.campaign import PLAIN, Campaign
from tests.saga.test_adventures import written
from tests.saga.test_between_fights import all_that_reaches
from tests.saga.test_tournaments import open_table
from tests.stress.inventing import invent
from tests.stress.lines import brief_unattended_play
from tests.stress.mangling import damage, mangled
from tests.stress.running import noting

MEDDLING_STEPS, MOST_STEPS = 25, 400
MEDDLING = [
    *["undo", "undo 3", "redo", "discard", "reopen", "record", "companion", "rest party"],
    *["away Rook", "back party", "retire Bo", "revive party", "set Rook health 0", "bot Bo"],
    *["set Bo name Warden", "grow party", "take Rook key", "by hand 2", "by hand 3", "choose 9"],
]
IN_A_FIGHT = ["auto", "auto", "auto", "kill Rook", "remove Bo", "flee", "undo", "change sides"]
GIFTS = ["Key", "2 Senzu Beans", "Solar Flare", "Great Ape"]


def _scene(random, system, place, count):
    """It leads to the next, so that every one is reached and there is a way out."""

    def anywhere():
        return f"s{random.randrange(count)}"

    def choice(to):
        more = [{}, {"needs": "Key"}, {"check": f"{system.skills[0]} 9", "failed": anywhere()}]
        return {"text": f"Way {place}", "next": to} | random.choice(more)

    scene = {
        "name": f"s{place}",
        "text": f"Scene {place} of it.",
        "gives": random.sample(GIFTS, random.randrange(3)),
        "rest": random.random() < 0.3,
        "level" if system.growth.levelling else "xp": random.randrange(3),
    }
    onward, kind = {"next": f"s{place + 1}"} if place + 1 < count else {}, random.random()
    if kind < 0.35 and onward:
        plain = {"text": "On", **onward}
        return scene | {"choices": [plain, *(choice(anywhere()) for _ in range(2))]}
    if kind < 0.85:
        key = "fight" if kind < 0.7 else "tournament"
        return scene | onward | {key: "foes.toml"} | random.choice([{}, {"failed": anywhere()}])
    return scene | onward


def _files(random, system):
    count = random.randint(1, 6)
    scenes = [_scene(random, system, place, count) for place in range(count)]
    plot = {"system": system.id, "title": "It", "scene": scenes}
    harm = random.choices(["none", "values", "text"], [6, 2, 2])[0]
    if harm == "values":
        damage(random, plot)
    text = tomli_w.dumps(plot)
    return {
        "adventure.toml": mangled(random, text.replace("\n", " \n")) if harm == "text" else text,
        "foes.toml": tomli_w.dumps(invent(random, system, fighters=random.randint(2, 4))[1]),
    }, harm == "none"


def _attempt(saga, line, tried):
    before = saga.view()
    tried.append(line)
    try:
        saga.do(line)
    except KiaiError:
        assert saga.view() == before, "a refusal changed the saga"


def _finish_the_fight(random, table, tried):
    with brief_unattended_play():
        for line in random.sample(IN_A_FIGHT, 3):
            tried.append(line)
            try:
                table.do(line)
            except KiaiError:
                continue
        if not (view := table.view()).over:
            [end] = [each for each in view.commands if each.verb == "end"]
            sides = [each.value for each in end.fields[0].options]
            table.command("end", {"winner": random.choice([None, *sides, *sides])})


def _take_a_step(random, saga, tried):
    """With a living party, there is always one to take."""
    if table := open_table(saga):
        _finish_the_fight(random, table, tried)
    choices = saga.view().scene.choices if saga.view().scene and not table else []
    ways = [f"choose {n}" for n, each in enumerate(choices, 1) if not each.reason]
    return random.choice(ways or ["go on"])


def _play(random, saga, tally, kind, *, is_whole=False):
    tried, read = [], set()
    with noting(lambda: tried[:-12:-1]):
        for step in range(MOST_STEPS):
            if step == MEDDLING_STEPS:
                for line in ("discard", "back Rook", "revive Rook"):
                    _attempt(saga, line, tried)
            if not (view := saga.view()).onward and step >= MEDDLING_STEPS:
                break
            read |= {view.scene.text} if view.scene else set()
            if step >= MEDDLING_STEPS:
                if saga["Rook"].dead and not open_table(saga):
                    saga.do("revive Rook")
                tried.append(line := _take_a_step(random, saga, tried))
                saga.do(line)
            elif random.random() < 0.4:
                _attempt(saga, random.choice(MEDDLING), tried)
            else:
                _attempt(saga, _take_a_step(random, saga, tried), tried)
            tally[f"{kind}: steps"] += 1
            if is_whole and step < 5 and (scene := saga.view().scene):
                told = all_that_reaches(saga, saga.player("Rook"))
                unread = {f"Scene {n} of it." for n in range(6)} - read - {scene.text}
                assert not [each for each in unread if each in told]
        tally[f"{kind}: {'ended' if not view.onward else 'met the cap'}"] += 1
        archive.export(saga.folder, file := saga.folder.with_suffix(".zip"))
        archive.restore(file, copy := saga.folder.with_name("copy"), "copy")
        assert msgspec.json.encode(Campaign(copy).view()) == msgspec.json.encode(saga.view())


def _an_adventure(random, system, folder, tally):
    files, is_whole = _files(random, system)
    saga = Campaign.of(folder, system.id)
    with noting(files):
        try:
            saga.take_on(load_adventure(written(folder, files)), has_gm=random.random() < 0.5)
        except KiaiError:
            tally["adventures: refused"] += 1
            return
        _play(random, saga, tally, "adventures", is_whole=is_whole)


def _a_tournament(random, system, folder, tally):
    tables, saga = (
        invent(random, system, fighters=random.randint(2, 7))[1],
        Campaign.of(folder, system.id),
    )
    terms = Terms(1, random.random() < 0.5, random.randint(1, 3), random.random() < 0.5)
    with noting(tables):
        try:
            saga.draw(lambda party: from_tables(tables, "cup", party=party, least_sides=1), terms)
        except KiaiError:
            tally["tournaments: refused"] += 1
            return
        _play(random, saga, tally, "tournaments")


def case(number, tally):
    random = Random(number)
    for deed in (_an_adventure, _a_tournament):
        with tempfile.TemporaryDirectory() as scratch:
            deed(random, SYSTEMS[random.choice(list(PLAIN))], Path(scratch), tally)
