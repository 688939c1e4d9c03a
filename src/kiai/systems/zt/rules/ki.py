"""The Well and the Pool, activation and backfire, and the two defensive techniques."""

from collections.abc import Iterable, Sequence

from kiai.kernel import facts
from kiai.kernel.arithmetic import Modifier, divide_nearest, divide_up
from kiai.kernel.events import outcome
from kiai.kernel.offers import AnyField, Number
from kiai.kernel.powers.entries import color_of
from kiai.systems.zt.rules.damage import Blow, Strikes, in_dice
from kiai.systems.zt.rules.rolls import AT, roll_at
from kiai.systems.zt.sheets import PLAIN_BLAST, Blast, BuiltIn
from kiai.systems.zt.state import Fight, Fighter, State, Verb

SAFE_ROLL = 8
"""What the dice of an activation can be trusted to make."""


def power_up_ki(me: Fighter) -> int:
    return divide_up(me.max_pool, 5)


def safe_ki(me: Fighter, blast: Blast = PLAIN_BLAST) -> int:
    """The most that is likely to activate."""
    return max(1, me.power_total // 10 + SAFE_ROLL - blast.surcharge)


def backfire_ki(ki: int) -> int:
    return divide_nearest(ki, 5)


def why_no_ki(me: Fighter) -> str:
    if not me.max_pool:
        return f"{me.name} has no ki"
    return "" if me.pool else f"{me.name}'s Pool is empty; Power Up first"


def why_unknown(me: Fighter, technique: BuiltIn) -> str:
    return "" if technique in me.sheet.techniques else f"{me.name} does not know {technique}"


def ki_field(me: Fighter) -> Number:
    limit = f"that is {me.name}'s Pool"
    return Number("ki", "ki", 1, me.pool, limit=limit, sensible=min(me.pool, safe_ki(me)))


def activate(
    fight: Fight,
    me: Fighter,
    deed: str,
    blast: Blast | None,
    ki: int,
    surcharge: int = 0,
    *,
    at_once: bool = False,
) -> int:
    """Spend ki on an attack technique. Returns the ki that goes on: none if it fails."""
    me.pool -= ki
    roll = roll_at(fight, me, "activation", "power", can_backfire=True)
    success = roll.meets(ki + surcharge)
    if fight.events is not None:
        color = color_of(blast.color) if blast else None
        effects = f" ({ki:,} ki + {surcharge:,} for its effects)" if surcharge else ""
        fight.tell(
            "{0} {1}: Power {2} against {3}{4}. {5}{0:pool}",
            *(me, deed, roll, ki + surcharge, effects, outcome(success)),
            deed=facts.Charges(me, None, blast.name, success, color) if blast else None,
        )
        if at_once and success:
            fight.in_passing()
    return after_backfire(fight, me, roll, ki) if success else 0


def after_backfire(fight: Fight, me: Fighter, roll: AT, ki: int) -> int:
    """A wild 1 in a successful activation turns a fifth of the ki on its user."""
    if not roll.wild_one or not (lost := backfire_ki(ki)):
        return ki
    fight.detail("A wild 1: {1} ki backfires on {0}, and {2} goes on.", me, lost, ki - lost)
    blow = Blow(lost * fight.state.rules.dice_per_ki, me.id)
    fight.push(Strikes(me.id, blow, "the backfire"))
    return ki - lost


class PowerUp(Verb, frozen=True, tag="power up"):
    """Move a fifth of your Power total from the Well to the Pool, where it can be spent."""

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        if not me.max_pool:
            return why_no_ki(me)
        return "" if me.well else f"{me.name}'s Well is dry until the round ends"

    def perform(self, fight: Fight, me: Fighter) -> None:
        ki = min(me.well, power_up_ki(me))
        me.well -= ki
        me.pool += ki
        fight.tell("{0} powers up.{0:pool,well}", me, deed=facts.Charges(me))


class Deflect(Verb, frozen=True, tag="deflect"):
    """Raise a Deflection, which cancels dice of damage until the round ends."""

    aliases = ("deflection", "defend")

    ki: int

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return why_unknown(me, "deflection") or why_no_ki(me)

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        yield ki_field(me)

    def perform(
        self,
        fight: Fight,
        me: Fighter,
        purpose: str = "activation",
        modifiers: tuple[Modifier, ...] = (),
        halvings: Sequence[str] = (),
    ) -> None:
        me.pool -= self.ki
        me.mark_used("deflection")
        roll = roll_at(fight, me, purpose, "power", modifiers, halvings)
        success = roll.meets(self.ki)
        fight.tell(
            "{0} raises a Deflection: Power {1} against {2} ki. {3}{0:pool}",
            *(me, roll, self.ki, outcome(success)),
        )
        if success:
            me.deflection = self.ki * fight.state.rules.dice_per_ki
            held = in_dice(me.deflection)
            fight.detail("{}'s Deflection holds {}.", me, held, ruling="dice-per-ki")


def iron_skin_defense(state: State, ki: int) -> int:
    return 2 * state.rules.dice_per_ki * ki


class IronSkin(Verb, frozen=True, tag="iron skin"):
    """Harden yourself: more Defense until your next action."""

    aliases = ("defend",)

    ki: int

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return why_unknown(me, "iron skin") or why_no_ki(me)

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        yield ki_field(me)

    def perform(self, fight: Fight, me: Fighter) -> None:
        me.pool -= self.ki
        me.mark_used("iron skin")
        gain = iron_skin_defense(fight.state, self.ki)
        me.iron_skin += gain
        fight.tell(
            "{0} hardens Iron Skin ({1} ki): +{2} Defense.{0:pool}",
            *(me, self.ki, gain),
            ruling="iron-skin",
        )
