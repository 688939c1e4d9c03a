"""Every command of a saga."""

from functools import cache

from kiai.commands.registry import Registry
from kiai.commands.undoing import Redo, Undo
from kiai.contract.system import AnySystem
from kiai.saga.commands import (
    chronicle,
    episodes,
    giving,
    growing,
    joining,
    party,
    retracting,
    settings,
)
from kiai.saga.commands.command import SagaCommand, SagaContext


@cache
def saga_commands(system: AnySystem) -> Registry[SagaContext]:
    return Registry(
        joining.Enlist, joining.Admit, joining.TurnDown,
        growing.Award, growing.Raise, growing.Learn, *system.growth.pursuits,
        giving.GiveThing, party.SetOnSheet, party.Rest,
        party.Away, party.Back, party.Retire, party.Resurrect,
        episodes.RecordEpisode, episodes.Discard, episodes.BringBack,
        settings.Rule, settings.Define, settings.Title,
        chronicle.Note, retracting.Retract, Undo, Redo,
    )  # fmt: skip


def command_called(at: SagaContext, name: str) -> type[SagaCommand]:
    """One that this viewer may give now."""
    command = saga_commands(at.system).called(at, name)
    command.check_possible(at)
    return command
