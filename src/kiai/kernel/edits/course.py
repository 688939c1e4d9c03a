"""How the fight runs: places, the order, narration and its end."""

from kiai.errors import Refused, refuse_for
from kiai.kernel.edits.edit import Edit, fighters_among, present
from kiai.kernel.ending import Ending
from kiai.kernel.fight import AnyFight
from kiai.kernel.order import Shift
from kiai.kernel.records import Point


class PlaceEdit(Edit, frozen=True, tag="put"):
    id: int
    at: Point

    def apply(self, fight: AnyFight) -> None:
        [piece] = present(fight.state, (self.id,))
        fight.system.place(fight, piece, self.at)
        fight.note("The GM moves {} to {}.", piece, f"({piece.at[0]}, {piece.at[1]})")


class Reorder(Edit, frozen=True, tag="reorder"):
    shift: Shift

    def apply(self, fight: AnyFight) -> None:
        state, shift = fight.state, self.shift
        beside = [] if shift.beside is None else fighters_among(state, (shift.beside,))
        fighters, order = fighters_among(state, shift.ids), fight.system.order(state)
        if missing := [each for each in (*fighters, *beside) if each.id not in order]:
            raise Refused(f"{missing[0].name} has no place in the order now.")
        fight.system.reorder(state, shift)
        for fighter in fighters:
            if beside:
                fight.note("The GM puts {} {} {} in the order.", fighter, shift.where, *beside)
            else:
                end = "first" if shift.where == "before" else "last"
                fight.note("The GM puts {} {} in the order.", fighter, end)


class Decree(Edit, frozen=True, tag="decree"):
    """One of the system's own `edits`, by its word."""

    ids: tuple[int, ...]
    word: str

    def apply(self, fight: AnyFight) -> None:
        state = fight.state
        if state.over:
            raise Refused("The fight is over.")
        [verb] = [verb for verb in fight.system.edits if verb.word() == self.word]
        for fighter in reversed(fighters_among(state, self.ids) if self.ids else []):
            refuse_for(f"{fighter.name} is out" if fighter.out else verb.barred(state, fighter))
            verb().perform(fight, fighter)


class Narrate(Edit, frozen=True, tag="narrate"):
    text: str

    def apply(self, fight: AnyFight) -> None:
        fight.narrate(self.text)


class End(Edit, frozen=True, tag="end"):
    winner: str | None = None

    def apply(self, fight: AnyFight) -> None:
        fight.note("The GM ends the fight.")
        fight.end(Ending(self.winner, "gm"))


class Reopen(Edit, frozen=True, tag="reopen"):
    def apply(self, fight: AnyFight) -> None:
        state = fight.state
        if not state.over:
            raise Refused("The fight is not over.")
        if fight.is_decided:
            raise Refused('A fight needs two sides. First "add" or "revive" someone.')
        state.ending = None
        fight.note("The GM reopens the fight.")
