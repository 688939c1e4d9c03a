"""A test: roll the test dice and the bonus dice, and add up as many as there are test dice."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct

from kiai.dice.counting import ways_of_best
from kiai.dice.roller import MAX_LISTED
from kiai.kernel.arithmetic import Modifier, total_of
from kiai.kernel.dice import Test
from kiai.kernel.events import Part, faces_part, modifier_parts, total_parts
from kiai.systems.combo.abilities import RANKS, Ability
from kiai.systems.combo.state import SPECIALTIES, Fight, Fighter


class DicePool(Struct, frozen=True):
    dice: int
    bonus: int = 0
    changes: tuple[tuple[int, int, str], ...] = ()
    """The test dice and bonus dice that have been added, and by what."""

    def __str__(self) -> str:
        return f"{self.dice}D+{self.bonus}B" if self.bonus else f"{self.dice}D"

    def plus(self, dice: int, bonus: int, why: str) -> "DicePool":
        if not dice and not bonus:
            return self
        return DicePool(self.dice + dice, self.bonus + bonus, (*self.changes, (dice, bonus, why)))

    def ways(self) -> Counter[int]:
        return ways_of_best(self.dice + self.bonus, 6, self.dice)


def pool_for(me: Fighter, skill: str) -> DicePool:
    """A Rank by itself, or a Specialty with its Rank."""
    if skill in RANKS:
        return DicePool(me.rank(skill))
    return DicePool(me.rank(SPECIALTIES[skill]), getattr(me.sheet, skill))


def with_ability(pool: DicePool, me: Fighter, ability: Ability | None) -> DicePool:
    if ability is None:
        return pool
    bonus = me.rank(ability.bonus_dice) if ability.bonus_dice else 0
    return pool.plus(ability.test_dice, bonus, ability.name)


class PoolRoll(Test):
    pool: DicePool
    faces: Sequence[int]  # highest first
    modifiers: tuple[Modifier, ...]

    def parts(self) -> Iterable[Part]:
        yield Part(f"{self.pool} ")
        if self.pool.changes:
            changes = ", ".join(_change(*each) for each in self.pool.changes)
            yield Part(f"(with {changes}) ", "modifier")
        kept, dropped = self.faces[: self.pool.dice], self.faces[self.pool.dice :]
        if len(self.faces) > MAX_LISTED:
            yield Part(f"[total {sum(kept):,}]", "dice")
        else:
            yield faces_part(kept, dropped)
        yield from modifier_parts(self.modifiers)
        yield from total_parts(self.total)


def _change(dice: int, bonus: int, why: str) -> str:
    amounts = (f"{count:+}{kind}" for count, kind in ((dice, "D"), (bonus, "B")) if count)
    return f"{' '.join(amounts)} {why}"


def roll_pool(fight: Fight, me: Fighter, purpose: str, pool: DicePool) -> PoolRoll:
    faces = sorted(fight.dice.faces(me.id, purpose, pool.dice + pool.bonus, 6), reverse=True)
    total = sum(faces[: pool.dice])
    if modifiers := me.modifiers(purpose) if me.effects else ():
        total += total_of(modifiers)
    return PoolRoll(total, 0, pool, faces, modifiers)
