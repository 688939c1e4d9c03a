"""The first few cases of each long run. See docs/reliability.md."""

import signal
from contextlib import suppress

import pytest

from kiai.systems import SYSTEMS
from tests.fights import start
from tests.stress import (
    api,
    buttons,
    damage,
    dice,
    encounters,
    fights,
    invariants,
    kills,
    lines,
    prompt,
    sagas,
    scenes,
    ventures,
    whens,
)
from tests.stress.running import run
from tests.stress.trials import TRIALS

pytestmark = pytest.mark.skipif(not hasattr(signal, "SIGPROF"), reason="It needs POSIX timers.")


def passed(case, numbers):
    tally, faults = run(case, numbers)
    assert not faults, "\n".join(faults)
    return tally


@pytest.mark.parametrize(
    ("module", "count", "reached"),
    [
        (fights, 104, [f"{id}: thorough fights" for id in SYSTEMS.entries]),
        (scenes, 104, [f"{id}: thorough fights" for id in SYSTEMS.entries]),
        (dice, 500, ["rolls made", "rolls refused", "odds given", "odds refused"]),
        (encounters, 250, ["files accepted", "files refused"]),
        (lines, 12, ["lines accepted", "lines refused", "commands accepted", "commands refused"]),
        (sagas, 5, ["accepted", "refused", "episodes"]),
        (ventures, 2, ["adventures: ended", "tournaments: ended"]),
        (whens, 60, ["accepted", "refused"]),
        (damage, 45, [f"{kind}: uses refused" for kind in ("saves", "sagas", "imports")]),
        (buttons, 25, ["accepted", "refused"]),
        (prompt, 4, ["lines"]),
        (api, 1, ["answered 200", "answered 400", "answered 404"]),
    ],
    ids=lambda each: getattr(each, "__name__", "").rpartition(".")[2],
)
def test_random_use_finds_no_fault(module, count, reached):
    tally = passed(module.case, range(count))
    assert all(tally[label] for label in reached), tally


def test_a_deed_is_done_once_or_not_at_all_whenever_kiai_is_killed():
    tally = passed(kills.case, range(len(kills.DEEDS)))
    assert sum(n for label, n in tally.items() if label.endswith("done")) == len(kills.DEEDS)


def test_the_real_command_works_at_a_limit_and_refuses_past_it():
    from tests.stress import limits  # only POSIX has the caps

    names = "file,", "clauses,", "portrait_pixels,"
    chosen = [n for n, trial in enumerate(TRIALS) if trial.name.startswith(names)]
    tally = passed(limits.case, chosen)
    assert (tally["commands that worked"], tally["commands refused"]) == (3, 3)


def test_a_hang_is_a_fault_even_if_the_code_swallows_errors(monkeypatch):
    def spin(number, tally):
        while True:
            with suppress(Exception):
                sum(range(1_000))

    monkeypatch.setattr("tests.stress.running.PATIENCE", 0.02)
    tally, [fault] = run(spin, [7])
    assert tally["faults"] == 1
    assert fault.startswith("Case 7")
    assert "Hang" in fault


@pytest.mark.parametrize(
    ("name", "field", "value", "complaint"),
    [
        ("zt-brawl", "hits", -1, "hits"),
        ("zt-brawl", "holding", 1, "one-way hold"),
        ("combo-ambush", "at", (10**6, 0), "off the board"),
    ],
)
def test_a_broken_state_is_noticed(name, field, value, complaint):
    fight = start(name, 0)
    setattr(fight.state.fighters[0], field, value)
    with pytest.raises(AssertionError, match=complaint):
        invariants.check_state(fight.system, fight.state)
