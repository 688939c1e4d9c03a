"""Random encounters, played to their end by bots. A case is one fight in each system."""

from functools import lru_cache
from random import Random

from kiai.bots.random_bot import RandomBot
from kiai.bots.unattended import decision_cap
from kiai.kernel.dice import SeededDice
from kiai.kernel.fight import Fight
from kiai.systems import SYSTEMS
from tests.stress import invariants
from tests.stress.inventing import invent
from tests.stress.running import noting

OPENING = 50
"""In decisions. After it, only one in `_NOW_AND_THEN` is checked, or made at random."""
_NOW_AND_THEN = 25
FIGHTS_PER_ENCOUNTER = 8
THOROUGH = 0.02
WILD = 0.1
OVER_AT_ONCE = 0.05
"""The share that are kept, of encounters that end before their first decision."""


@lru_cache(maxsize=len(SYSTEMS.entries))
def _encounter(system, number, scenes):
    random = Random(f"{system.id} {number}")
    wild = random.choice([0.03, 0.3]) if random.random() < WILD else 0
    fighters = random.choices([2, 3, 4, 7], [70, 22, 7, 1])[0]
    while True:  # half of all random scenes are over before anyone has acted
        encounter, tables = invent(random, system, wild=wild, fighters=fighters, scenes=scenes)
        if (
            random.random() < OVER_AT_ONCE
            or Fight(system, encounter.start(), SeededDice(0)).advance()
        ):
            return encounter, tables, wild


def case(number, tally, scenes=0):
    """`scenes` is the share of encounters that have one."""
    random = Random(number)
    for system in SYSTEMS.entries.values():
        encounter, tables, wild = _encounter(system, number // FIGHTS_PER_ENCOUNTER, scenes)
        thorough = number % round(1 / THOROUGH) == 0
        with noting(tables):
            decisions, over = play(encounter, random, thorough=thorough)
        tally[f"{system.id}: fights"] += 1
        tally[f"{system.id}: fights that went past the opening"] += decisions > OPENING
        tally[f"{system.id}: decisions"] += decisions
        tally[f"{system.id}: fights that reached a result"] += over
        tally[f"{system.id}: thorough fights"] += thorough
        tally[f"{system.id}: fights with wild numbers"] += bool(wild)


def play(encounter, random, *, thorough):
    system, state, seed = encounter.system, encounter.start(), random.getrandbits(32)
    fight = Fight(system, state, invariants.LimitedDice(seed), [] if thorough else None)
    bot, at_random = RandomBot(seed), random.choice([0, 0.5, 0.5, 1])
    question, cap = fight.advance(), decision_cap(state)
    for decisions in range(cap):
        if not question:
            break
        if decisions >= OPENING * (5 if thorough else 1) and random.randrange(_NOW_AND_THEN):
            fight = fight if fight.events is None else Fight(system, state, fight.dice)
            question = fight.play(system.tactician(state, question))
            continue
        _check(fight)
        if thorough:
            invariants.check_question(state, question)
        player = bot if random.random() < at_random else system.tactician
        question = fight.answer(player(state, question))
    _check(fight)
    if question:
        return cap, False
    invariants.check_ending(state)
    if thorough and state.standing():
        invariants.check_carrying(system, state)
    return decisions, True


def _check(fight):
    invariants.check_state(fight.system, fight.state)
    if fight.events is not None:
        invariants.check_storing(fight.system, fight.state)
        invariants.check_telling(fight.system, fight.state, fight.events)
        fight.step_ends()
        fight.events.clear()
