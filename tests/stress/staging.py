"""A random scene for an encounter: zones, bystanders, arrivals, cues and goals."""

CONDITIONS = ["stunned", "poisoned", "blinded", "restrained"]
FORMS = ["Great Ape", "Kaio Ken", "Super Saiyan"]


class Stager:
    def __init__(self, random, system, tables):
        self.random, self.system, self.sheets = random, system, tables["fighter"]
        self.singles = [each["name"] for each in self.sheets if each.get("count", 1) == 1]
        self.sides = list(dict.fromkeys(each.get("side", each["name"]) for each in self.sheets))
        self.whos = [*(each["name"] for each in self.sheets), *self.sides, "everyone"]
        self.zones = [f"Zone and {n}" for n in range(random.randrange(4))]
        self.cues = [f"Round {n} falls" for n in range(random.randrange(4))]

    def some(self, odds):
        """The keys whose chances come up. Each value is a function."""
        return {
            key: make() for key, (chance, make) in odds.items() if self.random.random() < chance
        }

    def clause(self):
        choice = self.random.choice
        who = choice(["", "", "any of ", "2 of "]) + choice(self.whos)
        clauses = [
            f"round {self.random.randint(1, 4)}",
            f"{who} falls",
            f"{who} at {choice(['half', '90%', '20%'])} health",
            f"{who} is {choice([*CONDITIONS, *FORMS, 'held', 'pinned'])}",
            *(
                f"{who} {choice(['reaches', 'reaches', 'leaves'])} {zone}"
                for zone in self.zones[:2]
            ),
            *(f"{choice(['', '1 round '])}after {cue}" for cue in self.cues[:2]),
        ]
        return choice(clauses * 4 + ["start", "the GM says"])

    def when(self):
        count = self.random.choice([1, 1, 1, 2, 3])
        return self.random.choice([" and ", " or "]).join(self.clause() for _ in range(count))

    def zone(self, name, *, ring):
        random = self.random
        shape = {"radius": 45} if ring else random.choice([{"radius": 3}, {"size": [4, 7]}])
        covers = self.system.state.power_rules.covers
        more = {
            "steps": (0.5, lambda: random.randint(1, 3)),
            "gives": (0.4, lambda: random.choice(CONDITIONS[1:])),
            "cover": (0.4 * bool(covers), lambda: random.choice(covers)),
        }
        at = [random.randint(-2, 6) for _ in "xy"]
        return {"name": name, "at": at, **shape, "ring": ring, **self.some(more)}

    def cue(self, name):
        choice = self.random.choice
        who = choice(self.whos) + choice(["", *(f" in {zone}" for zone in self.zones[:1])])
        effects = {
            "countdown": (0.3, lambda: True),
            "say": (0.5, lambda: "{0} <b>says</b>"),
            "damage": (0.3, lambda: choice([3, "2d6", 500])),
            "heals": (0.2, lambda: choice(["1d6", "all"])),
            "gives": (0.2, lambda: choice(CONDITIONS)),
            "lifts": (0.2, lambda: choice(CONDITIONS)),
            "transform": (0.2, lambda: choice(FORMS)),
            "revert": (0.1, lambda: True),
            "joins": (0.1, lambda: choice(self.sides)),
            choice(["leaves", "dies"]): (0.15, lambda: True),
        }
        when = choice([self.when(), self.when(), "every round", "every 2 rounds"])
        cue = {"name": name, "when": when, "who": who, **self.some(effects)}
        speaks = "say" in cue and self.singles and self.random.random() < 0.5
        return cue | ({"speaker": choice(self.singles)} if speaks else {})

    def bystander(self, name):
        choice = self.random.choice
        more = {
            "side": (0.6, lambda: choice(self.sides)),
            "health": (0.6, lambda: choice([5, 200])),
            "with": (0.5 * bool(self.singles), lambda: choice(self.singles)),
            "enters": (0.2, self.when),
        }
        return {"name": name, "bystander": True, **self.some(more)}


def staged(random, system, tables):
    stager = Stager(random, system, tables)
    names = [f"Salt or Pepper {n}" for n in range(random.randrange(3))]
    stager.whos += names
    aboard = [v.get("pilot") for v in tables.get("vehicle", ())]
    aboard += [name for v in tables.get("vehicle", ()) for name in v["riders"]]
    has_a_ring = bool(stager.zones) and random.random() < 0.3
    for sheet in tables["fighter"]:
        if has_a_ring:
            sheet.pop("at", None)
        if sheet["name"] not in aboard and random.random() < 0.25:
            sheet["enters"] = stager.when()
    goals = [
        {
            "side": random.choice(stager.sides),
            "when": stager.when(),
            "secret": random.random() < 0.3,
        }
        for _ in range(random.randrange(3))
    ]
    return tables | {
        "fighter": [*tables["fighter"], *map(stager.bystander, names)],
        "zone": [
            stager.zone(name, ring=has_a_ring and not n) for n, name in enumerate(stager.zones)
        ],
        "cue": list(map(stager.cue, stager.cues)),
        "goal": goals,
    }
