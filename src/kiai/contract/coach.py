"""What a game says so that several answers can be one button, and a good one be suggested."""

from collections.abc import Mapping
from typing import Any, ClassVar, Generic

from kiai.kernel.powers.conditions import ThrowOff
from kiai.kernel.powers.forms import Revert, Transform
from kiai.kernel.powers.teamwork import Call, HoldBack, JoinIn, Lend, Shield
from kiai.kernel.powers.techniques import Use, usables
from kiai.kernel.scenes.zones import HeadFor
from kiai.kernel.sheets import BaseSheet
from kiai.kernel.state import FighterT, StateT
from kiai.kernel.steps import AnyQuestion, AnyVerb

_REASONS: dict[type[AnyVerb], str] = {
    Transform: "it makes you stronger",
    Revert: "the form costs more than it gives",
    ThrowOff: "it is holding you back",
    HeadFor: "that is where you are needed",
    Lend: "they can use it better",
    Call: "a friend can tip this",
    JoinIn: "it could decide the struggle",
    Shield: "you can take it better",
    HoldBack: "you would lose more than they gain",
}
_BEST_ATTACK = "the most damage for the effort"


class Coach(Generic[StateT, FighterT]):
    openers: ClassVar[Mapping[type[AnyVerb], str]] = {}
    """The verbs that only prepare for another, each with its words, such as "Mach {0.speed}"."""
    gathering: ClassVar[AnyVerb | None] = None
    """What is done, action after action, to have more energy."""
    reasons: ClassVar[Mapping[type[AnyVerb], str]] = {}
    """Why the tactician chooses a verb, in a few words."""

    def reason(self, state: StateT, me: FighterT, verb: AnyVerb) -> str:
        if isinstance(verb, Use):
            technique = usables(state, me)[verb.what].technique
            if technique.heals or technique.lifts:
                return "you need it now" if verb.target in (None, me.id) else "they need it now"
            return _BEST_ATTACK if technique.harm else "it is worth more than a blow"
        usual = _BEST_ATTACK if state.question.is_turn else "it is the safest"
        usual = "nothing else is worth its cost" if verb.passive else usual
        return self.reasons.get(type(verb)) or _REASONS.get(type(verb), usual)

    def advised(self, state: StateT, verb: AnyVerb) -> AnyVerb:
        """The tactician's answer, in the form that asks least of a person."""
        return verb

    def approach(self, state: StateT, me: FighterT, other: FighterT) -> AnyVerb | None:
        """An opener that brings the other nearer."""
        return None

    def precaution(self, state: StateT, me: FighterT) -> AnyVerb | None:
        """An opener that would help the usual reaction."""
        return None

    def turn_after(self, state: StateT, turn: AnyQuestion) -> AnyQuestion:
        """Their next, once this one is used up. `state` is a rehearsal's, and may be changed."""
        return turn

    def lull(self, state: StateT, me: FighterT) -> str:
        """Why they and their opponents cannot reach each other, if they cannot."""
        return ""

    def likely_sheet(self, foe: FighterT, like_mine: Any) -> BaseSheet:
        """What an opponent is taken to have, given the asker's own sheet at a fitting strength.

        It may read only what the story has told of them.
        """
        sheet: BaseSheet = like_mine
        return sheet

    def guess(self, state: StateT, me: FighterT, foes: list[FighterT]) -> None:
        """Put a guess in place of any secret of theirs that is not a sheet, a meter or an item."""


AnyCoach = Coach[Any, Any]
