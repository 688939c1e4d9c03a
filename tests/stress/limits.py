"""Each limit, at it and just past it, through the real command. A case is one of the `TRIALS`."""

import os
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.stress.trials import TRIALS

MEMORY = 2**30
SECONDS = 120
SECONDS_TO_REFUSE = 3
COUNT = len(TRIALS)


def case(number, tally):
    trial = TRIALS[number]
    with TemporaryDirectory() as folder:
        for name, text in trial.files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_text(text, "utf-8", newline="")
        for place, command in enumerate(trial.commands, start=1):
            refusal = trial.refusal if place == len(trial.commands) else ""
            before = _seconds_in_children()
            is_quick = refusal and trial.module == "kiai"  # the others must first get there
            seconds = SECONDS_TO_REFUSE if is_quick else SECONDS
            ran = _capped([trial.module, *command], folder, seconds)
            said = f"{trial.name}: kiai {' '.join(command)[:80]}"
            assert ran.returncode == (2 if refusal else 0), (
                said,
                ran.returncode,
                ran.stderr[-900:],
            )
            assert refusal in ran.stderr, (said, ran.stderr[:900])
            tally["commands refused" if refusal else "commands that worked"] += 1
            if (spent := _seconds_in_children() - before) > (1 if refusal else 3):
                tally[f"seconds for {said}"] = round(spent)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    tally["MB of memory, at most"] = peak // 1024


def _seconds_in_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _capped(command, folder, seconds):
    """The cap is on processor time, which a busy machine does not stretch."""
    caps = f'ulimit -v {MEMORY // 1024} && ulimit -t {seconds} && exec "$@"'
    return subprocess.run(
        ["sh", "-c", caps, "sh", sys.executable, "-m", *command],
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])},
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        timeout=20 * SECONDS,
    )
