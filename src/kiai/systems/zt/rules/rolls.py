"""The Action Total: a tenth of a skill total, plus 3d6, one of which is wild."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product

from kiai.kernel.arithmetic import Modifier, total_of
from kiai.kernel.dice import Test
from kiai.kernel.events import Part, faces_part, modifier_parts, outcome, total_parts
from kiai.names import listed
from kiai.systems.zt.state import Fight, Fighter, State

_TRIPLES = {18: 1, 3: -1}


class AT(Test):
    bonus: int
    hampered: Sequence[str]
    faces: Sequence[int]
    wild: Sequence[int]
    """What the wild die showed after its first 6."""
    wild_one: bool
    dice_halved: bool
    modifiers: Sequence[Modifier]
    halvings: Sequence[str]
    halved: int
    cover: Sequence[Modifier]

    @property
    def halved_twice_over(self) -> bool:
        """Whether the `halvings_stack` switch has decided the total."""
        return len(self.halvings) > 1 or len(self.hampered) > 1

    @property
    def before_cover(self) -> int:
        return self.total - total_of(self.cover)

    def parts(self) -> Iterable[Part]:
        if self.automatic:
            yield faces_part(self.faces)
            yield Part(f" (a triple: it {'cannot fail' if self.automatic > 0 else 'must fail'})")
            return
        yield Part(f"({self.bonus:,}" if self.halved else f"{self.bonus:,}")
        if self.hampered:
            yield Part(f" (skill halved: {listed(self.hampered)})", "modifier")
        yield Part(" + ")
        yield faces_part(self.faces)
        if self.wild:
            yield Part(" + ")
            yield faces_part(self.wild)
            yield Part(" wild die", "modifier")
        if self.dice_halved:
            yield Part(" / 2 (wild 1: a complication)", "modifier")
        yield from modifier_parts(self.modifiers)
        if self.halved:
            yield Part(")")
            yield Part(f" / {2**self.halved} {listed(self.halvings)}", "modifier")
        yield from modifier_parts(self.cover)
        yield from total_parts(self.total)


def skill_total(me: Fighter, skill: str) -> int:
    sheet = me.sheet
    match skill:
        case "fighting":
            return me.combat + sheet.fighting
        case "evasion":
            return me.combat + sheet.evasion
        case "power":
            return me.power_total
        case "body":
            return me.physical + sheet.body
        case "mind":
            return sheet.mental + sheet.mind
        case "aim":
            return me.combat + sheet.body
        case "control":
            return me.combat + (sheet.control or (sheet.mental + sheet.mind) // 10)
    assert skill == "weapon"
    return me.combat + sheet.weapon


def hampering(me: Fighter, skill: str) -> tuple[str, ...]:
    """What halves the skill total itself."""
    sprint = ("sprinted",) if me.sprinted and skill not in ("body", "mind", "aim") else ()
    return (*sprint, "grabbing") if me.grabbed_at and skill == "evasion" else sprint


def times_halved(state: State, reasons: Sequence[str]) -> int:
    return len(reasons) if state.rules.halvings_stack else min(1, len(reasons))


def dice_total(rolled: int, wild: int, *, halved: bool) -> int:
    return rolled // 2 if halved else rolled + wild


def roll_at(
    fight: Fight,
    me: Fighter,
    purpose: str,
    skill: str,
    modifiers: tuple[Modifier, ...] = (),
    halvings: Sequence[str] = (),
    cover: Sequence[Modifier] = (),
    *,
    can_backfire: bool = False,
) -> AT:
    state = fight.state
    has_wild_die = state.rules.wild_die
    faces = fight.dice.faces(me.id, purpose, 3, 6, "wild" if has_wild_die else "")
    rolled = faces[0] + faces[1] + faces[2]
    automatic = _TRIPLES.get(rolled, 0)
    wild: list[int] = []
    wild_one = False
    if has_wild_die and not automatic:
        wild_one = faces[0] == 1
        while (wild[-1] if wild else faces[0]) == 6:
            wild += fight.dice.faces(me.id, "wild die", 1, 6)
    dice_halved = wild_one and not can_backfire

    bonus = skill_total(me, skill)
    if hampered := hampering(me, skill) if me.sprinted or me.grabbed_at else ():
        bonus >>= times_halved(state, hampered)
    bonus //= 10
    total = bonus + dice_total(rolled, sum(wild) if wild else 0, halved=dice_halved)
    if me.effects:
        modifiers += me.modifiers(purpose)
    if modifiers:
        total += total_of(modifiers)
    halved = times_halved(state, halvings) if halvings else 0
    total >>= halved
    if cover:
        total += total_of(cover)
    return AT(
        total, automatic, bonus, hampered, faces, wild, wild_one, dice_halved,
        modifiers, halvings, halved, cover,
    )  # fmt: skip


def contest(
    fight: Fight,
    me: Fighter,
    rival: Fighter,
    skill: str,
    deed: str,
    modifiers: tuple[Modifier, ...] = (),
) -> bool:
    """Roll one skill against the same of a rival. `deed` is a template that names the two."""
    mine = roll_at(fight, me, "contest", skill, modifiers)
    if mine.automatic:
        won = mine.automatic > 0
        fight.tell(deed + ": {2} {3}. {4}", me, rival, skill.title(), mine, outcome(won))
        return won
    theirs = roll_at(fight, rival, "contest", skill)
    won = mine.prevails_over(theirs)
    fight.tell(
        deed + ": {2} {3} against {1}'s {4}. {5}",
        *(me, rival, skill.title(), mine, theirs, outcome(won)),
    )
    return won


@lru_cache(maxsize=1024)
def chance(needed: int, *, wild_die: bool = True, can_backfire: bool = False) -> Fraction:
    """The exact chance that the dice of an AT come to `needed` or more, triples included."""
    ways, wild_ways = 0, Fraction(0)
    for faces in product(range(1, 7), repeat=3):
        if automatic := _TRIPLES.get(sum(faces), 0):
            ways += automatic > 0
        elif wild_die and faces[0] == 6:
            wild_ways += _chance_of_wild_die(needed - sum(faces))
        else:
            halved = wild_die and faces[0] == 1 and not can_backfire
            ways += dice_total(sum(faces), 0, halved=halved) >= needed
    return (ways + wild_ways) / 6**3


def _chance_of_wild_die(needed: int) -> Fraction:
    """That a die which is rolled again on each 6 adds up to `needed` or more."""
    sixes, rest = divmod(max(needed, 1) - 1, 6)
    # Past 500 sixes in a row no float could tell the chance from none.
    return Fraction(6 - rest, 6 ** (sixes + 1)) if sixes < 500 else Fraction(0)
