"""The slash commands. Each docstring is what Discord shows of one."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterable
from functools import partial

import discord
from discord import Interaction, app_commands
from discord.app_commands import Choice, Range, describe

from kiai.commands.words import MAX_LINE
from kiai.contract.system import AnySystem
from kiai.dice import rolling
from kiai.dice.notation import MAX_LENGTH
from kiai.discord.dispatcher import Caller, Dispatcher
from kiai.discord.messages import IN_A_DROPDOWN, LONGEST_ID, Message, Press, bold, cut, plain
from kiai.discord.openings import Opening, beginnings, openings
from kiai.discord.replying import Replying, Work, caller_of, check_can_post
from kiai.encounter import reference
from kiai.errors import KiaiError, Refused
from kiai.host.host import Host
from kiai.names import quoted
from kiai.systems import SYSTEMS
from kiai.table.output.exports import utf16_length

_SECONDS_TO_COMPLETE = 2
_MOST_RULINGS = 5
_GAMES = [Choice(name=each.title, value=each.id) for each in SYSTEMS.entries.values()]


async def _choices(found: Awaitable[Iterable[tuple[str, str]]]) -> list[Choice[str]]:
    """Make choices of names and values. A completion cannot be deferred, or refused."""
    with contextlib.suppress(KiaiError, TimeoutError):
        async with asyncio.timeout(_SECONDS_TO_COMPLETE):
            pairs = await found
        fitting = [(name, value) for name, value in pairs if utf16_length(value) <= LONGEST_ID]
        return [Choice(name=cut(name, 100), value=value) for name, value in fitting[:IN_A_DROPDOWN]]
    return []


def add_commands(tree: app_commands.CommandTree[discord.Client], dispatcher: Dispatcher) -> None:
    async def reply(asked: Interaction, work: Work, *typed: str, in_public: bool = False) -> None:
        await Replying(dispatcher, asked).with_result(work, typed, in_public=in_public)

    async def opened(
        asked: Interaction, opening: Callable[[Caller], Awaitable[Message]]
    ) -> Message:
        if dispatcher.is_gm(caller := caller_of(asked)):
            await check_can_post(asked)
        return await opening(caller)

    async def offered(
        asked: Interaction, find: Callable[[Host, str], list[Opening]], words: str
    ) -> list[Choice[str]]:
        def named() -> list[tuple[str, str]]:
            return [(str(each), each.key) for each in find(dispatcher.host, words)]

        return (
            await _choices(asyncio.to_thread(named)) if dispatcher.is_gm(caller_of(asked)) else []
        )

    @tree.command()
    @describe(what="A fight, an encounter, an episode or an example", real_dice="If it is new")
    async def fight(asked: Interaction, what: Range[str, 1, 200], real_dice: bool = False) -> None:
        """Bring a fight to this channel. For a GM."""
        start = partial(dispatcher.start, what=what, since=asked.id, real_dice=real_dice)
        await reply(asked, opened(asked, start))

    @fight.autocomplete("what")
    async def fights(asked: Interaction, words: str) -> list[Choice[str]]:
        return await offered(asked, openings, words)

    @tree.command()
    @describe(what="An adventure, a new saga, or a saga that you have", title="For a new saga")
    async def begin(
        asked: Interaction, what: Range[str, 1, 200], title: Range[str, 1, 200] = ""
    ) -> None:
        """Play an adventure or a saga in this channel. For whoever runs this Kiai."""
        start = partial(dispatcher.begin, what=what, title=title, since=asked.id)
        await reply(asked, opened(asked, start))

    @begin.autocomplete("what")
    async def stories(asked: Interaction, words: str) -> list[Choice[str]]:
        return await offered(asked, beginnings, words)

    @tree.command()
    async def leave(asked: Interaction) -> None:
        """Stop telling the fight in this channel. It is kept. For a GM."""
        await reply(asked, dispatcher.leave(caller_of(asked)))

    @tree.command()
    async def decide(asked: Interaction) -> None:
        """Your fighters, and what you can do now. Only you see it."""
        await reply(asked, dispatcher.panel(caller_of(asked), Press("panel")))

    @tree.command()
    @describe(line='Such as "punch bloggins", "always evade" or "help"')
    async def do(asked: Interaction, line: Range[str, 1, MAX_LINE]) -> None:
        """Type a move, a roll or a command."""
        await reply(asked, dispatcher.line(caller_of(asked), line), line)

    @do.autocomplete("line")
    async def lines(asked: Interaction, text: str) -> list[Choice[str]]:
        async def find() -> list[tuple[str, str]]:
            """What has been typed comes first, or else Enter would choose something else."""
            caller, typed = caller_of(asked), text.strip()
            found = await dispatcher.completions(caller, text)
            if typed in found or not found:  # Discord drops a space at the end
                found += await dispatcher.completions(caller, f"{typed} ")
            return [(each, each) for each in dict.fromkeys([typed, *found]) if each]

        return await _choices(find()) if utf16_length(text) <= LONGEST_ID else []

    @tree.command()
    @describe(line='Such as "record 10", "raise strength" or "help"')
    async def saga(asked: Interaction, line: Range[str, 1, MAX_LINE] = "") -> None:
        """Your sheet and all that you can do in this channel's saga, or type a line for it."""
        await reply(asked, dispatcher.saga_line(caller_of(asked), line), line)

    @tree.command()
    @describe(dice="Such as 3d6+5 or 4D+3B", secretly="Only you see it")
    async def roll(
        asked: Interaction, dice: Range[str, 1, MAX_LENGTH], secretly: bool = False
    ) -> None:
        """Roll dice for all to see."""
        work = dispatcher.for_anyone.run(lambda: Message(plain(str(rolling.roll(dice)))))
        await reply(asked, work, dice, in_public=not secretly)

    @tree.command()
    @describe(of='Such as 3d6, "4D+2B beats 5D", "3d6 at least 12" or "punch bloggins"')
    async def odds(asked: Interaction, of: Range[str, 1, MAX_LENGTH]) -> None:
        """The exact odds of dice, or an attack's chance. Only you see it."""
        channel = dispatcher.channels.find((caller := caller_of(asked)).channel)
        if channel and not channel.is_between_fights:
            work = dispatcher.line(caller, f"odds {of}")
        else:
            work = dispatcher.for_anyone.run(lambda: _odds_of(of))
        await reply(asked, work, of)

    @tree.command()
    @describe(words="What to look for", game="Usually that of this channel's fight")
    @app_commands.choices(game=_GAMES)
    async def rules(asked: Interaction, words: Range[str, 1, 200], game: str = "") -> None:
        """Look a ruling up. Only you see it."""

        async def look_up() -> Message:
            systems = [SYSTEMS.find(game)] if game else list(SYSTEMS.entries.values())
            with contextlib.suppress(KiaiError):
                if not game:
                    token = await dispatcher.token(caller_of(asked))
                    systems = [await dispatcher.host.look(token, lambda at: at.fight.system)]
            return await dispatcher.for_anyone.run(lambda: _rulings(words, systems))

        await reply(asked, look_up())


def _odds_of(dice: str) -> Message:
    from kiai.dice.odds import in_words  # it loads NumPy

    return Message(plain(in_words(dice)))


def _rulings(words: str, systems: list[AnySystem]) -> Message:
    found = [(each, ruling) for each in systems for ruling in reference.search(each, words.split())]
    if not found:
        raise Refused(f"No ruling has {quoted(words)}. A fighter's own moves are on their Sheet.")
    lines = []
    for system, ruling in found[:_MOST_RULINGS]:
        lines.append(f"{bold(ruling.id)} · {system.title} · {ruling.origin}")
        lines += [*plain(" ".join(ruling.text.split())), ""]
    if (more := len(found) - _MOST_RULINGS) > 0:
        lines.append(f"There are {more} more. Add a word to narrow it down.")
    return Message(lines)
