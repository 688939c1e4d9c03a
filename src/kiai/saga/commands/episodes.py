"""Starting an episode, and taking it in or leaving it out."""

import contextlib
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from kiai import storing
from kiai.commands.reading import Given, Words
from kiai.encounter.loading import Encounter
from kiai.encounter.party import Party
from kiai.errors import AlreadyAnswered, Refused, refuse_for
from kiai.kernel.ending import verdict
from kiai.kernel.offers import AnyField, Number, OneOf, Option
from kiai.kernel.records import MAX_NUMBER
from kiai.names import listed, slug
from kiai.saga.commands.command import SagaCommand, SagaContext, take_xp, xp_field
from kiai.saga.commands.growing import award
from kiai.saga.episode import Episode
from kiai.saga.journal import EPISODES
from kiai.saga.lineup import party_of, ready
from kiai.saga.recording import caught_up, recording
from kiai.table.history import portrait_owners
from kiai.table.history.saved_fight import SavedFight
from kiai.table.table import Table

MAX_EPISODES = 2_000


class Begin(SagaCommand, frozen=True, tag="fight"):
    """It needs an encounter, and so is in no registry.

    The save is written first. Until the entry that names it is stored too, it is no episode.
    """

    against: Callable[[Party], Encounter]
    seed: int | None
    real_dice: tuple[str, ...]
    source: str
    prepare: Callable[[Table], object]
    made: contextlib.ExitStack
    """It deletes the save unless the entry is stored."""

    def run(self, at: SagaContext) -> None:
        state, folder = at.state, at.saga.folder / EPISODES
        refuse_for(_why_no_other(at))
        if len(state.episodes) >= MAX_EPISODES:
            raise Refused(f"A saga may have at most {MAX_EPISODES:,} episodes.")
        encounter, number = self.against(party_of(at.system, state)), len(state.told_episodes) + 1
        fighters = {each.sheet.name: each.id for each in encounter.start().fighters}
        cast = {member.id: fighters[member.name] for member in ready(at.system, state)}
        try:
            folder.mkdir(exist_ok=True)
        except OSError as error:
            raise storing.cannot("keep files there", folder, error) from None
        path = storing.unused(folder, f"{number:03}-{slug(encounter.title)}".rstrip("-"), ".kiai")
        table = Table.new(encounter, path, seed=self.seed, real_dice=self.real_dice)
        self.made.enter_context(storing.deleted_on_failure(path))
        images = {id: at.saga.portrait_of(state.members[id]) for id in cast}
        if portraits := {id: image for id, image in images.items() if image is not None}:
            with SavedFight.store(path).writing() as fight:
                for id, image in portraits.items():
                    portrait_owners.set_portrait(
                        fight, fight.snapshot().state.fighters[cast[id]], image, for_all=True
                    )
        self.prepare(table)
        episode = Episode(encounter.title or f"Episode {number}", path.stem, cast, self.source)
        at.state = replace(state, episodes=(*state.episodes, episode))
        at.tell(
            f"Episode {number}" + (f": {encounter.title}" if encounter.title else ""), "heading"
        )
        at.tell(f"It begins, with {listed(state.members[id].name for id in cast)}.")


def _why_no_other(at: SagaContext) -> str:
    if not (episode := at.state.open_episode):
        return ""
    return f'"{at.saga.title_of(episode)}" is still open. First "record" or "discard" it'


class BringBack(SagaCommand, frozen=True, tag="reopen"):
    """Bring back a discarded or undone episode, as it was played. By default, the last."""

    at_fault = "episode"

    episode: str | None = None

    @classmethod
    def barred(cls, at: SagaContext) -> str:
        return _why_no_other(at)

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        options = (Option(e.stem, f"{e.title} ({e.stem})") for e in at.saga.episodes_left_out())
        yield OneOf("episode", "episode", tuple(options), optional=True)

    def run(self, at: SagaContext) -> None:
        meant = (each for each in at.saga.episodes_left_out() if self.episode in (None, each.stem))
        if not (episode := next(meant, None)):
            raise Refused("No episode has been discarded or undone.")
        episode = caught_up(at.saga, episode)
        others = (each for each in at.state.episodes if each.stem != episode.stem)
        at.state = replace(at.state, episodes=(*others, episode))
        at.tell(f"Episode {len(at.state.told_episodes)}: {episode.title}", "heading")
        at.tell("It is open again, as it was played.")


class Discard(SagaCommand, frozen=True, tag="discard"):
    """Leave the open episode out, as a practice fight. The party stays as it was."""

    @classmethod
    def barred(cls, at: SagaContext) -> str:
        return "" if at.state.open_episode else "No episode is open"

    def run(self, at: SagaContext) -> None:
        *earlier, episode = at.state.episodes
        at.state = replace(at.state, episodes=(*earlier, replace(episode, status="discarded")))
        at.tell(f'"{at.saga.title_of(episode)}" is left out, as a practice fight.')


class RecordEpisode(Discard, frozen=True, tag="record"):
    """Take the finished episode in, and award any XP to each who fought in it."""

    usage = "[XP]"

    xp: int = 0
    seen: int | None = None

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        yield xp_field(optional=True)
        yield Number("seen", "the fight's revision, as previewed", 0, MAX_NUMBER, optional=True)

    @classmethod
    def read(cls, at: SagaContext, words: Words) -> Given:
        return {"xp": take_xp(words)}

    def run(self, at: SagaContext) -> None:
        episode = at.state.episodes[-1]
        with at.saga.fight_of(episode).reading() as fight:
            if self.seen not in (None, fight.head.revision):
                raise AlreadyAnswered("The fight has changed. Look again: nothing is recorded.")
            if not fight.snapshot().state.over:
                raise Refused(f'"{episode.title}" is not over. Finish it, or "discard" it.')
            at.state, aftermaths = recording(at.saga, episode, fight)
            for id, fighter in episode.cast.items():
                if (image := portrait_owners.portrait_of(fight, fighter)) is not None:
                    at.saga.journal.keep_portrait(at.state.members[id].key, image)
        episode = at.state.episodes[-1]
        at.tell(f'"{episode.title}" is recorded. {verdict(episode.winner)}.')
        for each in aftermaths:
            at.tell(f"{each.name}: {' '.join(each.changes)}", "detail")
        for id in episode.cast if self.xp else ():
            award(at, at.state.members[id], self.xp)
