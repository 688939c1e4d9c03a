"""ZT's verbs as a player is shown them."""

from collections.abc import Collection, Mapping
from typing import ClassVar

from msgspec.structs import replace

from kiai.contract.playbook import Caption, Group, Playbook, costs, energy, penalties
from kiai.kernel.steps import AnyVerb
from kiai.names import label, listed
from kiai.systems.zt.rules import beams, blasts, boosts, grabs, ki, movement, tackles, vehicles
from kiai.systems.zt.rules.actions import BuyActions, cost_of_actions
from kiai.systems.zt.rules.attacks import Attack
from kiai.systems.zt.rules.items import UseItem, carried
from kiai.systems.zt.rules.reactions import (
    HIGHER_MACH,
    Counterblast,
    Evade,
    Resist,
    reaction_halvings,
    reaction_modifiers,
)
from kiai.systems.zt.rules.strikes import Punch, Shoot, Strike, unarmed_dice, weapon_dice
from kiai.systems.zt.rules.throws import Throw
from kiai.systems.zt.sheets import PLAIN_BLAST, Blast
from kiai.systems.zt.state import Fighter, State

_HALVED_BY = {
    "unexpected quarter": "surprise",
    "held": "being held",
    "holding": "your hold",
    "continuous blast": "your blast",
}


def _blast(state: State, me: Fighter, blast: Blast, fired: int, paid: int) -> Caption:
    does = costs(f"{fired * state.rules.dice_per_ki:,}d6", "stream" if blast.stream else "")
    return Caption("" if blast is PLAIN_BLAST else blast.name, energy(me, paid), does)


def _going_on(verb: AnyVerb, caption: Caption) -> Caption:
    """So that it does not read like a fresh blast of that name."""
    return replace(caption, name=f"{label(verb.word())} {caption.name}".strip())


def _halvings(state: State, me: Fighter, attack: Attack) -> str:
    attacker = state.fighters[attack.attacker]
    theirs = {HIGHER_MACH: f"{attacker.name}'s Mach", "feint": f"{attacker.name}'s feint"}
    found = reaction_halvings(state, me, attacker, unexpected=attack.unexpected)
    words = [theirs.get(each) or _HALVED_BY.get(each, each) for each in found]
    words += ["your sprint"] if me.sprinted else []
    return f"halved by {listed(words)}" if words else ""


class ZTPlaybook(Playbook[State, Fighter]):
    groups: ClassVar[Mapping[Group, Collection[type[AnyVerb]]]] = {
        "attack": (
            *(blasts.FireCharge, blasts.Sustain, blasts.Pour, grabs.Hold, Punch, Strike, Shoot),
            *(blasts.FireBlast, vehicles.FireGun, grabs.Grab, grabs.Pin, Throw, tackles.Collide),
            *(tackles.MoveBy, tackles.MoveThru),
        ),
        "ki": (
            *(beams.Feed, ki.PowerUp, blasts.ChargeBlast, BuyActions, ki.Deflect, ki.IronSkin),
            *(beams.GiveWay, boosts.SuperReflex, boosts.SuperStrength),
        ),
        "move": (
            *(movement.GetUp, grabs.BreakFree, vehicles.Drive, movement.Move, movement.Run),
            *(
                movement.Sprint,
                movement.TakeCover,
                grabs.Drag,
                boosts.Fly,
                boosts.Land,
                boosts.Mach,
            ),
            *(vehicles.Stunt, vehicles.Embark, vehicles.TakeControls, vehicles.GetOut),
        ),
    }
    naming: ClassVar[Mapping[type[AnyVerb], str]] = {
        blasts.FireBlast: "blast",
        Counterblast: "blast",
        vehicles.FireGun: "weapon",
    }

    def with_meanings(self, figures: dict[str, int | str]) -> dict[str, int | str]:
        totals = {key: figures.get(key) for key in (f"{each}_total" for each in Fighter.SKILLS)}
        return figures | {
            key: f"{total:,} (+{total // 10:,} to a roll)"
            for key, total in totals.items()
            if isinstance(total, int)
        }

    def against(self, state: State, me: Fighter, verb: AnyVerb) -> str:
        if (attack := state.next_step(Attack)) and isinstance(verb, Evade | Resist | Counterblast):
            modifiers = (*reaction_modifiers(me), *me.modifiers("reaction"))
            return costs(_halvings(state, me, attack), penalties(modifiers))
        return penalties(me.modifiers("attack")) if type(verb) in self.groups["attack"] else ""

    def caption(self, state: State, me: Fighter, verb: AnyVerb) -> Caption:
        match verb:
            case Throw() | tackles.Collide() | tackles.MoveBy():
                return Caption(is_a_long_shot=me.holding is None)
            case Punch():
                return Caption(does=f"{unarmed_dice(me):,}d6")
            case Strike() if me.wielding:
                return Caption(me.wielding.name, does=f"{weapon_dice(me, me.wielding):,}d6")
            case vehicles.FireGun():
                gun = state.vehicle(me.vehicle).guns[verb.weapon]
                return Caption(gun.title, does=f"{gun.damage:,}d6")
            case blasts.FireBlast() | Counterblast():
                return _blast(state, me, me.sheet.blast(verb.blast), verb.ki, verb.ki)
            case blasts.FireCharge() if me.charge:
                ki_in_all = me.charge.ki + me.charge.lent
                return _going_on(verb, _blast(state, me, me.charge.blast, ki_in_all, 0))
            case blasts.Sustain() if me.kept:
                return _going_on(verb, _blast(state, me, me.kept.blast, me.kept.ki, me.kept.ki))
            case blasts.Pour() if me.kept:
                return _going_on(verb, _blast(state, me, me.kept.blast, verb.ki, verb.ki))
            case blasts.ChargeBlast() | beams.Feed() | ki.Deflect() | ki.IronSkin():
                return Caption(cost=energy(me, verb.ki))
            case ki.PowerUp():
                return Caption(does=f"{min(me.well, ki.power_up_ki(me)):,} ki to the Pool")
            case BuyActions():
                return Caption(cost=energy(me, cost_of_actions(verb.count - me.sheet.actions)))
            case boosts.Fly():
                return Caption(cost="1 ki a phase")
            case boosts.Mach():
                return Caption(cost=energy(me, boosts.cost_of_mach(state, me, verb.speed)))
            case boosts.SuperReflex() | boosts.SuperStrength():
                return Caption(cost=f"{boosts.HITS_PER_BOOST * verb.points:,} Hits")
            case UseItem() if (gear := carried(me, verb.item)) and state.powers_of(me).carried(
                gear
            ).is_usable:
                return Caption(cost=f"1 {gear.name}")
        return super().caption(state, me, verb)
