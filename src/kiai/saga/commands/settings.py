"""The saga's own title, rules and tables."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from kiai.commands.keyed import SetKeys, changes_in
from kiai.commands.words import unquoted
from kiai.contract.system import AnySystem
from kiai.encounter.loading import from_tables
from kiai.encounter.own_tables import Tables, as_tables, name_of, with_tables
from kiai.encounter.setting import read_value
from kiai.encounter.sheets import as_written
from kiai.encounter.walk import Walk, key_of, read_as
from kiai.errors import EncounterError, Refused, blaming
from kiai.kernel.edits.slots import Slot, in_words, record_slots, setting_in_words
from kiai.kernel.offers import AnyField, Text
from kiai.kernel.records import MAX_TITLE, Record
from kiai.names import listed
from kiai.saga.commands.command import SagaCommand, SagaContext
from kiai.saga.solo import SoloFight, tables_in, with_own_tables
from kiai.saga.state import AnyState, SagaState


class Title(SagaCommand, frozen=True, tag="title"):
    """Rename the saga."""

    usage = "TEXT"

    title: str

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        yield Text("title", "title", longest=MAX_TITLE, required=True)

    def run(self, at: SagaContext) -> None:
        title = unquoted(self.title)
        setup, revision = replace(at.state.setup, title=title), at.saga.head.revision + 1
        at.state = replace(at.state, setup=setup, titled_at=revision)
        at.tell(f'The saga is now called "{title}".', "note")


def settings_of(state: AnyState) -> dict[str, tuple[Slot, Record]]:
    """Each switch and price, with the record that it is in."""
    records = state.setup.rules, state.prices
    return {
        key: (slot, each) for each in records for key, slot in record_slots(each.__class__).items()
    }


def with_setting(state: AnyState, key: str, text: str) -> AnyState:
    slot, record = settings_of(state)[key]
    changed = replace(record, **{slot.attribute: read_value(text, slot.kind, key)})
    if record is state.prices:
        return replace(state, prices=changed)
    return replace(state, setup=replace(state.setup, rules=changed))


def as_it_is_set(state: AnyState, key: str) -> str:
    slot, record = settings_of(state)[key]
    return setting_in_words(key, getattr(record, slot.attribute))


def at_the_start(
    system: AnySystem, title: str, rules: Mapping[str, object]
) -> tuple[AnyState, str]:
    """A new saga, and a sentence on how it is set."""
    house = dict(system.growth.switches)
    setup = read_as({"title": title, "rules": house}, system.setup)
    state: AnyState = SagaState(setup, system.growth.prices())
    given = {key_of(key): value for key, value in rules.items()}
    changes = changes_in(given, settings_of(state), "A saga") if given else {}
    for key, text in changes.items():
        state = with_setting(state, key, text)
    said = [as_it_is_set(state, key) for key in house | changes]
    return state, "The saga begins" + (
        f", with {listed(said)}. The GM may change each." if said else "."
    )


def switches_on_offer(system: AnySystem, state: AnyState) -> dict[str, str]:
    """Those that came after the saga began, unless its GM has since set any of them."""
    growth, rules = system.growth, state.setup.rules
    if any(getattr(rules, key) != getattr(type(rules)(), key) for key in growth.newer_switches):
        return {}
    return {key: in_words(growth.switches[key]) for key in growth.newer_switches}


class Rule(SetKeys[SagaContext], frozen=True, tag="rule"):
    """Change a switch or a price, from the next episode on."""

    owner = "The saga"

    @classmethod
    def slots(cls, at: SagaContext) -> dict[str, tuple[Slot, Record]]:
        return settings_of(at.state)

    def run(self, at: SagaContext) -> None:
        for key, text in self.changes.items():
            with blaming(key):
                at.state = with_setting(at.state, key, text)
            at.tell(f"From now on: {as_it_is_set(at.state, key)}.", "note")


class Redefine(SagaCommand, frozen=True, tag="redefine"):
    """All of the saga's own tables at once, from the builder. It is in no registry."""

    tables: Tables

    def run(self, at: SagaContext) -> None:
        system, state = at.system, at.state
        sheets = [each.sheet for each in state.members] + [each.sheet for each in state.applicants]
        read = from_tables({"system": system.id, **self.tables}, "The saga", least_sides=0)
        for sheet in sheets:
            fighter = {"fighter": [as_written(replace(sheet, now={}))]}
            try:
                from_tables({"system": system.id, **self.tables} | fighter, "", least_sides=1)
            except EncounterError as error:
                raise Refused(
                    f"A sheet still needs what has gone ({error.problems[0].where}). "
                    "Put it back, or first take it off that sheet."
                ) from None
        old, new = (tables_in(system, each) for each in (state.setup, read.setup))
        at.state = replace(state, setup=with_own_tables(system, state.setup, new))
        for member in state.members:
            solo = SoloFight(system, at.state.setup, member.sheet)
            at.put(
                member.with_sheet(
                    solo.revised(member.sheet, SoloFight(system, state.setup, member.sheet))
                )
            )
        kept = {(key, name_of(table)) for key, tables in new.items() for table in tables}
        changed = [t["name"] for key in new for t in new[key] if t not in old.get(key, ())]
        dropped = [t["name"] for key in old for t in old[key] if (key, name_of(t)) not in kept]
        if not (changed or dropped):
            raise Refused("The saga has all of those already.")
        for deed, names in (("has its own", changed), ("no longer has", dropped)):
            if names:
                at.tell(f"The saga {deed} {listed(names)}.", "note", secret=True)


class Define(SagaCommand, frozen=True, tag="define"):
    """Give the saga the techniques, forms and other tables in a file, over any of the same name."""

    at_fault = "file"

    file: str

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        yield Text("file", "file", required=True)

    def run(self, at: SagaContext) -> None:
        kinds, parsed = at.system.powers.kinds(), Walk().keyed(at.files(unquoted(self.file)))
        given: dict[str, Any] = {key: as_tables(parsed[key]) for key in kinds if key in parsed}
        if not given:
            raise Refused(f"It has no {listed((f'[[{kind}]]' for kind in kinds), 'or')}.")
        if others := parsed.keys() - {"system", *kinds}:
            at.notes.append(f"Only its tables are taken, and not its {listed(sorted(others))}.")
        Redefine(with_tables(given, tables_in(at.system, at.state.setup))).run(at)
