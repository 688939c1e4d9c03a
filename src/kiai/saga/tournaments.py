"""Running a saga's tournament: the draw, the bots' bouts, and who goes through."""

from random import Random
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from kiai.encounter.bracket import Pairing, chance_in_each_bout, round_name
from kiai.encounter.knockout import LAST_ROUND, Knockout, as_an_entrant, judgement, wounds_from
from kiai.encounter.loading import Encounter
from kiai.encounter.sheets import self_contained
from kiai.errors import Refused
from kiai.kernel.records import MAX_TITLE
from kiai.kernel.state import BaseState
from kiai.names import listed
from kiai.saga.commands.command import SagaContext
from kiai.saga.episode import Episode
from kiai.saga.journal import SavedSaga
from kiai.saga.lineup import NextUp, names_beside
from kiai.saga.solo import tables_in
from kiai.saga.state import AnyMember, AnyState
from kiai.saga.ventures import BoutResult, Entrant, Tournament
from kiai.sim.seeking import WantedRate
from kiai.sim.titles import Titles
from kiai.table.table import Table
from kiai.table.unwatched import play_unwatched

_MOST_ROUNDS = 100


class Terms(NamedTuple):
    seed: int | None = None
    in_order: bool = False
    last_round: int = LAST_ROUND
    wounds_carry: bool = False


class _Film(Struct, frozen=True):
    title: str
    fighters: list[dict[str, Any]]
    seed: int
    answers: list[dict[str, Any]]


def draw(
    at: SagaContext,
    encounter: Encounter,
    names: dict[int, str],
    terms: Terms,
    chance: int | None = None,
) -> None:
    """`names` are the members' in the encounter. `chance` is that of one of them being champion."""
    if not 1 <= terms.last_round <= _MOST_ROUNDS:
        raise Refused(f"A bout's last round must be from 1 to {_MOST_ROUNDS}.")
    knockout = Knockout.of(
        encounter, list(names.values()), terms.last_round, wounds_carry=terms.wounds_carry
    )
    lot = Random(f"{at.saga.seed} draw {at.saga.head.revision} {len(at.state.episodes)}")
    seed, tables = (
        lot.getrandbits(63) if terms.seed is None else terms.seed,
        list(knockout.entrants),
    )
    if not terms.in_order:
        Random(seed).shuffle(tables)
    members = {name: id for id, name in names.items()}
    looks = {name: each.whole_look for each in encounter.setup.fighter for name in each.names()}
    entrants = tuple(Entrant(t["name"], looks[t["name"]], members.get(t["name"])) for t in tables)
    team = [place for place, each in enumerate(entrants) if each.member is not None]
    tournament = Tournament(
        knockout.title,
        at.saga.keep(msgspec.json.encode(replace(knockout, entrants=tuple(tables)))),
        seed,
        entrants,
        at.saga.keep(encounter.backdrop()),
        terms.wounds_carry,
        chance=chance and chance_in_each_bout(len(entrants), team, chance / 100),
    )
    at.take_a_step(tournament=tournament)
    at.tell(knockout.title, "heading")
    at.tell(f"The draw is made, among {listed(each.name for each in entrants)}.")


def name_of(state: AnyState, entrant: Entrant) -> str:
    return entrant.name if entrant.member is None else _names(state)[entrant.member]


def _names(state: AnyState) -> dict[int, str]:
    """Of the members, as they are called in it now."""
    entrants = state.tournament.entrants if state.tournament else ()
    return names_beside(state.members, [each.name for each in entrants if each.member is None])


def _running(at: SagaContext) -> Tournament:
    assert at.state.tournament
    return at.state.tournament


def _knockout(at: SagaContext) -> Knockout:
    return at.saga.kept_as(_running(at).key, Knockout)


def _member(at: SagaContext, seed: int) -> AnyMember | None:
    id = _running(at).entrants[seed].member
    return None if id is None else at.state.members[id]


def _table(at: SagaContext, seed: int) -> dict[str, Any]:
    """A member comes as they now are."""
    knockout, entrant = _knockout(at), _running(at).entrants[seed]
    if not (member := _member(at, seed)):
        return knockout.entrants[seed] | {"now": entrant.wounds}
    sheet = self_contained(at.system, member.sheet, tables_in(at.system, at.state.setup))
    now, key = member.sheet.now if knockout.wounds_carry else {}, at.system.fighter.health_key
    now = now | {key: 1} if now.get(key) == 0 else now
    return as_an_entrant(sheet.renamed(name_of(at.state, entrant))) | {"now": now}


def _stage(tournament: Tournament, number: int) -> str:
    later = enumerate(reversed(tournament.rounds))
    return round_name(next(n for n, bouts in later if any(b.number == number for b in bouts)))


def _title(at: SagaContext, pairing: Pairing) -> str:
    tournament = _running(at)
    first, second = (name_of(at.state, tournament.entrants[seed]) for seed in pairing.both)
    return f"{_stage(tournament, pairing.number)}: {first} against {second}"[:MAX_TITLE]


def next_bout(at: SagaContext) -> NextUp | None:
    """The next that people play, if one is due."""
    tournament = _running(at)
    if not (pairing := next(filter(tournament.is_for_people, tournament.due), None)):
        return None
    encounter = _knockout(at).bout([_table(at, seed) for seed in pairing.both], _title(at, pairing))
    members = filter(None, (_member(at, seed) for seed in pairing.both))
    names, wanted = {each.id: _names(at.state)[each.id] for each in members}, None
    if tournament.chance and len(names) == 1:
        wanted = WantedRate(next(iter(names.values())), min(0.99, tournament.chance))
    return NextUp(encounter, names, tournament.picture, wanted, pairing.number)


def is_still_due(at: SagaContext, episode: Episode) -> bool:
    """Whether it is a bout that the same two of the same draw have yet to settle."""
    if not (episode.bout and episode.step and (now := at.state.open_tournament)):
        return False
    then = at.saga.state(episode.step).tournament
    assert then
    return then.key == now.key and any(e.number == episode.bout and e in now.due for e in then.due)


def play_the_bots(at: SagaContext, *, to_the_end: bool) -> None:
    """Up to the next bout that people play. With none to come, a round at a time."""
    while pairings := _running(at).due:
        for pairing in pairings:
            if (staying := _unopposed(at, pairing)) is not None:
                _decide(at, pairing.number, BoutResult(staying, "by forfeit"))
            elif not _running(at).is_for_people(pairing):
                _play(at, pairing)
        now = _running(at)
        is_awaited = any(each.number not in now.results for each in pairings)
        is_next = any(map(now.is_for_people, now.due))
        if is_awaited or not (to_the_end or is_next or now.has_a_member_left):
            return


def _unopposed(at: SagaContext, pairing: Pairing) -> int | None:
    first, second = pairing.both
    for seed, other in ((second, first), (first, second)):
        if (member := _member(at, seed)) and (member.dead or member.absence == "retired"):
            return other
    return None


def _play(at: SagaContext, pairing: Pairing) -> None:
    seed = Random(f"{_running(at).seed} {pairing.number}").getrandbits(63)
    fighters, title = [_table(at, each) for each in pairing.both], _title(at, pairing)
    end, answers = play_unwatched(_knockout(at).bout(fighters, title), seed)
    film = at.saga.keep(msgspec.json.encode(_Film(title, fighters, seed, answers)))
    settle(at, pairing.number, end, film=film)


def settle(
    at: SagaContext, number: int, end: BaseState[Any], stem: str = "", film: str = ""
) -> None:
    tournament = _running(at)
    [pairing] = [each for each in tournament.due if each.number == number]
    judged = judgement(end, Random(f"{tournament.seed} {number} level"))
    winner, entrants = pairing.both[judged.corner], list(tournament.entrants)
    if tournament.wounds_carry and entrants[winner].member is None:
        bout = _knockout(at).bout([_table(at, seed) for seed in pairing.both])
        entrants[winner] = replace(entrants[winner], wounds=wounds_from(bout, end, judged.corner))
        at.state = replace(at.state, tournament=replace(tournament, entrants=tuple(entrants)))
    _decide(at, number, BoutResult(winner, judged.how, stem, film))


def _decide(at: SagaContext, number: int, result: BoutResult) -> None:
    was = _running(at)
    [(first, second)] = [each.both for each in was.due if each.number == number]
    seeds = result.winner, first + second - result.winner
    winner, loser = (name_of(at.state, was.entrants[seed]) for seed in seeds)
    at.take_a_step(tournament=(now := replace(was, results=was.results | {number: result})))
    at.tell(f"{_stage(was, number)}: {winner} beats {loser} {result.how}".rstrip() + ".")
    if now.champion:
        at.tell(f"{winner} is the champion of {now.title}!")


def titles(at: SagaContext) -> Titles:
    """From where it stands."""
    tournament = _running(at)
    entrants = tuple(_table(at, seed) for seed in range(len(tournament.entrants)))
    return Titles(at.system, replace(_knockout(at), entrants=entrants), tournament.winners)


def retold(saga: SavedSaga, tournament: Tournament, result: BoutResult) -> Table:
    """A bout that bots played, in memory."""
    film, knockout = saga.kept_as(result.film, _Film), saga.kept_as(tournament.key, Knockout)
    encounter = knockout.bout(film.fighters, film.title).pictured(saga.kept(tournament.picture))
    return Table.retelling(encounter, film.seed, film.answers)
