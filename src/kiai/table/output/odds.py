"""An attack's odds, for whoever is about to make it, and each side's, for the GM."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

from kiai.bots.outlook import TRIALS, Outlook, outlook
from kiai.commands.amounts import is_dice
from kiai.contract.system import AnySystem
from kiai.errors import Refused, refuse_for
from kiai.kernel.offers import Target
from kiai.kernel.state import BaseState
from kiai.kernel.steps import AnyVerb
from kiai.names import counted, keyword
from kiai.sim import reports
from kiai.sim.running import Simulator, Stopped, Trial
from kiai.table.from_here import FromHere
from kiai.table.parse.answers import read_answer, read_form
from kiai.table.parse.courses import LINE, is_a_course, line_in, read_course
from kiai.table.rehearsal import Rehearsal
from kiai.table.seats import Viewer, check_turn
from kiai.table.snapshot import Snapshot

VICTORY = "victory"
_MARGIN, _SECONDS_FOR_VICTORY = 0.05, 2


def of_line(system: AnySystem, snapshot: Snapshot, viewer: Viewer, words: Sequence[str]) -> str:
    """The odds that a line asks for: of an attack, of victory or of plain dice."""
    if words and is_dice(words[0]):
        from kiai.dice.odds import in_words  # it loads NumPy

        return in_words(" ".join(words))
    if [*map(keyword, words)] == [VICTORY]:
        return _of_victory(system, snapshot, viewer)
    _check_allowed(snapshot, viewer)
    if not words:
        raise Refused('Name the attack as you would make it, as in "odds punch bloggins".')
    return str(_of_course(system, snapshot, viewer, words))


def _of_course(
    system: AnySystem, now: Snapshot, viewer: Viewer, words: Sequence[str], trials: int = TRIALS
) -> Outlook:
    if not is_a_course(words):
        return _of(system, now.state, read_answer(system, now.state, words, gm=viewer.gm), trials)
    at, verbs = read_course(Rehearsal(system, now.state, gm=True), words, gm=viewer.gm)
    return _of(system, at.state, verbs[-1], trials)


def _of_victory(system: AnySystem, snapshot: Snapshot, viewer: Viewer) -> str:
    if not viewer.gm:
        raise Refused("Only the GM may ask who is likely to win, since it depends on every secret.")
    deadline = time.monotonic() + _SECONDS_FOR_VICTORY

    def watch(trial: Trial) -> None:
        if time.monotonic() > deadline:
            raise Stopped

    results = Simulator(within=_MARGIN, watch=watch)("", FromHere(system, snapshot))
    fights = counted(results.fights, "fight")
    return f"From here, by {fights} between tacticians: {reports.chances(results.win_rates)}."


def of_form(
    system: AnySystem,
    snapshot: Snapshot,
    viewer: Viewer,
    word: str,
    fields: Mapping[str, object],
    trials: int = TRIALS,
) -> Outlook:
    _check_allowed(snapshot, viewer)
    if word == LINE:
        return _of_course(system, snapshot, viewer, line_in(fields), trials)
    return _of(
        system, snapshot.state, read_form(snapshot.state, word, fields, gm=viewer.gm), trials
    )


def _check_allowed(snapshot: Snapshot, viewer: Viewer) -> None:
    if not (viewer.gm or snapshot.controls.open_odds):
        raise Refused('The GM has not opened the odds. They can, with "open odds".')
    check_turn(snapshot, viewer)
    if snapshot.wanted:
        raise Refused("The dice are already rolling.")


def _of(system: AnySystem, state: BaseState[Any], verb: AnyVerb, trials: int) -> Outlook:
    question = state.question
    refuse_for(question.why_not(state, verb))
    fields = question.offer(state, type(verb)).fields
    targets = [getattr(verb, field.name) for field in fields if isinstance(field, Target)]
    aimed = [target for target in targets if target is not None and not verb.story]
    if not (found := aimed and outlook(system, state, verb, aimed[0], trials)):
        raise Refused("Only an attack on someone has odds.")
    return found
