"""What the kernel asks of a game. `contract.System` adds what the layers above ask."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic, get_args, get_type_hints

from kiai.errors import Refused
from kiai.kernel.board import Board, Duel, Posture, zones_around
from kiai.kernel.dice import Test
from kiai.kernel.events import Seat
from kiai.kernel.looks import Look
from kiai.kernel.order import Shift
from kiai.kernel.powers.entries import Technique
from kiai.kernel.powers.figures import refigure
from kiai.kernel.records import Point
from kiai.kernel.rulings import Ruling
from kiai.kernel.sheets import BaseSheet
from kiai.kernel.state import WAITING, FighterT, Piece, StateT
from kiai.kernel.steps import AnyVerb, Question, Step

if TYPE_CHECKING:
    from kiai.kernel.fight import Fight


class Hooks(ABC, Generic[StateT, FighterT]):
    id: ClassVar[str]
    sheet: ClassVar[type[BaseSheet]]
    steps: ClassVar[tuple[type[Step[Any]], ...]]
    settable: ClassVar[Mapping[str, Any]]
    """The fields of a fighter that a GM may set, beside meters and the sheet, and their types."""
    limits: ClassVar[Mapping[str, str]] = {}
    """For a figure that `refit` may not leave as the GM sets it, the rule that says so."""
    edits: ClassVar[tuple[type[AnyVerb], ...]] = ()
    """What the GM can do to a fighter at any moment, in this game alone. They have no fields."""

    @cached_property
    def verbs(self) -> tuple[type[AnyVerb], ...]:
        questions = (step for step in self.steps if issubclass(step, Question))
        return tuple(dict.fromkeys(verb for question in questions for verb in question.verbs))

    @cached_property
    def item(self) -> type[Technique]:
        item: type[Technique] = get_args(get_type_hints(self.sheet)["items"])[0]
        return item

    @property
    @abstractmethod
    def rulings(self) -> Mapping[str, Ruling]: ...

    # What a fight calls. `System` supplies the first three, from what all games share.

    @abstractmethod
    def open_locks(self, fight: "Fight[StateT]") -> bool:
        """Open the forms whose time has come. Returns whether anyone had a lock at all."""

    @abstractmethod
    def play_the_scene(self, fight: "Fight[StateT]") -> bool:
        """Play the next thing that is due, which may be the end. False if nothing is."""

    @abstractmethod
    def end_effects(self, fight: "Fight[StateT]", me: FighterT) -> None: ...

    @abstractmethod
    def let_go(self, fight: "Fight[StateT]", fighter: FighterT) -> None:
        """Undo whatever ties a fighter who has just gone out to the others."""

    def wind_up(self, fight: "Fight[StateT]") -> None:
        """Undo whatever cannot outlast the fight, as it ends."""

    def uncover(self, state: StateT, fighter: FighterT) -> None:
        """Show whatever was kept back because the fighter was hidden."""

    def arrive(self, state: StateT, me: FighterT) -> None:
        """Bring in whatever comes with a fighter who has been waiting to enter."""

    def settle(self, state: StateT, me: FighterT, near: Point) -> None:
        """Put a fighter in a free place, as near to that one as can be."""

    def lay_out(self, state: StateT) -> None:
        """Fit the board to the script's zones, and to any picture."""

    @abstractmethod
    def admit(self, fight: "Fight[StateT]", fighter: FighterT) -> None:
        """Fit a fighter who arrives or revives in mid-fight into the order."""

    @abstractmethod
    def skill_test(self, fight: "Fight[StateT]", fighter: FighterT, skill: str) -> Test:
        """The system's plain roll with one of the fighter's `SKILLS`."""

    # What an edit calls

    @abstractmethod
    def enlist(self, state: StateT, sheet: Any, name: str, side: str) -> FighterT:
        """Make a fighter, find them a place and append them to the state."""

    def add_fighters(
        self, state: StateT, sheet: BaseSheet, names: Iterable[str], *, waiting: bool = False
    ) -> list[FighterT]:
        """Enlist one fighter from the sheet for each name."""
        fighters = [self.enlist(state, sheet, name, sheet.starting_side) for name in names]
        for fighter in fighters:
            fighter.hidden, fighter.surprised = sheet.hidden, sheet.surprised
            fighter.bystander = sheet.bystander
            fighter.zones = zones_around(state, fighter)
            if waiting:
                fighter.out, fighter.offstage = WAITING, True
            fighter.gear += tuple(map(state.powers_of(fighter).stocked, sheet.items))
            if sheet.forms or sheet.bystander:
                refigure(state, fighter)
        return fighters

    def add_object(
        self, fight: "Fight[StateT]", name: str, at: Point, health: int, look: Look
    ) -> Piece:
        """In a game with no things of its own, an object is a bystander."""
        state = fight.state
        figures: dict[str, Any] = {
            **self.sheet.OF_A_BYSTANDER,
            state.fighters[0].health_key: health,
        }
        sheet = self.sheet(name=name, bystander=True, at=at, look=look, **figures)
        return self.add_fighters(state, sheet, [state.unused_name(name)])[0]

    def sheet_problem(self, state: StateT, sheet: Any) -> str:
        """Why a sheet that is right by itself does not suit this fight."""
        return ""

    @abstractmethod
    def refit(self, fight: "Fight[StateT]", piece: Any, before: Any) -> None:
        """After a GM's edit, make the piece well formed again. `before` is it unedited."""

    @abstractmethod
    def reorder(self, state: StateT, shift: Shift) -> None:
        """Change the order by the GM's word, until the rules next set it."""

    def place(self, fight: "Fight[StateT]", piece: Any, at: Point) -> None:
        """Move a piece by the GM's word, or refuse if the board has no such place."""
        raise Refused("There is no map.")

    # What a view and the witness call

    @abstractmethod
    def clock(self, state: StateT, seat: Seat) -> str: ...

    @abstractmethod
    def order(self, state: StateT) -> Sequence[int]: ...

    def upcoming(self, state: StateT) -> Iterable[int]:
        """Those whose turns come next, soonest first."""
        return ()

    @abstractmethod
    def conditions(self, state: StateT, piece: Any) -> Iterable[str]:
        """What anyone who sees the piece can tell about it."""

    def counts(self, state: StateT, piece: Any) -> Iterable[str]:
        """Tallies that are shown beside its conditions, such as the actions that it has left."""
        return ()

    def posture(self, state: StateT, piece: Any) -> Posture:
        """It may show only what anyone who sees the piece could tell."""
        return Posture()

    def board(self, state: StateT) -> Board | None:
        return None

    def duels(self, state: StateT) -> Iterable[Duel]:
        return ()


AnyHooks = Hooks[Any, Any]
