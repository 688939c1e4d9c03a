"""Using a technique or an item."""

from collections.abc import Iterable
from typing import Any, ClassVar

from msgspec import Struct

from kiai.kernel import facts
from kiai.kernel.common_verbs import target_option
from kiai.kernel.dice import Test
from kiai.kernel.events import Event, hit_or_miss, outcome, wording
from kiai.kernel.fight import AnyFight
from kiai.kernel.offers import AnyField, OneOf, Option, Target
from kiai.kernel.powers.conditions import afflict, heal, lift, restore
from kiai.kernel.powers.entries import Technique, color_of, quantity_of, skill_of
from kiai.kernel.powers.quantities import Takes
from kiai.kernel.powers.sentences import describe
from kiai.kernel.powers.set_pieces import gather, left_to_gather, let_loose, pierced, tell_piercing
from kiai.kernel.powers.teamwork import Call, Threatened
from kiai.kernel.powers.telling import origin_of, price, shout, why_too_dear
from kiai.kernel.state import REMOVED, BaseFighter, BaseState, FighterT
from kiai.kernel.steps import AnyVerb, Verb
from kiai.names import counted, label, listed


class Usable(Struct, frozen=True):
    technique: Technique
    item: Technique | None = None

    def left(self, me: BaseFighter) -> int | None:
        """How many more times it can be used, if there is a limit."""
        held = self.item.held if self.item else None
        if not (uses := self.technique.uses):
            return held
        left = uses - me.spent.count(self.technique.name)
        return left if held is None else min(left, held)


def usables(state: BaseState[Any], me: BaseFighter) -> dict[str, Usable]:
    found = {}
    for name, technique in state.powers.kit(me.sheet).techniques.items():
        found[name] = Usable(technique)
    for item in me.gear:
        if (technique := state.powers_of(me).carried(item)).is_usable:
            found.setdefault(technique.name, Usable(technique, item))
    return found


def why_spent(me: BaseFighter, usable: Usable) -> str:
    name = usable.technique.name
    if (left := usable.left(me)) is not None and left <= 0:
        return f"{name} can be used only {counted(usable.technique.uses or 0, 'time')} in a fight"
    return f"{name} is free only once a turn" if name in me.this_turn else ""


def why_not_usable(state: BaseState[Any], me: BaseFighter, usable: Usable) -> str:
    technique = usable.technique
    return (
        why_spent(me, usable)
        or why_too_dear(me, technique.name, technique.cost)
        or state.power_rules.why_not_now(state, me, technique)
    )


def candidates(state: BaseState[Any], me: FighterT, technique: Technique) -> list[FighterT]:
    """Those at whom it is meant, in range or not. Any bystander may be named besides."""
    if technique.aimed_at == "self":
        return [me]
    if technique.is_hostile:
        foes = state.foes(me)
        if technique.aimed_at == "foes":
            foes += [each for each in state.bystanders(me) if each.side not in ("", me.side)]
        return foes
    side, raises = me.side, technique.heals
    return [
        f for f in state.fighters if f.side == side and (not f.out or (raises and f.can_be_raised))
    ]


def _is_open_to_all(technique: Technique, target: BaseFighter) -> bool:
    is_there = not target.out or (bool(technique.heals) and target.can_be_raised)
    return target.bystander and is_there and technique.aimed_at in ("ally", "foe")


def may_be_named(state: BaseState[Any], me: FighterT, technique: Technique) -> list[FighterT]:
    meant = {each.id: each for each in candidates(state, me, technique)}
    others = (f for f in state.fighters if _is_open_to_all(technique, f) and me.sees(f))
    return list((meant | {each.id: each for each in others}).values())


def why_not_at(state: BaseState[Any], me: BaseFighter, usable: Usable, other: BaseFighter) -> str:
    technique = usable.technique
    if other is me:
        return ""
    if usable.item and not (technique.is_hostile or technique.range):
        return state.power_rules.why_out_of_reach(state, me, other)
    return state.power_rules.why_out_of_range(state, me, other, technique.range)


def in_range(state: BaseState[Any], me: BaseFighter, usable: Usable) -> list[BaseFighter]:
    meant = candidates(state, me, usable.technique)
    return [each for each in meant if not why_not_at(state, me, usable, each)]


def targets_of(
    state: BaseState[Any], me: BaseFighter, usable: Usable, named: int | None
) -> list[BaseFighter]:
    """With nobody named, a help is for oneself, and an attack for whoever is in range."""
    if usable.technique.aimed_at in ("allies", "foes"):
        return in_range(state, me, usable)
    if named is not None:
        return [state.fighters[named]]
    return in_range(state, me, usable) if usable.technique.is_hostile else [me]


class Use(Verb[Any, Any], frozen=True, tag="use"):
    """Use a technique or an item. Its name alone will do."""

    aliases = ("eat",)
    varies = True

    what: str
    target: int | None = None

    @classmethod
    def barred(cls, state: BaseState[Any], me: BaseFighter) -> str:
        return "" if usables(state, me) else f"{me.name} has no technique or item to use"

    @classmethod
    def fields(cls, state: BaseState[Any], me: BaseFighter) -> Iterable[AnyField]:
        options = (
            Option(name, name, why_not_usable(state, me, each), note=_note(me, each))
            for name, each in usables(state, me).items()
        )
        yield OneOf("what", "technique or item", tuple(options))
        anyone = (each for each in state.fighters if me.sees(each) and each.out != REMOVED)
        targets = tuple(target_option(me, each) for each in anyone)
        yield Target("target", "target", targets, optional=True)

    def why_not(self, state: BaseState[Any], me: BaseFighter) -> str:
        usable = usables(state, me)[self.what]
        technique, meant = usable.technique, candidates(state, me, usable.technique)
        if self.target is not None:
            target = state.fighters[self.target]
            if not any(each is target for each in may_be_named(state, me, technique)):
                return _why_not_meant(technique, target)
            return why_not_at(state, me, usable, target)
        if left_to_gather(me, technique):
            return ""
        if not (targets := targets_of(state, me, usable, None)):
            return why_not_at(state, me, usable, meant[0]) if meant else "No opponent is in sight"
        if technique.aimed_at == "foe" and len(targets) > 1:
            return f"Say at whom: {listed((each.name for each in targets), 'or')}"
        return ""

    def pace(self, state: BaseState[Any], me: BaseFighter) -> Takes:
        return usables(state, me)[self.what].technique.pace

    def perform(self, fight: AnyFight, me: BaseFighter) -> None:
        usable = usables(fight.state, me)[self.what]
        if usable.technique.windup and left_to_gather(me, usable.technique):
            gather(fight, me, usable.technique)
        else:
            use(fight, me, usable, targets_of(fight.state, me, usable, self.target))


def _note(me: BaseFighter, usable: Usable) -> str:
    left = "" if (count := usable.left(me)) is None else f" {count:,} left."
    return describe(usable.technique, type(me)) + left


def _why_not_meant(technique: Technique, target: BaseFighter) -> str:
    if target.out:
        return f"{target.name} is {target.out}"
    whom = "an opponent" if technique.is_hostile else "oneself or an ally"
    return f"{technique.name} is for {'oneself' if technique.aimed_at == 'self' else whom}"


def use(fight: AnyFight, me: BaseFighter, usable: Usable, targets: list[BaseFighter]) -> None:
    power_rules, technique = fight.state.power_rules, usable.technique
    is_sure = bool(technique.surprises) and technique.name not in me.spent
    if technique.is_hostile:
        fight.reveal(me)
    _pay(fight, me, usable, targets)
    let_loose(fight, me, technique)
    if not (
        targets := [each for each in targets if not power_rules.launch(fight, me, technique, each)]
    ):
        return
    if technique.aimed_at == "foe" and getattr(fight.state.rules, "teamwork", False):
        fight.push(Incoming(targets[0].id, me.id, technique.name, is_sure))
    else:
        _resolve(fight, me, technique, targets, is_sure=is_sure)


class Endure(Verb[Any, Any], frozen=True, tag="take it"):
    """Face it alone."""

    aliases = ("take", "stand", "no", "pass")
    passive = True


class Aiming(Threatened[Any], frozen=True):
    """An attack that allows no reaction. With teamwork, its target may still call for a shield."""

    verbs: ClassVar[tuple[type[AnyVerb], ...]] = (Endure, Call)

    attacker: int
    name: str

    def asks(self, state: BaseState[Any]) -> bool:
        me = state.fighters[self.who]
        return self.is_live(state) and not me.surprised and bool(self.may_call(state))

    def attacker_id(self, state: BaseState[Any]) -> int:
        return self.attacker

    def prompt(self, state: BaseState[Any]) -> Event:
        me, attacker = state.fighters[self.who], state.fighters[self.attacker]
        return wording("{1} aims {2} at {0}. Does {0} call on an ally?", me, attacker, self.name)

    def is_live(self, state: BaseState[Any]) -> bool:
        return not (state.fighters[self.who].out or state.fighters[self.attacker].out)

    def answer(self, fight: AnyFight, verb: AnyVerb) -> None:
        if verb.free:
            super().answer(fight, verb)
        else:
            self.run(fight)


class Incoming(Aiming, frozen=True, tag="incoming"):
    is_sure: bool = False
    called: bool = False

    def technique(self, state: BaseState[Any]) -> Technique | None:
        """The last of an item is by now only on the sheet."""
        sheet = state.fighters[self.attacker].sheet
        known = (
            *state.powers.kit(sheet).techniques.values(),
            *map(state.powers.for_sheet(sheet).carried, sheet.items),
        )
        return next((each for each in known if each.name == self.name), None)

    def run(self, fight: AnyFight) -> None:
        fighters = fight.state.fighters
        if self.seeks_a_shield(fight):
            return
        if self.is_live(fight.state) and (technique := self.technique(fight.state)):
            me, target = fighters[self.attacker], fighters[self.who]
            _resolve(fight, me, technique, [target], is_sure=self.is_sure)


def _resolve(
    fight: AnyFight,
    me: BaseFighter,
    technique: Technique,
    targets: list[BaseFighter],
    *,
    is_sure: bool,
) -> None:
    roll = "" if is_sure else skill_of(technique.roll)
    mine = fight.system.skill_test(fight, me, roll) if roll else None
    if mine and fight.events is not None:
        fight.detail("{} rolls {}: {}.", me, label(roll), mine)
    for target in targets:
        if not (technique.is_hostile and target.out) and _works(
            fight, me, technique, target, mine, is_sure=is_sure
        ):
            total = mine.total if mine else technique.dv or 0
            behind = pierced(fight.state, me, target) if technique.pierces else []
            land(fight, me, technique, target, total)
            for other in (each for each in behind if each not in targets):
                tell_piercing(fight, me, technique.name, other)
                land(fight, me, technique, other, total)


def _pay(fight: AnyFight, me: BaseFighter, usable: Usable, targets: list[BaseFighter]) -> None:
    technique, name = usable.technique, usable.technique.name
    shout(fight, me, technique)
    me.gain_energy(-(technique.cost or 0))
    more = fight.state.power_rules.pay(fight.state, me, technique)
    if technique.uses or name not in me.spent:
        me.spent += (name,)
    if technique.pace == "free":
        me.this_turn += (name,)
    if usable.item:
        me.give_up(usable.item)
    if fight.events is None:
        return
    one = targets[0] if technique.aimed_at in ("ally", "foe") and targets else None
    fight.tell(
        "{0} uses {1}"
        + (" on {2}" if one not in (None, me) else "")
        + price(me, technique.cost, more),
        *(me, name, one),
        ruling=origin_of(fight, technique),
        deed=facts.Uses(me, one, name, color=color_of(technique.color)),
    )


def _works(
    fight: AnyFight,
    me: BaseFighter,
    technique: Technique,
    target: BaseFighter,
    mine: Test | None,
    *,
    is_sure: bool,
) -> bool:
    """A tie goes to the user. The helpless make no roll."""
    resist = "" if is_sure or (mine and mine.automatic) else skill_of(technique.resist)
    dv, theirs = technique.dv or 0, None
    if resist and not (target.helpless or target.out):
        theirs = fight.system.skill_test(fight, target, resist)
        works = mine.prevails_over(theirs) if mine else not theirs.meets(dv)
    else:
        works = not mine or (mine.meets(dv) if dv else mine.automatic >= 0)
    if fight.events is None:
        return works
    verdict = hit_or_miss(works) if technique.is_hostile else outcome(works)
    if theirs:
        told = "{0} resists with {2}: {3} against {4}. {1}"
        fight.detail(told, target, verdict, label(resist), theirs, mine.total if mine else dv)
    elif mine and dv:
        fight.detail("For {} it must meet {}. {}", target, dv, verdict)
    elif technique.is_hostile or mine:
        fight.detail("Against {}: {}", target, verdict)
    if technique.is_hostile:
        color = color_of(technique.color)
        fight.also(facts.Attacks(me, target, technique.name, works, color, technique.is_ranged))
    return works


def land(
    fight: AnyFight, me: BaseFighter, technique: Technique, target: BaseFighter, roll: int
) -> None:
    power_rules = fight.state.power_rules
    if technique.harm:
        power_rules.strike(fight, me, target, technique)
        if target.out:
            return
    if healing := quantity_of(technique.heals):
        heal(fight, target, healing, me)
    if restoring := quantity_of(technique.restores):
        restore(fight, target, restoring, me)
    power_rules.also_lands(fight, technique, target)
    if technique.lifts:
        lift(fight, target, technique.lifts)
    if technique.gives:
        afflict(fight, target, technique, me, roll)
