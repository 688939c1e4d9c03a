"""Combat time: phases, rounds, initiative and interleaved actions.

The bottom of the stack is always `NewPhase` or `Passes`, and each pushes the other in turn.
"""

from kiai.kernel.steps import Step
from kiai.names import counted
from kiai.systems.zt.actions import Action
from kiai.systems.zt.beams import check_beam_battle
from kiai.systems.zt.blasts import hold_charge
from kiai.systems.zt.boosts import KeepFlying, bear_strain, expire_boosts
from kiai.systems.zt.fear import in_order_of_nerve, is_frozen
from kiai.systems.zt.space import METRES_IN_A_MOVE
from kiai.systems.zt.state import PHASES_IN_A_ROUND, Fight, Fighter, State, Thing, Vehicle
from kiai.systems.zt.throws import come_down


def clock(state: State) -> str:
    return f"Round {state.round}, phase {state.phase_of_round}"


class NewPhase(Step[State], frozen=True, tag="new phase"):
    def run(self, fight: Fight) -> None:
        state = fight.state
        state.phase += 1
        phase_of_round = state.phase_of_round
        new_round = phase_of_round == 1
        state.round += new_round
        fight.heading("Round {}, phase {}", state.round, phase_of_round)
        if state.phase == 1:
            _announce_switches(fight)
        fight.push(Passes(1))
        pieces: list[Fighter | Thing] = [*state.fighters, *state.things]
        for thrown in pieces:
            if thrown.aloft and thrown.aloft.lands <= state.phase:
                come_down(fight, thrown)
        often = state.rules.initiative
        if state.phase == 1 or often == "phase" or (often == "round" and new_round):
            standing = state.standing()
            for fighter in standing:
                roll_initiative(fight, fighter)
            ranked = fight.ranked(standing, initiative_score, 6)
            state.order = tuple(fighter.id for fighter in ranked)
        state.in_pass = state.waiting = in_order_of_nerve(state, state.order)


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
    """Everyone takes their first action, then those who have one their second, and so on."""

    number: int

    def run(self, fight: Fight) -> None:
        state = fight.state
        fighters = state.fighters
        while state.waiting:
            me, state.waiting = fighters[state.waiting[0]], state.waiting[1:]
            if not me.out:
                fight.push(self)
                self._take_turn(fight, me)
                return
        if more := {id for id in state.in_pass if fighters[id].actions > self.number}:
            # Surprise reorders only the first pass.
            state.waiting = in_order_of_nerve(state, [id for id in state.order if id in more])
            state.in_pass = state.waiting
            fight.push(Passes(self.number + 1))
        else:
            fight.push(NewPhase())
            _end_phase(fight)

    def _take_turn(self, fight: Fight, me: Fighter) -> None:
        me.iron_skin = 0
        if self.number == 1:
            _open_phase(fight, me)
        fight.push(Action(me.id, self.number))


def upcoming(state: State) -> tuple[int, ...]:
    """The rest of this pass, the next pass, and then the next phase."""
    passes = state.stack[0]
    number = passes.number if isinstance(passes, Passes) else 1
    again = (id for id in state.in_pass if state.fighters[id].actions > number)
    return (*state.waiting, *again, *state.order)


def _open_phase(fight: Fight, me: Fighter) -> None:
    """What lasts "a full phase" ends at its owner's first action of the next one."""
    state = fight.state
    if me.surprised:
        for id in (me.id, *state.waiting):
            state.fighters[id].surprised = False
    me.opened, me.actions = state.phase, me.sheet.actions
    me.sprinted = me.grabbed_at = False
    expire_boosts(state, me)
    if me.effects:
        fight.moment("turn", (me,))
    if me.form:
        bear_strain(fight, me)
    if me.charge:
        hold_charge(fight, me)
    if me.airborne:
        fight.push(KeepFlying(me.id))
    if me.aloft:
        left = counted(me.aloft.lands - state.phase, "phase")
        fight.tell("{} is still in the air, and lands in {}.", me, left)
    elif is_frozen(state, me):
        fight.tell("{} is too afraid to act.", me)


def _end_phase(fight: Fight) -> None:
    state = fight.state
    standing = state.standing()
    for me in standing:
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
            vehicle.driven = 0
    fight.moment("phase", standing)
    if state.phase_of_round == PHASES_IN_A_ROUND:
        # Beams that have just won land first.
        state.stack.insert(1, EndRound())


class EndRound(Step[State], frozen=True, tag="end round"):
    def run(self, fight: Fight) -> None:
        standing = fight.state.standing()
        if len({fighter.side for fighter in standing}) < 2:
            return
        fight.tell("Round {} ends.", fight.state.round)
        for me in standing:
            if me.deflection:
                me.deflection = 0
                fight.detail("{}'s Deflection fades.", me, ruling="deflection-lasts")
            _recover(fight, me, hits_each_round(me), me.sheet.combat)
        fight.moment("round", standing)


def hits_each_phase(me: Fighter) -> int:
    return me.physical // 2 if me.sheet.species == "namekian" else 0


def hits_each_round(me: Fighter) -> int:
    return 0 if me.sheet.species in ("namekian", "android") else me.physical


def _recover(fight: Fight, me: Fighter, hits: int, ki: int) -> None:
    if hits := min(hits, me.max_hits - me.hits):
        me.hits += hits
        fight.detail("{0} recovers{1:secret}.{0:hits}", me, f" {hits:,} Hits")
    if ki := min(ki, me.room_for_ki):
        me.well += ki
        fight.confide("{0} recovers {1} ki.{0:well}", me, ki)
