"""What the Greater Actions that come from abilities have in common: who has them, and the cost."""

from kiai.kernel.offers import OneOf, Option
from kiai.kernel.powers.telling import announce
from kiai.names import counted
from kiai.systems.combo.abilities import Ability, AbilityKind
from kiai.systems.combo.state import Fight, Fighter, State


def known(state: State, me: Fighter, kind: AbilityKind) -> list[Ability]:
    return [each for each in state.greater_actions(me) if each.kind == kind]


def why_unaffordable(me: Fighter, ability: Ability) -> str:
    if me.charges < ability.charges:
        needed = counted(ability.charges, "charge")
        return f"{ability.name} needs {needed} from Power Up, and {me.name} has {me.charges}"
    if me.ep < ability.ep:
        return f"{ability.name} costs {ability.ep:,} EP, and {me.name} has {me.ep:,}"
    return ""


def ability_field(state: State, me: Fighter, kind: AbilityKind) -> OneOf:
    abilities = known(state, me, kind)
    options = (Option(each.name, each.name, why_unaffordable(me, each)) for each in abilities)
    return OneOf("ability", "ability", tuple(options))


def pay_for(fight: Fight, me: Fighter, ability: Ability) -> None:
    announce(fight, me, ability)
    me.ep -= ability.ep
    me.charges -= ability.charges
