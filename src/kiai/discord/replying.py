"""Answering an interaction: privately, and within Discord's three seconds."""

import asyncio
import contextlib
import sys
import traceback
from collections.abc import Coroutine, Iterable, Iterator
from typing import Any

import discord

from kiai.discord import wire
from kiai.discord.dispatcher import Caller, Dispatcher
from kiai.discord.messages import Button, Message, Modal, Press, Row, plain
from kiai.errors import FAULT, AlreadyAnswered, KiaiError, Refused, SaveError

Work = Coroutine[Any, Any, Message | Modal]

_SECONDS_BEFORE_DEFERRING = 1.5
_INVALID_FORM_BODY = 50_035
_TOO_SLOW = "Kiai was too busy to open that in time. Press it again."


def caller_of(interaction: discord.Interaction) -> Caller:
    return Caller(interaction.user.id, interaction.user.display_name, interaction.channel_id or 0)


def lacking(interaction: discord.Interaction) -> str:
    granted, there = interaction.app_permissions, interaction.channel
    if isinstance(there, discord.Thread) and there.locked and not granted.manage_threads:
        return "Kiai cannot tell the story in a locked thread. A moderator can unlock it."
    return wire.why_not_allowed(granted, in_a_thread=isinstance(there, discord.Thread))


async def check_can_post(interaction: discord.Interaction) -> None:
    """Commands work in a private thread that the bot is not in, and its permissions look whole."""
    if reason := lacking(interaction):
        raise Refused(reason)
    if isinstance(thread := interaction.channel, discord.Thread) and thread.is_private():
        try:
            await anext(thread.history(limit=1), None)
        except discord.Forbidden:
            raise Refused(
                "This thread is private, and the bot is not in it. To invite it, send a message "
                f"here that mentions @{interaction.client.user}. Then use /fight again."
            ) from None


@contextlib.contextmanager
def _even_if_discord_fails() -> Iterator[None]:
    try:
        yield
    except wire.FAILURES as error:
        if getattr(error, "code", 0) == _INVALID_FORM_BODY:
            raise  # the fault is Kiai's own, and the user can still be told so
        print("Discord did not take an answer.", wire.cause_of(error), file=sys.stderr)


class Replying:
    """A press on a private message redraws that. A refusal leaves it, and comes as another."""

    def __init__(self, dispatcher: Dispatcher, interaction: discord.Interaction) -> None:
        self._dispatcher, self._interaction = dispatcher, interaction
        self._response = interaction.response
        self._redraws = bool(interaction.message and interaction.message.flags.ephemeral)
        self._is_thinking = False
        """Whether a deferred reply is waiting to be filled in."""

    @property
    def _link(self) -> str:
        channel = self._dispatcher.channels.find(self._interaction.channel_id or 0)
        return channel.link if channel else ""

    async def with_result(
        self, work: Work, typed: Iterable[str], *, in_public: bool = False
    ) -> None:
        """The work is finished even if Discord fails. A refusal gives back what was `typed`."""
        task = asyncio.create_task(work)
        await asyncio.wait([task], timeout=_SECONDS_BEFORE_DEFERRING)
        if not task.done():
            with _even_if_discord_fails():
                # In private, since it may become a refusal, and its privacy cannot be changed.
                await self._response.defer(ephemeral=True, thinking=not self._redraws)
                self._is_thinking = not self._redraws
        try:
            result = await task
            with _even_if_discord_fails():
                await self._show(result, in_public=in_public)
        except Exception as error:
            with _even_if_discord_fails():
                await self._send(self._refusal(error, typed), redraws=False)

    async def _show(self, result: Message | Modal, *, in_public: bool) -> None:
        if isinstance(result, Modal):
            if self._response.is_done():
                raise Refused(_TOO_SLOW)
            await self._response.send_modal(wire.modal_of(result, self._link))
            return
        if self._link and not in_public and (warning := lacking(self._interaction)):
            result = result.under(f"⚠ {warning}")
        if in_public and self._is_thinking:
            await self._send(Message(["Here it is, for all to see."]), redraws=False)
            # Others cannot see the private reply, which is all that says who asked.
            result = result.under(f"For {self._interaction.user.mention}:")
        await self._send(result, redraws=self._redraws, in_public=in_public)

    def _refusal(self, error: Exception, typed: Iterable[str]) -> Message:
        if isinstance(error, SaveError):
            text = error.within(self._dispatcher.host.data)
        elif isinstance(error, KiaiError):
            text = error.reason or str(error)
        else:
            traceback.print_exception(error)
            text = FAULT
        lines = plain(text, *(f"You typed: {each}" for each in typed if each))
        return Message(lines, self._way_on(error))

    def _way_on(self, error: Exception) -> list[Row]:
        """A modal cannot answer a modal, so a button opens it again."""
        if isinstance(error, AlreadyAnswered):
            return [[Button("Look again", Press("panel"))]]
        if self._interaction.type is discord.InteractionType.modal_submit:
            with contextlib.suppress(AlreadyAnswered):  # the channel's fight has gone meanwhile
                sent = Press.unpacked(wire.pressed(self._interaction)[0], self._link)
                return [[Button("Try again", sent.reopening, "primary")]]
        return []

    async def _send(self, message: Message, *, redraws: bool, in_public: bool = False) -> None:
        interaction = self._interaction
        for sent in wire.pages_of(message, self._link):
            sent["allowed_mentions"] = wire.pinging()
            if self._is_thinking or (redraws and self._response.is_done()):
                await interaction.edit_original_response(**sent)
                self._is_thinking = False
            elif redraws:
                await self._response.edit_message(**sent)
            elif self._response.is_done():
                await interaction.followup.send(**sent, ephemeral=not in_public, silent=in_public)
            else:
                await self._response.send_message(**sent, ephemeral=not in_public, silent=in_public)
            redraws = False
