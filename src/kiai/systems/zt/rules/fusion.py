"""Fusion: two fighters become a third, whom either player runs."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from kiai.kernel import facts
from kiai.kernel.board import move_to_where
from kiai.kernel.events import Event, outcome, wording
from kiai.kernel.offers import AnyField, Option, Target
from kiai.kernel.powers.conditions import set_effects
from kiai.kernel.powers.entries import Trait
from kiai.kernel.powers.figures import refigure
from kiai.kernel.powers.teamwork import HoldBack
from kiai.kernel.records import MAX_NAME, MAX_NUMBER, MAX_PIECES, MAX_READING
from kiai.kernel.state import FUSED, REMOVED, Effect
from kiai.kernel.steps import AnyVerb, Question
from kiai.kernel.when import PLACE, PRESENCE
from kiai.systems.zt.rules.damage import collapse
from kiai.systems.zt.rules.ki import why_unknown
from kiai.systems.zt.rules.rolls import roll_at
from kiai.systems.zt.rules.space import METRES_IN_A_MOVE, why_untouchable
from kiai.systems.zt.sheets import Sheet
from kiai.systems.zt.state import Fight, Fighter, State, Verb

FUSION_DV = 14
ROUNDS = 5
_POWER_LEVEL_TIMES = 20
_LABELS = {True: "Fusion", False: "failed Fusion"}
_KI_PERCENT = {True: 20, False: -17}
_BODY_PERCENT = {True: 200, False: -67}


def _why_unready(me: Fighter) -> str:
    if me.partner is not None:
        return f"{me.name} is a Fusion already"
    is_busy = me.vehicle is not None or me.held_by is not None or me.beam or me.aloft or me.down
    if is_busy or me.idle or me.owes or me.surprised:
        return f"{me.name} is in no position to fuse"
    return why_unknown(me, "fusion")


def why_not_with(state: State, me: Fighter, ally: Fighter) -> str:
    if ally.hidden != me.hidden:
        return "Only one of them is hiding"
    return _why_unready(ally) or why_untouchable(state, me, ally, METRES_IN_A_MOVE, "a Fusion")


class Fuse(Verb, frozen=True, tag="fuse"):
    """Fuse with a willing ally beside you: an action from each, and a Body roll of 14 from both."""

    aliases = ("fusion",)

    ally: int

    @classmethod
    def barred(cls, state: State, me: Fighter) -> str:
        is_full = len(state.pieces()) >= MAX_PIECES
        return _why_unready(me) or ("The fight has no room for another fighter" if is_full else "")

    @classmethod
    def fields(cls, state: State, me: Fighter) -> Iterable[AnyField]:
        options = (Option(f.id, f.name, why_not_with(state, me, f)) for f in state.allies(me))
        yield Target("ally", "ally", tuple(options))

    def perform(self, fight: Fight, me: Fighter) -> None:
        fight.tell("{} begins the Fusion, beside {}.", me, fight.state.fighters[self.ally])
        fight.push(AskedToFuse(self.ally, me.id))


class Agree(Verb, frozen=True, tag="agree"):
    """Fuse. It is your action too."""

    aliases = ("yes", "fuse")


class AskedToFuse(Question[State], frozen=True, tag="asked to fuse"):
    verbs = (HoldBack, Agree)

    by: int

    def asks(self, state: State) -> bool:
        me, first = state.fighters[self.who], state.fighters[self.by]
        return not (me.out or first.out or me.side != first.side or why_not_with(state, first, me))

    def prompt(self, state: State) -> Event:
        return wording("Does {} fuse with {}?", state.fighters[self.who], state.fighters[self.by])

    def answer(self, fight: Fight, verb: AnyVerb) -> None:
        first, second = fight.state.fighters[self.by], fight.state.fighters[self.who]
        if isinstance(verb, HoldBack):
            fight.detail("{} will not.", second)
            return
        rolls = [(each, roll_at(fight, each, "contest", "body")) for each in (first, second)]
        for each, roll in rolls:
            result = outcome(roll.meets(FUSION_DV))
            fight.detail("{} rolls Body: {} against {}. {}", each, roll, FUSION_DV, result)
        _fuse(fight, first, second, well=all(roll.meets(FUSION_DV) for _, roll in rolls))


def _fused_sheet(name: str, a: Sheet, b: Sheet, *, well: bool) -> Sheet:
    def total(key: str) -> int:
        return (a.figure(key) or 0) + (b.figure(key) or 0)

    figures: dict[str, Any] = {
        **{key: total(key) // 2 for key in ("mental", "physical", "combat", "move", "defense")},
        **{key: min(MAX_NUMBER, total(key) // (1 if well else 2)) for key in Fighter.SKILLS},
        "hits": min(MAX_NUMBER, total("hits")),
    }
    level = total("power_level") * _POWER_LEVEL_TIMES if well else total("power_level") // 2
    for key in ("techniques", "blasts", "forms"):
        both = reversed((*getattr(a, key), *getattr(b, key)))
        figures[key] = tuple({getattr(each, "name", each): each for each in both}.values())[::-1]
    figures["own"] = a.own.having(b.own.entries()) if a.own and b.own else a.own or b.own
    unequipped: dict[str, Any] = {"weapons": (), "items": (), "behind": None, "count": None}
    return replace(
        a, name=name, power_level=min(MAX_READING, level) or None, **figures, **unequipped
    )


def _fuse(fight: Fight, first: Fighter, second: Fighter, *, well: bool) -> None:
    state, pair = fight.state, (first, second)
    for each in pair:
        collapse(fight, each)
        each.mark_used("fusion")
        each.reflex = each.strength = None
        set_effects(fight, each, tuple(effect for effect in each.effects if not effect.is_form))
        each.refresh()
    name = state.unused_name(f"{first.name}-{second.name}"[: MAX_NAME - 4])
    me = Fighter(
        id=len(state.fighters), name=name, side=first.side, hidden=first.hidden,
        burdens=first.burdens + second.burdens,
        sheet=_fused_sheet(name, first.written, second.written, well=well),
        part_of=first.id, partner=second.id, feared=max(first.feared, second.feared),
        spent=first.spent + second.spent,
    )  # fmt: skip
    percent = tuple((key, _BODY_PERCENT[well]) for key in ("physical", "combat"))
    me.effects = (Effect(_LABELS[well], trait=Trait(percent=percent)),)
    refigure(state, me)
    ki = first.max_pool + second.max_pool
    more_ki = (("energy", ki * (100 + _KI_PERCENT[well]) // 100 - me.max_pool),)
    me.effects = (Effect(_LABELS[well], until="round", left=ROUNDS, trait=Trait(more_ki, percent)),)
    refigure(state, me)
    me.hits = max(1, me.max_hits * (first.hits + second.hits) // (first.max_hits + second.max_hits))
    me.pool = me.max_pool * (first.pool + second.pool) // (ki or 1)
    me.well = me.max_pool * (first.well + second.well) // (ki or 1)
    state.fighters.append(me)
    move_to_where(state, me, first)
    me.noted_zones = me.zones
    me.effects += tuple(effect for effect in first.effects if effect.zone is not None)
    refigure(state, me)
    state.order = tuple(
        id for old in state.order for id in ((old, me.id) if old == first.id else (old,))
    )
    first.out = second.out = FUSED
    state.changes |= PRESENCE | PLACE
    fight.tell(
        "{1} and {2} become {0}" + ("!" if well else ", but it has gone wrong.") + "{0:hits}",
        *(me, first, second),
        ruling="fusing",
        deed=facts.Transforms(me, name=_LABELS[well]),
    )


def part_if_it_is_time(fight: Fight, me: Fighter) -> None:
    if not any(effect.label in _LABELS.values() for effect in me.effects):
        part(fight, me)


def part(fight: Fight, me: Fighter) -> None:
    """The two come back with its share of Hits, and so are out if it is."""
    state, fate = fight.state, me.out
    halves = [state.fighters[id] for id in (me.part_of, me.partner) if id is not None]
    shared = sum(len(each.spent) for each in halves)
    halves = [each for each in halves if each.out == FUSED]
    state.changes |= PLACE
    for each in halves:
        each.hits = max(min(me.hits, 1), each.max_hits * me.hits // me.max_hits)
        each.spent += me.spent[shared:]
        each.pool = each.max_pool * me.pool // (me.max_pool or 1)
        each.well = each.max_pool * me.well // (me.max_pool or 1)
        move_to_where(state, each, me)
        each.behind = None
        each.side = me.side
        each.hidden = me.hidden
        each.out = fate
        fight.tell(
            "{0} comes out of the Fusion.{0:hits}", each, deed=facts.Reverts(each, name="Fusion")
        )
    if fate:
        me.out = REMOVED
    else:
        fight.take_out(me, REMOVED)
