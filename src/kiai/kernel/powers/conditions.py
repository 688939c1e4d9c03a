"""Giving a condition, lifting it and escaping from it, and healing."""

from collections.abc import Iterable
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from kiai.kernel.events import Event, outcome, wording
from kiai.kernel.fight import AnyFight
from kiai.kernel.offers import AnyField, OneOf, Option
from kiai.kernel.powers.entries import Condition, span_of
from kiai.kernel.powers.figures import apply_effects
from kiai.kernel.powers.quantities import TURN, Quantity, Span
from kiai.kernel.powers.telling import origin_of
from kiai.kernel.state import MAX_EFFECTS, BaseFighter, BaseState, Effect
from kiai.kernel.steps import Question, Verb
from kiai.kernel.when import HEALTH
from kiai.names import counted, keyword, label

_AGAINST = attrgetter("against")


def set_effects(fight: AnyFight, me: BaseFighter, effects: tuple[Effect, ...]) -> None:
    was_idle = me.idle
    apply_effects(fight.state, me, effects)
    if fight.state.script.marks:
        fight.state.changes |= HEALTH  # a new maximum rounds its share down
    if me.idle and not was_idle:
        spoil_gathering(fight, me)
        fight.state.power_rules.overcome(fight, me)


def spoil_gathering(fight: AnyFight, me: BaseFighter) -> None:
    if me.gathering:
        fight.detail("{}'s {} is spoilt.", me, me.gathering.name, ruling="windup")
        me.gathering = None


def timed(fight: AnyFight, me: BaseFighter | None, effect: Effect, span: Span | None) -> Effect:
    """`me` rolls any dice for how long it lasts."""
    if span is None:
        return effect
    left = max(1, fight.roll_formula(me, "duration", span.length).total)
    return replace(effect, until=span.unit, left=left, through=span.unit == TURN)


def how_long(effect: Effect) -> str:
    return f" for {counted(effect.left, effect.until)}" if effect.until else ""


def afflict(
    fight: AnyFight, target: BaseFighter, source: Any, by: BaseFighter | None, roll: int = 0
) -> None:
    """Give the conditions of a technique, an attack or a cue, which `roll` has brought."""
    powers = fight.state.powers_of(by) if by else fight.state.powers
    for name in () if target.out else source.gives or ():
        condition = powers.find("condition", name) or Condition(name=name)
        trait, giver = condition.trait, by.id if by else None
        effect = Effect(condition.name, trait=trait, by=giver, against=roll if trait.escape else 0)
        effect = timed(fight, by, effect, span_of(source.lasts))
        impose(fight, target, effect, origin_of(fight, condition))


def impose(fight: AnyFight, target: BaseFighter, effect: Effect, ruling: str) -> None:
    """One of its name that is sure to end sooner makes way for it."""

    def is_outlasted(old: Effect) -> bool:
        sooner = (old.until, old.whose) == (effect.until, None) and old.left <= effect.left
        is_alike = (old.label, old.trait, old.zone) == (effect.label, effect.trait, effect.zone)
        return is_alike and (sooner or not effect.until)

    if len(kept := [each for each in target.effects if not is_outlasted(each)]) < MAX_EFFECTS:
        if fight.events is not None:
            fight.detail("{} is now {}{}.", target, effect.label, how_long(effect), ruling=ruling)
        set_effects(fight, target, (*kept, effect))
        fight.notice_changes(target)


def lift(fight: AnyFight, target: BaseFighter, names: Iterable[str]) -> None:
    for name in map(keyword, names):
        if ending := [e for e in target.effects if keyword(e.label) == name and e.is_a_mark]:
            set_effects(fight, target, tuple(e for e in target.effects if e not in ending))
            fight.detail("{} is no longer {}.", target, ending[0].label)


def heal(fight: AnyFight, target: BaseFighter, quantity: Quantity, by: BaseFighter | None) -> None:
    """It raises one who is out, but not dead."""
    key = target.health_key
    roll = None if quantity == "all" else fight.roll_formula(by, "healing", quantity)
    if target.wounds <= 0:
        fight.detail(f"{{0}} has no wound to heal.{{0:{key}}}", target)
    elif roll is None:
        fight.heal(target, None, by or target)
        fight.detail(f"{{0}} is healed of every wound.{{0:{key}}}", target)
    else:
        fight.heal(target, roll.total, by or target)
        fight.detail(f"{{0}} is healed for {{1}}.{{0:{key}}}", target, roll)
    if target.out and target.health:
        fight.tell("{} gets back up.", target)
        fight.bring_back(target)
        fight.notice_changes(target)


def restore(fight: AnyFight, target: BaseFighter, quantity: Quantity, by: BaseFighter) -> None:
    shown = f"{{0:{target.energy_key}}}"
    if quantity == "all":
        target.gain_energy(target.room_for_energy)
        fight.detail("{0} has all their {1} back." + shown, target, target.ENERGY)
    else:
        roll = fight.roll_formula(by, "restoring", quantity)
        target.gain_energy(roll.total)
        fight.detail("{0} regains up to {1} {2}." + shown, target, roll, target.ENERGY)


def escapable(me: BaseFighter) -> dict[str, Effect]:
    """The conditions that they can try to escape. Of two alike, it has the harder."""
    effects = [effect for effect in me.effects if effect.trait and effect.trait.escape]
    return {each.label: each for each in sorted(effects, key=_AGAINST)} if effects else {}


class ThrowOff(Verb[Any, Any], frozen=True, tag="escape"):
    """Spend an action to throw a condition off, against the roll that brought it."""

    aliases = ("break free",)
    when_helpless = True

    condition: str

    @classmethod
    def barred(cls, state: BaseState[Any], me: BaseFighter) -> str:
        return "" if escapable(me) else f"{me.name} has no condition to escape from"

    @classmethod
    def fields(cls, state: BaseState[Any], me: BaseFighter) -> Iterable[AnyField]:
        yield OneOf("condition", "condition", tuple(Option(name, name) for name in escapable(me)))

    def perform(self, fight: AnyFight, me: BaseFighter) -> None:
        if not (effect := escapable(me).get(self.condition)) or not effect.trait:
            return
        skill, against = effect.trait.escape, effect.against or fight.state.power_rules.usual_dv
        test = fight.system.skill_test(fight, me, skill)
        fight.tell(
            "{} struggles against being {}, with {}: {} against {}. {}",
            *(me, effect.label, label(skill), test, against),
            outcome(test.meets(against)),
            ruling="escaping",
        )
        if test.meets(against):
            set_effects(fight, me, tuple(e for e in me.effects if e.label != effect.label))


def sit_out(fight: AnyFight, me: BaseFighter) -> None:
    """A turn has come for one who `sits_out`."""
    if me.owes:
        me.owes -= 1
        fight.tell("{} has spent this action on a friend.", me, ruling="calling")
    else:
        fight.tell("{} is {}, and cannot act.", me, me.hindrance(lambda trait: trait.idle))


class Wait(Verb[Any, Any], frozen=True, tag="wait"):
    """Let the next round go by."""

    aliases = ("pass",)


class Stalled(Question[Any], frozen=True, tag="stalled"):
    """Without this, a fight in which nobody can act would run on with no question, for ever."""

    verbs = (Wait,)
    for_gm = True

    def asks(self, state: BaseState[Any]) -> bool:
        standing = state.taking_turns()
        return bool(standing) and all(each.sits_out for each in standing)

    def prompt(self, state: BaseState[Any]) -> Event:
        return wording("Nobody can act. Wait for a round, lift a condition, or end the fight.")
