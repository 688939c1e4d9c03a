"""Dice expressions, well formed and mangled. A case rolls one, and may ask for its odds."""

from math import isclose, isfinite
from random import Random

import kiai
from tests.stress.mangling import mangled
from tests.stress.running import noting

WITH_ODDS = 0.2


def pool(random):
    if random.random() < 0.1:
        return f"{random.randint(0, 12)}D+{random.randint(0, 6)}B"
    count = random.choice(["", 0, 1, 2, 3, 4, 6, 10, 13, 30])
    if random.random() < 0.02:
        count = random.choice([101, 2_001, 14_000, 10**5, 10**9, 10**12])
    sides = random.choice([1, 2, 3, 6, 6, 6, 6, 8, 10, 20, 20, "%"] * 4 + [0, 1_000])
    endings = ["!", "e{}", "ro{}", "rr{}", "kh{}", "kl{}", "k{}", "dl{}", "d{}", "ph{}", "pl{}"]
    chosen = random.sample(endings, random.choice([0, 0, 0, 1, 1, 2]))
    return f"{count}d{sides}" + "".join(each.format(random.randint(0, 4)) for each in chosen)


def formula(random, depth=2):
    match random.randrange(6 if depth else 3):
        case 0:
            return str(random.choice([0, 1, 2, 7, 100, 100, 10**9, 10**18]))
        case 1 | 2:
            return pool(random)
        case 3:
            return f"({random.choice(['', '-'])}{formula(random, depth - 1)})"
    sign = random.choice(["+", " + ", "-", " − ", "*", "x", "×", "/"])
    return formula(random, depth - 1) + sign + formula(random, depth - 1)


def expression(random):
    typed = formula(random) + random.choice(["", "", " kick", " # 2nd try"])
    return mangled(random, typed) if random.random() < 0.4 else typed


def case(number, tally):
    random = Random(number)
    typed = expression(random)
    faces = [random.randint(0, 7) for _ in range(random.randrange(5))]
    faces = faces if random.random() < 0.05 else None
    with noting(typed):
        try:
            rolled = kiai.roll(typed, seed=number, faces=faces)
        except kiai.KiaiError:
            tally["rolls refused"] += 1
        else:
            assert rolled.read_as in str(rolled)
            assert kiai.roll(rolled.read_as, seed=number, faces=faces).total == rolled.total
            tally["rolls made"] += 1
        if random.random() < WITH_ODDS:
            tally[f"odds {_odds(typed)}"] += 1


def _odds(typed):
    try:
        odds = kiai.odds(typed)
    except kiai.KiaiError:
        return "refused"
    chances = odds.chances()
    assert isclose(sum(chances.values()), 1)
    assert isfinite(odds.mean + odds.deviation)
    assert kiai.roll(typed, seed=2).total in chances, "a total that the odds call impossible"
    return "given"
