"""Damage, from its sum to the fall."""

from collections.abc import Iterable

from kiai.kernel.arithmetic import Modifier, total_of
from kiai.kernel.events import Part, Working, modifier_parts, total_parts
from kiai.systems.combo.state import Fight, Fighter


class Damage(Working):
    """Factors multiplied, then modified: "2 points x 10 Physical Damage - 3 Tough = 17"."""

    factors: tuple[Modifier, ...]
    modifiers: tuple[Modifier, ...]

    @property
    def total(self) -> int:
        total = 1
        for factor, _ in self.factors:
            total *= factor
        total += total_of(self.modifiers)
        return total if total > 0 else 0

    def parts(self) -> Iterable[Part]:
        yield Part(" x ".join(f"{factor:,} {label}" for factor, label in self.factors))
        yield from modifier_parts(self.modifiers)
        if self.total:
            yield from total_parts(self.total)


def wound(fight: Fight, target: Fighter, damage: Damage, by: Fighter, ruling: str) -> int:
    """Returns its total. They stand until `fall_if_beaten`, so that blows can land together."""
    total = damage.total
    if not total:
        fight.shrug_off(target, by)
        fight.detail("{} deals {}: nothing gets through to {}.", by, damage, target, ruling=ruling)
        return 0
    fight.wound(target, total, by)
    fight.detail(
        "{1} deals {2}. {0} takes {3:damage}.{0:hp}", target, by, damage, total, ruling=ruling
    )
    return total


def fall_if_beaten(fight: Fight, me: Fighter) -> None:
    if not me.hp and not me.out:
        fight.tell("{} is knocked out.", me)
        fight.take_out(me, "knocked out")
