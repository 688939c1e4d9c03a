"""The ways in which a step tells what has happened. See `compose` for the templates."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Generic

from msgspec.structs import replace

from kiai.kernel.events import Event, Kind, Part, compose
from kiai.kernel.facts import Deed, Says
from kiai.kernel.hooks import Hooks
from kiai.kernel.notebook import Notebook
from kiai.kernel.rulings import CITED_AS, OWN
from kiai.kernel.state import BaseFighter, Piece, StateT
from kiai.kernel.witness import Witness


class Teller(Generic[StateT]):
    """With no `events` it tells nothing. The `notebook` and the `secret` are for its `Witness`."""

    def __init__(
        self,
        system: Hooks[StateT, Any],
        state: StateT,
        events: list[Event] | None,
        notebook: Notebook | None,
        secret: str,
    ) -> None:
        self.system = system
        self.state = state
        self.events = events
        self._witness = None
        if events is not None:
            self._witness = Witness(system, state, events, notebook or Notebook(), secret)

    # Where an action begins and ends

    def answer_begins(self) -> None:
        """A fighter's turn starts an action. A reaction is part of the one under way."""
        question = self.state.question
        if self._witness and (question.is_turn or not self._witness.is_in_an_action):
            self._witness.action_begins(self.state.fighters[question.who])

    def step_ends(self) -> None:
        """Tell the witness, for whoever runs a step by hand."""
        if self._witness:
            self._witness.step_ends()

    def by_the_gm(self) -> AbstractContextManager[None]:
        """What is told inside is no part of any action."""
        return self._witness.aside("gm") if self._witness else nullcontext()

    def by_the_script(self) -> AbstractContextManager[None]:
        return self._witness.aside("scene") if self._witness else nullcontext()

    # Lines

    def heading(self, template: str, *values: object) -> None:
        if self._witness:
            self._record("heading", template, values)

    def tell(
        self, template: str, *values: object, ruling: str = "", deed: Deed | None = None
    ) -> None:
        """What someone does."""
        if self._witness:
            self._record("action", template, values, ruling, deed)

    def detail(
        self, template: str, *values: object, ruling: str = "", deed: Deed | None = None
    ) -> None:
        """What comes of it."""
        if self._witness:
            self._record("detail", template, values, ruling, deed)

    def in_passing(self) -> None:
        """The line that has just been told belongs only to the full story."""
        if self.events:
            self.events[-1] = replace(self.events[-1], minor=True)

    def shrug_off(self, target: Piece, by: BaseFighter) -> None:
        """A blow has landed and done nothing. Then tell it."""
        if self._witness:
            self._witness.health_changes("damage", target, by, 0, 0)

    def note(self, template: str, *values: object) -> None:
        """What is done at the table, rather than in the fight."""
        if self._witness:
            self._record("note", template, values)

    def note_for_gm(self, template: str, *values: object) -> None:
        if self._witness:
            self._record("note", template, values, sides=())

    def narrate(self, text: str, lead: Part | str = "") -> None:
        if self._witness:
            self._record("narration", "{}{}" if lead else "{1}", (lead, text))

    def say(self, me: BaseFighter, words: str) -> None:
        if self._witness:
            self._record("action", '{}: "{}"', (me, words), deed=Says(me, name=words))

    def confide(
        self, template: str, me: BaseFighter, *values: object, kind: Kind = "detail"
    ) -> None:
        """What only `me`'s side may know."""
        if self._witness:
            self._record(kind, template, (me, *values), sides=(me.side,))

    def also(self, deed: Deed) -> None:
        """One more deed for the line that has just been told."""
        if self._witness:
            self._witness.add(deed)

    def as_a_cue(self, name: str, *, is_known: bool) -> None:
        """The line that has just been told is a cue's. Unless it `is_known`, its name is secret."""
        if self._witness:
            self._witness.add_cue(name, is_known=is_known)

    def notice_changes(self, piece: Piece) -> None:
        """What has just changed in it is what its last line told, and not its next."""
        if self._witness:
            self._witness.notice(piece)

    def _record(
        self,
        kind: Kind,
        template: str,
        values: Sequence[object],
        ruling: str = "",
        deed: Deed | None = None,
        sides: tuple[str, ...] | None = None,
    ) -> None:
        assert self._witness
        event, named = compose(kind, template, values)
        if ruling:
            event = replace(event, parts=(*event.parts, self._citation(ruling)))
        if sides is not None:
            event = replace(event, sides=sides)
        self._witness.record(event, named, deed)

    def _citation(self, id: str) -> Part:
        """Names the switch or house rule behind a result."""
        if id == OWN:
            return Part(" [the GM's own]", "ruling")
        ruling = self.system.rulings[id]
        if ruling.switch:
            value = str(getattr(self.state.rules, ruling.switch)).lower()
            words = f"{ruling.switch} = {value}"
        else:
            words = f"{CITED_AS[ruling.origin]}: {id}"
        return Part(f" [{words}]", "ruling", ruling=id)
