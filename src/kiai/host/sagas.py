"""Who a token is in a saga, and in each of its episodes."""

import os
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kiai.errors import NoSuchLink
from kiai.host import sizing
from kiai.host.jobs import Jobs
from kiai.host.tokens import GMsLink, Link, Tokens, Venue, ViaSaga
from kiai.library.folders import Location, saga_folder, save_at
from kiai.saga.episode import Episode
from kiai.saga.saga import Saga
from kiai.saga.seats import SagaViewer
from kiai.sim.sizing import Sizer, sized
from kiai.table.seats import Viewer
from kiai.table.table import Table

PRACTICE = "practice"
"""In a token, it stands where an episode would. No episode has such a name."""
THE_HOST = "host"
"""The player who has started an adventure from the first page."""


class SagaSeat(NamedTuple):
    token: str
    name: str
    saga: Saga
    viewer: SagaViewer
    tokens: Tokens
    identity: str

    def token_for(self, episode: Episode) -> str:
        if self.viewer.gm:
            return self.tokens.gm_token(Venue(Location(episode.stem, self.name), self.identity))
        return f"{self.token}~{episode.stem}"


def saga_called(data: Path, name: str, sizer: Sizer = sized) -> Saga:
    if not os.path.lexists(folder := saga_folder(data, name)):
        raise NoSuchLink
    return Saga(folder, sizer=sizer)


def identity_of(data: Path, where: Location) -> str:
    """That of whatever is there now: a fight, or else the saga that it is or is in."""
    if where.saga:
        return saga_called(data, where.saga).identity
    if not os.path.lexists(save := save_at(data, where)):
        raise NoSuchLink
    with Table.at(save).reading() as fight:
        return fight.identity


def seat(data: Path, tokens: Tokens, jobs: Jobs, token: str) -> SagaSeat:
    match link := tokens.find(token):
        case ViaSaga():
            viewer = SagaViewer(link.link.player)
        case GMsLink(character=None):
            viewer = SagaViewer()
        case _:
            raise NoSuchLink
    where = link.where
    if where.name or not where.saga or identity_of(data, where) != link.identity:
        raise NoSuchLink
    own = link.link.token if isinstance(link, ViaSaga) else token
    saga = saga_called(data, where.saga, partial(sizing.waited_for, jobs, where.saga))
    return SagaSeat(own, where.saga, saga, viewer, tokens, link.identity)


def open_episode(data: Path, where: Location) -> str:
    """The one that is open in a fight's saga, if any is."""
    if not where.saga:
        return ""
    with saga_called(data, where.saga).reading() as saga:
        return saga.open_stem


def in_episode(data: Path, via: ViaSaga) -> Viewer:
    """A player whose characters are not in it is a spectator."""
    with saga_called(data, via.where.saga).reading() as saga:
        if not (episode := saga.episode(via.where.name)):
            raise NoSuchLink
        return Viewer(characters=saga.fighters(episode, SagaViewer(via.link.player)))


def may_go_on(data: Path, via: ViaSaga) -> bool:
    """From that episode, once it is over."""
    with saga_called(data, via.where.saga).reading() as saga:
        viewer = SagaViewer(via.link.player)
        return saga.has_joined(viewer) and saga.ventures.may_close(via.where.name, viewer)


def joins_later(data: Path, via: ViaSaga) -> bool:
    with saga_called(data, via.where.saga).reading() as saga:
        return saga.joins_later(SagaViewer(via.link.player))


def same_characters(data: Path, link: Link, venue: Venue) -> list[int]:
    """The fighters in this episode of those whom a link to another episode runs."""
    was, now = link.where, venue.where
    if not (was.saga and (was.saga, link.identity) == (now.saga, venue.identity)):
        return []
    with saga_called(data, now.saga).reading() as saga:
        earlier, later = saga.episode(was.name), saga.episode(now.name)
    if not (earlier and later):
        return []
    members = (id for id, fighter in earlier.cast.items() if fighter in link.characters)
    return [later.cast[id] for id in members if id in later.cast]
