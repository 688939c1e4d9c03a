"""Every command of a saga. The terminal, the pages, the API and help all start from here."""

from functools import cache

from kiai.commands.filling import by_name
from kiai.contract.system import AnySystem
from kiai.errors import Refused
from kiai.kernel.offers import Offer
from kiai.names import keyword, quoted, suggestion
from kiai.saga.commands import (
    chronicle,
    episodes,
    giving,
    growing,
    joining,
    party,
    retracting,
    settings,
)
from kiai.saga.commands.command import SagaCommand, SagaContext
from kiai.table.parse.line import Words


@cache
def commands_of(system: AnySystem) -> tuple[type[SagaCommand], ...]:
    return (
        joining.Enlist, joining.Admit, joining.TurnDown,
        growing.Award, growing.Raise, growing.Learn,
        *map(growing.command_for, system.growth.pursuits),
        giving.GiveThing, party.SetOnSheet, party.Rest,
        party.Away, party.Back, party.Retire, party.Resurrect,
        episodes.RecordEpisode, episodes.Discard, episodes.BringBack,
        settings.Rule, settings.Define, settings.Title,
        chronicle.Note, retracting.Retract, chronicle.UndoLine, chronicle.RedoLine,
    )  # fmt: skip


def commands_for(at: SagaContext) -> list[type[SagaCommand]]:
    plays = bool(at.named)
    return [each for each in commands_of(at.system) if at.viewer.gm or (plays and each.for_players)]


def offers(at: SagaContext) -> tuple[Offer, ...]:
    return tuple(by_name(each.offer(at)) for each in commands_for(at))


def usage(command: type[SagaCommand]) -> str:
    return f"{command.word()} {command.usage}".strip()


def command_called(at: SagaContext, name: str) -> type[SagaCommand]:
    """One that this viewer may give now."""
    allowed = commands_for(at)
    for command in commands_of(at.system):
        if keyword(name[:100]).rstrip(":") not in (command.word(), *command.aliases):
            continue
        if command not in allowed:
            only = f'Only the GM may use "{command.word()}".'
            raise Refused(
                "You have no character in this saga yet." if command.for_players else only
            )
        if reason := command.barred(at):
            raise Refused(f"{reason}.")
        return command
    hint = suggestion(name, (each.word() for each in allowed))
    raise Refused(f'This saga has no line {quoted(name)}. {hint} "help" lists them.')


def read_line(at: SagaContext, typed: list[str]) -> SagaCommand:
    command, words = command_called(at, typed[0]), Words(typed[1:])
    given = command.read(at, words)
    if words.words:
        raise Refused(f'{quoted(words.rest())} fits nothing in "{usage(command)}".')
    return command.filled(at, given)
