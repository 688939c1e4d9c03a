"""The fight as it stands for one viewer, with all that they may do."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from kiai.commands.filling import by_name
from kiai.kernel.events import Seat
from kiai.kernel.offers import Offer
from kiai.kernel.state import WAITING, BaseFighter, BaseState
from kiai.kernel.views import View
from kiai.table.commands.command import TableContext
from kiai.table.commands.registry import commands_of
from kiai.table.history.saved_fight import SavedFight
from kiai.table.output.suggestions import Suggestion
from kiai.table.output.views import table_view
from kiai.table.seats import Viewer
from kiai.table.snapshot import Controls, RealDice, Snapshot


class DiceForm(Struct, frozen=True):
    """Real dice to roll. With `unmarked`, only which of those is the `marked` die is wanted."""

    count: int
    sides: int
    total_only: bool
    marked: str
    unmarked: tuple[int, ...]


class OpenQuestion(Struct, frozen=True):
    """The open question, for whoever may answer it: with a verb, or with real dice."""

    id: int
    offers: tuple[Offer, ...] = ()
    default: str = ""
    dice: DiceForm | None = None
    suggestion: Suggestion | None = None

    @property
    def is_turn(self) -> bool:
        return any(offer.story for offer in self.offers)


class PlayedBy(Struct, frozen=True):
    """How a fighter is being played."""

    bot: bool
    dice: RealDice | None
    orders: tuple[str, ...]
    next_orders: tuple[str, ...] = ()
    intention: str = ""
    """What is left of a line of several answers."""

    @property
    def all_orders(self) -> list[str]:
        later = [*(f"next {o}" for o in self.next_orders), *(f"always {o}" for o in self.orders)]
        return [f"goes on to {self.intention}", *later] if self.intention else later


class OpenRequest(Struct, frozen=True):
    """A player asks to take a move back."""

    name: str
    verb: str
    move: int


class Report(View, frozen=True):
    revision: int
    question: OpenQuestion | None
    commands: tuple[Offer, ...]
    played: dict[str, PlayedBy]
    open_health: bool
    open_odds: bool
    open_suggestions: bool
    requests: tuple[OpenRequest, ...]
    """Those of the fighters whom the viewer runs."""
    on_their_way: tuple[str, ...]
    """A player's own fighters who have yet to enter."""
    has_gm: bool
    advice: str
    """The last thing that a cue had a bystander of the viewer's side say."""


def report(at: TableContext, commands: Collection[str] | None = None) -> Report:
    fight, viewer = at.fight, at.viewer
    snapshot, numbering = fight.snapshot(), fight.numbering(viewer)
    controls, seen = snapshot.controls, table_view(fight.system, snapshot, viewer.seat(snapshot))
    names = {fighter.name for fighter in seen.fighters}
    own = viewer.fighters(snapshot.state)
    played = {each.name: _played_by(snapshot, each) for each in own if each.name in names}
    return Report(
        **asdict(seen),
        revision=numbering.latest,
        question=_form(fight, viewer) if viewer.may_answer(snapshot) else None,
        commands=commands_of(fight.system).offers(at, commands),
        played=played,
        open_health=controls.open_health,
        open_odds=controls.open_odds,
        open_suggestions=controls.open_suggestions,
        requests=requests_of(own, controls, numbering.number),
        on_their_way=tuple(each.name for each in own if each.out == WAITING and not viewer.gm),
        has_gm=controls.has_gm,
        advice=_advice(snapshot.state, viewer.seat(snapshot)),
    )


def _advice(state: BaseState[Any], seat: Seat) -> str:
    for cue in (state.script.cues[id] for id in reversed(state.played.fired)):
        me = None if cue.speaker is None else state.fighters[cue.speaker]
        if me and me.bystander and me.side == seat.side and not me.out and cue.table.say:
            return f'{me.name}: "{cue.table.say}"'
    return ""


def _played_by(snapshot: Snapshot, me: BaseFighter) -> PlayedBy:
    controls = snapshot.controls
    orders, next_orders = (
        tuple(each.shown(snapshot.state, me) for each in given.get(me.character, ()))
        for given in (controls.orders, controls.next_orders)
    )
    dice, intention = controls.real_dice.get(me.character), controls.intentions.get(me.id, "")
    return PlayedBy(controls.is_bot(me), dice, orders, next_orders, str(intention))


def requests_of(
    fighters: Iterable[BaseFighter], controls: Controls, number: Callable[[int], int]
) -> tuple[OpenRequest, ...]:
    names = {each.id: each.name for each in fighters}
    asked = (each for each in controls.requests if each.character in names)
    return tuple(OpenRequest(names[each.character], each.verb, number(each.move)) for each in asked)


def _form(fight: SavedFight, viewer: Viewer) -> OpenQuestion:
    snapshot, id = fight.snapshot(), fight.question_id(viewer)
    if snapshot.pause and (wanted := snapshot.wanted):
        asked = wanted.count, wanted.sides, wanted.total_only, wanted.marked
        return OpenQuestion(id, dice=DiceForm(*asked, snapshot.pause.unmarked))
    choice = fight.choice()
    offers = tuple([by_name(viewer.part_of(offer)) for offer in choice.offers])
    return OpenQuestion(id, offers, choice.default, suggestion=fight.suggestion(gm=viewer.gm))
