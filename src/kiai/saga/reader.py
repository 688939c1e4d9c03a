"""A saga as it stands at one moment, for front ends. Nothing here hands out a state."""

from collections.abc import Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from kiai.commands.registry import Topic
from kiai.contract.pursuits import Pursuit
from kiai.encounter.checking import powers_of
from kiai.encounter.own_tables import Tables
from kiai.encounter.party import Party
from kiai.encounter.sheets import as_written, lists_of
from kiai.encounter.sides import PARTY
from kiai.errors import KiaiError, NoSuchLink, Refused, SaveError
from kiai.kernel.events import GM, Event, Seat
from kiai.kernel.offers import Offer
from kiai.names import fold, pick
from kiai.saga import purchases
from kiai.saga.commands.command import SagaContext
from kiai.saga.commands.registry import command_called, saga_commands
from kiai.saga.commands.settings import settings_of, switches_on_offer
from kiai.saga.creation import Wizard
from kiai.saga.episode import Episode
from kiai.saga.files import no_files
from kiai.saga.journal import SECONDS_FOR_AN_EPISODE, SavedSaga, episode_path
from kiai.saga.lineup import is_out, party_of
from kiai.saga.naming import why_not_named
from kiai.saga.recording import recording
from kiai.saga.seats import THE_GM, SagaViewer
from kiai.saga.solo import SoloFight, tables_in
from kiai.saga.state import AnyMember, Member
from kiai.saga.views import CharacterView, Dossier, EpisodeView, OpenEpisode, SagaView
from kiai.table.output.brief import in_short
from kiai.table.seats import NO_FIGHTER, OTHER_SEATS, Viewer

_LINES_OF_NOTICE = 30
"""For how many entries a player is told that a line of theirs was undone."""


class LastLine(NamedTuple):
    """What `undo` would take back."""

    gist: str
    caution: str
    """Why the GM should be asked first, if they should."""


class Chronicled(Struct, frozen=True):
    revision: int
    on: str
    """The day, as in 2026-03-14."""
    events: list[Event]


class Chronicle(NamedTuple):
    entries: list[Chronicled]
    """The latest first."""
    earlier: int | None
    """The revision from which it goes on."""


class SagaReader:
    def __init__(self, saga: SavedSaga) -> None:
        self._saga, self._state = saga, saga.state()
        self.system, self.revision = saga.system, saga.head.revision
        self.title: str = self._state.setup.title
        self.names = [each.name for each in self._state.members]

    @property
    def identity(self) -> str:
        return self._saga.journal.identity()

    @property
    def open_stem(self) -> str:
        """The open episode's, if there is one. It is known without reading that episode's save."""
        return self._state.open_episode.stem if self._state.open_episode else ""

    @cached_property
    def open_episode(self) -> Episode | None:
        episode = self._state.open_episode
        return episode and replace(episode, title=self._saga.title_of(episode))

    @cached_property
    def episodes(self) -> list[Episode]:
        told = self._state.told_episodes
        return [*told[:-1], self.open_episode] if self.open_episode else told

    def last_line(self) -> LastLine | None:
        if (line := next(self._saga.lines())).parent is None:
            return None
        if line.by is not None or line.retracts is not None:
            return LastLine(line.gist, "That is a player's own line, and they will be told.")
        if (
            self._saga.state(line.parent).episodes[-1:] == self._state.episodes[-1:]
            or line.word == "set"
        ):
            return LastLine(line.gist, "")
        gist = f'"{self.open_episode.title}" begins.' if self.open_episode else line.gist
        return LastLine(gist, "That is an episode. It is kept, and can be brought back.")

    def taken_back(self, viewer: SagaViewer) -> list[str]:
        """A player's lines that the GM has lately undone, until they give another."""
        saga, found = self._saga, list[str]()
        for revision in range(self.revision, max(0, self.revision - _LINES_OF_NOTICE), -1):
            if not viewer.gm and (line := saga.line(revision)).by == viewer.player:
                if saga.is_in_the_story(revision):
                    break
                found.append(" ".join(in_short(e).text for e in _seat(viewer).hears(line.events)))
        return found

    def player(self, name: str) -> SagaViewer:
        if fold(name) in OTHER_SEATS.keys() - set(map(fold, self.names)):
            return THE_GM if OTHER_SEATS[fold(name)].gm else SagaViewer("")
        named = [(each.name, each.player) for each in self._state.members]
        return SagaViewer(pick(name, named, "character"))

    def episode_view(self, episode: Episode, viewer: SagaViewer) -> EpisodeView:
        def who(what: str) -> list[str]:
            return [
                each.name if each.member is None else self._state.members[each.member].name
                for each in episode.fates
                if each.what == what and (viewer.gm or not each.is_secret)
            ]

        if episode.status == "open":
            return EpisodeView(episode.title, self.ending.winner if self.ending else None)
        fates = who("fled"), who("died"), who("never came")
        return EpisodeView(episode.title, episode.winner, True, episode.goal or None, *fates)

    def view(self, viewer: SagaViewer) -> SagaView:
        state = self._state
        episodes = [self.episode_view(each, viewer) for each in self.episodes]
        return SagaView(
            self.system.id,
            self.title,
            self.revision,
            [self._character(each, self._solo(each)) for each in state.members],
            episodes,
            {key: getattr(of, slot.attribute) for key, (slot, of) in settings_of(state).items()},
            self.offers(viewer),
            self.taken_back(viewer),
        )

    @property
    def switches_on_offer(self) -> dict[str, str]:
        return switches_on_offer(self.system, self._state)

    def offers(self, viewer: SagaViewer) -> tuple[Offer, ...]:
        return saga_commands(self.system).offers(SagaContext(self._saga, viewer, no_files))

    def forecasts(self, viewer: SagaViewer, name: str, fields: Mapping[str, object]) -> list[str]:
        """What one of the game's own lines would bring to each whom it is for."""
        at = SagaContext(self._saga, viewer, no_files)
        if not isinstance(command := command_called(at, name).filled(at, fields), Pursuit):
            return []
        members = (self._state.members[id] for id in command.who)
        return [f"{m.name}: {said}" for m in members if (said := command.forecast(m.career))]

    def has_joined(self, viewer: SagaViewer) -> bool:
        return any(map(viewer.runs, self._state.members))

    def help(self, viewer: SagaViewer) -> list[Topic]:
        return saga_commands(self.system).topics(SagaContext(self._saga, viewer, no_files))

    # Characters

    def _solo(self, member: AnyMember) -> SoloFight:
        return SoloFight(self.system, self._state.surroundings, member.sheet)

    def _character(self, member: AnyMember, solo: SoloFight) -> CharacterView:
        sheet = {key: each for key, each in as_written(member.sheet).items() if key != "now"}
        out = is_out(self.system, member)
        return CharacterView(
            member.name, member.xp, out, member.dead, member.absence, solo.meters, sheet
        )

    def dossiers(self, viewer: SagaViewer) -> list[Dossier]:
        return [self._dossier(each, viewer) for each in self._state.members]

    def applicants(self, viewer: SagaViewer) -> list[Dossier]:
        return [
            self._dossier(
                Member(0, each.player, self.system.growth.begin(each.sheet)), viewer, each.remark
            )
            for each in self._state.applicants
            if viewer.runs(each)
        ]

    def _dossier(self, member: AnyMember, viewer: SagaViewer, remark: str = "") -> Dossier:
        solo = self._solo(member)
        growth = self.system.growth
        career = member.career
        prices, is_theirs = self._state.prices, viewer.runs(member)
        keys = growth.raisable(solo.rested.sheet) if is_theirs else ()
        subjects = purchases.open_subjects(solo) if is_theirs else ()
        about = {
            each.name: each.about
            for each in growth.subjects(solo.state)
            if purchases.knows(solo, each)
        }
        return Dossier(
            self._character(member, solo),
            member.sheet.whole_look,
            member.player if is_theirs else "",
            list(growth.standing(career)),
            solo.derived,
            lists_of(member.sheet),
            about | powers_of(solo.state, solo.me),
            [purchases.rise(solo, career, prices, key) for key in keys],
            [purchases.lesson(solo, career, prices, each) for each in subjects],
            purchases.drawbacks(solo, subjects),
            remark,
        )

    @cached_property
    def portraits(self) -> dict[str, int]:
        """The digest for each name that has one."""
        digests, members = self._saga.journal.portraits(), self._state.members
        return {each.name: digests[each.key] for each in members if digests.get(each.key)}

    def portrait(self, digest: int) -> bytes:
        if digest not in self.portraits.values():
            raise NoSuchLink
        return self._saga.journal.portrait(digest)

    def wizard(self, viewer: SagaViewer) -> Wizard:
        """Each character whom someone makes has dice of their own."""
        made = sum(map(viewer.runs, self._state.members))
        seed = f"{self._saga.seed} {viewer.player} {made}"
        return Wizard(self.system, self._state.setup, seed, partial(why_not_named, self._state))

    # Episodes

    def party(self) -> Party:
        return party_of(self.system, self._state)

    def tables(self) -> Tables:
        return tables_in(self.system, self._state.setup)

    def save_of(self, episode: Episode) -> Path:
        return episode_path(self._saga.folder, episode.stem)

    def episode(self, stem: str) -> Episode | None:
        return next((each for each in self._state.episodes if each.stem == stem), None)

    def viewer_behind(self, stem: str, seat: Viewer) -> SagaViewer:
        """Who a seat in that episode is in the saga: the player of the first of its characters."""
        if seat.gm:
            return THE_GM
        cast = episode.cast if (episode := self.episode(stem)) else {}
        if not (ids := [id for id, fighter in cast.items() if fighter in seat.characters]):
            raise Refused(NO_FIGHTER)
        return SagaViewer(self._state.members[ids[0]].player)

    def fighters(self, episode: Episode, viewer: SagaViewer) -> tuple[int, ...]:
        members = self._state.members
        return tuple(fighter for id, fighter in episode.cast.items() if viewer.runs(members[id]))

    @cached_property
    def ending(self) -> OpenEpisode | None:
        if not (episode := self.open_episode):
            return None
        ending: dict[str, Any] = {}
        try:
            with self._saga.fight_of(episode, SECONDS_FOR_AN_EPISODE).reading() as fight:
                end = fight.snapshot().state
                ending = {"seen": fight.head.revision, "over": end.over, "winner": end.winner}
                if end.over:
                    ending["aftermaths"] = recording(self._saga, episode, fight).aftermaths
        except KiaiError as error:
            ending["trouble"] = error.trouble if isinstance(error, SaveError) else str(error)
        return OpenEpisode(episode.title, episode.stem, **ending)

    def chronicle(self, viewer: SagaViewer, most: int, start: int | None = None) -> Chronicle:
        """Back from `start`, or from the latest entry."""
        if start is not None and not 0 <= start <= self.revision:
            raise Refused(f"The revisions run from 0 to {self.revision}.")
        if start is not None:  # it may have been undone since
            journal = self._saga.journal
            start = journal.parting(journal.lineage(start).shows, self._saga.head.shows)[0]
        seat = _seat(viewer)
        entries = list[Chronicled]()
        retracted = set[int]()
        for line in self._saga.lines(start):
            # A page runs on past each line that it retracts: the next would not know to omit it.
            if len(entries) >= most and not retracted:
                return Chronicle(entries, line.revision)
            if line.retracts is not None:
                retracted.add(line.retracts)
            if line.revision in retracted:
                retracted.remove(line.revision)
            elif events := seat.hears(line.events):
                entries.append(Chronicled(line.revision, line.on, events))
        return Chronicle(entries, None)


def _seat(viewer: SagaViewer) -> Seat:
    return GM if viewer.gm else Seat(side=PARTY)


def told_to(viewer: SagaViewer, events: list[Event]) -> tuple[str, ...]:
    return tuple(event.text for event in _seat(viewer).hears(events))
