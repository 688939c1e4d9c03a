"""The ordinary attacks: hand to hand, multi attacks, throws, slams and plain blasts."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import ClassVar

from kiai.kernel import facts
from kiai.kernel.arithmetic import Modifier
from kiai.kernel.common_verbs import target_option
from kiai.kernel.offers import AnyField, Number, Target
from kiai.kernel.powers.quantities import Formula
from kiai.kernel.records import MAX_NUMBER
from kiai.systems.fireball.rules.attacks import TELEPORT_COST, launch, teleport, teleport_field
from kiai.systems.fireball.rules.rolls import price
from kiai.systems.fireball.rules.strikes import Attack
from kiai.systems.fireball.sheets import DISCHARGE, EYE_BEAMS, MULTI_FIREBALL, TELEPORT, Sheet
from kiai.systems.fireball.state import Fight, Fighter, State, Verb

KI_PER_D10 = 5
RAMMING: Modifier = (-4, "ramming")

_NO_DICE = Formula()


def throw_damage(strength: int) -> int:
    return strength // 2


def slam_damage(strength: int, dex: int) -> int:
    return (strength + dex) // 3


class Move(Verb, frozen=True):
    """An attack that is not a special one. Each kind says how it differs from a plain blow."""

    name: ClassVar[str]
    deed: ClassVar[str]
    dice = _NO_DICE
    touches: ClassVar[bool] = True
    power: ClassVar[str] = ""
    ki_cost: ClassVar[int] = 0
    stm_cost: ClassVar[int] = 0
    actions: ClassVar[int] = 1
    once_a_round: ClassVar[str] = ""
    """The use that it spends, which other moves may share."""
    to_strike: ClassVar[tuple[Modifier, ...]] = ()

    target: int
    teleport: bool = False

    @abstractmethod
    def bonuses(self, sheet: Sheet) -> tuple[Modifier, ...]:
        """What is added to the damage, once."""

    def damage(self, sheet: Sheet) -> Formula:
        return self.dice

    def blows(self, sheet: Sheet) -> int:
        return 0

    def cost(self) -> int:
        return self.ki_cost

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        if cls.power and (lack := me.lacks(cls.power)):
            return lack
        if cls.once_a_round in me.used:
            return f"{me.name} has used this round's {cls.once_a_round}"
        if cls.actions > 1 and cls.actions > me.actions_left:
            return f"A {cls.name} takes two actions, and {me.name} has only one left"
        if cls.ki_cost > me.ki or cls.stm_cost > me.stm:
            return me.cannot_pay(f"A {cls.name}", cls.ki_cost, me.stm_for(cls.stm_cost))
        return ""

    @classmethod
    def why_not_target(cls, me: Fighter, target: Fighter) -> str:
        if cls.touches and target.airborne and not me.airborne:
            return f"{target.name} is in the air, and {me.name} cannot touch them from the ground"
        return ""

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        options = (target_option(me, o, cls.why_not_target(me, o)) for o in state.others(me))
        yield Target("target", "target", tuple(options))
        yield from teleport_field(me)

    def why_not(self, state: State, me: Fighter) -> str:
        if not self.teleport:
            return ""
        return me.cannot_pay(f"With {TELEPORT} that", self.cost() + TELEPORT_COST)

    def perform(self, fight: Fight, me: Fighter) -> None:
        target, ki = fight.state.fighters[self.target], self.cost()
        stm = me.stm_for(self.stm_cost)
        fight.reveal(me)
        me.pay(ki, stm)
        if self.actions > 1:
            me.actions_left -= 1
        if self.once_a_round:
            me.used += (self.once_a_round,)
        if fight.events is not None:
            aims = facts.Aims(me, target, self.name)
            fight.tell(self.deed + price(ki, stm), me, target, deed=aims)
        to_strike = (*self.to_strike, teleport(fight, me)) if self.teleport else self.to_strike
        sheet = me.sheet
        damage = self.damage(sheet)
        bonuses = self.bonuses(sheet)
        blows = self.blows(sheet)
        attack = me.id, target.id, self.name, damage, bonuses, to_strike, blows
        launch(fight, Attack(*attack, ranged=not self.touches, throws=type(self) is Throw))


class _HandToHand(Move, frozen=True):
    def bonuses(self, sheet: Sheet) -> tuple[Modifier, ...]:
        return ((sheet.hth, "HTH bonus"),)


class Punch(_HandToHand, frozen=True, tag="punch"):
    """1d6, plus your HTH bonus."""

    name = "punch"
    deed = "{0} punches at {1}"
    dice = Formula(dice=1, sides=6)


class Kick(_HandToHand, frozen=True, tag="kick"):
    """1d8, plus your HTH bonus."""

    name = "kick"
    deed = "{0} kicks at {1}"
    dice = Formula(dice=1, sides=8)


class _Flurry(_HandToHand, frozen=True):
    stm_cost = 2
    once_a_round = "multi punch or multi kick"

    def blows(self, sheet: Sheet) -> int:
        return 1


class MultiPunch(_Flurry, frozen=True, tag="multi punch"):
    """1d6 punches on one strike, with your HTH bonus added once. 2 STM, once a round."""

    name = "multi punch"
    deed = "{0} throws a multi punch at {1}"
    dice = Punch.dice


class MultiKick(_Flurry, frozen=True, tag="multi kick"):
    """1d6 kicks on one strike, with your HTH bonus added once. 2 STM, once a round."""

    name = "multi kick"
    deed = "{0} aims a multi kick at {1}"
    dice = Kick.dice


class MultiFireball(_HandToHand, frozen=True, tag="multi fireball"):
    """A hail of 1d10 shots on one strike, with your HTH bonus added once. 35 ki and 2 STM."""

    name = "multi fireball"
    deed = "{0} hurls a multi fireball at {1}"
    dice = Formula(dice=1, sides=10)
    touches = False
    power = MULTI_FIREBALL
    ki_cost = 35
    stm_cost = 2

    def blows(self, sheet: Sheet) -> int:
        return min(3, 1 + (sheet.level - 1) // 3)


class Throw(Move, frozen=True, tag="throw"):
    """Hurl someone, for half your STR. Two actions, once a round."""

    name = "throw"
    deed = "{0} grabs at {1}, for a throw"
    actions = 2
    once_a_round = "throw"

    extra: int = 0

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        yield from super().fields(state, me)
        yield Number("extra", "extra damage for what they hit", 0, MAX_NUMBER, 0, gm_only=True)

    def bonuses(self, sheet: Sheet) -> tuple[Modifier, ...]:
        return (throw_damage(sheet.strength), "(STR / 2)"), (self.extra, "for what they hit")


class Slam(Move, frozen=True, tag="slam"):
    """A body slam, for a third of your STR + DEX. Two actions, once a round."""

    aliases: ClassVar[tuple[str, ...]] = ("body slam",)

    name = "body slam"
    deed = "{0} goes to body slam {1}"
    actions = 2
    once_a_round = "slam"

    def bonuses(self, sheet: Sheet) -> tuple[Modifier, ...]:
        return ((slam_damage(sheet.strength, sheet.dex), "((STR + DEX) / 3)"),)


class Ram(Slam, frozen=True, tag="ram"):
    """A ramming slam, when both are in the air: -4 to strike, and your SPD added to the damage."""

    aliases = ("ramming slam", "ramming body slam")

    name = "ramming slam"
    deed = "{0} flies at {1} in a ramming slam"
    to_strike = (RAMMING,)

    @classmethod
    def why_not_target(cls, me: Fighter, target: Fighter) -> str:
        grounded = [each.name for each in (me, target) if not each.airborne]
        return f"A ramming slam needs both in the air, and {grounded[0]} is not" if grounded else ""

    def bonuses(self, sheet: Sheet) -> tuple[Modifier, ...]:
        return (*super().bonuses(sheet), (sheet.spd, "SPD"))


class _Blast(Move, frozen=True):
    touches = False

    def bonuses(self, sheet: Sheet) -> tuple[Modifier, ...]:
        return ()


class Discharge(_Blast, frozen=True, tag="discharge"):
    """An ordinary blast: 1d10 for each 5 ki."""

    aliases = ("blast",)

    name = "discharge"
    deed = "{0} fires a discharge at {1}"
    power = DISCHARGE
    ki_cost = KI_PER_D10

    ki: int = KI_PER_D10

    @classmethod
    def most(cls, me: Fighter) -> int:
        return me.ki_limit // KI_PER_D10 * KI_PER_D10

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        yield from super().fields(state, me)
        yield Number(
            "ki", "ki", KI_PER_D10, cls.most(me), limit=me.ki_limit_reason, step=KI_PER_D10
        )

    def cost(self) -> int:
        return self.ki

    def damage(self, sheet: Sheet) -> Formula:
        return Formula(dice=self.ki // KI_PER_D10, sides=10)


class EyeBeams(_Blast, frozen=True, tag="eye beams"):
    """3d6, plus 1d6 for each 2 levels. 10 ki."""

    aliases = ("eyes", "eye beam")

    name = "shot of eye beams"
    deed = "{0} fires eye beams at {1}"
    power = EYE_BEAMS
    ki_cost = 10

    def damage(self, sheet: Sheet) -> Formula:
        return Formula(dice=3 + sheet.level // 2)


MOVES: tuple[type[Move], ...] = (
    Punch, Kick, MultiPunch, MultiKick, Throw, Slam, Ram, Discharge, MultiFireball, EyeBeams,
)  # fmt: skip
