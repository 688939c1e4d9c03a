"""What an episode has done to the party, laid over whatever has been bought meanwhile."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from kiai.contract.growth import names_in
from kiai.contract.system import AnySystem
from kiai.encounter.leavers import Leaver, leavers
from kiai.encounter.own_tables import Tables, named_by
from kiai.encounter.sheets import as_written, self_contained, tables_from
from kiai.errors import Refused, SaveError
from kiai.kernel.arithmetic import clamp
from kiai.kernel.edits.presence import Remove
from kiai.kernel.edits.setting import Set
from kiai.kernel.edits.slots import in_words, slots_of
from kiai.kernel.powers.figures import numbers_of
from kiai.kernel.powers.library import Powers
from kiai.kernel.records import MAX_NUMBER
from kiai.kernel.schema import fields_of
from kiai.kernel.sheets import BaseSheet
from kiai.kernel.state import DEAD, FLED, REMOVED, WAITING, BaseState
from kiai.names import keyword, label, listed
from kiai.saga.episode import Episode, Fate, Overruling
from kiai.saga.journal import SavedSaga
from kiai.saga.lineup import NextUp, cast_of
from kiai.saga.naming import why_not_named
from kiai.saga.solo import SoloFight
from kiai.saga.state import AnyMember, AnyState
from kiai.table.history.saved_fight import SavedFight

_FATES: dict[str, Literal["fled", "died"]] = {FLED: "fled", DEAD: "died"}


class Aftermath(Struct, frozen=True):
    name: str
    changes: list[str]


class Recording(NamedTuple):
    state: AnyState
    aftermaths: list[Aftermath]


def recording(saga: SavedSaga, episode: Episode, fight: SavedFight) -> Recording:
    state = saga.state()
    system, end = fight.system, fight.snapshot().state
    first, last = leavers(system, fight.snapshot(0).state), leavers(system, end)
    if not (isinstance(state.setup, system.setup) and set(episode.cast.values()) <= first.keys()):
        raise SaveError(fight.journal.label, "Another fight has taken this episode's place.")
    aftermaths = []
    for id, fighter in episode.cast.items():
        before, left = first[fighter].sheet, last[fighter]
        for overruling in (each for each in episode.overrulings if each.member == id):
            before = _measured_from(saga, fight, overruling, fighter, before)
        if left.out == REMOVED:
            left = left._replace(out=_before_removal(fight, fighter))
        unknown = _unheard_of(system, state, end.powers.for_sheet(left.sheet))
        gained = named_by(system, {"new": list(_new_names(before, left.sheet))}, unknown)
        if episode.bout:
            left = _after_a_bout(state, left)
        if episode.is_overtaken:
            left = _no_better_than(system, state, state.members[id], left)
        member, changes = _recorded(system, state, state.members[id], before, left, gained)
        aftermaths.append(Aftermath(state.members[id].name, changes))
        state = state.with_member(member)
    recorded = replace(episode, status="recorded", winner=end.winner, overrulings=())
    goal, fates = end.ending and end.ending.goal, tuple(_fates(episode, fight))
    recorded = replace(recorded, title=end.title or episode.title, goal=goal or "", fates=fates)
    return Recording(replace(state, episodes=(*state.episodes[:-1], recorded)), aftermaths)


def after_unwatched(
    system: AnySystem, state: AnyState, coming: NextUp, start: BaseState[Any], end: BaseState[Any]
) -> AnyState:
    """As recording would leave it, for a fight that nobody has overruled."""
    first, last = leavers(system, start), leavers(system, end)
    for id, fighter in cast_of(coming.encounter, coming.names).items():
        left = _after_a_bout(state, last[fighter]) if coming.bout else last[fighter]
        member, _ = _recorded(system, state, state.members[id], first[fighter].sheet, left, {})
        state = state.with_member(member)
    return state


def _after_a_bout(state: AnyState, left: Leaver) -> Leaver:
    """Nobody dies."""
    wounds_carry = state.tournament and state.tournament.wounds_carry
    return Leaver(left.sheet if wounds_carry else replace(left.sheet, now={}), "")


def _fates(episode: Episode, fight: SavedFight) -> Iterator[Fate]:
    members = {fighter: id for id, fighter in episode.cast.items()}
    for me in (each for each in fight.snapshot().state.fighters if each.part_of is None):
        out = _before_removal(fight, me.id) if me.out == REMOVED else me.out
        if what := "never came" if me.offstage else not episode.bout and _FATES.get(out):
            is_secret = me.id not in members and (me.offstage or me.hidden)
            yield Fate(me.name, what, members.get(me.id), is_secret)


def caught_up(saga: SavedSaga, episode: Episode) -> Episode:
    """An episode that is being reopened. What the saga has changed since it began stands."""
    state, overrulings = saga.state(), []
    with saga.fight_of(episode).reading() as fight:
        first = leavers(fight.system, fight.snapshot(0).state)
        for id, fighter in episode.cast.items():
            for key, *_ in _differences(first[fighter].sheet, state.members[id].sheet):
                key = f"max_{key}" if key in fight.system.meters else key
                if key in slots_of(fight.system, fight.system.fighter):
                    overrulings.append(Overruling(id, key, saga.head.revision, fight.head.revision))
    return replace(episode, overrulings=tuple(overrulings))


def _no_better_than(system: AnySystem, state: AnyState, member: AnyMember, left: Leaver) -> Leaver:
    meters = SoloFight(system, state.surroundings, member.sheet).meters
    now = {key: min(each, meters[key].now) for key, each in left.sheet.now.items()}
    return Leaver(replace(left.sheet, now=now), DEAD if member.dead else left.out)


def _measured_from(
    saga: SavedSaga, fight: SavedFight, overruling: Overruling, fighter: int, before: BaseSheet
) -> BaseSheet:
    """The sheet from which the episode's change to that key counts. The later `set` stands."""
    story = fight.journal.parting(0, fight.head.shows)[1]
    later = (fight.input(each) for each in story if each > overruling.fight)
    if any(isinstance(e, Set) and e.key == overruling.key and fighter in e.ids for e in later):
        source = saga.state(overruling.revision).members[overruling.member].sheet
    else:
        then = max((each for each in story if each <= overruling.fight), default=0)
        source = leavers(fight.system, fight.snapshot(then).state)[fighter].sheet
    attribute = slots_of(fight.system, fight.system.fighter)[overruling.key].attribute
    return replace(before, **{attribute: getattr(source, attribute)})


def _unheard_of(system: AnySystem, state: AnyState, powers: Powers) -> Tables:
    """One encounter's change to a bundled entry, or to the saga's, ends with that encounter."""
    known = system.powers.of(state.setup)
    return tables_from(
        (kind, each)
        for kind, each in powers.every_entry()
        if not (known.own(kind, each.name) or known.bundled(kind, each.name))
    )


def _before_removal(fight: SavedFight, fighter: int) -> str:
    """Why they were out, if they were. Clearing a body off the board does not undo the death."""
    for at in (each for each in fight.backwards() if each.revision):
        input = fight.input(at.revision)
        if isinstance(input, Remove) and fighter in input.ids:
            out: str = fight.snapshot(at.parent).state.fighters[fighter].out
            return out
    return REMOVED


def _differences(before: BaseSheet, after: BaseSheet) -> Iterator[tuple[str, str, Any, Any]]:
    """Each key that differs, its attribute, and its two values."""
    for key, field in fields_of(type(before)).items():
        was, now = getattr(before, field.name), getattr(after, field.name)
        if was != now and key not in before.OF_ONE_FIGHT:
            yield key, field.name, was, now


def _new_names(before: BaseSheet, after: BaseSheet) -> Iterator[object]:
    """Only what is new on a sheet takes one of the encounter's tables along."""
    for key, _, was, now in _differences(before, after):
        if isinstance(now, tuple):
            yield from (
                as_written(e) for name, e in _by_name(now).items() if name not in _by_name(was)
            )
        elif key != "name":
            yield now


def _recorded(
    system: AnySystem,
    state: AnyState,
    member: AnyMember,
    before: BaseSheet,
    left: Leaver,
    gained: Tables,
) -> tuple[AnyMember, list[str]]:
    merged, changes = member.sheet, list[str]()
    for key, attribute, was, now in _differences(before, left.sheet):
        own = getattr(merged, attribute)
        if isinstance(now, tuple):
            now = (_carried if key in merged.CARRIED else _known)(own, was, now, changes)
        elif key == "name" and (reason := why_not_named(state, now, member)):
            changes.append(f"Keeps their name. {reason}.")
            continue
        else:
            if type(now) is type(was) is type(own) is int:
                bounds = numbers_of(system.sheet)[key]
                now = clamp(own + now - was, bounds.low, bounds.high)
            own = merged.figure(key) if own is None and type(now) is int else own
            if key not in ("look", "note", "background"):
                changes.append(f"{label(key)} goes from {in_words(own)} to {in_words(now)}.")
        merged = replace(merged, **{attribute: now})
    try:
        merged, after = (self_contained(system, each, gained) for each in (merged, left.sheet))
        solo, hurt = (SoloFight(system, state.setup, each) for each in (member.sheet, after))
        solo = SoloFight(system, state.setup, solo.revised(merged, hurt))
    except Refused as refusal:
        raise Refused(f"{member.name}'s sheet cannot be recorded as it is. {refusal}") from None
    member = replace(member.with_sheet(solo.sheet), dead=left.out == DEAD)
    absence = {FLED: ["Fled."], WAITING: ["Never came."]}.get(left.out, [])
    return member, [*absence, _condition(solo, dead=member.dead), *changes]


def _by_name(entries: tuple[Any, ...]) -> dict[str, Any]:
    return dict(zip(map(keyword, names_in(entries)), entries, strict=True))


def _known(own: Any, was: Any, now: Any, changes: list[str]) -> tuple[Any, ...]:
    own, was, now = map(_by_name, (own, was, now))
    for name, entry in (was | now).items():
        if name not in now:
            own.pop(name, None)
            changes.append(f"Loses {in_words(entry)}.")
        elif entry != was.get(name):
            own[name] = entry
            changes.append(f"{'Has a changed' if name in was else 'Gains'} {in_words(entry)}.")
    return tuple(own.values())


def _carried(own: Any, was: Any, now: Any, changes: list[str]) -> tuple[Any, ...]:
    own, was, now = map(_by_name, (own, was, now))
    for name, entry in (was | now).items():
        held, had, has = (each[name].held if name in each else 0 for each in (own, was, now))
        if entry == was.get(name) and has:
            continue
        count = clamp(held + has - had, 0, MAX_NUMBER)
        own[name] = replace(entry, count=count)
        how = "a changed" if has == had else f"{abs(has - had):,}"
        changes.append(
            f"{'Spends' if has < had else 'Gains'} {how} {entry.name}, leaving {count:,}."
        )
    return tuple(each for each in own.values() if each.count != 0)


def _condition(solo: SoloFight, *, dead: bool) -> str:
    if dead:
        return "Dead."
    if solo.me.out:
        return "Has fallen, and joins no fight until rested or healed."
    meters = {key: meter for key, meter in solo.meters.items() if key in solo.sheet.now}
    shown = (f"{solo.system.meters[key]} {m.now:,}/{m.max:,}" for key, m in meters.items())
    return f"Ends with {listed(shown)}." if meters else "Unhurt."
