"""Combo as the layers above see it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from kiai.contract.system import Pace, System, Threat
from kiai.errors import Refused
from kiai.kernel.board import Board, Posture, box_around, corners_of, move, spaces_over
from kiai.kernel.dice import Test
from kiai.kernel.events import Seat
from kiai.kernel.order import Shift, inserted
from kiai.kernel.powers.teamwork import Called
from kiai.kernel.powers.techniques import Incoming
from kiai.kernel.records import Point
from kiai.kernel.scenery import Backdrop
from kiai.names import counted, keyword
from kiai.systems.combo import abilities, tactics
from kiai.systems.combo.analysis import warnings
from kiai.systems.combo.analysis.playbook import ComboPlaybook
from kiai.systems.combo.calculators import CALCULATORS
from kiai.systems.combo.growth import ComboGrowth
from kiai.systems.combo.migrations import abilities_join_the_powers
from kiai.systems.combo.rules import engaging, exchange, grid
from kiai.systems.combo.rules.energy import Targeted
from kiai.systems.combo.rules.multiform import bodies_of
from kiai.systems.combo.rules.pools import pool_for, roll_pool
from kiai.systems.combo.rules.powers import ComboRules
from kiai.systems.combo.rules.turns import LESSER_ACTIONS, Turn, Turns, quickness
from kiai.systems.combo.sheets import Setup, Sheet, Switches
from kiai.systems.combo.state import Fight, Fighter, State
from kiai.systems.combo.tactics.coaching import ComboCoach

SPACES_BETWEEN_SIDES = 3


class ComboState(State):
    power_rules = ComboRules()


class Combo(System[State, Fighter]):
    id = "combo"
    title = "Tommy's DBZ RPG"
    address = "https://collisionpoint.blog/2019/02/17/dbz-rpg-combat-example-part-2-nappas-assualt/"

    setup = Setup
    sheet = Sheet
    switches = Switches
    state = ComboState
    steps = (
        Turns, Turn, engaging.Engaged, engaging.Escaped, engaging.Invite, engaging.Onlooker,
        exchange.FightingTest, exchange.Mastery, exchange.Clash, Targeted, Called, Incoming,
    )  # fmt: skip
    calculators = CALCULATORS
    migrations = (abilities_join_the_powers,)
    growth = ComboGrowth()
    playbook = ComboPlaybook()
    coach = ComboCoach()

    settable: ClassVar[Mapping[str, Any]] = {"charges": abilities.Charges, "joined": bool}
    rolls = ("fighting", "energy", "escape", "meditation", "skill", "damage")
    moments = ("turn", "round")
    refusals: ClassVar[Mapping[str, str]] = {
        "block": "Block is no action: it adds to the Defense of a Martial Arts Master",
        "dodge": "Dodge is no action: it adds to Physical Combat Defense",
        "join": "A bystander is asked whether to join, as a Physical Combat begins next to them",
        **{
            keyword(ability.name.split()[0]): (
                f"{ability.name} is a Greater Action: it needs the ability, and a whole turn"
            )
            for ability in abilities.GREATER
        },
    }

    def start(self, setup: Setup) -> State:
        state = ComboState(rules=setup.rules, stack=[Turns()])
        self.add_all(state, setup)
        # Whoever was given a space of their own has it, even if a group was placed first.
        placed = [me for me in state.fighters if me.sheet.at and (me.sheet.count or 1) == 1]
        for me in placed:
            move(state, me, me.sheet.at or me.at)
        for me in sorted(state.fighters, key=lambda me: me in placed):
            if not me.offstage:
                grid.settle(state, me, me.at)
        if grid.has_grid(state):
            state.corners = grid.board_around(state.fighters)
        return state

    def lay_out(self, state: State) -> None:
        """There is a space beyond each zone, so that there is somewhere to be pushed to."""
        for zone in (each for each in state.script.zones if each.is_drawn):
            (left, top), (right, bottom) = corners_of(zone)
            beyond = (left - 1, top - 1), (right + 1, bottom + 1)
            state.corners = state.corners and box_around(*state.corners, *beyond)
        if state.corners and (extent := Backdrop.of(state.scene, state.ground).extent):
            state.corners = box_around(*state.corners, *spaces_over(extent, state.ground))

    def arrive(self, state: State, me: Fighter) -> None:
        if not me.hidden:
            self.uncover(state, me)
        grid.settle(state, me, me.at)

    settle = staticmethod(grid.settle)

    def enlist(self, state: State, sheet: Sheet, name: str, side: str) -> Fighter:
        me = Fighter(id=len(state.fighters), name=name, side=side, hidden=sheet.hidden, sheet=sheet)
        me.offstage = bool(sheet.enters)
        near = sheet.at or state.rallying_point(me, SPACES_BETWEEN_SIDES)
        me.abilities, me.hp, me.ep = _abilities(state, sheet), me.max_hp, me.max_ep
        state.fighters.append(me)
        if sheet.carrier:
            me.carrier = me.id  # so as to take no space, until the script names the true one
        else:
            grid.settle(state, me, near)
        return me

    def admit(self, fight: Fight, fighter: Fighter) -> None:
        state = fight.state
        grid.settle(state, fighter, fighter.at)
        if not state.ranking:  # the first round has yet to rank everyone
            return
        ahead = {me.id for me in state.fighters if quickness(me) >= quickness(fighter)}
        state.ranking = inserted(state.ranking, fighter.id, ahead)
        state.order = state.order.with_latecomer(fighter.id, ahead)

    def let_go(self, fight: Fight, fighter: Fighter) -> None:
        fighter.charges, fighter.joined = 0, False

    def refit(self, fight: Fight, piece: Fighter, before: Fighter) -> None:
        state = fight.state
        piece.abilities = _abilities(state, piece.sheet)
        piece.refresh()
        piece.hp, piece.ep = min(piece.hp, piece.max_hp), min(piece.ep, piece.max_ep)
        if not piece.out:
            grid.settle(state, piece, piece.at)

    def place(self, fight: Fight, piece: Fighter, at: Point) -> None:
        state = fight.state
        if not grid.has_grid(state):
            raise Refused("There is no grid: everyone is within reach.")
        if not (piece.hidden or piece.offstage or grid.on_board(state, at)):
            raise Refused(f"{_off_board(state, at)}.")
        if other := grid.occupants(state, piece).get(at):
            raise Refused(f"{other.name} is at {grid.shown(at)}, and a space holds one.")
        move(state, piece, at)

    def reorder(self, state: State, shift: Shift) -> None:
        state.ranking, state.order = shift.applied(state.ranking), state.order.shifted(shift)

    def uncover(self, state: State, fighter: Fighter) -> None:
        grid.stretch_to(state, fighter.at)

    def sheet_problem(self, state: State, sheet: Sheet) -> str:
        if sheet.at and not (sheet.hidden or grid.on_board(state, sheet.at)):
            return f"{_off_board(state, sheet.at)}."
        return "\n".join(sheet.unknown_abilities(state.powers))

    def lasting_meters(self, state: State, fighter: Fighter) -> dict[str, int]:
        every_body = [each for each in state.fighters if each.character == fighter.character]
        bodies, sheet = bodies_of(state, fighter) or every_body, fighter.sheet
        return {
            "hp": min(sheet.max_hp, sum(body.hp for body in bodies)),
            "ep": min(sheet.max_ep, sum(body.ep for body in bodies)),
        }

    def attacks_on(self, state: State, fighter: Fighter) -> Iterable[Any]:
        return state.greater_actions(fighter)

    def skill_test(self, fight: Fight, fighter: Fighter, skill: str) -> Test:
        return roll_pool(fight, fighter, "skill", pool_for(fighter, skill))

    tactician = staticmethod(tactics.answer)

    def clock(self, state: State, seat: Seat) -> str:
        return f"Round {state.round}"

    def order(self, state: State) -> Sequence[int]:
        return tuple(dict.fromkeys((*state.order.listed, *state.ranking)))

    def upcoming(self, state: State) -> Iterable[int]:
        return (*state.order.ids[state.order.reached :], *state.ranking)

    def conditions(self, state: State, piece: Fighter) -> Iterable[str]:
        if piece.charges:
            yield counted(piece.charges, "charge")
        if piece.body:
            yield "split"
        if piece.joined:
            yield "joined in"

    def posture(self, state: State, fighter: Fighter) -> Posture:
        return Posture(charge=fighter.charges)

    def counts(self, state: State, piece: Fighter) -> Iterable[str]:
        for pair, *both in exchange.standing_pairs(state) if state.exchange else ():
            if piece.id in pair.fighters:
                mine = pair.fighters.index(piece.id)
                if not (rival := both[1 - mine]).hidden:
                    yield f"{counted(pair.points[mine], 'Combo Point')} against {rival.name}"

    def figures(self, state: State, piece: Fighter) -> dict[str, int | str]:
        pool = exchange.fight_dice(piece, piece.best_style)
        figures: dict[str, int | str] = {
            "hp": piece.max_hp,
            "ep": piece.max_ep,
            "fighting": piece.fighting,
            "h2h": piece.sheet.h2h,
            **({"weapon": piece.sheet.weapon} if piece.sheet.weapon else {}),
            "physical_damage": piece.physical_damage,
            "fight_dice": str(pool),
            "physical_defense": piece.physical_defense,
            "tough": piece.tough,
            "energy_defense": piece.energy_defense,
        }
        if abilities.MARTIAL_ARTS_MASTER in piece.abilities:
            figures["fight_dice_as_master"] = str(exchange.with_mastery(pool))
            figures["physical_defense_as_master"] = exchange.defense(piece, master=True)
        return figures

    def warnings(self, state: State) -> Iterable[str]:
        return warnings.warnings(state)

    def threats(self, state: State, attacker: Fighter, target: Fighter) -> Iterable[Threat]:
        return warnings.threats(state, attacker, target)

    def pace(self, state: State, fighter: Fighter) -> Pace:
        return Pace(LESSER_ACTIONS, moves=LESSER_ACTIONS, travel=LESSER_ACTIONS * fighter.speed)

    def board(self, state: State) -> Board | None:
        return state.ground and Board(state.ground, "space", state.corners)


def _abilities(state: State, sheet: Sheet) -> tuple[str, ...]:
    names = abilities.ability_names(state.powers.for_sheet(sheet).greater)
    return tuple(dict.fromkeys(names.spelling(name) for name in sheet.abilities))


def _off_board(state: State, at: Point) -> str:
    assert state.corners
    first, last = map(grid.shown, state.corners)
    return f"{grid.shown(at)} is off the board, which runs from {first} to {last}"
