"""Which seats are shown an entry, and so give it a number. None is the side of a spectator."""

from collections.abc import Iterator
from functools import cache

from kiai.contract.system import AnySystem
from kiai.kernel.events import Seat
from kiai.table.apply import Outcome, Response, Start
from kiai.table.output.views import table_view
from kiai.table.snapshot import Snapshot

Sides = set[str | None]


def every_side(snapshot: Snapshot) -> Sides:
    return {None, *(each.side or None for each in snapshot.state.fighters)}


def shown(played: Outcome, in_this_line: Sides) -> Iterator[str | None]:
    """What follows a hidden fighter's answer joins the line's last entry, for those who had one."""
    input, fighters = played.input, played.snapshot.state.fighters
    for side in every_side(played.snapshot):
        seat = Seat(side=side)
        hears = any(map(seat.may_hear, played.events))
        if isinstance(input, Response):
            if seat.sees(fighters[input.asked.who]) or (hears and side not in in_this_line):
                yield side
        elif hears or isinstance(input, Start):
            yield side


def noticing(system: AnySystem, before: Snapshot, after: Snapshot, sides: Sides) -> Sides:
    """Those of the sides that can see a change, such as the end of a wait for the GM."""

    @cache
    def notices(side: str | None) -> bool:
        was, now = (table_view(system, each, each.seat_of(side)) for each in (before, after))
        return was != now

    if (before.state, before.pause) == (after.state, after.pause):
        return set()
    privy = _privy(before, after) | _privy(after, before)
    return {side for side in sides if notices(side if side in privy else None)}


def _privy(snapshot: Snapshot, other: Snapshot) -> set[str]:
    """The sides that may see a difference that a spectator cannot. Views are slow to build."""
    state, others = snapshot.state, {each.id: each for each in other.state.pieces()}
    sides = {each.side for each in state.pieces() if each.hidden or each != others.get(each.id)}
    if snapshot.is_waiting:
        sides.add(snapshot.asked.side)
    return sides | {state.script.sides[goal.side] for goal in state.script.goals}
