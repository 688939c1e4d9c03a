"""How a tactician plays a scene: whom it goes for, where it goes, and when it holds back.

A game supplies its moves on a board. With none, the defaults do.
"""

from typing import Any, Generic

from kiai.contract.appraiser import Appraiser
from kiai.contract.duties import Duty
from kiai.contract.purposes import Purpose
from kiai.contract.valuer import MOST_WEIGHED, likely_health
from kiai.kernel.board import zones_at
from kiai.kernel.powers.forms import Transform, forms_of, why_not_form
from kiai.kernel.powers.teamwork import within_call
from kiai.kernel.powers.techniques import Use, usables, why_not_at, why_not_usable
from kiai.kernel.records import Point
from kiai.kernel.scenes.zones import HeadFor, is_on_the_board, why_not_head_for
from kiai.kernel.state import BaseFighter, BaseState, FighterT, StateT
from kiai.kernel.steps import AnyVerb
from kiai.names import keyword

_ROUNDS_OF_HARM = 2  # that a guard who is left standing is expected to do


class Strategist(Generic[StateT, FighterT]):
    def __init__(self, appraiser: Appraiser[StateT, FighterT]) -> None:
        self._appraiser = appraiser

    # What a game says

    def head_for(self, state: StateT, me: FighterT, duty: Duty, zone: int) -> AnyVerb | None:
        """On a board."""
        return None

    def step_out(self, state: StateT, me: FighterT, duty: Duty, zones: list[int]) -> AnyVerb | None:
        """On a board, a move out of those zones, and to somewhere safe."""
        return None

    def play_safe(
        self, state: StateT, me: FighterT, duty: Duty, foes: list[FighterT]
    ) -> AnyVerb | None:
        """On a board. `foes` are all of them."""
        return None

    def in_a_ring(
        self, state: StateT, me: FighterT, duty: Duty, foes: list[FighterT]
    ) -> AnyVerb | None:
        """On a board, whatever comes before an ordinary attack."""
        return None

    def can_hurt(self, state: StateT, me: FighterT, other: FighterT) -> bool:
        return True

    # What its tactician asks

    def consider(
        self, state: StateT, me: FighterT, duty: Duty
    ) -> tuple[AnyVerb | None, list[FighterT]]:
        """What the scene calls for ahead of fighting, if anything, and whom to choose among."""
        foes = targets = state.foes(me)
        if duty.picks_targets and (len(foes) > 1 or duty.purpose.wants_a_bystander):
            targets = self._targets(state, me, duty.purpose, foes)
        if duty.has_tasks or me.way.pushed or (duty.shunned and me.zones):
            return self._task(state, me, duty, foes, targets), targets
        return None, targets

    def _targets(
        self, state: StateT, me: FighterT, purpose: Purpose, foes: list[FighterT]
    ) -> list[FighterT]:
        """Those whom a goal points at, or else every opponent."""
        quarry = []
        if purpose.quarry or purpose.runners:
            for each in foes + state.bystanders(me) if purpose.wants_a_bystander else foes:
                if each.id in purpose.ignored and not each.burdens:
                    continue
                if purpose.is_after(state, each) and self.can_hurt(state, me, each):
                    quarry.append(each)
        if quarry:
            if purpose.runners or not state.rules.teamwork or purpose.deadline <= state.round + 1:
                return quarry
            guards = [foe for foe in foes if foe not in quarry]
            return guards + quarry if self._is_walled_in(state, me, quarry, guards) else quarry
        if state.script.ring is not None:
            return [foe for foe in foes if foe.way.pushed] or foes
        return foes

    def _is_walled_in(
        self, state: StateT, me: FighterT, quarry: list[FighterT], guards: list[FighterT]
    ) -> bool:
        """Whether a blow at a guard does more than one at the quarry, which a shield would take.

        The sturdiest guard steps in, and that costs them an action.
        """
        appraiser = self._appraiser
        shields = [within_call(state, each) for each in quarry]
        if not (guards and all(shields)):
            return False

        def harm_spared(guard: FighterT) -> float:
            share = min(1, appraiser.usual_blow(state, me, guard) / likely_health(guard))
            actions = _ROUNDS_OF_HARM * appraiser.actions(guard)
            return share * actions * appraiser.usual_blow(state, guard, me)

        shield = max(shields[0], key=likely_health)
        drawn_out = harm_spared(shield) + appraiser.usual_blow(state, shield, me)
        return drawn_out < max(map(harm_spared, guards[:MOST_WEIGHED]))

    def _task(
        self, state: StateT, me: FighterT, duty: Duty, foes: list[FighterT], targets: list[FighterT]
    ) -> AnyVerb | None:
        if duty.purpose.snares and (verb := _snare(state, me, duty, targets)):
            return verb
        if me.barred and me.why_barred(HeadFor):
            return None
        errand = duty.errand
        if errand is not None and errand not in me.zones:
            return self._go(state, me, duty, errand)
        if duty.shunned and not duty.shunned.isdisjoint(me.zones):
            if verb := self._get_out(state, me, duty):
                return verb
        if (ring := state.script.ring) is not None:
            if ring not in me.zones:
                return self._go(state, me, duty, ring)
            # To leave the edge is a waste, if they can be pushed twice before they next act.
            actions = self._appraiser.actions
            for foe in targets if me.way.pushed else ():
                if not foe.way.pushed and actions(foe) < 2 * actions(me):
                    return self._go(state, me, duty, ring)
            if is_on_the_board(state, ring) and (verb := self.in_a_ring(state, me, duty, targets)):
                return verb
        if errand is None and duty.is_careful(me) and state.ground:
            return self.play_safe(state, me, duty, foes)
        return None

    def _go(self, state: StateT, me: FighterT, duty: Duty, zone: int) -> AnyVerb | None:
        if is_on_the_board(state, zone):
            return self.head_for(state, me, duty, zone)
        return None if state.ground or why_not_head_for(state, me, zone) else HeadFor(zone)

    def _get_out(self, state: StateT, me: FighterT, duty: Duty) -> AnyVerb | None:
        if state.ground:
            return self.step_out(state, me, duty, [id for id in me.zones if id in duty.shunned])
        others = (id for id in range(len(state.script.zones)) if id not in duty.purpose.harmful)
        return next(filter(None, (self._go(state, me, duty, id) for id in others)), None)


def is_safe(state: BaseState[Any], me: BaseFighter, duty: Duty, at: Point) -> bool:
    """Whether a move may end there: in the ring, out of harm, and where they must stay."""
    script, errand = state.script, duty.errand
    if not (duty.harmful or errand in me.zones or script.ring is not None):
        return True
    inside = zones_at(script, state.ground, at)
    if (script.ring is not None and script.ring not in inside) or (
        errand in me.zones and errand not in inside
    ):
        return False
    return duty.harmful.isdisjoint(inside)


def is_bound(state: BaseState[Any], me: BaseFighter, duty: Duty) -> bool:
    """Whether to go somewhere unsafe would lose them more than health."""
    return state.script.ring is not None or duty.errand in me.zones


def _snare(state: BaseState[Any], me: FighterT, duty: Duty, foes: list[FighterT]) -> AnyVerb | None:
    """A goal wants someone in a form or under a condition, and this would do it."""
    for snare in duty.purpose.snares if not me.barred else ():
        form = forms_of(state, me).get(snare.name)
        if form and snare.who.includes(state, me) and not why_not_form(state, me, form):
            return Transform(form.name)
        wanted = [f for f in foes if snare.who.includes(state, f) and not f.bears(snare.name)]
        for name, usable in usables(state, me).items():
            technique = usable.technique
            gives_it = keyword(snare.name) in map(keyword, technique.gives or ())
            if gives_it and technique.is_hostile and not why_not_usable(state, me, usable):
                for foe in (each for each in wanted if not why_not_at(state, me, usable, each)):
                    return Use(name, foe.id)
    return None
