"""Keeping one channel up to date, whatever becomes of Discord or of Kiai meanwhile.

The story goes into a stored outbox before it is sent, so none is left out. Only one message is ever
in doubt, and the channel itself shows whether that arrived, so none is posted twice.
"""

import asyncio
import contextlib
import io
import sys
import traceback
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import Any

import discord
from msgspec.structs import replace

from kiai.discord import wire
from kiai.discord.bulletin import Bulletin, Nudge, party_news, status_without_names
from kiai.discord.channels import Channel, Post, Progress
from kiai.discord.dispatcher import Dispatcher
from kiai.discord.messages import Message, digest
from kiai.errors import KiaiError, NoSuchLink, SaveError
from kiai.host.rate_limits import Lane
from kiai.host.rooms import Signal
from kiai.names import listed
from kiai.saga.seats import SPECTATOR, SagaViewer

SECONDS_TO_GATHER = 0.8
"""What happens within that time of a move is told together with it."""
SECONDS_AFTER_A_FAILURE, _LONGEST_PAUSE = 2, 60
_SECONDS_BETWEEN_VISITS, _SECONDS_IN_A_SAGA = 60, 5
_MESSAGES_SEARCHED, _POSTS_REMEMBERED = 1_000, 30
_UNKNOWN_CHANNEL = 10_003
_BLOCKED_BY_A_FILTER = 200_000, 200_001, 240_000
_LEFT_OUT = (
    "Discord would not take part of the story. To read it, press **Decide**, then **Story**."
)


def _is_about_the_message(error: discord.HTTPException) -> bool:
    """Whether sending the same message again would be of no use."""
    return error.status in (400, 413) or error.code in _BLOCKED_BY_A_FILTER


class Herald:
    def __init__(self, client: discord.Client, dispatcher: Dispatcher, id: int) -> None:
        self._client, self._dispatcher, self._id = client, dispatcher, id
        self._there, self._lane = client.get_partial_messageable(id), Lane()
        self._told = dispatcher.channels.progress(id)
        self._is_in_doubt, self._trouble = True, ""
        self._mentioned: set[int] = set()
        """Those whom the status now in the channel mentions."""

    async def follow(self) -> None:
        failures = 0
        while channel := self._dispatcher.channels.find(self._id):
            try:
                wait = await self.visit()
                failures = 0
                self._trouble = ""
                await wait()
                await asyncio.sleep(SECONDS_TO_GATHER)
            except Exception as error:
                await self._after(error, channel)
                await asyncio.sleep(min(SECONDS_AFTER_A_FAILURE << failures, _LONGEST_PAUSE))
                failures = min(failures + 1, 10)

    async def visit(self) -> Callable[[], Awaitable[None]]:
        """Tell the channel all that is new. Returns a way to wait for more."""
        channel = await self._dispatcher.sagas.keep_up(self._id)
        if channel.is_between_fights:
            await self.catch_up(channel, Signal())
            return partial(asyncio.sleep, SECONDS_TO_GATHER)
        room = self._dispatcher.host.room(channel.link)
        await self.catch_up(channel, signal := room.signal)
        return partial(
            room.wait, signal, _SECONDS_IN_A_SAGA if channel.saga else _SECONDS_BETWEEN_VISITS
        )

    async def _after(self, error: Exception, channel: Channel) -> None:
        if getattr(error, "code", 0) == _UNKNOWN_CHANNEL or isinstance(error, NoSuchLink):
            with contextlib.suppress(SaveError):  # as on a full disk: the next visit tries again
                await self._dispatcher.close(channel)
            return
        if isinstance(error, discord.Forbidden):
            needs = listed(wire.PERMISSIONS.values())
            trouble = (
                f"Discord does not let the bot post there. It needs {needs}. A thread must be "
                f"unlocked, and a private one must have the bot in it. {wire.cause_of(error)}"
            )
        elif isinstance(error, wire.FAILURES):
            trouble = wire.cause_of(error)
        else:
            trouble = str(error) if isinstance(error, KiaiError) else traceback.format_exc()
        if trouble != self._trouble:
            behind = f"The channel of {channel.fight} is behind, and will catch up."
            print(behind, trouble, file=sys.stderr)
        self._trouble = trouble

    async def _note(self, **changes: Any) -> None:
        if (told := replace(self._told, **changes)) != self._told:
            await asyncio.to_thread(self._dispatcher.channels.note, self._id, told)
            self._told = told

    async def catch_up(self, channel: Channel, signal: Signal) -> None:
        if not self._told.last:
            await self._note(last=channel.since)
        if self._is_in_doubt:
            await self._look_for_the_last_message(channel)
        if channel.saga:
            await self._note(**await self._lane.run(lambda: self._of_the_party(channel)))
        if (was := self._told).link != channel.link:
            kept_too = {
                "last": was.last,
                "outdated": was.all_statuses,
                "chronicled": was.chronicled,
            }
            self._told = replace(Progress(outbox=was.outbox), **kept_too)
        news = await self._lane.run(lambda: self._read(channel, signal))
        kept = news.revision if news.taken_back_to is None else news.taken_back_to
        await self._note(
            link=channel.link,
            revision=news.revision,
            fingerprint=news.fingerprint,
            outbox=(*(each.taken_back(kept) for each in self._told.outbox), *news.posts),
            recent=tuple(each.taken_back(kept) for each in self._told.recent),
        )
        await self._strike_out()
        while self._told.outbox:
            await self._posted(await self._post(channel, self._told.outbox[0]))
        await self._show_status(channel, news)
        await self._delete_outdated()
        await self._nudge(news.nudges)

    def _of_the_party(self, channel: Channel) -> dict[str, Any]:
        """The end of an episode that has been closed comes before what followed from it."""
        host, told, posts = self._dispatcher.host, self._told, list[Post]()
        if told.link != channel.link and told.link.startswith(f"{channel.saga}~"):
            with contextlib.suppress(NoSuchLink), host.seated(told.link) as access:
                last = Bulletin.of(host, replace(channel, seats={}), told, access)
                told = replace(told, revision=last.revision, fingerprint=last.fingerprint)
                posts += last.posts
        with host.saga_seat(channel.saga).saga.reading() as saga:
            token, revision = told.chronicled or ("", 0)
            since = revision if token == channel.saga else channel.saga_since
            posts += party_news(*saga.since(since, SagaViewer(SPECTATOR)))
        chronicled, outbox = (channel.saga, saga.revision), (*told.outbox, *posts)
        return {
            "chronicled": chronicled,
            "outbox": outbox,
            "revision": told.revision,
            "fingerprint": told.fingerprint,
        }

    def _read(self, channel: Channel, signal: Signal) -> Bulletin:
        if channel.is_between_fights:
            with self._dispatcher.host.saga_seat(channel.saga).saga.reading() as saga:
                return Bulletin.between_fights(channel, SagaViewer(SPECTATOR), saga)
        with self._dispatcher.host.seated(channel.link) as access:
            signal.quiet_at = access.room.now(access.fight)
            return Bulletin.of(self._dispatcher.host, channel, self._told, access)

    async def _strike_out(self) -> None:
        """A message that cannot be edited stays as it is: the undo is announced as well."""
        for post in (each for each in self._told.recent if each.is_stale):
            with contextlib.suppress(discord.HTTPException):
                message = self._there.get_partial_message(post.id)
                await message.edit(content=post.text, allowed_mentions=wire.pinging())
        await self._note(recent=tuple(replace(p, is_stale=False) for p in self._told.recent))

    async def _posted(self, id: int | None) -> None:
        """The first of the outbox."""
        (post, *rest), recent = self._told.outbox or (Post(""),), self._told.recent
        if id and post.revisions:
            recent = (*recent, replace(post, id=id))[-_POSTS_REMEMBERED:]
        await self._arrived(id or self._told.last, outbox=tuple(rest), recent=recent)

    async def _post(self, channel: Channel, post: Post) -> int | None:
        """The id of the post, or of a notice in its place. None if a filter blocks both."""
        file = discord.File(io.BytesIO(post.attached.encode("utf-8-sig")), "story.txt")
        files = [file] if post.attached else []
        try:
            return await self._send(post.text, files=files, suppress_embeds=True)
        except discord.HTTPException as error:
            if not _is_about_the_message(error):
                raise
            cause = wire.cause_of(error)
        try:
            notice = await self._send(_LEFT_OUT)
        except discord.HTTPException as error:
            if error.code not in _BLOCKED_BY_A_FILTER:
                raise  # the channel takes nothing just now, so the post is kept
            notice = None
        print(f"The channel of {channel.fight} misses part of the story.", cause, file=sys.stderr)
        return notice

    async def _send(
        self, text: str, *, mentions: Iterable[int] = (), silent: bool = True, **more: Any
    ) -> int:
        """On a server that notifies of all messages, only `silent` keeps phones quiet."""
        self._is_in_doubt = True
        nonce = digest((self._id, self._told.last, text))
        sent = await self._there.send(
            text, nonce=nonce, allowed_mentions=wire.pinging(mentions), silent=silent, **more
        )
        return sent.id

    async def _arrived(self, id: int, **changes: Any) -> None:
        await self._note(last=id, **changes)
        self._is_in_doubt = False

    async def _look_for_the_last_message(self, channel: Channel) -> None:
        """A nonce guards against doubles for only a few minutes. Any chat since is noted too."""
        told = self._told
        later = self._there.history(after=discord.Object(told.last), limit=_MESSAGES_SEARCHED)
        async for message in later:
            is_own = message.author == self._client.user and not message.is_system()
            if wire.is_chat(message):
                self._dispatcher.chat.note(channel, message.id)
            elif is_own and self._is_in_doubt:
                if message.components:
                    await self._arrived(message.id, outdated=(*told.outdated, message.id))
                else:
                    await self._posted(message.id)
        self._is_in_doubt = False

    def _pings(self, channel: Channel, news: Bulletin) -> set[int]:
        """Not for a question that they already have before them, nor for a GM's run of turns."""
        told, user = self._told, news.decider
        has_new_claim = channel.claims.keys() - set(told.claimants)
        has_new_request = set(news.requests) - set(told.requests)
        pings = {channel.gm} if has_new_claim or has_new_request else set()
        knows = (
            (told.question, told.called) == (news.question, user)
            or user == told.called == channel.gm
            or self._has_seen(user or 0, news.question)
        )
        return pings if not user or knows else pings | {user}

    def _has_seen(self, user: int, question: int | None) -> bool:
        shown = self._dispatcher.looking_at.get((self._id, user))
        return shown is not None and shown == question

    async def _nudge(self, nudges: list[Nudge]) -> None:
        """Each is tried once: a user may refuse direct messages, and the channel must not wait."""
        due = [each for each in nudges if digest(each) not in self._told.nudged]
        await self._note(nudged=tuple(map(digest, nudges)))
        for user, text, question, _ in due:
            if not self._has_seen(user, question):
                with contextlib.suppress(*wire.FAILURES):
                    direct = await self._client.create_dm(discord.Object(user))
                    await direct.send(text, allowed_mentions=wire.pinging())

    async def _show_status(self, channel: Channel, news: Bulletin) -> None:
        """It is posted afresh if it has been buried, or to ping: an edit pings nobody."""
        told, pings = self._told, self._pings(channel, news)
        now = {
            "drawn": digest((news.call, news.status)),
            "question": news.question,
            "called": news.decider,
            "claimants": tuple(channel.claims),
            "requests": news.requests,
        }
        is_under_chat = not news.is_over and self._dispatcher.chat.has_buried(channel, told.status)
        is_in_place = told.status == told.last and not (pings or is_under_chat)
        if is_in_place and (told.drawn == now["drawn"] or await self._edit(channel, news)):
            await self._note(**now)
            return
        # Deleting the old status takes an unread mention away, so the new one repeats it silently.
        mentions = pings or self._mentioned & self._still_awaited(channel, news)
        id = await self._post_status(channel, news, mentions=mentions, silent=not pings)
        self._mentioned = mentions
        await self._arrived(id, status=id, outdated=told.all_statuses, **now)

    def _still_awaited(self, channel: Channel, news: Bulletin) -> set[int]:
        awaited = {channel.gm} if channel.claims or news.requests else set()
        user, question = news.decider, news.question
        if user and question == self._told.question and not self._has_seen(user, question):
            awaited.add(user)
        return awaited

    async def _post_status(
        self, channel: Channel, news: Bulletin, *, mentions: set[int], silent: bool
    ) -> int:
        async def send(call: str, status: Message) -> int:
            (page,) = wire.pages_of(status, channel.link)
            return await self._send(call, mentions=mentions, silent=silent, **page)

        try:
            return await send(news.call, news.status)
        except discord.HTTPException as error:
            if not _is_about_the_message(error):
                raise
            cause = wire.cause_of(error)
        id = await send(*status_without_names(mentions))
        print(f"The channel of {channel.fight} has a bare status.", cause, file=sys.stderr)
        return id

    async def _edit(self, channel: Channel, news: Bulletin) -> bool:
        """It fails if the message has been deleted, its thread archived or its words blocked."""
        (page,) = wire.pages_of(news.status, channel.link)
        status = self._there.get_partial_message(self._told.status)
        try:
            await status.edit(content=news.call, allowed_mentions=wire.pinging(), **page)
        except discord.DiscordServerError:
            raise
        except discord.HTTPException:
            return False
        return True

    async def _delete_outdated(self) -> None:
        for id in self._told.outdated:
            with contextlib.suppress(discord.NotFound):
                await self._there.get_partial_message(id).delete()
        await self._note(outdated=())
