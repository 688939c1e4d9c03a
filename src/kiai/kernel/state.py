"""The state of a fight, in the parts that every system shares.

A piece's fields hold only immutable values, so that a shallow copy of it shares nothing.
"""

import re
from collections.abc import Callable, Container
from copy import copy
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from kiai.kernel.arithmetic import DAMAGE, EVERY_ROLL, Modifier
from kiai.kernel.ending import Ending
from kiai.kernel.looks import Look, body_for, usual_look
from kiai.kernel.powers.entries import Technique, Trait
from kiai.kernel.powers.library import Powers
from kiai.kernel.powers.rules import PowerRules
from kiai.kernel.records import MAX_NUMBER, BoardKind, Point
from kiai.kernel.scenery import Scenery
from kiai.kernel.scenes.script import AT_THE_EDGE, Script, SoFar, Whereabouts
from kiai.kernel.sheets import Meter
from kiai.kernel.when import ANYTHING
from kiai.names import fold, keyword

if TYPE_CHECKING:
    from kiai.kernel.steps import AnyQuestion, AnyVerb


REMOVED = "removed"
"""The `out` of a piece that has left the fight. It keeps its id, and its place in old lines."""

WAITING = "waiting"
"""The `out` of one who has yet to enter."""
FUSED = "fused"
"""The `out` of one who is, for now, a part of another."""
DEAD, FLED = "dead", "fled"
HOLDS = ("held", "pinned")
MAX_EFFECTS = 50


class Effect(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """A modifier, a condition or a form. It ends after `left` more of the moments `until`."""

    label: str
    amount: int = 0
    rolls: str = EVERY_ROLL
    until: str = ""
    left: int = 0
    whose: int | None = None
    """The fighter whose turns count, if not its bearer."""
    through: bool = False
    """Whether it ends with the last of its turns, rather than as that one begins."""
    trait: Trait | None = None
    by: int | None = None
    against: int = 0
    """The roll that brought it, if it can be escaped."""
    toughness: int = 0
    """If set, it breaks once its bearer has taken this much."""
    is_form: bool = False
    color: str | None = None
    becomes: str = ""
    """The form that its bearer takes as it ends."""
    zone: int | None = None
    """If set, it lasts while its bearer is in that zone."""

    @property
    def is_a_mark(self) -> bool:
        """Whether it is a condition, and so is there once however often it is given."""
        return not (self.amount or self.is_form or self.becomes)


def _traits(effects: tuple[Effect, ...]) -> dict[str, Trait]:
    return {effect.label: effect.trait for effect in effects if effect.trait}


@lru_cache(maxsize=4096)
def _modifiers(effects: tuple[Effect, ...], roll: str) -> tuple[Modifier, ...]:
    kinds = (roll,) if roll == DAMAGE else (roll, EVERY_ROLL)
    found = [(e.amount, e.label) for e in effects if e.amount and e.rolls in kinds]
    for name, trait in _traits(effects).items():
        found += [(amount, name) for kind, amount in trait.rolls if kind in kinds]
    return tuple(found)


def another_name_for(path: str) -> Any:
    """A property that only reads an attribute. It calls no Python code, and so is quicker."""
    return property(attrgetter(path))


def _fields_of_meter(kind: type, key: str) -> tuple[Any, Any]:
    """The descriptors of a meter and its maximum, which are as quick under any other name."""
    return (getattr(kind, key), getattr(kind, f"max_{key}")) if key else (0, 0)


class Gathering(Struct, frozen=True, omit_defaults=True):
    """A technique with a `windup`, on its way to being ready."""

    name: str
    actions: int
    lent: int = 0


class Piece(Struct, kw_only=True, omit_defaults=True):
    """Whatever has a name and can be targeted: a fighter, or a thing such as a vehicle."""

    METERS: ClassVar[dict[str, str]]
    """Each meter's field and label, health first. Its maximum is in the field `max_<field>`."""
    health_key: ClassVar[str]
    health: ClassVar[int]
    max_health: ClassVar[int]

    id: int
    name: str
    side: str = ""
    at: Point = (0, 0)
    out: str = ""  # why it takes no further part, in a word that players may see
    hidden: bool = False
    offstage: bool = False
    """Whether it has never come in, and so is known to the GM alone."""
    zones: tuple[int, ...] = ()
    """Those that it is in. `board.move` keeps this."""
    way: Whereabouts = Whereabouts()
    burdens: tuple[int, ...] = ()
    """The bystanders who go wherever it goes."""
    carrier: int | None = None

    def meter(self, key: str) -> Meter:
        return Meter(getattr(self, key), getattr(self, f"max_{key}"))

    def __init_subclass__(cls) -> None:
        cls.health_key = next(iter(getattr(cls, "METERS", ())), "")
        cls.health, cls.max_health = _fields_of_meter(cls, cls.health_key)

    @property
    def wounds(self) -> int:
        """How far its health is below the maximum."""
        return self.max_health - self.health

    @property
    def character(self) -> int:
        """The id of the piece that this one is, or is a part of."""
        return self.id

    @property
    def has_fled(self) -> bool:
        return self.out == FLED

    @property
    def is_still_counted(self) -> bool:
        """Whether a `when` counts it, though it is out. Clearing a body away undoes no fall."""
        if self.out == REMOVED:
            return not self.health and self.character == self.id
        return self.out not in (WAITING, FUSED)

    def appearance(self) -> tuple[Look, str | None]:
        """Its look and any size, outside a form."""
        return usual_look(self.name, body=body_for(self.name, is_alive=False) or "crate"), None

    def bears(self, name: str) -> bool:
        """Whether it has that condition or form, or is in that one of the `HOLDS`."""
        return False

    def health_word(self) -> str:
        """All that opponents learn of its health."""
        now, most = self.health, self.max_health
        if now >= most:
            return "unhurt"
        if now * 2 > most:
            return "hurt"
        if now * 5 > most:
            return "badly hurt"
        return "barely standing" if now > 0 else "down"


class BaseFighter(Piece, kw_only=True):
    SKILLS: ClassVar[tuple[str, ...]]
    """What a fighter can improvise with."""
    ENERGY: ClassVar[str] = "energy"
    """The game's word for what its second meter holds."""
    RANGE: ClassVar[tuple[str, str]] = "", ""
    """The unit of a technique's range, for one and for several."""
    energy_key: ClassVar[str]
    energy: ClassVar[int]
    max_energy: ClassVar[int]

    sheet: Any
    """As their conditions and form make it. `refigure` works it out from the written one."""
    written_sheet: Any = None
    """The sheet as it is written, while that differs."""
    part_of: int | None = None
    """The fighter from whom this one split off, and whose player runs both."""
    partner: int | None = None
    """A second fighter whose player runs this one."""
    surprised: bool = False
    effects: tuple[Effect, ...] = ()
    times_others: bool = False
    """Whether anyone else's effect has been timed by this fighter's turns."""
    dealt: int = 0
    taken: int = 0

    gear: tuple[Technique, ...] = ()
    spent: tuple[str, ...] = ()
    """The attacks, forms and techniques used. One with `uses` is there for each use."""
    this_turn: tuple[str, ...] = ()
    """The free techniques used."""
    unlocked: tuple[str, ...] = ()
    owes: int = 0
    """Actions given up to help an ally."""
    gathering: Gathering | None = None
    forsaken: tuple[str, ...] = ()
    """The forms that a cue has taken from them."""
    bystander: bool = False
    noted_zones: tuple[int, ...] = ()
    """The `zones` that the story has told, and whose conditions they bear."""
    # From the sheet and the effects: `refigure` keeps these.
    form: str = ""
    idle: bool = False
    helpless: bool = False
    barred: tuple[str, ...] = ()
    has_locks: bool = False
    """Whether a form of theirs has yet to open."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.energy_key = [*getattr(cls, "METERS", ()), "", ""][1]
        cls.energy, cls.max_energy = _fields_of_meter(cls, cls.energy_key)

    def modifiers(self, roll: str) -> tuple[Modifier, ...]:
        """What their effects add to this kind of roll."""
        return _modifiers(self.effects, roll) if self.effects else ()

    @property
    def traits(self) -> tuple[Trait, ...]:
        """A condition that is given twice counts once."""
        if len(effects := self.effects) > 1:
            return tuple(_traits(effects).values())
        return (trait,) if effects and (trait := effects[0].trait) else ()

    @property
    def written(self) -> Any:
        return self.written_sheet or self.sheet

    def hindrance(self, test: Callable[[Trait], object]) -> str:
        """The first effect whose trait passes the test, as in "stunned" or "in Great Ape"."""
        if self.bystander:
            return "a bystander"
        name = next((name for name, trait in _traits(self.effects).items() if test(trait)), "")
        return f"in {name}" if name and name == self.form else name

    def why_barred(self, verb: "type[AnyVerb]") -> str:
        """Why a condition rules the verb out. Nothing rules out doing nothing."""
        if not (self.barred or self.idle) or verb.passive:
            return ""
        if self.helpless and not verb.when_helpless:
            return f"{self.name} is {self.hindrance(lambda trait: trait.helpless)}"
        words = {verb.word(), *verb.aliases, *verb.barred_with}
        if name := self.hindrance(lambda trait: words.intersection(trait.bars)):
            return f'{self.name} is {name}, which bars "{verb.word()}"'
        return ""

    @property
    def sits_out(self) -> bool:
        """Whether their next action is lost. One who is helpless may still try to escape."""
        return bool(self.owes) or any(trait.idle and not trait.escape for trait in self.traits)

    @property
    def has_fallen(self) -> bool:
        return bool(self.out) and self.out != REMOVED and not self.health

    @property
    def can_be_raised(self) -> bool:
        return self.has_fallen and self.out != DEAD

    @property
    def states(self) -> list[str]:
        """What anyone can tell of them in any game, beside their effects."""
        found = ["surprised"] if self.surprised else []
        found += [f"gathering {self.gathering.name}"] if self.gathering else []
        if self.way.pushed:
            found.append("at the edge" if self.way.pushed == AT_THE_EDGE else "outside the ring")
        return found

    def bears(self, name: str) -> bool:
        return keyword(name) in [keyword(effect.label) for effect in self.effects]

    def appearance(self) -> tuple[Look, str | None]:
        return self.written.whole_look, self.written.size

    def refresh(self) -> None:
        """Work out again whatever the system keeps of the sheet's figures."""

    def fit_meters(self) -> None:
        """Keep to any rule between meters, after their maximums have changed."""

    @property
    def room_for_energy(self) -> int:
        return self.max_energy - self.energy

    def gain_energy(self, amount: int) -> None:
        """Add energy, or with a negative amount take it, as far as the meter goes."""
        if key := self.energy_key:
            gain = min(amount, self.room_for_energy) if amount > 0 else amount
            setattr(self, key, max(0, getattr(self, key) + gain))

    @property
    def room_for_a_loan(self) -> int:
        return MAX_NUMBER - self.gathering.lent if self.gathering else self.room_for_energy

    def borrow(self, amount: int) -> str:
        """Returns the name of the attack that it has gone into, if any."""
        if self.gathering:
            self.gathering = replace(self.gathering, lent=self.gathering.lent + amount)
            return self.gathering.name
        self.gain_energy(amount)
        return ""

    def mark_used(self, name: str) -> None:
        if name not in self.spent:
            self.spent += (name,)

    def give_up(self, item: Technique) -> None:
        """One of an item that they carry."""
        fewer = (replace(g, count=g.held - 1) if g.name == item.name else g for g in self.gear)
        self.gear = tuple(each for each in fewer if each.count != 0)

    def restock(self, new: tuple[Any, ...], old: tuple[Any, ...]) -> None:
        """One list on the sheet has changed. Whatever else they carry stays as it is."""
        replaced = {each.name for each in (*old, *new)}
        self.gear = (*(each for each in self.gear if each.name not in replaced), *new)

    @property
    def character(self) -> int:
        return self.id if self.part_of is None else self.part_of

    def sees(self, other: Piece) -> bool:
        return not other.offstage and (not other.hidden or other.side == self.side)


FighterT = TypeVar("FighterT", bound=BaseFighter)
StepT = TypeVar("StepT")


class BaseState(Struct, Generic[FighterT], kw_only=True, dict=True):
    """Fighters have the ids 0, 1, 2... and things -1, -2, -3... No id is ever used twice."""

    power_rules: ClassVar[PowerRules[Any, Any]] = PowerRules()
    """A verb is handed only a state, and reaches its game's reach and costs through this."""

    title: str = ""
    rules: Any
    scene: Scenery = Scenery()
    powers: Powers = Powers()
    fighters: list[FighterT] = []
    things: list[Any] = []
    stack: list[Any] = []
    """The pending steps, next one last. Rules see it only through the methods below."""
    round: int = 0
    interval: Literal["", "ended", "begun"] = ""
    """How far the turn of the round has got, while it waits for the scene."""
    script: Script = Script()
    played: SoFar = SoFar()
    changes: int = ANYTHING
    """The kinds of thing that have changed since the script was last looked at."""
    ending: Ending | None = None
    clashed: bool = False
    """Whether two beams have ever pushed at each other."""

    @cached_property
    def settled(self) -> dict[int, object]:
        """For each bot, how things stood when it last found no better plan. No copy has this."""
        return {}

    def copy(self) -> Self:
        twin = copy(self)
        twin.fighters = list(map(copy, self.fighters))
        twin.things = list(map(copy, self.things))
        twin.stack = self.stack.copy()
        return twin

    @property
    def over(self) -> bool:
        return self.ending is not None

    @property
    def winner(self) -> str | None:
        return self.ending.winner if self.ending else None

    @property
    def is_won_by_a_goal(self) -> bool:
        return self.ending is not None and self.ending.reason == "goal"

    @property
    def sides_standing(self) -> set[str]:
        return {f.side for f in self.fighters if not f.out and not f.bystander}

    @property
    def ground(self) -> BoardKind | None:
        """The kind of board, if there is one."""
        return None

    def powers_of(self, me: BaseFighter) -> Powers:
        return self.powers.for_sheet(me.sheet)

    def piece(self, id: int) -> Piece:
        piece: Piece = self.fighters[id] if id >= 0 else self.things[~id]
        return piece

    def pieces(self) -> list[Piece]:
        """Every fighter and thing that has not been removed."""
        return [piece for piece in (*self.fighters, *self.things) if piece.out != REMOVED]

    @property
    def sides(self) -> list[str]:
        return list(dict.fromkeys(fighter.side for fighter in self.fighters if fighter.side))

    def groups(self) -> list[list[FighterT]]:
        """For each `count` above 1, those whom it made. They came in one after another."""
        groups, id = [], 0
        while id < len(self.fighters):
            first = self.fighters[id]
            count = (first.sheet.count or 1) if first.part_of is None else 1
            if count > 1:
                groups.append(self.fighters[id : id + count])
            id += count
        return groups

    def standing(self) -> list[FighterT]:
        return [fighter for fighter in self.fighters if not fighter.out]

    def taking_turns(self) -> list[FighterT]:
        return [f for f in self.fighters if not f.out and not f.bystander]

    def foes(self, me: FighterT) -> list[FighterT]:
        """The opponents still standing whom `me` knows of. No bystander is one, nor an ally."""
        side, foes = me.side, []
        for f in self.fighters:  # for so few, a loop is quicker than a comprehension
            if f.side != side and not (f.out or f.hidden or f.bystander):
                foes.append(f)
        return foes

    def allies(self, me: FighterT) -> list[FighterT]:
        side, allies = me.side, []
        for f in self.fighters:
            if f.side == side and not (f.out or f is me or f.bystander):
                allies.append(f)
        return allies

    def bystanders(self, me: FighterT) -> list[FighterT]:
        """Those still standing whom `me` knows of."""
        return [f for f in self.fighters if f.bystander and not f.out and me.sees(f)]

    def others(self, me: FighterT) -> list[FighterT]:
        """Everyone else still standing whom `me` knows of, opponents first."""
        return self.foes(me) + self.allies(me) + self.bystanders(me)

    def landmarks(self, me: FighterT) -> list[FighterT]:
        """Those by whom `me` may be placed: nobody who sees `me` can learn of anyone from that."""
        return [f for f in self.standing() if not f.hidden or (me.hidden and f.side == me.side)]

    def rallying_point(self, me: FighterT, gap: int) -> Point:
        """Where a fighter with no `at` starts: by their side, or a short way past the others."""
        placed = self.landmarks(me)
        for fighter in placed:
            if fighter.side == me.side:
                return fighter.at
        return (max(fighter.at[0] for fighter in placed) + gap, 0) if placed else (0, 0)

    def unused_name(
        self, name: str, *, numbered: bool = False, apart_from: Container[int] = ()
    ) -> str:
        """The name, or else it with a number higher than any that it has ever had."""
        names = [
            fold(piece.name)
            for piece in (*self.fighters, *self.things)
            if piece.id not in apart_from
        ]
        pattern = re.compile(rf"{re.escape(fold(name))}(?: ([0-9]{{1,9}}))?")
        numbers = [int(same[1] or 1) for other in names if (same := pattern.fullmatch(other))]
        return f"{name} {max(numbers, default=0) + 1}" if numbers or numbered else name

    @property
    def question(self) -> "AnyQuestion":
        """The open question. The fight must be waiting at one."""
        question: AnyQuestion = self.stack[-1]
        return question

    def next_step(self, kind: type[StepT]) -> StepT | None:
        """The step that runs or asks next, if it is of that kind."""
        step = self.stack[-1]
        return step if isinstance(step, kind) else None

    def step_below(self, step: object) -> Any:
        """The step that waits for this one, which is pending."""
        return self.stack[[each is step for each in self.stack].index(True) - 1]

    def root_step(self, kind: type[StepT]) -> StepT | None:
        """The step that keeps the turns going, if it is of that kind."""
        step = self.stack[0] if self.stack else None
        return step if isinstance(step, kind) else None

    def asking(self, kind: type[StepT]) -> StepT:
        """The open question, for a verb whose form depends on it."""
        step = self.next_step(kind)
        assert step
        return step


StateT = TypeVar("StateT", bound=BaseState[Any])
