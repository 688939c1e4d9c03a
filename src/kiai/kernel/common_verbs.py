"""What a fighter can do with an action in any system: pass, improvise, surrender, change sides."""

from collections.abc import Iterable
from typing import Any

from kiai.kernel.events import Event, outcome, wording
from kiai.kernel.fight import AnyFight
from kiai.kernel.offers import AnyField, Number, OneOf, Option, Target, Text
from kiai.kernel.records import MAX_NUMBER
from kiai.kernel.scenes.comings import Flee
from kiai.kernel.state import BaseFighter, BaseState, Piece
from kiai.kernel.steps import AnyVerb, Question, Verb


def target_option(me: BaseFighter, piece: Piece, reason: str = "") -> Option:
    is_no_foe = piece.side in (me.side, "") or (isinstance(piece, BaseFighter) and piece.bystander)
    return Option(piece.id, piece.name, reason, ally=is_no_foe)


class Pass(Verb[Any, Any], frozen=True, tag="pass"):
    """Do nothing. The action is lost."""

    passive = True

    def perform(self, fight: AnyFight, me: BaseFighter) -> None:
        fight.tell("{} passes.", me)
        fight.in_passing()


class Improvise(Verb[Any, Any], frozen=True, tag="improvise"):
    """Try what no rule covers: a skill against the GM's number, or against someone's roll."""

    story = True

    skill: str
    number: int = 0
    rival: int | None = None
    resisted_with: str | None = None
    deed: str = ""

    @classmethod
    def fields(cls, state: BaseState[Any], me: BaseFighter) -> Iterable[AnyField]:
        skills = tuple(Option(skill, skill.replace("_", " ")) for skill in me.SKILLS)
        rivals = tuple(target_option(me, other) for other in state.foes(me) + state.allies(me))
        yield OneOf("skill", "skill", skills)
        yield Number("number", "the number to meet", 0, MAX_NUMBER, default=0)
        yield Target("rival", "opponent", rivals, optional=True)
        yield OneOf("resisted_with", "opponent's skill", skills, optional=True)
        yield Text("deed", "what is tried")

    def why_not(self, state: BaseState[Any], me: BaseFighter) -> str:
        if (self.rival is None) == (self.number == 0):
            return "Give either the GM's number or an opponent to roll against"
        return ""

    def perform(self, fight: AnyFight, me: BaseFighter) -> None:
        deed = f" ({self.deed})" if self.deed else ""
        skill = self.skill.replace("_", " ")
        if self.rival is not None:
            fight.reveal(me)
        test = fight.system.skill_test(fight, me, self.skill)
        if self.rival is None or test.automatic:
            against = "" if self.rival is not None else f" against {self.number:,}"
            result = outcome(test.meets(self.number))
            fight.tell("{} improvises{} with {}: {}{}. {}", me, deed, skill, test, against, result)
            return
        rival = fight.state.fighters[self.rival]
        answer = fight.system.skill_test(fight, rival, self.resisted_with or self.skill)
        result = outcome(test.prevails_over(answer))
        fight.tell(
            "{} improvises{} with {}: {} against {}'s {}. {}",
            *(me, deed, skill, test, rival, answer, result),
        )


class Surrender(Verb[Any, Any], frozen=True, tag="surrender"):
    """Give up and leave the fight."""

    story = True
    when_helpless = True

    def perform(self, fight: AnyFight, me: BaseFighter) -> None:
        fight.tell("{} surrenders.", me)
        fight.take_out(me, "surrendered")


class Defect(Verb[Any, Any], frozen=True, tag="defect"):
    """Change sides."""

    aliases = ("change sides",)
    story = True

    side: str

    @classmethod
    def fields(cls, state: BaseState[Any], me: BaseFighter) -> Iterable[AnyField]:
        sides = dict.fromkeys(foe.side for foe in state.foes(me))
        yield OneOf("side", "side", tuple(Option(side, side) for side in sides))

    def perform(self, fight: AnyFight, me: BaseFighter) -> None:
        fight.change_side(me, self.side)
        fight.tell("{} changes sides, and now fights for {}.", me, self.side)


STORY_VERBS = (Improvise, Flee, Surrender, Defect)


class Allow(Verb[Any, Any], frozen=True, tag="allow"):
    """They change sides, and their player sees that side's secrets from now on."""

    aliases = ("yes",)


class Forbid(Verb[Any, Any], frozen=True, tag="refuse"):
    """They stay on their side, and keep the action."""

    aliases = ("no", "pass")


class Defecting(Question[Any], frozen=True, tag="defecting"):
    """A player has asked to change sides. The question that they were answering waits below."""

    verbs = (Forbid, Allow)
    for_gm = True

    side: str

    def prompt(self, state: BaseState[Any]) -> Event:
        return wording("{} asks to change sides, to {}.", state.fighters[self.who], self.side)

    def answer(self, fight: AnyFight, verb: AnyVerb) -> None:
        state, me = fight.state, fight.state.fighters[self.who]
        if isinstance(verb, Allow) and state.stack[-1].asks(state):
            state.stack.pop().answer(fight, Defect(self.side))
        else:
            fight.confide("{0} stays with {1}.", me, me.side, kind="note")
