"""Adding to the chronicle."""

from collections.abc import Iterable
from textwrap import shorten

from msgspec.structs import replace

from kiai.commands.reading import Given, Words
from kiai.commands.words import unquoted
from kiai.errors import Refused
from kiai.kernel.offers import AnyField, OneOf, Option, Text
from kiai.names import counted, has_words, listed
from kiai.saga.commands.command import SagaCommand, SagaContext

_MOST_ON_OFFER = 200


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


class KeepSecret(Note, frozen=True, tag="secret"):
    """Add a note that only the GM can read, until it is shown."""

    for_players = False

    def run(self, at: SagaContext) -> None:
        at.tell(self.text, "narration", secret=True)
        at.state = replace(at.state, secrets=(*at.state.secrets, at.saga.head.revision + 1))


class ShowSecret(SagaCommand, frozen=True, tag="show"):
    """Let the players read a secret note: by default, the latest."""

    usage = "[SOME OF ITS WORDS]"
    aliases = ("reveal",)

    secret: int | None = None

    @classmethod
    def barred(cls, at: SagaContext) -> str:
        return "" if at.state.secrets else "There is no secret note to show"

    @classmethod
    def fields(cls, at: SagaContext) -> Iterable[OneOf]:
        latest = at.state.secrets[: -_MOST_ON_OFFER - 1 : -1]
        options = (Option(each, shorten(_text(at, each), 80, placeholder="…")) for each in latest)
        yield OneOf("secret", "note", tuple(options), optional=True)

    @classmethod
    def read(cls, at: SagaContext, words: Words) -> Given:
        if not (typed := unquoted(words.rest())):
            return {}
        found = [each for each in at.state.secrets if has_words(_text(at, each), typed)]
        if len(found) != 1:
            raise Refused(f"Those words fit {counted(len(found), 'secret note')}, and not one.")
        return {"secret": found[0]}

    def run(self, at: SagaContext) -> None:
        shown = self.secret or at.state.secrets[-1]
        at.tell(_text(at, shown), "narration")
        at.state = replace(at.state, secrets=tuple(s for s in at.state.secrets if s != shown))


def _text(at: SagaContext, revision: int) -> str:
    return " ".join(event.text for event in at.saga.line(revision).events)
