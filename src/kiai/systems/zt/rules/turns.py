"""Combat time: phases, rounds, initiative and interleaved actions.

The bottom of the stack is always `NewPhase` or `Passes`, and each pushes the other in turn.
"""

from kiai.kernel.effects import moment_comes, turn_begins, turn_ends
from kiai.kernel.order import Shift, inserted
from kiai.kernel.powers.teamwork import Called
from kiai.kernel.steps import Step
from kiai.names import counted
from kiai.systems.zt.rules.actions import Action
from kiai.systems.zt.rules.beams import check_beam_battle
from kiai.systems.zt.rules.blasts import hold_charge
from kiai.systems.zt.rules.boosts import KeepFlying, bear_strain, expire_boosts
from kiai.systems.zt.rules.fear import acts_last_now, in_order_of_nerve, is_frozen
from kiai.systems.zt.rules.fusion import part_if_it_is_time
from kiai.systems.zt.rules.space import METRES_IN_A_MOVE
from kiai.systems.zt.rules.throws import Hurtling, come_down
from kiai.systems.zt.state import PHASES_IN_A_ROUND, Fight, Fighter, State, Thing, Vehicle


def clock(state: State) -> str:
    return f"Round {state.round}, phase {state.phase_of_round}"


class NewPhase(Step[State], frozen=True, tag="new phase"):
    def run(self, fight: Fight) -> None:
        """A scene is judged between a round's heading and its initiative."""
        state = fight.state
        if state.interval != "begun":
            _announce(fight)
            if state.script.cast and state.changes and state.phase_of_round == 1:
                state.interval = "begun"
                fight.push(self)
                return
        state.interval = ""
        fight.push(Passes(1))
        pieces: list[Fighter | Thing] = [*state.fighters, *state.things]
        for thrown in pieces:
            if thrown.aloft and thrown.aloft.lands <= state.phase:
                come_down(fight, thrown)
        if _is_time_for_initiative(state):
            standing = state.taking_turns()
            for fighter in standing:
                roll_initiative(fight, fighter)
            ranked = fight.ranked(standing, initiative_score, 6)
            state.order = tuple(fighter.id for fighter in ranked)
        state.in_pass = state.waiting = in_order_of_nerve(state, state.order)


def _announce(fight: Fight) -> None:
    state = fight.state
    state.phase += 1
    if (phase := state.phase_of_round) == 1:
        fight.begin_round("Round {}, phase 1")
    else:
        fight.heading("Round {}, phase {}", state.round, phase)
        fight.in_passing()
    if state.phase == 1:
        _announce_switches(fight)


def _is_time_for_initiative(state: State) -> bool:
    often = state.rules.initiative
    return state.phase == 1 or often == "phase" or (often == "round" and state.phase_of_round == 1)


def _announce_switches(fight: Fight) -> None:
    """A rule that is switched off leaves no trace of its own in the telling."""
    rules = fight.state.rules
    if not rules.wild_die:
        fight.detail("No die is wild.", ruling="wild-die")
    if not rules.knockback:
        fight.detail("Nobody is knocked back.", ruling="knockback")
    if not rules.positions:
        fight.detail("Everyone is in reach.", ruling="positions")


def roll_initiative(fight: Fight, me: Fighter) -> None:
    modifiers = ((me.sheet.mental, "Mental"), *me.modifiers("initiative"))
    roll = fight.roll(me, "initiative", 3, modifiers=modifiers)
    me.initiative = roll.total
    again = fight.state.phase > 1 and fight.state.rules.initiative != "fight"
    fight.detail("{} rolls initiative: {}.", me, roll, ruling="initiative" if again else "")


def initiative_score(me: Fighter) -> tuple[int, int]:
    return me.initiative, me.sheet.mental


class Passes(Step[State], frozen=True, tag="passes"):
    """Everyone takes their first action, then those who have one their second, and so on.

    Those who hesitate then take theirs in the same way, in passes that are `late`.
    """

    number: int
    late: bool = False

    def run(self, fight: Fight) -> None:
        state = fight.state
        fighters = state.fighters
        if state.acting is not None and fighters[state.acting].actions <= self.number:
            turn_ends(fight, fighters[state.acting])
        state.acting = None
        while state.waiting:
            me = fighters[state.waiting[0]]
            state.waiting = state.waiting[1:]
            if me.out:
                continue
            if me.surprised and self.number == 1:
                _end_surprise(state, me)
            if self.late or not (me.acts_last and acts_last_now(state, me)):
                state.acting = me.id
                fight.push(self)
                self._take_turn(fight, me)
                return
        # Surprise reorders only the first pass.
        if more := _with_more_actions(state, self.number):
            state.in_pass = state.waiting = in_order_of_nerve(state, more)
            fight.push(Passes(self.number + 1, self.late))
        elif not self.late and (late := _holding_back(state)):
            state.in_pass = state.waiting = late
            fight.push(Passes(1, late=True))
        else:
            fight.push(NewPhase())
            _end_phase(fight)

    def _take_turn(self, fight: Fight, me: Fighter) -> None:
        if me.iron_skin:
            me.iron_skin = 0
        if self.number == 1:
            _open_phase(fight, me)
        fight.push(Action(me.id, self.number))
        if me.aloft and fight.state.rules.self_stop:
            fight.push(Hurtling(me.id))
        if me.beam and me.beam.helper is not None:
            fight.push(Called(me.beam.helper, me.id))


def _with_more_actions(state: State, than: int) -> list[int]:
    more = []
    for id in state.order:
        me = state.fighters[id]
        if me.actions > than and me.opened == state.phase and id in state.in_pass:
            more.append(id)
    return more


def _holding_back(state: State) -> tuple[int, ...]:
    late = []
    for id in state.order:
        if (me := state.fighters[id]).acts_last and acts_last_now(state, me):
            late.append(id)
    return tuple(late)


def _end_surprise(state: State, me: Fighter) -> None:
    """It ends for all of them at once, when nobody else has a first action to take before them."""
    me.surprised = False
    waiting = [state.fighters[id] for id in state.waiting]
    if all(each.surprised or each.out or acts_last_now(state, each) for each in waiting):
        for each in waiting:
            each.surprised = False


def _is_first_pass(state: State) -> bool:
    return state.root_step(Passes) == Passes(1)


def listed(state: State) -> tuple[int, ...]:
    """The order in which they act in this phase."""
    if _is_first_pass(state):
        return tuple(dict.fromkeys((*state.in_pass, *state.order)))
    return in_order_of_nerve(state, state.order)


def upcoming(state: State) -> tuple[int, ...]:
    """The rest of this pass, the next pass, those who hesitate, and then the next phase."""
    passes, late = state.root_step(Passes), _holding_back(state)
    number = passes.number if passes else 1
    waiting = (id for id in state.waiting if id not in late)
    return (*waiting, *_with_more_actions(state, number), *late, *state.order)


def join_late(fight: Fight, me: Fighter) -> None:
    """They act in this phase if their place in the order has yet to come."""
    state = fight.state
    if state.interval == "begun" and _is_time_for_initiative(state):
        return
    if me.id not in state.order:
        roll_initiative(fight, me)
        ahead = {f.id for f in state.fighters if initiative_score(f) >= initiative_score(me)}
        state.order = inserted(state.order, me.id, ahead)
    place = state.order.index(me.id)
    ahead, later = set(state.order[:place]), state.order[place + 1 :]
    everyone_later_waits = all(id in state.waiting for id in later if id in state.in_pass)
    if _is_first_pass(state) and everyone_later_waits and me.id not in state.in_pass:
        sooner = tuple(id for id in state.waiting if id in ahead)
        state.waiting = (*sooner, me.id, *(id for id in state.waiting if id in later))
        state.in_pass = inserted(state.in_pass, me.id, ahead)


def reorder(state: State, shift: Shift) -> None:
    """The GM's word overrules fear, for those who have yet to act."""
    state.order, state.in_pass = shift.applied(state.order), shift.applied(state.in_pass)
    for id in set(shift.ids) & set(state.waiting):
        if acts_last_now(state, state.fighters[id]):
            state.fighters[id].acts_last = 0
    state.waiting = tuple(id for id in listed(state) if id in state.waiting)


def _open_phase(fight: Fight, me: Fighter) -> None:
    """What lasts "a full phase" ends at its owner's first action of the next one."""
    state = fight.state
    me.opened, me.actions = state.phase, me.sheet.actions
    if me.sprinted or me.grabbed_at:
        me.sprinted = me.grabbed_at = False
    if me.flight or me.reflex or me.strength:
        expire_boosts(state, me)
    turn_begins(fight, me)
    if me.form:
        bear_strain(fight, me)
    if me.charge:
        hold_charge(fight, me)
    if me.airborne:
        fight.push(KeepFlying(me.id))
    if me.aloft:
        left = counted(me.aloft.lands - state.phase, "phase")
        fight.tell("{} is still in the air, and lands in {}.", me, left)
    elif me.frozen[1] and is_frozen(state, me):
        fight.tell("{} is too afraid to act.", me)


def _end_phase(fight: Fight) -> None:
    state = fight.state
    standing = state.standing()
    for me in standing:
        if me.travelled or me.tackled:
            me.travelled, me.tackled = 0, ""
        if me.kept and me.kept.phase < state.phase:
            me.kept = None
        if me.beam and me.id < me.beam.rival:
            check_beam_battle(fight, me)
        if hits := hits_each_phase(me):
            _recover(fight, me, hits, 0)
    for vehicle in state.things:
        if isinstance(vehicle, Vehicle):
            vehicle.speed = min(vehicle.speed, vehicle.driven // METRES_IN_A_MOVE)
            vehicle.driven, vehicle.gunners = 0, ()
    moment_comes(fight, "phase", standing)
    if state.phase_of_round == PHASES_IN_A_ROUND:
        # Beams that have just won land first.
        fight.push_last(EndRound())


class EndRound(Step[State], frozen=True, tag="end round"):
    def run(self, fight: Fight) -> None:
        standing = fight.state.standing()
        if fight.is_decided:
            return
        fight.tell("Round {} ends.", fight.state.round)
        for me in standing:
            if me.deflection:
                me.deflection = 0
                fight.detail("{}'s Deflection fades.", me, ruling="deflection-lasts")
            _recover(fight, me, hits_each_round(me), me.written.combat)
        moment_comes(fight, "round", standing)
        for me in standing:
            if me.partner is not None and not me.out:
                part_if_it_is_time(fight, me)


def hits_each_phase(me: Fighter) -> int:
    return me.physical // 2 if me.sheet.species == "namekian" else 0


def hits_each_round(me: Fighter) -> int:
    return 0 if me.bystander or me.sheet.species in ("namekian", "android") else me.physical


def _recover(fight: Fight, me: Fighter, hits: int, ki: int) -> None:
    if hits := min(hits, me.max_hits - me.hits):
        me.hits += hits
        fight.detail("{0} recovers{1:secret}.{0:hits}", me, f" {hits:,} Hits")
    if ki := min(ki, me.room_for_ki):
        me.well += ki
        fight.confide("{0} recovers {1} ki.{0:well}", me, ki)
