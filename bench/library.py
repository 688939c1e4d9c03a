"""A large library and a long saga, against small ones."""

import shutil
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import httpx

from bench.server import served
from bench.timing import Rows, shown
from kiai import Table, load
from kiai.encounter.loading import from_tables
from kiai.library import drafts
from kiai.saga.creation import Choices
from kiai.saga.saga import Saga
from kiai.saga.seats import THE_GM
from kiai.systems import SYSTEMS

_VISITS = 21


def _fights(data: Path, count: int) -> None:
    Table.new(load("warlord"), first := data / "fights" / "0.kiai", seed=1).close()
    for number in range(1, count):
        shutil.copy(first, first.with_stem(str(number)))


def _saga(data: Path, episodes: int) -> None:
    (data / "sagas").mkdir()
    saga = Saga.new(data / "sagas" / "road", SYSTEMS["zt"], seed=1)
    for name in ("Rook", "Bo", "Cy", "Di"):
        with saga.reading() as reader:
            choices = reader.wizard(THE_GM).completed(Choices(name)).choices
        saga.propose(choices, THE_GM)
    foes = {"system": "zt", "title": "The ford", "fighter": [{"sheet": "Road Thug"}]}
    for _ in range(episodes):
        source = drafts.create(data, foes, "road").name
        save = saga.start(lambda party: from_tables(foes, "", party=party), source=source)
        Table.at(save).do("end party")
        saga.do("record 10")
        saga.do("rest party")


def _opening(fill: Callable[[Path, int], None], count: int, page: str) -> tuple[float, float]:
    """The first visit to a server that has never drawn a page, and the median of later ones."""
    with served() as server, httpx.Client(trust_env=False, timeout=120) as http:
        fill(server.data, count)
        seconds = []
        for _ in range(1 + _VISITS):
            started = time.perf_counter()
            http.get(server.link + page).raise_for_status()
            seconds.append(time.perf_counter() - started)
    return seconds[0], statistics.median(seconds[1:])


def library() -> Rows:
    for work, fill, page, counts in (
        ("The first page, with 500 fights against 5", _fights, "", (5, 500)),
        ("The GM's page of a saga, with 200 episodes against 2", _saga, "/saga/road", (2, 200)),
    ):
        rounds = [[_opening(fill, count, page) for count in counts] for _ in range(3)]
        for place, visit in enumerate(("the first visit", "later visits")):
            few, many = (statistics.median(r[side][place] for r in rounds) for side in (0, 1))
            measured = f"{shown(many)} against {shown(few)}: {many / few:.1f} x"
            yield f"{work}: {visit}", measured, "3 x", many <= 3 * few
