"""Fireball as the layers above see it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from kiai.contract.system import Pace, System, Threat
from kiai.errors import Refused
from kiai.kernel.board import Duel, Posture
from kiai.kernel.dice import Test
from kiai.kernel.events import Seat
from kiai.kernel.order import Shift
from kiai.kernel.powers.figures import refigure
from kiai.kernel.powers.teamwork import Called
from kiai.kernel.powers.techniques import Incoming
from kiai.kernel.records import Point, Repeats
from kiai.names import counted
from kiai.systems.fireball import tactics
from kiai.systems.fireball.analysis import threats
from kiai.systems.fireball.analysis.playbook import FireballPlaybook
from kiai.systems.fireball.calculators import CALCULATORS
from kiai.systems.fireball.growth import FireballGrowth
from kiai.systems.fireball.rules import attacks, turns
from kiai.systems.fireball.rules.battles import KiBattle
from kiai.systems.fireball.rules.powers import FireballRules, skill_bonus
from kiai.systems.fireball.rules.rolls import roll_d20
from kiai.systems.fireball.sheets import Setup, Sheet, Switches, race_problem
from kiai.systems.fireball.state import Fight, Fighter, State
from kiai.systems.fireball.tactics.coaching import FireballCoach

_NO_MAP = "There is no map: Fireball tracks only who is in the air"


class FireballState(State):
    power_rules = FireballRules()


class Fireball(System[State, Fighter]):
    id = "fireball"
    title = "Dragon Ball RPG"
    address = "https://www.oocities.org/Tokyo/Bay/8105/combat.html"

    setup = Setup
    sheet = Sheet
    switches = Switches
    state = FireballState
    steps = (
        turns.Passes, turns.Action, attacks.CheapShot, attacks.Swing, attacks.Defense, KiBattle,
        Called, Incoming,
    )  # fmt: skip
    calculators = CALCULATORS
    growth = FireballGrowth()
    playbook = FireballPlaybook()
    coach = FireballCoach()

    settable: ClassVar[Mapping[str, Any]] = {
        "airborne": bool,
        "actions_left": Repeats,
        "gathered": Repeats,
    }
    rolls = ("strike", "dodge", "initiative", "skill", "damage")
    moments = ("turn", "round")
    refusals: ClassVar[Mapping[str, str]] = dict.fromkeys(("move", "run", "go"), _NO_MAP)

    def start(self, setup: Setup) -> State:
        state = FireballState(rules=setup.rules, stack=[turns.Passes()])
        self.add_all(state, setup)
        return state

    def enlist(self, state: State, sheet: Sheet, name: str, side: str) -> Fighter:
        me = Fighter(id=len(state.fighters), name=name, side=side, sheet=sheet)
        refigure(state, me)
        me.hp, me.ki, me.stm, me.airborne = me.max_hp, me.max_ki, me.max_stm, sheet.airborne
        state.fighters.append(me)
        return me

    def admit(self, fight: Fight, fighter: Fighter) -> None:
        if not fight.state.interval and fighter.id not in fight.state.order.ids:
            turns.join_late(fight, fighter)

    def let_go(self, fight: Fight, fighter: Fighter) -> None:
        fighter.charge, fighter.airborne = None, False

    def refit(self, fight: Fight, piece: Fighter, before: Fighter) -> None:
        piece.hp, piece.ki = min(piece.hp, piece.max_hp), min(piece.ki, piece.max_ki)
        piece.stm = min(piece.stm, piece.max_stm)
        if piece.charge and piece.charge.special not in piece.sheet.specials:
            piece.charge = None

    def place(self, fight: Fight, piece: Fighter, at: Point) -> None:
        raise Refused(f"{_NO_MAP}.")

    def reorder(self, state: State, shift: Shift) -> None:
        state.order = state.order.shifted(shift)

    def skill_test(self, fight: Fight, fighter: Fighter, skill: str) -> Test:
        bonus = skill_bonus(fighter, skill)
        return roll_d20(fight, fighter, "skill", ((bonus, skill.upper()),))

    tactician = staticmethod(tactics.answer)

    def clock(self, state: State, seat: Seat) -> str:
        """A pass in which only the hidden have acted would betray them."""
        present = [me for me in state.fighters if not me.offstage]
        seen = [me.acted_in for me in present if seat.sees(me)]
        number = state.pass_number if len(seen) == len(present) else max([1, *seen])
        return f"Round {state.round}, pass {number}"

    def time(self, state: State) -> tuple[int, ...]:
        return state.round, state.pass_number

    def order(self, state: State) -> Sequence[int]:
        return state.order.listed

    def upcoming(self, state: State) -> Iterable[int]:
        """Nobody, once the round is down to its last action: initiative is rolled again."""
        acting = state.order.acting if state.next_step(turns.Action) else None
        return (
            id for id in state.order.upcoming() if state.fighters[id].actions_left > (id == acting)
        )

    def conditions(self, state: State, piece: Fighter) -> Iterable[str]:
        if piece.airborne:
            yield "airborne"
        if piece.charge:
            yield f"charging {piece.charge}"

    def counts(self, state: State, piece: Fighter) -> Iterable[str]:
        if not piece.bystander:
            yield f"{counted(piece.actions_left, 'action')} left"

    def figures(self, state: State, piece: Fighter) -> dict[str, int | str]:
        figures: dict[str, int | str] = {
            "hp": piece.max_hp,
            "ki": piece.max_ki,
            "stm": piece.max_stm,
            "actions": piece.sheet.actions,
            "hth_bonus": piece.hth_bonus,
            "strike": piece.strike_bonus,
            "dodge": piece.sheet.dodge_bonus,
        }
        specials = [
            f"{special.name} {damage} for {special.costs[stage]:,} ki"
            for special in piece.sheet.specials
            for stage, damage in enumerate(special.stages, start=1)
        ]
        return figures | {"specials": "; ".join(specials)} if specials else figures

    def warnings(self, state: State) -> Iterable[str]:
        if all(me.hidden for me in state.fighters if not me.bystander):
            yield "Everyone is hidden, so nobody can attack until the GM reveals someone."
        for me in state.fighters:
            if me.sheet.at:
                yield f'"at" does nothing for {me.name}. {_NO_MAP}.'
            for special in me.sheet.specials:
                if (cost := special.costs[-1]) > me.max_ki:
                    yield f"{me.name} can never pay the {cost:,} ki for all of {special.name}."

    def threats(self, state: State, attacker: Fighter, target: Fighter) -> Iterable[Threat]:
        return threats.threats(state, attacker, target)

    def sheet_problem(self, state: State, sheet: Sheet) -> str:
        return race_problem(state.powers, sheet)

    def attacks_on(self, state: State, fighter: Fighter) -> Iterable[Any]:
        return fighter.sheet.specials

    def pace(self, state: State, fighter: Fighter) -> Pace:
        return threats.pace(fighter.sheet)

    def duels(self, state: State) -> Iterable[Duel]:
        if battle := state.next_step(KiBattle):
            a, b = sorted((battle.mine, battle.theirs), key=lambda side: side.who)
            yield Duel((a.who, b.who), (a.damage, b.damage), "damage", (a.color, b.color))

    def posture(self, state: State, piece: Fighter) -> Posture:
        charge = piece.charge
        return Posture(piece.airborne, charge.stage if charge else 0)
