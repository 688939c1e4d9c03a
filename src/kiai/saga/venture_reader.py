"""A saga's tournament, adventure and practice as they stand, for front ends."""

from msgspec.structs import replace

from kiai.encounter.adventures import Adventure
from kiai.encounter.loading import Encounter
from kiai.errors import NoSuchLink, Refused
from kiai.kernel.events import Event
from kiai.kernel.offers import Option
from kiai.saga import practice, quests, tournaments, venture_views
from kiai.saga.chronicle import seat_of
from kiai.saga.commands.command import SagaContext
from kiai.saga.commands.onward import GoOn
from kiai.saga.journal import SavedSaga, episode_path
from kiai.saga.lineup import ready
from kiai.saga.playthroughs import Playthroughs, play_through
from kiai.saga.seats import THE_GM, SagaViewer
from kiai.saga.state import AnyState
from kiai.sim.seeking import WantedRate
from kiai.sim.sizing import Sizer
from kiai.sim.titles import Titles
from kiai.table.seats import Viewer
from kiai.table.table import Table


class VentureReader:
    def __init__(self, saga: SavedSaga, state: AnyState) -> None:
        self._saga, self._state = saga, state

    @property
    def _as_the_gm(self) -> SagaContext:
        return SagaContext(self._saga, THE_GM)

    @property
    def has_just_moved_on(self) -> bool:
        numbering = self._saga.numbering(gm=False)
        return numbering.latest == numbering.number(self._state.step)

    def last_step(self, viewer: SagaViewer) -> list[Event]:
        """What was told when a tournament or an adventure last moved on."""
        return seat_of(viewer).hears(self._saga.line(self._state.step).events)

    @property
    def is_the_latest_news(self) -> bool:
        """Whether one is under way, or no other episode has begun since one ended."""
        state = self._state
        if state.open_quest or state.open_tournament:
            return True
        return bool(state.step) and len(self._saga.state(state.step).episodes) == len(
            state.episodes
        )

    def may_close(self, stem: str, viewer: SagaViewer) -> bool:
        """Whether the viewer's `go on` would record that episode."""
        episode = self._state.open_episode
        is_its_fight = bool(episode and episode.stem == stem and self._state.open_quest)
        return is_its_fight and not GoOn.barred(SagaContext(self._saga, viewer))

    def titles(self) -> Titles | None:
        """For the GM's dial."""
        return tournaments.titles(self._as_the_gm) if self._state.open_tournament else None

    def bout(self, number: int) -> Table:
        """One that is over, to be watched."""
        tournament = self._state.tournament
        result = tournament.results.get(number) if tournament else None
        if tournament and result and result.film:
            return tournaments.retold(self._saga, tournament, result)
        if result and (episode := self._state.episode(result.stem)):
            return Table.at(episode_path(self._saga.folder, episode.stem))
        raise Refused(f"There is no replay of a bout {number}.")

    def to_be_sized(self) -> tuple[Encounter, WantedRate] | None:
        """The fight that the scene leads to, if the foes are to be scaled."""
        at, state = self._as_the_gm, self._state
        if state.open_episode or not state.open_quest or not ready(self._saga.system, state):
            return None
        coming = quests.next_fight(at)
        return (coming.encounter, coming.wanted) if coming and coming.wanted else None

    def picture(self) -> bytes:
        """The scene's."""
        scene = venture_views.scene_view(self._as_the_gm)
        if not (scene and (image := self._saga.kept(scene.picture or ""))):
            raise NoSuchLink
        return image

    def adventure(self) -> Adventure | None:
        """All of it, which is not for a player."""
        if not (quest := self._state.quest):
            return None
        pictures = {name: self._saga.kept(key) or b"" for name, key in quest.pictures.items()}
        return replace(quests.adventure_of(self._as_the_gm), pictures=pictures)

    def play_through(
        self, adventure: Adventure, times: int, seed: int, sizer: Sizer
    ) -> Playthroughs:
        return play_through(adventure, self._state, times, seed, sizer)

    def partners(self, viewer: SagaViewer) -> list[Option]:
        return practice.partners(self._saga, viewer)

    def spar(self, viewer: SagaViewer, partner: str) -> tuple[Table, Viewer]:
        return practice.spar(self._saga, viewer, partner)
