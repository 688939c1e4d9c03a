"""What many fights come to."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from kiai.contract.system import AnySystem
from kiai.encounter.starting import StartingPoint
from kiai.kernel.events import GM
from kiai.kernel.powers.forms import forms_of
from kiai.kernel.powers.techniques import usables
from kiai.kernel.scenes.showing import name_of_goal
from kiai.kernel.state import BaseFighter, BaseState
from kiai.sim.batches import Tally

Z = 1.959964  # for 95%


class Rate(Struct, frozen=True):
    """A share of the fights, with its 95% interval."""

    rate: float
    low: float
    high: float

    @classmethod
    def of(cls, count: int, fights: int) -> "Rate":
        """Wilson's interval, which stays honest near 0 and 1."""
        if not fights:
            return cls(0, 0, 1)
        middle = (count + Z**2 / 2) / (fights + Z**2)
        half = Z * math.sqrt(count * (fights - count) / fights + Z**2 / 4) / (fights + Z**2)
        return cls(count / fights, max(0, middle - half), min(1, middle + half))

    @property
    def margin(self) -> float:
        return max(self.rate - self.low, self.high - self.rate)


class Length(Struct, frozen=True):
    """The rounds of the fights that finished."""

    mean: float
    median: int
    low: int
    high: int
    """Eight fights in ten last from `low` to `high`."""
    counts: dict[int, int]


class EndingRate(Rate, frozen=True):
    winner: str | None
    goal: str | None
    """None if the fight went to the last side standing."""

    def __str__(self) -> str:
        how = self.goal or ("the last side standing" if self.winner else "nobody is left standing")
        return f"{self.winner or 'A draw'}: {how}"


class FighterResults(Struct, frozen=True):
    """One fighter's means for a fight."""

    name: str
    group: str
    side: str
    dealt: float
    taken: float
    falls: float
    actions: dict[str, float]
    used: dict[str, float]
    """For each technique, attack, form and item on the sheet, the share of fights with it."""
    bystander: bool = False


class Results(Struct, frozen=True):
    title: str
    system: str
    seed: int
    bots: dict[str, str]
    fights: int
    wins: dict[str, int]
    draws: int
    unfinished: int
    win_rates: dict[str, Rate]
    endings: list[EndingRate]
    """Each goal, and then each other ending that came."""
    cues: dict[str, float]
    """The share of fights in which each fired."""
    rounds: Length
    clashes: float
    """The share of fights in which two beams pushed at each other."""
    fighters: list[FighterResults]
    decisions: int
    seconds: float
    interrupted: bool
    typical: int | None
    """The number of a fight that the favourite won, in the most usual time."""
    upset: int | None
    """The number of a fight that the side with the fewest wins won."""


def wins_of(tally: Tally, sides: Mapping[str, object]) -> dict[str, int]:
    wins = dict.fromkeys(sides, 0)
    for (_, winner, *_), count in tally.endings.items():
        if winner is not None:
            wins[winner] = wins.get(winner, 0) + count
    return wins


def summarise(
    encounter: StartingPoint,
    tally: Tally,
    bots: dict[str, str],
    seed: int,
    seconds: float,
    *,
    interrupted: bool,
) -> Results:
    wins, fights = wins_of(tally, bots), max(1, tally.fights)
    start = encounter.start()
    unfinished = sum(count for finish, count in tally.endings.items() if not finish.is_over)
    winners = sorted((side for side in wins if wins[side]), key=lambda side: -wins[side])
    actions: dict[int, dict[str, float]] = {}
    for (who, verb), count in sorted(tally.verbs.items(), key=lambda item: (-item[1], item[0])):
        actions.setdefault(who, {})[verb] = count / fights
    return Results(
        title=encounter.title,
        system=encounter.system.id,
        seed=seed,
        bots=bots,
        fights=tally.fights,
        wins=wins,
        draws=tally.fights - unfinished - sum(wins.values()),
        unfinished=unfinished,
        win_rates={side: Rate.of(count, tally.fights) for side, count in wins.items()},
        endings=_endings(start, tally),
        cues={cue.table.name: tally.cues[id] / fights for id, cue in enumerate(start.script.cues)},
        rounds=_length(tally),
        clashes=tally.clashes / fights,
        fighters=[
            FighterResults(
                each.name,
                each.sheet.name,
                each.side,
                tally.dealt[each.id] / fights,
                tally.taken[each.id] / fights,
                tally.falls[each.id] / fights,
                actions.get(each.id, {}),
                {
                    name: tally.used[each.id, name] / fights
                    for name in on_the_sheet(encounter.system, start, each)
                },
                each.bystander,
            )
            for each in encounter.cast
        ],
        decisions=tally.decisions,
        seconds=seconds,
        interrupted=interrupted,
        typical=_usual_win(tally, winners[0]) if winners else None,
        upset=_usual_win(tally, winners[-1]) if len(winners) > 1 else None,
    )


def _endings(state: BaseState[Any], tally: Tally) -> list[EndingRate]:
    script = state.script
    names = [name_of_goal(state, goal, GM) for goal in script.goals]
    counts: Counter[tuple[str | None, str | None]] = Counter(
        {(script.sides[goal.side], name): 0 for goal, name in zip(script.goals, names, strict=True)}
    )
    for finish, count in sorted(tally.endings.items(), key=lambda each: each[0].winner or ""):
        if finish.is_over:
            counts[finish.winner, names[finish.goal] if finish.goal >= 0 else None] += count
    return [
        EndingRate(**asdict(Rate.of(count, tally.fights)), winner=winner, goal=goal)
        for (winner, goal), count in counts.items()
    ]


def on_the_sheet(system: AnySystem, state: BaseState[Any], me: BaseFighter) -> list[str]:
    built_in = (each for each in me.sheet.techniques if each in me.sheet.BUILT_IN)
    attacks = (each.name for each in system.attacks_on(state, me))
    return [*attacks, *forms_of(state, me), *usables(state, me), *built_in]


def _usual_win(tally: Tally, side: str) -> int:
    theirs = sorted(ending for ending in tally.endings if ending.winner == side)
    return tally.first[max(theirs, key=tally.endings.__getitem__)]


def _length(tally: Tally) -> Length:
    counts: Counter[int] = Counter()
    for finish, count in tally.endings.items():
        counts[finish.round] += count * finish.is_over
    ordered, finished = dict(sorted((+counts).items())), counts.total()

    def reached_by(share: float) -> int:
        so_far = 0
        return next(
            (n for n, count in ordered.items() if (so_far := so_far + count) >= share * finished), 0
        )

    mean = sum(rounds * count for rounds, count in ordered.items()) / max(1, finished)
    return Length(mean, reached_by(0.5), reached_by(0.1), reached_by(0.9), ordered)
