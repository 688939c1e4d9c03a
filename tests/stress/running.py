"""Runs numbered cases under a watchdog. A case's number is its seed, so a fault can be replayed."""

import signal
import traceback
from collections import Counter
from contextlib import contextmanager

PATIENCE = 30
"""Seconds of processor time after which one case is taken to hang."""


class Hang(BaseException):
    """Not an `Exception`, so that the code under test cannot swallow it."""


@contextmanager
def watchdog(seconds):
    def bark(number, frame):
        raise Hang(f"Still running after {seconds} seconds of processor time")

    before = signal.signal(signal.SIGPROF, bark)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


@contextmanager
def noting(what):
    """Says of any fault what was being tried. A function is called only then."""
    try:
        yield
    except (Exception, Hang) as fault:
        fault.add_note(f"While trying: {ascii(what() if callable(what) else what)[:3_000]}")
        raise


def run(case, numbers, on_fault=None):
    """Calls `case(number, tally)` for each. Returns the tally, and one fault of each kind."""
    tally, faults = Counter(), {}
    for number in numbers:
        try:
            with watchdog(PATIENCE):
                case(number, tally)
        except KeyboardInterrupt:
            break
        except (Exception, Hang) as fault:
            tally["faults"] += 1
            place = traceback.extract_tb(fault.__traceback__)[-2:]
            kind = type(fault), *((frame.filename, frame.lineno) for frame in place)
            if kind not in faults:
                told = traceback.format_exception(fault, limit=-6)
                faults[kind] = "".join([f"Case {number}\n", *told])
                if on_fault:
                    on_fault(faults[kind])
        tally["cases"] += 1
    return tally, list(faults.values())
