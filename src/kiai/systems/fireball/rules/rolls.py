"""The d20 that strikes and dodges, what a deed costs, and the damage that follows."""

from collections.abc import Iterable
from functools import lru_cache

from kiai.kernel.arithmetic import Modifier, total_of
from kiai.kernel.dice import Sum, Test
from kiai.kernel.events import Part, faces_part, modifier_parts, total_parts
from kiai.kernel.powers.conditions import afflict
from kiai.kernel.powers.quantities import Formula
from kiai.kernel.powers.set_pieces import pierced, tell_piercing
from kiai.kernel.scenes.zones import shove
from kiai.kernel.state import DEAD
from kiai.systems.fireball.sheets import Special
from kiai.systems.fireball.state import Fight, Fighter


class D20(Test):
    face: int
    modifiers: tuple[Modifier, ...]

    def parts(self) -> Iterable[Part]:
        yield faces_part((self.face,))
        yield from modifier_parts(self.modifiers)
        if self.total != self.face:
            yield from total_parts(self.total)


def roll_d20(fight: Fight, me: Fighter, purpose: str, modifiers: tuple[Modifier, ...]) -> D20:
    face = fight.dice.faces(me.id, purpose, 1, 20)[0]
    if me.effects:
        modifiers += me.modifiers(purpose)
    return D20(face + total_of(modifiers), 0, face, modifiers)


def roll_damage(
    fight: Fight, me: Fighter, damage: Formula, modifiers: tuple[Modifier, ...] = ()
) -> Sum:
    if me.effects:
        modifiers += me.modifiers("damage")
    return fight.roll_formula(me, "damage", damage, modifiers)


@lru_cache(maxsize=256)
def price(ki: int, stm: int = 0) -> str:
    """The end of a sentence about fighter {0}: what they paid, and what they have left."""
    if ki and stm:
        return f" ({ki:,} ki, {stm} STM).{{0:ki,stm}}"
    if stm:
        return f" ({stm} STM).{{0:stm}}"
    return f" ({ki:,} ki).{{0:ki}}" if ki else "."


def deadly_excess(me: Fighter) -> int:
    """The damage past 0 HP that kills."""
    return me.sheet.strength if me.sheet.kind.machine else me.sheet.stm


def land_blow(
    fight: Fight,
    target: Fighter,
    amount: int,
    by: Fighter,
    source: Special | None = None,
    roll: int = 0,
    *,
    thrown: bool = False,
) -> None:
    """`source` is a special or a technique, whose conditions come with any damage."""
    amount = max(0, amount)
    for each in (
        (target, *pierced(fight.state, by, target)) if source and source.pierces else (target,)
    ):
        if source and each is not target:
            tell_piercing(fight, by, source.name, each)
        hurt(fight, each, amount, by)
        if fight.state.script.zones:
            shove(fight, each, by, amount, thrown=thrown)
        if source and source.gives and amount:
            afflict(fight, each, source, by, roll)


def hurt(fight: Fight, target: Fighter, amount: int, by: Fighter) -> None:
    lost = fight.wound(target, amount, by)
    fight.detail("{0} takes {1:damage}.{0:hp}", target, amount)
    if not target.hp:
        dead = fight.state.rules.lethal and amount - lost >= deadly_excess(target)
        fight.tell("{} is {}.", target, "killed" if dead else "knocked out", ruling="out")
        fight.take_out(target, DEAD if dead else "knocked out")
