"""Starting an episode, and taking it in or leaving it out."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import replace

from kiai import storing
from kiai.commands.reading import Given, Words
from kiai.commands.words import unquoted
from kiai.encounter.loading import Encounter
from kiai.encounter.party import Party
from kiai.errors import AlreadyAnswered, Refused, refuse_for
from kiai.kernel.ending import verdict
from kiai.kernel.events import Seat
from kiai.kernel.offers import AnyField, Number, OneOf, Option, Text
from kiai.kernel.records import MAX_NUMBER, MAX_TITLE
from kiai.kernel.state import REMOVED, BaseState
from kiai.names import listed, slug
from kiai.saga import steps, tournaments
from kiai.saga.commands.command import SagaCommand, SagaContext, take_xp, xp_field
from kiai.saga.commands.growing import award
from kiai.saga.episode import Episode
from kiai.saga.journal import EPISODES
from kiai.saga.lineup import Lineup, cast_of, party_of, sides_in
from kiai.saga.recording import caught_up, recording
from kiai.saga.state import AnyState
from kiai.table.history import portrait_owners
from kiai.table.history.saved_fight import SavedFight
from kiai.table.output.recap import recap
from kiai.table.seats import Viewer
from kiai.table.table import Table

MAX_EPISODES = 2_000
_MOST_NAMED = 8


class Begin(SagaCommand, frozen=True, tag="fight"):
    """It needs an encounter, and so is in no registry."""

    against: Callable[[Party], Encounter]
    lineup: Lineup
    seed: int | None
    real_dice: tuple[str, ...]
    source: str
    prepare: Callable[[Table], object]

    def run(self, at: SagaContext) -> None:
        refuse_for(why_no_other(at))
        encounter = self.against(party_of(at.system, at.state, self.lineup))
        names = {id: at.state.members[id].name for id in sides_in(at.system, at.state, self.lineup)}
        episode = Episode("", "0", {}, self.source)
        self.prepare(begin(at, encounter, names, episode, self.seed, self.real_dice))


def begin(
    at: SagaContext,
    encounter: Encounter,
    names: dict[int, str],
    episode: Episode,
    seed: int | None,
    real_dice: tuple[str, ...] = (),
) -> Table:
    """The episode is given its title, its stem and its cast.

    The save is written first. Until the entry that names it is stored too, it is no episode.
    """
    state, folder, number = at.state, at.saga.folder / EPISODES, len(at.state.told_episodes) + 1
    if len(state.episodes) >= MAX_EPISODES:
        raise Refused(f"A saga may have at most {MAX_EPISODES:,} episodes.")
    cast = cast_of(encounter, names)
    episode = replace(episode, title=encounter.title or f"Episode {number}", cast=cast)
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise storing.cannot("keep files there", folder, error) from None
    path = storing.unused(folder, f"{number:03}-{slug(encounter.title)}".rstrip("-"), ".kiai")
    bots = _left_to_kiai(state, encounter, episode)
    table = Table.new(
        encounter, path, seed=seed, real_dice=real_dice, bots=bots, has_gm=state.has_gm
    )
    at.made.enter_context(storing.deleted_on_failure(path))
    images = {id: at.saga.portrait_of(state.members[id]) for id in cast}
    if portraits := {id: image for id, image in images.items() if image is not None}:
        with SavedFight.store(path).writing() as fight:
            for id, image in portraits.items():
                portrait_owners.set_portrait(
                    fight, fight.snapshot().state.fighters[cast[id]], image, for_all=True
                )
    at.state = replace(state, episodes=(*state.episodes, replace(episode, stem=path.stem)))
    at.tell(f"Episode {number}" + (f": {encounter.title}" if encounter.title else ""), "heading")
    at.tell(
        f"It begins, with {listed(state.members[id].name for id in cast)}."
        if cast
        else "It begins."
    )
    return table


def _left_to_kiai(state: AnyState, encounter: Encounter, episode: Episode) -> list[int]:
    """That includes any hero who is on the other side from their player's first."""
    members = {fighter: state.members[id] for id, fighter in episode.cast.items()}
    is_by_hand = state.tournament and episode.bout in state.tournament.by_hand
    runs_the_rest = not state.has_gm or (episode.bout and not is_by_hand)
    sides, bots = dict[str, str](), []
    for me in encounter.cast:
        if not (member := members.get(me.id)):
            bots += [me.id] if runs_the_rest else []
        elif member.is_bot or sides.setdefault(member.player, me.side) != me.side:
            bots.append(me.id)
    return bots


def why_no_other(at: SagaContext) -> str:
    if not (episode := at.state.open_episode):
        return ""
    return f'"{at.saga.title_of(episode)}" is still open. First "record" or "discard" it'


class BringBack(SagaCommand, frozen=True, tag="reopen"):
    """Bring back a discarded or undone episode, as it was played. By default, the last."""

    at_fault = "episode"

    episode: str | None = None

    @classmethod
    def barred(cls, at: SagaContext) -> str:
        return why_no_other(at)

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        options = (Option(e.stem, f"{e.title} ({e.stem})") for e in at.saga.episodes_left_out())
        yield OneOf("episode", "episode", tuple(options), optional=True)

    def run(self, at: SagaContext) -> None:
        meant = (each for each in at.saga.episodes_left_out() if self.episode in (None, each.stem))
        if not (episode := next(meant, None)):
            raise Refused("No episode has been discarded or undone.")
        episode = caught_up(at.saga, episode)
        if tournaments.is_still_due(at, episode):
            episode = replace(episode, step=at.state.step)
        elif episode.bout:
            at.notes.append("The tournament has moved on, so it will not count there.")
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
            if not (end := fight.snapshot().state).over:
                way_out = 'Finish it, or "discard" it' if at.gm else "Finish it first"
                raise Refused(f'"{episode.title}" is not over. {way_out}.')
            at.state, aftermaths = recording(at.saga, episode, fight)
            for id, fighter in episode.cast.items():
                if (image := portrait_owners.portrait_of(fight, fighter)) is not None:
                    at.saga.journal.keep_portrait(at.state.members[id].key, image)
            highlights = recap(fight, Viewer()).highlights
        episode = at.state.episodes[-1]
        closing = "is recorded" if at.state.has_gm else "is over"
        at.tell(f'"{episode.title}" {closing}. {verdict(episode.winner)}.')
        if told := " ".join([*_who_won(end), *highlights]):
            at.tell(told, "narration")
        for each in aftermaths:
            at.tell(f"{each.name}: {' '.join(each.changes)}", "detail")
        for id in episode.cast if self.xp else ():
            award(at, at.state.members[id], self.xp)
        if episode.step == at.state.step:
            steps.conclude(at, end, episode.bout, episode.stem)


def _who_won(end: BaseState[Any]) -> list[str]:
    """Unless the side's name says it."""
    seen = (f for f in end.fighters if Seat().sees(f) and f.part_of is None and not f.bystander)
    names = [each.name for each in seen if each.side == end.winner and each.out != REMOVED]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1:,} more"]
    return [] if names in ([], [end.winner]) else [f"{listed(names)} won."]


class RenameEpisode(SagaCommand, frozen=True, tag="rename"):
    """Rename a recorded episode. An open one has the line "title", at its table."""

    usage = "NUMBER TITLE"

    episode: str
    title: str

    @classmethod
    def _episodes(cls, at: SagaContext) -> dict[str, Option]:
        return {
            str(number): Option(each.stem, f"{number}. {each.title}")
            for number, each in enumerate(at.state.told_episodes, start=1)
            if each.status == "recorded"
        }

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        yield OneOf("episode", "recorded episode", tuple(cls._episodes(at).values())[::-1])
        yield Text("title", "title", longest=MAX_TITLE, required=True)

    @classmethod
    def read(cls, at: SagaContext, words: Words) -> Given:
        words.skip("episode")
        number = words.left.pop(0).strip("#.:,") if words.left else ""
        if not (option := cls._episodes(at).get(number)):
            raise Refused('Give a recorded episode\'s number, as in "rename 1 The ford".')
        return {"episode": option.value, "title": unquoted(words.rest())}

    def run(self, at: SagaContext) -> None:
        episodes = list(at.state.episodes)
        place = [each.stem for each in episodes].index(self.episode)
        at.tell(f'"{episodes[place].title}" is now called "{self.title}".', "note")
        episodes[place] = replace(episodes[place], title=self.title)
        at.state = replace(at.state, episodes=tuple(episodes))
