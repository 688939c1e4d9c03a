"""The long runs: `python -m tests.stress fights --count 100000`. Ctrl-C prints the figures."""

import argparse
import sys
import time
from functools import partial
from importlib import import_module

from tests.stress.running import run

NAMES = (
    "fights",
    "scenes",
    "dice",
    "encounters",
    "lines",
    "buttons",
    "prompt",
    "api",
    "sagas",
    "ventures",
    "whens",
    "damage",
    "kills",
    "limits",
)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.stress", description=__doc__)
    parser.add_argument("name", choices=NAMES)
    parser.add_argument("--count", type=int, help="how many cases; 1,000, or every limit")
    parser.add_argument("--first", type=int, default=0, help="the first case's number")
    given = parser.parse_args()

    module = import_module(f"tests.stress.{given.name}")
    count = given.count or getattr(module, "COUNT", 1_000)
    numbers, started = range(given.first, given.first + count), time.process_time()
    tally, faults = run(module.case, numbers, partial(print, flush=True))
    for label, figure in {"cases": 0, "faults": 0, **dict(sorted(tally.items()))}.items():
        print(f"{figure:>12,}  {label}")
    print(f"{time.process_time() - started:>12,.0f}  seconds of processor time, in this process")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
