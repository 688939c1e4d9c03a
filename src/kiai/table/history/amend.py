"""Going back into the story: a correction to one entry, and the replay of all that follows it."""

from msgspec.structs import replace

from kiai.errors import Refused
from kiai.kernel.events import wording
from kiai.table.apply import Response, Start, closes_the_question
from kiai.table.history.replay import Former, replay, with_roll_replaced
from kiai.table.history.saved_fight import SavedFight
from kiai.table.inputs.stored import Correction, stored_input
from kiai.table.output.amendments import Amendment, compare
from kiai.table.snapshot import Snapshot


def in_story(fight: SavedFight, revision: int) -> list[int]:
    """That entry and those after it in the story."""
    head = fight.head
    if 0 < revision <= head.revision and fight.journal.lineage(revision).shows == revision:
        common, later = fight.journal.parting(revision, head.shows)
        if common == revision:
            return [revision, *later]
    raise Refused(f"Revision {revision} is not in the story. The log shows those that are.")


def parent_of(fight: SavedFight, revision: int) -> int:
    return fight.journal.lineage(revision).parent or 0


def snapshot_before(fight: SavedFight, revision: int) -> Snapshot:
    in_story(fight, revision)
    return fight.snapshot(parent_of(fight, revision))


def back_to_its_action(fight: SavedFight, revision: int) -> list[int]:
    """The entry and, if it follows an action up, those before it as far as that action."""
    revisions = [revision]
    while isinstance(input := fight.input(revisions[-1]), Response):
        if input.asked.is_turn:
            return revisions
        revisions.append(parent_of(fight, revisions[-1]))
    return [revision]


def _where_its_telling_starts(fight: SavedFight, revision: int) -> int:
    """With real dice, a hit is told in an earlier entry than the one that holds its rolls."""
    while (pause := fight.snapshot(parent := parent_of(fight, revision)).pause) and pause.told:
        revision = parent
    return revision


class Rewrite:
    """What a correction would do. Working it out changes nothing."""

    def __init__(self, fight: SavedFight, correction: Correction) -> None:
        self.fight, self.correction = fight, correction
        revisions = in_story(fight, _where_its_telling_starts(fight, correction.entry))
        records = [fight.entry(revision) for revision in revisions]
        former = [
            Former(revision, fight.input(revision), record.rolls)
            for revision, record in zip(revisions, records, strict=True)
        ]
        self._parent, place = parent_of(fight, revisions[0]), revisions.index(correction.entry)
        self._told = [event for record in records for event in record.events]
        before = (each._replace(leads_up=True) for each in former[:place])
        entries = [*before, *self._corrected(former[place]), *former[place + 1 :]]
        start = fight.snapshot(self._parent)
        self._replay = replay(fight.system, fight.seed, start, entries, fight.snapshot)

    def _corrected(self, entry: Former) -> list[Former]:
        correction = self.correction
        if correction.rolled:
            return [with_roll_replaced(entry, correction.roll, correction.rolled)]
        if correction.how == "drop":
            if closes_the_question(entry.input):
                raise Refused(
                    "Only a GM's edit can be dropped. An answer can be replaced by another."
                )
            return [entry._replace(input=Start(), rolls=())]
        *new, last = (Former(entry.revision, stored_input(each)) for each in correction.inputs)
        # Any edit runs the first steps as the start did, and so takes its place and its rolls.
        if not self._parent and isinstance(entry.input, Start):
            if correction.how != "before":
                raise Refused('The start has no line to replace: "amend 1 before LINE" adds one.')
        elif correction.how == "before":
            return [*new, last, entry]
        elif isinstance(entry.input, Response) and not closes_the_question(last.input):
            raise Refused(
                f'Entry {entry.revision} is an answer. To put an edit first, say "before".'
            )
        first, *rest = *new, last
        return [first._replace(rolls=entry.rolls), *rest]

    def preview(self) -> Amendment:
        return compare(self.fight.system, self.fight.snapshot(), self._told, self._replay)

    def accept(self, typed: str) -> None:
        first, *rest = self._replay.played
        deed = "replaces a roll here" if self.correction.rolled else "amends the story from here"
        note = wording("The GM {}.", deed)
        self.fight.append(replace(first, events=[note, *first.events]), typed, parent=self._parent)
        for played in rest:
            self.fight.append(played)
