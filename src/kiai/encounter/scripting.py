"""An encounter's goals, cues, zones and arrivals, read into the script of its first state."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from msgspec.structs import replace

from kiai.contract.system import AnySystem
from kiai.errors import KeyPath, Problem, Refused
from kiai.kernel.board import depth_in, relocate_everyone, tie
from kiai.kernel.dice import SeededDice
from kiai.kernel.fight import Fight
from kiai.kernel.phrases import read_phrase
from kiai.kernel.powers.entries import Form
from kiai.kernel.scenes.reading import Names
from kiai.kernel.scenes.script import Arrival, Cue, Goal, Script
from kiai.kernel.scenes.tables import MAX_OF_A_KIND, CueTable, GoalTable, Zone
from kiai.kernel.schema import extra_of, fields_of
from kiai.kernel.sheets import BaseSetup, BaseSheet
from kiai.kernel.state import BaseFighter, BaseState
from kiai.kernel.when import AnyWhen, FromRound, GMSays, InTheScript
from kiai.names import fold

T = TypeVar("T")
_ONLY_FOR = {
    "every": '"every" is for a cue.',
    "own health": 'Say whose health, as in "NAME at half health".',
    "ally": 'Say who falls, as in "any of SIDE falls".',
}


def problems(setup: BaseSetup[Any]) -> Iterator[Problem]:
    """Those that can be found before anyone is on the field."""
    for kind in ("goal", "cue", "zone"):
        if len(tables := getattr(setup, kind)) > MAX_OF_A_KIND:
            message = f"The limit is {MAX_OF_A_KIND} {kind}s, and it has {len(tables)}."
            yield Problem((kind,), message)
        first: dict[str, int] = {}
        for place, each in enumerate(tables if kind != "goal" else ()):
            if each.name and first.setdefault(fold(each.name), place) != place:
                yield Problem((kind, place, "name"), f'Two {kind}s are called "{each.name}".')
    for place in [n for n, zone in enumerate(setup.zone) if zone.ring][1:]:
        yield Problem(("zone", place, "ring"), "A fight has at most one ring.")


def zone_flaws(state: BaseState[Any], zone: Zone) -> Iterator[tuple[str, str]]:
    if state.ground and zone.at is None:
        yield "at", "It is missing. On a board, a zone needs a place, as in [12, 0]."
    if state.ground and zone.radius is None and not zone.size:
        yield "radius", 'It is missing. On a board, a zone needs a "radius" or a "size".'


class Scripting:
    def __init__(self, system: AnySystem, setup: BaseSetup[Any], state: BaseState[Any]) -> None:
        self._system, self._setup, self._state = system, setup, state
        self._names = Names(state, [cue.name for cue in setup.cue])
        self._made = {sheet.name: list[BaseFighter]() for sheet in setup.fighter}
        for me in state.fighters:
            self._made[me.sheet.name].append(me)
        self.problems: list[Problem] = []

    def write(
        self, forms: dict[KeyPath, Form], *, may_name_strangers: Callable[[KeyPath], bool]
    ) -> None:
        """Give the state its script, if it needs one. `forms` are all that are written out."""
        setup, state = self._setup, self._state
        whens = {path: form for path, form in forms.items() if form.when}
        is_staged = any(sheet.enters or sheet.carrier for sheet in setup.fighter)
        has_names = any(isinstance(form.lock, InTheScript) for form in whens.values())
        state.script = Script(len(state.fighters), tuple(state.sides), setup.zone)
        locks = {
            form.when or "": self._when(path, form, "when", quietly=may_name_strangers(path))
            for path, form in whens.items()
        }
        if not (setup.goal or setup.cue or setup.zone or is_staged or has_names):
            state.script = Script()
            return
        self._tie()
        state.script = replace(
            state.script,
            arrivals=tuple(self._arrivals()),
            cues=tuple(self._cue(("cue", n), each) for n, each in enumerate(setup.cue)),
            goals=tuple(self._goal(("goal", n), each) for n, each in enumerate(setup.goal)),
            locks=locks,
        )
        self._lay_out()

    def _read(self, path: KeyPath, read: Callable[[str], T], text: str | None) -> T | None:
        try:
            return read(text) if text else None
        except Refused as refusal:
            self.problems.append(Problem(path, str(refusal)))
            return None

    def _when(self, path: KeyPath, table: Any, key: str, *, quietly: bool = False) -> AnyWhen:
        allowed = extra_of(fields_of(table.__class__)[key].type)["when"]

        def read(text: str) -> AnyWhen:
            for clause in read_phrase(text, self._names.known).clauses:
                if clause.kind not in allowed:
                    raise Refused(_ONLY_FOR[clause.kind])
            return self._names.when(text)

        found = len(self.problems)
        when = self._read((*path, key), read, getattr(table, key))
        if quietly:
            del self.problems[found:]
        return when or GMSays()

    def _tie(self) -> None:
        fighters = self._state.fighters
        for place, sheet in enumerate(self._setup.fighter):
            path = "fighter", place, "with"
            if (id := self._read(path, self._names.fighter, sheet.carrier)) is None:
                continue
            if (carrier := fighters[id]).bystander:
                message = f"{carrier.name} is a bystander too, and goes nowhere. Name a fighter."
                self.problems.append(Problem(path, message))
                continue
            for me in self._made[sheet.name]:
                tie(self._state, me, carrier)
                me.hidden |= carrier.hidden

    def _arrivals(self) -> Iterator[Arrival]:
        late = self._setup.latecomers()
        for place, sheet in ((n, each) for n, each in enumerate(self._setup.fighter) if n in late):
            when = self._when(("fighter", place), sheet, "enters") if sheet.enters else FromRound(0)
            yield Arrival(tuple(me.id for me in self._made[sheet.name]), when)

    def _cue(self, path: KeyPath, table: CueTable) -> Cue:
        names = self._names
        cue = Cue(
            table,
            self._when(path, table, "when"),
            speaker=self._read((*path, "speaker"), names.fighter, table.speaker),
            joins=self._read((*path, "joins"), names.side, table.joins),
        )
        whom = self._read((*path, "who"), names.whom, table.who)
        return replace(cue, who=whom[0], zone=whom[1]) if whom else cue

    def _goal(self, path: KeyPath, table: GoalTable) -> Goal:
        side = self._read((*path, "side"), self._names.side, table.side)
        return Goal(side or 0, self._when(path, table, "when"), table.name, table.secret)

    def _lay_out(self) -> None:
        state = self._state
        flaws = [
            Problem(("zone", place, key), message)
            for place, zone in enumerate(self._setup.zone)
            for key, message in zone_flaws(state, zone)
        ]
        self.problems += flaws
        self._system.lay_out(state)
        relocate_everyone(state)
        if state.script.ring is not None and not flaws:
            self._fill_the_ring(state.script.ring)

    def _fill_the_ring(self, ring: int) -> None:
        """The unseen go in last, so that nobody's place depends on them."""
        state = self._state
        fight, name = Fight(self._system, state, SeededDice(0)), state.script.zones[ring].name
        places = {sheet.name: place for place, sheet in enumerate(self._setup.fighter)}
        for me in sorted(state.fighters, key=lambda each: (each.offstage, each.hidden)):
            if me.bystander or ring in me.zones:
                continue
            if _is_put_outside(state, me.sheet, ring):
                message = f"That is outside {name}, and everyone starts inside the ring."
                self.problems.append(Problem(("fighter", places[me.sheet.name], "at"), message))
                continue
            fight.put_in_the_ring(me)
            if ring not in me.zones:
                message = "It is too small: everyone starts inside the ring."
                self.problems.append(Problem(("zone", ring), message))


def _is_put_outside(state: BaseState[Any], sheet: BaseSheet, ring: int) -> bool:
    ground = state.ground
    return bool(ground and sheet.at and depth_in(state.script.zones[ring], ground, sheet.at) < 0)
