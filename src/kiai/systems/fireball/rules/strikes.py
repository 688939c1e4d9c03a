"""An attack as it is declared, and the roll to strike with it."""

from msgspec import Struct

from kiai.kernel import facts
from kiai.kernel.arithmetic import Modifier
from kiai.kernel.events import Part, hit_or_miss
from kiai.kernel.facts import Deed
from kiai.kernel.powers.entries import color_of
from kiai.kernel.powers.quantities import Formula
from kiai.systems.fireball.rules.rolls import D20, roll_d20
from kiai.systems.fireball.sheets import Special
from kiai.systems.fireball.state import Charge, Fight, State

_NATURAL_20 = Part("A natural 20!", "success")
STRIKE_NEEDED = 5


class Attack(Struct, frozen=True, omit_defaults=True):
    """All that is settled when an attack is declared and paid for."""

    attacker: int
    target: int
    name: str
    damage: Formula
    bonuses: tuple[Modifier, ...] = ()
    to_strike: tuple[Modifier, ...] = ()
    blows: int = 0  # the d6 rolled for how many times the damage dice are rolled
    special: Charge | None = None
    source: Special | None = None  # for the conditions of an attack that is not a special one
    ranged: bool = False
    throws: bool = False

    @property
    def heft(self) -> int:
        """Roughly how many times a punch's bonus it adds. A throw or a slam has no dice."""
        return 1 if self.damage.dice else 2

    def is_off(self, state: State) -> bool:
        return bool(state.fighters[self.attacker].out or state.fighters[self.target].out)

    def roll(self, state: State, purpose: str) -> Deed:
        return facts.Rolls(state.fighters[self.attacker], state.fighters[self.target], purpose)

    def result(self, state: State, *, hit: bool) -> Deed:
        fighters, color = state.fighters, self.special.special.color if self.special else None
        me, target = fighters[self.attacker], fighters[self.target]
        ranged = self.ranged or self.special is not None
        return facts.Attacks(me, target, self.name, hit, color_of(color), ranged)


class Strike(Struct, frozen=True):
    total: int
    critical: bool

    @property
    def multiplier(self) -> int:
        return 2 if self.critical else 1

    def is_dodged(self, face: int, total: int) -> bool:
        return face == 20 if self.critical else total >= self.total


def judge_strike(face: int, total: int, *, criticals: bool) -> Strike | None:
    """None if it misses with no need of a dodge."""
    critical = criticals and face == 20
    return Strike(total, critical) if critical or total >= STRIKE_NEEDED else None


def roll_strike(fight: Fight, attack: Attack) -> Strike | None:
    me = fight.state.fighters[attack.attacker]
    roll = roll_d20(fight, me, "strike", me.sheet.to_strike + attack.to_strike)
    strike = judge_strike(roll.face, roll.total, criticals=fight.state.rules.criticals)
    if fight.events is not None:
        _tell_strike(fight, attack, roll, strike)
    return strike


def _tell_strike(fight: Fight, attack: Attack, roll: D20, strike: Strike | None) -> None:
    if strike is None:
        fight.detail(
            "Strike: {}, short of {}. {}",
            *(roll, STRIKE_NEEDED, hit_or_miss(False)),
            ruling="strike",
            deed=attack.result(fight.state, hit=False),
        )
    else:
        fight.detail(
            "Strike: {}. {}" if strike.critical else "Strike: {}.",
            *(roll, _NATURAL_20),
            ruling="criticals" if roll.face == 20 else "",
            deed=attack.roll(fight.state, "strike"),
        )
