"""The commands of a table or of a saga. Every front end, and help, starts from one of these."""

from collections.abc import Collection, Sequence
from typing import Any, Generic, NamedTuple

from kiai.commands.command import At, Command, Context
from kiai.commands.filling import by_name
from kiai.commands.words import leading_phrase
from kiai.errors import Refused
from kiai.kernel.offers import Offer
from kiai.names import keyword, quoted, suggestion


class Topic(NamedTuple):
    """The help on one line."""

    word: str
    usage: str
    help: str


class Registry(Generic[At]):
    def __init__(self, *commands: type[Command[At]]) -> None:
        self.commands = commands

    def allowed(self, at: At) -> list[type[Command[At]]]:
        return [each for each in self.commands if at.gm or (at.plays and each.for_players)]

    def offers(self, at: At, only: Collection[str] | None = None) -> tuple[Offer, ...]:
        wanted = (each for each in self.allowed(at) if only is None or each.word() in only)
        return tuple(by_name(each.offer(at)) for each in wanted)

    def topics(self, at: At) -> list[Topic]:
        return [Topic(each.word(), each.how_to_type(), each.help()) for each in self.allowed(at)]

    def called(self, at: At, name: str) -> type[Command[At]]:
        for command in self.commands:
            if keyword(name[:100]).rstrip(":") in (command.word(), *command.aliases):
                check_allowed(command, at)
                return command
        hint = suggestion(name, (each.word() for each in self.allowed(at)))
        raise Refused(f'There is no command {quoted(name)}. {hint} "help" lists them.')

    def starting(self, words: Sequence[str]) -> list[tuple[int, str, type[Command[At]]]]:
        """Each command that could start the line, after its count of words and the name used."""
        found = [
            (count, name, command)
            for command in self.commands
            for name in (command.word(), *command.aliases)
            if (count := leading_phrase(words, name))
        ]
        return sorted(found, key=lambda match: -match[0])


def check_allowed(command: type[Command[Any]], at: Context) -> None:
    if not (at.gm or command.for_players):
        raise Refused(f'Only the GM may use "{command.word()}".')
    if not (at.gm or at.plays):
        raise Refused(at.NO_CHARACTER)
