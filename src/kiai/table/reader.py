"""A fight as it stands at one moment, for front ends. Nothing here hands out a state."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from kiai.bots.outlook import Outlook
from kiai.commands.registry import Topic
from kiai.encounter.starting import StartingPoint
from kiai.errors import NoSuchLink
from kiai.journal.file import SharedReads
from kiai.kernel.state import REMOVED
from kiai.kernel.views import View
from kiai.names import pick
from kiai.table.commands.command import TableContext
from kiai.table.commands.registry import commands_of
from kiai.table.from_here import FromHere
from kiai.table.history import portrait_owners
from kiai.table.history.backdrops import backdrop_digests
from kiai.table.history.moves import before_last_post
from kiai.table.history.saved_fight import SavedFight
from kiai.table.output import odds
from kiai.table.output.brief import briefly
from kiai.table.output.help import ODDS, Help, help_on
from kiai.table.output.picker import Picker
from kiai.table.output.posts import post
from kiai.table.output.recap import Recap, has_risen_since_the_end, recap
from kiai.table.output.report import OpenRequest, Report, report, requests_of
from kiai.table.output.sheets import SheetView, known_conditions, sheet_view
from kiai.table.output.story import Story, story
from kiai.table.output.views import table_view
from kiai.table.parse.completing import next_words
from kiai.table.parse.lines import read_filled, read_line
from kiai.table.seats import THE_GM, Viewer

__all__ = ["Reader", "Role", "SharedReads"]


class Role(NamedTuple):
    """A fighter, as far as giving them a player needs."""

    id: int
    character: int
    name: str
    sheet_name: str
    side: str
    removed: bool
    key: str


class Reader:
    """All that is read through one agrees, even if another process is playing."""

    def __init__(self, fight: SavedFight) -> None:
        self._fight = fight
        self.system = fight.system

    def revision(self, viewer: Viewer) -> int:
        """The latest. Here as everywhere, a viewer's revisions count only what they are shown."""
        return self._fight.numbering(viewer).latest

    def question_id(self, viewer: Viewer) -> int:
        return self._fight.question_id(viewer)

    def _context(self, viewer: Viewer) -> TableContext:
        return TableContext(self._fight, self._fight.snapshot(), viewer, read_line)

    def view(self, viewer: Viewer, commands: Collection[str] | None = None) -> Report:
        """With offers for only those `commands`, if any are named."""
        return report(self._context(viewer), commands)

    def story(
        self, viewer: Viewer, since: int, most: int | None = None, until: int | None = None
    ) -> Story:
        """The last `most` entries after one revision, up to another."""
        return story(self._fight, viewer, since, most, until)

    @property
    def is_untouched(self) -> bool:
        """Whether nobody has yet given a line, whatever bots have done as it began."""
        return self._fight.journal.lineage(self._fight.head.shows).undo_to is None

    def briefly(self, viewer: Viewer, story: Story, *, with_rolls: bool = False) -> Story:
        return briefly(self._fight, viewer, story, with_rolls=with_rolls)

    def recap(self, viewer: Viewer) -> Recap:
        return recap(self._fight, viewer)

    def post(self, viewer: Viewer) -> Story:
        told = self.story(viewer, before_last_post(self._fight, viewer))
        return post(self.briefly(viewer, told), self.view(viewer))

    def view_at(self, viewer: Viewer, revision: int) -> View:
        then = self._fight.snapshot(self._fight.numbering(viewer).last(revision))
        return table_view(self.system, then, viewer.seat(then))

    def from_here(self, revision: int | None = None) -> StartingPoint:
        """For the GM alone: what is simulated from it depends on every secret."""
        return FromHere(self.system, self._fight.snapshot(revision))

    @property
    def requests(self) -> tuple[OpenRequest, ...]:
        """Every request to take a move back, a hidden fighter's too."""
        snapshot = self._fight.snapshot()
        number = self._fight.numbering(THE_GM).number
        return requests_of(THE_GM.fighters(snapshot.state), snapshot.controls, number)

    def first_asked(self, viewer: Viewer) -> int:
        """The id that the open question had before any undo or redo brought it back."""
        id, journal = self._fight.head.question, self._fight.journal
        while (shows := journal.lineage(id).shows) != id:
            id = journal.lineage(shows).question
        return self._fight.question_id(viewer, id)

    @property
    def identity(self) -> str:
        return self._fight.journal.identity()

    def may_answer(self, viewer: Viewer) -> bool:
        return viewer.may_answer(self._fight.snapshot())

    def picker(self, viewer: Viewer) -> Picker | None:
        """None unless the viewer has a verb to choose."""
        snapshot = self._fight.snapshot()
        may_pick = viewer.may_answer(snapshot) and not snapshot.wanted
        return Picker(self._fight, viewer) if may_pick else None

    def check_answer(self, viewer: Viewer, verb: str, fields: Mapping[str, object]) -> None:
        """Refuse it as `Table.answer` would, and play nothing."""
        (at := self._context(viewer)).rehearse(read_filled(at, verb, fields))

    def sheet(self, viewer: Viewer, name: str) -> SheetView:
        state = self._fight.snapshot().state
        own = [(each.name, each.id) for each in viewer.fighters(state) if each.out != REMOVED]
        return sheet_view(self.system, state, state.fighters[pick(name, own, "fighter of yours")])

    def outlook(
        self, viewer: Viewer, verb: str, fields: Mapping[str, object], trials: int
    ) -> Outlook:
        return odds.of_form(self.system, self._fight.snapshot(), viewer, verb, fields, trials)

    def portraits(self, viewer: Viewer) -> dict[str, int]:
        return portrait_owners.portraits(self._fight, viewer)

    def unportrayed(self) -> list[Role]:
        """The fighters for whom neither a portrait nor their figure has been chosen."""
        chosen = {fighter.id for fighter, _ in portrait_owners.chosen_portraits(self._fight)}
        return [role for role in self.roles(THE_GM) if role.id not in chosen]

    def conditions(self, viewer: Viewer) -> dict[str, str]:
        """What each of the encounter's own does. A player learns only of those in plain sight."""
        return known_conditions(
            self.system, (now := self._fight.snapshot()).state, viewer.seat(now)
        )

    @property
    def backdrops(self) -> tuple[int, ...]:
        """The digests of the GM's picture and of its small copy, which `portrait` gives too."""
        return backdrop_digests(self._fight)

    def portrait(self, viewer: Viewer, digest: int) -> bytes:
        if digest not in (*self.portraits(viewer).values(), *self.backdrops):
            raise NoSuchLink
        return self._fight.journal.portrait(digest)

    def has_risen_since_the_end(self, viewer: Viewer) -> bool:
        return has_risen_since_the_end(self._fight, viewer)

    def help(self, word: str, viewer: Viewer, also: Iterable[Topic] = ()) -> Help:
        question = self.view(viewer).question
        topics = [ODDS, *commands_of(self.system).topics(self._context(viewer)), *also]
        return help_on(word, self.system, question.offers if question else (), topics)

    def crews(self, viewer: Viewer) -> dict[frozenset[str], str]:
        """Each set of fighters that a command can name at once, and what it calls them."""
        at = self._context(viewer)
        return {frozenset(at.state.piece(id).name for id in o.value): o.label for o in at.fighters}

    def next_words(self, viewer: Viewer, starts: Sequence[list[str]]) -> list[list[str]]:
        """For each start of a line, what could be typed after it."""
        question, at = self.view(viewer).question, self._context(viewer)
        verbs = [offer for offer in question.offers if not offer.reason] if question else []
        return [next_words(at, verbs, words) for words in starts]

    def roles(self, viewer: Viewer) -> list[Role]:
        """Those whom the viewer runs: for the GM, everyone."""
        now = self._fight.snapshot()
        return [
            Role(f.id, f.character, f.name, f.sheet.name, f.side, f.out == REMOVED, now.keys[f.id])
            for f in viewer.fighters(now.state)
        ]

    def fingerprint(self, viewer: Viewer, revision: int) -> int:
        """What tells an entry from one of the same number in another version of the save."""
        return self._fight.journal.fingerprint(self._fight.numbering(viewer).first(revision))
