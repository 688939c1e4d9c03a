"""Finding a player's own moves in the story."""

from collections.abc import Collection, Iterator

from kiai.kernel.common_verbs import Defect, Defecting
from kiai.kernel.powers.conditions import Stalled
from kiai.table.apply import Answer, AskToDefect, Faces, Response
from kiai.table.history.saved_fight import SavedFight
from kiai.table.inputs.controls import GiveOrder
from kiai.table.seats import Viewer
from kiai.table.snapshot import Request


def _own(fight: SavedFight, characters: Collection[int]) -> Iterator[tuple[int, object | None]]:
    """Each entry, the latest first, with its input if their player gave it."""
    fighters = fight.snapshot().state.fighters
    theirs = {f.id for f in fighters if f.character in characters or f.partner in characters}
    for at in (each for each in fight.backwards() if each.revision):
        match input := fight.input(at.revision):
            case Answer(by="order" | "intention") | Faces(rolled=None):
                is_theirs = False
            case Answer(by="bot") if (
                fighters[input.asked.who].character in fight.snapshot(at.revision).controls.bots
            ):
                is_theirs = False
            case Answer(asked=asked) if asked.step in (Defecting.tag(), Stalled.tag()):
                is_theirs = False
            case Response():
                is_theirs = input.asked.who in theirs
            case _:
                is_theirs = isinstance(input, GiveOrder) and bool(theirs.intersection(input.ids))
        yield at.revision, input if is_theirs else None


def last_move(fight: SavedFight, characters: Collection[int]) -> Request | None:
    """The last answer that their player gave, as a request to take it back would name it."""
    fighters = fight.snapshot().state.fighters
    for revision, input in _own(fight, characters):
        if isinstance(input, Answer | AskToDefect):
            mover = fighters[input.asked.who]
            character = mover.character if mover.character in characters else mover.partner
            assert character is not None
            verb = input.verb["verb"] if isinstance(input, Answer) else Defect.word()
            return Request(character, revision, verb)
    return None


def before_last_post(fight: SavedFight, viewer: Viewer) -> int:
    """A post is a run of lines from one player. They have yet to hear what came of their last."""
    is_found, numbering = False, fight.numbering(viewer)
    for revision, input in _own(fight, viewer.characters):
        if is_found and not input and numbering.shows(revision):
            return numbering.number(revision)
        is_found = is_found or bool(input)
    return 0
