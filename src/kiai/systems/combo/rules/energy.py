"""Energy: attacking with it, and getting it back."""

from collections.abc import Iterable

from kiai.kernel import facts
from kiai.kernel.arithmetic import Modifier
from kiai.kernel.common_verbs import target_option
from kiai.kernel.dice import Test
from kiai.kernel.events import hit_or_miss
from kiai.kernel.offers import AnyField, Number, Target
from kiai.kernel.powers.conditions import afflict
from kiai.kernel.powers.entries import color_of
from kiai.kernel.powers.set_pieces import pierced, tell_piercing
from kiai.kernel.powers.techniques import Aiming
from kiai.kernel.scenes.zones import shove
from kiai.names import counted
from kiai.systems.combo.abilities import MAX_CHARGES, Ability
from kiai.systems.combo.rules.damage import Damage, fall_if_beaten, wound
from kiai.systems.combo.rules.greater import ability_field, known, pay_for
from kiai.systems.combo.rules.grid import distance
from kiai.systems.combo.rules.pools import DicePool, pool_for, roll_pool, with_ability
from kiai.systems.combo.state import Fight, Fighter, State, Verb

MAX_DEGREES = 4
MARGIN_PER_DEGREE = 5


def reach(me: Fighter) -> int:
    return 5 * me.chi


def degrees(margin: int) -> int:
    return min(MAX_DEGREES, 1 + margin // MARGIN_PER_DEGREE)


def energy_pool(me: Fighter, ability: Ability | None) -> DicePool:
    return with_ability(DicePool(me.chi, me.sheet.energy_attack), me, ability)


def _sum_of_power(chi: int, ep: int, *, as_ability: bool) -> str:
    """An ability strikes as an Energy Attack with all the EP that Chi allows, whatever it costs."""
    return f"(Chi {chi} + {ep} {'at full power' if as_ability else 'EP'})"


def energy_damage(
    me: Fighter, target: Fighter, ep: int, degrees: int, ability: Ability | None
) -> Damage:
    factors: tuple[Modifier, ...] = (
        (me.chi + ep, _sum_of_power(me.chi, ep, as_ability=ability is not None)),
        (degrees, "degree" if degrees == 1 else "degrees"),
    )
    if ability and ability.damage_times > 1:
        factors += ((ability.damage_times, ability.name),)
    tough = 0 if ability and ability.ignores_tough else target.tough
    return Damage(factors, (*me.modifiers("damage"), (-tough, "Tough")))


def why_out_of_range(state: State, me: Fighter, target: Fighter) -> str:
    if (away := distance(state, me.at, target.at)) > reach(me):
        return f"{target.name} is {away:,} spaces away; {me.name}'s energy reaches {reach(me)}"
    return ""


def _target_field(state: State, me: Fighter) -> Target:
    options = (target_option(me, o, why_out_of_range(state, me, o)) for o in state.others(me))
    return Target("target", "target", tuple(options))


def _attack(fight: Fight, me: Fighter, target: Fighter, ep: int, ability: Ability | None) -> None:
    fight.reveal(me)
    if fight.state.rules.teamwork:
        fight.push(
            Targeted(target.id, me.id, ability.name if ability else "an Energy Attack", ep, ability)
        )
    else:
        _resolve(fight, me, target, ep, ability)


class Targeted(Aiming, frozen=True, tag="targeted"):
    ep: int
    ability: Ability | None = None
    called: bool = False

    def run(self, fight: Fight) -> None:
        if self.is_live(fight.state) and not self.seeks_a_shield(fight):
            fighters = fight.state.fighters
            _resolve(fight, fighters[self.attacker], fighters[self.who], self.ep, self.ability)


def _resolve(fight: Fight, me: Fighter, target: Fighter, ep: int, ability: Ability | None) -> None:
    test = roll_pool(fight, me, "energy", energy_pool(me, ability))
    defense = 0 if target.helpless else target.energy_defense
    if fight.events is not None:
        _tell_of_the_shot(fight, me, target, ep, ability, test, defense)
    if test.meets(defense):
        behind = pierced(fight.state, me, target) if ability and ability.pierces else ()
        for each in (target, *behind):
            if ability and each is not target:
                tell_piercing(fight, me, ability.name, each)
            damage = energy_damage(me, each, ep, degrees(test.total - defense), ability)
            dealt = wound(fight, each, damage, me, "energy-damage")
            fall_if_beaten(fight, each)
            shove(fight, each, me, dealt)
            if ability and ability.gives and dealt:
                afflict(fight, each, ability, me, test.total)


def _tell_of_the_shot(
    fight: Fight,
    me: Fighter,
    target: Fighter,
    ep: int,
    ability: Ability | None,
    test: Test,
    defense: int,
) -> None:
    hit = test.meets(defense)
    name, color = (ability.name, color_of(ability.color)) if ability else ("Energy Attack", None)
    fight.tell(
        "{0} fires {1} for {2} EP{0:ep}: {3} against {4}'s Energy Defense {5}. {6}",
        *(me, ability.name if ability else "an Energy Attack", ability.ep if ability else ep),
        *(test, target, defense, hit_or_miss(hit)),
        ruling="greater-actions" if ability else "",
        deed=facts.Attacks(me, target, name, hit, color, True, (test.total, defense)),
    )


class EnergyAttack(Verb, frozen=True, tag="blast"):
    """An Energy Attack: Chi against Energy Defense. Each EP adds to the damage."""

    aliases = ("energy attack", "energy", "fire")

    target: int
    ep: int = 1

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        if not me.sheet.energy_attack:
            return f"{me.name} lacks the Energy Attack Specialty"
        return "" if me.ep else f"An Energy Attack costs at least 1 EP, and {me.name} has none"

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        chi = me.chi
        limit = f"{me.name}'s Chi is {chi}" if chi <= me.ep else f"{me.name} has {me.ep:,} EP"
        yield _target_field(state, me)
        yield Number("ep", "EP", 1, min(chi, me.ep), 1, limit)

    def perform(self, fight: Fight, me: Fighter) -> None:
        me.ep -= self.ep
        _attack(fight, me, fight.state.fighters[self.target], self.ep, None)


class Unleash(Verb, frozen=True, tag="unleash"):
    """A Greater Action: an energy ability, such as the Kamehameha."""

    ability: str
    target: int

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        return "" if known(state, me, "energy") else f"{me.name} has no energy ability"

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        yield ability_field(state, me, "energy")
        yield _target_field(state, me)

    def perform(self, fight: Fight, me: Fighter) -> None:
        ability = fight.state.ability(me, self.ability)
        pay_for(fight, me, ability)
        _attack(fight, me, fight.state.fighters[self.target], me.chi, ability)


def power_up_ep(me: Fighter) -> int:
    return me.sheet.inner_fire + me.sheet.power_up


def _regain(me: Fighter, ep: int) -> None:
    me.ep = min(me.max_ep, me.ep + max(0, ep))


class PowerUp(Verb, frozen=True, tag="power up"):
    """Gain a charge, of which you can hold two, and EP equal to Inner Fire + Power Up."""

    aliases = ("charge",)

    def perform(self, fight: Fight, me: Fighter) -> None:
        ep = power_up_ep(me)
        fight.reveal(me)
        _regain(me, ep)
        me.charges = min(MAX_CHARGES, me.charges + 1)
        if fight.events is not None:
            held = counted(me.charges, "charge")
            # The true gain would tell opponents how near the maximum this fighter's EP is.
            told = "{0} powers up, regains up to {1} EP and holds {2}.{0:ep}"
            fight.tell(told, me, ep, held, ruling="power-up", deed=facts.Charges(me))


class Meditate(Verb, frozen=True, tag="meditate"):
    """A Greater Action: roll Inner Fire (Meditation), and get that much EP back."""

    def perform(self, fight: Fight, me: Fighter) -> None:
        test = roll_pool(fight, me, "meditation", pool_for(me, "meditation"))
        _regain(me, test.total)
        fight.tell("{0} meditates: {1} EP.{0:ep}", me, test, ruling="meditate")
