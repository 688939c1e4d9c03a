"""Taking a form and dropping it, and the locks that keep one back."""

from collections.abc import Iterable
from typing import Any, ClassVar

from kiai.kernel import facts
from kiai.kernel.fight import AnyFight
from kiai.kernel.offers import AnyField, OneOf, Option
from kiai.kernel.powers.conditions import heal, how_long, set_effects, timed
from kiai.kernel.powers.entries import Form, Trait, color_of, quantity_of, span_of
from kiai.kernel.powers.figures import numbers_of
from kiai.kernel.powers.quantities import Takes
from kiai.kernel.powers.sentences import describe
from kiai.kernel.powers.telling import origin_of, price, shout, why_too_dear
from kiai.kernel.scenes.reading import read_lock
from kiai.kernel.state import BaseFighter, BaseState, Effect
from kiai.kernel.steps import Verb
from kiai.kernel.when import InTheScript
from kiai.names import keyword, label

_CHANGING = Trait(idle=True)


def forms_of(state: BaseState[Any], me: BaseFighter) -> dict[str, Form]:
    return state.powers.kit(me.sheet).forms


def any_form(state: BaseState[Any], me: BaseFighter, name: str) -> Form | None:
    """Their own form of that name, or else any that is known."""
    own = (form for form in forms_of(state, me).values() if keyword(form.name) == keyword(name))
    return next(own, None) or state.powers_of(me).find("form", name)


def is_open(state: BaseState[Any], me: BaseFighter, form: Form) -> bool:
    return not form.lock or form.name in me.unlocked or form.lock.holds(state, me)


def open_locks(fight: AnyFight) -> bool:
    """Once open, a form stays open. Returns whether anyone, even one who is out, had a lock."""
    state = fight.state
    had_any = False
    for me in state.fighters:
        if not me.has_locks:
            continue
        had_any = True
        if me.out:
            continue
        kit = state.powers.kit(me.sheet)
        for form in kit.forms.values():
            if form.name in me.unlocked or (lock := form.lock) is None:
                continue
            if type(lock) is InTheScript and lock.text not in state.script.locks:
                read_lock(state, lock.text)
            if lock.holds(state, me):
                me.unlocked += (form.name,)
                me.has_locks = not kit.locked.issubset(me.unlocked)
                way = f", by way of {form.after}" if _needs_another_first(me, form) else ""
                fight.confide("{0} can now reach {1}{2}.", me, form.name, way)
    return had_any


def _needs_another_first(me: BaseFighter, form: Form) -> bool:
    return bool(form.comes_after) and form.comes_after != keyword(me.form)


def why_not_reachable(state: BaseState[Any], me: BaseFighter, form: Form) -> str:
    """Whatever their energy."""
    if me.form == form.name:
        return f"{me.name} is already in {form.name}"
    if _needs_another_first(me, form):
        return f"{form.name} is reached only from {form.after}"
    if form.name in me.forsaken:
        return f"{me.name} has lost {form.name} for the rest of the fight"
    if not is_open(state, me, form):
        return f"{form.name} is locked until {form.until}"
    if me.health <= form.trait.strain:
        return f"{me.name} has too few {me.METERS[me.health_key]} for {form.name}"
    return ""


def why_not_form(state: BaseState[Any], me: BaseFighter, form: Form) -> str:
    return (
        why_not_reachable(state, me, form)
        or why_too_dear(me, form.name, form.cost)
        or state.power_rules.why_not_now(state, me, form)
    )


def in_form(me: BaseFighter, form: Form) -> tuple[Effect, ...]:
    """Their effects, with this form in place of any other. Its own comes last."""
    effect = Effect(form.name, trait=form.trait, is_form=True, color=color_of(form.color))
    return (*(each for each in me.effects if not each.is_form), effect)


def enter(fight: AnyFight, me: BaseFighter, form: Form, paid: str = ".") -> None:
    *others, effect = in_form(me, form)
    effect, before = timed(fight, me, effect, span_of(form.lasts)), me.sheet
    shout(fight, me, form)
    set_effects(fight, me, (*others, effect))
    if fight.events is not None:
        fight.tell(
            "{0} goes into {1}{2}" + paid + "{3:secret}" + f"{{0:{me.health_key}}}",
            *(me, form.name, how_long(effect), _new_figures(me, before)),
            ruling=origin_of(fight, form),
            deed=facts.Transforms(me, name=form.name, color=effect.color),
        )
    if form.name not in me.spent:
        me.spent += (form.name,)
        if healing := quantity_of(form.heals):
            heal(fight, me, healing, me)
    fight.state.power_rules.entered_form(fight, me)


def _new_figures(me: BaseFighter, before: Any) -> str:
    now = {
        key: me.sheet.figure(key) for key in numbers_of(before.__class__) if key not in me.METERS
    }
    changed = [f"{label(key)} {now[key]:,}" for key in now if now[key] != before.figure(key)]
    return f" {', '.join(changed)}." if changed else ""


def drop(fight: AnyFight, me: BaseFighter, told: str = "{0} drops {1}.", ruling: str = "") -> None:
    name = me.form
    set_effects(fight, me, tuple(effect for effect in me.effects if not effect.is_form))
    deed = facts.Reverts(me, name=name)
    fight.tell(told + f"{{0:{me.health_key}}}", me, name, ruling=ruling, deed=deed)


class Transform(Verb[Any, Any], frozen=True, tag="transform"):
    """Take one of your forms. Going from one to another needs no revert."""

    aliases: ClassVar[tuple[str, ...]] = ("become", "go")
    varies = True

    form: str

    @classmethod
    def barred(cls, state: BaseState[Any], me: BaseFighter) -> str:
        return "" if me.sheet.forms else f"{me.name} has no form to take"

    @classmethod
    def fields(cls, state: BaseState[Any], me: BaseFighter) -> Iterable[AnyField]:
        options = (
            Option(name, name, cls.why_not_form(state, me, form), note=describe(form, type(me)))
            for name, form in forms_of(state, me).items()
        )
        yield OneOf("form", "form", tuple(options))

    @classmethod
    def why_not_form(cls, state: BaseState[Any], me: BaseFighter, form: Form) -> str:
        return why_not_form(state, me, form)

    def pace(self, state: BaseState[Any], me: BaseFighter) -> Takes:
        return forms_of(state, me)[self.form].pace

    def perform(self, fight: AnyFight, me: BaseFighter) -> None:
        form = forms_of(fight.state, me)[self.form]
        me.gain_energy(-(form.cost or 0))
        if not form.time:
            enter(fight, me, form, price(me, form.cost))
            return
        changing = timed(
            fight, me, Effect("changing", trait=_CHANGING, becomes=form.name), form.time
        )
        told = "{0} begins to change, and will not act{1}" + price(me, form.cost)
        fight.tell(told, me, how_long(changing), ruling="changing")
        set_effects(fight, me, (*me.effects, changing))


class Revert(Verb[Any, Any], frozen=True, tag="revert"):
    """Drop your form."""

    free = True

    @classmethod
    def barred(cls, state: BaseState[Any], me: BaseFighter) -> str:
        return "" if me.form else f"{me.name} is in no form"

    def perform(self, fight: AnyFight, me: BaseFighter) -> None:
        drop(fight, me)
