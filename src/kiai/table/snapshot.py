"""All that a table holds between two lines: the fight's state, and how it is being played."""

from typing import Any, Literal, TypeAlias

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from kiai.contract.system import AnySystem
from kiai.kernel.dice import Rolled, Wanted
from kiai.kernel.events import Event, Seat
from kiai.kernel.notebook import Notebook
from kiai.kernel.state import BaseFighter, BaseState
from kiai.table.orders import Intention, Order

RealDice: TypeAlias = Literal["real", "all"]


class Pause(Struct, frozen=True, omit_defaults=True):
    """A step that cannot finish until someone rolls real dice."""

    verb: dict[str, Any] | None = None
    """The answer being played, if the step is a question."""
    given: tuple[Rolled, ...] = ()
    wanted: Wanted | None = None
    unmarked: tuple[int, ...] = ()
    """Faces typed for `wanted`, of which it is not yet known which is the marked die."""
    told: tuple[Event, ...] = ()
    """The step's first lines, which have been told ahead and must not be told again."""


class Request(Struct, frozen=True):
    """A player has asked to take a move back."""

    character: int
    move: int
    """The revision of its entry."""
    verb: str


class Controls(Struct, frozen=True, omit_defaults=True):
    """Who plays whom, and how. The ids are those of characters."""

    bots: tuple[int, ...] = ()
    real_dice: dict[int, RealDice] = {}
    orders: dict[int, tuple[Order, ...]] = {}
    open_health: bool = False
    open_odds: bool = False
    open_suggestions: bool = True
    attending: tuple[int, ...] = ()
    """Those with standing orders who have answered by hand since one was given or followed."""
    next_orders: dict[int, tuple[Order, ...]] = {}
    """Each is used once, the earliest first."""
    stood_in_for: tuple[int, ...] = ()
    """Those whose last answer was by such an order."""
    intentions: dict[int, Intention] = {}
    """By the id of the fighter, since each body has turns of its own."""
    last_attacks: dict[int, dict[str, Any]] = {}
    """The last that each made by hand, as its verb is stored."""
    requests: tuple[Request, ...] = ()
    """The earliest first. Each stays until the GM answers it."""
    titled_at: int = 0
    """The revision at which the GM last gave the line `title`."""
    has_gm: bool = True
    """With none, Kiai answers what it would ask a GM."""

    def is_away(self, fighter: BaseFighter) -> bool:
        """Kiai then rolls their dice, or the fight would wait for them after all."""
        id = fighter.character
        return (id in self.orders and id not in self.attending) or id in self.stood_in_for

    def having_used(self, fighter: BaseFighter, next_order: str) -> "Controls":
        """After any answer of theirs, with the line of the order that it has used up, if any."""
        id, orders = fighter.character, dict(self.next_orders)
        queue = list(orders.pop(id, ()))
        if used := next((each for each in queue if each.line == next_order), None):
            queue.remove(used)
        others = tuple(each for each in self.stood_in_for if each != id)
        return replace(
            self,
            next_orders=orders | ({id: tuple(queue)} if queue else {}),
            stood_in_for=(*others, id) if next_order else others,
        )

    def intending(self, id: int, intention: Intention | None) -> "Controls":
        others = {each: kept for each, kept in self.intentions.items() if each != id}
        return replace(self, intentions=others | ({id: intention} if intention else {}))

    def attended(self, fighter: BaseFighter, *, by_hand: bool) -> "Controls":
        others = tuple(id for id in self.attending if id != fighter.character)
        here = by_hand and fighter.character in self.orders
        return replace(self, attending=(*others, fighter.character) if here else others)

    def is_bot(self, fighter: BaseFighter) -> bool:
        return fighter.character in self.bots


class Snapshot(Notebook):
    state: BaseState[Any]
    controls: Controls = Controls()
    counters: dict[str, int] = {}
    """How many rolls each fighter has made for each purpose. With the seed, it fixes the next."""
    pause: Pause | None = None

    def copy(self) -> "Snapshot":
        return replace(
            self,
            state=self.state.copy(),
            counters=self.counters.copy(),
            keys=self.keys.copy(),
            untold=self.untold.copy(),
            causes=self.causes.copy(),
        )

    def give_keys(self, seed: int) -> None:
        if len(self.keys) < len(self.state.fighters) + len(self.state.things):
            for piece in (*self.state.fighters, *self.state.things):
                self.key_of(str(seed), piece)

    def seat_of(self, side: str | None) -> Seat:
        return Seat(side=side or None, open_health=self.controls.open_health)

    @property
    def wanted(self) -> Wanted | None:
        return self.pause.wanted if self.pause else None

    @property
    def is_waiting(self) -> bool:
        """It is not once it is over, nor before it begins, where an amendment can reach."""
        return not self.state.over and bool(self.state.round or self.wanted)

    @property
    def asked(self) -> BaseFighter:
        """Whose decision or roll the fight `is_waiting` for."""
        asked: BaseFighter = self.state.fighters[(self.wanted or self.state.stack[-1]).who]
        return asked

    @property
    def for_gm(self) -> bool:
        return not self.wanted and self.state.question.for_gm

    @property
    def is_at_a_formality(self) -> bool:
        """Whether the open question is asked only to keep an empty meter secret."""
        state = self.state
        return not (state.over or self.wanted) and state.stack[-1].is_a_formality(state)

    def waits_as(self, other: "Snapshot") -> bool:
        """Whether the same question is open in both."""
        mine, theirs = (
            (each.state.over, each.state.stack, each.pause and replace(each.pause, told=()))
            for each in (self, other)
        )
        return mine == theirs


class StoredSnapshot(Snapshot):
    state: dict[str, Any]  # type: ignore[assignment]


def restore(system: AnySystem, stored: dict[str, Any], version: int) -> Snapshot:
    """A snapshot from the JSON that `msgspec` wrote for it. No rule is run."""
    snapshot = msgspec.convert(stored, StoredSnapshot, str_keys=True)
    return Snapshot(**asdict(snapshot) | {"state": system.restore(snapshot.state, version)})
