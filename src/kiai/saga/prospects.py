"""What a character could raise or learn, at what price, and why not."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from kiai.errors import Refused
from kiai.kernel.growth import Career, Cost, Subject, names_in
from kiai.kernel.powers.figures import numbers_of
from kiai.kernel.powers.sentences import describe
from kiai.kernel.records import Record
from kiai.names import keyword, label
from kiai.saga.home import Home


class Prospect(Struct, frozen=True):
    name: str
    """A key of the sheet, or something to learn."""
    about: str
    cost: Cost
    reason: str
    """Why it cannot be had now."""


def subjects(home: Home) -> Iterator[Subject]:
    """All that anyone may learn, which leaves out forms."""
    powers = home.powers
    yield from home.system.growth.subjects(home.state)
    for name in powers.names("technique"):
        yield Subject(name, "techniques", describe(powers.find("technique", name), type(home.me)))


def knows(home: Home, subject: Subject) -> bool:
    known = (*home.system.growth.knows(home.rested.sheet), *names_in(home.sheet.forms))
    return keyword(subject.name) in map(keyword, known)


def why_unsuited(home: Home, subject: Subject) -> str:
    """As a technique of another race is."""
    table = {"techniques": "technique", "forms": "form"}.get(subject.key)
    entry = table and home.powers.find(table, subject.name)
    return home.state.game.why_unsuited(home.rested, entry) if entry else ""


def open_subjects(home: Home) -> list[Subject]:
    """Those that suit them, and that they do not know yet."""
    return [each for each in subjects(home) if not (knows(home, each) or why_unsuited(home, each))]


def drawbacks(home: Home, wanted: Iterable[Subject]) -> dict[str, list[str]]:
    """By name, why each would be of no use to them as they now are.

    Each is tried alone, or a warning that they already have for another would go unsaid.
    """
    found, bare = {}, dict[str, Home]()
    for subject in wanted:
        if subject.key not in bare:
            bare[subject.key] = home.having(now={}, **{subject.key: ()})
        without = bare[subject.key]
        found[subject.name] = new_warnings(
            without, without.having(**{subject.key: (subject.name,)})
        )
    return found


def new_warnings(before: Home, after: Home) -> list[str]:
    return [each for each in after.warnings if each not in before.warnings]


def why_unpaid(career: Career[Any], cost: Cost, what: str) -> str:
    if cost.amount <= (held := career.has(cost.purse)):
        return ""
    return f"{what} costs {cost}, and {career.sheet.name} has {Cost(held, cost.purse)}"


def lesson(home: Home, career: Career[Any], prices: Record, subject: Subject) -> Prospect:
    growth, is_form = home.system.growth, subject.key == "forms"
    cost = Cost() if is_form else growth.tuition(prices)
    reason = (
        (f"{home.sheet.name} has {subject.name} already" if knows(home, subject) else "")
        or why_unsuited(home, subject)
        or ("" if is_form else growth.why_no_more(home.sheet))
        or why_unpaid(career, cost, subject.name)
    )
    return Prospect(subject.name, subject.about, cost, reason)


def rise(home: Home, career: Career[Any], prices: Record, key: str, points: int = 1) -> Prospect:
    growth, now = home.system.growth, home.sheet.figure(key) or 0
    cost, most = (
        growth.price(key, now, now + points, prices),
        numbers_of(type(home.sheet))[key].high,
    )
    if now + points > most:
        reason = f"{label(key)} goes no higher than {most:,}"
    else:
        reason = why_unpaid(career, cost, f"Raising {label(key)} from {now:,} to {now + points:,}")
    return Prospect(key, growth.about.get(key, ""), cost, reason)


def paid(career: Career[Any], prospect: Prospect) -> Career[Any]:
    if prospect.reason:
        raise Refused(f"{prospect.reason}.")
    return career.gaining(prospect.cost.purse, -prospect.cost.amount)


def having_learnt(sheet: Any, subject: Subject) -> Any:
    return replace(sheet, **{subject.key: (*getattr(sheet, subject.key), subject.name)})
