"""The GM's edits. Each keeps the state well formed, but is free to break the rules."""

from copy import copy
from typing import Any

import msgspec
from msgspec.structs import replace

from kiai.encounter.loading import TOO_MANY, start_meters
from kiai.encounter.walk import Walk
from kiai.errors import Refused
from kiai.kernel.fight import AnyFight
from kiai.kernel.sheets import MAX_PIECES, Point
from kiai.kernel.state import REMOVED, BaseFighter, BaseState, Effect, Piece
from kiai.kernel.views import describe
from kiai.names import counted, fold
from kiai.table.moment import Moment
from kiai.table.playing import Input

MAX_EFFECTS = 50


def present(state: BaseState[Any], ids: tuple[int, ...]) -> list[Piece]:
    """The pieces, which in a replay may not be there any more."""
    if any(not -len(state.things) <= id < len(state.fighters) for id in ids):
        raise Refused("Someone whom it names has not been added.")
    pieces = [state.piece(id) for id in ids]
    for piece in pieces:
        if piece.out == REMOVED:
            raise Refused(f"{piece.name} has been removed.")
    return pieces


def fighters_among(state: BaseState[Any], ids: tuple[int, ...]) -> list[BaseFighter]:
    pieces = present(state, ids)
    fighters = [piece for piece in pieces if isinstance(piece, BaseFighter)]
    if not fighters:
        raise Refused(f"{pieces[0].name} is not a fighter.")
    return fighters


def side_called(state: BaseState[Any], name: str) -> str:
    """A side as it is already spelt, or a new one."""
    return next((f.side for f in state.fighters if fold(f.side) == fold(name)), name)


def bring_back(fight: AnyFight, piece: Piece) -> None:
    piece.out = ""
    if isinstance(piece, BaseFighter):
        _admit(fight, piece)


def _admit(fight: AnyFight, fighter: BaseFighter) -> None:
    if fight.state.round:  # an amendment may come before the first round, and its order
        fight.system.admit(fight, fighter)


def after_leaving(fight: AnyFight) -> None:
    """A victory does not outlast the last of the victors."""
    state = fight.state
    if state.over and state.winner and not any(f.side == state.winner for f in state.standing()):
        fight.end(None)


class Affect(Input, frozen=True, tag="affect"):
    ids: tuple[int, ...]
    effect: Effect

    def apply(self, fight: AnyFight, moment: Moment) -> None:
        effect = self.effect
        lasts = f" for {counted(effect.left, effect.until)}" if effect.until else ""
        for fighter in fighters_among(fight.state, self.ids):
            others = [each for each in fighter.effects if fold(each.label) != fold(effect.label)]
            if len(others) >= MAX_EFFECTS:
                raise Refused(f"A fighter may have at most {MAX_EFFECTS} modifiers and conditions.")
            fighter.effects = (*others, effect)
            fight.note("The GM gives {}: {}{}.", fighter, describe(effect), lasts)


class Clear(Input, frozen=True, tag="clear"):
    ids: tuple[int, ...]
    label: str | None = None

    def apply(self, fight: AnyFight, moment: Moment) -> None:
        for fighter in fighters_among(fight.state, self.ids):
            ending = [each for each in fighter.effects if self.label in (None, each.label)]
            fighter.effects = tuple(each for each in fighter.effects if each not in ending)
            for effect in ending:
                fight.note("The GM lifts {} from {}.", effect.label, fighter)


class Add(Input, frozen=True, tag="add"):
    sheet: dict[str, Any]
    first_id: int

    def apply(self, fight: AnyFight, moment: Moment) -> None:
        state, system = fight.state, fight.system
        sheet = msgspec.convert(self.sheet, system.sheet)
        count = sheet.count or 1
        if len(state.fighters) != self.first_id:
            raise Refused("Another fighter has been added before this one.")
        if len(state.pieces()) + count > MAX_PIECES:
            raise Refused(TOO_MANY)
        if problem := system.sheet_problem(state, sheet):
            raise Refused(problem)
        sheet = replace(sheet, side=side_called(state, sheet.side or sheet.name))
        walk = Walk()
        for _ in range(count):
            name = state.unused_name(sheet.name, numbered=count > 1)
            [fighter] = system.add_fighters(state, sheet, [name])
            start_meters(walk, fight, fighter)
            if walk.problems:
                raise Refused("\n".join(walk.problems))
            fight.note("{} joins the fight, for {}.", fighter, fighter.side)
            _admit(fight, fighter)


class Remove(Input, frozen=True, tag="remove"):
    ids: tuple[int, ...]

    def apply(self, fight: AnyFight, moment: Moment) -> None:
        for piece in present(fight.state, self.ids):
            fight.note("The GM removes {}.", piece)
            if isinstance(piece, BaseFighter):
                fight.take_out(piece, REMOVED)
            else:
                before, piece.out = copy(piece), REMOVED
                fight.system.refit(fight, piece, before)
        after_leaving(fight)


class Hide(Input, frozen=True, tag="hide"):
    ids: tuple[int, ...]
    hidden: bool

    def apply(self, fight: AnyFight, moment: Moment) -> None:
        for fighter in fighters_among(fight.state, self.ids):
            if self.hidden:
                fighter.hidden = True
                fight.note("{} is hidden.", fighter)
            else:
                fight.reveal(fighter)


class Revive(Input, frozen=True, tag="revive"):
    """With `health` left out, they come back with what they had, or else with all of it."""

    ids: tuple[int, ...]
    health: int | None = None

    def apply(self, fight: AnyFight, moment: Moment) -> None:
        pieces = present(fight.state, self.ids)
        if not any(piece.out for piece in pieces):
            raise Refused(f"{pieces[0].name} is still in the fight.")
        for piece in (piece for piece in pieces if piece.out):
            before, key = copy(piece), piece.health_key
            meter = piece.meter(key)
            setattr(piece, key, min(meter.max, self.health or meter.now or meter.max))
            fight.note(f"The GM revives {{0}}.{{0:{key}}}", piece)
            bring_back(fight, piece)
            fight.system.refit(fight, piece, before)


class Put(Input, frozen=True, tag="put"):
    id: int
    at: Point

    def apply(self, fight: AnyFight, moment: Moment) -> None:
        [piece] = present(fight.state, (self.id,))
        fight.system.put(fight, piece, self.at)
        fight.note("The GM moves {} to {}.", piece, f"({piece.at[0]}, {piece.at[1]})")


class Narrate(Input, frozen=True, tag="narrate"):
    text: str

    def apply(self, fight: AnyFight, moment: Moment) -> None:
        fight.narrate(self.text)


class End(Input, frozen=True, tag="end"):
    winner: str | None = None

    def apply(self, fight: AnyFight, moment: Moment) -> None:
        fight.note("The GM ends the fight.")
        fight.end(self.winner)


class Reopen(Input, frozen=True, tag="reopen"):
    def apply(self, fight: AnyFight, moment: Moment) -> None:
        state = fight.state
        if not state.over:
            raise Refused("The fight is not over.")
        if len({fighter.side for fighter in state.standing()}) < 2:
            raise Refused('A fight needs two sides. First "add" or "revive" someone.')
        state.over, state.winner = False, None
        fight.note("The GM reopens the fight.")
