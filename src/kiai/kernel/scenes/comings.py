"""Coming in, leaving and dying, whether by the script, by choice or by the GM's word."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from kiai.kernel.fight import AnyFight
from kiai.kernel.state import DEAD, FLED, BaseFighter, BaseState
from kiai.kernel.steps import Verb
from kiai.kernel.when import ANYTHING


def bring_in(fight: AnyFight, fighters: Iterable[BaseFighter]) -> None:
    """They take their places in the order next, so that any dice for that come after the news."""
    state = fight.state
    state.changes = ANYTHING
    for me in fighters:
        me.out, me.offstage = "", False
        fight.system.arrive(state, me)
        fight.put_in_the_ring(me)
        carrier = None if me.carrier is None else state.fighters[me.carrier]
        if carrier and not carrier.offstage:
            me.hidden = carrier.hidden
            fight.tell("{} appears, with {}.", me, carrier, ruling="arriving")
        elif me.side in ("", me.name):
            fight.tell("{} enters the fight.", me, ruling="arriving")
        else:
            fight.tell("{} enters the fight, for {}.", me, me.side, ruling="arriving")
        state.played = replace(state.played, unordered=(*state.played.unordered, me.id))


def leave(fight: AnyFight, me: BaseFighter, told: str) -> None:
    fight.tell(told, me, ruling="fleeing")
    fight.take_out(me, FLED)
    for burden in (fight.state.fighters[id] for id in me.burdens):
        if not burden.out:
            leave(fight, burden, "{} goes too.")


def kill(fight: AnyFight, me: BaseFighter, told: str = "{} dies.", ruling: str = "") -> None:
    """Whatever the switches say."""
    setattr(me, me.health_key, 0)
    fight.tell(told, me, ruling=ruling)
    fight.take_out(me, DEAD)


class Flee(Verb[Any, Any], frozen=True, tag="flee"):
    """Leave the fight, with whoever is with you."""

    aliases = ("run away",)
    barred_with = ("move",)
    story = True

    @classmethod
    def barred(cls, state: BaseState[Any], me: BaseFighter) -> str:
        hold = me.hindrance(lambda trait: trait.escape and trait.bars)
        return f"{me.name} is {hold}, and must get free first" if hold else ""

    def perform(self, fight: AnyFight, me: BaseFighter) -> None:
        leave(fight, me, "{} flees.")
