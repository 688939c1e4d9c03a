"""Adding to the chronicle."""

from collections.abc import Iterable

from kiai.kernel.offers import AnyField, Text
from kiai.names import listed
from kiai.saga.commands.command import SagaCommand, SagaContext


class Note(SagaCommand, frozen=True, tag="note"):
    """Add to the chronicle, which every player can read."""

    for_players = True

    text: str

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[AnyField]:
        yield Text("text", "text", required=True)

    def run(self, at: SagaContext) -> None:
        at.tell(signed(at, self.text), "narration")


def signed(at: SagaContext, text: str) -> str:
    return text if at.viewer.gm else f"{listed(name for name, _ in at.named)}: {text}"
