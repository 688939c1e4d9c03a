"""A fight as one seat may know it. A view is built up from that, never cut down from the state."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from kiai.kernel.board import Board, Duel, Posture
from kiai.kernel.effects import describe, distinct, time_left
from kiai.kernel.ending import Ending, verdict
from kiai.kernel.events import Event, Seat
from kiai.kernel.hooks import AnyHooks
from kiai.kernel.looks import Look, size_of
from kiai.kernel.powers.entries import color_of
from kiai.kernel.powers.forms import any_form
from kiai.kernel.records import Point
from kiai.kernel.scenery import Backdrop
from kiai.kernel.scenes.sentences import Coming, still_to_come
from kiai.kernel.scenes.showing import (
    Countdown,
    GoalView,
    ZoneView,
    countdowns,
    goal_views,
    zone_views,
)
from kiai.kernel.sheets import Meter
from kiai.kernel.state import FLED, FUSED, REMOVED, WAITING, BaseFighter, BaseState, Piece
from kiai.names import counted, sentence

THE_GM = "GM"
ROUGH_SHARES = {"unhurt": 1, "hurt": 0.75, "badly hurt": 0.35, "barely standing": 0.1, "down": 0}


class DuelView(Struct, frozen=True):
    fighters: tuple[str, ...]
    strengths: tuple[int, int]
    unit: str
    colors: tuple[str | None, ...]


class ConditionView(Struct, frozen=True):
    kind: Literal["state", "count", "condition", "modifier", "form", "place"]
    """A state is the game's own, such as "airborne", and a count a tally, such as actions left."""
    name: str
    text: str
    lasts: str = ""
    """The time that it has left, if it will end."""


class PieceView(Struct, frozen=True):
    key: str
    """What facts know it by. It outlasts a change of name."""
    name: str
    side: str
    out: bool
    hidden: bool
    conditions: tuple[str, ...]
    health: str
    meters: dict[str, Meter]
    at: Point | None
    look: Look
    size: float
    color: str | None = None
    group: str | None = None
    """The same for those whom one `count` made."""
    form: str = ""
    posture: Posture = Posture()
    effects: tuple[ConditionView, ...] = ()
    """A record for each of the `conditions`."""
    zones: tuple[str, ...] = ()
    bystander: bool = False

    @property
    def share_of_health(self) -> float:
        """For a bar. If the figure is secret, it is the middle of what the word could mean."""
        meter = next(iter(self.meters.values()), None)
        return meter.now / meter.max if meter and meter.max else ROUGH_SHARES[self.health]

    @property
    def has_left(self) -> bool:
        """Whether they are out, and no body lies where they were."""
        return self.out and self.conditions[0] in (FLED, FUSED)

    @property
    def timed_conditions(self) -> list[str]:
        return [f"{e.text} ({e.lasts})" if e.lasts else e.text for e in self.effects]


class View(Struct, frozen=True):
    """Everyone goes by name here: a gap in the ids would betray a hidden fighter."""

    system: str
    title: str
    clock: str
    over: bool
    winner: str | None
    ending: Ending | None
    waiting_on: str | None
    waits_for_gm: bool
    prompt: str
    prompt_is_known: bool
    """Whether the prompt is the question's own. If not, it says only who is waited for."""
    order: tuple[str, ...]
    next_up: str | None
    """Whose turn follows this one, unless something changes the order."""
    fighters: tuple[PieceView, ...]
    things: tuple[PieceView, ...]
    meter_labels: dict[str, str]
    board: Board | None
    backdrop: Backdrop
    duels: tuple[DuelView, ...]
    goals: tuple[GoalView, ...]
    countdowns: tuple[Countdown, ...]
    zones: tuple[ZoneView, ...]
    waiting: tuple[str, ...]
    """Those who have yet to enter. It is empty but for the GM, as `to_come` is."""
    to_come: tuple[Coming, ...]

    @property
    def result(self) -> str:
        goal = self.ending and self.ending.goal
        return verdict(self.winner) + (f": {sentence(goal)}" if goal else ".")

    @property
    def in_order(self) -> list[PieceView]:
        """The fighters as they act, then those who are out, then the things."""
        place = {name: number for number, name in enumerate(self.order)}
        fighters = sorted(self.fighters, key=lambda each: place.get(each.name, len(place)))
        return [*fighters, *self.things]


class Asking(Struct, frozen=True):
    """Whom the fight waits for, and with what words."""

    who: int
    prompt: Event
    for_gm: bool = False


def view(
    system: AnyHooks,
    state: BaseState[Any],
    seat: Seat,
    asking: Asking | None = None,
    key_of: Callable[[Piece], str] = lambda piece: str(piece.id),
) -> View:
    """Unless `asking` says otherwise, the fight waits at the question on top of its stack."""
    board = system.board(state)
    seen = {
        piece.id: _piece_view(system, state, piece, seat, key_of(piece), placed=board is not None)
        for piece in state.pieces()
        if seat.sees(piece) and not piece.offstage
    }
    for group in state.groups():
        ids = [each.id for each in group if each.id in seen]
        seen |= {id: replace(seen[id], group=seen[ids[0]].key) for id in ids}
    waiting = _NOBODY if state.over else _waiting(state, seat, asking or _open_question(state))
    upcoming = () if state.over else system.upcoming(state)
    return View(
        system=system.id,
        title=state.title,
        clock=system.clock(state, seat) if state.round else "Before the first round",
        over=state.over,
        winner=state.winner,
        ending=state.ending,
        **waiting._asdict(),
        order=tuple(_standing(system.order(state), seen)),
        next_up=next(_standing(upcoming, seen), None),
        fighters=tuple(piece for id, piece in seen.items() if id >= 0),
        things=tuple(piece for id, piece in seen.items() if id < 0),
        meter_labels={k: label for id in seen for k, label in state.piece(id).METERS.items()},
        board=board and board.including(piece.at for piece in seen.values() if piece.at),
        backdrop=Backdrop.of(state.scene, state.ground),
        duels=() if state.over else tuple(_duels(system.duels(state), seen)),
        goals=tuple(goal_views(state, seat)),
        countdowns=tuple(countdowns(state, seat)),
        zones=tuple(zone_views(state)),
        waiting=tuple(each.name for each in state.fighters if seat.gm and each.out == WAITING),
        to_come=tuple(still_to_come(state)) if seat.gm else (),
    )


class _Waiting(NamedTuple):
    waiting_on: str | None
    waits_for_gm: bool
    prompt: str
    prompt_is_known: bool


_NOBODY = _Waiting(None, False, "", False)


def _open_question(state: BaseState[Any]) -> Asking:
    question = state.question
    return Asking(question.who, question.prompt(state), question.for_gm)


def _waiting(state: BaseState[Any], seat: Seat, asking: Asking) -> _Waiting:
    """A hidden fighter's decision looks just like one of the GM's."""
    asked = state.fighters[asking.who]
    if not seat.sees(asked) or (asking.for_gm and not seat.gm):
        return _Waiting(THE_GM, True, "Waiting for the GM.", False)
    heard = seat.hears([asking.prompt])
    prompt = heard[0].text if heard else f"Waiting for {asked.name}."
    return _Waiting(THE_GM if asking.for_gm else asked.name, asking.for_gm, prompt, bool(heard))


def _standing(ids: Iterable[int], seen: Mapping[int, PieceView]) -> Iterator[str]:
    return (seen[id].name for id in ids if id in seen and not seen[id].out)


def _duels(duels: Iterable[Duel], seen: Mapping[int, PieceView]) -> Iterator[DuelView]:
    for duel in duels:
        if seen.keys() >= set(duel.fighters):
            names, colors = (seen[id].name for id in duel.fighters), map(color_of, duel.colors)
            yield DuelView(tuple(names), duel.strengths, duel.unit, tuple(colors))


def _piece_view(
    system: AnyHooks, state: BaseState[Any], piece: Piece, seat: Seat, key: str, *, placed: bool
) -> PieceView:
    assert piece.out != REMOVED
    if seat.knows(piece.side) or not piece.side:
        known = list(piece.METERS)
    else:
        known = [piece.health_key] if seat.open_health else []
    effects = (*_conditions(system, state, piece), *_in_the_scene(state, piece, seat))
    look, _ = piece.appearance()
    view = PieceView(
        key=key,
        name=piece.name,
        side=piece.side,
        out=bool(piece.out),
        hidden=piece.hidden,
        conditions=tuple(each.text for each in effects),
        health=piece.health_word(),
        meters={key: piece.meter(key) for key in known},
        at=piece.at if placed else None,
        look=look,
        size=drawn_size(state, piece),
        effects=effects,
        zones=() if piece.has_fled else tuple(state.script.zones[id].name for id in piece.zones),
        bystander=isinstance(piece, BaseFighter) and piece.bystander,
    )
    if piece.out:
        return view
    view = replace(view, posture=_posture(system, state, piece, seat))
    if not isinstance(piece, BaseFighter):
        return view
    view = replace(view, color=next(filter(None, (each.color for each in piece.effects)), None))
    if not (form := piece.form and any_form(state, piece, piece.form)):
        return replace(view, form=piece.form)
    look = (form.look or Look()).over(replace(look, hair="flame"))
    return replace(view, form=piece.form, look=look)


def drawn_size(state: BaseState[Any], piece: Piece) -> float:
    look, size = piece.appearance()
    if isinstance(piece, BaseFighter) and piece.form:
        if form := any_form(state, piece, piece.form):
            return size_of((form.look or Look()).over(look), form.size or size)
    return size_of(look, size)


def _posture(system: AnyHooks, state: BaseState[Any], piece: Piece, seat: Seat) -> Posture:
    posture, way = system.posture(state, piece), piece.way
    if piece.carrier is not None and seat.sees(carrier := state.piece(piece.carrier)):
        posture = replace(posture, beside=carrier.name)
    if way.zone is not None:
        share = min(1, way.steps / state.script.zones[way.zone].steps)
        posture = replace(posture, toward=way.zone, progress=round(share, 2))
    return replace(posture, pushed=way.pushed) if way.pushed else posture


def _conditions(system: AnyHooks, state: BaseState[Any], piece: Piece) -> Iterator[ConditionView]:
    thrown = None if piece.out else system.posture(state, piece).thrown
    for name in [piece.out] if piece.out else system.conditions(state, piece):
        lasts = f"{thrown.far}, for {thrown.lasts}" if thrown and name == "thrown" else ""
        yield ConditionView("state", name, name, lasts)
    for name in () if piece.out else system.counts(state, piece):
        yield ConditionView("count", name, name)
    if piece.hidden:
        yield ConditionView("state", "hidden", "hidden")
    if isinstance(piece, BaseFighter) and not piece.out:
        yield from (ConditionView("state", name, name) for name in piece.states)
        for each in distinct(piece.effects):
            kind: Any = "form" if each.is_form else "modifier" if each.amount else "condition"
            lasts = time_left(each) if each.until else ""
            yield ConditionView(kind, each.label, describe(each), lasts)


def _in_the_scene(state: BaseState[Any], piece: Piece, seat: Seat) -> Iterator[ConditionView]:
    zones, way = state.script.zones, piece.way
    names = [f"in {zones[id].name}" for id in piece.zones if not zones[id].ring]
    if way.zone is not None and way.zone not in piece.zones:
        zone = zones[way.zone]
        names.append(f"{counted(zone.steps - way.steps, 'action')} from {zone.name}")
    if piece.carrier is not None and seat.sees(carrier := state.piece(piece.carrier)):
        names.append(f"with {carrier.name}")
    return (ConditionView("place", name, name) for name in names if not piece.out)
