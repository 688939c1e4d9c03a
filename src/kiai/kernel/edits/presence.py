"""Who is in the fight: adding, removing, hiding and reviving."""

from collections.abc import Iterable
from copy import copy
from typing import Any

import msgspec
from msgspec.structs import replace

from kiai.errors import Refused
from kiai.kernel.board import move
from kiai.kernel.edits.edit import Edit, fighters_among, present, roll_for_gm, side_called
from kiai.kernel.edits.slots import record_slots, with_value
from kiai.kernel.fight import AnyFight
from kiai.kernel.looks import Look
from kiai.kernel.records import MAX_PIECES, Flaw, Point
from kiai.kernel.sheets import BaseSheet
from kiai.kernel.state import REMOVED, WAITING, BaseFighter, BaseState
from kiai.names import fold, quoted, suggestion

TOO_MANY = f"A fight may have at most {MAX_PIECES} fighters, vehicles and objects."


class Add(Edit, frozen=True, tag="add"):
    sheet: dict[str, Any]
    first_id: int
    dice: dict[str, str] = {}
    """Keys of the sheet that are to be rolled."""
    batch: str = ""
    """It goes into their keys, so that whoever is added after an undo is not taken for them."""

    def apply(self, fight: AnyFight) -> None:
        state, system = fight.state, fight.system
        sheet = msgspec.convert(self.sheet, system.sheet)
        if self.dice:
            rolled = {key: roll_for_gm(fight, dice) for key, dice in self.dice.items()}
            if rolled.get("count", 1) < 1:
                fight.note_for_gm("Nobody comes.")
                return
            for key, number in rolled.items():
                sheet = with_value(sheet, key, record_slots(system.sheet)[key], number)
        for kind, table in sheet.own.entries() if sheet.own else ():
            if state.powers.for_sheet(sheet).own(kind, table.name) != table:
                fight.note_for_gm("{} stays as this fight has it, not as on the sheet.", table.name)
        state.powers = state.powers.borrowing_from([sheet])
        count = sheet.count or 1
        if len(state.fighters) != self.first_id:
            raise Refused("Another fighter has been added before this one.")
        if len(state.pieces()) + count > MAX_PIECES:
            raise Refused(TOO_MANY)
        if problem := system.sheet_problem(state, sheet):
            raise Refused(problem)
        sheet = replace(sheet, side=side_called(state, sheet.starting_side) or None)
        for _ in range(count):
            name = _name_for(fight, sheet, numbered=count > 1)
            [fighter] = system.add_fighters(state, sheet, [name])
            if flaws := start_meters(fight, fighter):
                raise Refused(" ".join(f"now, {key}: {message}" for key, message in flaws))
            fight.put_in_the_ring(fighter)
            told = "{} joins the fight" + (", for {}." if fighter.side else ".")
            fight.note(told, fighter, fighter.side)
            fight.admit(fighter)


class AddObject(Edit, frozen=True, tag="add object"):
    name: str
    at: Point
    health: int
    look: Look
    before: int
    """How many pieces there have been. Later inputs count on the id that it gets."""

    def apply(self, fight: AnyFight) -> None:
        state = fight.state
        if len(state.fighters) + len(state.things) != self.before:
            raise Refused("Something else has been added before this.")
        if len(state.pieces()) >= MAX_PIECES:
            raise Refused(TOO_MANY)
        piece = fight.system.add_object(fight, self.name, self.at, self.health, self.look)
        move(state, piece, piece.at)
        fight.note("The GM adds {}.", piece)


def start_meters(fight: AnyFight, fighter: BaseFighter) -> list[Flaw]:
    """Give a fighter the wounds in their sheet's `now`, and return what is wrong with those."""
    before, flaws = copy(fighter), []
    for key, value in fighter.sheet.now.items():
        if key not in fighter.METERS:
            flaws.append((key, not_a_meter(key, fighter.METERS)))
        elif value > (most := fighter.meter(key).max):
            flaws.append((key, f"{value:,} is more than the maximum, {most:,}."))
        elif not value and key == fighter.health_key:
            flaws.append((key, "A fighter cannot start with none."))
        else:
            setattr(fighter, key, value)
    fight.system.refit(fight, fighter, before)
    return flaws


def not_a_meter(key: str, meters: Iterable[str]) -> str:
    return f"{quoted(key)} is not a meter. {suggestion(key, meters)}"


def _name_for(fight: AnyFight, sheet: BaseSheet, *, numbered: bool) -> str:
    """A gap in the numbers would betray those who hide or wait, so they give theirs up."""
    state: BaseState[Any] = fight.state
    lurkers = [] if sheet.hidden else [f for f in state.fighters if f.hidden and f.sheet.hidden]
    lurkers += [each for each in state.fighters if each.offstage and each not in lurkers]
    name = state.unused_name(sheet.name, numbered=numbered, apart_from={f.id for f in lurkers})
    for lurker in lurkers:
        if fold(lurker.name) == fold(name):
            lurker.name = state.unused_name(sheet.name)
            if lurker.out != REMOVED:
                fight.note_for_gm("The unseen {} is now called {}.", name, lurker)
    return name


class Remove(Edit, frozen=True, tag="remove"):
    ids: tuple[int, ...]

    def apply(self, fight: AnyFight) -> None:
        for piece in present(fight.state, self.ids, offstage_too=True):
            fight.note("The GM removes {}.", piece)
            if isinstance(piece, BaseFighter):
                fight.take_out(piece, REMOVED)
            else:
                before = copy(piece)
                piece.out = REMOVED
                fight.system.refit(fight, piece, before)


class Hide(Edit, frozen=True, tag="hide"):
    ids: tuple[int, ...]
    hidden: bool

    def apply(self, fight: AnyFight) -> None:
        state = fight.state
        for piece in fighters_among(state, self.ids) if self.hidden else present(state, self.ids):
            if isinstance(piece, BaseFighter) and piece.hidden and not self.hidden:
                fight.reveal(piece)
            else:
                piece.hidden = self.hidden
                fight.note_for_gm("{} is {}.", piece, "hidden" if self.hidden else "in sight")


class Revive(Edit, frozen=True, tag="revive"):
    """With `health` left out, they come back with what they had, or else with all of it."""

    ids: tuple[int, ...]
    health: int | None = None
    dice: str = ""

    def apply(self, fight: AnyFight) -> None:
        state = fight.state
        pieces = present(state, self.ids, removed_too=True)
        if not any(piece.out for piece in pieces):
            raise Refused(f"{pieces[0].name} is still in the fight.")
        if all(piece.out == WAITING for piece in pieces):
            raise Refused(f'{pieces[0].name} has yet to enter. "bring in" brings them now.')
        if len(state.pieces()) + sum(piece.out == REMOVED for piece in pieces) > MAX_PIECES:
            raise Refused(TOO_MANY)
        for piece in (piece for piece in pieces if piece.out):
            if piece.offstage:
                piece.out = WAITING
                fight.note("{} is waiting to enter.", piece)
                continue
            before, key = copy(piece), piece.health_key
            meter = piece.meter(key)
            health = max(1, roll_for_gm(fight, self.dice)) if self.dice else self.health
            setattr(piece, key, min(meter.max, health or meter.now or meter.max))
            fight.note(f"The GM revives {{0}}.{{0:{key}}}", piece)
            fight.bring_back(piece)
            fight.system.refit(fight, piece, before)
