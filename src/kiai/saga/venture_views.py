"""A tournament and an adventure as everyone may know them: only as far as they have come."""

from kiai.encounter.adventures import read_check
from kiai.encounter.bracket import Pairing
from kiai.saga import quests
from kiai.saga.commands.command import SagaContext
from kiai.saga.commands.onward import GoOn, step_of
from kiai.saga.state import AnyState
from kiai.saga.tournaments import name_of
from kiai.saga.views import BoutView, BracketView, ChoiceView, NextStep, QuestView, SceneView


def bracket_view(state: AnyState) -> BracketView | None:
    if not (tournament := state.tournament):
        return None
    entrants, episode = tournament.entrants, state.open_episode
    names = {seed: name_of(state, each) for seed, each in enumerate(entrants)}

    def name(seed: int | None) -> str | None:
        return None if seed is None else names[seed]

    def bout(pairing: Pairing) -> BoutView:
        number, result = pairing.number, tournament.results.get(pairing.number)
        return BoutView(
            number,
            list(map(name, pairing.entrants)),
            name(pairing.winner),
            result.how if result else "",
            is_open=bool(
                number and episode and (episode.bout, episode.step) == (number, state.step)
            ),
            by_hand=number in tournament.by_hand,
            has_replay=bool(result and (result.film or result.stem)),
        )

    rounds = [list(map(bout, pairings)) for pairings in tournament.rounds]
    looks = {
        names[seed]: each.look
        if each.member is None
        else state.members[each.member].sheet.whole_look
        for seed, each in enumerate(entrants)
    }
    members = [names[seed] for seed, each in enumerate(entrants) if each.member is not None]
    return BracketView(tournament.title, rounds[-1][0].winner, rounds, looks, members)


def quest_view(at: SagaContext) -> QuestView | None:
    if not (quest := at.state.quest):
        return None
    return QuestView(quest.title, quests.adventure_of(at).plot.note, quest.has_gm, quest.is_over)


def scene_view(at: SagaContext) -> SceneView | None:
    if not ((quest := at.state.quest) and (scene := quests.scene_of(at))):
        return None
    choices = [
        ChoiceView(each.text, reason, read_check(at.system, each.check) if each.check else None)
        for each, reason in zip(scene.choices, quests.why_not_open(at, scene.choices), strict=True)
    ]
    picture = quest.pictures.get(scene.picture or "")
    return SceneView(
        scene.text, quest.is_over, choices, None if picture else scene.backdrop, picture
    )


def next_step(at: SagaContext) -> NextStep | None:
    state = at.state
    if not (state.open_quest or state.open_tournament):
        return None
    return NextStep(step_of(at), _words(at), GoOn.barred(at))


def _words(at: SagaContext) -> str:
    state, quest = at.state, at.state.open_quest
    if state.open_episode:
        return "Go on"
    if tournament := state.open_tournament:
        if tournament.has_a_member_left or any(map(tournament.is_for_people, tournament.due)):
            return "On to the next bout"
        return "Play the next round"
    if not (quest and (scene := quests.scene_of(at))):
        return "Begin"
    if scene.encounter:
        return "Try again" if quest.tries else "Fight!" if scene.fight else "Make the draw"
    return "Go on"
