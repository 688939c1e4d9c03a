"""An attack on its way: the defender's question, the rolls, and where the blow lands.

Blasts, grabs, tackles and aimed throws are all kinds of `Attack`, with their own `land`.
"""

from collections.abc import Sequence
from typing import ClassVar, Self

from msgspec.structs import replace

from kiai.kernel import facts
from kiai.kernel.arithmetic import Modifier, total_of
from kiai.kernel.events import Event, Part, hit_or_miss, wording
from kiai.kernel.facts import Deed
from kiai.kernel.powers.teamwork import Call, Threatened
from kiai.kernel.steps import AnyVerb
from kiai.systems.zt.rules.cover import cover, shelter
from kiai.systems.zt.rules.damage import Blow, batter, hurt, in_dice, lose_points, past_armor
from kiai.systems.zt.rules.ki import Deflect, IronSkin
from kiai.systems.zt.rules.reactions import (
    FREE_ACTIONS,
    Counterblast,
    Evade,
    TakeIt,
    caught_off_guard,
    reaction_halvings,
    reaction_modifiers,
    why_no_reaction,
)
from kiai.systems.zt.rules.rolls import AT, roll_at
from kiai.systems.zt.state import Fight, Fighter, State, Thing, Vehicle


class Attack(Threatened[State], frozen=True, kw_only=True, tag="attack"):
    """`who` is the target, which may be a thing. Only a fighter on foot is asked to react."""

    verbs: ClassVar[tuple[type[AnyVerb], ...]] = (
        Evade, Counterblast, Deflect, IronSkin, TakeIt, Call, *FREE_ACTIONS,
    )  # fmt: skip

    attacker: int
    deed: str  # as in "punches"
    skill: str
    blow: Blow
    modifiers: tuple[Modifier, ...] = ()
    unexpected: bool = False
    past_object: bool = False
    others: tuple[int, ...] = ()  # at whom the same attack goes, and who are not struck twice
    name: str = "attack"
    called: bool = False
    ranged: bool = False

    def on(self, state: State, target: int, *, hit: bool) -> Deed:
        attacker = state.fighters[self.attacker]
        return facts.Attacks(attacker, state.target(target), self.name, hit, None, self.ranged)

    def launched(self, fight: Fight, *, through: bool = False) -> Self | None:
        """Start the attack. Returns it as it reaches the target: None if a wall stops it."""
        state = fight.state
        me, attack = state.fighters[self.attacker], self
        me.foe = self.who
        if me.hidden:
            fight.reveal(me)
            attack = replace(attack, unexpected=True)
        if through and (wall := shelter(state, state.target(self.who))):
            deed = self.on(state, wall.id, hit=True)
            fight.tell(
                "{} {} straight at {}.", me, self.deed, wall, ruling="through-cover", deed=deed
            )
            if not (dice := batter(fight, wall, self.blow)):
                return None
            fight.detail("That leaves {} for {}.", in_dice(dice), state.target(self.who))
            attack = replace(attack, blow=replace(self.blow, dice=dice), past_object=True)
        return attack

    def launch(self, fight: Fight, *, through: bool = False) -> None:
        if attack := self.launched(fight, through=through):
            fight.push(attack)

    # The question

    def is_moot(self, state: State) -> bool:
        target = state.target(self.who)
        return bool(target.out or target.aloft or state.fighters[self.attacker].out)

    def asks(self, state: State) -> bool:
        if self.who < 0 or self.is_moot(state):
            return False
        me = state.fighters[self.who]
        return me.vehicle is None and not why_no_reaction(state, me)

    def prompt(self, state: State) -> Event:
        attacker, me = state.fighters[self.attacker], state.fighters[self.who]
        return wording("{0} {1}. How does {2} react?", attacker, self.deed, me)

    def bars(self, state: State, verb: type[AnyVerb]) -> str:
        if verb is Counterblast:
            return "Only a blast can be met with a counterblast"
        if verb in (Deflect, IronSkin) and (reasons := self.off_guard(state)):
            return f"Defend cannot be used against this attack ({', '.join(reasons)})"
        return ""

    def is_live(self, state: State) -> bool:
        return not self.is_moot(state)

    def attacker_id(self, state: State) -> int:
        return self.attacker

    def off_guard(self, state: State) -> list[str]:
        me, attacker = state.fighters[self.who], state.fighters[self.attacker]
        return caught_off_guard(state, me, attacker, unexpected=self.unexpected)

    def answer(self, fight: Fight, verb: AnyVerb) -> None:
        me = fight.state.fighters[self.who]
        if verb.free:
            super().answer(fight, verb)
        elif isinstance(verb, TakeIt):
            self.resolve(fight, self.unopposed(fight, "who does not react"))
        elif isinstance(verb, Deflect):
            halvings = self.halvings(fight.state, me)
            verb.perform(fight, me, "reaction", reaction_modifiers(me), halvings)
            self.resolve(fight, self.unopposed(fight, "who defends"))
        elif isinstance(verb, IronSkin):
            verb.perform(fight, me)
            self.resolve(fight, self.unopposed(fight, "who defends"))
        else:
            self.resolve(fight, self.opposed(fight, me, self.reaction_skill()))

    def run(self, fight: Fight) -> None:
        state = fight.state
        if self.is_moot(state):
            self.miss(fight)
            return
        if self.seeks_a_shield(fight):
            return
        target = state.target(self.who)
        if vehicle := _vehicle_of(state, target):
            self.resolve(fight, self._against_pilot(fight, vehicle))
        elif isinstance(target, Fighter):
            self.resolve(fight, self.unopposed(fight, f"who is {why_no_reaction(state, target)}"))
        else:
            self.resolve(fight, self.unopposed(fight, "which cannot react"))

    # The rolls

    def reaction_skill(self) -> str:
        return "evasion"

    def cover(self, state: State) -> tuple[Modifier, ...]:
        return cover(state, state.target(self.who), past_object=self.past_object)

    def halvings(self, state: State, me: Fighter) -> Sequence[str]:
        """What halves this reaction. It uses up a feint."""
        attacker = state.fighters[self.attacker]
        reasons = reaction_halvings(state, me, attacker, unexpected=self.unexpected)
        if self.attacker in me.feinted_by:
            me.feinted_by = tuple(id for id in me.feinted_by if id != self.attacker)
        return reasons

    def roll(self, fight: Fight) -> AT:
        attacker = fight.state.fighters[self.attacker]
        roll = roll_at(fight, attacker, "attack", self.skill, self.modifiers)
        attacker.aimed = roll.total
        return roll

    def react(
        self, fight: Fight, me: Fighter, skill: str, modifiers: tuple[Modifier, ...] = ()
    ) -> AT:
        state = fight.state
        modifiers += reaction_modifiers(me)
        halvings = self.halvings(state, me)
        return roll_at(
            fight, me, "reaction", skill, modifiers, halvings, self.cover(state),
            can_backfire=skill == "power",
        )  # fmt: skip

    def opposed(
        self, fight: Fight, me: Fighter, skill: str, modifiers: tuple[Modifier, ...] = ()
    ) -> bool:
        attack = self.roll(fight)
        if attack.automatic:
            return self.tell_triple(fight, attack)
        reaction = self.react(fight, me, skill, modifiers)
        hit = attack.prevails_over(reaction)
        self.tell_rolls(fight, attack, me, skill, reaction, hit_or_miss(hit), hit=hit)
        return hit

    def unopposed(self, fight: Fight, why: str) -> bool:
        """With no reaction roll, the DV is the cover alone."""
        attack = self.roll(fight)
        if attack.automatic:
            return self.tell_triple(fight, attack)
        state = fight.state
        modifiers = self.cover(state)
        dv = total_of(modifiers)
        hit = attack.meets(dv)
        if fight.events is not None:
            named = " + ".join(f"{amount} {label}" for amount, label in modifiers) or "no cover"
            fight.tell(
                "{} {}: {} against {}, {}, at DV {} ({}). {}",
                *(state.fighters[self.attacker], self.deed, attack, state.target(self.who), why),
                *(dv, named, hit_or_miss(hit)),
                deed=self.on(state, self.who, hit=hit),
            )
        return hit

    def _against_pilot(self, fight: Fight, vehicle: Vehicle) -> bool:
        state = fight.state
        if vehicle.pilot is None:
            return self.unopposed(fight, "with nobody at the controls")
        pilot = state.fighters[vehicle.pilot]
        if reason := why_no_reaction(state, pilot):
            return self.unopposed(fight, f"whose pilot is {reason}")
        fight.reveal(pilot)
        return self.opposed(fight, pilot, "control", ((vehicle.mv, "MV"),))

    def tell_triple(self, fight: Fight, attack: AT) -> bool:
        state, hit = fight.state, attack.automatic > 0
        attacker, target = state.fighters[self.attacker], state.target(self.who)
        fight.tell(
            "{} {}: {} against {}. {}",
            *(attacker, self.deed, attack, target, hit_or_miss(hit)),
            deed=self.on(state, self.who, hit=hit),
        )
        return hit

    def tell_rolls(
        self,
        fight: Fight,
        attack: AT,
        me: Fighter,
        skill: str,
        reaction: AT,
        result: Part,
        *,
        hit: bool,
    ) -> None:
        if fight.events is None:
            return
        state = fight.state
        rolls = None if reaction.automatic else (attack.total, reaction.total)
        # A pilot rolls for the vehicle and for all who are in it, so the target needs naming.
        deed = "{0} {1}" if me.vehicle is None else "{0} {1} at {7}"
        fight.tell(
            deed + ": {2} against {3}'s {4} {5}. {6}",
            *(state.fighters[self.attacker], self.deed, attack),
            *(me, skill.title(), reaction, result, state.target(self.who)),
            ruling="halvings-stack" if reaction.halved_twice_over else "",
            deed=replace(self.on(state, self.who, hit=hit), rolls=rolls),
        )

    # The result

    def resolve(self, fight: Fight, hit: bool) -> None:
        if hit:
            self.land(fight)
        else:
            self.miss(fight)

    def land(self, fight: Fight) -> None:
        target = fight.state.target(self.who)
        if isinstance(target, Thing):
            self._break_through(fight, target)
        else:
            strike(fight, target, self.blow)

    def _break_through(self, fight: Fight, thing: Thing) -> None:
        """What a thing cannot stop goes on to those behind it."""
        spared = (self.attacker, *self.others)
        behind = [f for f in fight.state.standing() if f.behind == thing.id and f.id not in spared]
        if dice := batter(fight, thing, self.blow):
            for fighter in behind:
                fight.detail(
                    "That leaves {} for {}.", in_dice(dice), fighter, ruling="through-cover"
                )
            blow = replace(self.blow, dice=dice)
            fight.push_in_order(*(self.going_on(each.id, blow) for each in behind))

    def going_on(self, who: int, blow: Blow) -> "Attack":
        return replace(self, who=who, blow=blow, past_object=True)

    def miss(self, fight: Fight) -> None:
        """What happens when the attack misses, or its target has gone."""


def _vehicle_of(state: State, target: Fighter | Thing) -> Vehicle | None:
    if isinstance(target, Fighter):
        return None if target.vehicle is None else state.vehicle(target.vehicle)
    return target if isinstance(target, Vehicle) else None


def strike(fight: Fight, target: Fighter, blow: Blow) -> None:
    """What passes a rider's Armor goes to them or to the vehicle."""
    if not (vehicle := _vehicle_of(fight.state, target)):
        hurt(fight, target, blow)
    elif dice := past_armor(fight, vehicle, blow.dice, blow.by):
        luck = fight.roll(target, "rider or vehicle", 1)
        struck = target if luck.total <= 3 else vehicle
        fight.detail("The rider on 1-3, the vehicle on 4-6: {}. It strikes {}.", luck, struck)
        if struck is target:
            hurt(fight, target, replace(blow, dice=dice))
        else:
            lose_points(fight, vehicle, dice, blow.by)
