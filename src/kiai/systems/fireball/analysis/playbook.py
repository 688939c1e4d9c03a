"""Fireball's verbs as a player is shown them."""

from collections.abc import Collection, Mapping
from typing import ClassVar

from msgspec.structs import replace

from kiai.contract.playbook import Caption, Group, Playbook, costs, energy, penalties
from kiai.kernel.arithmetic import total_of
from kiai.kernel.steps import AnyVerb
from kiai.systems.fireball.rules import attacks, battles, moves, turns
from kiai.systems.fireball.rules.charges import built, cost_to_reach
from kiai.systems.fireball.rules.specials import ChargeSpecial, FireSpecial
from kiai.systems.fireball.sheets import Special
from kiai.systems.fireball.state import Charge, Fighter, State


def _teleport(verb: AnyVerb) -> int:
    return attacks.TELEPORT_COST * getattr(verb, "teleport", False)


def _move(me: Fighter, move: moves.Move) -> Caption:
    sheet, stm = me.sheet, me.stm_for(move.stm_cost)
    dice = move.damage(sheet)
    bonus = total_of(move.bonuses(sheet))
    blows = move.blows(sheet)
    does = f"{blows}d6 times {dice}" if blows else str(replace(dice, plus=dice.plus + bonus))
    does += " damage" if not blows and not dice.dice else ""
    spent = energy(me, move.cost() + _teleport(move)), f"{stm} STM" if stm else ""
    return Caption(move.power, costs(*spent, "2 actions" if move.actions > 1 else ""), does)


def _special(me: Fighter, special: Special, stage: int, verb: AnyVerb) -> Caption:
    lent = me.charge.lent if me.charge and built(me, special) else 0
    cost = energy(me, cost_to_reach(me, special, stage) + _teleport(verb))
    return Caption(special.name, cost, str(Charge(special, stage, lent).damage))


class FireballPlaybook(Playbook[State, Fighter]):
    groups: ClassVar[Mapping[Group, Collection[type[AnyVerb]]]] = {
        "attack": (FireSpecial, *moves.MOVES),
        "ki": (ChargeSpecial, turns.GatherKi),
        "move": (turns.TakeOff, turns.Land),
    }
    foremost = (battles.SetLimit,)
    naming: ClassVar[Mapping[type[AnyVerb], str]] = dict.fromkeys(
        (FireSpecial, attacks.FireBack), "special"
    )

    def against(self, state: State, me: Fighter, verb: AnyVerb) -> str:
        if isinstance(verb, attacks.Dodge):
            special = (
                [attacks.SPECIAL_DODGE] if state.asking(attacks.Defense).attack.special else []
            )
            return penalties((*special, *me.modifiers("dodge")))
        return penalties(me.modifiers("strike")) if type(verb) in self.groups["attack"] else ""

    def caption(self, state: State, me: Fighter, verb: AnyVerb) -> Caption:
        match verb:
            case moves.Move():
                return _move(me, verb)
            case FireSpecial():
                special = me.special(verb.special)
                return _special(me, special, built(me, special) or 1, verb)
            case ChargeSpecial():
                special = me.special(verb.special)
                stage = min(built(me, special) + 1, len(special.stages))
                return replace(_special(me, special, stage, verb), name="")
            case attacks.FireBack():
                special, fired = me.special(verb.special), state.asking(attacks.Defense).attack
                assert fired.special
                highest = attacks.reply_stages(me, special, fired.special)[-1]
                return _special(me, special, min(verb.stage or highest, len(special.stages)), verb)
            case attacks.Dodge():
                return Caption(cost=energy(me, _teleport(verb)))
            case attacks.Aura() | battles.Bid():
                return Caption(cost=energy(me, verb.ki))
            case battles.SetLimit():
                return Caption(does=f"keeps outbidding, up to {verb.ki:,} ki")
        return super().caption(state, me, verb)
