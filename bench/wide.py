"""Each feature through each interface, at the usual size and at ten times it."""

import asyncio
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import httpx

from bench.server import Served, gm_token, served
from bench.timing import Rows, shown
from kiai import Table
from kiai.discord.dispatcher import Caller, Dispatcher
from kiai.encounter.loading import from_tables
from kiai.host.host import Host
from kiai.host.sagas import identity_of
from kiai.host.tokens import Tokens, Venue
from kiai.library import drafts
from kiai.library.folders import Location
from kiai.saga.saga import Saga
from kiai.saga.seats import THE_GM
from kiai.systems import SYSTEMS

GAME = os.environ.get("GAME", "zt")
FIGHTERS, MOVES, HEROES, EPISODES, ENTRANTS = 10, 150, 4, 5, 3
Features = Iterator[tuple[str, Callable[[], object]]]


def _fill(data: Path, times: int) -> None:
    """A fight under way, one that is over, one being built, and a saga."""
    sides = (("Road Thug", "Red"), ("Copper Trooper", "Blue"))
    sheets = [{"sheet": s, "side": side, "count": FIGHTERS * times // 2} for s, side in sides]
    tables = {"system": GAME, "title": "Wide", "fighter": sheets}
    with Table.new(from_tables(tables, "wide"), save := data / "fights/on.kiai", seed=1) as table:
        while table.view().revision < MOVES * times:
            for _ in range(10):
                table.do("auto")
            table.do("set everyone health max")
    Table.at(Path(shutil.copy(save, save.with_stem("over")))).do("end Red")
    (data / "sagas").mkdir(exist_ok=True)
    saga = Saga.new(data / "sagas/road", SYSTEMS[GAME], seed=1)
    for _ in range(HEROES * times):
        saga.do("companion")
    saga.do("human party")
    foes = {"system": GAME, "fighter": [{"sheet": "Road Thug"}]}
    for _ in range(EPISODES * times):
        Table.at(saga.start(lambda party: from_tables(foes, "", party=party))).do("end party")
        saga.do("record")
    drafts.create(data, tables)


def _at_the_prompt(data: Path) -> Features:
    on, over, road = data / "fights/on.kiai", data / "fights/over.kiai", data / "sagas/road"
    for words in (
        ["show", on],
        ["do", on, "auto"],
        ["do", on, "undo"],
        ["do", over, "recap"],
        ["log", over],
        ["log", over, "--format=html"],
        ["sim", over, "--workers=2"],
        ["saga", "show", road],
        ["saga", "do", road, "rest party"],
        ["saga", "export", road, data / "road.zip"],
    ):
        label = " ".join(each for each in words if isinstance(each, str))
        command = [sys.executable, "-m", "kiai", *map(str, words)]
        yield (
            f"Prompt: `{label}`",
            partial(subprocess.run, command, capture_output=True, check=True),
        )


def _over_http(server: Served, http: httpx.Client, times: int) -> Features:
    def ask(path: str, **body: object) -> Callable[[], object]:
        return lambda: (http.post(path, json=body) if body else http.get(path)).raise_for_status()

    on, over = gm_token(server, "on"), gm_token(server, "over")
    road = Location(saga="road")
    saga = Tokens(server.data / "links.json").gm_token(Venue(road, identity_of(server.data, road)))
    with Saga(server.data / "sagas/road").reading() as reader:
        hero = reader.view(THE_GM).characters[0].name
        whose = reader.player(hero).player
    http.post(f"{server.link}/saga/road/tv")
    http.post(f"{server.link}/saga/road/invite", data={"player": whose})
    links = Tokens(server.data / "links.json").players_of("road", identity_of(server.data, road))
    tv, player = (each.token for each in links)
    [draft] = (server.data / "encounters").glob("*.json")
    thugs = f'system = "{GAME}"\n[[fighter]]\nsheet = "Road Thug"\ncount = {ENTRANTS * times}'
    yield "Page: the library", ask(server.link)
    yield "Page: the builder", ask(f"{server.link}/build/{draft.stem}")
    for label, path in (
        ("the table", f"/t/{on}"),
        ("the invitations", f"/t/{on}/seats"),
        ("the log", f"/t/{on}/log"),
        ("a finished fight", f"/t/{over}"),
        ("a replay", f"/t/{over}/replay"),
        ("the GM's saga", f"{server.link}/saga/road"),
        ("a player's saga", f"/s/{player}"),
        ("the wizard", f"/s/{player}/make?afresh"),
        ("the TV", f"/s/{tv}"),
        ("the whole story", f"/s/{tv}/story"),
    ):
        yield f"Page: {label}", ask(path)
    for route in ("view", "history"):
        yield f"API: `{route}`", ask(f"/api/{on}/{route}")
    for line in ("auto", "undo", "recap", "amend 2 before narrate Rain.", "odds victory"):
        yield f"API: `{line.split(' 2')[0]}`", ask(f"/api/{on}/line", line=line)
    yield "API: `saga`", ask(f"/api/{saga}/saga")
    yield "API: `rest party`", ask(f"/api/{saga}/saga/line", line="rest party")
    yield "API: practice", ask(f"/api/{player}/saga/practice", partner="foe Road Thug")
    yield "API: a draw", ask(f"/api/{saga}/saga/tournament", encounter=thugs, only=[hero])
    yield "API: `go on`", ask(f"/api/{saga}/saga/line", line="go on")


def _in_discord(data: Path, loop: asyncio.Runner) -> Features:
    """The bot's own work, with no Discord behind it."""
    bot, (gm, other) = (
        Dispatcher(Host(data, None), frozenset([1])),
        (Caller(1, "gm", n) for n in (1, 2)),
    )
    for label, work in (
        ("`/fight`", lambda: bot.start(gm, "fight on", 0, real_dice=False)),
        ("`/do auto`", lambda: bot.line(gm, "auto")),
        ("completing a line", lambda: bot.completions(gm, "set ro")),
        ("`/begin`", lambda: bot.begin(other, "saga road", "", 0)),
        ("`/saga`", lambda: bot.saga_line(other, "")),
    ):
        yield f"Discord: {label}", lambda work=work: loop.run(work())


def _seconds(times: int) -> dict[str, float]:
    found = {}

    def time_each(features: Features) -> None:
        for label, use in features:
            started = time.perf_counter()
            use()
            found[label] = time.perf_counter() - started

    with served() as server, asyncio.Runner() as loop:
        _fill(data := server.data.absolute(), times)
        time_each(_at_the_prompt(data))
        address = server.link.partition("/gm/")[0]
        with httpx.Client(base_url=address, trust_env=False, timeout=300) as http:
            time_each(_over_http(server, http, times))
        time_each(_in_discord(data, loop))
    return found


def wide() -> Rows:
    """Each is used once, as a person would: the first use counts."""
    usual, large = _seconds(1), _seconds(10)
    for label, seconds in usual.items():
        yield label, f"{shown(seconds)}, and {shown(large[label])} at ten times", "", None
