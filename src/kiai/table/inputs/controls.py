"""Inputs that say how the fight is played: bots, real dice, standing orders, what is open."""

from typing import Literal, TypeAlias

from msgspec.structs import replace

from kiai.errors import Refused
from kiai.kernel.fight import AnyFight
from kiai.kernel.state import BaseFighter
from kiai.table.apply import TableInput
from kiai.table.orders import Order
from kiai.table.snapshot import RealDice, Request, Snapshot

MAX_ORDERS = 20
Openable: TypeAlias = Literal["health", "odds", "suggestions"]
OPENABLE: dict[Openable, str] = {
    "health": "everyone's health in figures",
    "odds": "their attacks' odds",
    "suggestions": "suggested moves",
}


def _fighters(fight: AnyFight, ids: tuple[int, ...]) -> list[BaseFighter]:
    return [fight.state.fighters[id] for id in ids]


class HandOver(TableInput, frozen=True, tag="hand over"):
    ids: tuple[int, ...]
    to_bot: bool

    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        fighters = _fighters(fight, self.ids)
        bots, named = set(snapshot.controls.bots), {fighter.character for fighter in fighters}
        bots = bots | named if self.to_bot else bots - named
        snapshot.controls = replace(snapshot.controls, bots=tuple(sorted(bots)))
        for fighter in fighters:
            fight.note("{} is now played by {}.", fighter, "Kiai" if self.to_bot else "hand")


class UseDice(TableInput, frozen=True, tag="use dice"):
    ids: tuple[int, ...]
    kind: RealDice | None

    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        real_dice = dict(snapshot.controls.real_dice)
        how = {"real": "real dice", "all": "real dice, even for big pools", None: "Kiai's dice"}
        for fighter in _fighters(fight, self.ids):
            real_dice.pop(fighter.character, None)
            if self.kind:
                real_dice[fighter.character] = self.kind
            fight.note("{} now uses {}.", fighter, how[self.kind])
        snapshot.controls = replace(snapshot.controls, real_dice=real_dice)


class Disclose(TableInput, frozen=True, tag="disclose"):
    what: Openable
    open: bool

    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        snapshot.controls = replace(snapshot.controls, **{f"open_{self.what}": self.open})
        fight.note("Players {} see {}.", "now" if self.open else "no longer", OPENABLE[self.what])


class GiveOrder(TableInput, frozen=True, tag="order"):
    """A standing order. With none, they are all cancelled."""

    reconsiders = True

    ids: tuple[int, ...]
    order: Order | None = None
    once: bool = False

    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        orders, queues = dict(snapshot.controls.orders), dict(snapshot.controls.next_orders)
        for fighter in _fighters(fight, self.ids):
            id = fighter.character
            if not (order := self.order):
                orders.pop(id, None), queues.pop(id, None)
                fight.confide("{0} has no standing orders now.", fighter, kind="note")
                continue
            if self.once:
                queues[id] = (*queues.get(id, ()), order)
            else:  # the newest comes first, and so overrules an older one for the same question
                others = (each for each in orders.get(id, ()) if each.line != order.line)
                orders[id] = (order, *others)
            if len(orders.get(id, ())) + len(queues.get(id, ())) > MAX_ORDERS:
                raise Refused(f"A fighter may have at most {MAX_ORDERS} standing orders.")
            kind = "an order for one use" if self.once else "a standing order"
            fight.confide("{0} has {1}: {2}.", fighter, kind, order.line, kind="note")
            if id in snapshot.controls.real_dice:
                rolling = "Kiai rolls for {0} whenever their last answer was not given by hand."
                fight.confide(rolling, fighter, kind="note")
            snapshot.controls = snapshot.controls.attended(fighter, by_hand=False)
        snapshot.controls = replace(snapshot.controls, orders=orders, next_orders=queues)


class DropIntentions(TableInput, frozen=True, tag="stop"):
    ids: tuple[int, ...]

    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        for id in (id for id in self.ids if id in snapshot.controls.intentions):
            snapshot.controls = snapshot.controls.intending(id, None)
            fight.confide("{0} will be asked again.", fight.state.fighters[id], kind="note")


class AskToTakeBack(TableInput, frozen=True, tag="take back"):
    """It takes the place of any earlier request for that character."""

    request: Request

    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        request = self.request
        asker = fight.state.fighters[request.character]
        fight.confide('{0} asks to take back their "{1}".', asker, request.verb, kind="note")
        others = (each for each in snapshot.controls.requests if each.character != asker.id)
        snapshot.controls = replace(snapshot.controls, requests=(*others, request))


class SettleRequests(TableInput, frozen=True, tag="settle requests"):
    """The GM's answer to requests to take a move back."""

    waiting: tuple[Request, ...] = ()
    refused: tuple[Request, ...] = ()
    undone: tuple[Request, ...] = ()
    """Those whose moves have gone with an earlier one."""

    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        fighters = fight.state.fighters
        for told, requests in (
            ('The GM lets {0}\'s "{1}" stand.', self.refused),
            ('{0}\'s "{1}" is taken back too, since it came later.', self.undone),
            ('{0} still asks to take back their "{1}".', () if self.refused else self.waiting),
        ):
            for each in (each for each in requests if each.character < len(fighters)):
                fight.confide(told, fighters[each.character], each.verb, kind="note")
        snapshot.controls = replace(snapshot.controls, requests=self.waiting)


class Retitle(TableInput, frozen=True, tag="title"):
    title: str
    revision: int = 0

    def apply(self, fight: AnyFight, snapshot: Snapshot) -> None:
        snapshot.controls = replace(snapshot.controls, titled_at=self.revision)
        fight.state.title = self.title
        fight.note('The fight is now called "{}".', self.title)
