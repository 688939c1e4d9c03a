"""The state of a ZT fight. Positions and distances are whole metres."""

from typing import ClassVar, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from kiai.kernel.fight import Fight as KernelFight
from kiai.kernel.looks import Look
from kiai.kernel.powers.entries import Technique
from kiai.kernel.powers.figures import changes_to
from kiai.kernel.records import MAX_NUMBER, BoardKind, Point
from kiai.kernel.state import BaseFighter, BaseState, Piece
from kiai.kernel.steps import Verb as KernelVerb
from kiai.systems.zt.entries import Gear, ZTPowers
from kiai.systems.zt.sheets import Blast, Covered, Gun, Scene, Sheet, Switches

PHASES_IN_A_ROUND = 4


class Boost(Struct, frozen=True):
    level: int
    phase: int  # when it was bought


class Charge(Struct, frozen=True):
    blast: Blast
    ki: int
    upkeep: int
    lent: int = 0  # by allies, beside `ki`


class Kept(Struct, frozen=True):
    """A stream or continuous blast, which may go on in the phase after `phase`."""

    blast: Blast
    target: int
    ki: int
    phase: int
    phases: int = 0
    hit: bool = False

    @property
    def pouring(self) -> bool:
        return self.hit and self.blast.continuous


class Beam(Struct, frozen=True):
    """One end of a Beam Battle."""

    blast: Blast
    rival: int
    ki: int
    since: int
    lent: int = 0  # by an ally, beside `ki`
    called: bool = False
    helper: int | None = None

    @property
    def strength(self) -> int:
        return self.ki + self.lent


class Aloft(Struct, frozen=True):
    """Thrown, and yet to come down."""

    lands: int
    at: Point
    dice: int
    thrower: int


class Fighter(BaseFighter, kw_only=True):
    METERS: ClassVar[dict[str, str]] = {"hits": "Hits", "pool": "Pool", "well": "Well"}
    SKILLS: ClassVar[tuple[str, ...]] = (
        "fighting", "evasion", "weapon", "power", "body", "mind", "control",
    )  # fmt: skip
    ENERGY: ClassVar[str] = "ki"
    RANGE: ClassVar[tuple[str, str]] = "m", "m"

    sheet: Sheet
    hits: int = 0
    below_zero: int = 0
    pool: int = 0
    well: int = 0

    # With forms and boosts: `refresh` keeps these.
    physical: int = 0
    combat: int = 0
    power_total: int = 0
    max_hits: int = 0
    max_pool: int = 0

    # Turns
    initiative: int = 0
    opened: int = 0  # the last phase in which their turn came
    actions: int = 1  # declared for that phase
    travelled: int = 0  # in this phase
    foe: int | None = None  # whom they attacked last
    aimed: int = 0  # their last attack roll, against which what it gives is escaped

    # Stance
    down: bool = False
    airborne: bool = False
    aloft: Aloft | None = None
    behind: int | None = None
    vehicle: int | None = None
    sprinted: bool = False
    grabbed_at: bool = False
    tackled: str = ""
    feinted_by: tuple[int, ...] = ()

    # Holds
    holding: int | None = None
    held_by: int | None = None
    pinned: bool = False

    # Ki
    strained: int = 0  # the last phase for which the form was paid
    flight: Boost | None = None  # its level is the Mach
    reflex: Boost | None = None
    strength: Boost | None = None
    charge: Charge | None = None
    kept: Kept | None = None
    beam: Beam | None = None
    deflection: int = 0
    iron_skin: int = 0

    # Fear
    revealed: int = 0
    feared: int = 0  # the highest Power Level that they have been tested against
    acts_last: int = 0  # in this phase
    frozen: tuple[int, int] = (0, 0)  # from the first phase until just before the second

    # A form, and the Defense that the story told of in it, with nothing else in effect
    shown_defense: tuple[str, int] | None = None

    # Belongings
    gear: tuple[Gear, ...] = ()
    wielding: Gear | None = None
    armor_ruined: bool = False

    @property
    def max_well(self) -> int:
        return self.max_pool

    @property
    def mach(self) -> int:
        return self.flight.level if self.flight else 0

    @property
    def power_level(self) -> int:
        return self.sheet.power_level or 0

    @property
    def committed_ki(self) -> int:
        return (self.charge.ki if self.charge else 0) + (self.beam.ki if self.beam else 0)

    @property
    def room_for_ki(self) -> int:
        return max(0, self.max_pool - self.pool - self.well - self.committed_ki)

    @property
    def room_for_energy(self) -> int:
        return max(0, self.max_pool - self.pool - self.committed_ki)

    def gain_energy(self, amount: int) -> None:
        super().gain_energy(amount)
        self.fit_meters()

    @property
    def room_for_a_loan(self) -> int:
        return MAX_NUMBER - self.charge.lent if self.charge else super().room_for_a_loan

    def borrow(self, amount: int) -> str:
        if not self.charge:
            return super().borrow(amount)
        self.charge = replace(self.charge, lent=self.charge.lent + amount)
        return self.charge.blast.name

    def bears(self, name: str) -> bool:
        holds = {"held": self.held_by is not None, "pinned": self.pinned}
        return holds.get(name) or super().bears(name)

    def give_up(self, item: Technique) -> None:
        super().give_up(item)
        if self.wielding and self.wielding.name == item.name:
            self.wielding = None

    def fit_meters(self) -> None:
        """Shed any ki above the Power total, counting a charge. The Well gives first."""
        if self.charge and self.charge.ki > self.max_pool:
            self.charge = replace(self.charge, ki=self.max_pool) if self.max_pool else None
        if self.beam and self.beam.ki > self.max_pool:
            self.beam = replace(self.beam, ki=self.max_pool)
        room = max(0, self.max_pool - self.committed_ki)
        self.pool = min(self.pool, room)
        self.well = min(self.well, room - self.pool)

    def refresh(self) -> None:
        """Work out the Power total, and what the boosts add."""
        sheet = self.sheet
        self.physical, self.combat, self.max_hits = sheet.physical, sheet.combat, sheet.base_hits
        self.max_pool = self.power_total = sheet.combat + sheet.power
        if traits := self.traits:
            changes, written = changes_to(Fighter, traits), self.written
            # The rise in Combat and the percentage of ki are added before rounding.
            combat = max(100, changes.hundredths("combat", written.combat))
            ki = (written.combat + written.power) * changes.percent["ki"] + 100 * changes.add["ki"]
            self.power_total = max(1, sheet.power + (combat + ki) // 100)
            self.max_pool = max(0, changes.applied("pool", self.power_total))
        if not sheet.has_ki:
            self.max_pool = 0
        if self.strength:
            self.physical += self.strength.level
        if self.reflex:
            self.combat += self.reflex.level
            self.power_total += self.reflex.level


class Thing(Piece, kw_only=True, tag_field="thing", tag="object"):
    """An object, which takes damage by the die."""

    METERS: ClassVar[dict[str, str]] = {"points": "Points"}
    airborne: ClassVar[bool] = False
    behind: ClassVar[None] = None

    points: int
    max_points: int
    armor: int
    covered: Covered = "1/2"
    weight: str | None = None
    held_by: int | None = None
    aloft: Aloft | None = None
    look: Look | None = None
    size: str | None = None

    def appearance(self) -> tuple[Look, str | None]:
        return self.look or super().appearance()[0], self.size


class Vehicle(Thing, kw_only=True, tag="vehicle"):
    mv: int
    top_speed: int  # in Move
    guns: tuple[Gun, ...] = ()
    pilot: int | None = None
    heading: Point = (1, 0)
    speed: int = 0  # in Move
    driven: int = 0  # in this phase
    gunners: tuple[tuple[int, int], ...] = ()  # each gun fired in this phase, and who fired it


class State(BaseState[Fighter], kw_only=True):
    rules: Switches
    scene: Scene = Scene()
    powers: ZTPowers = ZTPowers()
    things: list[Thing | Vehicle] = []
    phase: int = 0  # counted from the start of the fight
    order: tuple[int, ...] = ()
    in_pass: tuple[int, ...] = ()
    waiting: tuple[int, ...] = ()  # those still to act in this pass
    acting: int | None = None

    @property
    def phase_of_round(self) -> int:
        return (self.phase - 1) % PHASES_IN_A_ROUND + 1

    @property
    def ground(self) -> BoardKind | None:
        return "plane" if self.rules.positions else None

    def target(self, id: int) -> Fighter | Thing:
        return self.fighters[id] if id >= 0 else self.things[~id]

    def thing(self, id: int) -> Thing:
        return self.things[~id]

    def vehicle(self, id: int | None) -> Vehicle:
        assert id is not None
        vehicle = self.things[~id]
        assert isinstance(vehicle, Vehicle)
        return vehicle

    def captive(self, me: Fighter) -> Fighter | None:
        """The fighter whom `me` holds."""
        return self.fighters[me.holding] if me.holding is not None and me.holding >= 0 else None

    def riders(self, vehicle: Vehicle) -> list[Fighter]:
        """Everyone aboard, the pilot included."""
        return [fighter for fighter in self.fighters if fighter.vehicle == vehicle.id]


Fight: TypeAlias = KernelFight[State]
Verb: TypeAlias = KernelVerb[State, Fighter]
