"""A player's practice fight. It is in memory, and holds nothing that they have not met."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict, replace

from kiai.contract.growth import names_in
from kiai.contract.system import AnySystem
from kiai.encounter.foes import foes_of
from kiai.encounter.knockout import with_a_last_round
from kiai.encounter.loading import Encounter, from_what_applies
from kiai.encounter.sheets import as_encounter, as_written, tables_from
from kiai.encounter.sides import FOES, PARTY
from kiai.errors import EncounterError, Refused
from kiai.kernel.offers import Option
from kiai.kernel.state import BaseFighter, BaseState
from kiai.saga.episode import Episode
from kiai.saga.journal import SavedSaga
from kiai.saga.lineup import cast_of, names_beside, party_of
from kiai.saga.quests import LAST_ROUND
from kiai.saga.seats import SagaViewer
from kiai.saga.state import AnyMember, AnyState
from kiai.sim.results import on_the_sheet
from kiai.table.history.backdrops import backdrop_digests
from kiai.table.seats import Viewer
from kiai.table.table import Table

_FRIEND, _FOE, _FIGHT = "friend", "foe", "fight"
_LATEST_FIGHTS = 20


def partners(saga: SavedSaga, viewer: SagaViewer) -> list[Option]:
    """Whom or what they may practise against. Each one's note says of which kind it is."""
    state, own = saga.state(), {each.id for each in _heroes(saga.state(), viewer)}
    friends = (each for each in state.members if each.id not in own and each.absence != "retired")
    played = [e for e in state.told_episodes if e.status == "recorded" and own & e.cast.keys()]
    return [
        *(Option(f"{_FRIEND} {each.key}", each.name, note="A friend") for each in friends),
        *(
            Option(f"{_FOE} {f.name}", f.name, note="A ready-made foe")
            for f in foes_of(saga.system)
        ),
        *(
            Option(f"{_FIGHT} {each.stem}", each.title, note="A fight you have played")
            for each in played[-_LATEST_FIGHTS:]
        ),
    ]


def _heroes(state: AnyState, viewer: SagaViewer) -> list[AnyMember]:
    own = (each for each in state.members if viewer.runs(each) and not viewer.gm)
    return [each for each in own if each.absence != "retired"]


def spar(saga: SavedSaga, viewer: SagaViewer, partner: str) -> tuple[Table, Viewer]:
    """With the player's seat at it. Everyone is rested, and Kiai plays all but their own."""
    state, system = saga.state(), saga.system
    if not (own := _heroes(state, viewer)):
        raise Refused("Practice is for a player who has a character.")
    if partner not in [each.value for each in partners(saga, viewer)]:
        raise Refused("That is nobody whom you can practise against.")
    kind, _, which = partner.partition(" ")
    heroes, picture = [min(own, key=lambda each: each.is_bot)], None
    if kind == _FRIEND:
        [friend] = [each for each in state.members if each.key == which]
        rested = replace(friend.sheet, now={}, note="", side=FOES)
        tables: dict[str, Any] = {"title": friend.name, "fighter": [as_written(rested)]}
    elif kind == _FOE:
        [foe] = [each for each in foes_of(system) if each.name == which]
        tables = {"title": foe.name} | as_encounter(foe.parsed, foe.name, system)
    else:
        [episode] = [each for each in state.episodes if each.stem == which]
        tables, picture, allies = _as_they_met_it(saga, episode, {each.id for each in own})
        heroes = [state.members[id] for id in allies]
    tables |= {"system": system.id, "title": f"Practice: {tables['title']}"}
    encounter, names = _joined(system, state, tables, heroes)
    cast = cast_of(encounter, names)
    mine = tuple(fighter for id, fighter in cast.items() if viewer.runs(state.members[id]))
    bots = [each.id for each in encounter.cast if each.id not in mine]
    return Table.new(encounter.pictured(picture), bots=bots, has_gm=False), Viewer(characters=mine)


def _joined(
    system: AnySystem, state: AnyState, tables: dict[str, Any], heroes: list[AnyMember]
) -> tuple[Encounter, dict[int, str]]:
    rested = (each.with_sheet(replace(each.sheet, now={}, note="")) for each in state.members)
    ids = {each.id for each in heroes}
    members = tuple(replace(m, dead=False, absence="" if m.id in ids else "away") for m in rested)
    names = names_beside(heroes, [each["name"] for each in tables["fighter"]])
    party = replace(party_of(system, replace(state, members=members), names=names), away=())
    try:
        return from_what_applies(
            with_a_last_round(tables, LAST_ROUND, countdown=False), "", party
        ), names
    except EncounterError:  # its words may name what the player has not met
        raise Refused("That fight cannot be set up for practice.") from None


def _as_they_met_it(
    saga: SavedSaga, episode: Episode, own: set[int]
) -> tuple[dict[str, Any], bytes | None, list[int]]:
    """Its tables without the player's side of the party, its backdrop, and who was on that side."""
    with saga.fight_of(episode).reading() as fight:
        start, end = fight.snapshot(0).state, fight.snapshot().state
        picture = next(map(fight.journal.portrait, backdrop_digests(fight)), None)
    sides = {id: start.fighters[fighter].side for id, fighter in episode.cast.items()}
    side = next(sides[id] for id in sides if id in own)
    allies = [id for id in sides if sides[id] == side]
    ours, script = {episode.cast[id] for id in allies}, start.script
    goals = [each for each in script.goals if not each.secret or script.sides[each.side] == side]
    tables = {
        "title": episode.title,
        "rules": as_written(start.rules),
        "scene": as_written(start.scene),
        **tables_from(start.powers.entries()),
        "fighter": list(_met(saga.system, start, end, ours, side)),
        "zone": as_written(tuple(start.script.zones)),
        "goal": [
            {"side": script.sides[each.side], "when": each.when.words(start), "name": each.name}
            for each in goals
        ],
        "cue": list(_seen_cues(start, end)),
    }
    return tables, picture, allies


def _seen_cues(start: BaseState[Any], end: BaseState[Any]) -> Iterator[dict[str, Any]]:
    """Of one that was only counted down to, they know nothing but the count."""
    for id, cue in enumerate(start.script.cues):
        if id in end.played.fired:
            yield as_written(cue.table)
        elif cue.table.countdown:
            table = cue.table
            yield {"name": table.name, "when": table.when, "countdown": True, "ends": table.ends}


def _met(
    system: AnySystem, start: BaseState[Any], end: BaseState[Any], ours: set[int], side: str
) -> Iterator[dict[str, Any]]:
    for me in (each for each in start.fighters if each.id not in ours and each.part_of is None):
        if not ((later := end.fighters[me.id]).offstage or later.hidden):
            table = _with_only_what_they_used(system, start, me, later)
            by_the_clock = str(table.get("enters", "")).lower().startswith("round")
            unsaid = "count", "note", "with", *(() if by_the_clock else ("enters",))
            own = {"name": me.name, "side": PARTY if me.side == side else me.side}
            yield {
                key: each for key, each in (table | own).items() if each != "" and key not in unsaid
            }


def _with_only_what_they_used(
    system: AnySystem, start: BaseState[Any], me: BaseFighter, later: BaseFighter
) -> dict[str, Any]:
    unseen = set(on_the_sheet(system, start, me)) - set(later.spent) - set(me.sheet.BUILT_IN)
    lists = {
        key: each
        for key, each in asdict(me.written).items()
        if isinstance(each, tuple) and key != "at"
    }
    kept = {
        key: tuple(e for e in each if names_in([e])[0] not in unseen) for key, each in lists.items()
    }
    table: dict[str, Any] = as_written(replace(me.written, **kept))
    return table
