"""Whom a saga's line can name."""

from kiai.names import fold
from kiai.saga.seats import SagaViewer
from kiai.saga.state import AnyMember, AnyState
from kiai.table.seats import Named

THE_PARTY = ("party", "the party", "everyone", "all")


def nameable(state: AnyState, viewer: SagaViewer) -> Named:
    """A player names only their own. The party is everyone who has not retired."""
    named: Named = [(each.name, (each.id,)) for each in state.members if viewer.runs(each)]
    party = tuple(each.id for each in state.members if each.absence != "retired")
    return named + [(word, party) for word in THE_PARTY if party and viewer.gm]


def why_not_named(state: AnyState, name: str, bearer: AnyMember | None = None) -> str:
    if fold(name) in THE_PARTY:
        return f'"{name}" stands for the whole party'
    others = (each for each in state.members if not bearer or each.id != bearer.id)
    return f'The name "{name}" is taken' if any(fold(e.name) == fold(name) for e in others) else ""
