"""The lines of a tournament and of an adventure."""

from collections.abc import Callable, Iterable
from random import Random

from msgspec.structs import replace

from kiai.commands.command import Ids
from kiai.commands.reading import Given, Words
from kiai.contract.pursuits import take_rolled
from kiai.encounter.adventures import MOST_CHOICES, MOST_HEROES, Adventure, SceneChoice
from kiai.encounter.loading import Encounter
from kiai.encounter.party import Party
from kiai.errors import AlreadyAnswered, Refused, refuse_for
from kiai.kernel.offers import AnyField, Number, OneOf, Option, Text
from kiai.saga import quests, steps, tournaments
from kiai.saga.commands.checks import REAL_DICE
from kiai.saga.commands.command import SagaCommand, SagaContext
from kiai.saga.commands.episodes import RecordEpisode, begin, why_no_other
from kiai.saga.commands.joining import Admit
from kiai.saga.episode import Episode
from kiai.saga.lineup import Lineup, party_of, sides_in

_STEP = Text("step", "the step, as it was shown", longest=300)


def step_of(at: SagaContext) -> str:
    """A button sends it back, so that two who press at once take one step."""
    if episode := at.state.open_episode:
        return episode.stem
    return f"step {at.saga.numbering(gm=False).number(at.state.step)}"


def _check_step(at: SagaContext, shown: str) -> None:
    if shown not in ("", step_of(at)):
        raise AlreadyAnswered("The story has moved on already. Nothing more has changed.")


class _Stepping(SagaCommand, frozen=True):
    for_players = True

    @classmethod
    def check_possible(cls, at: SagaContext) -> None:
        """It waits for `run`, where a step that has been taken already is named first."""


class GoOn(_Stepping, frozen=True, tag="go on"):
    """Take the next step of a tournament or an adventure: begin, fight, or record and move on."""

    usage = ""

    step: str = ""

    @classmethod
    def barred(cls, at: SagaContext) -> str:
        state = at.state
        if not (at.gm or state.open_quest):
            return (
                "Only the GM moves a tournament on"
                if state.open_tournament
                else steps.why_stuck(at)
            )
        if state.open_episode and state.open_episode.step == state.step:
            return ""
        scene = quests.scene_of(at) if state.open_quest else None
        choosing = "There is a choice to make first" if scene and scene.choices else ""
        return steps.why_stuck(at) or why_no_other(at) or choosing

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        yield _STEP

    @classmethod
    def read(cls, at: SagaContext, words: Words) -> Given:
        return {}

    def run(self, at: SagaContext) -> None:
        _check_step(at, self.step)
        refuse_for(self.barred(at))
        if at.state.open_episode:
            RecordEpisode().run(at)
        elif coming := steps.go_on(at):
            encounter = (
                at.sizer(coming.encounter, coming.wanted) if coming.wanted else coming.encounter
            )
            lot = at.state.tournament.seed if at.state.tournament and coming.bout else at.saga.seed
            seed = Random(f"{lot} episode {len(at.state.episodes)}").getrandbits(63)
            episode = Episode("", "0", {}, step=at.state.step, bout=coming.bout)
            begin(at, encounter.pictured(at.saga.kept(coming.picture)), coming.names, episode, seed)


def _choices(at: SagaContext) -> tuple[SceneChoice, ...]:
    return scene.choices if at.state.open_quest and (scene := quests.scene_of(at)) else ()


class Choose(_Stepping, frozen=True, tag="choose"):
    """Take one of a scene's choices. Whoever chooses rolls any check."""

    usage = "N [WHO]"
    at_fault = "choice"

    choice: int
    who: Ids | None = None
    rolled: str = ""
    step: str = ""

    @classmethod
    def barred(cls, at: SagaContext) -> str:
        if not _choices(at):
            return "There is nothing to choose just now"
        return steps.why_stuck(at) or why_no_other(at)

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        who = replace(at.who_field(), optional=True)
        return Number("choice", "choice", 1, MOST_CHOICES), who, REAL_DICE, _STEP

    @classmethod
    def read(cls, at: SagaContext, words: Words) -> Given:
        given = take_rolled(words)
        given["choice"] = words.left.pop(0).strip("#.,:") if words.left else ""
        return given | ({"who": at.take_who(words)} if words.left else {})

    def run(self, at: SagaContext) -> None:
        _check_step(at, self.step)
        refuse_for(self.barred(at))
        if self.choice > len(choices := _choices(at)):
            raise Refused(f"The choices run from 1 to {len(choices)}.")
        refuse_for(quests.why_not_open(at, choices)[self.choice - 1])
        own = (each for each in at.state.present if at.viewer.runs(each) and not each.dead)
        able = [each for each in own if each.id in (self.who or [each.id])]
        if not able:
            raise Refused("Only a hero who is with the party may choose.")
        with at.rolling(self.rolled):
            quests.choose(at, choices[self.choice - 1], min(able, key=lambda each: each.is_bot))


def _check_nothing_is_on(at: SagaContext) -> None:
    refuse_for(why_no_other(at))
    if venture := at.state.open_quest or at.state.open_tournament:
        raise Refused(f'"{venture.title}" is still under way. Finish it, or "call off".')


class MakeDraw(SagaCommand, frozen=True, tag="tournament"):
    """It needs an encounter, and so is in no registry."""

    among: Callable[[Party], Encounter]
    lineup: Lineup
    terms: tournaments.Terms

    def run(self, at: SagaContext) -> None:
        _check_nothing_is_on(at)
        encounter = self.among(party_of(at.system, at.state, self.lineup))
        names = {id: at.state.members[id].name for id in sides_in(at.system, at.state, self.lineup)}
        at.state = replace(at.state, quest=None)
        tournaments.draw(at, encounter, names, self.terms)


class TakeOn(SagaCommand, frozen=True, tag="adventure"):
    """It needs an adventure, and so is in no registry."""

    adventure: Adventure
    has_gm: bool

    def run(self, at: SagaContext) -> None:
        _check_nothing_is_on(at)
        quests.take_on(at, self.adventure, has_gm=self.has_gm)
        room = 0 if self.has_gm else max(0, MOST_HEROES - len(at.state.present))
        for applicant in at.state.applicants[:room]:
            Admit(applicant.sheet.name).run(at)


class ByHand(SagaCommand, frozen=True, tag="by hand"):
    """Have a bout that is still to come played as an episode, with the GM running its fighters."""

    usage = "BOUT"

    bout: int

    @classmethod
    def barred(cls, at: SagaContext) -> str:
        return "" if at.state.open_tournament else "No tournament is under way"

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        tournament, options = at.state.open_tournament, []
        for pairing in (
            (each for bouts in tournament.rounds for each in bouts) if tournament else ()
        ):
            if tournament and pairing.winner is None and pairing.number not in tournament.by_hand:
                known = (tournament.entrants[n] for n in pairing.entrants if n is not None)
                names = " and ".join(tournaments.name_of(at.state, each) for each in known)
                options.append(Option(pairing.number, f"{pairing.number}: {names}".rstrip(": ")))
        yield OneOf("bout", "bout", tuple(options))

    @classmethod
    def read(cls, at: SagaContext, words: Words) -> Given:
        words.skip("bout")
        return {"bout": words.rest().strip("#.")}

    def run(self, at: SagaContext) -> None:
        tournament = at.state.tournament
        assert tournament
        by_hand = (*tournament.by_hand, self.bout)
        at.state = replace(at.state, tournament=replace(tournament, by_hand=by_hand))
        at.tell(f"Bout {self.bout} will be played by hand.", "note")


class CallOff(SagaCommand, frozen=True, tag="call off"):
    """End a tournament or an adventure where it stands. The party keeps all that it has."""

    @classmethod
    def barred(cls, at: SagaContext) -> str:
        return "" if at.state.open_quest or at.state.open_tournament else steps.why_stuck(at)

    def run(self, at: SagaContext) -> None:
        venture = at.state.open_quest or at.state.open_tournament
        assert venture
        at.take_a_step(tournament=None, quest=None)
        at.tell(f'"{venture.title}" is called off.')
