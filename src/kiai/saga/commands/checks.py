"""Skill checks between fights."""

from collections.abc import Iterable

from msgspec.structs import replace

from kiai.commands.reading import Given, Words
from kiai.commands.words import is_number
from kiai.contract.pursuits import ROLLED, take_rolled
from kiai.encounter.adventures import SkillCheck
from kiai.kernel.events import outcome
from kiai.kernel.offers import AnyField, Number, OneOf, Option, Text
from kiai.kernel.records import MAX_NUMBER
from kiai.names import keyword, label
from kiai.saga.commands.command import ForMembers, SagaContext, why_dead
from kiai.saga.solo import SoloFight
from kiai.saga.state import AnyMember

REAL_DICE = Text(ROLLED, "real dice, if you rolled")
_FILLERS = "against", "vs", "vs.", "dc", "dv", "for", "a", "check", "roll"


def roll_check(at: SagaContext, member: AnyMember, check: SkillCheck) -> bool:
    """Whether it met its number, if it has one."""
    passed = True

    def scene(solo: SoloFight) -> AnyMember:
        nonlocal passed
        test, skill = at.system.skill_test(solo.fight, solo.me, check.skill), label(check.skill)
        if check.against is None:
            solo.fight.tell("{} rolls {}: {}.", solo.me, skill, test, ruling="checks")
        else:
            passed = test.meets(check.against)
            values = solo.me, skill, test, check.against, outcome(passed)
            solo.fight.tell("{} rolls {}: {} against {}. {}", *values, ruling="checks")
        return member

    at.play(member, scene)
    return passed


class AskForCheck(ForMembers, frozen=True, tag="ask"):
    """Ask for a skill check. It waits on the player's page, as one button."""

    usage = "WHO SKILL [N]"

    skill: str
    against: int | None = None

    @classmethod
    def _skill(cls, at: SagaContext) -> OneOf:
        return OneOf("skill", "skill", tuple(Option(key, label(key)) for key in at.system.skills))

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        against = Number("against", "number to meet", 1, MAX_NUMBER, optional=True)
        return *super().fields(at), cls._skill(at), against

    @classmethod
    def read(cls, at: SagaContext, words: Words) -> Given:
        ids, left = at.take_who(words), words.left
        against = left.pop() if left[1:] and is_number(left[-1]) else ""
        left[:] = [word.rstrip(",:") for word in left if keyword(word) not in _FILLERS]
        return {"who": ids, "skill": words.option(cls._skill(at)), "against": against}

    def why_not(self, at: SagaContext, member: AnyMember) -> str:
        return why_dead(member)

    def run_for(self, at: SagaContext, member: AnyMember) -> None:
        at.put(replace(member, asked=(check := SkillCheck(self.skill, self.against))))
        at.tell(f"The GM asks {member.name} to roll {check}.")


class RollCheck(AskForCheck, frozen=True, tag="check"):
    """Roll a skill now, against a number or not."""

    for_players = True

    rolled: str = ""

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        return *super().fields(at), REAL_DICE

    @classmethod
    def read(cls, at: SagaContext, words: Words) -> Given:
        return take_rolled(words) | super().read(at, words)

    def run(self, at: SagaContext) -> None:
        with at.rolling(self.rolled):
            super().run(at)

    def run_for(self, at: SagaContext, member: AnyMember) -> None:
        """A player cannot choose a lower number than the one that they were asked for."""
        check = SkillCheck(self.skill, self.against)
        if (asked := member.asked) and asked.skill == self.skill:
            check, member = check if at.gm and self.against else asked, replace(member, asked=None)
        roll_check(at, member, check)
