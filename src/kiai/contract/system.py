"""The contract: all that the layers above may know of a system."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, reduce
from operator import or_
from typing import Any, ClassVar, Generic, Self, get_args

import msgspec
from msgspec import Struct
from msgspec.structs import fields, replace

from kiai.contract.growth import AnyGrowth, Growth
from kiai.contract.playbook import Playbook
from kiai.kernel.common_verbs import Defecting
from kiai.kernel.dice import Test
from kiai.kernel.events import Seat
from kiai.kernel.fight import Fight
from kiai.kernel.order import Shift
from kiai.kernel.powers.conditions import Stalled
from kiai.kernel.powers.entries import Technique
from kiai.kernel.powers.figures import refigure
from kiai.kernel.powers.forms import Shaken
from kiai.kernel.powers.library import Powers
from kiai.kernel.powers.rules import PowerRules
from kiai.kernel.powers.sentences import bundled_rulings
from kiai.kernel.records import Record
from kiai.kernel.rulings import Ruling, load_rulings
from kiai.kernel.sheets import BaseSetup, BaseSheet
from kiai.kernel.state import BaseFighter, BaseState, FighterT, StateT
from kiai.kernel.steps import AnyVerb, Question, Step
from kiai.kernel.views import Board, Duel, Posture


class Calculation(Struct, frozen=True):
    working: list[str]
    results: dict[str, Any]


class Threat(Struct, frozen=True):
    """What one of a fighter's attacks does to one opponent, if it hits."""

    name: str
    usual: float
    most: int
    ordinary: bool = True
    """Whether it can be made action after action, with no build-up and at little cost."""


class Pace(Struct, frozen=True):
    """What a fighter does in a round."""

    attacks: float
    healing: float = 0


class Calculator(Record, frozen=True, kw_only=True):
    """One rule, worked out by itself. Its fields are its inputs, and its docstring its help."""

    example: ClassVar[str]

    @abstractmethod
    def work(self) -> Calculation: ...


class System(ABC, Generic[StateT, FighterT]):
    # What it is made of

    id: ClassVar[str]
    title: ClassVar[str]
    address: ClassVar[str]

    setup: ClassVar[type[BaseSetup[Any]]]
    """The encounter file's schema."""
    sheet: ClassVar[type[BaseSheet]]
    switches: ClassVar[type[Record]]
    state: ClassVar[type[BaseState[Any]]]
    steps: ClassVar[tuple[type[Step[Any]], ...]]
    calculators: ClassVar[Mapping[str, type[Calculator]]]

    migrations: ClassVar[tuple[Callable[[dict[str, Any]], dict[str, Any]], ...]] = ()
    """Each takes a stored state one version on, JSON to JSON. The first takes version 1."""
    power_rules: ClassVar[PowerRules[Any, Any]] = PowerRules()
    growth: ClassVar[AnyGrowth] = Growth()
    playbook: ClassVar[Playbook[Any, Any]] = Playbook()

    def __init_subclass__(cls) -> None:
        """A verb is handed only a state, and reaches these rules through it."""
        super().__init_subclass__()
        cls.state.power_rules = cls.power_rules

    # What the commands and the parser read

    settable: ClassVar[Mapping[str, Any]]
    """The fields of a fighter that a GM may set, beside meters and the sheet, and their types."""
    rolls: ClassVar[tuple[str, ...]]
    """The kinds of roll that a GM's modifier can touch."""
    moments: ClassVar[tuple[str, ...]]
    """The moments at which a GM's condition can expire."""
    fixed_at_start: ClassVar[tuple[str, ...]] = ()
    """Keys of the scene that make pieces, and so mean nothing once the fight has begun."""
    edits: ClassVar[tuple[type[AnyVerb], ...]] = ()
    """What the GM can do to a fighter at any moment, in this game alone. They have no fields."""
    limits: ClassVar[Mapping[str, str]] = {}
    """For a figure that `refit` may not leave as the GM sets it, the rule that says so."""
    refusals: ClassVar[Mapping[str, str]] = {}
    """Words that players try and the rules forbid, with the reason."""

    # What the encounter loader calls

    @abstractmethod
    def start(self, setup: Any) -> StateT:
        """The state before any die is rolled, with the root step on its stack."""

    @abstractmethod
    def enlist(self, state: StateT, sheet: Any, name: str, side: str) -> FighterT:
        """Make a fighter, find them a place and append them to the state."""

    def sheet_problem(self, state: StateT, sheet: Any) -> str:
        """Why a sheet that is right by itself does not suit this fight."""
        return ""

    # What the kernel and the bots call, in play

    @abstractmethod
    def let_go(self, fight: Fight[StateT], fighter: FighterT) -> None:
        """Undo whatever ties a fighter who has just gone out to the others."""

    def wind_up(self, fight: Fight[StateT]) -> None:
        """Undo whatever cannot outlast the fight, as it ends."""

    def uncover(self, state: StateT, fighter: FighterT) -> None:
        """Show whatever was kept back because the fighter was hidden."""

    @abstractmethod
    def skill_test(self, fight: Fight[StateT], fighter: FighterT, skill: str) -> Test:
        """The system's plain roll with one of the fighter's `SKILLS`."""

    @abstractmethod
    def tactician(self, state: StateT, question: Question[StateT]) -> AnyVerb:
        """A good answer, found without a form and without looking at any secret."""

    # What the GM's edits call

    @abstractmethod
    def admit(self, fight: Fight[StateT], fighter: FighterT) -> None:
        """Fit a fighter who arrives or revives in mid-fight into the order."""

    @abstractmethod
    def refit(self, fight: Fight[StateT], piece: Any, before: Any) -> None:
        """After a GM's edit, make the piece well formed again. `before` is it unedited."""

    @abstractmethod
    def put(self, fight: Fight[StateT], piece: Any, at: tuple[int, int]) -> None:
        """Move a piece by the GM's word, or refuse if the board has no such place."""

    @abstractmethod
    def reorder(self, state: StateT, shift: Shift) -> None:
        """Change the order by the GM's word, until the rules next set it."""

    # What views and facts call

    @abstractmethod
    def clock(self, state: StateT, seat: Seat) -> str: ...

    def time(self, state: StateT) -> tuple[int, ...]:
        """What the GM's clock shows, as figures: a replay tells two like questions apart by it."""
        return (state.round,)

    @abstractmethod
    def order(self, state: StateT) -> Sequence[int]: ...

    def upcoming(self, state: StateT) -> Iterable[int]:
        """Those whose turns come next, soonest first."""
        return ()

    @abstractmethod
    def conditions(self, state: StateT, piece: Any) -> Iterable[str]:
        """What anyone who sees the piece can tell about it."""

    def counts(self, state: StateT, piece: Any) -> Iterable[str]:
        """Tallies that are shown beside its conditions, such as the actions that it has left."""
        return ()

    def posture(self, state: StateT, fighter: FighterT) -> Posture:
        """Only what their `conditions` tell."""
        return Posture()

    def board(self, state: StateT) -> Board | None:
        return None

    def duels(self, state: StateT) -> Iterable[Duel]:
        return ()

    # What `check` calls

    @abstractmethod
    def figures(self, state: StateT, piece: Any) -> dict[str, int | str]:
        """What the rules derive from a sheet."""

    @abstractmethod
    def warnings(self, state: StateT) -> Iterable[str]:
        """What is allowed, but likely to be a slip or to spoil the evening."""

    def threats(self, state: StateT, attacker: FighterT, target: FighterT) -> Iterable[Threat]:
        """Every attack that could be made in this fight, for warning of a lopsided one."""
        return ()

    def attacks_on(self, state: StateT, fighter: FighterT) -> Iterable[Any]:
        """The attacks that the sheet names. Each is passed to `mark_used` when it is made."""
        return ()

    def pace(self, state: StateT, fighter: FighterT) -> Pace:
        return Pace(attacks=1)

    # What `carry` and a saga's `record` call

    def survivors_sheet(self, state: StateT, fighter: FighterT) -> BaseSheet:
        """The sheet with which a fighter leaves this fight for the next."""
        sheet: BaseSheet = replace(fighter.written, items=fighter.gear)
        return sheet

    def lasting_meters(self, state: StateT, fighter: FighterT) -> dict[str, int]:
        """The meters that go with that sheet."""
        return {key: fighter.meter(key).now for key in fighter.METERS}

    # The same for every system

    def __reduce__(self) -> tuple[type[Self], tuple[()]]:
        """A system holds nothing of its own, so a worker process just makes another."""
        return type(self), ()

    @cached_property
    def rulings(self) -> dict[str, Ruling]:
        """Its own, those of the shared powers, and one for each bundled entry."""
        shared = load_rulings(Powers.__module__.rpartition(".")[0]).items()
        return {
            **load_rulings(type(self).__module__.rpartition(".")[0]),
            **{id: r for id, r in shared if r.switch in (None, *self.switches.__struct_fields__)},
            **{ruling.id: ruling for ruling in bundled_rulings(self.powers, self.fighter)},
        }

    @cached_property
    def fighter(self) -> type[BaseFighter]:
        fighter: type[BaseFighter] = get_args(self._declared("fighters"))[0]
        return fighter

    @cached_property
    def powers(self) -> type[Powers]:
        kind: type[Powers] = self._declared("powers")
        return kind

    @cached_property
    def item(self) -> type[Technique]:
        [gear] = [each.type for each in fields(self.fighter) if each.name == "gear"]
        item: type[Technique] = get_args(gear)[0]
        return item

    def _declared(self, name: str) -> Any:
        return next(each.type for each in fields(self.state) if each.name == name)

    @property
    def meters(self) -> dict[str, str]:
        """A fighter's, each with its label."""
        return self.fighter.METERS

    @property
    def state_version(self) -> int:
        return len(self.migrations) + 1

    @cached_property
    def verbs(self) -> tuple[type[AnyVerb], ...]:
        questions = (step for step in self.steps if issubclass(step, Question))
        return tuple(dict.fromkeys(verb for question in questions for verb in question.verbs))

    def add_all(self, state: StateT, setup: BaseSetup[Any]) -> None:
        """Enlist an encounter's fighters. The hidden take their places last, but keep their ids."""
        state.powers = self.powers.of(setup)
        sheets = sorted(enumerate(setup.fighter), key=lambda each: each[1].hidden)
        made = {place: self.add_fighters(state, sheet, sheet.names()) for place, sheet in sheets}
        state.fighters = [fighter for place in sorted(made) for fighter in made[place]]
        for id, fighter in enumerate(state.fighters):
            fighter.id = id

    def add_fighters(self, state: StateT, sheet: BaseSheet, names: Iterable[str]) -> list[FighterT]:
        """Enlist one fighter from the sheet for each name."""
        fighters = [self.enlist(state, sheet, name, sheet.side or sheet.name) for name in names]
        for fighter in fighters:
            fighter.hidden, fighter.surprised = sheet.hidden, sheet.surprised
            fighter.gear += tuple(map(state.powers_of(fighter).stocked, sheet.items))
            if sheet.forms:
                refigure(state, fighter)
        return fighters

    def restore(self, stored: dict[str, Any], version: int) -> StateT:
        """A state from its JSON, which `msgspec` writes. No rule is run."""
        for migrate in self.migrations[version - 1 :]:
            stored = migrate(stored)
        state: Any = msgspec.convert(stored, self.state)
        state.stack = msgspec.convert(state.stack, self._stack_type)
        for fighter in state.fighters:
            if fighter.written_sheet:
                fighter.written_sheet = msgspec.convert(fighter.written_sheet, self.sheet)
        restored: StateT = state
        return restored

    @property
    def stored_steps(self) -> tuple[type[Step[Any]], ...]:
        """Its own, and those that the kernel and a table may put among them."""
        return (*self.steps, Shaken, Stalled, Defecting)

    @cached_property
    def _stack_type(self) -> Any:
        return list[reduce(or_, self.stored_steps)]  # type: ignore[misc]


AnySystem = System[Any, Any]
