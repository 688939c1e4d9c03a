"""The contract: all that the layers above may know of a system."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, reduce
from operator import or_
from typing import Any, ClassVar, Self, get_args

import msgspec
from msgspec import Struct
from msgspec.structs import fields, replace

from kiai.contract.coach import AnyCoach, Coach
from kiai.contract.growth import AnyGrowth, Growth
from kiai.contract.playbook import Playbook
from kiai.kernel.common_verbs import Defecting
from kiai.kernel.effects import fighter_goes_out
from kiai.kernel.hooks import Hooks
from kiai.kernel.powers.conditions import Stalled
from kiai.kernel.powers.forms import open_locks
from kiai.kernel.powers.library import Powers
from kiai.kernel.powers.sentences import bundled_rulings
from kiai.kernel.powers.set_pieces import Backlash
from kiai.kernel.records import Record
from kiai.kernel.rulings import Ruling, load_rulings
from kiai.kernel.scenes.judging import play_the_scene
from kiai.kernel.scenes.script import Script
from kiai.kernel.sheets import BaseSetup, BaseSheet
from kiai.kernel.state import BaseFighter, BaseState, FighterT, StateT
from kiai.kernel.steps import AnyVerb, Question, Step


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
    moves: float = 1
    """How often they could head for a zone."""
    travel: float = 0
    """How far they could go on the board, if they did nothing else."""


class Calculator(Record, frozen=True, kw_only=True):
    """One rule, worked out by itself. Its fields are its inputs, and its docstring its help."""

    example: ClassVar[str]

    @abstractmethod
    def work(self) -> Calculation: ...


class System(Hooks[StateT, FighterT]):
    # What it is made of

    title: ClassVar[str]
    address: ClassVar[str]

    setup: ClassVar[type[BaseSetup[Any]]]
    """The encounter file's schema."""
    switches: ClassVar[type[Record]]
    state: ClassVar[type[BaseState[Any]]]
    calculators: ClassVar[Mapping[str, type[Calculator]]]

    migrations: ClassVar[tuple[Callable[[dict[str, Any]], dict[str, Any]], ...]] = ()
    """Each takes a stored state one version on, JSON to JSON. The first takes version 1."""
    growth: ClassVar[AnyGrowth] = Growth()
    playbook: ClassVar[Playbook[Any, Any]] = Playbook()
    coach: ClassVar[AnyCoach] = Coach()

    # What the commands and the parser read

    rolls: ClassVar[tuple[str, ...]]
    """The kinds of roll that a GM's modifier can touch."""
    moments: ClassVar[tuple[str, ...]]
    """The moments at which a GM's condition can expire."""
    fixed_at_start: ClassVar[tuple[str, ...]] = ()
    """Keys of the scene that make pieces, and so mean nothing once the fight has begun."""
    refusals: ClassVar[Mapping[str, str]] = {}
    """Words that players try and the rules forbid, with the reason."""

    # What the encounter loader calls

    @abstractmethod
    def start(self, setup: Any) -> StateT:
        """The state before any die is rolled, with the root step on its stack."""

    # What the bots call

    @abstractmethod
    def tactician(self, state: StateT, question: Question[StateT]) -> AnyVerb:
        """A good answer, found without a form and without looking at any secret."""

    # What an amendment calls

    def time(self, state: StateT) -> tuple[int, ...]:
        """What the GM's clock shows, as figures: a replay tells two like questions apart by it."""
        return (state.round,)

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

    open_locks = staticmethod(open_locks)
    play_the_scene = staticmethod(play_the_scene)
    end_effects = staticmethod(fighter_goes_out)

    def __reduce__(self) -> tuple[type[Self], tuple[()]]:
        """A system holds nothing of its own, so a worker process just makes another."""
        return type(self), ()

    @cached_property
    def rulings(self) -> dict[str, Ruling]:
        """Its own, those of the shared powers and of scenes, and one for each bundled entry."""
        shared = load_rulings(Powers.__module__.rpartition(".")[0]).items()
        return {
            **load_rulings(type(self).__module__.rpartition(".")[0]),
            **{id: r for id, r in shared if r.switch in (None, *self.switches.__struct_fields__)},
            **load_rulings(Script.__module__.rpartition(".")[0]),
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

    def _declared(self, name: str) -> Any:
        return next(each.type for each in fields(self.state) if each.name == name)

    @property
    def meters(self) -> dict[str, str]:
        """A fighter's, each with its label."""
        return self.fighter.METERS

    @property
    def skills(self) -> tuple[str, ...]:
        """All that can be rolled."""
        return *self.fighter.SKILLS, *self.state.power_rules.more_skills

    @property
    def state_version(self) -> int:
        return len(self.migrations) + 1

    def add_all(self, state: StateT, setup: BaseSetup[Any]) -> None:
        """Enlist an encounter's fighters. The unseen take their places last, but keep their ids."""
        state.powers, state.scene = self.powers.of(setup), setup.scene
        late = setup.latecomers()
        made: dict[int, list[FighterT]] = {}
        for place, sheet in sorted(
            enumerate(setup.fighter), key=lambda each: (each[0] in late, each[1].hidden)
        ):
            made[place] = self.add_fighters(state, sheet, sheet.names(), waiting=place in late)
        state.fighters = [fighter for place in sorted(made) for fighter in made[place]]
        for id, fighter in enumerate(state.fighters):
            fighter.id = id

    def restore(self, stored: dict[str, Any], version: int) -> StateT:
        """A state from its JSON, which `msgspec` writes. No rule is run."""
        for migrate in self.migrations[version - 1 :]:
            stored = migrate(stored)
        stored = stored | {"scene": stored.get("scene") or {}}  # a game with no keys stored null
        state: Any = msgspec.convert(stored, self.state, str_keys=True)
        state.stack = msgspec.convert(state.stack, self._stack_type)
        for fighter in state.fighters:
            if fighter.written_sheet:
                fighter.written_sheet = msgspec.convert(fighter.written_sheet, self.sheet)
        restored: StateT = state
        return restored

    @property
    def stored_steps(self) -> tuple[type[Step[Any]], ...]:
        """Its own, and those that the kernel and a table may put among them."""
        return (*self.steps, Stalled, Defecting, Backlash)

    @cached_property
    def _stack_type(self) -> Any:
        return list[reduce(or_, self.stored_steps)]  # type: ignore[misc]


AnySystem = System[Any, Any]
