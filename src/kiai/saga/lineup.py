"""The party as it goes into a fight."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from kiai.contract.system import AnySystem
from kiai.encounter.loading import Encounter, from_tables
from kiai.encounter.party import Party
from kiai.encounter.sheets import as_written
from kiai.encounter.sides import FOES, PARTY
from kiai.errors import Refused
from kiai.kernel.records import MAX_NAME, MAX_TITLE
from kiai.names import fold, listed, pick
from kiai.saga.solo import tables_in
from kiai.saga.state import AnyMember, AnyState
from kiai.sim.seeking import WantedRate

_OURS = " (party)"


class Lineup(NamedTuple):
    """By name. With nobody in `only`, all come who can."""

    only: Sequence[str] = ()
    rivals: Sequence[str] = ()
    """Those who fight on the foes' side."""


EVERYONE = Lineup()


class NextUp(NamedTuple):
    """The next fight of a tournament or an adventure."""

    encounter: Encounter
    names: dict[int, str]
    """What each member who is in it is called there."""
    picture: str
    """What its backdrop is kept under."""
    wanted: WantedRate | None
    bout: int = 0


def is_out(system: AnySystem, member: AnyMember) -> bool:
    return member.sheet.now.get(system.fighter.health_key) == 0 or member.dead


def ready(system: AnySystem, state: AnyState) -> list[AnyMember]:
    return [each for each in state.present if not is_out(system, each)]


def sides_in(system: AnySystem, state: AnyState, lineup: Lineup) -> dict[int, str]:
    """The side of each member who comes."""
    able = [each.id for each in ready(system, state)]

    def member(name: str) -> int:
        id = pick(name, [(each.name, each.id) for each in state.members], "character")
        if id not in able:
            raise Refused(f"{state.members[id].name} is out or away, and cannot fight.")
        return id

    ours = dict.fromkeys(map(member, lineup.only) if lineup.only else able, PARTY)
    return ours | dict.fromkeys(map(member, lineup.rivals), FOES)


def names_beside(members: Iterable[AnyMember], taken: Collection[str]) -> dict[int, str]:
    """One whose name a stranger has too is told apart from them."""
    folded = set(map(fold, taken))
    return {
        each.id: each.name[: MAX_NAME - len(_OURS)] + _OURS
        if fold(each.name) in folded
        else each.name
        for each in members
    }


def party_of(
    system: AnySystem,
    state: AnyState,
    lineup: Lineup = EVERYONE,
    names: dict[int, str] | None = None,
) -> Party:
    sides, members = sides_in(system, state, lineup), state.members
    fighters = [
        as_written(each.sheet.renamed(names[each.id]) if names else each.sheet)
        | {"side": sides[each.id]}
        for each in members
        if each.id in sides
    ]
    fallen = tuple(each.name for each in state.present if is_out(system, each))
    tables, rules = tables_in(system, state.setup), as_written(state.setup.rules)
    away = tuple(each.name for each in members if each.id not in sides and each.name not in fallen)
    return Party(system.id, fighters, tables, rules, fallen, away)


def cast_of(encounter: Encounter, names: dict[int, str]) -> dict[int, int]:
    """The fighter of each member."""
    fighters = {each.sheet.name: each.id for each in encounter.cast}
    return {id: fighters[name] for id, name in sorted(names.items())}


def among_themselves(party: Party) -> Encounter:
    """A fight with no foes but those of the party who are on the other side."""
    sides = [[each["name"] for each in party.fighters if each["side"] == s] for s in (PARTY, FOES)]
    if not all(sides):
        raise Refused("With no encounter, someone must fight on each side.")
    title = " against ".join(map(listed, sides))[:MAX_TITLE]
    return from_tables({"system": party.system, "title": title}, title, party=party)
