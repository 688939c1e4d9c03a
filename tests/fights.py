"""Every encounter that the suites play, and a way to stop at each question of a fight."""

from functools import cache
from pathlib import Path

from kiai.bots.random_bot import RandomBot
from kiai.bots.unattended import decision_cap
from kiai.encounter import files
from kiai.encounter.loading import load
from kiai.kernel.dice import SeededDice
from kiai.kernel.fight import Fight

EXAMPLES = list(files.examples())
_OURS = {file.stem: file for file in sorted((Path(__file__).parent / "encounters").glob("*.toml"))}
ENCOUNTERS = [*EXAMPLES, *_OURS]


@cache
def encounter(name):
    return load(_OURS.get(name, name))


def start(name, seed, *, told=False):
    chosen = encounter(name)
    return Fight(chosen.system, chosen.start(), SeededDice(seed), [] if told else None)


def pauses(fight, bot, limit=None, after_each=None):
    """Yields each question with the bot's answer, which is then checked and played."""
    question = fight.advance(after_each)
    for _ in range(limit or decision_cap(fight.state)):
        if question is None:
            return
        verb = bot(fight.state, question)
        yield question, verb
        fight.check(verb)
        fight.state.stack.pop().answer(fight, verb)
        if after_each:
            after_each()
        question = fight.advance(after_each)


def random_pauses(fight, seed, limit=None):
    return pauses(fight, RandomBot(seed), limit)
