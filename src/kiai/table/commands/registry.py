"""Every command of a table."""

from functools import cache

from kiai.commands.registry import Registry
from kiai.commands.undoing import Redo, Undo
from kiai.contract.system import AnySystem
from kiai.table.commands import (
    adding,
    amending,
    controls,
    edits,
    effects,
    looking,
    powers,
    requests,
    scenery,
    scenes,
    setting,
)
from kiai.table.commands.command import TableContext


@cache
def commands_of(system: AnySystem) -> Registry[TableContext]:
    return Registry(
        controls.Auto, controls.AutoAll, Undo, Redo,
        amending.Amend, amending.ListRolls, amending.ReplaceRoll, amending.Accept, amending.Cancel,
        controls.ToBot, controls.ToHuman, controls.ChooseDice, controls.Always, controls.Next,
        controls.CancelOrders, controls.StopShort, controls.StandIn,
        looking.ShowSheet, looking.ShowRecap,
        requests.TakeBack, requests.AllowTakingBack, requests.RefuseTakingBack,
        setting.SetCommand, effects.AddModifier, effects.AddCondition, effects.ClearCommand,
        adding.AddCommand, scenery.AddObjectCommand, scenery.AddZoneCommand,
        powers.GiveCommand, powers.UnlockCommand,
        edits.RemoveCommand, edits.HideCommand, edits.UnhideCommand, edits.ReviveCommand,
        scenes.KillCommand, scenes.BringInCommand, scenes.CueCommand, scenes.CancelCueCommand,
        edits.OrderCommand, edits.PlaceCommand, setting.SetZoneCommand, setting.SetScene,
        setting.SetSwitch,
        edits.NarrateCommand, edits.TitleCommand, controls.Open, controls.Close,
        edits.EndCommand, edits.ReopenCommand, *map(edits.command_for, system.edits),
    )  # fmt: skip
