"""How an attack is likely to go, found by playing it many times on a state with no secrets."""

from typing import Any

from msgspec import Struct

from kiai.contract.system import AnySystem
from kiai.kernel.dice import Dice, SeededDice
from kiai.kernel.events import Seat
from kiai.kernel.facts import Aims, Attacks, Deed
from kiai.kernel.fight import Fight
from kiai.kernel.state import REMOVED, BaseFighter, BaseState, Piece
from kiai.kernel.steps import AnyVerb

TRIALS = 2_000
"""Enough for a chance to be within about two points."""

_ENDLESS_HEALTH = 10**17
_PIECES_IN_A_FULL_TRIAL = 20  # with more there are fewer trials, so that a crowd answers as quickly


class Outlook(Struct, frozen=True):
    hits: float
    damage: float
    """The mean damage, misses included."""

    def __str__(self) -> str:
        return f"About {self.hits:.0%} to hit, and {self.damage:,.1f} damage on average."


class _Trial(Fight[Any]):
    """A fight that notes who is attacked and who is hit, whether or not it hurts."""

    attacked: tuple[int, ...] = ()
    struck: tuple[int, ...] = ()

    def __init__(self, system: AnySystem, state: BaseState[Any], dice: Dice) -> None:
        super().__init__(system, state, dice)
        self.events = []  # so that the rules state every deed, though nothing is put into words

    def tell(
        self, template: str, *values: object, ruling: str = "", deed: Deed | None = None
    ) -> None:
        if deed:
            self.also(deed)

    detail = tell

    def also(self, deed: Deed) -> None:
        if isinstance(deed, Aims | Attacks) and deed.target:
            self.attacked += (deed.target.id,)
            if deed.hit:
                self.struck += (deed.target.id,)

    def wound(self, target: Piece, amount: int, by: BaseFighter) -> int:
        self.struck += (target.id,)
        return super().wound(target, amount, by)

    def play_action(self, verb: AnyVerb) -> None:
        """Up to anyone's next action, with every reaction left at its default."""
        state = self.state
        state.stack.pop().answer(self, verb)
        while len(state.stack) > 1:
            if not (step := state.stack[-1]).asks(state):
                state.stack.pop().run(self)
            elif step.is_turn:
                return
            else:
                verb = step.fallback(state)
                state.stack.pop().answer(self, verb)


def outlook(
    system: AnySystem, state: BaseState[Any], verb: AnyVerb, target: int, most: int = TRIALS
) -> Outlook | None:
    """None if it is no attack on that target, as healing them is not."""
    known, dice = _without_secrets(system, state), SeededDice(0)
    crowd = max(_PIECES_IN_A_FULL_TRIAL, sum(map(Seat().sees, state.pieces())))
    trials = most * _PIECES_IN_A_FULL_TRIAL // crowd
    attacks = hits = damage = 0
    for _ in range(trials):
        trial = _Trial(system, known.copy(), dice)
        trial.play_action(verb)
        lost = known.piece(target).health - trial.state.piece(target).health
        hits += lost > 0 or target in trial.struck
        attacks += target in trial.attacked
        damage += max(0, lost)
    return Outlook(hits / trials, damage / trials) if attacks or hits else None


def _without_secrets(system: AnySystem, state: BaseState[Any]) -> BaseState[Any]:
    """The hidden are gone, and other sides have no end of health and nothing else."""
    known = state.copy()
    fight, side = Fight(system, known, SeededDice(0)), known.fighters[known.question.who].side
    for piece in known.pieces():
        if piece.side in (side, "") or piece.offstage:
            continue
        if piece.hidden and isinstance(piece, BaseFighter):
            fight.take_out(piece, REMOVED)
        for key in piece.METERS:
            setattr(piece, key, _ENDLESS_HEALTH if key == piece.health_key else 0)
    return known
