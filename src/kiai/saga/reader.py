"""A saga as it stands at one moment, for front ends. Nothing here hands out a state."""

from collections.abc import Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from kiai.commands.registry import Topic
from kiai.contract.pursuits import Pursuit
from kiai.encounter.checking import powers_of
from kiai.encounter.own_tables import Tables
from kiai.encounter.party import Party
from kiai.encounter.sheets import as_written, lists_of
from kiai.errors import KiaiError, NoSuchLink, Refused, SaveError
from kiai.kernel.events import Event
from kiai.kernel.offers import Offer
from kiai.kernel.sheets import BaseSheet
from kiai.names import fold, listed, pick
from kiai.saga import purchases, venture_views
from kiai.saga.belongings import so_many
from kiai.saga.chronicle import Chronicle, chronicle, seat_of
from kiai.saga.commands.command import SagaContext
from kiai.saga.commands.growing import Raise, can_grow
from kiai.saga.commands.registry import command_called, saga_commands
from kiai.saga.commands.settings import settings_of, switches_on_offer
from kiai.saga.creation import Choices, Wizard
from kiai.saga.episode import Episode
from kiai.saga.journal import SECONDS_FOR_AN_EPISODE, SavedSaga, episode_path
from kiai.saga.lineup import is_out, party_of
from kiai.saga.naming import why_not_named
from kiai.saga.recording import recording
from kiai.saga.seats import SPECTATOR, THE_GM, SagaViewer
from kiai.saga.solo import SoloFight, tables_in
from kiai.saga.state import AnyMember, Member
from kiai.saga.venture_reader import VentureReader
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


class SagaReader:
    def __init__(self, saga: SavedSaga) -> None:
        self._saga, self._state = saga, saga.state()
        self.system, self.revision = saga.system, saga.head.revision
        self.title: str = self._state.setup.title
        self.ventures = VentureReader(saga, self._state)
        self.names = [each.name for each in self._state.members]

    def revision_for(self, viewer: SagaViewer) -> int:
        """It counts only the entries that the viewer is shown."""
        return self._saga.numbering(gm=viewer.gm).latest

    def _as(self, viewer: SagaViewer) -> SagaContext:
        return SagaContext(self._saga, viewer)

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
        numbering = saga.numbering(gm=viewer.gm)
        too_old = numbering.last(max(0, numbering.latest - _LINES_OF_NOTICE))
        for revision in range(self.revision, too_old, -1):
            if not viewer.gm and (line := saga.line(revision)).by == viewer.player:
                if saga.is_in_the_story(revision):
                    break
                found.append(" ".join(in_short(e).text for e in seat_of(viewer).hears(line.events)))
        return found

    def player(self, name: str) -> SagaViewer:
        if fold(name) in OTHER_SEATS.keys() - set(map(fold, self.names)):
            return THE_GM if OTHER_SEATS[fold(name)].gm else SagaViewer(SPECTATOR)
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
        state, at = self._state, self._as(viewer)
        declined = (each for each in state.declined if each.player == viewer.player)
        episodes = [self.episode_view(each, viewer) for each in self.episodes]
        return SagaView(
            self.system.id,
            self.title,
            self.revision_for(viewer),
            [self._character(each, self._solo(each), viewer) for each in state.members],
            episodes,
            {key: getattr(of, slot.attribute) for key, (slot, of) in settings_of(state).items()},
            self.offers(viewer),
            self.taken_back(viewer),
            next((each.sheet.name for each in declined), None),
            venture_views.quest_view(at),
            venture_views.scene_view(at),
            venture_views.bracket_view(state),
            venture_views.next_step(at),
        )

    @property
    def switches_on_offer(self) -> dict[str, str]:
        return switches_on_offer(self.system, self._state)

    def offers(self, viewer: SagaViewer) -> tuple[Offer, ...]:
        return saga_commands(self.system).offers(self._as(viewer))

    def forecasts(self, viewer: SagaViewer, name: str, fields: Mapping[str, object]) -> list[str]:
        """What a purchase would cost, or one of the game's own lines bring, to each in it."""
        at = self._as(viewer)
        if isinstance(command := command_called(at, name).filled(at, fields), Raise):
            return [command.forecast(at, self._state.members[id]) for id in command.who]
        if not isinstance(command, Pursuit):
            return []
        members = (self._state.members[id] for id in command.who)
        return [f"{m.name}: {said}" for m in members if (said := command.forecast(m.career))]

    @property
    def members(self) -> dict[str, tuple[str, str]]:
        """By key, the name and the player of each who has not retired."""
        active = (each for each in self._state.members if each.absence != "retired")
        return {each.key: (each.name, each.player) for each in active}

    def since(self, revision: int, viewer: SagaViewer) -> tuple[bool, list[Event]]:
        """Whether anything up to that revision has been undone, and what has happened after it."""
        journal, head = self._saga.journal, self._saga.head
        told = journal.lineage(min(revision, head.revision)).shows
        shared, later = journal.parting(told, head.shows)
        events = (event for each in later for event in self._saga.line(each).events)
        undone = (
            event
            for each in journal.parting(shared, told)[1]
            for event in self._saga.line(each).events
        )
        return bool(seat_of(viewer).hears(undone)), seat_of(viewer).hears(events)

    def has_joined(self, viewer: SagaViewer) -> bool:
        return any(map(viewer.runs, self._state.members))

    def joins_later(self, viewer: SagaViewer) -> bool:
        """Whether they have a hero who came too late for the open episode."""
        episode = self._state.open_episode
        late = (each for each in self._state.present if not self._state.is_fighting(each))
        return bool(episode and not episode.bout and any(map(viewer.runs, late)))

    def help(self, viewer: SagaViewer) -> list[Topic]:
        return saga_commands(self.system).topics(self._as(viewer))

    # Characters

    def _solo(self, member: AnyMember) -> SoloFight:
        return SoloFight(self.system, self._state.surroundings, member.sheet)

    def _character(self, member: AnyMember, solo: SoloFight, viewer: SagaViewer) -> CharacterView:
        written = as_written(_known_to(viewer, member))
        return CharacterView(
            member.name,
            member.xp,
            is_out(self.system, member),
            member.dead,
            member.absence,
            solo.meters,
            {key: each for key, each in written.items() if key != "now"},
            member.carries,
            member.asked,
            member.is_bot,
        )

    @property
    def with_something_to_spend(self) -> list[str]:
        return [each.name for each in self._state.present if can_grow(self._as(THE_GM), each)]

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
        carried = [so_many(count, name) for name, count in member.carries.items()]
        return Dossier(
            self._character(member, solo, viewer),
            member.sheet.whole_look,
            member.player if is_theirs else "",
            list(growth.standing(career)),
            solo.derived,
            lists_of(_known_to(viewer, member)) | ({"carries": listed(carried)} if carried else {}),
            about | powers_of(solo.state, solo.me),
            [purchases.rise(solo, career, prices, key) for key in keys],
            [purchases.lesson(solo, career, prices, each) for each in subjects],
            purchases.drawbacks(solo, subjects),
            remark,
            is_theirs and can_grow(self._as(viewer), member),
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

    def last_choices(self, viewer: SagaViewer) -> Choices | None:
        """Those for a player's character who is waiting, or has been turned down."""
        made = (*self._state.applicants, *self._state.declined)
        return next((each.choices for each in made if each.player == viewer.player), None)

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
        return self._state.episode(stem)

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
        return chronicle(self._saga, viewer, most, start)

    @property
    def has_gm(self) -> bool:
        return self._state.has_gm


def _known_to(viewer: SagaViewer, member: AnyMember) -> BaseSheet:
    sheet: BaseSheet = member.sheet
    return sheet if viewer.runs(member) else replace(sheet, note="")


def told_to(viewer: SagaViewer, events: list[Event]) -> tuple[str, ...]:
    return tuple(event.text for event in seat_of(viewer).hears(events))
