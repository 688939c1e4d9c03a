"""What a blow, a condition, a form or an attack is worth, from sheets and effects alone.

Worth is in points of damage. A system says what its fighters usually deal to each other, and an
entry is worth what it changes in that, for as long as it lasts.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from copy import copy
from typing import Any, ClassVar, Generic

from kiai.contract.memo import Memo
from kiai.kernel.powers.entries import Form, Technique, skill_of, span_of
from kiai.kernel.powers.figures import apply_effects
from kiai.kernel.powers.forms import in_form
from kiai.kernel.powers.quantities import TURN, Span
from kiai.kernel.state import BaseFighter, Effect, FighterT, StateT
from kiai.names import keyword

MOST_WEIGHED = 4  # of opponents or allies: a crowd must not slow every decision
FLAIR = 1.5  # what a move counts for the first time in a fight
_LOSS_FOR_A_BAR = 0.06  # of a fighter's damage, for each verb that is barred
_SHARE_LEFT = {"unhurt": 1.0, "hurt": 0.8, "badly hurt": 0.4, "barely standing": 0.15, "down": 0.1}
_WORTHS = Memo[float]()


def likely_health(foe: BaseFighter) -> float:
    """A guess from how they look. The figure itself is a secret."""
    return foe.max_health * _SHARE_LEFT[foe.health_word()]


class Valuer(ABC, Generic[StateT, FighterT]):
    horizon: ClassVar[float] = 3
    """The rounds that a fight is expected to go on for."""
    in_a_round: ClassVar[dict[str, float]] = {"round": 1}
    """How many of each moment. A turn that is not listed is one action."""

    # What a system says

    @abstractmethod
    def blow(self, state: StateT, me: FighterT, foe: FighterT) -> float:
        """The damage to expect from one ordinary action, by their sheets and effects."""

    def bearing(self, state: StateT, me: FighterT) -> Hashable:
        """Whatever else of a fighter `blow` reads, and the three methods below too."""
        return None

    @abstractmethod
    def actions(self, me: FighterT) -> float:
        """How many actions they take in a round."""

    @abstractmethod
    def odds(self, state: StateT, me: FighterT, technique: Any, target: FighterT) -> float:
        """That its rolls go the user's way."""

    @abstractmethod
    def energy_worth(self, me: FighterT, blow: float) -> float: ...

    # What is remembered

    def usual_blow(self, state: StateT, me: FighterT, foe: FighterT) -> float:
        key = state.rules, state.powers.handle, self._like(state, me), self._like(state, foe)
        if (blow := _WORTHS.get(key)) is None:
            return _WORTHS.keep(key, self.blow(state, me, foe))
        return blow

    def worth_of_form(self, state: StateT, me: FighterT, form: Form, foe: FighterT) -> float:
        """Apart from its cost and its healing."""
        rivals = [foe, *(f for f in state.foes(me)[:MOST_WEIGHED] if f is not foe)]
        if (worth := _WORTHS.get(key := (form, self._sides(state, me, rivals)))) is not None:
            return worth
        gain = self.gain(state, me, in_form(me, form), rivals)
        idle = self._rounds(me, form.time) * self._rate(state, me, foe) if form.time else 0
        return _WORTHS.keep(key, gain * self._rounds(me, span_of(form.lasts)) - idle / 2)

    def worth_of_attack(
        self, state: StateT, me: FighterT, technique: Technique, foe: FighterT
    ) -> float:
        rivals = _with_allies(state, me) if technique.gives or technique.lifts else [me]
        key = technique, technique.name in me.spent, self._sides(state, foe, rivals)
        if (worth := _WORTHS.get(key)) is not None:
            return worth
        worth = self.harm(state, me, technique, foe)
        worth -= self.worth_of_conditions(state, me, technique, foe, rivals)
        return _WORTHS.keep(key, worth * self.chance(state, me, technique, foe))

    def worth_of_giving(self, state: StateT, me: FighterT, source: Any, foe: FighterT) -> float:
        """The worth of the conditions that one of a game's own attacks gives to an opponent."""
        return -self.worth_of_conditions(state, me, source, foe, _with_allies(state, me))

    def worth_of_conditions(
        self, state: StateT, me: FighterT, source: Any, target: FighterT, rivals: list[FighterT]
    ) -> float:
        """The worth to the target of those that it gives and lifts."""
        lifts = getattr(source, "lifts", None) if target.effects else None
        if not (source.gives or lifts):
            return 0
        powers = state.powers_of(me)
        key = source.gives, source.lasts, lifts, powers.handle, self._sides(state, target, rivals)
        if (worth := _WORTHS.get(key)) is not None:
            return worth
        lifted = set(map(keyword, lifts or ()))
        kept = tuple(each for each in target.effects if keyword(each.label) not in lifted)
        worth = self.gain(state, target, kept, rivals) if kept != target.effects else 0
        for name in source.gives or ():
            condition = powers.find("condition", name)
            if condition and all(each.label != condition.name for each in kept):
                effect = Effect(condition.name, trait=condition.trait)
                rounds = self._rounds(target, span_of(source.lasts))
                rounds = min(rounds, 3 / self.actions(target)) if condition.escape else rounds
                worth += rounds * self.gain(state, target, (*target.effects, effect), rivals)
        return _WORTHS.keep(key, worth)

    def _like(self, state: StateT, me: FighterT) -> Hashable:
        sheet = me.written_sheet or me.sheet
        return sheet.handle, me.effects, me.helpless, self.bearing(state, me)

    def _sides(self, state: StateT, me: FighterT, rivals: list[FighterT]) -> Hashable:
        """All that `gain` reads, beside the effects that it weighs."""
        key = [state.rules, state.powers.handle, len(state.allies(me)), me.health_word()]
        for each in (me, *rivals):
            key.append(self._like(state, each))
        return tuple(key)

    # How it is worked out

    def gain(
        self, state: StateT, me: FighterT, effects: tuple[Effect, ...], rivals: list[FighterT]
    ) -> float:
        """What a fighter gains in each round by having these effects in place of their own."""
        apply_effects(state, changed := copy(me), effects)
        dealt = self._rate(state, changed, rivals[0]) - self._rate(state, me, rivals[0])
        spared = sum(self._rate(state, r, me) - self._rate(state, r, changed) for r in rivals)
        per_energy = self.energy_worth(me, self.usual_blow(state, me, rivals[0]))
        phases = self.in_a_round.get("phase", 1)
        now, then = (
            sum(t.health - t.strain * phases + t.energy * per_energy for t in each.traits)
            for each in (me, changed)
        )
        gain = dealt + spared / (1 + len(state.allies(me))) + then - now
        more_health = changed.max_health - me.max_health
        return gain + more_health * _SHARE_LEFT[me.health_word()] / self.horizon

    def harm(self, state: StateT, me: FighterT, technique: Technique, target: FighterT) -> float:
        harm = state.power_rules.harm_to(state, me, technique, target)[0]
        return harm and min(harm, likely_health(target))

    def chance(self, state: StateT, me: FighterT, technique: Technique, target: FighterT) -> float:
        if technique.surprises and technique.name not in me.spent:
            return 1
        has_rolls = skill_of(technique.roll) or skill_of(technique.resist) or technique.is_an_attack
        return self.odds(state, me, technique, target) if has_rolls else 1

    def _rate(self, state: StateT, me: FighterT, foe: FighterT) -> float:
        """The damage that they deal in a round."""
        if me.idle:
            return 0
        share = max(0.4, 1 - _LOSS_FOR_A_BAR * len(me.barred))
        return share * self.actions(me) * self.usual_blow(state, me, foe)

    def _rounds(self, bearer: FighterT, span: Span | None) -> float:
        if span is None:
            return self.horizon
        each = self.in_a_round.get(span.unit) or (self.actions(bearer) if span.unit == TURN else 1)
        return min(self.horizon, span.length.twice_the_mean / 2 / each)


def _with_allies(state: StateT, me: FighterT) -> list[FighterT]:
    return [me, *state.allies(me)[:MOST_WEIGHED]]
