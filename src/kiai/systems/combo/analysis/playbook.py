"""Combo's verbs as a player is shown them."""

from collections.abc import Collection, Mapping
from typing import ClassVar

from kiai.contract.playbook import Caption, Group, Playbook, costs, energy, penalties
from kiai.kernel.steps import AnyVerb
from kiai.names import counted
from kiai.systems.combo.abilities import Ability
from kiai.systems.combo.rules.energy import EnergyAttack, Meditate, PowerUp, Unleash, power_up_ep
from kiai.systems.combo.rules.engaging import Engage, Join, Rush, Stand
from kiai.systems.combo.rules.exchange import UseMastery, mastery_cost
from kiai.systems.combo.rules.movement import Move
from kiai.systems.combo.rules.multiform import Rejoin, Split
from kiai.systems.combo.state import Fighter, State


def _ability(me: Fighter, ability: Ability, does: str) -> Caption:
    charges = counted(ability.charges, "charge") if ability.charges else ""
    return Caption(ability.name, costs(energy(me, ability.ep), charges), does)


class ComboPlaybook(Playbook[State, Fighter]):
    groups: ClassVar[Mapping[Group, Collection[type[AnyVerb]]]] = {
        "attack": (Engage, EnergyAttack, Unleash, Rush),
        "ki": (PowerUp, Meditate, Split, Rejoin),
        "move": (Move,),
    }
    naming: ClassVar[Mapping[type[AnyVerb], str]] = dict.fromkeys((Unleash, Rush, Split), "ability")

    def against(self, state: State, me: Fighter, verb: AnyVerb) -> str:
        if isinstance(verb, Engage | Rush | Stand | Join):
            return penalties(me.modifiers("fighting"))
        return penalties(me.modifiers("energy")) if isinstance(verb, EnergyAttack | Unleash) else ""

    def caption(self, state: State, me: Fighter, verb: AnyVerb) -> Caption:
        blow = f"{me.physical_damage:,} damage a blow"
        match verb:
            case Engage(int(target)) if state.fighters[target].bystander:  # there may be nobody
                return Caption(does=blow)
            case Engage():
                return Caption(does=f"{blow}; they hit back")
            case EnergyAttack():
                return Caption(
                    cost=energy(me, verb.ep), does=f"{me.chi + verb.ep:,} damage a degree"
                )
            case Unleash():
                ability = state.ability(me, verb.ability)
                return _ability(
                    me, ability, f"{2 * me.chi * ability.damage_times:,} damage a degree"
                )
            case Rush():
                return _ability(me, state.ability(me, verb.ability), blow)
            case Split():
                return _ability(me, state.ability(me, verb.ability), f"{verb.bodies} bodies")
            case PowerUp():
                return Caption(does=f"gain a charge and {power_up_ep(me):,} EP")
            case UseMastery():
                return Caption(cost=energy(me, mastery_cost(me)))
        return super().caption(state, me, verb)
