"""One saga. The terminal, the pages and the API all come through here."""

import contextlib
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Self

from msgspec import Struct

from kiai import storing, values
from kiai.commands.words import split
from kiai.contract.system import AnySystem
from kiai.encounter.adventures import Adventure
from kiai.encounter.loading import Encounter
from kiai.encounter.own_tables import Tables
from kiai.encounter.party import Party
from kiai.errors import AlreadyAnswered, Refused, blaming, naming_fields
from kiai.journal.file import NO_PORTRAIT, SECONDS_TO_WAIT
from kiai.kernel.events import Event, Part
from kiai.kernel.records import MAX_NUMBER, MAX_TITLE
from kiai.names import keyword, pick
from kiai.saga import journal
from kiai.saga.commands import episodes, joining, onward, settings
from kiai.saga.commands.chronicle import KeepSecret
from kiai.saga.commands.command import SagaCommand, SagaContext
from kiai.saga.commands.registry import command_called, saga_commands
from kiai.saga.creation import Choices
from kiai.saga.files import SheetFiles, no_files
from kiai.saga.journal import SavedSaga
from kiai.saga.lineup import EVERYONE, Lineup
from kiai.saga.reader import SagaReader, told_to
from kiai.saga.seats import THE_GM, SagaViewer
from kiai.saga.tournaments import Terms
from kiai.sim.seeking import WantedRate
from kiai.sim.sizing import Case, Sizer, case_of, sized
from kiai.table.history import portrait_owners
from kiai.table.table import Table


class Receipt(Struct, frozen=True):
    told: tuple[str, ...] = ()
    """What has gone into the chronicle."""
    notes: tuple[str, ...] = ()


class _NotYetSized(Exception):
    """It has the encounter and the rate that is wanted."""


class Saga:
    """Every accepted line is stored before the call returns, and a refused one changes nothing.

    The journal is opened afresh for each use, so any number of programs may share it.
    """

    def __init__(
        self, folder: Path, patience: float = SECONDS_TO_WAIT, sizer: Sizer = sized
    ) -> None:
        self.folder, self._sizer = folder, sizer
        self._store = SavedSaga.store(folder, patience=patience)

    @classmethod
    def new(
        cls,
        folder: Path,
        system: AnySystem,
        title: str = "",
        rules: Mapping[str, object] | None = None,
        seed: int | None = None,
        furnish: Callable[["Saga"], object] = lambda _: None,
    ) -> Self:
        """`furnish` adds whatever else it must have before it is there at all."""
        with naming_fields(), blaming("title"):
            title = values.text(title, MAX_TITLE, required=False) or folder.absolute().name
        state, told = settings.at_the_start(system, title, rules or {})
        seed = secrets.randbits(63) if seed is None else seed
        with storing.whole_folder(folder) as part:
            (part / journal.JOURNAL).touch()
            store = SavedSaga.store(part, str(folder))
            journal.begin(store, system, seed, state, [Event("note", (Part(told),))])
            furnish(cls(part))
        return cls(folder)

    @classmethod
    def for_an_adventure(
        cls,
        folder: Path,
        adventure: Adventure,
        title: str = "",
        rules: Mapping[str, object] | None = None,
        seed: int | None = None,
        *,
        has_gm: bool = False,
    ) -> Self:
        take_on = partial(cls.take_on, adventure=adventure, has_gm=has_gm)
        return cls.new(
            folder, adventure.system, title or adventure.plot.title, rules, seed, take_on
        )

    @contextmanager
    def reading(self) -> Iterator[SagaReader]:
        with self._store.reading() as saga:
            yield SagaReader(saga)

    @property
    def identity(self) -> str:
        with self._store.journal() as connection:
            return connection.identity()

    @property
    def system(self) -> AnySystem:
        with self.reading() as saga:
            return saga.system

    def rename(self, title: str) -> None:
        """Outside the story, so that no undo takes it back."""
        with self._store.writing() as saga:
            saga.journal.retitle(title)

    def _give(
        self,
        make: Callable[[SagaContext], SagaCommand],
        viewer: SagaViewer = THE_GM,
        files: SheetFiles = no_files,
        line: str = "",
    ) -> tuple[Receipt, SagaContext]:
        """Sizing a fight takes seconds, so the saga is let go for it, and the line given again."""
        known: dict[Case, Encounter] = {}

        def as_known(encounter: Encounter, wanted: WantedRate) -> Encounter:
            if not (found := known.get(case_of(encounter, wanted))):
                raise _NotYetSized(encounter, wanted)
            return found

        while True:
            try:
                return self._write(make, viewer, files, line, as_known)
            except _NotYetSized as wanting:
                known[case_of(*wanting.args)] = self._sizer(*wanting.args)

    def _write(
        self,
        make: Callable[[SagaContext], SagaCommand],
        viewer: SagaViewer,
        files: SheetFiles,
        line: str,
        sizer: Sizer,
    ) -> tuple[Receipt, SagaContext]:
        with contextlib.ExitStack() as made, self._store.writing() as saga:
            made.push((at := SagaContext(saga, viewer, files, sizer)).made)
            command = make(at)
            with blaming(command.at_fault):
                command.run(at)
            if saga.head == at.began_at:  # an undo has made its own entries
                by = viewer.player if command.for_players and at.retracts is None else None
                is_secret = isinstance(command, KeepSecret)
                saga.append(
                    command.word(),
                    at.state,
                    at.events,
                    line,
                    by=by,
                    retracts=at.retracts,
                    is_secret=is_secret,
                )
        return Receipt(told_to(viewer, at.events), tuple(at.notes)), at

    def do(self, line: str, viewer: SagaViewer = THE_GM, files: SheetFiles = no_files) -> Receipt:
        if not (words := split(line)):
            raise Refused('The line is empty. "help" lists what can be typed.')
        if keyword(words[0]) in ("help", "?"):
            with self.reading() as saga:
                return Receipt(notes=tuple(f"{t.usage}: {t.help}" for t in saga.help(viewer)))

        def make(at: SagaContext) -> SagaCommand:
            count, name, _ = next(
                iter(saga_commands(at.system).starting(words)), (1, words[0], None)
            )
            return command_called(at, name).from_line(at, words[count:])

        return self._give(make, viewer, files, " ".join(words))[0]

    def command(
        self,
        name: str,
        fields: Mapping[str, object],
        viewer: SagaViewer = THE_GM,
        files: SheetFiles = no_files,
        revision: int | None = None,
    ) -> Receipt:
        """Given a `revision`, it is refused if the saga has moved on from there."""

        def make(at: SagaContext) -> SagaCommand:
            if revision not in (None, at.saga.numbering(gm=viewer.gm).latest):
                raise AlreadyAnswered("The saga has moved on. Look again: nothing has changed.")
            return command_called(at, name).filled(at, fields)

        with naming_fields():
            return self._give(make, viewer, files)[0]

    def propose(self, choices: Choices, viewer: SagaViewer, xp: object = 0) -> Receipt:
        """The GM's character joins at once, with `xp`. A player's waits to be accepted."""
        with blaming("xp"):
            award = values.whole_number(xp, 0, MAX_NUMBER)

        def make(at: SagaContext) -> SagaCommand:
            design = SagaReader(at.saga).wizard(viewer).design(choices)
            return joining.Propose(design.sheet(), design.remark, design.choices, award)

        return self._give(make, viewer)[0]

    def redefine(self, was: Callable[[Tables], bool], tables: Tables) -> Receipt:
        """Replace the saga's own tables, if they are still those that were being edited."""

        def make(at: SagaContext) -> SagaCommand:
            if not was(SagaReader(at.saga).tables()):
                raise AlreadyAnswered("The saga's own have changed since. Open them from it again.")
            return settings.Redefine(tables)

        return self._give(make)[0]

    def set_portrait(self, name: str, image: bytes | None, viewer: SagaViewer = THE_GM) -> None:
        """In the open episode too. It is no line, and so is not undone."""
        with self._store.writing() as saga:
            state = saga.state()
            own = [(each.name, each.id) for each in state.members if viewer.runs(each)]
            id = pick(name, own, "character of yours")
            saga.journal.keep_portrait(state.members[id].key, image or NO_PORTRAIT)
            if (episode := state.open_episode) and id in episode.cast:
                with saga.fight_of(episode).writing() as fight:
                    fighter = fight.snapshot().state.fighters[episode.cast[id]]
                    portrait_owners.set_portrait(fight, fighter, image, for_all=True)

    def start(
        self,
        against: Callable[[Party], Encounter],
        seed: int | None = None,
        real_dice: Sequence[str] = (),
        source: str = "",
        prepare: Callable[[Table], object] = lambda _: None,
        lineup: Lineup = EVERYONE,
    ) -> Path:
        """Begin the next episode, with the party as it is at that moment. Returns its save."""
        begin = episodes.Begin(against, lineup, seed, tuple(real_dice), source, prepare)
        _, at = self._give(lambda _: begin)
        return journal.episode_path(self.folder, at.state.episodes[-1].stem)

    def draw(
        self, among: Callable[[Party], Encounter], terms: Terms, lineup: Lineup = EVERYONE
    ) -> Receipt:
        """Make a tournament's draw."""
        return self._give(lambda _: onward.MakeDraw(among, lineup, terms))[0]

    def take_on(self, adventure: Adventure, *, has_gm: bool = False) -> Receipt:
        return self._give(lambda _: onward.TakeOn(adventure, has_gm))[0]
