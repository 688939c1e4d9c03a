"""Fireball's answers as a newcomer is helped with them."""

from collections.abc import Mapping
from typing import ClassVar

from msgspec.structs import replace

from kiai.contract.coach import Coach
from kiai.contract.duties import duty_of
from kiai.kernel.steps import AnyVerb
from kiai.systems.fireball.rules import attacks, battles, turns
from kiai.systems.fireball.rules.specials import ChargeSpecial
from kiai.systems.fireball.state import Fighter, State

_BLOWS_TO_FALL = 4


class FireballCoach(Coach[State, Fighter]):
    openers: ClassVar[Mapping[type[AnyVerb], str]] = {turns.TakeOff: "take off", turns.Land: "land"}
    gathering = turns.GatherKi()
    reasons: ClassVar[Mapping[type[AnyVerb], str]] = {
        turns.GatherKi: "specials need ki",
        ChargeSpecial: "the next stage is worth the wait",
        attacks.Dodge: "it could stop it all",
        attacks.Aura: "it cannot fail",
        attacks.FireBack: "yours could beat theirs",
        attacks.TakeIt: "a defense would cost more than it saves",
        attacks.Punish: "it cannot miss",
        battles.SetLimit: "enough to try, with some ki kept back",
        battles.Bid: "each ki adds damage",
        battles.Hold: "the ki is better kept",
    }

    def advised(self, state: State, verb: AnyVerb) -> AnyVerb:
        """A limit settles in one answer what bids would take many to."""
        battle = state.next_step(battles.KiBattle)
        if not (battle and isinstance(verb, battles.Bid | battles.SetLimit)) or battle.last:
            return verb
        return battles.SetLimit(verb.ki) if verb.ki else battles.Hold()

    def guess(self, state: State, me: Fighter, foes: list[Fighter]) -> None:
        defense = state.next_step(attacks.Defense)
        if defense and (attack := defense.attack).bonuses:
            foe = state.fighters[attack.attacker]
            # Ki that is kept is no use to one who need only last, so they fear the worst.
            feared = me.max_hp // _BLOWS_TO_FALL if duty_of(state, me).purpose.has_time else 0
            bonus = max(foe.hth_bonus, feared) if foe.shown_bonus is None else foe.shown_bonus
            attack = replace(attack, bonuses=((bonus * attack.heft, ""),))
            state.stack[-1] = replace(defense, attack=attack)
