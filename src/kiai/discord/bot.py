"""The bot's life beside the web table, which goes on whatever becomes of it."""

import asyncio
import contextlib
import sys
import traceback
from collections.abc import AsyncIterator, Callable, Coroutine

import discord
from discord import app_commands

from kiai.discord import wire
from kiai.discord.dispatcher import Dispatcher
from kiai.discord.herald import Herald
from kiai.discord.replying import Replying, caller_of
from kiai.discord.settings import TOKEN_FILE, TOKEN_VARIABLE, WHERE_TOKENS_ARE, BotSettings
from kiai.discord.slash import add_commands
from kiai.host.host import Host
from kiai.names import printable

SECONDS_BETWEEN_TRIES = 30
_PRESSES = discord.InteractionType.component, discord.InteractionType.modal_submit


def _say(text: str) -> None:
    print(printable(text), file=sys.stderr)


class DiscordBot(discord.Client):
    """It asks for no privileged intent, and reads nobody's messages. It notes only their ids."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        intents = discord.Intents(guilds=True, guild_messages=True)
        super().__init__(intents=intents, allowed_mentions=wire.pinging(), max_messages=None)
        in_servers = app_commands.AppCommandContext(guild=True)
        self.dispatcher = dispatcher
        self.tree = app_commands.CommandTree(self, allowed_contexts=in_servers)
        add_commands(self.tree, dispatcher)

    async def setup_hook(self) -> None:
        await self.tree.sync()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type in _PRESSES:
            id, typed = wire.pressed(interaction)
            work = self.dispatcher.press(caller_of(interaction), id, typed)
            await Replying(self.dispatcher, interaction).with_result(work, typed.values())

    async def on_message(self, message: discord.Message) -> None:
        if wire.is_chat(message) and (channel := self.dispatcher.channels.find(message.channel.id)):
            self.dispatcher.chat.note(channel, message.id)

    @property
    def invitation(self) -> str:
        needed = discord.Permissions(**dict.fromkeys(wire.PERMISSIONS, True))
        return discord.utils.oauth_url(self.application_id or 0, permissions=needed)

    async def tell_the_channels(self) -> None:
        heralds: dict[int, asyncio.Task[None]] = {}
        async with asyncio.TaskGroup() as group:
            while True:
                self.dispatcher.changed.clear()
                for id in self.dispatcher.channels.ids:
                    if id not in heralds or heralds[id].done():
                        heralds[id] = group.create_task(Herald(self, self.dispatcher, id).follow())
                await self.dispatcher.changed.wait()


async def _connected(dispatcher: Dispatcher, token: str, report: Callable[[str], None]) -> None:
    async def once_connected() -> None:
        await bot.wait_for("connect")
        report(f"The Discord bot {bot.user} is on. To add it to a server, open {bot.invitation}")
        await bot.tell_the_channels()

    async with DiscordBot(dispatcher) as bot:
        await bot.login(token)
        try:
            async with _in_the_background(once_connected()):
                await bot.connect()
        except AttributeError as error:
            if bot.ws:
                raise
            # discord.py tries to resume a connection that it never had: Rapptz/discord.py#10520.
            raise ConnectionError from error


async def _stay_connected(dispatcher: Dispatcher, token: str) -> None:
    last_report = ""

    def report(text: str) -> None:
        nonlocal last_report
        if text != last_report:
            _say(text)
        last_report = text

    while True:
        try:
            await _connected(dispatcher, token, report)
        except discord.LoginFailure:
            _say(
                f"Discord does not accept the bot's token. {WHERE_TOKENS_ARE} Put the new one in "
                f"{TOKEN_FILE} or {TOKEN_VARIABLE}, and start Kiai again. The web table goes on."
            )
            return
        except Exception as error:
            is_outside = isinstance(error, wire.FAILURES)
            cause = wire.cause_of(error) if is_outside else traceback.format_exc()
            report(f"The bot keeps trying, and the web table goes on. {cause}")
        await asyncio.sleep(SECONDS_BETWEEN_TRIES)


@contextlib.asynccontextmanager
async def _in_the_background(work: Coroutine[None, None, None]) -> AsyncIterator[None]:
    task = asyncio.create_task(work)
    try:
        yield
    finally:
        task.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await task


@contextlib.asynccontextmanager
async def running(settings: BotSettings, host: Host) -> AsyncIterator[None]:
    dispatcher = Dispatcher(host, settings.gms)
    if dispatcher.channels.trouble:
        _say(dispatcher.channels.trouble)
    if not settings.gms:
        _say("Nobody is a GM in Discord yet. Type /fight there, and the bot says how to be one.")
    async with _in_the_background(_stay_connected(dispatcher, settings.token)):
        yield
