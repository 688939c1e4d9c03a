"""Random valid encounters, drawn from the types that each system declares."""

from msgspec import inspect

from kiai.encounter.entry_checks import problems, vocabulary
from kiai.encounter.loading import from_tables
from kiai.encounter.walk import Walk, read_as
from kiai.errors import EncounterError
from kiai.kernel.looks import Look
from kiai.kernel.powers.entries import Power, Signature
from kiai.kernel.powers.library import SHEET_KEYS
from kiai.kernel.schema import fields_of, type_info
from kiai.kernel.sheets import BaseSheet
from kiai.systems.combo.abilities import PUBLISHED
from tests.stress.staging import staged

NAMES = ["Joe", "Mr. Satan", "悟空", "Zoë", "[b]old", "{0}", "<i>x</i>", 'The "Ace"', "18", "auto"]
SIDES = ["Heroes", "Villains", "{Others}"]
_TRIES = 12
_BY_HAND = ("fighter", "goal", "cue", "zone")
_COMMON = set(BaseSheet.__struct_fields__) - set(SHEET_KEYS)
TEXTS = {
    "read_quantity": [3, "2d6", "1d4x10+1", "all"],
    "read_formula": [5, "3d6", "2d10x5"],
    "read_span": ["1 turn", "2 turns", "1d3 rounds", "the fight"],
    "read_pace": ["action", "action", "free"],
    "read_change_time": ["action", "free", "1 turn", "1d2 rounds"],
    "shape_of": ["half health", "90% health", "round 2", "an ally falls", "always"],
    "read_color": ["gold", "#0af"],
    "read_size": ["0.5", "3", "huge"],
    "drawn_place": ["city", "cave"],
}


class Inventor:
    """`wild` is the chance that a number is drawn from its whole range, ends included."""

    def __init__(self, random, wild=0.0, scenes=0.4):
        self.random, self.wild, self.scenes, self._named = random, wild, scenes, 0
        self.system = self.powers = None

    def name(self):
        self._named += 1
        return f"{self.random.choice(NAMES)} {chr(0x4E00 + self._named)}"

    def number(self, low, high):
        random = self.random
        if random.random() < self.wild:
            middling = round(high ** random.random())
            return random.choice([low, high, max(low, middling)])
        top = 4 if high <= 200 else random.choice([3, 12, 12, 40])
        return random.randint(max(low, -3), min(high, max(low, top)))

    def value(self, kind):
        random = self.random
        match kind:
            case inspect.Metadata():
                if table := (kind.extra or {}).get("table"):
                    return random.choice(list(table.entries))
                if naming := (kind.extra or {}).get("naming"):
                    return self.names(kind.type, vocabulary(self.system, self.powers, naming))
                if read := (kind.extra or {}).get("read"):
                    return random.choice(TEXTS[read.__name__])
                examples = (kind.extra_json_schema or {}).get("examples")
                return random.choice(examples) if examples else self.value(kind.type)
            case inspect.UnionType() if isinstance(kind.types[-1], inspect.StructType):
                names = self.powers.names(kind.types[-1].cls.KIND)
                names += self.system.sheet.BUILT_IN * 2 * (kind.types[-1].cls.KIND == "technique")
                return (
                    random.choice(names) if random.random() < 0.8 else self.record(kind.types[-1])
                )
            case inspect.UnionType():
                return self.value(next(t for t in kind.types if t != inspect.NoneType()))
            case inspect.IntType():
                return self.number(kind.ge, kind.le)
            case inspect.BoolType():
                return random.random() < 0.5
            case inspect.LiteralType():
                return random.choice(kind.values)
            case inspect.StrType():
                return self.name()
            case inspect.TupleType():
                return [self.value(item) for item in kind.item_types]
            case inspect.VarTupleType():
                most = 3 if isinstance(kind.item_type, inspect.StructType) else 6
                items = [self.value(kind.item_type) for _ in range(random.randrange(most))]
                return [item for item in items if item is not None]
        return self.record(kind)

    def names(self, kind, known):
        if isinstance(kind, inspect.DictType):
            keys = self.random.sample(known, self.random.randint(1, 2))
            if isinstance(each := kind.value_type, inspect.IntType):
                return {key: self.number(each.ge, each.le) for key in keys}
            return {key: self.random.choice([-100, -30, 50, 200]) for key in keys}
        return self.random.choice(known)

    def is_sound(self, table, kind):
        walk = Walk()
        read = walk.read(table, kind)
        if walk.problems or not isinstance(read, Power | Signature | BaseSheet):
            return not walk.problems
        inside = (
            read if isinstance(read, BaseSheet) else self.system.setup(fighter=(), form=(read,))
        )
        return not any(problems(self.system, self.powers, inside))

    def record(self, kind):
        """Drawn again until its keys agree with each other. None if they never do."""
        for _ in range(_TRIES):
            table = self.table(fields_of(kind.cls).values(), self.random.random() ** 2)
            if issubclass(kind.cls, Power):
                table = {key: each for key, each in table.items() if key not in ("like", "race")}
            if self.is_sound(table, kind) and (table or kind.cls is not Look):
                return table
        return None

    def table(self, fields, share):
        chosen = (f for f in fields if f.required or self.random.random() < share)
        drawn = {field.encode_name: self.value(field.type) for field in chosen}
        return {key: value for key, value in drawn.items() if value is not None}

    def sheet(self, system, side):
        random, kind = self.random, type_info(system.sheet)
        own = [f for key, f in fields_of(system.sheet).items() if key not in _COMMON]
        while True:
            sheet = {"name": self.name(), **self.table(own, random.uniform(0.3, 1))}
            if self.is_sound(sheet, kind):
                break
        common = {
            "side": (0.9, side),
            "count": (0.06, random.randint(1, 3)),
            "at": (0.4, [self.number(-(10**9), 10**9) for _ in "xy"]),
            "hidden": (0.08, True),
            "surprised": (0.1, True),
            "now": (0.3, {random.choice(list(system.meters)): random.randint(1, 3)}),
        }
        return sheet | {
            key: value for key, (odds, value) in common.items() if random.random() < odds
        }

    def tables(self, system, fighters):
        """An encounter's tables, which only a conflict between them can make invalid."""
        random, self.system, self.powers = self.random, system, system.powers()
        drawn = (f for key, f in fields_of(system.setup).items() if key not in _BY_HAND)
        tables = self.table(drawn, 0.5)
        own = {key: tables[key] for key in system.powers.__struct_fields__ if key in tables}
        self.powers = read_as(own, system.powers)
        sides = SIDES[:2] + random.choices(SIDES, k=fighters - 2)
        sheets = [self.sheet(system, side) for side in sides]
        on_foot = [sheet["name"] for sheet in sheets if sheet.get("count", 1) == 1]
        random.shuffle(on_foot)
        for vehicle in tables.get("vehicle", ()):
            vehicle.pop("pilot", None)
            if on_foot and random.random() < 0.7:
                vehicle["pilot"] = on_foot.pop()
            vehicle["riders"] = [on_foot.pop()] if on_foot and random.random() < 0.3 else []
        if "abilities" in fields_of(system.sheet):
            known = [*PUBLISHED, *(ability["name"] for ability in tables.get("ability", ()))]
            for sheet in sheets:
                extra = [name for name in known if random.random() < 0.4]
                sheet["abilities"] = sheet.get("abilities", []) + extra
        tables = {"system": system.id, **tables, "fighter": sheets}
        return staged(random, system, tables) if random.random() < self.scenes else tables


def invent(random, system, *, wild=0.0, fighters=2, scenes=0.4):
    """A valid encounter, and the tables from which it was read."""
    for _ in range(100):
        tables = Inventor(random, wild, scenes).tables(system, fighters)
        try:
            return from_tables(tables, "invented"), tables
        except EncounterError as error:
            refusal = error
    raise refusal
