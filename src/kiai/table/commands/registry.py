"""Every command. The prompt, the pages, the API, completion and help all start from here."""

from collections.abc import Collection
from functools import cache

from kiai.commands.filling import by_name
from kiai.contract.system import AnySystem
from kiai.errors import Refused
from kiai.kernel.offers import Offer
from kiai.names import keyword, quoted, suggestion
from kiai.table.commands import (
    adding,
    amending,
    controls,
    edits,
    effects,
    looking,
    powers,
    requests,
    setting,
)
from kiai.table.commands.command import Command, Context
from kiai.table.seats import Viewer

_COMMANDS: tuple[type[Command], ...] = (
    controls.Auto, controls.AutoAll,
    amending.Undo, amending.Redo, amending.Amend, amending.ListRolls,
    amending.ReplaceRoll, amending.Accept, amending.Cancel,
    controls.ToBot, controls.ToHuman, controls.ChooseDice, controls.Always, controls.Next,
    controls.CancelOrders, looking.ShowSheet, looking.ShowRecap,
    requests.TakeBack, requests.AllowTakingBack, requests.RefuseTakingBack,
    setting.SetFigure, effects.AddModifier, effects.AddCondition, effects.Lift, adding.AddFighters,
    powers.GiveSome, powers.UnlockSome,
    edits.RemoveSome, edits.HideSome, edits.UnhideSome, edits.ReviveSome, edits.ChangeOrder,
    edits.PlacePiece, setting.SetScene, setting.SetSwitch, edits.Narration, edits.RenameFight,
    controls.Open, controls.Close, edits.EndFight, edits.ReopenFight,
)  # fmt: skip


@cache
def commands_of(system: AnySystem) -> tuple[type[Command], ...]:
    return (*_COMMANDS, *map(edits.command_for, system.edits))


def commands_for(system: AnySystem, viewer: Viewer) -> list[type[Command]]:
    plays = bool(viewer.characters)
    return [each for each in commands_of(system) if viewer.gm or (plays and each.for_players)]


def offers(at: Context, only: Collection[str] | None = None) -> tuple[Offer, ...]:
    allowed = commands_for(at.system, at.viewer)
    return tuple(by_name(each.offer(at)) for each in allowed if only is None or each.word() in only)


def check_allowed(command: type[Command], viewer: Viewer) -> None:
    if not (viewer.gm or command.for_players):
        raise Refused(f'Only the GM may use "{command.word()}".')


def command_called(at: Context, name: str) -> type[Command]:
    for command in commands_of(at.system):
        if keyword(name[:100]) in (command.word(), *command.aliases):
            check_allowed(command, at.viewer)
            return command
    known = (each.word() for each in commands_for(at.system, at.viewer))
    raise Refused(f"There is no command {quoted(name)}. {suggestion(name, known)}")
