"""A character between fights. They stand alone in one, so that the game's own rules apply."""

from collections.abc import Mapping
from copy import copy
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from kiai.contract.system import AnySystem
from kiai.encounter import entry_checks
from kiai.encounter.own_tables import Tables
from kiai.encounter.setting import check_sheet
from kiai.encounter.sheets import as_written
from kiai.encounter.sides import PARTY
from kiai.encounter.walk import read_as
from kiai.kernel.arithmetic import clamp
from kiai.kernel.dice import Dice, SeededDice
from kiai.kernel.events import Event
from kiai.kernel.fight import AnyFight, Fight
from kiai.kernel.sheets import BaseSetup, BaseSheet, Meter
from kiai.kernel.state import BaseFighter


class SoloFight:
    def __init__(
        self, system: AnySystem, setup: BaseSetup[Any], sheet: BaseSheet, dice: Dice | None = None
    ) -> None:
        self.system, self.setup, self.sheet = system, setup, sheet
        self.state = system.start(replace(setup, fighter=(replace(sheet, side=PARTY, now={}),)))
        self.rested: BaseFighter = copy(self.state.fighters[0])
        self.me: BaseFighter = self.state.fighters[0]
        for key in sheet.now.keys() & system.meters.keys():
            setattr(self.me, key, min(sheet.now[key], self.me.meter(key).max))
        self.me.fit_meters()
        self.me.out = "" if self.me.health else "out"
        self.powers = self.state.powers_of(self.me)
        self.events: list[Event] = []
        self.fight: AnyFight = Fight(system, self.state, dice or SeededDice(0), self.events)

    @property
    def meters(self) -> dict[str, Meter]:
        return {key: self.me.meter(key) for key in self.system.meters}

    @property
    def derived(self) -> dict[str, int | str]:
        """What the rules work out from the sheet, other than the meters."""
        figures = self.system.playbook.with_meanings(self.system.figures(self.state, self.me))
        left_out = self.system.growth.unshown
        return {key: each for key, each in figures.items() if key not in (*left_out, *self.meters)}

    @cached_property
    def warnings(self) -> list[str]:
        """Of what is on the sheet, and of no use to them however rested they are."""
        state = (self.having(now={}) if self.sheet.now else self).state
        return [*self.system.warnings(state), *entry_checks.warnings(self.system, state)]

    def having(self, **changes: object) -> "SoloFight":
        return SoloFight(self.system, self.setup, replace(self.sheet, **changes))

    def wounded(self, meters: Mapping[str, int]) -> BaseSheet:
        """The sheet with its meters at those, as far as they go."""
        me = self.having(now=dict(meters)).me
        changed = [key for key in me.METERS if getattr(me, key) != getattr(self.rested, key)]
        return replace(self.sheet, now={key: getattr(me, key) for key in changed})

    def revised(self, sheet: BaseSheet, wounds_of: "SoloFight | None" = None) -> BaseSheet:
        """A changed sheet, checked and with all that follows. Its wounds stay as deep."""
        sheet = replace(sheet, name=self.sheet.name).renamed(sheet.name)
        sheet = read_as(as_written(replace(sheet, now={})), self.system.sheet)
        check_sheet(self.system, self.state, sheet)
        after = SoloFight(self.system, self.setup, self.system.growth.revised(self.sheet, sheet))
        hurt, meters = wounds_of or self, {}
        for key, meter in hurt.meters.items():
            gain = getattr(after.rested, key) - getattr(hurt.rested, key)
            now = meter.now + (max(0, gain) if wounds_of else gain)
            is_health = key == hurt.me.health_key
            least, most = int(is_health), after.me.meter(key).max
            meters[key] = 0 if is_health and not meter.now else clamp(now, least, most)
        return after.wounded(meters)


def between_fights(system: AnySystem, sheet: BaseSheet) -> BaseSheet:
    """The sheet without its place in any one fight. Its wounds stay."""
    dropped = set(system.sheet.OF_ONE_FIGHT) - {"now"}
    kept: BaseSheet = read_as(
        {key: each for key, each in as_written(sheet).items() if key not in dropped}, system.sheet
    )
    return kept


def tables_in(system: AnySystem, setup: BaseSetup[Any]) -> Tables:
    return {key: as_written(own) for key in system.powers.kinds() if (own := getattr(setup, key))}


def with_own_tables(system: AnySystem, setup: BaseSetup[Any], tables: Tables) -> BaseSetup[Any]:
    read = read_as(tables, system.setup)
    return replace(setup, **{key: getattr(read, key) for key in system.powers.kinds()})
