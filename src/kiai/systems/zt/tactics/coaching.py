"""ZT's answers as a newcomer is helped with them."""

from collections.abc import Mapping
from typing import ClassVar

from msgspec.structs import replace

from kiai.contract.coach import Coach
from kiai.contract.duties import duty_of
from kiai.kernel.steps import AnyQuestion, AnyVerb
from kiai.systems.zt.rules import beams, blasts, boosts, fear, grabs, ki, movement, reactions
from kiai.systems.zt.rules.actions import Action, BuyActions
from kiai.systems.zt.rules.attacks import Attack
from kiai.systems.zt.rules.items import UseItem
from kiai.systems.zt.rules.space import distance, toward
from kiai.systems.zt.rules.strikes import Feint, Search, unarmed_dice
from kiai.systems.zt.rules.throws import Halt
from kiai.systems.zt.rules.vehicles import Drive, Embark, GetOut
from kiai.systems.zt.sheets import Sheet
from kiai.systems.zt.state import Fighter, State
from kiai.systems.zt.tactics.worth import POWER_UP

_CLOSING_IN = "nobody is in reach yet"
_TWO_SPRINTS = 6


class ZTCoach(Coach[State, Fighter]):
    openers: ClassVar[Mapping[type[AnyVerb], str]] = {
        BuyActions: "take {0.count} actions",
        fear.Reveal: "show your power",
        boosts.Mach: "Mach {0.speed}",
        boosts.Fly: "take off",
        boosts.Land: "land",
        boosts.SuperStrength: "Super Strength +{0.points}",
        boosts.SuperReflex: "Super Reflex +{0.points}",
        movement.Move: "move",
        movement.GetUp: "get up",
    }
    gathering = POWER_UP
    reasons: ClassVar[Mapping[type[AnyVerb], str]] = {
        ki.PowerUp: "only ki in your Pool can be spent",
        ki.Deflect: "it soaks up dice for the whole round",
        ki.IronSkin: "it should stop all of the blow",
        reactions.Evade: "a dodge stops it all",
        reactions.Resist: "a hold is hard to get out of",
        reactions.Counterblast: "your Power is your better roll",
        blasts.ChargeBlast: "a bigger blast is worth the wait",
        beams.Feed: "twice their strength wins",
        grabs.Grab: "a throw does heavy damage",
        grabs.Pin: "your goal wants them pinned",
        grabs.Release: "they are no enemy",
        grabs.BreakFree: "you can do little while held",
        Feint: "it halves their next reaction",
        Search: "nobody is in sight",
        UseItem: "it hits harder than a fist",
        Halt: "it spares you the fall",
        GetOut: "you can do more on foot",
        Embark: "you are safer inside",
        **dict.fromkeys((movement.Move, movement.Run, movement.Sprint, Drive), _CLOSING_IN),
    }

    def approach(self, state: State, me: Fighter, other: Fighter) -> AnyVerb | None:
        place = toward(me.at, other.at, movement.travel_range(me))
        return movement.Move(place) if state.rules.positions else None

    def precaution(self, state: State, me: Fighter) -> AnyVerb | None:
        attack = state.next_step(Attack)
        if not (attack and reactions.HIGHER_MACH in attack.off_guard(state)):
            return None
        return boosts.Mach(reactions.mach_of(state, state.fighters[attack.attacker]))

    def turn_after(self, state: State, turn: AnyQuestion) -> AnyQuestion:
        assert isinstance(turn, Action)
        if turn.number < (me := state.fighters[turn.who]).actions:
            return Action(me.id, turn.number + 1)
        state.phase += 1
        me.actions, me.travelled = me.sheet.actions, 0
        boosts.expire_boosts(state, me)
        return Action(me.id)

    def lull(self, state: State, me: Fighter) -> str:
        landed = [each for each in state.foes(me) if not each.aloft]
        if not landed:
            return "nobody can be reached in mid-air" if state.foes(me) else ""
        has_range = me.max_pool or me.vehicle is not None or (me.wielding and me.wielding.range)
        if has_range or not state.rules.positions:
            return ""
        far = movement.travel_range(me, _TWO_SPRINTS)
        return _CLOSING_IN if all(distance(me.at, each.at) > far for each in landed) else ""

    def likely_sheet(self, foe: Fighter, like_mine: Sheet) -> Sheet:
        """Until a blow has shown their Defense, one is worth trying."""
        defense = min(like_mine.base_defense, 2 * like_mine.physical)
        if foe.shown_defense and foe.shown_defense[0] == foe.form:
            defense = foe.shown_defense[1]
        return replace(like_mine, defense=defense, armor=None)

    def guess(self, state: State, me: Fighter, foes: list[Fighter]) -> None:
        for foe in foes:
            foe.wielding = foe.reflex = foe.strength = None
            foe.refresh()
        attack = state.next_step(Attack)
        if attack and not isinstance(attack, beams.BlastAttack):
            dice = unarmed_dice(state.fighters[attack.attacker])
            if duty_of(state, me).purpose.has_time:  # foes who need only be outlasted hit hard
                dice += dice // 2
            state.stack[-1] = replace(attack, blow=replace(attack.blow, dice=dice))
