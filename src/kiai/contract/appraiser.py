"""Whether a tactician does better with a form, a technique, an item or a loan than with a blow."""

from math import inf
from typing import Any

from msgspec import Struct

from kiai.contract.loyalties import FOR_A_WARD, is_a_ward, is_spared, would_pierce_a_friend
from kiai.contract.valuer import FLAIR, MOST_WEIGHED, Valuer
from kiai.kernel.powers.conditions import ThrowOff, escapable
from kiai.kernel.powers.entries import Form, Technique, quantity_of
from kiai.kernel.powers.forms import Transform, forms_of, why_not_reachable
from kiai.kernel.powers.quantities import Quantity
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
from kiai.kernel.state import BaseFighter, BaseState, FighterT, StateT
from kiai.kernel.steps import AnyVerb
from kiai.names import keyword

_IN_DANGER = 0.4  # the share of health below which a healing that runs out is worth spending
_ACTIONS = {"free": 0.0, "action": 1.0, "greater": 2.0}


class Idea(Struct):
    worth: float
    verb: AnyVerb
    entry: Form | Technique
    far: Any = None
    """A target who must first be reached."""


class Appraiser(Valuer[StateT, FighterT]):
    # What a system says, beside what its `Valuer` needs

    def gather(self, state: StateT, me: FighterT, cost: int) -> tuple[AnyVerb, float] | None:
        """A way toward having that much energy, and the actions that it will take."""
        return None

    def approach(self, state: StateT, me: FighterT, other: FighterT) -> AnyVerb | None:
        """A move that brings the other within reach."""
        return None

    # On one's own turn

    def advise(self, state: StateT, me: FighterT, foe: FighterT) -> AnyVerb | None:
        """A power or a loan. Having found none, it looks again only when the outlook changes."""
        repertoire, teamwork = me.sheet.repertoire, state.rules.teamwork
        has_powers = repertoire or me.effects
        if not (has_powers or teamwork):
            return None
        outlook: tuple[object, ...] = state.round, me.form, len(me.effects), me.unlocked
        if repertoire and repertoire > len(me.sheet.forms):
            outlook += foe.id, foe.form, len(foe.effects)
            for f in state.fighters:
                if f.side == me.side and _is_in_danger(f):
                    outlook += f.id, f.out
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
        for form in forms:
            ideas.append(self._transforming(state, me, foe, form))
        if not ideas:
            return None
        blow = self.usual_blow(state, me, foe)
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
        share = me.health / me.max_health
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
            if me.idle or self.gain(state, me, free, [foe]) > self.usual_blow(state, me, foe):
                return ThrowOff(name)
        return None

    def _feasible(self, state: StateT, me: FighterT, forms: dict[str, Form]) -> list[Form]:
        """It never steps back a stage, or takes a form that it could not keep up."""
        now, found = forms.get(me.form), []
        for form in forms.values():
            if form is now or (form.lock and form.name not in me.unlocked):
                continue
            is_a_step_back = now and now.comes_after == keyword(form.name)
            if is_a_step_back or why_not_reachable(state, me, form):
                continue
            trait, spare = form.trait, me.energy - (form.cost or 0)
            upkeep = trait.strain * self.in_a_round.get("phase", 1) - trait.health
            if me.health > 4 * upkeep and not 0 <= spare < -trait.energy:
                found.append(form)
        return found

    def _transforming(self, state: StateT, me: FighterT, foe: FighterT, form: Form) -> Idea:
        """A form is worth half as much as one that it leads to, if that is more."""

        def worth(form: Form) -> float:
            healed = 0 if form.name in me.spent else _usual(quantity_of(form.heals), me.wounds)
            return self.worth_of_form(state, me, form, foe) + healed

        best, name = worth(form), keyword(form.name)
        for later in forms_of(state, me).values():
            if later.comes_after == name:
                best = max(best, worth(later) / 2)
        # Between two forms that are nearly alike, it stays as it is.
        best -= self.usual_blow(state, me, foe) if me.form else 0
        return Idea(best, Transform(form.name), form)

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
        each = [self._on(state, me, foe, usable, one) for one in near[:MOST_WEIGHED]]
        return [Idea(sum(each) * len(near) / len(each), Use(technique.name), technique)]

    def _on(
        self, state: StateT, me: FighterT, foe: FighterT, usable: Usable, target: FighterT
    ) -> float:
        technique = usable.technique
        if technique.is_hostile:
            return self.worth_of_attack(state, me, technique, target)
        good = self._relief(state, foe, usable, target) - self.harm(state, me, technique, target)
        good += self.worth_of_conditions(state, me, technique, target, [foe])
        return good * self.chance(state, me, technique, target)

    def _relief(self, state: StateT, foe: FighterT, usable: Usable, target: FighterT) -> float:
        """What can run out is kept for someone in danger."""
        technique = usable.technique
        blow, is_scarce = self.usual_blow(state, target, foe), bool(usable.item or technique.uses)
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
        if not ((allies := state.allies(me)) and me.energy) or me.why_barred(Lend):
            return None
        blow = None
        for ally in allies[:MOST_WEIGHED]:
            if not (ally.gathering or (ally.energy * 3 < ally.room_for_energy and not ally.idle)):
                continue
            blow = self.usual_blow(state, me, foe) if blow is None else blow
            if ally.gathering or (theirs := self.usual_blow(state, ally, foe)) > 3 * blow:
                amount = min(me.energy, ally.room_for_a_loan)
                if ally.gathering:
                    worth = float(state.power_rules.damage_for_energy(state, amount))
                else:
                    worth = amount * self.energy_worth(ally, theirs)
                if worth > 2 * blow:
                    return Lend(ally.id, amount)
        return None


def _is_in_danger(me: BaseFighter) -> bool:
    now, most = me.health, me.max_health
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
    return meant[:MOST_WEIGHED]


def _usual(quantity: Quantity | None, room: int) -> float:
    if quantity is None:
        return 0
    return room if quantity == "all" else min(room, quantity.twice_the_mean / 2)
