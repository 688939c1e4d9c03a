"""Giving and lifting modifiers and conditions."""

from collections.abc import Sequence

from msgspec.structs import replace

from kiai.errors import Refused
from kiai.kernel.arithmetic import Modifier, clamp
from kiai.kernel.edits.edit import Edit, fighters_among, roll_for_gm
from kiai.kernel.effects import describe, described
from kiai.kernel.fight import AnyFight
from kiai.kernel.powers.conditions import set_effects
from kiai.kernel.powers.quantities import TURN
from kiai.kernel.records import MAX_NUMBER
from kiai.kernel.state import MAX_EFFECTS, BaseFighter, Effect
from kiai.names import counted, fold


def given_to(fighter: BaseFighter) -> list[Effect]:
    """Their modifiers and conditions. A form is their own to drop."""
    return [effect for effect in fighter.effects if not effect.is_form]


class Affect(Edit, frozen=True, tag="affect"):
    ids: tuple[int, ...]
    effect: Effect
    amount_dice: str = ""
    count_dice: str = ""
    replaces: bool = True
    """Whether it takes the place of any effect of its name."""

    def apply(self, fight: AnyFight) -> None:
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
            amount = clamp(roll_for_gm(fight, self.amount_dice), -MAX_NUMBER, MAX_NUMBER)
            effect = replace(effect, amount=amount)
        if self.count_dice:
            effect = replace(effect, left=clamp(roll_for_gm(fight, self.count_dice), 1, MAX_NUMBER))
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


class Clear(Edit, frozen=True, tag="clear"):
    ids: tuple[int, ...]
    label: str | None = None
    modifier: Modifier | None = None
    """An amount and a kind of roll. Only one that has them is lifted, however many are alike."""

    def apply(self, fight: AnyFight) -> None:
        for fighter in fighters_among(fight.state, self.ids):
            named = (e for e in given_to(fighter) if fold(self.label or e.label) == fold(e.label))
            alike = [each for each in named if self.modifier in (None, (each.amount, each.rolls))]
            _lift(fight, fighter, alike[:1] if self.modifier else alike)
