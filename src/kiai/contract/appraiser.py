"""What a form, a technique or an item is worth to a tactician, from its data alone.

Worth is in points of damage. A system says what its fighters usually deal to each other, and an
entry is worth what it changes in that, for as long as it lasts.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator
from copy import copy
from math import inf
from typing import Any, ClassVar, Generic

from msgspec import Struct

from kiai.contract.loyalties import FOR_A_WARD, is_a_ward, is_spared, would_pierce_a_friend
from kiai.contract.memo import Memo
from kiai.kernel.powers.conditions import ThrowOff, escapable
from kiai.kernel.powers.entries import Form, Technique, quantity_of, skill_of, span_of
from kiai.kernel.powers.figures import apply_effects
from kiai.kernel.powers.forms import Transform, forms_of, in_form, why_not_reachable
from kiai.kernel.powers.quantities import TURN, Quantity, Span
from kiai.kernel.powers.set_pieces import left_to_gather
from kiai.kernel.powers.teamwork import Lend
from kiai.kernel.powers.techniques import (
    Usable,
    Use,
    candidates,
    usables,
    why_not_at,
    why_spent,
)
from kiai.kernel.state import BaseFighter, BaseState, Effect, FighterT, StateT
from kiai.kernel.steps import AnyVerb
from kiai.names import keyword

_MOST_WEIGHED = 4  # of opponents or allies: a crowd must not slow every decision
FLAIR = 1.5  # what a move counts for the first time in a fight
_IN_DANGER = 0.4  # the share of health below which a healing that runs out is worth spending
_LOSS_FOR_A_BAR = 0.06  # of a fighter's damage, for each verb that is barred
_SHARE_LEFT = {"unhurt": 1.0, "hurt": 0.8, "badly hurt": 0.4, "barely standing": 0.15, "down": 0.1}
_ACTIONS = {"free": 0.0, "action": 1.0, "greater": 2.0}
_BLOWS, _WORTHS = Memo[float](), Memo[float]()


def likely_health(foe: BaseFighter) -> float:
    """A guess from how they look. The figure itself is a secret."""
    return foe.health_and_its_maximum(foe)[1] * _SHARE_LEFT[foe.health_word()]


class Idea(Struct):
    worth: float
    verb: AnyVerb
    entry: Form | Technique
    far: Any = None
    """A target who must first be reached."""


class Appraiser(ABC, Generic[StateT, FighterT]):
    horizon: ClassVar[float] = 3
    """The rounds that a fight is expected to go on for."""
    in_a_round: ClassVar[dict[str, float]] = {"round": 1}
    """How many of each moment. A turn that is not listed is one action."""

    # What a system says

    @abstractmethod
    def estimate_blow(self, state: StateT, me: FighterT, foe: FighterT) -> float:
        """The damage to expect from one ordinary action, by their sheets and effects."""

    def likeness(self, state: StateT, me: FighterT) -> Hashable:
        """All that `estimate_blow`, `energy_worth` and `actions` read of a fighter."""
        return (me.written_sheet or me.sheet).handle, me.effects, me.helpless

    @abstractmethod
    def actions(self, me: FighterT) -> float:
        """How many actions they take in a round."""

    @abstractmethod
    def odds(self, state: StateT, me: FighterT, technique: Any, target: FighterT) -> float:
        """That its rolls go the user's way."""

    @abstractmethod
    def energy_worth(self, me: FighterT, blow: float) -> float: ...

    def gather(self, state: StateT, me: FighterT, cost: int) -> tuple[AnyVerb, float] | None:
        """A way toward having that much energy, and the actions that it will take."""
        return None

    def approach(self, state: StateT, me: FighterT, other: FighterT) -> AnyVerb | None:
        """A move that brings the other within reach."""
        return None

    # On one's own turn

    def advise(self, state: StateT, me: FighterT, foe: FighterT) -> AnyVerb | None:
        """A power or a loan. Having found none, it looks again only when the outlook changes."""
        sheet, teamwork = me.sheet, state.rules.teamwork
        has_powers = sheet.repertoire or me.effects
        if not (has_powers or teamwork):
            return None
        outlook: list[object] = [state.round, me.form, len(me.effects), me.unlocked]
        if has_uses := sheet.repertoire > len(sheet.forms):
            outlook += foe.id, foe.form, len(foe.effects)
        for f in state.fighters if has_uses or teamwork else ():
            if f.side == me.side and (f.gathering or (has_uses and _is_in_danger(f))):
                outlook += f.id, f.out, f.gathering, _is_in_danger(f)
        if state.settled.get(me.id) == outlook:
            return None
        if has_powers and (verb := self.choose(state, me, foe)):
            return verb
        if teamwork and (verb := self.lend(state, me, foe)):
            return verb
        state.settled[me.id] = outlook
        return None

    def choose(self, state: StateT, me: FighterT, foe: FighterT) -> AnyVerb | None:
        """Whatever beats an ordinary action against this foe."""
        if len(me.effects) > bool(me.form) and (way_out := self._way_out(state, me, foe)):
            return way_out
        kit = state.powers.kit(me.sheet)
        forms = self._feasible(state, me, kit.forms) if kit.forms else []
        if len(forms) == 1 and not me.form and forms[0].is_pure_gain:
            if not (me.why_barred(Transform) or state.power_rules.why_not_now(state, me, forms[0])):
                return Transform(forms[0].name)
        ideas = self._uses(state, me, foe) if kit.techniques or me.gear else []
        if forms:
            ideas += self._forms(state, me, foe, forms)
        if not ideas:
            return None
        blow = self.blow(state, me, foe)
        best, most = None, 0.0
        for idea in ideas:
            if not me.why_barred(type(idea.verb)) and (step := self._step(state, me, idea)):
                verb, actions = step
                worth = idea.worth - (idea.entry.cost or 0) * self.energy_worth(me, blow)
                worth -= self._recoil(state, me, idea.entry, blow)
                worth *= 1 if idea.entry.name in me.spent else FLAIR
                if (net := worth - actions * blow) > most:
                    best, most = verb, net
        return best

    def _recoil(self, state: StateT, me: FighterT, entry: Form | Technique, blow: float) -> float:
        """To die is to lose every blow to come, and the last of a side loses the fight by it."""
        if not (isinstance(entry, Technique) and (recoil := quantity_of(entry.recoil))):
            return 0
        if (lost := _usual(recoil, me.health)) < me.health:
            return lost
        if not state.allies(me) or is_a_ward(state, me):
            return inf if not _is_in_danger(me) or is_a_ward(state, me) else lost
        share = me.health / me.meter(me.health_key).max
        return lost + share * self.horizon * self.actions(me) * blow / 2

    def _step(self, state: StateT, me: FighterT, idea: Idea) -> tuple[AnyVerb, float] | None:
        """What to do now for its sake, and the actions that it all takes."""
        entry = idea.entry
        if state.power_rules.why_not_now(state, me, entry):
            return None
        actions = _ACTIONS[entry.pace]
        if isinstance(entry, Technique) and entry.windup:
            actions *= (1 + left_to_gather(me, entry)) / (2 if me.gathering else 1)
        if (entry.cost or 0) > me.energy:
            way = self.gather(state, me, entry.cost or 0)
            return (way[0], actions + way[1]) if way and not me.why_barred(type(way[0])) else None
        if idea.far:
            move = self.approach(state, me, idea.far)
            return (move, actions + 0.5) if move and not me.why_barred(type(move)) else None
        return idea.verb, actions

    def _way_out(self, state: StateT, me: FighterT, foe: FighterT) -> AnyVerb | None:
        for name in () if me.why_barred(ThrowOff) else escapable(me):
            free = tuple(effect for effect in me.effects if effect.label != name)
            if me.idle or self._gain(state, me, free, [foe]) > self.blow(state, me, foe):
                return ThrowOff(name)
        return None

    def blow(self, state: StateT, me: FighterT, foe: FighterT) -> float:
        key = state.rules, state.powers.handle, self.likeness(state, me), self.likeness(state, foe)
        if (blow := _BLOWS.get(key)) is None:
            return _BLOWS.keep(key, self.estimate_blow(state, me, foe))
        return blow

    def rate(self, state: StateT, me: FighterT, foe: FighterT) -> float:
        """The damage that they deal in a round."""
        if me.idle:
            return 0
        share = max(0.4, 1 - _LOSS_FOR_A_BAR * len(me.barred))
        return share * self.actions(me) * self.blow(state, me, foe)

    def _gain(
        self, state: StateT, me: FighterT, effects: tuple[Effect, ...], rivals: list[FighterT]
    ) -> float:
        """What a fighter gains in each round by having these effects in place of their own."""
        apply_effects(state, changed := copy(me), effects)
        dealt = self.rate(state, changed, rivals[0]) - self.rate(state, me, rivals[0])
        spared = sum(self.rate(state, r, me) - self.rate(state, r, changed) for r in rivals)
        per_energy = self.energy_worth(me, self.blow(state, me, rivals[0]))
        phases = self.in_a_round.get("phase", 1)
        now, then = (
            sum(t.health - t.strain * phases + t.energy * per_energy for t in each.traits)
            for each in (me, changed)
        )
        gain = dealt + spared / (1 + len(state.allies(me))) + then - now
        more_health = changed.meter(me.health_key).max - me.meter(me.health_key).max
        return gain + more_health * _SHARE_LEFT[me.health_word()] / self.horizon

    def _sides(self, state: StateT, me: FighterT, rivals: list[FighterT]) -> Hashable:
        """All that `_gain` reads, beside the effects that it weighs."""
        key = [state.rules, state.powers.handle, len(state.allies(me)), me.health_word()]
        for each in (me, *rivals):
            key.append(self.likeness(state, each))
        return tuple(key)

    def _rounds(self, bearer: FighterT, span: Span | None) -> float:
        if span is None:
            return self.horizon
        each = self.in_a_round.get(span.unit) or (self.actions(bearer) if span.unit == TURN else 1)
        return min(self.horizon, span.length.twice_the_mean / 2 / each)

    def _feasible(self, state: StateT, me: FighterT, forms: dict[str, Form]) -> list[Form]:
        """It never steps back a stage, or takes a form that it could not keep up."""
        now, found = forms.get(me.form), []
        for form in forms.values():
            if form is now or (form.lock and form.name not in me.unlocked):
                continue
            if (now and now.comes_after == keyword(form.name)) or why_not_reachable(
                state, me, form
            ):
                continue
            trait, spare = form.trait, me.energy - (form.cost or 0)
            upkeep = trait.strain * self.in_a_round.get("phase", 1) - trait.health
            if me.health > 4 * upkeep and not 0 <= spare < -trait.energy:
                found.append(form)
        return found

    def _forms(
        self, state: StateT, me: FighterT, foe: FighterT, forms: list[Form]
    ) -> Iterator[Idea]:
        """A form is worth as much as the one that it leads to, if that is more."""

        rivals = [foe, *(f for f in state.foes(me)[:_MOST_WEIGHED] if f is not foe)]
        sides = self._sides(state, me, rivals)

        def worth(form: Form) -> float:
            if (fighting := _WORTHS.get(key := (form, sides))) is None:
                gain = self._gain(state, me, in_form(me, form), rivals)
                idle = self._rounds(me, form.time) * self.rate(state, me, foe) if form.time else 0
                rounds = self._rounds(me, span_of(form.lasts))
                fighting = _WORTHS.keep(key, gain * rounds - idle / 2)
            healed = 0 if form.name in me.spent else _usual(quantity_of(form.heals), me.wounds)
            return fighting + healed

        for form in forms:
            later = (f for f in forms_of(state, me).values() if f.comes_after == keyword(form.name))
            best = max((worth(form), *(worth(each) / 2 for each in later)))
            # Between two forms that are nearly alike, it stays as it is.
            best -= self.blow(state, me, foe) if me.form else 0
            yield Idea(best, Transform(form.name), form)

    def _uses(self, state: StateT, me: FighterT, foe: FighterT) -> list[Idea]:
        ideas = []
        for usable in usables(state, me).values():
            technique = usable.technique
            if technique.aimed_at in ("allies", "foes"):
                targets = candidates(state, me, technique)
            else:
                targets = [foe] if technique.is_hostile else _in_need(state, me, usable)
            if not targets or why_spent(me, usable):
                continue
            if (cost := technique.cost) and cost > me.energy and not self.gather(state, me, cost):
                continue
            if technique.aimed_at in ("allies", "foes"):
                ideas += self._on_all(state, me, foe, usable, targets)
                continue
            for target in targets:
                if technique.pierces and would_pierce_a_friend(state, me, target):
                    continue
                far = target if why_not_at(state, me, usable, target) else None
                if not far or self.approach(state, me, far):
                    worth = self._on(state, me, foe, usable, target)
                    ideas.append(Idea(worth, Use(technique.name, target.id), technique, far))
        return ideas

    def _on_all(
        self, state: StateT, me: FighterT, foe: FighterT, usable: Usable, meant: list[FighterT]
    ) -> list[Idea]:
        technique = usable.technique
        if _is_kept_for_danger(usable):
            meant = list(filter(_is_in_danger, meant))
        near = [each for each in meant if not why_not_at(state, me, usable, each)]
        if not near or (technique.is_hostile and any(is_spared(state, me, f) for f in near)):
            return []
        each = [self._on(state, me, foe, usable, one) for one in near[:_MOST_WEIGHED]]
        return [Idea(sum(each) * len(near) / len(each), Use(technique.name), technique)]

    def _on(
        self, state: StateT, me: FighterT, foe: FighterT, usable: Usable, target: FighterT
    ) -> float:
        technique = usable.technique
        is_sure = bool(technique.surprises) and technique.name not in me.spent
        if not technique.is_hostile:
            good = self._relief(state, foe, usable, target) - self._harm(
                state, me, technique, target
            )
            good += self._conditions(state, me, technique, target, [foe])
            return good * (1 if is_sure else self._chance(state, me, technique, target))
        rivals = (
            [me, *state.allies(me)[:_MOST_WEIGHED]] if technique.gives or technique.lifts else [me]
        )
        key = technique, is_sure, self._sides(state, target, rivals)
        if (worth := _WORTHS.get(key)) is not None:
            return worth
        good = self._harm(state, me, technique, target)
        good += self.worth_of_giving(state, me, technique, target)
        return _WORTHS.keep(
            key, good * (1 if is_sure else self._chance(state, me, technique, target))
        )

    def _harm(self, state: StateT, me: FighterT, technique: Technique, target: FighterT) -> float:
        harm = state.power_rules.harm_to(state, me, technique, target)[0]
        return harm and min(harm, likely_health(target))

    def _chance(self, state: StateT, me: FighterT, technique: Technique, target: FighterT) -> float:
        has_rolls = skill_of(technique.roll) or skill_of(technique.resist) or technique.is_an_attack
        return self.odds(state, me, technique, target) if has_rolls else 1

    def worth_of_giving(self, state: StateT, me: FighterT, source: Any, foe: FighterT) -> float:
        """The worth of the conditions that a technique or an attack gives to an opponent."""
        if not (source.gives or getattr(source, "lifts", None)):
            return 0
        return -self._conditions(state, me, source, foe, [me, *state.allies(me)[:_MOST_WEIGHED]])

    def _conditions(
        self, state: StateT, me: FighterT, source: Any, target: FighterT, rivals: list[FighterT]
    ) -> float:
        """The worth to the target of the conditions that it gives and lifts."""
        lifts = getattr(source, "lifts", None) if target.effects else None
        if not (source.gives or lifts):
            return 0
        powers = state.powers_of(me)
        key = source.gives, source.lasts, lifts, powers.handle, self._sides(state, target, rivals)
        if (worth := _WORTHS.get(key)) is not None:
            return worth
        lifted = set(map(keyword, lifts or ()))
        kept = tuple(each for each in target.effects if keyword(each.label) not in lifted)
        worth = self._gain(state, target, kept, rivals) if kept != target.effects else 0
        for name in source.gives or ():
            condition = powers.find("condition", name)
            if condition and all(each.label != condition.name for each in kept):
                effect = Effect(condition.name, trait=condition.trait)
                rounds = self._rounds(target, span_of(source.lasts))
                rounds = min(rounds, 3 / self.actions(target)) if condition.escape else rounds
                worth += rounds * self._gain(state, target, (*target.effects, effect), rivals)
        return _WORTHS.keep(key, worth)

    def _relief(self, state: StateT, foe: FighterT, usable: Usable, target: FighterT) -> float:
        """What can run out is kept for someone in danger."""
        technique = usable.technique
        blow, is_scarce = self.blow(state, target, foe), bool(usable.item or technique.uses)
        healed = _usual(quantity_of(technique.heals), target.wounds)
        if not _is_in_danger(target):
            healed *= 0 if is_scarce else 0.5
        elif is_a_ward(state, target):
            healed *= FOR_A_WARD
        elif healed:  # they also go on fighting, or start again
            healed += blow * self.actions(target) * (2 if target.out else 1)
        energy = _usual(quantity_of(technique.restores), target.room_for_energy)
        if is_scarce and (not healed if technique.heals else target.energy * 3 > energy):
            energy = 0
        return healed + energy * self.energy_worth(target, blow)

    def lend(self, state: StateT, me: FighterT, foe: FighterT) -> AnyVerb | None:
        """To an ally who is running low, and would do far more with it."""
        if not me.energy or me.why_barred(Lend):
            return None
        blow = None
        for ally in state.allies(me)[:_MOST_WEIGHED]:
            is_low = ally.energy * 3 < ally.room_for_energy and not ally.idle
            if not (is_low or ally.gathering):
                continue
            blow = self.blow(state, me, foe) if blow is None else blow
            if ally.gathering or (theirs := self.blow(state, ally, foe)) > 3 * blow:
                amount = min(me.energy, ally.room_for_a_loan)
                if ally.gathering:
                    worth = float(state.power_rules.damage_for_energy(state, amount))
                else:
                    worth = amount * self.energy_worth(ally, theirs)
                if worth > 2 * blow:
                    return Lend(ally.id, amount)
        return None


def _is_in_danger(me: BaseFighter) -> bool:
    now, most = me.health_and_its_maximum(me)
    return now <= _IN_DANGER * most


def _is_kept_for_danger(usable: Usable) -> bool:
    """A remedy that can run out is not even weighed for anyone else."""
    return bool(usable.item or usable.technique.uses) and usable.technique.is_only_a_remedy


def _in_need(state: BaseState[FighterT], me: FighterT, usable: Usable) -> list[FighterT]:
    """Those to whom a help might be worth something, the most hurt first if it heals."""
    technique = usable.technique
    meant = candidates(state, me, technique)
    is_scarce = usable.item or technique.uses
    if _is_kept_for_danger(usable) or not (technique.gives or technique.restores):
        meant = [
            each
            for each in meant
            if (_is_in_danger(each) if is_scarce else each.wounds)
            or (technique.lifts and each.effects and any(map(each.bears, technique.lifts)))
        ]
    if technique.heals and len(meant) > 1:
        meant.sort(key=lambda each: each.health)
    return meant[:_MOST_WEIGHED]


def _usual(quantity: Quantity | None, room: int) -> float:
    if quantity is None:
        return 0
    return room if quantity == "all" else min(room, quantity.twice_the_mean / 2)
