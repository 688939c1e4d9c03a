import csv
import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from kiai import load, simulate
from kiai.encounter.loading import from_text
from kiai.errors import KiaiError
from kiai.sim import reports, running, seeking, whatif
from kiai.sim.batches import retell
from kiai.sim.results import Rate
from kiai.sim.seeking import WantedRate
from kiai.sim.workers import processes
from kiai.systems.combo.tactics import matchups
from tests.fights import encounter
from tests.table.evening import combo, encounter_text


def counts(results):
    return replace(results, seconds=0)


def twins(first="Ann", **keys):
    return from_text(encounter_text("combo", combo(first), combo("Bob", **keys)), "twins")


quickly = running.Simulator(fights=400, seed=1)


def test_the_interval_is_wilsons():
    assert (Rate.of(8, 10).low, Rate.of(8, 10).high) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert (Rate.of(0, 100).low, Rate.of(0, 100).high) == pytest.approx((0, 0.0370), abs=1e-4)


def test_every_fight_and_every_point_of_damage_is_accounted_for():
    results = simulate(load("nappa-outnumbered"), 60, seed=1, bots={"earth": "Random"})
    assert results.bots == {"Saiyans": "tactician", "Earth": "random"}
    assert sum(results.wins.values()) + results.draws + results.unfinished == 60
    dealt, taken = (sum(getattr(f, key) for f in results.fighters) for key in ("dealt", "taken"))
    assert dealt == pytest.approx(taken)
    answers = sum(count for each in results.fighters for count in each.actions.values())
    assert answers * 60 == pytest.approx(results.decisions)
    earth = [each.falls for each in results.fighters if each.side == "Earth"]
    assert min(earth) >= results.win_rates["Saiyans"].rate


def test_by_default_it_stops_at_one_point_either_way():
    results = simulate(twins(hp=40), seed=1)
    assert 0.008 < results.win_rates["Ann"].margin <= 0.01


def test_a_seed_gives_the_same_counts_whatever_the_workers():
    alone = counts(simulate(twins(hp=60), seed=3))
    with processes(2) as pool, ThreadPoolExecutor(3) as threads:
        assert counts(simulate(twins(hp=60), seed=3, executor=pool)) == alone
        assert counts(simulate(twins(hp=60), seed=3, executor=threads, workers=3)) == alone


def matchups_kept():
    return len(matchups._remembered)


def test_a_worker_keeps_no_more_after_many_batches_than_after_one():
    encounter, kept = twins(), []
    with processes(1) as worker:
        for fights in (200, 1_000):
            simulate(encounter, fights, seed=1, executor=worker)
            kept.append(worker.submit(matchups_kept).result())
    assert kept == [2, 2]


@pytest.mark.filterwarnings("ignore")
def test_it_runs_on_dasks_executor():
    from distributed import Client

    options = {"n_workers": 1, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    with Client(processes=False, **options) as client:
        results = simulate(twins(), 500, seed=1, executor=client.get_executor())
    assert counts(results) == counts(simulate(twins(), 500, seed=1))


def test_ctrl_c_reports_what_there_is():
    def interrupt(done, total):
        if done >= 400:
            raise KeyboardInterrupt

    results = simulate(twins(), 10**6, seed=1, progress=interrupt)
    assert results.interrupted
    assert 400 <= results.fights < 600
    assert results.wins == simulate(twins(), results.fights, seed=1).wins


def test_a_fight_that_cannot_end_is_unfinished():
    walls = (combo(name, tough=10**6) for name in ("Ann", "Bob"))
    results = simulate(from_text(encounter_text("combo", *walls), "walls"), 3, seed=1)
    assert (results.unfinished, results.typical) == (3, None)
    assert reports.length(results) == "No fight finished."


def test_the_typical_fight_and_the_upset_can_be_told_again():
    encounter = twins(hp=30)
    results = simulate(encounter, 400, seed=1)
    endings = [
        retell(encounter, results.bots, 1, n)[-1].text for n in (results.typical, results.upset)
    ]
    assert endings == ["Victory for Bob", "Victory for Ann"]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"fights": 0}, "from 1 to 100,000,000"),
        ({"fights": 10**9}, "from 1 to 100,000,000"),
        ({"fights": 10**5, "bots": {"Ann": "search"}}, "from 1 to 10,000"),
        ({"workers": 1000}, "workers"),
        ({"bots": {"Cy": "random"}}, 'no side "Cy"'),
        ({"bots": {"Ann": "clever"}}, 'no bot "clever"'),
    ],
)
def test_a_bad_request_is_refused_at_once(options, reason):
    with pytest.raises(KiaiError, match=reason):
        simulate(twins(), **options)


@pytest.mark.parametrize("typed", ["bob hp=10..40", "Bob's HP from 10 to 40", "the Bob’s hp 40:10"])
def test_a_sweep_tries_a_range_of_one_figure(typed):
    study = whatif.sweep(twins(), whatif.read_sweep(twins(), typed), 4, quickly)
    rates = [case.results.win_rates["Bob"].rate for case in study.cases]
    assert (study.varied, [case.value for case in study.cases]) == ("Bob hp", [10, 20, 30, 40])
    assert rates == sorted(rates)


def test_the_value_for_a_wanted_win_rate_is_found():
    swept = whatif.read_sweep(twins(), "bob hp=1..200")
    assert 18 <= seeking.seek(twins(), swept, WantedRate("Bob", 0.5), quickly).found <= 22
    hopeless = seeking.seek(twins(), swept._replace(high=2), WantedRate("Bob", 0.9), quickly)
    assert (hopeless.found, hopeless.finding[:18]) == (None, "Both ends miss 90%")


def test_switch_values_are_compared():
    study = whatif.compare(twins(), "Grid", quickly)
    assert [case.value for case in study.cases] == ["hex", "none", "square"]


@pytest.mark.parametrize(
    ("typed", "reason"),
    [("bob hp", "names a fighter"), ("bob luck=1..2", "figures"), ("bob hp=0..9", "at least 1")],
)
def test_a_bad_sweep_is_refused_before_any_fight(typed, reason):
    with pytest.raises(KiaiError, match=reason):
        whatif.read_sweep(twins(), typed)


def test_names_stay_text_in_a_spreadsheet_and_in_the_report():
    encounter = twins('=HYPERLINK("<script>")')
    study = whatif.plain(encounter, quickly)
    first, _ = csv.DictReader(io.StringIO(reports.as_csv(study)))
    assert first["fighter"] == '\'=HYPERLINK("<script>")'
    assert int(first["wins"]) == study.cases[0].results.wins['=HYPERLINK("<script>")']
    page = reports.as_html(encounter, study)
    assert "&lt;script&gt;" in page
    assert not [text for text in ("<script", "http://", "https://", " src=") if text in page]


ABANDONS_A_WORKER = """
import os
from kiai.sim.workers import processes
with processes(1) as pool:
    print(pool.submit(str, "ready").result(), flush=True)
    os._exit(0)
"""


def test_a_worker_does_not_outlive_a_parent_that_is_killed():
    """The worker holds the pipe too, so this returns only once it has gone."""
    command = [sys.executable, "-c", ABANDONS_A_WORKER]
    assert subprocess.run(command, capture_output=True, timeout=60, check=True).stdout.split() == [
        b"ready"
    ]


def test_a_worker_that_is_killed_gets_a_message():
    with processes(1) as pool:

        def kill_it(done, total):
            for worker in pool._processes.values():
                worker.kill()

        with pytest.raises(KiaiError, match="stopped from outside"):
            running.simulate(encounter("neo-cell"), 10**6, executor=pool, progress=kill_it)
