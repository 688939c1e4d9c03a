"""The fight as one seat may know it, also while it waits for real dice."""

from kiai.contract.system import AnySystem
from kiai.kernel.events import Seat, wording
from kiai.kernel.views import Asking, View, view
from kiai.table.snapshot import Snapshot


def table_view(system: AnySystem, snapshot: Snapshot, seat: Seat) -> View:
    return view(
        system,
        snapshot.state,
        seat,
        _asking_for_dice(snapshot),
        lambda piece: snapshot.keys[piece.id],
    )


def _asking_for_dice(snapshot: Snapshot) -> Asking | None:
    if not snapshot.pause or not (wanted := snapshot.wanted):
        return None
    if faces := " ".join(map(str, snapshot.pause.unmarked)):
        prompt = wording("Which of {}'s dice is {}: {}?", snapshot.asked, wanted.marked, faces)
    else:
        prompt = wording("{} rolls {} for {}.", snapshot.asked, wanted.dice, wanted.purpose)
    return Asking(wanted.who, prompt)
