"""Amending: correct an entry, and replay what followed on its stored rolls."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from kiai.contract.system import AnySystem
from kiai.errors import Refused
from kiai.kernel.dice import Rolled
from kiai.kernel.events import GM
from kiai.table.answering import by_default
from kiai.table.apply import Asked, Input, Outcome, Response, play
from kiai.table.dice import key_of, unused
from kiai.table.output.views import table_view
from kiai.table.snapshot import Snapshot


class Former(NamedTuple):
    """An entry to play again."""

    revision: int
    input: Input
    rolls: Sequence[Rolled] = ()
    leads_up: bool = False
    """Whether it comes before the correction, and is played only to untell what it told ahead."""


class Replay(NamedTuple):
    played: list[Outcome]
    snapshot: Snapshot
    skipped: list[int]
    stopped: str


def replay(
    system: AnySystem,
    seed: int,
    start: Snapshot,
    entries: Sequence[Former],
    stored: Callable[[int], Snapshot],
) -> Replay:
    """The corrected entry must be possible. The first later one that is not stops the replay.

    `stored` gives the snapshot that an entry left when it was first played.
    """
    keys = {(key_of(roll.wanted), roll.number) for entry in entries for roll in entry.rolls}
    played: list[Outcome] = []
    skipped: list[int] = []
    snapshot, place = start, 0
    while place < len(entries):
        entry, first = entries[place], place
        place += 1
        try:
            _check_asked(system, snapshot, entry.input)
            play_again = partial(_play_again, system, seed, snapshot, keys, stored)
            again = play_again(entry)
            # What was rolled after a question that has vanished is now rolled without a pause.
            while _has_vanished(system, again[-1].snapshot, entries, place):
                gone = entries[place]
                skipped.append(gone.revision)
                place += 1
                again = play_again(
                    entry := Former(gone.revision, entry.input, [*entry.rolls, *gone.rolls])
                )
        except Refused as refusal:
            if all(each.leads_up for each in entries[:first]):
                raise
            stopped = f"It stops at {entries[first].revision}: {refusal}"
            return Replay(played, snapshot, skipped, stopped)
        played += again
        snapshot = again[-1].snapshot
    return Replay(played, snapshot, skipped, "")


def _play_again(
    system: AnySystem,
    seed: int,
    before: Snapshot,
    keys: Collection[tuple[str, int]],
    stored: Callable[[int], Snapshot],
    entry: Former,
) -> list[Outcome]:
    """Kiai answers each formality at which the entry did not stop when it was first played."""
    go_on = partial(play, system, seed, spoken_for=keys, tells_ahead=not entry.leads_up)
    played, rolls = [go_on(before, entry.input, kept=entry.rolls)], entry.rolls
    if before.is_at_a_formality and not isinstance(entry.input, Response):
        return played
    while (now := played[-1].snapshot).is_at_a_formality:
        then = stored(entry.revision)
        if then.is_at_a_formality and Asked.at(system, then) == Asked.at(system, now):
            break
        rolls = unused(rolls, played[-1].rolls)
        played.append(go_on(now, by_default(system, now), kept=rolls))
    return played


def _check_asked(system: AnySystem, snapshot: Snapshot, input: Input) -> None:
    if not isinstance(input, Response):
        return
    if snapshot.state.over:
        raise Refused("The fight is over by then.")
    if Asked.at(system, snapshot) != input.asked:
        prompt = table_view(system, snapshot, GM).prompt
        raise Refused(f"A question comes up that was not asked before. {prompt}")


def _has_vanished(
    system: AnySystem, snapshot: Snapshot, entries: Sequence[Former], place: int
) -> bool:
    """Whether the entry at `place` answers a question that the fight has now gone past."""
    if place == len(entries) or snapshot.state.over:
        return False
    input, now = entries[place].input, Asked.at(system, snapshot)
    if not isinstance(input, Response) or input.asked == now:
        return False
    fighters = snapshot.state.fighters
    gone = input.asked.who >= len(fighters) or bool(fighters[input.asked.who].out)
    if gone or (now.is_turn and not input.asked.is_turn):
        return True
    for later in entries[place:]:
        if isinstance(later.input, Response):
            if later.input.asked == now:
                # If it is still the same moment, the order has changed: nothing has vanished.
                return not now.is_turn or _passed_over(system, snapshot, input.asked)
            if later.input.asked.is_turn and not now.is_turn:
                break
    return False


def _passed_over(system: AnySystem, snapshot: Snapshot, asked: Asked) -> bool:
    """Whether a fighter's turn has gone by, rather than being yet to come."""
    order, now = list(system.order(snapshot.state)), snapshot.asked.id
    if asked.time != system.time(snapshot.state) or not {asked.who, now} <= set(order):
        return True
    return order.index(asked.who) <= order.index(now)


def with_roll_replaced(entry: Former, number: int, rolled: Rolled) -> Former:
    rolls = list(entry.rolls)
    rolls[number - 1] = replace(rolled, by="gm", number=rolls[number - 1].number)
    return entry._replace(rolls=rolls)
