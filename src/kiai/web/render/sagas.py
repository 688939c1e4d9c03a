"""What a saga's templates draw from. A player's page has nothing that leads to the GM's."""

import os
import zlib
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from kiai.encounter.adventure_files import bundled_adventures, bundled_plot
from kiai.encounter.adventures import Plot
from kiai.errors import SaveError
from kiai.host.host import Host
from kiai.host.sagas import THE_HOST, SagaSeat
from kiai.kernel.events import Event, Part
from kiai.kernel.looks import Look
from kiai.kernel.offers import Offer, Option
from kiai.library import drafts
from kiai.library.folders import Location
from kiai.library.opening import draft_at
from kiai.library.review import Review, review
from kiai.names import listed
from kiai.saga.chronicle import Chronicle
from kiai.saga.episode import Episode
from kiai.saga.reader import SagaReader
from kiai.saga.seats import SPECTATOR
from kiai.saga.views import Dossier, SagaView
from kiai.web import addresses
from kiai.web.render.invitations import Invitation, network_of
from kiai.web.render.scenes import Album

_LATEST = 12
_UNNAMED = {SPECTATOR: "The TV, and other spectators", THE_HOST: "You, as a player"}


class Pulse(Struct, frozen=True):
    stamp: str
    """It changes whenever the page would."""
    table: str = ""


class SagaPage:
    def __init__(self, host: Host, seat: SagaSeat, saga: SagaReader) -> None:
        self._host, self._seat, self.saga = host, seat, saga
        self.system, self.gm, self.token = saga.system, seat.viewer.gm, seat.token
        self.shared = addresses.in_saga(seat.token)
        self.address = addresses.own_page(host, seat.token)
        self.viewer = seat.viewer
        self.revision = saga.revision_for(seat.viewer)
        self.taken_back = saga.taken_back(seat.viewer)

    @property
    def pulse(self) -> Pulse:
        episode = self.saga.open_episode
        stamp = f"{self.revision} {sum(self.saga.portraits.values())} {self._titles}"
        if not self.gm:
            has_joined = self.viewer.only_watches or self.saga.has_joined(self.viewer)
            return Pulse(stamp, self.table_of(episode) if episode and has_joined else "")
        ending = self.saga.ending
        return Pulse(f"{stamp} {ending and ending.over and ending.seen}")

    @property
    def _titles(self) -> int:
        """Either can change without a line of the saga's."""
        episode = self.saga.open_episode
        return zlib.crc32(f"{self.saga.title} {episode and episode.title}".encode())

    @property
    def name(self) -> str:
        return self._seat.name

    @property
    def is_the_hosts(self) -> bool:
        return self.viewer.player == THE_HOST

    @cached_property
    def view(self) -> SagaView:
        return self.saga.view(self.viewer)

    def face_of(self, name: str, look: Look) -> str:
        if (digest := self.saga.portraits.get(name)) is not None:
            return f"{self.shared}/portraits/{digest}"
        return Album().face("", look)

    @property
    def last_step(self) -> tuple[list[Event], list[Event]]:
        """What led to the scene, its words and its gifts. Then each line that has a balance."""
        scene, told = self.view.scene, self.saga.ventures.last_step(self.viewer)
        words = scene and scene.text
        events = [each for each in told if each.kind == "action" or each.text == words]
        if scene and scene.text and scene.text not in (each.text for each in events):
            events.append(Event("narration", (Part(scene.text),)))
        accounts = [each for each in events if any(part.style == "meter" for part in each.parts)]
        return [each for each in events if each not in accounts], accounts

    @property
    def partners(self) -> dict[str, list[Option]]:
        found: dict[str, list[Option]] = {}
        for each in self.saga.ventures.partners(self.viewer):
            found.setdefault(each.note, []).append(each)
        return found

    def table_of(self, episode: Episode) -> str:
        return addresses.table(self._seat.token_for(episode))

    @cached_property
    def party(self) -> list[Dossier]:
        return self.saga.dossiers(self.viewer)

    @property
    def own(self) -> list[Dossier]:
        return [each for each in self.party if each.player]

    @cached_property
    def applicants(self) -> list[Dossier]:
        return self.saga.applicants(self.viewer)

    @cached_property
    def offers(self) -> dict[str, Offer]:
        return {offer.verb: offer for offer in self.view.commands}

    def pursuits(self, *, for_players: bool) -> list[Offer]:
        """The game's own lines: those that a player gives for themselves, or else the others."""
        kinds = (each for each in self.system.growth.pursuits if each.for_players == for_players)
        return [self.offers[str(kind.__struct_config__.tag)] for kind in kinds]

    @cached_property
    def lately(self) -> Chronicle:
        return self.saga.chronicle(self.viewer, _LATEST)


class Prepared(NamedTuple):
    """A fight that has yet to be an episode."""

    name: str
    title: str
    builder: str = ""
    foes: tuple[str, ...] = ()
    review: Review | None = None
    """With none, the title is why it cannot be read."""


class GMsSagaPage(SagaPage):
    def __init__(self, host: Host, seat: SagaSeat, saga: SagaReader) -> None:
        super().__init__(host, seat, saga)
        self.home, self.network = addresses.home(host), network_of(host)
        self.recruits = host.catalog.recruits(saga.system)
        self.address, self.last_line = addresses.saga(host, seat.name), saga.last_line()

    @property
    def players(self) -> dict[str, tuple[str, Invitation | None]]:
        """Each who has a character or a link: whom they play, and that link. New links lead."""
        names: dict[str, list[str]] = {}
        for each in (*self.party, *self.applicants):
            names.setdefault(each.player, []).append(each.view.name)
        invited = self._host.tokens.players_of(self._seat.name, self._seat.identity)
        links = {link.player: link.token for link in invited}
        unnamed = _UNNAMED | {link.player: link.note for link in invited if link.note}
        players = {}
        unused = [
            player for player in reversed(links) if player not in names and player != SPECTATOR
        ]
        others = sorted(names | links, key=lambda player: player == THE_HOST)
        for player in dict.fromkeys([*unused, *others]):
            whose = listed(names.get(player) or [unnamed.get(player, "A new player")])
            whose += " (you, on another device)" if player == THE_HOST and player in names else ""
            token = links.get(player)
            link = token and Invitation.to(self._host, addresses.in_saga(token), whose, token)
            players[player] = whose, link or None
        return players

    @property
    def adventures(self) -> dict[str, Plot]:
        plots = {name: bundled_plot(name) for name in bundled_adventures().entries}
        return {name: plot for name, (system, plot) in plots.items() if system is self.system}

    @property
    def prepared(self) -> list[Prepared]:
        paths = drafts.yet_to_play(self._seat.saga.folder, self.saga.episodes)
        return list(filter(None, map(self._prepared, sorted(paths, key=_changed, reverse=True))))

    def _prepared(self, path: Path) -> Prepared | None:
        host, name = self._host, Location(path.stem, self._seat.name)
        try:
            draft = draft_at(host.data, name)
        except SaveError as error:
            return Prepared(path.stem, error.within(host.data))
        if draft.is_blank:
            return None
        address = addresses.builder(host, name)
        return Prepared(path.stem, draft.title, address, draft.names, review(draft))


def _changed(path: Path) -> float:
    return os.lstat(path).st_mtime
