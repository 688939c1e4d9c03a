"""A fight's turning point, for the GM: it is worked out from what only they may know."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kiai.encounter.starting import StartingPoint
from kiai.kernel.events import Event
from kiai.kernel.views import View
from kiai.sim.running import Simulator
from kiai.sim.swings import Fortunes
from kiai.table.output.gist import weight_of
from kiai.table.output.story import Told
from kiai.table.seats import THE_GM
from kiai.table.table import Table

_MOST_EVENTFUL = 4
_WORTH = {"damage": -1, "heal": 1, "fall": -1, "rise": 1, "transform": 0.5}
"""To whoever it happens to. For damage and healing, that is if it is all of their health."""


class Hindsight(NamedTuple):
    fortunes: Fortunes
    """The winner's or, if there is none, the first side's. Each entry is a moment."""
    turning_point: str


def look_back(table: Table, simulator: Simulator) -> Hindsight:
    """The fight can be played on meanwhile."""
    with table.reading() as fight:
        story = fight.story(THE_GM, 0)
        entries, brief = story.entries, fight.briefly(THE_GM, story).entries
        view = fight.view_at(THE_GM, fight.revision(THE_GM))
        side = view.winner or fight.from_here().sides[0]

    def at(moment: int) -> StartingPoint:
        with table.reading() as fight:
            return fight.from_here(entries[moment].revision)

    fortunes = Fortunes(side, len(entries), at)
    fortunes.work_out(simulator, _eventful(entries, view, side))
    if not (turn := fortunes.turn):
        return Hindsight(fortunes, "No one moment was found to have turned it.")
    with table.reading() as fight:
        when = fight.view_at(THE_GM, entries[turn.moment - 1].revision).clock
    events = brief[turn.moment].events or entries[turn.moment].events
    # A setback in the same entry, such as poison at the round's end, cannot have been the cause.
    causes = [event for event in events if _gain([event], view, side) >= 0]
    what = [event.text.strip() for event in sorted(causes, key=weight_of)[-1:]]
    chance = f"The chance for {side} went from {turn.before:.0%} to {turn.after:.0%}."
    return Hindsight(fortunes, " ".join([f"{when}:", *what, chance]))


def _eventful(entries: Sequence[Told], view: View, side: str) -> list[int]:
    """The moments whose facts look best for the side."""
    gains = {n: _gain(told.events, view, side) for n, told in enumerate(entries) if n}
    good = (moment for moment, gain in gains.items() if gain > 0)
    return sorted(good, key=lambda moment: -gains[moment])[:_MOST_EVENTFUL]


def _gain(events: Iterable[Event], view: View, side: str) -> float:
    fighters = {each.key: each for each in view.fighters}
    gain = 0.0
    for fact in (fact for event in events for fact in event.facts_to_tell):
        if fact.kind in _WORTH and (who := fighters.get(fact.target or fact.actor or "")):
            most = next(iter(who.meters.values())).max or 1
            worth = _WORTH[fact.kind] * (1 if fact.amount is None else fact.amount / most)
            gain += worth if who.side == side else -worth
    return gain
