"""Faults that random use has found, each in its smallest form."""

import socket
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import Executor, Future
from contextlib import closing
from functools import partial

import pytest

from kiai import KiaiError, Table, load
from kiai.encounter.loading import from_text
from kiai.sim import balancing, reports, seeking, whatif
from kiai.sim.running import Simulator
from kiai.sim.workers import processes
from kiai.web.listening import listen
from tests.cli.running import kiai
from tests.table.evening import Evening, zt


def test_the_tactician_may_set_a_limit_of_all_its_ki_however_much_that_is():
    giant = {"race": "Saiyan", "mnt": 10**9, "stm": 10**9, "hp": 900}
    giant["specials"] = [{"name": "Beam", "stages": ["4d6x10"]}]
    fighters = giant | {"name": "Kaku"}, giant | {"name": "Cell"}
    table = Evening.of("fireball", *fighters, rules={"loser_takes": "whole"})
    table.type("fire", "fire back")
    ki = table[table.waiting_on].meters["ki"].now
    assert ki > 10**9
    assert f"must be 0 to {ki:,}" in table.refusal(f"limit {ki + 1}")
    assert "sets a secret limit" in table.type("auto")


def test_a_derived_meter_past_the_limit_on_a_number_can_be_set_and_carried():
    table = Evening.of("zt", zt("Joe", physical=10**9), zt("Bo"))
    table.type("set joe max hits none", "set joe hits 9,999,999,990")
    carried = from_text(table.survivors(), "next")
    assert carried.start().fighters[0].hits == 9_999_999_990


def test_a_piped_line_that_is_not_utf_8_is_refused_and_the_next_is_played(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8:strict")
    save = tmp_path / "fight.kiai"
    played = subprocess.run(
        [sys.executable, "-m", "kiai", "play", "warlord", "--save", save],
        input="narrate thé\n".encode("cp1252") + "narrate café\n".encode(),
        capture_output=True,
    )
    assert (played.returncode, played.stderr) == (0, b"")
    assert b"is not UTF-8 text" in played.stdout
    assert kiai("log", save, "--since", 1).out.split()[-1] == "café"


def test_a_comment_with_a_stray_byte_is_still_json():
    assert kiai("roll", "3d6 # caf\udce9", "--json").json["comment"] == "caf\\udce9"


class NeverDone(Executor):
    def submit(self, *arguments):
        future = Future()
        future.result = partial(pytest.fail, "It would wait here for ever.")
        return future


@pytest.mark.parametrize("kind", ["plain", "compare", "sweep", "seek", "balance"])
def test_a_simulation_can_be_stopped_and_reported_before_its_first_batch_ends(kind):
    def stop(trial):
        raise KeyboardInterrupt

    warlord, goal = load("warlord"), seeking.WantedRate("Heroes", 0.5)
    swept = whatif.read_sweep(warlord, "Warlord hits=300..900")
    plan, *given = {
        "plain": (whatif.plain,),
        "compare": (whatif.compare, "knockback"),
        "sweep": (whatif.sweep, swept, 7),
        "seek": (seeking.seek, swept, goal),
        "balance": (balancing.balance, goal),
    }[kind]
    study = plan(warlord, *given, Simulator(executor=NeverDone(), watch=stop))
    assert [(case.results.fights, case.results.interrupted) for case in study.cases] == [(0, True)]
    assert "Stopped early." in reports.as_html(warlord, study)


def test_the_server_sends_each_answer_without_waiting_to_fill_a_packet():
    with listen("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname()):
        connection, _ = listener.accept()
        with connection:
            assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_workers_that_are_ended_in_mid_batch_leave_no_thread_behind():
    before = set(threading.enumerate())
    with processes(1) as pool:
        batches = [pool.submit(time.sleep, 600) for _ in range(5)]
        assert batches[-1].cancel()
    assert all(batch.done() for batch in batches)
    assert set(threading.enumerate()) <= before


@pytest.mark.parametrize("column", ["parent", "shows", "undo_to"])
def test_a_save_whose_entries_lead_nowhere_is_refused_and_not_followed_for_ever(tmp_path, column):
    Table.new(load("neo-cell"), save := tmp_path / "a.kiai").do("auto")
    with closing(sqlite3.connect(save)) as connection, connection:
        connection.execute(f"UPDATE entry SET {column} = -1 WHERE revision = 2")
    with pytest.raises(KiaiError, match="damaged"):
        Table.at(save).story()


@pytest.mark.parametrize("line", ["bot", "human", "dice real", "always evade", "cancel orders"])
def test_a_line_for_whoever_is_asked_needs_a_name_before_the_fight_began(line):
    with pytest.raises(KiaiError, match="Which fighter"):
        Table.new(load("joe-vs-bloggins")).do(f"amend 1 before {line}")
