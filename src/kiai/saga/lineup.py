"""The party as it goes into a fight."""

from kiai.contract.system import AnySystem
from kiai.encounter.party import Party
from kiai.encounter.sheets import as_written
from kiai.encounter.sides import PARTY
from kiai.saga.solo import tables_in
from kiai.saga.state import AnyMember, AnyState


def is_out(system: AnySystem, member: AnyMember) -> bool:
    return member.sheet.now.get(system.fighter.health_key) == 0 or member.dead


def ready(system: AnySystem, state: AnyState) -> list[AnyMember]:
    return [each for each in state.members if not (each.absence or is_out(system, each))]


def party_of(system: AnySystem, state: AnyState) -> Party:
    fighters = [as_written(each.sheet) | {"side": PARTY} for each in ready(system, state)]
    fallen = tuple(each.name for each in state.members if not each.absence and is_out(system, each))
    tables, rules = tables_in(system, state.setup), as_written(state.setup.rules)
    away = tuple(each.name for each in state.members if each.absence)
    return Party(system.id, fighters, tables, rules, fallen, away)
