"""A process is killed at a random moment of writing a fight, an amendment or a saga."""

import multiprocessing
import shutil
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from kiai import Table, load
from kiai.saga import archive
from tests.saga.campaign import PLAIN, Campaign
from tests.saga.test_adventures import begun
from tests.saga.test_tournaments import drawn, open_table

COUNT = 2_000


def _table(folder):
    return Table.at(folder / "a.kiai")


def _saga(folder):
    return Campaign(folder / "saga")


def _a_fight(folder, system):
    with Table.new(load(f"showdown-{system}"), folder / "a.kiai", seed=1) as table:
        for _ in range(6):
            table.do("auto")


def _an_amendment(folder, system):
    _a_fight(folder, system)
    _table(folder).do("amend 2 before narrate It begins to rain.")


def _an_episode(folder, system):
    Campaign.of(folder, system).fight("set rook health -3", "give bo senzu bean", "end party")


def _a_draw(folder, system):
    drawn(Campaign.of(folder, system), 4, last_round=1)


def _a_scenes_fight(folder, system):
    (saga := begun(folder, system)).type("choose 1", "go on")
    open_table(saga).do("end party")


def _going_on(folder):
    _saga(folder).do("go on")


def _all_of_a_fight(folder):
    return _table(folder).view(), _table(folder).story()


def _all_of_a_saga(folder):
    """It must export and import too. A step has its save's name, which a kill can use up."""
    with tempfile.TemporaryDirectory() as scratch:
        archive.export(_saga(folder).folder, file := Path(scratch, "saga.zip"))
        archive.restore(file, Path(scratch, "saga"), "copy")
        views = _saga(folder).view(), _saga(Path(scratch)).view()
    return [replace(each, onward=each.onward and each.onward.words) for each in views]


class Deed(NamedTuple):
    prepare: Callable
    do: Callable
    read: Callable


DEEDS = {
    "a move": Deed(_a_fight, lambda at: _table(at).do("auto"), _all_of_a_fight),
    "an amendment": Deed(_an_amendment, lambda at: _table(at).do("amend accept"), _all_of_a_fight),
    "a saga's line": Deed(Campaign.of, lambda at: _saga(at).do("note Dusk."), _all_of_a_saga),
    "starting an episode": Deed(Campaign.of, lambda at: _saga(at).fight(), _all_of_a_saga),
    "recording one": Deed(_an_episode, lambda at: _saga(at).do("record 10"), _all_of_a_saga),
    "a draw": Deed(Campaign.of, lambda at: drawn(_saga(at), 4), _all_of_a_saga),
    "going on to a bout": Deed(_a_draw, _going_on, _all_of_a_saga),
    "a choice": Deed(begun, lambda at: _saga(at).do("choose 2"), _all_of_a_saga),
    "going on from a scene's fight": Deed(_a_scenes_fight, _going_on, _all_of_a_saga),
}


@cache
def _prepared(name, system):
    """The files, what they read as, and what they would once the deed is done."""
    deed = DEEDS[name]
    with tempfile.TemporaryDirectory() as scratch:
        deed.prepare(folder := Path(scratch), system)
        files = {f.relative_to(folder): f.read_bytes() for f in folder.rglob("*") if f.is_file()}
        before = deed.read(folder)
        deed.do(folder)
        return files, before, deed.read(folder)


def _victim(folder, name, pipe):
    """It tells how long the deed took on a twin, and at once does it for real."""
    for twin in "ab":
        shutil.copytree(folder, rehearsal := folder.with_name(twin))
        started = time.perf_counter()
        DEEDS[name].do(rehearsal)
    pipe.send(time.perf_counter() - started)
    DEEDS[name].do(folder)
    time.sleep(60)


def _is_being_written(folder):
    return any(folder.rglob("*-journal")) or any(folder.rglob("*.part"))


def case(number, tally):
    random, name = Random(number), list(DEEDS)[number % len(DEEDS)]
    deed, (files, before, after) = DEEDS[name], _prepared(name, random.choice(list(PLAIN)))
    forking = multiprocessing.get_context("forkserver")  # which Windows lacks
    forking.set_forkserver_preload([__name__])
    with tempfile.TemporaryDirectory() as scratch:
        folder, (ours, theirs) = Path(scratch, "real"), forking.Pipe()
        for path, data in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
        victim = forking.Process(target=_victim, args=(folder, name, theirs))
        victim.start()
        theirs.close()
        seconds = ours.recv()
        # Most of a deed is reading and thinking, so the clock starts once a write has begun.
        give_up = time.perf_counter() + 3 * seconds
        while not _is_being_written(folder) and time.perf_counter() < give_up:
            pass
        time.sleep(seconds * random.random() ** 4)
        victim.kill()
        victim.join()
        ours.close()
        tally[f"{name}: killed with a file half written"] += _is_being_written(folder)

        is_done = deed.read(folder) != before
        tally[f"{name}: {'done' if is_done else 'not done'}"] += 1
        if not is_done:
            deed.do(folder)
        assert deed.read(folder) == after
