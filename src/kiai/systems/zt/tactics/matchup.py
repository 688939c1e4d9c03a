"""The few figures on which a plan depends. They are small, so that plans can be remembered."""

from functools import lru_cache

from msgspec import Struct

from kiai.kernel.arithmetic import total_of
from kiai.kernel.records import Handle
from kiai.kernel.steps import AnyVerb
from kiai.systems.zt.analysis.estimates import Guard, guard_of
from kiai.systems.zt.entries import Gear
from kiai.systems.zt.rules.blasts import ChargeBlast, FireBlast
from kiai.systems.zt.rules.boosts import Mach, why_grounded
from kiai.systems.zt.rules.cover import cover_dv, fully_covered
from kiai.systems.zt.rules.grabs import Grab
from kiai.systems.zt.rules.ki import power_up_ki, safe_ki
from kiai.systems.zt.rules.movement import Move
from kiai.systems.zt.rules.reactions import why_no_reaction
from kiai.systems.zt.rules.rolls import skill_total
from kiai.systems.zt.rules.space import arm_reach, distance, overhead, phase_move_left, stride
from kiai.systems.zt.rules.strikes import (
    Feint,
    Punch,
    Shoot,
    Strike,
    unarmed_dice,
    weapon_dice,
    weapon_reach,
)
from kiai.systems.zt.rules.tackles import MoveThru
from kiai.systems.zt.rules.throws import weight_of
from kiai.systems.zt.sheets import PLAIN_BLAST, Blast, Switches
from kiai.systems.zt.state import Fighter, State
from kiai.systems.zt.tactics.worth import toughness

_FAR = 4  # actions of running, beyond which the distance makes no odds to a plan
_OUT_OF_REACH = 1_000  # the same, for a flyer overhead
_LONGEST_RUN_UP = 100
_KI_FOR_MACH = 4
_VERBS: dict[str, type[AnyVerb]] = {
    "punch": Punch, "strike": Strike, "shot": Shoot, "blast": FireBlast, "charge": ChargeBlast,
    "tackle": MoveThru, "throw": Grab, "feint": Feint, "walk": Move, "fly": Mach,
}  # fmt: skip


class Matchup(Struct, frozen=True, kw_only=True, eq=False):
    """What seldom changes between two fighters. A skill is what it adds to an AT."""

    rules: Switches
    physical: int
    defense: int
    fighting: int
    unarmed_dice: int
    reach: int
    stride: int
    weapon: int
    weapon_dice: int
    weapon_range: int
    power: int
    power_up: int
    max_ki: int
    blast: Blast
    extra: int
    """What a hit with the blast is worth beyond its dice."""
    is_new: bool
    """Whether the blast has yet to be seen in this fight."""
    safe_ki: int
    body_edge: int
    mind_edge: int

    # The foe's
    guard: Guard
    toughness: int
    weight: int
    evasion: int
    resistance: int
    would_lock: bool
    """Whether they have a stream to meet that blast with."""


class Situation(Struct, frozen=True, gc=False):
    """How things stand between them."""

    ki: int
    hits: int
    can_move: bool
    can_fly: bool
    mach: int
    walk: int
    """The actions that it takes to come within reach."""
    in_range: bool
    run_up: int
    """The metres of a tackle from here or, with no positions, of the longest."""

    # The foe's
    cover: int
    their_mach: int
    off_guard: bool
    helpless: bool
    can_be_seized: bool
    barred: tuple[str, ...] = ()
    """The kinds of plan that a condition rules out, or that the foe would shrug off."""


def face_to_face(pair: Matchup, *, helpless: bool) -> Situation:
    """Within reach of each other, with ki to spare."""
    ki = min(pair.max_ki, pair.safe_ki)
    return Situation(ki, 0, False, False, 0, 0, True, 0, 0, 0, False, helpless, False)


def matchup(state: State, me: Fighter, foe: Fighter, blast: Blast, extra: int = 0) -> Matchup:
    edge = total_of(mine) if me.effects and (mine := me.modifiers("attack")) else 0
    edge -= total_of(theirs) if foe.effects and (theirs := foe.modifiers("reaction")) else 0
    is_new = blast is not PLAIN_BLAST and blast.name not in me.spent
    return _matchup(
        state.rules, me.sheet.handle, me.physical, me.combat, me.power_total, me.max_pool,
        me.wielding, foe.sheet.handle, foe.physical, foe.combat, guard_of(state, foe),
        blast, extra, is_new, edge,
    )  # fmt: skip


@lru_cache(maxsize=1024)
def _matchup(
    rules: Switches,
    mine: Handle,
    physical: int,
    combat: int,
    power_total: int,
    max_pool: int,
    weapon: Gear | None,
    theirs: Handle,
    their_physical: int,
    their_combat: int,
    guard: Guard,
    blast: Blast,
    extra: int,
    is_new: bool,
    edge: int,
) -> Matchup:
    """The rules are asked about stand-ins, who have these figures and no secrets."""
    sheet, their_sheet = mine.record, theirs.record
    me = Fighter(id=0, name="", sheet=sheet, physical=physical, combat=combat)
    me.power_total, me.max_pool = power_total, max_pool
    foe = Fighter(id=1, name="", sheet=their_sheet, physical=their_physical, combat=their_combat)
    return Matchup(
        rules=rules,
        physical=physical,
        defense=sheet.base_defense,
        fighting=_bonus(me, "fighting"),
        unarmed_dice=unarmed_dice(me),
        reach=arm_reach(me),
        stride=stride(me),
        weapon=_bonus(me, "weapon"),
        weapon_dice=weapon_dice(me, weapon) if weapon else 0,
        weapon_range=weapon_reach(me, weapon) if weapon and weapon.range else 0,
        power=_bonus(me, "power"),
        power_up=power_up_ki(me),
        max_ki=max_pool,
        blast=blast,
        extra=extra,
        is_new=is_new,
        safe_ki=safe_ki(me, blast),
        body_edge=_bonus(me, "body") - _bonus(foe, "body"),
        mind_edge=_bonus(me, "mind") - _bonus(foe, "mind"),
        guard=guard,
        toughness=toughness(me, foe),
        weight=weight_of(foe)[0],
        evasion=_bonus(foe, "evasion") - edge,
        resistance=_bonus(foe, "fighting") - edge,
        would_lock=blast.stream and any(each.stream for each in their_sheet.blasts),
    )


def _bonus(me: Fighter, skill: str) -> int:
    return skill_total(me, skill) // 10


def situation(
    state: State, me: Fighter, foe: Fighter, pair: Matchup, *, can_move: bool
) -> Situation:
    """Each figure is rounded off as far as a plan allows."""
    can_fly = "flight" in me.sheet.techniques and not why_grounded(state, me)
    mach, their_mach = me.mach if me.flight else 0, foe.mach if foe.flight else 0
    barred: tuple[str, ...] = ()
    if me.barred:
        barred = tuple(kind for kind, verb in _VERBS.items() if me.why_barred(verb))
        can_move, can_fly = can_move and "walk" not in barred, can_fly and "fly" not in barred
    if state.rules.self_stop and "flight" in foe.sheet.techniques:
        barred += ("throw",)
    gap = walk = run_up = 0
    if not state.rules.positions:
        run_up = min(phase_move_left(me), _LONGEST_RUN_UP)
    elif not (mach and can_move and not pair.weapon_range):
        gap = distance(me.at, foe.at)
        if (beyond := gap - pair.reach - pair.stride * can_move) > 0:
            walk = min(_FAR, 1 + beyond // (2 * pair.stride))
        if overhead(state, me, foe):
            walk = walk if can_fly else _OUT_OF_REACH
        elif gap <= _LONGEST_RUN_UP and gap <= phase_move_left(me):
            run_up = gap - gap % 5
    if walk and "walk" in barred:
        walk = _OUT_OF_REACH
    on_foot = me.vehicle is None and foe.vehicle is None
    return Situation(
        ki if (ki := me.pool + me.well) < (most := pair.safe_ki + _KI_FOR_MACH) else most,
        me.hits - me.hits % (me.max_hits // 8 or 1),
        can_move,
        can_fly,
        mach,
        walk,
        gap <= pair.weapon_range,
        run_up,
        cover_dv(state, foe) if state.scene.cover or foe.zones or foe.behind is not None else 0,
        their_mach,
        me.hidden or me.id in foe.feinted_by,
        why_no_reaction(state, foe) != "",
        on_foot and foe.held_by is None and (foe.behind is None or not fully_covered(state, foe)),
        barred,
    )
