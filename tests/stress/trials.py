"""The commands and files that stand at each limit, and one step past it."""

from itertools import pairwise
from typing import NamedTuple

import tomli_w
from msgspec import inspect

from kiai.kernel.schema import fields_of
from kiai.kernel.sheets import BaseSheet
from kiai.systems import SYSTEMS

FILE, SAVE = "fight.toml", "fight.kiai"
CHECK, NEW = ["check", FILE], ["new", FILE, SAVE, "--seed", "1"]
EVERYTHING = [
    CHECK,
    NEW,
    ["do", SAVE, "auto"],
    ["show", SAVE],
    ["play", FILE, "--auto", "--seed", "1"],
    ["sim", FILE, "--fights", "2", "--seed", "1", "--workers", "1"],
]
PLAIN = {
    "zt": dict.fromkeys(("mental", "physical", "combat", "move", "fighting", "power"), 8),
    "combo": {},
    "fireball": {"race": "human"},
}
POWERS = {
    "zt": {"techniques": ["flight", "deflection", "iron skin", "super reflex", "super strength"]},
    "combo": {"abilities": ["Martial Arts Master I", "Physical Attack Combo I"]},
    "fireball": {
        "powers": ["Flight", "Discharge", "Multi-Fireball", "Eye Beams", "Aura of Protection"],
        "specials": [{"name": "Wave", "stages": ["4d6x10", "1000000000d1000"], "ki": [1, 2]}],
    },
}


class Trial(NamedTuple):
    name: str
    commands: list[list[str]]
    files: dict[str, str]
    refusal: str = ""
    """What the last command must say as it refuses. If empty, every command must work."""
    module: str = "kiai"


def duel(system="zt", joe=None, bob=None, **tables):
    fighters = [{"name": "Joe"} | (joe or {}), {"name": "Bob"} | (bob or {})]
    fighters = [PLAIN[system] | each for each in fighters]
    return {FILE: tomli_w.dumps({"system": system, **tables, "fighter": fighters})}


def edge(name, most, refusal, commands=lambda n: [CHECK], files=lambda n: {}):
    yield Trial(f"{name}, at the limit", commands(most), files(most))
    yield Trial(f"{name}, past it", commands(most + 1), files(most + 1), refusal)


def padded(text, size):
    return text + "#" * (size - len(text))


def largest(system):
    """Every number on the sheet that has a limit, at that limit."""
    for key, field in fields_of(SYSTEMS[system].sheet).items():
        for kind in getattr(field.type, "types", [field.type]):
            if isinstance(kind, inspect.IntType) and key not in BaseSheet.__struct_fields__:
                yield key, kind.le


def _files():
    def sheet(size):
        return duel(joe={"sheet": "joe.toml"}) | {"joe.toml": padded("evasion = 3\n", size)}

    def blasts(count):
        return duel(joe={"blasts": [f"Beam {number}" for number in range(count)]})

    def stages(count):
        return duel("fireball", {"specials": [{"name": "Wave", "stages": ["1d6"] * count}]})

    yield from edge("file", 10**6, "1 MB", files=lambda n: {FILE: padded(duel()[FILE], n)})
    yield from edge("sheet", 10**6, "1 MB", files=sheet)
    yield from edge("list", 200, "200 entries", files=blasts)
    yield from edge("stages", 100, "100 stages", files=stages)
    yield from edge("title", 2_000, "2,000 char", files=lambda n: duel(title="悟" * n))
    for key, most in {"name": 80, "side": 80, "note": 2_000}.items():
        yield from edge(key, most, f"{most:,} char", files=lambda n, k=key: duel(joe={k: "悟" * n}))
    for system, key, most in [
        ("zt", "physical", 10**9), ("zt", "power_level", 10**18), ("zt", "actions", 100),
        ("combo", "fighting", 100), ("combo", "h2h", 100), ("combo", "hp", 10**9),
        ("fireball", "level", 100), ("fireball", "dex", 1_000), ("fireball", "str", 10**9),
    ]:  # fmt: skip
        yield from edge(
            key, most, f"limit is {most:,}", files=lambda n, s=system, k=key: duel(s, {k: n})
        )


def _dice():
    for name, most, typed in [
        ("characters", 1_000, lambda n: padded("3d6", n)),
        ("brackets", 32, lambda n: "(" * n + "d6" + ")" * n),
        ("sides", 1_000, "d{}".format),
        ("dice", 10**12, "{}d1000".format),
        ("kept dice", 100_000, "{}d1000kh3".format),
        ("exploding dice", 100_000, "{}d2!".format),
        ("rerolled dice", 100_000, "{}d2rr1".format),
    ]:
        yield from edge(name, most, f"{most:,}", lambda n, typed=typed: [["roll", typed(n)]])
    yield Trial("exact odds, large", [["odds", "14000d6"], ["odds", "100d6kh50"]], {})
    yield Trial("exact odds, too large", [["odds", "1000000000000d6"]], {}, "seconds")


def _table():
    def doing(line):
        return lambda n: [NEW, ["do", SAVE, line(n)]]

    yield from edge("line", 4_000, "4,000 char", doing(lambda n: "auto".ljust(n)), lambda n: duel())
    yield from edge("adding", 198, "200", doing("add {} Joe".format), lambda n: duel())
    yield from edge(
        "setting", 10**9, "1,000,000,000", doing("set Joe move {}".format), lambda n: duel()
    )


def _sagas_and_powers():
    def conditions(count):
        return [NEW, *(["do", SAVE, f"condition joe mark{n}"] for n in range(count))]

    def words(count):
        return [NEW, ["do", SAVE, f'pass "{"悟" * count}"']]

    def titled(count):
        return [["saga", "new", "tale", "--system", "zt", "--title", "悟" * count]]

    def techniques(count):
        tables = [
            {"name": f"Trick {n}", "damage": "1d6", "gives": ["stunned"]} for n in range(count)
        ]
        return duel(joe={"techniques": [each["name"] for each in tables]}, technique=tables)

    def stages(count):
        forms = [{"name": f"Form {n}", "add": {"combat": n}} for n in range(1, count + 1)]
        chain = [each | {"after": last["name"]} for last, each in pairwise(forms)]
        return duel(joe={"forms": [each["name"] for each in forms]}, form=[forms[0], *chain])

    def within(points):
        return [["sim", "nappa-vs-tien", "--within", points, "--workers", "1"]]

    yield from edge("conditions", 50, "50", conditions, lambda n: duel())
    yield from edge("own words", 500, "500", words, lambda n: duel())
    yield from edge("a saga's title", 200, "200", titled)
    for name, files in {"techniques": techniques, "forms": stages}.items():
        yield Trial(f"200 {name}", EVERYTHING, files(200))
        yield Trial(f"201 {name}", [CHECK], files(201), "200 entries")
    yield Trial("precision, at the limit", within("0.1"), {})
    yield Trial("precision, past it", within("0.09"), {}, "0.1 to 25")


def _scenes():
    def script(goals=1, cues=1, zones=1, system="zt"):
        return duel(
            system,
            zone=[{"name": f"Z{n}", "at": [n % 10, n // 10], "radius": 1} for n in range(zones)],
            cue=[{"name": f"C{n}", "when": "every round", "say": "Hm."} for n in range(cues)],
            goal=[{"side": "Bob", "when": f"after C0 and round {50 + n}"} for n in range(goals)],
        )

    def joined(count):
        return duel(goal=[{"side": "Bob", "when": " or ".join(["Joe falls"] * count)}])

    def waves(system):
        return duel(system, {"count": 100}, {"count": 100, "enters": "round 2"})

    for key in ("goals", "cues", "zones"):
        yield from edge(key, 100, "100", files=lambda n, key=key: script(**{key: n}))
    yield from edge("clauses", 10, "10", files=joined)
    for system in SYSTEMS.entries:
        yield Trial(f"a full script in {system}", EVERYTHING, script(100, 100, 100, system))
        yield Trial(f"100 arrivals in {system}", EVERYTHING, waves(system))


def _ventures():
    thugs = 'system = "combo"\n[[fighter]]\nsheet = "Road Thug"\ncount = {}\n'.format
    party = [["saga", "new", "tale", "--adventure", "story"], ["saga", "do", "tale", "companion"]]
    played = [["check", "story"], *party, *[["saga", "do", "tale", "go on"]] * 2]

    def story(*scenes, **files):
        plot = {
            "title": "Tale",
            "system": "combo",
            "scene": [*scenes, {"name": "End", "text": "."}],
        }
        files = {f"story/{name}.toml": text for name, text in files.items()}
        return {"story/adventure.toml": tomli_w.dumps(plot), **files}

    def chain(count):
        names = [*(f"S{n}" for n in range(count - 1)), "End"]
        return story(*({"name": name, "text": "On.", "next": to} for name, to in pairwise(names)))

    def choices(count):
        ways = [{"text": f"Way {n}", "next": "End"} for n in range(count)]
        return story({"name": "Fork", "text": "Which?", "choices": ways})

    def rivals(count):
        cup = {"name": "Cup", "text": "Go!", "tournament": "cup.toml", "next": "End"}
        return story(cup, cup=thugs(count))

    def heroes(count):
        return [*party, *party[1:] * (count - 1)]

    def entrants(count):
        return [["sim", FILE, "--tournament", "--fights", "2", "--workers", "1"]]

    for name, most, files in [
        ("scenes", 200, chain),
        ("choices", 20, choices),
        ("rivals", 27, rivals),
    ]:
        commands = played[:-1] if files is choices else played
        yield Trial(f"{name}, at the limit", commands, files(most))
        yield Trial(f"{name}, past it", played[:1], files(most + 1), str(most))
    yield from edge("heroes", 5, "5 heroes", heroes, lambda n: chain(2))
    yield from edge("entrants", 32, "32", entrants, lambda n: {FILE: thugs(n)})


def _from_inside():
    for name, most, refusal in [
        ("portrait_pixels", 30_000_000, "million pixels"),
        ("portrait_bytes", 10_000_000, "10 MB"),
        ("backdrop_pixels", 100_000_000, "million pixels"),
        ("backdrop_bytes", 50_000_000, "50 MB"),
        ("party", 100, "100"),
        ("episodes", 2_000, "2,000"),
        ("imported_files", 5_000, "5,000 files"),
        ("imported_megabytes", 250, "250 MB"),
    ]:
        for trial in edge(name, most, refusal, lambda n, name=name: [[name, str(n)]]):
            yield trial._replace(module="tests.stress.at_limits")


def _fights():
    for system in SYSTEMS.entries:
        yield Trial(f"201 in {system}", [NEW], duel(system, {"count": 100}, {"count": 101}), "200")
        crowd = POWERS[system] | {"count": 100}
        yield Trial(f"200 in {system}", EVERYTHING, duel(system, crowd, crowd))
        giant = POWERS[system] | dict(largest(system))
        yield Trial(f"two giants in {system}", EVERYTHING, duel(system, giant, giant))
        yield Trial(f"one giant in {system}", EVERYTHING, duel(system, giant))
        giants = giant | {"count": 100}
        yield Trial(f"200 giants in {system}", EVERYTHING, duel(system, giants, giants))
        far = [POWERS[system] | {"at": [x, x]} for x in (-(10**9), 10**9)]
        yield Trial(f"the farthest apart in {system}", EVERYTHING, duel(system, *far))


TRIALS = [*_files(), *_dice(), *_table(), *_sagas_and_powers(), *_scenes(), *_ventures()]
TRIALS += [*_from_inside(), *_fights()]
