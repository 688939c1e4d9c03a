"""A player takes back a line of their own, and whatever others have done since stays."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from kiai.commands.command import Ids
from kiai.errors import refuse_for
from kiai.kernel.offers import AnyField
from kiai.saga.commands.chronicle import signed
from kiai.saga.commands.command import SagaCommand, SagaContext, balances, who_among
from kiai.saga.journal import PlayedLine
from kiai.saga.state import AnyMember

_MOST_LINES_AGO = 100


class Retraction(NamedTuple):
    line: PlayedLine
    changes: list[tuple[AnyMember, AnyMember]]
    """Each whom the line changed, before and after it."""
    joined: tuple[AnyMember, ...]

    def why_not(self, at: SagaContext) -> str:
        if self.joined and at.state.members[self.joined[0].id :] != self.joined:
            return "The party has changed since your last line, so only the GM may undo it"
        for before, after in self.changes:
            if before.rolls != after.rolls:
                return "Your last line rolled dice, so only the GM may undo it"
            if (now := at.state.members[after.id]) != after:
                return f"{now.name} has changed since your last line, so only the GM may undo it"
        return ""


def _latest(at: SagaContext, who: Ids | None = None) -> Retraction | None:
    """Of the viewer's latest line that still stands, unless an episode has begun since.

    Given `who`, it passes over lines that changed only the viewer's other characters.
    """
    others = {each.id for each in at.state.members if who and at.viewer.runs(each)} - {*(who or ())}
    gone = set[int | None]()
    for line in islice(at.saga.lines(), _MOST_LINES_AGO):
        if at.saga.episode_begun_by(line) or line.revision <= at.state.step:
            break
        gone.add(line.retracts)
        if line.by == at.viewer.player and line.revision not in gone:
            before, after = (at.saga.state(each).members for each in (line.parent, line.revision))
            pairs = zip(before, after, strict=False)
            changes = [(was, now) for was, now in pairs if was != now]
            joined = after[len(before) :]
            ids = {each.id for each in (*joined, *(was for was, _ in changes))}
            if ids & {*(who or ())} or not ids & others:
                return Retraction(line, changes, joined)
    return None


class Retract(SagaCommand, frozen=True, tag="retract"):
    """Take back your own last purchase, gift or note. The GM can undo that in turn."""

    for_players = True
    at_fault = "who"

    who: Ids | None = None

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        yield replace(who_among(at.named), optional=True)

    @classmethod
    def barred(cls, at: SagaContext) -> str:
        if at.viewer.gm:
            return 'It is for a player. The GM has "undo"'
        is_any_free = any(not _why_not(at, ids) for _, ids in at.named)
        return _why_not(at, None) if at.named and not is_any_free else ""

    def run(self, at: SagaContext) -> None:
        refuse_for(_why_not(at, self.who))
        last, was = _latest(at, self.who), at.state
        assert last
        for before, _ in last.changes:
            at.put(before)
        if last.joined:
            at.state = replace(at.state, members=at.state.members[: last.joined[0].id])
        at.tell(signed(at, "A line is taken back."), "note")
        at.notes += [f"Taken back: {last.line.gist}", *balances(was, at.state)]
        at.retracts = last.line.revision


def _why_not(at: SagaContext, who: Ids | None) -> str:
    if last := _latest(at, who):
        return last.why_not(at)
    since = " since the last episode began" if at.state.episodes else ""
    since = " since the story last moved on" if at.state.step else since
    return f"You have no line to take back{since}"
