import subprocess
import sys
from fractions import Fraction
from functools import partial
from math import comb

import kiai
from bench.timing import Rows, seconds_each, shown


def rolls() -> Rows:
    import d20

    roller = d20.Roller(d20.RollContext(max_rolls=100_000))
    for expression, times in (("3d6+5", 5), ("14000d6", 1_000)):
        ours = seconds_each(lambda: kiai.roll(expression).total)  # noqa: B023
        theirs = seconds_each(lambda: roller.roll(expression).total)  # noqa: B023
        measured = f"{shown(ours)}, against d20's {shown(theirs)}: {theirs / ours:,.1f} x"
        yield f"Parse and roll `{expression}`", measured, f"{times:,} x", theirs >= times * ours


def _exactly_at_most(count: int, total: int) -> Fraction:
    """For that many d6, by inclusion and exclusion in whole numbers."""
    ways = sum(
        (-1) ** over * comb(count, over) * comb(total - 6 * over, count)
        for over in range((total - count) // 6 + 1)
    )
    return Fraction(ways, 6**count)


def odds() -> Rows:
    import dyce
    import icepool

    sys.setrecursionlimit(10_000)  # icepool recurses once for each die
    once = partial(seconds_each, for_seconds=0, tries=1)
    ours = seconds_each(lambda: kiai.odds("1000d6").mean)
    theirs = once(lambda: (1000 @ icepool.d6).mean()), once(lambda: (1000 @ dyce.H(6)).mean())
    gain = min(theirs) / ours
    measured = (
        f"{shown(ours)}, against icepool's {shown(theirs[0])} and dyce's {shown(theirs[1])}: "
        f"{gain:,.0f} x"
    )
    yield "Exact 1000d6", measured, "1,000 x", gain >= 1_000

    ours, big = seconds_each(lambda: kiai.odds("14000d6").mean), kiai.odds("14000d6")
    error = max(  # 8 and 30 standard deviations out
        abs(Fraction(big.at_least(49_000 + out)) / _exactly_at_most(14_000, 49_000 - out) - 1)
        for out in (1_617, 6_062)
    )
    measured = f"{shown(ours)}, tails within {float(error):.0e}"
    yield "Exact 14,000d6", measured, "200 ms, 1e-10", ours < 0.2 and error < 1e-10


def start() -> Rows:
    command = [sys.executable, "-m", "kiai", "roll", "3d6"]
    seconds = seconds_each(partial(subprocess.check_output, command), 0)
    traced = [command[0], "-X", "importtime", *command[1:]]
    imports = subprocess.run(traced, capture_output=True, text=True, check=True).stderr
    heavy = [name for name in ("numpy", "litestar", "uvicorn", "jinja2") if name in imports]
    measured = f"{shown(seconds)}, loading {', '.join(heavy) or 'neither'}"
    yield "`kiai roll 3d6`, whole process", measured, "neither NumPy nor the web stack", not heavy
