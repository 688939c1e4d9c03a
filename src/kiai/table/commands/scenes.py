"""The GM's commands for a scene: a death, an arrival, and firing or cancelling a cue."""

from collections.abc import Iterable, Sequence

from kiai.kernel.edits.scenes import BringIn, CancelCue, FireCue, Kill, why_not_cancel
from kiai.kernel.offers import AnyField, OneOf, Option
from kiai.kernel.state import WAITING
from kiai.table.apply import Input
from kiai.table.commands.command import ForFighters, StoryCommand, TableContext, who


class KillCommand(ForFighters, frozen=True, tag="kill"):
    """Declare someone dead, whatever the switches say. "revive" takes it back."""

    def inputs(self, at: TableContext) -> Sequence[Input]:
        return [Kill(self.who)]


class BringInCommand(ForFighters, frozen=True, tag="bring in"):
    """Someone who is waiting to enter comes in now."""

    @classmethod
    def barred(cls, at: TableContext) -> str:
        is_awaited = any(each.out == WAITING for each in at.state.fighters)
        return "" if is_awaited else "Nobody is waiting to enter"

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        waiting = {each.id for each in at.state.fighters if each.out == WAITING}
        yield who(option for option in at.fighters if waiting.intersection(option.value))

    def inputs(self, at: TableContext) -> Sequence[Input]:
        return [BringIn(self.who)]


class _ForACue(StoryCommand, frozen=True):
    usage = "NAME"

    cue: int

    @classmethod
    def barred(cls, at: TableContext) -> str:
        return "" if at.state.script.cues else "This fight has no cues"

    @classmethod
    def fields(cls, at: TableContext) -> Iterable[AnyField]:
        cues = enumerate(at.state.script.cues)
        options = (Option(id, cue.table.name, cls.why_not(at, id)) for id, cue in cues)
        yield OneOf("cue", "cue", tuple(options))

    @classmethod
    def why_not(cls, at: TableContext, id: int) -> str:
        return ""


class CueCommand(_ForACue, frozen=True, tag="cue"):
    """Fire a cue now."""

    aliases = ("fire cue",)

    def inputs(self, at: TableContext) -> Sequence[Input]:
        return [FireCue(self.cue)]


class CancelCueCommand(_ForACue, frozen=True, tag="cancel cue"):
    """Keep a cue from ever firing by itself."""

    @classmethod
    def why_not(cls, at: TableContext, id: int) -> str:
        return why_not_cancel(at.state, id)

    def inputs(self, at: TableContext) -> Sequence[Input]:
        return [CancelCue(self.cue)]
