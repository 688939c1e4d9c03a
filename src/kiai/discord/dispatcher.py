"""Whatever someone in a channel presses or types, and the private answer to it."""

import asyncio
from collections.abc import Callable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from kiai.discord import openings, standing
from kiai.discord.bulletin import is_for_a_player
from kiai.discord.channels import Channel, Channels
from kiai.discord.chat import Chat
from kiai.discord.fillings import WORDS
from kiai.discord.messages import LATE, Message, Modal, Press, plain
from kiai.discord.panel import FACES, FOR_THEM, Panel
from kiai.discord.seating import Seating, links_of
from kiai.errors import AlreadyAnswered, KiaiError, Refused
from kiai.host import sagas
from kiai.host.host import Access, Host
from kiai.host.rate_limits import Allowance, Lane
from kiai.host.sagas import saga_called
from kiai.host.tokens import Link, Venue
from kiai.table.output.replies import Reply
from kiai.table.parse.completing import completions
from kiai.table.seats import THE_GM


class Caller(NamedTuple):
    user: int
    name: str
    channel: int


class Dispatcher:
    def __init__(self, host: Host, gms: frozenset[int]) -> None:
        self.host, self._gms, self.channels = host, gms, Channels(host.data)
        self.chat = Chat(host)
        self.for_anyone = Lane(Allowance())
        self.looking_at: dict[tuple[int, int], int] = {}
        """The question that each user was last shown in each channel. It only spares a ping."""
        self._refused: dict[Caller, tuple[Press, Mapping[str, str]]] = {}
        """Each user's last modal, if it was refused. It only spares them typing it all again."""
        self.changed = asyncio.Event()
        """Set when a channel gets a fight."""
        self._changing = asyncio.Lock()

    def is_gm(self, caller: Caller) -> bool:
        return caller.user in self._gms

    def _check_gm(self, caller: Caller) -> None:
        if not self.is_gm(caller):
            raise Refused(
                "Only a GM can do that, so nothing has changed. If you run this Kiai, start it "
                f"with --discord-gm {caller.user} to be one."
            )

    def token(self, caller: Caller) -> str:
        """Whoever has no seat sees what the channel does."""
        channel = self.channels[caller.channel]
        if not (watching := self.host.tokens.find(channel.link)):
            raise Refused("This channel's fight has been closed to it. A GM can use /fight again.")
        if self.is_gm(caller):
            return self.host.tokens.gm_token(Venue(watching.where, watching.identity))
        link = links_of(channel, self.host.tokens).get(caller.user)
        return link.token if link else channel.link

    async def panel(self, caller: Caller, here: Press, reply: Reply | None = None) -> Message:
        def draw(access: Access) -> Message:
            panel, channel = Panel(access), self.channels[caller.channel]
            if access.viewer.gm and here.subject != FOR_THEM:
                panel.is_anothers = is_for_a_player(self.host, channel, access)
            if question := panel.view.question:
                self.looking_at[caller.channel, caller.user] = question.id
            return panel.message(here, reply)

        return await self.host.look(self.token(caller), draw)

    async def _play(self, caller: Caller, move: Callable[[Access], Reply]) -> Message:
        reply = await self.host.play(self.token(caller), move)
        return await self.panel(caller, Press("panel"), reply)

    async def line(self, caller: Caller, line: str, question: int | None = None) -> Message:
        return await self._play(caller, lambda at: at.room.table.do(line, at.viewer, question))

    async def completions(self, caller: Caller, text: str) -> list[str]:
        def complete(at: Access) -> list[str]:
            found = completions(text, lambda starts: at.fight.next_words(at.viewer, starts))
            return [text[:start] + word for word, start in found.items()]

        return await self.host.look(self.token(caller), complete)

    async def press(self, caller: Caller, id: str, typed: Mapping[str, str]) -> Message | Modal:
        """`typed` is what was filled in, if it is a modal that has been sent."""
        press = Press.unpacked(id, self.channels[caller.channel].link)
        if typed:
            self._refused[caller] = press.reopening, typed
        result = await self._pressed(caller, press, typed)
        if typed:
            self._refused.pop(caller, None)
        opener, before = self._refused.get(caller, (None, {}))
        return result.holding(before) if opener == press and isinstance(result, Modal) else result

    async def _pressed(
        self, caller: Caller, press: Press, typed: Mapping[str, str]
    ) -> Message | Modal:
        match press.action:
            case "panel":
                return await self.panel(caller, press)
            case "line":
                return await self.line(caller, press.subject, press.at)
            case "rolled":
                return await self.line(caller, typed[FACES], press.at)
            case "send":
                return await self._play(caller, lambda access: _send(access, press, typed))
            case "join" | "claim" | "players" | "allow" | "refuse" | "unseat":
                return await self._seat(caller, press)
        return await self.host.look(self.token(caller), lambda at: _drawn(Panel(at), press, typed))

    async def _seat(self, caller: Caller, press: Press) -> Message:
        if press.action not in ("join", "claim"):
            self._check_gm(caller)
        elif self.is_gm(caller):
            raise Refused("A GM already runs everyone. Press Decide.")

        def work(access: Access) -> Message:
            def seating() -> Seating:
                return Seating(self.channels, caller.channel, self.host.tokens, access.fight)

            if press.action == "join":
                return seating().choices(press)
            if press.action == "claim":
                return seating().claim(caller.user, caller.name, press.subject)
            rulings = {"allow": Seating.allow, "refuse": Seating.refuse, "unseat": Seating.unseat}
            done = rulings[press.action](seating(), press) if press.action in rulings else ""
            return seating().players(Press("players", page=press.page), done)

        async with self._changing:
            return await self.host.play(self.token(caller), work)

    async def start(self, caller: Caller, what: str, since: int, *, real_dice: bool) -> Message:
        self._check_gm(caller)
        host = self.host
        async with self._changing:
            if (was := self.channels.find(caller.channel)) and await self._is_under_way(was):
                raise Refused("A fight is under way here. Use /leave first, or another channel.")
            fight = await asyncio.to_thread(openings.fight_for, host, what, real_dice=real_dice)
            channel = Channel(caller.channel, caller.user, str(fight), "", since)
            await host.look(host.gm_token(fight), lambda at: self._open(channel, was, at))
        self.changed.set()
        host.notify_all()
        return await self.panel(caller, Press("panel"))

    async def _is_under_way(self, channel: Channel) -> bool:
        try:
            return not await self.host.look(channel.link, lambda at: at.fight.view(at.viewer).over)
        except KiaiError:
            return False

    def _open(self, channel: Channel, was: Channel | None, access: Access) -> None:
        """Players keep their characters from one episode of a saga to the next."""
        tokens, seats = self.host.tokens, {}
        roles = access.fight.roles(THE_GM)
        for user, link in links_of(was, tokens).items() if was else ():
            ids = sagas.same_characters(self.host.data, link, access.venue)
            if own := [each for each in roles if each.id in ids]:
                seats[user] = Link.to(access.venue, own, link.note)
        watching = Link.to(access.venue, note="a channel in Discord")
        for link in (watching, *seats.values()):
            tokens.grant(link)
        theirs = {user: link.token for user, link in seats.items()}
        self.channels.put(replace(channel, link=watching.token, seats=theirs))
        if was:
            self._revoke(was)

    def _revoke(self, channel: Channel) -> None:
        tokens, own = self.host.tokens, (channel.link, *channel.seats.values())
        tokens.revoke(*(link for link in map(tokens.find, own) if isinstance(link, Link)))

    async def close(self, channel: Channel) -> None:
        """Unless it has been given another fight meanwhile."""
        async with self._changing:
            if (now := self.channels.find(channel.id)) and now.link == channel.link:
                await asyncio.to_thread(self.channels.forget, now.id)
                await asyncio.to_thread(self._revoke, now)
        self.host.notify_all()

    async def leave(self, caller: Caller) -> Message:
        self._check_gm(caller)
        await self.close(self.channels[caller.channel])
        text = "Kiai has left this channel. The fight is kept, and /fight brings it back."
        return Message([text])

    async def saga_line(self, caller: Caller, line: str) -> Message:
        """A player's is for the first of their characters."""

        def give(access: Access) -> Message:
            if not (where := access.venue.where).saga:
                raise Refused("This channel's fight is no episode of a saga.")
            with (saga := saga_called(self.host.data, where.saga)).reading() as reader:
                viewer = reader.viewer_behind(where.name, access.viewer)
            receipt = saga.do(line, viewer)
            return Message(plain(*receipt.told, *receipt.notes) or ["Done."])

        message = await self.host.play(self.token(caller), give)
        self.host.notify_all()
        return message


def _send(access: Access, press: Press, typed: Mapping[str, str]) -> Reply:
    """A modal closes as it is sent, so it cannot be sent twice, and may take its time."""
    filling, table = Panel(access).filling(press), access.room.table
    verb, fields = filling.pick.offer.verb, filling.fields() | dict(typed)
    words = fields.pop(WORDS, "")
    if filling.is_a_command:
        return table.command(verb, fields, access.viewer, revision=None if typed else press.at)
    return table.answer(press.at, verb, fields, access.viewer, words=words)


def _drawn(panel: Panel, press: Press, typed: Mapping[str, str]) -> Message | Modal:
    match press.action:
        case "commands":
            return panel.commands(press)
        case "barred":
            return panel.barred()
        case "story":
            return panel.story(press.at)
        case "fighters":
            return standing.everyone(panel.view, press.page)
        case "dice":
            return panel.roll(press)
        case "form":
            return panel.form(panel.filling(press), press.page)
        case "options":
            return panel.filling(press).options(press.field, press.page)
        case "blank":
            return panel.filling(press).blank(press.field)
        case "fill":
            return panel.form(panel.filling(press).filled(press.field, typed))
        case "finish":
            return panel.filling(press).finish()
    raise AlreadyAnswered(LATE)
