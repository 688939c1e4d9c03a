"""What an amendment would change, for the GM to read before accepting it."""

import difflib
from collections.abc import Iterator, Sequence

from msgspec import Struct

from kiai.contract.system import AnySystem
from kiai.kernel.ending import verdict
from kiai.kernel.events import GM, Event
from kiai.kernel.views import PieceView
from kiai.table.history.replay import Replay
from kiai.table.output.views import table_view
from kiai.table.snapshot import Snapshot


class Change(Struct, frozen=True):
    """A line of the telling that comes, or else goes."""

    comes: bool
    text: str

    @property
    def mark(self) -> str:
        return "+" if self.comes else "-"


class Amendment(Struct, frozen=True):
    changes: tuple[Change, ...]
    story: tuple[str, ...]
    """The same, each after its mark."""
    figures: tuple[str, ...]
    skipped: tuple[int, ...]
    """Entries whose questions are no longer asked."""
    stopped: str
    """Why the replay stops short, if it does."""


def compare(system: AnySystem, old: Snapshot, told: Sequence[Event], new: Replay) -> Amendment:
    before = [event.text for event in told]
    after = [event.text for each in new.played for event in each.events]
    changes = tuple(_changed_lines(before, after))
    story = tuple(f"{change.mark} {change.text}" for change in changes)
    figures = tuple(_differences(system, old, new.snapshot))
    return Amendment(changes, story, figures, tuple(new.skipped), new.stopped)


def _changed_lines(before: list[str], after: list[str]) -> Iterator[Change]:
    """Most of a long story ends as it did, and is spared the slow comparison."""
    while before and after and before[-1] == after[-1]:
        del before[-1], after[-1]
    for kind, *ends in difflib.SequenceMatcher(None, before, after).get_opcodes():
        if kind != "equal":
            yield from (Change(False, line) for line in before[ends[0] : ends[1]])
            yield from (Change(True, line) for line in after[ends[2] : ends[3]])


def _differences(system: AnySystem, old: Snapshot, new: Snapshot) -> Iterator[str]:
    was, now = (table_view(system, snapshot, GM) for snapshot in (old, new))
    labels = was.meter_labels | now.meter_labels
    before, after = ({p.name: p for p in view.fighters + view.things} for view in (was, now))
    for name in before | after:
        if name not in before or name not in after:
            yield f"{name}: {'joins' if name in after else 'is no longer in'} the fight"
        elif changes := list(_changes(before[name], after[name], labels)):
            yield f"{name}: {'; '.join(changes)}"
    same_time = system.time(old.state) == system.time(new.state)
    if not same_time or was.ending != now.ending:
        yield f"The fight: {verdict(now.winner) if now.over else now.clock}"


def _changes(was: PieceView, now: PieceView, labels: dict[str, str]) -> Iterator[str]:
    for key, meter in now.meters.items():
        if meter.now != was.meters[key].now:
            yield f"{labels[key]} {was.meters[key].now:,} becomes {meter.now:,}"
    yield from (f"no longer {each}" for each in was.conditions if each not in now.conditions)
    yield from (f"now {each}" for each in now.conditions if each not in was.conditions)
    if was.at != now.at:
        yield f"at {now.at}, not {was.at}"
