"""An attack on its way: the cheap shot, the target's answer, and the damage."""

from collections.abc import Iterable
from typing import Self

from msgspec.structs import replace

from kiai.kernel import facts
from kiai.kernel.arithmetic import Modifier
from kiai.kernel.events import Event, Part, hit_or_miss, wording
from kiai.kernel.offers import AnyField, Flag, Number, OneOf, Option
from kiai.kernel.powers.entries import color_of
from kiai.kernel.powers.quantities import Formula
from kiai.kernel.powers.teamwork import Call, Threatened
from kiai.kernel.steps import AnyVerb, Question, Step
from kiai.names import counted
from kiai.systems.fireball.rules import battles
from kiai.systems.fireball.rules.charges import (
    build,
    built,
    has_a_special_ready,
    highest_affordable,
    release,
    special_field,
    why_cannot_fire,
    why_no_special,
    why_unaffordable,
)
from kiai.systems.fireball.rules.rolls import land_blow, price, roll_d20, roll_damage
from kiai.systems.fireball.rules.strikes import Attack, Strike, roll_strike
from kiai.systems.fireball.sheets import AURA, TELEPORT, Special
from kiai.systems.fireball.state import Charge, Fight, Fighter, State, Verb

SPECIAL_DODGE: Modifier = (-4, "special attack")
TELEPORT_COST = 10
TELEPORT_BONUS: Modifier = (2, TELEPORT)
STOPPED_PER_KI = 5

_DODGED = Part("Dodged.", "failure")


def launch(fight: Fight, attack: Attack) -> None:
    """The target of a special answers before any dice. Anyone else sees the strike first."""
    if attack.special:
        fight.push(Defense(attack.target, attack))
    elif fight.state.fighters[attack.target].charge:
        fight.push_in_order(CheapShot(attack.target, attack), Swing(attack))
    else:
        fight.push(Swing(attack))


def teleport_field(me: Fighter) -> Iterable[Flag]:
    if not me.lacks(TELEPORT):
        yield Flag("teleport", f"{TELEPORT}: +{TELEPORT_BONUS[0]} for {TELEPORT_COST} ki")


def teleport(fight: Fight, me: Fighter) -> Modifier:
    me.pay(TELEPORT_COST)
    fight.detail("{0} uses {1}" + price(TELEPORT_COST), me, TELEPORT)
    return TELEPORT_BONUS


class Punish(Verb, frozen=True, tag="blast"):
    """Blast the attacker with all that you have built up. It cannot miss."""

    aliases = ("fire", "yes")


class KeepCharging(Verb, frozen=True, tag="hold"):
    """Keep the charge, and let the attack come."""

    passive = True
    aliases = ("keep", "keep charging", "no", "pass")


class CheapShot(Question[State], frozen=True, tag="cheap shot"):
    verbs = (Punish, KeepCharging)

    attack: Attack

    def asks(self, state: State) -> bool:
        me = state.fighters[self.who]
        return bool(me.charge) and not (self.attack.is_off(state) or me.why_barred(Punish))

    def prompt(self, state: State) -> Event:
        me, attacker = state.fighters[self.who], state.fighters[self.attack.attacker]
        assert me.charge
        return wording(
            "A cheap shot! Does {} blast {} first, for {}?", me, attacker, me.charge.damage
        )

    def answer(self, fight: Fight, verb: AnyVerb) -> None:
        me, attacker = fight.state.fighters[self.who], fight.state.fighters[self.attack.attacker]
        if isinstance(verb, KeepCharging):
            fight.detail("{} keeps charging.", me)
            return
        fight.reveal(me)
        charge = release(fight, me)
        roll = roll_damage(fight, me, charge.damage)
        fight.tell("A cheap shot! {} blasts {} first with {}: {}.", me, attacker, charge, roll)
        color = color_of(charge.special.color)
        fight.also(facts.Attacks(me, attacker, charge.special.name, True, color, ranged=True))
        land_blow(fight, attacker, roll.total, me, charge.special)


class Swing(Step[State], frozen=True, tag="swing"):
    attack: Attack

    def run(self, fight: Fight) -> None:
        if not self.attack.is_off(fight.state) and (strike := roll_strike(fight, self.attack)):
            fight.push(Defense(self.attack.target, self.attack, strike))


def _land(fight: Fight, attack: Attack, strike: Strike, stopped: int = 0) -> None:
    me, target = fight.state.fighters[attack.attacker], fight.state.fighters[attack.target]
    damage = attack.damage
    if attack.blows:
        blows = fight.roll(me, "blows", attack.blows)
        fight.detail("Hits: {}.", blows, deed=attack.roll(fight.state, "blows"))
        damage = Formula(dice=blows.total, sides=damage.sides)
    roll = roll_damage(fight, me, damage, attack.bonuses)
    total = roll.total * strike.multiplier
    if attack.bonuses and not (me.hidden or target.hidden):
        me.shown_bonus = attack.bonuses[0][0] // attack.heft  # the rest are not their own
    if fight.events is not None:
        template = "Damage: {0}" + (", doubled: {1}" if strike.critical else "")
        template += ", less {2} {3}." if stopped else "."
        fight.detail(template, roll, total, stopped, AURA, deed=attack.roll(fight.state, "damage"))
    source = attack.special.special if attack.special else attack.source
    land_blow(fight, target, total - stopped, me, source, strike.total, thrown=attack.throws)


class Dodge(Verb, frozen=True, tag="dodge"):
    """Roll to dodge. A tie goes to you, and a special attack is at -4."""

    aliases = ("evade",)

    teleport: bool = False

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        if state.rules.dodge_costs_action and not me.actions_left:
            return f"A dodge costs an action, and {me.name} has none left"
        return ""

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        return teleport_field(me)

    def why_not(self, state: State, me: Fighter) -> str:
        return me.cannot_pay(TELEPORT, TELEPORT_COST * self.teleport)


class Aura(Verb, frozen=True, tag="aura"):
    """In place of a dodge, raise an Aura of Protection: each ki stops 5 damage."""

    aliases = ("aura of protection", "shield")

    ki: int

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return me.lacks(AURA) or me.cannot_pay("The least aura", 1)

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        yield Number("ki", "ki", 1, me.ki_limit, limit=me.ki_limit_reason)


def reply_stages(me: Fighter, special: Special, fired: Charge) -> range:
    """The stages at which `me` may fire this back, and can pay for."""
    so_far = built(me, special)
    highest = max(so_far, min(fired.stage, highest_affordable(me, special)))
    return range(so_far or 1, highest + 1)


class FireBack(Verb, frozen=True, tag="fire back"):
    """Meet it with your own special, charged at once up to their stage: a ki battle."""

    aliases = ("fire", "counter", "blast")

    special: str
    stage: int | None = None

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return why_no_special(me)

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        specials = me.sheet.specials
        stages = range(1, max((len(special.stages) for special in specials), default=0) + 1)
        yield special_field(me, [why_cannot_fire(me, special) for special in specials])
        yield OneOf("stage", "stage", tuple(Option(n, str(n)) for n in stages), optional=True)

    def why_not(self, state: State, me: Fighter) -> str:
        special, fired = me.special(self.special), state.asking(Defense).attack.special
        assert fired
        if self.stage is None or self.stage in reply_stages(me, special, fired):
            return ""
        if self.stage < built(me, special):
            return f"{me.name} has already built {me.charge}"
        if self.stage > len(special.stages):
            return f"{special.name} has only {counted(len(special.stages), 'stage')}"
        if self.stage > fired.stage:
            return f"A reply is charged at once only up to the attacker's stage, {fired.stage}"
        return why_unaffordable(me, special, self.stage)


class TakeIt(Verb, frozen=True, tag="take it"):
    """Make no defense."""

    passive = True
    aliases = ("take", "none", "pass")


class Defense(Threatened[State], frozen=True, tag="defense"):
    """A dodge that costs nothing, with nothing else to choose, is rolled without asking."""

    verbs = (Dodge, FireBack, Aura, TakeIt, Call)

    attack: Attack
    strike: Strike | None = None
    called: bool = False

    def asks(self, state: State) -> bool:
        me = state.fighters[self.who]
        if me.surprised or me.helpless or self.attack.is_off(state):
            return False
        if self.attack.special and has_a_special_ready(me):
            return True
        if state.rules.teamwork and self.may_call(state):
            return True
        powers = me.sheet.all_powers
        if AURA in powers and me.ki:
            return True
        if state.rules.dodge_costs_action:
            return me.actions_left > 0
        return TELEPORT in powers and me.ki >= TELEPORT_COST

    def might_ask(self, state: State) -> bool:
        me = state.fighters[self.who]
        if me.surprised or me.helpless or self.attack.is_off(state):
            return False
        powers = me.sheet.all_powers
        may_teleport = TELEPORT in powers and not Dodge.barred(state, me)
        return bool(self.attack.special and me.sheet.specials) or AURA in powers or may_teleport

    def prompt(self, state: State) -> Event:
        me, attacker = state.fighters[self.who], state.fighters[self.attack.attacker]
        if special := self.attack.special:
            coming = f"{special}, {special.damage}"
        else:
            assert self.strike
            struck = "a natural 20" if self.strike.critical else f"{self.strike.total:,}"
            coming = f"{self.attack.name}, which struck {struck}"
        return wording("How does {} meet {}'s {}?", me, attacker, coming)

    def default(self, state: State) -> AnyVerb:
        me = state.fighters[self.who]
        return TakeIt() if me.surprised or Dodge.barred(state, me) else Dodge()

    def bars(self, state: State, verb: type[AnyVerb]) -> str:
        if verb is FireBack and not self.attack.special:
            return "Only a special attack can be met by firing back"
        return ""

    def is_live(self, state: State) -> bool:
        return not self.attack.is_off(state)

    def attacker_id(self, state: State) -> int:
        return self.attack.attacker

    def helped(self, fight: Fight, ally: Fighter, energy: int) -> Self:
        return replace(self, who=ally.id, attack=replace(self.attack, target=ally.id))

    def run(self, fight: Fight) -> None:
        if self.attack.is_off(fight.state):
            missed = self.attack.result(fight.state, hit=False)
            fight.detail("The attack comes to nothing.", ruling="breaking-off", deed=missed)
        elif not (me := fight.state.fighters[self.who]).bystander:
            self.answer(fight, (self.fallback if me.effects else self.default)(fight.state))
        elif not self.seeks_a_shield(fight):
            self.answer(fight, TakeIt())

    def answer(self, fight: Fight, verb: AnyVerb) -> None:
        me, attack = fight.state.fighters[self.who], self.attack
        if verb.free:
            super().answer(fight, verb)
        elif isinstance(verb, FireBack):
            _fire_back(fight, me, attack, verb)
        elif not (strike := self.strike or roll_strike(fight, attack)):
            return
        elif isinstance(verb, Dodge):
            if not _dodges(fight, me, attack, strike, teleports=verb.teleport):
                _land(fight, attack, strike)
        elif isinstance(verb, Aura):
            me.pay(verb.ki)
            fight.detail(
                "{0} raises an {1}" + price(verb.ki),
                me,
                AURA,
                deed=attack.result(fight.state, hit=True),
            )
            _land(fight, attack, strike, verb.ki * STOPPED_PER_KI)
        else:
            _stand_still(fight, me, attack)
            _land(fight, attack, strike)


def _stand_still(fight: Fight, me: Fighter, attack: Attack) -> None:
    if me.surprised:
        how, ruling = "is surprised, and cannot", "surprise"
    elif me.why_barred(Dodge):
        how, ruling = "is unable to", ""
    elif Dodge.barred(fight.state, me):
        how, ruling = "has no action left with which to", "dodge-costs-action"
    else:
        how, ruling = "does not", ""
    hit = attack.result(fight.state, hit=True)
    fight.detail("{} {} dodge. {}", me, how, hit_or_miss(True), ruling=ruling, deed=hit)


def _dodges(fight: Fight, me: Fighter, attack: Attack, strike: Strike, *, teleports: bool) -> bool:
    costs = fight.state.rules.dodge_costs_action
    me.actions_left -= costs
    modifiers: tuple[Modifier, ...] = ((me.sheet.dodge_bonus, "dodge"),)
    if attack.special:
        modifiers += (SPECIAL_DODGE,)
    if teleports:
        modifiers += (teleport(fight, me),)
    roll = roll_d20(fight, me, "dodge", modifiers)
    dodged = strike.is_dodged(roll.face, roll.total)
    if fight.events is not None:
        against = "a natural 20" if strike.critical else strike.total
        fight.detail(
            "{}'s dodge: {} against {}. {}",
            *(me, roll, against, _DODGED if dodged else hit_or_miss(True)),
            ruling="strike" if roll.total == against else "dodge-costs-action" if costs else "",
            deed=replace(
                attack.result(fight.state, hit=not dodged), rolls=(strike.total, roll.total)
            ),
        )
    return dodged


def _fire_back(fight: Fight, me: Fighter, attack: Attack, verb: FireBack) -> None:
    assert attack.special
    special = me.special(verb.special)
    fight.reveal(me)
    cost = build(fight, me, special, verb.stage or reply_stages(me, special, attack.special)[-1])
    reply = release(fight, me)
    attacker = fight.state.fighters[attack.attacker]
    if fight.events is not None:
        told = "A ki battle! {0} fires back with {1}, {2}" + price(cost)
        fight.tell(told, me, reply, reply.damage)
        fight.also(facts.Clashes(attacker, me, battles.KI_BATTLE))
    battles.begin(fight, attacker, attack.special, me, reply)
