"""The next step of whichever a saga is in: an adventure, or a tournament by itself."""

from typing import Any

from kiai.encounter.adventures import MOST_HEROES
from kiai.encounter.sides import PARTY
from kiai.kernel.state import BaseState
from kiai.saga import quests, tournaments
from kiai.saga.commands.command import SagaContext
from kiai.saga.lineup import NextUp


def why_stuck(at: SagaContext) -> str:
    """Why there is no step to take, with no episode open."""
    state = at.state
    if not state.open_quest:
        return "" if state.open_tournament else "No tournament or adventure is under way"
    if not any(not each.dead for each in state.present):
        return "An adventure needs a hero" + ('. "revive" brings one back' * bool(state.present))
    if len(state.present) > MOST_HEROES:
        return f'An adventure is for at most {MOST_HEROES} heroes. "away" leaves some out'
    return ""


def go_on(at: SagaContext) -> NextUp | None:
    """Returns the fight that is now to begin, if one is."""
    if at.state.open_quest:
        return quests.go_on(at)
    tournaments.play_the_bots(at, to_the_end=False)
    return tournaments.next_bout(at)


def conclude(at: SagaContext, end: BaseState[Any], bout: int, stem: str = "") -> None:
    """That fight has been recorded."""
    if bout:
        tournaments.settle(at, bout, end, stem)
    if at.state.open_quest and bout:
        quests.after_a_bout(at)
    elif at.state.open_quest:
        quests.after_a_fight(at, is_won=end.winner == PARTY)
