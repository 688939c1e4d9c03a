"""ZT as the layers above see it."""

from collections.abc import Iterable, Mapping
from math import dist
from typing import Annotated, Any, ClassVar

from msgspec import Meta
from msgspec.structs import replace

from kiai.contract.system import Pace, System, Threat
from kiai.kernel.board import Board, Duel, Posture, Thrown, move
from kiai.kernel.dice import Test
from kiai.kernel.events import Seat
from kiai.kernel.looks import Look
from kiai.kernel.order import Shift
from kiai.kernel.powers.teamwork import Called
from kiai.kernel.powers.techniques import Incoming
from kiai.kernel.records import Amount, Point
from kiai.names import counted
from kiai.systems.zt import tactics
from kiai.systems.zt.analysis import threats
from kiai.systems.zt.analysis.figures import conditions, figures, warnings
from kiai.systems.zt.analysis.playbook import ZTPlaybook
from kiai.systems.zt.calculators import CALCULATORS
from kiai.systems.zt.growth import ZTGrowth
from kiai.systems.zt.migrations import forms_become_effects
from kiai.systems.zt.rules import damage, fusion, items, placing, turns
from kiai.systems.zt.rules.actions import Action
from kiai.systems.zt.rules.attacks import Attack
from kiai.systems.zt.rules.beams import BlastAttack
from kiai.systems.zt.rules.boosts import KeepFlying
from kiai.systems.zt.rules.fear import Scouted, Scouter, Stricken
from kiai.systems.zt.rules.grabs import GrabAttack, Grabbed
from kiai.systems.zt.rules.powers import ZTRules
from kiai.systems.zt.rules.rolls import roll_at
from kiai.systems.zt.rules.space import relocate
from kiai.systems.zt.rules.tackles import TackleAttack
from kiai.systems.zt.rules.throws import Hurtling, ThrownAttack
from kiai.systems.zt.rules.vehicles import DriveBy, FailedStunt, claim_vehicle, place_vehicle
from kiai.systems.zt.sheets import Covered, ObjectSheet, Setup, Sheet, Switches
from kiai.systems.zt.state import Fight, Fighter, State, Thing, Vehicle
from kiai.systems.zt.tactics.coaching import ZTCoach


class ZTState(State):
    power_rules = ZTRules()


class ZT(System[State, Fighter]):
    id = "zt"
    title = "Dragonball ZT RPG"
    address = "https://dragonballztrpg.neocities.org/Rules/"

    setup = Setup
    sheet = Sheet
    switches = Switches
    state = ZTState
    steps = (
        turns.NewPhase, turns.Passes, turns.EndRound, Action, KeepFlying, Hurtling, Attack,
        BlastAttack,
        GrabAttack, Grabbed, TackleAttack, ThrownAttack, damage.Strikes, Stricken, FailedStunt,
        DriveBy, Scouted, Called, Incoming, fusion.AskedToFuse,
    )  # fmt: skip
    calculators = CALCULATORS
    migrations = (forms_become_effects,)
    growth = ZTGrowth()
    playbook = ZTPlaybook()
    coach = ZTCoach()

    settable: ClassVar[Mapping[str, Any]] = {
        "down": bool,
        "airborne": bool,
        "sprinted": bool,
        "armor_ruined": bool,
        "travelled": Amount,
        "deflection": Amount,
        "iron_skin": Amount,
        "armor": Amount,
        "max_points": Annotated[int, Meta(ge=1, le=10**9)],
        "covered": Covered,
        "mv": Annotated[int, Meta(ge=-10, le=3)],
        "speed": Amount,
        "top_speed": Amount,
    }
    rolls = (
        "attack",
        "reaction",
        "activation",
        "contest",
        "stunt",
        "throw",
        "initiative",
        "damage",
    )
    moments = ("turn", "phase", "round")
    fixed_at_start = ("objects",)
    edits = (Scouter,)
    limits: ClassVar[Mapping[str, str]] = {
        "pool": "the Pool and any charge or beam together never pass the Power total",
        "well": "the Well, the Pool and any charge or beam together never pass the Power total",
        "airborne": "nobody flies while down or in a vehicle",
        "down": "nobody is knocked down in a vehicle",
    }
    refusals: ClassVar[Mapping[str, str]] = dict.fromkeys(
        ("wait", "delay", "skip"), 'Nobody may wait and act later in the phase: act now, or "pass"'
    )

    def start(self, setup: Setup) -> State:
        state = ZTState(rules=setup.rules, stack=[turns.NewPhase()])
        for sheet in setup.scene.objects:
            placing.place_object(state, sheet, (placing.METRES_BETWEEN_SIDES // 2, 0))
        self.add_all(state, setup)
        for vehicle in setup.vehicle:
            placing.park(state, vehicle)
        for thing in state.things:
            if isinstance(thing, Vehicle):
                placing.face_the_enemy(state, thing)
        return state

    arrive = staticmethod(placing.arrive)

    def settle(self, state: State, me: Fighter, near: Point) -> None:
        if me.vehicle is None:
            placing.settle(state, me, near)
        else:
            place_vehicle(state, state.vehicle(me.vehicle), near)

    enlist = staticmethod(placing.enlist)

    def admit(self, fight: Fight, fighter: Fighter) -> None:
        fighter.below_zero = 0
        turns.join_late(fight, fighter)

    def let_go(self, fight: Fight, fighter: Fighter) -> None:
        damage.collapse(fight, fighter)
        if fighter.vehicle is not None:
            damage.get_out(fight.state, fighter)
        fighter.aloft = fighter.behind = fighter.reflex = fighter.strength = None
        fighter.down, fighter.deflection, fighter.iron_skin = False, 0, 0
        fighter.refresh()
        if fighter.partner is not None:
            fusion.part(fight, fighter)

    def wind_up(self, fight: Fight) -> None:
        for me in fight.state.fighters:
            if me.partner is not None and not me.out:
                fusion.part(fight, me)

    def refit(self, fight: Fight, piece: Fighter | Thing, before: Any) -> None:
        state = fight.state
        if isinstance(piece, Thing):
            piece.points = min(piece.points, piece.max_points)
            if not piece.points and not piece.out:
                damage.wreck(fight, piece, None)
            elif piece.out:
                damage.abandon(state, piece)
            return
        piece.refresh()
        piece.hits = min(piece.hits, piece.max_hits)
        piece.fit_meters()
        sheet, old = piece.sheet, before.sheet
        items.rearm(piece, old)
        if sheet.behind != old.behind:
            piece.behind = (
                placing.shelter_for(state, piece, sheet.behind).id if sheet.behind else None
            )
        if piece.down or (before.airborne and not piece.airborne):
            damage.land(piece)
        if piece.down:
            damage.collapse(fight, piece)
        if piece.vehicle is not None:
            piece.down = piece.airborne = False
            claim_vehicle(state, piece)

    def place(self, fight: Fight, piece: Fighter | Thing, at: Point) -> None:
        state = fight.state
        piece.aloft = None
        if isinstance(piece, Vehicle) and piece.held_by is None:
            place_vehicle(state, piece, at)
        elif isinstance(piece, Thing):
            damage.abandon(state, piece)
            move(state, piece, at)
        else:
            damage.end_holds(fight, piece)
            if piece.vehicle is not None:
                damage.get_out(state, piece)
            relocate(state, piece, at)

    def reorder(self, state: State, shift: Shift) -> None:
        turns.reorder(state, shift)

    def uncover(self, state: State, fighter: Fighter) -> None:
        claim_vehicle(state, fighter)
        if fighter.behind is not None:
            state.thing(fighter.behind).hidden = False

    def survivors_sheet(self, state: State, fighter: Fighter) -> Sheet:
        weapons = [gear for gear in fighter.gear if gear.dice is not None]
        in_hand = fighter.wielding.name if fighter.wielding else None
        sheet: Sheet = fighter.written
        return replace(
            sheet,
            weapons=tuple(sorted(weapons, key=lambda weapon: weapon.name != in_hand)),
            items=tuple(gear for gear in fighter.gear if gear.dice is None),
            armor=None if fighter.armor_ruined else fighter.sheet.armor,
            behind=None,
        )

    def skill_test(self, fight: Fight, fighter: Fighter, skill: str) -> Test:
        return roll_at(fight, fighter, "contest", skill)

    tactician = staticmethod(tactics.answer)

    def clock(self, state: State, seat: Seat) -> str:
        return turns.clock(state)

    def time(self, state: State) -> tuple[int, ...]:
        return state.round, state.phase_of_round

    order = staticmethod(turns.listed)
    upcoming = staticmethod(turns.upcoming)
    conditions = staticmethod(conditions)

    def figures(self, state: State, piece: Fighter | Thing) -> dict[str, int | str]:
        return figures(piece)

    warnings = staticmethod(warnings)

    def threats(self, state: State, attacker: Fighter, target: Fighter) -> Iterable[Threat]:
        return threats.threats(state, attacker, target)

    def attacks_on(self, state: State, fighter: Fighter) -> Iterable[Any]:
        return *fighter.sheet.blasts, *fighter.sheet.weapons

    def pace(self, state: State, fighter: Fighter) -> Pace:
        return threats.pace(fighter)

    def board(self, state: State) -> Board | None:
        return state.ground and Board(state.ground, "m")

    def duels(self, state: State) -> Iterable[Duel]:
        for me in state.fighters:
            if me.beam and me.id < me.beam.rival and (theirs := state.fighters[me.beam.rival].beam):
                strengths = me.beam.strength, theirs.strength
                colors = me.beam.blast.color, theirs.blast.color
                yield Duel((me.id, me.beam.rival), strengths, "ki", colors)

    def posture(self, state: State, piece: Fighter | Thing) -> Posture:
        thrown = None
        if aloft := piece.aloft:
            far = f"{round(dist(piece.at, aloft.at)):,} m"
            thrown = Thrown(aloft.at, far, counted(aloft.lands - state.phase, "phase"))
        if isinstance(piece, Thing):
            return Posture(bool(thrown), thrown=thrown, held_by=_name(state, piece.held_by))
        return Posture(
            aloft=piece.airborne or bool(thrown),
            charge=2 * bool(piece.charge),
            aboard=_name(state, piece.vehicle),
            held_by=_name(state, piece.held_by),
            prone=piece.down or piece.pinned,
            thrown=thrown,
        )

    def add_object(self, fight: Fight, name: str, at: Point, health: int, look: Look) -> Thing:
        sheet = ObjectSheet(name=name, at=at, points=health, look=look)
        return placing.place_object(fight.state, sheet, at)


def _name(state: State, id: int | None) -> str:
    return "" if id is None else state.piece(id).name
