"""What a defender may do about an attack, and what makes it harder."""

from collections.abc import Iterable

from kiai.kernel.arithmetic import Modifier
from kiai.kernel.offers import AnyField
from kiai.kernel.powers.forms import Revert
from kiai.kernel.steps import AnyVerb
from kiai.systems.zt.rules.boosts import Flare, Fly, Land, Mach, SuperReflex, SuperStrength
from kiai.systems.zt.rules.fear import Reveal, Say
from kiai.systems.zt.rules.ki import ki_field, why_no_ki
from kiai.systems.zt.rules.space import MOVE_PER_MACH
from kiai.systems.zt.rules.targets import blast_field
from kiai.systems.zt.sheets import PLAIN_BLAST
from kiai.systems.zt.state import Fighter, State, Verb

TACKLER_PENALTY = -3
HIGHER_MACH = "higher Mach"

FREE_ACTIONS: tuple[type[AnyVerb], ...] = (
    Fly, Mach, Land, SuperReflex, SuperStrength, Flare, Revert, Reveal, Say,
)  # fmt: skip


class Evade(Verb, frozen=True, tag="evade"):
    """Dodge, block or parry, with Evasion."""

    aliases = ("dodge", "block", "parry", "evasion")


class Resist(Verb, frozen=True, tag="resist"):
    """Fend off the grab, with Fighting (or Weapon, if it is aimed at your weapon)."""

    aliases = ("evade", "dodge")


class Counterblast(Verb, frozen=True, tag="counterblast"):
    """Meet a blast with one of your own. Two streams lock in a Beam Battle."""

    aliases = ("counter",)

    ki: int
    blast: str = PLAIN_BLAST.name

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return why_no_ki(me)

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        yield ki_field(me)
        yield blast_field(me)


class TakeIt(Verb, frozen=True, tag="take it"):
    """Make no reaction. Only cover can make the attack miss."""

    passive = True
    aliases = ("take", "none", "pass")


def why_no_reaction(state: State, me: Fighter) -> str:
    if me.surprised:
        return "surprised"
    if me.helpless:
        return me.hindrance(lambda trait: trait.helpless)
    if me.down:
        return "knocked down"
    if me.pinned:
        return "pinned"
    if me.holding is not None and (held := state.captive(me)) and held.pinned:
        return "pinning someone"
    return ""


def mach_of(state: State, me: Fighter) -> int:
    """A rider's is their vehicle's."""
    return me.mach if me.vehicle is None else state.vehicle(me.vehicle).speed // MOVE_PER_MACH


def caught_off_guard(
    state: State, me: Fighter, attacker: Fighter, *, unexpected: bool
) -> list[str]:
    """The halvings that also rule out the Defend reaction."""
    reasons = ["unexpected quarter"] if unexpected else []
    moved = (
        attacker.travelled if attacker.vehicle is None else state.vehicle(attacker.vehicle).driven
    )
    if moved and (speed := mach_of(state, attacker)) and speed > mach_of(state, me):
        reasons.append(HIGHER_MACH)
    if attacker.id in me.feinted_by:
        reasons.append("feint")
    return reasons


def reaction_halvings(
    state: State, me: Fighter, attacker: Fighter, *, unexpected: bool
) -> list[str]:
    reasons = caught_off_guard(state, me, attacker, unexpected=unexpected)
    if me.held_by is not None and me.held_by != attacker.id:
        reasons.append("held")
    if me.holding is not None and me.holding >= 0 and me.holding != attacker.id:
        reasons.append("holding")
    if me.charge or me.beam:
        reasons.append("charging")
    if me.kept and me.kept.pouring:
        reasons.append("continuous blast")
    return reasons


def reaction_modifiers(me: Fighter) -> tuple[Modifier, ...]:
    return ((TACKLER_PENALTY, me.tackled),) if me.tackled else ()
