"""What a character could raise or learn, at what price, and why not."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from kiai.contract.growth import Career, Cost, Subject, names_in
from kiai.contract.signatures import PATTERNS
from kiai.errors import Refused
from kiai.kernel.powers.figures import numbers_of
from kiai.kernel.powers.sentences import describe
from kiai.kernel.records import Record
from kiai.names import keyword, label
from kiai.saga.solo import SoloFight

_A_STRIDE = 200
"""Past that many points of a figure, a fortune is spent several points at a time."""


class Purchase(Struct, frozen=True):
    name: str
    """A key of the sheet, or something to learn."""
    about: str
    cost: Cost
    reason: str
    """Why it cannot be had now."""


def subjects(solo: SoloFight) -> Iterator[Subject]:
    """All that anyone may learn, which leaves out forms."""
    powers = solo.powers
    yield from solo.system.growth.subjects(solo.state)
    for name in (each for each in powers.names("technique") if each not in PATTERNS):
        yield Subject(name, "techniques", describe(powers.find("technique", name), type(solo.me)))


def knows(solo: SoloFight, subject: Subject) -> bool:
    known = (*solo.system.growth.knows(solo.rested.sheet), *names_in(solo.sheet.forms))
    return keyword(subject.name) in map(keyword, known)


def why_unsuited(solo: SoloFight, subject: Subject) -> str:
    table = {"techniques": "technique", "forms": "form"}.get(subject.key)
    entry = table and solo.powers.find(table, subject.name)
    return solo.state.power_rules.why_unsuited(solo.rested, entry) if entry else ""


def open_subjects(solo: SoloFight) -> list[Subject]:
    """Those that suit them, and that they do not know yet."""
    return [each for each in subjects(solo) if not (knows(solo, each) or why_unsuited(solo, each))]


def drawbacks(solo: SoloFight, wanted: Iterable[Subject]) -> dict[str, list[str]]:
    """By name, why each would be of no use to them as they now are.

    Each is tried alone, or a warning that they already have for another would go unsaid.
    """
    found, bare = {}, dict[str, SoloFight]()
    for subject in wanted:
        if subject.key not in bare:
            bare[subject.key] = solo.having(now={}, **{subject.key: ()})
        without = bare[subject.key]
        found[subject.name] = new_warnings(
            without, without.having(**{subject.key: (subject.name,)})
        )
    return found


def new_warnings(before: SoloFight, after: SoloFight) -> list[str]:
    return [each for each in after.warnings if each not in before.warnings]


def why_unpaid(career: Career[Any], cost: Cost, what: str) -> str:
    if cost.amount <= (held := career.has(cost.purse)):
        return ""
    return f"{what} costs {cost}, and {career.sheet.name} has {Cost(held, cost.purse)}"


def lesson(solo: SoloFight, career: Career[Any], prices: Record, subject: Subject) -> Purchase:
    growth, is_form = solo.system.growth, subject.key == "forms"
    cost = Cost() if is_form else growth.tuition(prices)
    reason = (
        (f"{solo.sheet.name} has {subject.name} already" if knows(solo, subject) else "")
        or why_unsuited(solo, subject)
        or ("" if is_form else growth.why_no_more(solo.sheet))
        or why_unpaid(career, cost, subject.name)
    )
    return Purchase(subject.name, subject.about, cost, reason)


def rise(
    solo: SoloFight, career: Career[Any], prices: Record, key: str, points: int = 1
) -> Purchase:
    growth, now = solo.system.growth, solo.sheet.figure(key) or 0
    cost = growth.price(key, now, now + points, prices)
    most = numbers_of(type(solo.sheet))[key].high
    if now + points > most:
        reason = f"{label(key)} goes no higher than {most:,}"
    else:
        reason = why_unpaid(career, cost, f"Raising {label(key)} from {now:,} to {now + points:,}")
    return Purchase(key, growth.about.get(key, ""), cost, reason)


def sound_rises(solo: SoloFight, career: Career[Any], prices: Record) -> dict[str, int]:
    """The points of each figure that all their savings would buy, shared as the game advises."""
    growth, sheet = solo.system.growth, solo.sheet
    sold = growth.raisable(solo.rested.sheet)
    shares = {key: share for key, share in growth.needs(sheet).items() if key in sold}
    points, spent = dict.fromkeys(shares, 0), dict.fromkeys(shares, 0)
    last_few = set[str]()
    while shares:
        key = min(shares, key=lambda each: spent[each] / shares[each])
        now = (sheet.figure(key) or 0) + points[key]
        more = 1 if key in last_few else 1 + points[key] // _A_STRIDE
        cost = growth.price(key, now, now + more, prices)
        if (
            0 < cost.amount <= career.has(cost.purse)
            and now + more <= numbers_of(type(sheet))[key].high
        ):
            career = career.gaining(cost.purse, -cost.amount)
            points[key], spent[key] = points[key] + more, spent[key] + cost.amount
        elif more > 1:
            last_few.add(key)
        else:
            del shares[key]
    return {key: each for key, each in points.items() if each}


def paid(career: Career[Any], prospect: Purchase) -> Career[Any]:
    if prospect.reason:
        raise Refused(f"{prospect.reason}.")
    return career.gaining(prospect.cost.purse, -prospect.cost.amount)


def having_learnt(sheet: Any, subject: Subject) -> Any:
    return replace(sheet, **{subject.key: (*getattr(sheet, subject.key), subject.name)})
