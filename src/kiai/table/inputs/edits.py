"""The GM's edits. Each keeps the state well formed, but is free to break the rules."""

from collections.abc import Sequence
from copy import copy
from typing import Any

import msgspec
from msgspec.structs import replace

from kiai.encounter import entry_checks
from kiai.encounter.loading import TOO_MANY, start_meters
from kiai.encounter.walk import Walk, Where, read_as
from kiai.errors import Refused
from kiai.kernel.arithmetic import clamp
from kiai.kernel.effects import describe, described
from kiai.kernel.fight import AnyFight
from kiai.kernel.order import Shift
from kiai.kernel.powers.figures import set_effects
from kiai.kernel.powers.quantities import TURN
from kiai.kernel.records import MAX_NUMBER, MAX_PIECES, Point
from kiai.kernel.sheets import BaseSheet
from kiai.kernel.state import MAX_EFFECTS, REMOVED, BaseFighter, BaseState, Effect, Modifier, Piece
from kiai.names import counted, fold
from kiai.table.apply import Input
from kiai.table.inputs import amounts
from kiai.table.snapshot import Snapshot


def present(
    state: BaseState[Any], ids: tuple[int, ...], *, removed_too: bool = False
) -> list[Piece]:
    """The pieces, which in a replay may not be there any more."""
    if any(not -len(state.things) <= id < len(state.fighters) for id in ids):
        raise Refused("Someone whom it names has not been added.")
    pieces = [state.piece(id) for id in ids]
    for piece in pieces:
        if piece.out == REMOVED and not removed_too:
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
    if isinstance(piece, BaseFighter):
        fight.bring_back(piece)
    else:
        piece.out = ""


def after_leaving(fight: AnyFight) -> None:
    """A victory does not outlast the last of the victors."""
    state = fight.state
    if state.over and state.winner and not any(f.side == state.winner for f in state.standing()):
        fight.end(None)


def given_to(fighter: BaseFighter) -> list[Effect]:
    """Their modifiers and conditions. A form is their own to drop."""
    return [effect for effect in fighter.effects if not effect.is_form]


def check_sheet(fight: AnyFight, sheet: BaseSheet) -> None:
    if problem := fight.system.sheet_problem(fight.state, sheet):
        raise Refused(problem)
    if problems := list(entry_checks.problems(fight.system, fight.state.powers, sheet)):
        raise Refused.of(
            [Where.within(sheet, each.path).problem(each.message) for each in problems]
        )


class Affect(Input, frozen=True, tag="affect"):
    ids: tuple[int, ...]
    effect: Effect
    amount_dice: str = ""
    count_dice: str = ""
    replaces: bool = True
    """Whether it takes the place of any effect of its name, as in a save of the first release."""

    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        for fighter in fighters_among(fight.state, self.ids):
            effect = self._rolled(fight)
            same = [each for each in given_to(fighter) if fold(each.label) == fold(effect.label)]
            _lift(fight, fighter, same if self.replaces else ())
            if len(fighter.effects) >= MAX_EFFECTS:
                raise Refused(f"A fighter may have at most {MAX_EFFECTS} modifiers and conditions.")
            _give(fight, fighter, effect)

    def _rolled(self, fight: AnyFight) -> Effect:
        effect = self.effect
        if self.amount_dice:
            amount = clamp(amounts.roll(fight, self.amount_dice), -MAX_NUMBER, MAX_NUMBER)
            effect = replace(effect, amount=amount)
        if self.count_dice:
            effect = replace(
                effect, left=clamp(amounts.roll(fight, self.count_dice), 1, MAX_NUMBER)
            )
        return effect


def _give(fight: AnyFight, fighter: BaseFighter, effect: Effect) -> None:
    """A turn that is waiting to be taken counts as the first."""
    state = fight.state
    timer = fighter if effect.whose is None else fighters_among(state, (effect.whose,))[0]
    timer.times_others |= effect.whose is not None
    step = state.stack[-1]
    under_way = effect.through and step.asks(state) and step.is_turn and step.who == timer.id
    set_effects(fight, fighter, (*fighter.effects, replace(effect, left=effect.left - under_way)))
    if effect.until != TURN or (effect.left > 1 and timer is fighter):
        lasts = f" for {counted(effect.left, effect.until)}" if effect.until else ""
        fight.note("The GM gives {}: {}{}.", fighter, describe(effect), lasts)
        return
    turn = "turn ends" if under_way else f"next turn {'ends' if effect.through else 'begins'}"
    if timer.hidden and timer is not fighter:
        fight.note("The GM gives {}: {}.", fighter, describe(effect))
        fight.note("It lasts until {}'s {}.", timer, turn)
    else:
        fight.note("The GM gives {}: {}, until {}'s {}.", fighter, describe(effect), timer, turn)


def _lift(fight: AnyFight, fighter: BaseFighter, ending: Sequence[Effect]) -> None:
    for label in dict.fromkeys(each.label for each in ending):
        alike = [each for each in ending if each.label == label]
        kept = list(fighter.effects)
        for each in alike:
            kept.remove(each)
        set_effects(fight, fighter, tuple(kept))
        for words in described(alike):
            fight.note("The GM lifts {} from {}.", words, fighter)


class Clear(Input, frozen=True, tag="clear"):
    ids: tuple[int, ...]
    label: str | None = None
    modifier: Modifier | None = None
    """An amount and a kind of roll. Only one that has them is lifted, however many are alike."""

    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        for fighter in fighters_among(fight.state, self.ids):
            named = (e for e in given_to(fighter) if fold(self.label or e.label) == fold(e.label))
            alike = [each for each in named if self.modifier in (None, (each.amount, each.rolls))]
            _lift(fight, fighter, alike[:1] if self.modifier else alike)


class Add(Input, frozen=True, tag="add"):
    sheet: dict[str, Any]
    first_id: int
    dice: dict[str, str] = {}
    """Keys of the sheet that are to be rolled."""
    batch: str = ""
    """It goes into their keys, so that whoever is added after an undo is not taken for them."""

    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        state, system = fight.state, fight.system
        sheet = msgspec.convert(self.sheet, system.sheet)
        if self.dice:
            rolled = {key: amounts.roll(fight, dice) for key, dice in self.dice.items()}
            if rolled.get("count", 1) < 1:
                fight.note_for_gm("Nobody comes.")
                return
            sheet = read_as(msgspec.json.decode(msgspec.json.encode(sheet)) | rolled, system.sheet)
        for kind, table in sheet.own.entries() if sheet.own else ():
            if state.powers.for_sheet(sheet).own(kind, table.name) != table:
                fight.note_for_gm("{} stays as this fight has it, not as on the sheet.", table.name)
        state.powers = state.powers.borrowing_from([sheet])
        count = sheet.count or 1
        if len(state.fighters) != self.first_id:
            raise Refused("Another fighter has been added before this one.")
        if len(state.pieces()) + count > MAX_PIECES:
            raise Refused(TOO_MANY)
        check_sheet(fight, sheet)
        sheet = replace(sheet, side=side_called(state, sheet.side or sheet.name))
        walk = Walk()
        for _ in range(count):
            name = _name_for(fight, sheet, numbered=count > 1)
            [fighter] = system.add_fighters(state, sheet, [name])
            start_meters(walk, fight, fighter)
            walk.refuse_if_flawed()
            fight.note("{} joins the fight, for {}.", fighter, fighter.side)
            fight.admit(fighter)


def _name_for(fight: AnyFight, sheet: BaseSheet, *, numbered: bool) -> str:
    """A gap in the numbers would betray those who came in hiding, so they give theirs up."""
    state: BaseState[Any] = fight.state
    lurkers = [] if sheet.hidden else [f for f in state.fighters if f.hidden and f.sheet.hidden]
    name = state.unused_name(sheet.name, numbered=numbered, apart_from={f.id for f in lurkers})
    for lurker in lurkers:
        if fold(lurker.name) == fold(name):
            lurker.name = state.unused_name(sheet.name)
            if lurker.out != REMOVED:
                fight.note_for_gm("The hidden {} is now called {}.", name, lurker)
    return name


class Remove(Input, frozen=True, tag="remove"):
    ids: tuple[int, ...]

    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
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

    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        state = fight.state
        for piece in fighters_among(state, self.ids) if self.hidden else present(state, self.ids):
            if isinstance(piece, BaseFighter) and piece.hidden and not self.hidden:
                fight.reveal(piece)
            else:
                piece.hidden = self.hidden
                fight.note_for_gm("{} is {}.", piece, "hidden" if self.hidden else "in sight")


class Revive(Input, frozen=True, tag="revive"):
    """With `health` left out, they come back with what they had, or else with all of it."""

    ids: tuple[int, ...]
    health: int | None = None
    dice: str = ""

    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        state = fight.state
        pieces = present(state, self.ids, removed_too=True)
        if not any(piece.out for piece in pieces):
            raise Refused(f"{pieces[0].name} is still in the fight.")
        if len(state.pieces()) + sum(piece.out == REMOVED for piece in pieces) > MAX_PIECES:
            raise Refused(TOO_MANY)
        for piece in (piece for piece in pieces if piece.out):
            before, key = copy(piece), piece.health_key
            meter = piece.meter(key)
            health = max(1, amounts.roll(fight, self.dice)) if self.dice else self.health
            setattr(piece, key, min(meter.max, health or meter.now or meter.max))
            fight.note(f"The GM revives {{0}}.{{0:{key}}}", piece)
            bring_back(fight, piece)
            fight.system.refit(fight, piece, before)


class Put(Input, frozen=True, tag="put"):
    id: int
    at: Point

    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        [piece] = present(fight.state, (self.id,))
        fight.system.put(fight, piece, self.at)
        fight.note("The GM moves {} to {}.", piece, f"({piece.at[0]}, {piece.at[1]})")


class Reorder(Input, frozen=True, tag="reorder"):
    shift: Shift

    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        state, shift = fight.state, self.shift
        beside = [] if shift.beside is None else fighters_among(state, (shift.beside,))
        fighters, order = fighters_among(state, shift.ids), fight.system.order(state)
        if missing := [each for each in (*fighters, *beside) if each.id not in order]:
            raise Refused(f"{missing[0].name} has no place in the order now.")
        fight.system.reorder(state, shift)
        for fighter in fighters:
            if beside:
                fight.note("The GM puts {} {} {} in the order.", fighter, shift.where, *beside)
            else:
                end = "first" if shift.where == "before" else "last"
                fight.note("The GM puts {} {} in the order.", fighter, end)


class Decree(Input, frozen=True, tag="decree"):
    """One of the system's own `edits`, by its word."""

    ids: tuple[int, ...]
    word: str

    @staticmethod
    def why_not_now(snapshot: Snapshot) -> str:
        if snapshot.state.over:
            return "The fight is over"
        return "Finish the roll first" if snapshot.wanted else ""

    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        state = fight.state
        if reason := self.why_not_now(snapshot):
            raise Refused(f"{reason}.")
        [verb] = [verb for verb in fight.system.edits if verb.word() == self.word]
        for fighter in reversed(fighters_among(state, self.ids)):
            if reason := (f"{fighter.name} is out" if fighter.out else verb.barred(state, fighter)):
                raise Refused(f"{reason}.")
            verb().perform(fight, fighter)


class Narrate(Input, frozen=True, tag="narrate"):
    text: str

    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        fight.narrate(self.text)


class Retitle(Input, frozen=True, tag="title"):
    title: str
    revision: int = 0

    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        snapshot.controls = replace(snapshot.controls, titled_at=self.revision)
        fight.state.title = self.title
        fight.note('The fight is now called "{}".', self.title)


class End(Input, frozen=True, tag="end"):
    winner: str | None = None

    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        fight.note("The GM ends the fight.")
        fight.end(self.winner)


class Reopen(Input, frozen=True, tag="reopen"):
    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        state = fight.state
        if not state.over:
            raise Refused("The fight is not over.")
        if len({fighter.side for fighter in state.standing()}) < 2:
            raise Refused('A fight needs two sides. First "add" or "revive" someone.')
        state.over, state.winner = False, None
        fight.note("The GM reopens the fight.")
