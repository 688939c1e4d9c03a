"""The GM's care of the party: rest, who comes to the next fight, and changes at no cost."""

from collections.abc import Iterable, Mapping
from typing import ClassVar, Literal

from msgspec.structs import replace

from kiai.commands.reading import Given, Words
from kiai.commands.words import MAX_LINE
from kiai.contract.system import AnySystem
from kiai.encounter.setting import setting_edits, take_figure
from kiai.errors import blaming, refuse_for
from kiai.kernel.edits.setting import Set
from kiai.kernel.edits.slots import Slot, slots_of
from kiai.kernel.offers import AnyField, OneOf, Option, Text
from kiai.saga.commands.command import ForMembers, SagaContext, why_dead
from kiai.saga.episode import Overruling
from kiai.saga.naming import why_not_named
from kiai.saga.solo import SoloFight
from kiai.saga.state import AnyMember


def _mind_the_episode(at: SagaContext, member: AnyMember) -> None:
    if at.state.is_fighting(member):
        at.notes.append(f"Recording the open episode will set {member.name}'s meters again.")


class Rest(ForMembers, frozen=True, tag="rest"):
    """Fill the meters of the living, and bring the fallen round."""

    def why_not(self, at: SagaContext, member: AnyMember) -> str:
        return why_dead(member)

    def run_for(self, at: SagaContext, member: AnyMember) -> None:
        at.put(member.with_sheet(replace(member.sheet, now={})))
        at.tell(f"{member.name} is fully rested.")
        _mind_the_episode(at, member)


class Resurrect(ForMembers, frozen=True, tag="revive"):
    """Bring back the dead or the fallen, fully rested."""

    def why_not(self, at: SagaContext, member: AnyMember) -> str:
        return "" if at.solo(member).me.out else f"{member.name} is neither dead nor out"

    def run_for(self, at: SagaContext, member: AnyMember) -> None:
        at.put(replace(member.with_sheet(replace(member.sheet, now={})), dead=False))
        at.tell(f"{member.name} is revived.")


class Away(ForMembers, frozen=True, tag="away"):
    """Leave someone out of the next fights."""

    absence: ClassVar[Literal["", "away", "retired"]] = "away"
    told: ClassVar[str] = "is away"

    def why_not(self, at: SagaContext, member: AnyMember) -> str:
        already = f"{member.name} is {self.absence or 'with the party'} already"
        return already if member.absence == self.absence else ""

    def run_for(self, at: SagaContext, member: AnyMember) -> None:
        at.put(replace(member, absence=self.absence))
        at.tell(f"{member.name} {self.told}.")


class Back(Away, frozen=True, tag="back"):
    """Have someone who is away, or has retired, join the next fight."""

    absence: ClassVar[Literal["", "away", "retired"]] = ""
    told: ClassVar[str] = "is back with the party"


class Retire(Away, frozen=True, tag="retire"):
    """Take someone out of the party. Their sheet is kept."""

    absence: ClassVar[Literal["", "away", "retired"]] = "retired"
    told: ClassVar[str] = "retires"


class LeaveToKiai(ForMembers, frozen=True, tag="bot"):
    """Have Kiai play a character, from the next fight on."""

    for_players = True
    to_bot: ClassVar[bool] = True

    def why_not(self, at: SagaContext, member: AnyMember) -> str:
        return f"{member.name} is played so already" if member.is_bot == self.to_bot else ""

    def run_for(self, at: SagaContext, member: AnyMember) -> None:
        at.put(replace(member, is_bot=self.to_bot))
        who = "Kiai" if self.to_bot else "Their player"
        if at.state.is_fighting(member):
            at.tell(f"{who} plays {member.name} from the next fight on.")
            at.notes.append("The open fight has a button of its own for that.")
        else:
            at.tell(f"{who} now plays {member.name}.")


class TakeOver(LeaveToKiai, frozen=True, tag="human"):
    """Play a character by hand again, from the next fight on."""

    to_bot: ClassVar[bool] = False


def _lasting_slots(system: AnySystem) -> Mapping[str, Slot]:
    return {
        key: slot
        for key, slot in slots_of(system, system.fighter).items()
        if (slot.home != "piece" or key == "name") and key not in system.sheet.OF_ONE_FIGHT
    }


class SetOnSheet(ForMembers, frozen=True, tag="set"):
    """Set a meter, a name or any figure of the sheet, at no cost. "max" and "+30" work too."""

    usage = "WHO KEY VALUE"
    at_fault = "value"

    figure: str
    value: str

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        options = tuple(Option(key, key.replace("_", " ")) for key in _lasting_slots(at.system))
        yield from super().fields(at)
        yield OneOf("figure", "figure", options)
        yield Text("value", "value", longest=MAX_LINE, required=True)

    @classmethod
    def read(cls, at: SagaContext, words: Words) -> Given:
        system, ids = at.system, at.take_who(words)
        name, health = at.state.members[ids[0]].name, system.fighter.health_key
        figure = take_figure(words, system, _lasting_slots(system), health, name)
        return {"who": ids, "figure": figure, "value": words.rest()}

    def why_not(self, at: SagaContext, member: AnyMember) -> str:
        return why_dead(member) if self.figure in at.system.meters else ""

    def run_for(self, at: SagaContext, member: AnyMember) -> None:
        is_meter = self.figure in at.system.meters
        at.edit(member, self._edit, of_a_meter=is_meter)
        with blaming("value"):
            refuse_for(why_not_named(at.state, at.state.members[member.id].name, member))
        if is_meter:
            _mind_the_episode(at, member)
        elif at.state.is_fighting(member):
            self._overrule_the_episode(at, member)
            at.notes.append("It counts from the next episode, unless the open one sets it again.")

    def _edit(self, solo: SoloFight) -> Set:
        return setting_edits(solo.system, solo.state, [0], self.figure, self.value)[0]

    def _overrule_the_episode(self, at: SagaContext, member: AnyMember) -> None:
        *earlier, episode = at.state.episodes
        with at.saga.fight_of(episode).reading() as fight:
            made = Overruling(
                member.id, self.figure, at.saga.head.revision + 1, fight.head.revision
            )
        episode = replace(episode, overrulings=(*episode.overrulings, made))
        at.state = replace(at.state, episodes=(*earlier, episode))
