"""Playing an adventure through with bots, to learn where it ends and how long it takes."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from random import Random
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict, replace

from kiai.bots.unattended import play_out
from kiai.encounter.adventures import MOST_HEROES, Adventure
from kiai.encounter.loading import Encounter
from kiai.errors import Refused, refuse_for
from kiai.journal.store import Store
from kiai.kernel.dice import SeededDice
from kiai.kernel.fight import Fight
from kiai.saga import journal, quests, steps
from kiai.saga.commands.command import SagaContext
from kiai.saga.commands.joining import AddCompanion
from kiai.saga.commands.settings import at_the_start
from kiai.saga.journal import SavedSaga
from kiai.saga.lineup import NextUp, cast_of
from kiai.saga.recording import after_unwatched
from kiai.saga.seats import THE_GM
from kiai.saga.state import AnyState
from kiai.sim.results import Rate
from kiai.sim.seeking import WantedRate
from kiai.sim.sizing import Case, Sizer, case_of

USUAL_HEROES, USUAL_TIMES, MOST_TIMES = 3, 100, 100_000
_MOST_STEPS = 500


class SceneRate(Rate, frozen=True):
    scene: str


class Playthroughs(Struct, frozen=True):
    title: str
    system: str
    seed: int
    heroes: list[str]
    played: int
    endings: list[SceneRate]
    unfinished: int
    length: dict[str, float]
    """The means of scenes, fights, rounds, and the questions that each hero is asked."""


class Fought(NamedTuple):
    encounter: Encounter
    """As it was sized."""
    coming: NextUp
    rounds: int
    questions: float


class Playthrough:
    """Each choice is taken at random. A fight with a `chance` is sized for the party rested."""

    def __init__(self, at: SagaContext, dice: Random) -> None:
        self._at, self._dice = at, dice
        self.fights: list[Fought] = []

    def ending(self) -> str | None:
        at = self._at
        for _ in range(_MOST_STEPS):
            scene = quests.scene_of(at)
            if scene and not at.state.open_quest:
                return scene.name
            if scene and scene.choices:
                reasons = quests.why_not_open(at, scene.choices)
                ways = [each for each, why in zip(scene.choices, reasons, strict=True) if not why]
                chooser = self._dice.choice([each for each in at.state.present if not each.dead])
                quests.choose(at, self._dice.choice(ways), chooser)
                continue
            if scene and scene.chance:
                quests.rest(at, "")
            if coming := steps.go_on(at):
                self._fight(coming)
        return None

    def _fight(self, coming: NextUp) -> None:
        at, system = self._at, self._at.system
        encounter = at.sizer(coming.encounter, coming.wanted) if coming.wanted else coming.encounter
        end, heroes = encounter.start(), cast_of(encounter, coming.names).values()
        answers = play_out(
            Fight(system, end, SeededDice(self._dice.getrandbits(63))), system.tactician
        )
        asked = sum(who in heroes for who, _ in answers) / max(1, len(heroes))
        self.fights.append(Fought(encounter, coming, end.round, asked))
        at.state = after_unwatched(system, at.state, coming, encounter.start(), end)
        steps.conclude(at, end, coming.bout)


@contextmanager
def setting_out(
    adventure: Adventure, party: AnyState | int, seed: int, sizer: Sizer
) -> Iterator[SagaContext]:
    """In memory, with a saga's party or with that many new heroes."""
    if isinstance(party, int) and not 1 <= party <= MOST_HEROES:
        raise Refused(f"An adventure is for 1 to {MOST_HEROES} heroes.")
    state = at_the_start(adventure.system, "", {})[0] if isinstance(party, int) else party
    if not isinstance(state.setup, adventure.system.setup):
        raise Refused(f"It is for {adventure.system_id}, and that saga is not.")
    members = tuple(replace(each, is_bot=True) for each in state.members)
    with closing(Store(SavedSaga, None, adventure.plot.title)) as store:
        journal.begin(
            store, adventure.system, seed, replace(state, members=members, episodes=()), []
        )
        with store.writing() as saga:
            at = SagaContext(saga, THE_GM, sizer=sizer)
            quests.take_on(at, adventure, has_gm=False)
            for _ in range(party if isinstance(party, int) else 0):
                AddCompanion().run(at)
            refuse_for(steps.why_stuck(at))
            yield at


def remembering(sizer: Sizer) -> Sizer:
    known: dict[Case, Encounter] = {}

    def size(encounter: Encounter, wanted: WantedRate) -> Encounter:
        if (key := case_of(encounter, wanted)) not in known:
            known[key] = sizer(encounter, wanted)
        return known[key]

    return size


def play_through(
    adventure: Adventure,
    party: AnyState | int,
    times: int,
    seed: int,
    sizer: Sizer,
) -> Playthroughs:
    """Ctrl-C returns what there is."""
    if not 1 <= times <= MOST_TIMES:
        raise Refused(f"An adventure can be played from 1 to {MOST_TIMES:,} times.")
    ends = Counter[str | None]({each.name: 0 for each in adventure.plot.scene if each.is_an_ending})
    totals: dict[str, Any] = dict.fromkeys(("scenes", "fights", "rounds", "questions"), 0)
    with setting_out(adventure, party, seed, remembering(sizer)) as at, suppress(KeyboardInterrupt):
        start = at.state
        for number in range(times):
            at.state, at.events, at.notes, at.saga.seed = start, [], [], seed * MOST_TIMES + number
            ends[(way := Playthrough(at, Random(at.saga.seed))).ending()] += 1
            totals["scenes"] += len(at.state.quest.seen) if at.state.quest else 0
            totals["fights"] += len(way.fights)
            totals["rounds"] += sum(each.rounds for each in way.fights)
            totals["questions"] += sum(each.questions for each in way.fights)
    played, heroes = ends.total(), [each.name for each in start.present]
    endings = [
        SceneRate(**asdict(Rate.of(n, played)), scene=name) for name, n in ends.items() if name
    ]
    length = {key: total / max(1, played) for key, total in totals.items()}
    return Playthroughs(
        adventure.plot.title, adventure.system_id, seed, heroes, played, endings, ends[None], length
    )
