"""Lines that someone might type at a table, most of them nearly right."""

from msgspec import inspect

from kiai.kernel.edits.slots import slots, table_slots
from kiai.kernel.offers import Flag, Number, Place, SeveralOf, Text
from kiai.kernel.powers.library import TABLES
from kiai.kernel.schema import fields_of
from tests.stress.inventing import SIDES, Inventor
from tests.stress.mangling import NUMBERS, mangled, odd_text, odd_value


def fill(random, field, *, by_label=False):
    match field:
        case Number():
            return random.choice([field.low, field.high, *field.allowed[:4], field.high + 1])
        case Flag():
            return field.name if by_label else random.random() < 0.5
        case Text():
            return random.choice([odd_text(random), *field.suggestions, *map(str, range(3))])
        case Place():
            return [each + random.randint(-2, 2) for each in field.origin]
    values = [each.label if by_label else each.value for each in field.options] or [""]
    return random.choices(values, k=2) if isinstance(field, SeveralOf) else random.choice(values)


def fields_for(random, offer):
    """As a form would send them, with a slip now and then."""
    fields = {f.name: fill(random, f) for f in offer.fields if random.random() < 0.92}
    if random.random() < 0.15:
        fields[random.choice([*fields, odd_text(random)])] = odd_value(random)
    return fields


class Typist:
    def __init__(self, random, table):
        self.random, self.table = random, table
        self.inventor = Inventor(random, wild=0.1)

    def line(self):
        random, view = self.random, self.table.view()
        kinds = [self.answer] * 6 + [self.edit] * 4 + [self.control, self.revision]
        line = random.choice(kinds)(view)
        return mangled(random, line) if random.random() < 0.25 else line

    def answer(self, view):
        random, form = self.random, view.question
        if not form:
            return random.choice(["undo", "reopen", f"revive {self.who()}"])
        if random.random() < 0.25:
            return "auto"
        if form.dice:
            return self.faces(form.dice.count, form.dice.sides, form.dice.unmarked)
        lead = random.choice(["", "", "", "", "", "odds ", "always ", f"{view.waiting_on}: "])
        return lead + self.verb(form)

    def offer(self, form):
        usable = [each for each in form.offers if not each.reason]
        return self.random.choice(usable if self.random.random() < 0.9 else form.offers)

    def verb(self, form):
        random, offer = self.random, self.offer(form)
        words = [random.choice([offer.verb, *offer.aliases])]
        for field in offer.fields:
            if random.random() < 0.85:
                named = f"{field.name}=" if random.random() < 0.2 else ""
                value = fill(random, field, by_label=True)
                words.append(
                    named + (" ".join(map(str, value)) if type(value) is list else str(value))
                )
        return " ".join(words)

    def faces(self, count, sides, unmarked=()):
        random = self.random
        if unmarked:
            return str(random.choice(unmarked))
        if count > 40 or random.random() < 0.2:
            return str(random.randint(count, count * sides))
        faces = [str(random.randint(1, sides)) for _ in range(count)]
        return random.choice(" ,").join(faces) + random.choice(["", "", "w", " wild 1"])

    def piece(self):
        state = self.table._now()[1].state
        return self.random.choice([*state.fighters * 2, *state.things])

    def who(self):
        piece = self.piece()
        return self.random.choice([*[piece.name] * 8, piece.side, "everyone"])

    def powers(self):
        return self.table._now()[1].state.powers

    def value(self, kind):
        if self.random.random() < 0.15 or isinstance(kind, inspect.DictType):
            return self.random.choice(NUMBERS)
        self.inventor.system, self.inventor.powers = self.table.system, self.powers()
        return _as_typed(self.inventor.value(kind))

    def edit(self, view):
        random, system, piece = self.random, self.table.system, self.piece()
        state, who = self.table._now()[1].state, self.who()
        number = random.choice(NUMBERS) if random.random() < 0.3 else random.randint(1, 9)
        lasting = random.choice(["", f" for {number} {random.choice(system.moments)}s"])
        match random.choice(["set"] * 5 + ["table", "add", "other", "other", "other", "other"]):
            case "set":
                key, slot = random.choice(list(slots(system, piece).items()))
                return f"set {random.choice([piece.name, who])} {key} {self.value(slot.kind)}"
            case "table":
                table = random.choice(["rules", "scene"] if state.scene else ["rules"])
                key, slot = random.choice(list(table_slots(state, table).items()))
                return f"set {table} {key} {self.value(slot.kind)}"
            case "add":
                fields = random.sample(list(fields_of(system.sheet).items()), random.randrange(3))
                keys = " ".join(f"{key}={self.value(field.type)}" for key, field in fields)
                name = random.choice([piece.name, f"{self.inventor.name()} like={piece.name}"])
                return f"add {random.choice(['', '', '2 '])}{name} {keys}"
        return random.choice([
            f"set {who} {random.choice(list(piece.METERS))} {random.choice([0, 1, '+9', '-9'])}",
            f"set {who} side {random.choice(SIDES)}",
            f"modifier {who} +{number} to {random.choice(system.rolls)}{lasting}",
            f"modifier {who} -{number} bad luck{lasting}",
            f"condition {who} {random.choice([*state.powers.names('condition'), 'odd'])}{lasting}",
            f"give {who} {random.choice(state.powers.names(random.choice(TABLES[1:])))}",
            f"unlock {who} {random.choice(state.powers.names('form'))}",
            f"place {who} {number} {random.randint(-4, 4)}",
            f"narrate {odd_text(random)}",
            *(f"{word} {who}" for word in ("remove", "hide", "unhide", "revive", "clear", "end")),
        ])  # fmt: skip

    def control(self, view):
        random, who = self.random, self.who()
        return random.choice([
            *(f"dice {who} {kind}" for kind in ("real", "real", "all", "auto")),
            *(f"{word} {who}" for word in ("bot", "human", "cancel orders")),
            f"always {who} {random.choice(self.table.system.verbs).word()}",
            f"spend up to {random.choice(NUMBERS)} ki",
            f"{random.choice(['open', 'close'])} {random.choice(['health', 'odds'])}",
        ])  # fmt: skip

    def revision(self, view):
        random = self.random
        entry = random.randint(max(0, view.revision - 6), view.revision)
        faces = self.faces(*random.choice([(3, 6), (1, 20)]))
        return random.choice([
            "undo", "undo 2", "redo", "rolls", f"rolls {entry}", f"amend {entry} drop",
            f"amend {entry} before {self.edit(view)}",
            f"amend {entry} before {self.edit(view)}",
            f"amend {entry} {self.answer(view)}",
            f"replace {entry}.{random.randint(1, 2)} {faces}",
        ])  # fmt: skip


def _as_typed(value):
    if isinstance(value, list):
        return f"[{', '.join(map(_as_toml, value))}]"
    return value if isinstance(value, str) else _as_toml(value)


def _as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_as_toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return _as_typed(value)
    return f"'{value}'" if isinstance(value, str) else str(value).lower()
