"""Every command of a saga."""

from functools import cache

from kiai.commands.registry import Registry
from kiai.commands.undoing import Redo, Undo
from kiai.contract.system import AnySystem
from kiai.saga.commands import (
    checks,
    chronicle,
    episodes,
    giving,
    growing,
    joining,
    onward,
    party,
    retracting,
    settings,
)
from kiai.saga.commands.command import SagaCommand, SagaContext


@cache
def saga_commands(system: AnySystem) -> Registry[SagaContext]:
    return Registry(
        onward.GoOn, onward.Choose, onward.ByHand, onward.CallOff,
        joining.Enlist, joining.Admit, joining.TurnDown, joining.AddCompanion,
        growing.Award, growing.Raise, growing.Learn, growing.Grow, *system.growth.pursuits,
        checks.RollCheck, checks.AskForCheck,
        giving.GiveThing, giving.TakeThing, party.SetOnSheet, party.Rest,
        party.Away, party.Back, party.Retire, party.Resurrect, party.LeaveToKiai, party.TakeOver,
        episodes.RecordEpisode, episodes.Discard, episodes.BringBack, episodes.RenameEpisode,
        settings.Rule, settings.Define, settings.Title,
        chronicle.Note, chronicle.KeepSecret, chronicle.ShowSecret, retracting.Retract, Undo, Redo,
    )  # fmt: skip


def command_called(at: SagaContext, name: str) -> type[SagaCommand]:
    """One that this viewer may give now."""
    command = saga_commands(at.system).called(at, name)
    command.check_possible(at)
    return command
