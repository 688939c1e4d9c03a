"""Counting down modifiers, conditions and forms. None ends unless the story says so."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from kiai.kernel.fight import AnyFight
from kiai.kernel.powers import forms
from kiai.kernel.powers.conditions import Stalled, set_effects
from kiai.kernel.powers.entries import Trait
from kiai.kernel.powers.quantities import TURN
from kiai.kernel.state import BaseFighter, Effect
from kiai.names import counted, fold


def describe(effect: Effect) -> str:
    return f"{effect.label} ({effect.amount:+} {effect.rolls})" if effect.amount else effect.label


def distinct(effects: Iterable[Effect]) -> list[Effect]:
    """Modifiers add up, but of a condition that is given twice only the longer counts."""
    alike: dict[object, list[Effect]] = {}
    for place, effect in enumerate(effects):
        alike.setdefault(place if effect.amount else fold(effect.label), []).append(effect)
    return [max(each[::-1], key=lambda e: (not e.until, e.left)) for each in alike.values()]


def described(effects: Iterable[Effect]) -> list[str]:
    return [describe(each) for each in distinct(effects)]


def time_left(effect: Effect) -> str:
    """Another's turns are not counted out, since they may be hiding."""
    if effect.whose is not None:
        return "until another's turn"
    return counted(effect.left, effect.until) if effect.left else f"this {effect.until}"


def _minds(me: BaseFighter, moment: str) -> bool:
    """Whether that moment does anything to their effects. To most forms, none does."""
    for effect in me.effects:
        if effect.until == moment:
            return True
        if moment == "round" and effect.trait and (effect.trait.health or effect.trait.energy):
            return True
    return False


def moment_comes(fight: AnyFight, name: str, fighters: Iterable[BaseFighter]) -> None:
    """One of the system's `moments`, other than a turn, has come for these fighters."""
    for me in fighters:
        if me.effects and _minds(me, name):
            _count_down(fight, name, me)
        if me.idle and name == "round" and not (me.bystander or me.out):
            if not fight.state.next_step(Stalled):
                fight.push(Stalled(me.id))


def _count_down(fight: AnyFight, name: str, me: BaseFighter) -> None:
    if name == "round":
        for effect in {each.label: each for each in me.effects}.values():
            if effect.trait and (effect.trait.health or effect.trait.energy) and not me.out:
                _act_for_a_round(fight, me, effect, effect.trait)
    _update(fight, me, lambda effect: _counted_down(effect) if effect.until == name else effect)


def _act_for_a_round(fight: AnyFight, me: BaseFighter, effect: Effect, trait: Trait) -> None:
    """A form drops rather than take energy that is not there, or the last of the health."""
    if effect.is_form and (me.energy < -trait.energy or me.health <= -trait.health):
        forms.drop(fight, me, "{0} can keep {1} up no longer.", "upkeep")
        return
    is_a_noun = effect.is_form or effect.label.endswith("ing")
    cause = effect.label if is_a_noun else f"being {effect.label}"
    if trait.energy and me.energy_key:
        me.gain_energy(trait.energy)
        told = f"{{0}} {{1}} {{2}} {{3}} for {{4}}.{{0:{me.energy_key}}}"
        verb = "gains up to" if trait.energy > 0 else "pays" if effect.is_form else "loses up to"
        fight.tell(told, me, verb, abs(trait.energy), me.ENERGY, cause)
    if trait.health > 0 and me.wounds > 0:
        fight.heal(me, trait.health, me)
        told = f"{{0}} is healed for {{1}} by {{2}}.{{0:{me.health_key}}}"
        fight.tell(told, me, trait.health, cause)
    elif trait.health < 0:
        fight.tell("{} is hurt by {}.", me, cause)
        by = me if effect.by is None else fight.state.fighters[effect.by]
        fight.state.power_rules.suffer(fight, me, -trait.health, by)


def turn_begins(fight: AnyFight, me: BaseFighter) -> None:
    if me.this_turn:
        me.this_turn = ()
    if me.times_others or (me.effects and _minds(me, TURN)):
        _update_timed_by(fight, me, _counted_down)


def turn_ends(fight: AnyFight, me: BaseFighter) -> None:
    if me.times_others or (me.effects and _minds(me, TURN)):
        _update_timed_by(fight, me, lambda effect: effect if effect.left else None)


def fighter_goes_out(fight: AnyFight, me: BaseFighter) -> None:
    """Their form ends, and so does whatever waits for a turn of theirs."""
    if me.idle:
        set_effects(fight, me, tuple(each for each in me.effects if not each.becomes))
    if me.form:
        forms.drop(fight, me, "{0} falls out of {1}.")
    for bearer in fight.state.fighters if me.times_others else ():
        _update(fight, bearer, lambda effect: None if effect.whose == me.id else effect)


def _counted_down(effect: Effect) -> Effect | None:
    if effect.left > 1 or effect.through:
        return replace(effect, left=max(0, effect.left - 1))
    return None


def _update_timed_by(
    fight: AnyFight, me: BaseFighter, change: Callable[[Effect], Effect | None]
) -> None:
    def own(effect: Effect) -> Effect | None:
        return change(effect) if effect.until == TURN and effect.whose is None else effect

    _update(fight, me, own)
    for bearer in fight.state.fighters if me.times_others else ():
        _update(fight, bearer, lambda effect: change(effect) if effect.whose == me.id else effect)


def _update(
    fight: AnyFight, bearer: BaseFighter, change: Callable[[Effect], Effect | None]
) -> None:
    kept, ended = [], []
    for effect in bearer.effects:
        if (now := change(effect)) is None:
            ended.append(effect)
        if now or effect.is_form:
            kept.append(now or effect)
    if not ended:
        bearer.effects = tuple(kept)
        return
    set_effects(fight, bearer, tuple(kept))
    if fight.events is not None:
        _tell_of_their_end(fight, bearer, ended)
    if any(effect.is_form for effect in ended):
        forms.drop(fight, bearer, "{0}'s {1} runs out.")
    for effect in ended:
        if effect.becomes and (form := forms.forms_of(fight.state, bearer).get(effect.becomes)):
            forms.enter(fight, bearer, form)


def _tell_of_their_end(fight: AnyFight, bearer: BaseFighter, ended: list[Effect]) -> None:
    marks = {fold(effect.label) for effect in bearer.effects if effect.is_a_mark}
    for words in described(e for e in ended if e.amount):
        fight.tell("{} is no longer affected by {}.", bearer, words)
    for words in described(e for e in ended if e.is_a_mark and fold(e.label) not in marks):
        fight.tell("{} is no longer {}.", bearer, words)
